//! Large and structured boards: no stalls, estimates, random boards and heat maps.

use crate::{ok, run, run_with};
use itertools::{Itertools, iproduct};

fn blocked(n: u32, mut closed: impl FnMut(u32, u32) -> bool) -> String {
    let blocks = iproduct!(0..n, 0..n).filter(|&(row, column)| closed(row, column)).collect_vec();
    serde_json::json!({ "n": n, "blocks": blocks }).to_string()
}

fn with_top_rows(n: u32, columns: &str) -> String {
    let queens = columns.split(' ').map(|column| column.parse::<u32>().unwrap()).enumerate();
    serde_json::json!({ "n": n, "queens": queens.collect_vec() }).to_string()
}

fn json(line: &str) -> serde_json::Value {
    serde_json::from_str(&ok(line)).unwrap()
}

#[test]
fn structured_boards_are_settled_alike_on_any_number_of_threads() {
    let mut rng = fastrand::Rng::with_seed(13);
    let half_given = serde_json::json!({ "n": 200, "queens": (0..100).map(|row| (row, 2 * row + 1)).collect_vec() });
    for (problem, boards) in [
        (blocked(30, |row, column| row.max(column) < 15), 0),
        (blocked(64, |row, column| (row + column) % 2 == 1), 0),
        (blocked(400, |row, column| column < 8 && row >= 7), 0),
        (blocked(40, |row, column| row.max(column) < 18), 1),
        (blocked(100, |row, column| row.max(column) < 45), 1),
        (blocked(120, |_, _| rng.u32(..120) >= 16), 1),
        (half_given.to_string(), 1),
        (blocked(60, |row, column| row.max(column) < 28), 0),
        (with_top_rows(45, "0 2 4 1 3 8 10 12 14 5 7 18 6 21 9 24"), 0),
        (ok("generate diagonals 26 --constraints 25 --seed 2"), 0),
    ] {
        let [one, three] = [1, 3].map(|threads| {
            run_with(&format!("solve --limit 1 --format columns -j{threads}"), problem.clone())
        });
        assert_eq!((one.status, one.out.lines().count(), &one.out), (0, boards, &three.out));
    }
    assert_eq!(run_with("count", blocked(30, |row, column| row.max(column) < 15)).out, "0\n");
    assert_eq!(ok("solve 36 --limit 1 --format leetcode").matches('Q').count(), 36);
}

/// The prototype of this search found the same board, and so did release 0.2.0.
#[test]
fn the_least_board_of_33_is_found() {
    assert_eq!(
        ok("solve 33 --sort --limit 1 --format columns"),
        "0 2 4 1 3 8 10 12 14 5 7 24 26 32 30 22 27 25 28 31 29 15 17 11 9 16 6 13 20 18 23 21 19\n"
    );
    let stopped = run("solve 128 --sort --limit 1 --timeout 0.2");
    assert_eq!((stopped.status, stopped.out.as_str()), (3, ""));
}

#[test]
fn crowded_lines_are_named() {
    let ran = run_with(
        "solve --explain --format columns",
        blocked(100, |row, column| row < 14 && column >= 13),
    );
    assert!(
        ran.status == 0
            && ran.err.contains("need 14 queens: rows 0 to 13")
            && ran.err.contains("allow 13: columns 0 to 12"),
        "{ran:?}"
    );
    assert!(ran.err.contains("may not be minimal"));
}

#[test]
fn the_backtracker_lists_in_one_order_on_any_number_of_threads() {
    let list =
        |threads: u32| ok(&format!("solve 12 --engine backtrack --format columns -j{threads}"));
    assert!(list(1) == list(3) && list(3).lines().count() == 14200);
}

#[test]
fn statistics_say_who_did_the_work() {
    let stats = |flags: &str| json(&format!("count 10 --json --stats {flags}"))["stats"].clone();
    let figure = |stats: &serde_json::Value, name: &str| stats[name].as_u64().unwrap();
    let usual = stats("");
    let whole = stats("--cube-squares 100");
    assert!(figure(&usual, "refuted") > 0 && figure(&usual, "nodes") > 5 * figure(&whole, "nodes"));
    assert!(figure(&whole, "conflicts") > figure(&usual, "conflicts"));
    for engine in ["backtrack", "join"] {
        assert!(figure(&stats(&format!("--engine {engine}")), "nodes") > 0);
    }
    assert_eq!(ok("count 9 --cube-squares 0"), "352\n");
    assert!(
        run("solve 8 --limit 1 --json --stats")
            .err
            .lines()
            .last()
            .unwrap()
            .starts_with("{\"stats\":{")
    );
}

#[test]
fn an_estimate_never_looks_like_a_count() {
    let text = ok("count 27 --estimate --seed 1 --error 0.1");
    assert!(text.starts_with("about 2.") && text.contains("e17 (95%: "), "{text}");
    let estimate = json("count 27 --estimate --seed 1 --error 0.1 --json");
    assert!(
        estimate.get("count").is_none()
            && estimate["ln_low"].as_f64() < estimate["ln_high"].as_f64()
    );
    assert_eq!(ok("count 10 --estimate"), "exactly 724\n");
    // A few milliseconds of dives give an interval, and no time gives this one.
    let stopped = run("count 10 --estimate --error 0.00001 --dive --timeout 1.5");
    assert!(stopped.status == 3 && stopped.err.starts_with("seed: "), "{stopped:?}");
    assert!(stopped.out.starts_with("about ") && stopped.out.contains("(95%: "), "{stopped:?}");
}

#[test]
fn random_boards_are_distinct_and_say_how_uniform_they_are() {
    for (arguments, boards, method) in [
        ("8", 1, "exactly uniform"),
        ("6 --limit 9", 4, "exactly uniform"),
        ("50 --limit 4", 4, "nearly uniform"),
        ("3", 0, "no solutions"),
    ] {
        let ran = run(&format!("solve {arguments} --random --seed 2 --format columns"));
        assert!(
            ran.status == 0
                && ran.out.lines().unique().count() == boards
                && ran.err.starts_with(method),
            "{ran:?}"
        );
    }
}

#[test]
fn a_heat_map_counts_each_square() {
    let csv = ok("count 8 --by-square --format csv");
    assert!(csv.starts_with("4,8,16,18,18,16,8,4\n") && csv.lines().count() == 8);
    let ran = run("count 8 --by-square --queen b4 --queen d5");
    assert!(
        ran.err.ends_with("every solution: e8 d5 b4\nnumber of squares in no solution: 51\n"),
        "{ran:?}"
    );
    let shares = ok("count 30 --by-square --estimate --error 0.2 --seed 1 --format csv");
    for row in shares.lines() {
        assert!(
            (row.split(',').map(|share| share.parse::<f64>().unwrap()).sum::<f64>() - 1.0).abs()
                < 0.01
        );
    }
    roxmltree::Document::parse(&ok("count 8 --by-square --format svg")).unwrap();
}

#[test]
fn several_problems_get_an_estimate_each() {
    let csv = ok("count 8 27 --estimate --error 0.1 --seed 1 --format csv");
    let [header, small, large] = csv.lines().collect_vec()[..] else { panic!("{csv}") };
    assert_eq!(header, "problem,n,estimate,ln,ln_low,ln_high,dives,time (s)");
    assert!(small.starts_with("8,8,exactly 92,4.5218,"), "{small}");
    let alone = ok("count 27 --estimate --error 0.1 --seed 1");
    assert!(large.starts_with(&format!("27,27,{},", alone.trim())), "{large}");
    let lines = ok("count 26..27 --estimate --error 0.1 --seed 1 --json");
    assert!(lines.matches("\"ln_low\"").count() == 2 && !lines.contains("\"count\""), "{lines}");
    let hurried = run("count 8 400 --estimate --seed 1 --timeout 0.3");
    assert!(hurried.status == 3 && hurried.out.contains("unfinished"), "{hurried:?}");
}

#[test]
fn a_slow_count_gets_the_tip_to_estimate_once_and_only_where_it_applies() {
    for (arguments, tips) in [
        ("18", 0),
        ("22", 1),
        ("22..24", 1),
        ("22 --unique", 0),
        ("22 --shard 0/2", 0),
        ("22 --engine join", 1),
        ("40", 1),
        ("40 --estimate", 0),
    ] {
        let said = run(&format!("count {arguments} --timeout 0.02")).err;
        assert_eq!(
            ["tip: ", "tip: --estimate"].map(|tip| said.matches(tip).count()),
            [tips; 2],
            "{said}"
        );
    }
}

#[test]
fn a_plot_of_counts_is_logarithmic_and_has_no_panel_of_sizes() {
    let svg = ok("count 4..12 --format svg");
    let plot = roxmltree::Document::parse(&svg).unwrap();
    let first_panel = plot.descendants().find(|node| node.has_tag_name("g")).unwrap();
    assert_eq!(first_panel.first_element_child().unwrap().text(), Some("count (log scale)"));
    let bar = |size: &str| {
        let is_name = |node: &roxmltree::Node| node.attribute("text-anchor").is_some();
        let name = first_panel.children().filter(is_name).find(|node| node.text() == Some(size));
        name.unwrap()
            .next_sibling_element()
            .unwrap()
            .attribute("width")
            .unwrap()
            .parse::<f64>()
            .unwrap()
    };
    for (size, solutions) in [("4", 2.0_f64), ("5", 10.0), ("8", 92.0)] {
        assert!((bar(size) / bar("12") - solutions.log(14_200.0)).abs() < 0.001, "{size}");
    }
    assert!(!svg.contains(">n</text>"));
}

#[test]
fn a_sample_that_cannot_be_held_is_refused_before_it_is_drawn() {
    let ran = crate::run("solve 2000 --random --limit 1000000 --format columns --timeout 60");
    assert!(ran.status == 2 && ran.err.contains("512 MiB"), "{ran:?}");
    assert_eq!(
        crate::ok("solve 6 --random --limit 1000000000 --format columns").lines().count(),
        4
    );
}

#[test]
fn an_estimate_by_square_that_ends_exactly_counts_only_once() {
    let counted = |flags: &str| {
        let ran = crate::run(&format!("count 10 --queen 0,3 --by-square --json --stats {flags}"));
        let line: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        (line["count"].clone(), line["stats"]["models"].as_u64().unwrap())
    };
    assert_eq!(counted("--estimate --seed 1"), counted(""));
}
