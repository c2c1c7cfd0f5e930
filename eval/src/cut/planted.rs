//! Pages of binary data, with a string in them or none.

use std::fs;

use super::{cutter::Cutter, short};
use crate::{charset, languages::Script, sample::Sample};

/// Every Debian system has these, and the weights were fitted to none of them.
const PROGRAMS: [&str; 8] = ["bash", "perl", "tar", "dpkg", "grep", "find", "diff", "gzip"];
/// Wide enough that no planted string is near another.
const PAGE: usize = 4 << 10;
const BARE_PAGE: usize = 64 << 10;

fn noise(cutter: &mut Cutter, len: usize) -> Vec<u8> {
    std::iter::repeat_with(|| cutter.rng.u8(..)).take(len).collect()
}

fn program(cutter: &mut Cutter, len: usize) -> Option<Vec<u8>> {
    let program = fs::read(format!("/usr/bin/{}", cutter.pick(&PROGRAMS)?)).ok()?;
    let start = cutter.rng.choice(0..program.len() / len)? * len;
    Some(program[start..start + len].to_vec())
}

/// The text between NULs, half of the time in Unicode, at an odd or an even offset of noise or of a program.
fn planted(cutter: &mut Cutter, bare: &Sample) -> Option<Sample> {
    let legacy = bare.encodings[0];
    let encoding = cutter.pick(&[legacy, legacy, legacy, "UTF-8", "UTF-16LE", "UTF-16BE"])?;
    let string = [&[0; 2][..], &charset::encode(&bare.text, encoding)?, &[0; 2]].concat();
    let mut page = program(cutter, PAGE).filter(|_| cutter.rng.bool()).unwrap_or_else(|| noise(cutter, PAGE));
    let start = PAGE / 2 + cutter.rng.usize(..16);
    page.splice(start..start, string);
    Some(Sample::new(&bare.language, &[encoding], page, bare.text.clone()))
}

pub fn cjk(cutter: &mut Cutter, count: usize) -> Option<Sample> {
    let bare = short::cjk(cutter, count)?;
    planted(cutter, &bare)
}

pub fn words(cutter: &mut Cutter, count: usize) -> Option<Sample> {
    let language = cutter.language(|language| language.script != Script::Cjk)?;
    let text = cutter.words(language.tag, count)?;
    let bare = short::encoded(language.tag, cutter.pick(language.usual_encodings)?, &text)?;
    planted(cutter, &bare)
}

pub fn bare_noise(cutter: &mut Cutter) -> Sample {
    Sample::new("noise", &[], noise(cutter, BARE_PAGE), String::new())
}

pub fn bare_program(cutter: &mut Cutter) -> Option<Sample> {
    Some(Sample::new("program", &[], program(cutter, BARE_PAGE)?, String::new()))
}
