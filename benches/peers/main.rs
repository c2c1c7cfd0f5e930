//! Times every command and inspector action beside its peers, and prints Markdown tables.
//!
//! `cargo bench` runs every part; `cargo bench -- convert keys` runs the parts so named.
//! With `--write`, the figures go into the docs too.

mod commands;
mod inputs;
mod inspector;
mod job;
mod limits;
mod table;
mod terminal;

use inputs::Inputs;

type Part = (&'static str, fn(&Inputs));

const PARTS: [Part; 12] = [
    ("first-frame", inspector::first_frame),
    ("keys", inspector::keys),
    ("dump", commands::dump),
    ("strings", commands::strings),
    ("detect", commands::detect),
    ("check", commands::check),
    ("explain", commands::explain),
    ("diff", commands::diff),
    ("convert", commands::convert),
    ("fix", commands::fix),
    ("scaling", limits::scaling),
    ("hard", limits::hard),
];

const PAGES: [&str; 2] = ["README.md", "docs/performance.md"];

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
    let machine = hardware();
    println!("{machine}");
    let inputs = Inputs::new()?;
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            part(&inputs);
            let figures = [table::take(name), vec![("hardware".into(), machine.clone())]].concat();
            if flags.iter().any(|flag| flag == "--write") {
                PAGES.iter().try_for_each(|page| eval::docs::refresh(page, &figures))?;
            }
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
    // Figures from a busy machine must say so.
    let loads = std::fs::read_to_string("/proc/loadavg").unwrap_or_default();
    let load = loads.split_once(' ').map(|(load, _)| format!(", with a load average of {load} at the start"));
    let (model, system) = (model.unwrap_or(std::env::consts::ARCH), std::env::consts::OS);
    format!("{model}, {cores} cores, {system}{}.", load.unwrap_or_default())
}
