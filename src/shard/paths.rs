//! The records of the divisions `paths-1` and `paths-2`, which say what is left of a search as paths of decisions.
//!
//! They depend on nothing that a release may tune. `docs/clusters.md` has the format.

use crate::Square;
use crate::sat::lp::search::{Order, Width};
use crate::sat::path::{Branch, Decision};
use crate::sat::tree::scope::{Checkpoint, ShardBranches, Strategy};
use itertools::Itertools;
use std::ops::Range;

const STRATEGIES: [(Strategy, &str); 6] = [
    (Strategy::Lookahead, "lookahead"),
    (Strategy::Lp(Order::CountsFirst), "counts"),
    (Strategy::Lp(Order::Mixed(Width::NARROW)), "narrow"),
    (Strategy::Lp(Order::Mixed(Width::WIDE)), "wide"),
    (Strategy::Lp(Order::DiagonalsFirst), "diagonals"),
    (Strategy::Lp(Order::SquaresFirst), "squares"),
];

/// Where a search for the least board stands: the question that it has asked of one row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct RowQuestion {
    pub(super) row: u32,
    pub(super) columns: Range<u32>,
    pub(super) best: Vec<u32>,
}

impl RowQuestion {
    pub(super) fn first_square(&self) -> Square {
        Square::new(self.row, self.columns.start)
    }

    pub(super) fn record(&self) -> String {
        let RowQuestion { row, columns: Range { start, end }, best } = self;
        format!("ask {row} {start} {end} {}", best.iter().format(" "))
    }
}

/// What the records so far say.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct SearchState {
    /// `None` for the whole tree, and until the shard has been cut.
    pub(super) shard_branches: Option<ShardBranches>,
    pub(super) asked: Option<RowQuestion>,
    /// The latest of each search, since the question was asked.
    pub(super) checkpoints: Vec<Checkpoint>,
    pub(super) resumptions: u32,
}

impl SearchState {
    pub(super) const RESUME: &str = "resume";

    pub(super) fn shard_record(shard_branches: &ShardBranches) -> String {
        let cut_for = if shard_branches.is_for_lookahead { "lookahead" } else { "bound" };
        format!(
            "share {cut_for} {}{}",
            shard_branches.whole_checksum,
            spell(&shard_branches.branches)
        )
    }

    /// The far end of what is left changes slowly, so the record only says how much of it stays.
    pub(super) fn checkpoint_record(&self, checkpoint: &Checkpoint) -> String {
        let Checkpoint { strategy, boards, left } = checkpoint;
        let from_the_end = left.iter().rev().zip(self.left_of(*strategy).iter().rev());
        let kept = from_the_end.take_while(|(now, before)| now.path == before.path).count();
        let (_, name) = STRATEGIES.iter().find(|(it, _)| it == strategy).expect("each has a name");
        format!("left {name} {boards} {kept}{}", spell(&left[..left.len() - kept]))
    }

    fn left_of(&self, strategy: Strategy) -> &[Branch] {
        match self.checkpoints.iter().find(|it| it.strategy == strategy) {
            Some(checkpoint) => &checkpoint.left,
            None => {
                self.shard_branches.as_ref().map_or(&[], |shard_branches| &shard_branches.branches)
            }
        }
    }

    /// Moves on by one record, given as its words. `None` if that is malformed or out of place.
    pub(super) fn accept(&mut self, words: &[&str]) -> Option<()> {
        match *words {
            [SearchState::RESUME] => self.resumptions += 1,
            ["share", cut_for @ ("lookahead" | "bound"), checksum, ref branches @ ..]
                if self.shard_branches.is_none() && self.checkpoints.is_empty() =>
            {
                let is_for_lookahead = cut_for == "lookahead";
                let branches = parse(branches, is_for_lookahead)?;
                self.shard_branches = Some(ShardBranches {
                    is_for_lookahead,
                    branches,
                    whole_checksum: checksum.parse().ok()?,
                });
            }
            ["ask", row, start, end, ref best @ ..] => {
                let columns = start.parse().ok()?..end.parse().ok()?;
                let best = best.iter().map(|column| column.parse().ok()).collect::<Option<_>>()?;
                self.asked = Some(RowQuestion { row: row.parse().ok()?, columns, best });
                self.checkpoints.clear();
            }
            ["left", name, boards, kept, ref branches @ ..] => {
                let (strategy, _) = STRATEGIES.into_iter().find(|&(_, it)| it == name)?;
                let is_lookahead = strategy == Strategy::Lookahead;
                if self
                    .shard_branches
                    .as_ref()
                    .is_some_and(|shard_branches| shard_branches.is_for_lookahead != is_lookahead)
                {
                    return None;
                }
                let before = self.left_of(strategy);
                let kept = &before[before.len().checked_sub(kept.parse().ok()?)?..];
                let left = [&parse(branches, is_lookahead)?, kept].concat();
                self.checkpoints.retain(|it| it.strategy != strategy);
                self.checkpoints.push(Checkpoint { strategy, boards: boards.parse().ok()?, left });
            }
            _ => return None,
        }
        Some(())
    }
}

/// Each branch as a space and a word such as `2.+s7.-d3/9`: the first 2 decisions of the branch
/// before, then two more, and a size of about 1 over 2 to the 9.
fn spell(branches: &[Branch]) -> String {
    let mut text = String::new();
    let mut before: &[Decision] = &[];
    for Branch { path, fraction } in branches {
        let shared = path.iter().zip(before).take_while(|(a, b)| a == b).count();
        let more: String = path[shared..].iter().map(|decision| format!(".{decision}")).collect();
        let halvings = (-fraction.log2().round()) as u8;
        text += &format!(" {shared}{more}/{halvings}");
        before = path;
    }
    text
}

fn parse(words: &[&str], only_queens: bool) -> Option<Vec<Branch>> {
    let mut branches: Vec<Branch> = Vec::new();
    for word in words {
        let (steps, halvings) = word.split_once('/')?;
        let mut steps = steps.split('.');
        let before = branches.last().map_or(&[][..], |branch| &branch.path);
        let mut path = before.get(..steps.next()?.parse().ok()?)?.to_vec();
        for step in steps {
            let decision = Decision::parse(step);
            path.push(decision.filter(|it| !only_queens || matches!(it, Decision::Queen(_)))?);
        }
        if !Decision::has_orderly_limits(&path) {
            return None;
        }
        let fraction = 0.5_f64.powi(halvings.parse::<u8>().ok()?.into());
        branches.push(Branch { path, fraction });
    }
    Some(branches)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn accept(search_state: &mut SearchState, record: &str) -> Option<()> {
        search_state.accept(&record.split(' ').collect_vec())
    }

    #[test]
    fn a_checkpoint_is_spelled_by_what_has_changed() {
        let mut search_state = SearchState::default();
        accept(&mut search_state, "share bound 77 0.o4.+s7/1 1.-d-2.3,4/2 0.o6/2").unwrap();
        let record = "left squares 12 1 0.o4.-d-2.3,4.0,0/3 3.0,1/4";
        let mut later = search_state.clone();
        accept(&mut later, record).unwrap();
        let paths = later.checkpoints[0].left.iter().map(|branch| branch.path.iter().join(" "));
        assert_eq!(paths.collect_vec(), ["o4 -d-2 3,4 0,0", "o4 -d-2 3,4 0,1", "o6"]);
        assert_eq!(search_state.checkpoint_record(&later.checkpoints[0]), record);
    }

    #[test]
    fn records_that_no_search_writes_are_refused() {
        for record in [
            "share bound 1 0.o4/1",
            "left squares 0 2",
            "left squares 0 0 1.o4/1",
            "left squares 0 0 0.x/1",
            "left squares 0 0 0.é/1",
            "left squares 0 0 0.o4",
            "left counts 0 0 0.s3<=1/1",
            "left counts 0 0 0.o4.s3<=1.+s5/1",
            "left counts 0 0 0.o4.s3<=1.s3>=0/1",
            "left counts 0 0 0.o4.s3<=1.s3>=1.s3<=1/1",
            "left counts 0 0 0.o4.s3<=1.s3>=1.o6/1",
            "left lookahead 0 1",
            "ask 1 2",
        ] {
            let mut search_state = SearchState::default();
            accept(&mut search_state, "share bound 1 0.o4/1").unwrap();
            assert_eq!(accept(&mut search_state, record), None, "{record}");
        }
        assert_eq!(accept(&mut SearchState::default(), "left lookahead 0 0 0.+s1/0"), None);
    }
}
