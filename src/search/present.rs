//! The end of every listing: boards are judged, cut off at the limit, and shown to the caller.

use super::Search;
use crate::problem::rules::Rules;
use crate::problem::sink::{self, Block, Finisher, Formatter};
use crate::problem::{Sink, shard::Shard};
use crate::runtime::Flow;
use crate::{Problem, Result};
use std::{ops::Range, sync::Arc};

/// Takes some of a finished block's boards.
pub(crate) type Reader<'a> = dyn FnMut(&Block, Range<usize>) -> Flow + 'a;

struct Presenter<'a, 'r> {
    finisher: Arc<Finisher>,
    wanted: u64,
    read: &'a mut Reader<'r>,
}

impl Sink for Presenter<'_, '_> {
    fn board(&mut self, columns: &[u32]) -> Result<Flow> {
        let mut block = Block::default();
        block.push(columns);
        self.finisher.finish(&mut block)?;
        self.boards(&block, 0..1)
    }

    fn finisher(&self) -> Option<Arc<Finisher>> {
        Some(Arc::clone(&self.finisher))
    }

    fn boards(&mut self, block: &Block, range: Range<usize>) -> Result<Flow> {
        if range.is_empty() || !block.is_finished() {
            return sink::one_by_one(self, block, range);
        }
        let taken = self.wanted.min(range.len() as u64);
        self.wanted -= taken;
        let flow = (self.read)(block, range.start..range.start + taken as usize);
        Ok(if self.wanted == 0 { Flow::Break(()) } else { flow })
    }
}

impl Search {
    /// Shows `read` the solutions in `shard`, up to the limit. With a `formatter` they have a text.
    pub(crate) fn present(
        &self,
        problem: &Problem,
        shard: Shard,
        formatter: Option<Arc<dyn Formatter>>,
        read: &mut Reader,
    ) -> Result<()> {
        self.context.check_threads()?;
        let wanted = self.limit.unwrap_or(u64::MAX);
        if wanted > 0 {
            let finisher = Arc::new(Finisher { rules: Rules::new(problem), formatter });
            let presenter = &mut Presenter { finisher, wanted, read };
            let _ = self.list_in_order(problem, shard, presenter)?;
        }
        Ok(())
    }
}
