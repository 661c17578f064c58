//! `encode --format opb`, and the replies of pseudo-Boolean solvers.

use crate::{ok, run, run_with, shell};

const FIXTURE: &str = "fixtures/problems/formula-v1.opb";
const FIXTURES_PROBLEM: &str = "6 --queen 0,1 --block 1,4 --exclude-diagonal sum:10";

#[test]
fn the_format_is_frozen_and_stands_for_its_problem() {
    let stored = std::fs::read_to_string(FIXTURE).unwrap();
    assert_eq!(ok(&format!("encode {FIXTURES_PROBLEM} --format opb")), stored);
    assert_eq!(ok(&format!("encode {FIXTURE}")), ok(&format!("encode {FIXTURES_PROBLEM}")));
    assert_eq!(run_with("count", stored.replace('\n', "\r\n")).out, "1\n");
    for (edited, cause) in [
        (format!("{stored}+1 x1 >= 1 ;\n"), "edited or cut off"),
        (stored[..stored.len() - 4].into(), "edited or cut off"),
        (stored.replace("format 1", "format 2"), "line 2: the OPB file is in format `2`"),
        (stored.replace("[0,1]", "[0,one]"), "line 3"),
        (stored.replace("* nqueens", "*"), "lacks the `* nqueens` comments"),
    ] {
        let ran = run_with("count", edited);
        assert!(
            ran.status == 2 && ran.err.contains(cause) && !ran.err.contains("audit"),
            "{ran:?}"
        );
    }
}

#[test]
fn the_flags_of_a_cnf_are_refused() {
    for flag in ["--amo auto", "--implied", "--lean", "--unique", "--annotate", "--cubes 2"] {
        let ran = run(&format!("encode 4 --format opb {flag}"));
        assert!(ran.status == 2 && ran.err.contains("--format cnf only"), "{ran:?}");
    }
}

#[test]
fn a_model_needs_no_zero_but_must_be_whole() {
    let first = "v -x1 x2 -x3 -x4 -x5 -x6 -x7 x8\nv x9 -x10 -x11 -x12 -x13 -x14 x15 -x16\n";
    let second = "v ~x1 ~x2 x3 ~x4 x5 ~x6 ~x7 ~x8 ~x9 ~x10 ~x11 x12 ~x13 x14 ~x15 ~x16\n";
    for (reply, status, boards) in [
        (format!("s SATISFIABLE\n{first}"), 0, "1 3 0 2\n"),
        (format!("{first}s OPTIMUM FOUND\n"), 0, "1 3 0 2\n"),
        (format!("{first}{second}s SATISFIABLE\nc Models : 2\n"), 0, "1 3 0 2\n2 0 3 1\n"),
        (format!("s SATISFIABLE\n{}", &first[..first.len() - 2]), 3, ""),
        (format!("s SATISFIABLE\n{}", &first[..first.len() - 3]), 3, ""),
        (format!("s SATISFIABLE\n{}", first.replace("-x1 ", "x1 ")), 1, ""),
        ("s UNSATISFIABLE\n".into(), 1, ""),
    ] {
        let ran = run_with("decode 4 --format columns", reply.clone());
        assert_eq!((ran.status, &ran.out[..]), (status, boards), "{reply}: {}", ran.err);
    }
}

#[test]
#[ignore = "needs clasp"]
fn clasp_finds_the_oracles_boards() {
    let folder = tempfile::tempdir().unwrap();
    for problem in [
        "0",
        "1",
        "3",
        "8",
        FIXTURES_PROBLEM,
        "1 --queen 0,0",
        "1 --block 0,0",
        "4 --queen 0,0 --queen 1,1",
        "4 --queen 0,0 --queen 1,2",
        "4 --block 0,2 --block 1,2 --block 2,2 --block 3,2",
    ] {
        let script = format!(
            "nqueens encode {problem} --format opb -o q.opb; clasp 0 --quiet=0 q.opb > all
            set -e; clasp q.opb | nqueens decode {problem} > one; clasp 0 q.opb | nqueens decode q.opb > last
            nqueens decode q.opb all --format leetcode"
        );
        let ran = shell(folder.path(), &script);
        let expected = ok(&format!("solve {problem} --engine backtrack --format leetcode"));
        assert!(ran.status == 0 && ran.out == expected, "{problem}: {ran:?}");
    }
}

#[test]
fn the_competitions_header_counts_equations_and_bits() {
    for (n, header) in [
        (6, "36 #constraint= 30 #equal= 12 intsize= 3"),
        (7, "49 #constraint= 36 #equal= 14 intsize= 4"),
    ] {
        let opb = ok(&format!("encode {n} --format opb --competition-header"));
        assert_eq!(opb.lines().next().unwrap(), format!("* #variable= {header}"));
        assert_eq!(crate::run_with("count", opb).out, ok(&format!("count {n}")));
    }
}
