//! Working on items on several cores, with the results in the items' order.

use std::{
    num::NonZero,
    ops::ControlFlow,
    sync::{
        LazyLock, Mutex,
        atomic::{AtomicUsize, Ordering::Relaxed},
        mpsc,
    },
    thread,
    time::{Duration, Instant},
};

/// Handing work to a thread costs microseconds, so a worker takes as many items as last about this long.
const TURN: Duration = Duration::from_micros(500);

/// How many threads to use. Memory bandwidth runs out before eight cores do, and each adds to the heap.
pub static CORES: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get).min(8));

/// Runs `work` on every item and hands the results to `sink` in order. A single item costs no thread.
///
/// Only a few turns' results wait at a time, so memory stays bounded.
pub fn map_in_order<T: Send, R: Send, B>(
    threads: Option<usize>,
    items: impl Iterator<Item = T> + Send,
    work: impl Fn(T) -> R + Sync,
    mut sink: impl FnMut(R) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let mut items = items.fuse().peekable();
    let Some(first) = items.next() else { return ControlFlow::Continue(()) };
    if items.peek().is_none() {
        return sink(work(first));
    }
    let (mut items, work) = (std::iter::once(first).chain(items), &work);
    let (per_turn, arrived) = (&AtomicUsize::new(1), &Mutex::new(None));
    let mut next_turn = || -> Option<Turn> {
        let mut taken = items.by_ref().take(per_turn.load(Relaxed)).collect::<Vec<_>>().into_iter();
        (taken.len() > 0).then_some(Box::new(move || {
            // Items that turn slow tend to have large results, so the rest wait until they are wanted.
            let (began, mut done) = (Instant::now(), Vec::new());
            while (done.is_empty() || began.elapsed() < 8 * TURN)
                && let Some(item) = taken.next()
            {
                done.push(work(item));
            }
            let fitting = TURN.div_duration_f32(began.elapsed()) * done.len() as f32;
            per_turn.store((fitting as usize).clamp(1, 2 * done.len()), Relaxed);
            Box::new(move || *arrived.lock().expect(SOUND) = Some((done, taken)))
        }))
    };
    let mut flow = ControlFlow::Continue(());
    take_turns(threads.unwrap_or_else(|| *CORES), &mut next_turn, &mut |deliver| {
        deliver();
        let (done, left) = arrived.lock().expect(SOUND).take().expect("it was just delivered");
        flow = done.into_iter().chain(left.map(work)).try_for_each(&mut sink);
        flow.is_continue()
    });
    flow
}

const SOUND: &str = "moving a value does not panic";

/// Work for one thread. It gives what hands its results over.
type Turn<'a> = Box<dyn FnOnce() -> Delivery<'a> + Send + 'a>;
type Delivery<'a> = Box<dyn FnOnce() + Send + 'a>;

/// Goes on while `receive` says so. This is not generic, since each kind of channel and thread is 40 KB of code.
fn take_turns<'a>(
    threads: usize,
    next_turn: &mut (dyn FnMut() -> Option<Turn<'a>> + Send),
    receive: &mut dyn FnMut(Delivery<'a>) -> bool,
) {
    let next_turn = &Mutex::new(next_turn);
    thread::scope(|scope| {
        let (tickets, in_order) = mpsc::sync_channel(2 * threads);
        for tickets in std::iter::repeat_n(tickets, threads) {
            // The ticket is queued while the lock is held, which is what keeps the order.
            let take = move || {
                let mut next_turn = next_turn.lock().ok()?;
                let (turn, (results, ticket)) = (next_turn()?, mpsc::sync_channel(1));
                tickets.send(ticket).is_ok().then_some((turn, results))
            };
            scope.spawn(move || {
                while let Some((turn, results)) = take() {
                    let _ = results.send(turn());
                }
            });
        }
        in_order.into_iter().map_while(|ticket| ticket.recv().ok()).all(receive);
    });
}

/// What a sink answers after a step that can fail.
pub fn until_error<E>(result: Result<(), E>) -> ControlFlow<E> {
    result.map_or_else(ControlFlow::Break, ControlFlow::Continue)
}

pub fn into_result<T, E>(flow: ControlFlow<E, T>) -> Result<T, E> {
    match flow {
        ControlFlow::Continue(value) => Ok(value),
        ControlFlow::Break(error) => Err(error),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_keep_their_order_and_the_sink_can_stop_an_endless_input() {
        let mut seen = Vec::new();
        let work = |n: usize| {
            thread::sleep(if n % 100 == 99 { 10 * TURN } else { Duration::ZERO });
            n * 2
        };
        let flow = map_in_order(None, 0.., work, |n| {
            seen.push(n);
            until_error(if seen.len() == 500 { Err("enough") } else { Ok(()) })
        });
        assert_eq!(flow, ControlFlow::Break("enough"));
        assert!(seen.into_iter().eq((0..1000).step_by(2)));
    }
}
