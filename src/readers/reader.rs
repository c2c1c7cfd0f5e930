//! One row of the table: a kind of file, and how the program that reads it behaves.

use super::{
    declarations::Kind,
    escaping::Escaping,
    opening::{php_tag_offset, shebang},
};
use crate::{code::Code, unicode::OddText};

/// Each sentence says what that does to the reader. Where there is none, it is not known to do harm.
#[allow(clippy::struct_excessive_bools)]
pub struct Reader {
    /// Endings, or whole names, in lower case and separated by spaces.
    pub(super) names: &'static str,
    /// What a `#!` line calls the reader.
    pub(super) programs: &'static str,
    /// Recognises a file that no name does, from its name in lower case and its first text.
    pub(super) is_known_by: fn(&str, &str) -> bool,
    pub syntax: Syntax,
    /// Whether the file is code, as opposed to data, settings or prose.
    pub is_program: bool,
    pub escaping: Escaping,
    /// Whether it looks for backslashes in the bytes, before or without decoding them.
    pub reads_bytes: bool,
    /// Whether the file's name leaves no doubt of who reads it. If it does, a fix that changes how non-ASCII text
    /// is read is only a guess.
    pub is_sure: bool,
    /// What the file is, if it quotes other files' bytes, which no fix may change.
    pub verbatim: Option<&'static str>,
    /// Whether it states the length of what it holds.
    pub is_counted: bool,
    /// A leading UTF-8 BOM, and the finding that it gets.
    pub(super) bom: (Code, &'static str),
    pub(super) bom_need: BomNeed,
    /// A BOM after the start.
    pub inner_bom: Option<&'static str>,
    /// CRLF line ends, as opposed to a CR on the `#!` line alone.
    pub crlf: Option<&'static str>,
    /// LF line ends.
    pub lf: Option<&'static str>,
    /// Any other encoding than it has now, which it cannot declare.
    pub keeps_encoding: Option<&'static str>,
    /// A control character other than a tab or a line end.
    pub control: Option<&'static str>,
    /// UTF-16 or UTF-32.
    pub(super) wide: Option<&'static str>,
    /// Lines of UTF-16 in a narrow file.
    pub appended_wide: &'static str,
    /// A legacy encoding that the file does not declare.
    pub legacy: Option<&'static str>,
    /// The declarations that the reader obeys, its main one first. Those for editors count in any file.
    pub declares_by: &'static [Kind],
    /// A space other than U+0020 between tokens.
    pub false_space: Option<&'static str>,
    /// A curly quote, a dash or a full-width sign in place of the ASCII one.
    pub false_sign: &'static str,
    /// Whether it takes an oddity that follows this text for what it seems to be.
    pub ignores: fn(&str, &OddText) -> bool,
}

/// The rules for strings and comments.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Syntax {
    C,
    Java,
    /// With JSX.
    JavaScript,
    /// Without JSX, so `<T>` is a type.
    TypeScript,
    Rust,
    Css,
    Go,
    /// Other languages with C's comments and strings.
    Braces,
    Php,
    Python,
    Shell,
    /// Languages with `#` comments whose quoting takes a full parser, such as Perl and Ruby.
    OtherScript,
    PowerShell,
    Batch,
    Sql,
    /// SQL in which a backslash is an ordinary character. Only a file's contents can tell.
    StandardSql,
    Make,
    Docker,
    Json,
    Toml,
    Yaml,
    /// Lines of `key=value`.
    Keys,
    /// A pattern on each line, as in `.gitignore`.
    Patterns,
    /// Cells, which may be in double quotes.
    Table,
    /// HTML and XML.
    Markup,
    /// Prose, data, and whatever is unknown.
    None,
}

impl Syntax {
    /// Whether it is command lines, whose bare words may be any text.
    pub fn is_commands(self) -> bool {
        matches!(self, Self::Shell | Self::PowerShell | Self::Batch | Self::Make | Self::Docker)
    }

    /// Whether it is lines whose values need no quotes.
    pub fn is_settings(self) -> bool {
        matches!(self, Self::Yaml | Self::Keys | Self::Patterns)
    }
}

/// When UTF-8 needs a BOM, lest the reader take it for the system's code page.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum BomNeed {
    Never,
    /// Only some of its readers need one, so one that is there stays, and none is added.
    IfPresent,
    Always,
}

/// With a `#!` line the kernel reads the file first, so some of these take the file's `opening`.
impl Reader {
    pub fn is_known(&self) -> bool {
        !self.names.is_empty()
    }

    /// `None` where only the file's looks can tell.
    pub fn declarations(&self) -> Option<&'static [Kind]> {
        self.is_known().then_some(self.declares_by)
    }

    pub fn bom(&self, opening: &str) -> (Code, &'static str) {
        let kernel = "BOM before #!: the kernel answers \"Exec format error\", and a shell runs the file itself instead.";
        let php =
            "BOM before <?php: PHP sends it as output, so header() fails with \"headers already sent\".";
        match self.bom {
            _ if shebang(opening).is_some() => (Code::BomBreaksShebang, kernel),
            (Code::BomBreaksPhp, _) if php_tag_offset(opening).is_some() => (Code::BomBreaksPhp, php),
            own => own,
        }
    }

    pub fn bom_need(&self, opening: &str) -> BomNeed {
        shebang(opening).map_or(self.bom_need, |_| BomNeed::Never)
    }

    pub fn wide(&self, opening: &str) -> Option<&'static str> {
        shebang(opening).map_or(self.wide, |_| Some("the kernel does not see the #!"))
    }
}
