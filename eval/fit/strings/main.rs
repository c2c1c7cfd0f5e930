//! Fits `model/strings.bin`, which tells text from machine code:
//! `cargo run --release --example fit-strings PROGRAM...`.
//!
//! It counts pairs of bytes in the programs, and in the `fit` part of the text in each encoding.

use std::{env, fs};

use anyhow::{Context, ensure};
use eval::{
    charset,
    languages::MODELLED,
    text::{Cache, Corpus, Part},
};
use fastrand::Rng;
use mojiscope::{
    codec::Encoding,
    internals::strings::weights::{Lane, PAIRS, PER_NAT, pair_index},
    language::char_cost,
};

/// The share of noise, such as compressed data, among all that is not text.
const NOISE: f64 = 0.5;
/// How many lines are counted in each language and encoding.
const LINES: usize = 4000;
/// No pair counts for or against text by more than this, in nats.
const WEIGHTS: [f64; 2] = [-8.0, 6.0];

#[derive(Clone)]
struct Counts(Vec<f64>);

impl Counts {
    fn new() -> Self {
        Self(vec![0.0; PAIRS])
    }

    fn add_pairs(&mut self, bytes: &[u8], step: usize, weight: f64) {
        for pair in bytes.windows(2).step_by(step) {
            self.0[pair_index([pair[0], pair[1]])] += weight;
        }
    }

    /// Adds other counts, scaled to sum to `share`.
    fn mix(&mut self, other: &Self, share: f64) {
        let total = other.0.iter().sum::<f64>().max(1e-9);
        self.0.iter_mut().zip(&other.0).for_each(|(own, other)| *own += other * share / total);
    }

    fn mixture(parts: &[(&Self, f64)]) -> Self {
        let mut sum = Self::new();
        for (part, share) in parts {
            sum.mix(part, *share);
        }
        sum
    }

    /// What `second` costs after `first`, in parts of a nat.
    fn cost(&self, first: u8, second: u8) -> u8 {
        let after_first: f64 = (0..=u8::MAX).map(|any| self.0[pair_index([first, any])]).sum();
        (f64::from(PER_NAT) * (after_first / self.0[pair_index([first, second])]).ln()).round() as u8
    }
}

fn main() -> anyhow::Result<()> {
    ensure!(env::args_os().len() > 1, "name the programs to learn from; model/README.md has the list");
    let corpus = Cache::open()?.corpus(Part::Fit)?;
    let (mut code, mut ascii) = (Counts::new(), Counts::new());
    for path in env::args_os().skip(1) {
        let program = fs::read(&path).with_context(|| path.display().to_string())?;
        let (own_code, own_ascii) = code_and_strings(&program);
        // A large program must not drown the rest.
        let share = (program.len() as f64).sqrt();
        code.mix(&own_code, share);
        ascii.mix(&own_ascii, share);
    }
    let (uniform, english) = (Counts(vec![1.0; PAIRS]), text(&corpus, "en", "UTF-8", 1, LINES));
    let mut printable = Counts::new();
    for pair in itertools::iproduct!(0..0x7F, b' '..0x7F).map(<[u8; 2]>::from) {
        printable.add_pairs(&pair, 1, 1.0);
    }
    let ascii = Counts::mixture(&[(&ascii, 0.65), (&english, 0.3), (&printable, 0.05)]);
    let not_text = Counts::mixture(&[(&code, 1.0 - NOISE), (&uniform, NOISE)]);
    // Two letters of ASCII are also one character of UTF-16.
    let not_wide = Counts::mixture(&[(&not_text, 0.8), (&ascii, 0.2)]);

    let lanes = Lane::ALL.map(|lane| {
        (
            lane_text(&corpus, lane),
            if matches!(lane, Lane::Utf16Le | Lane::Utf16Be) { &not_wide } else { &not_text },
        )
    });
    let mut file = Vec::new();
    for pair in 0..PAIRS {
        file.extend(lanes.iter().map(|(text, other)| {
            let nats = (text.0[pair] / other.0[pair]).ln().clamp(WEIGHTS[0], WEIGHTS[1]);
            ((f64::from(PER_NAT) * nats).round() as i8).cast_unsigned()
        }));
    }
    let code = Counts::mixture(&[(&code, 0.98), (&uniform, 0.02)]);
    file.extend((0..=u16::MAX).map(u16::to_le_bytes).map(|[first, second]| code.cost(first, second)));
    file.extend(itertools::iproduct!(0..0x80, 0..0x80).map(|(first, second)| ascii.cost(first, second)));
    Ok(fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/model/strings.bin"), file)?)
}

/// The pairs outside a program's ASCII strings, and those inside. A string's first byte counts as after a NUL.
fn code_and_strings(program: &[u8]) -> (Counts, Counts) {
    let (mut code, mut strings, mut last) = (Counts::new(), Counts::new(), 0);
    for piece in program.split_inclusive(|byte| !matches!(byte, b' '..=b'~' | b'\t')) {
        let (&end, run) = piece.split_last().expect("a piece is not empty");
        let terminators = [last, end].iter().filter(|byte| matches!(byte, 0 | b'\n')).count();
        if run.len() >= [20, 12, 4][terminators] {
            strings.add_pairs(&[&[0], run].concat(), 1, 1.0);
        } else {
            code.add_pairs(&[last, piece[0]], 1, 1.0);
            code.add_pairs(piece, 1, 1.0);
        }
        last = end;
    }
    (code, strings)
}

fn lane_of(encoding: Encoding) -> Option<Lane> {
    match encoding {
        Encoding::UTF_16LE => Some(Lane::Utf16Le),
        Encoding::UTF_16BE => Some(Lane::Utf16Be),
        _ if !encoding.is_ascii_compatible() => None,
        _ if encoding.is_single_byte() => Some(Lane::SingleByte),
        _ => Some(Lane::MultiByte),
    }
}

/// The pairs of all the text that a lane is for.
fn lane_text(corpus: &Corpus, lane: Lane) -> Counts {
    let (mut seen, mut expected) = (Counts::new(), Counts::new());
    for language in MODELLED {
        let usual =
            ["UTF-8", "UTF-16LE", "UTF-16BE"].iter().chain(language.usual_encodings).map(|name| (name, 1.0));
        for (name, share) in usual.chain(language.rare_encodings.iter().map(|name| (name, 0.2))) {
            let Some(encoding) = name.parse().ok().filter(|&encoding| lane_of(encoding) == Some(lane)) else {
                continue;
            };
            // A character of a CJK encoding is a pair by itself, and such text has far more distinct pairs.
            // But in Korean each space moves the characters after it from even offsets to odd ones, or back.
            let is_cjk = language.script == eval::languages::Script::Cjk;
            let is_paired = is_cjk && encoding != Encoding::UTF_8 && language.tag != "ko";
            let step = if encoding.code_unit_len() == 2 || is_paired { 2 } else { 1 };
            let share = share * language.weight as f64 * if is_cjk { 6.0 } else { 1.0 };
            seen.mix(&text(corpus, language.tag, name, step, LINES), share);
        }
    }
    // Every language alike, so that a small script counts too.
    let mut any_language = Counts::new();
    let unicode = ["UTF-8", "UTF-16LE", "UTF-16BE"]
        .into_iter()
        .filter(|name| lane_of(Encoding::named(name)) == Some(lane));
    for (name, tag) in itertools::iproduct!(unicode, corpus.languages().collect::<Vec<_>>()) {
        any_language.mix(&text(corpus, tag, name, Encoding::named(name).code_unit_len(), LINES / 40), 1.0);
    }
    // The language model knows more characters than the text has.
    for encoding in
        Encoding::all().filter(|&encoding| lane_of(encoding) == Some(lane) && !encoding.is_single_byte())
    {
        let mut counts = Counts::new();
        for c in ('\u{A0}'..='\u{FFFF}').chain('\u{1F300}'..='\u{1F6FF}') {
            let bytes = encoding.encode_char(c).unwrap_or_default();
            counts.add_pairs(&bytes, encoding.code_unit_len(), f64::from(-char_cost(c)).exp());
        }
        expected.mix(&counts, f64::from(mojiscope::language::encoding_prior(encoding)).exp());
    }
    let rare = if lane == Lane::SingleByte { 0.0 } else { 0.12 };
    let floor = Counts(vec![1.0; PAIRS]);
    Counts::mixture(&[(&seen, 0.99 - 2.0 * rare), (&any_language, rare), (&expected, rare), (&floor, 0.01)])
}

/// With a `step` of 2, only the pairs that start a character are counted.
fn text(corpus: &Corpus, language: &str, encoding: &str, step: usize, lines: usize) -> Counts {
    let (mut counts, mut rng) = (Counts::new(), Rng::with_seed(1));
    let lines = (0..lines).filter_map(|_| corpus.lines(language, &mut rng).next());
    for line in lines.filter(|line| language == "en" || !line.is_ascii()) {
        let Some(typed) = charset::typed_in(line, encoding) else { continue };
        let is_aligned = step == 1 || encoding.starts_with("UTF-16");
        for piece in typed.split(|c: char| !is_aligned && c.is_ascii()) {
            counts.add_pairs(&charset::encode(piece, encoding).unwrap_or_default(), step, 1.0);
        }
    }
    counts
}
