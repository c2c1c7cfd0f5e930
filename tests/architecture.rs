//! The rules of the source's layout, held by reading it. Unit tests are exempt.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    sync::LazyLock,
};

use itertools::Itertools;
use proc_macro2::{TokenStream, TokenTree};
use syn::UseTree;

/// A module's path below the crate, or a path as it is written.
type Segments = Vec<String>;

/// What one file defines and names.
#[derive(Default)]
struct Module {
    text: String,
    types: Vec<String>,
    /// What each `use` brings in, by the name that it gives.
    imports: BTreeMap<String, Segments>,
    /// Every path that the code depends on. A re-export alone is no dependence.
    paths: Vec<Segments>,
}

impl Module {
    fn import(&mut self, tree: &UseTree, mut path: Segments, is_reexport: bool) {
        let (last, name) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(&step.tree, path, is_reexport);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.import(tree, path.clone(), is_reexport));
            }
            UseTree::Name(leaf) => (leaf.ident.to_string(), None),
            UseTree::Rename(leaf) => (leaf.ident.to_string(), Some(leaf.rename.to_string())),
            UseTree::Glob(_) => ("*".into(), None),
        };
        path.extend(Some(last).filter(|last| last != "self"));
        self.paths.extend((!is_reexport).then(|| path.clone()));
        self.imports.insert(name.unwrap_or_else(|| path[path.len() - 1].clone()), path);
    }

    /// Tokens, unlike a syntax tree, reach into macros.
    fn read(&mut self, stream: TokenStream, is_nested: bool) {
        let tokens: Vec<_> = stream.into_iter().collect();
        let word = |at: usize| {
            tokens.get(at).filter(|token| !matches!(token, TokenTree::Group(_))).map(ToString::to_string)
        };
        let is = |at: usize, text: &str| word(at).as_deref() == Some(text);
        let mut at = 0;
        while let Some(token) = tokens.get(at) {
            match token {
                TokenTree::Group(group) => self.read(group.stream(), true),
                TokenTree::Ident(name) if name == "use" && !is(at + 1, "<") => {
                    let is_reexport = (at.saturating_sub(2)..at).any(|before| is(before, "pub"));
                    let end = (at..tokens.len()).find(|&end| is(end, ";")).unwrap();
                    let tree = syn::parse2(tokens[at + 1..end].iter().cloned().collect()).unwrap();
                    self.import(&tree, Vec::new(), is_reexport);
                    at = end;
                }
                TokenTree::Ident(name)
                    if ["struct", "enum", "trait", "type"].iter().any(|keyword| name == keyword) =>
                {
                    // A nested `type` belongs to a trait, as `Item` does.
                    self.types.extend(word(at + 1).filter(|_| name != "type" || !is_nested));
                }
                TokenTree::Ident(name) => {
                    let is_member = at > 0 && is(at - 1, ".") && !(at > 1 && is(at - 2, "."));
                    let mut path = vec![name.to_string()];
                    while is(at + 1, ":") && is(at + 2, ":") {
                        at += 3;
                        path.extend(word(at));
                    }
                    self.paths.extend((!is_member).then_some(path));
                }
                _ => {}
            }
            at += 1;
        }
    }
}

static MODULES: LazyLock<BTreeMap<Segments, Module>> = LazyLock::new(|| {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = ignore::Walk::new(&source).flatten().map(ignore::DirEntry::into_path);
    let read = |file: std::path::PathBuf| {
        let whole = fs::read_to_string(&file).unwrap();
        let text = whole
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .split("pub mod internals")
            .next()
            .unwrap();
        let mut module = Module { text: text.to_owned(), ..Module::default() };
        module.read(text.parse().unwrap(), false);
        let name = file.strip_prefix(&source).unwrap().with_extension("");
        let segments = name.iter().map(|part| part.to_string_lossy().into_owned());
        (segments.filter(|part| part != "mod" && part != "lib").collect(), module)
    };
    files.filter(|file| file.extension() == Some("rs".as_ref())).map(read).collect()
});

/// The module that defines what `path` means in module `at`. `None` for another crate's item, or a module.
fn definer(at: &[String], path: &[String]) -> Option<Segments> {
    let (first, rest) = path.split_first()?;
    let child = [at, &path[..1]].concat();
    match first.as_str() {
        "crate" => definer(&[], rest),
        "super" => definer(at.split_last()?.1, rest),
        "self" => definer(at, rest),
        // A function may share its name with its module, as in `pub use rank::rank`.
        _ if MODULES.contains_key(&child) && !rest.is_empty() => definer(&child, rest),
        _ => match MODULES[at].imports.get(first).filter(|import| import[0] != *first || rest.is_empty()) {
            Some(import) if import.len() > 1 => definer(at, &[import, rest].concat()),
            _ => (!MODULES.contains_key(&child)).then(|| at.to_vec()),
        },
    }
}

fn dependencies(at: &Segments) -> BTreeSet<Segments> {
    MODULES[at].paths.iter().filter_map(|path| definer(at, path)).filter(|found| found != at).collect()
}

fn assert_none(violations: impl IntoIterator<Item = String>) {
    let report = violations.into_iter().join("\n");
    assert!(report.is_empty(), "\n{report}");
}

#[test]
fn a_reexport_leads_to_the_file_that_defines_the_item() {
    let segments = |path: &str| path.split("::").map(String::from).collect::<Segments>();
    assert!(dependencies(&segments("codec::unit")).contains(&segments("codec::encoding")));
    assert!(dependencies(&segments("codec")).is_empty());
}

#[test]
fn each_folder_uses_only_those_that_the_crate_lists_above_it() {
    let declared =
        MODULES[&Vec::new()].text.lines().filter_map(|line| line.split("mod ").nth(1)?.strip_suffix(';'));
    let order: Vec<_> = declared.collect();
    assert!(order.len() > 10);
    let place =
        |module: &Segments| order.iter().position(|folder| module.first().is_some_and(|top| top == folder));
    assert_none(MODULES.keys().filter(|user| place(user).is_some()).flat_map(|user| {
        let later = dependencies(user).into_iter().filter(|used| place(used) > place(user));
        later.map(|used| format!("{} uses {}", user.join("::"), used.join("::")))
    }));
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let graph: BTreeMap<_, _> = MODULES.keys().map(|module| (module, dependencies(module))).collect();
    let shortest_circle = |start| {
        let (mut routes, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
        while let Some(route) = routes.pop_front() {
            let next = &graph[route[route.len() - 1]];
            if next.contains(start) {
                return Some(route);
            }
            routes.extend(
                next.iter()
                    .filter(|&module| seen.insert(module))
                    .map(|module| [&route[..], &[module]].concat()),
            );
        }
        None
    };
    let circles = MODULES.keys().filter_map(shortest_circle);
    let distinct = circles.unique_by(|circle| circle.iter().copied().collect::<BTreeSet<_>>());
    assert_none(
        distinct.map(|circle| circle.iter().map(|module| module.join("::")).join(" -> ") + " -> back"),
    );
}

#[test]
fn no_type_name_is_defined_twice() {
    // Each command has its own arguments and its own JSON record.
    let shared = ["Args", "Record"];
    let definitions = MODULES
        .iter()
        .flat_map(|(at, module)| module.types.iter().map(|name| (name.as_str(), at.join("::"))));
    let twice = definitions
        .into_group_map()
        .into_iter()
        .filter(|(name, places)| places.len() > 1 && !shared.contains(name));
    assert_none(twice.map(|(name, places)| format!("{name}: {}", places.join(", "))).sorted());
}

#[test]
fn only_codec_names_the_encodings_with_shifts_and_the_ebcdic_pages() {
    // The other table with a row for each encoding says which languages are written in it.
    let may_name =
        |at: &Segments| at.first().is_some_and(|top| top == "codec") || at == &["language", "usage"];
    assert_none(MODULES.iter().filter(|(at, _)| !may_name(at)).flat_map(|(at, module)| {
        module.text.lines().zip(1..).filter_map(|(line, number)| {
            let folded = line.to_ascii_lowercase().replace(['-', '_'], "");
            let name = ["iso2022jp", "ibm037", "ibm500"].into_iter().find(|name| folded.contains(name))?;
            Some(format!("{}, line {number}: {name}", at.join("::")))
        })
    }));
}
