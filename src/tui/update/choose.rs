//! The encoding picker, and the pages that the inspector opens.

use std::time::{Duration, Instant};

use tui_input::Input;

use crate::{
    codec::{Encoding, Requested},
    detect::{self, Hints},
    layout::{Grid, Reading},
    span::Span,
    tui::{
        job::Job,
        state::{
            Inspector, Knowledge, List, Overlay, PickFor, Picker, PromptKind, Regions, Sizes, Topic, View,
        },
    },
};

impl Picker {
    /// An exact name goes first: `big5` must not pick something else that mentions it.
    pub fn apply_filter(&mut self, knowledge: &Knowledge) {
        let filter = self.filter.value().trim();
        let named = filter.parse::<Encoding>().ok();
        let is_named = |reading: &Reading| reading.is_plain() && Some(reading.encoding) == named;
        self.choices = match self.purpose {
            PickFor::Saving(_) => Encoding::all().map(Reading::from).collect(),
            _ => knowledge.ranking(),
        };
        self.choices.retain(|reading| {
            if reading.is_plain() {
                is_named(reading) || reading.encoding.matches_filter(filter)
            } else {
                reading.name().contains(&filter.to_lowercase())
            }
        });
        self.choices.sort_by_key(|reading| !is_named(reading));
        self.list = List::default();
    }
}

impl Inspector {
    /// Ranks the encodings by the selection, or in binary data by the string at the cursor.
    pub(super) fn rank_at_cursor(&mut self) {
        const MOST_BYTES: usize = 2 << 10;
        let string = || (!self.knowledge.is_text()).then(|| self.string_here());
        let span =
            self.selection().or_else(string).map(|span| Span::at(span.start, span.len().min(MOST_BYTES)));
        let hints = Hints { encoding: None, ..self.context.options.settings.hints.clone() };
        let local = span
            .filter(|span| !span.is_empty())
            .map(|span| (span, detect::glance(span.of(self.bytes()), &hints)));
        self.knowledge.local = local.filter(|(_, detection)| detection.encoding.is_some());
    }

    pub(super) fn open_picker(&mut self, purpose: PickFor) {
        self.rank_at_cursor();
        let (filter, preview_from) = (Input::default(), self.preview_start());
        let mut picker = Picker { purpose, filter, choices: Vec::new(), list: List::default(), preview_from };
        picker.apply_filter(&self.knowledge);
        let selected =
            picker.choices.iter().position(|choice| match (&picker.purpose, self.columns.position(choice)) {
                (PickFor::NewColumn, column) => column.is_none(),
                (PickFor::Reading, column) => {
                    self.knowledge.local.is_some() || column == Some(self.columns.focus)
                }
                (PickFor::Saving(_), _) => true,
            });
        picker.list = List::at(selected.unwrap_or(0));
        self.overlay = Some(Overlay::Picker(picker));
    }

    pub(super) fn choose(&mut self, picker: Picker) {
        let Some(reading) = picker.choices.get(picker.list.selected).cloned() else {
            self.warn(format!("No encoding matches \"{}\".", picker.filter.value()));
            return self.close_picker(picker.purpose);
        };
        match picker.purpose {
            PickFor::Reading => self.columns.set(reading),
            PickFor::NewColumn => self.columns.add(reading),
            PickFor::Saving(mut prompt) => {
                // As for `convert -t`, "utf-16" has a BOM and "utf-16le" none. Picked from the list, it has one.
                let encoding = reading.encoding;
                let named = picker
                    .filter
                    .value()
                    .trim()
                    .parse::<Requested>()
                    .ok()
                    .filter(|it| it.encoding == encoding);
                let to = named.unwrap_or(Requested { encoding, implies_bom: encoding.code_unit_len() > 1 });
                if prompt.is_offered {
                    prompt.input = self.offered_name(to).into();
                }
                prompt.kind = PromptKind::Save(to);
                self.overlay = Some(Overlay::Prompt(prompt));
            }
        }
    }

    pub(super) fn close_picker(&mut self, purpose: PickFor) {
        if let PickFor::Saving(prompt) = purpose {
            self.overlay = Some(Overlay::Prompt(prompt));
        }
    }

    /// At the same place again, it undoes itself.
    pub(super) fn restart_decoding(&mut self) {
        let reading = self.columns.focused().clone();
        let restart = Some(self.cursor).filter(|&cursor| reading.restart != Some(cursor));
        self.columns.readings[self.columns.focus] = reading.restarted(restart);
        self.say(match restart {
            Some(offset) => {
                format!("{} is decoded afresh from 0x{offset:X}. A here again undoes that.", reading.name())
            }
            None => format!("{} is decoded from the start of the file again.", reading.name()),
        });
    }

    /// An empty input leaves it to the screen's width.
    pub(super) fn set_row_width(&mut self, input: &str) {
        let wanted = input.trim().parse().ok().filter(|count| (1..=Grid::MOST_BYTES_PER_ROW).contains(count));
        if wanted.is_none() && !input.trim().is_empty() {
            return self.warn(format!("A row takes 1 to {} bytes.", Grid::MOST_BYTES_PER_ROW));
        }
        self.bytes_per_row = wanted;
        self.show(View::Hex);
        let shown = Regions::of(self).grid.bytes_per_row;
        if wanted.is_some_and(|wanted| wanted != shown) {
            self.warn(format!("Only {shown} bytes fit in a row of this screen."));
        }
    }

    pub(super) fn list_findings(&mut self) {
        let findings = self.knowledge.findings();
        if findings.is_empty() {
            return self.say_no_findings();
        }
        self.overlay = Some(Overlay::Findings(List::at(self.nearest_listed())));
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
        // The report is of the whole file.
        self.knowledge.local = None;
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
