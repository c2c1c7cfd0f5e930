//! The names that a walk meets. They are judged once it is over, since a name needs its neighbours.

use std::{
    io::{self, BufWriter},
    path::{Path, PathBuf},
};

use itertools::Itertools;

use super::{driver::Batch, sighting::Sighting, walk::Entry};
use crate::{
    findings::{Code, Finding, Quoting},
    names::{self, DiskName, Garbled, Obstacle, ZipError, ZipNames},
    settings::Settings,
    source::{
        Source,
        replace::{Draft, ReplaceError, Stamp},
    },
};

#[derive(Debug, thiserror::Error)]
pub enum NamesError {
    #[error(transparent)]
    Zip(#[from] ZipError),
    #[error(transparent)]
    Replace(#[from] ReplaceError),
    #[error("{}", Obstacle::Protected)]
    Protected,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl NamesError {
    /// Whether we chose not to write, as opposed to trying and failing.
    pub const fn is_refusal(&self) -> bool {
        match self {
            Self::Zip(_) | Self::Protected => true,
            Self::Replace(error) => error.is_refusal(),
            Self::Io(_) => false,
        }
    }
}

/// What the walks so far have met.
pub struct NamesMet {
    /// In the order of their paths, so a folder comes before what it holds.
    pub faulty: Vec<DiskName>,
    pub zips: Vec<Sighting>,
}

/// What became of a zip.
pub struct ZipFixed {
    pub garbled: Vec<Garbled>,
    pub quoting: Quoting,
    /// The backup, if one was made.
    pub result: Result<Option<PathBuf>, NamesError>,
}

impl Batch {
    /// The user's settings, with the codes and languages that a team has for `path`. An encoding that the team gives
    /// a file is that of its contents, and says nothing of its name.
    pub fn name_settings(&self, path: &Path) -> Settings {
        let mut settings = Settings::clone(&self.settings);
        if let Ok(team) = self.settings_for(path, &[]) {
            (settings.codes, settings.hints.languages) = (team.codes.clone(), team.hints.languages);
        }
        settings
    }

    pub fn names_met(&self) -> NamesMet {
        let is_wanted = |seen: &Sighting| {
            let is_excluded = self.settings.as_found
                && self.excludes.as_found(Entry::named(&seen.path)).is_none_or(|entry| !entry.is_wanted());
            (!seen.is_ignored || self.settings.no_ignore) && !is_excluded
        };
        let seen = self
            .sightings
            .take()
            .into_iter()
            .filter(is_wanted)
            .unique_by(|seen| seen.path.clone())
            .collect_vec();
        let paths = |seen: &[&Sighting], is_wanted: fn(&Sighting) -> bool| {
            seen.iter().filter(|seen| is_wanted(seen)).map(|seen| seen.path.clone()).collect_vec()
        };
        let links = paths(&seen.iter().collect_vec(), |seen| seen.is_link);
        let mut faulty = Vec::new();
        for tree in seen.iter().into_group_map_by(|seen| &seen.root).into_values() {
            faulty.extend(names::judge_paths(
                &paths(&tree, Sighting::has_odd_name),
                &links,
                &self.name_settings(&tree[0].path),
            ));
        }
        faulty.sort_by(|a, b| a.path.cmp(&b.path));
        let protected: std::collections::HashSet<_> =
            seen.iter().filter(|seen| seen.is_protected()).map(|seen| &seen.path).collect();
        for name in faulty.iter_mut().filter(|name| protected.contains(&name.path)) {
            name.garbled.iter_mut().for_each(|garbled| garbled.obstacle = Some(Obstacle::Protected));
        }
        let is_zip = |seen: &Sighting| {
            names::is_zip(&seen.path) && seen.path.is_file() && (!seen.is_link || seen.root.is_none())
        };
        NamesMet { faulty, zips: seen.iter().filter(|seen| is_zip(seen)).cloned().collect() }
    }

    /// The findings about the names met so far, by path. A zip that cannot be read is only a binary file here.
    pub fn name_findings(&self) -> Vec<(PathBuf, Vec<Finding>)> {
        if !self.settings.wants_any(&[Code::GarbledName, Code::NameCollision]) {
            return Vec::new();
        }
        let NamesMet { faulty, zips } = self.names_met();
        let on_disk = faulty.into_iter().map(|DiskName { path, garbled, collides }| {
            let collision = collides
                .then(|| names::collision(path.file_name().unwrap_or_default().display().to_string()));
            (path, garbled.map(|garbled| garbled.finding(false)).into_iter().chain(collision).collect())
        });
        let in_zips = zips.into_iter().filter_map(|Sighting { path, .. }| {
            let source = Source::open(&path).ok()?;
            let zip = ZipNames::read(source.bytes(), &self.name_settings(&path))?.ok()?;
            let garbled = zip.garbled().map(|garbled| garbled.finding(true));
            Some((path, garbled.chain(zip.colliding().into_iter().map(names::collision)).collect()))
        });
        on_disk.chain(in_zips).collect()
    }

    pub fn fix_zip(&self, zip: &Sighting, writes: bool) -> ZipFixed {
        let mut garbled = Vec::new();
        let mut fix = || {
            let (stamp, source) = (Stamp::of(&zip.path)?, Source::open(&zip.path)?);
            let Some(names) = ZipNames::read(source.bytes(), &self.name_settings(&zip.path)).transpose()?
            else {
                return Ok(None);
            };
            garbled.extend(names.garbled().cloned());
            if garbled.is_empty() {
                return Ok(None);
            } else if zip.is_protected() {
                return Err(NamesError::Protected);
            }
            let renamed = names.renamed()?;
            Draft::check(&zip.path)?;
            if !writes {
                return Ok(None);
            }
            let mut draft = Draft::resume(&zip.path, stamp)?;
            renamed.write(&mut BufWriter::with_capacity(1 << 16, &mut draft))?;
            source.verify()?;
            Ok(draft.commit(self.backups())?)
        };
        let result = fix();
        ZipFixed { garbled, quoting: self.quoting(&zip.path), result }
    }

    /// Gives `path` a new last part.
    pub fn rename(&self, path: &Path, name: &str) -> Result<(), NamesError> {
        let from: PathBuf = std::path::absolute(path)?.components().collect();
        let to = from.with_file_name(name);
        self.backups()
            .map(|backups| backups.note_rename(&from, &to))
            .transpose()
            .map_err(ReplaceError::Backup)?;
        Ok(names::rename(&from, &to)?)
    }
}
