//! What `CREATE TABLE` says of each column.

use std::sync::Arc;

use super::tokens::Lexeme;
use crate::readers::databases::{Charset, SqlDialect};

/// Types whose values are stored as the bytes that are sent.
pub const RAW_TYPES: [&str; 16] = [
    "blob",
    "tinyblob",
    "mediumblob",
    "longblob",
    "binary",
    "varbinary",
    "bit",
    "geometry",
    "point",
    "linestring",
    "polygon",
    "multipoint",
    "multilinestring",
    "multipolygon",
    "geometrycollection",
    "vector",
];
const NOT_COLUMNS: [&str; 9] =
    ["primary", "unique", "key", "index", "constraint", "foreign", "fulltext", "spatial", "check"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    Raw,
    /// In this character set, if the dump says.
    Text(Option<Charset>),
}

/// Each column's name in lower case, and its type.
pub type TableColumns = Arc<[(Vec<u8>, ColumnType)]>;

/// A statement's tokens, with the file that they are from.
#[derive(Clone, Copy)]
pub struct Clause<'a> {
    pub bytes: &'a [u8],
    pub tokens: &'a [Lexeme],
}

impl<'a> Clause<'a> {
    pub fn text(self, index: usize) -> &'a [u8] {
        match self.tokens.get(index) {
            Some(Lexeme::Word(span) | Lexeme::Quoted(span)) => span.of(self.bytes),
            _ => b"",
        }
    }

    /// Whether a token is one of these keywords, and not a name in backticks or a string.
    pub fn is(self, index: usize, keywords: &[&str]) -> bool {
        matches!(self.tokens.get(index), Some(Lexeme::Word(span)) if !span.end.rest(self.bytes).starts_with(b"`"))
            && keywords.iter().any(|keyword| keyword.as_bytes().eq_ignore_ascii_case(self.text(index)))
    }

    /// The character set that a column's, a table's or a database's options name, itself or by a collation.
    pub fn charset(self) -> Option<Charset> {
        let is_key =
            |&at: &usize| self.is(at, &["charset", "collate"]) || (at > 0 && self.is(at - 1, &["character"]));
        let key = (0..self.tokens.len()).find(is_key)?;
        let value = key + 1 + usize::from(self.tokens.get(key + 1) == Some(&Lexeme::Sign(b'=')));
        SqlDialect::MySql.charset(self.text(value).split(|&byte| byte == b'_').next()?)
    }

    /// The name and the columns of the table that this `CREATE TABLE` makes.
    pub fn table(self, of_database: Option<Charset>) -> Option<(Vec<u8>, TableColumns)> {
        let open =
            self.tokens.iter().position(|&token| token == Lexeme::Sign(b'(')).filter(|&open| open > 0)?;
        let (mut depth, mut start, mut items) = (0_usize, open + 1, Vec::new());
        for (at, token) in self.tokens.iter().enumerate().skip(open) {
            depth =
                depth + usize::from(*token == Lexeme::Sign(b'(')) - usize::from(*token == Lexeme::Sign(b')'));
            if depth == 0 || (depth == 1 && *token == Lexeme::Sign(b',')) {
                items.push(Self { tokens: &self.tokens[std::mem::replace(&mut start, at + 1)..at], ..self });
            }
            if depth == 0 {
                break;
            }
        }
        let usual = Self { tokens: &self.tokens[start..], ..self }.charset().or(of_database);
        let column = |item: Self| {
            let charset =
                Self { tokens: item.tokens.get(1..).unwrap_or_default(), ..item }.charset().or(usual);
            let is_raw = item.is(1, &RAW_TYPES) || charset.is_some_and(Charset::is_binary);
            // JSON is always utf8mb4, whatever its table's set.
            let charset = charset.filter(|_| !item.is(1, &["json"]));
            (
                item.text(0).to_ascii_lowercase(),
                if is_raw { ColumnType::Raw } else { ColumnType::Text(charset) },
            )
        };
        let columns = items.into_iter().filter(|item| !item.is(0, &NOT_COLUMNS)).map(column);
        Some((self.text(open - 1).to_ascii_lowercase(), columns.collect()))
    }
}
