//! What a file or its HTTP header says that its encoding is.
