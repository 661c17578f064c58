//! Measures every encoding on one problem, with one plain solver each.

use super::backend::Watch;
use super::board::Board;
use super::encode::Encoding;
use super::enumerate::decode;
use super::models::Models;
use super::{Amo, engine};
use crate::control::{Control, Stats};
use crate::{Problem, Result, rules};
use std::time::{Duration, Instant};

/// What one encoding cost.
#[derive(Debug)]
pub struct Measurement {
    /// The encoding's name.
    pub encoding: String,
    /// The formula's size, and the models found.
    pub stats: Stats,
    /// varisat's conflicts.
    pub conflicts: u64,
    /// Encoding, loading and solving.
    pub time: Duration,
}

/// Solves for the first board, or for every board if `all`.
pub fn compare(
    problem: &Problem,
    implied: bool,
    lean: bool,
    all: bool,
    control: &Control,
) -> Result<Vec<Measurement>> {
    let board = Board::new(problem);
    let cube =
        board.cube(crate::limits::COMPARED_SQUARES, "a comparison", "use a smaller board")?;
    if all {
        engine::countable(&board)?;
    }
    let measure = |amo: Amo| {
        let (started, mut stats, mut conflicts, mut columns) =
            (Instant::now(), Stats::default(), 0, Vec::new());
        let mut models = Models::load(
            &cube,
            Encoding { amo, implied, lean },
            Watch::Lemmas,
            &control.stop,
            &mut stats,
        )?;
        let mut reading = Duration::ZERO;
        loop {
            let model = models.next(&mut stats)?;
            let solved = Instant::now();
            models.solver.lemmas(|_, conflict| conflicts += u64::from(conflict))?;
            reading += solved.elapsed();
            let Some(model) = model else { break };
            decode(&board, &[], &cube, &model, &mut columns)?;
            rules::confirm(problem, &columns)?;
            if !all {
                break;
            }
        }
        control.monitor.record(stats);
        control.monitor.advance(1.0 / Amo::CONCRETE.len() as f64);
        Ok(Measurement {
            encoding: amo.name(),
            stats,
            conflicts,
            time: started.elapsed() - reading,
        })
    };
    Amo::CONCRETE.into_iter().map(measure).collect()
}
