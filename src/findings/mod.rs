//! What is wrong with a file: one file for each family of findings.
//!
//! A rule is a function that returns [`Finding`]s. The [`Examiner`] runs the rules about the whole file once, and
//! the rest on each chunk that it is given.

mod bidi;
mod bom;
mod characters;
mod damage;
mod declaration;
mod disguised;
mod edit;
mod encoding;
mod escape;
mod examiner;
mod finding;
mod form;
mod garbled;
mod passage;
mod required;
mod script;
mod silence;
mod syntax;

pub use edit::{Certainty, Edit, Fix, Substitute};
pub use encoding::not_text;
pub use examiner::Examiner;
pub use finding::{Finding, Quoting};

pub use crate::code::{Code, Severity};
