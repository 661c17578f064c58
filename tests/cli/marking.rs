//! `check --run` and `audit --run`. The submissions are shell scripts around `nqueens` itself.

use crate::{Ran, shell};
use itertools::Itertools;

const RIGHT: &str = "nqueens solve $1 --format columns";
const FROM_ONE: &str = "nqueens solve $1 --format columns | tr 0-8 1-9";

/// Runs `script` beside a folder `class` of submissions, and checks that no temporary file is left.
pub fn in_class(submissions: &[(&str, &str)], script: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let [class, temporary] = ["class", "tmp"].map(|name| folder.path().join(name));
    std::fs::create_dir(&class).and(std::fs::create_dir(&temporary)).unwrap();
    for (name, text) in submissions {
        std::fs::create_dir_all(class.join(name).parent().unwrap()).unwrap();
        std::fs::write(class.join(name), text).unwrap();
    }
    let unconfined = r#"nqueens() { [[ $* = *--run* && $* != *--unconfined* ]] && set -- "$@" --unconfined; command nqueens "$@" 2> >(grep -v ' --unconfined' >&2); };"#;
    let setup = if can_confine() { "" } else { unconfined };
    let ran = shell(folder.path(), &format!("{setup} export TMPDIR=$PWD/tmp; {script}"));
    assert_eq!(std::fs::read_dir(temporary).unwrap().count(), 0);
    ran
}

/// On an older kernel, all but the guards themselves is still tested.
pub fn can_confine() -> bool {
    static CAN: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| {
        let script = "echo 2 > a; nqueens check 4 --run 'cat {file}' a";
        !shell(tempfile::tempdir().unwrap().path(), script).err.contains("cannot be confined here")
    });
    *CAN
}

#[test]
#[ignore = "needs Linux 6.12 with Landlock"]
fn the_guards_are_tested_on_this_machine() {
    assert!(can_confine());
}

pub fn verdicts(ran: &Ran) -> String {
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
        ("2 leaves a child", "sleep 60 & nqueens count $1"),
        ("3 sleeps", "[ $1 = 5 ] && exec sleep 60; nqueens count $1"),
        ("4 waits for input", "read line || exit 1"),
    ];
    let script = "nqueens check 4..6 --timeout 3 -j4 --json --run 'sh {file} {n}' class";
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
        ("--run {exe} class", "no build command makes that"),
        ("--run {exe} --build 'touch {exe}' class", "needs {file}"),
        ("--run {exe} --build 'cc {n}' class", "use {file}"),
        ("--run {exe} --build 'no-such-compiler {file} {exe}' class", "cannot run the build"),
        ("--run 'sh {file}' --entry '[' class", "is not a glob"),
        ("--run-as program", "no submission"),
        ("--run-as leetcode --as columns class", "only the forms"),
        ("--run-as leetcode --queen 0,1 class", "only a size"),
        ("--feedback notes class", "required"),
        ("--run 'sh {file}' class -o 'class/a; b'", "would overwrite"),
    ] {
        let ran = in_class(&[("a; b", RIGHT)], &format!("nqueens check 4..5 {arguments}"));
        assert!(ran.status == 2 && ran.err.contains(cause), "{arguments}: {ran:?}");
    }
    let unrunnable =
        in_class(&[("a", "#!/no/such")], "cd class; nqueens check 4 --json --run {file} a");
    assert!(
        verdicts(&unrunnable) == "4:crash" && unrunnable.out.contains("a`: No such"),
        "{unrunnable:?}"
    );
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

/// Each run's entry, verdict and summary.
pub fn runs(ran: &Ran) -> Vec<[String; 3]> {
    let run = |line: &str| {
        let run: serde_json::Value = serde_json::from_str(line).unwrap();
        ["file", "verdict", "summary"].map(|key| run[key].as_str().unwrap().to_owned())
    };
    ran.out.lines().map(run).collect()
}

const DOWNLOAD: [(&str, &str); 12] = [
    ("Ann Lee_1_assignsubmission_file/src/queens.sh", RIGHT),
    ("Ann Lee_1_assignsubmission_file/report.pdf", ""),
    ("Ann Lee_1_assignsubmission_file/.git/hooks/commit.sh", ""),
    ("README.md", ""),
    ("__MACOSX/._bob.sh", ""),
    ("bob.sh", RIGHT),
    ("cat/Queens.sh", RIGHT),
    ("cat/test.sh", ""),
    ("dan/work.zip", "PK"),
    ("dan/work.txt", ""),
    ("eve.zip", "PK"),
    ("readmead.sh", FROM_ONE),
];

#[test]
fn every_student_of_a_download_gets_a_row() {
    let script = "mkdir class/fay; ln -s nowhere class/gus.sh
        nqueens check 4 --json --run 'sh {file} {n}' class";
    let ran = in_class(&DOWNLOAD, script);
    let expected = [
        ["class/Ann Lee_1_assignsubmission_file", "right", ""],
        ["class/bob.sh", "right", ""],
        ["class/cat", "unreadable", "`Queens.sh`, `test.sh`; name the one to run with --entry"],
        ["class/dan", "unreadable", "archive"],
        ["class/eve.zip", "unreadable", "archive"],
        ["class/fay", "unreadable", "no files"],
        ["class/gus.sh", "unreadable", "cannot read"],
        ["class/readmead.sh", "wrong", ""],
    ];
    for ([file, verdict, summary], [name, word, reason]) in runs(&ran).into_iter().zip_eq(expected)
    {
        assert!(file == name && verdict == word && summary.contains(reason), "{file}: {summary}");
    }
    let by_entry = "nqueens check 4 --json --run 'sh {file} {n}' --entry 'queens.*' class";
    assert!(verdicts(&in_class(&DOWNLOAD, by_entry)).starts_with("4:right 4:right 4:right 4:unr"));
    let by_folder = "nqueens check 4 --json --run 'sh {dir}/Queens.sh {n}' class";
    assert_eq!(runs(&in_class(&DOWNLOAD[6..8], by_folder))[0][1], "right");
    let answers = [("a/out/answer", "2"), ("b", "3"), ("c/1", "2"), ("c/2", "2")];
    let judged = runs(&in_class(&answers, "nqueens check 4 --json class"));
    assert_eq!(judged.iter().map(|run| &run[1]).join(" "), "right wrong unreadable");
}

#[test]
fn a_name_inside_a_students_folder_never_reaches_a_script() {
    let class = [("a/x; touch hit.sh", "echo 2"), ("b/y.sh", "echo 2")];
    let ran = in_class(&class, "nqueens check 4 --json --run 'sh -c \"sh {file}\"' class; ls >&2");
    assert!(verdicts(&ran) == "4:unreadable 4:right" && !ran.err.contains("hit"), "{ran:?}");
}

#[test]
fn a_build_runs_once_a_student_under_its_own_limit() {
    let class = [
        ("a", "sleep 1.2; echo 'nqueens count $1' >> $1"),
        ("b", "echo 'b.c:1: error: no' >&2; seq 100 >&2; exit 1"),
        ("c", "sleep 60"),
    ];
    let script = "nqueens check 4,6..7,4 --build 'sh {file} {exe}' --run 'sh {exe} {n}' class \
        --timeout 1 --build-timeout 3 -j3 --json --feedback notes; echo $? >&2
        cat notes/b.txt >&2";
    let ran = in_class(&class, script);
    let unbuilt = "4:unbuilt 6:unbuilt 7:unbuilt";
    assert_eq!(verdicts(&ran), format!("4:right 6:right 7:right {unbuilt} {unbuilt}"));
    assert!(runs(&ran)[6][2].contains("--build-timeout"));
    assert!(ran.err.starts_with("1\n") && ran.err.contains("begin:\n  b.c:1: error: no\n  1\n"));
}

#[test]
fn a_stray_status_says_whether_the_output_was_right() {
    let class = [("a", "echo 2; exit 7"), ("b", "echo 3; exit 7"), ("c", "echo 2; kill -SEGV $$")];
    let mark = |flag: &str| {
        in_class(&class, &format!("nqueens check 4 --json --run 'sh {{file}}' class {flag}"))
    };
    let strict = runs(&mark(""));
    assert!(strict.iter().all(|run| run[1] == "crash"));
    assert!(strict[0][2].ends_with("but its output is right; --any-status accepts that"));
    assert!(strict[1][2].ends_with("its output is wrong") && !strict[2][2].contains("output"));
    assert_eq!(verdicts(&mark("--any-status")), "4:right 4:wrong 4:crash");
}

#[test]
fn feedback_is_a_file_a_student_inside_its_folder() {
    let class = [("x\\..\ny", RIGHT), ("Ann/q.sh", FROM_ONE), ("ann", RIGHT)];
    let script = "mkdir notes; echo mine > outside; ln -s ../outside notes/Ann.txt
        nqueens check 3..5 --run 'sh {file} {n}' class --feedback notes --format csv -o marks
        LC_ALL=C ls -A notes; cat outside; wc -l < marks; cat notes/Ann.txt >&2
        nqueens check 4 --run 'sh {file} {n}' class --feedback class/Ann/notes; echo $?; ls class/Ann";
    let ran = in_class(&class, script);
    assert_eq!(ran.out, "Ann.txt\nann-2.txt\nx_.._y.txt\nmine\n4\n2\nq.sh\n");
    for part in ["smallest failing size is n=4", "hint: ", "..Q.\n"] {
        assert!(ran.err.contains(part), "{part}: {}", ran.err);
    }
}

#[test]
fn every_kind_of_report_can_go_to_a_file() {
    for (arguments, start) in [
        ("4 class/a", "invalid: board 1"),
        ("4 class/a --format svg", "<svg"),
        ("4 class --json", "{\"file\""),
        ("4 class --format csv", "file,verdict"),
        ("4 --run 'cat class/a'", "problem  verdict"),
    ] {
        let script = format!("nqueens check {arguments} -o report; echo $?; cat report");
        let ran = in_class(&[("a", "0 1 3 2")], &script);
        assert!(ran.out.starts_with(&format!("1\n{start}")), "{arguments}: {ran:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_z_stops_the_programs_too_and_costs_them_no_time() {
    let submission = "echo $$ > pid; until [ -e go ]; do sleep 0.02; done; echo 2";
    let script = "nqueens check 4 --json --timeout 3 --run 'sh class/a' & marker=$!
        until [ -s pid ]; do sleep 0.02; done; kill -TSTP $marker; sleep 3.2
        cut -d' ' -f3 /proc/$marker/stat /proc/$(cat pid)/stat >&2; touch go; kill -CONT $marker; wait";
    let ran = in_class(&[("a", submission)], script);
    assert_eq!((verdicts(&ran).as_str(), ran.err.as_str()), ("4:right", "T\nT\n"));
}
