//! One edit can uncover another finding, so the work goes in rounds: each reads the last one's result, until
//! a round finds nothing to change. Edits are streamed and never all held.

use std::{
    io::{self, BufWriter, Write},
    ops::ControlFlow::Continue,
    path::PathBuf,
    sync::Arc,
};

use super::plan::{Fate, FixError, MAX_ROUNDS, Plan};
use crate::{
    analysis::{Analysis, grid},
    codec::{Boundary, Encoding},
    findings::{Edit, Substitute},
    parallel::{into_result, until_error},
    progress::Progress,
    readers,
    rewrite::{buffer::Buffer, transcode::Transcoder},
    scan::{self, Counter},
    source::{
        Source,
        replace::{Backups, Draft, ReplaceError, Stamp},
    },
    span::{Offset, Span},
};

/// Up to this size a preview plays out the later rounds too, in memory.
const REHEARSAL_LIMIT: usize = 4 << 20;

/// What [`apply`] would do, with any reason that it would refuse. Nothing is written.
pub fn plan(file: &Analysis, progress: &Progress) -> Plan {
    let mut plan = Plan::default();
    let settled = if file.bytes().len() <= REHEARSAL_LIMIT {
        settle(file, progress, &mut plan, || Ok(Vec::new())).map(drop)
    } else {
        play(file, progress, &mut plan, |_| Ok(()))
    };
    if plan.count(Fate::Mended) > 0 {
        let is_replaceable = || file.path.as_deref().map_or(Err(ReplaceError::NotRegular), Draft::check);
        plan.obstacle = settled.and_then(|()| unsigned(file)).and_then(|()| Ok(is_replaceable()?)).err();
    }
    plan
}

/// Mends a file that was read when it had the `stamp`.
///
/// Gives what was done, and the path of the backup if one was made. After an error the file is as it was.
pub fn apply(
    file: &Analysis,
    stamp: Stamp,
    backups: Option<&Backups>,
    progress: &Progress,
) -> Result<(Plan, Option<PathBuf>), FixError> {
    let (mut plan, path) = (Plan::default(), file.path.as_deref().ok_or(ReplaceError::NotRegular)?);
    let begin = || {
        unsigned(file)?;
        Ok(BufWriter::with_capacity(1 << 16, Draft::resume(path, stamp)?))
    };
    let Some(draft) = settle(file, progress, &mut plan, begin)? else { return Ok((plan, None)) };
    Ok((plan, draft.into_parts().0.commit(backups)?))
}

fn unsigned(file: &Analysis) -> Result<(), FixError> {
    if readers::is_signed(file.bytes()) { Err(FixError::Signed) } else { Ok(()) }
}

/// Where a round writes its result, for the next to read.
trait Rereadable: Write {
    fn content(&mut self) -> io::Result<Source>;
}

impl Rereadable for Vec<u8> {
    fn content(&mut self) -> io::Result<Source> {
        Ok(Source::from_bytes(std::mem::take(self)))
    }
}

impl Rereadable for BufWriter<Draft> {
    fn content(&mut self) -> io::Result<Source> {
        self.flush()?;
        self.get_ref().content()
    }
}

/// Plays rounds until one changes nothing. Gives the last result, if there was anything to change.
fn settle<R: Rereadable>(
    file: &Analysis,
    progress: &Progress,
    plan: &mut Plan,
    mut begin: impl FnMut() -> Result<R, FixError>,
) -> Result<Option<R>, FixError> {
    let (mut file, mut last) = (file.clone(), None);
    let mut to_utf8 = None;
    for _ in 0..MAX_ROUNDS {
        let (bytes, mut settings) = (file.bytes(), file.settings.clone());
        let (mut result, mut copied) = (None, Offset::START);
        play(&file, progress, plan, |Edit { span, substitute }| {
            let out = match &mut result {
                Some(out) => out,
                None => result.insert(begin()?),
            };
            out.write_all(Span::new(std::mem::replace(&mut copied, span.end), span.start).of(bytes))?;
            let old = span.of(bytes);
            Ok(match *substitute {
                Substitute::Bytes(ref new) => out.write_all(new),
                Substitute::WithoutReturns => {
                    old.split(|&byte| byte == b'\r').try_for_each(|line| out.write_all(line))
                }
                Substitute::Utf8From(from) => {
                    // The encoding that the user named was that of the file as it stood.
                    Arc::make_mut(&mut settings).rename_encoding(Encoding::UTF_8);
                    let to_utf8 =
                        to_utf8.get_or_insert_with(|| Transcoder::new(Encoding::UTF_8, None, false));
                    write_converted(old, from, to_utf8, out)
                }
            }?)
        })?;
        let Some(mut result) = result else { return Ok(last) };
        result.write_all(copied.rest(bytes))?;
        file = Analysis::new(result.content()?.into(), file.path.as_deref(), settings, &Progress::default());
        last = Some(result);
    }
    Err(FixError::Unsettled)
}

fn write_converted(old: &[u8], from: Encoding, to: &Transcoder, out: &mut impl Write) -> io::Result<()> {
    let mut buffer = Buffer::default();
    grid::cuts(old, from, Boundary::at(Offset(from.bom_len(old))), grid::CHUNK_LEN).try_for_each(
        |(start, end)| {
            buffer.truncate(0);
            to.transcode(end.before(old), from, start, &mut buffer)
                .map_err(|_| io::Error::other("it changed while it was read"))?;
            out.write_all(buffer.bytes())
        },
    )
}

/// One round: hands `edit` the chosen edits in order. One that overlaps an earlier one waits for the next round.
fn play(
    file: &Analysis,
    progress: &Progress,
    plan: &mut Plan,
    mut edit: impl FnMut(&Edit) -> Result<(), FixError>,
) -> Result<(), FixError> {
    let (mut counter, mut counts, mut edited_until) = (Counter::new(file), [0; 3], Offset::START);
    let flow = scan::findings(file, progress, |finding| {
        let fate = Fate::of(&finding, &file.settings);
        if let Some(fix) = finding.fix.as_ref().filter(|_| fate == Fate::Mended) {
            if fix.edit.span.start < edited_until {
                return Continue(());
            }
            edited_until = fix.edit.span.end;
            until_error(edit(&fix.edit))?;
        }
        counts[fate as usize] += usize::from(counter.add(finding));
        Continue(())
    });
    plan.add_round(file, counter.finish(), counts);
    into_result(flow)?;
    if progress.is_cancelled() { Err(FixError::Cancelled) } else { Ok(()) }
}
