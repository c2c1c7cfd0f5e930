//! What a file's bytes are, how they read under any encoding, and what is wrong with them.
//!
//! Each module uses only those listed above it. Only [`tui`] and [`cli`] know of terminals.

pub mod code;
pub mod parallel;
pub mod progress;
pub mod span;
pub mod typed;

pub mod source;

pub mod unicode;

pub mod codec;

pub mod normalize;

pub mod language;

pub mod readers;

pub mod detect;

pub mod recover;

pub mod settings;

pub mod analysis;

pub mod findings;

pub mod scan;

pub mod rewrite;

pub mod batch;

pub mod layout;

pub mod tui;

pub mod cli;
