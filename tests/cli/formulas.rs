//! Our own formulas as problems, and solvers' models held to them.

use crate::{Ran, run_with, shell};

/// A model of `encode 4 --amo sequential`, in which the auxiliary variable 17 should be false.
const FALSE_AUXILIARY: &str = "v -1 2 8 9 15 17 0";

fn after(setup: &str, script: &str) -> Ran {
    shell(tempfile::tempdir().unwrap().path(), &format!("{setup}\n{script}"))
}

#[test]
fn a_model_is_held_to_the_formula_by_every_command() {
    for (model, status, cause) in [
        (FALSE_AUXILIARY, 1, "falsifies clause 3 of the formula, `-17 1 0`"),
        ("v 2 8 9 15 17 -17 0", 1, "makes variable 17 both true and false"),
        ("v 2 8 9 15 65 0", 1, "has variable 65, and the formula only 58"),
        // It leaves variable 1 out, which might satisfy that clause.
        ("v 2 8 9 15 -3 18 0", 0, ""),
    ] {
        let setup = format!(
            "nqueens encode 4 --amo sequential --annotate -o q.cnf
            printf 's SATISFIABLE\\n{model}\\n' > reply; echo 'cat reply' > solver"
        );
        for command in [
            "decode q.cnf reply",
            "decode 4 --map q.cnf reply",
            "solve 4 --limit 1 --amo sequential --solver 'sh solver'",
            "compare q.cnf --solver 'sh solver'",
            "compare 4 --amo sequential --solver 'sh solver'",
        ] {
            let ran = after(&setup, &format!("nqueens {command} 2>&1"));
            assert!(ran.status == status && ran.out.contains(cause), "{model}, {command}: {ran:?}");
        }
        let ran = after(&setup, "nqueens crosscheck 4 --amo sequential --solver 'sh solver'");
        assert!(ran.status == 1 && ran.err.contains(cause), "{model}: {ran:?}");
    }
    assert_eq!(run_with("decode 4", "s SATISFIABLE\nv 2 8 9 15 17 -17 0\n").status, 1);
    let ran = after(
        "nqueens encode 4 --format opb -o q.opb",
        "printf 's SATISFIABLE\\nv x2 x8 x9 x15 x17 0\\n' | nqueens decode q.opb",
    );
    assert!(ran.status == 1 && ran.err.contains("has variable 17"), "{ran:?}");
}

#[test]
fn a_formula_of_classes_has_only_least_boards_as_models() {
    // The boards 1 3 5 0 2 4 and 3 0 4 1 5 2, of one class.
    for (model, status) in [("2 10 18 19 27 35", 0), ("4 7 17 20 30 33", 1)] {
        let setup = format!(
            "nqueens encode 6 --unique -o q.cnf
            printf 's SATISFIABLE\\nv {model} 0\\n' > reply; echo 'cat reply' > solver"
        );
        for command in ["decode q.cnf reply", "compare q.cnf --solver 'sh solver'"] {
            let ran = after(&setup, &format!("nqueens {command} 2>&1"));
            let is_refused = ran.out.contains("only the least board of each class");
            assert_eq!((ran.status, is_refused), (status, status == 1), "{command}: {ran:?}");
        }
    }
}

#[test]
fn a_status_inside_a_model_and_a_cost_are_no_faults() {
    for (reply, boards) in [
        ("v -1 2 -3 8\ns SATISFIABLE\nv 9 -10 15 0\n", 1),
        ("v 2 8\ns SATISFIABLE\nv 9 15 0\n", 1),
        ("s SATISFIABLE\nv 2 8 9 15 0\nv -2 3 5\ns SATISFIABLE\nv 12 14 0\n", 2),
        ("v 2 8 9 15\ns SATISFIABLE\nv 3 5 12 14\ns SATISFIABLE\n", 2),
        ("v 2 -3 8 9 15\ns SATISFIABLE\nv -2 3 5 12 14\ns SATISFIABLE\n", 2),
        ("o 0\ns OPTIMUM FOUND\nv 2 8 9 15 0\n", 1),
    ] {
        let ran = run_with("decode 4 --format columns", reply);
        assert_eq!((ran.status, ran.out.lines().count()), (0, boards), "{reply}: {ran:?}");
    }
}

#[test]
fn a_lone_column_that_may_be_a_total_gets_a_flag_for_each_reading() {
    let ran = run_with("check 1", "Solution: 0\n");
    assert!(ran.status == 2 && ran.err.contains("add --strip '^Solution:'; or if"), "{ran:?}");
    assert!(ran.err.contains("--total"), "{ran:?}");
    assert_eq!(run_with("check 1 --strip '^Solution:'", "Solution: 0\n").status, 0);
}

#[test]
fn an_edited_formula_is_refused_by_every_command() {
    for (flags, edit, line) in [
        ("--amo sequential", "8s/.*/1 0/", 8),
        ("--unique", "$s/^-//", 0),
        ("--format opb", "6s/= 1/= 2/", 6),
        ("--format opb", "7s/x5/x1/", 7),
    ] {
        let setup = format!("nqueens encode 4 {flags} | sed '{edit}' > f; echo 2 > answer");
        let place = if line > 0 { format!("f: line {line}: ") } else { "f: line ".into() };
        let advice = if flags.contains("opb") { "give the board size" } else { "nqueens audit" };
        for command in [
            "count f",
            "solve f",
            "encode f",
            "trace f",
            "check f answer",
            "decode f answer",
            "compare f",
            "crosscheck f",
            "certify f -o d",
        ] {
            let ran = after(&setup, &format!("nqueens {command}"));
            assert!(
                ran.status == 2 && ran.err.contains(&place) && ran.err.contains(advice),
                "{edit}, {command}: {ran:?}"
            );
        }
    }
    let ran = after("nqueens certify 4 -o . > /dev/null", "nqueens count formula.cnf");
    assert!(ran.status == 2 && ran.err.contains("rules out every board"), "{ran:?}");
}

#[test]
fn a_formula_may_be_spaced_and_saved_in_any_way() {
    for (flags, change) in [
        ("", "sed 's/^-1 -2 0$/-2  -1 0/'"),
        ("--format opb", "sed '/^[+-]/s/ ;/;/'"),
        ("--format opb", "tr '\\n' '\\r'"),
        ("--format opb", "sed 's/$/\\r/'"),
    ] {
        assert_eq!(
            after("", &format!("nqueens encode 6 {flags} | {change} | nqueens count")).out,
            "4\n",
            "{change}"
        );
    }
}

#[test]
fn a_formula_of_classes_has_twelve_solutions_everywhere() {
    let ran = after(
        "nqueens encode 8 --unique -o u.cnf; echo 'echo s mc 12' > counter",
        "nqueens count u.cnf; nqueens count u.cnf 8 --format csv | cut -d, -f3 | xargs
        nqueens solve u.cnf --format columns | tee boards | wc -l; nqueens check u.cnf boards; echo $?
        nqueens encode u.cnf | cmp - u.cnf; nqueens compare u.cnf --all --solver 'sh counter' >&2; echo $?
        for job in 'count --estimate' 'count --by-square' 'count --queen a1' trace 'certify -o d'; do nqueens $job u.cnf; echo $?; done | xargs",
    );
    assert_eq!(ran.out, "12\ncount 12 92\n12\n0\n0\n2 2 2 2 2\n", "{ran:?}");
}

#[test]
fn compare_gives_a_solver_the_file_that_it_is_given() {
    let ran = after(
        "nqueens encode 3 --amo binary --annotate -o q.cnf; echo 'cp \"$1\" got; echo s UNSATISFIABLE' > solver",
        "nqueens compare q.cnf --solver 'sh solver' --format csv && cmp got q.cnf",
    );
    assert!(ran.status == 0 && ran.out.contains(",binary,unsat,"), "{ran:?}");
}

#[test]
fn many_excluded_diagonals_take_no_time_for_each_square() {
    // A look at each of the 10^10 squares would run into the time limit.
    for sign in ["", "-"] {
        let diagonals: Vec<String> = (1..100_000).map(|it| format!("diff:{sign}{it}")).collect();
        let problem = serde_json::json!({ "n": 100_000, "diagonals": diagonals }).to_string();
        for engine in ["auto", "sat", "backtrack"] {
            let ran = run_with(&format!("count --engine {engine} --timeout 10"), &*problem);
            assert!(ran.status == 2 && ran.err.contains("open squares"), "{engine}: {ran:?}");
        }
    }
}
