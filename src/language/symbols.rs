//! What everything but letters costs. These costs are the same in every language.

use icu_properties::props::GeneralCategory as Category;

use super::table::parts;

/// Where a symbol may touch the letters of an alphabet.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Touch {
    /// Anywhere, even inside a word: `-`, `’`.
    Freely,
    /// At either end of a word: `«`, `°`.
    Ends,
    /// Before a word: `„`, `¿`.
    Opens,
    /// After a word: `…`, `™`.
    Closes,
    Never,
}

/// Symbols that come in runs, where the second is far less of a surprise than the first.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Family {
    Single,
    /// Punctuation and full-width forms that belong with Chinese, Japanese and Korean.
    Wide,
    Drawing,
    Digit,
    /// The exclamation mark, which seldom follows a space. One EBCDIC page has it where another has `|`.
    Stop,
    Picture,
    /// Controls, private use and unassigned code points. A run of these is no more like text than one is.
    Junk,
}

#[derive(Clone, Copy)]
pub(super) struct Symbol {
    pub cost: i32,
    pub touch: Touch,
    pub family: Family,
}

pub(super) fn leads_numbers(c: char) -> bool {
    matches!(c, '£' | '€' | '¥' | '§' | '±' | '№' | '©' | '¶' | '−' | '×')
}

pub(super) fn follows_numbers(c: char) -> bool {
    "°€£¢×÷±½¼¾‰²³µºª–\u{A0}".contains(c)
}

/// Whether a symbol and the (lower-cased) letter after it start a unit, such as `°C` or `µg`.
pub(super) fn is_unit(symbol: char, letter: char, is_capital: bool) -> bool {
    match symbol {
        '°' => is_capital && "cfnsew".contains(letter),
        'µ' => "afglmsv".contains(letter),
        _ => false,
    }
}

impl Symbol {
    pub const SPACE: Self = Self { cost: parts(0.3), touch: Touch::Freely, family: Family::Single };

    /// A symbol that costs more than this is a sign of misreading however often it comes.
    pub const DEAREST_IN_USE: i32 = parts(11.5);

    /// The costs are rough negative log frequencies, in nats, across prose, markup and data files.
    pub fn of(c: char, category: Category) -> Self {
        use Family::{Digit, Drawing, Junk, Picture, Single, Stop, Wide};
        use Touch::{Closes, Ends, Freely, Never, Opens};

        let (cost, touch, family) = match c {
            ' ' => return Self::SPACE,
            '\n' | '\r' => (2.0, Freely, Single),
            '.' | ',' | '0'..='9' => (3.0, Freely, Single),
            '\t' | '-' | '"' | '\'' | '(' | ')' | ':' | '/' => (4.0, Freely, Single),
            '!' => (5.0, Freely, Stop),
            '?' | ';' | '<' | '>' | '=' | '_' => (5.0, Freely, Single),
            '!'..='~' => (7.0, Freely, Single),
            '\x0C' | '\x1A' | '\x1B' => (9.0, Freely, Single),
            '\0'..='\x7F' => (14.0, Freely, Junk),

            '’' => (5.5, Freely, Single),
            '–' | '—' | '\u{A0}' => (7.5, Ends, Single),
            '“' | '”' | '«' | '»' => (6.5, Ends, Single),
            '„' => (7.0, Opens, Single),
            '…' => (7.5, Closes, Single),
            '‘' | '°' | '€' => (8.5, Ends, Single),
            '¿' | '¡' | '•' | '£' | '©' => (8.5, Opens, Single),
            '®' | '™' => (8.5, Closes, Single),
            'º' | 'ª' | '²' => (9.5, Closes, Single),
            '§' | '№' => (9.5, Never, Single),
            '·' | '´' | '\u{AD}' | 'ʻ' | 'ʼ' | '‐' | '‑' => (10.0, Freely, Single),
            '\u{200B}'..='\u{200F}' | '\u{202F}' | '\u{FEFF}' => (10.5, Freely, Single),
            'µ' | '‚' => (11.0, Opens, Single),
            '×' | '±' | '½' | '¥' | '→' | '−' | '―' => (10.5, Never, Single),
            '³' | '¹' | '†' => (11.5, Closes, Single),
            '‹' | '›' => (12.0, Ends, Single),
            '¼' | '¾' | '¢' | '÷' | '¶' | '‰' | '≤' | '≥' => (12.0, Never, Single),
            '¤' | '¦' | '¨' | '¬' | '¯' | '¸' | '‡' | '\u{2C6}'..='\u{2DD}' => (14.5, Never, Single),

            '،' | '।' | '۔' | '።' | '։' => (5.5, Ends, Single),
            '؛' | '؟' => (8.0, Closes, Single),
            '־' | '׳' | '״' | '་' => (9.5, Freely, Single),

            '，' | '。' | '、' => (3.5, Ends, Wide),
            '「' | '」' | '（' | '）' | '：' | '？' | '！' | '・' | '\u{3000}' => (6.0, Ends, Wide),
            '；' | '《' | '》' | '『' | '』' | '【' | '】' | '～' | '〜' | '０'..='９' => {
                (7.0, Ends, Wide)
            }
            '．' | '／' | '－' | '％' | '＆' | '〈' | '〉' | '‧' | 'Ａ'..='Ｚ' => {
                (8.5, Ends, Wide)
            }
            '※' | '○' | '●' | '★' | '☆' | '◆' | '◎' | '♪' | '℃' | '①'..='⑩' => {
                (9.0, Never, Wide)
            }
            '\u{3001}'..='\u{301F}' | '\u{FE50}'..='\u{FE6B}' | '！'..='･' => (10.5, Ends, Wide),

            '\u{2500}'..='\u{25A1}' => (11.5, Never, Drawing),
            '\u{2600}'..='\u{27BF}' | '\u{1F000}'..='\u{1FAFF}' => (11.0, Ends, Picture),
            '\u{FE0E}' | '\u{FE0F}' => (6.0, Freely, Picture),
            char::REPLACEMENT_CHARACTER => (20.0, Freely, Junk),
            _ => match category {
                Category::DecimalNumber => (10.5, Never, Digit),
                Category::PrivateUse => (19.0, Freely, Junk),
                Category::Control | Category::Unassigned => (21.0, Freely, Junk),
                Category::OtherPunctuation | Category::SpaceSeparator => (13.0, Closes, Single),
                _ => (13.5, Never, Single),
            },
        };
        Self { cost: parts(cost), touch, family }
    }

    /// The cost straight after another symbol, which may be the same one.
    pub fn cost_after(self, other: Self, repeated: bool) -> i32 {
        let most = match self.family {
            Family::Junk if repeated => 10.0,
            _ if repeated => 2.5,
            Family::Digit if other.family == Family::Digit => 3.0,
            Family::Drawing if other.family == Family::Drawing => 5.0,
            Family::Picture if other.family == Family::Picture => 7.0,
            Family::Wide if other.family != Family::Wide => return self.cost + parts(3.0),
            Family::Stop if other.cost == Self::SPACE.cost => return self.cost + parts(4.0),
            _ => return self.cost,
        };
        self.cost.min(parts(most))
    }
}
