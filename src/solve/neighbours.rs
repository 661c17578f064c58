//! Lists every solution of a large board, starting from one that is known.
//!
//! The others are taken by the first row in which they differ from it, last row first. That is a
//! partition, so the listing is complete, and its early cubes have few open rows whatever the
//! board's size.

use super::tree::{Enumeration, patiently};
use crate::encode::{board::Board, cube::Cube, cube::Line, symmetry};
use crate::problem::Sink;
use crate::run::{Flow, limits};
use crate::{Error, Result, Square};

pub(super) fn list(job: &Enumeration, known: &[u32], sink: &mut Sink) -> Result<Flow> {
    let mut report = |columns: &[u32]| {
        if !job.unique {
            return sink(columns);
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
        sink(&symmetry::least_image(job.symmetries, columns))
    };
    if report(known)?.is_break() {
        return Ok(Flow::Break(()));
    }
    let (mut board, control) = (job.board.clone(), &job.control.aside(&job.control.stop));
    let rows = || (0..job.board.size()).filter(|&row| !job.board.has_queen(Line::Row, row));
    rows().for_each(|row| board.place(Square::new(row, known[row as usize])));
    for row in rows().rev() {
        let lifted = board.lift(row);
        let mut cube = whole(&board)?;
        cube.open.retain(|&square| square != lifted);
        let differing =
            Enumeration { board: &board, symmetries: &[], unique: false, control, ..*job };
        if differing.list(vec![cube], &mut patiently, &mut report)?.is_break() {
            return Ok(Flow::Break(()));
        }
    }
    Ok(Flow::Continue(()))
}

/// The open squares of a board that only a complete search can settle.
pub(super) fn whole(board: &Board) -> Result<Cube> {
    board.cube_within(limits::SEARCH_SQUARES).ok_or_else(|| {
        let most = limits::SEARCH_SQUARES;
        Error::Incomplete(format!("no verdict: no quick method settled this problem, and its whole formula has more than {most} open squares"))
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::solve::engine::SatEngine;
    use crate::{Engine, Problem, Search};

    #[test]
    fn starting_from_any_solution_gives_every_solution_once() {
        let block = |row, column| Problem::builder(8).block(Square::new(row, column));
        let builders = [block(0, 0), block(2, 5).queen(Square::new(3, 1)), Problem::builder(8)];
        for (builder, unique) in itertools::iproduct!(builders, [false, true]) {
            let (problem, control) = (builder.build().unwrap(), Default::default());
            let oracle = Search::new().engine(Engine::Backtrack).sort(true);
            let expected = oracle.clone().unique(unique).solutions(&problem).unwrap();
            for known in oracle.solutions(&problem).unwrap().iter().step_by(9) {
                let (engine, mut listed) =
                    (SatEngine::new(&problem, unique, Default::default(), &control), vec![]);
                let flow = list(&engine.enumeration(), known.columns(), &mut |columns| {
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
