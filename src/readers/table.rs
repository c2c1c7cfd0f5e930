//! Every kind of file whose reader is known, one row each.

use std::path::Path;

use super::{
    declarations::Kind,
    opening::{php_tag_offset, shebang},
    reader::{BomNeed, Reader, Syntax},
};
use crate::code::Code::{Bom, BomBreaksPhp, BomBreaksReader};

/// `opening` is the file's first text, after any BOM.
pub fn reader_of(path: Option<&Path>, opening: &str) -> &'static Reader {
    let name = path.and_then(Path::file_name).unwrap_or_default().to_string_lossy().to_ascii_lowercase();
    let lists = |list: &str, word: &str| {
        !word.is_empty() && list.contains(word) && list.split(' ').any(|one| one == word)
    };
    let named = |word: &str| READERS.iter().find(|reader| lists(reader.names, word));
    let run_by = |line: &str| {
        let mut words =
            line.split(['/', ' ', '\t']).map(|word| word.trim_end_matches(|c: char| !c.is_alphabetic()));
        words.find_map(|word| READERS.iter().find(|reader| lists(reader.programs, word))).unwrap_or(&SCRIPT)
    };
    named(ending(&name))
        .or_else(|| READERS.iter().find(|reader| (reader.is_known_by)(&name, opening)))
        .or_else(|| shebang(opening).map(run_by))
        .unwrap_or(&TEXT)
}

/// What follows the last dot, or all of the name.
fn ending(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}

fn is_php(name: &str, opening: &str) -> bool {
    let may_be = ["inc", "tpl", "ctp", "module", "install", "theme"].contains(&ending(name));
    php_tag_offset(opening).is_some() || (may_be && opening.to_ascii_lowercase().contains("<?php"))
}

const TEXT: Reader = Reader {
    names: "",
    programs: "",
    is_known_by: |_, _| false,
    syntax: Syntax::None,
    is_program: false,
    has_backslash_escapes: false,
    bom: (Bom, "UTF-8 BOM: most readers accept it; Excel, MSVC and Windows PowerShell need it."),
    bom_need: BomNeed::Never,
    wide: None,
    appended_wide: "PowerShell's >> appends it so, and readers see a NUL after each letter",
    legacy: None,
    declares_by: None,
    false_space: Some("it looks like a space, but the file's reader does not take it for one"),
};
const DATA: Reader = Reader { has_backslash_escapes: true, ..TEXT };
const PROGRAM: Reader = Reader { is_program: true, ..DATA };
const SCRIPT: Reader = Reader { syntax: Syntax::OtherScript, ..PROGRAM };

const ONLY_UTF8: Option<&str> = Some("its reader takes only UTF-8");
const JOINS_A_WORD: Option<&str> = Some("the shell takes it for part of a word, not for a space");

#[rustfmt::skip]
static READERS: &[Reader] = &[
    Reader { names: "c h cc cpp cxx hh hpp hxx ino", syntax: Syntax::C,
        bom: (Bom, "UTF-8 BOM: gcc accepts it, and MSVC needs it unless it is given /utf-8."), ..PROGRAM },
    Reader { names: "java", syntax: Syntax::Java,
        bom: (BomBreaksReader, "BOM in Java source: javac stops with \"illegal character: '\\ufeff'\"."), ..PROGRAM },
    Reader { names: "js mjs cjs jsx ts mts cts tsx jsonc json5", programs: "node deno bun", syntax: Syntax::JavaScript,
        false_space: None, ..PROGRAM },
    Reader { names: "rs", syntax: Syntax::Rust, legacy: ONLY_UTF8, ..PROGRAM },
    Reader { names: "css scss less", syntax: Syntax::Css, ..DATA },
    Reader { names: "go cs kt kts swift scala dart proto gradle groovy", syntax: Syntax::Braces, ..PROGRAM },
    Reader { names: "env", is_known_by: |name, _| name.starts_with(".env.") || name.starts_with(".env-"), syntax: Syntax::Keys,
        bom: (BomBreaksReader, "BOM in a .env file: it joins the first key, which python-dotenv and node --env-file then lose silently."),
        wide: Some("dotenv readers find no keys in it"), ..TEXT },
    Reader { names: "dockerfile containerfile dockerignore", syntax: Syntax::Docker,
        is_known_by: |name, _| name.starts_with("dockerfile.") && ending(name) != "md",
        wide: Some("Docker finds no instructions in it"), false_space: JOINS_A_WORD, ..TEXT },
    Reader { names: "php phtml php3 php4 php5 php7 php8", programs: "php", is_known_by: is_php, syntax: Syntax::Php,
        bom: (BomBreaksPhp, "BOM in a PHP file: PHP sends it as output, so a later header() fails."),
        wide: Some("PHP does not see the opening tag and sends the source as output"), ..PROGRAM },
    Reader { names: "py pyi pyw", programs: "python", syntax: Syntax::Python, declares_by: Some(Kind::Coding),
        wide: Some("Python stops at its first bytes with a SyntaxError"),
        legacy: Some("with no coding comment, Python stops with a SyntaxError"), ..PROGRAM },
    Reader { names: "sh bash zsh ksh bashrc zshrc profile bash_profile", programs: "sh bash dash zsh ksh ash", syntax: Syntax::Shell,
        wide: Some("the shell takes it for a binary file"), false_space: JOINS_A_WORD, ..PROGRAM },
    Reader { names: "pl pm rb r tcl awk", ..SCRIPT },
    Reader { names: "ps1 psm1 psd1", programs: "pwsh", syntax: Syntax::PowerShell, false_space: None, bom_need: BomNeed::Always,
        bom: (Bom, "UTF-8 BOM: Windows PowerShell 5.1 needs it to read the script as UTF-8."), ..TEXT },
    Reader { names: "sql", syntax: Syntax::Sql, ..DATA },
    Reader { names: "mk makefile gnumakefile", programs: "make", syntax: Syntax::Make,
        wide: Some("make finds no rules in it"), false_space: JOINS_A_WORD, ..PROGRAM },
    Reader { names: "gitignore gitattributes gitmodules gitconfig mailmap", syntax: Syntax::Patterns,
        bom: (Bom, "UTF-8 BOM: git accepts it."), wide: Some("git matches none of its lines"),
        appended_wide: "git cuts the pattern at the first NUL and misses the next line", ..TEXT },
    Reader { names: "json jsonl ndjson geojson ipynb webmanifest har", syntax: Syntax::Json,
        bom: (BomBreaksReader, "BOM in JSON: JSON.parse, Python's json and PHP's json_decode reject it."),
        wide: Some("JSON readers expect UTF-8"), legacy: ONLY_UTF8, ..DATA },
    Reader { names: "yaml yml", syntax: Syntax::Yaml, legacy: ONLY_UTF8,
        false_space: Some("YAML takes it for part of the key or value, not for a space"), ..TEXT },
    Reader { names: "toml", syntax: Syntax::Toml, bom: (BomBreaksReader, "BOM in TOML: Python's tomllib rejects it."),
        wide: Some("TOML must be UTF-8"), legacy: ONLY_UTF8, ..DATA },
    Reader { names: "ini", syntax: Syntax::Keys,
        bom: (BomBreaksReader, "BOM in an INI file: Python's configparser misses the first section header."), ..TEXT },
    Reader { names: "cfg conf properties editorconfig npmrc", syntax: Syntax::Keys, ..TEXT },
    Reader { names: "xml svg", declares_by: Some(Kind::Xml), ..TEXT },
    Reader { names: "csv tsv",
        bom: (Bom, "UTF-8 BOM: Excel needs it, but Python's csv takes it into the first column's name."), ..TEXT },
];
