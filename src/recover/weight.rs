//! What each class, and each pair of classes, weighs.

use std::sync::LazyLock;

use super::class::CLASSES;
#[allow(clippy::enum_glob_use, reason = "the rules are tables of classes")]
use super::class::Class::{self, *};

/// The summed weight at which text is worth a search.
pub const ODD: i8 = 12;

/// The same for the alarms of two blocks, which nothing healthy between them brings down.
pub const ALARMING: i32 = 16;

impl Class {
    fn is_ascii(self) -> bool {
        matches!(self, AsciiLower | AsciiUpper | Space | Question | AsciiOther)
    }

    fn is_ascii_letter(self) -> bool {
        matches!(self, AsciiLower | AsciiUpper)
    }

    fn is_latin(self) -> bool {
        matches!(self, LatinLead | LatinUpper | LatinLower)
    }

    fn is_other_letter(self) -> bool {
        matches!(self, OtherUpper | OtherLower | Caseless | ThaiLead | ThaiSecond)
    }

    fn is_letter(self) -> bool {
        self.is_latin() || self.is_other_letter()
    }

    fn is_hanzi(self) -> bool {
        matches!(self, Hanzi1 | Hanzi2 | Hanzi3 | Hanzi4)
    }

    fn is_han(self) -> bool {
        self.is_hanzi() || matches!(self, Han1 | Han2 | Han3 | Han4 | Han5 | Han6 | Fill)
    }

    fn is_hangul(self) -> bool {
        matches!(self, Hangul1 | Hangul2 | Hangul3 | Hangul4)
    }

    fn is_wide(self) -> bool {
        self.is_han() || self.is_hangul() || matches!(self, Kana | Twin | HalfKana | Bopomofo)
    }

    /// Whether this makes a clean edge for a garbled run.
    pub fn is_ordinary(self) -> bool {
        self.is_ascii() || matches!(self, Punctuation | NoBreakSpace | WidePunctuation)
    }

    fn own_weight(self) -> i8 {
        match self {
            Damage => ODD,
            Private => 7,
            Han6 | Hangul4 => 6,
            Han5 => 5,
            Han4 | Hanzi4 | Hangul3 | HalfKana | Bopomofo | Fill => 3,
            Han3 | Hanzi3 => 1,
            Kana => -1,
            Han2 | Hanzi2 | Hangul2 => -2,
            Han1 | Hanzi1 | Hangul1 | Neutral | WidePunctuation => -4,
            _ => 0,
        }
    }
}

/// What the pair adds to the weight of its second character.
#[allow(clippy::match_same_arms, reason = "one arm for each kind of damage")]
fn pair_weight(first: Class, second: Class) -> i8 {
    let either = |test: fn(Class, Class) -> bool| test(first, second) || test(second, first);
    if first.is_wide() || second.is_wide() {
        return match () {
            () if (first, second) == (Fill, Fill) => ODD,
            () if either(|a, b| a == Twin && b.is_ascii_letter()) => ODD,
            () if either(|a, b| matches!(a, Han5 | Han6 | Hangul4 | HalfKana) && b.is_ascii_letter()) => 6,
            () if matches!(first, Han5 | Han6 | Hangul4) && second == Question => 6,
            () if either(|a, b| a == Kana && b.is_hanzi()) => ODD,
            () if either(|a, b| a == Kana && b == Symbol) => 8,
            () if either(|a, b| a.is_han() && (b.is_hangul() || matches!(b, HalfKana | Bopomofo))) => 5,
            () if either(|a, _| a.is_letter() || matches!(a, Corner | Private)) => 5,
            () if either(|a, b| a == Kana && matches!(b, Han4 | Han5 | Han6)) => 3,
            // Korean has spaces between words, and keeps them when it is read as Chinese.
            () if first.is_han() && second == Space => 2,
            () => 0,
        };
    }
    match (first, second) {
        (LatinLead, Space) => ODD,
        (LatinLead, Question) => 6,
        (AsciiLower | LatinLower | OtherLower, LatinLead | LatinUpper | OtherUpper)
        | (LatinLead | LatinUpper, Punctuation | NoBreakSpace)
        | (LatinLead, LatinUpper | LatinLower) => ODD,
        (LatinUpper, LatinUpper | LatinLead) => 6,
        (LatinUpper | LatinLower, LatinLower) | (ThaiLead, ThaiSecond) => 5,
        (OtherUpper, OtherUpper) => 2,
        (OtherUpper, Punctuation | NoBreakSpace) => 8,
        (LatinLower, Punctuation) => 7,
        (Punctuation, LatinLead | LatinUpper | LatinLower) => 5,
        (Punctuation, Punctuation) => 7,
        (Symbol, Symbol) | (Rule, LatinLead | LatinUpper | LatinLower) | (Corner, Symbol | Punctuation) => {
            ODD
        }
        (Symbol, Rule | Corner | Punctuation) | (Rule | Punctuation, Symbol) | (Rule, Punctuation) => 8,
        (Corner, Corner | Upright) | (AsciiLower, Rule) => 4,
        (Rule, Rule) => -6,
        (AsciiLower, Symbol) | (Symbol, AsciiLower) => 6,
        _ if either(|a, b| a.is_letter() && matches!(b, Symbol | Corner)) => ODD,
        _ if either(|a, b| a.is_letter() && matches!(b, Rule | Upright)) => 6,
        _ if either(|a, b| a.is_ascii_letter() && b == Corner) => 8,
        _ if either(|a, b| a.is_latin() && b.is_other_letter()) => ODD,
        _ if either(|a, b| a == AsciiLower && b.is_other_letter()) => 7,
        _ if first.is_ascii() && second.is_ascii() => -6,
        _ if either(|a, b| a.is_ascii_letter() && b.is_latin()) => -2,
        _ if first.is_other_letter() && second.is_other_letter() => -1,
        _ => 0,
    }
}

/// A power of two, so that the gate's look-ups need no bounds check.
pub const MOST_CLASSES: usize = 64;

/// The weights by class number.
pub static WEIGHTS: LazyLock<[[i8; MOST_CLASSES]; MOST_CLASSES]> = LazyLock::new(|| {
    let mut weights = [[0; MOST_CLASSES]; MOST_CLASSES];
    for &first in CLASSES {
        for &second in CLASSES {
            weights[first as usize][second as usize] =
                if second == Unknown { i8::MAX } else { second.own_weight() + pair_weight(first, second) };
        }
    }
    weights
});

pub fn weight(first: Class, second: Class) -> i8 {
    WEIGHTS[first as usize][second as usize]
}

/// What a class may weigh with any neighbour outside ASCII, for a test that looks at no pairs.
///
/// Alarms add up. The low 16 bits hold the weight, and the rest count the scripts that do not mix.
#[derive(Clone, Copy, Default)]
pub struct Alarm(pub u64);

impl Alarm {
    const HAN: u32 = 16;
    const HANZI: u32 = 24;
    const KANA: u32 = 32;
    const HANGUL: u32 = 40;

    fn of(class: Class) -> Self {
        let weight = match class {
            Unknown | Damage | Symbol | LatinLead => 2 * ALARMING,
            LatinUpper | LatinLower | OtherUpper | Corner | Fill | HalfKana | Bopomofo => ALARMING / 2,
            ThaiSecond | Rule | Upright => ALARMING / 4,
            Han3 | Hanzi3 => 0,
            _ => class.own_weight().max(0).into(),
        };
        let scripts = [
            (class.is_han(), Self::HAN),
            (class.is_hanzi(), Self::HANZI),
            (class == Kana, Self::KANA),
            (class.is_hangul(), Self::HANGUL),
        ];
        Self(scripts.into_iter().map(|(is, shift)| u64::from(is) << shift).sum::<u64>() + weight as u64)
    }

    pub fn has_han(self) -> bool {
        self.has(Self::HAN)
    }

    fn has(self, script: u32) -> bool {
        (self.0 >> script) as u8 != 0
    }

    pub fn weight(self) -> i32 {
        let is_mixed =
            (self.has(Self::HANZI) & self.has(Self::KANA)) | (self.has_han() & self.has(Self::HANGUL));
        i32::from(self.0 as u16) + i32::from(is_mixed) * 2 * ALARMING
    }
}

/// The alarms by class number.
pub static ALARMS: LazyLock<[Alarm; 256]> = LazyLock::new(|| {
    // The gate reads the space's slot for bytes that begin no character.
    Class::of(' ');
    std::array::from_fn(|number| CLASSES.get(number).copied().map(Alarm::of).unwrap_or_default())
});
