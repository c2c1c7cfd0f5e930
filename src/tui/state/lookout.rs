//! A worker that finds every finding in the part of the file on screen, where the report lists only some.

use std::{
    sync::mpsc::{self, Sender},
    time::Instant,
};

use crate::{
    analysis::Analysis,
    findings::{Examiner, Finding},
    span::Span,
    tui::job::{Job, Waker},
};

/// It lives as long as the analysis, so that what the rules learn of the whole file is learnt once.
pub struct Lookout {
    requests: Sender<Span>,
    job: Option<Job<(Span, Vec<Finding>)>>,
    is_busy: bool,
}

impl Lookout {
    pub fn start(file: Analysis, waker: &Waker) -> Self {
        let (requests, spans) = mpsc::channel::<Span>();
        let job = Job::spawn(waker, move |progress, outbox| {
            let examiner = Examiner::new(&file);
            for span in spans {
                let found = file.chunks_over(span).flat_map(|chunk| examiner.examine(&chunk, progress));
                outbox.send((
                    span,
                    found.filter(|it| it.span.start < span.end && it.span.end >= span.start).collect(),
                ));
            }
            Default::default()
        });
        Self { requests, job: Some(job), is_busy: false }
    }

    pub fn ask(&mut self, span: Span) {
        self.is_busy = self.requests.send(span).is_ok();
    }

    pub fn collect(&mut self) -> Option<(Span, Vec<Finding>)> {
        Job::collect(&mut self.job, Instant::now()).pop().inspect(|_| self.is_busy = false)
    }

    pub fn is_busy(&self) -> bool {
        self.is_busy
    }
}
