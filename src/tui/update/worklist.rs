//! Taking and leaving the rows of a work list, and writing those taken.

use itertools::Itertools;

use crate::{
    analysis::Analysis,
    findings::{Certainty, Finding},
    progress::Progress,
    rewrite::fix::{self, FixError, Picked},
    source::replace::{Backups, Stamp},
    tui::{
        keymap::{Action, Intent},
        state::{Chore, Remedy, Screen, Worklist},
    },
};

/// The box of a row ends at this cell.
const BOX_END: usize = 6;

impl Worklist {
    /// Returns whether the key means something here.
    pub(super) fn take_key(&mut self, key: char) -> bool {
        let selected = self.list.selected;
        match key {
            ' ' => self.toggle(|row, _, _| row == selected),
            'a' => self.toggle(|_, chore, file| chore.is_taken || file.shield.is_none()),
            'g' => self.toggle(|_, chore, file| {
                chore.certainty() == Some(Certainty::Guess) && file.shield.is_none()
            }),
            _ => return false,
        }
        true
    }

    /// Returns the row to go to, if one was chosen.
    pub(super) fn handle(&mut self, intent: Intent, screen: Screen) -> Option<usize> {
        let (len, height) = (self.chores.len(), screen.worklist_height());
        let is_chosen = self.list.handle(intent, len, height);
        match intent {
            Intent::Press { x, y } if x < BOX_END && self.list.row_at(y, len, height).is_some() => {
                _ = self.take_key(' ');
            }
            Intent::Press { .. } | Intent::Do(Action::Accept) if is_chosen && len > 0 => {
                return Some(self.list.selected);
            }
            _ => {}
        }
        None
    }

    /// Selects the row of a finding in a file, and takes it if no other is taken.
    pub(super) fn select_finding(&mut self, file: usize, finding: &Finding) {
        if let Some(row) = self.chores.iter().position(|chore| chore.file == file && chore.covers(finding)) {
            self.chores[row].is_taken |= self.taken().next().is_none()
                && self.can_take(&self.chores[row])
                && self.files[file].shield.is_none();
            self.list.selected = row;
        }
    }
}

/// Writes the taken rows of one file.
pub fn write(
    file: &Analysis,
    stamp: Stamp,
    taken: &[Chore],
    backups: &Backups,
    progress: &Progress,
) -> Result<Picked, FixError> {
    let own = taken
        .iter()
        .filter_map(|chore| if let Remedy::Own(edit) = &chore.remedy { Some(edit.clone()) } else { None });
    let by_code = taken.iter().into_group_map_by(|chore| chore.identity().0);
    let is_taken = |finding: &Finding| {
        // The rows of a code are in order, and the one for the rest starts where the last listed one does.
        let rows = by_code.get(&Some(finding.code)).map_or(&[][..], Vec::as_slice);
        let before = &rows[..rows.partition_point(|chore| chore.span().start <= finding.span.start)];
        before.iter().rev().take(2).any(|chore| chore.covers(finding))
    };
    fix::apply_picked(file, stamp, is_taken, &own.collect_vec(), Some(backups), progress)
}
