//! Parts the data on each line from its labels, and gives brackets their meaning.

use super::boards::{Boards, Item, Row};
use super::figures::{Figures, Kind};
use super::labels::Labels;
use super::tokens::{List, Token, Tokens, is_decoration};
use super::{Entry, Listing, Shape, unreadable};
use crate::read::grid::{self, Mark};
use crate::{Error, Result};
use itertools::Itertools;

/// `None` if the text has no board and no count.
pub(super) fn read(text: &str, line: usize, origin: i128, size: usize) -> Result<Option<Listing>> {
    let mut reader = Reader {
        size,
        boards: Boards::new(origin, size),
        figures: Figures::default(),
        labels: Labels::default(),
        in_table: false,
        indented: false,
    };
    let mut tokens = Tokens { rest: text, line, size };
    while !tokens.rest.is_empty() {
        reader.line(&mut tokens)?;
    }
    reader.figures.settle(reader.boards.finish()?, size)
}

struct Reader {
    size: usize,
    boards: Boards,
    figures: Figures,
    labels: Labels,
    /// Inside what JavaScript's `console.table` prints, whose first column numbers the rows.
    in_table: bool,
    /// The current line does not start with a digit.
    indented: bool,
}

impl Reader {
    fn line(&mut self, tokens: &mut Tokens) -> Result<()> {
        let (number, (line, after)) =
            (tokens.line, tokens.rest.split_once('\n').unwrap_or((tokens.rest, "")));
        let table_row = line.trim().strip_prefix('│').and_then(|row| row.split_once('│'));
        let is_header = table_row.is_some_and(|(first, _)| first.trim() == "(index)");
        self.in_table = is_header || (self.in_table && (table_row.is_some() || line.contains('├')));
        self.indented = !line.starts_with(|c: char| c.is_ascii_digit());
        let is_fence = line
            .trim()
            .strip_prefix("```")
            .is_some_and(|rest| rest.chars().all(char::is_alphabetic));
        if is_header || is_fence || is_rule(line, self.size) {
            self.boards.gap(number, line.trim())?;
        } else if let Some((index, row)) = table_row.filter(|_| self.in_table) {
            index
                .trim()
                .parse::<u32>()
                .map_err(|_| unreadable(number, index, "is not a table's index"))?;
            self.statement(number, Tokens { rest: row, ..*tokens }.take(0)?, true)?;
        } else if let Some(row) = self.drawn_row(line) {
            self.boards.push(number, Item::Row(row))?;
        } else if line.trim_start_matches([' ', '\t', '|', ',', ';']).starts_with(['a', 'A'])
            && grid::are_files(&grid::cells(line).cells)
        {
            self.boards.gap(number, "|")?;
        } else {
            return self.statement(number, tokens.take(0)?, true);
        }
        (tokens.rest, tokens.line) = (after, number + 1);
        Ok(())
    }

    /// A line that is one row of the right width, perhaps with its number beside it.
    fn drawn_row(&self, line: &str) -> Option<Row> {
        let all_marks = line.chars().all(|c| Mark::of(c).is_some());
        if !line.contains(|c: char| !c.is_ascii_digit() && c != ' ' && Mark::of(c).is_some())
            || line.contains(['[', '(', '{'])
        {
            return None;
        } else if all_marks && line.chars().count() == self.size {
            return Some(Row::new(line.chars().collect(), !line.contains(' ')));
        }
        let (cells, labels) = super::pictures::chequered_row(line, self.size).or_else(|| {
            let grid::Cells { cells, labels } = grid::cells(line);
            let cell =
                |cell: &&str| Mark::of_cell(cell).map(|_| cell.chars().next().unwrap_or(' '));
            Some((cells.iter().map(cell).collect::<Option<Vec<char>>>()?, labels))
        })?;
        let label = labels
            .iter()
            .dedup()
            .at_most_one()
            .ok()?
            .map(|label| label.parse())
            .transpose()
            .ok()?;
        // Tokens would lose the blank cells of a row of any other width.
        let has_blanks = cells.iter().tuple_windows().any(|(a, b)| *a == ' ' && *b == ' ');
        (cells.len() == self.size || has_blanks).then(|| Row { label, ..Row::new(cells, false) })
    }

    /// A line, or an entry of an object: labels and runs of data in turn.
    fn statement(&mut self, line: usize, tokens: Vec<Token>, outermost: bool) -> Result<()> {
        let mut label: Vec<Token> = Vec::new();
        let mut tokens = tokens.into_iter().peekable();
        let is_data = |token: &Token| match token {
            Token::List(list) => holds_data(list, self.size),
            other => !matches!(other, Token::Word(_) | Token::Colon),
        };
        let mut runs: Vec<(Vec<Token>, Vec<Token>)> = Vec::new();
        while tokens.peek().is_some() {
            label.extend(
                tokens.peeking_take_while(|token| !is_data(token) || matches!(token, Token::Comma)),
            );
            let mut run = tokens.peeking_take_while(is_data).collect_vec();
            let fills_field =
                tokens.peek().is_none() && matches!(label.last(), None | Some(Token::Colon));
            if !is_payload(&run, fills_field, label.is_empty(), self.size) {
                label.append(&mut run);
                continue;
            }
            run.retain(|token| !matches!(token, Token::Comma));
            // A bullet or a full stop is no square beside numbers or brackets.
            if run.iter().any(|token| !matches!(token, Token::Marks(_) | Token::Number(0 | 1))) {
                run.pop_if(|token| is_decoration(token));
                run.drain(..usize::from(is_decoration(&run[0])));
            }
            // In `Solution 1 [1, 3, 0, 2]` the first number belongs to the label.
            let is_numbered = match (label.last(), &run[..]) {
                (_, [Token::Number(_), Token::List(_) | Token::Square(..), ..]) => true,
                (Some(Token::Word(_)), [Token::Number(_), rest @ ..]) => {
                    rest.len() == self.size || rest.len() == 1
                }
                _ => false,
            };
            label.extend(run.drain(..usize::from(is_numbered)));
            // `[1]` before a board is an ordinal, never a count.
            label.extend(matches!(label[..], [Token::List(_)]).then_some(Token::Colon));
            runs.push((std::mem::take(&mut label), run));
        }
        for (label, run) in runs {
            let row_number = match label[..] {
                [Token::Word(word), Token::Number(number), Token::Colon]
                    if word.eq_ignore_ascii_case("row") =>
                {
                    Some(number)
                }
                [Token::Number(number), Token::Colon]
                    if run.len() <= self.size
                        && matches!(run[0], Token::Marks(marks) if run.len() == 1 || marks.chars().count() == 1) =>
                {
                    Some(number)
                }
                _ => None,
            };
            if row_number.is_none() {
                self.label(line, &label)?;
            }
            self.run(line, run, row_number, outermost)?;
        }
        self.label(line, &label)
    }

    fn label(&mut self, line: usize, tokens: &[Token]) -> Result<()> {
        if tokens
            .iter()
            .all(|token| matches!(token, Token::Comma | Token::Colon) || is_decoration(token))
        {
            return Ok(());
        }
        self.boards.end_block(false)?;
        let (text, figures) = self.labels.read(line, tokens, self.size)?;
        for (kind, number) in figures {
            self.figures.add(kind, number, line, &text, self.boards.len());
            if matches!(kind, Kind::Count | Kind::Alone) || number == self.boards.len() as u128 + 1
            {
                self.boards.announce();
            }
        }
        Ok(())
    }

    /// Data with no brackets of its own around it.
    fn run(
        &mut self,
        line: usize,
        mut run: Vec<Token>,
        label: Option<i128>,
        outermost: bool,
    ) -> Result<()> {
        if let Some(item) = self.flat(line, &run, false) {
            return self.boards.push(line, item.labelled(line, label, self.indented)?);
        }
        let is_alone = run.len() == 1;
        if let Some(Token::List(list)) = run.pop_if(|_| is_alone) {
            return self.list(list, label, outermost);
        }
        // Rows on one line are whole boards. Fewer may be rows of boards that stand side by side.
        let are_rows = run.iter().all(|token| matches!(token, Token::Marks(_)));
        if are_rows && !run.len().is_multiple_of(self.size) {
            return Err(unreadable(
                line,
                &super::labels::spell(&run),
                "is neither one row nor whole boards",
            ));
        }
        self.elements(line, run, !are_rows).map(drop)
    }

    /// The meaning of tokens that make one row, one list of numbers, or one board of chess squares.
    fn flat(&self, line: usize, tokens: &[Token], bracketed: bool) -> Option<Item> {
        let number =
            |token: &Token| if let Token::Number(number) = token { Some(*number) } else { None };
        let square =
            |token: &Token| if let Token::Square(square, _) = token { Some(*square) } else { None };
        let cell = |token: &Token| match token {
            Token::Marks(marks) => marks.chars().exactly_one().ok(),
            Token::Number(digit @ (0 | 1)) => char::from_digit(*digit as u32, 2),
            // `[ ][Q][ ][ ]`
            Token::List(list) if !bracketed && tokens.len() > 1 => match list.tokens[..] {
                [] => Some(' '),
                [Token::Marks(marks)] => marks.chars().exactly_one().ok(),
                _ => None,
            },
            _ => None,
        };
        if let Some(numbers) = tokens.iter().map(number).collect() {
            Some(Item::Numbers { numbers, indented: false, bracketed })
        } else if let Some(queens) = tokens.iter().map(square).collect() {
            Some(Item::Board(Entry::new(line, Shape::Chess, self.size, queens, self.size)))
        } else if let ([Token::Marks(marks)], false) = (tokens, bracketed) {
            Some(Item::Row(self.row(marks, false)))
        } else {
            Some(Item::Row(Row::new(tokens.iter().map(cell).collect::<Option<_>>()?, bracketed)))
        }
    }

    /// Spaces in a quoted row are squares if that makes it fit.
    fn row(&self, marks: &str, bracketed: bool) -> Row {
        let spaces_are_squares = marks.chars().count() == self.size;
        let cells = marks.chars().filter(|&c| spaces_are_squares || c != ' ').collect();
        // A bare `Q` may be a row whose empty squares were spaces.
        Row::new(cells, bracketed || marks.contains(|c| Mark::of(c) != Some(Mark::Queen)))
    }

    fn list(
        &mut self,
        List { line, mut tokens, .. }: List,
        label: Option<i128>,
        outermost: bool,
    ) -> Result<()> {
        if tokens.iter().any(|token| matches!(token, Token::Colon)) {
            return self.object(line, tokens, outermost);
        }
        tokens.retain(|token| !matches!(token, Token::Comma));
        if tokens.is_empty() && !outermost {
            return self
                .boards
                .push(line, Item::Board(Entry::new(line, Shape::Columns, 0, vec![], self.size)));
        } else if let Some(item) = self.flat(line, &tokens, true).filter(|_| !tokens.is_empty()) {
            return self.boards.push(line, item.labelled(line, label, false)?);
        }
        self.boards.end_block(false)?;
        let before = self.boards.len();
        if !self.elements(line, tokens, true)? && outermost {
            self.figures.whole_list(line, self.boards.len() - before);
        }
        Ok(())
    }

    /// Reads rows, pairs or boards. True if together they were the rows or pairs of a board.
    fn elements(&mut self, line: usize, tokens: Vec<Token>, one_board: bool) -> Result<bool> {
        self.boards.end_block(false)?;
        if let Some(Token::Word(word)) = tokens.iter().find(|token| matches!(token, Token::Word(_)))
        {
            return Err(unreadable(line, word, "is neither a number nor a row"));
        }
        for token in tokens {
            match token {
                Token::List(list) => self.list(list, None, false)?,
                Token::Marks(marks) => self.boards.push(line, Item::Row(self.row(marks, true)))?,
                _ => {
                    return Err(Error::at_line(
                        line,
                        format!("this mixes numbers, squares and rows; {}", super::FORMS),
                    ));
                }
            }
        }
        self.boards.end_block(one_board)
    }

    /// A map from rows to columns, one queen's place, or the named parts of an answer.
    fn object(&mut self, line: usize, tokens: Vec<Token>, outermost: bool) -> Result<()> {
        let numbered = |token: &[Token], names: &[&str]| match token {
            [Token::Word(name), Token::Colon, Token::Number(number)] if names.contains(name) => {
                Some(*number)
            }
            _ => None,
        };
        let mut entries: Vec<Vec<Token>> = vec![vec![]];
        for token in tokens {
            match token {
                Token::Comma => entries.push(vec![]),
                token => entries.last_mut().expect("there is always one").push(token),
            }
        }
        entries.retain(|entry| !entry.is_empty());
        let pair = |numbers: [i128; 2]| Item::Numbers {
            numbers: numbers.to_vec(),
            indented: false,
            bracketed: true,
        };
        let named = |names: &[&str]| entries.iter().find_map(|entry| numbered(entry, names));
        if let (Some(row), Some(column), 2) =
            (named(&["row", "r", "y"]), named(&["column", "col", "c", "x"]), entries.len())
        {
            return self.boards.push(line, pair([row, column]));
        }
        self.boards.end_block(false)?;
        for entry in entries {
            match &entry[..] {
                [Token::Number(row), Token::Colon, Token::Number(column)] => {
                    self.boards.push(line, pair([*row, *column]))?
                }
                [Token::Word("unique"), Token::Colon, Token::Word("true")] => {
                    self.figures.counts_classes = true
                }
                [Token::Word(key), Token::Colon, Token::List(list)]
                    if list.tokens.is_empty()
                        && ["queens", "blocks", "diagonals"].contains(key) => {}
                [Token::Word("stats"), Token::Colon, Token::List(list)]
                    if list.bracket == '{'
                        && !list.tokens.iter().any(|token| matches!(token, Token::List(_))) => {}
                [Token::Word("columns" | "board"), ..] => self.statement(line, entry, false)?,
                _ => self.statement(line, entry, outermost)?,
            }
        }
        self.boards.end_block(true).map(drop)
    }
}

/// A blank line or a border. `*---` is neither, if it is as wide as a row.
fn is_rule(line: &str, size: usize) -> bool {
    let marks = || line.chars().filter(|c| !c.is_whitespace());
    let is_row = || size > 2 && marks().count() == size && line.matches(['*', '#']).count() == 1;
    marks().all(|c| "-=+*_#~|:,;".contains(c) || ('─'..='╿').contains(&c)) && !is_row()
}

/// Brackets may also hold a remark, as in `(0.3 seconds)`, `solve(4)` or `[INFO]`.
fn holds_data(list: &List, size: usize) -> bool {
    let has = |test: fn(&Token) -> bool| list.tokens.iter().filter(|token| test(token)).count();
    let values = has(|token| matches!(token, Token::Number(_) | Token::Square(..)));
    match list.bracket {
        '{' => true,
        _ if has(|token| matches!(token, Token::List(_))) > 0 => true,
        '(' if has(|token| matches!(token, Token::Word(_))) > 0 => false,
        '(' => list.tokens.len() > 1,
        _ if has(|token| matches!(token, Token::Word(_))) > 0 => values > 1,
        _ => values != 1 || size < 2,
    }
}

/// Whether a run is a row or a board, and not numbers in a sentence. One of the wrong length counts
/// only where it `fills_field`: it is the whole line, or all that follows a label.
fn is_payload(run: &[Token], fills_field: bool, unlabelled: bool, size: usize) -> bool {
    let items = run.iter().filter(|token| !matches!(token, Token::Comma) && !is_decoration(token));
    match (items.clone().count(), items.clone().next()) {
        _ if items.clone().any(|token| matches!(token, Token::List(_))) => true,
        (1, Some(Token::Marks(marks))) => {
            let has_queen =
                marks.contains(|c| matches!(Mark::of(c), Some(Mark::Queen | Mark::One)));
            (has_queen && (fills_field || (size > 1 && marks.chars().count() == size)))
                || (fills_field && unlabelled)
        }
        (1, Some(Token::Square(..))) => fills_field && size == 1,
        (0 | 1, _) => false,
        (2, Some(Token::Number(_))) if fills_field => {
            unlabelled || size <= 3 || matches!(run.last(), Some(Token::Marks(_)))
        }
        (length, _) => {
            fills_field
                || (size >= 4 && (size..=size + 1).contains(&length))
                || matches!(run, [Token::Number(_), Token::Marks(marks)] if marks.chars().count() == size && size > 1)
        }
    }
}
