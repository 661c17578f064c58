//! Writes a formula's clauses with comments for a reader.
//!
//! No comment starts with `ind`, `project`, `p`, `t` or `red`, which some solvers take for orders.

use super::Formula;
use super::clauses::Clauses;
use super::notes::{Group, Role};
use super::writer::Writer;
use crate::problem::Lit;
use crate::{Notation, Result};
use std::io::Write;

pub(super) fn write(formula: &Formula, writer: &mut Writer<impl Write>) -> Result<()> {
    writer.prefix(
        "c\nc Each square's variable, as q_ROW_COLUMN from 0. It is true where a queen stands.\n",
    );
    for (variable, square) in (1..).zip(&formula.cube.open) {
        formula.stop.check()?;
        // Only these comments start with a number, so that the file can be read as a map.
        writer.prefix(&format!("c {variable} q_{}_{}\n", square.row(), square.column()));
    }
    formula.write(&mut Annotator { writer, heading: None })
}

struct Annotator<'a, W> {
    writer: &'a mut Writer<W>,
    /// Held back until its group has something under it.
    heading: Option<Group>,
}

impl<W: Write> Annotator<'_, W> {
    fn write_heading(&mut self) {
        if let Some(group) = self.heading.take() {
            self.writer.prefix(&format!("c\nc {}\n", group.describe(Notation::RowColumn)));
        }
    }
}

impl<W: Write> Clauses for Annotator<'_, W> {
    fn add(&mut self, clause: &[Lit]) {
        self.write_heading();
        self.writer.add(clause);
    }

    fn begin(&mut self, group: Group) {
        self.heading = Some(group);
    }

    fn introduce(&mut self, variable: Lit, role: Role) {
        self.write_heading();
        self.writer.prefix(&format!("c auxiliary {variable}: {role}\n"));
    }
}
