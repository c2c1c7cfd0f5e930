//! A zip's directory, and a copy of the zip with other names. Every byte that does not depend on a name is kept,
//! which is why no library writes it. The layout is that of PKWARE's APPNOTE, section 4.3.

use std::{
    io::{self, Write},
    ops::Range,
};

use itertools::Itertools;

const LOCAL_HEADER: &[u8] = b"PK\x03\x04";
const RECORD: &[u8] = b"PK\x01\x02";
const END: &[u8] = b"PK\x05\x06";
const END_64: &[u8] = b"PK\x06\x06";
const LOCATOR_64: &[u8] = b"PK\x06\x07";

const UTF8_FLAG: usize = 1 << 11;
/// Strong encryption, and an encrypted directory.
const SEALED_FLAGS: usize = 1 << 6 | 1 << 13;
const ZIP64_FIELD: usize = 0x0001;
const UNICODE_NAME_FIELD: usize = 0x7075;
/// In a field of four bytes, this says that ZIP64's field has the value.
const IN_ZIP64: usize = 0xFFFF_FFFF;

/// Why a zip is left as it is.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum ZipError {
    #[error("its directory is damaged, or disagrees with its entries")]
    Damaged,
    #[error("it is one part of a split archive")]
    Split,
    #[error("it is signed, or its encryption covers the names")]
    Sealed,
    #[error("an entry's comment is not UTF-8, and the flag for its name would say that it is")]
    Comment,
    #[error("a symbolic link in it may point to a name that would change")]
    Link,
    #[error("the new names would not fit its format")]
    TooLarge,
    #[error("not all of its names can be mended")]
    Names,
}

use ZipError::Damaged;

/// A little-endian number in the file.
#[derive(Clone, Copy)]
struct Number {
    at: usize,
    len: usize,
    value: usize,
}

fn number(bytes: &[u8], at: usize, len: usize) -> Result<Number, ZipError> {
    let digits = bytes.get(at..).and_then(|rest| rest.get(..len)).ok_or(Damaged)?;
    let value = digits.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte));
    // Nothing in a real file is near this, and sums of such numbers cannot overflow.
    let value = usize::try_from(value).ok().filter(|&value| value < usize::MAX / 8).ok_or(Damaged)?;
    Ok(Number { at, len, value })
}

fn has(bytes: &[u8], at: usize, signature: &[u8]) -> bool {
    bytes.get(at..).is_some_and(|rest| rest.starts_with(signature))
}

/// What a directory record and a local header both have.
struct Header {
    flags: Number,
    name_len: Number,
    extra_len: Number,
    name: Range<usize>,
    extra: Range<usize>,
}

impl Header {
    fn read(bytes: &[u8], flags_at: usize, name_at: usize) -> Result<Self, ZipError> {
        let (name_len, extra_len) = (number(bytes, flags_at + 20, 2)?, number(bytes, flags_at + 22, 2)?);
        let name = name_at..name_at + name_len.value;
        let extra = name.end..name.end + extra_len.value;
        bytes.get(extra.clone()).ok_or(Damaged)?;
        Ok(Self { flags: number(bytes, flags_at, 2)?, name_len, extra_len, name, extra })
    }

    /// The data of the extra field with this `id`.
    fn field(&self, bytes: &[u8], id: usize) -> Option<Range<usize>> {
        let mut at = self.extra.start;
        loop {
            let data = at + 4..at + 4 + number(bytes, at + 2, 2).ok()?.value;
            if data.end > self.extra.end {
                return None;
            } else if number(bytes, at, 2).ok()?.value == id {
                return Some(data);
            }
            at = data.end;
        }
    }

    /// The Unicode field goes, since it repeats the name and holds a checksum of the old one.
    fn renaming(&self, bytes: &[u8], name: &str) -> Result<Vec<Patch>, ZipError> {
        let stale = self
            .field(bytes, UNICODE_NAME_FIELD)
            .map_or(self.extra.end..self.extra.end, |data| data.start - 4..data.end);
        Ok(vec![
            Patch::of(self.flags, self.flags.value | UTF8_FLAG)?,
            Patch::of(self.name_len, name.len())?,
            Patch::of(self.extra_len, self.extra.len() - stale.len())?,
            Patch { old: self.name.clone(), new: name.into() },
            Patch { old: stale, new: Vec::new() },
        ])
    }
}

pub struct Member<'a> {
    pub name: &'a [u8],
    pub is_marked_utf8: bool,
    /// From Info-ZIP's Unicode field, if that is still of this name.
    pub unicode_name: Option<&'a str>,
    header: Header,
    comment: &'a [u8],
    is_link: bool,
    stored_len: usize,
    offset: Number,
}

impl<'a> Member<'a> {
    fn read(bytes: &'a [u8], at: usize) -> Result<Self, ZipError> {
        let header = Header::read(bytes, at + 8, at + 46)?;
        let name = &bytes[header.name.clone()];
        let comment = header.extra.end..header.extra.end + number(bytes, at + 32, 2)?.value;
        let mut wide = header.field(bytes, ZIP64_FIELD).into_iter().flat_map(|data| data.step_by(8));
        let mut widened = |at| match number(bytes, at, 4)? {
            Number { value: IN_ZIP64, .. } => number(bytes, wide.next().ok_or(Damaged)?, 8),
            narrow => Ok(narrow),
        };
        let (_, stored_len, offset) = (widened(at + 24)?, widened(at + 20)?.value, widened(at + 42)?);
        let version_and_checksum = [&[1], &crc32fast::hash(name).to_le_bytes()[..]].concat();
        let unicode_name = header.field(bytes, UNICODE_NAME_FIELD).and_then(|data| {
            str::from_utf8(bytes[data].strip_prefix(&version_and_checksum[..])?)
                .ok()
                .filter(|name| !name.is_empty())
        });
        Ok(Self {
            name,
            is_marked_utf8: header.flags.value & UTF8_FLAG != 0,
            unicode_name,
            comment: bytes.get(comment).ok_or(Damaged)?,
            is_link: number(bytes, at + 40, 2)?.value & 0o170_000 == 0o120_000,
            stored_len,
            offset,
            header,
        })
    }
}

pub struct Directory<'a> {
    pub members: Vec<Member<'a>>,
    bytes: &'a [u8],
    span: Range<usize>,
    /// The length of what was put in front of the zip without a change to its offsets, such as an unpacker.
    prefix: usize,
    /// Where the directory's length is given, and the offsets of what follows the members.
    lens: Vec<Number>,
    offsets: Vec<Number>,
}

impl<'a> Directory<'a> {
    /// Reads only the end of the file. `None` if it is no zip.
    pub fn read(bytes: &'a [u8]) -> Option<Result<Self, ZipError>> {
        let tail = bytes.len().saturating_sub(22 + 0xFFFF);
        let fits = |&end: &usize| {
            number(bytes, end + 20, 2).is_ok_and(|comment| end + 22 + comment.value <= bytes.len())
        };
        let ends = || memchr::memmem::rfind_iter(&bytes[tail..], END).map(|at| tail + at).filter(fits);
        // A comment may quote the signature.
        let sound = ends()
            .take(4)
            .find_map(|end| Self::ending_at(bytes, end).ok().filter(|zip| !zip.members.is_empty()));
        sound.map(Ok).or_else(|| ends().next().map(|end| Self::ending_at(bytes, end))).or(has(
            bytes,
            0,
            LOCAL_HEADER,
        )
        .then_some(Err(Damaged)))
    }

    fn ending_at(bytes: &'a [u8], end: usize) -> Result<Self, ZipError> {
        let (mut lens, mut offsets) = (vec![number(bytes, end + 12, 4)?], vec![number(bytes, end + 16, 4)?]);
        let (mut directory_end, mut disk) = (end, number(bytes, end + 4, 2)?);
        let locator = end.checked_sub(20).filter(|&at| has(bytes, at, LOCATOR_64));
        if let Some(locator) = locator {
            directory_end = locator.checked_sub(56).filter(|&at| has(bytes, at, END_64)).ok_or(Damaged)?;
            disk = number(bytes, directory_end + 16, 4)?;
            lens.insert(0, number(bytes, directory_end + 40, 8)?);
            offsets.insert(0, number(bytes, directory_end + 48, 8)?);
            offsets.push(number(bytes, locator + 8, 8)?);
        }
        if disk.value != 0 {
            return Err(ZipError::Split);
        }
        let start = directory_end.checked_sub(lens[0].value).ok_or(Damaged)?;
        let prefix = start.checked_sub(offsets[0].value).ok_or(Damaged)?;
        let (mut members, mut at) = (Vec::new(), start);
        while at < directory_end && has(bytes, at, RECORD) {
            let member = Member::read(&bytes[..directory_end], at)?;
            at = member.header.extra.end + member.comment.len();
            members.push(member);
        }
        for numbers in [&mut lens, &mut offsets] {
            numbers.retain(|number| number.len == 8 || number.value != IN_ZIP64);
        }
        let span = start..directory_end;
        (at == directory_end).then_some(Self { members, bytes, span, prefix, lens, offsets }).ok_or(Damaged)
    }

    /// The zip with these names, marked as UTF-8, for the members that are given one.
    pub fn renamed(&self, names: &[Option<&str>]) -> Result<Renamed<'a>, ZipError> {
        let (bytes, mut patches, mut end) = (self.bytes, Vec::new(), 0);
        for (member, name) in self.members.iter().zip(names).sorted_by_key(|(member, _)| member.offset.value)
        {
            let start = self.prefix + member.offset.value;
            let local = Header::read(bytes, start + 6, start + 30)?;
            if start < end || !has(bytes, start, LOCAL_HEADER) || bytes[local.name.clone()] != *member.name {
                return Err(Damaged);
            }
            end = local.extra.end + member.stored_len;
            let data = bytes[..self.span.start].get(local.extra.end..end).ok_or(Damaged)?;
            let is_signature = member.name.starts_with(b"META-INF/") && member.name.ends_with(b".SF");
            match name {
                _ if is_signature || member.header.flags.value & SEALED_FLAGS != 0 => {
                    return Err(ZipError::Sealed);
                }
                _ if member.is_link && !data.is_ascii() => return Err(ZipError::Link),
                Some(_) if str::from_utf8(member.comment).is_err() => return Err(ZipError::Comment),
                Some(name) => patches
                    .extend([local.renaming(bytes, name)?, member.header.renaming(bytes, name)?].concat()),
                None => {}
            }
        }
        patches.sort_by_key(|patch| (patch.old.start, patch.old.end));
        // For the end of each patch, that place in the new file.
        let mut ends = vec![(0, 0)];
        for Patch { old, new } in &patches {
            let (old_end, new_end) = ends[ends.len() - 1];
            ends.push((old.end, new_end + (old.start - old_end) + new.len()));
        }
        let moved = |at: usize| {
            let (old_end, new_end) = ends[ends.partition_point(|&(old_end, _)| old_end <= at) - 1];
            new_end + (at - old_end)
        };
        for &offset in self.members.iter().map(|member| &member.offset).chain(&self.offsets) {
            patches.push(Patch::of(
                offset,
                moved(self.prefix + offset.value).checked_sub(self.prefix).ok_or(Damaged)?,
            )?);
        }
        for &len in &self.lens {
            patches.push(Patch::of(len, moved(self.span.end) - moved(self.span.start))?);
        }
        patches.sort_by_key(|patch| (patch.old.start, patch.old.end));
        let are_apart = patches.iter().tuple_windows().all(|(a, b)| a.old.end <= b.old.start);
        are_apart.then_some(Renamed { bytes, patches }).ok_or(Damaged)
    }
}

#[derive(Clone)]
struct Patch {
    old: Range<usize>,
    new: Vec<u8>,
}

impl Patch {
    fn of(number: Number, value: usize) -> Result<Self, ZipError> {
        let digits = (value as u64).to_le_bytes();
        let (new, excess) = digits.split_at(number.len);
        let fits = excess.iter().all(|&byte| byte == 0) && (number.len != 4 || value != IN_ZIP64);
        fits.then(|| Self { old: number.at..number.at + number.len, new: new.into() })
            .ok_or(ZipError::TooLarge)
    }
}

pub struct Renamed<'a> {
    bytes: &'a [u8],
    patches: Vec<Patch>,
}

impl Renamed<'_> {
    pub fn write(&self, out: &mut impl Write) -> io::Result<()> {
        let mut copied = 0;
        for Patch { old, new } in &self.patches {
            out.write_all(&self.bytes[copied..old.start])?;
            out.write_all(new)?;
            copied = old.end;
        }
        out.write_all(&self.bytes[copied..])?;
        out.flush()
    }
}
