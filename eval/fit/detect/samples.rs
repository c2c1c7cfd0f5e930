//! What the weights are fitted on: the evaluation's samples, and harder ones made from them.
//!
//! How many there are of each kind sets the priors, so the counts are a judgement of how often each is met.

use eval::{charset, groups::GROUPS, sample::Sample, text::Corpus};
use fastrand::Rng;
use itertools::Itertools;

pub struct Labelled {
    pub group: &'static str,
    pub bytes: Vec<u8>,
    /// `None` if no encoding gives it.
    pub text: Option<String>,
    pub is_mixed: bool,
}

impl Labelled {
    /// How many samples it counts as. The evaluation is mostly legacy text, and the world mostly UTF-8 and English.
    pub fn weight(&self) -> f64 {
        match self.group {
            "short-utf8" => 50.0,
            "short-utf8-unmodelled" | "utf8-character" => 10.0,
            "english-files" => 3.0,
            _ => 1.0,
        }
    }

    fn new(group: &'static str, bytes: Vec<u8>, text: String) -> Self {
        Self { group, bytes, text: Some(text), is_mixed: group.ends_with("mixed") }
    }
}

pub fn all(corpus: &Corpus) -> Vec<Labelled> {
    let mut rng = Rng::with_seed(12);
    let groups = GROUPS.iter().filter(|group| group.task.is_detection());
    let scale = |name: &str| match name {
        "name-lists" => 2.0,
        "exotic-unsupported" => 1.0,
        _ if name.starts_with("exotic") => 0.3,
        _ if name.starts_with("files") || name.contains("rare") || name == "cjk-1" => 0.3,
        _ => 1.0,
    };
    let cut = groups.map(|group| (group.name, group.samples(corpus, scale(group.name)))).collect_vec();
    let of = |names: &[&str]| {
        cut.iter().filter(|(name, _)| names.contains(name)).flat_map(|(_, all)| all).collect_vec()
    };
    let (short, phrases) = (of(&["cjk-2", "cjk-4", "words-1", "words-2"]), of(&["cjk-8", "words-4"]));

    let labelled = |&(name, ref samples): &(&'static str, Vec<Sample>)| {
        samples
            .iter()
            .map(|sample| Labelled::new(name, sample.input.clone(), sample.text.clone()))
            .map(|one| Labelled { text: one.text.filter(|_| name != "exotic-unsupported"), ..one })
            .collect_vec()
    };
    let mut all = cut.iter().flat_map(labelled).collect_vec();
    let english = corpus.lines("en", &mut rng).filter(|line| line.is_ascii()).take(2000).collect_vec();
    all.extend((0..120).filter_map(|_| look_alike(&english, &mut rng)));
    all.extend((0..100).filter_map(|_| unknown_page(&phrases, &mut rng)));
    all.extend((0..100).filter_map(|_| {
        let bytes = damaged(&rng.choice(&phrases)?.text, &mut rng)?;
        Some(Labelled::new("damaged", bytes.clone(), String::from_utf8_lossy(&bytes).into()))
    }));
    all.extend((0..1200).filter_map(|_| mixed(&short, &phrases, true, &mut rng)));
    all.extend((0..40).filter_map(|_| mixed(&phrases, &phrases, false, &mut rng)));
    all.extend((0..100).filter_map(|_| one_utf8_line(&short, &mut rng)));
    all.extend((0..60).filter_map(|_| noisy(&phrases, &mut rng)));
    all.extend((0..300).map(|_| noise(&mut rng)));
    // One character is where validity proves least.
    let chars =
        of(&["short-utf8", "short-utf8-unmodelled"]).into_iter().flat_map(|sample| sample.text.chars());
    let chars = chars.filter(|c| c.len_utf8() == 2).unique().map(String::from);
    all.extend(chars.map(|text| Labelled::new("utf8-character", text.clone().into(), text)));
    all
}

/// A legacy file to which one short line of UTF-8 was added.
fn one_utf8_line(lines: &[&Sample], rng: &mut Rng) -> Option<Labelled> {
    let first = rng.choice(lines)?;
    let rest = lines.iter().filter(|one| is_like(one, first)).take(10).collect_vec();
    let bytes =
        rest.iter().map(|one| &one.input[..]).chain([first.text.as_bytes()]).collect_vec().join(&b'\n');
    Some(Labelled::new("stray-mixed", bytes, rest.into_iter().chain([first]).map(|one| &one.text).join("\n")))
}

/// English with one letter typed on a Russian keyboard.
fn look_alike(english: &[&str], rng: &mut Rng) -> Option<Labelled> {
    let twins =
        [("c", "с"), ("c", "с"), ("c", "с"), ("C", "С"), ("a", "а"), ("e", "е"), ("o", "о"), ("p", "р")];
    let (latin, cyrillic) = rng.choice(twins)?;
    let words = rng.choice(english)?.split(' ').skip_while(|word| word.len() < 4 || !word.contains(latin));
    let text = words.take(rng.usize(1..4)).join(" ").replacen(latin, cyrillic, 1);
    let bytes = charset::encode(&text, rng.choice(["windows-1251", "UTF-8"])?)?;
    (!text.is_empty()).then(|| Labelled::new("look-alike", bytes, text))
}

/// Some phrases in a page that nobody knows.
fn unknown_page(phrases: &[&Sample], rng: &mut Rng) -> Option<Labelled> {
    let mut page = (0x80..=0xFF).collect_vec();
    rng.shuffle(&mut page);
    let first = rng.choice(phrases)?;
    let chosen = phrases.iter().filter(|one| is_like(one, first)).take(rng.usize(2..12));
    let bytes = chosen.flat_map(|line| line.input.iter().chain(b"\n"));
    let bytes =
        bytes.map(|&byte| byte.checked_sub(0x80).map_or(byte, |high| page[usize::from(high)])).collect();
    Some(Labelled { group: "unknown", bytes, text: None, is_mixed: false })
}

/// Random bytes above 7F, in runs from a word's length to a paragraph's.
fn noise(rng: &mut Rng) -> Labelled {
    let (len, run) = (rng.usize(10..20) << rng.u8(..5), rng.usize(4..100));
    let bytes = (0..len).map(|_| if rng.usize(..run) == 0 { b' ' } else { rng.u8(0xA1..0xFF) }).collect();
    Labelled { group: "noise", bytes, text: None, is_mixed: false }
}

/// A legacy file in which about a third of the lines were garbled before it was saved.
fn noisy(phrases: &[&Sample], rng: &mut Rng) -> Option<Labelled> {
    let first = rng.choice(phrases)?;
    let (encoding, reader) =
        (first.encodings[0], rng.choice(["IBM866", "KOI8-R", "macintosh", "Shift_JIS"])?);
    let mut lines = phrases.iter().filter(|one| is_like(one, first)).take(40).map(|line| {
        let garbled = charset::misread(&line.text, &[encoding, reader]).filter(|_| rng.u8(..3) == 0);
        let saved =
            |c: char| Some(c).filter(|c| charset::encode(&c.to_string(), encoding).is_some()).unwrap_or('?');
        garbled.map_or_else(|| line.text.clone(), |garbled| garbled.chars().map(saved).collect())
    });
    let text = lines.join("\n");
    Some(Labelled::new("noisy", charset::encode(&text, encoding)?, text))
}

/// UTF-8 that was cut inside a character, or that lost a byte of one.
fn damaged(text: &str, rng: &mut Rng) -> Option<Vec<u8>> {
    let place = *rng.choice(&(0..text.len()).filter(|&at| !text.is_char_boundary(at)).collect_vec())?;
    let rest = if rng.u8(..4) == 0 { &text.as_bytes()[place + 1..] } else { &[] };
    Some([&text.as_bytes()[..place], rest].concat())
}

/// Short lines that go back and forth between a legacy encoding and UTF-8, or else a second legacy one.
/// A few are damaged, or in yet another encoding.
fn mixed(lines: &[&Sample], strays: &[&Sample], has_utf8: bool, rng: &mut Rng) -> Option<Labelled> {
    let all_like = |first: &Sample| lines.iter().copied().filter(|one| is_like(one, first)).collect_vec();
    let own = all_like(rng.choice(lines)?);
    let second = if has_utf8 { own.clone() } else { all_like(rng.choice(lines)?) };
    let (switch, mut is_own) = (rng.choice([0.05, 0.15, 0.4])?, true);
    let (mut bytes, mut text) = (Vec::new(), String::new());
    for _ in 0..rng.usize(3..16) {
        is_own ^= rng.f32() < switch;
        let line = *rng.choice(if is_own { &own } else { &second })?;
        let line = if has_utf8 && rng.u8(..40) == 0 { *rng.choice(strays)? } else { line };
        if is_own || !has_utf8 {
            bytes.extend(&line.input);
            text += &line.text;
        } else {
            let utf8 = if rng.u8(..20) == 0 { damaged(&line.text, rng)? } else { line.text.clone().into() };
            text += &String::from_utf8_lossy(&utf8);
            bytes.extend(utf8);
        }
        bytes.push(b'\n');
        text.push('\n');
    }
    Some(Labelled::new(if has_utf8 { "lines-mixed" } else { "legacy-mixed" }, bytes, text))
}

fn is_like(one: &Sample, other: &Sample) -> bool {
    (&one.language, &one.encodings) == (&other.language, &other.encodings)
}
