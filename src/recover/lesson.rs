//! What a file teaches about one chain, and a cell judged in that light.

use super::{
    chain::{Chain, Writer},
    coincidence::{PROVEN, has_latin_word, innocence, is_table, list_cost, structure},
    fitted::weights,
    gate::is_odd,
    judge::scored,
    propose::Repair,
    replay::replay,
};
use crate::{
    detect::Hints,
    language::{self, Language, Languages, Tally},
};

/// The gain in nats for each layer of a repair that the pattern of UTF-8 leaves no doubt about.
const UNMISTAKABLE: f32 = 30.0;

/// A chain that the file is known to have suffered.
pub(super) struct Lesson {
    pub chain: Chain,
    /// The language of the text that suffered it.
    pub language: Language,
    /// What a cell that the chain fits gains, in nats, before its words are looked at.
    pub odds: f32,
    /// Whether all of the file suffered it.
    pub is_whole: bool,
    /// Whether enough of it did for even the fields that look healthy to be worth a try.
    pub is_common: bool,
}

/// A cell with a chain undone.
pub(super) struct Replayed {
    pub repair: Repair,
    /// The cell as it would be. `None` where the language model has no say.
    pub mended: Option<String>,
    is_shaky: bool,
}

impl Replayed {
    /// `None` if the chain cannot have given the cell.
    pub fn new(cell: &str, chain: &Chain, hints: &Hints) -> Option<Self> {
        let (repair, is_shaky) =
            replay(cell, chain, hints).filter(|_| chain[0].is_utf8_as_page() || !is_table(cell))?;
        let garbled = &cell[repair.span.clone()];
        let is_unmistakable = !is_shaky
            && chain.iter().all(|layer| layer.is_utf8_as_page())
            && (structure(garbled, &repair.text, chain) >= PROVEN
                || (repair.doubt == 0.0 && is_odd(garbled) && !garbled.contains(|c| matches!(c, '─'..='▓'))))
            && innocence(cell, &repair.span, chain[0]) == 0.0;
        let parts = [&cell[..repair.span.start], &repair.text, &cell[repair.span.end..]];
        Some(Self { mended: (!is_unmistakable).then(|| scored(parts)), repair, is_shaky })
    }

    pub fn changes(&self, cell: &str) -> bool {
        self.repair.text != cell[self.repair.span.clone()]
    }

    /// How much likelier the cell gets, in a file of this language.
    pub fn gain(&self, cell: &str, language: Language) -> f32 {
        let Repair { span, chain, doubt, .. } = &self.repair;
        let Some(mended) = &self.mended else { return UNMISTAKABLE * chain.len() as f32 };
        let (text, [cell, mended]) = (cell, changed_words([cell, mended]));
        let (cell, mended) = (cell.as_str(), mended.as_str());
        let tally = |text: &str| {
            let mut tally = Tally::new(Languages::ALL);
            tally.add(text.chars());
            tally
        };
        let in_any =
            |tally: &Tally| tally.log_prob(language).max(tally.best().log_prob - weights().other_language);
        let mut standing = in_any(&tally(&scored(["", cell, ""])));
        if !has_latin_word(text) {
            let ascii = cell.replace(|c: char| !c.is_ascii(), "");
            standing =
                standing.max(in_any(&tally(&ascii)) - list_cost(cell, chain[0].reader, |c| c.is_ascii()));
        }
        if chain[chain.len() - 1].writer == Writer::UTF_8 {
            let mended = in_any(&tally(mended)).max(language::generous(mended) - weights().other_language);
            mended - standing - doubt - innocence(text, span, chain[0])
        } else {
            tally(mended).log_prob(language) - standing - doubt
        }
    }

    /// Whether the new text is words of the language, or only punctuation among such words.
    pub fn is_fluent(&self, language: Language) -> bool {
        self.mended.as_ref().is_none_or(|mended| language::fluency(mended, language).is_positive())
    }

    /// Whether the result is plainly text, so that no other chain is worth a search.
    pub fn is_plain(&self, language: Language) -> bool {
        match &self.mended {
            Some(mended) => {
                let fluency = language::fluency(mended, language);
                // One common ideograph is a word, whichever chain gave it.
                !self.is_shaky && fluency.is_positive() && fluency.accented.letters > 1 && !is_odd(mended)
            }
            None => !is_odd(&scored(["", &self.repair.text, ""])),
        }
    }
}

/// The words that differ between a Latin cell and its repair. The others would add the same to both scores.
fn changed_words([cell, mended]: [&str; 2]) -> [String; 2] {
    if !has_latin_word(cell) || cell.split(' ').count() != mended.split(' ').count() {
        return [cell, mended].map(str::to_owned);
    }
    let changed = cell.split(' ').zip(mended.split(' ')).filter(|(old, new)| old != new);
    <[Vec<_>; 2]>::from(changed.unzip()).map(|words| words.join(" "))
}
