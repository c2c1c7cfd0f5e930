//! Rows, details and previews as styled cells, shared by both front ends.

mod ansi;
mod cell;
mod details;
pub mod explanation;
mod flow;
mod glyphs;
mod in_place;
mod line;
mod mend;
mod reading;
mod rows;
mod slots;
mod style;
mod wrap;

pub use ansi::{Ansi, write_ansi};
pub use cell::{Canvas, Cell, Shape, Symbols};
pub use details::{Details, hex, hidden_legend};
pub use flow::{clusters, contrast, flow, flowed, preview, span_of};
pub use glyphs::GlyphColumn;
pub use line::Line;
pub use mend::Mend;
pub use reading::Reading;
pub use rows::{Grid, Pane, RowBlock, print_plain_rows};
pub use style::{Highlight, Style, Theme, Tone};
pub use wrap::{TextRow, TextRows};
