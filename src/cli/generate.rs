//! `mojiscope generate`: completions and the man page, from the same definitions as `--help`.

use std::io::Write;

use clap_complete::Shell;
use clap_mangen::Man;

use super::status::Status;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    product: Product,
}

#[derive(clap::Subcommand)]
enum Product {
    /// Print a completion script
    Completions { shell: Shell },
    /// Print the man page
    Man,
}

pub fn run(args: &Args, command: clap::Command) -> anyhow::Result<Status> {
    let mut command = command.disable_help_subcommand(true);
    // The generators panic on a closed pipe, so they write to memory.
    let mut text = Vec::new();
    match args.product {
        Product::Completions { shell } => {
            clap_complete::generate(shell, &mut command, "mojiscope", &mut text);
        }
        Product::Man => {
            command.build();
            let page = Man::new(command.clone());
            page.render_title(&mut text)?;
            page.render_name_section(&mut text)?;
            page.render_synopsis_section(&mut text)?;
            page.render_description_section(&mut text)?;
            page.render_options_section(&mut text)?;
            // One page holds every command, so that there is one file to install.
            for subcommand in command.get_subcommands() {
                let (mut section, page) = (Vec::new(), Man::new(subcommand.clone()));
                page.render_synopsis_section(&mut section)?;
                page.render_description_section(&mut section)?;
                page.render_options_section(&mut section)?;
                writeln!(text, ".SH \"MOJISCOPE {}\"", subcommand.get_name().to_uppercase())?;
                text.extend(String::from_utf8(section)?.replace(".SH ", ".SS ").bytes());
            }
            page.render_extra_section(&mut text)?;
        }
    }
    std::io::stdout().write_all(&text)?;
    Ok(Status::Fine)
}
