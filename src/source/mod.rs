//! Bytes from a mapped file, a pipe or a literal, and safe replacement of a file.

mod input;
mod map;
mod provisional;
pub mod replace;
#[cfg(unix)]
mod shrink_guard;
mod spool;
mod storage;
#[cfg(unix)]
mod termination;

pub use input::Input;
pub use provisional::Provisional;
pub use spool::{Spool, Stream};
pub use storage::Source;

#[cfg(test)]
mod tests {
    use std::{
        io::{self, Write},
        path::Path,
    };

    use super::*;

    fn file_of(len: usize) -> tempfile::NamedTempFile {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&vec![b'a'; len]).unwrap();
        file
    }

    #[test]
    fn files_of_every_size_give_their_bytes() {
        for len in [0, 1, storage::READ_LIMIT, storage::READ_LIMIT + 1] {
            let source = Source::open(file_of(len).path()).unwrap();
            assert!(source.bytes() == vec![b'a'; len], "{len} bytes");
            source.verify().unwrap();
        }
    }

    #[test]
    fn a_folder_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        assert!(Source::open(folder.path()).is_err());
    }

    #[test]
    #[cfg(unix)]
    fn a_file_that_shrinks_reads_as_zeros_and_fails_verification() {
        let file = file_of(4 << 20);
        let source = Source::open(file.path()).unwrap();
        file.as_file().set_len(100).unwrap();
        std::thread::scope(|scope| {
            for offset in [3 << 20, 2 << 20, 1 << 20] {
                let source = &source;
                scope.spawn(move || assert_eq!(source.bytes()[offset], 0));
            }
        });
        assert_eq!(source.bytes()[99], b'a');
        file.as_file().set_len(4 << 20).unwrap();
        assert!(source.verify().is_err(), "growing back does not restore what was read");
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_proc_file_is_read_although_it_claims_to_be_empty() {
        assert!(Source::open(Path::new("/proc/self/status")).unwrap().bytes().starts_with(b"Name:"));
    }

    #[test]
    #[cfg(unix)]
    fn an_endless_device_is_refused() {
        let error = Source::open(Path::new("/dev/zero")).unwrap_err();
        assert_eq!(error.kind(), io::ErrorKind::FileTooLarge);
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_reload_does_not_wait_for_a_fifo() {
        let folder = tempfile::tempdir().unwrap();
        let fifo = folder.path().join("fifo");
        rustix::fs::mkfifoat(rustix::fs::CWD, &fifo, rustix::fs::Mode::RUSR).unwrap();
        assert!(Input::open_whole(&fifo).is_err());
    }
}
