//! Mojibake chains and escape layers: the text that was meant, and how it broke.
//!
//! ```
//! let explanation = mojiscope::recover::explain("Fran%C3%83%C2%A7ois", &Default::default())?;
//! assert_eq!(explanation.text, "François");
//! assert_eq!(explanation.steps[1].description, "UTF-8 was read as windows-1252");
//! # Ok::<(), mojiscope::recover::TooMuch>(())
//! ```
//!
//! For whole files, [`suspects`] picks the few lines worth a look, a [`Finder`] searches them, and
//! [`lost_text`] names what is gone. For pasted text, [`explain`] does all that and peels escapes too.

mod chain;
mod class;
mod coincidence;
mod escapes;
mod explain;
mod finder;
mod gate;
mod judge;
mod lost;
mod misreader;
mod propose;
mod replay;
mod search;
mod undo;
mod weight;

pub use explain::{Alternative, Explanation, Layer, MAX_LEN, TooMuch, explain, explain_bytes};
pub use finder::{Finder, Run};
pub use gate::suspects;
pub use lost::{LossCause, LostText, lost_text};
