//! The misreadings that are tried, and how much evidence each needs.

use std::{fmt, sync::LazyLock};

use super::misreader::Misreader;
use crate::{codec::Encoding, detect::Hints, language::Languages};

/// Text that was written in one encoding, read as another, and saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Misreading {
    pub(super) reader: Misreader,
    pub(super) writer: Writer,
}

/// A row of [`WRITERS`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Writer(u8);

/// Each encoding with its rarity in nats. The Latin pages cost more, because a healthy word in a language
/// without a model, such as Turkmen `ýa`, looks like one with a wrong accent.
const WRITERS: [(Encoding, f32); 29] = [
    (Encoding::UTF_8, 0.0),
    (Encoding::GBK, 4.0),
    (Encoding::BIG5, 5.0),
    (Encoding::SHIFT_JIS, 4.5),
    (Encoding::EUC_JP, 5.0),
    (Encoding::EUC_KR, 5.0),
    (Encoding::WINDOWS_1251, 5.0),
    (Encoding::named("KOI8-R"), 6.0),
    (Encoding::named("KOI8-U"), 8.0),
    (Encoding::named("IBM866"), 6.0),
    (Encoding::named("ISO-8859-5"), 10.0),
    (Encoding::named("x-mac-cyrillic"), 12.0),
    (Encoding::named("windows-1253"), 7.0),
    (Encoding::named("ISO-8859-7"), 8.0),
    (Encoding::named("windows-1255"), 7.0),
    (Encoding::named("windows-1256"), 7.0),
    (Encoding::named("ISO-8859-6"), 10.0),
    (Encoding::named("windows-874"), 7.0),
    (Encoding::WINDOWS_1252, 8.0),
    (Encoding::named("windows-1250"), 11.0),
    (Encoding::named("ISO-8859-2"), 12.0),
    (Encoding::named("windows-1254"), 11.0),
    (Encoding::named("windows-1257"), 12.0),
    (Encoding::named("macintosh"), 11.0),
    (Encoding::named("IBM850"), 11.0),
    (Encoding::named("IBM437"), 12.0),
    (Encoding::named("IBM852"), 13.0),
    (Encoding::named("TCVN-5712"), 11.0),
    (Encoding::named("VISCII"), 13.0),
];

/// Writer, reader and cost, for the pairs that are far commoner than their two rarities say.
const USUAL_PAIRS: [(Encoding, Encoding, f32); 3] = [
    // The two differ only in controls that no text holds on purpose.
    (Encoding::WINDOWS_1252, Encoding::ISO_8859_1, -6.0),
    // Western files are opened on Chinese systems, where the two bytes of `°C` are 癈.
    (Encoding::WINDOWS_1252, Encoding::GBK, 4.0),
    // A sixth of the common Chinese characters are valid UTF-8 too.
    (Encoding::GBK, Encoding::UTF_8, 2.0),
];

const SHUFFLED: [Encoding; 3] =
    [Encoding::WINDOWS_1251, Encoding::named("KOI8-R"), Encoding::named("IBM866")];

/// The row of windows-1252, with which the Latin pages begin.
const FIRST_LATIN: u8 = 18;

/// What it adds when the reader's usual languages are not the writer's.
const FAR_FROM_HOME: f32 = 4.0;

impl Writer {
    pub const UTF_8: Self = Self(0);

    fn all() -> impl Iterator<Item = Self> {
        (0..WRITERS.len() as u8).map(Self)
    }

    pub fn encoding(self) -> Encoding {
        WRITERS[usize::from(self.0)].0
    }
}

impl Misreading {
    /// The encoding that the text was written in, and the one that it was read as.
    pub fn encodings(self) -> (Encoding, Encoding) {
        match self.reader.encoding() {
            // Its row gives UTF-8, as the other rows that take any writer's text do.
            Encoding::UTF_16BE => (Encoding::UTF_16LE, Encoding::UTF_16BE),
            reader => (self.writer.encoding(), reader),
        }
    }

    fn is_possible(self) -> bool {
        let writer = self.writer.encoding();
        self.reader.only_writer().map_or(writer != self.reader.encoding(), |only| writer == only)
    }

    /// Whether the gate sees every trace that it leaves: the pattern of UTF-8, or C1 controls.
    pub(super) fn is_conspicuous(self) -> bool {
        self.is_utf8_as_page() || self.is_of_controls()
    }

    /// Whether it only turns the signs of windows-1252 into C1 controls.
    pub(super) fn is_of_controls(self) -> bool {
        self.encodings() == (Encoding::WINDOWS_1252, Encoding::ISO_8859_1)
    }

    pub(super) fn is_allowed(self, hints: &Hints) -> bool {
        hints.only.is_empty() || hints.only.contains(&self.encodings().0)
    }

    /// Whether it takes legacy bytes that happen to be UTF-8, as those of short Chinese words often are.
    pub(super) fn is_valid_by_chance(self) -> bool {
        self.reader.encoding() == Encoding::UTF_8
    }

    /// Whether a page for the Latin script was read as another page, which changes only a letter here and there.
    pub(crate) fn is_of_latin_page(self) -> bool {
        self.writer.0 >= FIRST_LATIN && self.reader.encoding().is_single_byte()
    }

    /// Whether it leaves a pattern of lead and continuation bytes that chance seldom gives.
    pub(super) fn is_utf8_as_page(self) -> bool {
        self.writer == Writer::UTF_8 && self.reader.encoding().is_single_byte()
    }

    /// Whether it only shuffles Cyrillic letters, which Russian mail and pages often suffered more than once.
    pub(super) fn is_shuffle(self) -> bool {
        let is_russian = |encoding: Encoding| SHUFFLED.contains(&encoding);
        is_russian(self.writer.encoding()) && is_russian(self.reader.encoding())
    }

    /// How much likelier, in nats, the repaired text must be than the text as it stands.
    pub fn cost(self) -> f32 {
        static COSTS: LazyLock<Vec<f32>> = LazyLock::new(|| pairs().map(Misreading::prior_cost).collect());
        COSTS[self.reader.index() * WRITERS.len() + usize::from(self.writer.0)]
    }

    fn prior_cost(self) -> f32 {
        let (writer, rarity) = WRITERS[usize::from(self.writer.0)];
        let reader = self.reader.encoding();
        if let Some(&(.., cost)) = USUAL_PAIRS.iter().find(|pair| (pair.0, pair.1) == (writer, reader)) {
            return cost;
        }
        let is_home = self.writer == Writer::UTF_8
            || self.reader.is_worldwide()
            || !(writer.is_single_byte() || reader.is_single_byte())
            || !(Languages::of(writer) & Languages::of(reader)).is_empty();
        rarity + self.reader.rarity() + if is_home { 0.0 } else { FAR_FROM_HOME }
    }
}

fn pairs() -> impl Iterator<Item = Misreading> {
    Misreader::all().flat_map(|reader| Writer::all().map(move |writer| Misreading { reader, writer }))
}

/// Every misreading, grouped by reader.
pub fn all_misreadings() -> impl Iterator<Item = Misreading> {
    static ALL: LazyLock<Vec<Misreading>> =
        LazyLock::new(|| pairs().filter(|one| one.is_possible()).collect());
    ALL.iter().copied()
}

impl fmt::Display for Misreading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.reader.story() {
            Some(story) => f.write_str(story),
            None => write!(f, "{} was read as {}", self.writer.encoding(), self.reader.encoding()),
        }
    }
}

/// Misreadings in the order in which they are undone, which is the reverse of how they happened.
pub type Chain = arrayvec::ArrayVec<Misreading, MAX_LAYERS>;

/// How many misreadings deep the search goes.
pub const MAX_LAYERS: usize = 6;

/// The chain in plain words, in the order in which it happened.
pub(crate) fn in_words(chain: &[Misreading]) -> String {
    let events = itertools::Itertools::dedup_with_count(chain.iter().rev());
    let events = events.map(|(count, misreading)| match count {
        1 => misreading.to_string(),
        2 => format!("{misreading}, twice"),
        _ => format!("{misreading}, {count} times"),
    });
    events.collect::<Vec<_>>().join(", then ")
}
