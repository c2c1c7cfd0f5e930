//! Surviving a mapped file that shrinks, as a rotated log does.
//!
//! Reading past the new end raises SIGBUS. The handler maps zeros over the lost tail, notes that it did, and lets
//! the read go on. It may only touch atomics and make system calls, so the maps are listed in a fixed table.
#![allow(unsafe_code)]

use std::{
    io, mem, ptr,
    sync::{
        OnceLock,
        atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst},
    },
};

use libc::{c_int, c_void, siginfo_t};

/// The addresses of one map. A `start` of zero marks a free slot.
#[derive(Debug)]
struct Slot {
    start: AtomicUsize,
    end: AtomicUsize,
    fired: AtomicBool,
}

static SLOTS: [Slot; 1024] =
    [const { Slot { start: AtomicUsize::new(0), end: AtomicUsize::new(0), fired: AtomicBool::new(false) } };
        1024];
static PAGE_SIZE: AtomicUsize = AtomicUsize::new(0);
static EARLIER_HANDLER: OnceLock<libc::sigaction> = OnceLock::new();

/// Watches one map for as long as it lives.
#[derive(Debug)]
pub(super) struct Guard(&'static Slot);

impl Guard {
    pub(super) fn new(map: &[u8]) -> io::Result<Self> {
        EARLIER_HANDLER.get_or_init(install_handler);
        let start = map.as_ptr().addr();
        let slot = SLOTS
            .iter()
            .find(|slot| slot.start.compare_exchange(0, start, SeqCst, SeqCst).is_ok())
            .ok_or_else(|| io::Error::other("too many large files are open at once"))?;
        slot.fired.store(false, SeqCst);
        slot.end.store(start + map.len(), SeqCst);
        Ok(Self(slot))
    }

    pub(super) fn has_fired(&self) -> bool {
        self.0.fired.load(SeqCst)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        self.0.end.store(0, SeqCst);
        self.0.start.store(0, SeqCst);
    }
}

fn install_handler() -> libc::sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and the handler has the signature that SA_SIGINFO asks for.
    unsafe {
        PAGE_SIZE.store(libc::sysconf(libc::_SC_PAGESIZE) as usize, SeqCst);
        let (mut ours, mut earlier): (libc::sigaction, libc::sigaction) = mem::zeroed();
        ours.sa_sigaction = on_bus_error as *const () as usize;
        ours.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK;
        libc::sigaction(libc::SIGBUS, &raw const ours, &raw mut earlier);
        earlier
    }
}

extern "C" fn on_bus_error(_: c_int, info: *mut siginfo_t, _: *mut c_void) {
    // SAFETY: the kernel passes a valid `siginfo_t`, and for SIGBUS it holds the faulting address.
    let address = unsafe { (*info).si_addr() }.addr();
    if !SLOTS.iter().any(|slot| patch(slot, address))
        && let Some(earlier) = EARLIER_HANDLER.get()
    {
        // Not ours: the read faults again, and the earlier handler gets it.
        // SAFETY: `earlier` is what `sigaction` gave us.
        unsafe { libc::sigaction(libc::SIGBUS, earlier, ptr::null_mut()) };
    }
}

/// Maps zeros from `address` to the end of the slot's map, if that is where it lies.
fn patch(slot: &Slot, address: usize) -> bool {
    let (start, end) = (slot.start.load(SeqCst), slot.end.load(SeqCst));
    // The second look at `start` rules out a slot that changed hands between the two loads.
    if start == 0 || !(start..end).contains(&address) || slot.start.load(SeqCst) != start {
        return false;
    }
    slot.fired.store(true, SeqCst);
    let page = address & !(PAGE_SIZE.load(SeqCst) - 1);
    let flags = libc::MAP_PRIVATE | libc::MAP_ANON | libc::MAP_FIXED;
    // SAFETY: the range lies inside a map that the faulting thread is borrowing, so it is live and ours.
    unsafe { libc::mmap(page as *mut c_void, end - page, libc::PROT_READ, flags, -1, 0) != libc::MAP_FAILED }
}
