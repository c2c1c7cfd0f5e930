//! Repairs worth judging: each misreading undone, and the runs that a cheap cost says it improves.

use std::ops::Range;

use itertools::Itertools;

use super::{
    chain::{Chain, Misreading},
    coincidence::reads_as_words,
    fields::cells,
    fitted::weights,
    gate::{Oddness, PER_NAT},
    misreader::Misreader,
    undo::{Cluster, HOLE, Undone, Unread, shifted},
};
use crate::{codec::Encoding, language};

/// New text for one run of a line.
#[derive(Clone)]
pub(super) struct Repair {
    pub span: Range<usize>,
    pub text: String,
    pub chain: Chain,
    /// The gain in nats by the cheap cost, less the chain's own cost. It only ranks the shortlist.
    pub estimate: f32,
    /// Where in `text` a character ends that was made with a space for its last byte.
    pub open_spaces: Vec<usize>,
    /// What the liberties that were taken cost, in nats: holes, spaces for A0, layers that fit only in part.
    pub doubt: f32,
    /// The characters that both encodings share, which say nothing either way.
    pub shared: String,
    /// Whether the text rests on a close choice about such a space.
    pub is_doubtful: bool,
}

impl Repair {
    /// One repair for each cell of `text` that this one changes, so that none reaches across a separator.
    pub fn by_cell(self, text: &str) -> Vec<Self> {
        let garbled = &text[self.span.clone()];
        let (old, new) = (cells(garbled).collect_vec(), cells(&self.text).collect_vec());
        if old.len() < 2 || old.len() != new.len() {
            return vec![self];
        }
        let is_padding = |c: char| c.is_ascii() && !c.is_ascii_alphabetic();
        let parts = old.into_iter().zip(new).filter_map(|(span, new)| {
            let (old, new) = (&garbled[span.clone()], &self.text[new]);
            let head = old.chars().zip(new.chars()).take_while(|&(a, b)| a == b && is_padding(a)).count();
            let tail = old
                .chars()
                .rev()
                .zip(new.chars().rev())
                .take_while(|&(a, b)| a == b && is_padding(a))
                .count();
            let span = shifted(&(span.start + head..span.end - tail), self.span.start);
            (old != new).then(|| Self {
                span,
                text: new[head..new.len() - tail].to_owned(),
                chain: self.chain.clone(),
                open_spaces: Vec::new(),
                shared: String::new(),
                ..self
            })
        });
        parts.collect()
    }

    /// Whether it gives more than holes.
    pub fn recovers_something(&self) -> bool {
        !self.text.contains(HOLE) || self.text.contains(|c: char| !c.is_ascii() && c != HOLE)
    }
}

/// How much of a word's ASCII is taken into a repair, so that reports show whole words.
const WORD_REACH: usize = 24;

/// How many misreadings get their repairs cut out.
const MOST_PROMISING: usize = 24;

/// The repairs within `range` of `text` by the most promising of the misreadings.
pub(super) fn propose(text: &str, range: &Range<usize>, wanted: &[Misreading]) -> Vec<Repair> {
    let part = &text[range.clone()];
    let costs = running_costs(part);
    let mut repairs = Vec::new();
    let wanted = if wanted.len() > MOST_PROMISING { &promising(part, wanted, f32::MIN) } else { wanted };
    undo_each(part, wanted, |misreading, undone| {
        for run in undone.runs() {
            let gains = run.iter().map(|cluster| gain(&costs, undone, cluster, misreading)).collect_vec();
            let chosen = choose(part, run, &gains, misreading).into_iter();
            for chosen in chosen.flat_map(|range| trimmed(part, run, range)) {
                let estimate = gains[chosen.clone()].iter().sum::<f32>() - misreading.cost();
                let mut repair = cut_out(part, &undone.text, &run[chosen], misreading);
                (repair.span, repair.estimate) = (shifted(&repair.span, range.start), estimate);
                if repair.text != text[repair.span.clone()] {
                    repairs.push(repair);
                }
            }
        }
    });
    repairs
}

/// The few misreadings whose best stretch of the text gains most by the cheap cost, and more than `least`.
pub(super) fn promising(text: &str, wanted: &[Misreading], least: f32) -> Vec<Misreading> {
    let (costs, mut ranked) = (running_costs(text), Vec::new());
    undo_each(text, wanted, |misreading, undone| {
        let sums = undone.runs().flat_map(|run| {
            run.iter().scan(0.0f32, |sum, cluster| {
                *sum = sum.max(0.0) + gain(&costs, undone, cluster, misreading);
                Some(*sum)
            })
        });
        let estimate = sums.fold(f32::MIN, f32::max) - misreading.cost();
        ranked.extend((estimate > least).then_some((estimate, misreading)));
    });
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    // One shuffle may hide another, and then gains nothing by itself.
    let kept =
        ranked.into_iter().enumerate().filter(|(rank, (_, one))| *rank < MOST_PROMISING || one.is_shuffle());
    kept.map(|(_, (_, misreading))| misreading).sorted().collect()
}

/// Shows `visit` the text with each misreading undone.
fn undo_each(text: &str, wanted: &[Misreading], mut visit: impl FnMut(Misreading, &Undone)) {
    let (mut tried, mut undone) = (Vec::<(Unread, &[Misreading])>::new(), Undone::default());
    for group in wanted.chunk_by(|a, b| a.reader == b.reader) {
        let reader = group[0].reader;
        let Some(unread) = is_distinct(reader, text).then(|| Unread::new(text, reader)).flatten() else {
            continue;
        };
        let twins: Vec<&[Misreading]> =
            tried.iter().filter(|(other, _)| other.bytes == unread.bytes).map(|&(_, group)| group).collect();
        for &misreading in group {
            // Readers that give the same bytes give the same repair, so only the commonest is tried.
            let is_cheaper =
                |other: &Misreading| other.writer == misreading.writer && other.cost() <= misreading.cost();
            if !twins.iter().any(|twin| twin.iter().any(is_cheaper)) {
                unread.undo_into(text, misreading.writer, &mut undone);
                visit(misreading, &undone);
            }
        }
        tried.push((unread, group));
    }
}

/// Whether the reader is worth telling from the others on this text.
pub(super) fn is_distinct(reader: Misreader, text: &str) -> bool {
    match reader.encoding() {
        _ if reader.is_tokeniser() => text.contains(|c| matches!(c, 'Ġ'..='Ń')),
        // It differs from windows-1252 only by controls where that has letters and signs.
        // Among terminal escapes, such controls are meant.
        Encoding::ISO_8859_1 => {
            !text.contains('\x1B')
                && text.contains(|c| {
                    matches!(c, '\u{80}'..='\u{9F}')
                        && !matches!(c, '\u{81}' | '\u{8D}' | '\u{8F}' | '\u{90}' | '\u{9D}')
                })
        }
        // What survives between U+FFFD is chance, and out of step.
        Encoding::UTF_8 => !text.contains(HOLE),
        _ => true,
    }
}

/// The cheap cost of `c` after `previous`: how rare it is, and how odd there.
fn cost(previous: char, c: char) -> f32 {
    match c {
        HOLE => weights().cheap_hole,
        '\u{FEFF}' => 0.0,
        _ => {
            language::char_cost(c)
                + (Oddness::of_pair(previous, c) as f32 / PER_NAT).clamp(0.0, weights().oddest_pair)
        }
    }
}

/// The cheap cost of the text before each offset.
fn running_costs(text: &str) -> Vec<f32> {
    let mut costs = Vec::with_capacity(text.len() + 1);
    let (mut total, mut previous) = (0.0, ' ');
    for c in text.chars() {
        costs.extend(std::iter::repeat_n(total, c.len_utf8()));
        total += cost(std::mem::replace(&mut previous, c), c);
    }
    costs.push(total);
    costs
}

/// How much cheaper the cluster gets, together with the ASCII character after it, if there is one.
fn gain(
    costs: &[f32],
    Undone { text: undone, .. }: &Undone,
    cluster: &Cluster,
    misreading: Misreading,
) -> f32 {
    let dearest = if misreading.is_utf8_as_page() { weights().vouched_for } else { f32::INFINITY };
    let after = usize::from(undone.as_bytes().get(cluster.undone.end).is_some_and(u8::is_ascii));
    let garbled_end = (cluster.garbled.end + after).min(costs.len() - 1);
    let mut gain = costs[garbled_end] - costs[cluster.garbled.start] - cluster.doubt;
    let mut previous = undone[..cluster.undone.start].chars().next_back().unwrap_or(' ');
    for c in undone[cluster.undone.start..cluster.undone.end + after].chars() {
        gain -= cost(std::mem::replace(&mut previous, c), c).min(dearest);
    }
    gain
}

/// The ranges of a run to offer: the best way to convert some clusters and keep others, where each
/// change between the two has a price, and the whole run if that is a fair rival.
fn choose(text: &str, clusters: &[Cluster], gains: &[f32], misreading: Misreading) -> Vec<Range<usize>> {
    /// The cheap cost knows no words, so a run that it mildly dislikes may still be right.
    const HOPELESS: f32 = -4.0;

    let (mut kept, mut converted) = (0.0f32, 0.0f32);
    // For each cluster, whether the best way to keep it, and to convert it, has a change just before it.
    let mut changes = Vec::with_capacity(clusters.len());
    for (index, gain) in gains.iter().enumerate() {
        let price = index.checked_sub(1).map_or(0.0, |before| {
            let gap = &text[clusters[before].garbled.end..clusters[index].garbled.start];
            // Chinese and Japanese have no spaces to change at.
            let is_wide = text[clusters[index].garbled.start..].starts_with(|c| c >= '\u{3000}');
            if is_wide || gap.contains(|c: char| !c.is_alphabetic()) {
                weights().between_words
            } else {
                weights().inside_word
            }
        });
        changes.push([converted - price > kept, kept - price > converted]);
        (kept, converted) = (kept.max(converted - price), converted.max(kept - price) + gain);
    }
    let mut ranges = Vec::new();
    let (mut is_converted, mut end) = (converted > kept, clusters.len());
    for (index, change) in changes.iter().enumerate().rev() {
        if change[usize::from(is_converted)] || index == 0 {
            if is_converted {
                ranges.push(index..end);
            }
            (is_converted, end) = (!is_converted, index);
        }
    }
    let whole = 0..clusters.len();
    if !ranges.contains(&whole) && (misreading.is_shuffle() || gains.iter().sum::<f32>() > HOPELESS) {
        ranges.push(whole);
    }
    ranges
}

/// The range, and the same without each end that is shaky.
fn trimmed(text: &str, clusters: &[Cluster], range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    let [first, last] = shaky_ends(text, &clusters[range.clone()]).map(usize::from);
    let (starts, ends) = (range.start..=range.start + first, range.end - last..=range.end);
    starts.cartesian_product(ends).map(|(start, end)| start..end).filter(|range| !range.is_empty())
}

/// Whether the first cluster, and the last, stands apart and may well be the end of a healthy word.
pub(super) fn shaky_ends(text: &str, clusters: &[Cluster]) -> [bool; 2] {
    let is_shaky = |cluster: &Cluster, touches: bool| {
        (cluster.ends_in_space || !touches) && (cluster.doubt > 0.0 || reads_as_words(text, &cluster.garbled))
    };
    let touch = |[a, b]: &[Cluster; 2]| a.garbled.end == b.garbled.start;
    match (clusters.first_chunk(), clusters.last_chunk()) {
        (Some(head), Some(tail)) => [is_shaky(&head[0], touch(head)), is_shaky(&tail[1], touch(tail))],
        _ => [false; 2],
    }
}

/// The repair that a run of clusters makes, widened to whole words.
pub(super) fn cut_out(text: &str, undone: &str, clusters: &[Cluster], misreading: Misreading) -> Repair {
    let (first, last) = (&clusters[0], &clusters[clusters.len() - 1]);
    // Letters that are the same in both texts: one that is a trail byte in either belongs to a cluster.
    let shared = |pairs: &mut dyn Iterator<Item = (u8, u8)>| {
        pairs.take(WORD_REACH).take_while(|(a, b)| a == b && a.is_ascii_alphabetic()).count()
    };
    let before = shared(
        &mut text[..first.garbled.start].bytes().rev().zip(undone[..first.undone.start].bytes().rev()),
    );
    let after = shared(&mut text[last.garbled.end..].bytes().zip(undone[last.undone.end..].bytes()));
    let start = first.undone.start - before;
    let open_spaces: Vec<usize> = clusters
        .iter()
        .filter(|cluster| cluster.ends_in_space)
        .map(|cluster| cluster.undone.end - start)
        .collect();
    let span = first.garbled.start - before..last.garbled.end + after;
    let repaired = &undone[start..last.undone.end + after];
    let took_space = |cluster: &Cluster| text[cluster.garbled.clone()].contains(' ');
    let spaces = match clusters.iter().filter(|cluster| took_space(cluster)).count() {
        0 => 0.0,
        // Any letter may stand before a space. Only à and the no-break space are common enough to go on alone.
        all if all == clusters.len() && !text[first.garbled.clone()].starts_with(['Â', 'Ã']) => {
            weights().spaces_alone
        }
        _ => weights().spaces_for_a0,
    };
    Repair {
        span,
        text: repaired.to_owned(),
        chain: [misreading].into_iter().collect(),
        estimate: 0.0,
        open_spaces,
        doubt: clusters.iter().map(|cluster| cluster.doubt).sum::<f32>() + spaces,
        shared: clusters
            .iter()
            .map(|cluster| (&text[cluster.garbled.clone()], &undone[cluster.undone.clone()]))
            .filter_map(|(a, b)| (a == b).then_some(a))
            .collect(),
        is_doubtful: false,
    }
}

/// `input` with the span of each repair replaced.
pub(super) fn apply<'a>(input: &str, edits: impl Iterator<Item = (&'a Repair, &'a str)>) -> String {
    let (mut text, mut end) = (String::new(), 0);
    for (repair, replacement) in edits {
        text.extend([&input[end..repair.span.start], replacement]);
        end = repair.span.end;
    }
    text + &input[end..]
}
