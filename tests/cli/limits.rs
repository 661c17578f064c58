//! Jobs past a limit, under a cap on memory and processor time.

use crate::shell;

#[test]
fn jobs_past_a_limit_are_refused_within_the_cap() {
    let folder = tempfile::tempdir().unwrap();
    let nested = "[".repeat(200_000);
    std::fs::write(folder.path().join("list"), &nested).unwrap();
    std::fs::write(folder.path().join("problem"), format!("{{\"n\":8,\"queens\":{nested}"))
        .unwrap();
    for (line, advice) in [
        ("count 5000", "solve --limit"),
        ("count 5000 --engine backtrack", "--limit"),
        ("encode 100000", "product"),
        ("encode 1000 --amo pairwise", "1664668000 clauses"),
        ("solve 14 --format svg", "--limit"),
        ("solve 12 --engine permutation", "backtrack"),
        ("solve 1000000 --limit 1", "--format columns"),
        ("solve 20 --sort", "--limit"),
        ("certify 20 -o d", "certificate"),
        ("count problem", "line 1"),
        ("check 8 list", "line 1"),
        ("count /dev/zero", "/dev/zero"),
        ("check 8 /dev/zero", "/dev/zero"),
        ("decode 8 /dev/zero", "too long"),
        ("merge /dev/zero", "not a journal"),
    ] {
        let ran = shell(folder.path(), &format!("ulimit -v 500000 -t 20; nqueens {line}"));
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.contains(advice),
            "{line}: {ran:?}"
        );
    }
}
