//! `F`: preview the fix, and write it only on a yes.

use crate::{
    analysis::Analysis,
    rewrite::fix::{self, Fate},
    settings::Settings,
    source::replace::Backups,
    tui::state::{Inspector, Offer, TaskResult, Topic},
    typed::counted,
    unicode::visible_path,
};

const LISTED_PER_CODE: usize = 50;

fn chosen(file: &Analysis, guesses: bool) -> Analysis {
    file.with_settings(|it| {
        (it.guesses, it.codes, it.listed_per_code) = (guesses, Settings::default().codes, LISTED_PER_CODE);
    })
}

impl Inspector {
    /// Unless `guesses` says, they are previewed only where there is no certain fix.
    pub(super) fn plan_fix(&mut self, guesses: Option<bool>) {
        let Some(stamp) = self.knowledge.stamp else {
            return self.say("Only a file can be fixed in place. Save this input first.");
        };
        let analysis = self.knowledge.analysis.clone();
        self.start_task("Planning the fix", move |_, progress| {
            let file = analysis.wait();
            let plan_with = |guesses| fix::plan(&chosen(file, guesses), progress);
            let mut takes_guesses = guesses.unwrap_or(false);
            let mut plan = plan_with(takes_guesses);
            if guesses.is_none() && plan.count(Fate::Mended) == 0 && plan.count(Fate::NeedsGuesses) > 0 {
                (takes_guesses, plan) = (true, plan_with(true));
            }
            if plan.items.is_empty() {
                return TaskResult::Missed("There are no errors or warnings to fix.".to_owned());
            }
            let offer = Offer {
                target: (plan.count(Fate::Mended) > 0 && plan.obstacle.is_none())
                    .then(|| (chosen(file, takes_guesses), stamp)),
                takes_guesses,
                has_guesses: takes_guesses || plan.count(Fate::NeedsGuesses) > 0,
                plan,
            };
            TaskResult::Opened(Topic::Fix(offer.into()))
        });
    }

    pub(super) fn write_fix(&mut self, offer: Offer) {
        let Some((file, stamp)) = offer.target else { return };
        let (name, backups) = (self.document.name.clone(), self.context.backups.clone());
        self.start_task("Writing", move |_, progress| {
            match fix::apply(&file, stamp, Some(&Backups::default()), progress) {
                Ok((plan, backup)) => {
                    let kept = backup.map(|backup| format!("{name} as it was: {}", visible_path(&backup)));
                    backups.lock().expect("a panic ends the program").extend(kept);
                    let fixed = counted(plan.count(Fate::Mended), "finding");
                    TaskResult::Written(format!("Fixed {fixed}. The backup's path is printed when you quit."))
                }
                Err(error) => TaskResult::Missed(format!("The file was left as it is: {error}.")),
            }
        });
        self.task.is_write = true;
    }
}
