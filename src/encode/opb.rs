//! Writes a problem as OPB, the format of the pseudo-Boolean solvers, whose constraints are sums.
//!
//! "Exactly one" and "at most one" are then one constraint each, and need no auxiliary variable.
//! Proofs name these constraints by their places, so their order is part of the format.

use super::cube::{Cube, Line};
use super::writer::CANNOT_WRITE;
use super::{Encoding, Export, board::Board};
use crate::problem::{Lit, rules};
use crate::read::opb::write_comments;
use crate::run::{IoContext, limits};
use crate::{Error, Problem, Remedy, Result, Stop};
use std::io::{self, BufWriter, Write};

/// Stands for a constraint that has no terms and cannot hold, because clasp reads none such.
const IMPOSSIBLE: &str = "+1 x1 >= 2 ;";

/// A problem's pseudo-Boolean formula. The variable `xK` is the CNF's variable K.
pub(crate) struct Opb<'a> {
    pub(crate) problem: &'a Problem,
    pub(crate) cube: Cube,
}

impl<'a> Opb<'a> {
    pub(crate) fn new(problem: &'a Problem) -> Result<Opb<'a>> {
        let cube =
            Board::new(problem).cube(limits::LISTED_SQUARES, "a formula", Remedy::SmallerBoard)?;
        Ok(Opb { problem, cube })
    }

    /// The constraints that state the problem: one for each line, but for one-square diagonals.
    fn rule_count(&self) -> u128 {
        let constrained = |kind: Line| {
            let lengths = self.cube.line_lengths(kind);
            lengths.into_iter().filter(|&length| kind.is_straight() || length > 1).count()
        };
        (Line::ALL.map(constrained).iter().sum::<usize>() + usize::from(self.cube.is_starved()))
            as u128
    }

    /// Writes the header and the rules. The caller then [rules out](Opb::rule_out) so many `boards`.
    pub(crate) fn write(&self, boards: u128, out: &mut impl Write, stop: &Stop) -> Result<()> {
        let rules = self.rule_count();
        let constraints = rules + boards;
        // `IMPOSSIBLE` has a variable even where the board has none.
        let variables = self.cube.open.len().max(usize::from(constraints > 0));
        writeln!(out, "* #variable= {variables} #constraint= {constraints}")
            .and_then(|()| write_comments(out, self.problem, rules))
            .context(CANNOT_WRITE)?;
        for kind in Line::ALL {
            self.cube.each_line(kind, |line| {
                let written = match line {
                    _ if kind.is_straight() => exactly_one(line, out),
                    [_] => Ok(()),
                    _ => at_most(1, line, out),
                };
                written.context(CANNOT_WRITE).and_then(|()| stop.check())
            })?;
        }
        if self.cube.is_starved() {
            writeln!(out, "{IMPOSSIBLE}").context(CANNOT_WRITE)?;
        }
        Ok(())
    }

    /// Writes the constraint that rules out this solution, given as each row's column, and no other.
    pub(crate) fn rule_out(&self, columns: &[u32], out: &mut impl Write) -> io::Result<()> {
        // A given queen has no variable.
        let queens: Vec<Lit> =
            rules::squares(columns).filter_map(|queen| self.cube.variable(queen)).collect();
        match queens.len() {
            0 => writeln!(out, "{IMPOSSIBLE}"),
            all => at_most(all - 1, &queens, out),
        }
    }
}

fn exactly_one(variables: &[Lit], out: &mut impl Write) -> io::Result<()> {
    variables.iter().try_for_each(|variable| write!(out, "+1 x{variable} "))?;
    writeln!(out, "= 1 ;")
}

/// OPB has no `<=`, so both sides are negated.
fn at_most(most: usize, variables: &[Lit], out: &mut impl Write) -> io::Result<()> {
    variables.iter().try_for_each(|variable| write!(out, "-1 x{variable} "))?;
    writeln!(out, ">= {} ;", -(most as i64))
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
            return Err(Error::Input(cause.into()));
        }
        let mut out = BufWriter::new(out);
        Opb::new(problem)?.write(0, &mut out, &self.stop)?;
        out.flush().context(CANNOT_WRITE)
    }
}
