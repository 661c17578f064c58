//! Compares the engines' solution sets with each other, and their counts with the published ones.

mod random;
mod solver;

use crate::encode::board::Board;
use crate::problem::{Sink, board_list::BoardList, mean_field, published, rules};
use crate::runtime::Flow;
use crate::search::{forecast, sorted};
use crate::{Engine, Error, Problem, Result, Search};
use itertools::{EitherOrBoth, Itertools};
pub use random::{RandomCheck, crosscheck_random};

/// The slow engines take part up to about the work of an empty board of 9.
const SLOW_ENGINE_WORK: f64 = 5_000.0;
const SLOW_ENGINE_ROWS: usize = 9;
const SLOW_ENGINE_SQUARES: usize = 150;

/// One problem's row of the table.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Comparison {
    /// Each source's name and count; `None` where it did not take part.
    pub counts: Vec<(&'static str, Option<u128>)>,
    /// Empty if all agree.
    pub disagreements: Vec<String>,
}

/// Refuses a problem whose solution sets would not fit in memory.
fn admit(search: &Search, problem: &Problem) -> Result<()> {
    Board::new(problem).countable()?;
    let room = BoardList::new(problem.size()).room();
    if forecast::has_more_than(room as f64, problem, false, &search.context)? {
        return Err(too_many());
    }
    Ok(())
}

fn too_many() -> Error {
    let cause = "too many solutions to compare as sets, which reaches an empty board of 16";
    Error::limit(format!("{cause}; compare two engines' counts instead"))
}

/// Compares every engine that can afford it on each problem, in the encoding of `search`. If its
/// engine is an external solver or model counter, that takes part too. No problem is started if one is too large.
pub fn crosscheck(search: &Search, problems: &[Problem]) -> Result<Vec<Comparison>> {
    problems.iter().try_for_each(|problem| admit(search, problem))?;
    problems.iter().map(|problem| compare(search, problem)).collect()
}

fn compare(given: &Search, problem: &Problem) -> Result<Comparison> {
    let cube = Board::new(problem).countable()?;
    let context = &given.context;
    let search = |engine: Engine| {
        Search::under(&context.with_own_monitor(&context.stop)).amo(given.tuning.amo).engine(engine)
    };
    let mut check = Check::against(problem, |sink| search(Engine::Backtrack).list(problem, sink))?;
    let cubes = search(Engine::Sat);
    check.compare("sat", true, |sink| cubes.list(problem, sink))?;
    context.record(cubes.context.monitor.stats());
    let plain_is_quick =
        mean_field::work(&cube.open) <= SLOW_ENGINE_WORK && cube.open.len() <= SLOW_ENGINE_SQUARES;
    check.compare("plain", plain_is_quick, |sink| search(Engine::Plain).list(problem, sink))?;
    let open_rows = (problem.size() as usize).saturating_sub(problem.queens().len());
    let permutations = |sink: &mut dyn Sink| search(Engine::Permutation).list(problem, sink);
    check.compare("permutation", open_rows <= SLOW_ENGINE_ROWS, permutations)?;
    if let Engine::External(command) = &given.engine {
        check.compare_solver(command, given)?;
    }
    let boards = check.oracle.len() as u128;
    check.count("counter", Some(search(Engine::Backtrack).count(problem)?), boards);
    let joins = problem.size() <= crate::oracle::kernel::COLUMNS;
    let joined = |unique: bool| {
        if joins { search(Engine::Join).unique(unique).count(problem).map(Some) } else { Ok(None) }
    };
    check.count("join", joined(false)?, boards);
    check.count("published", published::count(problem, false), boards);
    let classes = search(Engine::Backtrack).unique(true).count(problem)?;
    check.count("classes", Some(search(Engine::Sat).unique(true).count(problem)?), classes);
    check.disagree("join classes", joined(true)?, classes);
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
        oracle: impl Fn(&mut dyn Sink) -> Result<Flow>,
    ) -> Result<Check<'a>> {
        let oracle = gather(problem, oracle)?;
        oracle.iter().try_for_each(|columns| rules::ensure_valid(problem, &columns))?;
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
        list: impl Fn(&mut dyn Sink) -> Result<Flow>,
    ) -> Result<()> {
        if !takes_part {
            self.result.counts.push((name, None));
            return Ok(());
        }
        let findings = gather(self.problem, list)
            .map(|boards| (boards.len() as u128, differences(self.problem, &boards, &self.oracle)));
        self.record(name, findings)
    }

    /// Adds a source's count, and where it differs from the oracle.
    fn record(&mut self, name: &'static str, findings: Result<(u128, Vec<String>)>) -> Result<()> {
        let (count, faults) = match findings {
            Ok((count, faults)) => (Some(count), faults),
            Err(Error::Wrong(why) | Error::Internal(why)) => (None, vec![why]),
            Err(error) => return Err(error),
        };
        self.result.counts.push((name, count));
        self.result.disagreements.extend(faults.iter().map(|fault| format!("{name}: {fault}")));
        Ok(())
    }

    fn count(&mut self, name: &'static str, count: Option<u128>, oracle: u128) {
        self.result.counts.push((name, count));
        self.disagree(name, count, oracle);
    }

    fn disagree(&mut self, name: &str, count: Option<u128>, oracle: u128) {
        if let Some(count) = count.filter(|&count| count != oracle) {
            self.result
                .disagreements
                .push(format!("{name}: {count}, but backtracking finds {oracle}"));
        }
    }
}

fn gather(problem: &Problem, list: impl Fn(&mut dyn Sink) -> Result<Flow>) -> Result<BoardList> {
    sorted::collect(&|_, sink| list(sink), problem, usize::MAX)?.ok_or_else(too_many)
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
        let columns = board.iter().format(" ");
        match rules::check(problem, &board) {
            Ok(()) => format!("{kind} board {columns}"),
            Err(breach) => format!("{kind} board {columns} ({breach})"),
        }
    };
    differing.unique_by(|(kind, _)| *kind).map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encode::clauses::Clauses;
    use crate::sat::blocking::each_model;
    use crate::sat::varisat::{Varisat, Watch};

    /// Cross-checks the empty board of 6 with a formula whose clauses pass through `tamper`.
    fn disagreements(tamper: impl Fn(&[i32]) -> Vec<i32>) -> Vec<String> {
        let problem = Problem::new(6).unwrap();
        let formula = crate::Export::new().formula(&problem).unwrap();
        let context = Default::default();
        let mut check = Check::against(&problem, |sink| {
            Search::new().engine(Engine::Backtrack).list(&problem, sink)
        })
        .unwrap();
        let list = |sink: &mut dyn Sink| {
            let mut solver = Varisat::new(36, Watch::of(&context));
            formula.clauses(|clause| solver.add(&tamper(clause)))?;
            each_model(&mut solver, &mut |model| {
                sink.board(
                    &model
                        .iter()
                        .map(|&variable| formula.square(variable).unwrap().column())
                        .collect_vec(),
                )
            })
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
            .compare("twice", true, |sink| {
                sink.board(&[1, 3, 0, 2]).and_then(|_| sink.board(&[1, 3, 0, 2]))
            })
            .unwrap();
        assert_eq!(
            check.result.disagreements,
            ["twice: repeated board 1 3 0 2", "twice: missing board 2 0 3 1"]
        );
    }
}
