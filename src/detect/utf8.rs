//! How much like UTF-8 some bytes are. Short legacy text is often valid by chance, and real UTF-8 gets damaged.

use super::{
    Hints,
    pieces::{self, Context, Piece},
    priors::Priors,
    rank::rank,
    sample::{Excerpt, ascii_len},
};
use crate::{
    codec::Encoding,
    language::{Languages, Tally, char_cost},
};

/// By how many nats bytes must read better as UTF-8 to count as UTF-8 among legacy text.
const CONVINCING: f32 = 10.0;
/// The prior of a valid line being UTF-8 in a file that has legacy text too, and the most non-ASCII bytes
/// that are valid by chance.
const VALID_LINE: f32 = 5.0;
pub const BY_CHANCE: usize = 12;

pub fn is_sound(excerpt: Excerpt<'_>) -> bool {
    match simdutf8::compat::from_utf8(excerpt.bytes) {
        Ok(_) => true,
        Err(error) => excerpt.is_cut && error.error_len().is_none(),
    }
}

/// Whether bytes that may end inside a character are valid.
pub fn is_sound_so_far(bytes: &[u8]) -> bool {
    is_sound(Excerpt { offset: 0, bytes, is_cut: true })
}

/// Whether valid pieces read so well as UTF-8 that no other reading could be far better.
pub fn reads_well(pieces: &[Piece<'_>]) -> bool {
    let allowed = |piece: &Piece<'_>| 4.0 + 3.5 * piece.bytes.len() as f32;
    let mut tally = Tally::generous();
    for piece in pieces {
        tally.add(piece.chars(Encoding::UTF_8));
    }
    -tally.best().log_prob < pieces.iter().map(allowed).sum()
}

/// By how many nats the start of an excerpt reads better as UTF-8 than in a legacy encoding.
pub fn advantage(excerpt: Excerpt<'_>, over: Encoding) -> f32 {
    let (mut ours, mut theirs) = (Tally::generous(), Tally::new(Languages::of(over)));
    for piece in pieces::split(excerpt).take(3) {
        ours.add(piece.chars(Encoding::UTF_8));
        theirs.add(piece.chars(over));
    }
    ours.best().log_prob - theirs.best().log_prob
}

/// Whether an excerpt is valid UTF-8, and not by chance.
pub fn is_convincing(excerpt: Excerpt<'_>, over: Encoding) -> bool {
    is_sound(excerpt) && !is_misread_loss(excerpt.bytes, over) && advantage(excerpt, over) > CONVINCING
}

/// Whether the only UTF-8 is pairs of U+FFFD, which in a legacy file are its own mark of lost text: GBK's 锟斤拷.
fn is_misread_loss(bytes: &[u8], legacy: Encoding) -> bool {
    let is_loss = |run: &[u8]| run.chunks(6).all(|pair| pair == "\u{FFFD}\u{FFFD}".as_bytes());
    !legacy.is_single_byte() && bytes.split(u8::is_ascii).all(is_loss)
}

/// The legacy encoding in which a short valid line is likelier, if it makes little sense as UTF-8.
pub fn better_reading(line: Excerpt<'_>, hints: &Hints) -> Option<Encoding> {
    let pieces = pieces::first(line, 4 * BY_CHANCE);
    if pieces::non_ascii_len(&pieces) > BY_CHANCE || reads_well(&pieces) {
        return None;
    }
    let priors = Priors::legacy(hints, &[]).with([(Encoding::UTF_8, VALID_LINE)]);
    let ranking = rank(&pieces, &priors, &Context::of(&[line]));
    ranking
        .first()
        .filter(|best| best.encoding != Encoding::UTF_8 && best.confidence > 0.5)
        .map(|best| best.encoding)
}

/// Whether an excerpt is valid UTF-8 by more than even a great many random lines would be.
pub fn is_beyond_chance(excerpt: Excerpt<'_>, over: Encoding) -> bool {
    Census::of(excerpt.bytes).common >= 4 && is_convincing(excerpt, over)
}

/// Whether the first few bytes are valid. Legacy text fails this before the SIMD validator has started.
pub fn is_sound_start(bytes: &[u8]) -> bool {
    let start = &bytes[..bytes.len().min(8)];
    std::str::from_utf8(start).err().is_none_or(|error| error.error_len().is_none())
}

pub fn is_convincing_piece(piece: Piece<'_>, over: Encoding) -> bool {
    is_convincing(Excerpt { offset: 0, bytes: piece.bytes, is_cut: piece.is_cut }, over)
}

/// Whether an excerpt that is not valid is damaged UTF-8, even in a file with no other sign of UTF-8.
pub fn is_plainly_damaged(excerpt: Excerpt<'_>) -> bool {
    // Legacy text shows itself in its first few characters, so most lines are not read to their end.
    let text = &excerpt.bytes[ascii_len(excerpt.bytes)..];
    let opening = Census::of(&text[..text.len().min(24)]);
    (opening.faults < 7 || opening.common + opening.variants > 1) && Census::of(text).is_plainly_damage()
}

/// What a line that is not valid UTF-8 holds, read as UTF-8.
#[derive(Default)]
pub struct Census {
    /// Multi-byte characters that are in common use. Chance gives mostly rare ones.
    pub common: usize,
    /// CESU-8's surrogate pairs and Java's two-byte NUL: wrong, but only UTF-8's relatives write them.
    pub variants: usize,
    pub faults: usize,
}

impl Census {
    pub fn of(bytes: &[u8]) -> Self {
        let mut census = Self::default();
        for chunk in bytes.utf8_chunks() {
            let is_common = |c: &char| !c.is_ascii() && char_cost(*c) < 6.0 + 2.3 * c.len_utf8() as f32;
            census.common += chunk.valid().chars().filter(is_common).count();
            census.faults += usize::from(!chunk.invalid().is_empty());
        }
        for hit in memchr::memchr2_iter(0xC0, 0xED, bytes) {
            let len = match bytes[hit..] {
                [0xC0, 0x80, ..] => 2,
                [0xED, 0xA0..=0xAF, 0x80..=0xBF, 0xED, 0xB0..=0xBF, 0x80..=0xBF, ..] => 6,
                _ => continue,
            };
            census.variants += 1;
            census.faults -= len;
        }
        census
    }

    /// Whether it is damaged UTF-8, even in a file with no other sign of UTF-8.
    pub fn is_plainly_damage(&self) -> bool {
        self.common + 4 * self.variants >= 2 * self.faults + 2
    }

    /// Whether it is damaged UTF-8, given that the file is UTF-8.
    pub fn is_likely_damage(&self) -> bool {
        self.common + 4 * self.variants >= self.faults
    }
}
