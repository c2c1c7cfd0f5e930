//! Replacing files safely, and putting them back.

mod backups;
mod draft;
mod durable;
mod manifest;
mod nameless;
pub mod undo;

pub use backups::Backups;
pub use draft::{BATCH_LEN, Draft, Prepared, ReplaceError, Stamp, commit_all};
