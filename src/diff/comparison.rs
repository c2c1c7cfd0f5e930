//! What a comparison has found, and the sentence that sums it up.

use itertools::Itertools;

use crate::{
    codec::Encoding,
    span::{Offset, Position},
    typed::{counted, grouped},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::Display)]
pub enum Which {
    A,
    B,
}

impl Which {
    pub const BOTH: [Self; 2] = [Self::A, Self::B];

    pub fn other(self) -> Self {
        Self::BOTH[1 - self as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "kebab-case")]
pub enum Likeness {
    SameBytes,
    SameText,
    /// The same text, but that one side is garbled.
    Mojibake,
    DifferentText,
    /// At least one side is not text.
    Binary,
}

/// A place that looks the same on both sides, or is garbled on one.
pub struct Spot {
    /// What it is called, such as "no-break space".
    pub kind: String,
    /// The side that has the odd spelling.
    pub culprit: Which,
    pub sides: [Extract; 2],
}

impl Spot {
    /// Whether it is few enough characters to name each, and to give no secret away.
    pub fn is_short(&self) -> bool {
        self.sides.iter().all(|side| side.text.chars().dedup().nth(4).is_none())
    }
}

/// One side of a spot, with a little of its line.
pub struct Extract {
    pub position: Position,
    pub before: String,
    pub text: String,
    pub after: String,
}

/// Lines that A has in place of B's. Either run may be empty.
pub struct Hunk(pub [LineRun; 2]);

#[derive(Clone, Copy)]
pub struct LineRun {
    /// The number of the first line, or of the line that would follow.
    pub first: usize,
    pub count: usize,
    pub start: Offset,
}

#[derive(Default)]
pub struct Comparison {
    /// `None` if the bytes are equal.
    pub first_difference: Option<Offset>,
    pub is_binary: bool,
    /// Set if the same characters are in different encodings.
    pub encodings: Option<[Encoding; 2]>,
    /// What holds for a whole side, such as "a BOM".
    pub traits: Vec<(Which, String)>,
    /// How many spots there are of each kind, listed or not.
    pub counts: Vec<(Which, String, usize)>,
    /// The first few of each kind, in order.
    pub spots: Vec<Spot>,
    /// Each way in which a side was garbled, in plain words.
    pub misreadings: Vec<(Which, String)>,
    pub changes: Vec<Hunk>,
}

impl Comparison {
    pub fn likeness(&self) -> Likeness {
        match self.first_difference {
            None => Likeness::SameBytes,
            _ if self.is_binary => Likeness::Binary,
            _ if !self.changes.is_empty() => Likeness::DifferentText,
            _ if !self.misreadings.is_empty() => Likeness::Mojibake,
            _ => Likeness::SameText,
        }
    }

    /// The verdict, and then what each side has that the other has not.
    pub fn summary(&self) -> (String, String) {
        let mut garbled = Which::BOTH.into_iter().filter_map(|side| {
            let stories = self.misreadings.iter().filter(|it| it.0 == side).map(|it| &it.1).join("; ");
            let how = if self.changes.is_empty() { "is" } else { "is partly" };
            (!stories.is_empty()).then(|| format!("{side} {how} mojibake of {}: {stories}.", side.other()))
        });
        let verdict = match self.likeness() {
            Likeness::SameBytes => "The same bytes.".into(),
            Likeness::SameText => "The same text.".into(),
            Likeness::Mojibake => garbled.next().unwrap_or_default(),
            Likeness::Binary => {
                let offset = self.first_difference.unwrap_or_default().0;
                format!("Binary data, which first differs at offset {} (0x{offset:X}).", grouped(offset))
            }
            Likeness::DifferentText => {
                let [removed, added] =
                    [0, 1].map(|side| self.changes.iter().map(|change| change.0[side].count).sum());
                match (removed, added) {
                    (0, _) => format!("Different text: {} added.", counted(added, "line")),
                    (_, 0) => format!("Different text: {} removed.", counted(removed, "line")),
                    _ => format!(
                        "Different text: {} removed and {} added.",
                        counted(removed, "line"),
                        grouped(added)
                    ),
                }
            }
        };
        let encodings = self.encodings.map(|[a, b]| format!("A is in {a} and B in {b}."));
        let possessions = Which::BOTH.into_iter().filter_map(|side| {
            let traits = self.traits.iter().filter(|it| it.0 == side).map(|it| it.1.clone());
            let counts =
                self.counts.iter().filter(|it| it.0 == side).map(|(_, kind, count)| counted(*count, kind));
            match &traits.chain(counts).collect_vec()[..] {
                [] => None,
                [only] => Some(format!("{side} has {only}.")),
                [most @ .., last] => Some(format!("{side} has {} and {last}.", most.join(", "))),
            }
        });
        (verdict, garbled.chain(encodings).chain(possessions).join(" "))
    }
}
