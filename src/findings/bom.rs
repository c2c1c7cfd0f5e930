//! Byte order marks. A leading one is judged by who will read the file.

use std::sync::{LazyLock, OnceLock};

use memchr::memmem::Finder;

use super::{Certainty, Code, Edit, Finding, Fix, Substitute, passage::Passage};
use crate::{
    analysis::Analysis,
    codec::{Boundary, Encoding},
    progress::Progress,
    readers::{
        self, BomNeed, Syntax,
        places::{Nesting, Place, Places, is_quoted_alone},
    },
    span::{Offset, Span},
};

const BOM: &str = "\u{FEFF}";

/// UTF-7's BOM. Its fourth byte also holds two bits of the next character.
const UTF_7: [&[u8]; 4] = [b"+/v8", b"+/v9", b"+/v+", b"+/v/"];

/// What the file's first bytes, or the lack of a BOM there, do to its reader.
pub fn leading(file: &Analysis) -> Option<Finding> {
    let bytes = Some(file.bytes()).filter(|_| file.reader.verbatim.is_none())?;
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

fn utf8(file: &Analysis) -> Finding {
    let span = Span::first(BOM.len());
    let (code, problem) = file.reader.bom(&file.opening);
    if code == Code::Bom && file.reader.bom_need(&file.opening) == BomNeed::Always {
        Finding::plain(code, span, problem, "Keep it.")
    } else if code == Code::Bom {
        Finding::plain(code, span, problem, "Remove it only if a reader trips on it.")
            .replaced_by([], Certainty::OnRequest)
    } else {
        Finding::plain(code, span, problem, "Remove the BOM.").replaced_by([], certainty(file))
    }
}

/// Of a fix that changes how non-ASCII text is read.
fn certainty(file: &Analysis) -> Certainty {
    let is_ascii =
        || file.encoding.units(file.bytes()).skip(1).all(|unit| unit.char().is_some_and(|c| c.is_ascii()));
    let is_sure = file.reader.is_sure || readers::shebang(&file.opening).is_some();
    if is_sure || is_ascii() { Certainty::Certain } else { Certainty::Guess }
}

fn missing(file: &Analysis) -> Option<Finding> {
    let bytes = file.bytes();
    let wants_bom = file.reader.bom_need(&file.opening) == BomNeed::Always;
    (wants_bom && !bytes.is_ascii() && file.encoding == Encoding::UTF_8 && file.is_sound()).then(|| {
        let problem = "No BOM: Windows PowerShell 5.1 reads this UTF-8 script in the system's code page, \
                       which garbles its text and can end a string early.";
        Finding::plain(Code::BomMissing, Span::default(), problem, "Add a BOM.")
            .replaced_by(BOM, Certainty::Certain)
    })
}

/// UTF-16 or UTF-32 where the reader wants bytes, as PowerShell's `>` and Notepad's "Unicode" write it.
pub fn wide_text(file: &Analysis) -> Option<Finding> {
    let (bytes, encoding) = (file.bytes(), file.encoding);
    let consequence = file.reader.wide(&file.opening).filter(|_| encoding.code_unit_len() > 1)?;
    let bom = Span::first(encoding.bom_len(bytes));
    let is_plain = !bom.is_empty()
        && !file.declares_other_than_utf8()
        && file.is_sound()
        && file.stretch_map(&Progress::default()).count == 1;
    let fix = is_plain.then(|| Fix {
        certainty: certainty(file),
        edit: Edit { span: Span::all(bytes), substitute: Substitute::Utf8From(encoding) },
    });
    let span = if bom.is_empty() { Span::first(encoding.code_unit_len()) } else { bom };
    let problem = format!("The file is {encoding}: {consequence}.");
    let remedy =
        if is_plain { "Convert it to UTF-8." } else { "Convert it to UTF-8 with `mojiscope convert`." };
    Some(Finding::plain(Code::Utf16BreaksReader, span, problem, remedy).with_fix(fix))
}

/// U+FEFF anywhere but at the file's start. A run of them is one finding.
pub fn inside(
    file: &Analysis,
    passage: &Passage,
    lexed: &OnceLock<Vec<(Offset, Place)>>,
    found: &mut Vec<Finding>,
) {
    static SEARCH: LazyLock<Finder> = LazyLock::new(|| Finder::new(BOM));
    let (bytes, text) = (file.bytes(), &*passage.text);
    let bom_end = Offset(file.encoding.bom_len(bytes));
    let (mut in_file, mut covered) = (passage.placer(), 0);
    for at in SEARCH.find_iter(text.as_bytes()) {
        if at < covered {
            continue;
        }
        covered = text.len() - text[at..].trim_start_matches(BOM).len();
        let run = in_file(at..covered);
        let span = Span::new(run.start.max(bom_end), run.end);
        let starts_line =
            file.encoding.line_start(bytes, span.start, file.encoding.code_unit_len()) == Some(span.start);
        let lex = || {
            let places = lexed.get_or_init(|| places_of_boms(file));
            places.binary_search_by_key(&span.start, |it| it.0).map_or(Place::Code, |index| places[index].1)
        };
        let is_lexed = file.reader.is_program || file.reader.syntax == Syntax::Table;
        let place = if is_lexed && span.start > bom_end { lex() } else { Place::Code };
        // JavaScript takes it for a space. Go rejects it even in a string or a comment.
        let is_harmless = match file.reader.syntax {
            Syntax::JavaScript | Syntax::TypeScript => true,
            Syntax::Go => false,
            _ => {
                (file.reader.is_program && !place.is_read() && place != Place::Output)
                    || is_quoted_alone(&text[..at], &text[covered..])
            }
        };
        if span.is_empty() || is_harmless {
            continue;
        }
        let what = match (span.start == bom_end, starts_line) {
            (true, _) => "A second BOM, where readers skip only the first",
            (_, true) => "BOM at the start of a line, as when files are joined",
            _ => "BOM (U+FEFF) inside a line",
        };
        let leads = starts_line || span.start == bom_end;
        let harm = file.reader.inner_bom.filter(|_| leads || file.reader.is_program);
        let problem = format!(
            "{what}: {}.",
            harm.unwrap_or("it cannot be seen, and the text around it no longer matches")
        );
        let is_certain = harm.is_some() && leads && place.is_read();
        let certainty = if is_certain { Certainty::Certain } else { Certainty::Guess };
        found.push(Finding::plain(Code::BomInside, span, problem, "Remove it.").replaced_by([], certainty));
    }
}

/// What the syntax of a program makes of each BOM in it.
fn places_of_boms(file: &Analysis) -> Vec<(Offset, Place)> {
    let passage = Passage::new(file.bytes(), file.encoding, Boundary::START);
    let (mut places, mut in_file) =
        (Places::new(&passage.text, file.reader.syntax, Nesting::default()), passage.placer());
    let firsts = passage.text.match_indices(BOM).filter(|(at, _)| !passage.text[..*at].ends_with(BOM));
    firsts.map(|(at, _)| (in_file(at..at + BOM.len()).start, places.at(at).0)).collect()
}
