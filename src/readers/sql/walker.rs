//! Following a dump's statements, to know what each of its strings is for.

use std::sync::Arc;

use rpds::HashTrieMapSync;

use super::{
    schema::{Clause, ColumnType, TableColumns},
    tokens::{Lexeme, Tokens},
};
use crate::{
    codec::is_idle_control,
    readers::databases::{Charset, SqlDialect},
    span::{Offset, Span},
};

/// More than a table with MySQL's 4,096 columns takes.
const MOST_TOKENS: usize = 1 << 17;

/// A string that is not plain ASCII, or a part of the dump that is under a character set of its own.
#[derive(Clone, Copy, Debug)]
pub struct Literal {
    pub span: Span,
    pub content: Content,
    /// What `SET NAMES` has said.
    pub names: Option<Charset>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Marked `_binary`, or for a BLOB.
    Raw,
    /// It names its own character set, as `_latin1'…'` and the definitions that mysqldump writes do.
    Own(Charset),
    /// For a column of text, in this character set if the dump says.
    Text(Option<Charset>),
    /// The dump does not say what it is for.
    Unknown,
    /// The same, and it has bytes that text has not.
    Suspect,
}

/// Cheap to clone, so that a walk can be taken up again from many places.
#[derive(Clone)]
pub struct Walker {
    pub tokens: Tokens,
    names: Option<Charset>,
    of_database: Option<Charset>,
    tables: HashTrieMapSync<Vec<u8>, TableColumns>,
    /// The statement so far, up to an `INSERT`'s values.
    statement: Arc<Vec<Lexeme>>,
    row: Option<ValuePlace>,
    last: Lexeme,
    /// The connection's set has been saved, to be restored after a definition.
    is_saved: bool,
    /// Since when another is in force.
    own: Option<(Offset, Charset)>,
    /// The label of each `SET NAMES`, with any collation, and what it names. Only the first walk keeps them.
    pub labels: Option<Vec<(Span, Charset)>>,
}

/// A place among an `INSERT`'s values.
#[derive(Clone)]
struct ValuePlace {
    columns: Option<TableColumns>,
    depth: usize,
    column: usize,
}

impl Literal {
    /// Whether the bytes are not in the encoding of the text around them.
    pub fn is_apart(&self) -> bool {
        match self.content {
            Content::Own(own) => {
                own.encoding.is_none() || own.encoding != self.names.and_then(|it| it.encoding)
            }
            content => matches!(content, Content::Raw | Content::Suspect),
        }
    }
}

impl Walker {
    pub fn new(dialect: SqlDialect) -> Self {
        Self {
            tokens: Tokens { at: Offset::START, dialect, double_byte: None },
            names: None,
            of_database: None,
            tables: HashTrieMapSync::default(),
            statement: Arc::default(),
            row: None,
            last: Lexeme::Sign(b';'),
            is_saved: false,
            own: None,
            labels: Some(Vec::new()),
        }
    }

    /// Whether a literal has begun that has not yet been given.
    pub fn is_in_own_part(&self) -> bool {
        self.own.is_some()
    }

    /// Takes one token, and gives the literal that it completes. `None` at the end.
    #[allow(clippy::option_option)]
    pub fn step(&mut self, bytes: &[u8]) -> Option<Option<Literal>> {
        let Some(token) = self.tokens.next(bytes) else { return self.end_own_part(bytes).map(Some) };
        let last = std::mem::replace(&mut self.last, token);
        match (&mut self.row, token) {
            (_, Lexeme::Sign(b';')) => return Some(self.end_statement(bytes)),
            (Some(row), Lexeme::Sign(b'(')) => {
                row.column *= usize::from(row.depth > 0);
                row.depth += 1;
            }
            (Some(row), Lexeme::Sign(b')')) => row.depth = row.depth.saturating_sub(1),
            (Some(row), Lexeme::Sign(b',')) => row.column += usize::from(row.depth == 1),
            (None, _) if self.statement.len() < MOST_TOKENS => {
                Arc::make_mut(&mut self.statement).push(token);
                self.row = self.row_after(Clause { bytes, tokens: &self.statement });
            }
            _ => {}
        }
        let Lexeme::Quoted(span) = token else { return Some(None) };
        let is_plain =
            span.of(bytes).iter().fold(true, |is, &byte| is & byte.is_ascii() & !is_idle_control(byte));
        let is_given = !is_plain && !self.is_in_own_part();
        Some(is_given.then(|| Literal { span, content: self.content(bytes, span, last), names: self.names }))
    }

    fn content(&self, bytes: &[u8], span: Span, last: Lexeme) -> Content {
        let column = || {
            self.row
                .as_ref()
                .filter(|row| row.depth > 0)
                .and_then(|row| row.columns.as_ref()?.get(row.column))
        };
        let word = if let Lexeme::Word(word) = last { word.of(bytes) } else { b"" };
        match (word.strip_prefix(b"_").and_then(|name| SqlDialect::MySql.charset(name)), column()) {
            _ if self.tokens.dialect == SqlDialect::Standard => Content::Text(None),
            (Some(own), _) if !own.is_binary() => Content::Own(own),
            (Some(_), _) | (_, Some((_, ColumnType::Raw))) => Content::Raw,
            (_, Some(&(_, ColumnType::Text(charset)))) => Content::Text(charset),
            _ if is_suspect(span.of(bytes)) => Content::Suspect,
            _ => Content::Unknown,
        }
    }

    /// The first row's start, if the statement is an `INSERT` that has just come to its values.
    fn row_after(&self, head: Clause) -> Option<ValuePlace> {
        let values = head.tokens.len() - 1;
        (head.is(values, &["values", "value"]) && head.is(0, &["insert", "replace"])).then_some(())?;
        let open = head.tokens.iter().position(|&token| token == Lexeme::Sign(b'('));
        if open.is_some() && head.tokens[values - 1] != Lexeme::Sign(b')') {
            return None;
        }
        let table = self.tables.get(&head.text(open.unwrap_or(values) - 1).to_ascii_lowercase());
        let listed = |table: &TableColumns, open: usize| {
            let named = |at| table.iter().find(|(name, _)| name.eq_ignore_ascii_case(head.text(at))).cloned();
            (open + 1..values).step_by(2).map(named).collect()
        };
        let columns = table.and_then(|table| open.map_or(Some(table.clone()), |open| listed(table, open)));
        Some(ValuePlace { columns, depth: 0, column: 0 })
    }

    fn end_statement(&mut self, bytes: &[u8]) -> Option<Literal> {
        let tokens = std::mem::take(&mut self.statement);
        if self.row.take().is_some() {
            return None;
        }
        // The client's own commands end with their line, so one may stand in front.
        let start = (0..tokens.len().min(4))
            .find(|&at| Clause { bytes, tokens: &tokens }.is(at, &["set", "create", "update"]));
        let statement = Clause { bytes, tokens: &tokens[start?..] };
        let makes = |kinds: &[&str]| statement.is(0, &["create"]) && (1..4).any(|at| statement.is(at, kinds));
        if makes(&["table"]) {
            let (name, columns) = statement.table(self.of_database)?;
            self.tables.insert_mut(name, columns);
        } else if makes(&["database", "schema"]) {
            self.of_database = statement.charset();
        }
        statement.is(0, &["set"]).then(|| self.set(statement))?
    }

    fn set(&mut self, statement: Clause) -> Option<Literal> {
        if statement.is(1, &["@saved_cs_client"]) {
            self.is_saved = true;
            return None;
        }
        let is_client =
            |at| statement.is(at, &["character_set_client", "@@character_set_client", "client_encoding"]);
        let value = match (1..3).find(|&at| is_client(at)) {
            Some(at) => at + 2,
            None if statement.is(1, &["names", "charset"]) => 2,
            None if statement.is(1, &["character"]) => 3,
            None => return None,
        };
        let Some(charset) = self.tokens.dialect.charset(statement.text(value)) else {
            // Back to what was saved.
            self.read_in(self.names);
            self.is_saved = false;
            return self.end_own_part(statement.bytes);
        };
        self.read_in(Some(charset));
        if self.is_saved {
            let earlier = self.end_own_part(statement.bytes);
            self.own = Some((self.tokens.at, charset));
            return earlier;
        }
        self.names = Some(charset);
        let span = |at: usize| match statement.tokens.get(at)? {
            Lexeme::Word(span) => Some(*span),
            Lexeme::Quoted(span) => Some(Span::new(span.start - 1, span.end.ahead(1, statement.bytes))),
            Lexeme::Sign(_) => None,
        };
        let (name, collation) =
            (span(value)?, span(value + 2).filter(|_| statement.is(value + 1, &["collate"])));
        self.labels.as_mut()?.push((Span::new(name.start, collation.unwrap_or(name).end), charset));
        None
    }

    fn read_in(&mut self, charset: Option<Charset>) {
        self.tokens.double_byte = charset.and_then(|it| it.encoding).filter(|it| it.has_ascii_trail_bytes());
    }

    fn end_own_part(&mut self, bytes: &[u8]) -> Option<Literal> {
        let (start, own) = self.own.take()?;
        let span = Span::new(start, self.tokens.at);
        (!span.of(bytes).is_ascii()).then_some(Literal {
            span,
            content: Content::Own(own),
            names: self.names,
        })
    }
}

fn is_suspect(string: &[u8]) -> bool {
    // PHP writes NULs around the names of private members.
    let is_serialized = matches!(string, [b'a' | b'O' | b'C', b':', b'0'..=b'9', ..]);
    let has_escaped_nul = string.windows(2).any(|pair| matches!(pair, br"\0" | br"\Z")) && !is_serialized;
    (has_escaped_nul || string.iter().any(|&byte| is_idle_control(byte)))
        && simdutf8::basic::from_utf8(string).is_err()
}
