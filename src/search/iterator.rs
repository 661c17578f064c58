//! A search's solutions as an iterator.

use super::Search;
use crate::run::Flow;
use crate::{Error, Problem, Remedy, Result, Solution, Stop};
use std::sync::mpsc::{Receiver, sync_channel};
use std::thread::JoinHandle;

/// How many columns, over all its boards, the search may find ahead of the reader.
const COLUMNS_AHEAD: usize = 1 << 14;

/// The solutions of a running search, from [`Search::iter`]. An error is the last item, so a
/// listing that ends without one is complete. Dropping it stops the search and waits for that.
#[derive(Debug)]
pub struct Solutions {
    found: Option<Receiver<Result<Solution>>>,
    thread: Option<Result<JoinHandle<()>>>,
    stop: Stop,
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
        let (search, problem) = (self.clone().stop(stop.clone()), problem.clone());
        let (sender, found) = sync_channel(COLUMNS_AHEAD / problem.size().max(1) as usize);
        let thread = std::thread::Builder::new().stack_size(crate::run::pool::STACK_BYTES).spawn(
            move || {
                let send = |solution| {
                    if sender.send(Ok(solution)).is_ok() {
                        Flow::Continue(())
                    } else {
                        Flow::Break(())
                    }
                };
                if let Err(error) = search.for_each(&problem, send) {
                    let _nobody_is_listening = sender.send(Err(error));
                }
            },
        );
        let thread = thread.map_err(|error| {
            Error::limit(format_args!("cannot start a thread: {error}"), Remedy::FewerThreads)
        });
        Solutions { found: Some(found), thread: Some(thread), stop }
    }
}

impl Iterator for Solutions {
    type Item = Result<Solution>;

    fn next(&mut self) -> Option<Result<Solution>> {
        self.found.as_ref()?.recv().ok().or_else(|| {
            let panicked = |_| Error::Internal("the search panicked".into());
            self.thread.take()?.and_then(|thread| thread.join().map_err(panicked)).err().map(Err)
        })
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.stop.interrupt();
        self.found = None;
        if let Some(Ok(thread)) = self.thread.take() {
            let _its_end_no_longer_matters = thread.join();
        }
    }
}
