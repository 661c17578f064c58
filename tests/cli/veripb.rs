//! `certify --proof veripb`, `certify --least`, and `verify` on what they write.

use crate::{BINARY, Ran, ok, shell};
use itertools::Itertools;

/// Stands in for a checker where a test is about all that comes before it.
const ACCEPTS_ALL: &str = "--checker \"sh -c 'echo s VERIFIED UNSATISFIABLE'\"";
const TIGHT: &str = "nqueens generate diagonals 30 --constraints 30 --seed 4";

fn in_new_folder(script: &str) -> Ran {
    shell(tempfile::tempdir().unwrap().path(), script)
}

fn copy_of_fixture(name: &str) -> String {
    format!("cp -r '{}/fixtures/certificates/{name}/.' .", env!("CARGO_MANIFEST_DIR"))
}

#[test]
fn each_part_is_the_formula_that_the_manual_says() {
    let ran = in_new_folder(
        "set -e; nqueens certify 8 --least --block 0,0 -o . > /dev/null; cat boards.txt; ls | xargs
        nqueens encode 8 --format opb --block 0,0 --queen 0,1 --queen 1,3 --queen 2,5 --block 3,7 |
            cmp - row-3.opb",
    );
    let files = "boards.txt claim.json row-2.opb row-2.pbp row-3.opb row-3.pbp";
    assert_eq!((ran.status, ran.out), (0, format!("1 3 5 7 2 0 6 4\n{files}\n")), "{}", ran.err);

    let ran = in_new_folder(
        "nqueens certify 4 --proof veripb -o . > /dev/null
        diff <(nqueens encode 4 --format opb | grep -v '^*') <(grep -v '^*' all.opb) | grep '^[<>]' | sort",
    );
    assert_eq!(
        ran.out,
        "> -1 x2 -1 x8 -1 x9 -1 x15 >= -3 ;\n> -1 x3 -1 x5 -1 x12 -1 x14 >= -3 ;\n"
    );
}

#[test]
fn every_released_format_is_read() {
    for (name, checker, claim) in [
        ("drat-1", "--checker \"sh -c 'echo s VERIFIED'\"", "has exactly 1 solution"),
        ("all-1", ACCEPTS_ALL, "has exactly 1 solution"),
        ("least-1", ACCEPTS_ALL, "n = 8 is 0 4 7 5 2 6 1 3"),
    ] {
        let ran = in_new_folder(&format!("{}; nqueens verify . {checker}", copy_of_fixture(name)));
        assert!(ran.status == 0 && ran.err.trim_end().ends_with(claim), "{name}: {ran:?}");
    }
}

#[test]
#[ignore = "needs rate and veripb"]
fn every_released_format_is_verified() {
    for name in ["drat-1", "all-1", "least-1"] {
        let ran = in_new_folder(&format!("{}; nqueens verify .", copy_of_fixture(name)));
        assert_eq!(ran.status, 0, "{name}: {ran:?}");
    }
}

#[test]
fn a_damaged_certificate_fails_whatever_the_checker_says() {
    for (name, edit, status, cause) in [
        ("least-1", "rm row-2.opb", 2, "needs a part that is not here"),
        ("least-1", "rm row-2.pbp", 2, "row-2.pbp"),
        ("least-1", "cp row-1.opb row-2.opb; cp row-1.pbp row-2.pbp", 1, "row-2.opb is not the"),
        ("least-1", "sed -i '$d' row-2.pbp", 1, "row-2.pbp is cut off"),
        ("least-1", "sed -i '$s/>= -1/>= 1/' row-1.opb", 1, "row-1.opb is not the formula"),
        ("least-1", "sed -i '$d' row-1.opb", 1, "row-1.opb is not the formula"),
        ("least-1", "echo 0 5 7 2 6 3 1 4 > boards.txt", 1, "row-1.opb is not the formula"),
        ("least-1", "echo 1 3 5 7 2 0 6 4 > boards.txt", 2, "row-0.opb"),
        ("least-1", "echo 0 1 2 3 4 5 6 7 > boards.txt", 1, "invalid"),
        ("least-1", "echo 0 5 7 2 6 3 1 4 >> boards.txt", 1, "only one can be least"),
        ("least-1", ": > boards.txt", 2, "all.opb"),
        ("least-1", "sed -i s/least/all/ claim.json", 2, "all.opb"),
        (
            "least-1",
            "sed -i 's/\"blocks\":../\"blocks\":[[7,1]]/' claim.json",
            1,
            "not the formula",
        ),
        ("least-1", "sed -i s/1,/2,/ claim.json", 2, "version 2"),
        ("least-1", "sed -i s/least/most/ claim.json", 2, "unknown variant `most`"),
        ("all-1", "sed -i 1s/3.0/2.0/ all.pbp", 1, "all.pbp, line 1:"),
        ("all-1", "sed -i '1a a >= 1;' all.pbp", 1, "line 2: `a >= 1;` is no step"),
        ("all-1", "sed -i '1a % a comment' all.pbp", 1, "all.pbp, line 2:"),
        ("all-1", "echo 'rup >= 1;' >> all.pbp", 1, "is no step"),
        ("all-1", ": > boards.txt", 1, "all.opb is not the formula"),
        ("all-1", "sed -i p boards.txt", 1, "repeated"),
        ("all-1", "echo '+1 x1 >= 2 ;' >> all.opb", 1, "all.opb is not the formula"),
    ] {
        let script = format!("{}; {edit}; nqueens verify . {ACCEPTS_ALL}", copy_of_fixture(name));
        let ran = in_new_folder(&script);
        assert!(ran.status == status && ran.err.contains(cause), "{edit}: {ran:?}");
    }
}

#[test]
fn a_certificate_may_be_sorted_and_saved_on_windows() {
    let ran = in_new_folder(&format!(
        "nqueens certify 6 --proof veripb -o .; sort -ro boards.txt boards.txt
        sed -i 's/$/\\r/' *; nqueens verify . {ACCEPTS_ALL}"
    ));
    assert!(ran.status == 0 && ran.err.ends_with("exactly 4 solutions\n"), "{ran:?}");
}

#[test]
fn with_no_checker_nothing_is_verified() {
    let copy = copy_of_fixture("least-1");
    let ran = in_new_folder(&format!("{copy}; PATH=/nowhere {BINARY} verify ."));
    assert!(ran.status == 3 && ran.err.contains("`cargo install veripb --locked`"), "{ran:?}");
    for checker in ["true", "false", "sh -c 'echo s VERIFIED UNSATISFIABLE; exit 1'"] {
        let ran = in_new_folder(&format!("{copy}; nqueens verify . --checker \"{checker}\""));
        assert_eq!(ran.status, 3, "{checker}: {ran:?}");
    }
}

#[test]
#[ignore = "needs veripb"]
fn a_proof_that_proves_less_than_the_claim_is_refused() {
    let proof = |steps: &str, conclusion: &str| {
        let text =
            format!("{steps}output NONE;\nconclusion {conclusion};\nend pseudo-Boolean proof;");
        format!("echo 'pseudo-Boolean proof version 3.0\n{text}' > row-1.pbp")
    };
    for (edit, cause) in [
        (proof("", "UNSAT : -1"), "the checker said `Error"),
        (proof("rup >= 1;\n", "UNSAT : -1"), "the checker said `Error"),
        ("cp row-3.pbp row-1.pbp".into(), "the checker said `Error"),
        ("cp row-1.pbp row-3.pbp".into(), "the checker said `Error"),
        ("sed -i /^rup/d row-1.pbp".into(), "the checker said `Error"),
    ] {
        let ran =
            in_new_folder(&format!("{}; {edit}; nqueens verify .", copy_of_fixture("least-1")));
        assert!(ran.status == 1 && ran.err.contains(cause), "{edit}: {ran:?}");
    }
}

/// The boards of a certificate that `veripb` accepts, sorted.
fn proved(problem: &str, flag: &str) -> String {
    let ran = in_new_folder(&format!(
        "set -e; {problem} > p; nqueens certify p {flag} -o d > commands; . ./commands > said
        nqueens verify d; sort -V d/boards.txt"
    ));
    assert_eq!(ran.status, 0, "{problem} {flag}: {ran:?}");
    ran.out
}

#[test]
#[ignore = "needs veripb"]
fn random_problems_are_proved_to_have_the_oracles_boards() {
    let families = [
        "diagonals 19 --constraints 17",
        "blocked 24 --constraints 420",
        "completion 32 --constraints 18",
    ];
    let random = families.iter().cartesian_product(1..=4);
    let random = random.map(|(family, seed)| format!("nqueens generate {family} --seed {seed}"));
    let edges = ["0", "1", "2", "4 --queen 0,0 --queen 1,1", "1 --queen 0,0", "5 --queen 2,2"];
    let edges = edges.map(|problem| format!("nqueens encode {problem}"));
    let mut solvable = 0;
    for problem in random.chain(edges) {
        let oracle =
            format!("{problem} | nqueens solve --engine backtrack --sort --format columns");
        let expected = in_new_folder(&oracle).out;
        assert_eq!(proved(&problem, "--proof veripb"), expected, "{problem}");
        let least: String = expected.split_inclusive('\n').take(1).collect();
        assert_eq!(proved(&problem, "--least"), least, "{problem}");
        solvable += usize::from(!expected.is_empty());
    }
    assert!((6..17).contains(&solvable), "{solvable}");
}

#[test]
#[ignore = "needs veripb"]
fn boards_beyond_drat_are_proved() {
    assert_eq!(proved(TIGHT, "--proof veripb"), "");
    let corner =
        (0..60).map(|row| if row < 28 { "x".repeat(28) + &".".repeat(32) } else { ".".repeat(60) });
    assert_eq!(proved(&format!("echo '{}'", corner.format("\n")), "--proof veripb"), "");
    // Three rows of a board too large for lookahead, with no room for their three queens.
    let cramped = (0..80).map(|row| match row {
        40..43 => "x".repeat(40) + "..." + &"x".repeat(37),
        _ => ".".repeat(80),
    });
    assert_eq!(proved(&format!("echo '{}'", cramped.format("\n")), "--least"), "");
    assert_eq!(proved("echo 36", "--least"), ok("solve 36 --sort --limit 1 --format columns"));
}

#[test]
fn a_tight_board_gets_the_tip_and_no_refusal() {
    let tip = "tip: DRAT cannot follow the bound that settles this tight board; --proof veripb can";
    let ran = in_new_folder(&format!("{TIGHT} | nqueens certify -o d --timeout 1"));
    assert!(ran.status == 3 && ran.err.starts_with(tip), "{ran:?}");
    for line in ["certify -o d --proof drat --timeout 1", "crosscheck --timeout 1"] {
        let ran = in_new_folder(&format!("{TIGHT} | nqueens {line}"));
        assert!(ran.status == 3 && !ran.err.contains(tip), "{line}: {ran:?}");
    }
    for line in ["count", "solve --sort", "solve --format svg", "solve --format leetcode"] {
        let ran = in_new_folder(&format!("{TIGHT} | nqueens {line}"));
        assert!(ran.status == 0 && !ran.err.contains("tip"), "{line}: {ran:?}");
    }
    assert!(!in_new_folder("nqueens certify 8 -o d").err.contains("tip"));
}

#[test]
#[cfg(unix)]
fn a_stopped_run_keeps_its_parts_and_is_no_certificate() {
    // A limit on the size of files stands in for a full disk. Row 11 has the first large proof.
    let ran = in_new_folder(&format!(
        "(ulimit -f 1000; nqueens certify 31 --least -o d; echo $?); ls d
        nqueens verify d {ACCEPTS_ALL}; echo $?
        nqueens certify 31 --least -o d --timeout 0; echo $?
        nqueens certify 30 --least -o d; echo $?
        cp -r d e; ln d/nq*/row-10.pbp intact; touch d/nqueens-unfinished/.nqueens-partial-left-by-a-kill
        printf X | dd of=e/nqueens-unfinished/row-10.pbp bs=1 seek=40 conv=notrunc
        for it in d e; do nqueens certify 31 --least -o $it > /dev/null; done
        [ intact -ef d/row-10.pbp ] && echo kept; diff -r d e
        nqueens certify 31 --least -o whole > /dev/null; diff -r d whole
        echo >> d/row-13.pbp; nqueens certify 31 --least -o d > /dev/null; diff -r d whole; cat d/boards.txt"
    ));
    let least = ok("solve 31 --sort --limit 1 --format columns");
    assert_eq!(ran.out, format!("2\nnqueens-unfinished\n2\n3\n2\nkept\n{least}"), "{}", ran.err);
    assert!(ran.err.contains("File too large") && ran.err.contains("is unfinished"), "{ran:?}");
}

#[test]
fn a_run_that_an_earlier_release_stopped_goes_on() {
    for (name, kept) in [("unfinished-0.4", 0), ("unfinished-1", 1)] {
        let ran = in_new_folder(&format!(
            "mkdir d; cd d; {}; cd ..; ln $(find d -name row-1.pbp) earlier
            nqueens certify 8 --least -o d > /dev/null; ls d | xargs; find d -samefile earlier | wc -l
            nqueens verify d {ACCEPTS_ALL}",
            copy_of_fixture(name)
        ));
        let files =
            "boards.txt claim.json row-1.opb row-1.pbp row-2.opb row-2.pbp row-3.opb row-3.pbp";
        assert_eq!((ran.status, &ran.out), (0, &format!("{files}\n{kept}\n")), "{name}: {ran:?}");
    }
}

#[test]
#[cfg(unix)]
fn certify_deletes_and_replaces_only_its_own_files() {
    for flag in ["", "--proof veripb", "--least"] {
        let ran = in_new_folder(&format!(
            "try() {{ nqueens certify 6 {flag} \"$@\" > /dev/null; echo $?; }}
            mkdir -p mine a/nqueens-unfinished/sub b/nqueens-unfinished c
            echo x | tee mine/x mine/lock a/nqueens-unfinished/{{x,sub/x}} b/nqueens-unfinished/boards.txt > /dev/null
            ln -s ../mine c/nqueens-unfinished
            try -o a; try -o a --force; try -o b --force; try -o c --force
            cat mine/* a/nq*/x a/nq*/sub/x b/nq*/* | xargs"
        ));
        assert_eq!(ran.out, "0\n0\n2\n2\nx x x x x\n", "{flag}: {ran:?}");
    }
    let ran = in_new_folder(
        "nqueens certify 6 -o . > /dev/null; echo x > row-9.opb
        nqueens certify 4 --proof veripb -o . --force > /dev/null; ls | xargs
        echo x > formula.cnf; nqueens certify 4 --least -o . --force > /dev/null; ls | xargs",
    );
    let all = "all.opb all.pbp boards.txt claim.json row-9.opb";
    assert_eq!(
        ran.out,
        format!("{all}\nboards.txt claim.json formula.cnf row-0.opb row-0.pbp row-9.opb\n")
    );
}

#[test]
#[cfg(unix)]
fn a_run_keeps_others_out_and_the_old_certificate_whole() {
    let ran = in_new_folder(&format!(
        "nqueens certify 6 --least -o d > /dev/null; before=$(cat d/*.*)
        nqueens certify 90 --least -o d --force & running=$!
        until [ -e d/nqueens-unfinished/claim.json ]; do sleep 0.01; done
        for flag in '' '--proof veripb' --least; do nqueens certify 5 $flag -o d --force; echo $?; done
        kill -9 $running; wait; [ \"$before\" = \"$(cat d/*.*)\" ] && nqueens verify d {ACCEPTS_ALL}"
    ));
    assert_eq!((ran.status, &*ran.out), (0, "2\n2\n2\n"), "{ran:?}");
    assert_eq!(ran.err.matches("another process is at it").count(), 3, "{ran:?}");
}

#[test]
fn a_certificate_of_another_claim_is_replaced_only_by_force() {
    let ran = in_new_folder(
        "try() { nqueens certify \"$@\" -o d > /dev/null; echo $? $(ls -A d); }
        mkdir d; touch d/notes.txt; try 6 --least; try 5 --least; try 6 --proof veripb; try 6
        try 4 --proof veripb --force; try 4 --force; try 1 --least; try 6 --least --proof drat",
    );
    let least = "boards.txt claim.json notes.txt row-0.opb row-0.pbp row-2.opb row-2.pbp";
    let all = "all.opb all.pbp boards.txt claim.json notes.txt";
    let drat = "boards.txt formula.cnf notes.txt proof.drat";
    let expected =
        [(0, least), (2, least), (2, least), (2, least), (0, all), (0, drat), (2, drat), (2, drat)];
    assert_eq!(ran.out, expected.map(|(status, files)| format!("{status} {files}\n")).concat());
}
