//! `trace` as text and as pictures. `tests/browser` tries its page.

use crate::{ok, run, run_with};
use itertools::Itertools;

/// What follows each occurrence of `name` on its line.
fn steps<'a>(trace: &'a str, name: &str) -> Vec<&'a str> {
    trace.lines().filter_map(|line| Some(line.split_once(name)?.1)).collect()
}

fn in_one_line(text: &str) -> String {
    text.split_whitespace().join(" ")
}

#[test]
fn a_trace_tells_the_rounds_of_the_textbook_loop() {
    for amo in ["pairwise", "sequential", "binary"] {
        let trace = ok(&format!("trace 6 --amo {amo}"));
        let boards = ok(&format!("solve 6 --plain --amo {amo} --format columns"));
        let blocking = boards.lines().map(|board| {
            let queens = (0..).zip(board.split(' '));
            let literals =
                queens.map(|(row, column)| -(6 * row + column.parse::<i32>().unwrap() + 1));
            format!("{}): not all of these queens again", literals.format(" "))
        });
        assert_eq!(steps(&trace, "block  add ("), blocking.collect_vec());
        let clauses = steps(&ok(&format!("encode 6 --amo {amo}")), "p cnf ")[0]
            .split_once(' ')
            .unwrap()
            .1
            .to_owned();
        let words = in_one_line(&trace);
        assert!(words.contains(&format!("has {clauses} clauses")));
        assert!(
            words.contains("Round 5 varisat says unsatisfiable")
                && words.contains("the same 4 boards")
        );
    }
    let four = ok("trace 4");
    assert!(four.lines().count() <= 50 && four.lines().all(|line| line.len() <= 80));
}

#[test]
fn a_refutation_goes_from_a_queen_to_a_clause_with_no_literal() {
    for amo in ["pairwise", "sequential", "commander", "product", "binary", "bimander"] {
        let trace = in_one_line(&ok(&format!("trace 3 --amo {amo}")));
        let first = "Suppose a queen on 0,0 (variable 1). That makes 2 3 4 5 7 9 false. \
            Only 6 is left in the clause (4 5 6) of row 1, which forces a queen on 1,2 (variable 6). \
            That makes 8 false. Dead end: the clause (7 8 9) of row 2 has no literal left.";
        assert!(trace.contains(first) && trace.matches("Dead end").count() == 3, "{trace}");
    }
    let in_chess = ok("trace 6 --queen a1");
    assert!(
        in_chess.contains("of rank 6")
            && in_chess.contains("queen on b6")
            && !in_chess.contains("row 0")
    );
    assert!(in_one_line(&ok("trace 4 --queen 0,0 --queen 1,1")).contains("attack each other"));
    assert!(ok("trace 4 --queen 0,0 --queen 1,2").contains("the clause () of row 2"));
    let long = run_with("trace", "xxxx......\n".repeat(7) + &"..........\n".repeat(3));
    assert!(long.out.contains("are left out") && long.out.contains("no board either"), "{long:?}");
}

#[test]
fn given_queens_that_break_a_rule_attack_only_their_own_lines() {
    for (flags, row) in [
        ("--queen 0,0 --queen 2,2", "   1 |  -  -  -  -  .  ."),
        ("--queen 0,0 --block 0,0", "   1 |  -  -  .  .  .  ."),
    ] {
        let trace = ok(&format!("trace 6 {flags}"));
        assert!(trace.lines().any(|line| line == row) && trace.contains("break a rule"), "{trace}");
    }
}

#[test]
fn a_trace_that_stops_early_claims_no_completeness() {
    for (arguments, rounds) in [("4 --limit 2", 2), ("12 --limit 3", 3), ("3 --limit 0", 0)] {
        let trace = ok(&format!("trace {arguments}"));
        assert_eq!(steps(&trace, "block  add").len(), rounds);
        assert!(
            trace.contains("Stopped early")
                && !trace.contains("unsatisfiable")
                && !trace.contains("agree")
        );
    }
    assert!(in_one_line(&ok("trace 4 --limit 3")).contains("They agree"));
}

#[test]
fn a_trace_past_its_limits_is_refused() {
    for (arguments, cause) in
        [("12", "--limit K"), ("12 --limit 3001", "3000 rounds"), ("21 --limit 1", "20 rows")]
    {
        let ran = run(&format!("trace {arguments}"));
        assert!(ran.status == 2 && ran.out.is_empty() && ran.err.contains(cause), "{ran:?}");
    }
}

#[test]
fn the_tutorials_figures_are_the_products_own() {
    assert_eq!(ok("trace 4 --format svg"), include_str!("../../docs/variables-4.svg"));
    assert_eq!(ok("trace 6 --queen 2,3 --format svg"), include_str!("../../docs/lines-6.svg"));
}
