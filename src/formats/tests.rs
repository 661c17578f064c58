//! Holds every problem format to its fixture, its variants and its errors.

use super::header::{self, Recorded};
use crate::render::{Figure, Format};
use crate::{Diagonal, Error, Problem, ProblemFile, Square};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CNF: &str = include_str!("../../fixtures/problems/formula-v1.cnf");
const NAUCK: &str = r#"{"version":1,"n":8,"queens":[[3,3],[4,1]],"blocks":[],"diagonals":[]}"#;
const MIXED: &str = r#"{"version":1,"n":4,"queens":[[0,1]],"blocks":[[2,2]],"diagonals":[]}"#;
const BLOCKED: &str =
    r#"{"version":1,"n":6,"queens":[],"blocks":[[0,1],[2,5],[5,0]],"diagonals":[]}"#;
/// Each file, and the problem in it.
const FIXTURES: [(&str, &str); 8] = [
    (include_str!("../../fixtures/problems/completion.param"), NAUCK),
    (include_str!("../../fixtures/problems/grid.txt"), MIXED),
    (include_str!("../../fixtures/problems/spreadsheet.csv"), MIXED),
    (include_str!("../../fixtures/problems/blocked.param"), BLOCKED),
    (
        include_str!("../../fixtures/problems/diagonals.param"),
        r#"{"version":1,"n":6,"queens":[],"blocks":[],"diagonals":["sum:0","sum:4","diff:-3"]}"#,
    ),
    (
        include_str!("../../fixtures/problems/problem-v1.json"),
        r#"{"version":1,"n":8,"queens":[[3,3],[4,1]],"blocks":[[0,7]],"diagonals":["sum:1","diff:-6"]}"#,
    ),
    (CNF, r#"{"version":1,"n":2,"queens":[],"blocks":[[0,0]],"diagonals":[]}"#),
    (include_str!("../../fixtures/problems/blocked.lp"), BLOCKED),
];

fn json(bytes: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(bytes.as_ref());
    ProblemFile::read(bytes.as_ref(), None)
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
        .problem
        .to_json()
}

#[test]
fn fixtures_read_the_same_however_they_are_saved() {
    for (text, problem) in FIXTURES {
        for saved in [
            text.into(),
            text.replace('\n', "\r\n"),
            text.replace('\n', "\r"),
            text.replace('\n', " \n\n"),
            text.to_uppercase(),
            text.trim_end().into(),
            format!("\u{feff}{text}"),
        ] {
            assert_eq!(json(&saved), problem);
            assert_eq!(
                json(
                    format!("\u{feff}{saved}")
                        .encode_utf16()
                        .flat_map(u16::to_le_bytes)
                        .collect::<Vec<_>>()
                ),
                problem
            );
        }
    }
}

#[test]
fn typed_variants_give_the_same_problem() {
    for text in [
        "Nauck, 1850\n\nletting init be [[3,3],\t[4,1],] $ two\nletting n be 8",
        "language Essence 1.3\nletting n be 8 letting init be [[3, 3; int(1..2)], [4, 1; int(1..2)]; int(1..2)]",
        "```json\n{\"n\": 8, \"queens\": [\"b4\", \"d5\"]}\n```",
        "n = 8\ninit = [[3,3]\n,\n[4,1]]",
        "N = 8;\ninit = {(3, 3), (4, 1)};\nblocks = [];",
        "/* a\nb */ {n: 8.0, 'queens': [d5, '4,1'], blocks: null, comment: {a: [1]},} // end",
        "{“n”: ８, “queens”: [“b4”, “D5”]}",
        r#"{"title": "the “first” \"one\"", "name": "", "n": "8", "queens": ["b4", [3, 3]]}"#,
    ] {
        assert_eq!(json(text), NAUCK, "{text}");
    }
    for text in [
        "My puzzle\nn = 4\n# a comment\n. Q . .  # the queen\n. . . .\n. . # .\n. . . .",
        "  a b c d\n4 . Q . . 4\n3 . . . . 3\n2 . . x . 2\n1 . . . . 1\n  a b c d",
        "+-+-+-+-+\n| |Q| | |\n| | | | |\n| | |x| |\n| | | | |\n+-+-+-+-+",
        "\tQ\t\t\n\t\t\t\n\t\tx\t\n\t\t\t\n",
        ";A;B;C;D\n1;;Q;;\n2;;;;\n3;;;x;\n4;;;;",
        "Title,,,,,\n,,,,,\n,.,Q,.,.,\n,.,.,.,.,\n,.,.,x,.,\n,.,.,.,.,\n,,,,,",
        "\".Q..\"\n\"....\"\n\"..x.\"\n\"….\"",
        "-Q--\n----\n--X-\n----",
        "****\n*** n=4 ***\n****\n.Q..\n....\n..*.\n....",
        "|-|Q|-|-|\n|-|-|-|-|\n|-|-|x|-|\n|-|-|-|-|",
        "|a|b|c|d|\n|-|-|-|-|\n|.|Q|.|.|\n|.|.|.|.|\n|.|.|x|.|\n|.|.|.|.|",
        "4x4\n|.|Q|.|.|\n|:-:|:-:|:-:|:-:|\n|.|.|.|.|\n|.|.|x|.|\n|.|.|.|.|",
    ] {
        assert_eq!(json(text), MIXED, "{text}");
    }
}

#[test]
fn doubtful_files_are_refused_with_the_line_and_the_cause() {
    for (text, message) in [
        ("", "empty"),
        ("\nhello", "line 2: `hello` does not start a problem"),
        (
            "letting n = 4\nletting blocks = [[1,1],\n[0,2]]",
            "line 3: the square [0, 2] is off the 4x4 board: this list counts from 1",
        ),
        ("n = 4\ninit = [[4,0]]", "line 2: the square [4, 0] is off"),
        ("n = 4\ninit = [[1,0]]\nblocks = [[1,1]]", "line 3: CSPLib counts"),
        ("n = 4\nqueens = [[1,0]]", "line 2: unknown key `queens`"),
        ("blocks [[1,1]]\nn = 4", "line 1: `blocks [[1,1]]` is not a title"),
        ("n = 4\nnumdiags = 2\ndiags = [[1,1]]", "line 2: numdiags is 2"),
        ("n = 4\ndiags = [[7,1]]", "line 2: [7, 1] is not a diagonal"),
        ("n = 4\ninit = [[1,0],", "found the end of the file"),
        ("n = 4\ninit = [1,0]", "line 2: expected a pair"),
        ("n = 4\ninit = [[1,0,2]]", "line 2: expected `]`"),
        ("n = 1.000", "line 1: `1.000` is not a board size"),
        ("n = 1,000", "line 1: expected `=` after `000`"),
        ("{\"n\":4,\n\"n\":5}", "line 2: `n` is given twice"),
        ("{\"n\":4", "found the end of the file"),
        ("{\"n\":4}\n{\"n\":5}", "line 2: expected nothing"),
        ("{\"version\":2,\"n\":4}", "version 2"),
        ("{}", "`n` is missing"),
        ("...\n..\n...", "line 2: the grid is ragged"),
        ("...\n...", "line 1: the grid that starts here is not square"),
        ("...\n.K.\n...", "line 2: `K` is not a square"),
        ("n = 3\n..\n..", "line 1: n is 3"),
        ("3\n..\n..", "line 1: n is 3"),
        ("3x3\n..\n..", "line 1: n is 3"),
        ("|a|b|\n|-|-|\n|.|Q|", "line 3: the grid that starts here is not square"),
        ("..\n..\nblock a1", "line 3: `block a1` is not a row"),
        ("blocks: a1\n..\n..", "line 1: `blocks: a1` is not a title"),
        ("Title,\n,\nQ,\n,", "line 2: the grid that starts here is not square"),
        (&".\n".repeat(20_000), "at most 10000 rows"),
        ("0 1\n1 0", "does not start a problem"),
        ("c other\np cnf 1 1\n1 0", "line 2: this CNF has no `c nqueens format`"),
        (&CNF.replace("format 1", "format 2"), "line 1: the CNF is in format `2`"),
        (&CNF.replace("p cnf 3 5", "p cnf 3 6"), "should be `p cnf 3 5`"),
        (&format!("{CNF}1 0"), "line 12: this is not the clause"),
        (&format!("{CNF}1"), "no closing 0"),
        (&CNF.replace("\n1 0", "\n4 0"), "line 7: a literal is past"),
        (&CNF.replace("\n1 0", ""), "line 7: this is not the clause"),
    ] {
        let error = text.parse::<Problem>().unwrap_err().to_string();
        assert!(error.contains(message), "{text}\n{error}");
    }
}

#[test]
fn a_row_of_stars_is_blocked_where_the_grid_needs_it() {
    assert_eq!(json("Title\n**\n.."), json("xx\n.."));
}

#[test]
fn facts_count_from_one() {
    for text in [
        "% a\nnum(1..6).\nblock(1,2). block(3, 6).\nblock(6,1).",
        "block(1,2).block(3,6).block(6,1).\nNUM(2..6). num(1).",
        "%* a1 *% num(1..6). %* b *% block(1,2).\nblock(3,6). block(6,1). % not %* opened",
        "%* a1\nblock(2,2).\n{ q(X,Y) }.\n*%\nnum(1..6). block(1,2). %* %* nested *%\n block(4,4). *% block(3,6). block(6,1).",
    ] {
        assert_eq!(json(text), FIXTURES[3].1);
    }
    for (text, cause) in [
        ("num(1).\nnum(3).", "line 2: the `num`"),
        ("num(1).\nblock(0,1).", "line 2: block(0,1) is off"),
        ("num(1).\nqueen(1,1).", "line 2: `queen"),
        ("num(1..12).\nblock(1 1,2).", "line 2: `block(1 1,2).` is neither"),
        ("num(1..1 \t2).", "line 1: `num(1..1 2).` is neither"),
        ("%*\n*%\nnum(1).\nqueen(1,1).", "line 4: `queen"),
        ("num(1).\n%* block(1,1).", "line 2: the comment that `%*` opens"),
        ("%* title\nnum(1).", "line 1: the comment that `%*` opens"),
    ] {
        assert!(text.parse::<Problem>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn a_byte_that_is_not_utf8_is_harmless_only_outside_the_data() {
    assert_eq!(json(b"Dam\xe9s\nn = 8 $ \xfc\ninit = [[3,3],[4,1]]"), NAUCK);
    for bytes in [
        &b"Title\nn\xa0=\xa08"[..],
        b"..\n\xd7\xd7",
        b"n = 8\ninit = [\xa0[3,3]]",
        b"{\"n\": 8,\n\"queens\": [\"\xe94\"]}",
    ] {
        let error = ProblemFile::read(bytes, None).unwrap_err().to_string();
        assert!(error.starts_with("line 2") && error.contains("save the file as UTF-8"), "{error}");
    }
}

#[test]
fn a_title_that_names_a_square_gets_a_warning() {
    let warnings = |text: &str| ProblemFile::read(text.as_bytes(), None).unwrap().warnings.len();
    assert_eq!(
        ["Queen at b4\nn = 8", "Block (1, 0)\n..\n..", "Nauck, 1850\nn = 8", "$ b4\nn = 8"]
            .map(warnings),
        [1, 1, 0, 0]
    );
}

#[test]
fn first_diagonals_follow_the_order_of_the_file() {
    let read = |first| ProblemFile::read(FIXTURES[4].0.as_bytes(), Some(first));
    assert_eq!(read(2).unwrap().problem.diagonals(), [Diagonal::Sum(4), Diagonal::Difference(-3)]);
    assert_eq!(read(0).unwrap().problem.diagonals(), []);
    assert!(read(4).unwrap_err().to_string().contains("has 3 diagonals"));
}

#[test]
fn deep_nesting_is_refused() {
    let nested = |key| format!("{{\"{key}\":{}", "[".repeat(200_000)).parse::<Problem>();
    assert!(matches!(nested("comment"), Err(Error::Limit(_))));
    assert!(matches!(nested("queens"), Err(Error::Input(_))));
}

#[test]
fn a_long_cnf_is_read_to_its_end() {
    let long = CNF.replace("\n1 0", &format!("\n{}1 0", "c padding\n".repeat(100_000)));
    assert_eq!(json(&long), FIXTURES[6].1);
    assert!((long + "1 0").parse::<Problem>().is_err());
}

fn problems() -> impl Strategy<Value = Problem> {
    (1..12u32).prop_flat_map(|n| {
        let squares = |most| {
            prop::collection::vec(
                (0..n, 0..n).prop_map(|(row, column)| Square::new(row, column)),
                0..most,
            )
        };
        (squares(4), squares(30), squares(3)).prop_map(move |(queens, blocks, crossed)| {
            let diagonals = crossed.iter().flat_map(|at| {
                [
                    Diagonal::Sum(at.row() + at.column()),
                    Diagonal::Difference(at.row() as i32 - at.column() as i32),
                ]
            });
            diagonals
                .fold(Problem::builder(n).queens(queens).blocks(blocks), |builder, diagonal| {
                    builder.exclude_diagonal(diagonal)
                })
                .build()
                .unwrap()
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1850), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn what_we_write_reads_back(problem in problems(), flags: [bool; 4]) {
        prop_assert_eq!(&problem.to_json().parse::<Problem>().unwrap(), &problem);

        let [implied, lean, unique, certificate] = flags;
        let amo = "product".into();
        let recorded = Recorded { amo, implied, lean, unique, certificate, variables: 2, clauses: 2 };
        let mut cnf = Vec::new();
        header::write(&mut cnf, &problem, &recorded).unwrap();
        cnf.extend(b"p cnf 2 2\n1 -2 0\n0\n");
        let read = header::read(&cnf[..], |_, _, _, _| Ok(())).unwrap();
        prop_assert_eq!(read, (problem.clone(), recorded));

        // A grid shows one thing on a square, and has no way to name a diagonal.
        let blocks = problem.blocks().iter().filter(|block| !problem.queens().contains(block));
        let queens = Problem::builder(problem.size()).queens(problem.queens().to_vec());
        let drawable = queens.blocks(blocks.copied()).build().unwrap();
        let grid = Figure::new(&drawable).marked(problem.queens()).draw(Format::Board, false).unwrap();
        prop_assert_eq!(&grid.parse::<Problem>().unwrap(), &drawable);
        prop_assert_eq!(&grid.replace('x', "#").parse::<Problem>().unwrap(), &drawable);
    }

    #[test]
    fn any_bytes_give_a_problem_or_a_one_line_error(
        fixture in 0..=FIXTURES.len(),
        edits in prop::collection::vec(any::<(prop::sample::Index, prop::sample::Index, u8)>(), 0..12),
    ) {
        let likely = b"\n\r\t \"'\\[]{}(),;:=|#$/*-.019Qxcp";
        let mut bytes = FIXTURES.get(fixture).map_or(Vec::new(), |(text, _)| text.as_bytes().to_vec());
        for (place, pick, byte) in edits {
            let place = place.index(bytes.len() + 1);
            match byte % 8 {
                0 => bytes.truncate(place),
                1 => bytes.insert(place, byte.rotate_right(3) ^ pick.index(256) as u8),
                _ => bytes.insert(place, *pick.get(likely)),
            }
        }
        match ProblemFile::read(&bytes[..], None) {
            Ok(file) => prop_assert_eq!(file.problem.to_json().parse::<Problem>().unwrap(), file.problem),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
