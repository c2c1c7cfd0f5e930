//! Everything there is to say of one character, or of the bytes that fail to be one.

use itertools::Itertools;

use unicode_normalization::UnicodeNormalization;

use super::{
    Canvas, Highlight, Line, Mend, Reading, Symbols, Tone,
    flow::{clusters, flowed, hidden_name, span_of},
    slots,
};
use crate::{
    codec::{Encoding, Unit, UnitKind},
    span::{Offset, Span},
    unicode::{self, Facts, Look},
};

/// Where a character's bytes are shown when nothing is being compared.
const COMMON: [Encoding; 5] =
    [Encoding::WINDOWS_1252, Encoding::GBK, Encoding::BIG5, Encoding::SHIFT_JIS, Encoding::EUC_KR];

/// Groups of short facts. Each group starts a row, and its facts share rows as the width allows.
#[derive(Debug, Default)]
pub struct Details(Vec<Vec<Line>>);

/// Bytes as `E4 B8 AD`.
pub fn hex(bytes: &[u8]) -> String {
    format!("{:02X}", bytes.iter().format(" "))
}

impl Details {
    /// A code point on its own.
    pub fn of_char(c: char) -> Self {
        let mut groups = vec![vec![headline(c)], vec![home(c)]];
        groups.extend(forms(c));
        groups.push(in_common_encodings(c, None));
        Self(groups)
    }

    /// The unit at `offset` in the focused reading, and what the other readings make of that byte. If the text
    /// there is garbled, how that came about goes first.
    pub fn at(bytes: &[u8], offset: Offset, readings: &[Reading], focus: usize, mend: Option<&Mend>) -> Self {
        let focused = &readings[focus];
        let mut details = match (mend, focused.unit_at(bytes, offset).and_then(Unit::char)) {
            (Some(_), Some(c)) if focused.is_mended() => Self::of_char(c),
            _ => {
                let others = readings
                    .iter()
                    .filter(|other| !other.is_mended() && other.name() != focused.unmended().name());
                Self::of_unit(
                    bytes,
                    offset,
                    &[focused.unmended()].into_iter().chain(others.cloned()).collect_vec(),
                )
            }
        };
        if let Some(cluster) = cluster(bytes, offset, focused) {
            details.0.insert(1, vec![cluster]);
        }
        if let Some(history) = mend.and_then(|mend| history(bytes, offset, mend)) {
            details.0.insert(0, vec![history]);
        }
        details
    }

    /// The first reading is the one in focus.
    fn of_unit(bytes: &[u8], offset: Offset, readings: &[Reading]) -> Self {
        let read = |reading: &Reading| {
            Some((reading.stretch_at(bytes, offset).encoding, reading.unit_at(bytes, offset)?))
        };
        let Some((encoding, unit)) = read(&readings[0]) else { return Self::default() };
        let code = unit.span.of(bytes);
        let mut others: Vec<_> =
            readings.iter().filter_map(read).filter(|other| other.0 != encoding).collect();
        let compared: Vec<_> =
            others.iter().map(|other| other.0).filter(|other| !is_unicode_form(*other)).collect();
        if readings.len() == 1 && !code.is_ascii() {
            // Most programs assume UTF-8, and a byte that UTF-8 rejects is most often Western text.
            let instead = match unit.kind {
                UnitKind::Fault(_) if encoding == Encoding::UTF_8 => Encoding::WINDOWS_1252,
                _ => Encoding::UTF_8,
            };
            others.extend(read(&instead.into()).filter(|other| other.0 != encoding));
        }
        let readings_here = others
            .into_iter()
            .filter(|other| other.1 != unit)
            .map(|(other, unit)| other_reading(other, unit));

        let labelled_code = labelled(encoding.name()).text(hex(code), Tone::Strong);
        Self(match unit.kind {
            UnitKind::Char(c) | UnitKind::Pair(c, _) => {
                let own =
                    (encoding != Encoding::UTF_8).then(|| own_bytes(labelled_code, encoding, unit, bytes));
                let mut groups = vec![vec![headline(c)], own.into_iter().chain(readings_here).collect()];
                groups.extend(forms(c));
                groups.push(vec![home(c)]);
                groups.push(match readings.len() {
                    1 => in_common_encodings(c, Some(encoding)),
                    _ => compared
                        .into_iter()
                        .filter(|_| !c.is_ascii())
                        .map(|other| written(c, other))
                        .collect(),
                });
                groups
            }
            UnitKind::Shift(mode) => vec![
                vec![Line::new().label("» ", Tone::Control).text(format!("Shift to {mode}"), Tone::Strong)],
                vec![Line::new().text("It sets the meaning of the bytes up to the next shift", Tone::Plain)],
                vec![labelled_code],
            ],
            UnitKind::Fault(_) if readings[0].is_of_strings() => vec![
                vec![
                    Line::new()
                        .text(format!("Byte {}", hex(code)), Tone::Strong)
                        .item("in no string", Tone::Plain),
                ],
                vec![Line::new().text(format!("{0}  {0:08b}", code[0]), Tone::Muted)],
                readings_here.map(Line::without_alarm).collect(),
            ],
            UnitKind::Fault(fault) => {
                let bits = format!("  {:08b}", code.iter().format(" "));
                let code =
                    labelled_code.label(if encoding == Encoding::UTF_8 { &bits } else { "" }, Tone::Muted);
                vec![
                    vec![
                        Line::new()
                            .label("× ", Tone::Error)
                            .text(format!("Not valid {encoding}"), Tone::Error),
                    ],
                    vec![Line::new().text(capitalised(&fault.to_string()), Tone::Plain)],
                    vec![code],
                    readings_here.collect(),
                ]
            }
        })
    }

    /// Like [`Self::rows`], for a tall and narrow pane: an empty row parts the groups, if there is room.
    pub fn spaced_rows(&self, width: usize, height: usize, symbols: Symbols) -> Vec<Line> {
        let groups =
            self.0.iter().filter(|group| !group.is_empty()).map(|group| pack(group.iter(), width, symbols));
        let spaced = groups.collect_vec().join(&Line::new());
        if spaced.len() < height { spaced } else { self.rows(width, height, symbols) }
    }

    /// The facts in rows of `width`. While that takes more than `height` rows, the last groups run together.
    pub fn rows(&self, width: usize, height: usize, symbols: Symbols) -> Vec<Line> {
        let layouts = (0..=self.0.len()).rev().map(|count| {
            let (apart, together) = self.0.split_at(count);
            let rows = apart.iter().flat_map(|group| pack(group.iter(), width, symbols));
            rows.chain(pack(together.iter().flatten(), width, symbols)).collect::<Vec<_>>()
        });
        layouts.find_or_last(|rows| rows.len() <= height).unwrap_or_default()
    }
}

fn pack<'a>(facts: impl Iterator<Item = &'a Line>, width: usize, symbols: Symbols) -> Vec<Line> {
    const GAP: &str = "   ";
    let mut rows: Vec<Line> = Vec::new();
    for fact in facts {
        match rows.pop_if(|row| row.width(symbols) + GAP.len() + fact.width(symbols) <= width) {
            Some(row) => rows.push(row.label(GAP, Tone::Plain).append(fact.clone())),
            None => rows.extend(fact.wrapped(width, 2, symbols)),
        }
    }
    rows
}

fn labelled(label: &str) -> Line {
    Line::new().text(format!("{label} "), Tone::Muted)
}

fn capitalised(text: &str) -> String {
    let mut chars = text.chars();
    chars.next().into_iter().flat_map(char::to_uppercase).chain(chars).collect()
}

fn is_unicode_form(encoding: Encoding) -> bool {
    encoding == Encoding::UTF_8 || encoding.code_unit_len() > 1
}

/// The character's symbol and its number.
fn specimen(c: char) -> Line {
    // The name stands beside it, so a hidden character needs only its initials.
    let mut line = Line::new();
    let unit = Unit { span: Span::first(c.len_utf8().max(2)), kind: UnitKind::Char(c) };
    if Look::of(c) == Look::Hidden || c == '\t' {
        slots::cells(unit)
            .into_iter()
            .filter(|cell| cell.symbol != slots::FILLER)
            .for_each(|cell| line.put(cell));
    } else {
        line = flowed(&[unit], Symbols::Unicode, |_| Highlight::None);
    }
    line.text(format!(" U+{:04X}", u32::from(c)), Tone::Accent)
}

/// What a hidden character's mark in the hex view stands for, if the unit is one.
pub fn hidden_legend(unit: Unit) -> Option<Line> {
    let c = unit.char().filter(|&c| Look::of(c) == Look::Hidden)?;
    let mark: String =
        slots::cells(unit).iter().map(|cell| cell.symbol).filter(|&symbol| symbol != slots::FILLER).collect();
    let name = if c == '\u{FEFF}' { "byte order mark".into() } else { hidden_name(c) };
    Some(Line::new().label(mark, Tone::Hidden).text(format!(" {name}"), Tone::Muted))
}

fn headline(c: char) -> Line {
    let facts = Facts::of(c);
    specimen(c)
        .text(format!(" {}", facts.name), Tone::Strong)
        .item(facts.kind, Tone::Plain)
        .item(&facts.script, Tone::Plain)
        .item(facts.width.to_string(), Tone::Plain)
}

fn home(c: char) -> Line {
    let facts = Facts::of(c);
    Line::new()
        .item(format!("Plane {}, {}", facts.plane, facts.plane_name), Tone::Plain)
        .item(facts.block.unwrap_or("no block"), Tone::Plain)
        .item(if facts.plane == 0 { "fits UCS-2" } else { "beyond UCS-2" }, Tone::Plain)
}

/// `2 of 3 in the emoji "woman astronaut"`, where several characters show as one.
fn cluster(bytes: &[u8], offset: Offset, reading: &Reading) -> Option<Line> {
    /// Flags pair up from the start of their run.
    const REACH: usize = 256;
    let units = reading.units_over(bytes, Span::new(offset.back(REACH), offset + REACH)).collect_vec();
    let cluster =
        clusters(&units).find(|cluster| span_of(cluster).contains(offset)).filter(|it| it.len() > 1)?;
    let index = cluster.iter().position(|unit| unit.span.contains(offset))?;
    let text: String = cluster.iter().flat_map(|unit| unit.chars()).collect();
    let line = Line::new().text(format!("{} of {}", index + 1, cluster.len()), Tone::Accent);
    let line = match unicode::emoji_name(&text) {
        Some(name) => line.text(format!(" in the emoji \"{name}\""), Tone::Plain),
        None => line.text(" in ", Tone::Plain).append(flowed(cluster, Symbols::Unicode, |_| Highlight::None)),
    };
    Some(match text.nfc().exactly_one() {
        Ok(composed) => (line.item("composed: ", Tone::Muted).append(specimen(composed)))
            .text(format!(" {}", unicode::name(composed)), Tone::Plain),
        Err(_) => line.item(text.chars().map(|c| format!("{:04X}", u32::from(c))).join(" "), Tone::Muted),
    })
}

/// `Ã§ was ç:  ç → UTF-8 C3 A7 → read as windows-1252 Ã § → saved as C3 83 C2 A7`.
fn history(bytes: &[u8], offset: Offset, mend: &Mend) -> Option<Line> {
    let (span, text) = mend.group_at(bytes, offset).filter(|(_, text)| !text.is_ascii())?;
    let mishaps = mend.replay(&text)?;
    let start = (Line::new().text(&mishaps.last()?.text, Tone::Warning).label(" was ", Tone::Plain))
        .text(&text, Tone::Good)
        .label(":  ", Tone::Plain)
        .text(&text, Tone::Strong);
    let line = mishaps.iter().fold(start, |line, mishap| {
        line.label(format!(" → {} ", mishap.writer), Tone::Muted)
            .label(hex(&mishap.bytes), Tone::Plain)
            .label(format!(" → read as {} ", mishap.reader), Tone::Muted)
            .text(mishap.text.chars().join(" "), Tone::Strong)
    });
    Some(line.label(" → saved as ", Tone::Muted).label(hex(span.of(bytes)), Tone::Plain))
}

fn own_bytes(mut line: Line, encoding: Encoding, unit: Unit, bytes: &[u8]) -> Line {
    let code = unit.span.of(bytes);
    if let Some((before, after)) = encoding.shared_bits(bytes, unit) {
        let shares = [(before, "from the byte before"), (after, "of the last byte start the next")];
        for (count, words) in shares.into_iter().filter(|share| share.0 > 0) {
            line = line.item(format!("{count} bits {words}"), Tone::Note);
        }
    } else if code.len() == 2 && encoding.code_unit_len() == 1 && !unit.char().is_some_and(|c| c.is_ascii()) {
        line = line.text(": lead and trail", Tone::Plain);
    }
    if let UnitKind::Pair(_, accent) = unit.kind {
        line = line.separated(Tone::Muted).text("with ", Tone::Plain).append(specimen(accent));
    }
    match encoding.zone(code) {
        Some(zone) => line.item(zone.name, if zone.extension.is_some() { Tone::Note } else { Tone::Plain }),
        None => line,
    }
}

fn other_reading(encoding: Encoding, unit: Unit) -> Line {
    let line = Line::new().text(encoding.name(), Tone::Muted);
    match unit.kind {
        UnitKind::Char(c) | UnitKind::Pair(c, _) => line.text(" reads ", Tone::Muted).append(specimen(c)),
        UnitKind::Shift(mode) => line.text(format!(" shifts to {mode}"), Tone::Muted),
        UnitKind::Fault(fault) => Line::new().text(format!("not {encoding}: {}", fault.label()), Tone::Muted),
    }
}

fn forms(c: char) -> [Vec<Line>; 2] {
    let mut buffer = [0; 4];
    let utf8 = c.encode_utf8(&mut buffer).as_bytes();
    let value = u32::from(c);
    let utf16 = match *c.encode_utf16(&mut [0; 2]) {
        [high, low] => {
            let rest = value - 0x1_0000;
            let sum =
                format!("  {value:X}-10000={rest:05X} → D800+{:03X}, DC00+{:03X}", rest >> 10, rest & 0x3FF);
            labelled("UTF-16").text(format!("{high:04X} {low:04X}"), Tone::Plain).label(sum, Tone::Muted)
        }
        _ => labelled("UTF-16").text(format!("{value:04X}"), Tone::Plain),
    };
    [
        vec![labelled("UTF-8").text(hex(utf8), Tone::Plain).append(bits(utf8))],
        vec![utf16, Line::new().text("UTF-32 ", Tone::Muted).text(format!("{value:08X}"), Tone::Plain)],
    ]
}

/// Each byte's marker bits, then the bits that belong to the code point.
fn bits(utf8: &[u8]) -> Line {
    utf8.iter().fold(Line::new().label(" ", Tone::Plain), |line, byte| {
        let digits = format!("{byte:08b}");
        let (marker, payload) = digits.split_at((byte.leading_ones() as usize + 1).min(8));
        let dot = if payload.is_empty() { "" } else { "·" };
        line.label(format!(" {marker}{dot}"), Tone::Muted).label(payload, Tone::Note)
    })
}

fn written(c: char, encoding: Encoding) -> Line {
    let name = Line::new().text(format!("{encoding} "), Tone::Muted);
    match encoding.encode_char(c) {
        Some(code) => name.text(hex(&code), Tone::Plain),
        None => name.text("lacks it", Tone::Muted),
    }
}

fn in_common_encodings(c: char, except: Option<Encoding>) -> Vec<Line> {
    let holds =
        |encoding: &Encoding| !c.is_ascii() && Some(*encoding) != except && encoding.encode_char(c).is_some();
    COMMON.into_iter().filter(holds).map(|encoding| written(c, encoding)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn text(details: &Details) -> Vec<String> {
        details.rows(78, 9, Symbols::Unicode).iter().map(Line::to_string).collect()
    }

    #[test]
    fn a_character_above_the_bmp_shows_its_surrogate_arithmetic() {
        let expected = [
            "🀄 U+1F004 MAHJONG TILE RED DRAGON · symbol · Common · wide",
            "Plane 1, Supplementary Multilingual · Mahjong Tiles · beyond UCS-2",
            "UTF-8 F0 9F 80 84  11110·000 10·011111 10·000000 10·000100",
            "UTF-16 D83C DC04  1F004-10000=0F004 → D800+03C, DC00+004   UTF-32 0001F004",
        ];
        assert_eq!(text(&Details::of_char('🀄')), expected);
    }

    #[test]
    fn a_bad_byte_says_why_and_what_it_might_be() {
        let expected = [
            "× Not valid UTF-8",
            "Stray continuation: no lead byte comes before it",
            "UTF-8 A9  10101001",
            "windows-1252 reads © U+00A9",
        ];
        assert_eq!(text(&Details::at(b"a\xA9", Offset(1), &[Encoding::UTF_8.into()], 0, None)), expected);
    }
}
