//! `check --run` and `audit --run`. The submissions are shell scripts around `nqueens` itself.

use crate::{Ran, shell};
use itertools::Itertools;

const RIGHT: &str = "nqueens solve $1 --format columns";
const FROM_ONE: &str = "nqueens solve $1 --format columns | tr 0-8 1-9";

/// Runs `script` beside a folder `class` of submissions, and checks that no temporary file is left.
fn in_class(submissions: &[(&str, &str)], script: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let [class, temporary] = ["class", "tmp"].map(|name| folder.path().join(name));
    std::fs::create_dir(&class).and(std::fs::create_dir(&temporary)).unwrap();
    for (name, text) in submissions {
        std::fs::write(class.join(name), text).unwrap();
    }
    let ran = shell(folder.path(), &format!("export TMPDIR=$PWD/tmp; {script}"));
    assert_eq!(std::fs::read_dir(temporary).unwrap().count(), 0);
    ran
}

fn verdicts(ran: &Ran) -> String {
    let lines =
        ran.out.lines().map(|line| serde_json::from_str::<serde_json::Value>(line).unwrap());
    lines.map(|run| format!("{}:{}", run["n"], run["verdict"].as_str().unwrap())).join(" ")
}

#[test]
fn one_program_gets_a_line_a_size_and_its_smallest_failure() {
    let ran = in_class(&[("a", FROM_ONE)], "nqueens check 2..5 --run 'sh class/a {n}'");
    assert_eq!(ran.status, 1);
    let (lines, failure) = ran.out.split_once("\n\n").unwrap();
    let words = lines.lines().map(|line| line.split_whitespace().take(2).join(" ")).join(", ");
    assert_eq!(words, "problem verdict, n=2 right, n=3 right, n=4 wrong, n=5 wrong");
    for part in ["smallest failing size is n=4", "invalid: board 1", "--origin 1", "Q"] {
        assert!(failure.contains(part), "{part}: {failure}");
    }
    let told = in_class(&[("a", FROM_ONE)], "nqueens check 2..5 --origin 1 --run 'sh class/a {n}'");
    assert!(told.status == 0 && !told.out.contains("failing"), "{told:?}");
    let drawn =
        in_class(&[("a", FROM_ONE)], "nqueens check 3..5 --run 'sh class/a {n}' --format svg");
    assert!(roxmltree::Document::parse(&drawn.out).is_ok() && drawn.err.contains("n=4"));
}

#[test]
fn a_crash_is_never_right_and_shows_the_end_of_standard_error() {
    let raises = "seq 100 >&2; printf '\\033[31mValueError: no\\007\\n' >&2; exit 1";
    let ran = in_class(&[("a", raises)], "nqueens check 3 --run 'sh class/a'");
    assert!(ran.status == 1 && ran.out.ends_with("  100\n  ValueError: no\n"), "{ran:?}");
    assert!(!ran.out.contains("  50\n"));
    for (ending, verdict) in
        [("exit 20", "3:right"), ("exit 2", "3:crash"), ("kill -9 $$", "3:crash")]
    {
        assert_eq!(
            verdicts(&in_class(&[("a", ending)], "nqueens check 3 --json --run 'sh class/a'")),
            verdict
        );
    }
}

#[test]
fn a_class_gets_one_table_on_any_number_of_threads() {
    let class = [("=a b;$(c) {n}", RIGHT), ("from-one", FROM_ONE), ("only-eight", "echo 92")];
    let mark = |flags: &str| {
        in_class(&class, &format!("nqueens check 7..8 --run 'sh {{file}} {{n}}' class {flags}"))
    };
    let table = mark("--format csv -j1");
    let rows = table.out.lines().collect_vec();
    assert_eq!(rows[..2], ["file,n=7,n=8,right,first fault", "class/=a b;$(c) {n},right,right,2,"]);
    assert!(
        rows[2].starts_with("class/from-one,wrong,wrong,0,\"n=7: invalid")
            && rows[2].contains("hint: ")
    );
    assert!(
        rows[3].starts_with("class/only-eight,wrong,right,1,") && rows[3].contains("has 8 rows")
    );
    assert_eq!((table.status, table.out), (1, mark("--format csv -j5").out));
    assert!(mark("--format markdown").out.contains(r"b;\$(c)"));
    assert!(mark("--format latex").out.contains(r"\{n\}"));
}

#[test]
fn a_table_of_plain_files_has_the_first_fault_and_its_hint() {
    let answers = [("a", "1 3 0 2\n2 0 3 1"), ("b", "2 4 1 3\n3 1 4 2")];
    let table = in_class(&answers, "nqueens check 4 class --format csv").out;
    assert!(
        table.starts_with("file,verdict,summary,first fault\n") && table.contains("--origin 1")
    );
}

#[test]
fn a_program_is_told_its_problem_in_each_way() {
    let class = [("stdin", "read n; nqueens count $n"), ("out", "echo 7; nqueens count $1 > $2")];
    for arguments in [
        "4..6 --run 'sh class/stdin'",
        "4..6 --run 'sh class/out {n} {out}'",
        "6..7 --queen 0,1 --unique --run 'nqueens solve {problem} --unique'",
        "suite --one --run 'nqueens solve {problem} --limit 1'",
    ] {
        let suite = "nqueens generate completion 9 --constraints 3 --seed 1 --instances 6 -o suite";
        let ran = in_class(&class, &format!("{suite}; nqueens check {arguments}"));
        assert!(ran.status == 0 && ran.out.matches("right").count() > 1, "{arguments}: {ran:?}");
    }
    // With no file, an empty answer must not pass for "no solutions".
    assert_eq!(
        verdicts(&in_class(&[], "nqueens check 3 --json --run 'true {out}'")),
        "3:unreadable"
    );
}

#[test]
fn encoders_are_audited_at_every_size() {
    let class = [("a", "nqueens encode $1 -o $2"), ("b", "nqueens encode 5 -o $2")];
    let ran = in_class(
        &class,
        "nqueens audit 4..5 --numbering open --json --run 'sh {file} {n} {out}' class",
    );
    assert_eq!((ran.status, verdicts(&ran).as_str()), (1, "4:right 5:right 4:wrong 5:right"));
}

#[test]
fn an_unruly_program_costs_only_its_own_cells() {
    let class = [
        ("1 floods", "[ $1 = 4 ] && exec yes; [ $1 = 6 ] && yes 4 | head -c 9000000; echo 10"),
        ("2 leaves a child", "sleep 60 & echo $! >> pids; nqueens count $1"),
        ("3 sleeps", "[ $1 = 5 ] && exec sleep 60; nqueens count $1"),
        ("4 waits for input", "read line || exit 1"),
    ];
    let script = "nqueens check 4..6 --timeout 3 -j4 --json --run 'sh {file} {n}' class
        sleep 0.2; for pid in $(cat pids); do grep -s '^State:.[^Z]' /proc/$pid/status >&2; done";
    let ran = in_class(&class, script);
    let expected = [
        "4:unreadable 5:right 6:unreadable",
        "4:right 5:right 6:right",
        "4:right 5:timeout 6:skipped",
        "4:crash 5:crash 6:crash",
    ];
    assert_eq!((verdicts(&ran), ran.err), (expected.join(" "), String::new()));
}

#[test]
fn a_command_that_cannot_mean_what_it_says_is_refused() {
    for (arguments, cause) in [
        ("--run 'sh {file}'", "no submission"),
        ("--run 'sh x' class", "needs {file}"),
        ("--run 'sh {file}' nobody", "cannot read the submission `nobody`"),
        ("--run 'no-such-program {n}'", "cannot run the program"),
        ("--run 'echo {n} | sh'", "no shell"),
        ("--run 'sh x {size}'", "use {n}"),
        ("--run 'sh -c \"sh {file}\"' class", "would misread the name `class/a; b`"),
        ("class", "needs --run"),
    ] {
        let ran = in_class(&[("a; b", RIGHT)], &format!("nqueens check 4..5 {arguments}"));
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {ran:?}");
    }
    let unrunnable = in_class(&[("a", RIGHT)], "cd class; nqueens check 4 --json --run {file} a");
    assert!(
        verdicts(&unrunnable) == "4:crash" && unrunnable.out.contains("`./a`"),
        "{unrunnable:?}"
    );
}

#[test]
#[ignore = "needs python3"]
fn the_manuals_wrapper_runs_a_leetcode_solution() {
    let manual = include_str!("../../docs/marking.md");
    let wrapper = manual.split("```python").nth(1).unwrap().split("```").next().unwrap();
    let solution = "class Solution:
    def solveNQueens(self, n: int) -> List[List[str]]:
        return [['.Q..', '...Q', 'Q...', '..Q.'], ['..Q.', 'Q...', '...Q', '.Q..']] if n == 4 else []";
    let check =
        "cd class; nqueens check 3..5 --as leetcode --json --run 'python3 wrap.py {file} {n}' a.py";
    let ran = in_class(&[("wrap.py", wrapper), ("a.py", solution)], check);
    assert_eq!(verdicts(&ran), "3:right 4:right 5:wrong");
}

#[test]
fn the_help_shows_the_size_placeholder() {
    for (line, example) in [
        ("check --help", "queens.py {n}"),
        ("check -h", "queens.py {n}"),
        ("audit --help", "{file} {n} {out}"),
        ("man", "{file} {n} {out}"),
    ] {
        let help = crate::ok(line).split_whitespace().join(" ");
        assert!(help.contains("{n} is the size") && help.contains(example), "{help}");
        assert!(!help.contains('\x1b'), "{help}");
    }
}

#[test]
fn output_is_captured_as_a_pipe_would() {
    for submission in [
        "echo 1 3 0 2; echo 2 0 3 1 > /dev/stdout",
        "echo 1 3 0 2 >> /dev/stdout; echo 2 0 3 1",
        "exec > >(sleep 0.02; cat); echo 1 3 0 2; echo 2 0 3 1",
    ] {
        let ran = in_class(&[("a", submission)], "nqueens check 4 --json --run 'bash class/a'");
        assert_eq!(verdicts(&ran), "4:right", "{submission}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_child_that_leaves_the_process_group_cannot_write_on() {
    let escapes = "trap '' PIPE; while echo log >&2; do sleep 0.02; done; touch ended";
    let script = "nqueens check 4 --json --run 'sh class/a'
        for _ in $(seq 100); do [ -e ended ] && exit; sleep 0.05; done; exit 9";
    let submission = "timeout 30 sh class/b & echo 2";
    let ran = in_class(&[("a", submission), ("b", escapes)], script);
    assert_eq!((ran.status, verdicts(&ran).as_str()), (0, "4:right"));
}
