//! Reads a list of boards, or a count, as people and programs write them.
//!
//! Every number, row and square must have a role in the grammar of `docs/judging.md`, or the answer
//! is refused. The [`lexer`] cuts lines into tokens, and the [`parser`] parts labels from data.
//! [`forms`] makes boards of the data. [`labels`] finds the numbers in a label, and [`figures`]
//! gives each its role. [`exact`] and [`pictures`] read fixed forms.

mod allowance;
mod data_in_labels;
mod drawing;
mod entry;
mod exact;
mod figures;
mod forms;
mod labels;
mod lexer;
mod parser;
mod pictures;
mod places;
mod queens;
mod refusal;
mod runs;
mod values;

use crate::problem::rules;
use crate::{Error, Problem, Remedy, Square};
pub(crate) use allowance::Allowance;
pub(crate) use entry::{Entry, Shape, Style};
pub use exact::Form;
use itertools::Itertools;
pub(crate) use queens::Queens;
pub(crate) use refusal::{LineFault, Refusal};
pub use values::Candidate;

/// A line of an answer.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line<'a> {
    pub(crate) number: usize,
    pub(crate) text: &'a str,
}

type Result<T> = std::result::Result<T, Refusal>;

/// What an answer says.
#[derive(Debug, Default)]
pub(crate) struct Listing {
    pub(crate) boards: Vec<Entry>,
    /// The count that it states, unless that is only the number of its boards.
    pub(crate) count: Option<u128>,
    /// The numbers of solutions on lines that the caller has said to be totals.
    pub(crate) stated_totals: Vec<u128>,
    /// For each heading that is not every board's own, the number of boards before it.
    pub(crate) sections: Vec<usize>,
    /// A count that it calls unique, which may mean classes or merely different boards.
    pub(crate) classes: Option<u128>,
    /// It says explicitly that this count is of classes.
    pub(crate) means_classes: bool,
    /// Whether it has boards, or an empty list of them.
    pub(crate) is_list: bool,
    /// It says that its one board is only the last of those that it counts.
    pub(crate) shows_last_only: bool,
    /// Whether it states any count at all.
    pub(crate) has_total: bool,
    /// How a text with two meanings was taken.
    pub(crate) reading: Option<&'static str>,
    /// Why it cannot be blamed for lacking boards: under another reading it has more.
    pub(crate) ambiguity: Option<Error>,
}

impl Listing {
    /// Reads `lines` in exactly one `form`, or in any. Rows and columns count from `origin`.
    pub(crate) fn read(
        lines: &[Line],
        problem: &Problem,
        form: Option<Form>,
        origin: u8,
        allowance: &Allowance,
    ) -> Result<Listing> {
        let size = problem.size() as usize;
        let origin = i128::from(origin);
        if let Some(form) = form {
            return exact::read(lines, form, origin, size, allowance);
        }
        let only = |columns: &[i128], reading| {
            let boards = vec![Entry::columns(1, columns, 0, size)];
            Ok(Listing { boards, reading: Some(reading), ..Listing::default() })
        };
        let filled = lines.iter().map(|line| line.text.trim()).filter(|text| !text.is_empty());
        match (size, &filled.take(2).collect_vec()[..]) {
            (0, []) => only(
                &[],
                "blank text is read as the one board with no rows; write [] for no boards",
            ),
            (1, ["0"]) if origin == 0 && is_open(problem) => {
                only(&[0], "0 is read as a board's column, not as a count; write [] for no boards")
            }
            _ if lines.iter().any(|line| super::dimacs::recognises(line.text)) => {
                let cause = "this is a formula, not a list of boards";
                Err(Error::Input(Remedy::Audit.after(cause)).into())
            }
            _ => match pictures::read(lines, problem, allowance)? {
                Some(boards) => Ok(Listing { boards, is_list: true, ..Listing::default() }),
                None => parser::read(lines, origin, size, allowance),
            },
        }
    }

    /// Whether it has a board, a list or a count.
    pub(crate) fn says_something(&self) -> bool {
        self.is_list || self.has_total || !self.boards.is_empty()
    }
}

/// Whether the board of one square has its solution. If not, a lone `0` is the right count.
fn is_open(problem: &Problem) -> bool {
    rules::judge_queens(problem, &[Square::new(0, 0)]).is_ok()
}
