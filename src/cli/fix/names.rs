//! `mojiscope fix --names`.

use std::{
    io::{self, Write},
    ops::ControlFlow::Continue,
    path::{Path, PathBuf},
};

use anstyle::Style;

use super::listing::{BOLD, NEW, OLD, WAITING};
use crate::{
    batch::{Batch, NamesError, NamesMet, ZipFixed},
    cli::{output, status::Status},
    findings::{Code, Quoting},
    names::Garbled,
    progress::Progress,
    typed::counted,
    unicode::{visible, visible_bytes, visible_path},
};

pub fn run(batch: &Batch, paths: &[PathBuf], writes: bool) -> anyhow::Result<Status> {
    let named = batch.settings.hints_for(&[]).encoding;
    if let Some(named) = named.filter(|named| !named.is_ascii_compatible() || named.has_shifts()) {
        anyhow::bail!("names cannot be in {named}; leave out -e, or give another encoding");
    }
    let mut listing =
        Renames { out: output::stdout(), printed: Ok(()), writes, mended: 0, left: 0, failed: 0 };
    let exists = |entry: &crate::batch::Entry| entry.path.symlink_metadata().map(drop);
    _ = batch.each::<_, io::Error, ()>(paths, &Progress::default(), exists, |path, found| {
        found.unwrap_or_else(|error| listing.fail(&path, &error.into()));
        Continue(())
    });
    let NamesMet { mut faulty, zips } = batch.names_met();
    let is_wanted = |path: &Path| batch.name_settings(path).wants_any(&[Code::GarbledName]);
    faulty.retain(|name| is_wanted(&name.path));
    for zip in zips.into_iter().filter(|zip| is_wanted(&zip.path)) {
        listing.zip(&zip.path, batch.fix_zip(&zip, writes));
    }
    // What a folder holds goes first, while its path is still true.
    let results: Vec<_> = (faulty.iter().rev())
        .filter_map(|name| Some((&name.path, name.garbled.as_ref()?)))
        .map(|(path, garbled)| {
            let is_due = writes && garbled.obstacle.is_none();
            (path, garbled, if is_due { batch.rename(path, &garbled.new) } else { Ok(()) })
        })
        .collect();
    for (path, garbled, result) in results.into_iter().rev() {
        match result {
            Ok(()) => listing.name(&visible_path(path), garbled, true),
            Err(error) => listing.fail(path, &error),
        }
    }
    listing.finish()
}

/// Prints and counts. A reader that has seen enough is no reason to leave a tree half renamed.
struct Renames<W> {
    out: W,
    printed: io::Result<()>,
    writes: bool,
    mended: usize,
    left: usize,
    failed: usize,
}

impl<W: Write> Renames<W> {
    fn print(&mut self, subject: &str, (style, verdict): (Style, &str), rest: &str) {
        if self.printed.is_ok() {
            self.printed = writeln!(self.out, "{BOLD}{subject}{BOLD:#}: {style}{verdict}{style:#}{rest}");
        }
    }

    fn fail(&mut self, path: &Path, error: &NamesError) {
        self.failed += 1;
        Status::report(&anyhow::anyhow!("{}: {error}", visible_path(path)));
    }

    /// `goes_ahead` is false in a zip that is refused as a whole.
    fn name(&mut self, subject: &str, garbled: &Garbled, goes_ahead: bool) {
        let reading = format!("{} ({})", visible(&garbled.new), garbled.cause);
        if let Some(obstacle) = garbled.obstacle {
            self.print(subject, (WAITING, "left"), &format!(", not {reading}: {obstacle}"));
        } else {
            let verdict = if self.writes && goes_ahead { "renamed" } else { "would rename" };
            self.print(subject, (NEW, verdict), &format!(" to {reading}"));
        }
        *(if goes_ahead && garbled.obstacle.is_none() { &mut self.mended } else { &mut self.left }) += 1;
    }

    fn zip(&mut self, path: &Path, ZipFixed { garbled, quoting, result }: ZipFixed) {
        let zip = visible_path(path);
        for name in &garbled {
            let hidden = Garbled { old: "(not shown)".into(), new: "(not shown)".into(), ..*name };
            let name = if quoting == Quoting::Allowed { name } else { &hidden };
            self.name(&format!("{zip}: {}", visible_bytes(&name.old)), name, result.is_ok());
        }
        match result {
            Ok(None) => {}
            Ok(Some(backup)) => {
                self.print(&zip, (Style::new(), "the old content is in "), &visible_path(&backup));
            }
            Err(error) if error.is_refusal() => {
                self.left += usize::from(garbled.is_empty());
                self.print(&zip, (OLD, "not written"), &format!(": {error}"));
            }
            Err(error) => self.fail(path, &error),
        }
    }

    fn finish(mut self) -> anyhow::Result<Status> {
        let mended = counted(self.mended, "name");
        let done = match (self.mended, self.writes) {
            (0, _) if self.left + self.failed == 0 => "No name is garbled.".into(),
            (0, _) => "Nothing was renamed.".into(),
            (_, true) => format!("Mended {mended}."),
            (_, false) => format!("Nothing was renamed; --write mends {mended}."),
        };
        let left = if self.left > 0 { format!(" Left {} alone.", self.left) } else { String::new() };
        let status = match (self.failed, self.left + if self.writes { 0 } else { self.mended }) {
            (0, 0) => Status::Fine,
            (0, _) => Status::Found,
            _ => Status::Failed,
        };
        status.unless_failed(
            self.printed.and_then(|()| writeln!(self.out, "{done}{left}")).and_then(|()| self.out.flush()),
        )
    }
}
