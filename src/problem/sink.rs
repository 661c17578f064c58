//! How boards get from an engine to their reader.
//!
//! Judging and formatting a board can cost more than finding it. So an engine with workers gathers
//! its boards in a [`Block`], and has each worker run the sink's [`Finisher`] on its own blocks. The
//! reader, which is one thread, then only has to pass them on.

use super::rules::Rules;
use crate::runtime::pool::{self, Outbox};
use crate::runtime::{Context, Flow};
use crate::{Result, Stop};
use std::{ops::Range, sync::Arc};

/// This many columns fill a block: enough to hide the cost of passing it on, and few enough for it
/// to stay in cache.
pub(crate) const BLOCK_COLUMNS: usize = 1 << 14;

/// A formatter may write this far past the end of a board.
const FORMATTER_ROOM: usize = 256;

/// Takes an engine's boards, each as its rows' columns, and answers whether it wants more.
pub(crate) trait Sink {
    fn board(&mut self, columns: &[u32]) -> Result<Flow>;

    /// What a worker should do to a block before this sink gets it.
    fn finisher(&self) -> Option<Arc<Finisher>> {
        None
    }

    /// Takes the boards of `block` that are in `range`.
    fn boards(&mut self, block: &Block, range: Range<usize>) -> Result<Flow> {
        one_by_one(self, block, range)
    }
}

impl<F: FnMut(&[u32]) -> Result<Flow>> Sink for F {
    fn board(&mut self, columns: &[u32]) -> Result<Flow> {
        self(columns)
    }
}

pub(crate) fn one_by_one(
    sink: &mut (impl Sink + ?Sized),
    block: &Block,
    range: Range<usize>,
) -> Result<Flow> {
    for index in range {
        if sink.board(block.board(index))?.is_break() {
            return Ok(Flow::Break(()));
        }
    }
    Ok(Flow::Continue(()))
}

/// Boards of one size, and once they are finished their text.
#[derive(Default)]
pub(crate) struct Block {
    size: usize,
    len: usize,
    columns: Vec<u32>,
    is_finished: bool,
    text: Vec<u8>,
    /// Where each board's text starts, and then where the last one ends.
    offsets: Vec<usize>,
}

impl Block {
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn is_full(&self) -> bool {
        self.columns.len() >= BLOCK_COLUMNS
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.is_finished
    }

    /// The memory that it holds.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<u32>() * self.columns.capacity() + self.text.capacity()
    }

    pub(crate) fn push(&mut self, columns: &[u32]) {
        self.extend(1, columns.iter().copied());
    }

    /// Adds this many `boards`, whose `columns` come one board after another.
    fn extend(&mut self, boards: usize, columns: impl Iterator<Item = u32>) {
        self.columns.extend(columns);
        if self.len == 0 {
            self.size = self.columns.len() / boards;
        }
        self.len += boards;
    }

    pub(crate) fn board(&self, index: usize) -> &[u32] {
        &self.columns[index * self.size..][..self.size]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        (0..self.len).map(|index| self.board(index))
    }

    /// The text of the boards in `range`, in pieces of whole boards. A piece is longer than
    /// `most_bytes` only if it is one board.
    pub(crate) fn text(
        &self,
        range: Range<usize>,
        most_bytes: usize,
    ) -> impl Iterator<Item = &[u8]> {
        let mut offsets = &self.offsets[range.start..=range.end];
        std::iter::from_fn(move || {
            let (&start, ends) = offsets.split_first().filter(|(_, ends)| !ends.is_empty())?;
            let boards = ends.partition_point(|&end| end - start <= most_bytes).max(1);
            offsets = &offsets[boards..];
            Some(&self.text[start..offsets[0]])
        })
    }
}

/// Writes boards as text.
pub(crate) trait Formatter: Send + Sync {
    /// Appends one board to `out`.
    fn write(&self, columns: &[u32], out: &mut Vec<u8>);

    /// Gives a block its text, with no dynamic call for each board.
    fn write_block(&self, block: &mut Block) {
        let mut text = Vec::new();
        let mut offsets = vec![0; block.len + 1];
        for (index, columns) in block.iter().enumerate() {
            self.write(columns, &mut text);
            if index == 0 {
                // The others are about as long.
                text.reserve(text.len() * (block.len - 1) + FORMATTER_ROOM);
            }
            offsets[index + 1] = text.len();
        }
        block.text = text;
        block.offsets = offsets;
    }
}

impl<F: Fn(&[u32], &mut Vec<u8>) + Send + Sync> Formatter for F {
    #[inline(always)]
    fn write(&self, columns: &[u32], out: &mut Vec<u8>) {
        self(columns, out);
    }
}

/// Holds each board of a block to the rules, and formats it if the reader wants text.
pub(crate) struct Finisher {
    pub(crate) rules: Rules,
    pub(crate) formatter: Option<Arc<dyn Formatter>>,
}

impl Finisher {
    pub(crate) fn finish(&self, block: &mut Block) -> Result<()> {
        block.iter().try_for_each(|columns| self.rules.ensure_valid(columns))?;
        if let Some(formatter) = &self.formatter {
            formatter.write_block(block);
        }
        block.is_finished = true;
        Ok(())
    }
}

/// A running task's way to the sink.
pub(crate) struct Outlet<'a, 'b> {
    block: &'a mut Block,
    finisher: Option<&'a Finisher>,
    outbox: &'a mut Outbox<'b, Block>,
}

impl<'b> Outlet<'_, 'b> {
    /// Thrown when the job is stopped or the sink wants no more.
    pub(crate) fn stop(&self) -> &'b Stop {
        self.outbox.stop
    }

    pub(crate) fn push(&mut self, columns: &[u32]) -> Result<()> {
        self.extend(1, columns.iter().copied())
    }

    /// Adds this many `boards`, whose `columns` come one board after another.
    pub(crate) fn extend(
        &mut self,
        boards: usize,
        columns: impl Iterator<Item = u32>,
    ) -> Result<()> {
        self.block.extend(boards, columns);
        if self.block.is_full() { self.flush() } else { Ok(()) }
    }

    /// Passes the boards on now, since the next may be long in coming.
    pub(crate) fn flush(&mut self) -> Result<()> {
        if self.block.len > 0 {
            let mut block = std::mem::take(self.block);
            self.finisher.map_or(Ok(()), |finisher| finisher.finish(&mut block))?;
            // A reader of text has no use for the columns, so their memory serves again.
            self.block.columns = match block.offsets[..] {
                [] => Vec::with_capacity(block.columns.len()),
                _ => std::mem::take(&mut block.columns),
            };
            self.block.columns.clear();
            let bytes = block.bytes();
            self.outbox.send(block, bytes);
        }
        self.stop().check()
    }
}

/// As [`pool::run`], for tasks that give boards. With one thread, that is the caller's: writing the
/// boards is much of such a job, and would otherwise take a second core.
pub(crate) fn run<T: Send, W: FnMut(T, &mut Outlet) -> Result<Vec<T>>>(
    context: &Context,
    mut tasks: impl Iterator<Item = Result<T>> + Send,
    worker: impl Fn() -> W + Sync,
    sink: &mut dyn Sink,
) -> Result<Flow> {
    let finisher = sink.finisher();
    let finisher = finisher.as_deref();
    let finishing_worker = || {
        let mut work = worker();
        let mut block = Block::default();
        move |task: T, outbox: &mut Outbox<Block>| {
            let mut outlet = Outlet { block: &mut block, finisher, outbox };
            let rest = work(task, &mut outlet)?;
            outlet.flush().map(|()| rest)
        }
    };
    let mut read = |block: Block| sink.boards(&block, 0..block.len);
    match context.threads {
        1 => pool::run_here(&context.stop.child(), &mut tasks, &mut finishing_worker(), &mut read),
        _ => pool::run(context, tasks, finishing_worker, read),
    }
}
