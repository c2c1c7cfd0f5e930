//! Which encodings to try on which bytes.

use std::ops::Range;

use itertools::Itertools;

use super::{
    extent::{Edge, Extent, extents, is_nul_and_length},
    found::{is_printable, is_textual},
    odds::{self, EXPECTED, Proposal, prior},
    sieve::{self, Hit},
    weights::Lane,
};
use crate::{
    codec::{self, Encoding, UnitKind, ascii_len},
    detect::{Fragment, RoughCosts, is_legacy},
    language::legacy_encodings,
    span::{Offset, Span},
};

/// An encoding whose characters cost this many nats more than another's is not scored.
const FAR_BEHIND: f32 = 10.0;
/// With these odds on a whole run, the other kind of encoding is not tried.
const DECISIVE: f32 = 25.0;
/// What it costs to cut a run short, if it may be a string as it is.
const CUT: f32 = 6.0;
/// With more bytes outside ASCII than this, valid UTF-8 is not valid by chance.
const BY_CHANCE: usize = 16;

/// Everything in some bytes that may be a string, but for runs of single ASCII bytes.
pub struct Proposals<'a> {
    bytes: &'a [u8],
    pub scored: Vec<Proposal>,
    /// Where there may be ASCII text in an encoding that spells it otherwise, such as UTF-16.
    pub respelt: Vec<(Range<usize>, Encoding)>,
}

impl<'a> Proposals<'a> {
    pub fn in_any_encoding(bytes: &'a [u8]) -> Self {
        let mut proposals = Self { bytes, scored: Vec::new(), respelt: Vec::new() };
        let mut tried = 0;
        sieve::sift(bytes, |hit| match hit.lane {
            Lane::Utf16Le => proposals.try_wide(&hit, Encoding::UTF_16LE),
            Lane::Utf16Be => proposals.try_wide(&hit, Encoding::UTF_16BE),
            Lane::MultiByte | Lane::SingleByte => {
                tried = proposals.try_narrow(&hit, tried);
                tried
            }
        });
        let mut tried = 0;
        for (at, encoding) in codec::shifts_out(bytes) {
            if at >= tried {
                let run =
                    around(tried..bytes.len(), at, |at| is_printable(bytes[at]) || bytes[at] == b'\x1B');
                tried = run.end;
                proposals.try_in(run, encoding, prior(encoding));
            }
        }
        proposals
    }

    /// The sieve knows only the usual encodings, so this decodes everything.
    pub fn in_named(bytes: &'a [u8], encoding: Encoding) -> Self {
        let mut proposals = Self { bytes, scored: Vec::new(), respelt: Vec::new() };
        for start in 0..encoding.code_unit_len().min(bytes.len()) {
            proposals.try_in(start..bytes.len(), encoding, prior(encoding).max(EXPECTED / 2.0));
            proposals
                .respelt
                .extend((!encoding.is_ascii_compatible()).then_some((start..bytes.len(), encoding)));
        }
        proposals
    }

    /// Tries only what has a terminator at each end.
    pub fn try_terminated(&mut self, range: Range<usize>, encoding: Encoding) {
        extents(self.bytes, range, encoding, |extent| {
            if is_terminated(self.bytes, &extent.span.range(), encoding) {
                odds::propose(self.bytes, extent, &[(encoding, prior(encoding))], &mut self.scored);
            }
        });
    }

    fn try_in(&mut self, range: Range<usize>, encoding: Encoding, prior: f32) {
        self.try_alike(range, &[(encoding, prior)]);
    }

    fn try_alike(&mut self, range: Range<usize>, alike: &[(Encoding, f32)]) {
        extents(self.bytes, range, alike[0].0, |extent| {
            odds::propose(self.bytes, extent, alike, &mut self.scored);
            if is_nul_and_length(extent.span.of(self.bytes), extent.encoding) {
                let span = Span::new(extent.span.start + 2, extent.span.end);
                odds::propose(self.bytes, Extent { span, ..extent }, alike, &mut self.scored);
            }
        });
    }

    /// Returns how far it looked.
    fn try_wide(&mut self, hit: &Hit, encoding: Encoding) -> usize {
        let (bytes, first) = (self.bytes, hit.range.start % 2);
        let (units, is_little_endian) = (bytes[first..].as_chunks().0, encoding.is_little_endian());
        let is_inside = |at: usize| {
            let unit =
                if is_little_endian { u16::from_le_bytes(units[at]) } else { u16::from_be_bytes(units[at]) };
            // What is no character is half of one, such as an emoji.
            char::from_u32(unit.into()).is_none_or(|c| is_textual(UnitKind::Char(c)))
        };
        let mut end = hit.range.start;
        while end < hit.range.end {
            let run = around(0..units.len(), end / 2, is_inside);
            let run = 2 * run.start + first..2 * run.end + first;
            end = run.end.max(end + 2);
            if self.is_worth_trying(hit, &run, encoding) {
                self.try_in(run.clone(), encoding, prior(encoding));
                self.respelt.push((run, encoding));
            }
        }
        end
    }

    /// Tries the runs between controls that the hit touches, from `floor` on. Returns how far it got.
    fn try_narrow(&mut self, hit: &Hit, floor: usize) -> usize {
        let (bytes, mut at, mut tried) = (self.bytes, hit.range.start.max(floor), floor);
        while at < hit.range.end {
            let run = around(floor..bytes.len(), at, |at| is_printable(bytes[at]) || !bytes[at].is_ascii());
            if bytes[run.clone()].is_ascii() {
                tried = run.end;
            } else if self.is_worth_trying(hit, &run, Encoding::UTF_8) {
                self.try_run(
                    run.clone(),
                    at..if hit.is_cut { run.end } else { hit.range.end.min(run.end) },
                    hit,
                );
                tried = run.end;
            }
            at = run.end + 1;
        }
        tried
    }

    fn is_worth_trying(&self, hit: &Hit, run: &Range<usize>, encoding: Encoding) -> bool {
        run.len() >= 4 && (hit.is_strong || is_terminated(self.bytes, run, encoding))
    }

    /// `core` is the part of the run that the sieve took for text.
    fn try_run(&mut self, run: Range<usize>, core: Range<usize>, hit: &Hit) {
        let (text, known) = (&self.bytes[run.clone()], self.scored.len());
        let (span, high_bytes) =
            (Span::within(Offset::START, run.clone()), Fragment::whole(text).non_ascii().count());
        let is_utf8 = simdutf8::basic::from_utf8(text).is_ok();
        if is_utf8 && high_bytes > BY_CHANCE {
            return extents(self.bytes, run, Encoding::UTF_8, |Extent { span, encoding, gain }| {
                let is_ascii = span.of(self.bytes).is_ascii();
                self.scored.extend((!is_ascii).then_some(Proposal {
                    span,
                    encoding,
                    odds: gain,
                    text_hash: 0,
                }));
            });
        }
        if is_utf8 || hit.lane == Lane::MultiByte {
            self.try_in(run.clone(), Encoding::UTF_8, prior(Encoding::UTF_8));
        }
        let lanes = sieve::narrow_lanes(&self.bytes[core.start..run.end], hit.lane);
        for &lane in &lanes {
            if !self.scored[known..].iter().any(|one| one.span == span && one.odds > DECISIVE) {
                self.try_legacy(lane, run.clone(), core.start);
            }
        }
        // Most bytes are characters in a legacy encoding, so the noise next to a string with no terminator spoils it.
        let has_noise = match lanes[0] {
            Lane::MultiByte => core != run,
            _ => Fragment::whole(&self.bytes[core.clone()]).non_ascii().count() < high_bytes,
        };
        if hit.is_strong && has_noise && !is_terminated(self.bytes, &run, Encoding::UTF_8) {
            let is_found = self.scored[known..].iter().any(|one| one.odds > 0.0);
            self.try_core(lanes[0], &run, &core, if is_found { CUT } else { 0.0 });
        }
    }

    fn try_core(&mut self, lane: Lane, run: &Range<usize>, core: &Range<usize>, handicap: f32) {
        let known = self.scored.len();
        // The sieve goes by pairs, so it may have left out a byte at either end.
        let (start, end) = (core.start.saturating_sub(1).max(run.start), run.end.min(core.end + 1));
        for range in [core.clone(), start..core.end, core.start..end, start..end].into_iter().unique() {
            self.try_legacy(lane, range, core.start);
            if self.scored.len() == known {
                return;
            }
        }
        self.scored[known..].iter_mut().for_each(|one| one.odds -= handicap);
    }

    fn try_legacy(&mut self, lane: Lane, run: Range<usize>, core: usize) {
        if lane == Lane::MultiByte { self.try_double_byte(run, core) } else { self.try_pages(run, core) }
    }

    fn try_double_byte(&mut self, run: Range<usize>, core: usize) {
        let bytes = self.bytes;
        let read = |from: usize, encoding| {
            let mut found = Vec::new();
            extents(bytes, from..run.end, encoding, |extent| found.push(extent));
            (-found.iter().map(|extent| extent.gain.max(0.0)).sum::<f32>() - prior(encoding), found)
        };
        let readings =
            legacy_encodings().filter(|&one| is_legacy(one) && !one.is_single_byte()).map(|encoding| {
                let (whole, inside) = (read(run.start, encoding), Offset(core - run.start));
                // A stray byte in front of the text would take half of its first character.
                let is_out_of_step = encoding.boundary_at(&bytes[run.clone()], inside).offset != inside;
                let in_step = is_out_of_step.then(|| read(core, encoding));
                in_step.filter(|in_step| in_step.0 < whole.0 - FAR_BEHIND / 4.0).unwrap_or(whole)
            });
        for extent in near_best(readings).flatten() {
            odds::propose(bytes, extent, &[(extent.encoding, prior(extent.encoding))], &mut self.scored);
        }
    }

    fn try_pages(&mut self, run: Range<usize>, core: usize) {
        const GLIMPSED: usize = 32;
        let first_high = |from| Some(from + ascii_len(&self.bytes[from..run.end])).filter(|&at| at < run.end);
        let Some(first) = first_high(core).or_else(|| first_high(run.start)) else { return };
        // A letter before it tells the script. At the start of a longer word, it may itself be noise.
        let from = match self.bytes[first..run.end] {
            [_, 0x80..=0xFF, 0x80..=0xFF, 0x80..=0xFF, ..] => first + 1,
            _ => first - usize::from(first > run.start && self.bytes[first - 1].is_ascii()),
        };
        let glimpse = [Fragment::whole(&self.bytes[from..run.end.min(from + GLIMPSED)])];
        let costs = RoughCosts::of(&glimpse);
        let high_bytes = Fragment::whole(&self.bytes[run.clone()]).non_ascii().collect_vec();
        // A byte or two with no terminators around them cannot make the case for a rare page.
        let (most_readings, allowance) =
            if is_terminated(self.bytes, &run, Encoding::UTF_8) { (8, 5.5) } else { (4, 2.5) };
        let is_possible = |page| prior(page) + allowance + high_bytes.len() as f32 > 0.0;
        let pages =
            legacy_encodings().filter(|&one| one.is_single_byte() && is_possible(one) && is_legacy(one));
        let mut pages =
            near_best(pages.map(|page| (costs.under(page, f32::MAX) - prior(page), page))).collect_vec();
        for _ in 0..most_readings {
            let Some(&page) = pages.first() else { return };
            let text = |page| Fragment::whole(&high_bytes).chars(page);
            let alike = pages.extract_if(.., |other| text(*other).eq(text(page)));
            self.try_alike(run.clone(), &alike.map(|page| (page, prior(page))).collect_vec());
        }
    }
}

fn is_terminated(bytes: &[u8], run: &Range<usize>, encoding: Encoding) -> bool {
    Edge::before(bytes, run.start, encoding).min(Edge::after(bytes, run.end, encoding)) == Edge::Terminator
}

/// Of some choices with their costs, those that are not far behind, the best first.
fn near_best<T>(choices: impl Iterator<Item = (f32, T)>) -> impl Iterator<Item = T> {
    let mut choices = choices.collect_vec();
    let least = choices.iter().fold(f32::MAX, |least, choice| least.min(choice.0));
    choices.retain(|choice| choice.0 <= least + FAR_BEHIND);
    choices.sort_by(|a, b| a.0.total_cmp(&b.0));
    choices.into_iter().map(|choice| choice.1)
}

/// The places on both sides of `at` that are all inside. It is empty if `at` is not.
#[inline]
fn around(within: Range<usize>, at: usize, is_inside: impl Fn(usize) -> bool) -> Range<usize> {
    let end = (at..within.end).find(|&place| !is_inside(place)).unwrap_or(within.end);
    let start = (within.start..at).rfind(|&place| end == at || !is_inside(place));
    start.map_or(within.start, |outside| outside + 1)..end
}
