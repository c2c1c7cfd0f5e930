//! The strings of a file as a list, which a job fills.

use std::{
    ops::ControlFlow,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use tui_input::Input;

use super::{document::Document, list::List};
use crate::{
    codec::Encoding,
    strings::{self, FoundString, Wanted},
    tui::job::{Job, Waker},
};

pub const MOST_STRINGS: usize = 200_000;

/// It keeps its place and its filter while it is closed.
#[derive(Default)]
pub struct StringList {
    pub filter: Input,
    pub only_non_ascii: bool,
    pub list: List,
    pub job: Option<Job<()>>,
    /// The length of the file that was searched, once one was.
    pub searched: Option<usize>,
    found: Arc<Mutex<Vec<FoundString>>>,
}

impl StringList {
    pub fn found(&self) -> MutexGuard<'_, Vec<FoundString>> {
        self.found.lock().expect("a panic ends the program")
    }

    /// Searches the whole file anew, so that a filter also reaches the strings that were too many to list.
    pub fn refill(&mut self, document: &Document, waker: &Waker) {
        /// A small file's list is whole in the next frame.
        const PATIENCE: Duration = Duration::from_millis(10);
        (self.found, self.list, self.searched) =
            (Arc::default(), List::default(), Some(document.bytes().len()));
        let (source, found) = (document.source.clone(), self.found.clone());
        let wanted = Wanted { only_non_ascii: self.only_non_ascii, ..Wanted::default() };
        let filter = self.filter.value().to_lowercase();
        self.job = Some(Job::spawn(waker, move |progress, _| {
            let (bytes, named) = (source.bytes(), encodings_named(&filter));
            let _ = strings::each(bytes, wanted, progress, |string| {
                if filter.is_empty() || named.contains(&string.encoding) || holds(string, bytes, &filter) {
                    let mut found = found.lock().expect("a panic ends the program");
                    found.push(string);
                    if found.len() == MOST_STRINGS {
                        return ControlFlow::Break(());
                    }
                }
                ControlFlow::Continue(())
            });
        }));
        self.poll(Instant::now() + PATIENCE);
    }

    pub fn poll(&mut self, deadline: Instant) {
        Job::collect(&mut self.job, deadline);
    }
}

/// The encoding that a filter is a name of, and those with a whole word of their name in it: `jis`, `1251`, `utf`.
fn encodings_named(filter: &str) -> Vec<Encoding> {
    let has_word =
        |name: &str| name.split(['-', '_']).any(|word| word.len() > 2 && word.eq_ignore_ascii_case(filter));
    Encoding::all().filter(|encoding| has_word(encoding.name())).chain(filter.parse().ok()).collect()
}

/// Whether a string has `part` in it, in either case. One string may be as long as the file.
fn holds(string: FoundString, bytes: &[u8], part: &str) -> bool {
    const PIECE: usize = 64 << 10;
    let (mut chars, mut text) = (string.chars(bytes).flat_map(char::to_lowercase).peekable(), String::new());
    while chars.peek().is_some() && !text.contains(part) {
        text.drain(..text.floor_char_boundary(text.len().saturating_sub(part.len())));
        text.extend(chars.by_ref().take(PIECE));
    }
    text.contains(part)
}
