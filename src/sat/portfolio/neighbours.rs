//! Lists every solution of a large board, starting from one that is known.
//!
//! The others are taken by the first row in which they differ from it, last row first. That is a
//! partition, so the listing is complete, and its early cubes have few open rows whatever the
//! board's size.

use super::plan::Plan;
use super::race::{self, Race};
use crate::encode::{cube::Line, symmetry};
use crate::problem::Sink;
use crate::runtime::{Flow, limits};
use crate::sat::job::Job;
use crate::sat::tree::leaves::Goal;
use crate::sat::tree::scope::Scope;
use crate::{Error, Result, Square};

pub(super) fn list(job: Job, known: &[u32], sink: &mut dyn Sink) -> Result<Flow> {
    let mut report = |columns: &[u32]| {
        if !job.unique {
            return sink.board(columns);
        }
        // The least board of a class may come astronomically late, so the class is reported at
        // the member that agrees with the known board for longest.
        let rank = |board: &[u32]| {
            std::cmp::Reverse(board.iter().zip(known).take_while(|(a, b)| a == b).count())
        };
        let mut images = job.symmetries.iter().map(|symmetry| symmetry.image(columns));
        if images.any(|image| (rank(&image), &image[..]) < (rank(columns), columns)) {
            return Ok(Flow::Continue(()));
        }
        sink.board(&symmetry::least_image(job.symmetries, columns))
    };
    if report(known)?.is_break() {
        return Ok(Flow::Break(()));
    }
    let context = &job.context.without_progress(&job.context.stop);
    let rows = || (0..job.board.size()).filter(|&row| !job.board.has_queen(Line::Row, row));
    let mut board = job.board.clone();
    for row in rows() {
        board.place(Square::new(row, known[row as usize]));
    }
    for row in rows().rev() {
        let lifted = board.lift(row);
        let mut cube = board.cube_within(limits::SEARCH_SQUARES).ok_or_else(too_large_to_settle)?;
        cube.open.retain(|&square| square != lifted);
        let differing = Job { board: &board, context, ..job.without_symmetry() };
        let Some(plan) = Plan::new(differing, &cube)? else { continue };
        let searches = plan.searches(differing, Goal::List, &cube, Scope::default());
        let race = Race::new(differing, &searches, Scope::default());
        let listed = race::listing::<Flow>(&race, searches, &mut report).finish(&context.stop)?;
        if listed.ok_or_else(too_large_to_settle)?.is_break() {
            return Ok(Flow::Break(()));
        }
    }
    Ok(Flow::Continue(()))
}

/// The error for a board that only a complete search could settle, and that is too large for one.
pub(super) fn too_large_to_settle() -> Error {
    Error::incomplete(format!(
        "no verdict: no quick method settled this problem, and its whole formula has more than {} \
         open squares",
        limits::SEARCH_SQUARES
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sat::portfolio::engine::SatEngine;
    use crate::{Engine, Problem, Search};

    #[test]
    fn starting_from_any_solution_gives_every_solution_once() {
        let block = |row, column| Problem::builder(8).block(Square::new(row, column));
        let builders = [block(0, 0), block(2, 5).queen(Square::new(3, 1)), Problem::builder(8)];
        for (builder, unique) in itertools::iproduct!(builders, [false, true]) {
            let problem = builder.build().unwrap();
            let context = Default::default();
            let oracle = Search::new().engine(Engine::Backtrack).sort(true);
            let expected = oracle.clone().unique(unique).solutions(&problem).unwrap();
            for known in oracle.solutions(&problem).unwrap().iter().step_by(9) {
                let engine = SatEngine::new(&problem, unique, Default::default(), &context);
                let mut listed = vec![];
                let flow = list(engine.job(), known.columns(), &mut |columns: &[u32]| {
                    listed.push(columns.to_vec());
                    Ok(Flow::Continue(()))
                });
                listed.sort();
                assert!(flow.unwrap().is_continue());
                assert!(listed.iter().eq(expected.iter().map(|solution| solution.columns())));
            }
        }
    }
}
