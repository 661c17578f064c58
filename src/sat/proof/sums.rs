//! The variables and the sums of lines that let VeriPB follow the LP bound.
//!
//! | Variable | True if | Constraints |
//! |---|---|---|
//! | `s7`, `d-2` | The diagonal `sum:7` or `diff:-2` holds a queen | `@s7`: it has no more queens than that. `@S7`: it has no fewer |
//! | `odd5` | At least 5 odd sums hold a queen | `@least5`: if true, 5 or more do. `@most4`: if false, 4 or fewer |
//!
//! So every line has a capacity, which is 1 for a row or a column and its variable for a diagonal,
//! and its queens equal that. Every sum here is of "capacity - queens = 0" times a weight for each
//! line. If each square's weights cancel, what is left speaks of the diagonals alone.

use crate::Diagonal;
use crate::encode::cube::{Cube, Line};
use crate::sat::duals::{COLOUR_GROUPS, Duals, colour_group};
use crate::sat::path::Side;
use itertools::Itertools;
use std::io::Write;

/// Appends a line to a proof in memory, which cannot fail.
macro_rules! append {
    ($proof:expr, $($text:tt)*) => {
        writeln!($proof, $($text)*).expect("a vector takes every write")
    };
}
pub(super) use append;

/// The name of the variable that says whether a diagonal holds a queen.
pub(super) fn diagonal_variable(kind: Line, number: i64) -> String {
    format!("{}{number}", if kind == Line::Sum { 's' } else { 'd' })
}

/// A line that has an open square.
struct OpenLine {
    number: i64,
    /// How the proof names the constraint that its queens are at most its capacity, and at least.
    at_most: String,
    at_least: String,
}

pub(super) struct Sums<'a> {
    whole: &'a Cube,
    /// For each kind, by ascending number.
    lines: [Vec<OpenLine>; 4],
}

impl<'a> Sums<'a> {
    pub(super) fn new(whole: &'a Cube) -> Sums<'a> {
        // The formula starts with the rows and the columns, and each equation counts as two.
        let mut places = 1..;
        let lines = Line::ALL.map(|kind| {
            let numbers = whole.open.iter().map(|&square| kind.number(square));
            let open_line = |number| {
                if kind.is_straight() {
                    let (at_least, at_most) = places.next_tuple().expect("the range is endless");
                    OpenLine {
                        number,
                        at_most: format!("{at_most}"),
                        at_least: format!("{at_least}"),
                    }
                } else {
                    let at_most = format!("@{}", diagonal_variable(kind, number));
                    OpenLine { number, at_least: at_most.to_uppercase(), at_most }
                }
            };
            numbers.sorted_unstable().dedup().map(open_line).collect()
        });
        Sums { whole, lines }
    }

    /// The numbers of the lines of one kind that have an open square.
    pub(super) fn numbers(&self, kind: Line) -> impl Iterator<Item = i64> {
        self.lines[kind as usize].iter().map(|line| line.number)
    }

    /// All that must come before the search, since no subproof may define a variable.
    pub(super) fn define(&self, uses_colours: bool, proof: &mut Vec<u8>) {
        self.define_diagonals(proof);
        self.derive_moments(proof);
        if uses_colours {
            self.define_odd_queens(proof);
        }
    }

    fn define_diagonals(&self, proof: &mut Vec<u8>) {
        for kind in [Line::Sum, Line::Difference] {
            let numbered = self.whole.open.iter().map(|&square| kind.number(square)).zip(1..);
            let variables = numbered.into_group_map();
            for OpenLine { number, at_most, at_least } in &self.lines[kind as usize] {
                let used = diagonal_variable(kind, *number);
                let squares = &variables[number];
                let queens = squares.iter().format(" 1 x");
                append!(proof, "{at_least} red 1 x{queens} 1 ~{used} >= 1 : {used} -> 0;");
                let empty = squares.iter().format(" 1 ~x");
                let all = squares.len();
                append!(proof, "{at_most} red 1 ~x{empty} 1 {used} >= {all} : {used} -> 1;");
            }
        }
    }

    /// The three equations of `Node::check_sums`, on the sums s and differences d that are used.
    fn derive_moments(&self, proof: &mut Vec<u8>) {
        let moments: [fn(Line, i64) -> i64; 3] = [
            // s = row + column
            |kind, number| [-number, -number, number, 0][kind as usize],
            // d = row - column
            |kind, number| [-number, number, 0, number][kind as usize],
            // s² + d² = 2 row² + 2 column²
            |kind, number| number * number * if kind.is_straight() { -2 } else { 1 },
        ];
        for (weight, sign) in moments.into_iter().cartesian_product([1, -1]) {
            proof.extend_from_slice(b"pol");
            self.append_lines(|kind, number| sign * weight(kind, number), proof).end(proof);
            append!(proof, ";");
        }
    }

    /// Defines `oddK` for each K, and rules out the numbers of odd queens that the search does not
    /// try: those that are too large, and those of the wrong parity.
    fn define_odd_queens(&self, proof: &mut Vec<u8>) {
        let is_odd = |line: &&OpenLine| line.number % 2 == 1;
        let odd_sums = self.lines[Line::Sum as usize].iter().filter(is_odd);
        let odd_sums = odd_sums.map(|line| diagonal_variable(Line::Sum, line.number)).collect_vec();
        let used: String = odd_sums.iter().map(|sum| format!(" 1 {sum}")).collect();
        let unused: String = odd_sums.iter().map(|sum| format!(" -1 {sum}")).collect();
        let queens = self.whole.rows as i64;
        // A term this large satisfies its constraint alone.
        let large = queens + 1 + odd_sums.len() as i64;
        for odd in 0..=queens + 1 {
            let fewer = odd - 1;
            append!(proof, "@least{odd} red {large} ~odd{odd}{used} >= {odd} : odd{odd} -> 0;");
            append!(
                proof,
                "@most{fewer} red {large} odd{odd}{unused} >= {} : odd{odd} -> 1;",
                -fewer
            );
            // With this many on odd sums, only the rest can stand on even ones.
            proof.extend_from_slice(b"pol");
            self.append_quota(0, -1, odd, proof);
        }

        // Each odd row and each odd column holds a queen. One on an odd sum counts for one of them,
        // and any other for none or two.
        let odd_lines = self.lines[..2].iter().flatten().filter(is_odd).count() as i64;
        let surplus = |kind: Line, number: i64| [-1, -1, 1, 0][kind as usize] * (number & 1);
        for odd in (0..=queens).filter(|odd| (odd + odd_lines) % 2 == 1) {
            // Halving rounds the odd difference away, so "at least" becomes "more than".
            proof.extend_from_slice(b"pol");
            let mut sum = self.append_lines(|kind, number| -surplus(kind, number), proof);
            sum.add(&format!("@least{odd}"), 1, proof);
            sum.end(proof);
            proof.extend_from_slice(b" 2 d 2 *");
            let mut sum = self.append_lines(surplus, proof);
            sum.add(&format!("@most{odd}"), 1, proof);
            sum.end(proof);
            append!(proof, " + s;");
        }
    }

    /// Derives how many diagonals of each group are used, if `odd` queens stand on odd sums.
    pub(super) fn derive_quotas(&self, odd: u32, proof: &mut Vec<u8>) {
        for (group, sign) in (0..COLOUR_GROUPS).cartesian_product([1, -1]) {
            proof.extend_from_slice(format!("{} pol", quota_label(group, sign)).as_bytes());
            self.append_quota(group, sign, odd.into(), proof);
        }
    }

    /// Ends a `pol` step: the group uses at least its quota if `sign` is 1, and at most if it is -1.
    fn append_quota(&self, wanted: usize, sign: i64, odd: i64, proof: &mut Vec<u8>) {
        // An odd group has as many queens as the odd sums, and an even one has all the others.
        let is_even = wanted.is_multiple_of(2);
        let odd_sums_weight = if is_even { sign } else { -sign };
        let weight = |kind: Line, number: i64| match kind {
            Line::Row if is_even => -sign,
            Line::Row | Line::Column => 0,
            Line::Sum | Line::Difference => {
                let is_wanted = colour_group(kind, number) == wanted;
                let is_odd_sum = kind == Line::Sum && number % 2 == 1;
                sign * i64::from(is_wanted) + odd_sums_weight * i64::from(is_odd_sum)
            }
        };
        let mut sum = self.append_lines(weight, proof);
        let cancels_odd_sums = if odd_sums_weight > 0 { "most" } else { "least" };
        sum.add(&format!("@{cancels_odd_sums}{odd}"), 1, proof);
        sum.end(proof);
        append!(proof, ";");
    }

    /// The bound's own step: each line times its dual, and each group and split times its own.
    pub(super) fn add_up(&self, duals: &Duals, proof: &mut Vec<u8>) {
        proof.extend_from_slice(b"pol");
        let mut sum = Sum::default();
        for line_dual in &duals.lines {
            let lines = &self.lines[line_dual.kind as usize];
            let index = lines.partition_point(|line| line.number < line_dual.number);
            sum.add_line(&lines[index], line_dual.dual, proof);
        }
        for (group, &threshold) in duals.thresholds.iter().enumerate() {
            sum.add(&quota_label(group, -threshold), threshold.abs(), proof);
        }
        for &(split, dual) in &duals.splits {
            let side = if dual > 0 { Side::AtMost } else { Side::AtLeast };
            sum.add(&limit_label(split, side), dual.abs(), proof);
        }
        sum.end(proof);
        append!(proof, ";");
    }

    fn append_lines(&self, weight: impl Fn(Line, i64) -> i64, proof: &mut Vec<u8>) -> Sum {
        let mut sum = Sum::default();
        for kind in Line::ALL {
            for line in &self.lines[kind as usize] {
                sum.add_line(line, weight(kind, line.number), proof);
            }
        }
        sum
    }
}

/// Names the constraint that a group uses at least its quota if `sign` is positive, or else at most.
pub(super) fn quota_label(group: usize, sign: i64) -> String {
    format!("@{}{group}", if sign > 0 { 'G' } else { 'g' })
}

/// Names the constraint on how many diagonals are used up to `last`.
pub(super) fn limit_label(last: Diagonal, side: Side) -> String {
    let (kind, number) = Line::of_diagonal(last);
    format!("@{}{}", if side == Side::AtMost { 'M' } else { 'L' }, diagonal_variable(kind, number))
}

/// A sum of constraints in reverse Polish notation. It is added up in pairs, and pairs of pairs,
/// because the checker copies both sides at each addition.
#[derive(Default)]
struct Sum {
    terms: u32,
}

impl Sum {
    fn add_line(&mut self, line: &OpenLine, weight: i64, proof: &mut Vec<u8>) {
        let constraint = if weight > 0 { &line.at_most } else { &line.at_least };
        self.add(constraint, weight.abs(), proof);
    }

    fn add(&mut self, constraint: &str, factor: i64, proof: &mut Vec<u8>) {
        if factor == 0 {
            return;
        }
        proof.push(b' ');
        proof.extend_from_slice(constraint.as_bytes());
        if factor > 1 {
            proof.push(b' ');
            proof.extend_from_slice(itoa::Buffer::new().format(factor).as_bytes());
            proof.extend_from_slice(b" *");
        }
        self.terms += 1;
        (0..self.terms.trailing_zeros()).for_each(|_| proof.extend_from_slice(b" +"));
    }

    /// Adds up what is left, so that the sum is one constraint on the checker's stack.
    fn end(self, proof: &mut Vec<u8>) {
        match self.terms.count_ones() {
            // The axiom x1 >= 0 is the nearest thing to an empty sum.
            0 => proof.extend_from_slice(b" x1"),
            partial_sums => (1..partial_sums).for_each(|_| proof.extend_from_slice(b" +")),
        }
    }
}
