//! The misreadings that are tried, and how much evidence each needs.

use std::fmt;

use super::misreader::Misreader;
use crate::{codec::Encoding, language::Languages};

/// Text that was written in one encoding, read as another, and saved.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Misreading {
    pub writer: Writer,
    pub reader: Misreader,
}

/// A row of [`WRITERS`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Writer(u8);

/// Each encoding with its rarity in nats. The Latin pages cost more, because a healthy word in a language
/// without a model, such as Turkmen `ýa`, looks like one with a wrong accent.
const WRITERS: [(Encoding, f32); 26] = [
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
];

/// What it adds when the reader's usual languages are not the writer's.
const FAR_FROM_HOME: f32 = 4.0;

impl Writer {
    pub const UTF_8: Self = Self(0);

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..WRITERS.len() as u8).map(Self)
    }

    pub fn encoding(self) -> Encoding {
        WRITERS[usize::from(self.0)].0
    }
}

impl Misreading {
    /// The commonest by far.
    pub const UTF_8_AS_WESTERN: Self = Self { writer: Writer::UTF_8, reader: Misreader::WINDOWS_1252 };

    pub fn is_possible(self) -> bool {
        match self.reader.encoding() {
            // Only short CJK text is ever valid UTF-8 by chance.
            Encoding::UTF_8 => self.writer.encoding() == Encoding::GBK,
            Encoding::UTF_16LE => self.writer == Writer::UTF_8,
            reader => reader != self.writer.encoding(),
        }
    }

    /// Whether it leaves a pattern of lead and continuation bytes that chance seldom gives.
    pub fn is_utf8_as_page(self) -> bool {
        self.writer == Writer::UTF_8 && self.reader.encoding().is_single_byte()
    }

    /// Whether it only shuffles Cyrillic letters, which Russian mail and pages often suffered more than once.
    pub fn is_shuffle(self) -> bool {
        let is_russian = |encoding: Encoding| matches!(encoding.name(), "windows-1251" | "KOI8-R" | "IBM866");
        is_russian(self.writer.encoding()) && is_russian(self.reader.encoding())
    }

    /// How much likelier, in nats, the repaired text must be than the text as it stands.
    pub fn cost(self) -> f32 {
        let (writer, rarity) = WRITERS[usize::from(self.writer.0)];
        let reader = self.reader.encoding();
        if (writer, reader) == (Encoding::WINDOWS_1252, Encoding::ISO_8859_1) {
            // The two differ only in controls that no text holds on purpose, so this is likelier than not.
            return -6.0;
        }
        let is_home = self.writer == Writer::UTF_8
            || self.reader.is_worldwide()
            || !(writer.is_single_byte() || reader.is_single_byte())
            || !(Languages::of(writer) & Languages::of(reader)).is_empty();
        rarity + self.reader.rarity() + if is_home { 0.0 } else { FAR_FROM_HOME }
    }
}

impl fmt::Display for Misreading {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} was read as {}", self.writer.encoding(), self.reader.encoding())
    }
}

/// Misreadings in the order in which they are undone, which is the reverse of how they happened.
pub(super) type Chain = arrayvec::ArrayVec<Misreading, MAX_LAYERS>;

/// How many misreadings deep the search goes.
pub const MAX_LAYERS: usize = 6;

/// The chain in plain words, in the order in which it happened.
pub(super) fn in_words(chain: &[Misreading]) -> String {
    let events = itertools::Itertools::dedup_with_count(chain.iter().rev());
    let events = events.map(|(count, misreading)| match count {
        1 => misreading.to_string(),
        2 => format!("{misreading}, twice"),
        _ => format!("{misreading}, {count} times"),
    });
    events.collect::<Vec<_>>().join(", then ")
}
