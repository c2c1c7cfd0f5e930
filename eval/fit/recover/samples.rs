//! What the weights are fitted on: the evaluation's samples, and healthy text that is harder to tell from mojibake.

use eval::{
    groups::{GROUPS, Task},
    text::{Corpus, ODD_BUT_HEALTHY, soundness::is_sound},
};
use fastrand::Rng;
use itertools::Itertools;
use mojiscope::{codec::Encoding, recover::fitting::is_odd};

#[derive(Clone, Copy)]
pub enum Asked {
    /// Pasted into `explain`, and met in a file that teaches nothing.
    Line,
    /// A file whose lines count one by one.
    Rows,
    File,
}

pub struct Labelled {
    pub group: &'static str,
    pub asked: Asked,
    pub input: String,
    pub text: String,
}

pub fn all(corpus: &Corpus) -> Vec<Labelled> {
    let mut all = Vec::new();
    // The largest files take long, and test the sampling more than the weights.
    for group in GROUPS.iter().filter(|group| !["needles", "one-long-line"].contains(&group.name)) {
        let (asked, scale) = match group.task {
            // One Latin page read as another is seldom met in a line alone, and healthy words that look like it often are.
            Task::Explain(_) if group.name == "latin-mixup" => (Asked::Line, 0.5),
            Task::Explain(_) if group.name == "healthy-unmodelled" => (Asked::Line, 6.0),
            Task::Explain(_) => (Asked::Line, 2.0),
            Task::FixRows(_) => (Asked::Rows, 1.0),
            Task::FixFile => (Asked::File, 1.0),
            _ => continue,
        };
        all.extend(group.samples(corpus, scale).into_iter().map(|sample| Labelled {
            group: group.name,
            asked,
            input: String::from_utf8_lossy(&sample.input).into(),
            text: sample.text,
        }));
    }
    let healthy =
        |group| move |text: String| Labelled { group, asked: Asked::Line, input: text.clone(), text };
    let mut rng = Rng::with_seed(12);
    all.extend(odd_phrases(corpus, &mut rng).into_iter().map(healthy("odd-phrases")));
    // Each stands for a kind of text that the corpus has little of.
    let written = ODD_BUT_HEALTHY.lines().flat_map(|line| std::iter::repeat_n(line.to_owned(), 8));
    all.extend(written.map(healthy("odd-but-healthy")));
    all.extend(cases().flat_map(|case| std::iter::repeat_n(case, 8)).map(|(input, text)| Labelled {
        group: "cases",
        asked: Asked::Line,
        input,
        text,
    }));
    let pages =
        ["windows-1252", "windows-1250", "windows-1251", "windows-1253", "macintosh", "IBM437", "IBM866"];
    let pages = pages.map(|name| Encoding::named(name).decode_lossy(&(0x80..=0xFF).collect_vec()));
    let pages = pages.map(|page| page.chars().filter(|&c| !c.is_control() && c != '\u{FFFD}').collect_vec());
    all.extend((0..1500).map(|index| list(&pages[index % pages.len()], &mut rng)).map(healthy("lists")));
    all.extend((0..300).map(|_| drawing(&mut rng)).map(healthy("drawings")));
    // Such text gets garbled too, and then only the pattern of UTF-8 shows it.
    let odd = all.iter().filter(|sample| ["odd-but-healthy", "lists", "drawings"].contains(&sample.group));
    let garbled = odd.step_by(2).map(|sample| Labelled {
        group: "odd-and-garbled",
        asked: Asked::Line,
        input: Encoding::WINDOWS_1252.decode_lossy(sample.text.as_bytes()),
        text: sample.text.clone(),
    });
    all.extend(garbled.collect_vec());
    all
}

/// What the tests paste into `explain`, with the answers.
fn cases() -> impl Iterator<Item = (String, String)> {
    let cases: Vec<serde_json::Value> =
        serde_json::from_str(include_str!("../../../tests/cases.json")).expect("it is JSON");
    cases.into_iter().filter_map(|case| {
        let field = |name| Some(case["explain"][name].as_str()?.to_owned());
        field("input").zip(field("text")).filter(|(input, _)| !input.is_ascii())
    })
}

/// The words around what the gate finds odd in real lines, a few from each language.
fn odd_phrases(corpus: &Corpus, rng: &mut Rng) -> Vec<String> {
    const EACH_LANGUAGE: usize = 60;
    const WORDS: usize = 6;
    let phrases = corpus.languages().flat_map(|tag| {
        let odd = corpus.lines(tag, rng).filter(|line| is_odd(line) && is_sound(line, tag));
        let phrases = odd.filter_map(|line| {
            let words = line.split(' ').collect_vec();
            words
                .chunks(WORDS)
                .map(|words| words.join(" "))
                .find(|phrase| is_odd(phrase) && phrase.len() < 200)
        });
        phrases.unique().take(EACH_LANGUAGE).collect_vec()
    });
    phrases.collect()
}

/// Characters of a page, as a test, a pattern or a table of them has: some in their order, and most of one kind.
fn list(page: &[char], rng: &mut Rng) -> String {
    let kind = rng
        .choice([char::is_lowercase, char::is_uppercase, char::is_alphabetic, |c| !char::is_alphabetic(c)]);
    let mut chosen =
        rng.choose_multiple(page.iter().copied().filter(|&c| kind.is_some_and(|kind| kind(c))), 40);
    rng.shuffle(&mut chosen);
    chosen.truncate(rng.usize(2..=24));
    if rng.u8(..4) > 0 {
        chosen.sort_unstable();
    }
    let [open, between, close] =
        [["", "", ""], ["[", "", "]"], ["", " ", ""], ["'", "', '", "'"]][rng.usize(..4)];
    format!("{open}{}{close}", chosen.iter().join(between))
}

/// A row of a frame or a bar.
fn drawing(rng: &mut Rng) -> String {
    let styles = ["─│┌┐└┘├┤┬┴┼ ", "═║╔╗╚╝╠╣╦╩╬ ", "░▒▓█▄▀▌▐ ", "─═│║╒╕╘╛╞╡╤╧╓╖╙╜╟╢╥╨"];
    let pieces = styles[rng.usize(..styles.len())].chars().collect_vec();
    let strokes = (0..rng.usize(2..10)).map(|_| {
        let len = if rng.bool() { 1 } else { rng.usize(1..8) };
        pieces[rng.usize(..pieces.len())].to_string().repeat(len)
    });
    strokes.collect()
}
