//! What is wrong with a file: one file for each family of findings.
//!
//! A rule is a function that returns [`Finding`]s. The [`Examiner`] runs the rules about the whole file once, and
//! the rest on each chunk that it is given.

mod bom;
mod code;
mod damage;
mod declaration;
mod edit;
mod encoding;
mod escape;
mod examiner;
mod finding;
mod form;
mod garbled;
mod invisible;
mod role;
mod script;
mod stretch;
mod subject;

pub use bom::broken_by_bom;
pub use code::{Code, Severity};
pub use edit::{Certainty, Edit, Fix, Replacement};
pub use examiner::Examiner;
pub use finding::{Finding, Quoting};
pub use role::{is_secret, needs_utf8_bom};
pub use subject::Subject;
