//! Where results go: descriptors, links, closed pipes and full disks.

use crate::shell;

#[track_caller]
fn prints(script: &str, expected: &str) {
    let ran = shell(tempfile::tempdir().unwrap().path(), script);
    assert_eq!(ran.out, expected, "{script}: {}", ran.err);
}

#[test]
fn a_descriptor_is_written_through() {
    for (path, redirect) in [
        ("/dev/stdout", ">>"),
        ("/dev/fd/1", ">>"),
        ("/dev/stderr", "2>>"),
        ("/dev/fd/3", "3>>"),
        ("/proc/self/fd/1", ">>"),
        ("link", ">>"),
    ] {
        let solve = format!("nqueens solve 4 --limit 1 --sort --format columns -o {path}");
        prints(
            &format!("ln -s /dev/stdout link; echo old > log; {solve} {redirect} log; cat log"),
            "old\n1 3 0 2\n",
        );
    }
    prints("{ echo a; nqueens solve 1 -o /dev/stdout; echo b; } > log; cat log", "a\nQ\nb\n");
}

#[test]
fn a_link_stays_a_link_even_if_it_dangles() {
    prints(
        "mkdir d; ln -s ../new d/b; ln -s d/b a; nqueens solve 1 -o a; cat new; readlink a d/b",
        "Q\nd/b\n../new\n",
    );
    prints("ln -s a a; nqueens solve 1 -o a; echo $?; readlink a", "2\na\n");
}

#[test]
fn a_file_size_limit_leaves_no_partial_file() {
    prints(
        "(ulimit -f 1; nqueens solve 9 -o f; echo $?; nqueens certify 9 -o . ; echo $?); ls -A",
        "2\n2\n",
    );
}

#[test]
fn a_full_disk_is_not_blamed_on_the_input() {
    let script = "printf 'SAT\\n2 8 9 15 0\\n' > reply; nqueens decode 4 reply 2>&1 > /dev/full | tail -1 | cut -d: -f2";
    prints(script, " cannot write to standard output\n");
}

#[test]
fn a_closed_pipe_stops_the_printing_and_not_the_judging() {
    let models = r#"nqueens solve 11 --format columns | awk '{ printf "s SATISFIABLE\nv"; for (r = 1; r <= NF; r++) printf " %d", 11 * (r - 1) + $r + 1; print " 0" }'"#;
    for (ending, status) in [("s SOLUTIONS 2680", 0), ("SAT\n1 2 0", 1)] {
        let script = format!(
            "{models} > reply; echo '{ending}' >> reply; nqueens decode 11 reply | head -1 > first; echo ${{PIPESTATUS[0]}}"
        );
        prints(&script, &format!("{status}\n"));
    }
}

#[test]
fn a_file_that_may_not_be_written_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "echo mine > kept; chmod 444 kept; nqueens count 4 -o kept; echo $?; cat kept; ls -A";
    assert_eq!(crate::shell(folder.path(), script).out, "2\nmine\nkept\n");
}

#[test]
fn the_extension_of_the_output_chooses_the_format_unless_a_flag_does() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("answer"), "1 3 0 2\n").unwrap();
    for (command, file, start) in [
        ("solve 4", "a.svg", "<svg"),
        ("solve 4", "a.SVG", "<svg"),
        ("solve 4", "a.tex", "\\documentclass"),
        ("solve 4", "a.jsonl", "{"),
        ("solve 4 --sort", "a.csv", ".Q.."),
        ("solve 4 --sort --format columns", "a.svg", "1 3 0 2"),
        ("solve 4 --json", "a.svg", "{"),
        ("count 4", "a.csv", "problem,"),
        ("count 4..5", "a.md", "| problem"),
        ("count 4..5", "a.jsonl", "{"),
        ("count 4 --shard 0/1", "a.csv", "share"),
        ("compare 4", "a.tex", "{\\noindent"),
        ("check 4 --one answer", "a.csv", "file,"),
        ("sweep blocked 8 --constraints 1 --instances 1", "a.svg", "<svg"),
        ("trace 4", "a.html", "<!doctype"),
        ("encode 4", "a.opb", "* #variable"),
    ] {
        let ran =
            crate::shell(folder.path(), &format!("nqueens {command} -o {file} && cat {file}"));
        assert!(ran.out.starts_with(start), "{command} -o {file}: {ran:?}");
    }
}
