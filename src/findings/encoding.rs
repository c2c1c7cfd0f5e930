//! Findings about which encoding a file, or a stretch of it, is in.

use itertools::Itertools;

use super::{Certainty, Code, Edit, Finding, Fix, Replacement, examiner::File, role::Role};
use crate::{
    codec::{Boundary, Encoding, Unit},
    detect::{Candidate, Stretch},
    span::{Offset, Span},
};

/// A reading that detection gives this much is not ruled out by the bytes, so a claim of it stands.
const CREDIBLE: f32 = 0.005;

/// Enough bytes for the longest quotation.
const SAMPLE_LEN: usize = 200;

/// The first unit that ASCII would not read the same way.
fn first_beyond_ascii(bytes: &[u8], encoding: Encoding) -> Option<Unit> {
    encoding.units_from(bytes, Boundary::at(Offset(encoding.ascii_len(bytes)))).next()
}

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

impl File<'_> {
    /// The first bytes that `claimed` would get wrong, unless the file may well be in that encoding.
    pub(super) fn first_misread_by(&self, claimed: Encoding) -> Option<Span> {
        let bytes = self.subject.bytes;
        let is_rival = |candidate: &Candidate| {
            candidate.confidence >= CREDIBLE
                && (candidate.encoding == claimed || candidate.alike.contains(&claimed))
        };
        let is_credible = self.detection.candidates.iter().any(is_rival)
            || (claimed == Encoding::UTF_8 && self.encoding.is_ascii_compatible());
        if claimed == self.encoding || (is_credible && claimed.first_fault(bytes).is_none()) {
            return None;
        }
        let same_start = [claimed, self.encoding]
            .map(|encoding| first_beyond_ascii(bytes, encoding).map(|unit| unit.span.start));
        let start = Boundary::at(same_start.into_iter().flatten().min()?);
        let mut pairs = self.encoding.units_from(bytes, start).zip(claimed.units_from(bytes, start));
        // Where both fail the file is damaged, which has its own finding.
        let differ =
            |(own, theirs): &(Unit, Unit)| own.span != theirs.span || !own.chars().eq(theirs.chars());
        pairs.find(differ).map(|(own, _)| own.span)
    }
}

pub fn not_utf8(file: &File) -> Option<Finding> {
    let encoding = Some(file.encoding).filter(|&encoding| encoding != Encoding::UTF_8)?;
    let first = first_beyond_ascii(file.subject.bytes, encoding)?;
    // A few bytes that are valid UTF-8 as well are only ambiguous.
    file.first_misread_by(Encoding::UTF_8)?;
    let consequence = match file.role {
        Role::Python if file.detection.declarations.is_empty() => {
            "with no coding comment, Python stops with a SyntaxError"
        }
        Role::Rust | Role::Toml | Role::Json | Role::Yaml => "its reader takes only UTF-8",
        _ => "programs that assume UTF-8 show garbage or stop",
    };
    let problem = format!("The file is {encoding}, not UTF-8: {consequence}.");
    Some(Finding::plain(Code::NotUtf8, first.span, problem, "`mojiscope convert` rewrites it."))
}

pub fn unexpected(file: &File) -> Option<Finding> {
    let (expected, actual) = (file.subject.expect?, file.encoding);
    let span = file.first_misread_by(expected)?;
    let problem =
        format!("The file is {actual}, not {expected} as expected: {expected} misreads it from here.");
    Some(Finding::plain(
        Code::UnexpectedEncoding,
        span,
        problem,
        format!("Run `mojiscope convert -t {expected}`."),
    ))
}

pub fn ambiguous(file: &File) -> Option<Finding> {
    let bytes = file.subject.bytes;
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
pub fn mixed(file: &File, segment: &Stretch) -> Finding {
    let (bytes, main, Stretch { span, encoding, .. }) = (file.subject.bytes, file.encoding, *segment);
    let head = Span::new(span.start, span.end.min(span.start + SAMPLE_LEN)).of(bytes).to_vec();
    let consequence = match file.role {
        Role::Git if encoding.code_unit_len() > 1 => {
            "git cuts the pattern at the first NUL and misses the next line"
        }
        _ if encoding.code_unit_len() > 1 => {
            "PowerShell's >> appends it so, and readers see a NUL after each letter"
        }
        _ => "no single encoding reads the whole file",
    };
    let problem = move |quoting: super::Quoting| {
        let text = quoting.text(&sample(&head, encoding, Span::first(head.len())));
        format!("{encoding} text {text} in a {main} file: {consequence}.")
    };
    let is_convertible =
        main == Encoding::UTF_8 && !segment.ambiguous && encoding.first_fault(span.of(bytes)).is_none();
    let fix = (is_convertible && !file.declares_other_than_utf8()).then_some(Fix {
        certainty: Certainty::Guess,
        edit: Edit { span, replacement: Replacement::Utf8From(encoding) },
    });
    let remedy = if fix.is_some() {
        "Convert this stretch to UTF-8."
    } else if is_convertible || main.code_unit_len() > 1 {
        "Convert the whole file with `mojiscope convert`."
    } else {
        "Check the reading, then convert the stretch."
    };
    let mut finding = Finding::new(Code::MixedEncodings, span, problem, remedy).with_fix(fix);
    finding.foreign = Some(encoding);
    finding
}

/// Binary data where text was wanted: one finding, not one for each byte.
pub fn not_text(file: &File) -> Option<Finding> {
    let bytes = file.subject.bytes;
    let wanted = file.subject.expect.unwrap_or(Encoding::UTF_8);
    let code = if file.subject.expect.is_some() { Code::UnexpectedEncoding } else { Code::InvalidBytes };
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
