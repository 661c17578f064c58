//! Jobs past a limit, under a cap on memory and processor time.

use crate::shell;

#[test]
fn jobs_past_a_limit_are_refused_within_the_cap() {
    let folder = tempfile::tempdir().unwrap();
    let nested = "[".repeat(200_000);
    std::fs::write(folder.path().join("list"), &nested).unwrap();
    std::fs::write(folder.path().join("problem"), format!("{{\"n\":8,\"queens\":{nested}"))
        .unwrap();
    std::fs::write(folder.path().join("wide"), "p cnf 1 1\n2000000000 0\n").unwrap();
    std::fs::write(folder.path().join("empty"), "p cnf 0 0\n").unwrap();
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
        ("audit 8 /dev/zero", "not text"),
        ("audit 8 wide", "variables up to"),
        ("audit 3162 empty", "2000000 open squares"),
        ("audit 3162 empty --numbering 1,3162,1", "2000000 open squares"),
        ("audit 8 empty --numbering 9000000,8,1", "variables up to"),
        ("count 33 --engine join", "up to 32 rows"),
        ("count 5000 --estimate --seed 1", "open squares"),
        ("solve 5000 --random --seed 1 --format columns", "open squares"),
        ("count 2000 --by-square --estimate --seed 1", "heat map"),
        ("count 1..99999", "range"),
        ("encode 8 --cubes 2000000", "cubes"),
        ("encode 300 --cubes 2", "open squares"),
        ("generate blocked 20000 --constraints 1 --seed 1", "rows"),
        ("generate completion 2000 --constraints 2000 --seed 1", "fewer"),
        ("sweep blocked 999 --constraints 0..900000", "--step"),
        ("merge /dev/zero", "not a journal"),
        ("trace 21 --limit 1", "20 rows"),
        ("trace 12 --format html", "--limit"),
        ("encode 100000 --annotate", "product"),
        ("solve 201 --sort --limit 1", "open squares"),
        ("audit 8 empty --map /dev/zero", "/dev/zero"),
        ("decode 5000 empty --numbering open-by-column", "open squares"),
        ("check 8 list --one --ignore '(a{9999}){9999}'", "regular expression"),
        ("check 1..99999 --run true", "range"),
        ("check 8 empty -j 1025", "1024"),
    ] {
        let ran = shell(folder.path(), &format!("ulimit -v 500000 -t 20; nqueens {line}"));
        assert!(
            ran.status == 2 && ran.out.is_empty() && ran.err.contains(advice),
            "{line}: {ran:?}"
        );
    }
}

#[test]
fn check_reads_junk_in_little_memory() {
    let folder = tempfile::tempdir().unwrap();
    for piece in ["a:", "(1,2)", "1 ", "Q", "a\\n"] {
        // 20 MB, under a cap on the heap at which a hundred times that would abort.
        let script = format!(
            "printf '{piece}%.0s' $(seq 10000) > block; for _ in $(seq 2000); do cat block; done | head -c 20000000 > junk
            ulimit -d 1000000; nqueens check 4 junk"
        );
        let ran = shell(folder.path(), &script);
        assert!(ran.status == 2 && ran.err.starts_with("nqueens: junk: line "), "{piece}: {ran:?}");
    }
}
