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
    expect("28", "2564269152506723832", 0, "colorsplit-nqueens");
    expect("28", "2349079671541225280", 1, "wrong");
    expect("29", "28898919943828158328", 3, "unverified");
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
    let right = expect("4 --one --format svg", "1 3 0 2", 0, "right").out;
    assert_eq!(right.matches("href=\"#queen\"").count(), 4);
    assert_eq!(expect("4 --format svg", "2", 0, "there is no picture").out, "");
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
    let one = r#"".Q..","...Q","Q...","..Q.""#;
    let other = r#""..Q.","Q...","...Q",".Q..""#;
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

#[test]
fn data_that_no_form_accounts_for_is_never_right() {
    let both = "1 3 0 2\n2 0 3 1\n";
    for (size, answer) in [
        ("4", "Expected: [[1,3,0,2],[2,0,3,1]]\nReceived: []".into()),
        ("4", "Right: [[1,3,0,2],[2,0,3,1]]\nMine: []".into()),
        ("4", format!("{both}Solution 3: 0 1 None None")),
        ("4", format!("{both}then 7 more")),
        ("4", format!("{both}and a queen on b4")),
        ("4", "b4 d3 a2 c1\nc4 a3 d2 b1\ne4 e3 e2 e1".into()),
        ("4", format!("{both}Solution 3: a5 b7 c9 d0")),
        ("4", format!("{both}.K..")),
        ("4", format!("{both}Total: -2")),
        ("4", format!("{both}I got 4 solutions")),
        ("4", format!("{both}\nT F F F\nF T F F\nF F T F\nF F F T")),
        ("4", "..Q.\nQ...\n...Q\n.Q..\n(2,0) (0,1) (3,2) (1,3)".into()),
        ("4", "..Q.\nQ...\n...Q\n.Q..\n1 3 0 2".into()),
        ("4", ".Q.. ..Q.\n...Q Q...\nQ... ...Q\n..Q. .Q..".into()),
        ("8", "There are not 92 solutions".into()),
        ("8", "Wrong, 92 solutions".into()),
        ("8", "got 90, want 92".into()),
        ("8", r#"{"n":9,"count":92}"#.into()),
        ("8", "Unique solutions: 12".into()),
    ] {
        expect(size, &answer, 2, "standard input: ");
    }
    expect("4", &format!("{both}Unexpected board: 0 1 2 3"), 1, "1 invalid board");
    for wrong in [
        "Solutions for 4 queens is: 4",
        "// total 4",
        "Solution does not exist",
        "*---\n-*--\n--*-\n---*",
    ] {
        expect("4", &format!("{both}{wrong}"), 1, "wrong");
    }
    for right in [
        "Time: 0.01 s",
        "Elapsed: 0:00:00.002345",
        "Done. 2 solutions.",
        "Enter the number of queens: Total solutions: 2",
    ] {
        expect("4", &format!("{both}{right}"), 0, "right");
    }
    expect("4", "[1] 1 3 0 2\n[1] 2 0 3 1", 0, "right");
    expect("4 --partial", "[ ][Q][ ][ ]\n[ ][ ][ ][Q]\n[Q][ ][ ][ ]\n[ ][ ][Q][ ]", 0, "1 valid");
    expect("8", "Total: 92, unique: 13", 1, "13 symmetry classes");
    expect("4", "..Q.\nQ...\n...Q\n.Q..\n(0,2) (1,0) (2,3) (3,1)", 1, "1 missing");
    expect("8", &ok("encode 8"), 2, "nqueens audit");
    let latin1 = crate::run_with("check 4", &b"L\xf6sung 1: 1 3 0 2\n2 0 \xb3 1"[..]);
    assert!(
        latin1.status == 2 && latin1.err.contains("line 2: a byte here is not UTF-8"),
        "{latin1:?}"
    );
}

#[test]
fn a_number_is_an_ordinal_only_in_a_complete_series() {
    let both = "1 3 0 2\n2 0 3 1\n";
    for guess in [
        format!("I found 0 solutions\n{both}"),
        format!("My tally came to 1\n{both}"),
        format!("{both}The possibilities were 4"),
        format!("{both}Total != 2 + 1"),
        "Try 1: 1 3 0 2\nTry 3: 2 0 3 1".into(),
    ] {
        expect("4", &guess, 2, "no form accounts for");
    }
    expect("4", "Try 0: 1 3 0 2\nTry 1: 2 0 3 1", 0, "none is missing");
    expect("4", &format!("Solving with Minisat22 and cadical153\n{both}"), 0, "none is missing");
    expect("4", "Got 2 solution(s).", 0, "2 solutions");
}

#[test]
fn only_what_stands_in_the_answers_form_is_an_invalid_board() {
    let grids = ok("solve 4");
    for doubtful in [
        format!("visited: [0, 1, 1, 2, 5]\n{grids}"),
        format!("Initial state: [0, 0, 0, 0]\n{grids}"),
        "0,1,3,0,2\n1,2,0,3,1\n".into(),
        "0,1,2,3\n1,3,0,2\n2,0,3,1\n".into(),
        "0 1 1 3 2 0 3 2\n0 2 1 0 2 3 3 1\n".into(),
    ] {
        expect("4", &doubtful, 2, "line 1");
    }
    let model = "[-1, 2, -3, -4, -5, -6, -7, 8, 9, -10, -11, -12, -13, -14, 15, -16]";
    expect("4 --partial", model, 2, "nqueens decode");
    expect("4 --partial", "2 8 9 15", 2, "nqueens decode");
}

#[test]
fn a_boxed_row_or_board_with_no_queen_is_not_passed_over() {
    let border = "+---+---+---+---+\n";
    let row = |queen: usize| {
        let cells = (0..4).map(|column| if column == queen { " Q " } else { "   " });
        format!("|{}|\n{border}", cells.format("|"))
    };
    let board =
        |queens: &[usize]| format!("{border}{}\n", queens.iter().map(|&it| row(it)).join(""));
    let both = board(&[1, 3, 0, 2]) + &board(&[2, 0, 3, 1]);
    expect("4", &both, 0, "none is missing");
    expect("4", &(both + &board(&[9; 4])), 1, "row 0 has no queen");
    expect("4 --partial", &board(&[1, 9, 0, 2]), 1, "row 1 has no queen");
}

#[test]
fn a_queen_may_have_a_line_or_a_name_of_its_own() {
    for queen in [
        "row R -> col C\n",
        "Row R, Column C\n",
        "Queen R: column C\n",
        "Queen at (R, C)\n",
        "Queen R: (R, C)\n",
        "column C, row R\n",
        "Q_R = C\n",
        "q[R] = C\n",
        "q-R = C\n",
        "xR=C ",
    ] {
        let board = |columns: [u32; 4]| {
            let place = |(row, column): (u32, u32)| {
                let numbered = queen.replace("Row", "row").replace("Col", "col");
                numbered.replace('R', &row.to_string()).replace('C', &column.to_string())
            };
            (1..).zip(columns).map(place).join("") + "\n"
        };
        let both = board([2, 4, 1, 3]) + &board([3, 1, 4, 2]);
        expect("4 --origin 1", &both, 0, "none is missing");
        expect("4 --origin 1 --one", &board([2, 4, 3, 1]), 1, "attack each other");
    }
    expect("4 --partial", "x0=1 x1=3 x2=0", 2, "do not make a board of 4");
    for names in ["x0=1 x1=3 x2=0 x2=2", "x0=1 x1=3 x-2=0 x3=2", "x0=1\nx1=3\ny2=0\nx3=2"] {
        expect("4 --partial", names, 2, "do not make a board of 4");
    }
}

#[test]
fn one_needs_a_board_or_a_true_none() {
    expect("4 --one", "2 0 3 1", 0, "1 valid board");
    expect("3 --one", "No solution exists", 0, "no solutions");
    for nothing in ["", "[]", "No solution exists"] {
        expect("4 --one", nothing, 1, "wrong");
    }
    expect("4 --one", "2 0 1 3", 1, "invalid");
    expect("4 --partial", "", 0, "--one");
    assert!(!expect("3 --partial", "", 0, "right").err.contains("--one"));
}

#[test]
fn the_suggested_pattern_settles_an_answer_with_a_log() {
    let answer =
        "nodes visited: 17\n[12:30] restart 3 of them\n1 3 0 2\nnodes visited: 40\n2 0 3 1\n";
    let refusal = expect("4", answer, 2, "--ignore").err;
    let flag = &refusal[refusal.rfind("--ignore").unwrap()..];
    expect(&format!("4 {}", flag.trim()), answer, 0, "ignored 3 lines");
    expect("4 --ignore ^nodes --ignore restart", answer, 0, "ignored 3 lines");
    expect("4 --ignore '^n|restart|^2'", answer, 1, "1 missing");
    expect("4 --ignore '('", answer, 2, "not a regular expression");
}

#[test]
fn the_verdict_says_what_was_read() {
    expect("8", &(ok("solve 8") + "Total: 92"), 0, "read: 92 boards as grids, and a total\n");
    expect("8 --unique", "Q(8) = 92\nUnique solutions: 12", 0, "12 solution classes");
    expect("8", &ok("count 8 --json --stats"), 0, "read: a count");
    expect("4", "a1 b2 c3 d4", 1, "the queens at d4 and c3 attack");
}

#[test]
fn constraint_solvers_are_read() {
    let clingo = "clingo version 5.4.1\nReading from q4.lp\nSolving...\nAnswer: 1\nq(1,2) q(2,4) q(3,1) q(4,3)\nAnswer: 2\nq(2,1) q(1,3) q(3,4) q(4,2)\nSATISFIABLE\n\nModels       : 2\nCalls        : 1\nTime         : 0.002s (Solving: 0.00s 1st Model: 0.00s Unsat: 0.00s)\nCPU Time     : 0.002s\n";
    let minizinc =
        "q = [2, 4, 1, 3];\n----------\nq = array1d(1..4, [3, 1, 4, 2]);\n----------\n==========\n";
    for answer in [clingo, minizinc] {
        expect("4 --origin 1", answer, 0, "2 valid boards");
        expect("4", answer, 1, "--origin 1");
    }
    expect("3", "=====UNSATISFIABLE=====", 0, "no solutions");
    expect("4", "UNSATISFIABLE\nModels : 0", 1, "2 missing");
    expect("3", "=====UNKNOWN=====", 3, "gave up");
}

#[test]
fn a_stated_form_is_the_only_one_taken() {
    let forms = ["board", "leetcode", "columns", "jsonl", "count"];
    for written in forms {
        let answer = ok(&if written == "count" {
            "count 6".into()
        } else {
            format!("solve 6 --format {written}")
        });
        for form in forms {
            expect(&format!("6 --as {form}"), &answer, if form == written { 0 } else { 2 }, "");
        }
        expect(&format!("6 --as {written}"), &format!("Here:\n{answer}"), 2, "line 1");
    }
}

#[test]
fn several_files_get_a_row_each_and_the_worst_status() {
    let folder = tempfile::tempdir().unwrap();
    let script = "mkdir d; echo 2 > d/a; echo '[[' > d/b; echo '? 7 ?' > d/c; echo 0 1 3 2 > d/d
        for files in 'd/a d/a' 'd/a d/b' 'd/b d/c missing' d; do nqueens check 4 $files > table; echo $?; done; wc -l < table
        nqueens check 4 d --json";
    let ran = shell(folder.path(), script);
    let lines = ran.out.lines().collect_vec();
    assert_eq!(lines[..5], ["0", "3", "2", "1", "5"], "{ran:?}");
    let objects: Vec<serde_json::Value> =
        lines[5..].iter().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!(
        objects.iter().map(|it| it["verdict"].as_str().unwrap()).join(" "),
        "right unverified unreadable wrong"
    );
    assert_eq!(objects[3]["file"], "d/d");
    assert_eq!(objects[3]["faults"][0]["breach"]["attack"].to_string(), "[[0,0],[1,1]]");
}

#[test]
fn the_first_releases_pictures_are_still_read() {
    for picture in [
        include_str!("../../fixtures/pictures/two-boards-0.1.svg"),
        include_str!("../../fixtures/pictures/two-boards-0.1.tex"),
    ] {
        expect("5 --queen 0,1 --block 0,0", picture, 0, "none is missing");
    }
}

const GRIDS: &str = ". Q . .\n. . . Q\nQ . . .\n. . Q .\n\n. . Q .\nQ . . .\n. . . Q\n. Q . .\n";
const COLUMNS: &str = "1 3 0 2\n2 0 3 1\n";

/// Expects a refusal that suggests `flag` first, and gives the status with its flags pasted.
#[track_caller]
fn status_as_suggested(arguments: &str, answer: &str, flag: &str) -> i32 {
    let refusal = expect(arguments, answer, 2, &format!(", add {flag} ")).err;
    let flags = refusal.rsplit_once(", add ").unwrap().1;
    run_with(&format!("check {arguments} {flags}"), answer).status
}

#[test]
fn a_refusal_suggests_the_flags_that_settle_it() {
    let bits = GRIDS.replace('.', "0").replace('Q', "1");
    let (first, first_bits) = (&GRIDS[..33], &bits[..33]);
    for (arguments, answer, flag, status) in [
        ("4", format!("Board size? {GRIDS}"), "--strip", 0),
        ("4", format!("Größe (1-9)?{}", GRIDS.replace(' ', "")), "--strip", 0),
        (
            "4",
            format!("Size? {}", GRIDS.replace(". Q . .\n. . . Q", ". Q . .\n. . Q .")),
            "--strip",
            1,
        ),
        ("8", "n: 92".into(), "--strip", 0),
        ("1", "Enter n: 1".into(), "--strip", 0),
        ("4", format!("Enter n (1-12): {COLUMNS}"), "--strip", 0),
        ("4", "Enter n (2-12): 99".into(), "--strip", 1),
        ("4", format!("{COLUMNS}共有3种解法"), "--total", 1),
        ("2", "共有2种解法".into(), "--total", 1),
        ("2", "None".into(), "--none", 0),
        ("2", "-1".into(), "--none", 0),
        ("3", "-1".into(), "--none", 0),
        ("3", "Enter n: ".into(), "--strip", 0),
        ("4", " 1  1 3 0 2\n 2  2 0 3 1\n".into(), "--strip", 0),
        ("4", format!("{COLUMNS}Placements discovered: 3"), "--total", 1),
        ("4 --one", "1 3 0 2\nPlacements discovered: 2".into(), "--total", 0),
        ("12", "Lösungen： 14,200".into(), "--total", 0),
        ("8", "92 placements work".into(), "--total", 0),
        ("4", format!("step 1\nstep 7\n{COLUMNS}tally 3"), "--total", 1),
        ("3 --one", "How many? It can't be done.".into(), "--none", 0),
        ("4 --one", "Impossible".into(), "--none", 1),
        ("3 --one", "False\n0 0 0\n0 0 0\n0 0 0\n".into(), "--none", 0),
        ("4 --one", format!("{first_bits}{first}"), "--ignore", 0),
        ("4", COLUMNS.replace(' ', "\n"), "--as", 0),
        ("4", COLUMNS.replace('\n', " "), "--as", 0),
    ] {
        assert_eq!(status_as_suggested(arguments, &answer, flag), status, "{answer}");
    }
}

#[test]
fn what_has_an_honest_reading_is_not_convicted() {
    let empty = ". . . .\n".repeat(4);
    let compact = GRIDS.replace(' ', "");
    for (arguments, answer, cause) in [
        ("4", format!("{empty}\n{GRIDS}"), "board with no queen"),
        ("4", format!("{GRIDS}\nFinal board:\n{empty}"), "board with no queen"),
        ("3 --one", "No solution\n[-1, -1, -1]".into(), "board with no queen"),
        ("1", "Solution:\n0".into(), "column or a false count"),
        ("4", format!("{GRIDS}\n{compact}"), "another style"),
        ("4", format!("{GRIDS}\n{}", GRIDS.replace('.', "-")), "another style"),
        ("4", format!("Backtracking:\n{COLUMNS}Bit masks:\n{COLUMNS}"), "second list"),
        ("4", format!("Solutions:\n{COLUMNS}Solutions:\n{COLUMNS}"), "second list"),
        ("4 --one", "By search:\n1 3 0 2\nBy SAT:\n1 3 0 2".into(), "second list"),
        ("4", format!("{GRIDS}\n0 1 2 3"), "or no board at all"),
        ("4", "Start: 0 1 2 3\nTotal: 2".into(), "or no board at all"),
        ("4 --partial", "0 1 2\n1 2 3\n1 3 0 2".into(), "or no board at all"),
    ] {
        expect(arguments, &answer, 2, cause);
    }
    for arguments in ["1 --one", "1 --one --origin 1"] {
        for answer in ["1", "Solution:\n1", "Solution 1:\n1\nTotal solutions: 1"] {
            expect(arguments, answer, 0, "1 valid board");
        }
    }
    expect("1", "0\nTotal solutions: 1", 0, "1 valid board");
    expect("4", &format!("{COLUMNS}The number of solutions is3"), 1, "the count is 3");
    assert!(!expect("4", &format!("{COLUMNS}Total: -2"), 2, "`-2`").err.contains("--ignore"));
    expect("1 --block 0,0", "0", 0, "no solutions");
    expect("4 --one", &empty, 1, "row 0 has no queen");
    expect("4", &format!("Solutions:\n{GRIDS}\n{GRIDS}"), 1, "2 repeated boards");
    expect("4", "Solution 1: 1 3 0 2\nSolution 2: 2 0 3 1\nSolution 3: 1 3 0 2", 1, "1 repeated");
}

#[test]
fn a_stated_total_is_always_judged_and_never_optional() {
    let total = r"--total 'sum ([\d,]+)'";
    for (flags, answer, status, words) in [
        ("", "the sum 2 of 17 tries", 0, "2 solutions"),
        ("", "sum 2\nsum 3", 1, "the count is 3"),
        ("", "sum 2\nTotal: 3", 1, "the count is 3"),
        ("--partial", "1 3 0 2\nsum 1", 1, "the count is 1"),
        ("--one", "1 3 0 2\nsum 2", 0, "1 valid board"),
        ("--one", "sum 2", 1, "no board is given"),
        ("--ignore sum", "1 3 0 2\n2 0 3 1\nsum 3", 1, "the count is 3"),
        ("--as columns", "sum 2", 1, "2 missing"),
        ("--as count", "sum 2", 0, "2 solutions"),
        ("", COLUMNS, 2, "no line matches"),
        ("", "sum 2,5", 2, "line 1: the total `2,5` is not a whole number"),
    ] {
        expect(&format!("4 {total} {flags}"), answer, status, words);
    }
    expect(&format!("3 {total} --none nope"), "nope", 0, "no solutions");
    expect("4 --none nope", &format!("{COLUMNS}nope"), 1, "the count is 0");
    expect("4 --total sum", "sum 2", 2, "needs brackets");
}

#[test]
fn patterns_and_messages_see_a_line_as_it_was_written() {
    expect("4 --ignore '^Nodes： 17…'", &format!("Nodes： 17…\n{COLUMNS}"), 0, "ignored 1 line");
    for pattern in ["^nodes", r"^\x1b\[31m"] {
        let coloured = format!("\x1b[31mnodes 17\x1b[0m\r\n{COLUMNS}");
        expect(&format!("4 --ignore '{pattern}'"), &coloured, 0, "ignored 1 line");
    }
    expect("4", &format!("{COLUMNS}tries=[all]  17,ok…"), 2, "`tries=[all]  17,ok…`");
    expect("4", &format!("{COLUMNS}…Z"), 2, "`…Z`");
    assert!(ok("check --help").contains("ASCII"));
}

#[test]
fn bare_numbers_may_be_laid_out_in_any_way() {
    for answer in ["1\n3\n0\n2\n2 0 3 1", "[1, 3, 0], [2, 2, 0, 3, 1]", "1;3.0;'0';2e0|2\t0\t3\t1"]
    {
        expect("4 --as numbers", answer, 0, "none is missing");
    }
    expect("4 --as numbers", "1 3 0 2 0 1 2 3", 1, "1 invalid board");
    expect("4 --as numbers", "1 3 0 2\n2 0 3 1\n2", 2, "line 3: the last board");
    expect("4 --as numbers", "1 3 0 2.5", 2, "`2.5` is not a whole number");
    expect("3 --as numbers", "", 0, "no solutions");
}

#[test]
fn an_extra_empty_box_is_never_right() {
    for (top, row, bottom) in [
        ("+---+---+---+---+", "|   |   |   |   |", "+---+---+---+---+"),
        ("+----+", "|    |", "+----+"),
        ("┌────────┐", "│        │", "└────────┘"),
        ("╔═╦═╦═╦═╗", "║.║.║.║.║", "╚═╩═╩═╩═╝"),
        ("", "| | | | |", ""),
        ("", "[ ][ ][ ][ ]", ""),
        ("", "|_|_|_|_|", ""),
    ] {
        let answer = format!("{GRIDS}\n{top}\n{}{bottom}\n", format!("{row}\n").repeat(4));
        assert_ne!(run_with("check 4", answer).status, 0, "{row}");
    }
}

#[test]
fn a_long_list_is_read_as_a_short_one_is() {
    let columns = ok("solve 12 --format columns");
    let boards = columns.lines().map(|line| line.split(' ').collect_vec()).collect_vec();
    let list = |board: &Vec<&str>| format!("[{}]", board.join(", "));
    let pairs =
        |board: &Vec<&str>| (0..).zip(board).map(|(row, at)| format!("({row},{at})")).join("\n");
    let objects =
        (1..).zip(&boards).map(|(number, it)| format!("\"Solution {number}\": {}", list(it)));
    for answer in [
        format!("[{}]", boards.iter().map(list).format(", ")),
        format!("[\n{}\n]", boards.iter().map(list).format(",\n")),
        boards.iter().map(list).join(" "),
        format!("{{{}}}", objects.format(", ")),
        format!("[{}]", ok("solve 12 --json").lines().format(",")),
        boards.iter().map(pairs).join("\n"),
        ok("solve 12").replace("\n\n", "\n"),
        ok("solve 12 --format leetcode"),
    ] {
        let ran = run_with("check 12", answer.clone());
        assert!(ran.status == 0 && ran.err.contains("14200 valid"), "{}: {ran:?}", &answer[..80]);
    }
    let abridged = format!("[{}, ...]", boards.iter().map(list).format(", "));
    assert_eq!(run_with("check 12", abridged).status, 3);
}
