//! The table of encodings; bytes to units and back; finding a boundary from any offset.
//!
//! A [`Unit`] is a byte span that is a character, a shift sequence or a fault. Units tile the input, and
//! everything else in the program reads them, so no two parts can disagree about what the bytes say.

mod boundary;
mod decode;
mod double_byte;
mod encode;
mod encoding;
mod iso2022;
mod line_end;
mod names;
mod single_byte;
mod table;
mod unit;
mod utf8;
mod wide;
mod zone;

pub use decode::{Faults, Units};
pub use encode::{CharBytes, Encoder, Unmappable};
pub use encoding::Encoding;
pub use names::{Requested, UnknownEncoding};
pub use unit::{Boundary, Fault, Mode, Unit, UnitKind};
pub use zone::{Extension, Zone};
