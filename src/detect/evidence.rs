//! The reasons for a verdict, in words.

use itertools::Itertools;

use super::{
    Candidate, Detection,
    binary::Sign,
    pieces::{self, Piece},
    sample::{self, Sample},
    utf8,
    verdict::Basis,
};
use crate::readers::declarations::{self, Kind};
use crate::{
    codec::{Encoding, Unit},
    unicode::visible,
};

pub fn explain(bytes: &[u8], sample: &Sample<'_>, basis: Basis, detection: &Detection) -> Vec<String> {
    let Some(best) = detection.candidates.first() else {
        return vec![match basis {
            Basis::Binary(Sign::Signature(format)) => format!("It starts as {format} does."),
            Basis::Binary(Sign::Erased) => {
                "It starts with almost nothing but FF bytes, as erased memory does.".to_owned()
            }
            Basis::Binary(Sign::Controls(offset)) => {
                format!("From {offset:#X} on it has control bytes that no encoding reads as text.")
            }
            _ => "No encoding reads it as text.".to_owned(),
        }];
    };
    let case = Case { bytes, sample, detection, best };
    let mut evidence = case.grounds(basis);
    evidence.extend(case.doubt(basis));
    evidence.extend(case.same_text());
    evidence.extend(case.standard());
    evidence.extend(case.stretches());
    evidence.extend(case.declaration());
    evidence
}

struct Case<'a> {
    bytes: &'a [u8],
    sample: &'a Sample<'a>,
    detection: &'a Detection,
    best: &'a Candidate,
}

impl Case<'_> {
    fn grounds(&self, basis: Basis) -> Vec<String> {
        let encoding = self.best.encoding;
        let scope = if self.sample.is_partial { "Every line that was sampled" } else { "All of it" };
        let mut grounds = vec![match basis {
            Basis::Named => format!("{encoding} was named, not detected."),
            Basis::Bom => format!("It starts with the {encoding} BOM."),
            Basis::UnlikeAscii if encoding.is_single_byte() => {
                "It reads as text in EBCDIC, and not in ASCII.".into()
            }
            Basis::UnlikeAscii => {
                format!("It has no BOM, but reads as text in units of {} bytes.", encoding.code_unit_len())
            }
            Basis::Ascii if self.bytes.is_empty() => "It is empty.".into(),
            Basis::Ascii if sample::announces_iso_2022_kr(self.bytes) => {
                "Its bytes are ASCII, but ESC $ ) C announces ISO-2022-KR, which mojiscope cannot read."
                    .into()
            }
            Basis::Ascii if self.sample.is_partial => "The narrow text that was sampled is ASCII.".into(),
            Basis::Ascii => {
                "Its text is all ASCII, which reads the same in UTF-8 and most other encodings.".into()
            }
            Basis::Shifts => format!(
                "An escape sequence at {:#X} shifts to Japanese. The bytes are valid UTF-8 too, as ISO-2022-JP always is.",
                self.sample.first_shift.unwrap_or(0)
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
        let unsound = self.sample.excerpts.iter().find(|&&excerpt| !utf8::is_sound(excerpt));
        let found = unsound.and_then(|excerpt| {
            let unit = Encoding::UTF_8.first_fault(excerpt.bytes)?;
            let hex = unit.span.of(excerpt.bytes).iter().map(|byte| format!("{byte:02X}")).join(" ");
            Some(format!(": {hex} at {:#X} ({})", unit.span.start + excerpt.offset, unit.fault()?.label()))
        });
        found.unwrap_or_default()
    }

    /// A word as the best reading has it, the runner-up, and the word as that has it.
    fn contrast(&self) -> Option<(String, Encoding, String)> {
        const SHOWN: usize = 16;
        let rival = self.detection.candidates.get(1)?.encoding;
        let opening = Piece { bytes: &self.bytes[..self.bytes.len().min(64)], is_cut: self.bytes.len() > 64 };
        let mut words =
            self.sample.excerpts.iter().flat_map(|&excerpt| pieces::split(excerpt)).chain([opening]);
        let shown = |piece: Piece<'_>, encoding| piece.chars(encoding).take(SHOWN).collect::<String>();
        let word = words.find(|&piece| shown(piece, self.best.encoding) != shown(piece, rival))?;
        let text = |encoding| visible(&shown(word, encoding)).into_owned();
        Some((text(self.best.encoding), rival, text(rival)))
    }

    fn doubt(&self, basis: Basis) -> Option<String> {
        if !self.detection.ambiguous {
            return None;
        }
        let explained: f32 = self.detection.candidates.iter().map(|candidate| candidate.confidence).sum();
        if 1.0 - explained > explained - self.best.confidence && !matches!(basis, Basis::ValidByChance) {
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
            alike.len().checked_sub(NAMED).filter(|&more| more > 0).map(|more| format!(" and {more} more"));
        (!alike.is_empty()).then(|| {
            format!(
                "The same text comes from {}{}.",
                alike.iter().take(NAMED).join(", "),
                more.unwrap_or_default()
            )
        })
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
        let shifted = self.sample.first_shift.filter(|_| encoding == Encoding::ISO_2022_JP);
        let shifted = shifted.map(|start| &self.bytes[start..self.bytes.len().min(start + (32 << 10))]);
        let may_lack = |bytes: &&[u8]| {
            !encoding.is_single_byte() || bytes.iter().any(|byte| (0x80..0xA0).contains(byte))
        };
        let texts = self.sample.excerpts.iter().map(|excerpt| excerpt.bytes).filter(may_lack).chain(shifted);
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
                && self.sample.excerpts.iter().all(|excerpt| {
                    let piece = Piece { bytes: excerpt.bytes, is_cut: excerpt.is_cut };
                    piece.chars(declared).eq(piece.chars(encoding))
                })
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
