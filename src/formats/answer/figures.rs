//! Gives a role to each number that is not in a board: the size, a board's ordinal, the list's
//! length or a count.

use super::{LineFault, Listing, Refusal, Result};
use itertools::Itertools;
use std::rc::Rc;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// Written as the board's size.
    Size,
    /// Written as a count, or alone on its line.
    Count,
    /// Written as a count of unique or fundamental solutions.
    Classes,
    /// Among other words: an ordinal or the list's length, if it is anything.
    Loose,
}

pub(super) struct Figure {
    pub(super) kind: Kind,
    pub(super) number: u128,
    /// The word before it, which the ordinals of one series share. `#` if it opens a label.
    pub(super) word: Rc<str>,
    /// Its label has nothing else.
    pub(super) is_alone: bool,
    pub(super) line: usize,
    pub(super) boards_before: u128,
}

/// Adds the counts among `figures` to `listing`, and refuses a number that has no role.
pub(super) fn settle(mut figures: Vec<Figure>, listing: &mut Listing, size: u128) -> Result<()> {
    let boards = listing.boards.len() as u128;
    // Asked for its last model only, clingo writes `Answer: 4`, the model, and `Models: 4`.
    let words = figures.iter().map(|figure| (&*figure.word, figure.boards_before));
    listing.shows_last_only = boards == 1 && words.eq([("answer", 0), ("models", 1)]);
    // The size alone on the first line is the size if a count follows. If not, it may be a count.
    if let [first, rest @ ..] = &mut figures[..]
        && first.boards_before == 0
        && first.is_alone
        && first.number == size
    {
        match rest.iter().any(|figure| figure.kind == Kind::Count) {
            true => first.kind = Kind::Size,
            false if listing.is_list => first.kind = Kind::Loose,
            false => {}
        }
    }
    drop_ordinals(&mut figures, boards);
    let of_kind = |kind: Kind| figures.iter().filter(move |figure| figure.kind == kind);
    let is_length = |figure: &Figure| listing.is_list && figure.number == boards;
    let mut loose = of_kind(Kind::Loose).filter(|figure| boards == 0 || !is_length(figure));
    let mut counts = of_kind(Kind::Count).filter(|it| !is_length(it)).unique_by(|it| it.number);
    let mut classes = of_kind(Kind::Classes).unique_by(|figure| figure.number);
    listing.count = counts.next().map(|figure| figure.number);
    listing.classes = classes.next().map(|figure| figure.number);
    let unexplained = [loose.next(), counts.next(), classes.next()].into_iter().flatten();
    if let Some(figure) = unexplained.min_by_key(|it| it.line) {
        return Err(Refusal::Line(figure.line, LineFault::Number(figure.number)));
    } else if let Some(other) = of_kind(Kind::Size).find(|figure| figure.number != size) {
        return Err(Refusal::Line(other.line, LineFault::Size(other.number)));
    }
    listing.means_classes &= listing.classes.is_none();
    if listing.means_classes {
        listing.classes = listing.count.take();
    }
    listing.has_total = of_kind(Kind::Count).chain(of_kind(Kind::Classes)).next().is_some();
    Ok(())
}

/// Drops each series of numbers that follow one word and count all the boards, one by one.
fn drop_ordinals(figures: &mut Vec<Figure>, boards: u128) {
    let may_be_ordinal = |figure: &Figure| matches!(figure.kind, Kind::Count | Kind::Loose);
    let is_complete = |series: &[&Figure]| {
        let &Figure { number: first, kind, ref word, .. } = series[0];
        let numbers = || series.iter().map(|it| it.number);
        let is_beside_its_board =
            |it: &&Figure| (it.boards_before + first).wrapping_sub(it.number) <= 1;
        // One number is no series, so a lone 0 has to be written as an ordinal.
        let is_named = kind == Kind::Loose && ["#", "solution", "board"].contains(&&**word);
        let counts_boards = first <= 1 && numbers().eq(first..first + boards);
        // R puts `[1]` before every line.
        (&**word == "("
            && series.iter().all(|it| it.number == 1)
            && (1..=series.len() as u128).contains(&boards))
            || ((boards > 1 || is_named) && counts_boards && series.iter().all(is_beside_its_board))
    };
    let series =
        figures.iter().filter(|it| may_be_ordinal(it)).into_group_map_by(|it| it.word.clone());
    let words =
        series.into_iter().filter(|(_, it)| is_complete(it)).map(|(word, _)| word).collect_vec();
    figures.retain(|figure| !may_be_ordinal(figure) || !words.contains(&figure.word));
}
