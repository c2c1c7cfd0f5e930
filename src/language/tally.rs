//! Adding a text's words up, for every language at once.

use icu_properties::props::Script;

use super::{
    Language, Languages,
    table::{self, LANES, Lanes, parts},
    words::{self, Habits, Word},
};

/// An ASCII word in any text may be English.
const ENGLISH_WORD: i16 = parts(2.5) as i16;
/// Any word may be a name or a quotation from another language.
const FOREIGN_WORD: i16 = parts(8.0) as i16;
const GENEROUS_FOREIGN_WORD: i16 = parts(4.0) as i16;

/// What a word from another language costs, in nats, for a tally that knows of names.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Borrowing {
    /// An ASCII word being English, and any word being in another of the tally's languages.
    pub english_word: f32,
    pub foreign_word: f32,
    /// A Latin word with a capital being a name, from any language.
    pub foreign_name: f32,
    /// A name from a language outside the set, and from one with no model.
    pub distant_name: f32,
    pub unmodelled_name: f32,
    /// In a list of names, a word with no capital.
    pub small_name: f32,
    /// The factor on what symbols and capitals cost.
    pub symbols: f32,
}

/// How plausible a text is, in the language that suits it best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Score {
    /// In nats, with the language's prior.
    pub log_prob: f32,
    pub language: Language,
}

/// Scores a text in the best of some languages, or of all if the set is empty.
pub fn score(text: &str, languages: Languages) -> Score {
    let mut tally = Tally::new(languages);
    tally.add(text.chars());
    tally.best()
}

/// The log-probability of a text that has the benefit of the doubt: it may change language at any
/// word, and be in a language or a script that has no model.
pub fn generous(text: &str) -> f32 {
    let mut tally = Tally::generous();
    tally.add(text.chars());
    tally.best().log_prob
}

/// The running score of a text that arrives in pieces.
#[derive(Clone)]
pub struct Tally {
    languages: Languages,
    is_generous: bool,
    /// The highest that a lane counts as when a word is borrowed: lanes outside the set never lend.
    ceilings: Lanes,
    words: [f32; LANES],
    /// The same, if each word is a name in a language of its own.
    names: f32,
    /// With the log-probability that a name is from each lane.
    borrowing: Option<(&'static Borrowing, Lanes)>,
    other_costs: f32,
    habits: Habits,
    /// The length of the longest word in a script other than Latin.
    longest_non_latin: usize,
}

impl Tally {
    pub fn new(languages: Languages) -> Self {
        let mut tally = Self {
            languages: Languages::default(),
            is_generous: false,
            ceilings: [i16::MIN; LANES],
            words: [0.0; LANES],
            names: 0.0,
            borrowing: None,
            other_costs: 0.0,
            habits: Habits::new(),
            longest_non_latin: 0,
        };
        tally.widen(if languages.is_empty() { Languages::ALL } else { languages });
        tally
    }

    /// Takes more languages into the set.
    pub fn widen(&mut self, languages: Languages) {
        self.languages = self.languages | languages;
        for language in languages.iter() {
            self.ceilings[language.index()] = 0;
        }
    }

    /// A tally by the rules of [`generous`].
    pub fn generous() -> Self {
        Self { is_generous: true, ..Self::new(Languages::ALL) }
    }

    /// Lets any word be a name. The set of languages must be complete by now.
    pub fn allow_names(&mut self, costs: &'static Borrowing) {
        let mut origins = [i16::MIN; LANES];
        for language in Languages::ALL.iter() {
            let distance = match language {
                Language::OTHER => costs.unmodelled_name,
                _ if self.languages.contains(language) => 0.0,
                _ => costs.distant_name,
            };
            origins[language.index()] = in_parts(language.prior() + distance);
        }
        self.borrowing = Some((costs, origins));
    }

    /// Adds a log-probability that is the same in every language.
    pub fn add_log_prob(&mut self, nats: f32) {
        self.other_costs -= nats * table::PER_NAT;
    }

    /// Lets the text that came after an `earlier` state have no less than this log-probability in any language.
    pub fn limit_fall(&mut self, earlier: &Self, floor: f32) {
        let fall = floor * table::PER_NAT + self.other_costs - earlier.other_costs;
        for (total, before) in self.words.iter_mut().zip(earlier.words) {
            *total = total.max(before + fall);
        }
        self.names = self.names.max(earlier.names + fall);
    }

    /// Adds a piece of text. No word runs from one piece into the next.
    pub fn add(&mut self, text: impl IntoIterator<Item = char>) {
        let mut habits = std::mem::take(&mut self.habits);
        let cost = words::split_with(text, &mut habits, |word| self.add_word(&word));
        self.habits = habits;
        self.other_costs += cost as f32 * self.borrowing.map_or(1.0, |(costs, _)| costs.symbols);
    }

    fn add_word(&mut self, word: &Word<'_>) {
        if word.script != Script::Latin {
            self.longest_non_latin = self.longest_non_latin.max(word.letters.len());
        }
        let mut lanes = table::weigh(word.letters);
        if self.is_generous {
            let other = &mut lanes[Language::OTHER.index()];
            *other = (*other).max(unmodelled(word));
        }
        let best =
            lanes.iter().zip(&self.ceilings).fold(i16::MIN, |best, (&lane, &top)| best.max(lane.min(top)));
        let (english, foreign) = match self.borrowing {
            Some((costs, _)) => (in_parts(costs.english_word), in_parts(costs.foreign_word)),
            None => (-ENGLISH_WORD, -FOREIGN_WORD),
        };
        let mut borrowed = best + if self.is_generous { -GENEROUS_FOREIGN_WORD } else { foreign };
        if word.is_ascii() {
            borrowed = borrowed.max(lanes[Language::ENGLISH.index()] + english);
        }
        if let Some((costs, origins)) = &self.borrowing {
            let name = lanes
                .iter()
                .zip(origins)
                .fold(i16::MIN, |top, (lane, &origin)| top.max(lane.saturating_add(origin)));
            self.names += f32::from(match word.script {
                Script::Latin if word.is_capitalised => {
                    borrowed = borrowed.max(name + in_parts(costs.foreign_name));
                    name
                }
                Script::Latin => name + in_parts(costs.small_name),
                _ => borrowed,
            });
        }
        for (total, lane) in self.words.iter_mut().zip(lanes) {
            *total += f32::from(lane.max(borrowed));
        }
    }

    /// The text's log-probability in one language, in nats, without the language's prior.
    pub fn log_prob(&self, language: Language) -> f32 {
        (self.words[language.index()] - self.other_costs) / table::PER_NAT
    }

    /// The text's log-probability as a list of names, once [`Self::allow_names`] has been called.
    pub fn log_prob_as_names(&self) -> f32 {
        (self.names - self.other_costs) / table::PER_NAT
    }

    /// Whether the text has letters of a script other than Latin, but never two together.
    pub fn has_only_lone_letters(&self) -> bool {
        self.longest_non_latin == 1
    }

    pub fn best(&self) -> Score {
        let scores = self.languages.iter();
        scores
            .map(|language| Score { log_prob: self.log_prob(language) + language.prior(), language })
            .reduce(|best, next| if next.log_prob > best.log_prob { next } else { best })
            .expect("a tally has a language")
    }
}

fn in_parts(nats: f32) -> i16 {
    (nats * table::PER_NAT) as i16
}

/// A word's log-probability if nothing is known but that its letters share a script.
fn unmodelled(word: &Word<'_>) -> i16 {
    // Misreadings land in the scripts of the legacy encodings, so those get less benefit of the doubt.
    let (first, each) = match word.script {
        Script::Han => (4.0, 15.0),
        Script::Latin => (6.0, 9.0),
        Script::Cyrillic | Script::Greek | Script::Hebrew | Script::Arabic | Script::Thai => (9.0, 7.0),
        _ => (12.0, 4.0),
    };
    -(parts(first) + parts(each) * i32::from(word.letters.len() as u8)) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_known_by_its_language() {
        for (tag, text) in [
            ("en", "the weather should be better tomorrow"),
            ("de", "Die Straße ist für Fußgänger gesperrt"),
            ("pl", "Zażółć gęślą jaźń, proszę"),
            ("sq", "Të gjithë fëmijët shkojnë në shkollë"),
            ("mt", "It-tfal kollha jmorru l-iskola filgħodu"),
            ("uk", "Ця вулиця веде до річки"),
            ("he", "הילדים הולכים לבית הספר"),
            ("he-x-visual", "רפסה תיבל םיכלוה םידליה"),
            ("th", "วันนี้อากาศดีมาก"),
            ("vi", "Hôm nay trơ\u{300}i râ\u{301}t đe\u{323}p"),
            ("zh-Hans", "这个问题没有答案"),
            ("zh-Hant", "這個問題沒有答案"),
            ("ja", "会議は午後に始まります"),
            ("ko", "회의는 오후에 시작합니다"),
            ("ka", "დღეს კარგი ამინდია"),
            ("kk", "Бүгін ауа райы өте жақсы"),
            ("tg", "Имрӯз ҳаво хеле хуб аст"),
            ("und", "Այսօր լավ եղանակ է"),
        ] {
            assert_eq!(score(text, Languages::ALL).language.tag(), tag, "{text}");
        }
    }

    #[test]
    fn text_outscores_its_misreading_even_by_generous_rules() {
        for (text, misread) in
            [("café", "cafÃ©"), ("Привет", "Ïðèâåò"), ("中文", "涓枃"), ("图纸", "ͼֽ"), ("Łódź", "£ód¼")]
        {
            assert!(score(text, Languages::ALL).log_prob > generous(misread) + 5.0, "{text}");
        }
    }

    #[test]
    fn an_unmodelled_script_costs_about_what_an_alphabet_does() {
        let runes = "ᚠᚢᚦᚨᚱᚲ ᚷᚹᚺᚾᛁᛃ";
        assert!(generous(runes) > -7.0 * runes.chars().count() as f32);
    }

    #[test]
    fn any_text_has_a_finite_negative_score() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let top = *random.choice(&['\u{FF}', '\u{7FF}', '\u{FFFF}', char::MAX]).unwrap();
            let piece: String = (0..random.usize(1..20)).map(|_| random.char('\0'..=top)).collect();
            let text = piece.repeat(random.usize(1..60));
            assert!((-1e6..0.0).contains(&generous(&text)), "{text:?}");
        }
    }
}
