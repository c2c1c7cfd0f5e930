//! Measures a built mojiscope on public text. `README.md` beside this crate says how to run it.
//!
//! Nothing here uses mojiscope's own code, so a fault in it cannot hide in the right answers too.

pub mod charset;
pub mod cut;
pub mod descent;
pub mod docs;
pub mod groups;
pub mod languages;
pub mod outside;
pub mod sample;
pub mod score;
pub mod tables;
pub mod text;
