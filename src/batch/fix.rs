//! Fixing one file of a batch, unless it is one that a walk must leave alone.

use std::path::PathBuf;

use super::{
    driver::Batch,
    walk::{Entry, Origin},
};
use crate::{
    findings::Quoting,
    progress::Progress,
    rewrite::fix::{self, Fate, FixError, Plan},
    source::replace::{ReplaceError, Stamp},
};

/// What became of a file.
pub enum Fixed {
    Sound,
    /// Planned, or done if writing was asked for.
    Planned {
        plan: Plan,
        quoting: Quoting,
        backup: Option<PathBuf>,
    },
    /// It has this many fixes, and is what the words say.
    LeftAlone(usize, &'static str),
    /// It is ignored and large.
    Unread,
}

impl Batch {
    pub fn fix(&self, entry: &Entry, writes: bool, progress: &Progress) -> Result<Fixed, FixError> {
        let path = &entry.path;
        let leave_alone = |what| {
            let fixes = self.read(entry, |file| {
                let file =
                    file.with_settings(|settings| (settings.guesses, settings.listed_per_code) = (true, 0));
                fix::plan(&file, progress).count(Fate::Mended)
            });
            fixes.map(|fixes| if fixes > 0 { Fixed::LeftAlone(fixes, what) } else { Fixed::Sound })
        };
        match entry.protection() {
            _ if entry.origin == Origin::Special => return Ok(Fixed::Sound),
            _ if entry.is_ignored_and_large() => return Ok(Fixed::Unread),
            // An ignored file that cannot be read is of no concern.
            Some(what) if entry.origin == Origin::Ignored => {
                return Ok(leave_alone(what).unwrap_or(Fixed::Sound));
            }
            Some(what) => return Ok(leave_alone(what)?),
            None => {}
        }
        let is_steered = self.settings.encoding.is_some() || !self.settings.hints.only.is_empty();
        if is_steered
            && entry.origin == Origin::Found
            && self.read(entry, |file| file.in_spite_of_name().is_some())?
        {
            return Ok(leave_alone("not in the encoding that was named")?);
        }
        let stamp = Stamp::of(path)?;
        if !path.is_file() {
            return Err(ReplaceError::NotRegular.into());
        }
        let (plan, backup) = self.read(entry, |file| {
            if writes {
                fix::apply(file, stamp, self.backups(), progress)
            } else {
                Ok((fix::plan(file, progress), None))
            }
        })??;
        Ok(if plan.items.len() + plan.unlisted() == 0 {
            Fixed::Sound
        } else {
            Fixed::Planned { plan, quoting: self.quoting(path), backup }
        })
    }
}
