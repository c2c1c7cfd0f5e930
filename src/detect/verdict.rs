//! What each stage of detection is asked, and what it answers.

use super::{
    binary::Sign,
    candidate::{Candidate, with_first},
    priors::Priors,
    sample::Reach,
};
use crate::{codec::Encoding, readers::declarations::Declaration};

pub struct Question<'a> {
    pub bytes: &'a [u8],
    pub declarations: Vec<Declaration>,
    pub priors: Priors,
    pub reach: Reach<'a>,
    /// Whether the language, the evidence and every runner-up are wanted.
    pub in_full: bool,
}

/// What settled a verdict.
#[derive(Clone, Copy, PartialEq)]
pub enum Basis {
    Named,
    Bom,
    /// It reads as text in an encoding that does not extend ASCII.
    WideOrEbcdic,
    Binary(Sign),
    Ascii,
    Shifts,
    /// It reads better with the shifts of UTF-7, HZ or ISO-2022-KR obeyed than as ASCII.
    SevenBit,
    Valid,
    /// Valid UTF-8 that reads far better another way.
    ValidByChance,
    Damaged,
    /// UTF-8 with lines in a legacy encoding.
    Mixed,
    Language,
}

pub struct Verdict {
    /// Empty for binary data.
    pub candidates: Vec<Candidate>,
    pub basis: Basis,
    pub others: Vec<Encoding>,
}

impl Verdict {
    pub fn new(candidates: Vec<Candidate>, basis: Basis) -> Self {
        Self { candidates, basis, others: Vec::new() }
    }

    pub fn certain(encoding: Encoding, basis: Basis) -> Self {
        Self::new(with_first(encoding, Vec::new()), basis)
    }
}
