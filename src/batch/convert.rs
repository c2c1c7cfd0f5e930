//! Converting one file of a batch in place, unless it is right already or must be left alone.

use std::io;

use super::{
    driver::Batch,
    walk::{Entry, Origin},
};
use crate::{
    analysis::Analysis,
    codec::Encoding,
    detect::Detection,
    progress::Progress,
    readers,
    rewrite::{BomPolicy, Conversion, Converted, Refusal, Request, Stop},
    settings::Required,
    source::replace::{Draft, Prepared, ReplaceError, Stamp},
    span::Span,
};

/// What would become of a file.
#[allow(clippy::large_enum_variant, reason = "one lives at a time, on the stack")]
pub enum Prospect<'a> {
    /// It is no text, or no regular file.
    Skipped,
    Right,
    /// Why, as a clause.
    LeftAlone(String),
    Refused(Refusal),
    Changes(Conversion<'a>, Converted),
}

/// What the caller made of a file's prospect, and its draft if it is to be written.
pub struct Converting<T> {
    pub account: T,
    pub draft: Option<Prepared>,
}

impl Batch {
    /// `account` is given the file, unless it was not opened.
    pub fn convert<T>(
        &self,
        entry: &Entry,
        request: &Request,
        writes: bool,
        account: impl FnOnce(Option<&Analysis>, &Prospect) -> T,
    ) -> Result<Converting<T>, ReplaceError> {
        if entry.origin == Origin::Special {
            return Ok(Converting { account: account(None, &Prospect::Skipped), draft: None });
        }
        if entry.is_ignored_and_large() {
            return Ok(Converting {
                account: account(None, &Prospect::LeftAlone("it is ignored".into())),
                draft: None,
            });
        }
        let stamp = Stamp::of(&entry.path)?;
        if !entry.path.is_file() {
            return Err(ReplaceError::NotRegular);
        }
        self.read(entry, |file| {
            let (prospect, mut draft) = (prospect(entry, file, request)?, None);
            if let Prospect::Changes(conversion, _) = &prospect {
                Draft::check(&entry.path)?;
                if writes {
                    let mut new = Draft::resume(&entry.path, stamp)?;
                    conversion.write(&mut new, &Progress::default()).map_err(|stop| match stop {
                        Stop::Io(error) => error.into(),
                        Stop::Refused(_) => ReplaceError::Changed,
                    })?;
                    draft = Some(new.prepare(self.backups())?);
                }
            }
            Ok(Converting { account: account(Some(file), &prospect), draft })
        })?
    }
}

fn prospect<'a>(entry: &Entry, file: &'a Analysis, request: &Request) -> io::Result<Prospect<'a>> {
    let to = request.to.encoding;
    let has_no_policy =
        request.bom == BomPolicy::AsNeeded && request.newline.is_none() && !request.to.implies_bom;
    // What an ASCII file declares does no harm, so it is no reason to touch the file.
    let is_ascii = || {
        file.detection.encoding == Some(Encoding::US_ASCII)
            && request.to.encoding.ascii_len(file.source.bytes()) == file.source.bytes().len()
    };
    match file.in_spite_of_name() {
        Some(Detection { encoding: Some(own), .. }) if !file.is_utf8_misnamed() => {
            let from = file.encoding;
            let reason = format!(
                "it has text in {own}, which reading it as {from} would garble; name both, as in --only {own},{from}"
            );
            return Ok(Prospect::Refused(Refusal::Reader { span: Span::default(), reason }));
        }
        // Naming a file and its encoding is how text that looks binary is converted.
        Some(Detection { encoding: None, binary_kind, .. })
            if entry.origin != Origin::Named || binary_kind.is_some() =>
        {
            return Ok(Prospect::Skipped);
        }
        _ => {}
    }
    if !file.is_text() {
        return Ok(if entry.origin == Origin::Named && file.detection.binary_kind.is_none() {
            Prospect::Refused(Refusal::Binary)
        } else {
            Prospect::Skipped
        });
    }
    if has_no_policy
        && to.is_ascii_compatible()
        && is_ascii()
        && file.stretch_map(&Progress::default()).count <= 1
    {
        return Ok(Prospect::Right);
    }
    let planned = Conversion::plan(file, request);
    let tried = planned
        .and_then(|conversion| Ok((conversion.write(&mut io::sink(), &Progress::default())?, conversion)));
    let recodes = file.encoding != to && !is_ascii();
    let reason = (entry.protection().map(|what| format!("it is {what}")))
        .or_else(|| against_rules(file, request))
        .or_else(|| file.reader.verbatim.map(|what| format!("it is {what}")))
        .or_else(|| {
            file.reader
                .keeps_encoding
                .filter(|_| recodes)
                .map(|why| format!("{why}; `convert FILE -o FILE` converts it all the same"))
        });
    let reason = || {
        reason.or_else(|| {
            (!file.settings.as_text && readers::is_signed(file.bytes())).then(|| "it is signed".into())
        })
    };
    Ok(match tried {
        Err(Stop::Io(error)) => return Err(error),
        Ok((converted, conversion)) if converted.is_unchanged => {
            conversion.spared.map_or(Prospect::Right, |why| Prospect::LeftAlone(why.into()))
        }
        Ok((converted, conversion)) => {
            reason().map_or(Prospect::Changes(conversion, converted), Prospect::LeftAlone)
        }
        Err(Stop::Refused(refusal)) => reason().map_or(Prospect::Refused(refusal), Prospect::LeftAlone),
    })
}

/// Why the team's rules keep the file from becoming what is asked for.
fn against_rules(file: &Analysis, request: &Request) -> Option<String> {
    let Required { encoding, bom, source } = file.settings.required?;
    Some(match (encoding, bom, request.bom) {
        (None, ..) => format!("{source} calls it binary"),
        (Some(required), ..) if required != request.to.encoding => format!("{source} gives it {required}"),
        (_, Some(true), BomPolicy::Never) => format!("{source} requires a BOM"),
        (_, Some(false), BomPolicy::Always) => format!("{source} bans a BOM"),
        _ => return None,
    })
}
