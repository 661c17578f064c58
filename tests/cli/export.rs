//! `encode`.

use crate::{ok, run, shell};
use itertools::iproduct;

const ENCODINGS: [&str; 7] =
    ["pairwise", "sequential", "commander", "product", "binary", "bimander", "auto"];

#[test]
fn the_classic_formula_has_its_known_size_and_quotes_the_count() {
    let cnf = ok("encode 8");
    assert!(cnf.contains("\np cnf 64 736\n1 2 3 4 5 6 7 8 0\n") && cnf.contains("A000170): 92\n"));
    assert!(ok("encode 8 --implied").contains("\np cnf 64 744\n"));
    assert!(ok("encode 41").contains("encoding product"));
}

#[test]
fn headers_are_exact_and_every_variable_is_constrained() {
    for (amo, flags, problem) in iproduct!(
        ENCODINGS,
        ["", "--lean --implied", "--unique"],
        ["0", "1", "7", "7 --queen 3,3 --block 0,1", "4 --queen 0,0 --queen 1,1"]
    ) {
        let cnf = ok(&format!("encode {problem} --amo {amo} {flags}"));
        let clauses: Vec<&str> = cnf.lines().filter(|line| !line.starts_with(['c', 'p'])).collect();
        let variables: std::collections::BTreeSet<u32> = clauses
            .iter()
            .flat_map(|clause| clause.split(' '))
            .map(|lit| lit.parse::<i32>().unwrap().unsigned_abs())
            .filter(|&variable| variable > 0)
            .collect();
        assert!(
            cnf.contains(&format!("\np cnf {} {}\n", variables.len(), clauses.len())),
            "{problem} {amo} {flags}"
        );
        assert_eq!(variables.last().map_or(0, |&last| last as usize), variables.len());
    }
}

#[test]
fn lean_warns_unless_projected() {
    assert!(run("encode 4 --amo sequential --lean").err.contains("counts will differ"));
    let projected = run("encode 2 --amo sequential --lean --projection ind");
    assert!(projected.err.is_empty() && projected.out.contains("\nc ind 1 2 3 4 0\n"));
}

#[test]
#[ignore = "needs clasp, picosat, cadical and cryptominisat5"]
fn real_solvers_count_one_model_a_board() {
    let folder = tempfile::tempdir().unwrap();
    let cases = [
        ("0", 1),
        ("1", 1),
        ("3", 0),
        ("6", 4),
        ("8", 92),
        ("8 --implied", 92),
        ("5 --unique", 2),
        ("8 --unique", 12),
        ("8 --queen 0,0 --unique", 2),
        ("8 --queen b4 --queen d5", 2),
        ("4 --queen 0,0 --queen 1,1", 0),
    ];
    for (amo, (problem, count)) in iproduct!(ENCODINGS, cases) {
        let script = format!(
            "nqueens encode {problem} --amo {amo} -o f.cnf; picosat --all -n f.cnf; clasp 0 -q f.cnf | awk '/Models/ {{print $4}}'; cadical --strict -q -n f.cnf"
        );
        let verdict = if count == 0 { "UNSATISFIABLE" } else { "SATISFIABLE" };
        assert_eq!(
            shell(folder.path(), &script).out,
            format!("s SOLUTIONS {count}\n{count}\ns {verdict}\n"),
            "{problem} {amo}"
        );
    }
    for amo in ENCODINGS {
        let lean = format!("nqueens encode 6 --amo {amo} --lean --projection");
        let script = format!(
            "{lean} project | clasp 0 --project --parse-ext | grep -c Answer; {lean} ind -o f.cnf; cryptominisat5 --verb 0 --maxsol 99 f.cnf | grep -c 's SAT'; {lean} show | cadical --strict -q -n"
        );
        assert_eq!(shell(folder.path(), &script).out, "4\n4\ns SATISFIABLE\n", "{amo}");
    }
}

const ANNOTATED: [&str; 7] = [
    "0",
    "4",
    "6 --amo sequential --implied --projection project",
    "7 --amo commander --unique",
    "8 --amo product --queen b4 --block 0,0",
    "5 --amo bimander --exclude-diagonal sum:4",
    "4 --queen 0,0 --queen 1,1",
];

#[test]
fn annotations_add_only_comments_and_serve_as_problem_and_map() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.cnf");
    let without_comments = |cnf: &str| {
        cnf.lines().filter(|line| !line.starts_with('c')).collect::<Vec<_>>().join("\n")
    };
    for arguments in ANNOTATED {
        let plain = ok(&format!("encode {arguments}"));
        let annotated = ok(&format!("encode {arguments} --annotate"));
        assert_eq!(without_comments(&annotated), without_comments(&plain));
        assert_eq!(
            crate::run_with("count", annotated.clone()).out,
            crate::run_with("count", plain).out
        );
        std::fs::write(&path, &annotated).unwrap();
        let map = if annotated.contains("c 1 q_") {
            format!("--map {}", path.display())
        } else {
            String::new()
        };
        ok(&format!("audit {0} {0} {map}", path.display()));
    }
    let annotated = ok("encode 4 --amo sequential --annotate");
    for part in [
        "c 7 q_1_2\n",
        "c row 0: at least one queen\n1 2 3 4 0\n",
        "c auxiliary 18: a counter, true if 17 or 2 is\n-17 18 0\n",
        "c diagonal sum:3: at most one, by the sequential counter\n",
    ] {
        assert!(annotated.contains(part), "{part}");
    }
    assert!(!annotated.contains("diagonal sum:0"));
    assert_eq!(annotated.matches("c auxiliary").count(), 58 - 16);
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5, clasp, z3, glucose and kissat"]
fn real_solvers_read_annotated_formulas() {
    let folder = tempfile::tempdir().unwrap();
    let to_file = ["minisat", "glucose"].map(|solver| format!("{solver} a.cnf reply"));
    let to_output =
        ["cadical --strict", "kissat", "picosat --all", "cryptominisat5", "clasp 0", "z3 -dimacs"]
            .map(|solver| format!("{solver} a.cnf > reply"));
    for (arguments, solve) in
        itertools::iproduct!(&ANNOTATED[1..6], to_file.iter().chain(&to_output))
    {
        let script = format!(
            "nqueens encode {arguments} --annotate -o a.cnf; {solve}; nqueens decode a.cnf reply"
        );
        let ran = crate::shell(folder.path(), &script);
        assert_eq!(ran.status, 0, "{script}: {ran:?}");
    }
}
