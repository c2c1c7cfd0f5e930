//! The inspector's frames and keys, without a terminal.

mod changes;
mod driver;
mod frames;
mod keys;
mod random;
mod search;
mod showing;
#[path = "../support/mod.rs"]
mod support;
