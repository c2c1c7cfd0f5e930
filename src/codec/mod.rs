//! The table of encodings; bytes to units and back; finding a boundary from any offset.
//!
//! A [`Unit`] is a byte span that is a character, a shift sequence or a fault. Units tile the input, and
//! everything else in the program reads them, so no two parts can disagree about what the bytes say.

mod boundary;
mod decode;
mod double_byte;
mod encode;
mod encoding;
mod family;
mod iso2022;
mod line_end;
mod mode;
mod names;
mod pages;
mod shape;
mod single_byte;
mod table;
mod unit;
mod utf8;
mod wide;
mod zone;

pub use decode::{Faults, Units};
pub use encode::{Encoder, Unmappable};
pub use encoding::Encoding;
pub use line_end::LineEnd;
pub use mode::Mode;
pub use names::{Requested, UnknownEncoding};
pub use shape::{
    CodeShape, ascii_len, first_nul_or_shift, is_gap, is_idle_control, shift_out, shifts_out,
    unreadable_announced,
};
pub use unit::{Boundary, CharBytes, Fault, Unit, UnitKind};
pub use utf8::cesu8_pair;
pub use zone::{Extension, Zone};
