//! `mojiscope encodings`.

use std::io::Write;

use itertools::Itertools;

use super::{
    Status,
    options::{Format, FormatArg},
    output,
};
use crate::codec::Encoding;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    output: FormatArg,
}

#[derive(serde::Serialize)]
struct Record {
    name: Encoding,
    code_page: Option<u16>,
    description: &'static str,
    aliases: Vec<&'static str>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let mut out = output::stdout();
    if args.output.format == Format::Text {
        let bold = anstyle::Style::new().bold();
        writeln!(out, "{bold}{:16} {:>5}  {:35} Aliases{bold:#}", "Name", "Page", "Used for")?;
    }
    for name in Encoding::all() {
        let (code_page, description) = (name.code_page(), name.description());
        match args.output.format {
            Format::Json => {
                output::json_line(
                    &mut out,
                    &Record { name, code_page, description, aliases: name.aliases().collect() },
                )?;
            }
            Format::Text => {
                let page = code_page.map(|number| number.to_string()).unwrap_or_default();
                let row = format!("{name:16} {page:>5}  {description:35} {}", name.aliases().join(" "));
                writeln!(out, "{}", row.trim_end())?;
            }
        }
    }
    out.flush()?;
    Ok(Status::Fine)
}
