//! A team's rules for its files: `.editorconfig`, `.gitattributes` and `mojiscope.toml`.

mod attributes;
mod config;
mod editorconfig;
mod scope;

pub use config::BadConfig;
pub use scope::Team;
