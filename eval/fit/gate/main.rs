//! Fits `model/gate.bin`, the weights that tell odd text from healthy text: `cargo run --release --example fit-gate`.
//!
//! Counts give each pair of characters the log of how much likelier it is in garbled lines than in healthy ones.
//! Gradient descent then corrects the weights on the lines that they still get wrong.

mod classes;
mod lines;

use std::fs;

use eval::text::{Cache, Part};
use fastrand::Rng;
use mojiscope::recover::fitting::{CLASSES, LOST_MARKS, ODD, PER_NAT, SLOTS};

use crate::{
    classes::{Classes, KINDS},
    lines::{Lines, slots},
};

const ROUNDS: usize = 8;
/// How far the peak of a garbled line, and of a healthy one, should stay from the threshold, in parts of a nat.
const MARGINS: [f32; 2] = [12.0, 28.0];
/// The steps for a garbled line and for a healthy one. A healthy line that is searched costs as much time as
/// a thousand that are not.
const STEPS: [f32; 2] = [0.25, -1.5];

struct Weights {
    class_of: Vec<usize>,
    own: Vec<f32>,
    pairs: Vec<f32>,
}

fn main() -> anyhow::Result<()> {
    let cache = Cache::open()?;
    let lines = Lines::draw(&cache.corpus(Part::Fit)?, 1_000_000);
    let classes = Classes::of(&lines);
    let garbled = Markov::of(lines.garbled.iter().map(|(line, _)| &line[..]), &classes, |_| 0.2);
    // The language model knows more rare characters than the text has.
    let healthy = Markov::of(lines.healthy.iter().map(|line| &line[..]), &classes, classes::expected_count);
    let ratios = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| PER_NAT * (a / b).ln()).collect();
    let mut weights = Weights {
        own: ratios(&garbled.in_class, &healthy.in_class),
        pairs: ratios(&garbled.after, &healthy.after),
        class_of: classes.of_slot,
    };
    weights.constrain();
    let mut examples: Vec<_> = lines.garbled.iter().map(|(line, _)| (line, true)).collect();
    examples.extend(lines.healthy.iter().map(|line| (line, false)));
    let mut rng = Rng::with_seed(1);
    for round in 0..ROUNDS {
        rng.shuffle(&mut examples);
        for &(line, is_garbled) in &examples {
            weights.correct(line, is_garbled, 1.0 - round as f32 / ROUNDS as f32);
        }
        weights.constrain();
    }
    weights.report("fit", &lines);
    weights.report("report", &Lines::draw(&cache.corpus(Part::Report)?, 100_000));
    Ok(fs::write(concat!(env!("CARGO_MANIFEST_DIR"), "/model/gate.bin"), weights.file())?)
}

/// The chance of each class after each class, and of each character in its class.
struct Markov {
    after: Vec<f32>,
    in_class: Vec<f32>,
}

impl Markov {
    fn of<'a>(lines: impl Iterator<Item = &'a [u16]>, classes: &Classes, unseen: fn(u16) -> f32) -> Self {
        /// How many pairs of a class it takes to outweigh what is known of its kind.
        const TRUST: f64 = 50.0;
        let mut chars: Vec<f64> = (0..=u16::MAX).map(|slot| unseen(slot).into()).collect();
        let (mut pairs, mut kind_pairs) = (vec![0.0; CLASSES * CLASSES], vec![0.05; KINDS * KINDS]);
        for line in lines {
            for (first, second) in
                line.iter().zip(&line[1..]).map(|(&a, &b)| (usize::from(a), usize::from(b)))
            {
                chars[second] += 1.0;
                let (first, second) = (classes.of_slot[first], classes.of_slot[second]);
                pairs[first * CLASSES + second] += 1.0;
                kind_pairs[classes.kinds[first] * KINDS + classes.kinds[second]] += 1.0;
            }
        }
        let (mut of_class, mut of_kind) = ([1e-9; CLASSES], [1e-9; KINDS]);
        for (&class, count) in classes.of_slot.iter().zip(&chars) {
            of_class[class] += count;
            of_kind[classes.kinds[class]] += count;
        }
        let mut after = Vec::new();
        for (row, &kind) in pairs.chunks(CLASSES).zip(&classes.kinds) {
            let kind_row = &kind_pairs[kind * KINDS..][..KINDS];
            let (total, kind_total) = (row.iter().sum::<f64>(), kind_row.iter().sum::<f64>());
            after.extend(row.iter().zip(&classes.kinds).zip(of_class).map(|((count, &next), all)| {
                let by_kind = kind_row[next] / kind_total * all / of_kind[next];
                ((count + TRUST * by_kind) / (total + TRUST)) as f32
            }));
        }
        let in_class =
            chars.iter().zip(&classes.of_slot).map(|(count, &class)| (count / of_class[class]) as f32);
        Self { after, in_class: in_class.collect() }
    }
}

impl Weights {
    fn pair(&self, first: u16, second: u16) -> usize {
        self.class_of[usize::from(first)] * CLASSES + self.class_of[usize::from(second)]
    }

    /// The highest sum of neighbouring pairs, and their characters.
    fn peak<'a>(&self, line: &'a [u16]) -> (f32, &'a [u16]) {
        let (mut sum, mut start, mut best) = (0.0, 0, (f32::MIN, line));
        for (at, &[first, second]) in line.array_windows().enumerate() {
            if sum <= 0.0 {
                (sum, start) = (0.0, at);
            }
            sum += self.own[usize::from(second)] + self.pairs[self.pair(first, second)];
            if sum > best.0 {
                best = (sum, &line[start..at + 2]);
            }
        }
        best
    }

    fn correct(&mut self, line: &[u16], is_garbled: bool, pace: f32) {
        let (peak, oddest) = self.peak(line);
        if (peak - ODD as f32) * if is_garbled { 1.0 } else { -1.0 } < MARGINS[usize::from(!is_garbled)] {
            let step = pace * STEPS[usize::from(!is_garbled)] / (oddest.len() as f32).sqrt();
            for &[first, second] in oddest.array_windows() {
                let pair = self.pair(first, second);
                self.pairs[pair] += step;
                self.own[usize::from(second)] += step / 2.0;
            }
        }
    }

    /// What the gate relies on: ASCII is never odd, and the marks of lost text always are.
    fn constrain(&mut self) {
        self.own[..0x80].fill(0.0);
        self.own.iter_mut().for_each(|weight| *weight = weight.clamp(-63.0, 63.0));
        self.pairs.iter_mut().for_each(|weight| *weight = weight.clamp(-127.0, 127.0));
        for (first, second) in itertools::iproduct!(0..0x80, 0..0x80) {
            let pair = self.pair(first, second);
            self.pairs[pair] = self.pairs[pair].min(-PER_NAT);
        }
        for mark in LOST_MARKS.map(|(mark, _)| slots(mark)) {
            let firsts = if let [_, _, _] = *mark {
                0..=u16::MAX
            } else {
                mark[mark.len() - 3]..=mark[mark.len() - 3]
            };
            for first in firsts {
                let pair = self.pair(first, mark[mark.len() - 2]);
                self.pairs[pair] = 127.0;
            }
        }
    }

    fn report(&self, part: &str, lines: &Lines) {
        let is_odd = |line: &[u16]| self.peak(line).0 >= ODD as f32;
        let stopped = lines.healthy.iter().filter(|line| is_odd(line)).count();
        let missed = lines.garbled.iter().filter(|(line, _)| !is_odd(line)).count();
        println!(
            "{part}: {stopped} of {} healthy lines are odd, and {missed} of {} garbled ones are not",
            lines.healthy.len(),
            lines.garbled.len()
        );
    }

    fn file(&self) -> Vec<u8> {
        let entry = |slot: usize| {
            (self.own[slot].round() as i16) << CLASSES.ilog2() | (self.class_of[slot] as u16).cast_signed()
        };
        let pairs = self.pairs.iter().map(|weight| (weight.round() as i8).cast_unsigned());
        (0..SLOTS).map(entry).flat_map(i16::to_le_bytes).chain(pairs).collect()
    }
}
