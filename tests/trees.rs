//! Which files of a tree are ignored, as git has it, and how their names come out.

mod support;

use std::process::Command;

use support::{Scratch, git};

const BOM_PHP: &[u8] = b"\xEF\xBB\xBF<?php\n";

/// The files that fail the check.
fn failing(scratch: &Scratch, arguments: &[&str]) -> Vec<String> {
    let records = scratch.run(&[&["check", "--format", "json"], arguments].concat()).records();
    let counted =
        records.iter().filter(|record| record["ignored"] == false && record["code"] == "bom-breaks-php");
    counted.map(|record| record["path"].as_str().unwrap().to_owned()).collect()
}

fn with_tracked_file(init: &str) -> Scratch {
    let scratch = Scratch::with(&[("src/lib/a.php", BOM_PHP)]);
    git(&scratch, init);
    git(&scratch, "add .");
    scratch.write("src/lib/new.php", BOM_PHP);
    scratch.write(".gitignore", "lib/\n");
    scratch
}

#[test]
fn gitignore_does_not_hide_a_tracked_file() {
    for init in ["init", "init --object-format=sha256"] {
        let scratch = with_tracked_file(init);
        for index in ["--index-version=2", "--index-version=4", "--split-index"] {
            git(&scratch, &format!("update-index {index}"));
            assert_eq!(failing(&scratch, &["."]), ["src/lib/a.php"], "{init} {index}");
        }
        assert_eq!(failing(&scratch, &["src"]), ["src/lib/a.php"]);
        assert_eq!(scratch.run(&["check", "."]).status, 1);
    }
}

#[test]
fn dot_ignore_and_exclude_do() {
    let scratch = with_tracked_file("init");
    assert_eq!(scratch.run(&["check", "--exclude", "lib", "."]).status, 0);
    scratch.write("src/lib/.ignore", "a.php\n");
    assert_eq!(scratch.run(&["check", "."]).status, 0);
}

#[test]
fn a_linked_work_tree_has_its_own_index_and_the_shared_excludes() {
    let scratch = with_tracked_file("init");
    git(&scratch, "commit -m first");
    git(&scratch, "worktree add linked");
    scratch.write(".git/info/exclude", "*.php\n");
    scratch.write("linked/other.php", BOM_PHP);
    assert_eq!(failing(&scratch, &["linked"]), ["linked/src/lib/a.php"]);
}

#[test]
fn a_clone_in_an_ignored_folder_is_ignored_and_a_submodule_is_not() {
    let scratch = Scratch::with(&[("vendor/x/a.php", BOM_PHP), (".gitignore", b"vendor/\n")]);
    for arguments in ["init", "-C vendor/x init", "-C vendor/x add .", "-C vendor/x commit -m first"] {
        git(&scratch, arguments);
    }
    assert!(failing(&scratch, &["."]).is_empty());
    git(&scratch, "add --force vendor/x");
    assert_eq!(failing(&scratch, &["."]), ["vendor/x/a.php"]);
}

#[test]
fn an_index_that_cannot_be_read_is_one_error() {
    let scratch = with_tracked_file("init");
    for damaged in ["", "DIRC but nothing that git would write after it"] {
        scratch.write(".git/index", damaged);
        let ran = scratch.run(&["check", "."]);
        assert_eq!((ran.status, ran.stderr.matches(".git/index").count()), (2, 1), "{}", ran.stderr);
    }
}

#[test]
fn patterns_mean_what_they_do_to_git() {
    let names = ["a.php", "b.php", "kept/c.php", "kept/d.php", "{a,b}.php"];
    let scratch = Scratch::with(&names.map(|name| (name, BOM_PHP)));
    scratch.write(".gitignore", "\u{FEFF}{a,b}.php\r\nkept/*\r\n[\r\n");
    scratch.write("kept/.gitignore", "!d.php");
    assert_eq!(failing(&scratch, &["."]), ["a.php", "b.php", "kept/d.php"]);
}

#[test]
#[cfg(unix)]
fn an_ignored_file_is_not_quoted_by_any_road() {
    let scratch = Scratch::with(&[
        (".gitignore", b"private/\n"),
        ("private/deep/a.txt", "hunter2 crÃ¨me brÃ»lÃ©e\n".as_bytes()),
    ]);
    scratch.write("open/b.txt", scratch.read("private/deep/a.txt"));
    git(&scratch, "init");
    git(&scratch, "add --force .");
    for (target, link) in [("private/deep", "folder"), ("private/deep/a.txt", "file")] {
        std::os::unix::fs::symlink(target, scratch.path(link)).unwrap();
    }
    for path in
        ["private/deep/a.txt", "folder/a.txt", "folder/../deep/a.txt", "file", "private/../open/b.txt"]
    {
        let ran = scratch.run(&["check", path]);
        assert_eq!((ran.status, ran.text().contains("hunter2")), (1, path.contains("open")), "{path}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn rules_reach_the_bottom_of_a_deep_tree() {
    let folder = "d/".repeat(1000);
    let scratch = Scratch::with(&[(".gitignore", b"b.php\n")]);
    for name in ["a.php", "b.php"] {
        scratch.write(format!("{folder}{name}"), BOM_PHP);
    }
    assert_eq!(failing(&scratch, &["."]), [format!("{folder}a.php")]);
    // The standard library's removal keeps every folder open, and would run out of descriptors.
    assert!(Command::new("rm").arg("-r").arg(scratch.path("d")).status().unwrap().success());
}

#[test]
#[cfg(unix)]
fn github_is_given_the_real_path() {
    for (name, wanted) in [
        ("a\u{A0}b\u{200C}.php", "a\u{A0}b\u{200C}.php"),
        ("50%,x:y.php", "50%25%2Cx%3Ay.php"),
        ("a\r\n::error::b.php", "a%0D%0A%3A%3Aerror%3A%3Ab.php"),
    ] {
        let ran = Scratch::with(&[(name, BOM_PHP)]).run(&["check", "--format", "github"]);
        assert!(ran.text().starts_with(&format!("::error file={wanted},line=1,")), "{}", ran.text());
    }
}
