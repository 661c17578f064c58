//! Seeded properties of both readers: what we write reads back, and no bytes panic.

use super::{Judge, Verdict};
use crate::control::Control;
use crate::problem::ProblemFile;
use crate::render::{Format, Renderer};
use crate::sat::board::Board;
use crate::{Engine, Error, Problem, Result, Search, Square};
use itertools::Itertools;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1850), failure_persistence: None, ..Config::default() }
}

fn with_judge<T>(problem: &Problem, job: impl FnOnce(&Judge) -> T) -> T {
    let file = ProblemFile { problem: problem.clone(), recorded: None };
    job(&Judge::new(&file, false, 10, &Control { threads: 1, ..Control::default() }))
}

fn decode(problem: &Problem, reply: &[u8]) -> (Result<Verdict>, Vec<Vec<u32>>) {
    let mut boards = Vec::new();
    let keep = |columns: &[u32]| {
        boards.push(columns.to_vec());
        Ok(())
    };
    (with_judge(problem, |judge| judge.decode(reply, keep)), boards)
}

fn check(problem: &Problem, answer: &[u8]) -> Result<String> {
    with_judge(problem, |judge| judge.check(answer, false))?.outcome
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
                let (mut renderer, mut text) = (Renderer::new(format, &problem, colour).unwrap(), vec![]);
                boards.iter().for_each(|board| renderer.board(board, &mut text).unwrap());
                renderer.finish(&mut text);
                check(&problem, &text)
            };
            prop_assert!(judged(&boards).is_ok(), "{format:?}: {:?}", judged(&boards));
            if boards.len() > 1 {
                prop_assert!(matches!(judged(&boards[1..]), Err(Error::Wrong(_))), "{format:?}");
            }
        }
    }

    #[test]
    fn an_enumeration_reads_back((problem, boards) in solved(), width in 1..60usize) {
        let (verdict, read) = decode(&problem, enumeration(&problem, &boards, width).as_bytes());
        prop_assert!(verdict.unwrap().outcome.is_ok());
        prop_assert_eq!(read, boards);
    }

    #[test]
    fn a_cut_reply_is_never_wrong_nor_complete((problem, boards) in solved(), width in 1..60usize, cut: prop::sample::Index) {
        let reply = enumeration(&problem, &boards, width);
        let (verdict, read) = decode(&problem, &reply.as_bytes()[..cut.index(reply.len() - 1)]);
        prop_assert!(boards.starts_with(&read));
        match verdict.unwrap().outcome {
            Ok(summary) => prop_assert!(summary.contains("not claimed"), "{summary}"),
            Err(error) => prop_assert!(matches!(error, Error::Incomplete(_)), "{error}"),
        }
    }
}

proptest! {
    #![proptest_config(config(5_000))]

    #[test]
    fn no_bytes_panic_or_yield_an_invalid_board(size in 0..6u32, bytes in soup()) {
        let problem = Problem::new(size).unwrap();
        let (_, boards) = decode(&problem, &bytes);
        prop_assert!(boards.iter().all(|board| crate::rules::judge(&problem, board).is_ok()));
        prop_assert!(!matches!(check(&problem, &bytes), Err(Error::Internal(_))));
    }
}
