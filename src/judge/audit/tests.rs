//! Holds the audit to our own exports, to typical slips, and to brute force.

use crate::encode::clauses::Clauses;
use crate::judge::{
    Judge,
    fault::Fault,
    verdict::{Outcome, Verdict},
};
use crate::problem::Lit;
use crate::runtime::Flow;
use crate::sat::blocking::each_model;
use crate::sat::varisat::{Varisat, Watch};
use crate::verify::Numbering;
use crate::{Amo, Diagonal, Engine, Export, Problem, Search, Square};
use itertools::{Itertools, iproduct};

fn clauses(export: &Export, problem: &Problem) -> Vec<Vec<Lit>> {
    let mut clauses = vec![];
    export.formula(problem).unwrap().clauses(|clause| clauses.push(clause.to_vec())).unwrap();
    clauses
}

pub(super) fn dimacs(clauses: &[Vec<Lit>]) -> String {
    let variables = clauses.iter().flatten().map(|literal| literal.abs()).max().unwrap_or(0);
    let lines = clauses.iter().map(|clause| format!("{} 0\n", clause.iter().format(" ")));
    format!("p cnf {variables} {}\n{}", clauses.len(), lines.format(""))
}

pub(super) fn audit(problem: &Problem, clauses: &[Vec<Lit>]) -> Verdict {
    Judge::new(problem.clone()).audit(dimacs(clauses).as_bytes()).unwrap()
}

pub(super) fn says(verdict: &Verdict, words: &str) -> bool {
    verdict
        .details()
        .chain(verdict.notes.iter().map(|note| note.text.clone()))
        .any(|line| line.contains(words))
}

#[test]
fn our_own_exports_are_right() {
    let constrained = Problem::builder(8)
        .queen(Square::new(4, 1))
        .block(Square::new(0, 0))
        .exclude_diagonal(Diagonal::Sum(3));
    let clashing = Problem::builder(5).queen(Square::new(0, 0)).queen(Square::new(1, 1));
    let problems = [0, 1, 2, 3, 4, 7]
        .map(Problem::builder)
        .into_iter()
        .chain([constrained, clashing])
        .map(|it| it.build().unwrap());
    for (problem, amo, flags) in iproduct!(problems, Amo::CONCRETE, 0..8) {
        let [implied, lean, unique] = [1, 2, 4].map(|bit| flags & bit != 0);
        let mut cnf = vec![];
        Export::new()
            .amo(amo)
            .implied(implied)
            .lean(lean)
            .unique(unique)
            .write(&problem, &mut cnf)
            .unwrap();
        let verdict = Judge::new(problem.clone()).unique(unique).audit(&cnf[..]).unwrap();
        assert_eq!(verdict.outcome, Outcome::Right, "{problem:?} {amo} {flags}: {verdict:?}");
        assert!(lean || verdict.notes.len() == 1, "{problem:?} {amo} {flags}: {verdict:?}");
        if (problem.size(), amo, lean) == (7, Amo::Sequential, true) {
            assert!(says(&verdict, "is not defined by the squares"));
        }
    }
}

#[test]
fn one_changed_clause_gets_the_verdict_of_brute_force() {
    let mut rng = fastrand::Rng::with_seed(12);
    let context = Default::default();
    let mut wrong = 0;
    for _ in 0..600 {
        let n = rng.u32(4..=6);
        let blocks =
            (0..rng.u32(..3)).map(|_| Square::new(rng.u32(..n), rng.u32(..n))).collect_vec();
        let problem = Problem::builder(n).blocks(blocks).build().unwrap();
        let unique = rng.u8(..5) == 0;
        let export = Export::new()
            .amo(rng.choice(Amo::CONCRETE).unwrap())
            .implied(rng.bool())
            .lean(rng.bool())
            .unique(unique);
        let formula = export.formula(&problem).unwrap();
        let mut clauses = clauses(&export, &problem);
        let at = rng.usize(..clauses.len());
        let other = rng.i32(1..=formula.variables() as i32);
        match rng.u8(..5) {
            0 => drop(clauses.remove(at)),
            1 => drop(clauses[at].pop()),
            2 => clauses[at][0] *= -1,
            3 => clauses[at][0] = clauses[at][0].signum() * other,
            _ => clauses[at].push(other),
        }
        // Every assignment of the squares that extends to a model, however many queens it has.
        let squares = formula.cube.open.len();
        let mut solver = Varisat::new(squares, Watch::of(&context));
        solver.declare(squares);
        clauses.iter().for_each(|clause| solver.add(clause));
        let mut boards = vec![];
        let mut all_valid = true;
        let _ = each_model(&mut solver, &mut |model| {
            all_valid = formula.board(model).map(|board| boards.push(board)).is_ok();
            Ok(if all_valid { Flow::Continue(()) } else { Flow::Break(()) })
        });
        // A blocking clause also hides the boards that have more queens than a solution.
        let mut solver = Varisat::new(squares, Watch::of(&context));
        solver.declare(squares);
        clauses.iter().for_each(|clause| solver.add(clause));
        for board in &boards {
            let queens = formula.blocking_clause(board.columns());
            solver.add(
                &(1..=squares as Lit)
                    .map(|it| if queens.contains(&-it) { -it } else { it })
                    .collect_vec(),
            );
        }
        all_valid &=
            matches!(solver.solve(&[]).unwrap(), crate::sat::varisat::SolveResult::Unsatisfiable);
        let group =
            if unique { crate::oracle::symmetry::of_problem(&problem).unwrap() } else { vec![] };
        let found = boards
            .iter()
            .map(|board| crate::oracle::symmetry::least(&group, board.columns()))
            .sorted();
        let expected = Search::new()
            .engine(Engine::Backtrack)
            .unique(unique)
            .sort(true)
            .solutions(&problem)
            .unwrap();
        let is_right = all_valid && found.eq(expected.iter().map(|board| board.columns().to_vec()));
        let judge = Judge::new(problem).unique(unique).numbering(Numbering::OpenByRow);
        let verdict = judge.audit(dimacs(&clauses).as_bytes()).unwrap();
        assert_eq!(
            verdict.outcome,
            if is_right { Outcome::Right } else { Outcome::Wrong },
            "{verdict:?}\n{}",
            dimacs(&clauses)
        );
        wrong += usize::from(!is_right);
    }
    assert!((150..500).contains(&wrong), "{wrong}");
}

/// The classic formula of the empty board, with only the pairs that `keeps` wants, given how far
/// the second square is below and to the right of the first.
fn classic(n: i32, keeps: impl Fn(i32, i32, i32) -> bool) -> Vec<Vec<Lit>> {
    let rows = (0..n).map(|row| (1..=n).map(|column| row * n + column).collect());
    let pairs =
        (0..n * n).array_combinations().filter(|&[a, b]| keeps(a, b / n - a / n, b % n - a % n));
    rows.chain(pairs.map(|[a, b]| vec![-a - 1, -b - 1])).collect()
}

fn attacks(down: i32, right: i32) -> bool {
    down == 0 || right == 0 || down == right.abs()
}

#[test]
fn typical_slips_are_named() {
    let eight = Problem::new(8).unwrap();
    for (clauses, words) in [
        (
            classic(8, |_, down, right| attacks(down, right) && down != -right),
            "a whole direction is missing",
        ),
        (
            classic(8, |_, down, right| down * right == 0 || (down, right.abs()) == (1, 1)),
            "only queens in neighbouring rows",
        ),
        (
            classic(8, |a, down, right| {
                attacks(down, right) && !(down == right && (a % 8 - a / 8).abs() > 3)
            }),
            "short diagonals",
        ),
        (
            classic(8, |_, down, right| attacks(down, right))[1..].to_vec(),
            "no clause asks for a queen in row 0",
        ),
        (
            classic(8, |_, down, right| attacks(down, right) || (8 * down + right) % 9 == 0),
            "wraps around",
        ),
    ] {
        let verdict = audit(&eight, &clauses);
        assert!(
            verdict.outcome == Outcome::Wrong && says(&verdict, words) && verdict.exhibit.is_some(),
            "{words}: {verdict:?}"
        );
    }
}

#[test]
fn a_pair_that_only_search_excludes_is_a_warning_until_it_matters() {
    let without_corner = |n: i32| {
        audit(
            &Problem::new(n as u32).unwrap(),
            &classic(n, |a, down, right| attacks(down, right) && (a, down, right) != (n - 2, 1, 1)),
        )
    };
    let eight = without_corner(8);
    let ten = without_corner(10);
    assert!(eight.outcome == Outcome::Right && says(&eight, "only search"), "{eight:?}");
    assert!(
        says(&ten, "nothing forbids queens on both 0,8 and 1,9: variables 9 and 20"),
        "{ten:?}"
    );
}

#[test]
fn rows_that_follow_by_counting_need_no_search() {
    let verdict = audit(
        &Problem::new(30).unwrap(),
        &classic(30, |_, down, right| attacks(down, right) && down != 0),
    );
    assert!(verdict.outcome == Outcome::Right && verdict.notes.len() == 1, "{verdict:?}");
}

#[test]
fn a_malformed_file_is_wrong_and_its_clauses_are_still_judged() {
    let judge = Judge::new(Problem::new(4).unwrap());
    let text = dimacs(&classic(4, |_, down, right| attacks(down, right)));
    let audit = |text: &str| judge.audit(text.as_bytes()).unwrap();
    assert_eq!(
        audit(&(text.replace(" 0\n-1", "\t0 -1").replace(" -9", "\n-9") + "%\n0\n")).outcome,
        Outcome::Right
    );
    let verdict = audit(text.replace("p cnf 16 80", "p cnf 4 79").trim_end_matches(" 0\n"));
    assert!(
        matches!(
            verdict.faults[..],
            [Fault::Header { right: [16, 80], .. }, Fault::Unclosed { line: 81 }]
        ),
        "{verdict:?}"
    );
    assert!(verdict.summary.ends_with("its clauses are right"));
    assert!(audit(&text.replace("-1 -2 0", "-1 x2 0")).summary.starts_with("line 6"));
}

#[test]
fn too_many_solutions_with_auxiliaries_are_only_sampled() {
    let problem = Problem::new(22).unwrap();
    assert_eq!(
        audit(&problem, &clauses(&Export::new().amo(Amo::Product), &problem)).outcome,
        Outcome::Unverified
    );
}
