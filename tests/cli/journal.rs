//! Shards, journals and `merge`.

use crate::{BINARY, Ran, ok, run, shell};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, path::Path};
use tempfile::{TempDir, tempdir};

pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/fixtures/journals");
/// A count for each engine that lasts long enough to be killed, and its answer.
const LONG_COUNTS: [(&str, &str); 3] = [
    ("17 --engine backtrack -j1", "95815104\n"),
    ("14 --engine sat -j1", "365596\n"),
    ("17 --engine join --unique -j1", "11977939\n"),
];

pub fn wait_until(what: &str, mut happened: impl FnMut() -> bool) {
    let started = Instant::now();
    while !happened() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

/// Kills its process when it is dropped.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub fn start(folder: &TempDir, line: &str) -> Running {
    Running(
        Command::new(BINARY)
            .args(line.split(' '))
            .current_dir(folder)
            .stdout(Stdio::null())
            .spawn()
            .unwrap(),
    )
}

pub fn nqueens(folder: &TempDir, line: &str) -> Ran {
    shell(folder.path(), &format!("nqueens {line}"))
}

pub fn text(folder: &TempDir, name: &str) -> String {
    fs::read_to_string(folder.path().join(name)).unwrap_or_default()
}

#[track_caller]
pub fn assert_fails(ran: Ran, status: i32, cause: &str) {
    assert!(ran.status == status && ran.out.is_empty() && ran.err.contains(cause), "{ran:?}");
}

#[test]
fn shares_are_labelled_and_sum_to_the_count() {
    for engine in ["sat", "backtrack", "join"] {
        for problem in [
            "0",
            "1",
            "3",
            "11",
            "11 --unique",
            "9 --queen 4,4 --unique",
            "10 --block 0,3",
            "8 --queen a1 --queen b2",
        ] {
            let count = format!("count {problem} --engine {engine}");
            let share = |index: u32| -> u64 {
                let out = ok(&format!("{count} --shard {index}/5 -j{}", index + 1));
                out.strip_prefix(&format!("share {index}/5: ")).unwrap().trim().parse().unwrap()
            };
            assert_eq!(format!("{}\n", (0..5).map(share).sum::<u64>()), ok(&count), "{count}");
        }
    }
    assert_eq!(
        ok("count 8 --shard 0/1 --json"),
        "{\"n\":8,\"unique\":false,\"shard\":0,\"shards\":1,\"share_count\":92}\n"
    );
}

#[test]
fn bad_shares_engines_and_sizes_are_refused_before_a_journal_is_made() {
    let folder = tempdir().unwrap();
    for shard in ["4/4", "0/0", "-1/4", "1", "a/b", "0/1000001", "1.5/4"] {
        assert_fails(
            nqueens(&folder, &format!("count 8 --journal j --shard {shard}")),
            2,
            "is not a shard",
        );
    }
    for engine in ["--plain", "--solver cadical", "--engine permutation"] {
        assert_fails(
            nqueens(&folder, &format!("count 8 --journal j {engine}")),
            2,
            "need --engine",
        );
        assert_fails(
            nqueens(&folder, &format!("count 8 --shard 0/2 {engine}")),
            2,
            "need --engine",
        );
    }
    for engine in ["sat", "backtrack"] {
        assert_fails(
            nqueens(&folder, &format!("count 5000 --journal j --engine {engine}")),
            2,
            "at most",
        );
    }
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn a_killed_count_resumes() {
    for (problem, answer) in LONG_COUNTS {
        let folder = tempdir().unwrap();
        let count = format!("count {problem} --journal j");
        for records in 1..=2 {
            let _killed = start(&folder, &count);
            wait_until("there is a new record", || {
                text(&folder, "j").matches("\ndone ").count() >= records
            });
        }
        assert_fails(nqueens(&folder, "merge j"), 3, "--array=0\n");
        let before = text(&folder, "j");
        assert_eq!(
            nqueens(&folder, &format!("{count} --threads 3").replace("-j1", "")).out,
            answer
        );
        assert!(text(&folder, "j").starts_with(&before));
        assert_eq!(nqueens(&folder, "merge j").out, answer);
    }
}

#[test]
fn a_time_out_keeps_the_work_and_prints_no_count() {
    let folder = tempdir().unwrap();
    assert_fails(
        nqueens(&folder, "count 18 --engine backtrack -j1 --journal j --timeout 0.5"),
        3,
        "timed out",
    );
    assert!(text(&folder, "j").lines().last().unwrap().starts_with("done "));
}

#[test]
fn a_journal_torn_anywhere_resumes() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("j");
    let count = format!("count 6 --journal {}", path.display());
    ok(&count);
    let whole = fs::read(&path).unwrap();
    for cut in 0..whole.len() {
        fs::write(&path, &whole[..cut]).unwrap();
        assert_fails(run(&format!("merge {}", path.display())), 3, "again");
        assert_eq!(ok(&count), "4\n");
        assert_eq!(ok(&format!("merge {}", path.display())), "4\n");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error_and_the_count_resumes() {
    let folder = tempdir().unwrap();
    // The blocks make a header that leaves less than a record of the 1,024 bytes allowed.
    let blocked = (0..20 * 20)
        .map(|at| (at / 20, at % 20))
        .filter(|(row, column)| (row * 7 + column * 3) % 5 < 2);
    let blocks: String =
        blocked.take(129).map(|(row, column)| format!(" --block {row},{column}")).collect();
    let count =
        format!("count 20 --engine backtrack --queen 19,0 --queen 18,2 --queen 17,4{blocks}");
    let full =
        shell(folder.path(), &format!("trap '' XFSZ; ulimit -f 1; nqueens {count} --journal j"));
    assert_fails(full, 2, "cannot write the journal j");
    assert_eq!((text(&folder, "j").len(), text(&folder, "j").lines().count()), (1024, 3));
    assert_eq!(nqueens(&folder, &format!("{count} --journal j")).out, ok(&count));
    assert_eq!(nqueens(&folder, "merge j").out, ok(&count));
    assert_fails(
        shell(folder.path(), "trap '' XFSZ; ulimit -f 0; nqueens count 8 --journal k"),
        2,
        "cannot write",
    );
    assert_eq!(nqueens(&folder, "count 8 --journal k").out, "92\n");
}

#[test]
fn other_files_are_refused_and_left_untouched() {
    let folder = tempdir().unwrap();
    assert_eq!(nqueens(&folder, "count 8 --shard 0/1 --journal j").out, "share 0/1: 92\n");
    fs::write(folder.path().join("damaged"), text(&folder, "j").replace(" 92 ", " 93 ")).unwrap();
    fs::write(folder.path().join("padded"), text(&folder, "j") + "\n").unwrap();
    fs::write(folder.path().join("spaced"), text(&folder, "j").trim_end().to_owned() + " \r\n")
        .unwrap();
    fs::write(folder.path().join("notes"), "my thesis").unwrap();
    for (arguments, file, cause) in [
        ("9", "j", "another problem"),
        ("8 --block a1", "j", "another problem"),
        ("8 --unique", "j", "without --unique"),
        ("8 --engine backtrack", "j", "--engine sat"),
        ("8 --shard 1/2", "j", "--shard 0/1"),
        ("8", "damaged", "damaged; delete it"),
        ("8", "padded", "line 4: the journal's line ends or spacing"),
        ("8", "spaced", "line 3: the journal's line ends or spacing"),
        ("8", "notes", "not a journal"),
        ("8", ".", "not a regular file"),
    ] {
        let before = text(&folder, file);
        assert_fails(nqueens(&folder, &format!("count {arguments} --journal {file}")), 2, cause);
        assert_eq!(text(&folder, file), before);
    }
    assert_fails(nqueens(&folder, "merge damaged"), 2, "damaged; delete it");
    assert_fails(nqueens(&folder, "merge j notes"), 2, "notes: it is not a journal");
}

#[test]
fn a_journal_in_use_is_refused() {
    let folder = tempdir().unwrap();
    let _holder = start(&folder, "count 24 -j1 --journal j");
    wait_until("the header is written", || text(&folder, "j").lines().count() >= 2);
    assert_fails(nqueens(&folder, "count 24 --journal j"), 2, "another process holds it");
}

#[test]
fn merge_names_missing_shares_and_counts_repeats_once() {
    let folder = tempdir().unwrap();
    let script = "for i in 0 1 2 3 4 5; do nqueens count 11 --unique --shard $i/6 --journal $i || exit; done";
    assert_eq!(shell(folder.path(), script).status, 0);
    assert_fails(nqueens(&folder, "merge 0 2 2 2 2 2"), 3, "--array=1,3-5\n");
    assert_eq!(nqueens(&folder, "merge 5 4 3 2 1 0 3").out, "341\n");
    assert_eq!(nqueens(&folder, "merge ? --json").out, ok("count 11 --unique --json"));
    for other in [
        "10 --unique --shard 0/6",
        "11 --shard 0/6",
        "11 --unique --shard 0/7",
        "11 --unique --shard 0/6 --engine backtrack",
    ] {
        assert_fails(
            shell(
                folder.path(),
                &format!(
                    "rm -f other; nqueens count {other} --journal other >&2; nqueens merge ? other"
                ),
            ),
            2,
            "other: does not match 0",
        );
    }
}

/// The number of units and the count of a journal's last record.
fn last_record(journal: &str) -> &str {
    journal.lines().last().unwrap().rsplit_once(' ').unwrap().0
}

#[test]
fn journals_of_version_1_keep_their_meaning() {
    for (division, problem, answer) in [
        ("lines-1", "16 --engine backtrack", "14772512\n"),
        ("sat-lines-1", "13", "73712\n"),
        ("colours-1", "16 --engine join --unique", "1846955\n"),
    ] {
        let folder = tempdir().unwrap();
        let fixture = |name: &str| Path::new(FIXTURES).join(format!("{division}-{name}.journal"));
        for name in ["0", "1", "1-half"] {
            fs::copy(fixture(name), folder.path().join(name)).unwrap();
        }
        assert_eq!(nqueens(&folder, "merge 0 1-half 1").out, answer);
        assert_fails(nqueens(&folder, "merge 0 1-half"), 3, "--array=1\n");
        assert_eq!(
            nqueens(&folder, &format!("count {problem} --shard 1/2 --journal 1-half")).status,
            0
        );
        assert_eq!(last_record(&text(&folder, "1-half")), last_record(&text(&folder, "1")));
        assert_eq!(nqueens(&folder, "merge 0 1-half").out, answer);
    }
}

#[test]
fn advice_for_many_shares_fits_slurms_default_array_size() {
    let ran = shell(
        tempdir().unwrap().path(),
        "nqueens count 8 --shard 1500/2002 --journal j >&2; nqueens merge j",
    );
    let arrays = "with\n  --array=0-999 --export=ALL,OFFSET=0\n  --array=0-499,501-999 --export=ALL,OFFSET=1000\n  --array=0-1 --export=ALL,OFFSET=2000\n";
    assert_fails(ran, 3, arrays);
}
