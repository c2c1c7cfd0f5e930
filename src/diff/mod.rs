//! Why two texts differ: in their encodings, in characters that look the same, by mojibake, or in their words.

mod align;
mod blocks;
mod comparison;
mod differences;
mod outline;
mod side;
mod spots;

pub use align::{LONGEST_LINE, MOST_CHANGED_LINES, compare};
pub use comparison::{Comparison, Extract, Hunk, Likeness, LineRun, Spot, Which};
pub use side::Side;
pub use spots::differing;
