//! The places that the go-to prompt understands.

use crate::{span::Offset, typed::parse_size};

pub const EXAMPLES: &str = "4096, 0x1000, +16, -16, 50% or L120";

#[derive(Debug, PartialEq, Eq)]
pub enum GoTo {
    Offset(Offset),
    Line(usize),
}

impl GoTo {
    pub fn parse(input: &str, cursor: Offset, len: usize) -> Option<Self> {
        let input = input.trim();
        if let Some(number) = input.strip_prefix(['L', 'l']) {
            return number.trim().parse().ok().filter(|&line| line > 0).map(Self::Line);
        }
        let size = |text| parse_size(text).ok();
        Some(Self::Offset(if let Some(percent) = input.strip_suffix('%') {
            let percent: f64 =
                percent.trim().parse().ok().filter(|percent| (0.0..=100.0).contains(percent))?;
            Offset(((len as f64 * percent / 100.0) as usize).min(len.saturating_sub(1)))
        } else if let Some(distance) = input.strip_prefix('+') {
            Offset(cursor.0.saturating_add(size(distance)?))
        } else if let Some(distance) = input.strip_prefix('-') {
            cursor.back(size(distance)?)
        } else {
            Offset(size(input)?)
        }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_place() {
        let offsets =
            [("4096", 4096), ("0x1000", 4096), ("4KiB", 4096), ("+16", 116), ("-0x10", 84), ("-999", 0)];
        for (input, offset) in offsets.into_iter().chain([("50%", 500), ("100 %", 999)]) {
            assert_eq!(GoTo::parse(input, Offset(100), 1000), Some(GoTo::Offset(Offset(offset))), "{input}");
        }
        assert_eq!(GoTo::parse(" L120", Offset(100), 1000), Some(GoTo::Line(120)));
        for input in ["", "L0", "L", "101%", "NaN%", "+", "0x", "ten", "99999999999999999999"] {
            assert_eq!(GoTo::parse(input, Offset(100), 1000), None, "{input}");
        }
    }

    #[test]
    fn any_input_is_a_place_or_is_refused() {
        let mut random = fastrand::Rng::with_seed(11);
        let pieces = ["+", "-", "%", "L", "0x", "9", "99999999999", "f", ".", "e", " ", "EiB", "k", "中"];
        for _ in 0..50_000 {
            let input: String = (0..random.usize(..6)).map(|_| random.choice(pieces).unwrap()).collect();
            if let Some(GoTo::Offset(offset)) = GoTo::parse(&input, Offset(usize::MAX - 1), 1000) {
                assert!(offset.0 < 1000 || !input.contains('%'), "{input}");
            }
        }
    }
}
