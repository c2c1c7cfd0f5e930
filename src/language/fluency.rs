//! Whether text is in a language at all, and not merely nearer to it than to the others.

use super::{languages::Language, table, words};

/// The most that one word counts against a language, in nats. It may be a name.
const WORST_WORD: f32 = -6.0;

/// What a sign costs more inside a word than anywhere.
const SIGN_IN_WORD: f32 = 1.0;

/// How much better a language explains some words than the model of all languages pooled does.
#[derive(Clone, Copy, Default)]
pub struct Lead {
    pub nats: f32,
    pub letters: usize,
}

impl Lead {
    pub fn mean(self) -> f32 {
        self.nats / self.letters.max(1) as f32
    }
}

#[derive(Clone, Copy, Default)]
pub struct Fluency {
    /// On the words that are not ASCII.
    pub accented: Lead,
    /// On the others, less those that are English.
    pub plain: Lead,
}

impl Fluency {
    pub fn is_positive(self) -> bool {
        self.accented.nats > 0.0 || self.accented.nats + self.plain.nats > 0.0
    }
}

pub fn fluency(text: &str, language: Language) -> Fluency {
    let mut fluency = Fluency::default();
    words::split(text.chars(), |word| {
        let lanes = table::weigh(word.letters);
        let [own, pooled, english] =
            [language, Language::OTHER, Language::ENGLISH].map(|one| lanes[one.index()]);
        if !word.is_ascii() || english <= own.max(pooled) {
            let lead = if word.is_ascii() { &mut fluency.plain } else { &mut fluency.accented };
            lead.nats += table::nats((own - pooled).into()).max(WORST_WORD);
            lead.letters += word.letters.len();
        }
    });
    fluency
}

/// What a character costs inside a word of the language, in nats, whatever its neighbours are.
pub fn letter_cost(c: char, language: Language) -> f32 {
    match c.to_lowercase().next() {
        Some(letter) if c.is_lowercase() || c.is_uppercase() => {
            -table::nats(table::weigh_letter(table::first_unit(letter))[language.index()].into())
        }
        _ => table::nats(table::least_cost(c)) + SIGN_IN_WORD,
    }
}
