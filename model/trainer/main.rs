//! Builds `model/language.bin` from the sources that `model/fetch.sh` unpacks.

mod corpus;
mod file;
mod grams;
mod sources;
mod spelling;

use std::{fs, path::Path};

use anyhow::{Context, ensure};
use mojiscope::language::Languages;
use rayon::prelude::*;

const MOST_BYTES: usize = 3_100_000;

fn main() -> anyhow::Result<()> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let sources = sources::Sources::at(root.join("target/model-sources"))?;
    let languages: Vec<_> = Languages::ALL.iter().collect();
    let corpora = languages
        .par_iter()
        .map(|&language| {
            corpus::Corpus::of(language, &sources).with_context(|| format!("reading {language}"))
        })
        .collect::<anyhow::Result<Vec<_>>>()?;

    let foreign = grams::foreign_letters(&corpora);
    let models: Vec<_> = corpora.par_iter().map(|corpus| grams::Model::train(corpus, &foreign)).collect();
    for ((language, corpus), model) in languages.iter().zip(&corpora).zip(&models) {
        println!("{:12}{:8} words{:8} n-grams", language.tag(), corpus.words.len(), model.weights.len());
    }

    let bytes = file::assemble(&foreign, &models);
    println!("{} bytes", bytes.len());
    ensure!(bytes.len() <= MOST_BYTES, "the model is over {MOST_BYTES} bytes: raise grams::LEAST_GAIN");
    Ok(fs::write(root.join("model/language.bin"), bytes)?)
}
