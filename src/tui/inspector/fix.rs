//! `F`: preview the fix, and write it only on a yes.

use std::path::PathBuf;

use super::{Inspector, errand::Outcome};
use crate::{
    findings::Subject,
    rewrite::fix::{self, Choice, Fate},
    source::replace::{Backups, Stamp},
    tui::panes,
    typed::counted,
    unicode::visible_path,
};

const LISTED_PER_CODE: usize = 50;

/// What a preview lets the user do next.
pub struct Offer {
    /// The file as it was previewed, if there is something to write and nothing in the way.
    target: Option<(PathBuf, Stamp)>,
    pub takes_guesses: bool,
    /// Whether taking or leaving guesses would change the preview.
    pub has_guesses: bool,
}

impl Offer {
    pub fn can_write(&self) -> bool {
        self.target.is_some()
    }
}

fn choice(guesses: bool) -> Choice {
    Choice { guesses, codes: Vec::new(), most_listed: LISTED_PER_CODE }
}

impl Inspector {
    /// Unless `guesses` says, they are previewed only where there is no certain fix.
    pub(super) fn plan_fix(&mut self, guesses: Option<bool>) {
        let Some((path, stamp)) = self.document.path().map(ToOwned::to_owned).zip(self.document.stamp())
        else {
            return self.say("Only a file can be fixed in place. Save this input first.");
        };
        let hints = self.context.settings.hints.clone();
        self.start_errand("Planning the fix", move |bytes, progress| {
            let plan_with =
                |guesses| fix::plan(&Subject::new(bytes, Some(&path), &hints), &choice(guesses), progress);
            let mut takes_guesses = guesses.unwrap_or(false);
            let mut plan = plan_with(takes_guesses);
            if guesses.is_none() && plan.count(Fate::Mended) == 0 && plan.count(Fate::NeedsGuesses) > 0 {
                (takes_guesses, plan) = (true, plan_with(true));
            }
            if plan.items.is_empty() {
                return Outcome::Missed("There are no errors or warnings to fix.".to_owned());
            }
            let offer = Offer {
                target: (plan.count(Fate::Mended) > 0 && plan.obstacle.is_none()).then_some((path, stamp)),
                takes_guesses,
                has_guesses: takes_guesses || plan.count(Fate::NeedsGuesses) > 0,
            };
            Outcome::Planned(panes::fix_preview(&plan), offer)
        });
    }

    pub(super) fn write_fix(&mut self, offer: Offer) {
        let Some((path, stamp)) = offer.target else { return };
        let (hints, backups) = (self.context.settings.hints.clone(), self.context.backups.clone());
        self.start_errand("Writing", move |bytes, progress| {
            let subject = Subject::new(bytes, Some(&path), &hints);
            match fix::apply(
                &subject,
                (&path, stamp),
                &choice(offer.takes_guesses),
                Some(&Backups::default()),
                progress,
            ) {
                Ok((plan, backup)) => {
                    let kept = backup.map(|backup| {
                        format!("{} as it was: {}", visible_path(&path), visible_path(&backup))
                    });
                    backups.lock().expect("a panic ends the program").extend(kept);
                    let fixed = counted(plan.count(Fate::Mended), "finding");
                    Outcome::Written(format!("Fixed {fixed}. The backup's path is printed when you quit."))
                }
                Err(error) => Outcome::Missed(format!("The file was left as it is: {error}.")),
            }
        });
        self.errand.is_write = true;
    }
}
