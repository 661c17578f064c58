//! Journals and shards that store paths: tight counts, one board, and the least board.

use crate::journal::{FIXTURES, assert_fails, nqueens, start, text, wait_until};
use crate::{ok, run, shell};
use itertools::Itertools;
use std::fs;
use tempfile::{TempDir, tempdir};

/// Tight, with 54 solutions.
const SMALL: &str = "diagonals 19 --constraints 17 --seed 1";
/// Tight, and worth some kills: one with solutions, and one with none.
const COUNTED: &str = "diagonals 26 --constraints 26 --seed 1";
const REFUTED: &str = "diagonals 30 --constraints 30 --seed 4";
/// Not tight, and with no solution.
const SPARSE: &str = "blocked 50 --constraints 2156 --seed 7";

/// A folder with the generated problem as the file `p`.
fn with_problem(arguments: &str) -> TempDir {
    let folder = tempdir().unwrap();
    assert_eq!(nqueens(&folder, &format!("generate {arguments} -o p")).status, 0);
    folder
}

fn sorted_lines(text: &str) -> Vec<&str> {
    text.lines().sorted().collect()
}

/// A journal with `edit` made to each line's text, and with the checksums that fit it.
fn resealed(journal: &str, edit: impl Fn(&str) -> String) -> String {
    let (version, lines) = journal.split_once('\n').unwrap();
    let mut checksum = crc32fast::Hasher::new();
    let seal = |line: &str| {
        let text = edit(line.rsplit_once(' ').unwrap().0);
        checksum.update(text.as_bytes());
        format!("{text} {:08x}\n", checksum.clone().finalize())
    };
    format!("{version}\n{}", lines.lines().map(seal).collect::<String>())
}

#[test]
fn listed_shares_are_a_partition_and_are_the_counted_ones() {
    let folder = with_problem(SMALL);
    for problem in ["0", "3", "10", "10 --unique", "9 --queen 4,4", "8 --queen a1 --queen b2", "p"]
    {
        let solve = |flags: &str| {
            nqueens(&folder, &format!("solve {problem} --format columns {flags}")).out
        };
        let mut boards = String::new();
        for index in 0..3 {
            // Neither the threads nor the size of the cubes may move a board to another shard.
            let shard = format!("--shard {index}/3");
            let share =
                solve(&format!("{shard} -j{} --cube-squares {}", index + 1, 30 + 100 * index));
            let counted = nqueens(&folder, &format!("count {problem} {shard}")).out;
            assert_eq!(
                counted,
                format!("share {index}/3: {}\n", share.lines().count()),
                "{problem}"
            );
            let least = solve(&format!("{shard} --sort --limit 1"));
            assert!(least.lines().all(|board| share.lines().contains(&board)));
            let found = solve(&format!("{shard} --limit 1 --journal j{index}"));
            fs::remove_file(folder.path().join(format!("j{index}"))).unwrap();
            assert_eq!([&least, &found].map(String::is_empty), [share.is_empty(); 2], "{problem}");
            boards += &share;
        }
        assert_eq!(sorted_lines(&boards), sorted_lines(&solve("--engine backtrack")), "{problem}");
    }
}

#[test]
fn only_a_tight_count_has_the_new_division() {
    let folder = with_problem(SMALL);
    for (problem, division) in [
        ("p --engine sat", "paths-2"),
        ("9 --engine sat", "sat-lines-1"),
        ("p --engine backtrack", "lines-1"),
    ] {
        nqueens(&folder, &format!("count {problem} --journal {division}"));
        assert!(text(&folder, division).contains(&format!("\ncount {division} ")), "{problem}");
    }
}

/// Runs `command` to its end, and again from its journal as a kill at a random byte would leave it.
fn after_kills(folder: &TempDir, command: &str, rng: &mut fastrand::Rng) -> crate::Ran {
    let command = format!("{command} --journal j");
    let mut ran = nqueens(folder, &command);
    for _ in 0..3 {
        let journal = text(folder, "j");
        let (header, end) = (journal.match_indices('\n').nth(2).unwrap().0, journal.len() - 2);
        fs::write(folder.path().join("j"), &journal[..rng.usize(header.min(end)..=end)]).unwrap();
        ran = nqueens(folder, &format!("{command} -j{}", rng.u8(1..4)));
    }
    ran
}

#[test]
fn a_search_that_is_killed_at_random_gives_the_same_answer() {
    let mut rng = fastrand::Rng::with_seed(29);
    for (problem, command) in [
        (COUNTED, "count p --engine sat"),
        (COUNTED, "count p --shard 1/2"),
        (REFUTED, "solve p --limit 1"),
        (SPARSE, "solve p --limit 1"),
        (SMALL, "solve 36 --sort --limit 1"),
    ] {
        let folder = with_problem(problem);
        let resumed = after_kills(&folder, command, &mut rng);
        let plain = nqueens(&folder, command);
        assert_eq!(
            (resumed.status, resumed.out, resumed.err),
            (0, plain.out, plain.err),
            "{command}"
        );
    }
}

#[test]
fn a_resumed_search_does_not_start_again() {
    let folder = with_problem(REFUTED);
    let nodes = |flags: &str| -> u64 {
        let stats = nqueens(&folder, &format!("solve p --limit 1 -j1 --stats {flags}")).err;
        stats.lines().find_map(|line| line.strip_prefix("search nodes: ")).unwrap().parse().unwrap()
    };
    let whole = nodes("--journal j");
    let journal = text(&folder, "j");
    let unfinished = journal.lines().take_while(|line| !line.starts_with("end "));
    fs::write(folder.path().join("j"), unfinished.map(|line| format!("{line}\n")).join(""))
        .unwrap();
    assert!(nodes("--journal j") < whole * 2 / 3);
    assert_eq!(nodes("--journal j"), 0);
}

#[test]
fn merge_says_no_solutions_only_when_every_share_has_ended() {
    let folder = with_problem("diagonals 26 --constraints 25 --seed 2");
    for index in [0, 2] {
        let ran =
            nqueens(&folder, &format!("solve p --limit 1 --shard {index}/4 --journal {index}"));
        assert_eq!((ran.status, ran.err), (0, format!("shard {index}/4 has no board\n")));
    }
    assert_eq!(nqueens(&folder, "solve p --limit 1 --shard 1/4 --journal 1 --timeout 0").status, 3);
    assert_fails(nqueens(&folder, "merge 0 1 2"), 3, "--array=1,3\n");
    shell(
        folder.path(),
        "for i in 1 3; do nqueens solve p --limit 1 --shard $i/4 --journal $i; done",
    );
    let ran = nqueens(&folder, "merge 0 1 2 3 3");
    assert_eq!((ran.status, &ran.out[..], &ran.err[..]), (0, "", "no solutions\n"));
}

#[test]
fn one_share_with_a_board_settles_a_search() {
    let folder = tempdir().unwrap();
    let board = nqueens(&folder, "solve 12 --limit 1 --shard 2/5 --journal j").out;
    assert!(board.lines().count() == 12 && nqueens(&folder, "merge j").out == board);
    let forged = |line: &str| match line.starts_with("end board") {
        true => format!("end board {}", (0..12).join(" ")),
        false => line.into(),
    };
    fs::write(folder.path().join("j"), resealed(&text(&folder, "j"), forged)).unwrap();
    assert_fails(nqueens(&folder, "merge j"), 2, "is no solution");
    assert_fails(
        nqueens(&folder, "solve 12 --limit 1 --shard 2/5 --journal j"),
        2,
        "is no solution",
    );
}

#[test]
fn shares_that_do_not_cover_the_problem_once_are_refused() {
    let folder = with_problem(SMALL);
    shell(folder.path(), "for i in 0 1; do nqueens count p --shard $i/2 --journal $i; done");
    let share = text(&folder, "1");
    let edit_share = |edit: fn(&str) -> String| {
        resealed(&share, |line| if line.starts_with("share ") { edit(line) } else { line.into() })
    };
    for (journal, cause) in [
        (edit_share(|line| line.replacen("bound ", "bound 1", 1)), "has cut the work otherwise"),
        (edit_share(|line| line.replacen(" 0.", " 0.o1/9 0.", 1)), "not those of their cut"),
        (
            resealed(&text(&folder, "0"), |line| line.replace(" 0/2 ", " 1/2 ")),
            "not those of their cut",
        ),
        (share.replacen(" 0.", " 1.", 1), "line 3: the journal is damaged"),
    ] {
        fs::write(folder.path().join("other"), journal).unwrap();
        assert_fails(nqueens(&folder, "merge 0 other"), 2, cause);
    }
}

#[test]
fn a_journal_of_another_job_is_refused_and_left_untouched() {
    let folder = tempdir().unwrap();
    nqueens(&folder, "solve 8 --limit 1 --journal j");
    let before = text(&folder, "j");
    for (command, cause) in [
        ("solve 9 --limit 1", "another problem"),
        ("solve 8 --limit 1 --sort", "for one board, not a search for the least"),
        ("solve 8 --limit 1 --shard 0/2", "shard 0/1"),
        ("count 8", "not a count"),
        ("solve 8", "--journal needs --limit 1"),
        ("solve 8 --limit 2", "--journal needs --limit 1"),
        ("solve 8 --limit 1 --sort --shard 0/2", "shards cannot divide it"),
        ("solve 8 --limit 1 --engine backtrack", "needs --engine sat"),
    ] {
        assert_fails(nqueens(&folder, &format!("{command} --journal j")), 2, cause);
        assert_eq!(text(&folder, "j"), before);
    }
}

#[test]
fn journals_of_paths_keep_their_meaning() {
    let folder = with_problem(COUNTED);
    for name in ["count-0", "count-1", "count-1-half", "first-half", "least-half"] {
        fs::copy(format!("{FIXTURES}/paths-1-{name}.journal"), folder.path().join(name)).unwrap();
    }
    let count = nqueens(&folder, "count p").out;
    assert_eq!(nqueens(&folder, "merge count-0 count-1").out, count);
    assert_fails(nqueens(&folder, "merge count-0 count-1-half"), 3, "--array=1\n");
    assert_eq!(nqueens(&folder, "count p --shard 1/2 --journal count-1-half").status, 0);
    assert_eq!(nqueens(&folder, "merge count-0 count-1-half count-1").out, count);

    nqueens(&folder, &format!("generate {SPARSE} -o sparse"));
    assert!(
        nqueens(&folder, "solve sparse --limit 1 --journal first-half")
            .err
            .starts_with("no solutions")
    );
    let least = "solve 36 --sort --limit 1";
    assert_eq!(nqueens(&folder, &format!("{least} --journal least-half")).out, ok(least));
}

#[test]
fn a_share_that_is_begun_now_merges_with_those_of_an_earlier_release() {
    let folder = with_problem(COUNTED);
    fs::copy(format!("{FIXTURES}/paths-1-count-0.journal"), folder.path().join("old")).unwrap();
    assert_eq!(nqueens(&folder, "count p --shard 1/2 --journal new").status, 0);
    assert_eq!(nqueens(&folder, "merge old new").out, nqueens(&folder, "count p").out);
}

#[test]
fn journals_with_limits_on_counts_keep_their_meaning() {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(format!("{FIXTURES}/paths-2-least-half.journal"), folder.path().join("j")).unwrap();
    assert!(text(&folder, "j").contains("\nleft counts ") && text(&folder, "j").contains("<="));
    let least = "solve 56 --sort --limit 1";
    assert_eq!(nqueens(&folder, &format!("{least} --journal j")).out, ok(least));
}

#[test]
fn a_tight_count_that_began_in_units_goes_on_in_them() {
    let folder = with_problem(SMALL);
    nqueens(&folder, "count p --journal j");
    let header = text(&folder, "j").lines().take(2).join("\n");
    fs::write(
        folder.path().join("j"),
        resealed(&header, |it| it.replace("paths-2", "sat-lines-1")),
    )
    .unwrap();
    assert_eq!(nqueens(&folder, "count p --journal j").out, "54\n");
    assert!(!text(&folder, "j").contains("end count"));
}

#[test]
fn a_stopped_least_board_tells_its_open_question_and_no_answer() {
    let folder = tempdir().unwrap();
    let least = "solve 62 --sort --limit 1 --journal j";
    let running = start(&folder, least);
    wait_until("ten rows are settled", || {
        let journal = text(&folder, "j");
        journal.lines().any(|line| line.starts_with("ask 1") && line.split(' ').nth(1) != Some("1"))
    });
    drop(running);
    let ran = nqueens(&folder, &format!("{least} --timeout 0.3"));
    let [settled, best, question, _] = ran.err.lines().collect_vec()[..] else { panic!("{ran:?}") };
    assert!(ran.status == 3 && ran.out.is_empty(), "{ran:?}");
    let rows: usize = settled.split(' ').nth(1).unwrap().parse().unwrap();
    let best = best.split_once(": ").unwrap().1;
    assert!(rows >= 10 && best.starts_with("0 2 4 1 3 8 10 12 14 5 "), "{ran:?}");
    assert_eq!(crate::run_with("check 62 --one", best).status, 0);

    let flags = question.split_once(": ").unwrap().1;
    let column: usize = best.split(' ').nth(rows).unwrap().parse().unwrap();
    assert_eq!(
        [flags.matches("--queen").count(), flags.matches("--block").count()],
        [rows, 62 - column]
    );
    assert_eq!(run(&format!("encode 62 {flags}")).status, 0);
    assert!(run("solve 62 --sort --limit 1 --timeout 0").err.contains("0 of 62 rows are settled"));
}
