//! Finding where a unit starts without decoding from byte 0.

use super::{Boundary, Encoding, iso2022, table::Family, utf8};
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
            Family::Utf8 => Boundary::at(Offset(utf8::restart_point(bytes, inside))),
            Family::Wide(form) => Boundary::at(Offset(form.restart_point(bytes, inside))),
            Family::SingleByte(_) => Boundary::at(Offset(inside)),
            Family::DoubleByte(scheme) => Boundary::at(Offset(scheme.restart_point(bytes, inside, floor)?)),
            Family::Iso2022Jp => iso2022::restart_point(bytes, inside, floor)?,
        };
        Some(self.boundary_after(bytes, restart, offset))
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
