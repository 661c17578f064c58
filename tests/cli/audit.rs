//! `audit`, as a lecturer runs it. The library's own tests hold its verdicts to brute force.

use crate::{ok, run_with, shell};

#[test]
fn a_folder_of_submissions_gets_a_row_each() {
    let folder = tempfile::tempdir().unwrap();
    let script = "mkdir d; nqueens encode 6 > d/right.cnf; echo hello > d/text.cnf
        sed 's/^-1 -2 0/-2 -10 0/' d/right.cnf > d/strict.cnf
        nqueens audit 6 d | awk '{ print $1, $2 }'; nqueens audit 6 d/strict.cnf --json";
    let ran = shell(folder.path(), script);
    let (table, json) = ran.out.split_at(ran.out.find('{').unwrap());
    assert_eq!(
        table,
        "file verdict\nd/right.cnf right\nd/strict.cnf wrong\nd/text.cnf unreadable\n"
    );
    let fault = &serde_json::from_str::<serde_json::Value>(json).unwrap()["faults"][0];
    assert_eq!((ran.status, fault["columns"].to_string()), (1, "[1,3,5,0,2,4]".into()));
    assert_eq!(fault["clauses"][0]["literals"].to_string(), "[-2,-10]");
}

#[test]
fn the_witness_is_drawn() {
    let loose = ok("encode 4").replace("-1 -6 0", "-1 -2 0").replace("-12 -15 0", "-1 -2 0");
    let ran = run_with("audit 4 --format svg", loose);
    assert!(ran.status == 1 && ran.out.matches("href=\"#mark\"").count() == 2, "{ran:?}");
}

#[test]
fn other_commands_point_a_foreign_formula_here() {
    for command in ["count", "check 4", "decode 4"] {
        let ran = run_with(command, "p cnf 1 1\n1 0\n");
        assert!(ran.status == 2 && ran.err.contains("nqueens audit"), "{ran:?}");
    }
}

#[track_caller]
fn expect(arguments: &str, formula: &str, status: i32, words: &str) -> String {
    let ran = run_with(&format!("audit {arguments}"), formula);
    assert!(ran.status == status && ran.err.contains(words), "{formula}\n{ran:?}");
    ran.err
}

/// The lines of `encode`'s clauses, without its comments and header.
fn clause_lines(problem: &str) -> String {
    let formula = ok(&format!("encode {problem}"));
    formula
        .lines()
        .filter(|line| !line.starts_with(['c', 'p']))
        .map(|it| format!("{it}\n"))
        .collect()
}

#[test]
fn the_real_cause_of_a_malformed_file_is_named() {
    let clauses = clause_lines("4");
    let lower = |word: &str| match word.parse::<i32>().unwrap() {
        0 => "0\n".to_owned(),
        literal => format!("{} ", literal - literal.signum()),
    };
    let from_zero: String = clauses.split_whitespace().map(lower).collect();
    let unclosed_rows = clauses.replacen(" 0\n", "\n", 4);
    for (formula, cause) in [
        (format!("p cnf 16 80\n{from_zero}"), "line 2 uses 0 as a variable"),
        (format!("p cnf 16 80\n{}", clauses.replace(" 0\n", "\n")), "missing from 80 clauses"),
        (format!("p cnf 16 80\n{unclosed_rows}"), "missing from 4 clauses, first at line 2"),
        (format!("p cnf 16 81\n{clauses}-2 -2 0\n"), "paired with itself, so line 82"),
    ] {
        let said = expect("4", &formula, 1, cause);
        assert!(!said.contains("header") && !said.contains("wraps"), "{said}");
    }
    for formula in [clauses.clone(), format!("{clauses}p cnf 16 80\n")] {
        let said = expect("4", &formula, 1, "`p cnf 16 80` is missing");
        assert!(said.contains("though its clauses are right"), "{said}");
    }
    expect(
        "4",
        &clauses.replacen("1 2 3 4 0\n", "", 1),
        1,
        "malformed, and the formula is too loose",
    );
    expect("4", "", 2, "no clause");
}

#[test]
fn a_projection_silences_the_warning_about_model_counts() {
    let lean = "6 --amo sequential --lean";
    expect("6", &ok(&format!("encode {lean}")), 0, "a model count is not the number of boards");
    for dialect in ["show", "ind", "project"] {
        let projected = ok(&format!("encode {lean} --projection {dialect}"));
        assert!(!expect("6", &projected, 0, "right").contains("warning"), "{dialect}");
    }
    let spare = |projection: &str| format!("{projection}p cnf 18 80\n{}", clause_lines("4"));
    expect("4", &spare(""), 0, "2 variables are in no clause");
    expect("4", &spare("c ind 1 2 3 17 0\n"), 0, "1 variable is in no clause");
}

#[test]
fn a_map_states_the_numbering_for_audit_and_decode() {
    let folder = tempfile::tempdir().unwrap();
    let backwards = |word: &str| match word.parse::<i32>().unwrap() {
        0 => "0\n".to_owned(),
        literal => format!("{} ", literal.signum() * (40 - 2 * literal.abs())),
    };
    let clauses: String = clause_lines("4").split_whitespace().map(backwards).collect();
    let entries = |line: fn(i32, i32, i32) -> String| -> String {
        (0..16).map(|at| line(38 - 2 * at, at / 4, at % 4)).collect()
    };
    let plain = entries(|variable, row, column| format!("{variable} {row} {column}\n"));
    let from_one =
        entries(|variable, row, column| format!("{variable};{};{}\r\n", row + 1, column + 1));
    let names = entries(|variable, row, column| format!("c {variable} Q[{row}][{column}]\n"));
    let column_first = entries(|variable, row, column| format!("{variable},{column},{row}\n"));
    let variable_last = entries(|variable, row, column| format!("{row} {column} {variable}\n"));
    let formula = format!("p cnf 38 80\n{clauses}");
    let with_map = |map: &str| {
        let path = folder.path().join("map");
        std::fs::write(&path, map).unwrap();
        format!("4 --map {}", shlex::try_quote(path.to_str().unwrap()).unwrap())
    };
    for map in [
        plain.clone(),
        format!("4 queens\nvar;row;col\n\n{from_one}"),
        format!("{formula}{names}"),
        format!("variable,column,row\n{column_first}"),
        format!("A map\n\"Var\",\"col_index\",\"Row number\"\n{column_first}"),
        format!("# row col literal\n{variable_last}"),
        format!("The row and the column of each variable\n{plain}"),
    ] {
        expect(&with_map(&map), &formula, 0, "from the map");
        let ran = run_with(
            &format!("decode {} --format columns", with_map(&map)),
            "SAT\n36 24 22 10 0\n",
        );
        assert_eq!((ran.status, &*ran.out), (0, "1 3 0 2\n"), "{ran:?}");
    }
    for (map, cause) in [
        (plain.replace("38 0 0\n", ""), "square 0,0 has no variable"),
        (plain.replace("38 0 0", "36 0 0"), "variable 36 has two squares"),
        (plain.replace("38 0 0", "38 0 4"), "off the board"),
        (plain.replace("36 0 1", "36 0"), "line 2: `36 0` is not"),
        (format!("NaN,0,0\n{plain}"), "line 1: `NaN,0,0` is not"),
        (format!("id,x,y\n{plain}"), "line 1: the header `id,x,y` does not say"),
        (format!("variable, then column, then row, all from 0\n{plain}"), "is unclear"),
        (formula.clone(), "names no squares"),
    ] {
        expect(&with_map(&map), &formula, 2, cause);
    }
}

#[test]
fn a_verdict_says_when_it_rests_on_the_sat_engine() {
    for (size, says_so) in [(8, false), (40, true)] {
        // A blocked corner of more than half the side leaves its rows too few columns.
        let corner = (0..=size / 2).flat_map(|row| (0..=size / 2).map(move |column| (row, column)));
        let blocks: String =
            corner.map(|(row, column)| format!(" --block {row},{column}")).collect();
        let no_model = "p cnf 1 2\n1 0\n-1 0\n";
        for (judge, answer) in [("check", "0"), ("decode", "UNSAT\n"), ("audit", no_model)] {
            let ran = run_with(&format!("{judge} {size}{blocks}"), answer);
            assert_eq!(
                (ran.status, ran.err.contains("sat engine")),
                (0, says_so),
                "{judge} {ran:?}"
            );
        }
    }
}

#[test]
fn a_picture_has_a_caption_and_the_axes_of_its_message() {
    let texts = |svg: &str| -> Vec<String> {
        let picture = roxmltree::Document::parse(svg).unwrap();
        let texts = picture.descendants().filter(|node| node.has_tag_name("text"));
        texts.filter_map(|node| Some(node.text()?.to_owned())).collect()
    };
    let strict = ok("encode 4").replace("-1 -2 0", "-2 -8 0");
    let in_numbers = texts(&run_with("audit 4 --format svg", strict).out);
    assert_eq!(in_numbers[..8], ["0", "0", "1", "1", "2", "2", "3", "3"]);
    assert_eq!(in_numbers[8], "a solution that the formula rejects");

    let in_chess = run_with("check 4 --format svg", "a4 b3 d2 c1");
    assert!(in_chess.err.contains("a4 and b3"), "{in_chess:?}");
    assert_eq!(texts(&in_chess.out)[..2], ["4", "a"]);
    for (queen, corner) in [("a1", ["6", "a"]), ("5,0", ["0", "0"])] {
        let explain = format!("solve 6 --queen {queen} --explain");
        assert_eq!(texts(&ok(&format!("{explain} --format svg")))[..2], corner);
        assert!(run_with(&explain, "").err.ends_with(&format!("Q.....  <- {queen}\n")));
    }
}
