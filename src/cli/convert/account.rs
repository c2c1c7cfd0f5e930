//! What `convert` says on standard error.

use std::path::Path;

use itertools::Itertools;

use crate::{
    analysis::{Analysis, StretchMap, lines::Locator},
    codec::{Encoding, Fault},
    detect::{self, Candidate, Stretch},
    findings::Quoting,
    layout::{self, Line, Symbols, Tone},
    normalize::MAX_CLUSTER,
    progress::Progress,
    rewrite::{Cause, Conversion, Converted, Loss, Losses, Refusal, replacement},
    span::{Offset, Span},
    typed::counted,
    unicode::{visible, visible_path},
};

const READINGS: usize = 4;
const WIDTH: usize = 50;

pub struct Account<'a> {
    pub path: &'a Path,
    pub file: &'a Analysis,
    pub to: Encoding,
    pub quoting: &'a dyn Fn() -> Quoting,
}

impl Account<'_> {
    pub fn of_success(
        &self,
        conversion: &Conversion,
        converted: &Converted,
        backup: Option<&Path>,
    ) -> String {
        let (name, from) = (visible_path(self.path), self.file.encoding);
        let mut lines = Vec::new();
        if converted.stretches.count > 1 {
            lines.extend(self.stretches(&converted.stretches));
        } else if self.file.hints.encoding.is_none() {
            if from != Encoding::UTF_8 {
                lines.push(format!("{name}: read as {from}"));
            }
        } else if from != Encoding::UTF_8
            && Encoding::UTF_8.first_fault(self.file.bytes()).is_none()
            && !self.file.bytes().is_ascii()
        {
            lines.push(format!("{name}: warning: read as {from} as asked, but it is valid UTF-8 already"));
        }

        lines.extend(self.notes(conversion, converted));
        lines.extend(backup.map(|copy| format!("{name}: the old content is in {}", visible_path(copy))));
        lines.into_iter().map(|line| line + "\n").collect()
    }

    /// What changed besides the encoding.
    pub fn notes(&self, conversion: &Conversion, converted: &Converted) -> Vec<String> {
        let (name, from, to) = (visible_path(self.path), self.file.encoding, self.to);
        let mut lines = Vec::new();
        let mut locator = Locator::new(self.file.bytes(), from);
        for change in conversion.relabels.iter().unique_by(|change| (change.kind, &change.old)) {
            let (place, kind, new) = (locator.position(change.span.start), change.kind, &change.new);
            lines.push(match &change.old {
                Some(old) => format!("{name}:{place}: the {kind} said {old} and now says {new}"),
                None => format!("{name}:{place}: the {kind} that {to} needs was added"),
            });
        }
        if conversion.keeps_nl() {
            lines.push(format!(
                "{name}: its lines still end in NL (U+0085), which few programs take for a line end; --newline lf changes that"
            ));
        }
        for (span, old, new) in &conversion.names {
            lines.push(format!(
                "{name}:{}: the dump said {old} and now says {new}",
                locator.position(span.start)
            ));
        }
        lines.extend((converted.recounted > 0).then(|| {
            let lengths = counted(converted.recounted, "PHP-serialized length");
            format!("{name}: updated {lengths}; from now on the application must read this text, and connect, in {to}")
        }));
        lines.extend(
            conversion.spared.map(|why| format!("{name}: not all that was asked for was done: {why}")),
        );
        lines.extend(conversion.bom_harm.map(|harm| format!("{name}: warning: {harm}")));
        lines.extend(self.losses(converted.losses));
        lines
    }

    pub fn of_refusal(&self, refusal: &Refusal) -> String {
        match (refusal, self.objection(refusal)) {
            (Refusal::Ambiguous(span), _) => self.ambiguity(*span),
            (_, (Some(offset), reason)) => format!("{} {reason}\n", self.place(offset)),
            (_, (None, reason)) => format!("{}: {reason}\n", visible_path(self.path)),
        }
    }

    /// A refusal as a clause, without the file's name.
    pub fn reason(&self, refusal: &Refusal) -> String {
        let (offset, reason) = self.objection(refusal);
        let line = |offset| Locator::new(self.file.bytes(), self.file.encoding).position(offset).line;
        offset.map(|offset| format!("on line {}, ", line(offset))).unwrap_or_default() + &reason
    }

    fn objection(&self, refusal: &Refusal) -> (Option<Offset>, String) {
        match *refusal {
            Refusal::Binary => (
                None,
                "this looks like binary data, not text; if it is text, name its encoding with -f".into(),
            ),
            Refusal::Reader { span, ref reason } => {
                ((!span.is_empty()).then_some(span.start), reason.clone())
            }
            Refusal::Ambiguous(span) => {
                (Some(span.start), "these bytes can be read in more than one way".into())
            }
            Refusal::Loss(loss) => (Some(loss.span.start), self.loss(loss)),
        }
    }

    /// The likely readings of bytes that are in doubt, each with its text where that may be shown.
    pub fn readings(&self, span: Span) -> Vec<(Candidate, Option<String>)> {
        let bytes = span.of(self.file.bytes());
        let first = Offset(crate::codec::ascii_len(bytes) % bytes.len().max(1));
        let line = self.file.encoding.line_around(bytes, first, WIDTH);
        let shown = Span::new(line.start.max(first.back(WIDTH / 3)), line.end.max(first)).of(bytes);
        let is_quoted = (self.quoting)() == Quoting::Allowed;
        let candidates = detect::detect(bytes, &self.file.hints, &Progress::default()).candidates.into_iter();
        let likely = candidates
            .enumerate()
            .take_while(|(rank, it)| *rank < 2 || (*rank < READINGS && it.confidence >= 0.01));
        likely
            .map(|(_, it)| {
                let text =
                    is_quoted.then(|| it.encoding.decode_lossy(shown).trim().chars().take(WIDTH).collect());
                (it, text)
            })
            .collect()
    }

    fn place(&self, offset: Offset) -> String {
        format!(
            "{}:{}:",
            visible_path(self.path),
            Locator::new(self.file.bytes(), self.file.encoding).position(offset)
        )
    }

    fn loss(&self, Loss { span, from, cause }: Loss) -> String {
        let (to, is_withheld) = (self.to, (self.quoting)() == Quoting::Withheld);
        let named = |c| if is_withheld { "a character".to_owned() } else { named(c) };
        match cause {
            Cause::Invalid(fault) if is_withheld => {
                format!("this is not {from} ({}); -f names another encoding", fault.label())
            }
            Cause::Unmappable(c) => format!("{} has no {to} form; --lossy writes ? instead", named(c)),
            Cause::Unreadable(c) => format!(
                "the file's reader would not get {} back from {to} under any label; -t utf-8 holds it, and --lossy writes ? instead",
                named(c)
            ),
            Cause::Invalid(Fault::Outside { reading, needs }) => {
                format!("{} is outside {from}; -f {needs} reads it", named(reading))
            }
            Cause::Invalid(fault) => format!(
                "{} is not {from} ({fault}); -f names another encoding, and --lossy writes {} instead",
                layout::hex(span.of(self.file.bytes())),
                replacement(to)
            ),
            Cause::EndlessCluster => {
                format!(
                    "more than {MAX_CLUSTER} combining marks in a row cannot be normalized; leave out --normalize"
                )
            }
        }
    }

    fn losses(&self, losses: Losses) -> Option<String> {
        let to = self.to;
        let place = self.place(losses.first?.span.start);
        let kinds = [
            (losses.invalid, "invalid sequence", format!("became {}", replacement(to))),
            (losses.unmappable, "character", format!("with no {to} form became ?")),
        ];
        let mut counts = kinds
            .iter()
            .filter(|(count, ..)| *count > 0)
            .map(|(count, thing, fate)| format!("{} {fate}", counted(*count, thing)));
        Some(format!("{place} {}; the first is here", counts.join(" and ")))
    }

    fn stretches(&self, stretches: &StretchMap) -> Vec<String> {
        let counts = stretches
            .shares
            .iter()
            .sorted_by_key(|share| share.encoding)
            .map(|share| format!("{} in {}", share.stretches, share.encoding))
            .join(", ");
        let mut lines =
            vec![format!("{}: read as {} stretches: {counts}", visible_path(self.path), stretches.count)];
        let mut locator = Locator::new(self.file.bytes(), self.file.encoding);
        for Stretch { span, encoding, .. } in &stretches.listed {
            let line = locator.position(span.start).line;
            lines.push(format!("  from line {line}, {}: {encoding}", counted(span.len(), "byte")));
        }
        let unlisted = stretches.count - stretches.listed.len();
        lines.extend((unlisted > 0).then(|| format!("  and {unlisted} more")));
        lines
    }

    fn ambiguity(&self, span: Span) -> String {
        let (bytes, main) = (span.of(self.file.bytes()), self.file.encoding);
        let is_whole = span.len() == self.file.bytes().len();
        let candidates = detect::detect(bytes, &self.file.hints, &Progress::default()).candidates;
        let first = crate::codec::ascii_len(bytes) % bytes.len().max(1);
        let shown = main.line_around(bytes, Offset(first), WIDTH / 3).start;
        let best = candidates.first().map_or(main, |best| best.encoding);
        let is_valid_too = best != Encoding::UTF_8
            && candidates.get(1).is_some_and(|next| next.encoding == Encoding::UTF_8)
            && Encoding::UTF_8.first_fault(bytes).is_none();
        let doubt = match candidates.len() {
            1 => format!("these bytes read too little like text in {best} to be sure of it"),
            _ if is_valid_too => format!("these bytes read best as {best}, but they are valid UTF-8 too"),
            _ => "these bytes can be read in more than one way".to_owned(),
        };
        // The figures are for these bytes alone, and would mislead where the doubt comes from elsewhere.
        let has_figures = candidates.first().is_some_and(|best| best.confidence < detect::SURE);
        let mut text = format!("{} {doubt}:\n", self.place(span.start + first)).into_bytes();
        for candidate in candidates.iter().take(READINGS) {
            let reading = match (self.quoting)() {
                Quoting::Allowed => layout::preview(bytes, &candidate.encoding.into(), shown, WIDTH),
                Quoting::Withheld => Line::new().label("(not shown)", Tone::Muted),
            };
            let percent = if has_figures {
                format!(" {:>4}", detect::percent(candidate.confidence))
            } else {
                String::new()
            };
            let row = Line::new().label(format!("  {:<14}{percent}  ", candidate.encoding), Tone::Plain);
            layout::write_ansi(&mut text, &row.append(reading.clipped(WIDTH, Symbols::Unicode)))
                .expect("a Vec takes any bytes");
        }
        // An example is taken for advice, so it is given only where one reading leads clearly and can work.
        let leads = candidates.first().is_some_and(|it| it.confidence >= detect::SURE && it.faults == 0)
            && (is_whole || best != main);
        let example = if leads { best.name() } else { "ENC" };
        String::from_utf8_lossy(&text).into_owned()
            + &if is_whole {
                format!("Name the right one with -f {example}.\n")
            } else {
                format!(
                    "The rest is {main}. Name both with --only {main},{example}; -f reads the whole file as one.\n"
                )
            }
    }
}

/// Such as `〜 (U+301C)`.
fn named(c: char) -> String {
    format!("{} (U+{:04X})", visible(c.encode_utf8(&mut [0; 4])), u32::from(c))
}
