//! Blanking a dump's raw data, so that nothing takes it for text.

use std::io::{self, Write};

use crate::{
    readers::sql::Dump,
    source::Source,
    span::{Offset, Span},
};

/// Walks a dump. If it has raw data, also gives a copy of it with dots in that data's place.
pub fn read_dump(bytes: &[u8]) -> (Dump, io::Result<Option<Source>>) {
    let (mut out, mut copied, mut written) = (io::BufWriter::new(Source::scratch()), Offset::START, Ok(()));
    let mut blank = |span: Span| {
        out.write_all(Span::new(std::mem::replace(&mut copied, span.end), span.start).of(bytes))?;
        span.of(bytes)
            .iter()
            .try_for_each(|&byte| out.write_all(&[if matches!(byte, b'\n' | b'\r') { byte } else { b'.' }]))
    };
    let dump = Dump::read(bytes, |literal| {
        if written.is_ok() && literal.is_apart() {
            written = blank(literal.span);
        }
    });
    let copy = |()| {
        out.write_all(copied.rest(bytes))?;
        Source::from_scratch(out.into_inner()?)
    };
    (
        dump,
        if copied == Offset::START && written.is_ok() { Ok(None) } else { written.and_then(copy).map(Some) },
    )
}
