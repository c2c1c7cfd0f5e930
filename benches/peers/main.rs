//! Times every command and inspector action beside its peers, and prints Markdown tables.
//!
//! `cargo bench` runs every part; `cargo bench -- convert keys` runs the parts so named.

mod commands;
mod inputs;
mod inspector;
mod job;
mod limits;
mod table;
mod terminal;
mod text;

use inputs::Inputs;

type Part = (&'static str, fn(&Inputs));

const PARTS: [Part; 10] = [
    ("first-frame", inspector::first_frame),
    ("keys", inspector::keys),
    ("dump", commands::dump),
    ("detect", commands::detect),
    ("check", commands::check),
    ("explain", commands::explain),
    ("convert", commands::convert),
    ("fix", commands::fix),
    ("scaling", limits::scaling),
    ("hard", limits::hard),
];

fn main() -> anyhow::Result<()> {
    let (flags, wanted): (Vec<_>, Vec<_>) = std::env::args().skip(1).partition(|word| word.starts_with('-'));
    // `cargo test --all-targets` runs this too, without the flag and on a slow build.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        anyhow::bail!("no part is named {unknown}; there are {}", names.join(", "));
    }
    println!("{}", hardware());
    let inputs = Inputs::new();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            part(&inputs);
        }
    }
    Ok(())
}

fn hardware() -> String {
    let about = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about
        .lines()
        .find_map(|line| line.strip_prefix("model name")?.split_once(": ").map(|(_, name)| name));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("{}, {cores} cores, {}.", model.unwrap_or(std::env::consts::ARCH), std::env::consts::OS)
}
