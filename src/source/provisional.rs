//! A file that the shell opened for us, which must not be left with half a result.

use std::{
    fs::File,
    io::{self, Seek, Write},
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// An empty file that is emptied again unless it is kept, even when a signal or a panic ends the process.
pub struct Provisional(Arc<Mutex<Option<File>>>);

impl Provisional {
    pub fn new(file: File) -> io::Result<Self> {
        let shared = Arc::new(Mutex::new(Some(file)));
        #[cfg(unix)]
        {
            let watched = Arc::clone(&shared);
            // The lock is never given back, so nothing more is written.
            super::termination::before_termination(move || std::mem::forget(emptied(&watched)))?;
        }
        // A release build does not unwind, so nothing is dropped after a panic.
        let (watched, report) = (Arc::clone(&shared), std::panic::take_hook());
        std::panic::set_hook(Box::new(move |panic| {
            std::mem::forget(emptied(&watched));
            report(panic);
            std::process::exit(101);
        }));
        Ok(Self(shared))
    }

    pub fn keep(self) {
        lock(&self.0).take();
    }
}

impl Write for Provisional {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.0).as_mut().map_or(Ok(0), |file| file.write(bytes))
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Drop for Provisional {
    fn drop(&mut self) {
        // Taken, so that a later signal spares a message that goes to the same file.
        emptied(&self.0).take();
    }
}

fn lock(file: &Mutex<Option<File>>) -> MutexGuard<'_, Option<File>> {
    file.lock().unwrap_or_else(PoisonError::into_inner)
}

fn emptied(file: &Mutex<Option<File>>) -> MutexGuard<'_, Option<File>> {
    let mut guard = lock(file);
    if let Some(file) = &mut *guard {
        // The failure that brought us here is the one to report.
        _ = file.set_len(0).and_then(|()| file.rewind());
    }
    guard
}
