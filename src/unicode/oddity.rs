//! Characters that are not what they seem. `check`, `explain` and `diff` all learn of them here.

use std::{fmt, ops::Range};

use icu_properties::props::{BidiClass, BinaryProperty, EnumeratedProperty, Script, VariationSelector};
use itertools::Itertools;
use unicode_normalization::{
    IsNormalized, UnicodeNormalization, char::canonical_combining_class, is_nfc, is_nfc_quick,
};

use super::{
    confusable::{form_of, is_latin, passes_for, stands_in_for},
    facts::{Facts, name},
    mixed_name::intruders,
    visible::{Look, visible},
};
use crate::typed::counted;

const FLAG: char = '🏴';
const CANCEL_TAG: char = '\u{E007F}';

/// The way in which a character deceives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Disguise {
    /// It passes for a space.
    Space,
    /// It takes no room: a zero-width character or a bidi control.
    Hidden,
    /// Tag characters, or variation selectors in a row, which can spell text that nobody sees.
    Payload,
    /// A control character other than a tab or a line end.
    Control,
    /// It passes for ASCII punctuation, as a curly quote does.
    Sign,
    /// It is typed in place of ASCII punctuation and looks otherwise, as `【` does.
    StandIn,
    /// A letter in a name of another script.
    Letter,
    /// A ligature, a radical, a full-width letter or the like.
    Form,
    /// A letter that NFC would compose or replace.
    Decomposed,
}

/// A character, or a run of like ones, that is not what it seems.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OddText {
    /// Its place in the text.
    pub span: Range<usize>,
    /// What is there.
    pub found: String,
    /// What it seems to be; empty if it cannot be seen.
    pub plain: String,
    pub disguise: Disguise,
}

/// The oddities of a text whose syntax is unknown, less those that its script calls for.
pub fn oddities(text: &str) -> impl Iterator<Item = OddText> {
    let mut end = 0;
    text.char_indices().filter_map(move |(at, _)| {
        let oddity =
            (at >= end).then(|| OddText::decomposed(text, at).or_else(|| OddText::at(text, at)))??;
        end = oddity.span.end;
        (!oddity.suits(text)).then_some(oddity)
    })
}

impl OddText {
    /// The oddity that starts at `at`, of any kind but [`Disguise::Decomposed`].
    pub fn at(text: &str, at: usize) -> Option<Self> {
        let (before, rest) = text.split_at(at);
        let c = rest.chars().next()?;
        let run = |is_like: &dyn Fn(char) -> bool| rest.len() - rest.trim_start_matches(is_like).len();
        let new = |disguise, len: usize, plain: String| {
            Some(Self { span: at..at + len, found: rest[..len].to_owned(), plain, disguise })
        };
        if let Some(len) = payload_len(before, rest) {
            return new(Disguise::Payload, len, String::new());
        }
        match Look::of(c) {
            Look::Control if matches!(c, '\t' | '\n') || rest.starts_with("\r\n") => None,
            // A terminal's colour code, such as `ESC[31m`, is hidden whole.
            Look::Control if let Some(code) = rest.strip_prefix("\x1B[") => {
                let after = code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';');
                new(
                    Disguise::Control,
                    rest.len() - after.strip_prefix(['m', 'K']).unwrap_or(code).len(),
                    String::new(),
                )
            }
            Look::Control => new(Disguise::Control, run(&|next| next == c), String::new()),
            _ if c.is_ascii() && !c.is_ascii_alphabetic() => None,
            Look::Hidden if shapes_its_neighbour(before, rest) => None,
            _ if is_invisible(c) => {
                let len = run(&|next| next == c);
                match c {
                    '\u{2028}' | '\u{2029}' => new(Disguise::Hidden, c.len_utf8(), "\n".into()),
                    _ if Look::of(c) == Look::Hidden => new(Disguise::Hidden, len, String::new()),
                    _ => new(Disguise::Space, len, " ".repeat(len / c.len_utf8())),
                }
            }
            _ if let Some((_, kind)) = form_of(c) => {
                let len = run(&|next| form_of(next).is_some_and(|form| form.1 == kind));
                new(Disguise::Form, len, rest[..len].chars().filter_map(form_of).map(|form| form.0).collect())
            }
            _ if let Some((len, plain)) = c.is_alphabetic().then(|| intruders(text, at)).flatten() => {
                new(Disguise::Letter, len, plain)
            }
            // Some letters, such as ǃ and ー, pass for signs. Among other letters of their script they are letters.
            _ if c.is_alphabetic() && !(ends_in_ascii(before) && starts_in_ascii(&rest[c.len_utf8()..])) => {
                None
            }
            _ if let Some(ascii) = stands_in_for(c) => new(Disguise::StandIn, c.len_utf8(), ascii.into()),
            _ => {
                let ascii =
                    passes_for(c).filter(|ascii| ascii.bytes().all(|byte| byte.is_ascii_punctuation()))?;
                let is_two = ascii == "-" && is_two_hyphens(before, c, &rest[c.len_utf8()..]);
                new(Disguise::Sign, c.len_utf8(), if is_two { "--".into() } else { ascii })
            }
        }
    }

    /// The character at `at` alone, as one that cannot be seen.
    pub fn single(text: &str, at: usize) -> Option<Self> {
        let found = text[at..].chars().next()?.to_string();
        Some(Self { span: at..at + found.len(), found, plain: String::new(), disguise: Disguise::Hidden })
    }

    /// The letter at `at` with its accents, if NFC spells them otherwise.
    pub fn decomposed(text: &str, at: usize) -> Option<Self> {
        let found = first_cluster(&text[at..]);
        (!is_nfc(found)).then(|| Self {
            span: at..at + found.len(),
            found: found.to_owned(),
            plain: found.nfc().collect(),
            disguise: Disguise::Decomposed,
        })
    }

    pub fn character(&self) -> char {
        self.found.chars().next().unwrap_or_default()
    }

    /// Whether the writing around it calls for it, as Chinese does for `，` and Hebrew for a direction mark.
    pub fn suits(&self, text: &str) -> bool {
        const REACH: usize = 80;
        let before = || text[..self.span.start].chars().rev().take(REACH);
        let after = || text[self.span.end..].chars().take(REACH);
        let nearest_letters = [before().find(|c| c.is_alphabetic()), after().find(|c| c.is_alphabetic())];
        let is_in_other_script = nearest_letters.into_iter().flatten().any(|c| !is_latin(c));
        // In `print（“你好”）` only a sign between two letters is sure to be text.
        let is_in_code = || {
            let start = text.floor_char_boundary(self.span.start.saturating_sub(REACH));
            let line = text[start..self.span.start].rsplit('\n').next().unwrap_or_default();
            let mut after_name = text[self.span.start - line.len()..].trim_start().chars().take(REACH);
            let is_between_letters =
                before().take(1).chain(after().take(1)).filter(|c| c.is_alphabetic()).count() == 2;
            after_name.next().is_some_and(|c| c.is_ascii_alphabetic())
                && after_name
                    .find(|&c| !c.is_ascii_alphanumeric() && !"_. ".contains(c))
                    .is_some_and(|c| "(（=".contains(c))
                && !is_between_letters
        };
        match (self.disguise, self.character()) {
            (Disguise::StandIn, ..'\u{3000}') => true,
            (Disguise::Sign, _) if self.plain.starts_with('-') && after().next() == Some('-') => false,
            (Disguise::Sign | Disguise::StandIn, _) | (Disguise::Space, '\u{3000}') => {
                is_in_other_script && !is_in_code()
            }
            (
                Disguise::Hidden,
                '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{202A}'..='\u{202C}' | '\u{2066}'..='\u{2069}',
            ) => before().chain(after()).any(is_right_to_left),
            _ => false,
        }
    }

    /// The ASCII that a payload of tag characters spells.
    fn hidden_text(&self) -> String {
        let ascii = self.found.chars().filter_map(|c| u8::try_from(u32::from(c).checked_sub(0xE0000)?).ok());
        ascii.map(char::from).filter(|c| !c.is_control()).collect()
    }

    /// What a count of such is called: "3 decomposed letters".
    pub fn noun(&self) -> String {
        noun(&self.found, self.disguise)
    }
}

/// What `found` is called, given how it deceives.
pub fn noun(found: &str, disguise: Disguise) -> String {
    let c = found.chars().next().unwrap_or_default();
    let noun = match (disguise, c) {
        (Disguise::Decomposed, _) if found.len() > c.len_utf8() => "decomposed letter",
        (Disguise::Decomposed, _) => "compatibility character",
        (Disguise::Payload, '\u{E0000}'..=CANCEL_TAG) => "tag character",
        (_, '\u{FEFF}') => "BOM",
        _ if VariationSelector::for_char(c) => "variation selector",
        (Disguise::Control, _) => "control character",
        (Disguise::Space | Disguise::Hidden, _) => return name(c).to_lowercase(),
        _ if let Some((_, kind)) = form_of(c) => kind,
        (_, '‘'..='‟') => "curly quote",
        (_, '‐'..='―' | '−') => "typographic dash",
        (_, '！'..='～' | '\u{FFE0}'..='\u{FFE6}') => "full-width sign",
        (_, '\u{FF61}'..='\u{FFDC}') => "half-width form",
        _ if !c.is_alphabetic() || Script::for_char(c) == Script::Common => "look-alike sign",
        _ => return format!("{} look-alike", Facts::of(c).script),
    };
    noun.to_owned()
}

/// `é (U+00E9 LATIN SMALL LETTER E WITH ACUTE)`, safe to print. What has no glyph has only its code and name.
pub fn named(c: char) -> String {
    let code = format!("U+{:04X} {}", u32::from(c), name(c));
    if c != ' ' && matches!(Look::of(c), Look::Narrow | Look::Wide) { format!("{c} ({code})") } else { code }
}

/// The character and what it passes for, safe to print.
impl fmt::Display for OddText {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const MOST_NAMED: usize = 3;
        let (first, count) = (named(self.character()), self.found.chars().count());
        let twin = |c: char| if c.is_ascii() { format!("`{c}`") } else { named(c) };
        match self.disguise {
            Disguise::Payload => {
                let (hidden, how_many) = (self.hidden_text(), counted(count, &self.noun()));
                let (shown, more) = hidden.split_at(hidden.len().min(200));
                match (shown, more) {
                    ("", _) => write!(f, "{how_many} cannot be seen"),
                    (_, "") => write!(f, "\"{shown}\" is hidden in {how_many}"),
                    _ => write!(f, "\"{shown}…\" is hidden in {how_many}"),
                }
            }
            Disguise::Space => write!(f, "{first} passes for a space"),
            Disguise::Hidden | Disguise::Control => write!(f, "{first} cannot be seen"),
            Disguise::Decomposed if count > 1 => {
                let parts = self.found.chars().take(MOST_NAMED).map(named);
                write!(f, "{} is decomposed into {}", visible(&self.plain), parts.format(" and "))
            }
            Disguise::Sign => write!(f, "{first} passes for `{}`", self.plain),
            Disguise::StandIn => write!(f, "{first} stands for `{}`", self.plain),
            Disguise::Letter | Disguise::Decomposed => {
                let pairs =
                    self.found.chars().zip(self.plain.chars()).filter(|(odd, plain)| odd != plain).unique();
                let pairs = pairs
                    .take(MOST_NAMED)
                    .map(|(odd, plain)| format!("{} passes for {}", named(odd), twin(plain)));
                write!(f, "{}", pairs.format(", and "))
            }
            Disguise::Form => {
                let plain = form_of(self.character()).unwrap_or_default().0;
                write!(f, "{first} passes for {}", plain.parse().map_or(format!("`{plain}`"), twin))?;
                if count > 1 { write!(f, ", with {} more like it", count - 1) } else { Ok(()) }
            }
        }
    }
}

/// A false space, or a character that takes no room.
pub fn is_invisible(c: char) -> bool {
    const BRAILLE_BLANK: char = '\u{2800}';
    !c.is_ascii() && (matches!(Look::of(c), Look::Blank | Look::Hidden) || c == BRAILLE_BLANK)
}

pub fn is_right_to_left(c: char) -> bool {
    Look::of(c) != Look::Hidden
        && matches!(BidiClass::for_char(c), BidiClass::RightToLeft | BidiClass::ArabicLetter)
}

/// The first character and those that NFC could join to it. Unicode's stream-safe format allows 30 of them.
pub fn first_cluster(text: &str) -> &str {
    let joins = |&c: &char| {
        c >= '\u{300}'
            && (canonical_combining_class(c) != 0 || is_nfc_quick([c].into_iter()) == IsNormalized::Maybe)
    };
    let mut chars = text.chars();
    let first = chars.next();
    &text[..first.into_iter().chain(chars.take_while(joins).take(30)).map(char::len_utf8).sum()]
}

fn ends_in_ascii(text: &str) -> bool {
    text.as_bytes().last().is_none_or(u8::is_ascii)
}

fn starts_in_ascii(text: &str) -> bool {
    text.as_bytes().first().is_none_or(u8::is_ascii)
}

fn is_tag(c: char) -> bool {
    matches!(c, '\u{E0001}' | '\u{E0020}'..=CANCEL_TAG)
}

/// The length of the tags or selectors that `rest` starts with, unless they make a flag or choose a glyph.
fn payload_len(before: &str, rest: &str) -> Option<usize> {
    /// A region's code and the cancel tag.
    const LONGEST_FLAG: usize = 8;
    let is_selector = |c: char| c >= '\u{FE00}' && VariationSelector::for_char(c);
    let first = rest.chars().next().filter(|&c| c >= '\u{FE00}')?;
    if !is_tag(first) {
        let mut head = rest.chars().take(8).take_while(|&c| is_selector(c));
        // Emoji pickers do repeat U+FE0F.
        let is_data = head.clone().nth(1).is_some() && head.any(|c| c >= '\u{E0100}');
        return is_data.then(|| rest.len() - rest.trim_start_matches(is_selector).len());
    }
    let is_code = |c: &char| matches!(c, '\u{E0030}'..='\u{E0039}' | '\u{E0061}'..='\u{E007A}');
    let (earlier, later) = (before.chars().rev().take(LONGEST_FLAG), rest.chars().take(LONGEST_FLAG));
    let code_len = earlier.clone().take_while(is_code).count() + later.clone().take_while(is_code).count();
    let is_flag = code_len < LONGEST_FLAG
        && earlier.into_iter().find(|c| !is_code(c)) == Some(FLAG)
        && later.into_iter().find(|c| !is_code(c)) == Some(CANCEL_TAG);
    (!is_flag).then(|| rest.len() - rest.trim_start_matches(is_tag).len())
}

/// Whether a hidden character does the work that it is for: a joiner in Persian or an emoji, or a choice of glyph.
fn shapes_its_neighbour(before: &str, rest: &str) -> bool {
    let mut chars = rest.chars();
    let (c, next) = (chars.next().unwrap_or_default(), chars.next());
    let follows_own_script = before.chars().next_back().is_some_and(|base| {
        !base.is_ascii() && !is_latin(base) && (!is_invisible(base) || VariationSelector::for_char(base))
    });
    let is_shaper =
        matches!(c, '\u{200C}' | '\u{200D}' | '\u{34F}' | '\u{180E}') || VariationSelector::for_char(c);
    // The Arabic number signs are format characters that do have a glyph.
    let is_drawn = matches!(c, '\u{600}'..='\u{605}' | '\u{6DD}' | '\u{70F}');
    is_tag(c) || is_drawn || (is_shaper && follows_own_script) || next == Some('\u{20E3}')
}

/// Whether a dash is what an editor has made of `--`, as in `—force`, `–dry-run` and `i–;`.
fn is_two_hyphens(before: &str, dash: char, after: &str) -> bool {
    let len = after.bytes().take(32).take_while(u8::is_ascii_lowercase).count();
    let starts_word = before.chars().next_back().is_none_or(|c| c.is_whitespace() || c == '=');
    let is_long_option = starts_word && len > 1 && (dash == '—' || after[len..].starts_with('-'));
    let is_decrement = before.ends_with(|c: char| c.is_ascii_alphanumeric()) && after.starts_with([';', ')']);
    matches!(dash, '–' | '—') && (is_long_option || is_decrement)
}
