//! Who will read a file, going by its name and its first line.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    C,
    Java,
    JavaScript,
    Rust,
    Css,
    /// Other languages with C's comments and strings.
    Braces,
    Php,
    Python,
    Shell,
    /// Languages with `#` comments whose quoting takes a full parser, such as Perl and Ruby.
    OtherScript,
    PowerShell,
    Sql,
    Make,
    Docker,
    Git,
    Json,
    Yaml,
    Toml,
    Ini,
    Dotenv,
    /// Other files of keys and values.
    Settings,
    Table,
    /// Prose, markup, data, and whatever is unknown.
    Other,
}

/// Endings that PHP shares with other things.
const MAYBE_PHP: [&str; 6] = ["inc", "tpl", "ctp", "module", "install", "theme"];

fn lower_name(path: Option<&Path>) -> String {
    path.and_then(Path::file_name).map(|name| name.to_string_lossy().to_ascii_lowercase()).unwrap_or_default()
}

impl Role {
    /// `opening` is the file's first text, after any BOM.
    pub fn of(path: Option<&Path>, opening: &str) -> Self {
        let name = lower_name(path);
        let ending = name.rsplit('.').next().unwrap_or_default();
        match Self::of_ending(ending) {
            Some(role) => role,
            None if name.starts_with(".env.") || name.starts_with(".env-") => Self::Dotenv,
            None if name.starts_with("dockerfile.") && ending != "md" => Self::Docker,
            None if php_tag_offset(opening).is_some() => Self::Php,
            None if MAYBE_PHP.contains(&ending) && opening.to_ascii_lowercase().contains("<?php") => {
                Self::Php
            }
            None => Self::of_interpreter(opening),
        }
    }

    /// `ending` is what follows a name's last dot, or all of the name, in lower case.
    fn of_ending(ending: &str) -> Option<Self> {
        Some(match ending {
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" | "ino" => Self::C,
            "java" => Self::Java,
            "js" | "mjs" | "cjs" | "jsx" | "ts" | "mts" | "cts" | "tsx" | "jsonc" | "json5" => {
                Self::JavaScript
            }
            "rs" => Self::Rust,
            "css" | "scss" | "less" => Self::Css,
            "go" | "cs" | "kt" | "kts" | "swift" | "scala" | "dart" | "proto" | "gradle" | "groovy" => {
                Self::Braces
            }
            "php" | "phtml" | "php3" | "php4" | "php5" | "php7" | "php8" => Self::Php,
            "py" | "pyi" | "pyw" => Self::Python,
            "sh" | "bash" | "zsh" | "ksh" | "bashrc" | "zshrc" | "profile" | "bash_profile" => Self::Shell,
            "pl" | "pm" | "rb" | "r" | "tcl" | "awk" => Self::OtherScript,
            "ps1" | "psm1" | "psd1" => Self::PowerShell,
            "sql" => Self::Sql,
            "mk" | "makefile" | "gnumakefile" => Self::Make,
            "dockerfile" | "containerfile" | "dockerignore" => Self::Docker,
            "gitignore" | "gitattributes" | "gitmodules" | "gitconfig" | "mailmap" => Self::Git,
            "json" | "jsonl" | "ndjson" | "geojson" | "ipynb" | "webmanifest" | "har" => Self::Json,
            "yaml" | "yml" => Self::Yaml,
            "toml" => Self::Toml,
            "ini" => Self::Ini,
            "env" => Self::Dotenv,
            "cfg" | "conf" | "properties" | "editorconfig" | "npmrc" => Self::Settings,
            "csv" | "tsv" => Self::Table,
            _ => return None,
        })
    }

    fn of_interpreter(opening: &str) -> Self {
        let Some(line) = shebang(opening) else { return Self::Other };
        let mut programs =
            line.split(['/', ' ', '\t']).map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic()));
        let role = programs.find_map(|program| match program {
            "sh" | "bash" | "dash" | "zsh" | "ksh" | "ash" => Some(Self::Shell),
            "python" => Some(Self::Python),
            "php" => Some(Self::Php),
            "node" | "deno" | "bun" => Some(Self::JavaScript),
            "pwsh" => Some(Self::PowerShell),
            "make" => Some(Self::Make),
            _ => None,
        });
        role.unwrap_or(Self::OtherScript)
    }

    /// Whether the file is a program, as opposed to data, settings or prose.
    pub fn is_program(self) -> bool {
        self.has_backslash_escapes() && !matches!(self, Self::Json | Self::Toml | Self::Sql | Self::Css)
    }

    /// Whether a backslash in the file escapes what follows it.
    pub fn has_backslash_escapes(self) -> bool {
        use Role::{Docker, Dotenv, Git, Ini, Other, PowerShell, Settings, Table, Yaml};
        !matches!(self, PowerShell | Docker | Git | Yaml | Ini | Dotenv | Settings | Table | Other)
    }
}

/// What follows `#!` on the first line. Rust's `#![` is no shebang.
pub fn shebang(opening: &str) -> Option<&str> {
    let line = opening.strip_prefix("#!")?.split(['\r', '\n']).next()?.trim_start_matches([' ', '\t']);
    (!line.is_empty() && !line.starts_with('[')).then_some(line)
}

/// Where PHP's opening tag is, if only whitespace comes before it.
pub fn php_tag_offset(opening: &str) -> Option<usize> {
    let code = opening.trim_ascii_start();
    code.get(..5).filter(|tag| tag.eq_ignore_ascii_case("<?php")).map(|_| opening.len() - code.len())
}

/// Whether the file's reader takes UTF-8 for the system's code page unless it has a BOM.
pub fn needs_utf8_bom(path: &Path, opening: &str) -> bool {
    let opening = opening.trim_start_matches('\u{FEFF}');
    Role::of(Some(path), opening) == Role::PowerShell && shebang(opening).is_none()
}

/// Whether a file's name, or that of the file it links to, says that it holds secrets.
pub fn is_secret(path: &Path) -> bool {
    let is_dotenv = |path: &Path| {
        let name = lower_name(Some(path));
        name.starts_with(".env") || name.rsplit('.').next() == Some("env")
    };
    is_dotenv(path) || path.canonicalize().is_ok_and(|target| is_dotenv(&target))
}
