//! Writes boards, tables and plots, one file per format.
//!
//! ```
//! use nqueens_sat::render::{Format, Renderer};
//! use nqueens_sat::{Problem, Solution};
//! let (problem, mut text) = (Problem::new(4)?, Vec::new());
//! let mut renderer = Renderer::new(Format::Board, &problem, false)?;
//! renderer.board(&Solution::new(&problem, vec![1, 3, 0, 2])?, &mut text)?;
//! renderer.finish(&mut text);
//! assert_eq!(text, b".Q..\n...Q\nQ...\n..Q.\n");
//! # Ok::<(), nqueens_sat::Error>(())
//! ```

mod bars;
mod columns;
pub(crate) mod grid;
mod heat;
pub(crate) mod lines;
pub(crate) mod list;
mod order;
pub(crate) mod picture;
pub(crate) mod scene;
pub(crate) mod sheet;
mod svg;
mod table;
#[cfg(test)]
mod tests;
mod tikz;
mod unicode;

use crate::problem::{rules, shard::Shard};
use crate::runtime::{limits, printable};
use crate::search::forecast;
use crate::{Error, Notation, Problem, Remedy, Result, Search, Solution, Square};
use list::ListStyle;
pub use order::Order;
use scene::{Backdrop, Scene};
pub use sheet::embeddable;
use std::ops::ControlFlow;
pub use table::{Cell, Table, TableFormat};

/// How boards are written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Format {
    /// Rows of Q and dots, with a blank line between boards.
    #[default]
    Board,
    /// One JSON array of arrays of strings, sorted.
    Leetcode,
    /// One line per board: each row's column, from 0.
    Columns,
    /// One JSON object per line, with the size and the columns.
    Jsonl,
    /// A chequered board with coordinates, for the terminal.
    Unicode,
    /// A picture of one board, or a sheet of many.
    Svg,
    /// A LaTeX document for pdflatex.
    Tikz,
}

impl Format {
    /// Whether it is a picture, which holds its boards until the end.
    pub fn is_picture(self) -> bool {
        matches!(self, Format::Svg | Format::Tikz)
    }

    /// Refuses a picture of plainly too many boards, before `search` looks for any.
    pub fn admit(self, search: &Search, problem: &Problem) -> Result<()> {
        let most = limits::PICTURE_BOARDS;
        let too_many = self.is_picture()
            && search.limit.is_none_or(|limit| limit > most as u64)
            && forecast::has_more_than(most as f64, problem, search.unique, &search.context)?;
        if too_many { Err(overfull()) } else { Ok(()) }
    }
}

fn overfull() -> Error {
    Error::Limit(
        Remedy::FewerBoards
            .after(format_args!("a picture holds at most {} boards", limits::PICTURE_BOARDS)),
    )
}

/// Writes a list of boards in one format.
#[derive(Debug)]
pub struct Renderer {
    size: u32,
    boards: u64,
    style: Style,
}

/// A format, with what it keeps from board to board.
#[derive(Debug)]
enum Style {
    List(ListStyle),
    // A sheet's layout depends on how many boards it has, so they wait for the end.
    Picture { backdrop: Backdrop, scenes: Vec<Scene>, sheet: fn(&Backdrop, &[Scene]) -> String },
}

impl Renderer {
    /// Refuses a problem that is too large for `format`. Only `unicode` uses `colour`.
    pub fn new(format: Format, problem: &Problem, colour: bool) -> Result<Renderer> {
        Renderer::with_origin(format, problem, colour, 0)
    }

    /// [`Renderer::new`], with the first column numbered 1 in `columns` and `jsonl`.
    pub fn from_one(format: Format, problem: &Problem, colour: bool) -> Result<Renderer> {
        Renderer::with_origin(format, problem, colour, 1)
    }

    fn with_origin(
        format: Format,
        problem: &Problem,
        colour: bool,
        origin: u32,
    ) -> Result<Renderer> {
        let style = match ListStyle::new(format, problem, colour, origin)? {
            Some(style) => Style::List(style),
            None => Style::Picture {
                backdrop: backdrop(format, problem)?,
                scenes: Vec::new(),
                sheet: if format == Format::Svg { sheet::svg } else { tikz::document },
            },
        };
        Ok(Renderer { size: problem.size(), boards: 0, style })
    }

    /// The number of boards so far.
    pub fn boards(&self) -> u64 {
        self.boards
    }

    /// Lists the solutions in `shard`, which the search's workers format. That is far quicker than
    /// [`board`](Self::board) on each. `write` gets whole boards until it breaks, in pieces of up
    /// to `piece_bytes` unless one board is longer.
    ///
    /// ```
    /// use nqueens_sat::render::{Format, Renderer};
    /// use nqueens_sat::{Problem, Search, shard::Shard};
    /// use std::ops::ControlFlow;
    /// let (problem, mut text) = (Problem::new(4)?, Vec::new());
    /// let mut renderer = Renderer::new(Format::Columns, &problem, false)?;
    /// renderer.list(&Search::new().sort(true), &problem, Shard::WHOLE, 4096, |boards| {
    ///     ControlFlow::Continue(text.extend(boards))
    /// })?;
    /// renderer.finish(&mut text);
    /// assert_eq!(text, b"1 3 0 2\n2 0 3 1\n");
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn list(
        &mut self,
        search: &Search,
        problem: &Problem,
        shard: Shard,
        piece_bytes: usize,
        mut write: impl FnMut(&[u8]) -> ControlFlow<()>,
    ) -> Result<()> {
        if problem.size() != self.size {
            return Err(self.wrong_size());
        }
        let Style::List(style) = &self.style else {
            let mut kept = Ok(());
            search.for_each_in(problem, shard, |solution| {
                kept = self.board(&solution, &mut vec![]);
                if kept.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            })?;
            return kept;
        };
        search.present(problem, shard, Some(style.formatter.clone()), &mut |block, range| {
            let is_first = self.boards == 0;
            self.boards += range.len() as u64;
            let mut pieces = block.text(range, piece_bytes);
            if is_first && let Some(piece) = pieces.next() {
                write(&style.open(piece))?;
            }
            pieces.try_for_each(&mut write)
        })
    }

    fn wrong_size(&self) -> Error {
        Error::input(format!("a board to be written is not {0}x{0}", self.size))
    }

    /// Appends one whole board to `out`, or keeps it for [`finish`](Self::finish) in a picture.
    pub fn board(&mut self, solution: &Solution, out: &mut Vec<u8>) -> Result<()> {
        self.columns(solution.columns(), out)
    }

    fn columns(&mut self, columns: &[u32], out: &mut Vec<u8>) -> Result<()> {
        let size = self.size;
        // With no early exit, this is a few vector instructions.
        let is_off_board = columns.iter().fold(false, |off, &column| off | (column >= size));
        if columns.len() != size as usize || is_off_board {
            return Err(self.wrong_size());
        }
        match &mut self.style {
            Style::List(style) if self.boards == 0 => {
                let mut text = Vec::new();
                style.formatter.write(columns, &mut text);
                out.extend(style.open(&text));
            }
            Style::List(style) => style.formatter.write(columns, out),
            Style::Picture { scenes, .. } if scenes.len() < limits::PICTURE_BOARDS => {
                scenes.push(Scene::new(size, rules::squares(columns), &[]));
            }
            Style::Picture { .. } => return Err(overfull()),
        }
        self.boards += 1;
        Ok(())
    }

    /// Appends what ends the list. A picture of no boards shows the bare problem.
    pub fn finish(self, out: &mut Vec<u8>) {
        match self.style {
            Style::List(style) if self.boards == 0 => {
                out.extend([style.opening, style.closing].concat())
            }
            Style::List(style) => out.extend(style.closing),
            Style::Picture { backdrop, mut scenes, sheet } => {
                if scenes.is_empty() {
                    scenes.push(Scene::new(self.size, backdrop.given.iter().copied(), &[]));
                }
                out.extend_from_slice(sheet(&backdrop, &scenes).as_bytes());
            }
        }
    }
}

/// One board, which may be partial or invalid. Squares off the board are left out.
#[derive(Clone, Copy, Debug)]
#[must_use]
pub struct Figure<'a> {
    problem: &'a Problem,
    queens: &'a [Square],
    marked: &'a [Square],
    notation: Option<Notation>,
    caption: &'a str,
}

impl<'a> Figure<'a> {
    /// The problem with its given queens.
    pub fn new(problem: &'a Problem) -> Figure<'a> {
        Figure { problem, queens: &[], marked: &[], notation: None, caption: "" }
    }

    /// Shows these queens in place of the given ones, unless there are none.
    pub fn queens(self, queens: &'a [Square]) -> Figure<'a> {
        Figure { queens, ..self }
    }

    /// Marks the squares of a conflict.
    pub fn marked(self, marked: &'a [Square]) -> Figure<'a> {
        Figure { marked, ..self }
    }

    /// Labels the board, and names its marked squares, as the message does.
    pub fn notation(self, notation: Notation) -> Figure<'a> {
        Figure { notation: Some(notation), ..self }
    }

    /// Puts a line of text above the board.
    pub fn caption(self, caption: &'a str) -> Figure<'a> {
        Figure { caption, ..self }
    }

    /// The drawing. Only `unicode` uses `colour`, and the formats of lists all give a grid.
    pub fn draw(self, format: Format, colour: bool) -> Result<String> {
        let Figure { problem, queens, marked, notation, caption } = self;
        let mut backdrop = backdrop(format, problem)?;
        backdrop.caption = printable(caption);
        if let Some(notation) = notation {
            backdrop = backdrop.labelled_in(notation);
        }
        let queens = if queens.is_empty() { problem.queens() } else { queens };
        let scene = Scene::new(problem.size(), queens.iter().copied(), marked);
        let heading =
            if caption.is_empty() { String::new() } else { format!("{}\n", backdrop.caption) };
        Ok(match format {
            Format::Svg => sheet::svg(&backdrop, &[scene]),
            Format::Tikz => tikz::document(&backdrop, &[scene]),
            Format::Unicode => heading + &unicode::board(&backdrop, &scene, colour),
            Format::Board | Format::Leetcode | Format::Columns | Format::Jsonl => {
                heading + &grid::scene(&backdrop, &scene, notation.unwrap_or_default())
            }
        })
    }
}

fn backdrop(format: Format, problem: &Problem) -> Result<Backdrop> {
    let picture = matches!(format, Format::Unicode | Format::Svg | Format::Tikz);
    fits(problem.size(), if picture { limits::PICTURE_SIZE } else { limits::GRID_SIZE })?;
    let backdrop = Backdrop::new(problem);
    if format == Format::Tikz && backdrop.blocks().count() > limits::TIKZ_BLOCKS {
        return Err(Error::Limit(Remedy::Columns.after(format_args!(
            "LaTeX has memory for {} blocked squares at most, though SVG has no such limit",
            limits::TIKZ_BLOCKS
        ))));
    }
    Ok(backdrop)
}

fn fits(size: u32, limit: u32) -> Result<()> {
    if size <= limit {
        return Ok(());
    }
    Err(Error::Limit(
        Remedy::Columns.after(format_args!("this format draws at most {limit} rows, not {size}")),
    ))
}
