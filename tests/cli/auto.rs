//! `count` with no engine, which takes the quickest.

use crate::{ok, run, shell};
use itertools::Itertools;

/// The count, and the engine that gave it.
fn counted(folder: &std::path::Path, arguments: &str) -> String {
    let table = shell(folder, &format!("nqueens count {arguments} --format csv")).out;
    let cells = table.lines().nth(1).unwrap().split(',').collect_vec();
    format!("{} {}", cells[2], cells[cells.len() - 1])
}

#[test]
fn each_kind_of_board_gets_its_engine() {
    let folder = tempfile::tempdir().unwrap();
    let counted = |arguments: &str| counted(folder.path(), arguments);
    assert_eq!(counted("8"), "92 backtrack");
    assert_eq!(counted("17"), "95815104 join");
    for (family, engine) in [
        ("diagonals 23 --constraints 22", "sat"),
        ("blocked 32 --constraints 810", "sat"),
        ("completion 24 --constraints 8", "backtrack"),
    ] {
        shell(folder.path(), &format!("nqueens generate {family} --seed 1 -o p.json"));
        let by_sat = counted("p.json --engine sat");
        assert_eq!(counted("p.json"), by_sat.replace("sat", engine), "{family}");
    }
}

#[test]
fn statistics_shares_and_flags_of_the_sat_engine_mean_sat() {
    for flags in ["--stats", "--amo product", "--cube-squares 20", "--engine auto --amo product"] {
        assert_eq!(counted(".".as_ref(), &format!("8 {flags}")), "92 sat");
    }
    assert!(run("count 8 --stats").err.ends_with("engine: sat\n"));
    assert!(run("count 8 --stats --engine auto").err.ends_with("engine: backtrack\n"));
    let by_sat = ok("count 11 --shard 1/3 --engine sat");
    assert_ne!(by_sat, ok("count 11 --shard 1/3 --engine backtrack"));
    assert_eq!(by_sat, ok("count 11 --shard 1/3"));
    assert_eq!(by_sat, ok("count 11 --shard 1/3 --engine auto"));
}

#[test]
fn a_journal_that_exists_names_its_own_engine() {
    let folder = tempfile::tempdir().unwrap();
    for engine in ["sat", "backtrack", "join"] {
        for flags in ["", "--shard 1/2"] {
            let script = format!(
                "rm -f j; nqueens count 10 --engine {engine} {flags} --journal j
                head -2 j > begun; nqueens count 10 {flags} --journal begun --stats"
            );
            let ran = shell(folder.path(), &script);
            assert!(ran.out.lines().count() == 2 && ran.out.lines().all_equal(), "{ran:?}");
            assert!(ran.err.ends_with(&format!("engine: {engine}\n")), "{ran:?}");
        }
    }
    assert_eq!(
        shell(folder.path(), "nqueens count 17 --journal new >&2; grep -c colours-1 new").out,
        "1\n"
    );
}

#[test]
fn a_board_too_wide_for_the_join_gets_advice_that_can_work() {
    let empty = crate::run("count 33 --engine join");
    assert!(empty.status == 2 && empty.err.contains("--estimate"), "{empty:?}");
    let nearly_full = ok("generate completion 33 --constraints 20 --seed 1");
    assert!(crate::run_with("count --engine join", nearly_full).err.contains("leave out --engine"));
}

#[test]
fn a_table_says_that_it_counts_classes() {
    assert!(ok("count 7..8 --unique --format csv").starts_with("problem,n,classes,"));
    assert!(ok("count 7..8 --format csv").starts_with("problem,n,count,"));
    let mixed = crate::run_with("count 8 - --format csv", ok("encode 8 --unique")).out;
    let last_cells: Vec<_> = mixed.lines().filter_map(|row| row.rsplit(',').next()).collect();
    assert_eq!(last_cells, ["counted", "boards", "classes"]);
}
