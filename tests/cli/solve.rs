//! `solve` and `count`.

use crate::{ok, run, shell};
use itertools::Itertools;

const ENGINES: [&str; 5] =
    ["", "--engine sat", "--engine backtrack", "--plain", "--engine permutation"];

#[test]
fn counts_equal_the_published_ones() {
    let table = include_str!("../../fixtures/published-counts.txt");
    for line in table.lines().filter(|line| !line.starts_with('#')).take(13) {
        let (n, all, unique) = line.split(' ').collect_tuple().unwrap();
        let engines = if n.len() == 1 { &ENGINES[..] } else { &ENGINES[..3] };
        for engine in engines {
            assert_eq!(ok(&format!("count {n} {engine}")).trim(), all, "{n} {engine}");
            assert_eq!(
                ok(&format!("count {n} --unique {engine}")).trim(),
                unique.replace('-', "1")
            );
        }
    }
}

#[test]
fn completions_have_their_known_counts() {
    for engine in ENGINES {
        assert_eq!(ok(&format!("count 8 --queen b4 --queen d5 {engine}")), "2\n");
        assert_eq!(ok(&format!("count 8 --queen 0,0 --queen 1,1 {engine}")), "0\n");
        let by_column =
            (0..8).map(|column| ok(&format!("count 8 --queen 0,{column} {engine}"))).join("");
        assert_eq!(by_column, "4\n8\n16\n18\n18\n16\n8\n4\n");
        // A corner queen leaves one mirror; a queen beside it leaves none.
        assert_eq!(ok(&format!("count 8 --queen 0,0 --unique {engine}")), "2\n");
        assert_eq!(ok(&format!("count 8 --queen 0,1 --unique {engine}")), "8\n");
    }
}

#[test]
fn order_is_the_same_for_every_thread_count_and_limit() {
    for problem in [
        "11",
        "13 --engine backtrack",
        "34 --engine backtrack --limit 900",
        "60 --limit 300",
        "40 --unique --limit 50",
    ] {
        let one = ok(&format!("solve {problem} --format columns -j 1"));
        assert_eq!(one, ok(&format!("solve {problem} --format columns -j 5")));
        assert!(one.lines().all_unique());
    }
    assert!(
        ok("solve 11 --format columns").starts_with(&ok("solve 11 --format columns --limit 700"))
    );
}

#[test]
fn sorted_boards_start_with_the_least() {
    for engine in ENGINES {
        let all = ok(&format!("solve 8 --sort --format columns {engine}"));
        assert!(
            all.starts_with("0 4 7 5 2 6 1 3\n")
                && all.lines().is_sorted()
                && all.lines().count() == 92
        );
        assert_eq!(
            ok(&format!("solve 8 --sort --limit 20 --format columns {engine}")),
            all.lines().take(20).join("\n") + "\n"
        );
    }
    assert_eq!(ok("solve 12 --sort --limit 1 --format columns"), "0 2 4 7 9 11 5 10 1 6 8 3\n");
}

#[test]
fn leetcode_answers_are_exact() {
    assert_eq!(
        ok("solve 4 --format leetcode").trim(),
        r#"[[".Q..","...Q","Q...","..Q."],["..Q.","Q...","...Q",".Q.."]]"#
    );
    assert_eq!(ok("solve 3 --format leetcode").trim(), "[]");
}

#[test]
fn huge_boards_keep_their_constraints() {
    let board = ok(
        "solve 100000 --limit 1 --format columns --queen 5,7 --block 0,0 --exclude-diagonal diff:0",
    );
    let columns: Vec<usize> =
        board.split_whitespace().map(|column| column.parse().unwrap()).collect();
    assert_eq!((columns.len(), columns[5]), (100_000, 7));
    assert!(columns.iter().enumerate().all(|(row, &column)| row != column));
}

#[test]
fn bad_sizes_get_one_line_and_status_2() {
    for size in ["-1", "2.5", "eight", "1e9", "99999999999999999999999", "10000001"] {
        let ran = run(&format!("solve {size}"));
        assert_eq!((ran.status, ran.err.lines().count(), ran.out.as_str()), (2, 1, ""), "{ran:?}");
    }
}

#[test]
fn a_stopped_count_prints_nothing() {
    for engine in ["", "--plain", "--engine backtrack"] {
        let ran = run(&format!("count 24 --timeout 0.1 {engine}"));
        assert_eq!((ran.status, ran.out.as_str()), (3, ""));
    }
}

#[test]
#[cfg(unix)]
fn a_stopped_listing_ends_on_a_whole_board() {
    let script = "nqueens solve 18 --format columns > f & until [ -s f ]; do sleep 0.01; done
        kill $!; wait $!; echo $?; nqueens check 18 f --partial --as columns && tail -c 1 f";
    let ran = shell(tempfile::tempdir().unwrap().path(), script);
    assert!(ran.out == "130\n\n" && ran.err.contains("right: "), "{ran:?}");
}

#[test]
#[cfg(unix)]
fn pipes_signals_and_output_files_end_cleanly() {
    let folder = tempfile::tempdir().unwrap();
    let piped = shell(folder.path(), "set -o pipefail; nqueens solve 18 | head -1");
    assert_eq!((piped.status, piped.out.len(), piped.err.as_str()), (0, 19, ""));
    let script = "echo good > f; nqueens solve 18 -o f & until [ $(ls -A | wc -l) = 2 ]; do sleep 0.01; done; kill $!; wait $!; echo $?; cat f; ls -A";
    assert_eq!(shell(folder.path(), script).out, "130\ngood\nf\n");
    assert_eq!(run("solve 8 -o /no/such/folder/f").status, 2);
}

#[test]
fn explanations_are_minimal() {
    let ran = run("solve 6 --queen 0,0 --block 3,4 --exclude-diagonal sum:9 --explain");
    assert!(
        ran.status == 0 && ran.out.is_empty() && ran.err.contains("\n  --queen 0,0\nQ....."),
        "{ran:?}"
    );
    let ran = run("solve 4 --block 0,1 --block 0,2 --block 0,0 --explain");
    assert!(ran.err.contains("\n  --block 0,1 --block 0,2\n"), "{ran:?}");
    assert!(
        run("solve 1000000 --queen 0,0 --queen 9,9 --format columns --explain")
            .err
            .contains("0,0 and 9,9 attack")
    );
    assert!(run("solve 3 --block 0,0 --explain").err.contains("empty 3x3 board"));
}

#[test]
fn no_solutions_comes_with_its_reason_in_the_users_notation() {
    assert!(run("solve 6 --queen a1 --queen b2").err.contains("the queens at b2 and a1 attack"));
    assert!(run("solve 6 --queen a1").err.contains("--explain"));
    assert!(run("solve 6 --queen a1 --explain").err.contains("\n  --queen a1\n"));
    assert_eq!(run("solve 3").err, "no solutions\n");
}

#[test]
fn a_cnf_in_another_encoding_is_said_to_be_re_encoded() {
    let cnf = ok("encode 6 --amo binary");
    assert!(crate::run_with("count", cnf.clone()).err.contains("add --amo binary"));
    assert_eq!(crate::run_with("count --amo binary", cnf).err, "");
}

#[test]
fn an_explanation_names_every_line_and_comes_as_json_too() {
    let problem = ok("generate diagonals 18 --constraints 22 --seed 1");
    let ran = crate::run_with("solve --explain --json", problem);
    assert!(ran.err.contains("too crowded") && !ran.err.contains("..."), "{ran:?}");
    let explanation: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
    let weight = |side: &str| {
        let lines = explanation["crowding"][side].as_array().unwrap().iter();
        lines.map(|line| line[2].as_i64().unwrap()).sum::<i64>()
    };
    assert!(weight("need") > weight("allow"));
    assert_eq!(crate::run_with("count", explanation["core"].to_string()).out, "0\n");
}

#[test]
fn the_statistics_tell_the_formulas_size_from_the_sums_over_its_cubes() {
    let said = run("count 8 --stats").err;
    assert!(said.starts_with("formula variables: 64\nformula clauses: 736\n"), "{said}");
    assert!(said.contains("\nclauses, summed over the cubes: "), "{said}");
    assert!(ok("count 8 --stats --json").contains(r#""formula_clauses":736"#));
    assert!(!run("count 8 --stats --engine naive").err.contains("formula"));
}

#[test]
fn origin_1_adds_one_to_every_column_at_every_size() {
    for size in [1, 9, 10, 31, 32, 33, 100] {
        let solve = |flags: &str| ok(&format!("solve {size} --limit 3 --format columns {flags}"));
        let numbers = |text: String, less: u32| -> Vec<u32> {
            text.split_whitespace().map(|it| it.parse::<u32>().unwrap() - less).collect()
        };
        assert_eq!(numbers(solve("--origin 1"), 1), numbers(solve(""), 0));
    }
    let lines = ok("solve 4 --sort --json --origin 1");
    assert!(lines.starts_with("{\"n\":4,\"columns\":[2,4,1,3]}\n"));
    assert_eq!(crate::run_with("check 4 --origin 1", lines).status, 0);
}
