//! Fetches public text, cuts samples from it, and prints how well mojiscope does on them.

use std::{
    io::{self, Write},
    path::PathBuf,
    process::Command,
};

use anyhow::{Result, bail, ensure};
use clap::Parser;
use eval::{
    docs,
    groups::{GROUPS, Group},
    score,
    tables::{self, Scored},
    text::{Cache, Corpus, Part},
};
use itertools::Itertools;

const PAGES: [&str; 5] =
    ["README.md", "docs/detection.md", "docs/names.md", "docs/recovery.md", "docs/strings.md"];

/// Measures mojiscope's accuracy on public text, and prints the tables of the docs.
#[derive(Parser)]
#[expect(clippy::struct_excessive_bools, reason = "they are flags")]
struct Args {
    /// Groups, or the tables detection, folders, recovery, documents, names and strings; `cjk*` is every group that starts so [default: all]
    groups: Vec<String>,
    /// The mojiscope to score [default: a new release build]
    #[arg(long, value_name = "PATH")]
    bin: Option<PathBuf>,
    /// The half of the text to cut from
    #[arg(long, value_enum, default_value = "report")]
    part: Part,
    /// Cut from the small text that `cargo test` uses, and fetch nothing
    #[arg(long, conflicts_with = "part")]
    quick: bool,
    /// Cut this many times the usual number of samples
    #[arg(long, default_value_t = 1.0)]
    scale: f64,
    /// Score chardet and ftfy too
    #[arg(long)]
    peers: bool,
    /// List the misses; `!` marks those that do harm
    #[arg(short, long)]
    verbose: bool,
    /// Print the samples as lines of JSON, and score nothing
    #[arg(long, conflicts_with_all = ["bin", "peers", "verbose"])]
    samples: bool,
    /// Score everything, peers too, and put the figures into the docs
    #[arg(long, conflicts_with_all = ["groups", "part", "quick", "scale", "samples"])]
    write: bool,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let groups = chosen(&args.groups)?;
    let corpus = if args.quick { Corpus::quick() } else { Cache::open()?.corpus(args.part)? };
    let mut out = io::stdout().lock();
    if args.samples {
        for group in groups {
            for sample in group.samples(&corpus, args.scale) {
                writeln!(
                    out,
                    "{}",
                    sample.to_json(group.name, group.task.is_detection() || group.task.table() == "names")?
                )?;
            }
        }
        return Ok(());
    }
    let binary = args.bin.map_or_else(build, Ok)?;
    let mut scores = Vec::new();
    for group in groups {
        let samples = group.samples(&corpus, args.scale);
        let ours = score::of_mojiscope(&binary, group.task, &samples)?;
        for mark in ours.misses().filter(|_| args.verbose) {
            writeln!(out, "{}{} {}", if mark.is_harmful { "! " } else { "" }, group.name, mark.miss)?;
        }
        let peer = || anyhow::Ok((score::peer_name(group.task)?, score::of_peer(group.task, &samples)?));
        scores.push(Scored {
            group,
            ours,
            peer: ((args.peers || args.write) && group.task.has_peer()).then(peer).transpose()?,
        });
    }
    let tables = tables::tables(&scores);
    for (name, table) in &tables {
        write!(out, "\n### {name}\n\n{table}")?;
    }
    if args.write {
        let values = [tables, tables::figures(&scores)].concat();
        PAGES.iter().try_for_each(|page| docs::refresh(page, &values))?;
    }
    Ok(())
}

fn chosen(names: &[String]) -> Result<Vec<&'static Group>> {
    let is_named = |group: &Group, name: &str| match name.strip_suffix('*') {
        Some(start) => group.name.starts_with(start),
        None => group.name == name || group.task.table() == name,
    };
    if let Some(unknown) = names.iter().find(|name| !GROUPS.iter().any(|group| is_named(group, name))) {
        bail!("no group is named {unknown}; there are {}", GROUPS.iter().map(|group| group.name).join(", "));
    }
    Ok(GROUPS
        .iter()
        .filter(|group| names.is_empty() || names.iter().any(|name| is_named(group, name)))
        .collect())
}

/// Builds the program, and gives the path that cargo reports for it.
fn build() -> Result<PathBuf> {
    let arguments = "build --release --locked --bin mojiscope --message-format json-render-diagnostics";
    let mut cargo = Command::new(env!("CARGO"));
    let output =
        cargo.args(arguments.split(' ')).current_dir(docs::repository()).stderr(io::stderr()).output()?;
    ensure!(output.status.success(), "mojiscope did not build");
    let messages = serde_json::Deserializer::from_slice(&output.stdout).into_iter::<serde_json::Value>();
    let built = messages.flatten().find_map(|message| message["executable"].as_str().map(PathBuf::from));
    built.ok_or_else(|| anyhow::anyhow!("cargo named no executable"))
}
