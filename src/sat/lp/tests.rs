//! Holds the search under the bound to the oracle, with no other method beside it.

use super::descent::descend;
use super::node::Node;
use super::reduced_costs;
use super::search::{LIMITS, Order, Outcome, Task};
use crate::encode::{board::Board, symmetry};
use crate::experiment::{Family, Generator};
use crate::problem::rules;
use crate::runtime::schedule::Weight;
use crate::runtime::{Context, Flow};
use crate::sat::job::Job;
use crate::sat::path::{Branch, Decision, Limit, Side};
use crate::sat::portfolio::race::{self, Race};
use crate::sat::recorder::ProofBuffer;
use crate::sat::tree::Tree;
use crate::sat::tree::leaves::Goal;
use crate::sat::tree::scope::{Checkpoint, Scope, Strategy};
use crate::{Diagonal, Engine, Problem, ProblemFile, Search, Square, Stop};
use fastrand::Rng;
use fearless_simd::Level;
use itertools::{Itertools, iproduct};

const ALL_ORDERS: [Order; 4] = [
    Order::CountsFirst,
    Order::Mixed(super::search::Width::WIDE),
    Order::DiagonalsFirst,
    Order::SquaresFirst,
];

/// A search that keeps to the bound all the way down, where the engine would turn to lookahead.
#[derive(Clone, Copy)]
struct Forced<'a> {
    orders: &'a [Order],
    unique: bool,
    threads: usize,
    most: usize,
}

impl Forced<'_> {
    fn by(orders: &[Order]) -> Forced<'_> {
        Forced { orders, unique: false, threads: 2, most: usize::MAX }
    }

    /// Lists the boards, and checks that a count agrees if the listing is whole.
    fn boards(self, problem: &Problem) -> Vec<Vec<u32>> {
        let board = Board::new(problem);
        let cube = board.countable().unwrap();
        let symmetries = &symmetry::symmetries(&board);
        let mut context = Context::default();
        context.threads = self.threads;
        let job = Job { symmetries, unique: self.unique, ..Job::new(&board, &context) };
        let searches = |goal| {
            let search = |&order| (Tree::by_bound(job, goal, &cube, order, 0), Weight::of(1));
            self.orders.iter().map(search).collect_vec()
        };
        let mut boards = vec![];
        let mut keep = |columns: &[u32]| {
            boards.push(columns.to_vec());
            rules::ensure_valid(problem, columns)?;
            Ok(if boards.len() == self.most { Flow::Break(()) } else { Flow::Continue(()) })
        };
        let race = Race::new(job, &searches(Goal::List), Scope::default());
        let listed =
            race::listing::<Flow>(&race, searches(Goal::List), &mut keep).finish(&context.stop);
        if listed.unwrap().unwrap().is_continue() {
            let count =
                race::counting(job, searches(Goal::Count), Scope::default()).finish(&context.stop);
            assert_eq!(count.unwrap(), Some(boards.len() as u128));
        }
        boards
    }
}

fn oracle(problem: &Problem, unique: bool) -> Vec<Vec<u32>> {
    let search = Search::new().engine(Engine::Backtrack).unique(unique).sort(true);
    search.solutions(problem).unwrap().iter().map(|it| it.columns().to_vec()).collect()
}

/// Checks each order, and gives the number of boards.
fn agrees_with_the_oracle(problem: &Problem, unique: bool) -> usize {
    let expected = oracle(problem, unique);
    for order in ALL_ORDERS {
        let mut boards = Forced { unique, ..Forced::by(&[order]) }.boards(problem);
        boards.sort();
        assert!(boards == expected, "{order:?} {}", problem.to_json());
    }
    expected.len()
}

fn generated(family: Family, size: u32, constraints: usize, index: u64) -> Problem {
    Generator::new(family, size, 20).instance(&Search::new(), constraints, index).unwrap().problem
}

fn blocked(size: u32, is_blocked: impl Fn(u32, u32) -> bool) -> Problem {
    let blocks = iproduct!(0..size, 0..size).filter(|&(row, column)| is_blocked(row, column));
    Problem::builder(size)
        .blocks(blocks.map(|(row, column)| Square::new(row, column)))
        .build()
        .unwrap()
}

#[test]
fn tight_boards_of_every_family_have_the_oracles_boards() {
    let families = [
        (Family::Diagonals, 11, 9),
        (Family::Diagonals, 14, 11),
        (Family::Blocked, 10, 48),
        (Family::Completion, 13, 4),
        (Family::Completion, 20, 9),
    ];
    for (family, size, constraints) in families {
        let problems = (0..16).map(|index| generated(family, size, constraints, index));
        let counts = problems.map(|problem| agrees_with_the_oracle(&problem, false)).collect_vec();
        assert!(
            counts.contains(&0) && counts.iter().any(|&count| count > 1),
            "{family} {counts:?}"
        );
    }
}

#[test]
fn a_search_by_counts_may_start_from_any_path() {
    let mut limits = 0;
    for index in 0..30 {
        let problem = generated(Family::Diagonals, 13, 9, index);
        let board = Board::new(&problem);
        let cube = board.countable().unwrap();
        let mut tasks = Task::for_each(&cube, vec![Branch::root()], Order::CountsFirst, 0);
        for _depth in 0..2 + index % 6 {
            let deeper = |task: Task| match task
                .expand(&mut ProofBuffer::new(None), &Stop::new())
                .unwrap()
                .0
            {
                Outcome::Refuted => vec![],
                Outcome::Cube(_) => vec![task],
                Outcome::Children(children) => children,
            };
            tasks = tasks.into_iter().flat_map(deeper).collect();
        }
        let left = tasks.iter().map(Task::branch).collect_vec();
        assert!(left.iter().all(|branch| Decision::has_orderly_limits(&branch.path)));
        limits +=
            left.iter().filter(|it| matches!(it.path.last(), Some(Decision::Limit(_)))).count();
        let context = Context::default();
        let job = Job::new(&board, &context);
        for order in ALL_ORDERS {
            let start = Checkpoint { strategy: Strategy::Lp(order), boards: 0, left: left.clone() };
            let search = (Tree::from_checkpoint(job, Goal::Count, &cube, start, 0), Weight::of(1));
            let count = race::counting(job, vec![search], Scope::default()).finish(&context.stop);
            assert_eq!(count.unwrap(), Some(oracle(&problem, false).len() as u128));
        }
    }
    assert!(limits > 50, "{limits}");
}

#[test]
fn symmetric_boards_have_the_oracles_classes() {
    let problems = (0..9).map(|size| Problem::new(size).unwrap()).chain([
        blocked(11, |row, column| row.max(column) < 4),
        blocked(12, |row, column| row.abs_diff(column) < 3),
        blocked(10, |row, column| row == column || row + column == 9),
    ]);
    for problem in problems {
        assert!(agrees_with_the_oracle(&problem, true) <= agrees_with_the_oracle(&problem, false));
    }
}

#[test]
fn a_planted_board_is_the_only_one_found() {
    let families = [(Family::Diagonals, 17), (Family::Blocked, 11), (Family::Completion, 17)];
    for ((family, size), index) in iproduct!(families, 0..3) {
        let generator = Generator::new(family, size, 20).one_solution(true);
        let problem = generator.instance(&Search::new(), 0, index).unwrap().problem;
        assert_eq!(agrees_with_the_oracle(&problem, false), 1);
    }
}

#[test]
fn searches_that_race_report_each_board_once_in_one_order() {
    // The second has enough boards for a winner to be chosen.
    for problem in [Problem::new(9).unwrap(), blocked(11, |row, column| row + column == 0)] {
        let boards = |threads| Forced { threads, ..Forced::by(&ALL_ORDERS) }.boards(&problem);
        let alone = boards(1);
        assert!(alone == boards(5));
        assert!(alone.into_iter().sorted().eq(oracle(&problem, false)));
    }
}

#[test]
fn no_duals_however_wild_lose_a_solution() {
    let mut rng = Rng::with_seed(20);
    let mut tightened = 0;
    for index in 0..1000 {
        let problem = generated(Family::Diagonals, 9, 8, index);
        let Some(solution) = oracle(&problem, false).pop() else { continue };
        let queens = rules::squares(&solution).collect_vec();
        let mut node = Node::root(&Board::new(&problem).countable().unwrap());
        if rng.bool() {
            let odd = queens.iter().filter(|at| (at.row() + at.column()) % 2 == 1).count() as u32;
            assert!(node.decide(Decision::OddQueens(odd)).is_ok());
            for last in (0..rng.usize(..4)).map(|_| rng.u32(..17)).unique() {
                let is_up_to = |sum: &u32| *sum <= last && (last - sum).is_multiple_of(2);
                let queens =
                    queens.iter().map(|at| at.row() + at.column()).filter(is_up_to).count() as i32;
                for side in [Side::AtMost, Side::AtLeast] {
                    let limit = Limit { last: Diagonal::Sum(last), side, queens };
                    assert!(node.decide(Decision::Limit(limit)).is_ok());
                }
            }
        }
        descend(&mut node, LIMITS, Level::new(), &Stop::new()).unwrap();
        for _ in 0..rng.usize(..3) {
            let line = rng.usize(..node.duals.len());
            node.duals[line] = rng.choice([f32::NAN, f32::INFINITY, -1e30, 50.0, -3.0]).unwrap();
        }
        let Ok(has_changed) = reduced_costs::tighten(&mut node, &mut ProofBuffer::new(None)) else {
            panic!("{}", problem.to_json())
        };
        tightened += usize::from(has_changed);
        assert!(node.propagate().is_ok());
        let left = node.open_spots().map(|spot| node.layout.square(spot)).collect_vec();
        assert!(queens.iter().all(|queen| left.contains(queen) || node.queens.contains(queen)));
    }
    assert!(tightened > 10, "{tightened}");
}

#[test]
fn every_instruction_set_gives_the_same_bits() {
    let mut levels = vec![Level::baseline(), Level::new()];
    #[cfg(target_arch = "x86_64")]
    levels.extend(Level::new().as_avx2().map(Level::Avx2));
    for index in 0..10 {
        let problem = generated(Family::Diagonals, 30, 28, index);
        let root = Node::root(&Board::new(&problem).countable().unwrap());
        let bits = |level: &Level| {
            let mut node = root.clone();
            for decision in ["o16", "s30<=7", "s30>=7"] {
                assert!(node.decide(Decision::parse(decision).unwrap()).is_ok());
            }
            let (fractions, work) = descend(&mut node, LIMITS, *level, &Stop::new()).unwrap();
            let numbers = node.duals.iter().chain(&fractions.loads);
            (numbers.map(|number| number.to_bits()).collect_vec(), work)
        };
        assert!(levels.iter().map(bits).all_equal());
    }
}

mod corpus {
    use super::*;

    /// Each problem of a family of CSPLib's, with the last column of its row in `answers.csv`.
    fn answers(family: &str) -> Vec<(Problem, usize)> {
        let folder = std::env::var("NQUEENS_CORPUS").expect("NQUEENS_CORPUS names the corpus");
        let table = std::fs::read_to_string(format!("{folder}/{family}/answers.csv")).unwrap();
        let read = |row: &str| {
            let cells = row.split(',').collect_vec();
            let file = std::fs::File::open(format!("{folder}/{family}/{}", cells[0])).unwrap();
            let first_diagonals = (cells.len() == 3).then(|| cells[1].parse().unwrap());
            let problem = ProblemFile::read(file, first_diagonals).unwrap().problem;
            (problem, cells[cells.len() - 1].parse().unwrap())
        };
        table.lines().skip(1).map(read).collect()
    }

    #[test]
    #[ignore = "needs the CSPLib corpus"]
    fn the_published_answers_match() {
        let first =
            |order| move |problem| Forced { most: 1, ..Forced::by(&[order]) }.boards(&problem);
        for (problem, solvable) in answers("diagonals") {
            assert_eq!(first(Order::CountsFirst)(problem.clone()).len(), solvable);
            assert_eq!(first(Order::DiagonalsFirst)(problem).len(), solvable);
        }
        for (problem, solvable) in answers("blocked").into_iter().filter(|row| row.0.size() == 28) {
            assert_eq!(first(Order::SquaresFirst)(problem).len(), solvable);
        }
        for ((problem, count), order) in iproduct!(answers("completion"), ALL_ORDERS) {
            assert_eq!(Forced::by(&[order]).boards(&problem).len(), count);
        }
    }
}
