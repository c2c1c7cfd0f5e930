//! Bytes to units, and the bulk paths that skip or copy what is sound.

use super::{
    Boundary, Encoding, Mode, Unit, UnitKind,
    family::{ByteFamily, CodePage, Scheme, Shifting, WideForm},
    single_byte::{EBCDIC_LF, EBCDIC_NL, PageTable},
    unit::KindAndLen,
    utf8,
};
use crate::span::Span;

/// A family with its table at hand.
#[derive(Clone, Copy)]
enum Decoder {
    Utf8,
    Wide(WideForm),
    SingleByte(&'static PageTable),
    /// EBCDIC, with NL read as LF.
    Lined(&'static PageTable),
    DoubleByte(Scheme),
    Shifted(Shifting),
}

/// The units from a boundary to the end of the input.
#[derive(Clone)]
pub struct Units<'a> {
    decoder: Decoder,
    bytes: &'a [u8],
    next: Boundary,
}

impl<'a> Units<'a> {
    /// Where the next unit starts.
    pub fn boundary(&self) -> Boundary {
        self.next
    }

    /// Only the faults, at the speed of validation.
    pub fn faults(self) -> Faults<'a> {
        Faults(self)
    }

    /// The rest of the text, with one U+FFFD for each fault.
    pub fn into_text(self) -> String {
        let mut text = String::with_capacity(self.rest().len() * 3 / 2);
        for unit in self {
            match unit.kind {
                UnitKind::Char(c) => text.push(c),
                UnitKind::Pair(letter, accent) => text.extend([letter, accent]),
                UnitKind::Shift(_) => {}
                UnitKind::Fault(_) => text.push(char::REPLACEMENT_CHARACTER),
            }
        }
        text
    }

    #[inline(never)]
    fn step(&mut self, rest: &[u8]) -> KindAndLen {
        match self.decoder {
            Decoder::Utf8 => utf8::step(rest),
            Decoder::Wide(form) => form.step(rest),
            Decoder::SingleByte(table) => table.step(rest[0]),
            Decoder::Lined(table) => table.step(if rest[0] == EBCDIC_NL { EBCDIC_LF } else { rest[0] }),
            Decoder::DoubleByte(scheme) => scheme.step(rest),
            Decoder::Shifted(shifting) => {
                let step;
                (step, self.next.mode) = shifting.step(rest, self.next.mode);
                step
            }
        }
    }

    #[inline]
    fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.next.offset.0..).unwrap_or_default()
    }

    fn skip_sound(&mut self) {
        let rest = self.rest();
        self.next.offset += match self.decoder {
            Decoder::Utf8 => utf8::sound_prefix(rest),
            Decoder::Wide(form) => form.sound_prefix(rest),
            Decoder::SingleByte(table) | Decoder::Lined(table) => table.sound_prefix(rest),
            Decoder::DoubleByte(scheme) => scheme.sound_prefix(rest),
            Decoder::Shifted(shifting) if self.next.mode == Mode::INITIAL => shifting.ascii_len(rest),
            Decoder::Shifted(_) => 0,
        };
    }
}

impl Iterator for Units<'_> {
    type Item = Unit;

    /// Left to itself the compiler makes this a call, which takes longer than the look-up in it.
    #[allow(clippy::inline_always)]
    #[inline(always)]
    fn next(&mut self) -> Option<Unit> {
        let rest = self.rest();
        let &first = rest.first()?;
        let (kind, len) = match self.decoder {
            Decoder::SingleByte(table) => table.step(first),
            Decoder::DoubleByte(scheme) => scheme.step(rest),
            Decoder::Wide(WideForm::Utf16(order))
                if let Some(c) = order.read16(rest).and_then(|unit| char::from_u32(unit.into())) =>
            {
                (UnitKind::Char(c), 2)
            }
            _ => self.step(rest),
        };
        let span = Span::at(self.next.offset, len);
        self.next.offset = span.end;
        Some(Unit { span, kind })
    }
}

/// The units that are faults.
pub struct Faults<'a>(Units<'a>);

impl Iterator for Faults<'_> {
    type Item = Unit;

    fn next(&mut self) -> Option<Unit> {
        // Faults come in crowds, and a bulk pass costs more to start than a few units do.
        const UNITS_BETWEEN_SKIPS: usize = 8;
        loop {
            for _ in 0..UNITS_BETWEEN_SKIPS {
                if let unit @ Unit { kind: UnitKind::Fault(_), .. } = self.0.next()? {
                    return Some(unit);
                }
            }
            self.0.skip_sound();
        }
    }
}

impl Encoding {
    pub fn units(self, bytes: &[u8]) -> Units<'_> {
        self.units_from(bytes, Boundary::START)
    }

    /// Spans count from the start of `bytes`, not from the boundary.
    pub fn units_from(self, bytes: &[u8], next: Boundary) -> Units<'_> {
        let decoder = match self.family() {
            ByteFamily::Utf8 => Decoder::Utf8,
            ByteFamily::Wide(form) => Decoder::Wide(form),
            ByteFamily::SingleByte(page) => Decoder::SingleByte(PageTable::of(self, page)),
            ByteFamily::DoubleByte(scheme) => Decoder::DoubleByte(scheme),
            ByteFamily::Shifted(shifting) => Decoder::Shifted(shifting),
        };
        Units { decoder, bytes, next }
    }

    /// The same with EBCDIC's NL read as LF, so that it is not taken for a stray control. For judging and showing.
    pub fn lined_units_from(self, bytes: &[u8], next: Boundary) -> Units<'_> {
        match self.units_from(bytes, next) {
            Units { decoder: Decoder::SingleByte(table), .. } if self.is_ebcdic() => {
                Units { decoder: Decoder::Lined(table), bytes, next }
            }
            units => units,
        }
    }

    pub fn first_fault(self, bytes: &[u8]) -> Option<Unit> {
        self.units(bytes).faults().next()
    }

    /// The text, unless there is a fault. A BOM stays, as U+FEFF.
    pub fn decode(self, bytes: &[u8]) -> Option<String> {
        // Below this, setting up encoding_rs costs more than its speed saves.
        const BULK_FROM: usize = 64;
        self.first_fault(bytes).is_none().then(|| match self.bulk_decoder() {
            Some(decoder) if bytes.len() >= BULK_FROM => {
                decoder.decode_without_bom_handling(bytes).0.into_owned()
            }
            _ => self.decode_lossy(bytes),
        })
    }

    /// The encoding_rs decoder that reads sound input as the units do.
    fn bulk_decoder(self) -> Option<&'static encoding_rs::Encoding> {
        match (self, self.family()) {
            (Self::UTF_16LE, _) => Some(encoding_rs::UTF_16LE),
            (Self::UTF_16BE, _) => Some(encoding_rs::UTF_16BE),
            (_, ByteFamily::Utf8) => Some(encoding_rs::UTF_8),
            (_, ByteFamily::DoubleByte(scheme)) => scheme.backend(),
            (_, ByteFamily::SingleByte(CodePage::Web(decoder))) => Some(decoder),
            _ => None,
        }
    }

    /// The text, with one U+FFFD for each fault.
    pub fn decode_lossy(self, bytes: &[u8]) -> String {
        self.units(bytes).into_text()
    }
}
