//! Garbled names on disk and in zips.
#![cfg(target_os = "linux")]

mod support;

use std::{ffi::OsStr, fs, os::unix::ffi::OsStrExt, path::PathBuf};

use itertools::Itertools;
use mojiscope::codec::Encoding;
use support::Scratch;

fn legacy(encoding: &str, text: &str) -> Vec<u8> {
    encoding.parse::<Encoding>().unwrap().encode(text).unwrap()
}

fn path(encoding: &str, text: &str) -> PathBuf {
    OsStr::from_bytes(&legacy(encoding, text)).into()
}

fn tree(scratch: &Scratch) -> Vec<String> {
    let entries = ignore::WalkBuilder::new(scratch.path("")).standard_filters(false).build().skip(1);
    let names = entries
        .map(|entry| entry.unwrap().path().strip_prefix(scratch.path("")).unwrap().display().to_string());
    names.sorted().collect()
}

fn codes(scratch: &Scratch) -> Vec<String> {
    scratch
        .run(&["check", "--format", "json"])
        .records()
        .iter()
        .map(|it| it["code"].as_str().unwrap().into())
        .collect()
}

const RENAME: &[&str] = &["fix", "--names", "--write", "."];

#[test]
fn a_tree_is_previewed_and_then_renamed_from_the_bottom() {
    let scratch = Scratch::with(&[
        ("Crème.txt", b""),
        ("old/CrÃ¨me brÃ»lÃ©e 100%25.jpg", "crÃ¨me brÃ»lÃ©e".as_bytes()),
    ]);
    for name in
        ["会议记录/年度工作总结.txt", "会议记录/图片", "会议记录/项目计划书.txt", "会议记录/旧/副.txt"]
    {
        scratch.write(path("gbk", name), "");
    }
    fs::create_dir(scratch.path(path("gbk", "空的文件夹"))).unwrap();
    let before = tree(&scratch);
    assert_eq!(codes(&scratch).iter().filter(|&code| code == "garbled-name").count(), 8);
    let preview = scratch.run(&["fix", "--names", "."]);
    assert_eq!((preview.status, tree(&scratch)), (1, before.clone()));
    support::assert_snapshot("fix_names", preview.text());

    assert_eq!(scratch.run(RENAME).status, 0);
    let wanted = "Crème.txt|old|old/Crème brûlée 100%25.jpg|会议记录|会议记录/图片|会议记录/年度工作总结.txt|会议记录/旧|\
                  会议记录/旧/副.txt|会议记录/项目计划书.txt|空的文件夹";
    assert_eq!(tree(&scratch).join("|"), wanted);
    assert_eq!(codes(&scratch), ["mojibake"], "the contents are as they were");
    assert_eq!(scratch.run(RENAME).text(), "No name is garbled.\n");
    assert_eq!(scratch.run(&["undo", "--write"]).status, 0);
    assert_eq!(tree(&scratch), before);
}

#[test]
fn plain_fix_renames_nothing() {
    let scratch = Scratch::with(&[("CrÃ¨me brÃ»lÃ©e.txt", b"")]);
    scratch.run(&["fix", "--write", "--guesses", "."]);
    assert_eq!(tree(&scratch), ["CrÃ¨me brÃ»lÃ©e.txt"]);
    assert_eq!(scratch.run(&["check"]).status, 1);
    assert_eq!(scratch.run(&["check", "--ignore", "garbled-name"]).status, 0);
    scratch.write("mojiscope.toml", "ignore = [\"garbled-name\"]\n");
    assert_eq!((scratch.run(&["check"]).status, scratch.run(RENAME).text()), (0, "No name is garbled.\n"));
}

#[test]
fn names_from_two_systems_in_one_folder_keep_their_own_encodings() {
    let scratch = Scratch::new();
    let names = [
        ("big5", "會議記錄與工作報告"),
        ("gbk", "年度工作总结"),
        ("gbk", "项目计划书"),
        ("sjis", "表示の設定について"),
    ];
    for (encoding, name) in names {
        scratch.write(path(encoding, name), "");
    }
    scratch.run(RENAME);
    assert_eq!(tree(&scratch), names.map(|(_, name)| name).into_iter().sorted().collect_vec());
}

#[test]
fn what_cannot_be_renamed_safely_is_left_with_its_reason() {
    let long = "年度工作总结".repeat(20);
    for (name, other, reason) in [
        ("年度工作总结", "年度工作总结", "taken"),
        ("年度工作\u{1B}总结", "a", "a control"),
        ("年度工作\\总结", "a", "a separator"),
        (&long, "a", "too long"),
        ("fixtures/年度工作总结", "a", "test data"),
    ] {
        let scratch = Scratch::with(&[(other, b"kept")]);
        scratch.write(path("gbk", name), "");
        let (before, ran) = (tree(&scratch), scratch.run(RENAME));
        assert!(
            ran.status == 1 && ran.text().contains(reason) && !ran.text().contains('\x1B'),
            "{}",
            ran.text()
        );
        assert_eq!((tree(&scratch), scratch.read(other)), (before, b"kept".into()));
    }
    let scratch = Scratch::new();
    scratch.write(path("gbk", "年度工作总结"), "kept");
    std::os::unix::fs::symlink(path("gbk", "年度工作总结"), scratch.path("link")).unwrap();
    assert!(scratch.run(RENAME).text().contains("symbolic link"));
    assert_eq!(scratch.read("link"), b"kept");
}

#[test]
fn an_unsure_name_waits_for_its_encoding() {
    let scratch = Scratch::new();
    scratch.write(path("big5", "午"), "");
    let ran = scratch.run(RENAME);
    assert!(ran.status == 1 && ran.text().contains("unsure"), "{}", ran.text());
    assert_eq!(scratch.run(&[RENAME, &["-e", "utf-16"]].concat()).status, 2);
    assert_eq!(scratch.run(&[RENAME, &["-e", "big5"]].concat()).status, 0);
    assert_eq!(tree(&scratch), ["午"]);
}

#[test]
fn names_that_normalise_alike_collide() {
    let scratch = Scratch::with(&[("café.txt", b""), ("cafe\u{301}.txt", b""), ("a/cafe\u{301}.txt", b"")]);
    assert_eq!(codes(&scratch), ["name-collision"]);
    let members = ["café", "cafe\u{301}"].map(|name| Member { flags: UTF8, ..member("utf-8", name) });
    assert_eq!(codes(&Scratch::with(&[("a.zip", &zip(&members, b"", false))])), ["name-collision"]);
}

const UTF8: u16 = 1 << 11;
const ENCRYPTED: u16 = 1;

#[derive(Clone, Default)]
struct Member {
    name: Vec<u8>,
    flags: u16,
    extra: Vec<u8>,
    comment: Vec<u8>,
}

fn member(encoding: &str, name: &str) -> Member {
    // A field that is not ours to touch.
    Member { name: legacy(encoding, name), extra: b"UT\x05\0\x01abcd".into(), ..Member::default() }
}

/// Writes a zip from scratch, so that a renamed one can be compared with one that always had those names.
fn zip(members: &[Member], prefix: &[u8], is_zip64: bool) -> Vec<u8> {
    let short = |number: usize| (number as u16).to_le_bytes();
    let long = |number: usize| (number as u64).to_le_bytes();
    let narrow = |number: usize| if is_zip64 { u32::MAX } else { number as u32 }.to_le_bytes();
    let (mut body, mut directory) = (Vec::new(), Vec::new());
    for (place, Member { name, flags, extra, comment }) in members.iter().enumerate() {
        let data = format!("data {place}");
        let (checksum, len) =
            (crc32fast::hash(data.as_bytes()).to_le_bytes(), (data.len() as u32).to_le_bytes());
        let common = [
            &[45, 0][..],
            &flags.to_le_bytes(),
            b"\0\0\x21\x43\x65\x37",
            &checksum,
            &len,
            &len,
            &short(name.len()),
        ]
        .concat();
        let wide = if is_zip64 { [&b"\x01\0\x08\0"[..], &long(body.len())].concat() } else { Vec::new() };
        let lens = [short(extra.len() + wide.len()), short(comment.len())].concat();
        let modes = b"\0\0\0\0\0\0\xED\x81";
        directory.extend(
            [
                &b"PK\x01\x02\x2D\x03"[..],
                &common,
                &lens,
                modes,
                &narrow(body.len()),
                name,
                extra,
                &wide,
                comment,
            ]
            .concat(),
        );
        body.extend(
            [&b"PK\x03\x04"[..], &common, &short(extra.len()), name, extra, data.as_bytes()].concat(),
        );
    }
    let (count, start, len) = (members.len(), body.len(), directory.len());
    if is_zip64 {
        directory.extend(
            [
                &b"PK\x06\x06"[..],
                &long(44),
                b"\x2D\0\x2D\0",
                &[0; 8],
                &[count, count, len, start].map(long).concat(),
            ]
            .concat(),
        );
        directory.extend([&b"PK\x06\x07\0\0\0\0"[..], &long(start + len), b"\x01\0\0\0"].concat());
    }
    let end = [
        &b"PK\x05\x06\0\0\0\0"[..],
        &short(count),
        &short(count),
        &narrow(len),
        &narrow(start),
        b"\x04\0note",
    ]
    .concat();
    [prefix, &body, &directory, &end].concat()
}

/// 表 and ソ end in byte 5C.
const JAPANESE: [&str; 4] = ["予定表/", "予定表/ソフトの使い方.txt", "readme.txt", "予定表/会議の資料.doc"];

#[test]
fn in_a_zip_only_the_names_and_their_flag_change() {
    for (prefix, is_zip64, flags) in
        [(&b""[..], false, 0), (b"", true, 0), (b"MZ unpacker", false, ENCRYPTED), (b"MZ", true, 0)]
    {
        let old = JAPANESE.map(|name| Member { flags, ..member("sjis", name) });
        let new = JAPANESE.map(|name| Member {
            flags: flags | if name.is_ascii() { 0 } else { UTF8 },
            ..member("utf-8", name)
        });
        let scratch = Scratch::with(&[("a.ZIP", &zip(&old, prefix, is_zip64))]);
        assert_eq!(codes(&scratch), ["garbled-name"; 3]);
        assert_eq!(scratch.run(&["fix", "--names", "a.ZIP"]).status, 1);
        assert_eq!(scratch.read("a.ZIP"), zip(&old, prefix, is_zip64));
        assert_eq!(scratch.run(RENAME).status, 0);
        assert_eq!(scratch.read("a.ZIP"), zip(&new, prefix, is_zip64));
        assert!(codes(&scratch).is_empty());
        assert_eq!(scratch.run(&["undo", "--write"]).status, 0);
        assert_eq!(scratch.read("a.ZIP"), zip(&old, prefix, is_zip64));
    }
}

fn with_unicode_field(mut member: Member, of: &[u8], name: &str) -> Member {
    let field =
        [&b"up"[..], &[name.len() as u8 + 5, 0, 1], &crc32fast::hash(of).to_le_bytes(), name.as_bytes()]
            .concat();
    member.extra.splice(..0, field);
    member
}

#[test]
fn the_unicode_field_is_believed_unless_it_is_stale() {
    let (short, long) = (member("big5", "午"), member("gbk", "年度工作总结"));
    for (old, name) in [
        (with_unicode_field(short.clone(), &short.name, "午"), "午"),
        (with_unicode_field(long, b"an earlier name", "other"), "年度工作总结"),
        (member("utf-8", "Crème brûlée"), "Crème brûlée"),
        (Member { flags: UTF8, ..member("utf-8", "CrÃ¨me brÃ»lÃ©e") }, "Crème brûlée"),
    ] {
        let scratch = Scratch::with(&[("a.zip", &zip(&[old], b"", false))]);
        assert_eq!(scratch.run(RENAME).status, 0, "{name}");
        assert_eq!(
            scratch.read("a.zip"),
            zip(&[Member { flags: UTF8, ..member("utf-8", name) }], b"", false)
        );
    }
}

#[test]
fn a_dos_letter_is_not_taken_for_a_windows_sign() {
    let scratch = Scratch::with(&[("a.zip", &zip(&[member("cp437", "notes_on_æxå.txt")], b"", false))]);
    let ran = scratch.run(RENAME);
    assert!(
        ran.text().contains("unsure") || ran.text().contains("renamed to notes_on_æxå"),
        "{}",
        ran.text()
    );
}

#[test]
fn a_zip_is_mended_whole_or_refused() {
    let sound = member("gbk", "年度工作总结");
    let hostile = |name| with_unicode_field(member("gbk", "项目"), &legacy("gbk", "项目"), name);
    for (other, reason) in [
        (Member { flags: UTF8, ..member("utf-8", "年度工作总结") }, "taken"),
        (member("gbk", "../项目计划书"), "`..`"),
        (hostile("../x"), "`..`"),
        (hostile("a\\..\\x"), "`..`"),
        (hostile("a\\b"), "separator"),
        (Member { comment: legacy("gbk", "说明"), ..member("gbk", "项目计划书") }, "comment"),
        (member("gbk", "META-INF/CERT.SF"), "signed"),
    ] {
        let old = zip(&[sound.clone(), other], b"", false);
        let scratch = Scratch::with(&[("a.zip", &old)]);
        let ran = scratch.run(RENAME);
        assert!(ran.status == 1 && ran.text().contains(reason), "{reason}: {}", ran.text());
        assert_eq!(scratch.read("a.zip"), old);
    }
}

#[test]
fn a_damaged_zip_causes_no_panic() {
    let scratch = Scratch::new();
    for is_zip64 in [false, true] {
        let whole = zip(&JAPANESE.map(|name| member("sjis", name))[..2], b"", is_zip64);
        for at in 0..whole.len() {
            scratch.write(format!("cut-{is_zip64}-{at}.zip"), &whole[..at]);
            for value in [0, 0xFF] {
                let mut bytes = whole.clone();
                bytes[at] = value;
                scratch.write(format!("{value}-{is_zip64}-{at}.zip"), bytes);
            }
        }
    }
    let ran = scratch.run(&["fix", "--names", "-e", "sjis", "."]);
    assert_eq!((ran.status, ran.stderr.as_str()), (1, ""));
    assert!(ran.text().contains("cut-false-100.zip: not written: its directory is damaged"));
}
