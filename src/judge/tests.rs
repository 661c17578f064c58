//! Seeded properties of both readers: what we write reads back, and no bytes panic.

use super::Judge;
use crate::encode::board::Board;
use crate::judge::verdict::{Outcome, Verdict};
use crate::render::{Format, Renderer};
use crate::{Engine, Problem, Search, Solution, Square};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1850), failure_persistence: None, ..Config::default() }
}

fn decode(problem: &Problem, reply: &[u8]) -> (Verdict, Vec<Vec<u32>>) {
    let mut boards = Vec::new();
    let verdict =
        Judge::new(problem.clone()).decode(reply, |board| boards.push(board.columns().to_vec()));
    (verdict.unwrap(), boards)
}

fn check(problem: &Problem, answer: &[u8]) -> Verdict {
    Judge::new(problem.clone()).check(answer).unwrap()
}

/// A problem, and its solutions in any order.
fn solved() -> impl Strategy<Value = (Problem, Vec<Vec<u32>>)> {
    let squares = |most| prop::collection::vec((0..7u32, 0..7u32), 0..most);
    (1..8u32, squares(2), squares(3)).prop_flat_map(|(size, queens, blocks)| {
        let square = |(row, column): (u32, u32)| Square::new(row % size, column % size);
        let builder = Problem::builder(size).queens(queens.into_iter().map(square));
        let problem = builder.blocks(blocks.into_iter().map(square)).build().unwrap();
        let solutions = Search::new().engine(Engine::Backtrack).solutions(&problem).unwrap();
        let boards = solutions.iter().map(|solution| solution.columns().to_vec()).collect_vec();
        (Just(problem), Just(boards).prop_shuffle())
    })
}

/// An enumeration as PicoSAT writes it, with `width` literals a line.
fn enumeration(problem: &Problem, boards: &[Vec<u32>], width: usize) -> String {
    let open = Board::new(problem).cube_within(usize::MAX).unwrap().open;
    let model = |board: &Vec<u32>| {
        let literals = (1..).zip(&open).map(|(variable, square): (i32, _)| {
            if board[square.row() as usize] == square.column() { variable } else { -variable }
        });
        let literals = literals.chain([0]).collect_vec();
        let lines = literals.chunks(width).map(|line| format!("v {}\n", line.iter().join(" ")));
        format!("s SATISFIABLE\n{}", lines.format(""))
    };
    format!("{}s SOLUTIONS {}\n", boards.iter().map(model).join(""), boards.len())
}

/// Pieces of both languages, which reach further into the readers than random bytes do.
fn soup() -> impl Strategy<Value = Vec<u8>> {
    let pieces = "[|]|(|)|{|}|,|:|\"|\n|\n| | |Q|.|.Q..|0|1|2|3|-|-1|1302|,000|4294967295|170141183460469231731687303715884105727|a2|n|Solution |solutions|count|♛|░░░|│|\x1b[|```|v |s |SAT|UNSAT|SOLUTIONS |c Models : |\"Value\"|<svg|</svg>|<g transform=|<use xlink:href=\"#queen\"";
    let piece = prop::sample::select(pieces.split('|').collect_vec());
    let text = prop::collection::vec(piece, 0..24).prop_map(|pieces| pieces.concat().into_bytes());
    prop_oneof![9 => text, 1 => prop::collection::vec(any::<u8>(), 0..60)]
}

proptest! {
    #![proptest_config(config(200))]

    #[test]
    fn every_format_reads_back_and_a_dropped_board_shows((problem, boards) in solved(), colour: bool) {
        use Format::*;
        for format in [Board, Leetcode, Columns, Jsonl, Unicode, Svg, Tikz] {
            let judged = |boards: &[Vec<u32>]| {
let mut renderer = Renderer::new(format, &problem, colour).unwrap();
let mut text = vec![];
                boards.iter().for_each(|board| renderer.board(&Solution::new(&problem, board.clone()).unwrap(), &mut text).unwrap());
                renderer.finish(&mut text);
                check(&problem, &text)
            };
            prop_assert!(judged(&boards).outcome == Outcome::Right, "{format:?}: {:?}", judged(&boards));
            if boards.len() > 1 {
                prop_assert!(judged(&boards[1..]).outcome == Outcome::Wrong, "{format:?}");
            }
        }
    }

    #[test]
    fn an_enumeration_reads_back((problem, boards) in solved(), width in 1..60usize) {
        let (verdict, read) = decode(&problem, enumeration(&problem, &boards, width).as_bytes());
        prop_assert!(verdict.outcome == Outcome::Right);
        prop_assert_eq!(read, boards);
    }

    #[test]
    fn a_cut_reply_is_never_wrong_nor_complete((problem, boards) in solved(), width in 1..60usize, cut: prop::sample::Index) {
        let reply = enumeration(&problem, &boards, width);
        let (verdict, read) = decode(&problem, &reply.as_bytes()[..cut.index(reply.len() - 1)]);
        prop_assert!(boards.starts_with(&read));
        let unclaimed = verdict.outcome == Outcome::Right && verdict.summary.contains("not claimed");
        prop_assert!(unclaimed || verdict.outcome == Outcome::Unverified, "{verdict:?}");
    }

    #[test]
    fn a_wrong_model_anywhere_in_a_reply_is_never_passed_over((problem, boards) in solved(), at: prop::sample::Index, opening in prop::sample::select(&["", "v ", "Model: ", "s "][..])) {
        let reply = enumeration(&problem, &boards, 1000);
let mut lines = reply.lines().collect_vec();
let squares = Board::new(&problem).countable().unwrap().open.len();
        prop_assume!(squares > 0);
        let no_queens = format!("{opening}{} 0", (1..=squares).map(|variable| format!("-{variable}")).format(" "));
        lines.insert(at.index(lines.len() + 1), &no_queens);
        prop_assert_ne!(decode(&problem, (lines.join("\n") + "\n").as_bytes()).0.outcome, Outcome::Right);
    }
}

proptest! {
    #![proptest_config(config(5_000))]

    /// Neither judge may end in an error, and what one calls right must have every solution in it.
    #[test]
    fn no_bytes_panic_or_pass_for_all_four_boards_of_six(size in 0..7u32, bytes in soup()) {
        let problem = Problem::new(size).unwrap();
        for verdict in [decode(&problem, &bytes).0, check(&problem, &bytes)] {
            prop_assert!(size != 6 || !verdict.summary.contains("valid board") || verdict.outcome != Outcome::Right, "{verdict:?}");
        }
    }
}

type Writer = fn(&[u32]) -> String;

fn rows(board: &[u32], queen: &str, empty: &str, between: &str) -> Vec<String> {
    let row = |&column: &u32| {
        (0..board.len() as u32).map(|at| if at == column { queen } else { empty }).join(between)
    };
    board.iter().map(row).collect()
}

/// One board, in each accepted form.
const BOARDS: [Writer; 13] = [
    |board| board.iter().join(" "),
    |board| board.iter().join(""),
    |board| format!("{board:?}"),
    |board| format!("{:?}", board.iter().enumerate().collect_vec()),
    |board| format!("{:?}", board.iter().enumerate().collect::<std::collections::BTreeMap<_, _>>()),
    |board| board.iter().enumerate().map(|(row, column)| format!("at({row},{column})")).join(" "),
    |board| {
        (0..)
            .zip(board)
            .map(|(row, &column)| {
                crate::Notation::Chess(board.len() as u32).name(Square::new(row, column))
            })
            .join(" ")
    },
    |board| format!(r#"{{"n":{},"columns":{board:?}}}"#, board.len()),
    |board| format!("{:?}", rows(board, "Q", ".", "")),
    |board| format!("\n{}\n", rows(board, "Q", ".", "").join("\n")),
    |board| format!("\n{}\n", rows(board, "1", "0", " ").join("\n")),
    |board| format!("\n{}\n", rows(board, "Q", "", ",").join("\n")),
    |board| format!("\n| {} |\n", rows(board, "X", " ", " | ").join(" |\n| ")),
];
const LABELS: [&str; 6] = ["", "Solution #: ", "No. #\n", "#) ", "Answer: #\n", "Found a board: "];
const TOTALS: [&str; 6] = [
    "#",
    "Total: #",
    "Found # solutions in 0.5 s.",
    "There are # solutions",
    "Models : #",
    "count = #",
];
const SENTENCES: [&str; 8] = [
    "",
    "Unexpected board: ",
    "Solution 1: ",
    "Expected: ",
    "It also found ",
    "Time: ",
    "// ",
    "Total: ",
];

fn answer(boards: &[Vec<u32>], count: usize, [form, label, total]: [usize; 3]) -> String {
    let written = (1..).zip(boards).map(|(number, board): (u32, _)| {
        LABELS[label].replace('#', &number.to_string()) + &BOARDS[form](board)
    });
    let list = match (form, label) {
        (2 | 3 | 8, 0) if total % 2 == 0 => format!("[{}]\n", written.format(",\n ")),
        _ => written.map(|board| board + "\n").collect::<String>(),
    };
    list + &TOTALS
        .get(total)
        .map_or(String::new(), |total| total.replace('#', &count.to_string()) + "\n")
}

#[test]
fn a_spoiled_answer_is_never_right_and_a_right_one_is() {
    let mut rng = fastrand::Rng::with_seed(11);
    for _ in 0..700 {
        let size = rng.u32(4..7);
        let style =
            [rng.usize(..BOARDS.len()), rng.usize(..LABELS.len()), rng.usize(..TOTALS.len() + 2)];
        let problem = Problem::new(size).unwrap();
        let mut boards = Search::new()
            .solutions(&problem)
            .unwrap()
            .iter()
            .map(|board| board.columns().to_vec())
            .collect_vec();
        rng.shuffle(&mut boards);
        let total = boards.len();
        let at = rng.usize(..boards.len());
        let right = answer(&boards, boards.len(), style);
        let verdict = check(&problem, right.as_bytes());
        assert_eq!(verdict.outcome, Outcome::Right, "{right}\n{verdict:?}");
        let mut moved = boards[at].clone();
        let row = rng.usize(..size as usize);
        moved[row] = (moved[row] + rng.u32(1..size)) % size;
        let stray =
            format!("{}{}", rng.choice(SENTENCES).unwrap(), rng.choice(BOARDS).unwrap()(&moved));
        let spoiled = match rng.u8(..6) {
            0 => {
                boards.remove(at);
                answer(&boards, total - rng.usize(..2), style)
            }
            1 => answer(&[&boards[..], &boards[at..=at]].concat(), total + rng.usize(..2), style),
            2 => {
                boards[at] = moved;
                answer(&boards, total, style)
            }
            3 => answer(
                &boards,
                (total + rng.usize(1..12)) % 12,
                [style[0], style[1], style[2] % TOTALS.len()],
            ),
            _ => {
                let mut lines = right.lines().collect_vec();
                lines.insert(rng.usize(..=lines.len()), &stray);
                lines.join("\n")
            }
        };
        let besides = [
            format!("Expected: {right}Received: {spoiled}"),
            format!("Got: {spoiled}\nExpected: {right}"),
            format!("{right}Got: {spoiled}"),
            format!("{right}Received: []"),
        ];
        for text in besides.into_iter().chain([spoiled]) {
            assert_ne!(check(&problem, text.as_bytes()).outcome, Outcome::Right, "{text}");
        }
    }
}

#[test]
fn a_false_number_among_random_words_is_never_right() {
    let words = "I we my found got have there are is were in all only about total count number of \
        solution solutions board boards answer result final distinct possibilities tally ways no \
        not step placed the a so done : = - # . ! , ( )";
    let words = words.split(' ').collect_vec();
    let mut rng = fastrand::Rng::with_seed(12);
    for _ in 0..3_000 {
        let size = rng.u32(4..7);
        let problem = Problem::new(size).unwrap();
        let boards = Search::new().engine(Engine::Backtrack).solutions(&problem).unwrap();
        let boards = boards.iter().map(|board| board.columns().to_vec()).collect_vec();
        let style = [rng.usize(..BOARDS.len()), rng.usize(..LABELS.len()), TOTALS.len()];
        let right = answer(&boards, boards.len(), style);
        // The numbers that are likeliest to be mistaken for an ordinal or for the size.
        let number = rng.choice([0, 1, size as usize, boards.len() - 1, boards.len() + 1]).unwrap();
        let mut sentence = (0..rng.usize(1..6)).map(|_| *rng.choice(&words).unwrap()).collect_vec();
        let digits = number.to_string();
        sentence.insert(rng.usize(..=sentence.len()), &digits);
        let sentence = sentence.join(" ");
        let text = if rng.bool() { format!("{sentence}\n{right}") } else { right + &sentence };
        if number != boards.len() {
            assert_ne!(check(&problem, text.as_bytes()).outcome, Outcome::Right, "{text}");
        }
    }
}
