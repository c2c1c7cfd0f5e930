//! Every kind of file whose reader is known, one row each.

use std::path::Path;

use super::{
    declarations::Kind,
    escaping::Escaping,
    opening::{php_tag_offset, shebang},
    reader::{BomNeed, Reader, Syntax},
};
use crate::{
    code::Code::{Bom, BomBreaksPhp, BomBreaksReader},
    unicode::{Disguise, Facts, OddText},
};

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
    named(&name)
        .or_else(|| named(ending(&name)).filter(|_| !is_translation(path)))
        .or_else(|| READERS.iter().find(|reader| (reader.is_known_by)(&name, opening)))
        .or_else(|| shebang(opening).map(run_by))
        .unwrap_or(&TEXT)
}

/// `README.cs` is Czech and `INSTALL.pl` Polish, unless a `#!` line says otherwise.
fn is_translation(path: Option<&Path>) -> bool {
    let name = path.and_then(Path::file_name).and_then(|name| name.to_str()?.split_once('.'));
    matches!(name, Some(("README" | "TUTORIAL" | "INSTALL" | "COPYING" | "NEWS", "cs" | "pl")))
}

/// What follows the last dot, or all of the name.
fn ending(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}

fn is_php(name: &str, opening: &str) -> bool {
    let may_be = ["inc", "tpl", "ctp", "module", "install", "theme"].contains(&ending(name));
    php_tag_offset(opening).is_some() || (may_be && opening.to_ascii_lowercase().contains("<?php"))
}

fn opens_with(opening: &str, starts: &[&str]) -> bool {
    starts.iter().any(|start| opening.starts_with(start))
}

fn is_sql(_: &str, opening: &str) -> bool {
    let comments =
        ["-- MySQL dump", "-- MariaDB dump", "-- phpMyAdmin", "-- Adminer", "-- PostgreSQL database"];
    let is_versioned = opening
        .strip_prefix("/*")
        .map(|rest| rest.trim_start_matches('M'))
        .and_then(|rest| rest.strip_prefix('!'))
        .is_some_and(|rest| rest.starts_with(char::is_numeric));
    let is_statement =
        is_versioned || opens_with(opening, &["SET NAMES ", "INSERT INTO ", "CREATE TABLE ", "DROP TABLE "]);
    is_statement || opening.lines().take(2).any(|line| opens_with(line, &comments))
}

fn is_patch(_: &str, opening: &str) -> bool {
    let is_mail = opening.starts_with("From ")
        && opening.lines().next().is_some_and(|line| line.ends_with("Mon Sep 17 00:00:00 2001"));
    is_mail
        || opening.starts_with("diff -")
        || (opens_with(opening, &["--- ", "Index: "]) && opening.contains("\n+++ "))
}

fn is_export(_: &str, opening: &str) -> bool {
    opens_with(
        opening,
        &[
            "blob\nmark :",
            "blob\ndata ",
            "reset refs/",
            "commit refs/",
            "feature done\n",
            "SVN-fs-dump-format-version: ",
        ],
    )
}

/// By the first instructions of each protocol. The later ones start with 80, which is no UTF-8.
fn is_pickle(_: &str, opening: &str) -> bool {
    let first = ["(dp0\n", "(dp1\n", "(lp0\n", "(lp1\n", "ccopy_reg\n", "}q\0", "]q\0"];
    let later = ["\u{FFFD}\x02", "\u{FFFD}\x03", "\u{FFFD}\x04\u{FFFD}", "\u{FFFD}\x05\u{FFFD}"];
    opens_with(opening, &first) || opens_with(opening, &later)
}

/// Java and C# leave format characters, such as U+200B, out of a name. They may not start one.
fn is_format_in_name(before: &str, oddity: &OddText) -> bool {
    let name = before
        .chars()
        .rev()
        .take(64)
        .take_while(|&c| c.is_alphanumeric() || matches!(c, '_' | '$') || !c.is_ascii());
    Facts::of(oddity.character()).category == "Cf"
        && name.last().is_some_and(|first| first.is_alphabetic() || matches!(first, '_' | '$'))
}

/// The TypeScript compiler takes U+200B for a space, which does no harm outside a name.
fn is_space_to_typescript(before: &str, oddity: &OddText) -> bool {
    is_javascript_line_end(before, oddity)
        || (oddity.character() == '\u{200B}' && !before.ends_with(char::is_alphanumeric))
}

fn is_javascript_line_end(_: &str, oddity: &OddText) -> bool {
    matches!(oddity.character(), '\u{2028}' | '\u{2029}')
}

const TEXT: Reader = Reader {
    names: "",
    programs: "",
    is_known_by: |_, _| false,
    syntax: Syntax::None,
    is_program: false,
    escaping: Escaping::None,
    reads_bytes: false,
    is_sure: true,
    verbatim: None,
    is_counted: false,
    bom: (Bom, "UTF-8 BOM: most readers accept it; Excel, MSVC and Windows PowerShell need it."),
    bom_need: BomNeed::Never,
    inner_bom: None,
    crlf: None,
    lf: None,
    keeps_encoding: None,
    control: None,
    wide: None,
    appended_wide: "PowerShell's >> appends it so, and readers see a NUL after each letter",
    legacy: None,
    declares_by: &[],
    false_space: Some("the file's reader does not take it for one"),
    false_sign: "the file's reader does not take it for that",
    ignores: |_, _| false,
};
const DATA: Reader = Reader { escaping: Escaping::Opaque, ..TEXT };
const KEYS: Reader =
    Reader { syntax: Syntax::Keys, false_sign: "it becomes part of the key or the value", ..DATA };
const PROGRAM: Reader = Reader { is_program: true, ..DATA };
const SCRIPT: Reader = Reader { syntax: Syntax::OtherScript, reads_bytes: true, ..PROGRAM };
const JAVASCRIPT: Reader = Reader {
    syntax: Syntax::JavaScript,
    false_space: None,
    false_sign: "it is a syntax error",
    ignores: is_javascript_line_end,
    ..PROGRAM
};
const BRACES: Reader = Reader { syntax: Syntax::Braces, ..PROGRAM };
const TOML: Reader = Reader {
    syntax: Syntax::Toml,
    wide: Some("TOML must be UTF-8"),
    legacy: Some("TOML must be UTF-8"),
    inner_bom: Some("it is a syntax error"),
    false_sign: "it is a syntax error",
    ..DATA
};

const JOINS_A_WORD: Option<&str> = Some("the shell takes it for part of a word");
const IS_MERE_TEXT: &str = "the shell and the commands that it runs take it for ordinary text";
const JOINS_A_KEY: Option<&str> = Some("it becomes part of the key, which is then not found");

#[rustfmt::skip]
static READERS: &[Reader] = &[
    Reader { names: "c h cc cpp cxx hh hpp hxx ino inl", syntax: Syntax::C, reads_bytes: true, bom_need: BomNeed::IfPresent,
        bom: (Bom, "UTF-8 BOM: gcc accepts it, and MSVC needs it unless it is given /utf-8."),
        inner_bom: Some("gcc takes it for part of a name, and stops"), false_sign: "gcc stops at it, or takes it for part of a name", ..PROGRAM },
    Reader { names: "java", syntax: Syntax::Java,
        bom: (BomBreaksReader, "BOM in Java source: javac stops with \"illegal character: '\\ufeff'\"."),
        inner_bom: Some("javac stops at it"), wide: Some("javac stops at its first bytes"),
        false_sign: "javac stops with \"illegal character\"", ignores: is_format_in_name, ..PROGRAM },
    // Browsers and Windows Script Host do read UTF-16.
    Reader { names: "js mjs cjs", programs: "node deno bun", wide: Some("node stops with a SyntaxError"), is_sure: false, ..JAVASCRIPT },
    Reader { names: "jsx jsonc json5", ..JAVASCRIPT },
    Reader { names: "tsx", ignores: is_space_to_typescript, ..JAVASCRIPT },
    Reader { names: "ts mts cts", syntax: Syntax::TypeScript, ignores: is_space_to_typescript, ..JAVASCRIPT },
    Reader { names: "rs", syntax: Syntax::Rust, legacy: Some("rustc reads only UTF-8"), wide: Some("rustc reads only UTF-8"),
        inner_bom: Some("rustc stops at it"), false_sign: "rustc stops with \"unknown start of token\"",
        ignores: |_, oddity| matches!(oddity.character(), '\u{200E}' | '\u{200F}' | '\u{2028}' | '\u{2029}'), ..PROGRAM },
    Reader { names: "css scss less", syntax: Syntax::Css, declares_by: &[Kind::Css],
        inner_bom: Some("it joins the selector, so the rule is lost"), ..DATA },
    Reader { names: "go", syntax: Syntax::Go, legacy: Some("Go reads only UTF-8"), wide: Some("Go reads only UTF-8"),
        inner_bom: Some("Go stops with \"illegal byte order mark\""), false_sign: "Go stops with \"illegal character\"", ..PROGRAM },
    Reader { names: "go.mod", bom: (BomBreaksReader, "BOM in go.mod: Go stops with \"unexpected input character\"."), ..DATA },
    Reader { names: "cs", false_space: None, ignores: is_format_in_name, ..BRACES },
    Reader { names: "kt kts swift scala dart proto gradle groovy sol", ..BRACES },
    Reader { names: "env", is_known_by: |name, _| name.starts_with(".env.") || name.starts_with(".env-"),
        bom: (BomBreaksReader, "BOM in a .env file: it joins the first key, which node --env-file and older python-dotenv then lose silently."),
        inner_bom: JOINS_A_KEY, wide: Some("dotenv readers find no keys in it"), ..KEYS },
    Reader { names: "dockerfile containerfile dockerignore", syntax: Syntax::Docker,
        is_known_by: |name, _| name.starts_with("dockerfile.") && ending(name) != "md",
        wide: Some("Docker finds no instructions in it"), false_space: JOINS_A_WORD, false_sign: IS_MERE_TEXT, ..DATA },
    Reader { names: "php phtml php3 php4 php5 php7 php8", programs: "php", is_known_by: is_php, syntax: Syntax::Php, reads_bytes: true,
        declares_by: &[Kind::Meta, Kind::Xml],
        bom: (BomBreaksPhp, "BOM in a PHP file: PHP sends it as output, so a later header() fails."),
        inner_bom: Some("PHP sends it as output, or takes it for part of a name"),
        wide: Some("PHP does not see the opening tag and sends the source as output"), ..PROGRAM },
    Reader { names: "py pyi pyw", programs: "python", syntax: Syntax::Python, declares_by: &[Kind::Python],
        inner_bom: Some("Python stops with a SyntaxError"), wide: Some("Python stops at its first bytes with a SyntaxError"),
        legacy: Some("with no coding comment, Python stops with a SyntaxError"), false_sign: "Python stops with a SyntaxError",
        // It normalises names, so `ﬁle` is `file`. A number cannot start with such a digit.
        ignores: |_, oddity| oddity.disguise == Disguise::Form && oddity.character().is_alphabetic(), ..PROGRAM },
    Reader { names: "sh bash zsh ksh bashrc zshrc profile bash_profile bash_aliases zprofile zshenv envrc", programs: "sh bash dash zsh ksh ash",
        syntax: Syntax::Shell, reads_bytes: true,
        bom: (BomBreaksReader, "BOM in shell code: the shell takes it for part of the first word, and finds no such command."),
        inner_bom: Some("the shell takes it for part of a word"), crlf: Some("the shell takes the CR for part of the last word"),
        wide: Some("the shell takes it for a binary file"), false_space: JOINS_A_WORD, false_sign: IS_MERE_TEXT, ..PROGRAM },
    Reader { names: "pl pm pod", programs: "perl", declares_by: &[Kind::Pod], ..SCRIPT },
    Reader { names: "rb rake gemspec rakefile gemfile config.ru", programs: "ruby", declares_by: &[Kind::Ruby],
        reads_bytes: false, wide: Some("Ruby stops with \"invalid multibyte char\""), ..SCRIPT },
    Reader { names: "awk", programs: "awk gawk mawk", bom: (BomBreaksReader, "BOM in an awk program: gawk and mawk stop at it."), ..SCRIPT },
    Reader { names: "r tcl", reads_bytes: false, ..SCRIPT },
    Reader { names: "ps1 psm1 psd1", programs: "pwsh", syntax: Syntax::PowerShell, false_space: None, bom_need: BomNeed::Always,
        ignores: |_, oddity| matches!(oddity.character(), '–'..='―' | '‘'..='„'),
        bom: (Bom, "UTF-8 BOM: Windows PowerShell 5.1 needs it to read the script as UTF-8."), ..DATA },
    // cmd.exe reads the rest in the console's code page, which the file cannot tell.
    Reader { names: "bat cmd", syntax: Syntax::Batch, is_sure: false, lf: Some("cmd.exe can miss labels in a file with LF line ends"),
        keeps_encoding: Some("cmd.exe reads it in the console's code page"),
        bom: (BomBreaksReader, "BOM in a batch file: cmd.exe takes it for part of the first command, which then fails."),
        wide: Some("cmd.exe stops at the first NUL"), ..DATA },
    Reader { names: "vbs inf desktop.ini", keeps_encoding: Some("Windows reads it as UTF-16 or in the system's code page, never as UTF-8"), ..DATA },
    Reader { names: "asp asa", declares_by: &[Kind::Meta], keeps_encoding: Some("IIS reads it in the code page that the page or the site sets"), ..TEXT },
    Reader { names: "rtf ged aff dic", keeps_encoding: Some("its format has an encoding setting that is not rewritten"), ..DATA },
    Reader { names: "ps eps pfa", keeps_encoding: Some("PostScript picks a glyph by each byte"), ..DATA },
    Reader { names: "reg", keeps_encoding: Some("regedit goes by its first line, which names UTF-16 or the system's code page"), ..DATA },
    Reader { names: "sql", is_known_by: is_sql, syntax: Syntax::Sql, escaping: Escaping::MySql, reads_bytes: true,
        declares_by: &[Kind::Sql, Kind::Postgres], ..DATA },
    Reader { names: "mk makefile gnumakefile", programs: "make", syntax: Syntax::Make, reads_bytes: true,
        wide: Some("make finds no rules in it"), false_space: JOINS_A_WORD, false_sign: IS_MERE_TEXT, ..PROGRAM },
    Reader { names: "gitignore gitattributes gitmodules gitconfig", syntax: Syntax::Patterns,
        bom: (Bom, "UTF-8 BOM: git accepts it."), inner_bom: Some("it joins the pattern, which then matches nothing"),
        wide: Some("git matches none of its lines"),
        appended_wide: "git cuts the pattern at the first NUL and misses the next line", ..TEXT },
    Reader { names: "mailmap", syntax: Syntax::Patterns, wide: Some("git matches none of its lines"),
        bom: (BomBreaksReader, "BOM in .mailmap: git takes it into the first line, silently."), ..TEXT },
    Reader { names: "json jsonl ndjson geojson ipynb webmanifest har", syntax: Syntax::Json, escaping: Escaping::Unicode,
        bom: (BomBreaksReader, "BOM in JSON: JSON.parse, Python's json and PHP's json_decode reject it."),
        false_sign: "JSON readers stop at it", inner_bom: Some("JSON readers reject it"), control: Some("JSON allows it only as an escape, so its readers stop here"),
        wide: Some("JSON readers expect UTF-8"), legacy: Some("JSON must be UTF-8, so Python and PHP reject it"), ..DATA },
    Reader { names: "yaml yml", syntax: Syntax::Yaml, legacy: Some("YAML must be Unicode, so its readers reject it"),
        false_space: Some("YAML takes it for part of the key or value"),
        false_sign: "YAML takes it for part of the key or value", ..DATA },
    Reader { names: "cargo.toml", bom: (Bom, "UTF-8 BOM: Cargo accepts it."), ..TOML },
    Reader { names: "toml", bom: (BomBreaksReader, "BOM in TOML: Python's tomllib rejects it."), ..TOML },
    Reader { names: "php.ini .user.ini", bom: (Bom, "UTF-8 BOM: PHP accepts it in its settings."), inner_bom: JOINS_A_KEY, ..KEYS },
    Reader { names: "setup.cfg tox.ini", false_space: None, inner_bom: JOINS_A_KEY,
        bom: (BomBreaksReader, "BOM in Python's settings: configparser misses the first section header."), ..KEYS },
    Reader { names: "ini", is_sure: false, inner_bom: JOINS_A_KEY,
        bom: (BomBreaksReader, "BOM in an INI file: Python's configparser misses the first section header."), ..KEYS },
    Reader { names: "properties", keeps_encoding: Some("Java's Properties reads a stream as ISO-8859-1"),
        escaping: Escaping::Unicode, is_sure: false, inner_bom: JOINS_A_KEY,
        bom: (BomBreaksReader, "BOM in a .properties file: Java takes it into the first line, and loses that key silently."), ..KEYS },
    Reader { names: "cfg conf cnf service htaccess editorconfig npmrc", ..KEYS },
    Reader { names: "requirements.txt crontab", syntax: Syntax::Shell, declares_by: &[Kind::Python], ..TEXT },
    Reader { names: "po pot", declares_by: &[Kind::Gettext],
        bom: (BomBreaksReader, "BOM in a gettext catalogue: msgfmt stops with a syntax error."), ..DATA },
    Reader { names: "xml svg xsd xsl xslt xhtml", is_known_by: |_, opening| opening.trim_ascii_start().starts_with("<?xml "),
        declares_by: &[Kind::Xml, Kind::Meta], syntax: Syntax::Markup, false_sign: "XML parsers stop at it",
        legacy: Some("with no declaration XML must be UTF-8, so its parsers stop here"),
        control: Some("XML forbids it, so its parsers stop here"), ..TEXT },
    Reader { names: "html htm shtml", syntax: Syntax::Markup, false_sign: "it becomes part of the value, which ends at the next space",
        declares_by: &[Kind::Meta, Kind::Xml], ..TEXT },
    Reader { names: "jsp jspf", declares_by: &[Kind::Jsp, Kind::Meta], ..TEXT },
    Reader { names: "jspx tagx", declares_by: &[Kind::Xml, Kind::Jsp], ..TEXT },
    Reader { names: "rc rc2 dlg", declares_by: &[Kind::Rc], ..TEXT },
    Reader { names: "vim vimrc _vimrc gvimrc _gvimrc", declares_by: &[Kind::VimScript], ..TEXT },
    Reader { names: "tex ltx sty", declares_by: &[Kind::Latex, Kind::TexEditor], ..TEXT },
    Reader { names: "eml mbox mht mhtml", lf: Some("mail is defined with CRLF line ends"), declares_by: &[Kind::Mail], ..TEXT },
    Reader { names: "vcf vcard vcs", lf: Some("vCard is defined with CRLF line ends"), declares_by: &[Kind::Vcard], ..TEXT },
    Reader { names: "md markdown mdx rst adoc", ..TEXT },
    Reader { names: "csv tsv", syntax: Syntax::Table, inner_bom: Some("it becomes part of the first cell"), bom_need: BomNeed::IfPresent,
        bom: (Bom, "UTF-8 BOM: Excel needs it, but Python's csv takes it into the first column's name."), ..DATA },
    Reader { names: "patch diff rej", is_known_by: is_patch, verbatim: Some("a patch"), ..TEXT },
    Reader { names: "fast-export", is_known_by: is_export, verbatim: Some("an export of a repository"), is_counted: true, ..TEXT },
    Reader { names: "torrent", verbatim: Some("a torrent"), is_counted: true, ..TEXT },
    Reader { names: "pickle", is_known_by: is_pickle, verbatim: Some("a Python pickle"), is_counted: true, ..TEXT },
];
