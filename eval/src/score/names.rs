//! Asking `fix --names` about folders and zips.

use std::{
    ffi::OsString,
    fs,
    io::{Cursor, Write},
    path::Path,
    process::Command,
};

use anyhow::Result;
use itertools::Itertools;

use super::answer::{Answer, output_of};
use crate::sample::Sample;

const LOCAL_HEADER: usize = 30;

pub fn ask(binary: &Path, in_zips: bool, samples: &[Sample]) -> Result<Vec<Answer>> {
    let folder = tempfile::tempdir()?;
    let paths =
        (0..samples.len()).map(|index| format!("{index}{}", if in_zips { ".zip" } else { "" })).collect_vec();
    let names = |sample: &Sample| sample.input.split(|&byte| byte == b'\n').map(Vec::from).collect_vec();
    for (path, sample) in paths.iter().zip(samples) {
        (if in_zips { write_zip } else { write_folder })(&folder.path().join(path), names(sample))?;
    }
    output_of(
        Command::new(binary)
            .args(["fix", "--names", "--write", "--no-backup"])
            .args(&paths)
            .current_dir(&folder),
    )?;
    let answers = paths.iter().map(|path| {
        let names = (if in_zips { read_zip } else { read_folder })(&folder.path().join(path))?;
        Ok(Answer { text: Some(String::from_utf8_lossy(&names.join(&b'\n')).into()), ..Answer::default() })
    });
    answers.collect()
}

/// Each file's length is its place in the list.
fn write_folder(path: &Path, names: Vec<Vec<u8>>) -> Result<()> {
    fs::create_dir(path)?;
    for (place, name) in names.into_iter().enumerate() {
        #[cfg(unix)]
        let name: OsString = std::os::unix::ffi::OsStringExt::from_vec(name);
        #[cfg(not(unix))]
        let name: OsString = String::from_utf8(name)?.into();
        fs::write(path.join(name), " ".repeat(place))?;
    }
    Ok(())
}

fn read_folder(path: &Path) -> Result<Vec<Vec<u8>>> {
    let entries = fs::read_dir(path)?.map(|entry| {
        let entry = entry?;
        anyhow::Ok((entry.metadata()?.len(), entry.file_name().into_encoded_bytes()))
    });
    Ok(entries.collect::<Result<Vec<_>>>()?.into_iter().sorted().map(|(_, name)| name).collect())
}

/// A zip of empty files, as Windows wrote them: with no mark of their names' encoding.
fn write_zip(path: &Path, names: Vec<Vec<u8>>) -> Result<()> {
    let (mut members, mut directory) = (Cursor::new(Vec::new()), Vec::new());
    let count = (names.len() as u16).to_le_bytes();
    for name in names {
        let (offset, len) = ((members.position() as u32).to_le_bytes(), (name.len() as u16).to_le_bytes());
        let common = [&[10][..], &[0; 21], &len, &[0; 2]].concat();
        members.write_all(&[&b"PK\x03\x04"[..], &common, &name].concat())?;
        directory.extend([&b"PK\x01\x02\x0A\0"[..], &common, &[0; 10], &offset, &name].concat());
    }
    let [len, start] = [directory.len(), members.get_ref().len()].map(|number| (number as u32).to_le_bytes());
    let end = [&b"PK\x05\x06\0\0\0\0"[..], &count, &count, &len, &start, &[0; 2]].concat();
    Ok(fs::write(path, [members.into_inner(), directory, end].concat())?)
}

fn read_zip(path: &Path) -> Result<Vec<Vec<u8>>> {
    let (zip, mut names) = (fs::read(path)?, Vec::new());
    let mut rest = &zip[..];
    while rest.starts_with(b"PK\x03\x04") {
        let name;
        (name, rest) = rest[LOCAL_HEADER..].split_at(u16::from_le_bytes([rest[26], rest[27]]).into());
        names.push(name.to_vec());
    }
    Ok(names)
}
