//! The order in which a format wants its boards. Only LeetCode's has one: lexicographic.

use super::Format;
use crate::{Problem, Search, Solution};

impl Format {
    /// Whether `search` should sort, to list `problem` in this format. Where the least boards are
    /// out of reach, a limited list makes do with the first that are found, in an [`Order`].
    pub fn needs_sorted_search(self, search: &Search, problem: &Problem) -> bool {
        self == Format::Leetcode && (search.limit.is_none() || problem.least_boards_are_in_reach())
    }
}

/// Holds boards back, where a format needs them sorted and they do not come so.
///
/// ```
/// use nqueens_sat::render::{Format, Order};
/// use nqueens_sat::{Problem, Solution};
/// let board = |columns: [u32; 4]| Solution::new(&Problem::new(4)?, columns.into());
/// let mut order = Order::new(Format::Leetcode, false);
/// assert_eq!(order.pass(board([2, 0, 3, 1])?), None);
/// assert_eq!(order.pass(board([1, 3, 0, 2])?), None);
/// assert_eq!(order.finish()[0].columns(), [1, 3, 0, 2]);
/// # Ok::<(), nqueens_sat::Error>(())
/// ```
#[derive(Debug)]
pub struct Order {
    /// `None` if boards can be written as they come.
    held: Option<Vec<Solution>>,
}

impl Order {
    /// For a list in `format`, whose boards `come_sorted` or not.
    pub fn new(format: Format, come_sorted: bool) -> Order {
        Order { held: (format == Format::Leetcode && !come_sorted).then(Vec::new) }
    }

    /// Gives the board back if it can be written now.
    pub fn pass(&mut self, board: Solution) -> Option<Solution> {
        let Some(held) = &mut self.held else { return Some(board) };
        held.push(board);
        None
    }

    /// The boards that were held back, in order.
    pub fn finish(self) -> Vec<Solution> {
        let mut held = self.held.unwrap_or_default();
        held.sort();
        held
    }
}
