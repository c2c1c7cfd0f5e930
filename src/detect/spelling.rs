//! Words that say little about any language: a sign, a row of one sign, and a Latin name with a Cyrillic letter in it.

use itertools::Itertools;

use super::{fragment::Fragment, weights::Weights};
use crate::{codec::Encoding, language::char_cost};

/// This many of one byte are a row.
const ROW: usize = 4;
/// In nats. It is small because a rule is often pasted from a file in another page, and filler is any byte.
const ROW_OF_LETTERS: f32 = -3.0;
/// `½` costs less than this, in nats, and `¢` more.
const COMMON_SIGN: f32 = 11.0;
/// Ukrainian `і` is left out: it is `ö` in another page, and Möller is no Miller.
const LOOK_ALIKES: (&str, &str) = ("аеорсухАВЕКМНОРСТХ", "aeopcyxABEKMHOPCTX");

pub enum Oddity {
    Row,
    /// One byte with no letter beside it, or only the word for `©`.
    Lone,
    MostlyLatin,
}

impl Oddity {
    /// What a word may be, whatever its encoding.
    pub fn of(word: Fragment<'_>) -> Option<Self> {
        let letters = word.bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count();
        // `////` is a row too in UTF-16, and a cheaper one, as it has half as many signs.
        let is_row = |run: &[u8]| match run[0] {
            _ if run.len() < ROW => false,
            0x80.. => word.non_ascii().all_equal(),
            sign => b"/*-=#.+".contains(&sign),
        };
        if word.bytes.chunk_by(u8::eq).any(is_row) {
            Some(Self::Row)
        } else if word.non_ascii().count() == 1 && (letters == 0 || is_notice(word)) {
            Some(Self::Lone)
        } else {
            (letters > word.non_ascii().count()).then_some(Self::MostlyLatin)
        }
    }

    /// The text to score in its place, and the log-probability of the difference.
    pub fn respell(
        &self,
        word: Fragment<'_>,
        encoding: Encoding,
        weights: &Weights,
    ) -> Option<(Vec<char>, f32)> {
        match self {
            Self::Row => {
                // Any sign is as good a rule as `-`, so `¯¯¯¯` does not lose to a rare page's `»»»»`.
                let chars: Vec<_> = word.chars(encoding).collect();
                let (mut short, mut log_prob) = (Vec::new(), 0.0);
                for run in chars.chunk_by(char::eq) {
                    let is_letter = run[0].is_alphabetic() && !run[0].is_ascii();
                    let is_row = run.len() > 1 && (is_letter || is_sign(run[0]));
                    short.extend(if is_row { &['-'] } else { run });
                    log_prob += if is_row && is_letter { ROW_OF_LETTERS } else { 0.0 };
                }
                Some((short, log_prob))
            }
            Self::Lone => {
                let sign = word.chars(encoding).find(|c| !c.is_ascii()).filter(|&c| is_sign(c))?;
                let chars = word.chars(encoding).filter(|&c| c != ' ' && (c != '©' || !is_notice(word)));
                let log_prob = match sign {
                    '©' => weights.lone_copyright,
                    _ if char_cost(sign) < COMMON_SIGN => weights.lone_sign,
                    _ => 0.0,
                };
                Some((chars.collect(), log_prob))
            }
            Self::MostlyLatin => {
                word.chars(encoding).find(|c| !c.is_ascii()).and_then(latin_twin)?;
                let (mut chars, mut log_prob): (Vec<_>, _) = (word.chars(encoding).collect(), 0.0);
                for at in 0..chars.len() {
                    let is_latin = |at: usize| chars.get(at).is_some_and(char::is_ascii_alphabetic);
                    if !chars[at].is_ascii() {
                        chars[at] = latin_twin(chars[at])
                            .filter(|_| is_latin(at.wrapping_sub(1)) || is_latin(at + 1))?;
                        let is_same_key = chars[at].eq_ignore_ascii_case(&'c');
                        log_prob += if is_same_key { weights.look_alike_c } else { weights.look_alike };
                    }
                }
                Some((chars, log_prob))
            }
        }
    }
}

fn is_notice(word: Fragment<'_>) -> bool {
    word.bytes.split_last().is_some_and(|(_, stem)| stem.eq_ignore_ascii_case(b"copyright"))
}

fn is_sign(c: char) -> bool {
    c != ' ' && !c.is_alphanumeric() && !c.is_control() && c < '\u{E000}'
}

fn latin_twin(c: char) -> Option<char> {
    let mut twins = LOOK_ALIKES.0.chars().zip(LOOK_ALIKES.1.chars());
    ('А'..='я').contains(&c).then(|| twins.find(|twin| twin.0 == c))?.map(|twin| twin.1)
}
