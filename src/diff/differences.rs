//! Judging pairs of lines, and adding up what they show.

use super::{
    comparison::{Comparison, Extract, Hunk, LineRun, Spot, Which},
    outline::Outlines,
    side::{Side, SideLine},
    spots::{LOST, Ranges, blame, differing, spots},
};
use crate::{
    codec::LineEnd,
    recover::{Chain, chain_between, in_words, undone},
    span::Position,
};

/// After so many pairs of lines in a row that no misreading links, only the chains already met are tried.
const MOST_FAILED_SEARCHES: usize = 200;
/// How many characters of its line a spot keeps on each side, and of itself.
const CONTEXT: usize = 40;

pub struct Differences<'a> {
    sides: [Side<'a>; 2],
    listed_per_kind: usize,
    outlines: Outlines,
    /// The garbled side, and what befell it.
    chains: Vec<(Which, Chain)>,
    failed_searches: usize,
    /// Whether any two lines have ended alike.
    pub has_equal_ends: bool,
    pub found: Comparison,
}

impl<'a> Differences<'a> {
    pub fn new(sides: [Side<'a>; 2], listed_per_kind: usize) -> Self {
        let (outlines, found) = Default::default();
        Self {
            sides,
            listed_per_kind,
            outlines,
            chains: Vec::new(),
            failed_searches: 0,
            has_equal_ends: false,
            found,
        }
    }

    /// Counts how two lines differ, if they are the same text. If not, it does nothing and says so.
    pub fn pair(&mut self, lines: [SideLine; 2]) -> bool {
        let ([a, b], bytes) = (self.sides, [0, 1].map(|side| lines[side].span.of(self.sides[side].bytes())));
        let ends = [a.line_end(lines[0]), b.line_end(lines[1])];
        let is_same = bytes[0] == bytes[1] && is_spelt_alike(self.sides);
        if !is_same {
            let [(text_a, other_a), (text_b, other_b)] = [a.text(lines[0]), b.text(lines[1])];
            let texts = [&*text_a, &*text_b];
            if texts[0] != texts[1] && !self.add_spots(lines, texts) && !self.add_mojibake(lines, texts) {
                return false;
            }
            let whole = texts.map(|text| 0..text.len());
            if other_a != other_b {
                let (side, encoding) = other_b.map_or((Which::A, other_a), |it| (Which::B, Some(it)));
                self.add(side, format!("{} line", encoding.unwrap_or(a.encoding)), lines, texts, &whole);
            } else if a.encoding != b.encoding {
                let is_ascii = is_spelt_alike(self.sides) && bytes.iter().any(|bytes| bytes.is_ascii());
                self.found.encodings =
                    self.found.encodings.or((!is_ascii).then_some([a.encoding, b.encoding]));
            } else if texts[0] == texts[1] {
                self.add(Which::B, "differently encoded line".into(), lines, texts, &whole);
            }
        }
        self.add_ends(lines, ends);
        true
    }

    fn add_spots(&mut self, lines: [SideLine; 2], texts: [&str; 2]) -> bool {
        let Some(spots) = spots(texts, &mut self.outlines) else { return false };
        for ranges in &spots {
            let (culprit, kind) = blame(texts, ranges);
            if kind == LOST {
                self.add_misreading(culprit, "characters were replaced, and cannot come back".into());
            }
            self.add(culprit, kind, lines, texts, ranges);
        }
        true
    }

    fn add_mojibake(&mut self, lines: [SideLine; 2], texts: [&str; 2]) -> bool {
        let Some((culprit, chain)) = self.learn(texts) else { return false };
        self.add_misreading(culprit, in_words(&chain));
        self.add(culprit, "garbled line".into(), lines, texts, &differing(texts));
        true
    }

    /// The side that is mojibake of the other, if one is.
    pub fn learn(&mut self, texts: [&str; 2]) -> Option<(Which, Chain)> {
        (!texts[0].is_ascii() && !texts[1].is_ascii()).then_some(())?;
        let link = |side: Which, known: Option<&Chain>| {
            Some((side, chain_between(texts[side.other() as usize], texts[side as usize], known)?))
        };
        if let Some(known) = self.chains.iter().find_map(|(side, chain)| link(*side, Some(chain))) {
            return Some(known);
        }
        (self.failed_searches < MOST_FAILED_SEARCHES).then_some(())?;
        let cost =
            |(_, chain): &(Which, Chain)| chain.iter().map(|misreading| misreading.cost()).sum::<f32>();
        let best = [Which::B, Which::A]
            .into_iter()
            .filter_map(|side| link(side, None))
            .min_by(|a, b| cost(a).total_cmp(&cost(b)));
        self.failed_searches = if best.is_some() { 0 } else { self.failed_searches + 1 };
        self.chains.extend(best.clone());
        best
    }

    /// Equal for lines that may be the same text.
    pub fn key(&mut self, side: Which, line: SideLine) -> u64 {
        let (text, _) = self.sides[side as usize].text(line);
        let chain = self.chains.iter().find(|(garbled, _)| *garbled == side);
        self.outlines.key(chain.and_then(|(_, chain)| undone(&text, chain)).as_deref().unwrap_or(&text))
    }

    fn add_misreading(&mut self, side: Which, story: String) {
        let misreading = (side, story);
        if !self.found.misreadings.contains(&misreading) {
            self.found.misreadings.push(misreading);
        }
    }

    fn add_ends(&mut self, lines: [SideLine; 2], ends: [Option<LineEnd>; 2]) {
        let (culprit, end) = match ends {
            [a, b] if a == b => return self.has_equal_ends |= a.is_some(),
            [Some(end), Some(LineEnd::Lf)] => (Which::A, end),
            [Some(_), Some(end)] => (Which::B, end),
            [a, _] => {
                // A last line may pair with one that more follow, and those are a change already.
                let (side, other) = if a.is_none() { (Which::A, 1) } else { (Which::B, 0) };
                let is_last = lines[other].next.0 == self.sides[other].bytes().len();
                return self.found.traits.extend(is_last.then(|| (side, "no final newline".into())));
            }
        };
        if self.count(culprit, &line_end_kind(end)) {
            let texts = [0, 1].map(|side| self.sides[side].text(lines[side]).0);
            let spelt = |end| match end {
                Some(LineEnd::CrLf) => "\r\n",
                Some(LineEnd::Cr) => "\r",
                Some(LineEnd::Nl) => "\u{85}",
                _ => "\n",
            };
            let whole = [0, 1].map(|side| format!("{}{}", texts[side], spelt(ends[side])));
            let ranges = [0, 1].map(|side| texts[side].len()..whole[side].len());
            self.list(culprit, line_end_kind(end), lines, [&whole[0], &whole[1]], &ranges);
        }
    }

    fn add(&mut self, culprit: Which, kind: String, lines: [SideLine; 2], texts: [&str; 2], ranges: &Ranges) {
        if self.count(culprit, &kind) {
            self.list(culprit, kind, lines, texts, ranges);
        }
    }

    /// Says whether this one is still to be listed.
    fn count(&mut self, culprit: Which, kind: &str) -> bool {
        let counts = &mut self.found.counts;
        let place =
            counts.iter().position(|known| known.0 == culprit && known.1 == kind).unwrap_or_else(|| {
                counts.push((culprit, kind.to_owned(), 0));
                counts.len() - 1
            });
        counts[place].2 += 1;
        counts[place].2 <= self.listed_per_kind
    }

    fn list(
        &mut self,
        culprit: Which,
        kind: String,
        lines: [SideLine; 2],
        texts: [&str; 2],
        ranges: &Ranges,
    ) {
        let sides = [0, 1].map(|side| {
            let (before, text, after) = (
                &texts[side][..ranges[side].start],
                &texts[side][ranges[side].clone()],
                &texts[side][ranges[side].end..],
            );
            let count = before.chars().count();
            let is_cut = text.chars().nth(2 * CONTEXT).is_some();
            Extract {
                position: Position { line: lines[side].number, column: count + 1 },
                before: before.chars().skip(count.saturating_sub(CONTEXT)).collect(),
                text: text.chars().take(2 * CONTEXT).collect(),
                after: if is_cut { "…".into() } else { after.chars().take(CONTEXT).collect() },
            }
        });
        self.found.spots.push(Spot { kind, culprit, sides });
    }

    /// Adds lines that differ. They join the change before them if it ends where they start.
    pub fn change(&mut self, runs: [LineRun; 2]) {
        let touches = |last: &&mut Hunk| {
            last.0.iter().zip(&runs).all(|(last, run)| last.first + last.count == run.first)
        };
        match self.found.changes.last_mut().filter(touches) {
            Some(last) => last.0.iter_mut().zip(runs).for_each(|(last, run)| last.count += run.count),
            None => self.found.changes.push(Hunk(runs)),
        }
    }

    pub fn finish(mut self) -> Comparison {
        // Line ends that differ throughout are one fact about the file.
        let kinds = [LineEnd::CrLf, LineEnd::Cr, LineEnd::Nl].map(line_end_kind);
        let is_throughout = |kind: &String| !self.has_equal_ends && kinds.contains(kind);
        let ends = self.found.counts.extract_if(.., |(_, kind, _)| is_throughout(kind));
        let boms = Which::BOTH.into_iter().filter(|&side| {
            self.sides[side as usize].has_bom() && !self.sides[side.other() as usize].has_bom()
        });
        let first: Vec<_> = boms
            .map(|side| (side, "a BOM".into()))
            .chain(ends.map(|(side, kind, _)| (side, kind + "s")))
            .collect();
        self.found.traits.splice(..0, first);
        self.found.spots.retain(|spot| !is_throughout(&spot.kind));
        if !is_spelt_alike(self.sides) {
            self.found.encodings = Some(self.sides.map(|side| side.encoding));
        }
        self.found
    }
}

/// Whether equal bytes are taken for equal text. Two guesses at a page may differ where the files do not.
pub fn is_spelt_alike([a, b]: [Side; 2]) -> bool {
    a.encoding == b.encoding || (a.encoding.is_ascii_compatible() && b.encoding.is_ascii_compatible())
}

fn line_end_kind(end: LineEnd) -> String {
    format!("{} line end", end.name())
}
