//! The table of encodings; bytes to units and back.
