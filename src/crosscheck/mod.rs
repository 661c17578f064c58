//! Compares the engines' solution sets with each other, and their counts with the published ones.

mod random;

pub use random::{RandomCheck, crosscheck_random};

use crate::board_list::BoardList;
use crate::control::Control;
use crate::problem::estimate;
use crate::sat::{board::Board, engine};
use crate::solution::Sink;
use crate::{Amo, Engine, Error, Problem, Result, Search, external, forecast, published, rules};
use itertools::{EitherOrBoth, Itertools};
use std::ops::ControlFlow;

/// The slow engines take part up to about the work of an empty board of 9.
const SLOW_ENGINE_WORK: f64 = 5_000.0;
const SLOW_ENGINE_ROWS: usize = 9;

/// One problem's row of the table.
#[derive(Debug, Default)]
pub struct Comparison {
    /// Each source's name and count; `None` where it did not take part.
    pub counts: Vec<(&'static str, Option<u128>)>,
    /// Empty if all agree.
    pub disagreements: Vec<String>,
}

/// Refuses a problem whose solution sets would not fit in memory.
pub fn admit_crosscheck(problem: &Problem) -> Result<()> {
    engine::countable(&Board::new(problem))?;
    if forecast::at_least_about(problem, false) > BoardList::new(problem.size()).room() as f64 {
        return Err(too_many());
    }
    Ok(())
}

fn too_many() -> Error {
    Error::Limit("too many solutions to compare as sets, which reaches an empty board of 16; compare `count` with `count --engine backtrack` instead".into())
}

/// Compares every engine that can afford `problem`, and the external `solver` if there is one.
pub fn crosscheck(
    problem: &Problem,
    amo: Amo,
    solver: Option<&str>,
    control: &Control,
) -> Result<Comparison> {
    admit_crosscheck(problem)?;
    let cube = engine::countable(&Board::new(problem))?;
    let search = |engine: Engine| {
        Search::under(&control.aside(control.stop.clone())).engine(engine).amo(amo)
    };
    let mut check = Check::against(problem, |sink| search(Engine::Backtrack).list(problem, sink))?;
    let tuned = search(Engine::Sat);
    check.compare("sat", true, |sink| tuned.list(problem, sink))?;
    control.monitor.record(tuned.control.monitor.stats());
    let plain_is_quick = estimate::work(&cube.open) <= SLOW_ENGINE_WORK && cube.open.len() <= 150;
    check.compare("plain", plain_is_quick, |sink| search(Engine::Plain).list(problem, sink))?;
    check.compare(
        "permutation",
        cube.rows <= SLOW_ENGINE_ROWS
            && problem.size() as usize <= problem.queens().len() + SLOW_ENGINE_ROWS,
        |sink| search(Engine::Permutation).list(problem, sink),
    )?;
    if let Some(command) = solver {
        check.compare("solver", true, |sink| {
            Ok(external::list_unchecked_end(problem, command, amo, control, sink)?.0)
        })?;
    }
    let boards = check.oracle.len() as u128;
    check.count("counter", Some(search(Engine::Backtrack).count(problem)?), boards);
    check.count("published", published::count(problem, false), boards);
    let classes = search(Engine::Backtrack).unique(true).count(problem)?;
    check.count("classes", Some(search(Engine::Sat).unique(true).count(problem)?), classes);
    check.count("published classes", published::count(problem, true), classes);
    Ok(check.result)
}

struct Check<'a> {
    problem: &'a Problem,
    oracle: BoardList,
    result: Comparison,
}

impl<'a> Check<'a> {
    fn against(
        problem: &'a Problem,
        oracle: impl FnOnce(&mut Sink) -> Result<ControlFlow<()>>,
    ) -> Result<Check<'a>> {
        let oracle = gather(problem, oracle)?;
        oracle.iter().try_for_each(|columns| rules::confirm(problem, &columns))?;
        let result = Comparison {
            counts: vec![("backtrack", Some(oracle.len() as u128))],
            disagreements: vec![],
        };
        Ok(Check { problem, oracle, result })
    }

    fn compare(
        &mut self,
        name: &'static str,
        takes_part: bool,
        list: impl FnOnce(&mut Sink) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let boards = match takes_part.then(|| gather(self.problem, list)).transpose() {
            Err(Error::Wrong(why) | Error::Internal(why)) => {
                self.result.disagreements.push(format!("{name}: {why}"));
                None
            }
            gathered => gathered?,
        };
        self.result.counts.push((name, boards.as_ref().map(|boards| boards.len() as u128)));
        let differences =
            boards.iter().flat_map(|boards| differences(self.problem, boards, &self.oracle));
        self.result
            .disagreements
            .extend(differences.map(|difference| format!("{name}: {difference}")));
        Ok(())
    }

    fn count(&mut self, name: &'static str, count: Option<u128>, oracle: u128) {
        self.result.counts.push((name, count));
        if let Some(count) = count.filter(|&count| count != oracle) {
            self.result
                .disagreements
                .push(format!("{name}: {count}, but backtracking finds {oracle}"));
        }
    }
}

fn gather(
    problem: &Problem,
    list: impl FnOnce(&mut Sink) -> Result<ControlFlow<()>>,
) -> Result<BoardList> {
    let mut boards = BoardList::new(problem.size());
    let _never_breaks = list(&mut |columns| {
        boards.push(columns);
        if boards.len() > boards.room() { Err(too_many()) } else { Ok(ControlFlow::Continue(())) }
    })?;
    boards.sort();
    Ok(boards)
}

/// The first repeated, missing and extra board of `boards`.
fn differences(problem: &Problem, boards: &BoardList, oracle: &BoardList) -> Vec<String> {
    let merged = boards
        .iter()
        .dedup_with_count()
        .merge_join_by(oracle.iter(), |(_, own), known| own.cmp(known));
    let differing = merged.filter_map(|pair| match pair {
        EitherOrBoth::Both((1, _), _) => None,
        EitherOrBoth::Both(_, board) => Some(("repeated", board)),
        EitherOrBoth::Right(board) => Some(("missing", board)),
        EitherOrBoth::Left((_, board)) => Some(("extra", board)),
    });
    let describe = |(kind, board): (&str, Vec<u32>)| {
        let fault = rules::judge(problem, &board)
            .err()
            .map(|fault| format!(" ({fault})"))
            .unwrap_or_default();
        format!("{kind} board {}{fault}", board.iter().format(" "))
    };
    differing.unique_by(|(kind, _)| *kind).map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stop;
    use crate::sat::backend::{Answer, Solver, Watch};
    use crate::sat::{cnf::Clauses, encode::Encoding};

    /// Cross-checks the empty board of 6 with a formula whose clauses pass through `tamper`.
    fn disagreements(tamper: impl Fn(&[i32]) -> Vec<i32>) -> Vec<String> {
        let problem = Problem::new(6).unwrap();
        let cube = engine::countable(&Board::new(&problem)).unwrap();
        let mut solver = Solver::new(Watch::Nothing, &Stop::new());
        Encoding::default()
            .write(&cube, &[], &mut |clause: &[i32]| solver.add(&tamper(clause)), &Stop::new())
            .unwrap();
        let mut check = Check::against(&problem, |sink| {
            Search::new().engine(Engine::Backtrack).list(&problem, sink)
        })
        .unwrap();
        let list = |sink: &mut Sink| {
            while let Answer::Model(model) = solver.solve(36)? {
                solver.add(&model.iter().map(|variable| -variable).collect_vec());
                let _ = sink(
                    &model.iter().map(|&variable| cube.square(variable).column()).collect_vec(),
                )?;
            }
            Ok(ControlFlow::Continue(()))
        };
        check.compare("broken", true, list).unwrap();
        check.result.disagreements
    }

    #[test]
    fn a_broken_encoding_is_caught() {
        assert_eq!(disagreements(<[i32]>::to_vec), [""; 0]);
        let on_a_falling_diagonal = |clause: &[i32]| matches!(*clause, [a, b] if (a - b) % 7 == 0 && (-a - 1) % 6 < (-b - 1) % 6);
        let too_loose = disagreements(|clause| {
            if on_a_falling_diagonal(clause) { vec![1, -1] } else { clause.to_vec() }
        });
        assert!(
            too_loose[0].starts_with("broken: extra board 0 1 2 3 4 5 (the queens at 0,0 and 1,1"),
            "{too_loose:?}"
        );
        let too_tight =
            disagreements(|clause| clause.iter().copied().filter(|&lit| lit != 2).collect());
        assert_eq!(too_tight, ["broken: missing board 1 3 5 0 2 4"]);
    }

    #[test]
    fn equal_counts_do_not_hide_a_repeat() {
        let problem = Problem::new(4).unwrap();
        let mut check =
            Check::against(&problem, |sink| Search::new().list(&problem, sink)).unwrap();
        check
            .compare("twice", true, |sink| sink(&[1, 3, 0, 2]).and_then(|_| sink(&[1, 3, 0, 2])))
            .unwrap();
        assert_eq!(
            check.result.disagreements,
            ["twice: repeated board 1 3 0 2", "twice: missing board 2 0 3 1"]
        );
    }
}
