//! The search for characters that cannot be seen or pass for others, where they change what a file means.
//!
//! Prose needs curly quotes, and emoji and Persian need joiners, so most count only where the syntax says that a
//! program will read them. The syntax is followed only as far as the last chunk that is not ASCII.

use std::{collections::BTreeMap, sync::Mutex};

use memchr::{memchr_iter, memmem};

use super::{Finding, bidi, disguised, passage::Passage};
use crate::{
    analysis::{Analysis, Chunk},
    codec::{Boundary, Encoding, ascii_len},
    readers::{
        Reader, Syntax,
        places::{Nesting, Place, Places, is_quoted_alone},
        sql::SqlDialect,
    },
    span::{Offset, Span},
    unicode::{Disguise, OddText},
};

/// What is open at each cut of the grid that has been reached.
#[derive(Default)]
pub struct Characters(Mutex<BTreeMap<Offset, (Boundary, Nesting)>>);

impl Characters {
    pub fn examine(&self, file: &Analysis, chunk: &Chunk, found: &mut Vec<Finding>) {
        let bytes = chunk.span.of(file.bytes());
        let has =
            |sign: &str| file.encoding.encode(sign).is_ok_and(|sign| memmem::find(bytes, &sign).is_some());
        let is_code = match file.reader.syntax {
            Syntax::None | Syntax::Table => false,
            Syntax::Markup if file.encoding == Encoding::UTF_8 => memmem::find(bytes, b"=\xE2\x80").is_some(),
            Syntax::Markup => ["=“", "=”", "=„", "=‘", "=’"].into_iter().any(has),
            _ => {
                file.encoding.ascii_len(bytes) < bytes.len() || chunk.start != Boundary::at(chunk.span.start)
            }
        };
        if !is_code && !may_hold_tags(bytes, file.encoding) {
            return;
        }
        let passage = match chunk.plain {
            Some(text) => Passage::verbatim(text, chunk.span.start),
            None => Passage::new(chunk.span.end.before(file.bytes()), file.encoding, chunk.start),
        };
        let text = &*passage.text;
        let mut harmful = payloads(text, file.reader.is_program);
        if is_code {
            if file.reader.syntax != Syntax::Markup {
                let open = bidi::left_open(text).into_iter().filter_map(|at| OddText::single(text, at));
                harmful.extend(open.map(|oddity| (oddity, None)));
            }
            self.with_places(file, chunk, text, |places| in_code(file.reader, text, places, &mut harmful));
        }
        harmful.sort_by_key(|(oddity, _)| oddity.span.start);
        harmful.dedup_by(|next, first| next.0.span.start < first.0.span.end);

        let (mut in_file, mut opener) = (passage.placer(), None);
        for (oddity, place) in harmful {
            let span = in_file(oddity.span.clone());
            let stretch = chunk.stretches.partition_point(|stretch| stretch.span.end <= span.start);
            if chunk.stretches.get(stretch).is_some_and(|stretch| file.is_main(stretch)) {
                // The false quotes of a line are one mistake.
                let is_on_line =
                    |&(at, _): &(usize, Span)| !text[at..oddity.span.start].contains(['\n', '\r']);
                let is_quote = place == Some(Place::FalseQuote);
                let series = opener.filter(|_| is_quote).filter(is_on_line).map_or(span, |(_, first)| first);
                opener = if is_quote { Some((oddity.span.start, series)) } else { opener };
                let finding = disguised::finding(file, oddity, place, span);
                found.push(if is_quote { finding.in_series(series.start) } else { finding });
            }
        }
    }

    /// Follows the syntax from the nearest known cut to the chunk, and then through it.
    fn with_places(&self, file: &Analysis, chunk: &Chunk, text: &str, visit: impl FnOnce(&mut Places)) {
        let syntax = match file.reader.syntax {
            // Only SQL Server's tools save scripts in UTF-16.
            Syntax::Sql
                if file.encoding.code_unit_len() > 1
                    || SqlDialect::of(file.bytes()) == SqlDialect::Standard =>
            {
                Syntax::StandardSql
            }
            own => own,
        };
        // The next chunk's worker must wait for this one's end in any case.
        let mut known = self.0.lock().expect("lexing does not panic");
        let nearest = known.range(..=chunk.span.start).next_back().map(|(_, nearest)| nearest.clone());
        let (from, mut nesting) = nearest.unwrap_or_default();
        for (start, end) in file.cuts(from).take_while(|(start, _)| start.offset < chunk.span.start) {
            known.insert(start.offset, (start, nesting.clone()));
            let earlier = Passage::new(end.before(file.bytes()), file.encoding, start);
            nesting = Places::new(&earlier.text, syntax, nesting).finish();
        }
        known.insert(chunk.span.start, (chunk.start, nesting.clone()));
        let mut places = Places::new(text, syntax, nesting);
        visit(&mut places);
        if chunk.span.end < Offset::end_of(file.bytes()) {
            let end = file.encoding.boundary_from(file.bytes(), chunk.start, chunk.span.end);
            known.insert(chunk.span.end, (end, places.finish()));
        }
    }
}

/// A search for the bytes that all of plane 14's characters share.
fn may_hold_tags(bytes: &[u8], encoding: Encoding) -> bool {
    let [Some(first), Some(last)] = ['\u{E0001}', '\u{E01EF}'].map(|c| encoding.encode_char(c)) else {
        return false;
    };
    let shared: Vec<u8> = first.iter().zip(&last).filter(|(a, b)| a == b).map(|(&byte, _)| byte).collect();
    match encoding {
        Encoding::UTF_8 => memchr::memchr(shared[0], bytes).is_some(),
        _ => memmem::find(bytes, &shared).is_some(),
    }
}

/// Hidden text is no part of any writing, so it counts wherever it is. One tag alone may be a table's entry.
fn payloads(text: &str, is_program: bool) -> Vec<(OddText, Option<Place>)> {
    let (mut found, mut end) = (Vec::new(), 0);
    for at in memchr_iter(0xF3, text.as_bytes()) {
        if let Some(oddity) = (at >= end).then(|| OddText::at(text, at)).flatten() {
            end = oddity.span.end;
            let is_mention = end - at == 4 && (!is_program || is_quoted_alone(&text[..at], &text[end..]));
            found.extend((oddity.disguise == Disguise::Payload && !is_mention).then_some((oddity, None)));
        }
    }
    found
}

fn in_code(reader: &Reader, text: &str, places: &mut Places, harmful: &mut Vec<(OddText, Option<Place>)>) {
    let mut end = 0;
    while let at = end + ascii_len(&text.as_bytes()[end..])
        && at < text.len()
    {
        let (place, place_end) = places.at(at);
        if !place.is_read() {
            end = text.ceil_char_boundary(place_end);
            continue;
        }
        // The ASCII letters on both sides are looked at too, since they may be the intruders in a Cyrillic name.
        end += text[end..at].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
        while end <= at || text[end..].starts_with(|c: char| c.is_ascii_alphabetic()) {
            let oddity = OddText::at(text, end);
            end = oddity.as_ref().map_or(text.ceil_char_boundary(end + 1), |oddity| oddity.span.end);
            harmful.extend(
                oddity.filter(|it| disguised::harms(reader, text, it, place)).map(|it| (it, Some(place))),
            );
        }
    }
}
