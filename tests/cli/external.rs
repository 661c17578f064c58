//! `--solver` and `crosscheck`.

use crate::{Ran, ok, run, shell};

#[test]
fn crosscheck_agrees_on_a_range() {
    let table = ok("crosscheck 0..9");
    assert_eq!(table.matches("agree").count(), 10, "{table}");
    assert_eq!(run("crosscheck 9..1").status, 2);
    assert_eq!(run("crosscheck 1..30").status, 2);
    assert!(ok("crosscheck --random 5 --seed 1").starts_with("5 random problems"));
}

/// Runs `command` with a solver that is `script`, and checks that no temporary file is left.
fn with_solver(command: &str, script: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("my solver"), script).unwrap();
    let ran = shell(
        folder.path(),
        &format!("mkdir tmp; TMPDIR=$PWD/tmp nqueens {command} --solver 'sh \"my solver\"'"),
    );
    assert_eq!(std::fs::read_dir(folder.path().join("tmp")).unwrap().count(), 0);
    if let Ok(pid) = std::fs::read_to_string(folder.path().join("pid")) {
        let wait = format!(
            "for i in $(seq 100); do grep -qs '^State:.[^Z]' /proc/{}/status || exit 0; sleep 0.02; done; exit 1",
            pid.trim()
        );
        assert_eq!(shell(folder.path(), &wait).status, 0, "the solver's child outlived the run");
    }
    ran
}

#[test]
#[cfg(unix)]
fn a_bad_solver_gets_a_clear_error_and_no_count() {
    for (script, status, cause) in [
        ("echo s UNSATISFIABLE", 1, "the oracle counts 2"),
        ("echo s SATISFIABLE; echo v 1 6 11 16 0", 1, "attack each other"),
        ("echo s SATISFIABLE; echo v 2 8 9 15 0", 1, "1 3 0 2 again"),
        ("echo s SOLUTIONS 2", 3, "printed no model"),
        ("echo s UNKNOWN", 3, "no verdict"),
        ("echo broken >&2; exit 7", 3, "said `broken`"),
        ("echo s UNSATISFIABLE; kill -9 $$", 3, "crashed"),
        ("sleep 60 & echo $! > pid; wait", 3, "timed out"),
    ] {
        let ran = with_solver("count 4 --timeout 1", script);
        assert!(
            ran.status == status && ran.out.is_empty() && ran.err.contains(cause),
            "{script}: {ran:?}"
        );
    }
    let missing = run("count 4 --solver no-such-solver");
    assert!(missing.status == 2 && missing.err.contains("cannot run the solver `no-such-solver`"));
}

#[test]
#[cfg(unix)]
fn a_disagreement_is_shown_and_shrunk_to_a_problem_file() {
    let ran = with_solver("crosscheck 4", "echo s UNSATISFIABLE");
    assert!(ran.status == 1 && ran.err.contains("missing board 1 3 0 2"), "{ran:?}");
    let ran = with_solver("crosscheck 7 --random 9", "echo s UNSATISFIABLE");
    assert_eq!((ran.status, ran.out.parse().ok()), (1, nqueens_sat::Problem::new(7).ok()));
}

#[test]
#[cfg(unix)]
fn crosscheck_judges_a_model_counter_by_its_count() {
    for (reply, status, said) in [
        ("s mc 4", 0, "all engines agree"),
        ("s mc 5", 1, "solver: it counts 5, but there are 4"),
        ("c s approx arb int 4", 3, "only an estimate"),
    ] {
        let ran = with_solver("crosscheck 6", &format!("echo {reply}"));
        assert!(ran.status == status && ran.err.contains(said), "{ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn crosscheck_asks_for_every_board_of_a_solver_that_prints_one_with_its_count() {
    let ran = with_solver(
        "crosscheck 4",
        "echo c Answer: 2; echo v 2 8 9 15 0; echo s SATISFIABLE; echo c Models : 2",
    );
    assert!(ran.status == 1 && ran.err.contains("blocking clause"), "{ran:?}");
}

#[test]
#[ignore = "needs clasp"]
fn crosscheck_judges_a_count_that_comes_with_models() {
    for flags in ["0", "0 --quiet=1"] {
        assert_eq!(with_solver("crosscheck 6", &format!("clasp {flags} $1")).status, 0);
        let ran =
            with_solver("crosscheck 6", &format!("clasp {flags} $1 | sed '/^c Models/s/: 4/: 9/'"));
        assert!(ran.status == 1 && ran.err.contains("it counts 9, but there are 4"), "{ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn a_missing_checker_is_no_failure_of_the_solver() {
    let folder = tempfile::tempdir().unwrap();
    let line = "PATH=. $(command -v nqueens) crosscheck 3 --solver '/bin/sh it {cnf} {proof}'";
    let ran = shell(folder.path(), &format!("echo 'echo UNSAT' > it; {line}"));
    assert!(
        ran.status == 3 && ran.err.contains("no DRAT checker") && !ran.err.contains("failed"),
        "{ran:?}"
    );
}

#[test]
#[cfg(unix)]
fn a_crash_is_seen_through_a_wrapper_script() {
    let ran = with_solver("count 3", "echo s UNSATISFIABLE; exit 139");
    assert!(ran.status == 3 && ran.err.contains("it crashed"), "{ran:?}");
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5, clasp, z3, glucose and kissat"]
fn real_solvers_serve_as_engines() {
    for solver in [
        "cadical",
        "minisat",
        "minisat {cnf} {out}",
        "minisat {cnf} /dev/stdout",
        "picosat",
        "picosat --all",
        "cryptominisat5",
        "clasp",
        "clasp 0",
        "clasp 0 --quiet=1",
        "z3",
        "glucose",
        "kissat",
        "z3 -dimacs",
    ] {
        assert_eq!(ok(&format!("crosscheck 0..6 --solver '{solver}'")).matches("agree").count(), 7);
        assert_eq!(ok(&format!("count 8 --queen b4 --queen d5 --solver '{solver}'")), "2\n");
        assert_eq!(ok(&format!("count 8 --queen b4 --queen c5 --solver '{solver}'")), "0\n");
    }
    // This solver crashes or hangs on formulas that it settles at once, so it gets a large one.
    let boards = ok("solve 50 --limit 2 --format columns --solver glucose-syrup --timeout 120");
    assert_eq!(boards.lines().count(), 2);
    assert!(ok("crosscheck --random 20 --solver cadical").starts_with("20 random"));
}

#[test]
#[cfg(unix)]
fn an_enumerating_solver_is_stopped_once_there_are_enough_boards() {
    let ran = with_solver(
        "solve 4 --limit 1 --format columns --timeout 20",
        "sleep 60 & echo $! > pid; echo v 2 8 9 15 0; wait",
    );
    assert_eq!((ran.status, ran.out.as_str()), (0, "1 3 0 2\n"));
}

/// Runs `script` beside a stand-in for bc_minisat_all, which writes bare models and never a status.
fn beside_a_silent_enumerator(script: &str) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let enumerator = r#"#!/bin/sh
echo 'SAT (full) : 0'
: > "$2"
grep -q -e '^-2 -8 -9 -15 0' "$1" || printf "$MODELS" > "$2""#;
    std::fs::write(folder.path().join("bc_minisat_all"), enumerator).unwrap();
    shell(folder.path(), &format!("chmod +x bc_minisat_all; PATH=$PATH:$PWD; {script}"))
}

#[test]
#[cfg(unix)]
fn silence_means_no_more_models_only_where_that_is_true() {
    let run = |models: &str, command: &str| {
        beside_a_silent_enumerator(&format!(
            "MODELS='{models}' nqueens {command} --solver bc_minisat_all"
        ))
    };
    let both = r"2 8 9 15 0\n3 5 12 14 0\n";
    assert_eq!(run(both, "count 4").out, "2\n");
    assert_eq!(run("", "count 3").out, "0\n");
    assert!(run(both, "crosscheck 4").out.contains("agree"));
    assert!(run(both, "compare 4 --all --format csv").out.contains(",sat,"));
    for models in ["", r"2 8 9 15 0\n"] {
        let ran = run(models, "count 4");
        assert!(ran.status == 3 && ran.err.contains("no verdict"), "{ran:?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn sigquit_cleans_up_as_sigint_does() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("quit"), "kill -QUIT $PPID; sleep 5").unwrap();
    let script = "mkdir tmp
        env --default-signal=QUIT TMPDIR=tmp nqueens count 3 --solver 'sh quit'; echo $?; ls -A tmp";
    assert_eq!(shell(folder.path(), script).out, "130\n");
}

#[test]
#[cfg(target_os = "linux")]
fn a_signal_that_was_ignored_stays_ignored() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("hang-up"), "kill -HUP $PPID; sleep 0.3; echo UNSAT")
        .unwrap();
    let count = "nqueens count 3 --solver 'sh hang-up'";
    assert_eq!(shell(folder.path(), &format!("nohup {count}")).out, "0\n");
    assert_eq!(shell(folder.path(), &format!("env --default-signal=HUP {count}")).status, 130);
}
