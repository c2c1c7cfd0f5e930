//! Which declarations are found in a file, what they mean, and which is obeyed.

use mojiscope::{
    codec::Encoding,
    internals::readers::declarations::{
        Declaration, Declared, Kind, is_html_document, obeyed, obeyed_by_html4, read,
    },
    span::Offset,
};

fn only(text: &str) -> Declaration {
    let mut found = read(text.as_bytes(), None, None);
    assert_eq!(found.len(), 1, "{text}");
    found.remove(0)
}

const DECLARED: [(Kind, &str); 31] = [
    (Kind::Meta, "<meta charset=gbk>"),
    (Kind::Meta, "<!DOCTYPE html>\r\n<HTML><META CHARSET = ' gbk '/>"),
    (Kind::Meta, "<meta content='text/html;charset=gbk' http-equiv=Content-Type>"),
    (Kind::Meta, "<meta http-equiv=\"content-type\" content=\"charset charset = 'gbk'\">"),
    (Kind::Meta, "<meta/charset=gbk charset=big5>"),
    (Kind::Meta, "<!--><a title='<meta charset=big5>'><meta charset=gbk>"),
    (Kind::Meta, "<script>w('<meta charset=big5>')</SCRIPT><meta charset=gbk>"),
    (Kind::Meta, "<?php if ($a > 1) echo '<meta charset=big5>'; ?>\n<meta charset=gbk>"),
    (Kind::Meta, "---\ntitle: Tea\n---\n{% load static %}<html><meta charset=gbk>"),
    (Kind::Meta, "Warning: no cache\n<html><meta charset=gbk></html>\n"),
    (Kind::Meta, "<p>Tea</p><meta charset=gbk>"),
    (Kind::Xml, "<?xml version='1.0' encoding = 'gbk'?><rss><meta charset='big5'/></rss>"),
    (Kind::Css, "@charset \"gbk\";\nh1 {}"),
    (Kind::Coding, "# -*- coding: gbk -*-\n"),
    (Kind::Coding, "#!/usr/bin/python\r\n#coding=gbk\r\n"),
    (Kind::Coding, "\n# vim: set fileencoding=gbk :"),
    (Kind::Coding, "# This file uses the following encoding: gbk"),
    (Kind::Emacs, "/* -*- mode: c; coding:gbk-*- */"),
    (Kind::Emacs, ";;; tea.el -*- coding: gbk; lexical-binding: t -*-"),
    (Kind::Coding, "#!/bin/sh\r# coding: gbk\r"),
    (Kind::Emacs, "(brew)\n;; Local Variables:\n;; coding: gbk\n;; End:\n"),
    (Kind::Gettext, "# Tea\nmsgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=gbk\\n\"\n"),
    (Kind::Vim, "/* Tea */\n\n\n/* vim: set ts=4 fileencoding=gbk: */\n\n\n\n\n\n\n"),
    (Kind::Vim, "1\n2\n3\n4\n5\n6\r\n\" vi:ts=4:fenc=gbk\r\n"),
    (Kind::Jsp, "<%-- <%@ page pageEncoding='big5' %> --%>\n<%@ page pageEncoding = 'gbk' %>"),
    (Kind::Jsp, "<%@page contentType=\"text/html; charset=gbk\"%>"),
    (Kind::Jsp, "<%@ page contentType='text/html;charset=big5' pageEncoding='gbk' %><meta charset=big5>"),
    (Kind::TexEditor, "% !TeX encoding = gbk \n\\documentclass{book}\n% \\usepackage[latin1]{inputenc}"),
    (Kind::Mail, "MIME-Version: 1.0\r\ncontent-type: text/plain;\r\n\tcharset=\"gbk\"\r\n\r\nTea"),
    (Kind::Vcard, "BEGIN:VCARD\nN;charset=gbk:茶\nFN;CHARSET=big5;ENCODING=QUOTED-PRINTABLE:=AF=F9\n"),
    (Kind::Vcard, "begin:vcard\r\nN;LANGUAGE=zh;CHARSET=\"gbk\":茶"),
];

const KINDS: [Option<&[Kind]>; 6] = [
    None,
    None,
    Some(&[Kind::Python, Kind::Ruby, Kind::Rc, Kind::VimScript, Kind::Sql, Kind::Postgres, Kind::Pod]),
    Some(&[Kind::Latex, Kind::TexEditor]),
    Some(&[Kind::Mail]),
    Some(&[Kind::Vcard, Kind::Jsp]),
];

#[test]
fn finds_each_form_and_its_label() {
    for (kind, text) in DECLARED {
        let found = only(text);
        assert_eq!((found.kind, found.encoding), (kind, Some(Encoding::GBK)), "{text}");
        assert_eq!(found.label_span.of(text.as_bytes()), b"gbk", "{text}");
    }
}

#[test]
fn what_is_only_quoted_or_computed_declares_nothing() {
    for text in [
        "<!-- <meta charset=gbk> -->",
        "<textarea><meta charset=gbk></textarea>",
        "<meta content='text/html; charset=gbk'>",
        "<meta charset=gbk",
        "<metadata charset=gbk>",
        "<meta charset=\"{{ site.encoding }}\">",
        "<meta charset=\"<?php bloginfo('charset'); ?>\">",
        "<xsl:stylesheet><html><meta charset='gbk'/></html></xsl:stylesheet>",
        "PAGE = \"\"\"\n<html><meta charset=gbk></html>\n\"\"\"\n",
        "# Tea\n\n    <html><meta charset=gbk>\n    </html>\n",
        "<p align=center>Tea</p>\n\nWrite `<meta charset=gbk>` first.",
        "<!-- badges -->\n```html\n<html><meta charset=gbk>\n```",
        "h1 {}\n@charset \"gbk\";",
        "import os\n# coding: gbk",
        "#\n#\n# coding: gbk",
        "# Transfer-Encoding: chunked",
        "# encoding: ascii-8bit",
        "# Run-length encoding: a primer",
        "Start with `# -*- coding: gbk -*-`.",
        "msgid \"\"\nmsgstr \"\"\n\"Content-Type: text/plain; charset=CHARSET\\n\"\n",
    ] {
        assert_eq!(read(text.as_bytes(), None, None), [], "{text}");
    }
}

#[test]
fn a_meta_is_late_once_its_last_byte_passes_the_prescan() {
    let ending_at = |end: usize| only(&format!("<html>{}<meta charset=gbk>", " ".repeat(end - 24))).late;
    assert_eq!([1024, 1025, 300_000].map(ending_at), [false, true, true]);
}

#[test]
fn a_label_means_what_its_reader_takes_it_for() {
    let meaning = |text: &str| {
        let found = only(text);
        (found.encoding.map(Encoding::name), found.named.map(Encoding::name), found.is_unknown())
    };
    assert_eq!(meaning("<meta charset=gb2312>"), (Some("GBK"), Some("GB2312"), false));
    assert_eq!(meaning("<meta charset=latin1>"), (Some("windows-1252"), Some("ISO-8859-1"), false));
    assert_eq!(meaning("<meta charset=utf-16le>"), (Some("UTF-8"), Some("UTF-16LE"), false));
    assert_eq!(meaning("<meta charset=cp932>"), (None, Some("Shift_JIS"), true));
    assert_eq!(meaning("<meta charset=hz-gb-2312>"), (None, Some("HZ-GB-2312"), true));
    assert_eq!(meaning("# coding: latin-1"), (Some("ISO-8859-1"), Some("ISO-8859-1"), false));
    assert_eq!(meaning("; -*- coding: utf-8-emacs-unix -*-"), (Some("UTF-8"), Some("UTF-8"), false));
    assert_eq!(meaning("# encoding: iso-2022-cn"), (None, None, false));
    assert_eq!(meaning("# coding: uft-8"), (None, None, true));
}

#[test]
fn declarations_are_read_in_wide_encodings() {
    let text = "<?xml version=\"1.0\" encoding=\"UTF-16\"?><html><title>茶🍵</title><meta charset=\"gbk\"/>";
    for encoding in [Encoding::UTF_16LE, Encoding::UTF_16BE] {
        for bom in [&[][..], encoding.bom().unwrap()] {
            let bytes = [bom, &encoding.encode(text).unwrap()].concat();
            let found = read(&bytes, None, None);
            let [.., xml, meta] = &found[..] else { panic!("{found:?}") };
            assert_eq!(xml.encoding, Some(encoding));
            assert_eq!(encoding.decode(meta.label_span.of(&bytes)).unwrap(), "gbk");
        }
    }
}

#[test]
fn html5_puts_the_bom_first_and_html4_the_header() {
    let page = "\u{FEFF}<meta charset=uft-8><meta charset=big5><meta charset=gbk>".as_bytes();
    let winners = |bytes, header| {
        let found = read(bytes, None, header);
        [obeyed(&found), obeyed_by_html4(&found)].map(|ruling| ruling.map(|r| r.declaration.label.clone()))
    };
    let header = Some("text/html; Charset=\"euc-kr\"");
    assert_eq!(winners(page, header), [Some("UTF-8".into()), Some("euc-kr".into())]);
    assert_eq!(winners(&page[3..], header), [Some("euc-kr".into()), None]);
    assert_eq!(winners(&page[3..], Some("text/html")), [Some("big5".into()), None]);
}

#[test]
fn only_a_finished_page_is_a_document() {
    assert!(is_html_document(b"<!-- saved -->\n<!DOCTYPE HTML><title>Tea</title>"));
    assert!(is_html_document(b"<html><head></head><body>{{ count }}"));
    assert!(!is_html_document(b"<html><head>{% include 'head' %}</head>"));
    assert!(!is_html_document(b"<p>Tea</p>"));
}

#[test]
fn a_header_is_a_mime_type_and_says_who_reads_the_body() {
    let winner = |bytes: &[u8], header| obeyed(&read(bytes, None, Some(header)))?.declaration.encoding;
    for header in ["text/html; charset='gbk'", "text/html; charset = gbk", "text/html; x-charset=gbk"] {
        assert_eq!(winner(b"", header), None, "{header}");
    }
    assert_eq!(winner(b"", "text/html; charset=\"gbk"), Some(Encoding::GBK));
    let page = b"<?xml version='1.0' encoding='gbk'?><html><meta charset='big5'/>";
    assert_eq!(winner(page, "application/xhtml+xml"), Some(Encoding::GBK));
    assert_eq!(winner(page, "text/html"), Some(Encoding::BIG5));
}

const STATEMENTS: [&str; 6] = [
    "/*!40101 SET NAMES latin1 */;\nSET client_encoding = 'UTF8';",
    "=encoding utf8\n",
    "#pragma code_page (936)\n",
    "\\usepackage[utf8, latin1] {inputenc}\\inputencoding{cp1251}",
    "scriptencoding cp932",
    "Content-Transfer-Encoding: 7bit\n",
];

#[test]
fn spans_stay_inside_any_input() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..50_000 {
        let mut bytes = Vec::new();
        for _ in 0..rng.usize(1..4) {
            let piece =
                rng.choice([&DECLARED.map(|(_, text)| text)[..], &STATEMENTS].concat()).unwrap().as_bytes();
            let start = if rng.bool() { 0 } else { rng.usize(..piece.len()) };
            bytes.extend(&piece[start..rng.usize(start..=piece.len())]);
            bytes.extend(rng.choice(b"<>\"'=\n\r\0\xFF").filter(|_| rng.bool()));
        }
        if rng.u8(..8) == 0 {
            bytes = bytes.iter().flat_map(|&byte| [byte, 0]).collect();
        }
        for found in read(&bytes, rng.choice(KINDS).unwrap(), None)
            .into_iter()
            .chain(Declared::in_whole(&bytes, rng.choice(KINDS).unwrap(), None).all)
        {
            let (whole, label) = (found.span, found.label_span);
            assert!(
                whole.start <= label.start && label.end <= whole.end && whole.end <= Offset::end_of(&bytes)
            );
        }
        is_html_document(&bytes);
    }
}
