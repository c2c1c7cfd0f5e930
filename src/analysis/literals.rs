//! What a dump's strings would become in the database.

use std::fmt;

use itertools::Itertools;

use super::{file::Analysis, grid::Chunk};
use crate::{
    codec::{self, Encoding},
    detect::Stretch,
    language::{Languages, score},
    readers::sql::{Content, Dump, Literal},
    span::Span,
};

/// What a byte of noise costs, in nats.
const NOISE: f32 = 5.55;
/// How much worse than noise a string may read if the whole dump is in its encoding, as a lone `§` does.
const BENEFIT_OF_DOUBT: f32 = 14.0;
const SCORED: usize = 64;

/// Why a string would not arrive as it reads.
#[derive(Clone, Copy, Debug)]
pub enum Spoilt {
    NoLanguage,
    /// `SET NAMES` gives this name, and the bytes are in this encoding.
    Mislabelled(&'static str, Encoding),
    /// This character set, of its column or of the connection, lacks a character.
    Unstorable(&'static str),
}

impl fmt::Display for Spoilt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoLanguage => f.write_str(
                "this string reads as no language, so it may be a BLOB; put _binary before it, or dump again with --hex-blob",
            ),
            Self::Mislabelled(name, actual) => write!(
                f,
                "the dump says {name}, but this string is {actual}, so it would load as other text or as ???; \
                 first make SET NAMES and the tables' character sets name the true encoding"
            ),
            Self::Unstorable(name) => write!(
                f,
                "this string goes through {name}, which cannot hold it, so it would load as ???; \
                 first make SET NAMES and the table's character set utf8mb4"
            ),
        }
    }
}

impl Analysis {
    /// Each part of a literal in a chunk that is wanted in the encoding that it is read in, with that encoding.
    fn literals<'a>(
        &'a self,
        dump: &'a Dump,
        chunk: &'a Chunk,
        is_wanted: impl Fn(&Literal, Encoding) -> bool + Copy + 'a,
    ) -> impl Iterator<Item = (Literal, Encoding)> + 'a {
        let encoding_of =
            |stretch: &Stretch| if self.is_main(stretch) { self.encoding } else { stretch.encoding };
        let encodings: Vec<_> = chunk.stretches.iter().map(encoding_of).unique().collect();
        let may_be_wanted =
            move |literal: &Literal| encodings.iter().any(|&encoding| is_wanted(literal, encoding));
        let parts = dump.literals(self.source.bytes(), chunk.span, may_be_wanted).flat_map(move |literal| {
            let Span { start, end } = literal.span;
            let stretches = &chunk.stretches[chunk.stretches.partition_point(|it| it.span.end <= start)..];
            stretches.iter().take_while(move |it| it.span.start < end).map(move |stretch| {
                let span = Span::new(start.max(stretch.span.start), end.min(stretch.span.end));
                (Literal { span, ..literal }, encoding_of(stretch))
            })
        });
        parts.filter(move |(literal, encoding)| is_wanted(literal, *encoding))
    }

    /// The strings of a chunk that may be raw data, though the dump does not say so.
    pub fn unmarked_data(&self, chunk: &Chunk) -> Vec<Span> {
        let literals = self.mixed_dump().into_iter().flat_map(|dump| self.literals(dump, chunk, may_be_data));
        literals
            .filter(|&(literal, encoding)| self.reads_as_no_language(literal, encoding))
            .map(|it| it.0.span)
            .collect()
    }

    /// The first string of a chunk that would not arrive as it reads. With `to`, it is sent in that encoding and so labelled.
    pub fn first_spoilt(&self, chunk: &Chunk, to: Option<Encoding>) -> Option<(Span, Spoilt)> {
        let other_label = move |literal: &Literal, encoding| {
            literal.names.filter(|names| {
                names.encoding != Some(encoding) && !(names.is_binary() && to == Some(encoding))
            })
        };
        let narrow_sets = move |literal: &Literal, encoding| {
            let column = if let Content::Text(column) = literal.content { column } else { None };
            // A conversion brings its own label, and what fitted a column under the old one still does.
            let sets = match to {
                Some(to) => [column.filter(|_| to != encoding && literal.names != column), None],
                None => [column, literal.names],
            };
            sets.into_iter().flatten().filter(|set| set.name != "utf8mb4")
        };
        let is_in_doubt = move |literal: &Literal, encoding| {
            let is_text = matches!(literal.content, Content::Text(_) | Content::Unknown);
            (to.is_some() && may_be_data(literal, encoding))
                || (is_text
                    && other_label(literal, encoding).or(narrow_sets(literal, encoding).next()).is_some())
        };
        self.literals(self.dump()?, chunk, is_in_doubt).find_map(|(literal, encoding)| {
            let bytes = literal.span.of(self.source.bytes());
            if to.is_some() && self.reads_as_no_language(literal, encoding) {
                return Some((literal.span, Spoilt::NoLanguage));
            }
            // Damage has a finding and a refusal of its own.
            let text = encoding.decode(bytes)?;
            let spoilt = match other_label(&literal, encoding)
                .filter(|names| names.encoding.and_then(|it| it.decode(bytes)).as_ref() != Some(&text))
            {
                Some(names) => Spoilt::Mislabelled(names.name, encoding),
                None => {
                    Spoilt::Unstorable(narrow_sets(&literal, encoding).find(|set| !set.holds(&text))?.name)
                }
            };
            Some((literal.span, spoilt))
        })
    }

    fn reads_as_no_language(&self, literal: Literal, encoding: Encoding) -> bool {
        if literal.content != Content::Unknown || !may_be_data(&literal, encoding) {
            return literal.content == Content::Suspect;
        }
        let bytes = literal.span.of(self.source.bytes());
        let first = codec::ascii_len(bytes);
        let word = first
            - bytes[..first].iter().rev().take(16).take_while(|byte| byte.is_ascii_alphabetic()).count();
        let sample = &bytes[word..bytes.len().min(word + SCORED)];
        let text = encoding.decode_lossy(sample);
        // The sample may end in half a character.
        let cost = -score(text.trim_end_matches('\u{FFFD}'), Languages::of(encoding)).log_prob;
        cost > NOISE * sample.len() as f32 + if encoding == self.encoding { BENEFIT_OF_DOUBT } else { 0.0 }
    }
}

fn may_be_data(literal: &Literal, encoding: Encoding) -> bool {
    literal.content == Content::Suspect
        || (literal.content == Content::Unknown && encoding != Encoding::UTF_8)
}
