//! Has VeriPB check each complete search alone, on boards that the oracle can list.

use super::*;
use crate::encode::opb::Opb;
use crate::experiment::{Family, Generator};
use crate::runtime::pool;
use crate::sat::lp::{PLANTED_GAP, PLANTED_SHORTFALL};
use crate::{Engine, Problem, Search, Square, Stop};
use itertools::{Itertools, iproduct};
use std::{fs, process::Command};

#[derive(Default)]
struct InMemory {
    proof: Vec<u8>,
    boards: Vec<Vec<u32>>,
}

impl Draft for InMemory {
    fn add_proof(&mut self, text: &[u8]) -> Result<()> {
        self.proof.extend_from_slice(text);
        Ok(())
    }

    fn add_board(&mut self, columns: &[u32]) -> Result<()> {
        self.boards.push(columns.to_vec());
        Ok(())
    }
}

/// By lookahead, or in `order` under the bound, down to cubes of this many open squares.
type Method = Option<(Order, usize)>;

const METHODS: [Method; 8] = [
    None,
    Some((Order::CountsFirst, 0)),
    Some((Order::CountsFirst, 180)),
    Some((Order::Mixed(crate::sat::lp::search::Width::NARROW), 0)),
    Some((Order::DiagonalsFirst, 0)),
    Some((Order::DiagonalsFirst, 180)),
    Some((Order::SquaresFirst, 0)),
    Some((Order::SquaresFirst, 50)),
];

fn search(problem: &Problem, method: Method, threads: usize) -> InMemory {
    let board = Board::new(problem);
    let whole = &board.countable().unwrap();
    let mut context = Context::default();
    context.threads = threads;
    let recorder = &Veripb::new(whole, false);
    let job = Job { recorder: Some(recorder), ..Job::new(&board, &context) };
    let new_draft = &|| Ok(InMemory::default());
    let prover = Prover { job, whole, aim: Aim::AllInVeripb, recorder, new_draft };
    let ending = match method {
        None => prover.by_lookahead(),
        Some((order, squares)) => {
            prover.alone(Tree::by_bound(job, Goal::List, whole, order, squares))
        }
    };
    let Ok(Ending::Proved(draft)) = ending else { panic!("{}", problem.to_json()) };
    draft
}

fn veripb_accepts(problem: &Problem, draft: &InMemory) -> bool {
    let opb = Opb::new(problem).unwrap();
    let mut formula = Vec::new();
    opb.write(draft.boards.len() as u128, &mut formula, &Stop::new()).unwrap();
    draft.boards.iter().for_each(|board| opb.rule_out(board, &mut formula).unwrap());
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("f.opb"), formula).unwrap();
    fs::write(folder.path().join("f.pbp"), &draft.proof).unwrap();
    let veripb = Command::new("veripb").args(["f.opb", "f.pbp"]).current_dir(&folder).output();
    let output = veripb.expect("veripb is installed");
    let said = String::from_utf8_lossy(&output.stdout);
    output.status.success() && said.trim_end().ends_with("s VERIFIED UNSATISFIABLE")
}

fn oracle(problem: &Problem) -> Vec<Vec<u32>> {
    let solutions = Search::new().engine(Engine::Backtrack).sort(true).solutions(problem).unwrap();
    solutions.iter().map(|solution| solution.columns().to_vec()).collect()
}

fn generated(family: Family, size: u32, constraints: usize, index: u64) -> Problem {
    Generator::new(family, size, 28).instance(&Search::new(), constraints, index).unwrap().problem
}

/// Near the edge of having a solution, with each kind of constraint and with all at once.
fn problems() -> impl Iterator<Item = Problem> {
    let families =
        [(Family::Diagonals, 13, 10), (Family::Blocked, 10, 48), (Family::Completion, 18, 7)];
    let random = iproduct!(families, 0..8)
        .map(|((family, size, constraints), index)| generated(family, size, constraints, index));
    let mixed = (0..8).map(|index| {
        let builder = generated(Family::Diagonals, 12, 4, index).to_builder();
        let blocks = generated(Family::Blocked, 12, 20, index).blocks().to_vec();
        builder.blocks(blocks).queen(Square::new(5, index as u32)).build().unwrap()
    });
    (0..8).map(|size| Problem::new(size).unwrap()).chain(random).chain(mixed)
}

#[test]
fn a_proof_does_not_depend_on_the_threads() {
    let problem = generated(Family::Diagonals, 14, 9, 0);
    for method in METHODS {
        let alone = search(&problem, method, 1);
        assert!(alone.proof.len() > 10_000 && alone.proof == search(&problem, method, 3).proof);
    }
}

#[test]
#[ignore = "needs veripb"]
fn veripb_accepts_every_method_and_the_boards_are_the_oracles() {
    for (problem, method) in problems().cartesian_product(METHODS) {
        let draft = search(&problem, method, 2);
        assert!(veripb_accepts(&problem, &draft), "{method:?} {}", problem.to_json());
        assert_eq!(draft.boards.into_iter().sorted().collect_vec(), oracle(&problem));
    }
}

#[test]
#[ignore = "needs veripb"]
fn veripb_refuses_a_search_whose_bound_is_unsound() {
    assert_refused(Order::DiagonalsFirst, || PLANTED_SHORTFALL.set(2.0));
    assert_refused(Order::CountsFirst, || PLANTED_SHORTFALL.set(2.0));
}

#[test]
#[ignore = "needs veripb"]
fn veripb_refuses_a_search_that_skips_a_count() {
    assert_refused(Order::CountsFirst, || PLANTED_GAP.set(true));
}

/// Whenever the fault that is planted loses a board, VeriPB must refuse the proof.
fn assert_refused(order: Order, plant: fn()) {
    let mut lost_boards = 0;
    for index in 0..40 {
        let problem = generated(Family::Diagonals, 13, 9, index);
        // A search that a worker starts stays on that thread, which alone has the fault.
        let unsound = |(), _: &Stop| {
            plant();
            Ok(search(&problem, Some((order, 0)), 1))
        };
        let check = |draft: InMemory| {
            if draft.boards.len() < oracle(&problem).len() {
                lost_boards += 1;
                assert!(!veripb_accepts(&problem, &draft), "{}", problem.to_json());
            }
            Ok(Flow::Continue(()))
        };
        let ended = pool::map(&Context::default(), [Ok(())].into_iter(), || unsound, check);
        assert!(ended.unwrap().is_continue());
    }
    assert!(lost_boards >= 4, "{lost_boards}");
}
