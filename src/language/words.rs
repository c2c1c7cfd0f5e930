//! The tokeniser, shared by the scorer and the trainer.
//!
//! It cuts text into lower-cased, composed words of one script each, and prices what the words leave
//! out: letter case, symbols, and changes of script with no gap between.

use arrayvec::ArrayVec;
use icu_properties::{
    CodePointMapData,
    props::{GeneralCategory as Category, Script},
};
use unicode_normalization::{UnicodeNormalization, char::decompose_compatible};

use super::{
    symbols::{self, Family, Symbol, Touch},
    table::{first_unit, parts},
};

/// A longer run of letters is cut, which keeps a word's score inside 16 bits.
const LONGEST: usize = 40;

const CAPITAL: i32 = parts(1.5);
const SECOND_CAPITAL: i32 = parts(2.0);
const CAMEL_CASE: i32 = parts(3.0);
const CASE_FLIP: i32 = parts(8.0);
const SCRIPT_CHANGE: i32 = parts(10.0);
const LATIN_BESIDE_HAN: i32 = parts(3.0);
const MISPLACED_SYMBOL: i32 = parts(5.5);
/// A symbol that the text has used before.
const HABIT: i32 = parts(3.5);
/// A symbol in its usual place beside a number, such as `£` before one and `°` after.
const WITH_NUMBER: i32 = parts(3.5);
/// Only German and Danish close a quotation with `«`.
const CLOSING_GUILLEMET: i32 = parts(2.5);
const ELISION: i32 = parts(9.5);
const LETTER_BEFORE_DIGIT: i32 = parts(3.0);
/// What the `C` of `°C` costs less than a word of one letter.
const UNIT: i32 = parts(5.0);
const VOWEL_POINT: i32 = parts(4.0);
const LOOSE_ACCENT: i32 = parts(9.0);
const STRAY_MARK: i32 = parts(17.0);
const FIRST_COMPATIBILITY_FORM: i32 = parts(4.5);
const COMPATIBILITY_FORM: i32 = parts(0.4);

pub struct Word<'a> {
    /// UTF-16 units. A letter past the BMP is known by its high surrogate alone.
    pub letters: &'a [u16],
    /// Kana and Hangul count as Han.
    pub script: Script,
    pub is_capitalised: bool,
}

impl Word<'_> {
    pub fn is_ascii(&self) -> bool {
        self.letters.iter().all(|&letter| letter < 0x80)
    }
}

/// The first few non-ASCII symbols of a text.
pub(super) type Habits = ArrayVec<char, 8>;

/// Hands each word of a text to `each`, and returns the cost of all the rest, in parts of a nat.
pub fn split(text: impl IntoIterator<Item = char>, each: impl FnMut(Word<'_>)) -> i32 {
    split_with(text, &mut Habits::new(), each)
}

/// The same for one piece of a text. The symbols of the earlier pieces are no surprise in this one.
pub(super) fn split_with(
    text: impl IntoIterator<Item = char>,
    habits: &mut Habits,
    each: impl FnMut(Word<'_>),
) -> i32 {
    let mut splitter = Splitter {
        each,
        old_habits: habits.len(),
        habits,
        refund_before_digit: 0,
        letters: ArrayVec::new(),
        script: Script::Common,
        capitals: 0,
        is_capitalised: false,
        in_compatibility_forms: false,
        symbol: (' ', Symbol::SPACE),
        symbol_follows_word: false,
        cost: 0,
    };
    // Unlike a loop, this lets a decoder choose its kind once and not at every character.
    text.into_iter().for_each(|c| splitter.push(c));
    splitter.end_word();
    splitter.cost
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Case {
    Lower,
    Upper,
    None,
}

struct Splitter<'a, F> {
    each: F,
    habits: &'a mut Habits,
    /// How many of them are from earlier pieces.
    old_habits: usize,
    /// What the last symbol was overcharged if a number follows it.
    refund_before_digit: i32,
    letters: ArrayVec<u16, LONGEST>,
    script: Script,
    /// How many capitals the word so far ends in.
    capitals: usize,
    is_capitalised: bool,
    in_compatibility_forms: bool,
    /// The last symbol. It is the last character too when there are no letters.
    symbol: (char, Symbol),
    symbol_follows_word: bool,
    cost: i32,
}

impl<F: FnMut(Word<'_>)> Splitter<'_, F> {
    #[inline]
    fn push(&mut self, c: char) {
        match c {
            'a'..='z' => self.letter(c, Script::Latin, Case::Lower),
            'A'..='Z' => self.letter(c.to_ascii_lowercase(), Script::Latin, Case::Upper),
            '\0'..='\x7F' | 'ª' | 'º' => self.symbol(c, Category::OtherSymbol),
            '\u{4E00}'..='\u{9FFF}' | '\u{AC00}'..='\u{D7A3}' | 'ー' => {
                self.letter(c, Script::Han, Case::None);
            }
            // Half-width katakana and Arabic presentation forms spell ordinary words.
            'ｦ'..='ﾟ' | '\u{FE80}'..='\u{FEFC}' => {
                let is_first = self.letters.is_empty() || !self.in_compatibility_forms;
                self.cost += if is_first { FIRST_COMPATIBILITY_FORM } else { COMPATIBILITY_FORM };
                decompose_compatible(c, |plain| self.look_up(plain));
                self.in_compatibility_forms = true;
            }
            _ => self.look_up(c),
        }
    }

    fn look_up(&mut self, c: char) {
        let category = CodePointMapData::<Category>::new().get(c);
        let script = match CodePointMapData::<Script>::new().get(c) {
            Script::Hiragana | Script::Katakana | Script::Hangul | Script::Bopomofo => Script::Han,
            _ if c == 'ー' => Script::Han,
            script => script,
        };
        match category {
            _ if matches!(c, '\u{1160}'..='\u{11FF}' | 'ـ') => self.mark(c, script),
            _ if script == Script::Common || matches!(c, '\u{FE00}'..='\u{FE0F}' | 'Ａ'..='ｚ') => {
                self.symbol(c, category);
            }
            Category::LowercaseLetter => self.letter(c, script, Case::Lower),
            Category::UppercaseLetter | Category::TitlecaseLetter => {
                self.letter(c.to_lowercase().next().unwrap_or(c), script, Case::Upper);
            }
            Category::OtherLetter | Category::ModifierLetter => self.letter(c, script, Case::None),
            Category::NonspacingMark | Category::SpacingMark => self.mark(c, script),
            _ => self.symbol(c, category),
        }
    }

    #[inline]
    fn letter(&mut self, c: char, script: Script, case: Case) {
        match self.letters.last() {
            None if script == Script::Han => {}
            None if !self.symbol_follows_word && symbols::is_unit(self.symbol.0, c, case == Case::Upper) => {
                self.cost -= UNIT;
            }
            None => {
                self.cost += match self.symbol.1.touch {
                    Touch::Closes | Touch::Never => MISPLACED_SYMBOL,
                    Touch::Ends if self.symbol_follows_word => MISPLACED_SYMBOL,
                    // One Greek page has `’` where the other has `Ά`, which starts far more words.
                    _ if script == Script::Greek && self.symbol.0 == '’' && !self.symbol_follows_word => {
                        ELISION
                    }
                    _ => 0,
                };
            }
            Some(&last) if script != self.script => {
                let is_usual =
                    script == Script::Han && last < 0x80 || self.script == Script::Han && c.is_ascii();
                self.cost += if is_usual { LATIN_BESIDE_HAN } else { SCRIPT_CHANGE };
                self.end_word();
            }
            Some(&last) if case == Case::Upper && self.capitals == 0 => {
                if last < 0x80 && c.is_ascii() {
                    self.cost += CAMEL_CASE;
                    self.end_word();
                } else {
                    self.cost += CASE_FLIP;
                }
            }
            Some(&last) if case == Case::Lower && self.capitals > 1 && c != 'ß' => {
                self.cost += if last < 0x80 && c.is_ascii() { CAMEL_CASE } else { CASE_FLIP };
            }
            Some(_) => {}
        }
        if self.letters.is_full() {
            self.end_word();
        }
        if self.letters.is_empty() {
            self.is_capitalised = case == Case::Upper;
        }
        self.capitals = if case == Case::Upper { self.capitals + 1 } else { 0 };
        self.cost += match self.capitals {
            1 => CAPITAL,
            2 => SECOND_CAPITAL,
            _ => 0,
        };
        self.script = script;
        self.in_compatibility_forms = false;
        self.letters.push(first_unit(c));
    }

    /// A combining mark joins its letter where it can, so decomposed text scores as composed text does.
    fn mark(&mut self, mark: char, script: Script) {
        let Some(last) = self.letters.last_mut() else {
            self.cost += STRAY_MARK;
            return;
        };
        if matches!(script, Script::Inherited | Script::Han) {
            let mut composed = char::from_u32((*last).into()).into_iter().chain([mark]).nfc();
            if let (Some(letter), None) = (composed.next(), composed.next()) {
                *last = first_unit(letter);
                return;
            }
        }
        self.cost += match (self.script, mark) {
            (Script::Hebrew, '\u{591}'..='\u{5C7}') | (Script::Arabic, 'ـ'..='\u{65F}' | '\u{670}') => {
                VOWEL_POINT
            }
            (Script::Latin | Script::Cyrillic | Script::Greek, '\u{300}'..='\u{333}') => LOOSE_ACCENT,
            // In Thai and the scripts of India, marks are letters like any other.
            _ if script == self.script => return self.letter(mark, script, Case::None),
            _ => STRAY_MARK,
        };
    }

    fn symbol(&mut self, c: char, category: Category) {
        let mut symbol = Symbol::of(c, category);
        let refund = std::mem::take(&mut self.refund_before_digit);
        if c.is_ascii_digit() {
            match self.letters.last() {
                None => self.cost -= refund,
                Some(0x80..) if self.script != Script::Han => self.cost += LETTER_BEFORE_DIGIT,
                Some(_) => {}
            }
        } else if !c.is_ascii() && symbol.family == Family::Single {
            symbol.cost = self.cost_in_place(c, symbol.cost);
        }
        self.symbol_follows_word = !self.letters.is_empty() && self.script != Script::Han;
        self.cost += if self.letters.is_empty() {
            symbol.cost_after(self.symbol.1, c == self.symbol.0)
        } else if self.symbol_follows_word
            && (matches!(symbol.touch, Touch::Opens | Touch::Never) || symbol.family == Family::Wide)
        {
            symbol.cost + MISPLACED_SYMBOL
        } else {
            symbol.cost
        };
        self.end_word();
        self.symbol = (c, symbol);
    }

    /// What a symbol costs here, given what it costs anywhere.
    fn cost_in_place(&mut self, c: char, mut cost: i32) -> i32 {
        match self.habits.iter().position(|&habit| habit == c) {
            Some(place) if place < self.old_habits && cost <= Symbol::DEAREST_IN_USE => cost = HABIT,
            None if !self.habits.is_full() => self.habits.push(c),
            _ => {}
        }
        let follows_number = self.letters.is_empty() && self.symbol.0.is_ascii_digit();
        let is_area = matches!(c, '²' | '³')
            && matches!(*self.letters, [0x6D] | [0x63 | 0x6B | 0x6D, 0x6D] | [0x66, 0x74]);
        if is_area || (follows_number && symbols::follows_numbers(c)) {
            cost = cost.min(WITH_NUMBER);
        }
        if self.letters.is_empty() && self.symbol.0 != c && symbols::leads_numbers(c) {
            self.refund_before_digit = (cost - WITH_NUMBER).max(0);
        } else if self.capitals > 0 && matches!(c, '£' | '¥' | '¢' | '€' | 'º' | '°') {
            // As in `JP¥300` and `Nº5`.
            self.refund_before_digit = cost;
        } else if c == '«' && !self.letters.is_empty() {
            cost += CLOSING_GUILLEMET;
        }
        cost
    }

    fn end_word(&mut self) {
        if !self.letters.is_empty() {
            (self.each)(Word {
                letters: &self.letters,
                script: self.script,
                is_capitalised: self.is_capitalised,
            });
            self.letters.clear();
            self.capitals = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn words(text: &str) -> Vec<String> {
        let mut found = Vec::new();
        split(text.chars(), |word| found.push(String::from_utf16_lossy(word.letters)));
        found
    }

    fn cost(text: &str) -> i32 {
        split(text.chars(), |_| {})
    }

    #[test]
    fn words_are_lower_case_and_of_one_script() {
        assert_eq!(
            words("L’Été, 2024: fooBar中文です Привет"),
            ["l", "été", "foo", "bar", "中文です", "привет"]
        );
    }

    #[test]
    fn other_spellings_of_a_word_are_the_same_word() {
        assert_eq!(words("Viê\u{323}t"), ["việt"]);
        assert_eq!(words("ﾃﾞｰﾀ"), ["データ"]);
        assert_eq!(words("\u{1112}\u{1161}\u{11AB}"), ["한"]);
        assert_eq!(words("שָׁלוֹם"), ["שלום"]);
    }

    #[test]
    fn the_marks_of_misreading_cost_more() {
        assert!(cost("пРИВЕТ") > cost("Привет") + CASE_FLIP / 2);
        assert!(cost("b±k") > cost("b ± k"));
        assert!(cost("cafй") >= SCRIPT_CHANGE);
    }
}
