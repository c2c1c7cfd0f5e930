//! The inspector's frames and keys, without a terminal.

mod driver;
mod frames;
mod keys;
mod random;
#[path = "../support/mod.rs"]
mod support;
