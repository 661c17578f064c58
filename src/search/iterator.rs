//! A search's solutions as an iterator.

use super::Search;
use crate::run::Flow;
use crate::{Error, Problem, Remedy, Result, Solution, Stop};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::{thread::JoinHandle, time::Duration};

/// How many columns, over all its boards, the search may find ahead of the reader.
const COLUMNS_AHEAD: usize = 1 << 14;

/// The solutions of a running search, from [`Search::iter`]. An error is the last item, so a
/// listing that ends without one is complete. Dropping it stops the search and waits for that.
#[derive(Debug)]
pub struct Solutions {
    /// An item that has arrived, and has not been taken.
    ready: Option<Result<Solution>>,
    /// `None` once the search has ended.
    running: Option<Running>,
    stop: Stop,
}

#[derive(Debug)]
struct Running {
    found: Receiver<Result<Solution>>,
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
        let stop = self.control.stop.child();
        let search = self.clone().stop(stop.clone());
        let problem = problem.clone();
        let (sender, found) = sync_channel(COLUMNS_AHEAD / problem.size().max(1) as usize);
        let send_all = move || {
            let send = |solution| match sender.send(Ok(solution)) {
                Ok(()) => Flow::Continue(()),
                Err(_nobody_is_listening) => Flow::Break(()),
            };
            if let Err(error) = search.for_each(&problem, send) {
                let _nobody_is_listening = sender.send(Err(error));
            }
        };
        match std::thread::Builder::new().stack_size(crate::run::pool::STACK_BYTES).spawn(send_all)
        {
            Ok(thread) => Solutions { ready: None, running: Some(Running { found, thread }), stop },
            Err(error) => {
                let error = Error::limit(
                    format_args!("cannot start a thread: {error}"),
                    Remedy::FewerThreads,
                );
                Solutions { ready: Some(Err(error)), running: None, stop }
            }
        }
    }
}

impl Solutions {
    /// Waits for at most `time`, and says whether [`next`](Iterator::next) will now return at once.
    pub fn is_ready_within(&mut self, time: Duration) -> bool {
        let (None, Some(running)) = (&self.ready, &self.running) else { return true };
        match running.found.recv_timeout(time) {
            Ok(item) => self.ready = Some(item),
            Err(RecvTimeoutError::Timeout) => return false,
            Err(RecvTimeoutError::Disconnected) => {
                if self.running.take().is_some_and(|ended| ended.thread.join().is_err()) {
                    self.ready = Some(Err(Error::Internal("the search panicked".into())));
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
        self.ready.take()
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
