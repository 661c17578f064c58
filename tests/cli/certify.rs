//! `certify`.

use crate::shell;
use itertools::Itertools;

#[test]
fn the_formula_is_the_implied_one_and_a_blocking_clause_a_board() {
    let folder = tempfile::tempdir().unwrap();
    let ran = shell(
        folder.path(),
        "nqueens certify 4 -o 'a b' && cd 'a b' && sort boards.txt && tail -1 proof.drat && diff <(nqueens encode 4 --implied | grep -v '^[cp]') <(grep -v '^[cp]' formula.cnf) | grep '^[<>]' | sort",
    );
    assert!(ran.out.ends_with("rate 'a b/formula.cnf' 'a b/proof.drat'\n1 3 0 2\n2 0 3 1\n0\n> -2 -8 -9 -15 0\n> -3 -5 -12 -14 0\n"), "{ran:?}");
}

#[test]
#[cfg(unix)]
fn a_failed_run_leaves_no_certificate_and_harms_none() {
    let folder = tempfile::tempdir().unwrap();
    let script = "
        nqueens certify 4 -o d > /dev/null; before=$(cat d/*)
        nqueens certify 5 -o d; echo $?
        nqueens certify 15 -o d --force --timeout 0.1; echo $?
        (trap '' XFSZ; ulimit -f 20; nqueens certify 10 -o d --force; echo $?)
        nqueens certify 20 -o e; echo $?
        [ \"$before\" = \"$(cat d/*)\" ] && ls -A . d | xargs
        nqueens certify 5 -o d --force > /dev/null; wc -l < d/boards.txt";
    assert_eq!(
        shell(folder.path(), script).out,
        "2\n3\n2\n2\n.: d d: boards.txt formula.cnf proof.drat\n10\n"
    );
}

#[test]
fn a_list_shorter_than_its_formula_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let script =
        "nqueens certify 8 -o . && tail -n +2 boards.txt | nqueens check formula.cnf --partial";
    let ran = shell(folder.path(), script);
    assert!(
        ran.status == 1 && ran.err.contains("blocks 92 boards, but the list has 91"),
        "{ran:?}"
    );
}

fn random_blocks(n: u32, per_hundred: u32, rng: &mut fastrand::Rng) -> String {
    let blocks = (0..n).cartesian_product(0..n).filter(|_| rng.u32(..100) < per_hundred);
    format!("{n} {}", blocks.map(|(row, column)| format!("--block {row},{column}")).join(" "))
}

/// Certifies `problem` and runs the printed commands; gives the number of boards.
pub fn certified(problem: &str) -> usize {
    let folder = tempfile::tempdir().unwrap();
    let ran = shell(
        folder.path(),
        &format!(
            "set -e; nqueens certify {problem} -o d > commands; . ./commands; wc -l < d/boards.txt"
        ),
    );
    assert!(ran.status == 0 && ran.out.contains("s VERIFIED"), "{problem}: {ran:?}");
    ran.out.lines().last().unwrap().parse().unwrap()
}

#[test]
#[ignore = "needs rate"]
fn rate_accepts_certificates() {
    assert_eq!(
        (0..=10).map(|n| certified(&n.to_string())).collect_vec(),
        [1, 1, 0, 0, 2, 10, 4, 40, 92, 352, 724]
    );
    assert_eq!(certified("8 --queen b4 --queen d5"), 2);
    assert_eq!(certified("8 --queen b4 --queen c5"), 0);
    assert_eq!(certified("1 --queen 0,0"), 1);
    let mut rng = fastrand::Rng::with_seed(6);
    for n in (5..=14).cycle().take(30) {
        let problem = format!(
            "{} --queen 2,{} --exclude-diagonal diff:1",
            random_blocks(n, 3 * n, &mut rng),
            rng.u32(..n)
        );
        assert_eq!(
            format!("{}\n", certified(&problem)),
            crate::ok(&format!("count {problem} --engine backtrack"))
        );
    }
    // Given queens often leave one line a single square and another none.
    for n in (5..=9).cycle().take(40) {
        let board = crate::ok(&format!("solve {n} --limit 1 --format columns"));
        let shifted = (0..).zip(board.split_whitespace()).take(rng.usize(2..4));
        let queens = shifted.map(|(row, column)| format!("--queen {},{column}", row + 1)).join(" ");
        let problem = format!("{n} {queens} --block 0,{}", rng.u32(..n));
        assert_eq!(format!("{}\n", certified(&problem)), crate::ok(&format!("count {problem}")));
    }
    assert_eq!(certified("5 --queen 4,4 --queen 1,2"), 0);
    let unsatisfiable = (0..40)
        .map(|_| random_blocks(28, 78, &mut rng))
        .filter(|problem| crate::ok(&format!("count {problem}")) == "0\n");
    assert_eq!(unsatisfiable.take(5).map(|problem| certified(&problem)).collect_vec(), [0; 5]);
}

#[test]
#[ignore = "needs rate"]
fn rate_refuses_tampering() {
    let folder = tempfile::tempdir().unwrap();
    let script = "
        nqueens certify 9 -o . > /dev/null
        head -n -1 formula.cnf | awk '/^p/ {$4 -= 1} 1' > fewer.cnf
        head -n $(($(wc -l < proof.drat) / 2)) proof.drat > short.drat
        for files in 'formula.cnf proof.drat' 'fewer.cnf proof.drat' 'formula.cnf short.drat'; do rate $files | grep '^s'; done";
    assert_eq!(shell(folder.path(), script).out, "s VERIFIED\ns NOT VERIFIED\ns NOT VERIFIED\n");
}

/// Certifies the board of 6, runs `edit` in the certificate's folder, and gives the statuses of
/// `verify` with a checker that accepts anything, and of `check`.
fn after_edit(edit: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        "nqueens certify 6 -o . > /dev/null; {edit}; echo 'echo s VERIFIED; exit 1' > yes
        nqueens verify . --checker 'sh yes'; echo $?; nqueens check formula.cnf boards.txt --partial; echo $?"
    );
    shell(folder.path(), &script).out.split_whitespace().join(" ")
}

#[test]
fn an_edited_certificate_is_refused_whatever_the_checker_says() {
    assert_eq!(after_edit("sort -o boards.txt boards.txt"), "0 0");
    assert_eq!(after_edit("echo 4 > boards.txt"), "2 1");
    assert_eq!(after_edit("sed -i 's/ certificate//' formula.cnf"), "2 2");
    let one_fewer = "/^c nqueens formula/ { $5 -= 1 } /^p/ { $4 -= 1 } 1";
    for edit in [
        "sed -i 's/ certificate/ unique certificate/' formula.cnf".into(),
        "sed -i '20s/.*/0/' formula.cnf".into(),
        "sed -i '20s/^[^ ]* //' formula.cnf".into(),
        "sed -i '$s/^[^ ]* //' formula.cnf".into(),
        "sed -i 1d boards.txt".into(),
        format!("sed 20d formula.cnf | awk '{one_fewer}' > f; mv f formula.cnf"),
    ] {
        assert_eq!(after_edit(&edit), "1 1", "{edit}");
    }
}

#[test]
fn a_proof_that_nobody_checked_is_unverified() {
    let folder = tempfile::tempdir().unwrap();
    let script = format!(
        "nqueens certify 5 -o . > /dev/null; PATH=/nowhere {0} verify .; echo $?; {0} verify . --checker true; echo $?",
        crate::BINARY
    );
    assert_eq!(shell(folder.path(), &script).out, "3\n3\n");
}

#[test]
#[ignore = "needs rate"]
fn verify_names_what_was_proved() {
    let folder = tempfile::tempdir().unwrap();
    let ran =
        shell(folder.path(), "nqueens certify 8 --queen b4 --queen d5 -o . && nqueens verify .");
    assert!(
        ran.status == 0
            && ran.err.ends_with(
                "verified: the board of n = 8 with 2 given queens has exactly 2 solutions\n"
            ),
        "{ran:?}"
    );
    let ran =
        shell(folder.path(), "nqueens certify 9 -o d && echo 0 > d/proof.drat && nqueens verify d");
    assert!(ran.status == 1 && ran.err.contains("refuses the proof"), "{ran:?}");
}

#[test]
fn a_checkers_words_are_taken_from_either_stream() {
    let folder = tempfile::tempdir().unwrap();
    shell(folder.path(), "nqueens certify 4 -o .");
    for (checker, status, words) in [
        ("echo s VERIFIED UNSAT", 0, "verified"),
        ("echo s VERIFIED SAT", 3, "neither"),
        ("echo c lemma 7 failed; echo c done; echo s NOT VERIFIED", 1, "lemma 7 failed"),
        ("echo no such lemma >&2; echo s NOT VERIFIED", 1, "no such lemma"),
        ("echo c bad header", 3, "bad header"),
        ("echo bad header >&2", 3, "bad header"),
    ] {
        std::fs::write(folder.path().join("checker"), checker).unwrap();
        let ran = shell(folder.path(), "nqueens verify . --checker 'sh checker'");
        assert!(ran.status == status && ran.err.contains(words), "{checker}: {ran:?}");
    }
}
