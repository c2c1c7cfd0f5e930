//! The encoding picker, and the pages that the inspector opens.

use std::time::{Duration, Instant};

use tui_input::Input;

use crate::{
    codec::Encoding,
    layout::Reading,
    tui::{
        job::Job,
        state::{Inspector, Knowledge, List, Overlay, Picker, Sizes, Topic},
    },
};

impl Picker {
    /// An exact name goes first: `big5` must not pick something else that mentions it.
    pub fn apply_filter(&mut self, knowledge: &Knowledge) {
        let filter = self.filter.value().trim();
        let named = filter.parse::<Encoding>().ok();
        let is_named = |reading: &Reading| !reading.is_mixed() && Some(reading.encoding) == named;
        self.choices = knowledge.ranking();
        self.choices.retain(|reading| {
            if reading.is_mixed() {
                reading.name().contains(&filter.to_lowercase())
            } else {
                is_named(reading) || reading.encoding.matches_filter(filter)
            }
        });
        self.choices.sort_by_key(|reading| !is_named(reading));
        self.list = List::default();
    }
}

impl Inspector {
    pub(super) fn open_picker(&mut self, adds_column: bool) {
        let choices = self.knowledge.ranking();
        let selected = choices.iter().position(|choice| match self.columns.position(choice) {
            Some(column) => !adds_column && column == self.columns.focus,
            None => adds_column,
        });
        let preview_from = self.preview_start();
        let list = List::at(selected.unwrap_or(0));
        self.overlay = Some(Overlay::Picker(Picker {
            filter: Input::default(),
            choices,
            list,
            adds_column,
            preview_from,
        }));
    }

    pub(super) fn choose(&mut self, picker: &Picker) {
        match picker.choices.get(picker.list.selected).cloned() {
            Some(reading) if picker.adds_column => self.columns.add(reading),
            Some(reading) => self.columns.set(reading),
            None => self.warn(format!("No encoding matches \"{}\".", picker.filter.value())),
        }
    }

    pub(super) fn list_findings(&mut self) {
        let findings = self.knowledge.findings();
        if findings.is_empty() {
            return self.say_no_findings();
        }
        let nearest = findings.partition_point(|found| found.finding.span.start < self.cursor);
        self.overlay = Some(Overlay::Findings(List::at(nearest.min(findings.len() - 1))));
    }

    pub(super) fn say_no_findings(&mut self) {
        self.say(if self.knowledge.is_running() {
            "No findings yet: the scan is still running."
        } else {
            "No findings."
        });
    }

    pub(super) fn open_report(&mut self) {
        /// Small files are measured before the report shows.
        const PATIENCE: Duration = Duration::from_millis(5);
        self.measure();
        self.collect_sizes(Instant::now() + PATIENCE);
        self.overlay = Some(Overlay::Sheet(Topic::Report, 0));
    }

    pub(super) fn measure(&mut self) {
        if self.knowledge.sizes.is_none() && self.measuring.is_none() && self.knowledge.is_text() {
            let (source, reading) = (self.document.source.clone(), self.knowledge.best.clone());
            let work = move |progress: &_, _: &_| Sizes::measure(source.bytes(), &reading, progress);
            self.measuring = Some(Job::spawn(&self.context.waker, work));
        }
    }

    pub(super) fn collect_sizes(&mut self, deadline: Instant) {
        if let Some(sizes) = Job::collect(&mut self.measuring, deadline).pop() {
            self.knowledge.sizes = Some(sizes);
        }
    }
}
