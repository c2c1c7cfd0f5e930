//! Converting a file to another encoding, and applying the edits that findings carry.

mod addition;
mod block;
mod buffer;
mod convert;
pub mod fix;
mod guards;
mod long_codes;

mod relabel;

mod splice;
mod table;
mod transcode;

pub use convert::{BomPolicy, Conversion, Converted, Refusal, Request, Stop};

pub use transcode::{Cause, Loss, Losses, replacement};
