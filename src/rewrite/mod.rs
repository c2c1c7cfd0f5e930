//! Converting a file to another encoding, and applying the edits that findings carry.

mod addition;
mod block;
mod buffer;
mod convert;
pub mod fix;
mod guards;
mod joint;
mod long_codes;

mod relabel;

mod request;
mod splice;
mod table;
mod transcode;

pub use convert::Conversion;
pub use request::{BomPolicy, Converted, Refusal, Request, Stop};

pub use transcode::{Cause, Loss, Losses, replacement};
