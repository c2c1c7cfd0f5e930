//! What is known about the programs that read a file: one table, and the syntax that its rows name.

mod databases;
pub mod declarations;
mod escaping;
mod opening;
pub mod places;
mod protected;
mod reader;
#[cfg(feature = "cli")]
pub mod serialized;
#[cfg(feature = "cli")]
pub mod sql;
mod table;

pub use escaping::Escaping;
pub use opening::{opening, php_tag_offset, shebang};
pub use protected::{is_secret, is_signed, is_test_data};
pub use reader::{BomNeed, Reader, Syntax};
pub use table::reader_of;
