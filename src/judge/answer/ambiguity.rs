//! Decides whether all that was read as a board is a board that the answer offers.
//!
//! A solution proves its own reading. Anything else is an invalid board only where it stands in
//! the answer's own form, and a second copy is a repeat only in the same list. Elsewhere it may be
//! a debugging list, a header or a summary, and the answer is refused and not convicted.

use crate::formats::answer::{Entry, Line, LineFault, Listing, Queens, Refusal, Shape, Style};
use crate::formats::grid::{Mark, SEPARATORS};
use crate::judge::Judge;
use crate::problem::rules;
use crate::runtime::Flow;
use crate::{Breach, Problem};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::{BTreeSet, HashMap};

const LOOKED_AT_BYTES: usize = 1000;

/// Why a board may be something else. Each has the smallest answer that shows it, for n = 4, with
/// `/` for a line end. `A` and `B` stand for the two solutions, as grids unless it says otherwise.
enum Ambiguity {
    /// `Size? . Q . . / . . . Q / Q . . . / . . Q .`: the first row was taken for words.
    Prompt { line: usize, words: String },
    /// `A / B / 0 1 2 3`: the solutions are written in another way.
    UnlikeTheSolutions,
    /// `Start: 0 1 2 3 / Total: 2`: it has a name of its own, and the answer is elsewhere.
    Captioned,
    /// `0 1 1 3 2 0 3 2`, which is pairs: it is too far from a board, and no solution vouches for it.
    Shapeless,
    /// `0 1 2 / 3 4 5 / 1 3 0 2`: more lines of this style have the wrong length than are solutions.
    MostlyWrongLength,
    /// An empty grid before `A / B` or after `A / B / Final board:`, which is the program's working
    /// board. Where there is no solution, also that grid alone, or `[-1, -1, -1]`, or `-1`.
    Placeholder,
    /// `0,1,2,3 / 1,3,0,2 / 2,0,3,1`: a table's header.
    Header,
    /// Four lines such as `.Q.. ..Q. Q... ...Q`, each of which may be a row of four boards.
    SideBySide,
    /// `A / B / 1 3 0 2 / 2 0 3 1`: a summary.
    RepeatInAnotherForm,
    /// `A` in 0 and 1, and then `A` in dots and Q.
    RepeatInAnotherLook,
    /// `By search: / A / B / By SAT: / A / B`.
    RepeatUnderAnotherHeading,
}

impl Ambiguity {
    fn refusal(self, board: &Entry) -> Refusal {
        let whole = |cause: &str| LineFault::Whole(cause.into());
        let fault = match self {
            Ambiguity::Prompt { line, words } => {
                return Refusal::Line(line, LineFault::Prompt(words));
            }
            Ambiguity::UnlikeTheSolutions
            | Ambiguity::Captioned
            | Ambiguity::Shapeless
            | Ambiguity::MostlyWrongLength => {
                let flaw = board.flaw.map(|flaw| format!(" ({flaw})")).unwrap_or_default();
                whole(&format!("this may be an invalid board{flaw}, or no board at all"))
            }
            Ambiguity::Placeholder => LineFault::Drawing(
                "this board with no queen may be an invalid board, or no board at all",
            ),
            Ambiguity::Header => whole("these numbers may be an invalid board, or a header"),
            Ambiguity::SideBySide => whole("these boards may stand side by side"),
            Ambiguity::RepeatInAnotherForm => {
                whole("this board may be a repeat, or a summary in another form")
            }
            Ambiguity::RepeatInAnotherLook => LineFault::Drawing(
                "this board may be a repeat, or the same one drawn in another style",
            ),
            Ambiguity::RepeatUnderAnotherHeading => {
                whole("this board may be a repeat, or part of a second list: give only one")
            }
        };
        Refusal::Line(board.line, fault)
    }
}

/// Refuses a `listing` that was read from `lines` if any of its boards is in doubt.
pub(crate) fn confirm(judge: &Judge, listing: &Listing, lines: &[Line]) -> Result<(), Refusal> {
    let size = judge.problem().size() as usize;
    let is_solution = |board: &Entry| board.rows == size && solves_its_size(board);
    let boards = &listing.boards;
    let solved: FixedBitSet = boards.iter().positions(is_solution).collect();
    let solutions = || solved.ones().map(|place| &boards[place]);
    let others = || (0..).zip(boards).filter(|(place, _)| !solved.contains(*place)).map(|it| it.1);
    let answer = ReadBoards {
        listing,
        lines,
        size,
        solutions: solutions().map(|board| &board.style).counts(),
        misshapen: others().filter(|it| is_misfit(it)).map(|board| &board.style).counts(),
    };
    for board in others() {
        if let Some(doubt) = answer.prompt_above(board).or_else(|| answer.doubt_of_style(board)) {
            return Err(doubt.refusal(board));
        }
    }
    if let Some(first) = others().next() {
        let has_no_solution = || judge.search(0, |_| Flow::Break(())).map(|all| all.is_some());
        let is_only_the_opening = !solved.contains(0) && others().nth(1).is_none();
        let has_solutions = !solved.is_clear();
        let is_set_apart =
            |&place: &usize| place == 0 || listing.sections.binary_search(&place).is_ok();
        let mut set_apart = (0..boards.len()).filter(is_set_apart).map(|place| &boards[place]);
        if has_solutions && let Some(working) = set_apart.find(|board| is_empty_grid(board)) {
            return Err(Ambiguity::Placeholder.refusal(working));
        } else if boards.len() == 1 && answer.has_no_queen(first) && has_no_solution()? {
            return Err(Ambiguity::Placeholder.refusal(first));
        } else if is_only_the_opening && is_like_header(first) && has_solutions {
            return Err(Ambiguity::Header.refusal(first));
        }
        if may_be_side_by_side(&listing.boards, size) {
            return Err(Ambiguity::SideBySide.refusal(first));
        }
    }
    let mut firsts: FxHashMap<&Queens, usize> = FxHashMap::default();
    for (place, board) in solved.ones().zip(solutions()) {
        let first = *firsts.entry(&board.queens).or_insert(place);
        if first != place
            && let Some(doubt) = answer.doubt_of_repeat(first, place)
        {
            return Err(doubt.refusal(board));
        }
    }
    Ok(())
}

struct ReadBoards<'a> {
    listing: &'a Listing,
    lines: &'a [Line<'a>],
    size: usize,
    /// How many solutions each style has, and how many boards of the wrong shape.
    solutions: HashMap<&'a Style, usize>,
    misshapen: HashMap<&'a Style, usize>,
}

impl ReadBoards<'_> {
    /// The doubt that its style casts on a board which is no solution.
    fn doubt_of_style(&self, board: &Entry) -> Option<Ambiguity> {
        let Style { shape, caption, .. } = &board.style;
        if let Some(&solutions) = self.solutions.get(&board.style) {
            return match is_misfit(board) {
                true if board.is_odd => Some(Ambiguity::Shapeless),
                true if self.misshapen[&board.style] > solutions => {
                    Some(Ambiguity::MostlyWrongLength)
                }
                _ => None,
            };
        }
        let has_solutions = !self.solutions.is_empty();
        if caption.is_some() && (has_solutions || self.listing.has_total) {
            return Some(Ambiguity::Captioned);
        }
        if has_solutions {
            let is_whole_grid = *shape == Shape::Grid && !is_misfit(board) && !is_empty_grid(board);
            return (!is_whole_grid).then_some(Ambiguity::UnlikeTheSolutions);
        }
        // Any list of numbers has the shape of columns, so its length is all that vouches for it.
        let is_plausible = !board.is_odd && (!is_misfit(board) || *shape != Shape::Columns);
        let is_of_another_size = is_misfit(board) && solves_its_size(board);
        (!is_plausible && !is_of_another_size).then_some(Ambiguity::Shapeless)
    }

    /// Whether a grid lacks one row, and the line above it ends in what may be that row.
    fn prompt_above(&self, board: &Entry) -> Option<Ambiguity> {
        let lacks_a_row = board.rows.checked_rem(self.size)? + 1 == self.size;
        if board.style.shape != Shape::Grid || !lacks_a_row {
            return None;
        }
        let above = &self.lines[..self.index_of(board)];
        let line = above.iter().rfind(|line| line.text.contains(char::is_alphanumeric))?;
        let words =
            line.text.trim_end_matches(|c| Mark::of(c).is_some() || SEPARATORS.contains(&c));
        let row = &line.text[words.len()..];
        let is_prompt = words.contains(char::is_alphabetic) && row.chars().count() >= self.size;
        is_prompt.then(|| Ambiguity::Prompt { line: line.number, words: words.into() })
    }

    /// At n = 2, `-1` is read as a row with a queen on its second square.
    fn has_no_queen(&self, board: &Entry) -> bool {
        let is_minus_one =
            self.lines.get(self.index_of(board)).is_some_and(|it| it.text.trim() == "-1");
        (board.rows > 0 && board.queens.squares().is_empty()) || (board.rows == 1 && is_minus_one)
    }

    /// The doubt about the board at `place`, which has the queens of that at `first`.
    fn doubt_of_repeat(&self, first: usize, place: usize) -> Option<Ambiguity> {
        let Listing { boards, sections, .. } = self.listing;
        let (original, copy) = (&boards[first], &boards[place]);
        let form = |board: &Entry| (board.style.shape, board.style.is_bracketed);
        let section = |place: usize| sections.partition_point(|&start| start <= place);
        if form(original) != form(copy) {
            Some(Ambiguity::RepeatInAnotherForm)
        } else if copy.style.shape == Shape::Grid && self.look(original) != self.look(copy) {
            Some(Ambiguity::RepeatInAnotherLook)
        } else {
            (section(first) != section(place)).then_some(Ambiguity::RepeatUnderAnotherHeading)
        }
    }

    /// The marks and separators of a grid's first line, after any label. Digits are left out,
    /// since an ordinal must not tell two copies apart.
    fn look(&self, board: &Entry) -> BTreeSet<char> {
        let line = self.lines.get(self.index_of(board)).map_or("", |line| line.text);
        // A line that has a whole list is all in one style, and may be very long.
        let line = line.get(..LOOKED_AT_BYTES).unwrap_or(line);
        let is_drawn = |c: char| Mark::of(c).is_some() || SEPARATORS.contains(&c);
        let drawing = line.rsplit(|c: char| c.is_alphabetic() && !is_drawn(c)).next();
        let drawing = drawing.unwrap_or_default().trim_matches([' ', ',', ':', '[', ']']);
        drawing.chars().filter(|&c| is_drawn(c) && !c.is_ascii_digit()).collect()
    }

    fn index_of(&self, board: &Entry) -> usize {
        self.lines.partition_point(|line| line.number < board.line)
    }
}

pub(crate) fn solves_its_size(board: &Entry) -> bool {
    let solves = |problem| rules::judge_queens(&problem, &board.queens_from_zero()).is_ok();
    !matches!(board.flaw, Some(Breach::Width(..)))
        && Problem::new(board.rows as u32).is_ok_and(solves)
}

/// Whether it has the wrong number of rows, or of squares in a row.
fn is_misfit(board: &Entry) -> bool {
    matches!(board.flaw, Some(Breach::Rows(..) | Breach::Width(..)))
}

fn is_empty_grid(board: &Entry) -> bool {
    board.style.shape == Shape::Grid && board.queens.squares().is_empty()
}

fn is_like_header(board: &Entry) -> bool {
    let counts_up = board.queens_from_zero().iter().all(|queen| queen.row() == queen.column());
    counts_up && board.style.shape == Shape::Columns && !board.style.is_bracketed
}

/// Whether each of `size` lines was read as a grid, when it may be a row of as many grids.
fn may_be_side_by_side(boards: &[Entry], size: usize) -> bool {
    let is_inline = |it: &Entry| it.style.shape == Shape::Grid && !it.style.is_bracketed;
    let are_stacked = boards.iter().take(size).tuple_windows().all(|(a, b)| a.line + 1 == b.line);
    size > 1 && boards.len() >= size && boards.iter().all(is_inline) && are_stacked
}
