//! Mojibake chains and escape layers: the text that was meant, and how it broke.
//!
//! ```
//! let explanation = mojiscope::recover::explain("Fran%C3%83%C2%A7ois", &Default::default())?;
//! assert_eq!(explanation.text, "François");
//! assert_eq!(explanation.steps[1].description, "UTF-8 was read as windows-1252");
//! # Ok::<(), mojiscope::recover::TooMuch>(())
//! ```
//!
//! For pasted text, [`explain`] peels escapes and undoes misreadings. For a file, a [`Finder`] first learns what
//! befell all of it, and then judges each line in that light:
//!
//! ```
//! let text = "Yarýn sabah yola çýkacaðýz.\nBaþka bir þey yok.\nKapýyý kapat.\n";
//! let finder = mojiscope::recover::Finder::learn(&Default::default(), |visit| visit(text, 0));
//! let runs = finder.examine(text, 0).runs;
//! assert_eq!(runs[2].mended(), Some("Kapıyı"));
//! assert_eq!(runs[2].story(), "windows-1254 was read as windows-1252");
//! ```

mod accents;
mod chain;
mod coincidence;
mod deliberate;
mod escapes;
mod explain;
mod fields;
mod fill;
mod finder;
mod fitted;
mod gate;
mod gist;
mod judge;
mod learn;
mod lesson;
mod link;
mod lost;
mod misreader;
mod propose;
mod replay;
mod run;
mod sample;
mod search;
mod triage;
mod undo;
mod weights;

pub(crate) use chain::in_words;
pub use chain::{Chain, Misreading};
pub use explain::{
    Alternative, Explanation, Layer, MAX_LEN, TooMuch, explain, explain_bytes, has_nul_after_each_letter,
};
pub use finder::{Finder, Garbling, Visit};
pub(crate) use link::{chain_between, undone};
pub use lost::{LossCause, LostText, question_marks};
pub use run::{Flaw, Run};

pub use crate::unicode::{Disguise, OddText};

/// What the fitters in `eval/fit` share with the program.
#[doc(hidden)]
pub mod fitting {
    pub use super::{
        chain::all_misreadings,
        fields::may_separate,
        fitted::{FITTED, IN_USE},
        gate::{CLASSES, ODD, PER_NAT, SLOTS, is_odd, slot, walk},
        lost::MARKS as LOST_MARKS,
        weights::RepairWeights,
    };
}
