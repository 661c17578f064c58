//! The one thread pool. It runs tasks that may split themselves, and delivers their output in
//! order, so no result depends on the number of threads.
//!
//! A worker always takes the earliest waiting task, so the work stays near the front, the first
//! result comes early, and little output has to wait. The earliest unfinished task is always
//! running, which is why making the others wait for a slow reader cannot deadlock.
//! A job that a worker starts runs on that worker, so pools never nest.

use super::{Context, Flow};
use crate::{Error, Remedy, Result, Stop};
use std::cell::Cell;
use std::collections::VecDeque;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// Output that may wait for the reader before workers pause.
const BUFFERED_BYTES: usize = 8 << 20;
/// Finished tasks that may wait behind a slow one before workers pause.
const BUFFERED_TASKS: usize = 4096;
/// Waking the reader costs as much as a tiny task, so output of no size waits for this many
/// finished tasks, or for [`READER_NAP`].
const TASKS_PER_WAKE: usize = 64;
const READER_NAP: Duration = Duration::from_millis(10);
/// The searches recurse once for each queen placed.
pub(crate) const STACK_BYTES: usize = 16 << 20;

thread_local!(static IS_WORKER: Cell<bool> = const { Cell::new(false) });

/// A running task's way to the reader.
pub(crate) struct Outbox<'a, O> {
    send: &'a mut dyn FnMut(O, usize),
    /// Thrown when the job is stopped or the reader wants no more.
    pub(crate) stop: &'a Stop,
}

impl<O> Outbox<'_, O> {
    /// Passes on an item that holds `bytes` of memory, and waits while the reader is behind.
    pub(crate) fn send(&mut self, item: O, bytes: usize) {
        (self.send)(item, bytes);
    }

    /// Sends an item after which the reader may want no more, such as the end of a turn.
    /// All that the workers do until it has been read would then be wasted.
    pub(crate) fn send_at_once(&mut self, item: O, bytes: usize) {
        // Only an item of no size waits for others to join it.
        self.send(item, bytes.max(1));
    }
}

/// Runs `tasks`, which are drawn only as they are needed. Each thread makes itself a `worker`. That
/// returns the rest of its task as new tasks, which take its place in the order.
pub(crate) fn run<T: Send, O: Send, W: FnMut(T, &mut Outbox<O>) -> Result<Vec<T>>>(
    context: &Context,
    mut tasks: impl Iterator<Item = Result<T>> + Send,
    worker: impl Fn() -> W + Sync,
    mut read: impl FnMut(O) -> Result<Flow>,
) -> Result<Flow> {
    context.check_threads()?;
    let stop = context.stop.child();
    if IS_WORKER.get() {
        return run_here(&stop, &mut tasks, &mut worker(), &mut read);
    }
    let pool = Pool {
        queue: Mutex::new(Queue {
            slots: VecDeque::new(),
            supply: Some(&mut tasks),
            next_id: 0,
            bytes: 0,
            finished: 0,
            closed: false,
            failure: None,
        }),
        for_workers: Condvar::new(),
        for_reader: Condvar::new(),
        stop,
    };
    std::thread::scope(|scope| {
        let _close = CloseOnDrop(&pool);
        for _ in 0..context.threads {
            let serve = || {
                IS_WORKER.set(true);
                let served = catch_unwind(AssertUnwindSafe(|| pool.serve(&mut worker())));
                let panicked = |_| Err(Error::Internal("a worker panicked".into()));
                pool.close(served.unwrap_or_else(panicked).err());
            };
            let thread = std::thread::Builder::new().stack_size(STACK_BYTES);
            thread.spawn_scoped(scope, serve).map_err(|error| {
                Error::Limit(
                    Remedy::FewerThreads.after(format_args!("cannot start a thread: {error}")),
                )
            })?;
        }
        pool.read(&mut read)
    })
}

/// [`run`] for tasks that each give one result and do not split.
pub(crate) fn map<T: Send, O: Send, W: FnMut(T, &Stop) -> Result<O>>(
    context: &Context,
    tasks: impl Iterator<Item = Result<T>> + Send,
    worker: impl Fn() -> W + Sync,
    read: impl FnMut(O) -> Result<Flow>,
) -> Result<Flow> {
    let sender = || {
        let mut work = worker();
        move |task: T, outbox: &mut Outbox<O>| {
            let result = work(task, outbox.stop)?;
            outbox.send(result, 0);
            Ok(vec![])
        }
    };
    run(context, tasks, sender, read)
}

type Work<'a, T, O> = dyn FnMut(T, &mut Outbox<O>) -> Result<Vec<T>> + 'a;
type Reader<'a, O> = dyn FnMut(O) -> Result<Flow> + 'a;
type Supply<'a, T> = dyn Iterator<Item = Result<T>> + Send + 'a;

/// Runs the tasks one by one on this thread. It throws `stop` if the reader wants no more.
pub(crate) fn run_here<T, O>(
    stop: &Stop,
    tasks: &mut Supply<T>,
    work: &mut Work<T, O>,
    read: &mut Reader<O>,
) -> Result<Flow> {
    let mut waiting = Vec::new();
    while let Some(task) = waiting.pop().map(Ok).or_else(|| tasks.next()) {
        stop.check()?;
        let mut ended = None;
        let mut send = |item: O, _: usize| {
            if ended.is_none() {
                let flow = read(item);
                if !matches!(flow, Ok(Flow::Continue(()))) {
                    ended = Some(flow);
                    stop.interrupt();
                }
            }
        };
        let rest = work(task?, &mut Outbox { send: &mut send, stop });
        if let Some(ended) = ended {
            return ended;
        }
        waiting.extend(rest?.into_iter().rev());
    }
    Ok(Flow::Continue(()))
}

/// A task's place in the order, and its output until the reader takes it.
struct Slot<T, O> {
    id: u64,
    /// The task, until a worker takes it.
    waiting: Option<T>,
    finished: bool,
    output: Vec<O>,
    bytes: usize,
}

struct Queue<'a, T, O> {
    slots: VecDeque<Slot<T, O>>,
    /// The tasks that come after the slots, until they run out.
    supply: Option<&'a mut Supply<'a, T>>,
    next_id: u64,
    bytes: usize,
    finished: usize,
    closed: bool,
    failure: Option<Error>,
}

impl<T, O> Queue<'_, T, O> {
    fn insert(&mut self, at: usize, task: T) {
        self.next_id += 1;
        let slot = Slot {
            id: self.next_id,
            waiting: Some(task),
            finished: false,
            output: vec![],
            bytes: 0,
        };
        self.slots.insert(at, slot);
    }

    fn take_earliest(&mut self) -> Result<Option<(T, u64)>> {
        if self.slots.iter().all(|slot| slot.waiting.is_none()) {
            match self.supply.as_mut().and_then(|supply| supply.next()) {
                Some(task) => self.insert(self.slots.len(), task?),
                None => self.supply = None,
            }
        }
        Ok(self.slots.iter_mut().find_map(|slot| Some((slot.waiting.take()?, slot.id))))
    }

    fn position(&self, id: u64) -> usize {
        self.slots.iter().position(|slot| slot.id == id).expect("a running task keeps its slot")
    }

    fn must_pause(&self, id: u64) -> bool {
        let full = match self.position(id) {
            0 => self.slots[0].bytes > BUFFERED_BYTES,
            _ => self.bytes > BUFFERED_BYTES || self.finished > BUFFERED_TASKS,
        };
        full && !self.closed
    }

    fn can_read(&self) -> bool {
        match self.slots.front() {
            Some(front) => front.finished || !front.output.is_empty(),
            None => self.supply.is_none(),
        }
    }
}

struct Pool<'a, T, O> {
    queue: Mutex<Queue<'a, T, O>>,
    for_workers: Condvar,
    for_reader: Condvar,
    stop: Stop,
}

impl<'a, T, O> Pool<'a, T, O> {
    fn lock(&self) -> MutexGuard<'_, Queue<'a, T, O>> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn close(&self, failure: Option<Error>) {
        let mut queue = self.lock();
        if !queue.closed {
            queue.closed = true;
            queue.failure = failure;
        }
        self.stop.interrupt();
        self.for_workers.notify_all();
        self.for_reader.notify_all();
    }

    /// A worker with nothing to do lets the reader catch up.
    fn pause<'q>(&self, queue: MutexGuard<'q, Queue<'a, T, O>>) -> MutexGuard<'q, Queue<'a, T, O>> {
        self.for_reader.notify_one();
        self.for_workers.wait(queue).unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_reader_if_due(&self, queue: &Queue<T, O>) {
        if queue.can_read() && (queue.bytes > 0 || queue.finished >= TASKS_PER_WAKE) {
            self.for_reader.notify_one();
        }
    }

    fn serve(&self, work: &mut Work<T, O>) -> Result<()> {
        let mut queue = self.lock();
        while !queue.closed {
            let Some((task, id)) = queue.take_earliest()? else {
                queue = self.pause(queue);
                continue;
            };
            drop(queue);
            self.stop.check()?;
            let send = &mut |item: O, bytes: usize| self.send(id, item, bytes);
            let rest = work(task, &mut Outbox { send, stop: &self.stop })?;
            queue = self.lock();
            let at = queue.position(id);
            queue.slots[at].finished = true;
            queue.finished += 1;
            if !rest.is_empty() {
                self.for_workers.notify_all();
            }
            for (at, task) in (at + 1..).zip(rest) {
                queue.insert(at, task);
            }
            self.wake_reader_if_due(&queue);
        }
        Ok(())
    }

    fn send(&self, id: u64, item: O, bytes: usize) {
        let mut queue = self.lock();
        while queue.must_pause(id) {
            queue = self.pause(queue);
        }
        let at = queue.position(id);
        queue.bytes += bytes;
        queue.slots[at].bytes += bytes;
        queue.slots[at].output.push(item);
        if bytes > 0 {
            self.wake_reader_if_due(&queue);
        }
    }

    fn read(&self, read: &mut Reader<O>) -> Result<Flow> {
        let mut queue = self.lock();
        loop {
            if let Some(failure) = queue.failure.take() {
                return Err(failure);
            }
            if !queue.can_read() {
                let woken = self.for_reader.wait_timeout(queue, READER_NAP);
                queue = woken.unwrap_or_else(PoisonError::into_inner).0;
                continue;
            }
            let Some(front) = queue.slots.front_mut() else { return Ok(Flow::Continue(())) };
            let output = std::mem::take(&mut front.output);
            let finished = front.finished;
            queue.bytes -= std::mem::take(&mut front.bytes);
            if finished {
                queue.slots.pop_front();
                queue.finished -= 1;
            }
            drop(queue);
            self.for_workers.notify_all();
            for item in output {
                if read(item)?.is_break() {
                    return Ok(Flow::Break(()));
                }
            }
            queue = self.lock();
            // A worker that fails throws the switch too, and its failure says more.
            if !queue.closed {
                self.stop.check()?;
            }
        }
    }
}

/// Ends the workers however the reader leaves, a panic in the caller's code included.
struct CloseOnDrop<'p, 'a, T, O>(&'p Pool<'a, T, O>);

impl<T, O> Drop for CloseOnDrop<'_, '_, T, O> {
    fn drop(&mut self) {
        self.0.close(None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Counts up to `end` by halving ranges, with items that each fill the buffer.
    fn count_up(threads: usize, end: u32) -> Vec<u32> {
        let mut seen = vec![];
        let mut context = Context::default();
        context.threads = threads;
        let halve = |(from, to): (u32, u32), outbox: &mut Outbox<u32>| {
            outbox.send(from, BUFFERED_BYTES);
            let middle = (from + 1 + to) / 2;
            Ok([(from + 1, middle), (middle, to)].into_iter().filter(|(a, b)| a < b).collect())
        };
        let endless = (0..).map(|range| Ok((500 * range, 500 * range + 500)));
        let flow = run(
            &context,
            endless,
            || halve,
            |item| {
                seen.push(item);
                Ok(if item + 1 == end { Flow::Break(()) } else { Flow::Continue(()) })
            },
        );
        assert!(flow.unwrap().is_break());
        seen
    }

    #[test]
    fn output_keeps_its_order_when_every_item_fills_the_buffer() {
        for threads in [1, 2, 7] {
            assert!(count_up(threads, 2000).into_iter().eq(0..2000));
        }
    }

    #[test]
    fn a_job_inside_a_worker_gives_the_same_output() {
        let mut lengths = vec![];
        let inner = |end: u32, _: &Stop| Ok(count_up(3, end));
        let flow = map(
            &Context::default(),
            [700, 3].map(Ok).into_iter(),
            || inner,
            |seen| {
                assert!(seen.iter().copied().eq(0..seen.len() as u32));
                lengths.push(seen.len());
                Ok(Flow::Continue(()))
            },
        );
        assert!(flow.unwrap().is_continue() && lengths == [700, 3]);
    }
}
