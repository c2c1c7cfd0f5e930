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
    source::replace::{Backups, ReplaceError, Stamp},
};

/// A larger ignored file is build output or data, and not worth reading only to list it.
const IGNORED_LIMIT: u64 = 1 << 20;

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
        match entry.origin {
            Origin::Special => return Ok(Fixed::Sound),
            Origin::Ignored if path.metadata().is_ok_and(|it| it.len() > IGNORED_LIMIT) => {
                return Ok(Fixed::Unread);
            }
            // An ignored file that cannot be read is of no concern.
            Origin::Ignored => return Ok(leave_alone("ignored").unwrap_or(Fixed::Sound)),
            Origin::Found if entry.is_test_data() => return Ok(leave_alone("test data")?),
            Origin::Found if Backups::holds(path) => return Ok(leave_alone("a backup")?),
            _ => {}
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
