//! The files that are timed. Each is made when first asked for, and all go when the run ends.

use std::{
    fs::{self, File},
    io::{BufRead, Cursor, Write},
    path::{Path, PathBuf},
};

use anyhow::Result;
use eval::{charset, text::Cache};

pub const KIB: usize = 1 << 10;
pub const MB: usize = 1_000_000;

/// More than any language has. An endless content is cut here, and repeats like the others.
const LONGEST_BLOCK: usize = 16 * MB;

/// A kind of content.
#[derive(Clone, Copy)]
pub struct Content {
    pub name: &'static str,
    pieces: Source,
}

#[derive(Clone, Copy)]
enum Source {
    /// All the text of a language, as it was published.
    Published(&'static str),
    /// Gives the pieces, mostly lines, that the file is made of.
    Made(fn(&Cache) -> Pieces),
}

type Pieces = Box<dyn Iterator<Item = Vec<u8>>>;

impl Content {
    const fn published(name: &'static str, language: &'static str) -> Self {
        Self { name, pieces: Source::Published(language) }
    }

    const fn made(name: &'static str, pieces: fn(&Cache) -> Pieces) -> Self {
        Self { name, pieces: Source::Made(pieces) }
    }

    fn pieces(self, text: &Cache) -> Pieces {
        match self.pieces {
            Source::Published(language) => Box::new(lines(text, language).map(String::into_bytes)),
            Source::Made(pieces) => pieces(text),
        }
    }
}

/// The languages of which there is at least a megabyte, in every script that has as much.
pub const LANGUAGES: [Content; 16] = [
    ASCII,
    Content::published("German", "de"),
    Content::published("French", "fr"),
    Content::published("Spanish", "es"),
    Content::published("Polish", "pl"),
    Content::published("Czech", "cs"),
    Content::published("Turkish", "tr"),
    Content::published("Vietnamese", "vi"),
    Content::published("Russian", "ru"),
    Content::published("Ukrainian", "uk"),
    Content::published("Greek", "el"),
    Content::published("Arabic", "ar"),
    Content::published("Japanese", "ja"),
    Content::published("Korean", "ko"),
    Content::published("Simplified Chinese", "zh-Hans"),
    Content::published("Traditional Chinese", "zh-Hant"),
];

pub const ASCII: Content = Content::published("English", "en");
pub const UTF_8: Content = Content::made("Chinese UTF-8", |text| saved(text, "zh-Hans", "GBK", "UTF-8"));
pub const UTF_16: Content = Content::made("Chinese UTF-16", |text| saved(text, "zh-Hans", "GBK", "UTF-16LE"));
pub const GBK: Content = Content::made("GBK", |text| legacy(text, "zh-Hans", "GBK"));
pub const BIG5: Content = Content::made("Big5", |text| legacy(text, "zh-Hant", "Big5"));
pub const SHIFT_JIS: Content = Content::made("Shift_JIS", |text| legacy(text, "ja", "Shift_JIS"));
pub const EUC_KR: Content = Content::made("EUC-KR", |text| legacy(text, "ko", "EUC-KR"));
pub const CYRILLIC: Content = Content::made("windows-1251", |text| legacy(text, "ru", "windows-1251"));
pub const WESTERN: Content = Content::made("windows-1252", |text| legacy(text, "fr", "windows-1252"));
pub const MIXED: Content =
    Content::made("UTF-8 with GBK lines", |text| sprinkle(UTF_8.pieces(text), GBK.pieces(text)));
pub const GARBLED: Content =
    Content::made("English with garbled lines", |text| sprinkle(ASCII.pieces(text), mojibake(text)));

pub const HARD: [Content; 9] = [
    Content::made("random bytes", |_| random()),
    Content::made("one endless line", |text| {
        Box::new(GBK.pieces(text).map(|line| line.into_iter().filter(|&byte| byte > 0x80).collect()))
    }),
    Content::made("only BOMs", |_| repeat("\u{FEFF}".as_bytes())),
    Content::made("only faults", |_| repeat(b"\xE4\xB8\xAD\xFF\xE4\xB8\xC0\x80\xED\xA0\x80")),
    Content::made("only shift escapes", |_| repeat(b"\x1B$B\x1B(B")),
    Content::made("only text escapes", |_| repeat(br"%25E4\ud83d&amp;=?")),
    Content::made("unclosed tags", |_| repeat(b"<meta charset='<!--<script")),
    Content::made("endless mojibake", mojibake),
    Content::made("a new encoding on every line", |text| {
        let mut kinds =
            [UTF_8, GBK, CYRILLIC, SHIFT_JIS, WESTERN, BIG5, EUC_KR].map(|kind| kind.pieces(text));
        Box::new((0..).map_while(move |line| kinds[line % kinds.len()].find(|line| !line.is_ascii())))
    }),
];

fn lines(text: &Cache, language: &str) -> impl Iterator<Item = String> + use<> {
    Cursor::new(text.all_text(language).unwrap()).lines().map(|line| line.unwrap() + "\n")
}

/// The lines that can be typed in the encoding `typed_in`, saved in `encoding`.
fn saved(text: &Cache, language: &str, typed_in: &'static str, encoding: &'static str) -> Pieces {
    let typed = lines(text, language).filter_map(|line| charset::typed_in(&line, typed_in));
    let plain = typed.filter(move |line| !line.contains(|c| is_extension(c, typed_in)));
    Box::new(plain.map(|line| charset::encode(&line, encoding).unwrap()))
}

/// Private use, and Big5's rows from HKSCS. iconv would stop at these.
fn is_extension(c: char, encoding: &str) -> bool {
    let is_hkscs = |bytes: Vec<u8>| matches!(bytes[..], [0xC6, 0xA1..=0xFF] | [0xC7 | 0xC8 | 0xFA..=0xFF, _]);
    matches!(c, '\u{E000}'..='\u{F8FF}')
        || (encoding == "Big5" && charset::encode(&c.to_string(), encoding).is_some_and(is_hkscs))
}

fn legacy(text: &Cache, language: &str, encoding: &'static str) -> Pieces {
    saved(text, language, encoding, encoding)
}

/// `usual`, with one of `rare` that is not ASCII for every thousandth piece.
fn sprinkle(mut usual: Pieces, mut rare: Pieces) -> Pieces {
    Box::new((1..).map_while(move |line| {
        if line % 1000 == 0 { rare.find(|line| !line.is_ascii()) } else { usual.next() }
    }))
}

fn repeat(piece: &'static [u8]) -> Pieces {
    Box::new(std::iter::repeat_with(|| piece.to_vec()))
}

fn random() -> Pieces {
    let mut rng = fastrand::Rng::with_seed(7);
    Box::new(std::iter::repeat_with(move || rng.u128(..).to_le_bytes().to_vec()))
}

fn mojibake(text: &Cache) -> Pieces {
    let garbled = lines(text, "fr").filter_map(|line| charset::misread(&line, &["UTF-8", "windows-1252"]));
    Box::new(garbled.filter(|line| !line.is_ascii()).map(String::into_bytes))
}

pub struct Inputs {
    folder: tempfile::TempDir,
    text: Cache,
}

impl Inputs {
    pub fn new() -> Result<Self> {
        Ok(Self { folder: tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?, text: Cache::open()? })
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// The length at which a file of this content holds all its text, and no line twice.
    pub fn unrepeated(&self, content: Content) -> usize {
        content.pieces(&self.text).map(|piece| piece.len()).sum()
    }

    /// A file of whole pieces, `len` bytes long or a piece more. The content repeats if it must.
    pub fn file(&self, content: Content, len: usize) -> PathBuf {
        self.made(&format!("{} {len}.txt", content.name), |path| {
            let first = |len: usize| {
                let (mut bytes, mut pieces) = (Vec::new(), content.pieces(&self.text));
                while bytes.len() < len
                    && let Some(piece) = pieces.next()
                {
                    bytes.extend(piece);
                }
                bytes
            };
            let block = first(len.min(LONGEST_BLOCK));
            let mut file = File::create(path).unwrap();
            (0..(len / block.len()).max(1)).for_each(|_| file.write_all(&block).unwrap());
            if len > block.len() {
                file.write_all(&first(len % block.len())).unwrap();
            }
            // Otherwise the system writes it out during the timing.
            file.sync_all().unwrap();
        })
    }

    /// A little text, then a hole of 64 GiB.
    pub fn sparse(&self) -> PathBuf {
        self.made("sparse", |path| {
            fs::copy(self.file(UTF_8, KIB), path).unwrap();
            File::options().write(true).open(path).unwrap().set_len(64 << 30).unwrap();
        })
    }

    /// A tree of `count` files of 40 lines, in folders of 100, whose contents take turns.
    pub fn tree(&self, contents: &[Content], count: usize) -> PathBuf {
        self.made(&format!("tree {} {count}", contents[0].name), |root| {
            let mut sources: Vec<_> = contents
                .iter()
                .map(|&content| std::iter::repeat_with(move || content.pieces(&self.text)).flatten())
                .collect();
            for index in 0..count {
                let folder = root.join((index / 100).to_string());
                fs::create_dir_all(&folder).unwrap();
                let bytes: Vec<u8> = sources[index % contents.len()].by_ref().take(40).flatten().collect();
                fs::write(folder.join(format!("{index}.txt")), bytes).unwrap();
            }
        })
    }

    fn made(&self, name: &str, make: impl FnOnce(&Path)) -> PathBuf {
        let path = self.scratch(name);
        if !path.exists() {
            make(&path);
        }
        path
    }
}
