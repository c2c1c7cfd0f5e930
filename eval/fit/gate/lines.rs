//! Healthy lines, and garbled ones, as the gate sees them.

use eval::text::{Corpus, soundness::is_sound};
use fastrand::Rng;
use itertools::Itertools;
use mojiscope::{
    codec::Encoding,
    language::{Language, Languages, generous},
    recover::fitting::{all_misreadings, slot, walk},
};

/// The most bytes of healthy text from one language.
const EACH_LANGUAGE: usize = 6_000_000;

/// What a repair must gain beyond the cost of its misreading to be found in a file, in nats.
const FINDABLE: f32 = 9.0;

pub struct Lines {
    pub healthy: Vec<Vec<u16>>,
    /// Each with the number of its misreading.
    pub garbled: Vec<(Vec<u16>, usize)>,
}

/// The slots that the gate visits, after the line end that it starts from.
pub fn slots(line: &str) -> Vec<u16> {
    let mut slots = vec![b'\n'.into()];
    walk(line, |block| slots.extend(block.map(|(_, bytes)| slot(bytes))));
    slots
}

impl Lines {
    pub fn draw(corpus: &Corpus, garbled_count: usize) -> Self {
        let mut rng = Rng::with_seed(1);
        let mut texts = Vec::new();
        for tag in corpus.languages() {
            let mut len = 0;
            let lines = corpus.lines(tag, &mut rng).filter(|line| !line.is_ascii() && is_sound(line, tag));
            let lines = lines.take_while(|line| {
                len += line.len();
                len < EACH_LANGUAGE
            });
            texts.push((Languages::ALL.iter().find(|language| language.tag() == tag), lines.collect_vec()));
        }
        let mut healthy = texts.iter().flat_map(|(_, lines)| lines).map(|line| slots(line)).collect_vec();
        // Tables of characters, and text that quotes one, are commoner in source trees than in this text.
        let alone = ('\u{A1}'..='\u{2E7F}').chain('ぁ'..='ヿ').filter(|c| !"ÂÃ".contains(*c));
        let frames = [["\t", "\t"], ["'", "'"], [" ", " "], ["\n", " "], [" ", "\n"]];
        healthy.extend(
            itertools::iproduct!(alone, frames)
                .map(|(c, [before, after])| slots(&format!("{before}{c}{after}"))),
        );

        // Rare misreadings and languages are drawn more often than they occur, so that they are learnt too.
        let mut total = 0.0;
        let mut choices = Vec::new();
        for (number, misreading) in all_misreadings().enumerate() {
            let languages = Languages::of(misreading.encodings().0);
            let users = texts.iter().filter_map(|(language, lines)| {
                let language = language.filter(|&language| languages.contains(language))?;
                Some((f64::from(Language::prior(language) / 2.0).exp(), lines))
            });
            let all: f64 = users.clone().map(|(weight, _)| weight).sum();
            for (weight, lines) in users {
                total += f64::from(-misreading.cost().max(0.0) / 3.0).exp() * weight / all;
                choices.push((total, number, misreading, lines));
            }
        }
        let garbled = std::iter::repeat_with(|| {
            let drawn = rng.f64() * total;
            let (_, number, misreading, lines) = choices[choices.partition_point(|choice| choice.0 < drawn)];
            let text = some_words(rng.choice(lines)?, &mut rng);
            let (writer, reader) = misreading.encodings();
            let garbled = misread(&text, writer, reader, &mut rng).filter(|garbled| shows(&text, garbled))?;
            // The gate need not stop where a search would find too little.
            let gain = generous(&text) - generous(&garbled.replace('?', ""));
            if gain < misreading.cost() + FINDABLE {
                return None;
            }
            Some((slots(&garbled), number))
        });
        Self { healthy, garbled: garbled.flatten().take(garbled_count).collect() }
    }
}

/// Two to seven words, or as much Chinese.
fn some_words(line: &str, rng: &mut Rng) -> String {
    let is_end = |c: char| c == ' ' || c >= '\u{2E80}' || matches!(c, 'ก'..='๛');
    let words = line.split_inclusive(is_end).collect_vec();
    let count = rng.usize(2..8) * if line.contains(|c| c != ' ' && is_end(c)) { 2 } else { 1 };
    let start = rng.usize(..=words.len().saturating_sub(count));
    words[start..].iter().take(count).join("")
}

/// What real decoders and later edits make of the text.
fn misread(text: &str, writer: Encoding, reader: Encoding, rng: &mut Rng) -> Option<String> {
    let unread = if reader.is_single_byte() { "?" } else { rng.choice(["?", "\u{E000}"])? };
    let garbled = reader.decode_lossy(&writer.encode(text).ok()?).replace('\u{FFFD}', unread);
    let western = Encoding::WINDOWS_1252;
    Some(match rng.u8(..20) {
        0 | 1 => garbled.replace('\u{A0}', " "),
        2 | 3 if reader == western => garbled.replace(|c| matches!(c, '\u{80}'..='\u{9F}'), "?"),
        4 => western.decode_lossy(garbled.as_bytes()),
        _ => garbled,
    })
}

/// Whether a line can show the damage alone. It takes a whole file to tell that `õ` stands for `ő`.
fn shows(text: &str, garbled: &str) -> bool {
    let is_latin = |c: char| c.is_alphabetic() && c < 'ɐ' && !"ªºµƒ".contains(c);
    let is_swap =
        |(a, b): (char, char)| a == b || (is_latin(a) && is_latin(b) && a.is_lowercase() == b.is_lowercase());
    let is_lost = garbled.matches('?').count() * 2 > garbled.chars().filter(|c| !c.is_ascii()).count();
    !garbled.is_ascii() && !is_lost && !text.chars().zip(garbled.chars()).all(is_swap)
}
