//! Which encoding some bytes are in, how sure that is, and why.
//!
//! [`detect`] learns a file's encodings from a bounded sample, drawn from where the non-ASCII bytes are.
//! [`stretches`] then reads every byte, and says which of them each line is in.
//!
//! ```
//! use mojiscope::{codec::Encoding, detect, progress::Progress, span::Span};
//!
//! let bytes = b"Zo\xC3\xAB\nd\xE9j\xE0 r\xE9gl\xE9\n";
//! let hints = detect::Hints::default();
//! let detection = detect::detect(bytes, &hints, &Progress::default());
//! assert_eq!(detection.encoding, Some(Encoding::UTF_8));
//!
//! let text: String = detect::stretches(bytes, Span::all(bytes), &detection, &hints)
//!     .map(|stretch| stretch.encoding.decode_lossy(stretch.span.of(bytes)))
//!     .collect();
//! assert_eq!(text, "Zoë\ndéjà réglé\n");
//! ```

mod ascii_words;
mod binary;
mod candidate;
mod damage;
mod decide;
mod detection;
mod ebcdic;
mod evidence;
mod file_language;
mod fitted;
mod fragment;
mod hints;
mod judge;
mod lines;
mod mixture;
mod narrow;
mod priors;
mod rank;
mod relatives;
mod restart;
mod sample;
mod seven_bit;
mod shortlist;
mod spelling;
mod stretches;
mod verdict;
mod weights;
mod wide;
mod wide_or_ebcdic;

pub use binary::BinaryKind;
pub use candidate::{Candidate, SURE, percent};
pub use decide::{detect, glance, identify};
pub use detection::Detection;
pub(crate) use fragment::Fragment;
pub use hints::Hints;
pub use lines::{LineVerdict, lines};
pub(crate) use priors::is_legacy;
pub(crate) use shortlist::{RoughCosts, rough_cost};
pub use stretches::{Stretch, as_plain_utf8, stretches};

/// For the program that fits the weights.
#[doc(hidden)]
pub mod fitting {
    pub use super::{decide::identify_with, fitted::FITTED, weights::Weights};
}
