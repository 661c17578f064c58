//! A search's solutions as an iterator.

use super::Search;
use crate::problem::{shard::Shard, sink::Block};
use crate::runtime::Flow;
use crate::{Error, Problem, Remedy, Result, Solution, Stop};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::{ops::Range, thread::JoinHandle, time::Duration};

/// How many blocks of boards may wait for the reader.
const BLOCKS_AHEAD: usize = 2;

/// The solutions of a running search, from [`Search::iter`]. An error is the last item, so a
/// listing that ends without one is complete. Dropping it stops the search and waits for that.
#[derive(Debug)]
pub struct Solutions {
    /// What has arrived, and has not been taken.
    ready: std::vec::IntoIter<Result<Solution>>,
    /// `None` once the search has ended.
    running: Option<Running>,
    stop: Stop,
}

#[derive(Debug)]
struct Running {
    found: Receiver<Vec<Result<Solution>>>,
    thread: JoinHandle<()>,
}

impl Search {
    /// Starts the search, and gives its solutions as they are found.
    ///
    /// ```
    /// use nqueens_sat::{Problem, Search};
    /// let three: Result<Vec<_>, _> = Search::new().iter(&Problem::new(20)?).take(3).collect();
    /// assert_eq!(three?.len(), 3);
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn iter(&self, problem: &Problem) -> Solutions {
        let stop = self.context.stop.child();
        let search = self.clone().stop(stop.clone());
        let problem = problem.clone();
        let (sender, found) = sync_channel(BLOCKS_AHEAD);
        let send_all = move || {
            let send = &mut |block: &Block, range: Range<usize>| {
                let solutions = range.map(|index| Ok(Solution::of_block(block, index)));
                match sender.send(solutions.collect()) {
                    Ok(()) => Flow::Continue(()),
                    Err(_nobody_is_listening) => Flow::Break(()),
                }
            };
            if let Err(error) = search.present(&problem, Shard::WHOLE, None, send) {
                let _nobody_is_listening = sender.send(vec![Err(error)]);
            }
        };
        match std::thread::Builder::new()
            .stack_size(crate::runtime::pool::STACK_BYTES)
            .spawn(send_all)
        {
            Ok(thread) => Solutions {
                ready: Default::default(),
                running: Some(Running { found, thread }),
                stop,
            },
            Err(error) => {
                let error = Error::Limit(
                    Remedy::FewerThreads.after(format_args!("cannot start a thread: {error}")),
                );
                Solutions { ready: vec![Err(error)].into_iter(), running: None, stop }
            }
        }
    }
}

impl Solutions {
    /// Waits for at most `time`, and says whether [`next`](Iterator::next) will now return at once.
    pub fn is_ready_within(&mut self, time: Duration) -> bool {
        let ([], Some(running)) = (self.ready.as_slice(), &self.running) else { return true };
        match running.found.recv_timeout(time) {
            Ok(items) => self.ready = items.into_iter(),
            Err(RecvTimeoutError::Timeout) => return false,
            Err(RecvTimeoutError::Disconnected) => {
                if self.running.take().is_some_and(|ended| ended.thread.join().is_err()) {
                    self.ready =
                        vec![Err(Error::Internal("the search panicked".into()))].into_iter();
                }
            }
        }
        true
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Result<Solution>> {
        while !self.is_ready_within(Duration::MAX) {}
        self.ready.next()
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.stop.interrupt();
        if let Some(Running { found, thread }) = self.running.take() {
            drop(found);
            let _its_end_no_longer_matters = thread.join();
        }
    }
}
