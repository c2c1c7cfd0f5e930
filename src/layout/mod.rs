//! Rows, details and previews as styled cells, shared by both front ends.

mod ansi;
mod cell;
mod details;
pub mod explanation;
mod flow;
mod line;
mod reading;
mod rows;
mod slots;
mod style;

pub use ansi::{Ansi, write_ansi};
pub use cell::{Canvas, Cell, Shape, Symbols};
pub use details::{Details, hex};
pub use flow::{TextRows, flow, preview};
pub use line::Line;
pub use reading::Reading;
pub use rows::{Grid, Pane, RowBlock};
pub use style::{Highlight, Style, Theme, Tone};
