//! Reading names that belong together. They are judged as the lines of one file, so that evidence adds up.

use std::{convert::Infallible, ops::ControlFlow::Continue};

use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;

use super::problem::{Garbled, Misspelling, Obstacle};
use crate::{
    analysis::Analysis,
    codec::Encoding,
    detect::{self, Hints},
    findings::{Code, Substitute},
    language,
    progress::Progress,
    scan,
    settings::Settings,
    source::Source,
    span::{Offset, Span},
    unicode::Look,
};

/// A wrong name hides a file, and a name gives little evidence. So it takes more than `convert` asks for.
const SURE_OF_NAMES: f32 = 0.95;

/// In nats: one program wrote nearly every zip, where a folder often has names from two.
const UNMARKED_HEAD_START: f32 = 6.0;

/// Windows writes a zip's names in its DOS page, which is rare in files. The odds are against windows-1252's.
const ZIP_PAGES: [(&str, f32); 5] =
    [("IBM437", 2.0), ("IBM850", 2.0), ("IBM852", 0.5), ("IBM857", 0.2), ("IBM866", 0.5)];

/// One name, or one part of a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    pub bytes: &'a [u8],
    /// It is in a zip and lacks the UTF-8 flag, so it was most likely written as the other such names were.
    pub is_unmarked: bool,
}

/// What is wrong with each name. `context` is legacy names from nearby, which count only as evidence.
pub fn judge(names: &[Name], context: &[&[u8]], settings: &Settings) -> Vec<Option<Garbled>> {
    let mut verdicts = legacy(names, context, settings);
    let texts = names.iter().zip(&verdicts).map(|(name, verdict)| match verdict {
        None => str::from_utf8(name.bytes).ok().filter(|text| !text.is_ascii()),
        Some(_) => None,
    });
    let (places, texts): (Vec<_>, Vec<_>) =
        texts.enumerate().filter_map(|(place, text)| Some((place, text?))).unzip();
    for (place, verdict) in places.into_iter().zip(mojibake(&texts, settings)) {
        verdicts[place] = verdict;
    }
    for garbled in verdicts.iter_mut().flatten().filter(|garbled| !is_safe(&garbled.new)) {
        garbled.obstacle = garbled.obstacle.or(Some(Obstacle::Unsafe));
    }
    verdicts
}

fn as_lines<'a>(names: impl Iterator<Item = &'a [u8]>) -> Vec<u8> {
    // A control byte would make the lines binary data, or end one early.
    let bytes = names.flat_map(|name| name.iter().map(|&byte| byte.max(b' ')).chain([b'\n']));
    bytes.collect()
}

/// The likeliest encoding of some names, and whether it is sure.
fn encoding_of(names: &[&[u8]], hints: &Hints) -> Option<(Encoding, bool)> {
    if let Some(named) = hints.encoding {
        return Some((named, true));
    }
    let lines = as_lines(names.iter().copied());
    let detection = detect::identify(&lines, hints, &Progress::default());
    let is_sure =
        !detection.ambiguous && detection.confidence >= SURE_OF_NAMES && detection.others.is_empty();
    // Any other could give a `/` or a NUL where there was none.
    let best = detection.encoding.filter(|best| best.is_ascii_compatible() && !best.has_shifts())?;
    // What a Windows page reads as `‘` and `…` is `æ` and `à` in a DOS page.
    let has_letters = best.decode_lossy(&lines).contains(|c: char| !c.is_ascii() && c.is_alphabetic());
    Some((best, is_sure && has_letters && !may_be_one_character(&lines, best)))
}

/// Big5's 午 is EUC-JP's と, and the commoner of two lone characters is not safe to write.
fn may_be_one_character(lines: &[u8], best: Encoding) -> bool {
    match lines.iter().positions(|byte| !byte.is_ascii()).collect_vec()[..] {
        [_] => !best.is_single_byte(),
        [lead, trail] => trail == lead + 1,
        _ => false,
    }
}

fn legacy(names: &[Name], context: &[&[u8]], settings: &Settings) -> Vec<Option<Garbled>> {
    let mut hints = settings.hints_for(&[]);
    if names.iter().any(|name| name.is_unmarked) {
        hints.usual_encodings = ZIP_PAGES.iter().map(|&(page, odds)| (Encoding::named(page), odds)).collect();
    }
    let is_utf8 = |name: &Name| str::from_utf8(name.bytes).is_ok();
    let invalid = names.iter().filter(|name| !is_utf8(name)).map(|name| name.bytes).collect_vec();
    let shared = match invalid[..] {
        [] => hints.encoding.map(|named| (named, true)),
        _ => encoding_of(&[&invalid, context].concat(), &hints),
    };
    let has_siblings = hints.encoding.is_none() && invalid.len() + context.len() > 1;
    let verdict = |name: &Name| {
        let (mut encoding, mut is_sure) = shared.unwrap_or((Encoding::UTF_8, false));
        if is_utf8(name) {
            if name.bytes.is_ascii() || !is_sure || !passes_for_utf8(name, encoding) {
                return None;
            }
        } else if has_siblings
            && !(is_sure && name.is_unmarked && encoding.first_fault(name.bytes).is_none())
            && let Some((own, is_own_sure)) = dissent(name.bytes, encoding, is_sure, &hints)
        {
            (encoding, is_sure) = (own, is_own_sure);
        }
        let obstacle = match encoding.first_fault(name.bytes) {
            _ if !is_sure => Some(Obstacle::Unsure),
            fault => fault.map(|_| Obstacle::Incomplete),
        };
        let new = encoding.decode_lossy(name.bytes);
        Some(Garbled { old: name.bytes.into(), new, cause: Misspelling::Legacy(encoding), obstacle })
    };
    names.iter().map(verdict).collect()
}

/// A name's own encoding, where the others do not settle it or it plainly came from elsewhere, as in a folder of
/// downloads.
fn dissent(name: &[u8], shared: Encoding, is_shared_sure: bool, hints: &Hints) -> Option<(Encoding, bool)> {
    const PLAINLY: f32 = 0.9999;
    const LEAST_BYTES: usize = 6;
    let (own, is_sure) = encoding_of(&[name], hints)?;
    let Some(as_shared) = shared.decode(name) else { return Some((own, is_sure)) };
    if !is_sure || own.decode(name)? == as_shared {
        return is_sure.then_some((shared, true));
    }
    let between = Hints { only: vec![own, shared], ..hints.clone() };
    let rivals = detect::glance(name, &between).candidates;
    let odds = |encoding| {
        rivals.iter().find(|rival| rival.encoding == encoding).map_or(0.0, |rival| rival.confidence)
    };
    if odds(shared) < 1.0 - PLAINLY {
        // `ñt ñu` is likelier as two hanzi than as Spanish, and is Spanish all the same.
        Some((own, name.iter().filter(|byte| !byte.is_ascii()).count() >= LEAST_BYTES))
    } else {
        (!is_shared_sure).then_some((own, false))
    }
}

/// Whether a name that is valid UTF-8 is in its siblings' `encoding` all the same, as GBK's 图片 is `ͼƬ`.
fn passes_for_utf8(name: &Name, encoding: Encoding) -> bool {
    let Some(text) = encoding.decode(name.bytes).filter(|_| encoding != Encoding::UTF_8) else {
        return false;
    };
    let head_start = if name.is_unmarked { UNMARKED_HEAD_START } else { 0.0 };
    language::generous(&text) + head_start > language::generous(&String::from_utf8_lossy(name.bytes))
}

/// Runs `check`'s search for mojibake over the names.
fn mojibake(names: &[&str], settings: &Settings) -> Vec<Option<Garbled>> {
    if names.is_empty() {
        return Vec::new();
    }
    // macOS decomposes a name after it was garbled.
    let composed = names.iter().map(|name| name.nfc().collect::<String>()).collect_vec();
    let lines = Source::from_bytes(as_lines(composed.iter().map(String::as_bytes)));
    let (encoding, codes) = (Some(Encoding::UTF_8.into()), vec![Code::Mojibake]);
    let settings =
        Settings { encoding, codes, as_text: true, hints: settings.hints.clone(), ..Settings::default() };
    let file = Analysis::new(lines.into(), None, settings.into(), &Progress::default());
    let mut found = Vec::new();
    _ = scan::findings::<Infallible>(&file, &Progress::default(), |finding| {
        found.extend(Some(finding).filter(|finding| finding.code == Code::Mojibake));
        Continue(())
    });
    let (mut found, mut start) = (found.into_iter().peekable(), Offset::START);
    let verdicts = names.iter().zip(&composed).map(|(old, name)| {
        let line = Span::at(start, name.len());
        start = line.end + 1;
        found.peek().filter(|finding| finding.span.start < line.end)?;
        let (mut new, mut copied, mut obstacle) = (String::new(), 0, None);
        while let Some(finding) = found.next_if(|finding| finding.span.start < line.end) {
            match finding.fix.map(|fix| (fix.edit.span, fix.edit.substitute)) {
                Some((span, Substitute::Bytes(mended))) if span.end <= line.end => {
                    new.extend([&name[copied..span.start - line.start], &String::from_utf8_lossy(&mended)]);
                    copied = span.end - line.start;
                }
                _ => obstacle = Some(Obstacle::Incomplete),
            }
        }
        new += &name[copied..];
        if new.matches('\\').count() > name.matches('\\').count() {
            obstacle = Some(Obstacle::Unsafe);
        }
        Some(Garbled { old: old.as_bytes().into(), new, cause: Misspelling::Mojibake, obstacle })
    });
    verdicts.collect()
}

/// Whether this is one name that shows what it is. A backslash may stay, as old zips use it for `/`.
pub fn is_safe(name: &str) -> bool {
    let is_joiner = |c| matches!(c, '\u{200C}' | '\u{200D}' | '\u{FE0F}');
    let is_unsafe = |c| {
        c == '/' || (matches!(Look::of(c), Look::Control | Look::Hidden | Look::Unknown) && !is_joiner(c))
    };
    !name.is_empty() && !name.contains(is_unsafe) && !name.split('\\').any(|part| matches!(part, "." | ".."))
}

/// The places of the names that equal an earlier one once normalised, and not before.
pub fn collisions<'a>(names: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let mut first_spellings = std::collections::HashMap::new();
    let collides = |name: &str| {
        *first_spellings.entry(name.nfc().collect::<String>()).or_insert(name.to_owned()) != name
    };
    names.positions(collides).collect()
}
