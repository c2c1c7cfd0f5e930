//! What a piece of output means, and the colours that say so.

use anstyle::{Ansi256Color, Effects};

/// The meaning of a piece of output. [`Theme`] turns it into colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    #[default]
    Plain,
    Strong,
    /// Labels, offsets and rules.
    Muted,
    /// The NULs of binary data.
    Faint,
    /// The thing in focus.
    Accent,
    /// The name of a key, which a click presses.
    Key,
    Good,
    Note,
    Warning,
    Error,
    /// The title bar.
    Bar,
    Whitespace,
    Control,
    /// The first byte of a non-ASCII character. Neighbours alternate between two shades.
    Lead,
    OtherLead,
    Continuation,
    OtherContinuation,
    /// A BOM, or another character that would not be seen.
    Hidden,
    Invalid,
}

/// What lies on top of a tone. Where two meet, the later one shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Highlight {
    #[default]
    None,
    /// Text as it would be after a fix.
    Mended,
    Warning,
    Error,
    /// What the user has asked to replace.
    Edited,
    /// The rest of the character under the cursor, and the cursor's echo in the other columns.
    Echo,
    Match,
    Selection,
    /// The part of the scroll bar that stands for what is on screen.
    Thumb,
    Cursor,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Style {
    pub tone: Tone,
    pub highlight: Highlight,
}

impl Tone {
    pub(super) const COUNT: usize = Self::Invalid as usize + 1;

    pub const fn under(self, highlight: Highlight) -> Style {
        Style { tone: self, highlight }
    }
}

impl From<Tone> for Style {
    fn from(tone: Tone) -> Self {
        tone.under(Highlight::None)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Theme {
    /// Colours of middling brightness from the fixed part of the 256, which read on dark and light backgrounds alike.
    Colour,
    /// Bold, dim, underline and reverse video only.
    Monochrome,
}

impl Theme {
    pub fn resolve(self, style: Style) -> anstyle::Style {
        match self {
            Self::Colour => coloured(style),
            Self::Monochrome => monochrome(style),
        }
    }
}

fn coloured(Style { tone, highlight }: Style) -> anstyle::Style {
    let ink = |index| Ansi256Color(index).on_default();
    let on = |index, paper| Ansi256Color(index).on(Ansi256Color(paper));
    let base = match tone {
        Tone::Plain => anstyle::Style::new(),
        Tone::Strong => anstyle::Style::new().bold(),
        Tone::Muted => ink(244),
        Tone::Faint => ink(244).dimmed(),
        Tone::Accent | Tone::Key => ink(32).bold(),
        Tone::Note => ink(31),
        Tone::Warning => ink(166).bold(),
        Tone::Error => ink(197).bold(),
        Tone::Bar => on(231, 24),
        Tone::Whitespace => ink(136),
        Tone::Control => ink(134),
        Tone::Lead => ink(33).bold(),
        Tone::Continuation => ink(67),
        Tone::Good => ink(35).bold(),
        Tone::OtherLead => ink(37).bold(),
        Tone::OtherContinuation => ink(66),
        Tone::Hidden => on(231, 127),
        Tone::Invalid => ink(197).underline(),
    };
    let effects = base.get_effects() - Effects::DIMMED;
    match highlight {
        Highlight::None => base,
        Highlight::Echo => on(16, 187).effects(effects - Effects::BOLD),
        Highlight::Selection => on(16, 153).effects(effects - Effects::BOLD),
        Highlight::Thumb => base.bg_color(Some(Ansi256Color(248).into())),
        Highlight::Match => on(16, 183).effects(effects - Effects::BOLD),
        Highlight::Mended => on(231, 28).effects(effects - Effects::BOLD),
        Highlight::Warning => on(231, 130).effects(effects - Effects::BOLD),
        Highlight::Error => on(231, 124).effects(effects - Effects::BOLD),
        Highlight::Edited => on(231, 61).effects(effects - Effects::BOLD),
        Highlight::Cursor => on(16, 220).effects(effects),
    }
}

fn monochrome(Style { tone, highlight }: Style) -> anstyle::Style {
    let base = match tone {
        Tone::Strong
        | Tone::Accent
        | Tone::Key
        | Tone::Good
        | Tone::Warning
        | Tone::Error
        | Tone::Lead
        | Tone::OtherLead => Effects::BOLD,
        Tone::Faint => Effects::DIMMED,
        Tone::Bar => Effects::INVERT,
        Tone::Hidden => Effects::BOLD | Effects::ITALIC,
        Tone::Invalid => Effects::UNDERLINE,
        _ => Effects::new(),
    };
    anstyle::Style::new().effects(match highlight {
        Highlight::None => base,
        Highlight::Mended => base | Effects::BOLD,
        Highlight::Warning | Highlight::Error | Highlight::Edited => {
            base | Effects::BOLD | Effects::UNDERLINE
        }
        Highlight::Echo | Highlight::Selection | Highlight::Thumb => (base - Effects::BOLD) | Effects::INVERT,
        Highlight::Match => (base - Effects::BOLD) | Effects::INVERT | Effects::UNDERLINE,
        Highlight::Cursor => base | Effects::INVERT | Effects::BOLD,
    })
}
