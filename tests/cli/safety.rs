//! Nothing is lost, left out or left running without a word.

use crate::{BINARY, Ran, shell};
use std::os::unix::process::ExitStatusExt;

fn in_new_folder(script: &str) -> Ran {
    shell(tempfile::tempdir().unwrap().path(), script)
}

#[test]
fn the_output_never_replaces_an_input_or_the_journal() {
    let setup = "echo '{\"n\":6}' > p; ln p hard; ln -s p soft; mkdir d; cp p d/q; ln -s new dangling
        nqueens count 6 --journal j > /dev/null; nqueens encode 6 -o formula.cnf; before=$(cat p j d/q formula.cnf)";
    for command in [
        "count 6 --journal j -o ./j",
        "count 6 --journal new -o d/../new",
        "count 6 --journal new -o dangling",
        "solve 6 --limit 1 --journal new -o new",
        "solve p -o hard",
        "solve -o p < p",
        "encode soft -o p",
        "trace p -o soft",
        "count d -o d/q",
        "compare p -o p",
        "check p j -o p",
        "check 6 --run 'sh p' -o p",
        "audit 6 formula.cnf --map p -o p",
        "certify formula.cnf -o . --force",
    ] {
        let unchanged =
            "[ \"$before\" = \"$(cat p j d/q formula.cnf)\" ] && [ ! -e new ] && echo unchanged";
        let ran = in_new_folder(&format!("{setup}; nqueens {command}; echo $?; {unchanged}"));
        assert!(
            ran.out == "2\nunchanged\n" && ran.err.contains("-o would overwrite"),
            "{command}: {ran:?}"
        );
    }
    assert_eq!(in_new_folder("touch 4; nqueens count 4 -o 4; cat 4").out, "2\n");
}

#[test]
fn only_a_readme_proper_is_passed_over_and_that_is_said() {
    for (command, content) in [("check 4", "2"), ("count", "4")] {
        let ran = in_new_folder(&format!(
            "mkdir d; cd d; echo {content} | tee README.md readme .hidden readme_smith.py readmead.txt readme.py > /dev/null
            nqueens {command} . --format csv | cut -d, -f1 | tail -n +2 | xargs"
        ));
        assert_eq!(ran.out, "./readme.py ./readme_smith.py ./readmead.txt\n", "{ran:?}");
        assert!(ran.err.contains("passed over in .: .hidden, README.md, readme\n"), "{ran:?}");
    }
}

#[test]
fn a_result_that_cannot_be_written_is_status_2_whatever_the_verdict() {
    for format in ["svg", "csv", "board"] {
        for answer in ["1 3 0 2", "0 1 2 3"] {
            let script = format!(
                "echo {answer} > a; (ulimit -f 0; nqueens check 4 a --one --format {format} -o f)"
            );
            let ran = in_new_folder(&script);
            assert!(
                ran.status == 2 && ran.err.contains("cannot write"),
                "{format} {answer}: {ran:?}"
            );
        }
    }
}

#[test]
fn a_solver_that_crashes_leaves_a_comparison_incomplete() {
    let ran =
        in_new_folder("echo 'kill -SEGV $$' > solver; nqueens compare 4 --solver 'sh solver'");
    assert!(ran.status == 3 && ran.out.contains("crash"), "{ran:?}");
}

#[test]
fn no_process_of_a_solver_outlives_the_run() {
    let sleeper = "sh -c 'echo $$ > pid; exec sleep 60'";
    for wrapper in [
        format!("setsid {sleeper}"),
        format!("timeout 60 {sleeper}"),
        format!("env -i setsid {sleeper}"),
        format!(
            "(setsid {sleeper} &); until [ -s pid ]; do sleep 0.01; done; echo s UNSATISFIABLE"
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("solver"), &wrapper).unwrap();
        let script = "nqueens count 3 --solver 'sh solver' & run=$!
            until [ -s pid ]; do sleep 0.01; done; kill $run; wait; cat pid";
        let process = shell(folder.path(), script).out;
        let status = || std::fs::read_to_string(format!("/proc/{}/stat", process.trim()));
        crate::journal::wait_until(&wrapper, || status().map_or(true, |it| it.contains(") Z ")));
    }
}

#[test]
fn ctrl_c_is_the_signal_that_we_die_of() {
    let folder = tempfile::tempdir().unwrap();
    // A shell may have started the tests with the signal ignored.
    let mut run = std::process::Command::new("env");
    run.args(["--default-signal=INT", BINARY, "count", "24", "--journal", "j"])
        .current_dir(&folder);
    let mut run = run.stderr(std::process::Stdio::null()).spawn().unwrap();
    crate::journal::wait_until("it has begun", || folder.path().join("j").exists());
    shell(folder.path(), &format!("kill -INT {}", run.id()));
    assert_eq!(run.wait().unwrap().signal(), Some(2));
}
