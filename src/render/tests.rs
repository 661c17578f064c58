//! Holds each output format to its expected text.

use super::*;
use crate::Diagonal;
use itertools::Itertools;
use std::{fs, process::Command};

const FOUR: [&[u32]; 2] = [&[1, 3, 0, 2], &[2, 0, 3, 1]];

fn render(format: Format, problem: &Problem, boards: &[&[u32]]) -> Result<String> {
    let mut renderer = Renderer::new(format, problem, false)?;
    let mut out = Vec::new();
    boards.iter().try_for_each(|board| renderer.columns(board, &mut out))?;
    renderer.finish(&mut out);
    Ok(String::from_utf8(out).unwrap())
}

fn empty(size: u32) -> Problem {
    Problem::new(size).unwrap()
}

/// A given queen that a placed one attacks, with a block and an excluded diagonal.
fn conflict(format: Format, colour: bool) -> String {
    let [given, attacker, other, off] =
        [(0, 1), (2, 3), (4, 2), (9, 9)].map(|(row, column)| Square::new(row, column));
    let problem = Problem::builder(5)
        .queen(given)
        .block(Square::new(3, 0))
        .exclude_diagonal(Diagonal::Sum(7));
    let (queens, marked) = ([given, attacker, other, off], [given, attacker, off]);
    let problem = problem.build().unwrap();
    Figure::new(&problem).queens(&queens).marked(&marked).draw(format, colour).unwrap()
}

fn table() -> Table {
    let mut table = Table::new(&["name", "clauses", "time"]);
    table.push(["a_b|<&>".into(), 736.into(), Cell::real(0.512, 1)]);
    table.push(["=1,\"2\"\n", "12", "-"]);
    table.push(["[c"]);
    table
}

#[test]
fn wide_and_combining_characters_keep_the_columns_aligned() {
    let mut table = Table::new(&["name", "mark"]);
    [["王小明", "right"], ["Zoe\u{308}", "wrong"]].into_iter().for_each(|row| table.push(row));
    let expected = "name    mark\n王小明  right\nZoe\u{308}     wrong\n";
    assert_eq!(table.render(TableFormat::Table, ""), expected);
}

#[test]
fn json_has_the_values_of_a_table_and_not_their_text() {
    let rows: Vec<_> = table().json(&["name", "clauses", "seconds"]).collect();
    assert_eq!(rows[0], r#"{"name":"a_b|<&>","clauses":736,"seconds":0.512}"#);
    assert_eq!(rows[2], r#"{"name":"[c","clauses":null,"seconds":null}"#);
}

#[test]
fn text_formats_list_two_boards_none_and_the_board_of_no_rows() {
    for (format, two, none, zero) in [
        (Format::Board, ".Q..\n...Q\nQ...\n..Q.\n\n..Q.\nQ...\n...Q\n.Q..\n", "", ""),
        (
            Format::Leetcode,
            "[[\".Q..\",\"...Q\",\"Q...\",\"..Q.\"],[\"..Q.\",\"Q...\",\"...Q\",\".Q..\"]]\n",
            "[]\n",
            "[[]]\n",
        ),
        (Format::Columns, "1 3 0 2\n2 0 3 1\n", "", "\n"),
        (
            Format::Jsonl,
            "{\"n\":4,\"columns\":[1,3,0,2]}\n{\"n\":4,\"columns\":[2,0,3,1]}\n",
            "",
            "{\"n\":0,\"columns\":[]}\n",
        ),
    ] {
        assert_eq!(render(format, &empty(4), &FOUR).unwrap(), two);
        assert_eq!(render(format, &empty(3), &[]).unwrap(), none);
        assert_eq!(render(format, &empty(0), &[&[]]).unwrap(), zero);
    }
}

#[test]
fn columns_are_right_at_every_width() {
    for size in 0..120 {
        let columns = (0..size).rev().collect_vec();
        assert_eq!(
            render(Format::Columns, &empty(size), &[&columns]).unwrap(),
            columns.iter().join(" ") + "\n"
        );
    }
}

#[test]
fn a_conflict_is_marked_in_every_drawing() {
    assert_eq!(
        conflict(Format::Board, false),
        ".Q...  <- 0,1\n.....\n...Q.  <- 2,3\nx...x\n..Qx.\n"
    );
    assert_eq!(
        conflict(Format::Unicode, false),
        include_str!("../../fixtures/pictures/conflict.txt")
    );
    assert_eq!(conflict(Format::Svg, false), include_str!("../../fixtures/pictures/conflict.svg"));
    assert_eq!(conflict(Format::Tikz, false), include_str!("../../fixtures/pictures/conflict.tex"));
    assert_eq!(conflict(Format::Unicode, true).matches("\x1b[38;5;20m").count(), 1);
    assert!(conflict(Format::Unicode, true).lines().take(5).all(|row| row.ends_with("\x1b[0m")));
}

#[test]
fn a_sheet_is_xml_with_every_queen_its_coordinates_and_its_numbers() {
    let svg = render(Format::Svg, &empty(4), &FOUR).unwrap();
    let document = roxmltree::Document::parse(&svg).unwrap();
    let queens =
        document.descendants().filter(|node| node.attributes().any(|it| it.value() == "#queen"));
    assert_eq!(queens.count(), 8);
    let texts = document
        .descendants()
        .filter(|node| node.has_tag_name("text"))
        .filter_map(|node| node.text());
    assert_eq!(texts.collect::<String>(), "4a3b2c1d12");
}

#[test]
fn limits_are_refused_with_a_way_out() {
    let crowded = (100..200)
        .map(Diagonal::Sum)
        .fold(Problem::builder(200), |it, sum| it.exclude_diagonal(sum));
    for refused in [
        render(Format::Board, &empty(limits::GRID_SIZE + 1), &[]),
        render(Format::Svg, &empty(limits::PICTURE_SIZE + 1), &[]),
        render(Format::Svg, &empty(4), &vec![FOUR[0]; limits::PICTURE_BOARDS + 1]),
        render(Format::Tikz, &crowded.build().unwrap(), &[]),
        Figure::new(&empty(limits::BOARD_SIZE)).draw(Format::Columns, false),
    ] {
        assert!(refused.unwrap_err().to_string().ends_with("as columns"));
    }
    assert!(matches!(render(Format::Board, &empty(2), &[&[0, 2]]), Err(Error::Input(_))));
}

#[test]
fn latex_keeps_hyphens_apart_and_spells_out_what_its_font_lacks() {
    let latex = Table::new(&["--unique ♕ é"]).render(TableFormat::Latex, "");
    assert!(latex.contains("-{}-unique {[}U+2655] é"), "{latex}");
}

#[test]
fn tables_keep_their_cells_as_text() {
    let table = table();
    assert_eq!(
        table.render(TableFormat::Csv, ""),
        "name,clauses,time\na_b|<&>,736,0.5\n\"'=1,\"\"2\"\"\\n\",12,-\n[c,,\n"
    );
    assert_eq!(
        [TableFormat::Table, TableFormat::Markdown, TableFormat::Latex]
            .map(|format| table.render(format, ""))
            .join("\n"),
        include_str!("../../fixtures/pictures/tables.txt")
    );
    let svg = table.render(TableFormat::Svg, "<title>");
    let plot = roxmltree::Document::parse(&svg).unwrap();
    assert_eq!(
        plot.descendants().filter(|node| node.is_text() && node.text() == Some("a_b|<&>")).count(),
        2
    );
    let bars = plot
        .descendants()
        .filter(|node| node.has_attribute("y"))
        .filter_map(|node| node.attribute("width"));
    assert_eq!(bars.collect_vec(), ["180.0", "2.9", "0.0", "180.0", "0.0", "0.0"]);
    assert!(roxmltree::Document::parse(&Table::default().render(TableFormat::Svg, "")).is_ok());
}

#[test]
#[ignore = "needs pdflatex"]
fn latex_compiles() {
    for (latex, pages) in [
        (conflict(Format::Tikz, false), "(1 page"),
        (render(Format::Tikz, &empty(4), &[FOUR[0]; 50]).unwrap(), "(3 pages"),
        (render(Format::Tikz, &empty(0), &[&[]]).unwrap(), "(1 page"),
        (
            format!(
                "\\documentclass{{article}}\\begin{{document}}{}\\end{{document}}",
                table().render(TableFormat::Latex, "")
            ),
            "(1 page",
        ),
    ] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("a.tex"), latex).unwrap();
        let run = Command::new("pdflatex")
            .args(["-halt-on-error", "a.tex"])
            .current_dir(&folder)
            .output()
            .unwrap();
        let log = String::from_utf8_lossy(&run.stdout);
        assert!(run.status.success() && log.contains(pages), "{log}");
    }
}
