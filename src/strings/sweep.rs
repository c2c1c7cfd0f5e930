//! The strings of a part of a file, and of all of it.

use std::ops::{ControlFlow, Range};

use itertools::Itertools;

use super::{
    ascii, choice,
    extent::Edge,
    found::{FoundString, Wanted, is_textual},
    framing,
    proposals::Proposals,
};
use crate::{
    codec::{Boundary, Encoding},
    detect, parallel,
    progress::Progress,
    span::{Offset, Span},
};

/// What one thread takes.
const CHUNK_LEN: usize = 128 << 10;
/// How far beyond a part we read. It holds the rest of a string at the edge, and that string's neighbours.
const MARGIN: usize = 3 * choice::NEARBY;
/// Runs of ASCII this near to a sure one are likelier, as the short names in a Java class are.
const BESIDE: usize = 8;
const BESIDE_SURE: f32 = 6.0;
const SURE_ODDS: f32 = 5.0;

/// Hands the wanted strings to `sink` in order. Returns how many runs of ASCII were left out as noise.
pub fn each<B>(
    bytes: &[u8],
    wanted: Wanted,
    progress: &Progress,
    sink: impl FnMut(FoundString) -> ControlFlow<B>,
) -> ControlFlow<B, usize> {
    each_in_chunks(bytes, wanted, CHUNK_LEN, progress, sink)
}

fn each_in_chunks<B>(
    bytes: &[u8],
    wanted: Wanted,
    chunk_len: usize,
    progress: &Progress,
    mut sink: impl FnMut(FoundString) -> ControlFlow<B>,
) -> ControlFlow<B, usize> {
    let starts = (0..bytes.len()).step_by(chunk_len).map(Offset).take_while(|_| !progress.is_cancelled());
    let chunks = starts.map(|start| Span::new(start, start.ahead(chunk_len, bytes)));
    let (mut held, mut left_out) = (None::<FoundString>, 0);
    let mut release = |found: FoundString| match found {
        _ if !wanted.admits(found, bytes) => ControlFlow::Continue(()),
        _ if found.is_noise() && !wanted.with_noise => {
            left_out += 1;
            ControlFlow::Continue(())
        }
        _ => sink(found),
    };
    let search = |chunk| (chunk, candidates(bytes, chunk, wanted));
    parallel::map_in_order(None, chunks, search, |(chunk, strings)| {
        progress.advance(chunk.len());
        for found in strings {
            match held.replace(found) {
                Some(last) if last.span.overlaps(found.span) => {
                    let (first, second) = joined(bytes, last, found);
                    held = second.or(Some(first));
                    second.iter().try_for_each(|_| release(first))?;
                }
                last => last.into_iter().try_for_each(&mut release)?,
            }
        }
        ControlFlow::Continue(())
    })?;
    held.into_iter().try_for_each(&mut release)?;
    ControlFlow::Continue(left_out)
}

/// Two chunks find a string that lies across their edge. If it is longer than the margin, each sees only its own part.
fn joined(bytes: &[u8], last: FoundString, next: FoundString) -> (FoundString, Option<FoundString>) {
    let span = Span::new(last.span.start, last.span.end.max(next.span.end));
    let whole =
        |of: FoundString, span| (FoundString { span, is_ascii: last.is_ascii && next.is_ascii, ..of }, None);
    if last.encoding == next.encoding || (next.is_plain() && last.encoding.is_ascii_compatible()) {
        return whole(last, span);
    }
    if last.is_plain() && next.encoding.is_ascii_compatible() {
        return whole(next, span);
    }
    // They disagree, as on the byte order of Latin text. The first goes on for as long as it reads as text.
    let from = last.encoding.boundary_from(bytes, Boundary::at(last.span.start), last.span.end);
    let units = last.encoding.units_from(bytes, from).take_while(|unit| is_textual(unit.kind));
    let end = units
        .take_while(|unit| unit.span.start < next.span.end)
        .last()
        .map_or(last.span.end, |unit| unit.span.end);
    let (longer, _) = whole(last, Span::new(span.start, end));
    let mut units = next.encoding.units_from(next.span.end.before(bytes), Boundary::at(next.span.start));
    let rest = units.find(|unit| unit.span.start >= end && !next.encoding.has_shifts());
    (longer, rest.map(|unit| FoundString { span: Span::new(unit.span.start, next.span.end), ..next }))
}

/// The strings that overlap `part`, in order. They reach at most [`MARGIN`] beyond it, and the cost is that of the part.
pub fn within(bytes: &[u8], part: Span) -> impl Iterator<Item = FoundString> {
    let wanted = Wanted::default();
    candidates(bytes, part, wanted)
        .into_iter()
        .filter(move |&found| !found.is_noise() && wanted.admits(found, bytes))
}

/// The same, with those that are short or noise.
fn candidates(bytes: &[u8], part: Span, wanted: Wanted) -> Vec<FoundString> {
    let base = part.start.back(MARGIN);
    let window = Span::new(base, part.end.ahead(MARGIN, bytes));
    let window = &if wanted.with_noise { window.of(bytes).into() } else { framing::blanked(bytes, window) };
    let mut proposals = match wanted.encoding {
        Some(named) => Proposals::in_named(window, named),
        None => Proposals::in_any_encoding(window),
    };
    let (mut strings, known) = (choice::choose(&proposals.scored), proposals.scored.len());
    if wanted.encoding.is_none() {
        try_between(window, &strings, &mut proposals);
    }
    if proposals.scored.len() > known {
        strings = choice::choose(&proposals.scored);
    }
    let strings = with_respelt(window, strings, proposals.respelt, wanted);
    let plain = wanted.encoding.unwrap_or(Encoding::US_ASCII);
    let mut strings =
        if plain.is_ascii_compatible() { with_plain(window, strings, plain, wanted) } else { strings };
    strings.retain_mut(|found| {
        found.span = Span::within(base, found.span.range());
        found.span.overlaps(part)
    });
    strings
}

/// Tries the bytes beside each sure string in its encoding. The sieve lets few strings as short as `保存` through.
fn try_between(bytes: &[u8], strings: &[FoundString], proposals: &mut Proposals) {
    const REACH: usize = 96;
    for (index, &FoundString { span, encoding, confidence, .. }) in strings.iter().enumerate() {
        let floor = strings.get(index.wrapping_sub(1)).map_or(Offset::START, |last| last.span.end);
        let ceiling = strings.get(index + 1).map_or(Offset::end_of(bytes), |next| next.span.start);
        let reach = REACH.min(span.start - floor);
        let before = Span::new(span.start - (reach - reach % encoding.code_unit_len()), span.start);
        for gap in [before, Span::new(span.end, ceiling.min(span.end + REACH))] {
            if confidence >= detect::SURE && gap.len() >= 4 && encoding.ascii_len(gap.of(bytes)) < gap.len() {
                proposals.try_terminated(gap.range(), encoding);
            }
        }
    }
}

fn ascii_string(range: Range<usize>, encoding: Encoding, odds: f32) -> FoundString {
    // Most runs are far from doubt, and the exponential would take a tenth of their time.
    let confidence = if odds > 12.0 { 1.0 } else { 1.0 / (1.0 + (-odds).exp()) };
    FoundString { span: Span::within(Offset::START, range), encoding, confidence, is_ascii: true }
}

/// Adds the runs of single ASCII bytes that lie between the strings.
fn with_plain(
    bytes: &[u8],
    strings: Vec<FoundString>,
    encoding: Encoding,
    wanted: Wanted,
) -> Vec<FoundString> {
    let (mut all, mut from) = (Vec::new(), 0);
    for next in strings.into_iter().map(Some).chain([None]) {
        let gap = from..next.map_or(bytes.len(), |next| next.span.start.0);
        let weigh = |run: Range<usize>| {
            let edges = [run.start.wrapping_sub(1), run.end].map(|at| Edge::of_byte(bytes.get(at)));
            (ascii::odds(&bytes[run.clone()], edges), run)
        };
        let runs = ascii::runs(bytes, gap, wanted.min_ascii()).map(weigh).collect_vec();
        for (index, (odds, run)) in runs.iter().enumerate() {
            let is_beside = |other: &(f32, Range<usize>)| {
                other.0 > SURE_ODDS && other.1.start.max(run.start) - other.1.end.min(run.end) <= BESIDE
            };
            let is_helped =
                [index.wrapping_sub(1), index + 1].iter().any(|&at| runs.get(at).is_some_and(is_beside));
            all.push(ascii_string(run.clone(), encoding, odds + if is_helped { BESIDE_SURE } else { 0.0 }));
        }
        all.extend(next);
        from = next.map_or(from, |next| next.span.end.0);
    }
    all
}

/// Adds the ASCII text in UTF-16 and the like that no string has taken.
fn with_respelt(
    bytes: &[u8],
    mut strings: Vec<FoundString>,
    places: Vec<(Range<usize>, Encoding)>,
    wanted: Wanted,
) -> Vec<FoundString> {
    let mut runs = Vec::new();
    for (range, encoding) in places {
        ascii::respelt_runs(bytes, range, encoding, wanted.min_ascii(), |run, odds| {
            let found = ascii_string(run, encoding, odds);
            let next = strings.partition_point(|string| string.span.end <= found.span.start);
            if odds > 0.0 && strings.get(next).is_none_or(|next| !next.span.overlaps(found.span)) {
                runs.push((found, odds));
            }
        });
    }
    // Latin text in UTF-16 also reads one byte off, in the other order.
    runs.sort_by_key(|(found, _)| found.span);
    let merit =
        |(found, odds): &(FoundString, f32)| odds + f32::from(found.encoding.is_little_endian()) / 2.0;
    let best = runs.into_iter().coalesce(|a, b| match a.0.span.overlaps(b.0.span) {
        true if merit(&a) >= merit(&b) => Ok(a),
        true => Ok(b),
        false => Err((a, b)),
    });
    strings.extend(best.map(|(found, _)| found));
    strings.sort_by_key(|found| found.span);
    strings
}

#[cfg(test)]
mod tests {
    use super::*;

    fn found(bytes: &[u8], wanted: Wanted, chunk_len: usize) -> Vec<FoundString> {
        let mut found = Vec::new();
        let _ = each_in_chunks::<()>(bytes, wanted, chunk_len, &Progress::default(), |string| {
            found.push(string);
            ControlFlow::Continue(())
        });
        found
    }

    /// Noise with text in it, of which some is far longer than the margin.
    fn mixture(random: &mut fastrand::Rng) -> Vec<u8> {
        let texts = [
            ("这个问题没有答案", Encoding::GBK),
            ("会議は午後に始まります", Encoding::SHIFT_JIS),
            ("会議は午後に始まります", Encoding::UTF_16LE),
            ("Эта улица ведёт к реке. ", Encoding::WINDOWS_1251),
            ("Эта улица ведёт к реке. ", Encoding::UTF_8),
            ("the weather is fine ", Encoding::US_ASCII),
            ("the weather is fine ", Encoding::UTF_16LE),
        ];
        let mut bytes = Vec::new();
        for (index, (text, encoding)) in texts.into_iter().cycle().take(42).enumerate() {
            bytes.extend((0..random.usize(..3000)).map(|_| random.u8(..)));
            let text = encoding.encode(&text.repeat(if index % 6 == 0 { 900 } else { 1 })).unwrap();
            bytes.extend([&[0; 2], &text[..], &[0; 2]].concat());
        }
        bytes
    }

    #[test]
    fn the_edges_of_the_chunks_change_no_string() {
        let bytes = mixture(&mut fastrand::Rng::with_seed(3));
        let listed = |chunk_len| {
            let strings = found(&bytes, Wanted::default(), chunk_len);
            strings.into_iter().map(|string| (string.span, string.encoding)).collect_vec()
        };
        let whole = listed(bytes.len());
        assert!((42..50).contains(&whole.len()), "{whole:?}");
        for chunk_len in [1001, 4096, 30_000] {
            assert_eq!(listed(chunk_len), whole, "{chunk_len}");
        }
    }

    #[test]
    fn strings_are_in_order_and_sound_in_any_encoding_and_any_bytes() {
        let mut random = fastrand::Rng::with_seed(4);
        let mixture = mixture(&mut random);
        for encoding in Encoding::all().map(Some).chain([None; 60]) {
            let start = random.usize(..mixture.len() - 9000);
            let mut bytes = mixture[start..start + random.usize(..9000)].to_vec();
            for _ in 0..bytes.len() / 100 {
                let piece = random
                    .choice([&b"\0"[..], b"\x1B$B", b"PK\x03\x04", b"\xFF\xFE", b"+AOk", b"\n"])
                    .unwrap();
                let at = random.usize(..bytes.len());
                bytes.splice(at..at, piece.iter().copied());
            }
            bytes.splice(
                ..0,
                random.choice([&b""[..], b"PK\x03\x04", b"ID3\x04\0\0\0\0\0\0TIT2"]).unwrap().iter().copied(),
            );
            let wanted = Wanted { encoding, min_chars: Some(random.usize(1..6)), ..Wanted::default() };
            let strings = found(&bytes, wanted, 2000);
            assert!(strings.is_sorted_by(|a, b| a.span.end <= b.span.start), "{encoding:?}");
            for string in strings {
                let text = string.encoding.decode(string.span.of(&bytes));
                assert!(
                    text.is_some_and(|text| !text.contains(|c: char| c.is_control() && c != '\t')),
                    "{string:?}"
                );
                assert!((0.0..=1.0).contains(&string.confidence), "{string:?}");
            }
        }
    }
}
