//! Work on another thread, so that a key never waits for it.

use std::{
    any::Any,
    marker::PhantomData,
    sync::{
        Arc,
        mpsc::{self, Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::Instant,
};

use crate::progress::Progress;

/// Tells the event loop that a job has something to show.
pub type Waker = Arc<dyn Fn() + Send + Sync>;

/// Results of every type share one kind of channel and thread, since each kind is 20 KB of code.
type Parcel = Box<dyn Any + Send>;

/// A running job. Dropping it cancels the work and discards whatever it still sends.
pub struct Job<T> {
    results: Receiver<Parcel>,
    of: PhantomData<fn() -> T>,
    progress: Arc<Progress>,
    is_finished: bool,
}

/// The worker's end.
pub struct Outbox<T> {
    results: Sender<Parcel>,
    of: PhantomData<fn(T)>,
    waker: Waker,
}

impl<T: Send + 'static> Outbox<T> {
    pub fn send(&self, result: T) {
        let _ = self.results.send(Box::new(result));
        (self.waker)();
    }
}

impl<T: Send + 'static> Job<T> {
    /// `work` may send early results. What it returns is the last.
    pub fn spawn(waker: &Waker, work: impl FnOnce(&Progress, &Outbox<T>) -> T + Send + 'static) -> Self {
        let (sender, results) = mpsc::channel();
        let progress = Arc::new(Progress::default());
        let (shared, waker) = (progress.clone(), waker.clone());
        let run: Box<dyn FnOnce() + Send> = Box::new(move || {
            let outbox = Outbox { results: sender, of: PhantomData, waker: waker.clone() };
            let _ = outbox.results.send(Box::new(work(&shared, &outbox)));
            drop(outbox);
            waker();
        });
        thread::spawn(run);
        Self { results, of: PhantomData, progress, is_finished: false }
    }

    /// What the job in `slot` has sent, waiting until `deadline` for it to finish. A finished job is removed.
    pub fn collect(slot: &mut Option<Self>, deadline: Instant) -> Vec<T> {
        let results = slot.as_mut().map(|job| std::iter::from_fn(|| job.next(deadline)).collect());
        slot.take_if(|job| job.is_finished);
        results.unwrap_or_default()
    }

    fn next(&mut self, deadline: Instant) -> Option<T> {
        let result = self.results.recv_timeout(deadline.saturating_duration_since(Instant::now()));
        self.is_finished = matches!(result, Err(RecvTimeoutError::Disconnected));
        Some(*result.ok()?.downcast().expect("an outbox takes only its job's type"))
    }

    /// The bytes worked through so far.
    pub fn done(&self) -> usize {
        self.progress.done()
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
    }
}
