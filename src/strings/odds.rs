//! The odds that a string is language, and not machine code or noise. They are absolute: no rival encoding is needed.

use super::{
    ascii,
    extent::{Edge, Extent},
    noise,
};
use crate::{
    codec::Encoding,
    detect::rough_cost,
    language::{self, Language, Languages, Tally},
    span::Span,
};

/// What a string must gain, in nats, if nothing marks its ends; and what each terminator takes off that.
const BAR: f32 = 15.5;
const TERMINATOR: f32 = 3.5;
/// The most that its ASCII can add. However plainly `Hello` is text, an `é` after it must earn its place.
const ASCII_AT_MOST: f32 = 9.5;
/// It can add this much more if it encloses the rest. Stray bytes come before a string, seldom inside one.
const ENCLOSING: f32 = 9.0;
/// In a word, characters cost no less than this share of what they cost alone.
const IN_CONTEXT: f32 = 0.7;
/// What it is worth that the strings nearby are in the same encoding.
pub const EXPECTED: f32 = 6.0;
/// So many bytes of a long string are scored, of which so many may come before the first outside ASCII.
const SCORED: usize = 96;
const LEAD_IN: usize = 24;

/// One way to read some bytes as a string with characters outside ASCII.
#[derive(Clone, Copy)]
pub struct Proposal {
    pub span: Span,
    pub encoding: Encoding,
    /// The log of the odds against noise.
    pub odds: f32,
    /// A hash of the text that was scored, which tells the encodings that read it alike.
    pub text_hash: u64,
}

/// How often programs and files hold strings in an encoding, in nats against a common legacy one.
pub fn prior(encoding: Encoding) -> f32 {
    match encoding {
        Encoding::UTF_8 => 4.0,
        Encoding::UTF_16LE => 0.0,
        Encoding::UTF_16BE => -1.0,
        // A rare page would read some noise better than any common one does.
        _ => 1.5 * language::encoding_prior(encoding),
    }
}

/// Proposes an extent in each of some encodings that read it alike, given with their priors.
///
/// It is dropped if it is all ASCII, or if it stays noise even among strings in its encoding.
pub fn propose(bytes: &[u8], extent: Extent, alike: &[(Encoding, f32)], proposals: &mut Vec<Proposal>) {
    let Extent { span, encoding, gain } = extent;
    let edges = [Edge::before(bytes, span.start.0, encoding), Edge::after(bytes, span.end.0, encoding)];
    let bar = BAR - TERMINATOR * (edges[0].share() + edges[1].share());
    let least = bar - EXPECTED - alike.iter().fold(f32::MIN, |best, one| best.max(one.1));
    if gain + if span.len() > 8 { ENCLOSING } else { 0.0 } < least {
        return;
    }
    let Some(part) = ScoredPart::of(bytes, span, encoding) else { return };
    let [ascii_as_noise, rest_as_noise] =
        [&part.ascii_places, &part.other_places].map(|at| noise::cost(bytes, at));
    let ascii_as_runs = if encoding.code_unit_len() == 1 { part.gain_as_runs() } else { f32::MIN };
    let ascii_at_most = ASCII_AT_MOST + if part.is_enclosed(edges) { ENCLOSING } else { 0.0 };
    // Given the log-probability of the ASCII alone, and that of the rest beside it.
    let gain = |of_ascii: f32, of_rest: f32| {
        ascii_as_runs.max(of_ascii + ascii_as_noise).min(ascii_at_most)
            + (of_rest + rest_as_noise) * part.scale
    };
    let at_best = |is_ascii: bool| {
        -IN_CONTEXT * part.text.chars().filter(|c| c.is_ascii() == is_ascii).map(rough_cost).sum::<f32>()
    };
    if gain(at_best(true), at_best(false)) < least {
        return;
    }

    let mut whole = if encoding == Encoding::UTF_8 { Tally::generous() } else { Tally::new(Languages::ALL) };
    whole.add(part.text.chars());
    let has_words = part.skeleton.contains(|c| c != ' ' && c != '\0');
    let of_ascii = if has_words {
        language::score(&part.skeleton.replace('\0', " "), Languages::ALL).log_prob
    } else {
        0.0
    };
    // Between terminators a word may be a name, such as `Motörhead`, that the model likes in no language.
    let is_name = part.is_enclosed(edges) && edges == [Edge::Terminator; 2] && part.other_places.len() <= 2;
    let as_name = is_name.then(|| 2.0 * at_best(false));
    let text_hash = xxhash_rust::xxh3::xxh3_64(part.text.as_bytes());
    for &(encoding, prior) in alike {
        let of_rest = log_prob(&whole, encoding) - of_ascii;
        let odds = prior
            + gain(of_ascii, as_name.map_or(of_rest, |floor| of_rest.max(floor + (of_rest - floor) / 3.0)))
            - bar;
        proposals.extend((odds > -EXPECTED).then_some(Proposal { span, encoding, odds, text_hash }));
    }
}

/// In the best of the languages that are written in the encoding. Any may hold English.
fn log_prob(tally: &Tally, encoding: Encoding) -> f32 {
    match Languages::of(encoding) {
        Languages::ALL => tally.best().log_prob,
        own => (own | Language::ENGLISH.into()).iter().fold(f32::MIN, |best, language| {
            best.max(tally.log_prob(language) + language.prior_in(encoding))
        }),
    }
}

struct ScoredPart {
    text: String,
    /// The text with a NUL in place of each run outside ASCII.
    skeleton: String,
    /// Where the bytes of its ASCII are, and those of its other characters.
    ascii_places: Vec<usize>,
    other_places: Vec<usize>,
    /// How many times as many of those the whole string has.
    scale: f32,
}

impl ScoredPart {
    /// `None` if the string is all ASCII.
    fn of(bytes: &[u8], span: Span, encoding: Encoding) -> Option<Self> {
        let units = || encoding.units(span.of(bytes)).filter_map(|unit| Some((unit.span, unit.char()?)));
        let from = units().find(|(_, c)| !c.is_ascii())?.0.start.back(LEAD_IN);
        let [mut text, mut skeleton] = [2 * SCORED, SCORED].map(String::with_capacity);
        let [mut ascii_places, mut other_places] = [SCORED + 4; 2].map(Vec::with_capacity);
        let mut other_bytes = 0;
        for (unit, c) in units().filter(|(unit, _)| unit.start >= from) {
            other_bytes += if c.is_ascii() { 0 } else { unit.len() };
            if unit.start - from < SCORED {
                text.push(c);
                if c.is_ascii() || !skeleton.ends_with('\0') {
                    skeleton.push(if c.is_ascii() { c } else { '\0' });
                }
                let places = if c.is_ascii() { &mut ascii_places } else { &mut other_places };
                places.extend(Span::within(span.start, unit.range()).range());
            }
        }
        let scale = other_bytes as f32 / other_places.len() as f32;
        Some(Self { text, skeleton, ascii_places, other_places, scale })
    }

    /// A program's ASCII need not be words: `%-20s %5d Größe`.
    fn gain_as_runs(&self) -> f32 {
        let runs = || self.skeleton.split('\0').filter(|run| !run.is_empty());
        if runs().any(|run| run.len() >= 4) {
            runs().map(|run| ascii::gain(run.as_bytes())).sum()
        } else {
            f32::MIN
        }
    }

    /// Whether something outside ASCII has ASCII before it, and more of a string or a terminator after it.
    fn is_enclosed(&self, [start, end]: [Edge; 2]) -> bool {
        let mut lengths = self.skeleton.split('\0').map(str::len).skip_while(|&len| len < 3);
        // Machine code builds short strings from pieces, with its own bytes between them: `llvm.gcoI\xBEllvm.d`.
        let is_string = start == Edge::Terminator || self.skeleton.matches(' ').count() >= 3;
        lengths.next().is_some() && lengths.any(|len| end == Edge::Terminator || (len >= 4 && is_string))
    }
}
