//! A node of the search: the open squares, and the lines that must hold a queen.

use super::groups::{ByGroup, Groups};
use super::layout::{LANES, Layout, Spot};
use super::warm_start::WarmStart;
use crate::encode::cube::{Cube, Line};
use crate::sat::path::{Decision, Limit, Side};
use crate::{Diagonal, Square};
use std::sync::Arc;

/// Whether a line gets one of the queens that are still to be placed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    Closed,
    /// Only a diagonal can be.
    Undecided,
    Needed,
}

/// The node has no solution.
pub(super) struct Refuted;

#[derive(Clone)]
pub(super) struct Node {
    pub(super) layout: Arc<Layout>,
    /// For each tile, a bit for each open square.
    pub(super) open: Vec<u16>,
    /// For each line.
    pub(super) status: Vec<Status>,
    /// One for each column and diagonal, and then a vector that starts with each group's threshold. A child
    /// starts from its parent's.
    pub(super) duals: Vec<f32>,
    /// The end of the descent that came to those duals.
    pub(super) warm_start: Option<Arc<WarmStart>>,
    /// The decisions that led here.
    pub(super) path: Vec<Decision>,
    /// The queens that were decided, and those that were forced.
    pub(super) queens: Vec<Square>,
    /// There are none until the colours are decided.
    pub(super) groups: Option<Groups>,
    /// The last decision, if it is a limit that still allows several numbers. Nothing else in the
    /// node knows of it.
    pub(super) open_limit: Option<Limit>,
}

impl Node {
    /// The whole of `cube`. A row or column with no open square is left out.
    pub(super) fn root(cube: &Cube) -> Node {
        let (layout, open) = Layout::new(cube);
        let mut status = vec![Status::Closed; layout.numbers.len()];
        for (tile, &lanes) in open.iter().enumerate() {
            for Spot { lines: [row, column, sum, difference], .. } in layout.spots(tile, lanes) {
                status[row] = Status::Needed;
                status[column] = Status::Needed;
                status[sum] = Status::Undecided;
                status[difference] = Status::Undecided;
            }
        }
        let duals = vec![0.0; layout.dual_count() + LANES];
        let queens = cube.queens.clone();
        Node {
            layout: Arc::new(layout),
            open,
            status,
            duals,
            warm_start: None,
            path: vec![],
            queens,
            groups: None,
            open_limit: None,
        }
    }

    pub(super) fn open_spots(&self) -> impl Iterator<Item = Spot> + '_ {
        self.open.iter().enumerate().flat_map(|(tile, &lanes)| self.layout.spots(tile, lanes))
    }

    pub(super) fn open_count(&self) -> usize {
        self.open.iter().map(|lanes| lanes.count_ones() as usize).sum()
    }

    /// The lines of one kind that have this status.
    pub(super) fn lines(&self, kind: Line, status: Status) -> impl Iterator<Item = usize> + Clone {
        self.layout.lines(kind).filter(move |&line| self.status[line] == status)
    }

    /// How many diagonals of each group have this status.
    fn tally(&self, groups: &Groups, status: Status) -> ByGroup<i32> {
        let mut tally = [0; LANES];
        for diagonal in self.layout.diagonals() {
            tally[groups.of(diagonal)] += i32::from(self.status[diagonal] == status);
        }
        tally
    }

    /// How many undecided diagonals of each group get a queen.
    pub(super) fn quotas(&self) -> Vec<i32> {
        let Some(groups) = &self.groups else { return vec![] };
        let needed = self.tally(groups, Status::Needed);
        (0..groups.len()).map(|group| groups.to_place[group] - needed[group]).collect()
    }

    /// How many of the queens that are placed have an odd row + column.
    pub(super) fn odd_queens(&self) -> u32 {
        self.queens.iter().map(|queen| (queen.row() + queen.column()) % 2).sum()
    }

    /// Supposes `decision`. What follows from it is left to the next propagation.
    pub(super) fn decide(&mut self, decision: Decision) -> Result<(), Refuted> {
        self.path.push(decision);
        match decision {
            Decision::Queen(square) => {
                let spot = self.layout.spot(square).filter(|&spot| self.is_open(spot));
                self.place(spot.ok_or(Refuted)?);
            }
            Decision::Used(diagonal) => *self.status_of(diagonal).ok_or(Refuted)? = Status::Needed,
            Decision::Unused(diagonal) => {
                if let Some(status) = self.status_of(diagonal) {
                    *status = Status::Closed;
                }
            }
            Decision::OddQueens(in_all) => {
                let queens = self.lines(Line::Row, Status::Needed).count() as i32;
                let odd = in_all.min(self.layout.size + 1) as i32 - self.odd_queens() as i32;
                self.groups = Some(Groups::of_colours(&self.layout, [queens - odd, odd]));
            }
            Decision::Limit(limit) => self.narrow(limit),
        }
        Ok(())
    }

    /// Its path has [orderly](Decision::has_orderly_limits) limits.
    fn narrow(&mut self, limit: Limit) {
        let groups = self.groups.as_mut().expect("the colours come first");
        match self.open_limit.replace(limit) {
            // The group that is to come starts from the threshold that its diagonals have.
            None => {
                let thresholds = &mut self.duals[self.layout.dual_count()..];
                thresholds[groups.len()] = thresholds[groups.holding(limit.last)];
                self.warm_start = None;
            }
            Some(before) if limit == before.closing() => {
                groups.split(limit, &self.layout, &self.queens);
                self.open_limit = None;
            }
            Some(_) => {}
        }
    }

    /// Whether the two groups of the last split lack room for its number of queens, and so for every
    /// number to that `side` of it.
    pub(super) fn is_overrun(&self, side: Side) -> bool {
        let Some(groups) = &self.groups else { return false };
        let Some((_, [lower, upper])) = groups.splits().last() else { return false };
        let [fuller, emptier] = if side == Side::AtLeast { [lower, upper] } else { [upper, lower] };
        let quotas = self.quotas();
        quotas[fuller] > self.tally(groups, Status::Undecided)[fuller] || quotas[emptier] < 0
    }

    fn is_open(&self, spot: Spot) -> bool {
        self.open[spot.tile] >> spot.lane & 1 == 1
            && spot.lines.iter().all(|&line| self.status[line] != Status::Closed)
    }

    /// `None` if no open square was ever near the diagonal.
    fn status_of(&mut self, diagonal: Diagonal) -> Option<&mut Status> {
        let (kind, number) = Line::of_diagonal(diagonal);
        Some(&mut self.status[self.layout.line(kind, number)?])
    }

    /// Puts a queen on an open square. The squares that it attacks go at the next propagation.
    fn place(&mut self, queen: Spot) {
        for line in queen.lines {
            self.status[line] = Status::Closed;
        }
        if let Some(groups) = &mut self.groups {
            for kind in [Line::Sum, Line::Difference] {
                groups.to_place[groups.of(queen.lines[kind as usize])] -= 1;
            }
        }
        self.queens.push(self.layout.square(queen));
    }

    /// Drops the squares of closed lines, and fills each needed line that has one square, until
    /// nothing changes. Gives each line's number of open squares.
    pub(super) fn propagate(&mut self) -> Result<Vec<u32>, Refuted> {
        loop {
            let lengths = self.drop_closed_squares();
            for (status, _) in
                self.status.iter_mut().zip(&lengths).filter(|(_, length)| **length == 0)
            {
                if *status == Status::Needed {
                    return Err(Refuted);
                }
                *status = Status::Closed;
            }
            let has_closed_lines = self.apply_quotas()?;
            let has_placed_queens = self.fill_single_lines(&lengths)?;
            if !has_closed_lines && !has_placed_queens {
                return Ok(lengths);
            }
        }
    }

    fn drop_closed_squares(&mut self) -> Vec<u32> {
        let mut lengths = vec![0; self.status.len()];
        for (tile, lanes) in self.open.iter_mut().enumerate() {
            for spot in self.layout.spots(tile, *lanes) {
                if spot.lines.iter().any(|&line| self.status[line] == Status::Closed) {
                    *lanes &= !(1 << spot.lane);
                } else {
                    spot.lines.iter().for_each(|&line| lengths[line] += 1);
                }
            }
        }
        lengths
    }

    /// Decides the groups of which none or all must get a queen. Says whether that closed a line.
    fn apply_quotas(&mut self) -> Result<bool, Refuted> {
        let Some(groups) = &self.groups else { return Ok(false) };
        let quotas = self.quotas();
        let undecided = self.tally(groups, Status::Undecided);
        if (0..groups.len()).any(|group| !(0..=undecided[group]).contains(&quotas[group])) {
            return Err(Refuted);
        }
        let mut has_closed_lines = false;
        for diagonal in self.layout.diagonals() {
            let group = groups.of(diagonal);
            let status = &mut self.status[diagonal];
            if *status == Status::Undecided && quotas[group] == 0 {
                *status = Status::Closed;
                has_closed_lines = true;
            } else if *status == Status::Undecided && quotas[group] == undecided[group] {
                *status = Status::Needed;
            }
        }
        Ok(has_closed_lines)
    }

    /// Says whether it placed a queen.
    fn fill_single_lines(&mut self, lengths: &[u32]) -> Result<bool, Refuted> {
        let is_single = |line: usize| lengths[line] == 1 && self.status[line] == Status::Needed;
        if !(0..lengths.len()).any(is_single) {
            return Ok(false);
        }
        let forced: Vec<Spot> =
            self.open_spots().filter(|spot| spot.lines.into_iter().any(is_single)).collect();
        for queen in forced {
            if queen.lines.iter().any(|&line| self.status[line] == Status::Closed) {
                return Err(Refuted);
            }
            self.place(queen);
        }
        Ok(true)
    }

    /// Checks a whole set of diagonals against the rows and columns. With s = row + column and
    /// d = row - column, those fix the sums over the queens of s, of d, and of s² + d². The bound
    /// implies as much, but is slow to see a miss by 2.
    pub(super) fn check_sums(&self) -> Result<(), Refuted> {
        let sums_of = |power: u32| {
            Line::ALL.map(|kind| {
                let numbers =
                    self.lines(kind, Status::Needed).map(|line| self.layout.numbers[line]);
                numbers.map(|number| i128::from(number).pow(power)).sum::<i128>()
            })
        };
        let [rows, columns, sums, differences] = sums_of(1);
        let [row_squares, column_squares, sum_squares, difference_squares] = sums_of(2);
        let fit = sums == rows + columns
            && differences == rows - columns
            && sum_squares + difference_squares == 2 * (row_squares + column_squares);
        if fit { Ok(()) } else { Err(Refuted) }
    }
}
