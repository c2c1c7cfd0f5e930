//! What a conversion is asked for, and how it can end.

use std::{io, path::PathBuf};

use super::transcode::{Loss, Losses};
use crate::{
    analysis::StretchMap,
    codec::{LineEnd, Requested},
    normalize::Form,
    span::Span,
};

/// What a file is to become.
#[derive(Clone)]
#[allow(clippy::struct_excessive_bools)]
pub struct Request {
    /// Where the result goes. Its name says who will read it, if the input's does not.
    pub output: Option<PathBuf>,
    pub to: Requested,
    /// Whether the result takes the place of the input.
    pub overwrites_input: bool,
    pub bom: BomPolicy,
    pub newline: Option<LineEnd>,
    /// The file is one of many, so a policy gives way where it would break the reader, and a right BOM stays.
    pub is_for_many: bool,
    pub form: Option<Form>,
    pub lossy: bool,
    pub keep_declaration: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BomPolicy {
    /// Only where the target's name or the file's reader calls for one.
    AsNeeded,
    Always,
    Never,
}

impl Request {
    pub const fn to(to: Requested) -> Self {
        Self {
            output: None,
            to,
            overwrites_input: false,
            bom: BomPolicy::AsNeeded,
            newline: None,
            is_for_many: false,
            form: None,
            lossy: false,
            keep_declaration: false,
        }
    }
}

/// Why there is no result.
#[derive(Debug)]
pub enum Stop {
    Refused(Refusal),
    Io(io::Error),
}

/// Why the input cannot be converted as asked.
#[derive(Debug)]
pub enum Refusal {
    Binary,
    /// Close readings of these bytes differ.
    Ambiguous(Span),
    Loss(Loss),
    /// The result would not work where the original did. The reason names the way out.
    Reader {
        span: Span,
        reason: String,
    },
}

/// What a finished conversion met.
pub struct Converted {
    pub stretches: StretchMap,
    pub losses: Losses,
    /// How many PHP-serialized lengths were brought up to date.
    pub recounted: usize,
    /// The result is the input, byte for byte.
    pub is_unchanged: bool,
}
