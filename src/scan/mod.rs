//! Work on a whole file: its findings, their report, and search.

mod excerpt;
mod findings;
mod overview;
mod report;
pub mod search;

pub use excerpt::Excerpt;
pub use findings::findings;
pub use overview::Mark;
pub use report::{Counter, Located, Report, report, report_with_overview};
