//! `s`: the list of strings, and going to one.

use crate::{
    codec::Unit,
    layout::Reading,
    strings::FoundString,
    tui::{
        keymap::Intent,
        state::{Inspector, Overlay},
    },
};

impl Inspector {
    pub(super) fn list_strings(&mut self) {
        if self.strings.searched != Some(self.bytes().len()) {
            self.refill_strings();
        }
        self.overlay = Some(Overlay::Strings);
    }

    pub(super) fn refill_strings(&mut self) {
        self.strings.refill(&self.document, &self.context.waker);
    }

    pub(super) fn choose_string(&mut self, intent: Intent) -> Option<FoundString> {
        let (len, height) = (self.strings.found().len(), self.screen().page_height());
        let is_chosen = self.strings.list.handle(intent, len, height);
        self.strings.found().get(self.strings.list.selected).copied().filter(|_| is_chosen)
    }

    /// The focused column changes only if the string does not read rightly in it.
    pub(super) fn go_to_string(&mut self, string: FoundString) {
        const COMPARED: usize = 1 << 10;
        let (bytes, start) = (self.bytes(), string.span.start);
        let reads_rightly = |reading: &Reading| {
            let shown = reading.units_over(bytes, string.span).flat_map(Unit::chars);
            shown.take(COMPARED).eq(string.chars(bytes).take(COMPARED))
        };
        if !reads_rightly(self.columns.focused()) {
            let best = Some(self.knowledge.best.clone()).filter(reads_rightly);
            self.columns.set(best.unwrap_or_else(|| Reading::from(string.encoding).restarted(Some(start))));
        }
        self.knowledge.local = None;
        self.jump(start);
    }
}
