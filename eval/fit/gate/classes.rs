//! Sorts the characters into classes that share the weights of their pairs.
//!
//! Those that mojibake has most get a class each. Ideographs and Hangul are grouped by how common they are and by the
//! misreading that gives them most often. The rest go by their kind: a script and a sort of character.

use std::{cmp::Reverse, collections::BTreeMap};

use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory as Category, Script},
};
use itertools::Itertools;
use mojiscope::{
    codec::Encoding,
    language::char_cost,
    recover::fitting::{CLASSES, LOST_MARKS, may_separate},
};

use crate::lines::Lines;

pub const KINDS: usize = 56;
/// The most classes of ideographs and Hangul.
const GROUPS: usize = 130;

pub struct Classes {
    pub of_slot: Vec<usize>,
    /// The kind of each class.
    pub kinds: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Alone(u16),
    Group { kind: usize, rarity: usize, is_japanese: bool, misreading: usize },
}

impl Classes {
    pub fn of(lines: &Lines) -> Self {
        let mut counts = vec![BTreeMap::<usize, usize>::new(); 1 << 16];
        for (line, misreading) in &lines.garbled {
            for &slot in line {
                *counts[usize::from(slot)].entry(*misreading).or_default() += 1;
            }
        }
        let count = |slot: u16| counts[usize::from(slot)].values().sum::<usize>();
        let kind_keys = commonest((0..=u16::MAX).map(|slot| (kind(slot), count(slot) + 1)), KINDS - 1);
        let kind_of = |slot: u16| kind_keys.iter().position(|&key| key == kind(slot)).unwrap_or(KINDS - 1);
        let is_mark = |c: char| LOST_MARKS.iter().any(|(mark, _)| mark.contains(c));
        let keys = (0..=u16::MAX).map(|slot| match character(slot) {
            c @ ('㐀'..='鿿' | '가'..='힣') if !is_mark(c) => Key::Group {
                kind: kind_of(slot),
                rarity: [8.5, 11.0, 13.5].partition_point(|&bound| bound < char_cost(c)),
                is_japanese: Encoding::SHIFT_JIS.encode_char(c).is_some(),
                misreading: counts[usize::from(slot)]
                    .iter()
                    .max_by_key(|(_, count)| **count)
                    .map_or(0, |most| *most.0),
            },
            _ => Key::Alone(slot),
        });
        let keys = keys.collect_vec();
        let weighed = (0x80..=u16::MAX).map(|slot| {
            (keys[usize::from(slot)], if is_mark(character(slot)) { usize::MAX } else { count(slot) })
        });
        let is_alone = |(key, _): &(Key, usize)| matches!(key, Key::Alone(_));
        let mut chosen = commonest(weighed.clone().filter(|key| !is_alone(key)), GROUPS);
        chosen.extend(commonest(weighed.filter(is_alone), CLASSES - KINDS - GROUPS));

        let kinds = chosen.iter().map(|&key| match key {
            Key::Alone(slot) => kind_of(slot),
            Key::Group { kind, .. } => kind,
        });
        let class = |slot: u16| {
            let place = chosen.iter().position(|&key| key == keys[usize::from(slot)]);
            place.map_or_else(|| kind_of(slot), |place| KINDS + place)
        };
        Self { of_slot: (0..=u16::MAX).map(class).collect(), kinds: (0..KINDS).chain(kinds).collect() }
    }
}

fn commonest<K: Ord + Copy>(weighed: impl Iterator<Item = (K, usize)>, len: usize) -> Vec<K> {
    let mut totals = BTreeMap::<K, usize>::new();
    weighed.for_each(|(key, weight)| *totals.entry(key).or_default() += weight);
    totals.into_iter().sorted_by_key(|&(_, total)| Reverse(total)).take(len).map(|(key, _)| key).collect()
}

fn character(slot: u16) -> char {
    char::from_u32(slot.into()).unwrap_or('😀')
}

/// About how often healthy text of the size that is fitted on would have the character.
pub fn expected_count(slot: u16) -> f32 {
    0.1 + 1e6 * (-char_cost(character(slot))).exp()
}

fn kind(slot: u16) -> (&'static str, &'static str) {
    let c = character(slot);
    let script = match CodePointMapData::<Script>::new().get(c) {
        _ if c.is_ascii() => "ASCII",
        _ if matches!(c, '｡'..='ﾟ') => return ("half-width", ""),
        _ if matches!(c, '─'..='▟') => return ("drawing", ""),
        _ if matches!(c, '\u{3000}'..='〿' | '\u{FE30}'..='\u{FE6F}' | '！'..='～') => {
            return ("wide", "");
        }
        Script::Latin if c >= 'ƀ' => "rare Latin",
        Script::Latin => "Latin",
        Script::Cyrillic => "Cyrillic",
        Script::Greek => "Greek",
        Script::Hebrew => "Hebrew",
        Script::Arabic => "Arabic",
        Script::Thai => "Thai",
        Script::Han => "Han",
        Script::Hiragana => "hiragana",
        Script::Katakana => "katakana",
        Script::Hangul if c < '가' => "jamo",
        Script::Hangul => "Hangul",
        Script::Bopomofo => "bopomofo",
        _ => "other",
    };
    let sort = match CodePointMapData::<Category>::new().get(c) {
        _ if c.is_ascii() && may_separate(c as u8) => "separator",
        _ if c == ' ' => "space",
        _ if c == '?' => "question mark",
        _ if c.is_ascii_digit() => "digit",
        _ if "@[\\]^_`{|}~".contains(c) => "trail byte",
        Category::UppercaseLetter => "capital",
        Category::LowercaseLetter => "small",
        Category::OtherLetter | Category::ModifierLetter => "letter",
        Category::NonspacingMark | Category::SpacingMark => "mark",
        Category::Control if !c.is_ascii() => "control",
        Category::PrivateUse => "private",
        Category::Unassigned => return ("unassigned", ""),
        _ if c.is_numeric() => "number",
        _ => "sign",
    };
    (script, sort)
}
