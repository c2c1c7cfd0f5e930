//! Finding where a unit starts without decoding from byte 0.

use super::{Boundary, Encoding, Mode, Unit, family::ByteFamily, utf8};
use crate::span::Offset;

impl Encoding {
    /// The start of the unit that holds `offset`, exactly as decoding from byte 0 finds it. At or past the
    /// end, the end.
    ///
    /// This may read all the way back to byte 0: in unbroken CJK text, or in ISO-2022-JP with no escape.
    pub fn boundary_at(self, bytes: &[u8], offset: Offset) -> Boundary {
        self.boundary_near(bytes, offset, offset.0).unwrap_or_default()
    }

    /// The same as [`Self::boundary_at`], unless that needs more than `reach` bytes of looking back.
    pub fn boundary_near(self, bytes: &[u8], offset: Offset, reach: usize) -> Option<Boundary> {
        let Some(last) = bytes.len().checked_sub(1) else { return Some(Boundary::START) };
        let inside = offset.0.min(last);
        let floor = inside.saturating_sub(reach);
        let restart = match self.family() {
            ByteFamily::Utf8 => Boundary::at(Offset(utf8::restart_point(bytes, inside))),
            ByteFamily::Wide(form) => Boundary::at(Offset(form.restart_point(bytes, inside))),
            ByteFamily::SingleByte(_) => Boundary::at(Offset(inside)),
            ByteFamily::DoubleByte(scheme) => {
                Boundary::at(Offset(scheme.restart_point(bytes, inside, floor)?))
            }
            ByteFamily::Shifted(shifting) => shifting.restart_point(bytes, inside, floor)?,
        };
        Some(self.boundary_after(bytes, restart, offset))
    }

    /// The same as [`Self::boundary_at`]. It looks back no further than `known`, if that comes first, so a walk
    /// through unbroken text stays linear.
    pub fn boundary_from(self, bytes: &[u8], known: Boundary, offset: Offset) -> Boundary {
        let known = if known.offset <= offset { known } else { Boundary::START };
        if known.mode != Mode::INITIAL {
            return self.boundary_after(bytes, known, offset);
        }
        let found = self.boundary_at(known.offset.rest(bytes), Offset(offset - known.offset));
        Boundary { offset: known.offset + found.offset.0, ..found }
    }

    /// The boundary at `offset`, where a unit is known to start. Only the mode is sought, back to `known`.
    pub fn resume(self, bytes: &[u8], known: Boundary, offset: Offset) -> Boundary {
        let near = self.has_shifts().then(|| self.boundary_near(bytes, offset, offset - known.offset));
        match near {
            Some(Some(boundary)) => boundary,
            // Only ISO-2022-JP can restart at every shift, so only there does finding none leave the mode as it was.
            Some(None) if self != Self::ISO_2022_JP => self.boundary_after(bytes, known, offset),
            _ => Boundary { offset, ..known },
        }
    }

    /// For a character in UTF-7's base64: how many of its bits lie in the byte before its unit, and how many bits
    /// of its unit's last byte belong to the next character.
    pub fn shared_bits(self, bytes: &[u8], unit: Unit) -> Option<(u8, u8)> {
        const REACH: usize = 64 << 10;
        let start = (self == Self::UTF_7).then(|| self.boundary_near(bytes, unit.span.start, REACH))??;
        let mut units = self.units_from(bytes, start);
        units.next();
        let after = units.boundary().mode;
        let goes_on = units.next().is_some() && units.boundary().mode != Mode::INITIAL;
        (after != Mode::INITIAL).then_some((start.mode.carry.0, if goes_on { after.carry.0 } else { 0 }))
    }

    /// The start of the unit that holds `offset`, by decoding forward from a known boundary.
    pub fn boundary_after(self, bytes: &[u8], known: Boundary, offset: Offset) -> Boundary {
        let mut units = self.units_from(bytes, known);
        loop {
            let start = units.boundary();
            if units.next().is_none_or(|unit| unit.span.end > offset) {
                return start;
            }
        }
    }
}
