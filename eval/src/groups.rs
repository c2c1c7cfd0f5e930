//! Every group of samples: a row here is a row of a table in the docs.

use itertools::Itertools;

use crate::{
    cut::{
        Cutter,
        Pool::{Modelled, Places, Unmodelled},
        documents::{self, BETWEEN_FIELDS},
        exotic, files,
        misreadings::{Kind, OUTSIDE_LATIN_PAGES},
        names::{self, ASIAN_AND_RUSSIAN, LATIN},
        planted, short, strings,
    },
    languages::Language,
    sample::Sample,
    text::Corpus,
};

/// What the program is asked, and what counts as right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Task {
    /// `detect` names encodings that give the text.
    Detect,
    /// The same, and it does not call them ambiguous, so that `convert` would go ahead.
    DetectSurely,
    /// The same, given a tree for each language, with a folder in it for each encoding.
    DetectInTrees,
    /// `explain` gives the text in this field.
    Explain(&'static str),
    /// `fix` leaves exactly the text, and `check` reports mojibake only if there is some.
    FixFile,
    /// `fix` mends each garbled row between these separators.
    FixRows(&'static str),
    /// `fix --names` leaves exactly the names, which the sample has on its lines.
    Rename { in_zip: bool },
    /// `strings` lists the text whole, and nothing else outside ASCII.
    Strings,
}

impl Task {
    /// The name of the table that shows it.
    pub fn table(self) -> &'static str {
        match self {
            Self::Detect => "detection",
            Self::DetectSurely | Self::DetectInTrees => "folders",
            Self::Explain(_) => "recovery",
            Self::FixFile | Self::FixRows(_) => "documents",
            Self::Rename { .. } => "names",
            Self::Strings => "strings",
        }
    }

    /// Whether chardet or ftfy does it too.
    pub fn has_peer(self) -> bool {
        !matches!(self, Self::Rename { .. } | Self::Strings)
    }

    pub fn is_detection(self) -> bool {
        matches!(self, Self::Detect | Self::DetectSurely | Self::DetectInTrees | Self::Strings)
    }
}

pub struct Group {
    pub name: &'static str,
    pub description: &'static str,
    pub task: Task,
    count: usize,
    cut: fn(&mut Cutter) -> Option<Sample>,
}

impl Group {
    /// Whether its samples are written by iconv and Python.
    pub fn needs_programs(&self) -> bool {
        self.name.starts_with("exotic")
    }

    /// The same distinct samples on every run: `scale` times the usual number, or as many as the corpus yields.
    pub fn samples(&self, corpus: &Corpus, scale: f64) -> Vec<Sample> {
        let count = (self.count as f64 * scale).ceil() as usize;
        let mut cutter = Cutter::new(corpus, self.name);
        let drawn = (0..count * 30).filter_map(|_| (self.cut)(&mut cutter));
        // A small language gives the same file again and again, from another first line.
        let lines =
            |sample: &Sample| sample.input.split(|&byte| byte == b'\n').sorted().collect_vec().join(&b'\n');
        drawn.unique_by(lines).take(count).collect()
    }
}

const fn row(
    name: &'static str,
    description: &'static str,
    task: Task,
    count: usize,
    cut: fn(&mut Cutter) -> Option<Sample>,
) -> Group {
    Group { name, description, task, count, cut }
}

fn usual(language: &Language) -> &'static [&'static str] {
    language.usual_encodings
}

fn rare(language: &Language) -> &'static [&'static str] {
    language.rare_encodings
}

fn unicode(_: &Language) -> &'static [&'static str] {
    &["UTF-8", "UTF-16LE", "UTF-16BE"]
}

use Task::{Detect, DetectInTrees, DetectSurely, FixFile};
const EXPLAIN: Task = Task::Explain("text");
const FILL: Task = Task::Explain("filled");
const IN_FOLDER: Task = Task::Rename { in_zip: false };
const IN_ZIP: Task = Task::Rename { in_zip: true };
const FIX_LINES: Task = Task::FixRows("\n");

#[rustfmt::skip]
pub const GROUPS: &[Group] = &[
    row("cjk-1", "one CJK character", Detect, 1000, |c| short::cjk(c, 1)),
    row("cjk-2", "two CJK characters", Detect, 2000, |c| short::cjk(c, 2)),
    row("cjk-2-in-ascii", "the same, among ASCII", Detect, 1000, short::cjk_in_ascii),
    row("cjk-4", "four CJK characters", Detect, 1000, |c| short::cjk(c, 4)),
    row("cjk-8", "eight CJK characters", Detect, 1000, |c| short::cjk(c, 8)),
    row("kanji-2", "two kanji", Detect, 1000, |c| short::kanji(c, 2)),
    row("kanji-4", "four kanji", Detect, 300, |c| short::kanji(c, 4)),
    row("words-1", "one word in a single-byte page", Detect, 3000, |c| short::words(c, 1, usual)),
    row("words-2", "two words", Detect, 2000, |c| short::words(c, 2, usual)),
    row("words-4", "four words", Detect, 2000, |c| short::words(c, 4, usual)),
    row("words-rare", "four words in a DOS, Mac or rare ISO page", Detect, 1000, |c| short::words(c, 4, rare)),
    row("short-utf8", "one or two words of UTF-8", Detect, 2000, |c| short::utf8(c, Modelled)),
    row("short-utf8-unmodelled", "the same, in an unmodelled language", Detect, 1000, |c| short::utf8(c, Unmodelled)),
    row("files", "whole files in a usual legacy encoding", Detect, 600, |c| files::document(c, usual)),
    row("files-rare", "whole files in a rare one", Detect, 300, |c| files::document(c, rare)),
    row("exotic-seven-bit", "whole files in UTF-7, HZ or ISO-2022-KR", Detect, 100, |c| exotic::document(c, exotic::SEVEN_BIT)),
    row("exotic-multi-byte", "in EUC-TW, Johab or JIS X 0213", Detect, 100, |c| exotic::document(c, exotic::MULTI_BYTE)),
    row("exotic-pages", "in the rarest single-byte pages", Detect, 300, |c| exotic::document(c, exotic::PAGES)),
    row("exotic-ebcdic", "in an EBCDIC page", Detect, 300, |c| exotic::document(c, exotic::EBCDIC)),
    row("exotic-unsupported", "in an encoding that mojiscope lacks, so that only doubt helps", Detect, 100, |c| exotic::document(c, exotic::UNSUPPORTED)),
    row("files-unicode", "whole files in UTF-8 or UTF-16, with no BOM", Detect, 200, |c| files::document(c, unicode)),
    row("files-mixed", "UTF-8 files with one to five legacy lines", Detect, 300, files::mixed),

    row("tiny-files", "source code with a comment of one word", DetectSurely, 1000, |c| files::source(c, 1, 1)),
    row("source-files", "source code with three short comments", DetectSurely, 1000, |c| files::source(c, 3, 3)),
    row("english-files", "English source code with one sign or name", DetectSurely, 500, files::english_source),
    row("name-lists", "lists of 20 to 400 cities of the world", DetectSurely, 300, files::name_list),
    row("tiny-trees", "folders of files with a comment of one word", DetectInTrees, 2000, |c| files::source(c, 1, 1)),
    row("vendored-trees", "trees in which one folder is English with a sign or a name", DetectInTrees, 2000, files::own_or_vendored),

    row("utf8-as-single-byte", "UTF-8 read as a single-byte page", EXPLAIN, 500, |c| strings::garbled(c, Kind::Utf8AsSingleByte)),
    row("utf8-as-cjk", "UTF-8 read as a CJK encoding", EXPLAIN, 300, |c| strings::garbled(c, Kind::Utf8AsCjk)),
    row("cjk-as-single-byte", "CJK read as a single-byte page", EXPLAIN, 300, |c| strings::garbled(c, Kind::CjkAsSingleByte)),
    row("cjk-as-cjk", "one CJK encoding read as another", EXPLAIN, 300, |c| strings::garbled(c, Kind::CjkAsCjk)),
    row("single-byte-mixup", "a non-Latin page read as another page", EXPLAIN, 300, |c| strings::garbled(c, Kind::AlphabetMixup)),
    row("latin-mixup", "one Latin page read as another", EXPLAIN, 300, |c| strings::garbled(c, Kind::LatinMixup)),
    row("two-layers", "two layers", EXPLAIN, 200, |c| strings::garbled(c, Kind::TwoLayers)),
    row("part-of-line", "part of a line", EXPLAIN, 200, strings::part_of_line),
    row("lost-bytes", "UTF-8 read as a Windows page, with bytes lost", FILL, 300, |c| strings::garbled(c, Kind::LostBytes)),
    row("lost-last-byte", "UTF-8 read as CJK, with the last byte lost", FILL, 200, strings::without_last_byte),
    row("lost-in-cjk", "the same, with bytes lost anywhere", FILL, 200, |c| strings::garbled(c, Kind::LostInCjk)),
    row("healthy", "healthy text", EXPLAIN, 1000, |c| strings::healthy(c, Modelled)),
    row("healthy-unmodelled", "healthy text in unmodelled languages", EXPLAIN, 1500, |c| strings::healthy(c, Unmodelled)),
    row("healthy-names", "healthy names of cities", EXPLAIN, 300, |c| strings::healthy(c, Places)),

    row("whole-latin", "files in one Latin page read as another", FixFile, 100, |c| documents::whole(c, &[Kind::LatinMixup])),
    row("whole-other", "files garbled whole in any other way", FixFile, 150, |c| documents::whole(c, OUTSIDE_LATIN_PAGES)),
    row("healthy-files", "healthy files", FixFile, 300, |c| documents::healthy(c, Modelled)),
    row("healthy-files-unmodelled", "healthy files in unmodelled languages", FixFile, 600, |c| documents::healthy(c, Unmodelled)),
    row("healthy-name-lists", "healthy lists of cities", FixFile, 100, |c| documents::healthy(c, Places)),
    row("rows-latin", "rows in one Latin page read as another, among healthy rows", FIX_LINES, 40, |c| documents::rows(c, &[Kind::LatinMixup])),
    row("rows-other", "rows garbled in any other way", FIX_LINES, 60, |c| documents::rows(c, OUTSIDE_LATIN_PAGES)),
    row("rows-lost", "rows from a reader that loses bytes", FIX_LINES, 40, |c| documents::rows(c, &[Kind::LostBytes, Kind::LostBytes, Kind::LostInCjk])),
    row("needles", "twenty garbled lines in up to 2 MB", FIX_LINES, 16, documents::needles),
    row("one-long-line", "garbled fields in a line of up to 4,000", Task::FixRows(BETWEEN_FIELDS), 8, documents::one_long_line),

    row("names-folder", "a folder of five legacy names", IN_FOLDER, 1000, |c| names::legacy(c, ASIAN_AND_RUSSIAN, 5)),
    row("names-zip", "a zip of five legacy names", IN_ZIP, 1000, |c| names::legacy(c, ASIAN_AND_RUSSIAN, 5)),
    row("lone-name", "a folder of one legacy name", IN_FOLDER, 2000, |c| names::legacy(c, ASIAN_AND_RUSSIAN, 1)),
    row("lone-name-zip", "a zip of one legacy name", IN_ZIP, 1000, |c| names::legacy(c, ASIAN_AND_RUSSIAN, 1)),
    row("names-latin", "a folder of five names in a Latin page of DOS, Windows or ISO", IN_FOLDER, 500, |c| names::legacy(c, LATIN, 5)),
    row("lone-name-latin", "a folder of one such name", IN_FOLDER, 1000, |c| names::legacy(c, LATIN, 1)),
    row("lone-name-latin-zip", "a zip of one such name", IN_ZIP, 1000, |c| names::legacy(c, LATIN, 1)),
    row("names-mojibake", "a folder of five names that were read as IBM437 or windows-1252", IN_FOLDER, 500, |c| names::garbled(c, 5)),
    row("names-healthy", "a folder of one or five healthy names, in any language", IN_FOLDER, 1000, names::healthy),

    row("planted-cjk-6", "six CJK characters in 4 KiB of a program or of noise", Task::Strings, 1000, |c| planted::cjk(c, 6)),
    row("planted-cjk-3", "three CJK characters", Task::Strings, 1000, |c| planted::cjk(c, 3)),
    row("planted-words-4", "four words", Task::Strings, 1000, |c| planted::words(c, 4)),
    row("planted-words-1", "one word", Task::Strings, 1000, |c| planted::words(c, 1)),
    row("bare-noise", "64 KiB of noise, with no string", Task::Strings, 320, |c| Some(planted::bare_noise(c))),
    row("bare-programs", "64 KiB of a program, with no string", Task::Strings, 80, planted::bare_program),
];
