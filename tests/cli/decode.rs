//! `decode`: the replies of every solver, right, wrong and unfinished.

use crate::{Ran, ok, run, run_with, shell};
use itertools::Itertools;

const FOUR: [[usize; 4]; 2] = [[1, 3, 0, 2], [2, 0, 3, 1]];
const SIX: [[usize; 6]; 4] =
    [[1, 3, 5, 0, 2, 4], [2, 5, 1, 4, 0, 3], [3, 0, 4, 1, 5, 2], [4, 2, 0, 5, 3, 1]];

/// A board's literals, without the final 0.
fn literals(board: &[usize]) -> String {
    let n = board.len();
    (0..n * n)
        .map(|at| format!("{}{}", if board[at / n] == at % n { "" } else { "-" }, at + 1))
        .join(" ")
}

fn models(boards: &[[usize; 6]]) -> String {
    boards.iter().map(|board| format!("s SATISFIABLE\nv {} 0\n", literals(board))).join("")
}

#[track_caller]
fn expect(problem: &str, reply: &str, status: i32, words: &str) -> Ran {
    let ran = run_with(&format!("decode {problem} --format columns"), reply);
    assert!(ran.status == status && ran.err.contains(words), "{reply}\n{ran:?}");
    ran
}

#[test]
fn every_spelling_of_one_model_is_read() {
    let model = literals(&FOUR[0]);
    for reply in [
        format!("SAT\n{model} 0\n"),
        format!("s SATISFIABLE\nv {model} \n"),
        format!("sat\n{model}"),
        format!("v {} 0\nc nof models: 1\n", model.replace(" 2 ", " +2 ")),
        format!("c Answer: 1\nv {model} 0\ns SATISFIABLE\nc Models : 1+\n"),
        format!("c \x1b[0;34m---\x1b[0m\n\x1b[1ms SATISFIABLE\x1b[0m\nv {model} 0\n"),
        format!("\u{feff}s SATISFIABLE\r\nv {} 0\r\n", model.replace(" 9 ", "\r\nv 9 ")),
        format!("SAT\n{model} 0\nrestarts : 1\n\nSATISFIABLE\n"),
        "s SATISFIABLE\rv 15 9 8 2 0\r".into(),
r#"{"Result":"SATISFIABLE","Call":[{"Witnesses":[{"Value":[2,8,9,15]}]}]}"#.into(),
        r#"{"Call":[{"Witnesses":[{"Value":[-1,2,8,9,15]}]}],"Result":"SATISFIABLE","Models":{"Number":1,"More":"yes"}}"#.into(),
    ] {
        assert_eq!(expect("4", &reply, 0, "completeness was not claimed").out, "1 3 0 2\n");
    }
    let utf16 = format!("\u{feff}SAT\r\n{model} 0\r\n")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect_vec();
    assert_eq!(run_with("decode 4 --format columns", utf16).out, "1 3 0 2\n");
}

#[test]
fn models_that_differ_in_auxiliaries_are_one_board() {
    let model = |number: usize| {
        let auxiliaries =
            (0..4).map(|bit| (17 + bit) * if number >> bit & 1 == 1 { 1 } else { -1 });
        format!("s SATISFIABLE\nv {} {} 0\n", literals(&FOUR[number / 16]), auxiliaries.format(" "))
    };
    let ran = expect(
        "4",
        &((0..32).map(model).join("") + "s SOLUTIONS 32\n"),
        0,
        "32 models give 2 boards",
    );
    assert!(ran.err.contains("auxiliary variables"));
    assert_eq!(ran.out, "1 3 0 2\n2 0 3 1\n");
}

#[test]
fn a_claim_of_completeness_is_judged() {
    for ending in ["s UNSATISFIABLE\n", "s SOLUTIONS 3\n", "s SOLUTIONS 4\n", "c Models : 3\n"] {
        expect("6", &(models(&SIX[..3]) + ending), 1, "missing: 4 2 0 5 3 1");
    }
    expect("6", &models(&SIX[..3]), 0, "not claimed");
    expect("6", &(models(&SIX) + "s UNSATISFIABLE\n"), 0, "none is missing");
    expect("6", &(models(&SIX) + "s SOLUTIONS 5\n"), 1, "counts 5 models but has 4");
    expect("6", &(models(&SIX) + &models(&SIX[..1])), 1, "the same board as model 1");
    expect("6 --unique", &(models(&SIX[1..2]) + "UNSAT\n"), 0, "none is missing");
    expect("6 --unique", &models(&SIX[..2]), 1, "in the class of model 1");
}

#[test]
fn unsatisfiable_is_judged() {
    for reply in
        ["UNSAT\n", "s UNSATISFIABLE\n", "s SOLUTIONS 0\n", "restarts : 0\n\nUNSATISFIABLE\n"]
    {
        expect("3", reply, 0, "no solutions");
        expect("4", reply, 1, "missing: 1 3 0 2");
    }
    expect("100", "UNSAT\n", 1, "missing: ");
    expect("100 --queen 0,0 --queen 1,1", "UNSAT\n", 0, "no solutions");
}

#[test]
fn counts_are_judged() {
    for reply in ["s SOLUTIONS 92\n", "s SATISFIABLE\nc Models : 92\n", "s SATISFIABLE\ns mc 92\n"]
    {
        expect("8", reply, 0, "92 solutions");
        expect("7", reply, 1, "40 solutions");
    }
    expect("6", &format!("c Answer: 4\n{}c Models : 4\n", models(&SIX[3..])), 0, "4 solutions");
    expect("25", "s SOLUTIONS 2207893435808352\n", 0, "published count");
    expect("40", "s SOLUTIONS 123456789012345\n", 3, "unverified");
    expect("40", "s SOLUTIONS 5\n", 1, "at least 6");
}

#[test]
fn no_verdict_is_never_no_solutions() {
    for reply in [
        "",
        "c UNKNOWN\n",
        "s UNKNOWN\n",
        "s INDETERMINATE\n",
        "INDETERMINATE\n",
        "INDET\n",
        "timeout\n",
        "unknown\n",
        "c solving\n",
        "s SATISFIABLE\n",
        "s SATISFIABLE\nv -1 2 -",
        "s SATISFIABLE\nc Models : 7+\n",
    ] {
        let ran = run_with("decode 3 --format leetcode", reply);
        assert!(
            ran.status == 3 && ran.out.is_empty() && !ran.err.contains("no solutions"),
            "{reply}: {ran:?}"
        );
    }
    let eight = ok("solve 8 --format columns");
    let boards = eight.lines().map(|line| line.split(' ').flat_map(str::parse).collect_vec());
    let reply = boards.map(|board| format!("SAT\n{} 0\n", literals(&board))).join("");
    expect("8", &(reply + "s SOLUTIONS 9"), 3, "cut off in its count");
    expect("4", "restarts : 1\n\nSATISFIABLE\n", 3, "result file");
    for ending in ["s UNKNOWN\n", "s SATISFIABLE\n", "s SATISFIABLE\nv -1 2", "c TIME LIMIT : 1\n"]
    {
        expect("6", &(models(&SIX[..2]) + ending), 3, "after 2 valid boards");
    }
    for ending in ["s", "s ", "s SATISFIA", "s UNSATIS", "s SOLU", "s SOLUTIONS ", "UNS", "S"] {
        expect("6", &(models(&SIX[..2]) + ending), 3, "cut off in a status line");
    }
    expect("4", &format!("v {} 0\n", literals(&FOUR[0])), 3, "no status line");
}

#[test]
fn the_empty_model_is_a_board() {
    for reply in
        ["s SATISFIABLE\nv 0\n", "s SATISFIABLE\nv \n", "SAT\n 0\n", "v  0\ns SATISFIABLE\n"]
    {
        assert_eq!(expect("0", reply, 0, "1 valid board").out, "\n");
    }
    expect("0", "UNSAT\n", 1, "the empty board");
    assert_eq!(expect("2", "UNSAT\n", 0, "no solutions").out, "");
    expect("2", "SAT\n 0\n", 1, "row 0 has no queen");
}

#[test]
fn a_wrong_model_is_named_and_never_printed() {
    let ran = expect("4", "SAT\n1 6 12 15 0\nINDET\n", 1, "the queens at 0,0 and 1,1 attack");
    assert!(ran.out.is_empty() && ran.err.contains("Q...  <- 0,0"));
    expect("4", "SAT\n2 -2 8 9 15 0\n", 1, "both true and false");
    expect("4", "UNSAT\nSAT\n2 8 9 15 0\n", 1, "follows the claim");
    expect("8", &models(&SIX[..1]), 1, "another problem");
    expect("4", "s SATISFIABLE\nv 2 8 nine 0\n", 2, "line 2: `nine`");
    expect("4", &ok("encode 4"), 2, "this is a formula");
    assert_eq!(run("decode").status, 2);
}

#[test]
fn our_formula_stands_as_the_problem() {
    let folder = tempfile::tempdir().unwrap();
    let saved = |formula: String| {
        let path = folder.path().join("q.cnf");
        std::fs::write(&path, formula).unwrap();
        shlex::try_quote(path.to_str().unwrap()).unwrap().into_owned()
    };
    let unique = saved(ok("encode 6 --unique"));
    expect(&unique, "s SOLUTIONS 1\n", 0, "1 solution class");
    expect(&unique, &models(&SIX[1..2]), 1, "least board");
    expect(&format!("{unique} --block 0,0"), "UNSAT\n", 2, "leave out");
    let lean = saved(ok("encode 6 --amo sequential --lean"));
    expect(&lean, "s SOLUTIONS 1296\n", 3, "unverified");
    expect(&lean, "s SOLUTIONS 3\n", 1, "4 solutions");
    let certificate =
        saved(ok("encode 6").replace("encoding pairwise", "encoding pairwise certificate"));
    expect(&certificate, "UNSAT\n", 2, "certificate");
}

#[test]
#[ignore = "needs cadical, minisat, picosat, cryptominisat5, clasp and z3"]
fn real_solvers_are_judged_right() {
    let folder = tempfile::tempdir().unwrap();
    let single = [
        "cadical --color q.cnf",
        "minisat q.cnf r >/dev/null; cat r",
        "picosat q.cnf",
        "cryptominisat5 q.cnf",
        "z3 -dimacs q.cnf",
    ];
    let all = [
        "picosat --all q.cnf",
        "cryptominisat5 --maxsol 999 q.cnf",
        "clasp 0 q.cnf",
        "clasp 0 --outf=2 q.cnf",
    ];
    for (problem, boards) in [
        ("0", 1),
        ("1", 1),
        ("3", 0),
        ("8", 92),
        ("8 --unique", 12),
        ("8 --queen b4 --queen d5", 2),
        ("4 --amo sequential --lean", 2),
    ] {
        for (solvers, printed) in [(&single[..], boards.min(1)), (&all[..], boards)] {
            for solver in solvers {
                let script = format!(
                    "nqueens encode {problem} -o q.cnf && ({solver}) | nqueens decode q.cnf --format columns"
                );
                let ran = shell(folder.path(), &script);
                assert_eq!(
                    (ran.status, ran.out.lines().count()),
                    (0, printed),
                    "{script}: {}",
                    ran.err
                );
            }
        }
    }
}

#[test]
#[ignore = "needs clasp"]
fn clasp_counts_one_model_a_board_in_every_encoding() {
    let folder = tempfile::tempdir().unwrap();
    for amo in ["pairwise", "sequential", "commander", "product", "binary", "bimander"] {
        for (size, count) in [(6, 4), (8, 92)] {
            let ran = shell(
                folder.path(),
                &format!("nqueens encode {size} --amo {amo} | clasp 0 -q | nqueens decode {size}"),
            );
            assert_eq!(ran.err, format!("right: the problem has {count} solutions\n"), "{amo}");
        }
    }
}

#[test]
fn counters_and_enumerators_are_read() {
    let [first, second] = FOUR.map(|board| literals(&board));
    for reply in [
        "s 2\n".into(),
        "s SATISFIABLE\nc s exact double prec-sci 2.0e+00\n".into(),
        "clauses (all/long/binary/unit): 40/0/40/0\n56 16\n# solutions \n2\n# END\ntime: 0.01s\n"
            .into(),
        format!("s SATISFIABLE\nv {first} 0\nc s exact arb int 2\n"),
        format!("{first} \n{second} \ns MODEL COUNT\n2\n"),
        format!("SAT\n{first} 0\n{second} 0\nUNSAT\n"),
    ] {
        expect("4", &reply, 0, "right");
        expect("5", &reply, 1, "wrong");
    }
    expect(
        "4",
        &format!("{first} 0\n{second} 0\n"),
        0,
        "2 valid boards; completeness was not claimed",
    );
    expect("3", "s UNSATISFIABLE: q3.cnf\n", 0, "no solutions");
    expect("4", &format!("SAT\n{first} 0\n1 2 3 4 0\n"), 1, "model 2");
    expect("4", &format!("SAT\n{first} 0\nalso 1 2 3 4 0\n"), 2, "line 3");
    expect("4", "SAT\nUNSAT\n", 1, "contradicts");
    for reply in ["c s approx arb int 96\n", "c [appmc] Number of solutions is: 48*2**1\ns mc 96\n"]
    {
        expect("8", reply, 3, "92 solutions, so it is 4 above that, or 4.3%");
    }
    expect("8", "c s approx arb int 92\n", 3, "approximate");
    expect("13", "c s exact double prec-sci 7.37e+04\n", 3, "approximate");
    expect("13", "c s exact double prec-sci 7.39e+04\n", 1, "the count is 73900");
}

#[test]
fn another_numbering_can_be_stated() {
    assert_eq!(
        expect("4 --numbering 11,10,1", "SAT\n12 24 31 43 15 0\n", 0, "1 valid").out,
        "1 3 0 2\n"
    );
    assert_eq!(
        expect("4 --numbering 1,1,4 --queen 0,2", "SAT\n2 8 9 15 0\n", 0, "1 valid").out,
        "2 0 3 1\n"
    );
    expect("4 --numbering 1,2,1", "UNSAT\n", 2, "would both be variable 3");
}

#[test]
fn a_known_mistake_gets_the_hint_that_check_gives() {
    let one_way =
        (0..4).permutations(4).filter(|board| (0..4).map(|row| row + board[row]).all_unique());
    let reply = one_way.map(|board| format!("SAT\n{} 0\n", literals(&board))).join("");
    expect("4", &reply, 1, "exactly the 7 boards found when one diagonal direction");
}

#[test]
fn models_are_read_as_python_prints_them() {
    let [first, second] = FOUR.map(|board| format!("[{}]", literals(&board).replace(' ', ", ")));
    for reply in [
        format!("{first}\n{second}\n"),
        format!("True\nModel 1: {first}\nModel 2: {second}"),
        format!("[{first}, {second}]\n"),
    ] {
        assert_eq!(expect("4", &reply, 0, "not claimed").out, "1 3 0 2\n2 0 3 1\n");
        expect("4", &reply.replacen("-1,", "1,", 1), 1, "model 1");
    }
    expect("4", &format!("{first}\nBlocking: [-2, -8, -9, -15]\n"), 2, "line 2");
    expect("4", &format!("{first}\n7 more: {second}\n"), 2, "line 2");
}

#[test]
fn every_notation_of_the_counting_competition_is_read() {
    for (count, status) in [
        ("exact arb frac 92/1", 0),
        ("exact arb frac 184/2", 0),
        ("exact arb frac 93/1", 1),
        ("exact arb frac 93/2", 2),
        ("exact quadruple float 92.000", 0),
        ("exact double log10 1.963787827345555", 0),
        ("exact double log10 1.968482948553935", 1),
        ("exact double log10 1.96", 3),
        ("exact arb int 92\nc s exact double log10 1.96", 0),
        ("heuristic arb int 92", 3),
        ("approx double log10 1.963787827345555", 3),
        ("log10-estimate 1.963787827345555", 3),
        ("type wmc\nc s exact double float 0.5", 2),
    ] {
        expect("8", &format!("s SATISFIABLE\nc s {count}\n"), status, "");
    }
    let none = "s UNSATISFIABLE\nc s log10-estimate -inf\nc s exact double log10 -inf\n";
    expect("3", none, 0, "right");
    expect("4", none, 1, "wrong");
}

#[test]
fn partial_models_stand_for_all_their_completions() {
    let [first, second] = FOUR.map(|board| literals(&board));
    let reply = |count: u32| format!("{first} 17\n{second} -17 18 19\ns MODEL COUNT\n{count}\n");
    expect("4", &reply(5), 0, "partial");
    expect("4", &reply(10), 3, "may be partial");
    expect("4", &reply(6), 1, "counts 6 models but has 2");
}

#[test]
fn a_long_run_of_sharpsat_is_read() {
    expect("4", "Solving my q 4.cnf\nFree RAM 22074MB\n# solutions \n2\n# END\n", 0, "2 solutions");
    expect("4", "time elapsed: 60.896s\n# solutions \n2\n# END\ntime: 61.8s\n", 0, "2 solutions");
    expect("4", "time elapsed: 60.896s\n TIMEOUT !\ntime: 61.8s\n", 3, "time limit");
}
