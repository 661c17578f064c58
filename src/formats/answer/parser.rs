//! Parts the labels of an answer from its data, and gathers the data into blocks.

use super::figures::{self, Figure, Kind};
use super::forms::{Data, Forms, Item};
use super::labels::{Label, Labels};
use super::lexer::{self, BYTES_PER_MARK, Group, Token, is_digits, spell};
use super::{Allowance, Entry, Line, Listing, Refusal, Result, Shape, drawing, places, runs};
use crate::{Error, Square};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::mem::{discriminant, take};
use std::rc::Rc;

/// A block of this many items is surely no one board, so its first boards are made without waiting.
const LONG_BLOCK: usize = 4096;
/// An answer may have this many labels, and a few more for each board. Junk would take long to read.
const MAX_LABELS: usize = 500_000;
const LABELS_PER_BOARD: usize = 4;
/// A message has no room for more.
const QUOTED_TOKENS: usize = 100;

pub(super) fn read<'a>(
    lines: &'a [Line<'a>],
    origin: i128,
    size: usize,
    allowance: &Allowance,
) -> Result<Listing> {
    let mut parser = Parser::new(origin, size, allowance);
    // For each mark, the first line that is a rule of it.
    let mut narrow_rules = FxHashMap::default();
    // JavaScript's `console.table` numbers its lines in a first column.
    let mut is_in_table = false;
    // Since the last line that was no gap.
    let mut walls = 0;
    let mut rest = lines.iter();
    while let Some(&Line { number, text }) = rest.next() {
        let place = lines.len() - rest.len() - 1;
        let mut tokens = |text| lexer::tokens(Line { number, text }, &mut rest, allowance);
        // A line that could not be held as a row of a drawing may still be a long list.
        if allowance.admit(number, text.len() * BYTES_PER_MARK).is_err() {
            parser.statement(number, tokens(text)?, true)?;
            continue;
        }
        let cells = text.trim().strip_prefix('│').and_then(|row| row.split_once('│'));
        let is_header = cells.is_some_and(|(index, _)| index.trim() == "(index)");
        is_in_table = is_header || (is_in_table && !text.contains('└'));
        let is_axis = drawing::is_axis(lines, place, size);
        let is_gap = is_header || is_axis || drawing::is_gap(text, size);
        walls = if is_gap { walls + usize::from(drawing::is_wall(text)) } else { 0 };
        // One or two may be a frame's padding.
        if walls >= size.max(3) {
            return Err(Refusal::line(number, "this empty box may be a board with no queen"));
        } else if is_gap {
            if let Some(mark) = drawing::narrow_rule(text, size) {
                narrow_rules.entry(mark).or_insert(number);
            }
            parser.gap()?;
        } else if let Some((_, text)) = cells.filter(|it| is_in_table && is_digits(it.0.trim())) {
            parser.statement(number, tokens(text)?, true)?;
        } else if let Some((cells, row_number)) = drawing::row(text, size) {
            parser.push(number, Data::Row(cells), row_number, false)?;
        } else {
            parser.statement(number, tokens(text)?, true)?;
        }
    }
    parser.end_block(false)?;
    let rules_like_rows = narrow_rules.iter().filter(|(mark, _)| parser.marks.contains(mark));
    if let Some((mark, line)) = rules_like_rows.min_by_key(|(_, line)| **line) {
        let cause = format!("this may be a rule, or a row with no queen: the grids use `{mark}`");
        return Err(Refusal::line(*line, cause));
    }
    let Parser { mut listing, figures, lists, headings, .. } = parser;
    if let Some(&(line, _)) = lists.iter().rfind(|(_, length)| *length != listing.boards.len()) {
        return Err(Refusal::line(line, "this list of boards is not the whole answer"));
    }
    // A list in brackets says how many there are, even when it is empty.
    listing.is_list = !listing.boards.is_empty() || !lists.is_empty();
    let occasional = headings.into_values().filter(|places| places.len() < listing.boards.len());
    listing.sections = occasional.flatten().sorted().collect();
    figures::settle(figures, &mut listing, size as u128)?;
    Ok(listing)
}

struct Parser<'a> {
    origin: i128,
    size: usize,
    allowance: &'a Allowance,
    /// Items of one kind that wait for their meaning.
    block: Vec<Item>,
    /// About how much memory they will take as boards.
    block_bytes: usize,
    /// How many of them came since the last gap.
    since_gap: usize,
    caption: Option<Rc<str>>,
    /// The characters that rows use.
    marks: FxHashSet<char>,
    /// The next board is a new one: a number has said so, or the last has been restated.
    is_next_new: bool,
    labels: Labels,
    label_count: usize,
    /// For each kind of label, the number of boards before each time that it came.
    headings: FxHashMap<Rc<str>, Vec<usize>>,
    figures: Vec<Figure>,
    /// The line and the length of each pair of brackets that holds a list of boards.
    lists: Vec<(usize, usize)>,
    listing: Listing,
}

impl Parser<'_> {
    fn new(origin: i128, size: usize, allowance: &Allowance) -> Parser<'_> {
        Parser {
            origin,
            size,
            allowance,
            block: vec![],
            block_bytes: 0,
            since_gap: 0,
            caption: None,
            marks: FxHashSet::default(),
            is_next_new: false,
            labels: Labels::default(),
            label_count: 0,
            headings: FxHashMap::default(),
            figures: vec![],
            lists: vec![],
            listing: Listing::default(),
        }
    }

    /// A gap ends a block, except that a grid may have one after every row.
    fn gap(&mut self) -> Result<()> {
        let is_blank =
            |it: &Item| matches!(&it.data, Data::Row(row) if row.iter().all(|&c| c == ' '));
        let start = self.block.len() - take(&mut self.since_gap);
        let recent = &self.block[start..];
        // Tall boxes have blank lines around their queen.
        if recent.len() < self.size && recent.iter().filter(|it| !is_blank(it)).count() == 1 {
            self.block.extract_if(start.., |item| is_blank(item)).for_each(drop);
        }
        if self.block.len() >= self.size || self.block.len() > start + 1 {
            self.end_block(false)?;
        }
        Ok(())
    }

    fn push(
        &mut self,
        line: usize,
        data: Data,
        number: Option<i128>,
        is_bracketed: bool,
    ) -> Result<()> {
        if self.block.last().is_some_and(|last| discriminant(&last.data) != discriminant(&data)) {
            self.end_block(false)?;
        }
        if let Data::Row(cells) = &data {
            self.marks.extend(cells.iter().dedup());
        }
        self.block_bytes += 2 * size_of::<Item>() + data.len() * BYTES_PER_MARK;
        self.allowance.admit(line, self.block_bytes)?;
        self.block.push(Item { line, data, number, is_bracketed, caption: self.caption.clone() });
        self.since_gap += 1;
        // A whole number of boards stays, so that the block's end is read as it would have been.
        let kept = 2 * self.size.max(1);
        if self.block.len() == kept * LONG_BLOCK.div_ceil(kept).max(2) {
            let end = self.block.split_off(self.block.len() - kept);
            self.end_block(false)?;
            (self.block, self.since_gap) = (end, kept);
        }
        Ok(())
    }

    /// Makes boards of the waiting items. True if they were the rows or the queens of a board.
    fn end_block(&mut self, is_one_board: bool) -> Result<bool> {
        let block = take(&mut self.block);
        (self.since_gap, self.block_bytes) = (0, 0);
        let boards = Forms { origin: self.origin, size: self.size, is_one_board }.boards(&block)?;
        let are_parts = boards.len() < block.len()
            || matches!(
                block[..],
                [Item { data: Data::Row(_) | Data::Place(..) | Data::Named(..), .. }]
            );
        boards.into_iter().try_for_each(|board| self.add_board(board))?;
        Ok(are_parts)
    }

    /// Adds a board, unless it only restates the one before in another shape.
    fn add_board(&mut self, board: Entry) -> Result<()> {
        let is_new = take(&mut self.is_next_new) || board.flaw.is_some();
        let Listing { boards, reading, ambiguity, .. } = &mut self.listing;
        let may_be_restated = |last: &&mut Entry| {
            !is_new && last.flaw.is_none() && last.style.shape != board.style.shape
        };
        let Some(last) = boards.last_mut().filter(may_be_restated) else {
            return board.keep(boards, self.allowance);
        };
        // Coordinates beside a grid may count from 1, and may give the column first.
        let queens = board.queens_from_zero();
        if last.queens_from_zero() != queens {
            let swapped = queens.iter().map(|it| Square::new(it.column(), it.row())).sorted();
            let has_grid = [last.style.shape, board.style.shape].contains(&Shape::Grid);
            if !has_grid
                || last.style.shape == Shape::Columns
                || !swapped.eq(last.queens_from_zero())
            {
                return board.keep(boards, self.allowance);
            }
            let cause = "this is another board, or the one before with its rows and columns swapped: write each board in one form";
            ambiguity.get_or_insert(Error::at_line(board.line, cause));
        }
        if board.style.shape == Shape::Grid {
            *last = board;
        }
        *reading = Some("a board that is given twice in a row, in two forms, is read as one");
        self.is_next_new = true;
        Ok(())
    }

    /// A line, or an entry of an object: labels and runs of data in turn.
    fn statement(&mut self, line: usize, tokens: Vec<Token>, is_outermost: bool) -> Result<()> {
        let size = self.size;
        let sentence = || Some(vec![places::sentence(&tokens, size)?]);
        if let Some(places) = places::named_values(&tokens).or_else(sentence) {
            return places.into_iter().try_for_each(|it| self.push(line, it.0, it.1, false));
        }
        let heading = self.caption.clone();
        let mut has_data = false;
        let mut label: Vec<Token> = Vec::new();
        let mut tokens =
            tokens.into_iter().map(|token| runs::unpacked(token, line, size)).peekable();
        while tokens.peek().is_some() {
            label.extend(
                tokens.peeking_take_while(|it| {
                    !runs::is_data(it, size) || matches!(it, Token::Comma)
                }),
            );
            let mut run = tokens.peeking_take_while(|it| runs::is_data(it, size)).collect_vec();
            if !runs::is_board_data(&run, &label, tokens.peek().is_none(), size) {
                label.append(&mut run);
                continue;
            }
            runs::trim(&mut run, &mut label, size);
            let row_number = runs::row_number(&label, &run);
            if row_number.is_none() {
                self.label(line, &label)?;
            }
            label.clear();
            has_data = true;
            self.data(line, run, row_number, is_outermost)?;
        }
        self.label(line, &label)?;
        if has_data {
            self.caption = heading;
        }
        Ok(())
    }

    fn label(&mut self, line: usize, tokens: &[Token]) -> Result<()> {
        if tokens.iter().all(|it| matches!(it, Token::Comma | Token::Colon) || it.is_decoration()) {
            return Ok(());
        }
        self.end_block(false)?;
        self.label_count += 1;
        if self.label_count > MAX_LABELS + LABELS_PER_BOARD * self.listing.boards.len() {
            return Err(Refusal::line(line, "there are far too many lines without a board"));
        }
        let Label { figures, template, is_caption } = self.labels.read(line, tokens, self.size)?;
        self.caption = is_caption.then(|| template.clone());
        self.headings.entry(template).or_default().push(self.listing.boards.len());
        let boards_before = self.listing.boards.len() as u128;
        self.allowance.spend(line, size_of::<usize>() + size_of_val(&figures[..]))?;
        for figure in figures {
            self.is_next_new |= figure.kind == Kind::Count || figure.number == boards_before + 1;
            self.figures.push(Figure { boards_before, ..figure });
        }
        Ok(())
    }

    /// Data with no brackets of its own around it, perhaps after the number of a row.
    fn data(
        &mut self,
        mut line: usize,
        mut run: Vec<Token>,
        number: Option<i128>,
        is_outermost: bool,
    ) -> Result<()> {
        let is_deferred = matches!(run[..], [Token::Deferred(_)]);
        if let Some(Token::Deferred(deferred)) = run.pop_if(|_| is_deferred) {
            run.push(Token::Group(deferred.group(self.allowance)?));
        }
        let is_bracketed = matches!(run[..], [Token::Group(_)]);
        if let Some(Token::Group(group)) = run.pop_if(|_| is_bracketed) {
            if group.tokens.iter().any(|token| matches!(token, Token::Colon)) {
                return self.object(group, is_outermost);
            }
            line = group.line;
            run = group.tokens;
            run.retain(|token| !matches!(token, Token::Comma));
        }
        let is_empty_list = run.is_empty() && is_outermost;
        let refusal = |run: &[Token], cause| {
            Refusal::part(line, &spell(&run[..run.len().min(QUOTED_TOKENS)]), cause)
        };
        if let Some(data) = runs::data(&run, is_bracketed, self.size).filter(|_| !is_empty_list) {
            return self.push(line, data, number, is_bracketed);
        }
        // Rows on one line are whole boards. Fewer may be rows of boards that stand side by side.
        let are_bare_rows = !is_bracketed && run.iter().all(|it| matches!(it, Token::Marks(_)));
        if number.is_some() || (are_bare_rows && !run.len().is_multiple_of(self.size)) {
            return Err(refusal(&run, "is neither one row nor whole boards"));
        } else if let Some(word) = run.iter().find(|it| matches!(it, Token::Word(_))) {
            return Err(refusal(std::slice::from_ref(word), "is neither a number nor a row"));
        } else if !run
            .iter()
            .all(|it| matches!(it, Token::Group(_) | Token::Deferred(_) | Token::Marks(_)))
        {
            return Err(refusal(&run, "mixes numbers, squares and rows"));
        }
        self.end_block(false)?;
        let before = self.listing.boards.len();
        for token in run {
            match token {
                Token::Marks(marks) => {
                    self.push(line, runs::row_of(marks, self.size), None, is_bracketed)?
                }
                group => self.data(line, vec![group], None, false)?,
            }
        }
        if !self.end_block(!are_bare_rows)? && is_bracketed && is_outermost {
            self.allowance.spend(line, 2 * size_of::<(usize, usize)>())?;
            self.lists.push((line, self.listing.boards.len() - before));
        }
        Ok(())
    }

    /// One queen's place, a map from rows to columns, or the named parts of an answer.
    fn object(&mut self, Group { line, tokens, .. }: Group, is_outermost: bool) -> Result<()> {
        let has_names = !matches!(tokens[0], Token::Number(..));
        if let Some((place, number)) = places::sentence(&tokens, self.size).filter(|_| has_names) {
            return self.push(line, place, number, true);
        }
        self.end_block(false)?;
        let entries = tokens.into_iter().chunk_by(|token| matches!(token, Token::Comma));
        for (_, entry) in entries.into_iter().filter(|(is_comma, _)| !is_comma) {
            let entry = entry.collect_vec();
            // `count --json` writes the keys that are named here.
            match &entry[..] {
                [Token::Number(row, _), Token::Colon, Token::Number(column, _)] => {
                    self.push(line, Data::Place(Some(*row), *column), None, true)?
                }
                [Token::Name("unique"), _, Token::Truth(true)] => self.listing.means_classes = true,
                [Token::Name("queens" | "blocks" | "diagonals"), _, Token::Group(list)]
                    if list.tokens.is_empty() => {}
                [Token::Name("stats"), _, Token::Group(Group { bracket: '{', tokens, .. })]
                    if !tokens.iter().any(|token| matches!(token, Token::Group(_))) => {}
                [Token::Name("columns" | "board"), ..] => self.statement(line, entry, false)?,
                _ => self.statement(line, entry, is_outermost)?,
            }
        }
        self.end_block(true).map(drop)
    }
}
