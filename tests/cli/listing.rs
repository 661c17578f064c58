//! Long lists: written by the workers, sorted as a stream, and checked as one.

use crate::{ok, run_with, shell};
use itertools::Itertools;

const FORMATS: [&str; 5] = ["board", "leetcode", "columns", "jsonl", "unicode"];

#[test]
fn both_engines_write_the_same_sorted_text_in_every_format() {
    for format in FORMATS {
        for flags in
            ["10", "10 --unique", "11 --queen 0,2 --block 5,5", "11 --limit 1500", "3", "0"]
        {
            let solve = |engine: &str| {
                ok(&format!("solve {flags} --sort --format {format} --engine {engine}"))
            };
            assert!(solve("backtrack") == solve("sat"), "{flags} {format}");
        }
    }
}

#[test]
fn a_limit_cuts_a_block_of_boards_where_it_says() {
    let solve = |flags: &str| ok(&format!("solve 13 --engine backtrack --format columns {flags}"));
    let all = solve("");
    for limit in [1, 1259, 1261, 40_000] {
        assert!(solve(&format!("--limit {limit}")).lines().eq(all.lines().take(limit)), "{limit}");
    }
}

#[test]
fn a_native_share_lists_what_it_counts() {
    let share = |index: u32| {
        let flags = format!("13 --engine backtrack --shard {index}/3");
        let boards = ok(&format!("solve {flags} --format columns"));
        let counted = format!("share {index}/3: {}\n", boards.lines().count());
        assert_eq!(ok(&format!("count {flags}")), counted);
        boards
    };
    assert_eq!(run_with("check 13", (0..3).map(share).join("")).status, 0);
}

#[test]
fn a_list_too_long_to_hold_comes_sorted() {
    let ran = shell(
        ".".as_ref(),
        "nqueens solve 19 --engine backtrack --sort --format columns | head -2000",
    );
    let board = |line: &str| line.split(' ').map(|it| it.parse::<u32>().unwrap()).collect_vec();
    assert!(ran.out.lines().count() == 2000 && ran.out.lines().map(board).is_sorted());
    assert!(ran.out.starts_with(&ok("solve 19 --sort --limit 3 --format columns")));
}

#[test]
fn a_long_list_s_missing_and_repeated_boards_are_named() {
    let boards = ok("solve 13 --engine backtrack --format columns");
    let mut boards = boards.lines().collect_vec();
    let lost = boards[70_000];
    boards[70_000] = boards[11];
    let ran = run_with("check 13", boards.join("\n") + "\n");
    assert_eq!(ran.status, 1);
    assert!(ran.err.contains("1 repeated board, 1 missing of 73712 solutions"), "{ran:?}");
    assert!(ran.err.contains(lost) && ran.err.contains("board 70001"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn check_holds_the_boards_of_a_list_and_not_its_text() {
    // The text has 77 MB.
    let script = "nqueens solve 14 --engine backtrack | (ulimit -d 75000; nqueens check 14 -j1)";
    let ran = shell(".".as_ref(), script);
    assert!(ran.status == 0 && ran.err.contains("365596 valid boards"), "{ran:?}");
}

#[cfg(target_os = "linux")]
#[test]
#[ignore = "needs script, for a terminal"]
fn a_slow_listing_gets_a_tip_on_a_terminal() {
    for (flags, tips) in [("16", 1), ("12", 0), ("16 --limit 9", 0), ("16 --engine sat", 0)] {
        let solve = format!("nqueens solve {flags} --timeout 0.1 > /dev/null");
        let said = shell(".".as_ref(), &format!("script -qc '{solve}' /dev/null")).out;
        assert_eq!(said.matches("tip: --engine backtrack").count(), tips, "{flags}: {said}");
        assert!(!shell(".".as_ref(), &solve).err.contains("tip"));
    }
}

#[test]
#[ignore = "needs script, for a terminal"]
fn an_endless_listing_says_so_first_on_a_terminal() {
    for (flags, is_endless) in [("100", true), ("100 --limit 2", false), ("8", false)] {
        let solve = format!("nqueens solve {flags} --format columns | head -1");
        let said = shell(".".as_ref(), &format!("script -qc '{solve}' /dev/null")).out;
        assert_eq!(said.starts_with("note: this list has no practical end"), is_endless, "{said}");
    }
}
