//! Whether a repair is right, by the language model.
//!
//! Every figure is in nats. A repair must make the text likelier by more than its chain, its holes and
//! its place in the line cost. The text as it stands gets every benefit of the doubt: it may be in any
//! language, or be a mere list of characters.

use std::{collections::HashMap, ops::Range};

use super::{
    chain::{Misreading, Writer},
    coincidence::{PROVEN, independent_share, innocence, is_clean_edge, list_cost, structure},
    fitted::weights,
    gate::is_odd,
    propose::Repair,
    undo::HOLE,
};
use crate::{
    detect::Hints,
    language::{self, Languages},
};

/// Below this a repair is not even a runner-up, and the dearer tests are skipped.
const HOPELESS: f32 = -8.0;

/// A repair with its verdict.
#[derive(Clone)]
pub(super) struct Judged {
    pub repair: Repair,
    /// How much likelier the line gets, less all costs. It ranks rivals.
    pub gain: f32,
    /// The part of that which chance cannot explain. The repair stands if this is positive.
    pub evidence: f32,
    /// The costs that `gain` is net of.
    pub cost: f32,
}

/// Judges repairs of one text.
pub(super) struct Judge<'a> {
    text: &'a str,
    hints: &'a Hints,
    /// The score of each run as it stands, which rivals share.
    standing: HashMap<Range<usize>, f32>,
}

impl<'a> Judge<'a> {
    pub fn new(text: &'a str, hints: &'a Hints) -> Self {
        Self { text, hints, standing: HashMap::new() }
    }

    pub fn weigh(&mut self, repair: Repair, seen: &[Misreading]) -> Judged {
        let (before, after) = context(self.text, &repair.span);
        let garbled = &self.text[repair.span.clone()];
        let standing = *self
            .standing
            .entry(repair.span.clone())
            .or_insert_with(|| plausibility(&scored([before, garbled, after]), self.hints));
        let mut repaired =
            self.score(&scored([before, &repair.text, after]), repair.chain[repair.chain.len() - 1].writer);
        let cost = self.cost(&repair, seen);
        let structure = structure(garbled, &repair.text, &repair.chain);
        let mut evidence = repaired - standing - cost;
        let is_proven = structure >= PROVEN && repair.doubt == 0.0;
        if evidence > HOPELESS || is_proven {
            let is_kept = |c: char| c.is_ascii() || repair.shared.contains(c);
            let kept: String = garbled.chars().filter(|&c| is_kept(c)).collect();
            let kept = language::generous(&scored([before, &kept, after]));

            if is_proven {
                repaired = repaired.max(kept - list_cost(&repair.text, repair.chain[0].reader, is_kept));
            }
            let as_list = kept - list_cost(garbled, repair.chain[0].reader, is_kept) - structure;
            evidence = (repaired - standing.max(as_list)) * independent_share(&repair.text, is_kept) - cost;
            evidence -= self.innocence(&repair);
        }
        let gain = repaired - standing - cost;
        Judged { repair, gain, evidence, cost }
    }

    fn score(&self, text: &str, writer: Writer) -> f32 {
        if writer == Writer::UTF_8 {
            return plausibility(text, self.hints);
        }
        let usual = language::score(text, Languages::of(writer.encoding())).log_prob;
        usual.max(plausibility(text, self.hints) - weights().unusual_language)
    }

    /// The further evidence that is asked for when the text looks right as it stands.
    fn innocence(&self, repair: &Repair) -> f32 {
        let is_odd = is_odd(&self.text[repair.span.start..self.text.ceil_char_boundary(repair.span.end + 1)]);
        let by_shape = match repair.chain[0].is_of_latin_page() {
            _ if is_odd => 0.0,
            true => weights().sound_latin,
            false => weights().sound_text,
        };
        by_shape + innocence(self.text, &repair.span, repair.chain[0])
    }

    fn cost(&self, repair: &Repair, seen: &[Misreading]) -> f32 {
        let mut cost = weights().any_repair - weights().extra_layer;
        for (layer, misreading) in repair.chain.iter().enumerate() {
            cost += weights().extra_layer;
            if !repair.chain[..layer].contains(misreading) {
                cost += if layer > 0 {
                    misreading.cost().max(0.0) + weights().other_kind
                } else {
                    misreading.cost()
                };
                cost -= if seen.contains(misreading) { weights().seen_nearby } else { 0.0 };
            }
        }
        cost + repair.doubt
            + weights().hole * repair.text.matches(HOLE).count() as f32
            + cost_of_place(self.text, &repair.span)
    }

    /// Decides what each space that ended a character was.
    ///
    /// It was the byte A0; or A0 and a real space, merged as HTML does; or a real space after a byte that
    /// was dropped, which leaves a hole.
    pub fn settle_spaces(&self, repair: &mut Repair) {
        const REACH: usize = 32;
        /// Each choice takes the language model, and no real text has this many.
        const BYTES_PER_SPACE: usize = 10;
        if repair.open_spaces.len() > 3 + repair.span.len() / BYTES_PER_SPACE {
            repair.open_spaces.clear();
            repair.is_doubtful = true;
        }
        let (before, after) = context(self.text, &repair.span);
        for end in std::mem::take(&mut repair.open_spaces).into_iter().rev() {
            let text = &repair.text;
            let Some((start, c)) = text[..end].char_indices().next_back() else { continue };
            let (head, tail) =
                (text.floor_char_boundary(start.saturating_sub(REACH)), text.ceil_char_boundary(end + REACH));
            let left = [if head == 0 { before } else { "" }, &text[head..start]].concat();
            let right = [&text[end..tail], if tail == text.len() { after } else { "" }].concat();
            if c == HOLE || c.is_whitespace() || right.is_empty() || right.starts_with(' ') {
                continue;
            }
            let mut choices = vec![(c.to_string(), 0.0), (format!("{c} "), weights().merged_space)];
            // The byte that is dropped most is the last of ”, which leaves the first two of †.
            if c == '†' {
                choices.push((format!("{HOLE} "), weights().dropped_byte));
            }
            for (middle, cost) in &mut choices {
                *cost -= language::score(&scored([&left, middle, &right]), Languages::ALL).log_prob;
            }
            choices.sort_by(|a, b| a.1.total_cmp(&b.1));
            // The model knows where spaces go only in the commonest alphabets, and in scripts that have none.
            repair.is_doubtful |= choices[1].1 - choices[0].1 < weights().close_space
                || !matches!(c, '\0'..='\u{6FF}' | 'ก'..='๛' | '\u{2000}'..='鿿');
            repair.text.replace_range(start..end, &choices[0].0);
        }
    }
}

/// What it costs that only `span` of `text` is garbled.
pub(super) fn cost_of_place(text: &str, span: &Range<usize>) -> f32 {
    let (before, after) = (&text[..span.start], &text[span.end..]);
    let cut = |neighbour: Option<char>| match neighbour {
        Some(c) if is_clean_edge(c) => 0.0,
        Some(c) if !c.is_alphabetic() => weights().part_of_phrase,
        Some('\u{3000}'..) => weights().part_of_phrase,
        Some(_) => weights().part_of_word,
        None => 0.0,
    };
    let line = if before.is_ascii() && after.is_ascii() { 0.0 } else { weights().part_of_line };
    line + cut(before.chars().next_back()) + cut(after.chars().next())
}

/// The text that is scored. Holes have their own cost, and a BOM is no part of any language.
pub(super) fn scored(parts: [&str; 3]) -> String {
    let text = parts.concat();
    if text.as_bytes().contains(&0xEF) { text.replace([HOLE, '\u{FEFF}'], "") } else { text }
}

/// The neighbouring words, which tell the language. Another script counts only where it touches.
fn context<'t>(text: &'t str, span: &Range<usize>) -> (&'t str, &'t str) {
    const CHARACTERS: usize = 24;
    let len = |chars: &mut dyn Iterator<Item = char>| {
        let mut is_touching = true;
        let is_near = |c: &char| {
            is_touching &= !c.is_ascii();
            is_touching || matches!(c, '\0'..='\u{36F}' | '\u{1E00}'..='\u{206F}')
        };
        chars.take(CHARACTERS).take_while(is_near).map(char::len_utf8).sum::<usize>()
    };
    let (before, after) = (&text[..span.start], &text[span.end..]);
    (&before[before.len() - len(&mut before.chars().rev())..], &after[..len(&mut after.chars())])
}

/// The log-probability of a text that may be in any language, or in several.
pub(super) fn plausibility(text: &str, hints: &Hints) -> f32 {
    /// What it is worth to be in a language that the user named.
    const FAVOURED: f32 = 3.0;
    let any = language::generous(text);
    if hints.languages.is_empty() {
        any
    } else {
        any.max(language::score(text, hints.languages).log_prob + FAVOURED)
    }
}
