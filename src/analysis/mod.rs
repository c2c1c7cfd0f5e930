//! One analysed file: made once, and used by every command and the inspector.
//!
//! Detection, the grid of chunks and the joining of stretches across it all happen here, so no two commands can
//! disagree about what is in which encoding.

mod claims;
mod file;
pub mod grid;
pub mod lines;
mod literals;
mod raw_data;
mod stretch_map;

mod trail_bytes;

pub use claims::first_beyond_ascii;
pub use file::Analysis;
pub use grid::Chunk;
pub use literals::Spoilt;
pub use stretch_map::StretchMap;
