//! `compare`, and the failed runs that it and `crosscheck` keep.

use crate::{Ran, ok, run, shell};
use itertools::Itertools;
use serde_json::{Value, json};

fn script(text: &str) -> Ran {
    shell(tempfile::tempdir().unwrap().path(), text)
}

/// The runs among JSON lines.
fn rows(lines: &str) -> Vec<Value> {
    let objects = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    objects.filter(|object| object.get("result").is_some()).collect()
}

fn column(rows: &[Value], key: &str) -> Value {
    rows.iter().map(|row| row[key].clone()).collect()
}

fn texts(svg: &str) -> Vec<String> {
    let plot = roxmltree::Document::parse(svg).unwrap();
    let labels = plot.descendants().filter(|node| node.has_tag_name("text"));
    labels.filter_map(|node| node.text().map(String::from)).collect()
}

#[test]
fn one_problem_and_many_have_the_same_row() {
    let header = |problems: &str| {
        ok(&format!("compare {problems} --format csv")).lines().next().unwrap().to_owned()
    };
    assert_eq!(header("8"), header("4..5"));
    assert!(header("8").starts_with("problem,solver,encoding,result,time (s),note,n,variables,"));
    let rows = rows(&ok("compare 8 --all --json"));
    assert!(rows.len() == 6 && rows.iter().all(|row| row["conflicts"].as_u64() > Some(92)));
}

#[test]
fn a_row_has_the_figures_of_its_entrant_and_null_for_the_others() {
    let rows = rows(&ok("compare 8 --amo sequential --engine naive --runs 3 --json"));
    let declared = |flags: &str| {
        let cnf = ok(&format!("encode 8 --amo sequential {flags}"));
        let line = cnf.lines().find_map(|line| line.strip_prefix("p cnf ")).unwrap();
        line.split(' ').map(|number| number.parse::<u64>().unwrap()).collect_vec()
    };
    for (key, values) in [
        ("solver", json!(["varisat", "naive"])),
        ("encoding", json!(["sequential", null])),
        ("n", json!([8, 8])),
        ("variables", json!([declared("")[0], null])),
        ("clauses", json!([declared("")[1], null])),
        ("lean_clauses", json!([declared("--lean")[1], null])),
        ("nodes", json!([null, 113])),
        ("runs", json!([3, 3])),
    ] {
        assert_eq!(column(&rows, key), values, "{key}");
    }
    for key in ["conflicts", "encode_seconds"] {
        assert!(rows[0][key].is_number() && rows[1][key].is_null(), "{key}");
    }
    let times = ["seconds_min", "seconds", "seconds_max"].map(|key| rows[0][key].as_f64().unwrap());
    assert!(times[0] > 0.0 && times.is_sorted());
}

#[test]
fn the_backtracker_has_nodes_only_for_a_whole_search() {
    let has_nodes = |flags: &str| {
        rows(&ok(&format!("compare {flags} --engine backtrack --json")))[0]["nodes"].is_number()
    };
    assert_eq!(["8", "8 --all", "6 --queen 0,0"].map(has_nodes), [false, true, true]);
}

#[test]
fn a_search_that_ends_at_its_first_board_has_a_node_for_each_row() {
    let stats = run("solve 30 --engine backtrack --limit 1 --stats").err;
    let nodes = stats.lines().find_map(|line| line.strip_prefix("search nodes: "));
    assert!(nodes.unwrap().parse::<u64>().unwrap() >= 30, "{stats}");
}

#[test]
fn with_all_every_engine_lists() {
    let engines = "--engine naive --engine backtrack --engine sat --engine join --engine auto";
    let rows = rows(&ok(&format!("compare 3,8 --all {engines} --json")));
    let results = rows.iter().map(|row| row["result"].as_str().unwrap()).dedup_with_count();
    assert_eq!(results.collect_vec(), [(5, "unsat"), (5, "sat")]);
    assert_eq!(rows[5]["nodes"], 2_056);
}

#[test]
#[cfg(unix)]
fn entrants_take_turns_and_one_bad_run_decides_the_row() {
    let ran = script(
        r#"echo 'echo $1 >> turns; [ $1$(grep -c $1 turns) = b2 ] && kill -9 $$; echo UNSAT' > solver
        nqueens compare 3 --solver 'sh solver a' --solver 'sh solver b' --runs 3 --json; xargs < turns >&2"#,
    );
    assert!(ran.err.ends_with("a b a b a\n"), "{ran:?}");
    assert_eq!(column(&rows(&ran.out), "result"), json!(["unsat", "crash"]));
    assert_eq!(column(&rows(&ran.out), "runs"), json!([3, 1]));
}

#[test]
#[cfg(unix)]
fn two_time_outs_in_a_row_skip_the_larger_sizes_alone() {
    let ran = run("compare 5,6,7,4 --solver 'sh -c \"sleep 9\"' --timeout 0.05 --json");
    let rows = rows(&ran.out);
    assert_eq!(column(&rows, "result"), json!(["timeout", "timeout", "skipped", "timeout"]));
    assert!(ran.status == 0 && rows[2]["seconds"].is_null() && rows[2]["variables"] == 49);
}

#[test]
#[cfg(unix)]
fn a_plot_over_sizes_is_against_n() {
    let has = |line: &str, label: &str| texts(&ok(line)).iter().any(|text| text == label);
    let slow = "compare 4..6 --solver 'sh -c \"sleep 9\"' --engine naive --timeout 0.05";
    assert!(has(&format!("{slow} --format svg"), "timed out"));
    assert!(has("compare 4..5 --format svg", "board size n"));
    assert!(has("compare 4..5 --format svg --plot cactus", "problems solved"));
    assert!(has("compare 4..5 --format svg --measure clauses", "clauses"));
    assert!(has("compare 4,30 --format svg --measure clauses", "clauses, log scale"));
    let ran = run("compare 4..5 --amo binary --engine naive --format svg --measure nodes");
    assert!(ran.err.contains("report no nodes: varisat (binary)"), "{ran:?}");
}

#[test]
#[cfg(unix)]
fn the_checker_gets_the_solvers_proof_and_has_the_last_word() {
    for (said, result, status) in
        [("s VERIFIED", "unsat", 0), ("s NOT VERIFIED", "wrong", 1), ("hello", "unverified", 3)]
    {
        let ran = script(&format!(
            r#"echo 'echo steps > "$2"; echo UNSAT' > solver; echo 'grep -q steps "$2" && echo {said}' > checker
            nqueens compare 3 --solver 'sh solver {{cnf}} {{proof}}' --checker 'sh checker' --json"#
        ));
        assert_eq!((ran.status, &rows(&ran.out)[0]["result"]), (status, &json!(result)), "{ran:?}");
    }
}

#[test]
#[ignore = "needs cadical, kissat, glucose and rate"]
fn real_proofs_are_accepted_and_one_that_lacks_its_steps_is_refused() {
    for solver in [
        "cadical {cnf} {proof}",
        "kissat {cnf} {proof}",
        "glucose -certified -certified-output={proof}",
    ] {
        let all = ok(&format!("compare 2..6 --all --solver '{solver}' --json"));
        let results = column(&rows(&all), "result");
        assert_eq!(results, json!(["unsat", "unsat", "sat", "sat", "sat"]), "{solver}");
        assert_eq!(ok(&format!("crosscheck 2..6 --solver '{solver}'")).matches("agree").count(), 5);
    }
    let ran = run("crosscheck 6 --solver 'sh -c \"cadical $0\" {cnf} {proof}'");
    assert!(ran.status == 1 && ran.err.contains("proof"), "{ran:?}");
    let ran = run("compare 6 --all --solver 'sh -c \"cadical $0\" {cnf} {proof}' --json");
    assert!(ran.status == 1 && ran.out.contains("proof"), "{ran:?}");
    assert!(rows(&ok("compare 30 --solver cadical --json"))[0]["conflicts"].as_u64() > Some(0));
}

#[test]
fn a_plot_with_nothing_in_it_is_refused() {
    let ran = run("compare 4..6 --engine backtrack --measure nodes --format svg");
    assert!(
        ran.status == 2 && ran.out.is_empty() && ran.err.contains("no entrant reports nodes"),
        "{ran:?}"
    );
    ok("compare 4..6 --engine backtrack --all --measure nodes --format svg");
}

#[test]
#[ignore = "needs pdflatex"]
fn the_latex_table_fits_the_page() {
    let ran = script(
        r"nqueens compare 1..24 --amo pairwise --amo sequential --engine naive --engine plain -o runs.tex &&
        printf %s '\documentclass{article}\begin{document}\input{runs}\end{document}' > page.tex &&
        pdflatex -interaction=nonstopmode page.tex",
    );
    assert!(ran.status == 0 && !ran.out.contains("Overfull"), "{ran:?}");
}

#[test]
#[cfg(unix)]
fn a_solver_gets_a_plain_copy_of_a_cnf_and_cannot_harm_the_file() {
    let ran = script(
        r#"nqueens encode 3 -o plain; (printf '\xef\xbb\xbf'; tr '\n' '\r' < plain) | tee q.cnf > before
        echo 'cp "$1" got; : > "$1"; rm "$1"; echo UNSAT' > solver
        nqueens compare q.cnf --solver 'sh solver' && cmp q.cnf before && cmp got plain"#,
    );
    assert_eq!(ran.status, 0, "{ran:?}");
}

#[test]
#[cfg(unix)]
fn a_reply_is_judged_to_its_end() {
    let both = "echo v 2 8 9 15 0; echo v 3 5 12 14 0";
    for (solver, flags, result) in [
        (format!("{both}; echo s SOLUTIONS 2"), "--all", "sat"),
        (format!("{both}; echo s SOLUTIONS 1"), "--all", "wrong"),
        (format!("{both}; {both}; echo s SOLUTIONS 4"), "--all", "wrong"),
        (format!("{both}; {both}; echo s SOLUTIONS 4"), "--all --lean --amo binary", "sat"),
        ("echo s SATISFIABLE; echo v 2 8 9 15 0; kill -SEGV $$".into(), "", "crash"),
        ("echo s SATISFIABLE; echo v 2 8 9 15 0; exit 139".into(), "", "crash"),
    ] {
        let ran = script(&format!(
            "echo '{solver}' > it; nqueens compare 4 {flags} --solver 'sh it' --json"
        ));
        assert_eq!(rows(&ran.out)[0]["result"], result, "{solver}: {ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_failed_run_is_kept_or_can_be_written_again() {
    for command in ["compare", "crosscheck"] {
        let ran = script(&format!(
            r#"echo 'cp "$1" got; echo UNSAT' > 'my solver'
            try() {{ nqueens {command} 6 --block b2 --amo binary --solver "sh 'my solver'" $@ > /dev/null; }}
            try 2> said; grep -o 'nqueens encode[^`]*' said | sh | grep -v ^c | cmp - got
            try --keep-failures kept; try --keep-failures kept; ls kept kept/failure-2 | xargs
            cmp got kept/failure-1/formula.cnf; sh kept/failure-1/command.sh | cmp - kept/failure-1/stdout.txt"#
        ));
        let files = "cause.txt command.sh formula.cnf stderr.txt stdout.txt";
        assert_eq!(
            ran.out,
            format!("kept: failure-1 failure-2 kept/failure-2: {files}\n"),
            "{ran:?}"
        );
        assert!(ran.status == 0 && !ran.err.contains("cmp:"), "{ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_contest_marks_wrong_answers_and_outlives_crashes() {
    let ran = script(
        "echo 'echo s UNSATISFIABLE' > 'no<&'; echo 'kill -9 $$' > dies; echo 'sleep 9' > slow; echo 'echo SAT; echo 1 2 0' > lies
        compare() { nqueens compare 3..4 --timeout 0.3 --solver \"sh 'no<&'\" --solver 'sh dies' --solver 'sh slow' --solver 'sh lies' $@; }
        compare --format csv | cut -d, -f4 | xargs; compare --format svg --plot cactus",
    );
    let (results, svg) = ran.out.split_once('\n').unwrap();
    assert_eq!(
        (ran.status, results),
        (1, "result unsat crash timeout WRONG WRONG crash timeout WRONG")
    );
    assert!(ran.err.contains("PAR-2") && ran.err.contains(" 0.600\n"), "{ran:?}");
    let plot = roxmltree::Document::parse(svg).unwrap();
    assert!(
        plot.descendants().any(|node| node.text() == Some("sh 'no<&' (auto): 1 solved, WRONG"))
    );
    assert_eq!(ok("compare 5..7 --amo binary --all --format csv").matches(",sat,").count(), 3);
}

#[test]
#[cfg(unix)]
fn a_counter_is_judged_by_its_count() {
    for (reply, flags, result, status) in [
        ("s SATISFIABLE\\nc Models : 4", "--all", "sat", 0),
        ("s mc 4", "", "sat", 0),
        ("s mc 5", "--all", "WRONG", 1),
        ("s mc 0", "", "WRONG", 1),
        ("s mc 9", "--all --lean --amo binary", "unverified", 3),
        ("s mc 9", "--all --lean --amo pairwise", "WRONG", 1),
        ("c s approx arb int 4", "--all", "unverified", 3),
    ] {
        let ran = script(&format!(
            "printf '{reply}\\n' > reply; nqueens compare 6 {flags} --format csv --solver 'sh -c \"cat reply\"'"
        ));
        assert!(ran.status == status && ran.out.contains(&format!(",{result},")), "{ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_solver_is_not_charged_for_the_writing_of_its_formula() {
    // Writing these 5 million clauses takes longer than the limit, and `true` ends at once.
    let ran = run("compare 150 --amo pairwise --solver true --timeout 0.2 --format csv");
    assert!(ran.status == 3 && ran.out.contains(",crash,"), "{ran:?}");
}

#[test]
fn a_comparison_comes_as_json() {
    let objects = |line: &str| -> Vec<serde_json::Value> {
        crate::ok(line).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    };
    assert_eq!(objects("compare 4 --amo pairwise --json")[0]["clauses"], 80);
    let contest = objects("compare 3..4 --amo pairwise --json");
    assert!(contest[0]["result"] == "unsat" && contest[1]["result"] == "sat");
    assert_eq!(contest[2]["scores"][0]["solved"], 2);
}
