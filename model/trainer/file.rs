//! Writing the model file. `mojiscope::language::table` describes it and reads it.

use std::collections::BTreeMap;

use mojiscope::language::{
    table::{BUCKETS, DENSE, Gram, LANES, PER_NAT, PLANE, place},
    words,
};

use crate::grams::Model;

/// From this many languages up, a full row is little larger than a list and far quicker to add.
const DENSE_FROM: usize = 16;

#[derive(Default)]
struct Record {
    weights: Vec<[u8; 2]>,
    share: f64,
}

pub fn assemble(foreign: &[f64], models: &[Model]) -> Vec<u8> {
    let mut file: Vec<u8> = foreign.iter().map(|chance| parts(-chance.ln()) as u8).collect();
    file.extend((0..PLANE).map(|unit| least_cost(unit as u32, foreign, models)));

    let mut body = Vec::new();
    for bucket in buckets(models) {
        file.extend(&(body.len() as u32).to_le_bytes()[..3]);
        for (fingerprint, record) in bucket {
            body.extend(fingerprint);
            if record.weights.len() >= DENSE_FROM {
                let mut row = [0; LANES];
                for [language, weight] in record.weights {
                    row[usize::from(language)] = weight;
                }
                body.push(DENSE);
                body.extend(row);
            } else {
                body.push(record.weights.len() as u8);
                body.extend(record.weights.as_flattened());
            }
        }
    }
    file.extend(&(body.len() as u32).to_le_bytes()[..3]);
    file.extend(body);
    file
}

/// Every n-gram's record in its bucket, the commonest first so that it is found soonest.
fn buckets(models: &[Model]) -> Vec<Vec<([u8; 2], Record)>> {
    let mut records = BTreeMap::<Gram, Record>::new();
    for (language, model) in (0..).zip(models) {
        for (gram, &weight) in &model.weights {
            let record = records.entry(*gram).or_default();
            record.weights.push([language, (parts(weight) as i8).cast_unsigned()]);
            record.share += model.shares[gram];
        }
    }
    let mut buckets: Vec<Vec<_>> = (0..BUCKETS).map(|_| Vec::new()).collect();
    for (gram, record) in records {
        let (bucket, fingerprint) = place(gram);
        buckets[bucket].push((fingerprint, record));
    }
    for bucket in &mut buckets {
        bucket.sort_by(|(_, a), (_, b)| b.share.total_cmp(&a.share));
    }
    buckets
}

/// What a character costs alone, in the language that likes it best.
fn least_cost(unit: u32, foreign: &[f64], models: &[Model]) -> u8 {
    // A high surrogate stands for the 1,024 code points that share it.
    let c = char::from_u32(unit).or_else(|| char::from_u32(0x10000 + (unit & 0x3FF) * 0x400 + 0x200));
    let mut letters = 0.0;
    let rest = words::split(c, |word| {
        for &letter in word.letters {
            let shares = models.iter().filter_map(|model| model.shares.get(&letter.into()).copied());
            letters -= shares.fold(foreign[usize::from(letter)], f64::max).ln();
        }
    });
    (parts(letters) + f64::from(rest)) as u8
}

fn parts(nats: f64) -> f64 {
    (nats * f64::from(PER_NAT)).round()
}
