//! `generate`, `sweep`, `count` on several problems, and `encode --cubes`.

use crate::{Ran, ok, run, shell};
use itertools::Itertools;

fn script(text: &str) -> Ran {
    shell(tempfile::tempdir().unwrap().path(), text)
}

#[test]
fn a_suite_agrees_with_its_answers_and_with_the_sweep() {
    let ran = script(
        "nqueens generate diagonals 10 --constraints 6 --seed 4 --instances 12 --cnf -o s
        grep -c ',1$' s/answers.csv; grep -l '^c answer: SAT' s/*.cnf | wc -l
        nqueens count s --format csv | awk -F, 'NR > 1 && $3 > 0' | wc -l
        nqueens sweep diagonals 10 --constraints 6 --seed 4 --instances 12 --format csv | tail -1 | cut -d, -f3
        nqueens generate blocked 9 --constraints 1 --instances 1 -o s",
    );
    let counts = ran.out.lines().collect_vec();
    assert!(
        counts.len() == 4 && counts.iter().all_equal() && !["0", "12"].contains(&counts[0]),
        "{ran:?}"
    );
    assert!(ran.status == 2 && ran.err.contains("not empty"));
}

#[test]
fn a_suite_of_one_kind_has_the_seeds_own_problems_of_that_kind() {
    for (kind, answer) in [("sat", 1), ("unsat", 0)] {
        let ran = script(&format!(
            "generate() {{ nqueens generate diagonals 10 --constraints 6 --seed 4 $@; }}
            generate --instances 100 -o all; generate --instances 12 --only {kind} -o only
            grep ,{answer}$ all/answers.csv | head -12 | diff - <(tail -n +2 only/answers.csv)
            for file in only/*.json; do cmp $file all/${{file#*/}}; done
            generate --only {kind} | cmp - $(ls only/*.json | head -1); ls only | wc -l"
        ));
        assert_eq!(ran.out.trim(), "13", "{ran:?}");
    }
    let ran = run("generate blocked 8 --constraints 1 --seed 1 --only unsat");
    assert!(
        ran.status == 2 && ran.err.contains("in a row had a solution: ask for more"),
        "{ran:?}"
    );
}

#[test]
fn a_sweep_is_the_same_on_any_number_of_threads() {
    let sweep = |flags: &str| {
        ok(&format!(
            "sweep completion 12 --constraints 2..8 --step 3 --instances 30 --seed 1 {flags}"
        ))
    };
    let untimed = |threads: u32| {
        sweep(&format!("--format csv -j{threads}"))
            .lines()
            .map(|row| row.split(',').take(8).join(","))
            .collect_vec()
    };
    assert!(
        untimed(1) == untimed(3)
            && untimed(1).len() == 4
            && untimed(1)[0].starts_with("constraints,instances,satisfiable")
    );
    assert!(roxmltree::Document::parse(&sweep("--format svg")).is_ok());
}

#[test]
fn one_bad_file_is_a_row_and_the_others_still_come() {
    let ran = run("count 4..6 no-such-file 8 --format csv");
    let counts = ran.out.lines().map(|row| row.split(',').nth(2).unwrap()).join(" ");
    assert_eq!((ran.status, counts.as_str()), (2, "count 2 10 4 error 92"));
    let ran = run("count 25 5 --timeout 0.3 --json");
    assert!(
        ran.status == 3
            && ran.out.matches("\"count\"").count() == 1
            && ran.out.contains("\"count\":10,"),
        "{ran:?}"
    );
}

#[test]
fn every_solution_is_in_exactly_one_cube() {
    for (n, wanted) in [(1, 2), (3, 5), (4, 40), (9, 1), (9, 30), (9, 2000)] {
        let icnf = ok(&format!("encode {n} --cubes {wanted}"));
        let numbers = |line: &str| {
            line.split(' ')
                .filter_map(|word| word.parse::<i32>().ok())
                .filter(|&literal| literal != 0)
                .collect_vec()
        };
        let cubes =
            icnf.lines().filter_map(|line| line.strip_prefix("a ")).map(numbers).collect_vec();
        assert!(cubes.len() >= wanted && icnf.contains("\np inccnf\n"));
        for board in ok(&format!("solve {n} --format columns")).lines() {
            let queens = (0..)
                .zip(board.split(' '))
                .map(|(row, column)| row * n + column.parse::<i32>().unwrap() + 1)
                .collect_vec();
            let holds = |cube: &&Vec<i32>| {
                cube.iter().all(|literal| queens.contains(&literal.abs()) == (*literal > 0))
            };
            assert_eq!(cubes.iter().filter(holds).count(), 1);
        }
    }
    assert_eq!(run("encode 1 --cubes 3").status, 2);
}

#[test]
#[ignore = "needs cadical and kissat"]
fn real_solvers_read_cubes_and_compete() {
    let ran = script(
        "for n in 3 12 70; do nqueens encode $n --implied --cubes 100 -o q.icnf; cadical -q -n q.icnf; done",
    );
    assert_eq!(ran.out, "s UNSATISFIABLE\ns SATISFIABLE\ns SATISFIABLE\n");
    let table = ok(
        "compare 2..5 --solver cadical --solver kissat --amo pairwise --amo product --format csv",
    );
    assert_eq!((table.matches(",unsat,").count(), table.matches(",sat,").count()), (8, 8));
}

#[test]
#[cfg(unix)]
fn a_suite_that_ended_early_does_not_stop_the_rerun() {
    let generate = "nqueens generate blocked 8 --constraints 9 --seed 1 -o s --instances";
    for ending in ["--timeout 0.2", "& until [ -d s ]; do sleep 0.01; done; kill -9 $!; wait"] {
        let ran = script(&format!("{generate} 1000000 {ending}; ls s; {generate} 2; ls -A s"));
        assert_eq!(ran.out, "answers.csv\nblocked-8-9-0.json\nblocked-8-9-1.json\n", "{ran:?}");
    }
}
