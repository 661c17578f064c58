//! Runs tasks that split themselves on many threads, and delivers their output in order.
//!
//! A worker always takes the earliest waiting task, so the work stays near the front, the first
//! result comes early, and little output has to wait. The earliest unfinished task is always
//! running, which is why making the others wait for a slow reader cannot deadlock.

use crate::error::IoContext;
use crate::{Error, Result, Stop, control::Control};
use std::collections::VecDeque;
use std::ops::ControlFlow;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// Output that may wait for the reader before workers pause.
const BUFFERED_BYTES: usize = 8 << 20;
/// Finished tasks that may wait behind a slow one before workers pause.
const BUFFERED_SLOTS: usize = 4096;
/// The searches recurse once for each queen placed.
const STACK_BYTES: usize = 8 << 20;

struct Slot<T, O> {
    id: u64,
    waiting: Option<T>,
    finished: bool,
    output: Vec<O>,
    bytes: usize,
}

struct Queue<T, O> {
    slots: VecDeque<Slot<T, O>>,
    next_id: u64,
    bytes: usize,
    finished: usize,
    closed: bool,
    failure: Option<Error>,
}

impl<T, O> Queue<T, O> {
    fn insert(&mut self, at: usize, tasks: Vec<T>) {
        for (offset, task) in tasks.into_iter().enumerate() {
            self.next_id += 1;
            let slot = Slot {
                id: self.next_id,
                waiting: Some(task),
                finished: false,
                output: vec![],
                bytes: 0,
            };
            self.slots.insert(at + offset, slot);
        }
    }

    fn position(&self, id: u64) -> usize {
        self.slots.iter().position(|slot| slot.id == id).expect("a running task keeps its slot")
    }

    fn must_pause(&self, at: usize) -> bool {
        let full = match at {
            0 => self.slots[0].bytes > BUFFERED_BYTES,
            _ => self.bytes > BUFFERED_BYTES || self.finished > BUFFERED_SLOTS,
        };
        full && !self.closed
    }
}

struct Shared<T, O> {
    queue: Mutex<Queue<T, O>>,
    for_workers: Condvar,
    for_reader: Condvar,
    stop: Stop,
}

impl<T, O> Shared<T, O> {
    fn lock(&self) -> MutexGuard<'_, Queue<T, O>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close(&self, failure: Option<Error>) {
        let mut queue = self.lock();
        if !queue.closed {
            (queue.closed, queue.failure) = (true, failure);
        }
        self.stop.interrupt();
        self.for_workers.notify_all();
        self.for_reader.notify_all();
    }

    fn serve(&self, work: &impl Fn(T, &Outbox<T, O>) -> Result<Vec<T>>) -> Result<()> {
        let mut queue = self.lock();
        while !queue.closed {
            let earliest =
                queue.slots.iter_mut().find_map(|slot| Some((slot.waiting.take()?, slot.id)));
            let Some((task, id)) = earliest else {
                queue = self.for_workers.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            drop(queue);
            self.stop.check()?;
            let rest = work(task, &Outbox { shared: self, id })?;
            queue = self.lock();
            let at = queue.position(id);
            queue.slots[at].finished = true;
            queue.finished += 1;
            if !rest.is_empty() {
                self.for_workers.notify_all();
            }
            queue.insert(at + 1, rest);
            if at == 0 {
                self.for_reader.notify_one();
            }
        }
        Ok(())
    }

    fn read(&self, mut read: impl FnMut(O) -> Result<ControlFlow<()>>) -> Result<ControlFlow<()>> {
        let mut queue = self.lock();
        loop {
            if let Some(failure) = queue.failure.take() {
                return Err(failure);
            }
            let Some(front) = queue.slots.front_mut() else {
                return Ok(ControlFlow::Continue(()));
            };
            if front.output.is_empty() && !front.finished {
                queue = self.for_reader.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            }
            let (output, finished) = (std::mem::take(&mut front.output), front.finished);
            queue.bytes -= std::mem::take(&mut front.bytes);
            if finished {
                queue.slots.pop_front();
                queue.finished -= 1;
            }
            drop(queue);
            self.for_workers.notify_all();
            for item in output {
                self.stop.check()?;
                if read(item)?.is_break() {
                    return Ok(ControlFlow::Break(()));
                }
            }
            queue = self.lock();
        }
    }
}

/// Ends the workers however the reader leaves, a panic in the caller's code included.
struct CloseOnDrop<'a, T, O>(&'a Shared<T, O>);

impl<T, O> Drop for CloseOnDrop<'_, T, O> {
    fn drop(&mut self) {
        self.0.close(None);
    }
}

/// A running task's way to the reader.
pub(crate) struct Outbox<'a, T, O> {
    shared: &'a Shared<T, O>,
    id: u64,
}

impl<T, O> Outbox<'_, T, O> {
    /// Passes on an item that holds `bytes` of memory, and waits while the reader is behind.
    pub(crate) fn send(&self, item: O, bytes: usize) {
        let mut queue = self.shared.lock();
        while queue.must_pause(queue.position(self.id)) {
            queue = self.shared.for_workers.wait(queue).unwrap_or_else(PoisonError::into_inner);
        }
        let at = queue.position(self.id);
        queue.bytes += bytes;
        queue.slots[at].bytes += bytes;
        queue.slots[at].output.push(item);
        if at == 0 && bytes > 0 {
            self.shared.for_reader.notify_one();
        }
    }

    /// Thrown when the job is stopped or the reader wants no more.
    pub(crate) fn stop(&self) -> &Stop {
        &self.shared.stop
    }
}

/// Runs `tasks`. `work` returns the rest of its task as new tasks, which take its place in the order.
pub(crate) fn run<T: Send, O: Send>(
    control: &Control,
    tasks: Vec<T>,
    work: impl Fn(T, &Outbox<T, O>) -> Result<Vec<T>> + Sync,
    read: impl FnMut(O) -> Result<ControlFlow<()>>,
) -> Result<ControlFlow<()>> {
    let mut queue = Queue {
        slots: VecDeque::new(),
        next_id: 0,
        bytes: 0,
        finished: 0,
        closed: false,
        failure: None,
    };
    queue.insert(0, tasks);
    let shared = Shared {
        queue: Mutex::new(queue),
        for_workers: Condvar::new(),
        for_reader: Condvar::new(),
        stop: control.stop.child(),
    };
    std::thread::scope(|scope| {
        let _close = CloseOnDrop(&shared);
        for _ in 0..control.threads {
            let worker = || {
                let served = catch_unwind(AssertUnwindSafe(|| shared.serve(&work)));
                let served =
                    served.unwrap_or_else(|_| Err(Error::Internal("a worker panicked".into())));
                shared.close(served.err());
            };
            std::thread::Builder::new()
                .stack_size(STACK_BYTES)
                .spawn_scoped(scope, worker)
                .context("cannot start a thread; try fewer with --threads")?;
        }
        shared.read(read)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_keeps_its_order_when_every_item_fills_the_buffer() {
        for threads in [1, 2, 7] {
            let mut seen = vec![];
            let halve = |(from, to): (u32, u32), outbox: &Outbox<_, u32>| {
                outbox.send(from, BUFFERED_BYTES);
                let middle = (from + 1 + to) / 2;
                Ok([(from + 1, middle), (middle, to)].into_iter().filter(|(a, b)| a < b).collect())
            };
            let flow =
                run(&Control { threads, ..Control::default() }, vec![(0, 2000)], halve, |item| {
                    seen.push(item);
                    Ok(ControlFlow::Continue(()))
                });
            assert!(flow.unwrap().is_continue());
            assert_eq!(seen, (0..2000).collect::<Vec<_>>());
        }
    }
}
