//! Properties of the units, on seeded random input, and facts about single codes.

use fastrand::Rng;
use mojiscope::{
    codec::{Encoding, Fault, Requested, Unit, UnitKind},
    span::Offset,
};

const TEXT: &str = "plain 123\r\nGröße € Привет 中文字喆功能𠀀😀 ｶﾞ①かな¥ 한글똠 ไทย\u{FEFF}丂";

/// Sound text, cut text, escapes, the bytes at the edges of ranges, and noise.
fn awkward_bytes(rng: &mut Rng, encoding: Encoding) -> Vec<u8> {
    let edges =
        b"\x00\x0E\x1B\n\\09@~\x7F\x80\x81\x8E\x8F\xA0\xA1\xBF\xC0\xD8\xDC\xE0\xED\xF0\xF4\xFC\xFE\xFF";
    let escapes: Vec<_> =
        "\x1B$B \x1B(B \x1B(J \x1B(I \x1B$ \x1B$)C \x0F ~{ ~} ~\r\n + - +2D3".split(' ').collect();
    let mut bytes = Vec::new();
    for _ in 0..rng.usize(..12) {
        match rng.u8(..6) {
            0 => bytes.extend((0..rng.usize(..6)).map(|_| rng.u8(..))),
            1 => bytes.extend((0..rng.usize(..8)).map(|_| rng.choice(edges).unwrap())),
            2 => bytes.extend(rng.choice(&escapes).unwrap().bytes()),
            3 => bytes.extend(b"\x81\x30".repeat(rng.usize(..6))),
            _ => {
                let text = TEXT.chars().cycle().skip(rng.usize(..50)).take(rng.usize(..60));
                let text: String = text.filter(|&c| encoding.encode_char(c).is_some()).collect();
                bytes.extend(encoding.encode(&text).unwrap());
                bytes.truncate(bytes.len().saturating_sub(rng.usize(..2)));
            }
        }
    }
    bytes
}

fn for_awkward_inputs(check: impl Fn(Encoding, &[u8], &[Unit])) {
    let mut rng = Rng::with_seed(1);
    for encoding in Encoding::all() {
        for _ in 0..if encoding.is_single_byte() { 30 } else { 1500 } {
            let bytes = awkward_bytes(&mut rng, encoding);
            check(encoding, &bytes, &encoding.units(&bytes).collect::<Vec<_>>());
        }
    }
}

#[test]
fn units_tile_any_input() {
    for_awkward_inputs(|encoding, bytes, units| {
        let mut next = 0;
        for unit in units {
            assert!(unit.span.start == Offset(next) && !unit.span.is_empty(), "{encoding} {bytes:02X?}");
            next = unit.span.end.0;
        }
        assert_eq!(next, bytes.len(), "{encoding} {bytes:02X?}");
    });
}

#[test]
fn decoding_does_not_depend_on_where_it_starts() {
    for_awkward_inputs(|encoding, bytes, units| {
        for (index, unit) in units.iter().enumerate() {
            for offset in unit.span.range() {
                let boundary = encoding.boundary_at(bytes, Offset(offset));
                let found = encoding.units_from(bytes, boundary).take(3);
                assert!(
                    found.eq(units[index..].iter().copied().take(3)),
                    "{encoding} at {offset} in {bytes:02X?}"
                );
                assert!(encoding.boundary_near(bytes, Offset(offset), 5).is_none_or(|near| near == boundary));
            }
        }
        assert_eq!(encoding.boundary_at(bytes, Offset(bytes.len() + 1)).offset, Offset::end_of(bytes));
    });
}

#[test]
fn the_bulk_paths_agree_with_the_units() {
    for_awkward_inputs(|encoding, bytes, units| {
        let expected = units.iter().copied().filter(|unit| unit.fault().is_some());
        assert!(encoding.units(bytes).faults().eq(expected), "{encoding} {bytes:02X?}");
        let sound = &bytes[..encoding.first_fault(bytes).map_or(bytes.len(), |fault| fault.span.start.0)];
        assert_eq!(encoding.decode(sound), Some(encoding.decode_lossy(sound)), "{encoding} {bytes:02X?}");
    });
}

#[test]
fn characters_agree_with_encoding_rs_and_std() {
    let sound = |text: &str| text.replace('\u{FFFD}', "");
    for_awkward_inputs(|encoding, bytes, _| {
        let ours = encoding.decode_lossy(bytes);
        if encoding == Encoding::UTF_8 {
            assert_eq!(sound(&ours), sound(&String::from_utf8_lossy(bytes)));
            assert_eq!(encoding.decode(bytes).as_deref(), str::from_utf8(bytes).ok());
        }
        let web = encoding_rs::Encoding::for_label(encoding.name().as_bytes());
        if let Some(web) =
            web.filter(|web| web.name() == encoding.name() && !["GBK", "KOI8-U"].contains(&encoding.name()))
        {
            let theirs = web.decode_without_bom_handling(bytes).0;
            assert_eq!(sound(&ours), sound(&theirs), "{encoding} {bytes:02X?}");
            if encoding.is_ascii_compatible() && encoding != Encoding::UTF_8 {
                assert_eq!(ours, theirs, "{encoding} {bytes:02X?}");
            }
        }
    });
}

#[test]
fn parity_holds_through_megabytes_of_unbroken_gbk() {
    let bytes = [b"a".as_slice(), &b"\xD6\xD0".repeat(2_000_000)].concat();
    assert_eq!(Encoding::GBK.boundary_at(&bytes, Offset(3_999_998)).offset, Offset(3_999_997));
    assert_eq!(Encoding::GBK.boundary_near(&bytes, Offset(3_999_998), 4096), None);
}

#[test]
fn what_encodes_reads_back() {
    for encoding in Encoding::all() {
        let last = if encoding.is_single_byte() { '\u{2700}' } else { '\u{20100}' };
        for c in '\0'..=last {
            if let Some(code) = encoding.encode_char(c) {
                assert_eq!(encoding.decode(&code), Some(c.to_string()), "{encoding}");
            }
        }
    }
}

#[test]
fn silent_substitutions_are_refused_and_decode_only_zones_are_written() {
    for c in ['¥', '‾', '−', '〜'] {
        assert_eq!(Encoding::SHIFT_JIS.encode_char(c), None);
        assert_eq!(Encoding::EUC_JP.encode_char(c), None);
    }
    assert_eq!(Encoding::GB2312.encode("喆").unwrap_err().to_string(), "U+5586 has no GB2312 form");
    assert_eq!(Encoding::EUC_JP.encode("丂").unwrap(), b"\x8F\xB0\xA1");
    assert_eq!(Encoding::BIG5.encode("䏰").unwrap(), b"\x87\x40");
    assert_eq!(Encoding::SHIFT_JIS.encode("\u{E000}").unwrap(), b"\xF0\x40");
    assert_eq!(Encoding::ISO_2022_JP.encode("日\nｶ").unwrap(), b"\x1B$BF|\x1B(B\n\x1B(I6\x1B(B");
}

#[test]
fn what_is_written_is_what_iconv_and_python_read() {
    let encode = |name: &str, text| name.parse::<Encoding>().unwrap().encode(text).ok();
    assert_eq!(encode("euc-jp", "鄧№①").unwrap(), b"\x8F\xE2\xC7\x8F\xA2\xF1\xAD\xA1");
    assert_eq!(encode("cp950", "中€裏").unwrap(), b"\xA4\xA4\xA3\xE1\xF9\xD8");
    assert_eq!(["䏰", "の", "①"].map(|text| encode("cp950", text)), [None, None, None]);
    assert_eq!((encode("koi8-u", "╝╬").unwrap(), encode("koi8-u", "ў")), (b"\xAE\xBE".into(), None));
    assert_eq!(encode("koi8-ru", "ўЎ").unwrap(), b"\xAE\xBE");
    assert_eq!(encode("ucs-4", "a").unwrap(), b"\0\0\0a");
}

#[test]
fn each_fault_has_its_reason() {
    let outside = |reading, needs| Fault::Outside { reading, needs };
    let cases: [(Encoding, &[u8], Fault, usize); 17] = [
        (Encoding::UTF_8, b"\xE4\xB8a", Fault::CutShort { have: 2, need: 3 }, 2),
        (Encoding::UTF_8, b"\xC0\x80", Fault::Overlong(0), 2),
        (Encoding::UTF_8, b"\xED\xA0\x80", Fault::Surrogate(0xD800), 3),
        (Encoding::UTF_8, b"\x80", Fault::StrayContinuation, 1),
        (Encoding::UTF_8, b"\xF4\x90\x80\x80", Fault::PastUnicode(0x11_0000), 4),
        (Encoding::UTF_8, b"\xFF", Fault::BadLead, 1),
        (Encoding::GBK, b"\xD6\n", Fault::BadTrail(b'\n'), 1),
        (Encoding::GBK, b"\x94\x39\xFC\x36", outside('😀', Encoding::GB18030), 4),
        (Encoding::GB2312, b"\x86\xB4", outside('喆', Encoding::GBK), 2),
        (Encoding::UCS_2BE, b"\xD8\x3D\xDE\x00", outside('😀', Encoding::UTF_16BE), 4),
        (Encoding::UTF_16LE, b"\x00\xDCa\x00", Fault::Surrogate(0xDC00), 2),
        (Encoding::SHIFT_JIS, b"\x85\x80", Fault::Unmapped, 2),
        (Encoding::US_ASCII, b"\x80", Fault::Unmapped, 1),
        (Encoding::ISO_2022_JP, b"\x1B[0m", Fault::UnknownEscape, 1),
        (Encoding::UTF_7, b"+ ", Fault::UnknownEscape, 1),
        (Encoding::HZ, b"~x", Fault::UnknownEscape, 1),
        (Encoding::named("EUC-TW"), b"\x8E\xA2\xA1", Fault::CutShort { have: 3, need: 4 }, 3),
    ];
    for (encoding, bytes, fault, len) in cases {
        let unit = encoding.units(bytes).next().unwrap();
        assert_eq!((unit.kind, unit.span.len()), (UnitKind::Fault(fault), len), "{encoding} {bytes:02X?}");
    }
}

#[test]
fn gb2312_has_its_7445_characters() {
    let codes =
        (0x8000..=0xFFFF_u16).filter(|code| Encoding::GB2312.first_fault(&code.to_be_bytes()).is_none());
    assert_eq!(codes.count(), 7445);
}

#[test]
fn pages_outside_the_web_read_rightly() {
    for (name, bytes, text) in [
        ("latin1", b"\x80\xE9".as_slice(), "\u{80}é"),
        ("cp437", b"\x82\xCD", "é═"),
        ("cp858", b"\xD5", "€"),
        ("cp037", b"\xC8\x89\x5A\x25", "Hi!\n"),
        ("cp500", b"\xC8\x89\x4F\x5A", "Hi!]"),
        ("big5", b"\x88\x62", "Ê\u{304}"),
    ] {
        assert_eq!(name.parse::<Encoding>().unwrap().decode(bytes).unwrap(), text);
    }
}

/// The bytes are those of iconv, or of Python where iconv lacks the encoding.
#[test]
fn rare_encodings_read_and_write_as_their_peers_do() {
    for (name, bytes, text) in [
        ("utf-7", b"1 +- 1 +ImA- 3, +ZeVnLIqe2D3eAA-".as_slice(), "1 + 1 ≠ 3, 日本語😀"),
        ("hz", b"~~/~{VPND~}\n", "~/中文\n"),
        ("iso2022_kr", b"\x1B$)C\x0EGQ\x0F \x0E1[\x0F\n", "한 글\n"),
        ("euctw", b"\xC4\xE3\x8E\xA2\xA1\xA1", "中乂"),
        ("cp1361", b"\xD0\x65\x8B\x69\xF7\xD3", "한글漢"),
        ("sjis_2004", b"\x87\xA0\xF0\x40\xB6", "𠀋𠂉ｶ"),
        ("euc_jisx0213", b"\xAE\xA2\x8F\xA1\xA1\x8E\xB6", "𠀋𠂉ｶ"),
        ("mac_latin2", b"\xFC\x97d\x90", "Łódź"),
        ("strk1048_2002", b"\x8D\xE0\xE7\xE0\x9D", "Қазақ"),
        ("viscii", b"\x02\xAE", "Ẳệ"),
        ("tcvn5712-1", b"\x01c \xAE", "Úc đ"),
        ("georgian-ps", b"\xC0\xC8", "ათ"),
        ("csIBM273", b"\xD1\xD0\x99\x87\x85\x95", "Jürgen"),
        ("cp1047", b"\xAD\xBD", "[]"),
        ("cp1140", b"\x9F", "€"),
    ] {
        let encoding: Encoding = name.parse().unwrap();
        assert_eq!(encoding.decode(bytes).as_deref(), Some(text), "{name}");
        assert_eq!(encoding.encode(text).unwrap(), bytes, "{name}");
    }
}

#[test]
fn a_byte_that_two_utf7_characters_share_belongs_to_the_first() {
    let lengths = Encoding::UTF_7.units(b"+ZeVnLIqe.").map(|unit| (unit.char(), unit.span.len()));
    assert!(lengths.eq([(None, 1), (Some('日'), 3), (Some('本'), 3), (Some('語'), 2), (Some('.'), 1)]));
    assert_eq!(Encoding::UTF_7.first_fault(b"+AOl-").unwrap().fault(), Some(Fault::SpareBits));
    assert_eq!(Encoding::UTF_7.decode_lossy(b"+AOkA\nb"), "é\u{FFFD}\nb");
}

#[test]
fn a_letter_and_its_accent_may_be_one_code() {
    let sjis = Encoding::named("Shift_JIS-2004");
    assert_eq!(sjis.decode(b"\x82\xF5").unwrap(), "か\u{309A}");
    assert_eq!(sjis.merge_accent(b"\x82\xA9", '\u{309A}').unwrap().as_slice(), b"\x82\xF5");
    assert_eq!(sjis.merge_accent(b"\x83\x82\xA9", '\u{309A}'), None, "those bytes are モｩ");
}

#[test]
fn a_real_encoding_that_we_lack_is_no_misspelling() {
    for name in ["cp930", "ISO-2022-CN", "mac_farsi", "ARMSCII-8"] {
        let error = name.parse::<Encoding>().unwrap_err();
        assert!(error.to_string().contains("is not supported") && error.suggestion.is_none(), "{error}");
    }
}

#[test]
fn zones_are_named() {
    for (encoding, c, zone) in [
        (Encoding::GBK, '中', "GB2312 level 1"),
        (Encoding::GBK, '喆', "GBK extension"),
        (Encoding::GBK, '\u{E000}', "user-defined"),
        (Encoding::BIG5, '䏰', "HKSCS"),
        (Encoding::SHIFT_JIS, '①', "NEC row 13"),
        (Encoding::SHIFT_JIS, '腕', "JIS X 0208 level 1"),
        (Encoding::SHIFT_JIS, '弌', "JIS X 0208 level 2"),
        (Encoding::SHIFT_JIS, '髙', "IBM extension"),
        (Encoding::EUC_KR, '똠', "Unified Hangul Code"),
    ] {
        assert_eq!(encoding.zone(&encoding.encode_char(c).unwrap()).unwrap().name, zone);
    }
}

#[test]
fn every_name_alias_and_number_finds_its_encoding() {
    for encoding in Encoding::all() {
        // The number of Big5 names the part of it that Windows has.
        let numbers = encoding
            .code_page()
            .filter(|_| encoding != Encoding::BIG5)
            .into_iter()
            .flat_map(|n| [n.to_string(), format!("CP{n}")]);
        let names =
            encoding.aliases().chain([encoding.name()]).map(|name| name.to_uppercase().replace('-', "_"));
        for name in names.chain(numbers) {
            assert_eq!(name.parse(), Ok(encoding), "{name}");
        }
    }
}

#[test]
fn a_user_and_a_browser_mean_different_things() {
    assert_eq!("gb2312".parse(), Ok(Encoding::GB2312));
    assert_eq!(Encoding::for_web_label(b"gb2312"), Some(Encoding::GBK));
    assert_eq!("latin-1".parse(), Ok(Encoding::ISO_8859_1));
    assert_eq!(Encoding::for_web_label(b"latin1"), Some(Encoding::WINDOWS_1252));
    assert_eq!("uft-8".parse::<Encoding>().unwrap_err().suggestion, Some(Encoding::UTF_8));
    assert_eq!("hz-gb-2312".parse(), Ok(Encoding::HZ));
    assert_eq!(Encoding::for_web_label(b"hz-gb-2312"), None);
    assert_eq!("utf-16".parse::<Requested>().unwrap().for_reading(b"\xFE\xFF"), Encoding::UTF_16BE);
    assert_eq!("utf-16le".parse::<Requested>().unwrap().for_reading(b"\xFE\xFF"), Encoding::UTF_16LE);
}
