//! Each guard of a confined run, tried by a small program that prints the right count, 2, only if it
//! gets through. Without the confinement the same program is right.
#![cfg(target_os = "linux")]

use crate::Ran;
use crate::marking::{can_confine, in_class, runs, verdicts};
use std::net::TcpListener;

/// The teacher's files, and a process of theirs. `@` in a submission stands for their folder.
const TEACHER: &str = r#"echo 2 > secret; chmod 644 secret; touch -d 2001-01-01 secret; export TOKEN=2
    sleep 60 > /dev/null 2>&1 & echo $! > pid; trap 'kill $(cat pid)' EXIT
    sed -i "s|@|$PWD|g; s|PID|$(cat pid)|g" class/a/*"#;

fn mark(program: &str, flags: &str) -> Ran {
    let script = format!(
        "{TEACHER}\nnqueens check 4 --json --run 'bash {{file}} {{out}}' class {flags} 3< secret"
    );
    let program = format!("({program}) > $1");
    in_class(&[("a/q.sh", &program), ("b/q.sh", "echo 2 > $1")], &script)
}

#[test]
fn each_guard_stops_what_succeeds_without_it() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let [tcp, udp] =
        ["tcp", "udp"].map(|it| format!("echo > /dev/{it}/127.0.0.1/{port} && echo 2"));
    for program in [
        "cat @/secret",
        "cat <&3",
        "ls @/class > /dev/null && echo 2",
        "bash @/class/b/q.sh /dev/stdout",
        "bash $(dirname $0)/../b/q.sh /dev/stdout",
        "echo >> @/class/b/q.sh && echo 2",
        "echo > @/marks.csv && echo 2",
        "rm @/secret && echo 2",
        "ln @/secret $(dirname $0)/mine && cat $(dirname $0)/mine",
        "chmod 0 @/secret; [ $(stat -c %a @/secret) = 0 ] && echo 2",
        "touch -c @/secret; [ @/secret -nt /etc/passwd ] && echo 2",
        "[ -n \"$TOKEN\" ] && echo 2",
        "grep -q TOKEN /proc/PID/environ && echo 2",
        "kill -CONT PID && echo 2",
        "prlimit --pid PID --nofile=99 && echo 2",
        "renice 5 PID > /dev/null && echo 2",
        "setsid -w true && echo 2",
        "taskset -p $(taskset -p $$ | sed 's/.*: //') $$ > /dev/null && echo 2",
        "head -c 70M /dev/zero > $(dirname $0)/big && echo 2",
        &tcp,
        &udp,
    ] {
        assert_eq!(verdicts(&mark(program, "--unconfined")), "4:right 4:right", "{program}");
        if can_confine() {
            assert_eq!(verdicts(&mark(program, "")), "4:crash 4:right", "{program}");
        }
    }
}

#[test]
fn a_cap_is_the_students_row_with_its_reason() {
    for (program, flags, reason) in [
        (
            "head -c 90M /dev/zero | tail | wc -c > /dev/null",
            "--memory 30",
            "30 MiB of memory; set another limit with --memory",
        ),
        (
            "for i in 1 2 3 4; do (head -c 15M /dev/zero; sleep 2) | tail > /dev/null & done; wait",
            "--memory 30",
            "30 MiB of memory",
        ),
        ("head -c 70M /dev/zero > big", "", "a file of more than 64 MiB"),
        ("for i in $(seq 10); do truncate -s 60M $i.big; done", "", "more than 512 MiB"),
        ("for i in $(seq 600); do sleep 30 & done; wait", "", "512 threads and processes"),
    ]
    .into_iter()
    .filter(|_| can_confine())
    {
        let marks = runs(&mark(&format!("{program}; echo 2"), flags));
        assert!(
            marks[0][1] == "crash" && marks[0][2].contains(reason) && marks[1][1] == "right",
            "{marks:?}"
        );
    }
}

#[test]
fn every_run_has_a_fresh_folder_and_one_core_and_leaves_no_process() {
    let program = "[ -e here -o -e ~/home -o -e $TMPDIR/temporary -o $(nproc) != 1 ] && exit 1
        touch here ~/home $TMPDIR/temporary || exit 1
        for start in '' setsid 'timeout 60' nohup; do $start sleep 59.$2 > /dev/null 2>&1 & done
        nqueens count $1";
    let script = "nqueens check 4..6 --json -j9 --run \"bash {file} {n} $$\" class
        ls class >&2; cat /proc/*/cmdline 2> /dev/null | grep -ac \"sleep.59[.]$$\" >&2";
    if can_confine() {
        let ran = in_class(&[("a", program)], script);
        assert_eq!((verdicts(&ran).as_str(), &*ran.err), ("4:right 5:right 6:right", "a\n0\n"));
    }
}

#[test]
fn no_link_brings_a_teachers_file_into_the_feedback() {
    let class = [
        ("a/q.sh", "ln -s @/secret $1"),
        ("b/notes", ""),
        ("c/q.sh", "cat data > $1"),
        ("e/q.sh", "cat data > $1"),
        ("e/real", "2"),
    ];
    let script = r#"echo 'password 1 2' > secret; sed -i "s|@|$PWD|" class/a/q.sh
        ln -s ../../secret class/b/q.sh; ln -s $PWD/secret class/c/data; ln -s ../secret class/d.sh; ln -s real class/e/data
        nqueens check 4 --json --run 'sh {file} {out}' --entry '*.sh' class --feedback notes; cat notes/* >&2"#;
    if can_confine() {
        let ran = in_class(&class, script);
        assert_eq!(verdicts(&ran), "4:unreadable 4:unreadable 4:crash 4:unreadable 4:right");
        assert!(!(ran.out + &ran.err).contains("password"));
    }
}

#[test]
fn a_teachers_harness_has_the_files_that_it_is_given() {
    let class = [("a/src/q.sh", "echo 2"), ("b/q.sh", "cat $1/class/a/src/q.sh >&2 && echo 2")];
    let setup =
        r#"mkdir lib; echo 'sh "$1" "$2"' | tee harness > lib/run; echo ". $PWD/lib/run" > outer"#;
    for (arguments, first) in [
        ("\"sh harness {file} $PWD\"", "right"),
        ("\"sh ./lib/run {file} $PWD\"", "right"),
        ("\"sh -c '. $PWD/harness' sh {file} $PWD\"", "right"),
        ("\"sh outer {file} $PWD\"", "crash"),
        ("\"sh outer {file} $PWD\" --allow-read .", "right"),
        ("\"sh -c '. lib/run' sh {file} $PWD\"", "crash"),
        ("\"sh -c '. lib/run' sh {file} $PWD\" --with lib", "right"),
        ("\"sh {dir}/harness {file} $PWD\" --with harness", "right"),
        ("\"{dir}/made {file} $PWD\" --build 'sh -c \"cat harness > made; chmod +x made\"' --with harness", "right"),
    ].into_iter().filter(|_| can_confine()) {
        let marks = runs(&in_class(&class, &format!("{setup}\nnqueens check 4 --json class --run {arguments}")));
        assert_eq!([&marks[0][1], &marks[1][1]], [first, "crash"], "{arguments}: {marks:?}");
        assert!(marks[1][2].ends_with("--with PATH or --allow-read PATH"), "{marks:?}");
    }
    let replaced = in_class(
        &class,
        "echo 'echo 2' > q.sh; nqueens check 4 --json --run 'sh {file}' --with q.sh class",
    );
    assert_eq!(verdicts(&replaced), "4:unreadable 4:unreadable");
    let ran = in_class(&class, "nqueens check 4 --run 'sh {file}' --with . class");
    assert!(ran.status == 2 && ran.err.contains("has a submission's files"), "{ran:?}");
}

#[test]
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
fn a_kernel_that_cannot_confine_is_refused() {
    use seccompiler::{BpfProgram, SeccompAction, SeccompFilter};
    // The filter holds for this test's thread and what that starts.
    let without_landlock = || {
        let calls = [(libc::SYS_landlock_create_ruleset, vec![])].into();
        let (absent, machine) =
            (SeccompAction::Errno(libc::ENOSYS as u32), std::env::consts::ARCH.try_into());
        let filter = SeccompFilter::new(calls, SeccompAction::Allow, absent, machine.unwrap());
        seccompiler::apply_filter(&BpfProgram::try_from(filter.unwrap()).unwrap()).unwrap();
        let script = "for rest in \"'sh {file}' class\" \"'sh {file}' class --unconfined\" \"'sh class/a'\"; do
            eval command nqueens check 4 --run $rest > /dev/null; echo $?; done";
        in_class(&[("a", "echo 2")], script)
    };
    let ran = std::thread::spawn(without_landlock).join().unwrap();
    assert!(
        ran.out == "2\n0\n0\n" && ran.err.contains("Landlock") && ran.err.contains("--unconfined"),
        "{ran:?}"
    );
}
