//! `check`: answers as people paste them, and the mistakes that they make.

use crate::{Ran, ok, run_with, shell};
use itertools::Itertools;

#[track_caller]
fn expect(arguments: &str, answer: &str, status: i32, words: &str) -> Ran {
    let ran = run_with(&format!("check {arguments}"), answer);
    assert!(ran.status == status && ran.err.contains(words), "{answer}\n{ran:?}");
    ran
}

#[test]
fn every_way_to_write_the_four_queens_is_accepted() {
    let answers = include_str!("../../fixtures/four-queens-answers.txt");
    for answer in answers.split("\n%\n") {
        expect("4", answer, 0, "2 valid boards, and none is missing");
        expect("4", &answer.replace('\n', "\r\n"), 0, "2 valid boards");
        expect("4 --block 0,1", answer, 1, "wrong: 1 invalid board");
    }
}

#[test]
fn our_own_formats_are_accepted() {
    for format in ["board", "leetcode", "columns", "jsonl", "unicode", "svg", "tikz"] {
        for problem in ["0", "1", "2", "8", "8 --unique", "8 --queen b4 --block 0,0"] {
            expect(problem, &ok(&format!("solve {problem} --format {format}")), 0, "right");
        }
        expect(
            "120 --partial",
            &ok(&format!("solve 120 --limit 2 --format {format}")),
            0,
            "2 valid boards",
        );
    }
    expect("8", &ok("count 8 --json"), 0, "92 solutions");
}

#[test]
fn each_fault_is_named() {
    let ran = expect(
        "6",
        "1 3 5 0 2 4\n0 1 2 3 4 5\n1 3 5 0 2 4\n2 5 1 4 0 3\n1 3 5\n",
        1,
        "wrong: 2 invalid boards, 1 repeated board, 2 missing of 4 solutions",
    );
    for line in [
        "invalid: board 2 (line 2), 0 1 2 3 4 5: the queens at 0,0 and 1,1 attack each other",
        "invalid: board 5 (line 5), 1 3 5: it has 3 rows, not 6",
        "repeated: board 3 (line 3), 1 3 5 0 2 4: the same board as board 1",
        "missing: 3 0 4 1 5 2\nmissing: 4 2 0 5 3 1",
    ] {
        assert!(ran.err.contains(line), "{}", ran.err);
    }
    expect(
        "4",
        r#"[[".Q..","...Q","Q...","..Q."],[".Q..","...Q","Q...","..Q."]]"#,
        1,
        "1 repeated board",
    );
    expect("4 --partial", ".Q..\n...Q\nQ..\n..Q.\n", 1, "row 2 has 3 squares");
    expect("4 --partial", "[1, 3, 0, -1]", 1, "3,-1 is off the board");
    expect("4", "1 3 0 2\n2 0 3 1\nTotal: 3\n", 1, "the count is 3");
    expect("8 --show 2", "[]", 1, "missing: 90 not named");
    expect("50", &ok("solve 50 --limit 1 --format columns"), 1, "at least 1 solution missing");
}

#[test]
fn partial_allows_missing_boards_only() {
    expect("4 --partial", "", 0, "0 valid boards");
    expect("4 --partial", "1 3 0 2", 0, "not checked");
    expect("4 --partial", "1 3 0 2\n1 3 0 2", 1, "repeated");
    expect("4", "", 1, "2 missing");
}

#[test]
fn the_smallest_boards() {
    for answer in ["[[]]", "\n", "1"] {
        expect("0", answer, 0, "right");
    }
    for answer in
        [r#"[["Q"]]"#, "Q", "[[0]]", "0\n", "1\n", "[[[1]]]", "Solution 1:\nQ\n", "[(0, 0)]"]
    {
        expect("1", answer, 0, "right");
    }
    for answer in ["[]", "", "0", "No solutions.", "Output: []"] {
        expect("2", answer, 0, "right");
    }
    for (size, answer) in [("0", "[]"), ("0", "0"), ("1", "[]"), ("1", "2"), ("2", "[[]]")] {
        expect(size, answer, 1, "wrong");
    }
}

#[test]
fn counts() {
    for answer in [
        "92",
        "8\n92\n",
        "Total solutions: 92",
        "Found 92 solutions for n = 8.",
        "Input: n = 8\nOutput: 92",
        "The answer is 92.",
        "Number of solutions for an 8 x 8 board: 92",
        "92 (0.3 seconds)",
        "Total solutions: 92, time: 3 ms",
        "N = 8, count = 92, time = 0.01 s",
        "Total: 3 ms, solutions: 92, unique solutions: 12",
        r#"{"found": true, "count": 92}"#,
    ] {
        expect("8", answer, 0, "92 solutions");
        expect("8", &answer.replace("92", "91"), 1, "the count is 91");
    }
    expect("12", "14,200", 0, "14200 solutions");
    expect("27", "234907967154122528", 0, "OEIS A000170");
    expect("28", "2349079671541225280", 3, "unverified");
}

#[test]
fn no_count_is_passed_over_for_another() {
    for answer in [
        "Your answer: 91\nCorrect answer: 92",
        "Your answer: 91, correct answer: 92",
        "Found 91 solutions\nKnown total: 92",
        "Bitmask: 92 solutions, backtracking: 91 solutions",
        "n=8: 92 solutions\nn=9: 352 solutions",
        "{\"count\": 91}\n{\"count\": 92}",
        "91\nTotal: 92",
    ] {
        expect("8", answer, 2, "is a second count");
    }
    expect("8", "Found 92 solutions\nTotal: 92", 0, "92 solutions");
    expect("4", "Found 3 solutions\n1 3 0 2\n2 0 3 1\nTotal: 2", 1, "the count is 3");
    expect("4", "Found 1 solution\n1 3 0 2\n2 0 3 1", 1, "the count is 1");
    expect("6 --partial", "The first 1 solutions:\n1 3 5 0 2 4\nTotal: 4", 0, "1 valid board");
    for (size, answer) in [("1", "True"), ("2", "False"), ("2", "Result: false")] {
        expect(size, answer, 2, "no board and no count");
    }
}

#[test]
fn known_mistakes_are_explained() {
    for (size, count) in [(4, 7), (5, 23), (6, 83)] {
        for slope in [1, -1] {
            let one_way = |board: &Vec<i32>| {
                (0..).zip(board).map(|(row, column)| row + slope * column).all_unique()
            };
            let boards = (0..size).permutations(size as usize).filter(one_way).collect_vec();
            let hint = format!("exactly the {count} boards found when one diagonal direction");
            expect(&size.to_string(), &format!("{boards:?}"), 1, &hint);
        }
        expect(&size.to_string(), &count.to_string(), 1, "one diagonal direction");
    }
    for (arguments, answer, hint) in [
        ("4", "[[2,4,1,3],[3,1,4,2]]", "columns are counted from 1"),
        ("4", "[(1,2),(2,4),(3,1),(4,3)]", "rows and columns are counted from 1"),
        ("4", "[[],[]]", "not a copy"),
        ("5", "1 3 0 2\n2 0 3 1", "for n = 4"),
        ("4 --queen 0,1", "2 0 3 1", "swapped"),
        ("8", &ok("solve 8 --unique"), "--unique accepts"),
        ("6", "1 3 5 0 2 4\n2 5 1 4 0 3", "left half"),
        ("8", "40320", "diagonals are not checked"),
        ("8", "5242", "neighbouring row"),
        ("8", "12", "count as one"),
        ("8", "96", "8 boards"),
        ("8", "46", "half of the first row"),
        ("8", "352", "9 rows"),
    ] {
        expect(arguments, answer, 1, hint);
    }
    assert!(!expect("8", "93", 1, "wrong").err.contains("hint"));
}

#[test]
fn the_first_conflict_is_drawn() {
    assert_eq!(expect("4", "0 1 3 2", 1, "Q...  <- 0,0\n.Q..  <- 1,1").out, "");
    let svg = expect("4 --format svg", "0 1 3 2", 1, "attack").out;
    roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(svg.matches("href=\"#mark\"").count(), 2);
    assert!(
        expect("4 --format tikz", "0 1 3 2", 1, "attack").out.contains("\\piece\\conflict{1}{1}")
    );
}

#[test]
fn what_cannot_be_read_is_never_passed_over() {
    expect("4 --partial", "1 3 0 2\n2 0 E 1\n", 2, "line 2: `E`");
    expect("4 --partial", ".Q..\n...Z\nQ...\n..Q.\n", 2, "line 2: `...Z`");
    expect("4 --partial", "[[1, 3, None, 2]]", 2, "`None`");
    expect("4 --partial", "1 3 0 2\n2 None None 1", 2, "line 2: `None`");
    expect("4 --partial", "1 3 0 2\nSolution 2: 2 0 3", 1, "3 rows");
    expect("4 --partial", "Segmentation fault", 2, "no board");
    expect("4 --partial", r#"{"error": "failed"}"#, 2, "no board");
    expect("4 --partial", "[[1,3,0,2],\n[2,0", 3, "cut off");
    expect("4", "[\n[1,3,0,2],\n... 1 more item\n]", 3, "`...` at line 3");
    expect("4", "[[1 3 0 2]\n ...\n [2 0 3 1]]", 3, "`...` at line 2");
    expect("4", &"[".repeat(100_000), 2, "nested");
}

#[test]
fn a_silent_source_times_out() {
    let folder = tempfile::tempdir().unwrap();
    for command in ["check", "decode"] {
        let script = format!("mkfifo {command}; nqueens {command} 8 --timeout 0.1 <> {command}");
        assert_eq!(shell(folder.path(), &script).status, 3);
    }
}

#[test]
fn a_test_reports_expected_answer_earns_no_credit() {
    let (one, other) = (r#"".Q..","...Q","Q...","..Q.""#, r#""..Q.","Q...","...Q",".Q..""#);
    let right = format!("[[{one}],[{other}]]");
    for (report, status) in [
        (format!("Output: []\nExpected: {right}\n"), 1),
        (format!("Wrong Answer\nInput\nn =\n4\nOutput\n[[{one}]]\nExpected\n{right}\n"), 1),
        ("Output: 3 Expected output: 2".into(), 1),
        (format!("Output: {right}\nExpected: {right}\n"), 0),
        (format!("Expected: {right}\nActual: []\n"), 2),
        (format!("[[{one},{other}]]"), 1),
    ] {
        assert_eq!(crate::run_with("check 4", report.clone()).status, status, "{report}");
    }
}
