//! The names in a zip. They are mended all together or not at all.

use std::{collections::HashMap, path::Path};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::{
    judge::{Name, collisions, is_safe, judge},
    problem::{Garbled, Misspelling, Obstacle},
    zip::{Directory, Member, Renamed, ZipError},
};
use crate::settings::Settings;

/// A JAR or an Office file is a zip too, but there the contents refer to the names.
pub fn is_zip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| {
        extension.eq_ignore_ascii_case("zip") || extension.eq_ignore_ascii_case("cbz")
    })
}

pub struct ZipNames<'a> {
    directory: Directory<'a>,
    /// One for each member.
    verdicts: Vec<Option<Garbled>>,
}

fn parts<'a>(member: &Member<'a>) -> impl Iterator<Item = Name<'a>> + use<'a> {
    let is_unmarked = !member.is_marked_utf8;
    // No multi-byte encoding has 2F inside a character, as Shift_JIS has 5C.
    member.name.split(|&byte| byte == b'/').map(move |bytes| Name { bytes, is_unmarked })
}

impl<'a> ZipNames<'a> {
    /// `None` if the bytes are no zip.
    pub fn read(bytes: &'a [u8], settings: &Settings) -> Option<Result<Self, ZipError>> {
        Some(Directory::read(bytes)?.map(|directory| Self::judged(directory, settings)))
    }

    fn judged(directory: Directory<'a>, settings: &Settings) -> Self {
        // A folder counts once and gets one name, however many members it has.
        let names = directory
            .members
            .iter()
            .flat_map(parts)
            .filter(|name| !name.bytes.is_ascii())
            .unique()
            .collect_vec();
        let by_name: HashMap<_, _> = names.iter().copied().zip(judge(&names, &[], settings)).collect();
        let mut verdicts = directory.members.iter().map(|member| verdict(member, &by_name)).collect_vec();
        let mut holders = HashMap::new();
        let unchanged = directory.members.iter().zip(&verdicts).filter(|(_, verdict)| verdict.is_none());
        holders.extend(unchanged.map(|(member, _)| {
            (String::from_utf8_lossy(member.name).nfc().collect::<String>(), member.name.to_vec())
        }));
        for garbled in verdicts.iter_mut().flatten().filter(|garbled| garbled.obstacle.is_none()) {
            if *holders.entry(garbled.new.nfc().collect()).or_insert_with(|| garbled.old.clone())
                != garbled.old
            {
                garbled.obstacle = Some(Obstacle::Taken);
            }
        }
        Self { directory, verdicts }
    }

    pub fn garbled(&self) -> impl Iterator<Item = &Garbled> {
        self.verdicts.iter().flatten()
    }

    /// The names that equal an earlier one once both are normalised.
    pub fn colliding(&self) -> Vec<String> {
        let names =
            self.directory.members.iter().filter_map(|member| str::from_utf8(member.name).ok()).collect_vec();
        collisions(names.iter().copied()).into_iter().map(|place| names[place].to_owned()).collect()
    }

    pub fn renamed(&self) -> Result<Renamed<'a>, ZipError> {
        if self.garbled().any(|garbled| garbled.obstacle.is_some()) {
            return Err(ZipError::Names);
        }
        self.directory
            .renamed(&self.verdicts.iter().map(|verdict| Some(verdict.as_ref()?.new.as_str())).collect_vec())
    }
}

fn verdict(member: &Member, by_name: &HashMap<Name, Option<Garbled>>) -> Option<Garbled> {
    let garbled_part = |part: Name| by_name.get(&part)?.clone();
    let garbled = parts(member).filter_map(garbled_part).collect_vec();
    let (new, cause, obstacle) = match (member.unicode_name, garbled.first()) {
        _ if member.name.is_ascii() => return None,
        (Some(stated), _) if !member.is_marked_utf8 => {
            let cause = if stated.as_bytes() == member.name {
                Misspelling::Unmarked
            } else {
                Misspelling::LegacyBesideUnicode
            };
            let has_other_parts = stated.split('/').count() != parts(member).count()
                || (stated.contains('\\') && !member.name.contains(&b'\\'));
            (stated.to_owned(), cause, has_other_parts.then_some(Obstacle::Unsafe))
        }
        (_, None) if member.is_marked_utf8 => return None,
        (_, first) => {
            let read = |part: Name| {
                garbled_part(part).map_or_else(|| String::from_utf8_lossy(part.bytes).into(), |it| it.new)
            };
            let obstacle = garbled.iter().find_map(|part| part.obstacle);
            (
                parts(member).map(read).join("/"),
                first.map_or(Misspelling::Unmarked, |part| part.cause),
                obstacle,
            )
        }
    };
    let escapes = !new.strip_suffix('/').unwrap_or(&new).split('/').all(|part| part == "." || is_safe(part));
    Some(Garbled {
        old: member.name.into(),
        new,
        cause,
        obstacle: obstacle.or(escapes.then_some(Obstacle::Unsafe)),
    })
}
