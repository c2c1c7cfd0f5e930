//! Parsing the arguments. A command is optional, so a mistyped one passes for a file and needs a hint.

use std::{env, path::Path};

use clap::{
    Parser,
    error::{ContextKind, ContextValue, ErrorKind},
    parser::ValueSource,
};

use crate::unicode::visible;

/// The arguments, or the end of the process with status 2 and the reason.
pub fn parse<Cli: Parser>() -> Cli {
    let mut command = Cli::command();
    if let Some(hint) = mistyped_command(&command) {
        command.error(ErrorKind::InvalidSubcommand, hint).exit();
    }
    let matches = command.try_get_matches_from_mut(env::args_os()).unwrap_or_else(|mut error| {
        if let Some(tip) = tip_for_iconv_flag(&error) {
            error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
        }
        error.exit()
    });
    let is_given = |id: &str| {
        matches.ids().any(|known| known == id) && matches.value_source(id) == Some(ValueSource::CommandLine)
    };
    let is_early = |arg: &&clap::Arg| !arg.is_global_set() && is_given(arg.get_id().as_str());
    if let Some(name) = matches.subcommand_name()
        && let Some(early) = command.get_arguments().find(is_early)
    {
        let message = format!("{early} must come after `{name}`");
        command.clone().error(ErrorKind::ArgumentConflict, message).exit();
    }
    Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
}

fn tip_for_iconv_flag(error: &clap::Error) -> Option<&'static str> {
    match error
        .get(ContextKind::InvalidArg)
        .filter(|_| error.kind() == ErrorKind::UnknownArgument)?
        .to_string()
        .as_str()
    {
        "-c" => Some("in place of iconv's -c, `convert --lossy` writes ? for what it cannot carry over"),
        "-l" | "--list" => Some("in place of iconv's -l, `mojiscope encodings` lists the encodings"),
        _ => None,
    }
}

fn mistyped_command(command: &clap::Command) -> Option<String> {
    let word = env::args_os().nth(1)?.into_string().ok()?;
    let names = command.get_subcommands().map(clap::Command::get_name);
    let (distance, meant) = names.map(|name| (strsim::damerau_levenshtein(&word, name), name)).min()?;
    (distance == 1 && !Path::new(&word).exists())
        .then(|| format!("no command or file is called `{}`; did you mean `{meant}`?", visible(&word)))
}
