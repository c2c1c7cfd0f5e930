//! The files that are timed. Each is made when first asked for, and all go when the run ends.

use std::{
    fs::{self, File},
    io::{BufWriter, Write},
    path::{Path, PathBuf},
};

use mojiscope::codec::Encoding;

use crate::text::{self, Language};

pub const KIB: usize = 1 << 10;
pub const MB: usize = 1_000_000;

/// Larger files repeat a block of this size, which is too long for a branch predictor to learn.
const BLOCK: usize = 2 * MB;

/// A kind of content.
#[derive(Clone, Copy)]
pub struct Content {
    pub name: &'static str,
    /// Gives the pieces, mostly lines, that the file is made of.
    pieces: fn() -> Pieces,
}

type Pieces = Box<dyn Iterator<Item = Vec<u8>>>;

pub const ASCII: Content = Content {
    name: "mostly ASCII",
    pieces: || sprinkle(prose(text::ENGLISH, "UTF-8"), prose(text::FRENCH, "UTF-8"), 50),
};
pub const UTF_8: Content = Content { name: "Chinese UTF-8", pieces: || prose(text::SIMPLIFIED, "UTF-8") };
pub const RUSSIAN: Content = Content { name: "Russian UTF-8", pieces: || prose(text::RUSSIAN, "UTF-8") };
pub const FRENCH: Content = Content { name: "French UTF-8", pieces: || prose(text::FRENCH, "UTF-8") };
pub const UTF_16: Content =
    Content { name: "Chinese UTF-16", pieces: || prose(text::SIMPLIFIED, "UTF-16LE") };
pub const GBK: Content = Content { name: "GBK", pieces: || prose(text::SIMPLIFIED, "GBK") };
pub const BIG5: Content = Content { name: "Big5", pieces: || prose(text::TRADITIONAL, "Big5") };
pub const SHIFT_JIS: Content = Content { name: "Shift_JIS", pieces: || prose(text::JAPANESE, "Shift_JIS") };
pub const EUC_KR: Content = Content { name: "EUC-KR", pieces: || prose(text::KOREAN, "EUC-KR") };
pub const CYRILLIC: Content =
    Content { name: "windows-1251", pieces: || prose(text::RUSSIAN, "windows-1251") };
pub const WESTERN: Content = Content { name: "windows-1252", pieces: || prose(text::FRENCH, "windows-1252") };
pub const MIXED: Content =
    Content { name: "UTF-8 with GBK lines", pieces: || sprinkle((UTF_8.pieces)(), (GBK.pieces)(), 1000) };
pub const GARBLED: Content =
    Content { name: "ASCII with garbled lines", pieces: || sprinkle((ASCII.pieces)(), mojibake(), 1000) };

pub const HARD: [Content; 9] = [
    Content { name: "random bytes", pieces: random },
    Content {
        name: "one endless line",
        pieces: || {
            Box::new((GBK.pieces)().map(|line| line.into_iter().filter(|&byte| byte > 0x80).collect()))
        },
    },
    Content { name: "only BOMs", pieces: || repeat("\u{FEFF}".as_bytes()) },
    Content { name: "only faults", pieces: || repeat(b"\xE4\xB8\xAD\xFF\xE4\xB8\xC0\x80\xED\xA0\x80") },
    Content { name: "only shift escapes", pieces: || repeat(b"\x1B$B\x1B(B") },
    Content { name: "only text escapes", pieces: || repeat(br"%25E4\ud83d&amp;=?") },
    Content { name: "unclosed tags", pieces: || repeat(b"<meta charset='<!--<script") },
    Content { name: "endless mojibake", pieces: mojibake },
    Content {
        name: "a new encoding on every line",
        pieces: || {
            let mut kinds =
                [UTF_8, GBK, CYRILLIC, SHIFT_JIS, WESTERN, BIG5, EUC_KR].map(|kind| (kind.pieces)());
            Box::new((0..).filter_map(move |line| kinds[line % kinds.len()].next()))
        },
    },
];

fn prose(language: Language, encoding: &str) -> Pieces {
    let encoding: Encoding = encoding.parse().unwrap();
    Box::new(language.lines().map(move |line| encoding.encode(&line).unwrap()))
}

fn sprinkle(mut usual: Pieces, mut rare: Pieces, every: usize) -> Pieces {
    Box::new((1..).filter_map(move |line| if line % every == 0 { rare.next() } else { usual.next() }))
}

fn repeat(piece: &'static [u8]) -> Pieces {
    Box::new(std::iter::repeat_with(|| piece.to_vec()))
}

fn random() -> Pieces {
    let mut rng = fastrand::Rng::with_seed(7);
    Box::new(std::iter::repeat_with(move || rng.u128(..).to_le_bytes().to_vec()))
}

fn mojibake() -> Pieces {
    Box::new(text::FRENCH.lines().map(|line| Encoding::WINDOWS_1252.decode_lossy(line.as_bytes()).into()))
}

pub struct Inputs(tempfile::TempDir);

impl Inputs {
    pub fn new() -> Self {
        Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap())
    }

    pub fn scratch(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// A file of whole pieces, `len` bytes long or a piece more.
    pub fn file(&self, content: Content, len: usize) -> PathBuf {
        self.made(&format!("{} {len}.txt", content.name), |path| {
            let mut block = Vec::new();
            let mut pieces = (content.pieces)();
            while block.len() < len.min(BLOCK) {
                block.extend(pieces.next().unwrap());
            }
            let mut file = BufWriter::new(File::create(path).unwrap());
            (0..len.div_ceil(BLOCK)).for_each(|_| file.write_all(&block).unwrap());
            // Otherwise the system writes it out during the timing.
            file.into_inner().unwrap().sync_all().unwrap();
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
            let mut sources: Vec<_> = contents.iter().map(|content| (content.pieces)()).collect();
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
