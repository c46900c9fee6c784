//! Work on many files at once, with the results in the order of the files.

#[cfg(feature = "decoders")]
use std::path::Path;
use std::{
    sync::{Mutex, mpsc},
    thread,
};

#[cfg(feature = "decoders")]
use crate::{Detector, Error, Estimate};

/// How far the threads may run ahead of a slow item. It bounds the results that wait in memory.
const MOST_WAITING: usize = 2048;

/// Runs `work` on every item, and hands each result to `each` as soon as all before it are done.
///
/// `each` runs on the calling thread. With `threads` of 0 or 1 so does `work`, and no thread is started.
/// At most about 2,000 results wait for their turn, however many items there are.
///
/// ```
/// use std::convert::Infallible;
///
/// let mut lengths = Vec::new();
/// tonica_detect::batch::map_in_order(&["C", "F#m"], 2, |name| name.len(), |_, length| {
///     lengths.push(length);
///     Ok::<_, Infallible>(())
/// })?;
/// assert_eq!(lengths, [1, 3]);
/// # Ok::<(), Infallible>(())
/// ```
///
/// # Errors
///
/// The first error of `each`. The work in hand is finished, and no more is begun.
pub fn map_in_order<I: Sync, T: Send, E>(
    items: &[I],
    threads: usize,
    work: impl Fn(&I) -> T + Sync,
    mut each: impl FnMut(&I, T) -> Result<(), E>,
) -> Result<(), E> {
    // Whoever takes an item also queues the place where its result will arrive, so the queue is in order.
    let (queue, queued) = mpsc::sync_channel(MOST_WAITING);
    let pending = Mutex::new(items.iter());
    let take = || {
        let mut pending = pending.lock().ok()?;
        let item = pending.next()?;
        let (reply, arrival) = mpsc::sync_channel(1);
        queue.send(arrival).ok()?;
        Some((item, reply))
    };
    let serve = || {
        while let Some((item, reply)) = take() {
            // Nobody waits for the result once `each` has failed.
            let _ = reply.send(work(item));
        }
    };
    let wanted = threads.min(items.len());
    thread::scope(|scope| {
        // Where the system gives fewer threads than that, or none, the work is still done.
        let spawn = |_| thread::Builder::new().spawn_scoped(scope, serve).ok();
        if wanted < 2 || (0..wanted).map_while(spawn).count() == 0 {
            return items.iter().try_for_each(|item| each(item, work(item)));
        }
        for (item, arrival) in items.iter().zip(queued) {
            // A result is missing only if `work` panicked, and the scope passes that on.
            let Ok(result) = arrival.recv() else { break };
            each(item, result)?;
        }
        Ok(())
    })
}

#[cfg(feature = "decoders")]
impl Detector {
    /// Detects the key of many files on that many `threads`, and calls `each` for one file after another,
    /// as [`map_in_order`] does. A file that cannot be read does not stop the others.
    ///
    /// # Errors
    ///
    /// The first error of `each`, which is the way to stop early.
    pub fn detect_files<P: AsRef<Path> + Sync, E>(
        &self,
        paths: &[P],
        threads: usize,
        each: impl FnMut(&P, Result<Estimate, Error>) -> Result<(), E>,
    ) -> Result<(), E> {
        let detector = self.for_batch(paths.len(), threads);
        map_in_order(paths, threads, |path| detector.detect_file(path), each)
    }

    /// This detector, set up for that many files and threads: threads that would have no file of their own
    /// decode for the others.
    #[must_use]
    pub fn for_batch(&self, files: usize, threads: usize) -> Self {
        if threads > files {
            self.clone().decoding_ahead()
        } else {
            self.clone()
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::{
        Barrier,
        atomic::{AtomicUsize, Ordering},
    };

    use super::*;

    #[test]
    fn results_come_in_order_when_the_first_item_ends_last() {
        // The first item waits until the other thread has reached the last.
        let meeting = Barrier::new(2);
        let work = |&item: &usize| {
            if item == 0 || item == 5 {
                meeting.wait();
            }
            10 * item
        };
        let mut results = Vec::new();
        let ending = map_in_order(&[0, 1, 2, 3, 4, 5], 2, work, |_, result| {
            results.push(result);
            Ok::<_, ()>(())
        });
        assert_eq!((ending, results), (Ok(()), vec![0, 10, 20, 30, 40, 50]));
    }

    #[test]
    fn an_error_stops_the_work() {
        let begun = AtomicUsize::new(0);
        let work = |_: &u8| begun.fetch_add(1, Ordering::Relaxed);
        let ending = map_in_order(&[0; 10 * MOST_WAITING], 3, work, |_, _| Err("stop"));
        assert_eq!(ending, Err("stop"));
        assert!(begun.into_inner() <= MOST_WAITING + 1);
    }

    #[test]
    fn one_thread_is_the_callers_own() {
        let caller = thread::current().id();
        let is_caller = |_: &u8| thread::current().id() == caller;
        let ending = map_in_order(&[0, 1], 1, is_caller, |_, same| {
            same.then_some(()).ok_or("another thread")
        });
        assert_eq!(ending, Ok(()));
    }
}
