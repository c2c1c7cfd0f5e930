//! Mojibake chains and escape layers: the text that was meant, and how it broke.
//!
//! For whole files, [`suspects`] picks the few lines worth a look, a [`Finder`] searches them, and
//! [`lost_text`] names what is gone. For pasted text, [`explain`] does all that and peels escapes too.

mod chain;
mod chance;
mod escapes;
mod explain;
mod finder;
mod gate;
mod judge;
mod lost;
mod propose;
mod reader;
mod replay;
mod search;
mod shape;
mod undo;

pub use explain::{Alternative, Explanation, MAX_LEN, Refusal, Step, explain, explain_bytes};
pub use finder::{Finder, Run};
pub use gate::suspects;
pub use lost::{Cause, Loss, lost_text};

use crate::{detect::Hints, language};

/// The log-probability of a text that may be in any language, or in several.
fn plausibility(text: &str, hints: &Hints) -> f32 {
    /// What it is worth to be in a language that the user named.
    const FAVOURED: f32 = 3.0;
    let any = language::generous(text);
    if hints.languages.is_empty() {
        return any;
    }
    any.max(language::score(text, hints.languages).log_prob + FAVOURED)
}
