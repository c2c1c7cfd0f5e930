//! Findings about which encoding a file, or a stretch of it, is in.

use itertools::Itertools;

use super::{Certainty, Code, Edit, Finding, Fix, Substitute};
use crate::{
    analysis::{Analysis, first_beyond_ascii},
    codec::Encoding,
    detect::Stretch,
    progress::Progress,
    span::{Offset, Span},
};

/// Enough bytes for the longest quotation.
const SAMPLE_LEN: usize = 200;

/// The text of the rest of the line, as far as a quotation goes.
pub fn sample(bytes: &[u8], encoding: Encoding, within: Span) -> String {
    let end = within.end.min(within.start + SAMPLE_LEN);
    let text = encoding.decode_lossy(Span::new(within.start, end).of(bytes));
    text.trim_start_matches(['\u{FEFF}', '\r', '\n'])
        .split(['\r', '\n'])
        .next()
        .unwrap_or_default()
        .to_owned()
}

pub fn not_utf8(file: &Analysis) -> Option<Finding> {
    let encoding = Some(file.encoding).filter(|&encoding| encoding != Encoding::UTF_8)?;
    let first = first_beyond_ascii(file.bytes(), encoding)?;
    // A few bytes that are valid UTF-8 as well are only ambiguous.
    file.first_misread_by(Encoding::UTF_8)?;
    let is_undeclared = file.detection.declarations.is_empty() && encoding.is_ascii_compatible();
    let Some(consequence) = file.reader.legacy.filter(|_| is_undeclared) else {
        let problem =
            format!("The file is {encoding}, not UTF-8: programs that assume UTF-8 show garbage or stop.");
        let note = Finding::plain(Code::NotUtf8, first.span, problem, "`mojiscope convert` rewrites it.");
        return file.settings.expect.is_none().then_some(note);
    };
    let is_plain =
        !file.detection.ambiguous && file.is_sound() && file.stretch_map(&Progress::default()).count == 1;
    let edit = Edit { span: Span::all(file.bytes()), substitute: Substitute::Utf8From(encoding) };
    let fix = is_plain.then_some(Fix { certainty: Certainty::Guess, edit });
    let remedy = if is_plain {
        "Convert it to UTF-8."
    } else {
        "Check the reading, then convert it with `mojiscope convert`."
    };
    let named = if file.detection.ambiguous { String::new() } else { format!("{encoding}, ") };
    let problem = format!("The file is {named}not UTF-8: {consequence}.");
    Some(Finding::plain(Code::LegacyBreaksReader, first.span, problem, remedy).with_fix(fix))
}

pub fn ambiguous(file: &Analysis) -> Option<Finding> {
    let bytes = file.bytes();
    let first = first_beyond_ascii(bytes, file.encoding).filter(|_| file.detection.ambiguous)?;
    let rest = Span::new(first.span.start, Offset::end_of(bytes));
    let readings: Vec<_> = (file.detection.candidates.iter().take(2))
        .map(|candidate| (candidate.encoding, sample(bytes, candidate.encoding, rest)))
        .collect();
    Some(Finding::new(
        Code::AmbiguousEncoding,
        first.span,
        move |quoting| {
            let readings =
                readings.iter().map(|(encoding, text)| format!("{encoding} reads {}", quoting.text(text)));
            format!("The bytes do not settle the encoding: {}.", readings.format(" and "))
        },
        "Compare the readings, then name the right one with -e.",
    ))
}

/// A stretch outside the file's main encoding.
pub fn mixed(file: &Analysis, stretch: &Stretch) -> Finding {
    let (bytes, main, Stretch { span, encoding, .. }) = (file.bytes(), file.encoding, *stretch);
    let head = Span::new(span.start, span.end.min(span.start + SAMPLE_LEN)).of(bytes).to_vec();
    let consequence = if encoding.code_unit_len() > 1 {
        file.reader.appended_wide
    } else {
        "no single encoding reads the whole file"
    };
    let problem = move |quoting: super::Quoting| {
        let text = quoting.text(&sample(&head, encoding, Span::first(head.len())));
        format!("{encoding} text {text} in a {main} file: {consequence}.")
    };
    let is_convertible =
        main == Encoding::UTF_8 && !stretch.ambiguous && encoding.first_fault(span.of(bytes)).is_none();
    // Only `convert` knows which backslashes were there for the encoding's sake.
    let has_doubled = file.exposes_trail_bytes(file.reader, encoding)
        && file.doubled_trail_bytes(span, encoding).next().is_some();
    let fix = (is_convertible && !has_doubled && !file.declares_other_than_utf8()).then_some(Fix {
        certainty: Certainty::Guess,
        edit: Edit { span, substitute: Substitute::Utf8From(encoding) },
    });
    let remedy = if fix.is_some() {
        "Convert this stretch to UTF-8."
    } else if is_convertible || main.code_unit_len() > 1 {
        "Convert the whole file with `mojiscope convert`."
    } else {
        "Check the reading, then convert the stretch."
    };
    let mut finding =
        Finding::new(Code::MixedEncodings, span, problem, remedy).with_fix(fix).in_series(span.start);
    finding.stretch = Some(encoding);
    finding
}

/// Binary data where text was wanted: one finding, not one for each byte.
pub fn not_text(file: &Analysis) -> Option<Finding> {
    if let Some(kind) = file.detection.binary_kind {
        let problem = format!("The file is no text, but of a known kind: {kind}.");
        return Some(Finding::plain(Code::Binary, Span::default(), problem, "Nothing needs doing."));
    }
    let bytes = file.bytes();
    let wanted = file.settings.expect.map_or(Encoding::UTF_8, |expected| expected.encoding);
    let code = if file.settings.expect.is_some() { Code::UnexpectedEncoding } else { Code::InvalidBytes };
    let problem = format!(
        "The file is binary data: it is not {wanted} from here, and no other encoding makes text of it."
    );
    Some(Finding::plain(
        code,
        wanted.first_fault(bytes)?.span,
        problem,
        "If it is text, name its encoding with -e.",
    ))
}
