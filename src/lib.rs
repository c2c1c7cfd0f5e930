//! What a file's bytes are, how they read under any encoding, and what is wrong with them.
//!
//! Start with [`detect`] to learn which encoding some bytes are in, [`codec`] to read or write it, and [`recover`] to mend
//! text that was read in the wrong one. Each has an example. With `default-features = false` the crate is this library alone.

#![cfg_attr(not(feature = "cli"), allow(dead_code, unused_imports))]

// Each module uses only those listed above it.

mod code;
pub mod progress;
pub mod span;
mod typed;

mod unicode;

pub mod codec;

pub mod language;

mod readers;

pub mod detect;

pub mod recover;

#[cfg(feature = "cli")]
mod normalize;
#[cfg(feature = "cli")]
mod parallel;
#[cfg(feature = "cli")]
mod settings;
#[cfg(feature = "cli")]
mod source;

#[cfg(feature = "cli")]
mod analysis;

#[cfg(feature = "cli")]
mod findings;

#[cfg(feature = "cli")]
mod scan;

#[cfg(feature = "cli")]
mod diff;

#[cfg(feature = "cli")]
mod strings;

#[cfg(feature = "cli")]
mod rewrite;

#[cfg(feature = "cli")]
mod names;

#[cfg(feature = "cli")]
mod batch;

#[cfg(feature = "cli")]
mod layout;

#[cfg(feature = "cli")]
mod tui;

#[cfg(feature = "cli")]
mod cli;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use cli::run;
pub use readers::declarations;

#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals {
    macro_rules! open {
        ($($name:ident)*) => { $(pub mod $name { pub use crate::$name::*; })* };
    }
    open!(unicode readers normalize settings source analysis findings scan strings rewrite batch layout tui);
}
