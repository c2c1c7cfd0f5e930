//! The text inside binary data, each string in its own encoding.
//!
//! `sieve` finds the few places that look like text, `extent` says how far the text would reach in each encoding,
//! `odds` weighs it against `noise`, and `choice` settles between the readings. `ascii` fills the gaps.

mod ascii;
mod choice;
mod extent;
mod found;
mod framing;
mod noise;
mod odds;
mod proposals;
mod sieve;
mod sweep;
pub mod weights;

pub use found::{FoundString, Wanted};
pub use sweep::{each, within};
