//! Writes a problem as OPB, the format of the pseudo-Boolean solvers, whose constraints are sums.
//!
//! "Exactly one" and "at most one" are then one constraint each, and need no auxiliary variable.
//! Proofs name these constraints by their places, so their order is part of the format.

use super::cube::{Cube, Line};
use super::writer::CANNOT_WRITE;
use super::{Encoding, Export, board::Board};
use crate::formats::opb::write_comments;
use crate::problem::{Lit, rules};
use crate::runtime::{IoContext, limits};
use crate::{Error, Problem, Remedy, Result, Stop};
use itertools::Itertools;
use std::io::{self, BufWriter, Write};

/// Stands for a constraint that has no terms and cannot hold, because clasp reads none such.
const IMPOSSIBLE: &str = "+1 x1 >= 2 ;";

/// A problem's pseudo-Boolean formula. The variable `xK` is the CNF's variable K.
pub(crate) struct Opb<'a> {
    problem: &'a Problem,
    cube: Cube,
    has_competition_header: bool,
}

impl<'a> Opb<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Result<Opb<'a>> {
        let cube =
            Board::new(problem).cube(limits::LISTED_SQUARES, "a formula", Remedy::SmallerBoard)?;
        Ok(Opb { problem, cube, has_competition_header: false })
    }

    /// How many constraints state the problem: one per line, but none for a one-square diagonal.
    pub(crate) fn rule_count(&self) -> usize {
        rule_count(&self.cube)
    }

    /// Writes the header and the rules. The caller then [rules out](Opb::rule_out) this many `boards`.
    pub(crate) fn write(&self, boards: u128, out: &mut impl Write, stop: &Stop) -> io::Result<()> {
        let rules = self.rule_count();
        let constraints = rules as u128 + boards;
        // `IMPOSSIBLE` has a variable even where the board has none.
        let variables = self.cube.open.len().max(usize::from(constraints > 0));
        write!(out, "* #variable= {variables} #constraint= {constraints}")?;
        if self.has_competition_header {
            write!(
                out,
                " #equal= {} intsize= {}",
                equation_count(&self.cube),
                self.integer_bits()
            )?;
        }
        writeln!(out)?;
        write_comments(out, self.problem, rules)?;
        let write = |rule: &str| writeln!(out, "{rule}").context(CANNOT_WRITE);
        self.each_rule(stop, write).map_err(|error| match error {
            Error::Io { source, .. } => source,
            error => io::Error::other(error),
        })
    }

    /// The bits of the greatest sum of a rule's coefficients and its bound, all taken as positive.
    fn integer_bits(&self) -> u32 {
        let longest = Line::ALL.iter().flat_map(|&kind| self.cube.line_lengths(kind)).max();
        // Every line has a square, and `IMPOSSIBLE` sums to 3. So two bits are the fewest.
        (longest.unwrap_or(1) + 1).ilog2() + 1
    }

    /// Shows `visit` each constraint that states the problem, in order.
    pub(super) fn each_rule(
        &self,
        stop: &Stop,
        mut visit: impl FnMut(&str) -> Result<()>,
    ) -> Result<()> {
        for kind in Line::ALL {
            self.cube.each_line(kind, |line: &[Lit]| {
                stop.check()?;
                match line {
                    _ if kind.is_straight() => visit(&exactly_one(line)),
                    [_, _, ..] => visit(&at_most(1, line)),
                    _ => Ok(()),
                }
            })?;
        }
        if self.cube.is_starved() { visit(IMPOSSIBLE) } else { Ok(()) }
    }

    /// Writes the constraint that rules out this solution, given as each row's column, and no other.
    pub(crate) fn rule_out(&self, columns: &[u32], out: &mut impl Write) -> io::Result<()> {
        // A given queen has no variable.
        let queens: Vec<Lit> =
            rules::squares(columns).filter_map(|queen| self.cube.variable(queen)).collect();
        match queens.len() {
            0 => writeln!(out, "{IMPOSSIBLE}"),
            all => writeln!(out, "{}", at_most(all - 1, &queens)),
        }
    }
}

fn rule_count(cube: &Cube) -> usize {
    let constrained = |kind: Line| {
        let lengths = cube.line_lengths(kind);
        lengths.into_iter().filter(|&length| kind.is_straight() || length > 1).count()
    };
    Line::ALL.map(constrained).iter().sum::<usize>() + usize::from(cube.is_starved())
}

/// How many constraints VeriPB sees in the rules of `cube`. It takes an equation as two.
pub(crate) fn inequality_count(cube: &Cube) -> usize {
    rule_count(cube) + equation_count(cube)
}

fn equation_count(cube: &Cube) -> usize {
    cube.line_lengths(Line::Row).len() + cube.line_lengths(Line::Column).len()
}

fn exactly_one(variables: &[Lit]) -> String {
    format!("+1 x{} = 1 ;", variables.iter().format(" +1 x"))
}

/// OPB has no `<=`, so both sides are negated.
fn at_most(most: usize, variables: &[Lit]) -> String {
    format!("-1 x{} >= {} ;", variables.iter().format(" -1 x"), -(most as i64))
}

impl Export {
    /// Writes the problem as OPB, for pseudo-Boolean solvers. The options that shape a CNF are
    /// refused, since OPB states each line as one sum.
    ///
    /// ```
    /// use nqueens_sat::{Export, Problem};
    /// let mut opb = Vec::new();
    /// Export::new().write_opb(&Problem::new(4)?, &mut opb)?;
    /// assert!(String::from_utf8_lossy(&opb).contains("\n+1 x1 +1 x2 +1 x3 +1 x4 = 1 ;\n"));
    /// # Ok::<(), nqueens_sat::Error>(())
    /// ```
    pub fn write_opb(&self, problem: &Problem, out: impl Write) -> Result<()> {
        let shapes_a_cnf = self.encoding != Encoding::default()
            || self.unique
            || self.annotate
            || self.projection.is_some();
        if shapes_a_cnf {
            let cause = "OPB states each line as one sum, and takes none of the options of a CNF";
            return Err(Error::input(cause));
        }
        let mut out = BufWriter::new(out);
        let opb = Opb { has_competition_header: self.competition_header, ..Opb::new(problem)? };
        let written = opb.write(0, &mut out, &self.stop);
        written.and_then(|()| out.flush()).context(CANNOT_WRITE)
    }
}
