//! What `fix` prints: each change with the line before and after, and a summary.

use std::{
    io::{self, Write},
    path::Path,
};

use anstyle::{AnsiColor, Style};

use crate::{
    batch::Fixed,
    cli::status::Status,
    findings::Quoting,
    rewrite::fix::{Fate, FixError, Item, Plan},
    typed::counted,
    unicode::visible_path,
};

pub const BOLD: Style = Style::new().bold();
pub const OLD: Style = AnsiColor::Red.on_default().bold();
pub const NEW: Style = AnsiColor::Green.on_default().bold();
pub const WAITING: Style = AnsiColor::Yellow.on_default().bold();

#[derive(Default)]
pub struct Listing {
    writes: bool,
    files: usize,
    mended_files: usize,
    mended: usize,
    guesses: usize,
    unfixable: usize,
    left_alone: usize,
    unread: usize,
    refused: usize,
    failed: usize,
}

impl Listing {
    pub fn new(writes: bool) -> Self {
        Self { writes, ..Self::default() }
    }

    pub const fn add_sound(&mut self) {
        self.files += 1;
    }

    pub fn add(
        &mut self,
        out: &mut impl Write,
        path: &Path,
        fixed: &Result<Fixed, FixError>,
    ) -> io::Result<()> {
        let name = visible_path(path);
        self.files += 1;
        match fixed {
            Ok(Fixed::Sound) => Ok(()),
            Ok(Fixed::LeftAlone(count, what)) => {
                self.left_alone += 1;
                let findings = counted(*count, "finding");
                writeln!(
                    out,
                    "{BOLD}{name}{BOLD:#}: left alone, as it is {what}; name it to fix its {findings}"
                )
            }
            Ok(Fixed::Unread) => {
                self.unread += 1;
                Ok(())
            }
            Err(error) if error.is_refusal() => {
                self.refused += 1;
                writeln!(out, "{BOLD}{name}{BOLD:#}: {OLD}not written{OLD:#}: {error}")
            }
            Err(error) => {
                self.failed += 1;
                Status::report(&anyhow::anyhow!("{name}: {error}"));
                Ok(())
            }
            Ok(Fixed::Planned { plan, quoting, backup }) => {
                self.count(plan);
                plan.items.iter().try_for_each(|item| self.item(out, &name, item, *quoting))?;
                if plan.unlisted() > 0 {
                    writeln!(
                        out,
                        "{BOLD}{name}{BOLD:#}: and {}; --show lists them",
                        counted(plan.unlisted(), "more finding")
                    )?;
                }
                if plan.recounted > 0 && plan.obstacle.is_none() {
                    let action = if self.writes { "updated" } else { "would update" };
                    let lengths = counted(plan.recounted, "PHP-serialized length");
                    writeln!(
                        out,
                        "{BOLD}{name}{BOLD:#}: {action} {lengths}; the application must read this text, and connect, in the file's encoding"
                    )?;
                }
                if let Some(obstacle) = &plan.obstacle {
                    writeln!(out, "{BOLD}{name}{BOLD:#}: {OLD}cannot be written{OLD:#}: {obstacle}")?;
                }
                let Some(backup) = backup else { return Ok(()) };
                writeln!(out, "{BOLD}{name}{BOLD:#}: the old content is in {}", visible_path(backup))
            }
        }
    }

    fn count(&mut self, plan: &Plan) {
        if plan.obstacle.is_some() {
            self.refused += 1;
        } else if plan.count(Fate::Mended) > 0 {
            self.mended += plan.count(Fate::Mended);
            self.mended_files += 1;
        }
        self.guesses += plan.count(Fate::NeedsGuesses);
        self.unfixable += plan.count(Fate::NoFix);
    }

    fn item(&self, out: &mut impl Write, name: &str, item: &Item, quoting: Quoting) -> io::Result<()> {
        let Item { finding, fate, position, change } = item;
        let (style, verdict) = match fate {
            Fate::Mended if self.writes => (NEW, "fixed"),
            Fate::Mended => (NEW, "would fix"),
            Fate::NeedsGuesses => (WAITING, "needs --guesses"),
            Fate::NoFix => (OLD, "no fix"),
        };
        let is_done = self.writes && *fate == Fate::Mended;
        let message = if is_done { finding.problem(quoting) } else { finding.message(quoting) };
        writeln!(
            out,
            "{BOLD}{name}:{position}{BOLD:#}: {style}{verdict}{style:#} [{}]: {message}",
            finding.code
        )?;
        let Some((old, new)) = change.as_ref().filter(|_| quoting == Quoting::Allowed) else { return Ok(()) };
        let (before, after) = (&old.before, &old.after);
        writeln!(out, "  {OLD}-{OLD:#} {before}{OLD}{}{OLD:#}{after}", old.culprit)?;
        // Where the excerpt ends inside the place, the new text says for itself that there is more.
        let after = if after == "…" { "" } else { after };
        writeln!(out, "  {NEW}+{NEW:#} {before}{NEW}{new}{NEW:#}{after}")
    }

    pub fn summarize(&self, out: &mut impl Write) -> io::Result<()> {
        let files = |count| counted(count, "file");
        let mended = format!("{} in {}", counted(self.mended, "finding"), files(self.mended_files));
        let mut sentences = vec![match (self.mended, self.writes) {
            (0, _) if self.status() == Status::Fine => {
                format!("Nothing to fix in {}.", files(self.files - self.left_alone - self.unread))
            }
            (0, _) => "Nothing was written.".to_owned(),
            (_, true) => format!("Fixed {mended}."),
            (_, false) => format!("Nothing was written; --write fixes {mended}."),
        }];
        let rest = [
            (self.guesses, format!("--guesses fixes {} more.", self.guesses)),
            (self.unfixable, format!("There is no fix for {}.", counted(self.unfixable, "finding"))),
            (self.refused, format!("{} cannot be written.", files(self.refused))),
            (self.failed, format!("{} failed.", files(self.failed))),
            (self.left_alone, format!("Left {} alone.", files(self.left_alone))),
            (self.unread, format!("Skipped {}.", counted(self.unread, "large ignored file"))),
        ];
        sentences.extend(rest.into_iter().filter(|(count, _)| *count > 0).map(|(_, sentence)| sentence));
        writeln!(out, "{}", sentences.join(" "))
    }

    /// Findings count against a run while they are still in the files.
    pub const fn status(&self) -> Status {
        let pending = if self.writes { 0 } else { self.mended };
        match (self.failed, pending + self.guesses + self.unfixable + self.refused) {
            (0, 0) => Status::Fine,
            (0, _) => Status::Found,
            _ => Status::Failed,
        }
    }
}
