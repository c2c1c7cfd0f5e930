//! Mojibake chains and escape layers.
