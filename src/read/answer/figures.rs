//! Accounts for the numbers that are not in a board. Each must be the size, a board's ordinal, the
//! list's length or a count.

use super::{Listing, unreadable};
use crate::run::quoted;
use crate::{Error, Result};
use itertools::Itertools;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Named as the board's size.
    Size,
    /// Named as a count.
    Count,
    /// Named as a count of unique or fundamental solutions.
    Classes,
    /// Alone on its line: a count, the size, or an ordinal.
    Alone,
    /// Among other words: the size, an ordinal, or the list's length.
    Loose,
    /// Among other loose numbers, and so nothing that is known.
    Stray,
}

struct Figure {
    kind: Kind,
    number: u128,
    line: usize,
    label: String,
    boards_before: u128,
}

impl Figure {
    /// Beside such words, a wrong total must not pass for the size.
    fn may_be_a_count(&self) -> bool {
        let label = self.label.to_lowercase();
        ["solutions", "boards", "ways", "total", "count", "found"]
            .iter()
            .any(|word| label.contains(word))
    }
}

#[derive(Default)]
pub(super) struct Figures {
    figures: Vec<Figure>,
    /// The line and the length of each pair of brackets that holds a list of boards.
    lists: Vec<(usize, usize)>,
    /// The answer says of itself that its count is of classes.
    pub(super) counts_classes: bool,
}

impl Figures {
    pub(super) fn add(
        &mut self,
        kind: Kind,
        number: u128,
        line: usize,
        label: &str,
        boards_before: usize,
    ) {
        self.figures.push(Figure {
            kind,
            number,
            line,
            label: label.into(),
            boards_before: boards_before as u128,
        });
    }

    pub(super) fn whole_list(&mut self, line: usize, boards: usize) {
        self.lists.push((line, boards));
    }

    /// Adds the counts to `listing`. `None` if there is no board and no count.
    pub(super) fn settle(mut self, mut listing: Listing, size: usize) -> Result<Option<Listing>> {
        let (boards, size) = (listing.boards.len() as u128, size as u128);
        if let Some(&(line, _)) = self.lists.iter().rfind(|&&(_, length)| length as u128 != boards)
        {
            return Err(Error::at_line(
                line,
                "this list of boards is not the whole answer: give one list, and no board outside it",
            ));
        }
        // Beside other data, the size may lead.
        let has_more = boards > 0 || !self.lists.is_empty() || self.figures.len() > 1;
        if let Some(first) = self.figures.first_mut().filter(|first| {
            (first.kind, first.number, first.boards_before) == (Kind::Alone, size, 0) && has_more
        }) {
            first.kind = Kind::Size;
        }
        self.drop_series(boards);
        let is_ordinal = |figure: &Figure| {
            figure.boards_before < boards
                && (figure.boards_before..=figure.boards_before + 1).contains(&figure.number)
        };
        self.figures.retain(|figure| match figure.kind {
            Kind::Size => figure.number != size,
            Kind::Loose => {
                !is_ordinal(figure)
                    && (boards == 0 || figure.number != boards)
                    && (figure.number != size || figure.may_be_a_count())
            }
            _ => true,
        });
        listing.has_total = !self.figures.is_empty();
        // A list in brackets says how many there are, even when it is empty.
        let length = (boards > 0 || !self.lists.is_empty()).then_some(boards);
        let claims = self.figures.iter().filter(|figure| {
            !matches!(figure.kind, Kind::Size | Kind::Classes)
                && (Some(figure.number) != length || figure.kind == Kind::Stray)
        });
        if let Some(second) = claims.clone().unique_by(|figure| figure.number).nth(1) {
            let cause = format!(
                "in {}, {} is a second count, or a number that no form accounts for; {}",
                quoted(&second.label),
                second.number,
                super::FORMS
            );
            return Err(Error::at_line(second.line, cause));
        }
        listing.count = claims.map(|figure| figure.number).next();
        for Figure { kind, number, line, label, .. } in &self.figures {
            match kind {
                Kind::Size => {
                    return Err(Error::at_line(
                        *line,
                        format!("this answer is for n = {number}, not {size}"),
                    ));
                }
                Kind::Loose | Kind::Stray => {
                    return Err(unreadable(
                        *line,
                        label,
                        "has a number that is not the size, a board's ordinal, the list's length, a time or a count",
                    ));
                }
                Kind::Classes
                    if listing
                        .classes
                        .replace(*number)
                        .is_some_and(|earlier| earlier != *number) =>
                {
                    return Err(unreadable(*line, label, "is a second count"));
                }
                _ => {}
            }
        }
        if self.counts_classes && listing.classes.is_none() {
            listing.classes = listing.count.take();
        }
        listing.is_list = length.is_some();
        Ok((listing.is_list || listing.has_total).then_some(listing))
    }

    /// Drops numbers that count the boards one by one, before or after each. A series with a gap
    /// stays, and its numbers are then taken as counts.
    fn drop_series(&mut self, boards: u128) {
        // The boards before the series' first number, and that number.
        for (before, first) in [(0, 1), (1, 1), (0, 0)] {
            let mut next = 0;
            let mut is_next = |figure: &Figure| {
                let fits = matches!(figure.kind, Kind::Alone | Kind::Count)
                    && next < boards
                    && (figure.boards_before, figure.number) == (before + next, first + next);
                next += u128::from(fits);
                fits
            };
            let members = self.figures.iter().map(&mut is_next).collect_vec();
            if boards > 1 && next == boards {
                let mut members = members.into_iter();
                return self.figures.retain(|_| members.next() == Some(false));
            }
        }
    }
}
