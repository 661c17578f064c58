//! No flag is ignored in silence: each works, or is refused or warned about.

use crate::{ok, shell};
use itertools::Itertools;
use regex_lite::Regex;

/// The files that the cases use.
const FILES: &str = r#"
echo '{"n": 6, "diagonals": ["sum:1", "sum:2"]}' > diagonals
printf '1 3 0 2\n' > one; printf '2 4 1 3\n' > from-one; printf 'log 7\n2\n' > logged
printf '0 1 2 3\n3 2 1 0\n' > bad; printf 's SATISFIABLE\nv 2 8 9 15 0\n' > reply
printf 's UNSATISFIABLE\n' > unsat; printf '1 0 0\n' > map; echo 'cat unsat' > refuter
nqueens encode 4 -o right; nqueens encode 4 | grep -v '^-' | sed 's/^p cnf.*/p cnf 16 4/' > loose
nqueens count 4 --journal journal; nqueens solve 4 --limit 1 --journal found
nqueens certify 4 -o proof
mkdir -p class/ann; cp right class/ann/a; cp right class/ann/b
"#;

/// For each command: what to give it, and a flag that must change what it then does. If the flag is
/// among the arguments already, it is its new value that must.
const CASES: &[(&str, &[(&str, &str)])] = &[
    (
        "solve",
        &[
            ("6", "--limit 1"),
            ("6", "--random"),
            ("9 --random --seed 1", "--dive"),
            ("9 --random --seed 1", "--seed 2"),
            ("6", "--unique"),
            ("8", "--sort"),
            ("6", "--format columns"),
            ("6 --format columns", "--origin 1"),
            ("6", "--json"),
            ("6 --queen a1", "--explain"),
            ("8", "--shard 0/2"),
            ("6 --limit 1", "--journal new"),
        ],
    ),
    (
        "count",
        &[
            ("6", "--unique"),
            ("6", "--json"),
            ("6", "--estimate"),
            ("12 --estimate --dive --seed 1 --json", "--error 0.5"),
            ("12 --estimate --dive --error 0.5 --seed 1", "--seed 2"),
            ("12 --estimate --seed 1", "--dive"),
            ("6", "--by-square"),
            ("6", "--shard 0/2"),
            ("6", "--journal new"),
            ("6", "--format csv"),
        ],
    ),
    ("merge", &[("journal", "--json"), ("found", "--format columns")]),
    ("trace", &[("4", "--amo binary"), ("4", "--limit 1"), ("4", "--format html")]),
    (
        "encode",
        &[
            ("6", "--amo binary"),
            ("6", "--implied"),
            ("6 --amo sequential --projection ind", "--lean"),
            ("6", "--unique"),
            ("6", "--annotate"),
            ("6", "--projection ind"),
            ("6", "--cubes 2"),
            ("6", "--format opb"),
            ("6 --format opb", "--competition-header"),
        ],
    ),
    (
        "decode",
        &[
            ("4 reply", "--numbering 2,4,1"),
            ("4 reply", "--map map"),
            ("4 reply", "--format columns"),
            ("4 unsat", "--unique"),
            ("4 unsat", "--show 1"),
            ("4 reply", "--json"),
        ],
    ),
    (
        "check",
        &[
            ("4 one", "--partial"),
            ("4 one", "--one"),
            ("4 logged", "--ignore log"),
            ("4 logged", "--strip 'log 7'"),
            ("4 logged", "--total 'log (.)'"),
            ("4 logged", "--none log"),
            ("4 one", "--as board"),
            ("4 from-one", "--origin 1"),
            ("4 bad", "--format unicode"),
            ("4 one", "--unique"),
            ("4 bad", "--show 1"),
            ("4 one", "--json"),
            ("4", "--run 'echo 2'"),
        ],
    ),
    (
        "audit",
        &[
            ("4 right", "--numbering 2,4,1"),
            ("4 right", "--map map"),
            ("4 loose", "--format unicode"),
            ("4 right", "--unique"),
            ("4 loose", "--show 1"),
            ("4 right", "--json"),
            ("4", "--run 'cat right'"),
        ],
    ),
    (
        "crosscheck",
        &[
            ("4", "--solver no-such-solver"),
            ("8 --stats", "--amo binary"),
            ("4", "--random 1"),
            ("8 --random 5 --stats --seed 1", "--seed 2"),
        ],
    ),
    (
        "certify",
        &[
            ("4 --output proof", "--output new"),
            ("4 -o proof", "--force"),
            ("4 -o new", "--proof veripb"),
            ("4 -o new", "--least"),
        ],
    ),
    ("verify", &[("proof", "--checker no-such-checker"), ("proof --checker false", "--json")]),
    (
        "generate",
        &[
            ("blocked 8 --constraints 1 --seed 1", "--seed 2"),
            ("blocked 8 --seed 1 --constraints 1", "--constraints 2"),
            ("blocked 8 --constraints 1 --seed 1", "--one-solution"),
            ("blocked 8 --constraints 1 --seed 1", "--only unsat"),
            ("blocked 8 --constraints 1 --seed 1 -o new", "--instances 1"),
            ("blocked 8 --constraints 1 --seed 1 -o new --instances 1", "--cnf"),
        ],
    ),
    (
        "sweep",
        &[
            ("diagonals 14 --constraints 10 --instances 9 --seed 1", "--seed 2"),
            ("blocked 8 --seed 1 --instances 1 --constraints 1", "--constraints 2"),
            ("blocked 8 --seed 1 --instances 1 --constraints 1..3", "--step 2"),
            ("blocked 8 --seed 1 --constraints 1", "--instances 1"),
            ("blocked 8 --seed 1 --instances 1 --constraints 1", "--format csv"),
        ],
    ),
    (
        "compare",
        &[
            ("6", "--solver no-such-solver"),
            ("6", "--amo binary"),
            ("6", "--all"),
            ("6", "--runs 2"),
            ("6", "--engine naive"),
            ("3 --solver 'sh refuter {proof}'", "--checker no-such-checker"),
            ("4..5 --format svg --measure clauses", "--plot cactus"),
            ("4..5 --format svg --measure clauses", "--measure variables"),
            ("6", "--json"),
            ("6", "--implied"),
            ("6", "--lean"),
            ("6", "--format csv"),
        ],
    ),
];

/// The cases of the flags that many commands share. `{}` stands for a problem, or for all that the
/// command needs if it takes none.
const SHARED_CASES: &[(&str, &str)] = &[
    ("{}", "--output new"),
    ("{}", "--queen 1,1"),
    ("{}", "--block 0,1"),
    ("{}", "--exclude-diagonal sum:1"),
    ("{}", "--first-diagonals 9"),
    ("{}", "--timeout 0"),
    ("{}", "--stats"),
    ("{} --stats", "--engine backtrack"),
    ("{}", "--solver no-such-solver"),
    ("{} --solver false", "--keep-failures new"),
    ("{} --stats", "--plain"),
    ("{} --stats --plain", "--amo binary"),
    ("10 --stats", "--cube-squares 99"),
    ("{}", "--run-as program"),
    ("4 --run 'cat right'", "--build false"),
    ("4 --run 'cat right' --build 'sleep 0.1'", "--build-timeout 0"),
    ("4 --run 'cat {file}' class", "--entry a"),
    ("4 --run false", "--any-status"),
    ("4 --run 'cat right'", "--with one"),
    ("4 --run 'cat right'", "--allow-read one"),
    ("4 --run 'cat right'", "--memory 9"),
    ("4 --run 'cat right'", "--unconfined"),
    ("4 --run 'cat right'", "--feedback new"),
];

fn usual_arguments(command: &str) -> &'static str {
    match command {
        "decode" => "4 reply",
        "check" => "4 one",
        "audit" => "4 right",
        "certify" => "4 -o new",
        "verify" => "proof --checker false",
        "generate" => "blocked 8 --constraints 1 --seed 1",
        "sweep" => "blocked 8 --constraints 1 --seed 1 --instances 1",
        "compare" => "4",
        _ => "6",
    }
}

fn with_files() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    assert_eq!(shell(folder.path(), FILES).status, 0);
    folder
}

/// The status, both streams and the new files of a command line, without its times, and without
/// any echo of its seed.
fn effect(folder: &tempfile::TempDir, line: &str) -> String {
    let ran =
        shell(folder.path(), &format!("nqueens {line} </dev/null; echo $?; ls new; rm -rf new"));
    let time = Regex::new(r"\d+\.\d{2,6}\b|seed:? \d+").unwrap();
    time.replace_all(&(ran.out + &ran.err), "").split_whitespace().join(" ")
}

#[test]
fn every_flag_of_every_command_changes_what_it_does() {
    let folder = with_files();
    let listed = Regex::new(r"(?m)^ {2,6}(?:-\w, )?(--[a-z-]+)").unwrap();
    let mut ignored = Vec::new();
    for (command, cases) in CASES {
        let help = ok(&format!("{command} -h"));
        for flag in listed.captures_iter(&help).map(|found| found[1].to_owned()) {
            // No result may depend on the threads, as other tests check.
            if flag == "--help" || flag == "--threads" {
                continue;
            }
            let is_its_case = |(_, given): &&(&str, &str)| given.split(' ').next() == Some(&flag);
            let case = cases.iter().chain(SHARED_CASES).find(is_its_case);
            let (arguments, given) = case.unwrap_or_else(|| panic!("{command} {flag} has no case"));
            let line = format!("{command} {}", arguments.replace("{}", usual_arguments(command)));
            let usual = effect(&folder, &line);
            // A line that is refused, or that differs from run to run, differs from any other too.
            let is_fair = !usual.contains("--help") && usual == effect(&folder, &line);
            let old_value = Regex::new(&format!(r" {flag} \S+")).unwrap();
            let changed = format!("{} {given}", old_value.replace(&line, ""));
            let new = effect(&folder, &changed);
            if !is_fair || new == usual || new.contains("invalid value") {
                ignored.push(changed);
            }
        }
    }
    assert_eq!(ignored, [""; 0]);
}

#[test]
fn a_flag_that_others_make_idle_is_warned_about() {
    let folder = with_files();
    for (line, flag) in [
        ("solve 30 --random --solver no-such-solver", "--solver"),
        ("solve 30 --random --engine backtrack", "--engine"),
        ("solve 30 --random --plain", "--plain"),
        ("solve 30 --random --cube-squares 9", "--cube-squares"),
        ("solve 4 --explain", "--explain"),
        ("solve 4 --origin 1", "--origin"),
        ("compare 4 --checker rate", "--checker"),
        ("compare 4..5 --measure nodes", "--measure"),
        ("compare 4 --engine naive --lean", "--lean"),
        ("count 6 --estimate --cube-squares 9", "--cube-squares"),
        ("check 4 one bad --format unicode", "--format unicode"),
        ("check 4 bad --json --format unicode", "--format unicode"),
        ("check 4 bad --format csv --show 1", "--show"),
        ("check 4 one --as board --origin 1", "--origin"),
        ("decode 4 reply --json --format columns", "--format columns"),
        ("decode 4 reply unsat --show 1", "--show"),
    ] {
        let said = effect(&folder, line);
        assert!(said.contains(&format!("warning: {flag} has no effect")), "{line}: {said}");
    }
}
