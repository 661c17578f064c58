//! Seeded properties over formulas as other people write them: a right one is never called wrong,
//! and a faulty one in a usual numbering always is.

use crate::judge::audit::tests::{audit, says};
use crate::judge::{Judge, verdict::Outcome};
use crate::problem::Lit;
use crate::verify::Direction;
use crate::{Engine, Problem, Search, Square};
use fastrand::Rng;
use itertools::{Itertools, iproduct};

type Formula = Vec<Vec<Lit>>;

fn squares(size: u32) -> Vec<Square> {
    iproduct!(0..size, 0..size).map(|(row, column)| Square::new(row, column)).collect()
}

fn variable(square: Square, size: u32) -> Lit {
    (square.row() * size + square.column() + 1) as Lit
}

fn random_problem(rng: &mut Rng) -> Problem {
    let size = rng.u32(1..=7);
    let mut some = |most: u32| rng.choose_multiple(squares(size), most as usize);
    let queens = some(2);
    let blocks = some(2);
    let builder = Problem::builder(size).queens(queens.into_iter().take(rng.usize(..3)));
    builder.blocks(blocks.into_iter().take(rng.usize(..3))).build().unwrap()
}

/// The rules, where `is_on` gives the literals that together put a row's queen on a square.
fn rules_over(problem: &Problem, is_on: impl Fn(Square) -> Vec<Lit>) -> Formula {
    let all = squares(problem.size());
    let not_on = |&square: &Square| is_on(square).into_iter().map(|literal| -literal);
    let attacks = all.iter().array_combinations().filter(|[a, b]| {
        Direction::between(**a, **b).is_some_and(|direction| direction != Direction::Row)
    });
    let mut formula = attacks.map(|[a, b]| not_on(a).chain(not_on(b)).collect()).collect_vec();
    formula.extend(problem.blocks().iter().map(|block| not_on(block).collect()));
    formula.extend(problem.queens().iter().flat_map(|&queen| is_on(queen)).map(|it| vec![it]));
    formula
}

fn exactly_one(variables: &[Lit]) -> Formula {
    let pairs = variables.iter().array_combinations().map(|[a, b]| vec![-a, -b]);
    pairs.chain([variables.to_vec()]).collect()
}

fn direct(problem: &Problem) -> Formula {
    let size = problem.size();
    let rows = (1..=(size * size) as Lit).collect_vec();
    let rules = rules_over(problem, |square| vec![variable(square, size)]);
    rows.chunks(size as usize).flat_map(exactly_one).chain(rules).collect()
}

/// A sequential counter on each line, with auxiliaries after the squares.
fn sequential(problem: &Problem) -> Formula {
    let size = problem.size();
    let mut formula =
        direct(problem).into_iter().filter(|it| it.len() == 1 || it[0] > 0).collect_vec();
    let mut next = (size * size) as Lit;
    for direction in Direction::ALL {
        let lines = squares(size).into_iter().into_group_map_by(|&it| direction.line(it));
        for (_, line) in lines.into_iter().sorted() {
            for (at, (a, b)) in
                line.into_iter().map(|it| variable(it, size)).tuple_windows().enumerate()
            {
                next += 1;
                formula.extend([vec![-a, next], vec![-next, -b]]);
                formula.extend((at > 0).then(|| vec![1 - next, next]));
            }
        }
    }
    formula
}

/// A variable says that a row's queen is at or past a column.
fn order(problem: &Problem) -> Formula {
    let size = problem.size() as Lit;
    let reaches = |row: Lit, column: Lit| row * (size - 1) + column;
    let is_on = |square: Square| {
        let row = square.row() as Lit;
        let column = square.column() as Lit;
        let at_least = (column > 0).then(|| reaches(row, column));
        at_least.into_iter().chain((column + 1 < size).then(|| -reaches(row, column + 1))).collect()
    };
    let ladder = iproduct!(0..size, 2..size).map(|(r, c)| vec![-reaches(r, c), reaches(r, c - 1)]);
    ladder.chain(rules_over(problem, is_on)).collect()
}

/// Each row's column in binary.
fn log(problem: &Problem) -> Formula {
    let size = problem.size();
    let bits = size.next_power_of_two().ilog2();
    let is_on = |square: Square| {
        let sign = |bit: u32| if square.column() >> bit & 1 == 1 { 1 } else { -1 };
        (0..bits).map(|bit| sign(bit) * (square.row() * bits + bit + 1) as Lit).collect_vec()
    };
    let off_board = iproduct!(0..size, size..1 << bits)
        .map(|(row, column)| is_on(Square::new(row, column)).iter().map(|it| -it).collect());
    off_board.chain(rules_over(problem, is_on)).collect()
}

/// Each clause behind a Tseitin gate, and one more gate that needs them all.
fn gates(problem: &Problem) -> Formula {
    let clauses = direct(problem);
    let root = problem.size().pow(2) as Lit + 1;
    let mut formula = vec![vec![root]];
    for (gate, clause) in (root + 1..).zip(clauses) {
        formula.extend(clause.iter().map(|literal| vec![gate, -literal]));
        formula.extend([[vec![-gate], clause].concat(), vec![-root, gate]]);
    }
    formula
}

/// Numbered queens, each of which chooses a row and a column.
fn numbered_queens(problem: &Problem) -> Formula {
    let size = problem.size();
    let in_row = |queen, row| variable(Square::new(queen, row), size);
    let in_column = |queen, column| variable(Square::new(size + queen, column), size);
    let not_on = |queen, on: Square| [-in_row(queen, on.row()), -in_column(queen, on.column())];
    let mut formula = Formula::new();
    for at in 0..size {
        formula.extend(exactly_one(&(0..size).map(|row| in_row(at, row)).collect_vec()));
        formula.extend(exactly_one(&(0..size).map(|queen| in_row(queen, at)).collect_vec()));
        formula.extend(exactly_one(&(0..size).map(|column| in_column(at, column)).collect_vec()));
        formula.extend(problem.blocks().iter().map(|&block| not_on(at, block).to_vec()));
        let given = |it: &Square| vec![-in_row(at, it.row()), in_column(at, it.column())];
        formula.extend(problem.queens().iter().map(given));
    }
    for ([first, second], a, b) in
        iproduct!((0..size).array_combinations(), squares(size), squares(size))
    {
        if a.row() != b.row() && Direction::between(a, b).is_some() {
            formula.push([not_on(first, a), not_on(second, b)].concat());
        }
    }
    formula
}

/// The same formula with other variables, and its clauses in another order.
fn renamed(mut formula: Formula, rng: &mut Rng) -> Formula {
    let highest = formula.iter().flatten().map(|literal| literal.abs()).max().unwrap_or(0);
    let mut names = (1..=highest + rng.i32(0..3)).collect_vec();
    match rng.u8(..3) {
        0 => rng.shuffle(&mut names),
        1 if highest > 0 => {
            names.swap(rng.usize(..highest as usize), rng.usize(..highest as usize))
        }
        _ => names.reverse(),
    }
    for literal in formula.iter_mut().flatten() {
        *literal = literal.signum() * names[literal.unsigned_abs() as usize - 1];
    }
    rng.shuffle(&mut formula);
    formula
}

#[test]
fn a_formula_with_a_variable_a_square_is_right_under_any_renaming() {
    let mut rng = Rng::with_seed(19);
    for _ in 0..400 {
        let problem = random_problem(&mut rng);
        let formula = rng.choice([direct, sequential, gates]).unwrap()(&problem);
        let formula = if rng.u8(..4) == 0 { formula } else { renamed(formula, &mut rng) };
        let verdict = audit(&problem, &formula);
        assert_eq!(verdict.outcome, Outcome::Right, "{problem:?} {verdict:?} {formula:?}");
    }
}

#[test]
fn a_right_formula_is_never_wrong_whatever_its_encoding() {
    let mut rng = Rng::with_seed(20);
    for _ in 0..1_500 {
        let problem = random_problem(&mut rng);
        // Numbered queens have so many models that larger boards take minutes.
        let encodings = [order, log, numbered_queens];
        let formula = encodings[rng.usize(..if problem.size() <= 4 { 3 } else { 2 })](&problem);
        let formula = if rng.bool() { formula } else { renamed(formula, &mut rng) };
        let verdict = audit(&problem, &formula);
        assert_ne!(verdict.outcome, Outcome::Wrong, "{problem:?} {verdict:?} {formula:?}");
    }
}

#[test]
fn a_faulty_formula_in_the_usual_numbering_stays_wrong() {
    let mut rng = Rng::with_seed(21);
    let count = |problem: &Problem| Search::new().engine(Engine::Backtrack).count(problem).unwrap();
    for _ in 0..150 {
        let size = rng.u32(4..=8);
        let queen = rng.choice(squares(size)).unwrap();
        let problem = Problem::builder(size).queen(queen).build().unwrap();
        let other = Problem::builder(size)
            .queens(rng.choose_multiple(squares(size), rng.clone().usize(..3)));
        let other = other.build().unwrap();
        if count(&other) != count(&problem) {
            let formula = rng.choice([direct, sequential, gates]).unwrap()(&other);
            assert_eq!(audit(&problem, &formula).outcome, Outcome::Wrong, "{problem:?} {other:?}");
        }
    }
}

fn with_variables(formula: &Formula, size: Lit, name: impl Fn(Lit, Lit) -> Lit) -> Formula {
    let rename = |&it: &Lit| it.signum() * name((it.abs() - 1) / size, (it.abs() - 1) % size);
    formula.iter().map(|clause| clause.iter().map(rename).collect()).collect()
}

#[test]
fn a_linear_numbering_is_named_and_a_turned_board_is_warned_of() {
    let problem = Problem::builder(6).queen(Square::new(0, 1)).build().unwrap();
    for (first, row, column) in
        [(1, 6, 1), (1, 1, 6), (11, 10, 1), (11, 1, 10), (7, 6, 1), (101, 100, 2), (31, -6, 1)]
    {
        let formula = with_variables(&direct(&problem), 6, |r, c| first + r * row + c * column);
        let verdict = audit(&problem, &formula);
        assert_eq!(verdict.outcome, Outcome::Right, "{verdict:?}");
        assert!(says(&verdict, &format!("({first},{row},{column})")), "{verdict:?}");
        assert_eq!(says(&verdict, "turned or transposed"), row < column, "{verdict:?}");
    }
}

#[test]
fn a_large_board_in_the_order_of_sorted_names_is_recovered() {
    let problem = Problem::new(30).unwrap();
    let names = (0..30).map(|number| number.to_string()).sorted().collect_vec();
    let rank = |number: Lit| names.binary_search(&number.to_string()).unwrap() as Lit;
    let formula = with_variables(&direct(&problem), 30, |r, c| 1 + 30 * rank(r) + rank(c));
    let verdict = audit(&problem, &formula);
    assert!(verdict.outcome == Outcome::Right && says(&verdict, "recovered"), "{verdict:?}");
}

#[test]
fn names_convict_only_where_the_clauses_bear_them_out() {
    let problem = Problem::new(5).unwrap();
    let judged = |formula: Formula, name: &dyn Fn(Lit) -> Lit| {
        let comment = |(at, it): (Lit, Square)| {
            format!("c {} q_{}_{}\n", name(at), it.row() + 1, it.column() + 1)
        };
        let comments: String = (1..).zip(squares(5)).map(comment).collect();
        let text = crate::judge::audit::tests::dimacs(&formula) + &comments;
        Judge::new(problem.clone()).audit(text.as_bytes()).unwrap()
    };
    let scatter = |variable: Lit| 7 * variable % 26;
    let scattered = |formula: &Formula| with_variables(formula, 5, |r, c| scatter(5 * r + c + 1));
    let right = judged(scattered(&direct(&problem)), &scatter);
    assert!(right.outcome == Outcome::Right && says(&right, "names"), "{right:?}");
    let in_line = |it: &Vec<Lit>| (it[0] + 1) / 5 == (it[1] + 1) / 5 || (it[0] - it[1]) % 5 == 0;
    let rooks = direct(&problem).into_iter().filter(in_line).collect();
    assert_eq!(judged(scattered(&rooks), &scatter).outcome, Outcome::Wrong);
    let unknown = judged(numbered_queens(&problem), &|variable| variable);
    assert_eq!(unknown.outcome, Outcome::Unreadable, "{unknown:?}");
    assert_eq!(unknown.advice[0].value.as_deref(), Some("1,5,1"));
}
