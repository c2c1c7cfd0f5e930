//! Decoding and encoding, with the place and the reason of every fault.
//!
//! A [`Unit`] is a byte span that is a character, a shift sequence or a fault. Units tile the input, and
//! everything else in the program reads them, so no two parts can disagree about what the bytes say.
//!
//! ```
//! use mojiscope::{codec::{Encoding, Fault}, span::{Offset, Span}};
//!
//! let sjis: Encoding = "cp932".parse()?;
//! let bytes = sjis.encode("日本")?;
//! assert_eq!(sjis.decode(&bytes).as_deref(), Some("日本"));
//! assert!(sjis.encode("한").is_err(), "nothing is replaced in silence");
//!
//! let cut = sjis.first_fault(&bytes[..3]).unwrap();
//! assert_eq!(cut.span, Span::at(Offset(2), 1));
//! assert_eq!(cut.fault(), Some(Fault::CutShort { have: 1, need: 2 }));
//!
//! // Decoding can start anywhere in a file, even inside a character.
//! let start = sjis.boundary_at(&bytes, Offset(3));
//! assert_eq!(sjis.units_from(&bytes, start).into_text(), "本");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod boundary;
mod chart;
mod decode;
mod dialect;
mod double_byte;
mod encode;
mod encoding;
mod family;
mod iso2022_jp;
mod line_end;
mod mode;
mod names;
#[path = "tables/pages.rs"]
mod pages;
mod respell;
mod seven_bit;
mod shape;
mod shifted;
mod single_byte;
mod table;
mod unit;
mod utf7;
mod utf8;
mod wide;
mod zone;

pub use decode::{Faults, Units};
pub use dialect::Dialect;
pub use encode::{Encoder, Unmappable};
pub use encoding::Encoding;
pub use line_end::LineEnd;
pub use mode::Mode;
pub use names::{Requested, UnknownEncoding};
pub use shape::{
    CodeShape, ascii_len, first_nul_or_shift, is_gap, is_idle_control, plain_shifts, shift_out, shifts_out,
    unreadable_announced,
};
pub use unit::{Boundary, CharBytes, Fault, Unit, UnitKind};
pub use utf8::cesu8_pair;
pub use zone::{Extension, Zone};
