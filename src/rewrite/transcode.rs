//! Bytes in one encoding to bytes in another: by table where it can, unit by unit where it must.

use std::sync::OnceLock;

use super::{buffer::Buffer, table::CodeTable};
use crate::{
    codec::{Boundary, CharBytes, Dialect, Encoder, Encoding, Fault, Mode, Unit, UnitKind, Units},
    normalize::{Form, MAX_CLUSTER, mark_after},
    span::{Offset, Span},
};

/// A spot that cannot be carried over.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loss {
    pub span: Span,
    /// What the spot was read as.
    pub from: Encoding,
    pub cause: Cause,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    Invalid(Fault),
    Unmappable(char),
    /// The target has the character, but the file's reader would not get it back.
    Unreadable(char),
    /// More than [`MAX_CLUSTER`] characters would have to be normalized together.
    EndlessCluster,
}

/// What a lossy conversion replaced.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub invalid: usize,
    pub unmappable: usize,
    pub first: Option<Loss>,
}

impl Losses {
    /// Adds those of a later part of the input.
    pub fn add(&mut self, later: Self) {
        self.invalid += later.invalid;
        self.unmappable += later.unmappable;
        self.first = self.first.or(later.first);
    }
}

/// What stands for invalid bytes in a lossy conversion.
pub fn replacement(to: Encoding) -> char {
    if to.bom().is_some() { char::REPLACEMENT_CHARACTER } else { '?' }
}

/// One target, and the tables that lead to it. Threads share it.
pub struct Transcoder {
    to: Encoding,
    /// How the file's reader read the input, and how it will read the result.
    dialects: (Option<Dialect>, Dialect),
    form: Option<Form>,
    lossy: bool,
    /// By source encoding.
    tables: Vec<OnceLock<Box<ByModes>>>,
}

/// By source mode and target mode. A table stops wherever a mode changes.
type ByModes = [[OnceLock<CodeTable>; Mode::COUNT]; Mode::COUNT];

impl Transcoder {
    pub fn new(to: Encoding, form: Option<Form>, lossy: bool) -> Self {
        let tables = Encoding::all().map(|_| OnceLock::new()).collect();
        Self { to, dialects: (None, to.into()), form, lossy, tables }
    }

    /// Keeps the text as a program sees it, whose tables differ from ours before or after.
    #[must_use]
    pub fn between(self, before: Option<Dialect>, after: Dialect) -> Self {
        Self { dialects: (before, after), ..self }
    }

    fn encode(&self, encoder: &mut Encoder, c: char) -> Result<CharBytes, Cause> {
        let dialect = &self.dialects.1;
        if dialect.is_ours()
            && let Ok(code) = encoder.encode(c)
        {
            return Ok(code);
        }
        match dialect.stand_in(c) {
            Some(stand_in) => encoder.encode(stand_in).or(Err(Cause::Unmappable(c))),
            None if self.to.encode_char(c).is_some() => Err(Cause::Unreadable(c)),
            None => self.to.encode_with_tone(c).ok_or(Cause::Unmappable(c)),
        }
    }

    /// Appends the conversion of `bytes` from `start` on, ending outside any shift.
    pub fn transcode(
        &self,
        bytes: &[u8],
        from: Encoding,
        start: Boundary,
        out: &mut Buffer,
    ) -> Result<Losses, Loss> {
        let encoder = self.to.encoder();
        // Of e, a circumflex and a tone, the first two have a code only together.
        let must_compose = self.to.has_combining_tones() && from != self.to;
        let mut pass = Pass {
            form: self.form.or(must_compose.then_some(Form::Nfc)),
            transcoder: self,
            bytes,
            from,
            out,
            encoder,
            losses: Losses::default(),
            valid_until: Offset::START,
            cluster: Vec::new(),
            normal: Vec::new(),
        };
        let mut at = start;
        while at.offset < Offset::end_of(bytes) {
            at = pass.bulk(at);
            at = pass.step(at)?;
        }
        pass.out.extend(&pass.encoder.finish());
        Ok(pass.losses)
    }
}

struct Pass<'a> {
    transcoder: &'a Transcoder,
    bytes: &'a [u8],
    from: Encoding,
    form: Option<Form>,
    out: &'a mut Buffer,
    encoder: Encoder,
    losses: Losses,
    /// How far UTF-8 input has been validated.
    valid_until: Offset,
    cluster: Vec<char>,
    normal: Vec<char>,
}

impl<'a> Pass<'a> {
    fn units(&self, at: Boundary) -> Units<'a> {
        self.from.units_from(self.bytes, at)
    }

    /// The unit as the file's reader took it.
    fn as_declared(&self, unit: Unit) -> Unit {
        match (&self.transcoder.dialects.0, unit.kind) {
            (Some(dialect), UnitKind::Char(c)) if dialect.encoding == self.from => {
                Unit { kind: UnitKind::Char(dialect.read(unit.span.of(self.bytes), c).unwrap_or(c)), ..unit }
            }
            _ => unit,
        }
    }

    /// Normalizing takes characters back, which cannot be done across a shift.
    fn table(&self, reading: Mode) -> Option<&'a CodeTable> {
        let Transcoder { to, ref tables, .. } = *self.transcoder;
        let slot = &tables[self.from.index()].get_or_init(Box::default)[reading.index()]
            [self.encoder.mode().index()];
        (!to.has_shifts() || self.form.is_none())
            .then(|| slot.get_or_init(|| CodeTable::new(self.from, reading, to)))
    }

    /// Goes as far as no unit needs a look of its own.
    fn bulk(&mut self, at: Boundary) -> Boundary {
        let (to, form) = (self.transcoder.to, self.form);
        let mut rest = at.offset.rest(self.bytes);
        if self.from == Encoding::UTF_8 {
            if self.valid_until <= at.offset {
                self.valid_until =
                    self.units(at).faults().next().map_or(Offset::end_of(self.bytes), |bad| bad.span.start);
            }
            rest = Span::new(at.offset, self.valid_until).of(self.bytes);
            if to == Encoding::UTF_8 && form.is_none() {
                self.out.extend(rest);
                return Boundary::at(self.valid_until);
            }
        }
        let Some(table) = self.table(at.mode).filter(|_| !rest.is_empty()) else {
            return at;
        };
        let read = table.run(rest, self.out);
        let end = Boundary { offset: at.offset + read, ..at };
        match form {
            Some(form) if read > 0 && mark_after(self.units(end), form).is_some() => self.take_back(at, end),
            _ => end,
        }
    }

    /// Undoes the last character of a bulk run, because the mark that follows may combine with it.
    fn take_back(&mut self, start: Boundary, end: Boundary) -> Boundary {
        let last = self.from.boundary_from(end.offset.before(self.bytes), start, end.offset - 1);
        let written = self.units(last).next().and_then(|unit| {
            self.transcoder.encode(&mut self.transcoder.to.encoder(), self.as_declared(unit).char()?).ok()
        });
        self.out.truncate(self.out.len() - written.map_or(0, |code| code.len()));
        last
    }

    /// Deals with one unit, or with one cluster when normalizing, and gives the boundary after it.
    fn step(&mut self, at: Boundary) -> Result<Boundary, Loss> {
        let mut units = self.units(at);
        let Some(unit) = units.next().map(|unit| self.as_declared(unit)) else { return Ok(at) };
        match (unit.kind, self.form) {
            (UnitKind::Shift(_), _) => {}
            (UnitKind::Fault(fault), _) => self.lose(unit.span, Cause::Invalid(fault))?,
            (UnitKind::Char(c), form)
                if form.is_none_or(|form| form.keeps(c) && mark_after(units.clone(), form).is_none()) =>
            {
                self.put_and_learn(
                    c,
                    unit.span,
                    Some(at.mode).filter(|&mode| mode == units.boundary().mode),
                )?;
            }
            (_, Some(form)) => return self.put_cluster(unit, units, form),
            (_, None) if self.is_copy() => self.out.extend(unit.span.of(self.bytes)),
            (_, None) => unit.chars().try_for_each(|c| self.put(c, unit.span))?,
        }
        Ok(units.boundary())
    }

    fn put_cluster(&mut self, first: Unit, mut units: Units<'a>, form: Form) -> Result<Boundary, Loss> {
        self.cluster.clear();
        self.cluster.extend(first.chars());
        while let Some((mark, after)) = mark_after(units.clone(), form) {
            if self.cluster.len() >= MAX_CLUSTER {
                return Err(Loss { span: first.span, from: self.from, cause: Cause::EndlessCluster });
            }
            self.cluster.extend(mark.chars());
            units = after;
        }
        self.normal.clear();
        form.apply(&self.cluster, &mut self.normal);
        for index in 0..self.normal.len() {
            self.put(self.normal[index], first.span)?;
        }
        Ok(units.boundary())
    }

    /// Some characters have two codes, and text that is already in the target keeps its own.
    fn is_copy(&self) -> bool {
        self.from == self.transcoder.to && !self.from.has_shifts() && self.form.is_none()
    }

    /// `mode` is the one that `c` was read in, unless reading it changed the mode.
    fn put_and_learn(&mut self, c: char, span: Span, mode: Option<Mode>) -> Result<(), Loss> {
        let writing = self.encoder.mode();
        let encoded = match self.transcoder.encode(&mut self.encoder, c) {
            Ok(encoded) => encoded,
            Err(cause) => return self.lose(span, cause),
        };
        let old = span.of(self.bytes);
        let still_reads = || {
            self.from
                .units(old)
                .find_map(Unit::char)
                .and_then(|ours| self.transcoder.dialects.1.read(old, ours))
                == Some(c)
        };
        let code = if self.is_copy() && still_reads() { old } else { &encoded };
        if let Some(table) = mode.filter(|_| self.encoder.mode() == writing).and_then(|mode| self.table(mode))
        {
            table.learn(span.start.rest(self.bytes), span.len(), code);
        }
        self.out.extend(code);
        Ok(())
    }

    fn put(&mut self, c: char, span: Span) -> Result<(), Loss> {
        match self.transcoder.encode(&mut self.encoder, c) {
            Ok(code) => self.out.extend(&code),
            Err(cause) => self.lose(span, cause)?,
        }
        Ok(())
    }

    fn lose(&mut self, span: Span, cause: Cause) -> Result<(), Loss> {
        if let Cause::Unmappable(accent) = cause
            && let Some(code) = self.transcoder.to.merge_accent(self.out.bytes(), accent)
        {
            self.out.truncate(self.out.len() - code.len());
            self.out.extend(&code);
            return Ok(());
        }
        let loss = Loss { span, from: self.from, cause };
        if !self.transcoder.lossy {
            return Err(loss);
        }
        let is_invalid = matches!(cause, Cause::Invalid(_));
        self.losses.add(Losses {
            invalid: is_invalid.into(),
            unmappable: (!is_invalid).into(),
            first: Some(loss),
        });
        let substitute = if is_invalid { replacement(self.transcoder.to) } else { '?' };
        let code = self.encoder.encode(substitute).or(Err(loss))?;
        self.out.extend(&code);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use unicode_normalization::UnicodeNormalization;

    use super::*;

    const PIECES: [&str; 16] = [
        "plain ASCII that is long enough to fill a whole block of the table, and then a little more",
        "\r\n",
        "\0\x02+-~",
        "中文文本，没有空格也没有换行的很长很长很长很长很长很长很长很长很长很长的一段",
        "會議",
        "ｶﾞｷﾞ日本語のが①か\u{309A}",
        "한국어 글",
        "\u{1112}\u{1161}\u{11AB}",
        "Привет, мир",
        "café crème Tiếng Việt",
        "e\u{301}\u{323}Ê\u{304}",
        "\u{301}",
        "€¥‾\\~",
        "丂ǎﬁ",
        "😀𠀀",
        "\u{FEFF}\u{E000}",
    ];

    fn sample(rng: &mut fastrand::Rng, encoding: Encoding) -> Vec<u8> {
        let mut bytes = Vec::new();
        for _ in 0..rng.usize(..24) {
            if rng.u8(..8) == 0 {
                bytes.extend((0..rng.usize(1..5)).map(|_| rng.u8(..)));
            } else {
                bytes.extend(
                    rng.choice(PIECES).unwrap().chars().filter_map(|c| encoding.encode_char(c)).flatten(),
                );
            }
        }
        bytes
    }

    /// The lossy conversion, by nothing but the codec's units.
    fn by_units(bytes: &[u8], from: Encoding, to: Encoding, form: Option<Form>) -> String {
        let text = from.decode_lossy(bytes);
        let text = match form {
            None if to.has_combining_tones() && from != to => text.nfc().collect(),
            None => text,
            Some(Form::Nfc) => text.nfc().collect(),
            Some(Form::Nfd) => text.nfd().collect(),
            Some(Form::Nfkc) => text.nfkc().collect(),
            Some(Form::Nfkd) => text.nfkd().collect(),
        };
        let mut written = Vec::new();
        let mut encoder = to.encoder();
        for c in text.chars() {
            if let Some(code) = to.merge_accent(&written, c) {
                written.splice(written.len() - code.len().., code);
            } else {
                let code = encoder.encode(c).ok().or_else(|| to.encode_with_tone(c));
                written.extend(code.unwrap_or_else(|| encoder.encode('?').unwrap()));
            }
        }
        written.extend(encoder.finish());
        to.decode_lossy(&written)
    }

    #[test]
    fn tables_agree_with_the_units_on_any_input() {
        let mut rng = fastrand::Rng::with_seed(6);
        let all: Vec<_> = Encoding::all().collect();
        let forms = [None, None, Some(Form::Nfc), Some(Form::Nfd), Some(Form::Nfkc), Some(Form::Nfkd)];
        for (&from, form) in itertools::iproduct!(&all, forms) {
            for to in [
                Encoding::UTF_8,
                Encoding::ISO_2022_JP,
                Encoding::UTF_7,
                Encoding::named("windows-1258"),
                from,
                all[rng.usize(..24)],
                *rng.choice(&all).unwrap(),
            ] {
                let transcoder = Transcoder::new(to, form, true);
                for _ in 0..if from.is_single_byte() { 3 } else { 30 } {
                    let (bytes, mut out) = (sample(&mut rng, from), Buffer::default());
                    transcoder.transcode(&bytes, from, Boundary::START, &mut out).unwrap();
                    let expected = by_units(&bytes, from, to, form);
                    assert_eq!(
                        to.decode(out.bytes()),
                        Some(expected),
                        "{from} to {to}, {form:?}: {bytes:02X?}"
                    );
                }
            }
        }
    }

    #[test]
    fn a_warm_table_still_stops_at_the_first_fault() {
        let mut rng = fastrand::Rng::with_seed(7);
        for from in Encoding::all() {
            let transcoder = Transcoder::new(Encoding::UTF_16BE, None, false);
            for _ in 0..200 {
                let bytes = sample(&mut rng, from);
                let result = transcoder.transcode(&bytes, from, Boundary::START, &mut Buffer::default());
                assert_eq!(
                    result.err().map(|loss| loss.span),
                    from.first_fault(&bytes).map(|unit| unit.span)
                );
            }
        }
    }
}
