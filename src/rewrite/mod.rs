//! Converting a file to another encoding, and applying the edits that findings carry.

mod block;
mod buffer;
mod convert;
pub mod fix;
mod long_codes;
mod normalize;
mod relabel;
mod stretches;
mod table;
mod transcode;

pub use convert::{Conversion, Outcome, Refusal, Request, Stop};
pub use normalize::{Form, MAX_CLUSTER};
pub use relabel::Relabel;
pub use stretches::Stretches;
pub use transcode::{Cause, Loss, Losses, replacement};
