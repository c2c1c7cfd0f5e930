//! The reasons for a verdict, in words.

use itertools::Itertools;

use super::{
    binary::{BinaryKind, Sign},
    candidate::{Candidate, unexplained},
    detection::Detection,
    fragment::Fragment,
    sample::Sample,
    verdict::Basis,
};
use crate::{
    codec::{Encoding, Unit, unreadable_announced},
    readers::declarations::{self, Kind},
    unicode::visible,
};

pub fn explain(sample: &Sample<'_>, basis: Basis, detection: &Detection) -> Vec<String> {
    let Some(best) = detection.candidates.first() else {
        let pipe = detection.binary_kind.and_then(BinaryKind::decompressor);
        let pipe = pipe.map(|program| format!("To see what it holds: {program} -dc FILE | mojiscope detect"));
        let reason = match (detection.binary_kind, basis) {
            (Some(kind), _) => format!("It starts as every {kind} does."),
            (_, Basis::Binary(Sign::Erased)) => {
                "It starts with almost nothing but FF bytes, as erased memory does.".into()
            }
            (_, Basis::Binary(Sign::Controls(offset))) => {
                format!("From {offset:#X} on it has control bytes that no encoding reads as text.")
            }
            _ => "No encoding reads it as text.".into(),
        };
        return [reason].into_iter().chain(pipe).collect();
    };
    let reasons = Evidence { sample, detection, best };
    let remarks = [
        reasons.doubt(basis),
        reasons.same_text(),
        reasons.standard(),
        reasons.stretches(),
        reasons.declaration(),
    ];
    reasons.grounds(basis).into_iter().chain(remarks.into_iter().flatten()).collect()
}

struct Evidence<'a> {
    sample: &'a Sample<'a>,
    detection: &'a Detection,
    best: &'a Candidate,
}

impl Evidence<'_> {
    fn grounds(&self, basis: Basis) -> Vec<String> {
        let encoding = self.best.encoding;
        let scope = if self.sample.is_partial { "Every line that was sampled" } else { "All of it" };
        let mut grounds = vec![match basis {
            Basis::Named => format!("{encoding} was named, not detected."),
            Basis::Bom => format!("It starts with the {encoding} BOM."),
            Basis::WideOrEbcdic if encoding.is_ebcdic() => {
                "It reads as text in EBCDIC, and not in ASCII.".into()
            }
            Basis::WideOrEbcdic => {
                format!("It has no BOM, but reads as text in units of {} bytes.", encoding.code_unit_len())
            }
            Basis::Ascii if self.sample.bytes.is_empty() => "It is empty.".into(),
            Basis::Ascii if let Some((name, escape)) = unreadable_announced(self.sample.bytes) => {
                format!("Its bytes are ASCII, but {escape} announces {name}, which mojiscope cannot read.")
            }
            Basis::Ascii if self.sample.is_partial => "The narrow text that was sampled is ASCII.".into(),
            Basis::Ascii => {
                "Its text is all ASCII, which reads the same in UTF-8 and most other encodings.".into()
            }
            Basis::Shifts => format!(
                "An escape sequence at {:#X} shifts out of ASCII. Sound {encoding} is always valid UTF-8 too.",
                self.sample.first_shift.map_or(0, |(offset, _)| offset)
            ),
            Basis::SevenBit => format!(
                "Its bytes are those of ASCII, but they read as text with {encoding}'s shifts obeyed."
            ),
            Basis::Valid => format!("{scope} is valid UTF-8."),
            Basis::ValidByChance => "It is valid UTF-8, but so few bytes can be that by chance.".into(),
            Basis::Damaged => format!("It is UTF-8 with damage{}.", self.first_utf8_fault()),
            Basis::Mixed => format!("Some lines are UTF-8 and some are not{}.", self.first_utf8_fault()),
            Basis::Language | Basis::Binary(_) => match self.first_utf8_fault().as_str() {
                "" => "UTF-8 is not among the candidates.".into(),
                fault => format!("It is not UTF-8{fault}."),
            },
        }];
        if matches!(basis, Basis::Language | Basis::ValidByChance) {
            let language =
                self.detection.language.map(|language| format!(" as {language}")).unwrap_or_default();
            let contrast =
                self.contrast().filter(|_| !self.detection.ambiguous).map(|(ours, rival, theirs)| {
                    format!(": “{ours}”, where {rival}, the next best, has “{theirs}”")
                });
            grounds.push(format!("It reads best in {encoding}{language}{}.", contrast.unwrap_or_default()));
        }
        grounds
    }

    fn first_utf8_fault(&self) -> String {
        let unsound = self.sample.lines.iter().find(|line| !line.is_utf8());
        let found = unsound.and_then(|line| {
            let unit = Encoding::UTF_8.first_fault(line.bytes)?;
            let hex = unit.span.of(line.bytes).iter().map(|byte| format!("{byte:02X}")).join(" ");
            Some(format!(
                ": {hex} at {:#X} ({})",
                unit.span.start + line.place_in(self.sample.bytes).start,
                unit.fault()?.label()
            ))
        });
        found.unwrap_or_default()
    }

    /// A word as the best reading has it, the runner-up, and the word as that has it.
    fn contrast(&self) -> Option<(String, Encoding, String)> {
        const SHOWN: usize = 16;
        let rival = self.detection.candidates.get(1)?.encoding;
        let opening = Fragment::whole(self.sample.bytes).cut_to(64);
        let mut words = self.sample.lines.iter().flat_map(|line| line.words()).chain([opening]);
        let shown = |word: Fragment<'_>, encoding| word.chars(encoding).take(SHOWN).collect::<String>();
        let word = words.find(|&word| shown(word, self.best.encoding) != shown(word, rival))?;
        let text = |encoding| visible(&shown(word, encoding)).into_owned();
        Some((text(self.best.encoding), rival, text(rival)))
    }

    fn doubt(&self, basis: Basis) -> Option<String> {
        if !self.detection.ambiguous || basis == Basis::Ascii {
            return None;
        }
        let unexplained = unexplained(&self.detection.candidates);
        if unexplained > 1.0 - unexplained - self.best.confidence && basis != Basis::ValidByChance {
            return Some("No reading is much like any language: it may be data, or in an encoding that mojiscope lacks.".into());
        }
        let (ours, rival, theirs) = self.contrast()?;
        Some(format!(
            "The bytes cannot decide: {} has “{ours}” and {rival} has “{theirs}”. --lang or --only can settle it.",
            self.best.encoding
        ))
    }

    fn same_text(&self) -> Option<String> {
        const NAMED: usize = 3;
        let alike = &self.best.alike;
        let more =
            if alike.len() > NAMED { format!(" and {} more", alike.len() - NAMED) } else { String::new() };
        let named = alike.iter().take(NAMED).join(", ");
        (!alike.is_empty()).then(|| format!("The same text comes from {named}{more}."))
    }

    /// The character that the narrower standard behind the encoding's name lacks.
    fn standard(&self) -> Option<String> {
        let encoding = self.best.encoding;
        let narrower = Encoding::all().find(|narrower| narrower.wider() == Some(encoding));
        let lack = |bytes: &[u8], unit: Unit| {
            let code = unit.span.of(bytes);
            if encoding.is_single_byte() {
                return narrower
                    .filter(|_| matches!(code, [0x80..0xA0]))
                    .map(|iso| (encoding.name(), iso.name()));
            }
            encoding.zone(code)?.extension.map(|extension| (extension.needs, extension.outside))
        };
        if encoding.bom().is_some() && encoding != Encoding::GB18030
            || encoding.is_single_byte() && narrower.is_none()
        {
            return None;
        }
        let shifted = self.sample.first_shift.filter(|_| encoding.has_shifts());
        let shifted = shifted
            .map(|(start, _)| &self.sample.bytes[start..self.sample.bytes.len().min(start + (32 << 10))]);
        let may_lack = |bytes: &&[u8]| {
            !encoding.is_single_byte() || bytes.iter().any(|byte| (0x80..0xA0).contains(byte))
        };
        let texts = self.sample.lines.iter().map(|line| line.bytes).filter(may_lack).chain(shifted);
        let mut lacking = texts.flat_map(|bytes| {
            encoding.units(bytes).filter_map(move |unit| {
                let c = unit.char().filter(|c| !c.is_ascii())?;
                Some((c, lack(bytes, unit).filter(|_| !c.is_control())?))
            })
        });
        let Some((c, (needs, outside))) =
            lacking.find(|(_, (needs, _))| encoding != Encoding::GB18030 || *needs == encoding.name())
        else {
            return (encoding == Encoding::GBK && !self.sample.is_partial)
                .then(|| "It all fits GB2312.".into());
        };
        Some(format!("It needs {needs}: {} is outside {outside}.", visible(c.encode_utf8(&mut [0; 4]))))
    }

    fn stretches(&self) -> Option<String> {
        let others = &self.detection.others;
        (!others.is_empty()).then(|| format!("Parts of it are in {}.", others.iter().join(" and ")))
    }

    /// Whether the declaration that readers obey is borne out.
    fn declaration(&self) -> Option<String> {
        let declaration = declarations::obeyed(&self.detection.declarations)?.declaration;
        let (declared, encoding, kind) = (declaration.encoding?, self.best.encoding, declaration.kind);
        let reads_alike = || {
            declared.is_ascii_compatible()
                && encoding.is_ascii_compatible()
                && self.sample.lines.iter().all(|line| line.chars(declared).eq(line.chars(encoding)))
        };
        if kind == Kind::Bom && declared == encoding {
            return encoding.is_ascii_compatible().then(|| format!("It starts with the {encoding} BOM."));
        }
        let label = &declaration.label;
        Some(if declared == encoding || self.best.alike.contains(&declared) || reads_alike() {
            format!("The {kind} says {label}, which fits.")
        } else {
            format!("The {kind} says {label}, but the bytes overrule it.")
        })
    }
}
