//! Byte order marks. A leading one is judged by who will read the file.

use std::sync::LazyLock;

use memchr::memmem::Finder;

use super::{
    Certainty, Code, Edit, Finding, Fix, Replacement,
    examiner::File,
    invisible,
    role::{self, Role},
    stretch::Stretch,
};
use crate::{
    codec::Encoding,
    span::{Offset, Span},
};

const BOM: &str = "\u{FEFF}";

/// UTF-7's BOM. Its fourth byte also holds two bits of the next character.
const UTF_7: [&[u8]; 4] = [b"+/v8", b"+/v9", b"+/v+", b"+/v/"];

/// What the file's first bytes, or the lack of a BOM there, do to its reader.
pub fn leading(file: &File) -> Option<Finding> {
    let bytes = file.subject.bytes;
    match Encoding::for_bom(bytes) {
        Some(Encoding::UTF_8) => Some(utf8(file)),
        Some(encoding) => {
            let span = Span::first(encoding.bom_len(bytes));
            Some(if encoding == Encoding::GB18030 {
                let problem = "gb18030 BOM: few readers know it, and the rest take it for a character.";
                Finding::plain(Code::Bom, span, problem, "Remove it.").replaced_by([], Certainty::OnRequest)
            } else {
                let problem = format!("{encoding} BOM: it tells readers the byte order.");
                Finding::plain(Code::Bom, span, problem, "Keep it.")
            })
        }
        None if UTF_7.iter().any(|bom| bytes.starts_with(bom)) => {
            let problem = "UTF-7 BOM: today's readers do not know UTF-7 and show its escapes as they are.";
            Some(Finding::plain(
                Code::Bom,
                Span::first(4),
                problem,
                "Convert the file with `iconv -f UTF-7`.",
            ))
        }
        None => missing(file),
    }
}

/// What a BOM would break in a file of this name and first text, if anything.
pub fn broken_by_bom(path: &std::path::Path, opening: &str) -> Option<&'static str> {
    let (code, problem) = effect(Role::of(Some(path), opening), opening);
    (code != Code::Bom).then_some(problem)
}

fn effect(role: Role, opening: &str) -> (Code, &'static str) {
    match role {
        _ if role::shebang(opening).is_some() => (
            Code::BomBreaksShebang,
            "BOM before #!: the kernel answers \"Exec format error\", and a shell runs the file itself instead.",
        ),
        Role::Php if role::php_tag_offset(opening).is_some() => (
            Code::BomBreaksPhp,
            "BOM before <?php: PHP sends it as output, so header() fails with \"headers already sent\".",
        ),
        Role::Php => {
            (Code::BomBreaksPhp, "BOM in a PHP file: PHP sends it as output, so a later header() fails.")
        }
        Role::Json => {
            (Code::BomBreaksReader, "BOM in JSON: JSON.parse, Python's json and PHP's json_decode reject it.")
        }
        Role::Dotenv => (
            Code::BomBreaksReader,
            "BOM in a .env file: it joins the first key, which python-dotenv and node --env-file then lose silently.",
        ),
        Role::Java => {
            (Code::BomBreaksReader, "BOM in Java source: javac stops with \"illegal character: '\\ufeff'\".")
        }
        Role::Toml => (Code::BomBreaksReader, "BOM in TOML: Python's tomllib rejects it."),
        Role::Ini => (
            Code::BomBreaksReader,
            "BOM in an INI file: Python's configparser misses the first section header.",
        ),
        Role::PowerShell => {
            (Code::Bom, "UTF-8 BOM: Windows PowerShell 5.1 needs it to read the script as UTF-8.")
        }
        Role::Table => {
            (Code::Bom, "UTF-8 BOM: Excel needs it, but Python's csv takes it into the first column's name.")
        }
        Role::C => (Code::Bom, "UTF-8 BOM: gcc accepts it, and MSVC needs it unless it is given /utf-8."),
        Role::Git => (Code::Bom, "UTF-8 BOM: git accepts it."),
        _ => (Code::Bom, "UTF-8 BOM: most readers accept it; Excel, MSVC and Windows PowerShell need it."),
    }
}

fn utf8(file: &File) -> Finding {
    let span = Span::first(BOM.len());
    let (code, problem) = effect(file.role, &file.opening);
    if code == Code::Bom && file.role == Role::PowerShell {
        Finding::plain(code, span, problem, "Keep it.")
    } else if code == Code::Bom {
        Finding::plain(code, span, problem, "Remove it only if a reader trips on it.")
            .replaced_by([], Certainty::OnRequest)
    } else {
        Finding::plain(code, span, problem, "Remove the BOM.").replaced_by([], Certainty::Certain)
    }
}

fn missing(file: &File) -> Option<Finding> {
    let bytes = file.subject.bytes;
    let wants_bom = file.role == Role::PowerShell && role::needs_utf8_bom(file.subject.path?, &file.opening);
    (wants_bom && !bytes.is_ascii() && file.encoding == Encoding::UTF_8 && file.is_sound()).then(|| {
        let problem = "No BOM: Windows PowerShell 5.1 reads this UTF-8 script in the system's code page, \
                       which garbles its text and can end a string early.";
        Finding::plain(Code::BomMissing, Span::default(), problem, "Add a BOM.")
            .replaced_by(BOM, Certainty::Certain)
    })
}

/// UTF-16 or UTF-32 where the reader wants bytes, as PowerShell's `>` and Notepad's "Unicode" write it.
pub fn wide_text(file: &File) -> Option<Finding> {
    let (bytes, encoding) = (file.subject.bytes, file.encoding);
    let consequence = match file.role {
        _ if encoding.code_unit_len() == 1 => return None,
        _ if role::shebang(&file.opening).is_some() => "the kernel does not see the #!",
        Role::Shell => "the shell takes it for a binary file",
        Role::Python => "Python stops at its first bytes with a SyntaxError",
        Role::Php => "PHP does not see the opening tag and sends the source as output",
        Role::Json => "JSON readers expect UTF-8",
        Role::Toml => "TOML must be UTF-8",
        Role::Dotenv => "dotenv readers find no keys in it",
        Role::Docker => "Docker finds no instructions in it",
        Role::Make => "make finds no rules in it",
        Role::Git => "git matches none of its lines",
        _ => return None,
    };
    let bom = Span::first(encoding.bom_len(bytes));
    let is_plain = !bom.is_empty() && !file.declares_other_than_utf8() && file.is_sound() && !file.is_mixed();
    let fix = is_plain.then(|| Fix {
        certainty: Certainty::Certain,
        edit: Edit { span: Span::all(bytes), replacement: Replacement::Utf8From(encoding) },
    });
    let span = if bom.is_empty() { Span::first(encoding.code_unit_len()) } else { bom };
    let problem = format!("The file is {encoding}: {consequence}.");
    let remedy =
        if is_plain { "Convert it to UTF-8." } else { "Convert it to UTF-8 with `mojiscope convert`." };
    Some(Finding::plain(Code::Utf16BreaksReader, span, problem, remedy).with_fix(fix))
}

/// U+FEFF anywhere but at the file's start. A run of them is one finding.
pub fn inside(file: &File, stretch: &Stretch, found: &mut Vec<Finding>) {
    static SEARCH: LazyLock<Finder> = LazyLock::new(|| Finder::new(BOM));
    let (bytes, text) = (file.subject.bytes, &*stretch.text);
    let bom_end = Offset(file.encoding.bom_len(bytes));
    let (mut place, mut covered) = (stretch.placer(), 0);
    for at in SEARCH.find_iter(text.as_bytes()) {
        if at < covered {
            continue;
        }
        covered = text.len() - text[at..].trim_start_matches(BOM).len();
        let run = place(at..covered);
        let span = Span::new(run.start.max(bom_end), run.end);
        let starts_line =
            file.encoding.line_start(bytes, span.start, file.encoding.code_unit_len()) == Some(span.start);
        let is_quoted = || {
            file.quoted_boms.get_or_init(|| invisible::quoted_boms(file)).binary_search(&span.start).is_ok()
        };
        let (problem, certainty) = if span.is_empty()
            || invisible::is_quoted_alone(&text[..at], &text[covered..])
            || is_quoted()
        {
            continue;
        } else if span.start == bom_end {
            (
                "A second BOM: readers skip only the first, and gcc and Python stop at this one.",
                Certainty::Certain,
            )
        } else if starts_line {
            (
                "BOM at the start of a line, as when files are joined: it becomes part of the first word.",
                Certainty::Certain,
            )
        } else {
            (
                "BOM (U+FEFF) inside a line: it cannot be seen, and the text around it no longer matches.",
                Certainty::Guess,
            )
        };
        found.push(Finding::plain(Code::BomInside, span, problem, "Remove it.").replaced_by([], certainty));
    }
}
