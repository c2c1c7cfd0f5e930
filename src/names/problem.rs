//! What is wrong with a name, in words.

use std::fmt;

use crate::{
    codec::Encoding,
    findings::{Code, Finding, Quoting},
    span::Span,
    unicode::{visible, visible_bytes},
};

/// A name that is not plain UTF-8 text.
#[derive(Clone, Debug, PartialEq)]
pub struct Garbled {
    pub old: Vec<u8>,
    /// Its best reading.
    pub new: String,
    pub cause: Misspelling,
    /// Why it must not be given that name.
    pub obstacle: Option<Obstacle>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Misspelling {
    Legacy(Encoding),
    Mojibake,
    /// In a zip: legacy bytes, with the true name in Info-ZIP's Unicode field.
    LegacyBesideUnicode,
    /// In a zip: UTF-8 without the flag that says so.
    Unmarked,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum Obstacle {
    #[error("the reading is unsure; if it is right, name the encoding with -e")]
    Unsure,
    #[error("it cannot be recovered whole")]
    Incomplete,
    #[error("it would hold a separator, `..` or a control")]
    Unsafe,
    #[error("it would be too long")]
    TooLong,
    #[error("that name is taken")]
    Taken,
    #[error("a symbolic link points to it")]
    Linked,
    #[error("it is test data or a backup; name it to change it")]
    Protected,
}

impl fmt::Display for Misspelling {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Legacy(Encoding::UTF_8) => f.write_str("damaged UTF-8"),
            Self::Legacy(encoding) => write!(f, "{encoding}"),
            Self::Mojibake => f.write_str("mojibake"),
            Self::LegacyBesideUnicode => f.write_str("legacy bytes"),
            Self::Unmarked => f.write_str("unmarked UTF-8"),
        }
    }
}

impl Garbled {
    pub fn finding(&self, is_in_zip: bool) -> Finding {
        let Self { old, new, cause, obstacle } = self.clone();
        let problem = move |quoting: Quoting| {
            let entry = quoting.choose(format!("The entry \"{}\"", visible_bytes(&old)), "An entry's name");
            let subject = if is_in_zip { &entry } else { "The name" };
            let (cause, reading) = match (cause, obstacle) {
                (Misspelling::Legacy(encoding), Some(Obstacle::Unsure)) if encoding != Encoding::UTF_8 => {
                    (format!("not UTF-8, perhaps {cause}"), true)
                }
                _ => (cause.to_string(), new.as_bytes() != old),
            };
            let reading = if reading {
                quoting.choose(format!(" for \"{}\"", visible(&new)), "")
            } else {
                String::new()
            };
            let effect = if is_in_zip {
                "some programs unpack it as garbage"
            } else {
                "it shows as garbage, and no search finds it"
            };
            format!("{subject} is {cause}{reading}: {effect}.")
        };
        let remedy = match obstacle {
            None => "`mojiscope fix --names` mends it.".to_owned(),
            Some(obstacle) => format!("`mojiscope fix --names` leaves it, as {obstacle}."),
        };
        Finding::new(Code::GarbledName, Span::default(), problem, remedy)
    }
}

/// The finding for a name that is another's once both are normalised.
pub fn collision(name: String) -> Finding {
    let problem = move |quoting: Quoting| {
        let name = quoting.choose(format!("\"{}\"", visible(&name)), "A name");
        format!("{name} is spelt in two ways that look the same: on macOS one file replaces the other.")
    };
    Finding::new(Code::NameCollision, Span::default(), problem, "Rename or remove one of them.")
}
