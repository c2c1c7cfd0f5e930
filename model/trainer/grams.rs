//! One language's n-gram model: counted, smoothed (Witten-Bell), pruned, and turned into weights that add up.

use std::collections::{BTreeMap, HashMap, HashSet};

use mojiscope::language::table::{BOUNDARY, Gram, PLANE, suffix};

use crate::corpus::Corpus;

/// An n-gram is kept if it improves the model by this many nats a letter. This sets the size of the file.
const LEAST_GAIN: f64 = 2.35e-5;
/// ASCII reads the same in nearly every encoding, so it only helps to tell the language.
const ASCII_IMPORTANCE: f64 = 0.1;
/// The share of a language's letters that come from other languages.
const FOREIGN_SHARE: f64 = 0.002;
/// The chance, among foreign letters, of one that no source has.
const UNSEEN: f64 = 2e-7;
/// How many counts each kind of follower sets aside for followers never seen.
const NOVELTY: f64 = 3.0;
/// The share of letters that ignore their context: abbreviations, names, words cut short.
const LEAK: f64 = 0.02;

/// The probability of each letter in a language that has never been seen to use it.
pub fn foreign_letters(corpora: &[Corpus]) -> Vec<f64> {
    let mut pooled = vec![UNSEEN; PLANE];
    for corpus in corpora {
        let letters = count(corpus, 1);
        let total: f64 = letters.values().sum();
        for (letter, count) in letters {
            pooled[letter as usize] += count / total / corpora.len() as f64;
        }
    }
    pooled.iter().map(|share| share * FOREIGN_SHARE).collect()
}

pub struct Model {
    /// What each n-gram adds to the log-probability, in nats.
    pub weights: BTreeMap<Gram, f64>,
    /// The probability of each n-gram among those of its order.
    pub shares: HashMap<Gram, f64>,
}

impl Model {
    pub fn train(corpus: &Corpus, foreign: &[f64]) -> Self {
        let counts = count(corpus, corpus.order);
        let total: f64 = counts.range(..PLANE as Gram).map(|(_, count)| count).sum();
        let mut followers = HashMap::<Gram, (f64, f64)>::new();
        for (gram, count) in &counts {
            let (sum, kinds) = followers.entry(gram >> 16).or_default();
            *sum += count;
            *kinds += count.min(1.0);
        }

        // Shorter n-grams sort first, so each finds its suffix done.
        let mut chances = HashMap::<Gram, f64>::new();
        let mut kept = HashSet::new();
        for (&gram, &count) in &counts {
            let (chance, is_worthwhile) = if order(gram) == 1 {
                ((1.0 - FOREIGN_SHARE) * count / total + foreign[gram as usize], true)
            } else {
                // Where words run together, a context outnumbers its followers by the times that it ends a
                // word. That share goes to the shorter context, which stands for the next word's start.
                let (sum, kinds) = followers[&(gram >> 16)];
                let scale = (1.0 - LEAK) / (counts[&(gram >> 16)] + NOVELTY * kinds);
                let backed_off = (1.0 - sum * scale) * chances[&shorter(gram)];
                let chance = count * scale + backed_off;
                let is_ascii = gram & 0xFF80_FF80_FF80_FF80 == 0;
                let importance = corpus.importance * if is_ascii { ASCII_IMPORTANCE } else { 1.0 };
                (chance, importance * count / total * (chance / backed_off).ln() > LEAST_GAIN)
            };
            chances.insert(gram, chance);
            if is_worthwhile {
                keep(gram, &mut kept);
            }
        }

        let shares = kept.iter().map(|gram| (*gram, counts[gram] / total)).collect();
        let kept: BTreeMap<_, _> = kept.into_iter().map(|gram| (gram, chances[&gram])).collect();
        Self { weights: weights(&kept, foreign), shares }
    }
}

/// Rewrites a back-off model as a sum. Each n-gram pays in advance for backing off from it, and a
/// longer n-gram that makes this needless pays it back.
fn weights(chances: &BTreeMap<Gram, f64>, foreign: &[f64]) -> BTreeMap<Gram, f64> {
    let mut covered = HashMap::<Gram, (f64, f64)>::new();
    for (&gram, chance) in chances.range(PLANE as Gram..) {
        let (here, below) = covered.entry(gram >> 16).or_default();
        *here += chance;
        *below += chances[&shorter(gram)];
    }
    let back_off = |context| covered.get(&context).map_or(1.0, |(here, below)| (1.0 - here) / (1.0 - below));
    let weight = |gram: Gram, chance: f64| {
        let otherwise = if order(gram) == 1 {
            foreign[gram as usize]
        } else {
            back_off(gram >> 16) * chances[&shorter(gram)]
        };
        (chance / otherwise * back_off(gram)).ln()
    };
    chances.iter().map(|(&gram, &chance)| (gram, weight(gram, chance))).collect()
}

fn count(corpus: &Corpus, longest: usize) -> BTreeMap<Gram, f64> {
    let mut counts = HashMap::<Gram, f64>::new();
    for (word, count) in &corpus.words {
        let (mut history, end) = if let Some(rate) = corpus.run_ends {
            *counts.entry(BOUNDARY.into()).or_default() += rate * count * word.len() as f64;
            (0, None)
        } else {
            (Gram::from(BOUNDARY), Some(&BOUNDARY))
        };
        for &letter in word.iter().chain(end) {
            history = history << 16 | Gram::from(letter);
            for order in 1..=order(history).min(longest) {
                *counts.entry(suffix(history, order)).or_default() += count;
            }
        }
    }
    counts.into_iter().collect()
}

/// Keeps an n-gram with its prefix and its suffix, which the scorer counts on.
fn keep(gram: Gram, kept: &mut HashSet<Gram>) {
    if kept.insert(gram) && order(gram) > 1 {
        keep(gram >> 16, kept);
        keep(shorter(gram), kept);
    }
}

fn order(gram: Gram) -> usize {
    gram.ilog2() as usize / 16 + 1
}

fn shorter(gram: Gram) -> Gram {
    suffix(gram, order(gram) - 1)
}
