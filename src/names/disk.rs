//! Names on disk.

use std::{
    collections::HashSet,
    ffi::OsString,
    io,
    path::{Path, PathBuf},
};

use itertools::Itertools;
use rayon::prelude::*;
use unicode_normalization::UnicodeNormalization;

use super::{
    judge::{Name, collisions, judge},
    problem::{Garbled, Misspelling, Obstacle},
};
use crate::settings::Settings;

const LONGEST_NAME: usize = 255;
/// How many names from other folders are heard where a folder's own do not settle its encoding.
const CONTEXT: usize = 10;

/// What is wrong with the last part of a path.
pub struct DiskName {
    pub path: PathBuf,
    pub garbled: Option<Garbled>,
    /// Another name in its folder is the same once both are normalised.
    pub collides: bool,
}

fn name_of(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// Judges each folder's names together, and gives the faulty ones in the order of their paths. `links` are the
/// symbolic links that a new name could break.
pub fn judge_paths(paths: &[PathBuf], links: &[PathBuf], settings: &Settings) -> Vec<DiskName> {
    if paths.is_empty() {
        return Vec::new();
    }
    let sorted = paths.iter().sorted_by_key(|path| (path.parent(), path.file_name())).dedup().collect_vec();
    let folders = sorted.chunk_by(|a, b| a.parent() == b.parent()).collect_vec();
    let judged = |folder: &[&PathBuf], context: &[&[u8]]| {
        let names = folder.iter().map(|path| Name { bytes: name_of(path), is_unmarked: false }).collect_vec();
        judge(&names, context, settings)
    };
    let alone: Vec<_> = folders.par_iter().map(|folder| judged(folder, &[])).collect();
    let has = |garbled: &Garbled, obstacle| {
        matches!(garbled.cause, Misspelling::Legacy(_)) && garbled.obstacle == obstacle
    };
    let settled = alone.iter().enumerate().flat_map(|(place, verdicts)| {
        verdicts
            .iter()
            .flatten()
            .filter(|garbled| has(garbled, None))
            .map(move |garbled| (place, &garbled.old[..]))
    });
    let settled = settled.collect_vec();
    let targets = links.iter().filter_map(|link| link.read_link().ok()).collect_vec();
    let linked: HashSet<_> = targets.iter().flat_map(|target| target.iter().map(OsString::from)).collect();
    let faulty = folders.par_iter().enumerate().flat_map_iter(|(place, folder)| {
        let verdicts = if !settled.is_empty()
            && alone[place].iter().flatten().any(|it| has(it, Some(Obstacle::Unsure)))
        {
            let nearest = settled.partition_point(|&(other, _)| other < place).saturating_sub(CONTEXT / 2);
            judged(folder, &settled[nearest..].iter().take(CONTEXT).map(|&(_, name)| name).collect_vec())
        } else {
            alone[place].clone()
        };
        with_obstacles(folder, verdicts, &linked)
    });
    faulty.collect::<Vec<_>>().into_iter().sorted_by(|a, b| a.path.cmp(&b.path)).collect()
}

/// Adds what the folder itself puts in the way.
fn with_obstacles(
    folder: &[&PathBuf],
    verdicts: Vec<Option<Garbled>>,
    linked: &HashSet<OsString>,
) -> Vec<DiskName> {
    let texts = folder.iter().map(|path| str::from_utf8(name_of(path)).unwrap_or_default()).collect_vec();
    let colliding = collisions(texts.iter().copied());
    let mut taken: HashSet<String> = texts.iter().map(|text| text.nfc().collect()).collect();
    let names = folder.iter().zip(verdicts).enumerate().map(|(place, (&path, mut garbled))| {
        if let Some(Garbled { new, obstacle: obstacle @ None, .. }) = &mut garbled {
            *obstacle = match () {
                () if new.contains('\\') => Some(Obstacle::Unsafe),
                () if new.len() > LONGEST_NAME => Some(Obstacle::TooLong),
                () if path.with_file_name(&new).symlink_metadata().is_ok() => Some(Obstacle::Taken),
                () if !taken.insert(new.nfc().collect()) => Some(Obstacle::Taken),
                () if path.file_name().is_some_and(|name| linked.contains(name)) => Some(Obstacle::Linked),
                () => None,
            };
        }
        DiskName { path: path.clone(), garbled, collides: colliding.contains(&place) }
    });
    names.filter(|name| name.garbled.is_some() || name.collides).collect()
}

/// Fails if `to` exists, even if it came to a moment ago.
#[cfg(any(target_os = "linux", target_vendor = "apple"))]
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    use rustix::fs::{CWD, RenameFlags, renameat_with};
    Ok(renameat_with(CWD, from, CWD, to, RenameFlags::NOREPLACE)?)
}

/// Fails if `to` exists.
#[cfg(not(any(target_os = "linux", target_vendor = "apple")))]
pub fn rename(from: &Path, to: &Path) -> io::Result<()> {
    if to.symlink_metadata().is_ok() {
        Err(io::ErrorKind::AlreadyExists.into())
    } else {
        std::fs::rename(from, to)
    }
}
