//! A table as aligned text, CSV, Markdown, LaTeX or JSON.

use super::bars::number;
use crate::runtime::printable;
use itertools::Itertools;
use serde_json::Value;
use std::iter::{once, repeat};
use unicode_width::UnicodeWidthStr;

/// How a table is written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum TableFormat {
    /// Aligned columns, for a terminal.
    #[default]
    Table,
    /// Comma-separated values.
    Csv,
    /// A table in GitHub's Markdown.
    Markdown,
    /// A LaTeX tabular environment.
    Latex,
    /// A plot.
    Svg,
}

/// A value in a table: what a reader sees, and what JSON gets.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Cell {
    text: String,
    json: Value,
}

impl Cell {
    /// A number that a reader sees rounded to this many `decimals`.
    pub fn real(number: f64, decimals: usize) -> Cell {
        Cell { text: format!("{number:.decimals$}"), json: number.into() }
    }

    /// The same value, shown to a reader as `text`.
    #[must_use]
    pub fn shown_as(self, text: impl Into<String>) -> Cell {
        Cell { text: text.into(), ..self }
    }

    /// What a reader sees.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl From<String> for Cell {
    fn from(text: String) -> Cell {
        Cell { json: text.clone().into(), text }
    }
}

impl From<&str> for Cell {
    fn from(text: &str) -> Cell {
        text.to_owned().into()
    }
}

impl From<u64> for Cell {
    fn from(number: u64) -> Cell {
        Cell { text: number.to_string(), json: number.into() }
    }
}

/// `None` is an empty cell, and `null` in JSON.
impl<T: Into<Cell>> From<Option<T>> for Cell {
    fn from(value: Option<T>) -> Cell {
        value.map(Into::into).unwrap_or_default()
    }
}

/// Rows of cells under a header. Cells that a short row lacks are empty.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Table {
    /// The name of each column.
    pub header: Vec<String>,
    /// The cells. The first of each row names it.
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    /// A table with these columns and no rows.
    pub fn new(header: &[&str]) -> Table {
        Table { header: header.iter().map(|&name| name.into()).collect(), rows: vec![] }
    }

    /// Adds a row.
    pub fn push(&mut self, cells: impl IntoIterator<Item: Into<Cell>>) {
        self.rows.push(cells.into_iter().map(Into::into).collect());
    }

    /// The table with only these columns, in parts of at most so many `rows`.
    pub(crate) fn in_parts(&self, columns: &[usize], rows: usize) -> impl Iterator<Item = Table> {
        let pick = |row: &Vec<Cell>| columns.iter().map(|&column| row[column].clone()).collect();
        self.rows.chunks(rows).map(move |rows| Table {
            header: columns.iter().map(|&column| self.header[column].clone()).collect(),
            rows: rows.iter().map(pick).collect(),
        })
    }

    /// A JSON object for each row, on one line, with these `keys` for the columns in their order.
    pub fn json(&self, keys: &[&str]) -> impl Iterator<Item = String> {
        self.rows.iter().map(move |row| {
            let values = row.iter().map(|cell| &cell.json).chain(repeat(&Value::Null));
            let member = |(&key, value): (&&str, _)| format!("{}:{value}", Value::from(key));
            format!("{{{}}}", keys.iter().zip(values).map(member).format(","))
        })
    }

    /// The table, with every cell kept as text. Only a plot, which is of bars, shows the `title`.
    pub fn render(&self, format: TableFormat, title: &str) -> String {
        match format {
            TableFormat::Table => self.text(),
            TableFormat::Csv => self.csv(),
            TableFormat::Markdown => self.markdown(),
            TableFormat::Latex => self.latex(),
            TableFormat::Svg => self.svg(title),
        }
    }

    /// Aligned columns for a terminal, with numbers to the right.
    fn text(&self) -> String {
        let rows = self.aligned(str::to_owned);
        rows.iter().map(|row| format!("{}\n", row.join("  ").trim_end())).collect()
    }

    /// Comma-separated values, in which no cell is a spreadsheet formula.
    fn csv(&self) -> String {
        let mut writer = csv::Writer::from_writer(Vec::new());
        for row in self.escaped(csv_cell) {
            writer.write_record(row).expect("rows of one length can be written to memory");
        }
        let bytes = writer.into_inner().expect("memory can be flushed");
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// A table in GitHub's Markdown.
    fn markdown(&self) -> String {
        let mut rows = self.aligned(markdown_cell);
        let dashes = |(name, is_numeric): (&String, bool)| {
            "-".repeat(name.width().max(2) - 1) + if is_numeric { ":" } else { "-" }
        };
        let rule = rows[0].iter().zip(self.numeric()).map(dashes).collect();
        rows.insert(1, rule);
        rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect()
    }

    /// A `tabular` environment that needs no package.
    fn latex(&self) -> String {
        let sides: String =
            self.numeric().iter().map(|&right| if right { 'r' } else { 'l' }).collect();
        let lines =
            self.aligned(latex_text).iter().map(|row| row.join(" & ") + " \\\\\n").collect_vec();
        format!(
            "\\begin{{tabular}}{{{sides}}}\n\\hline\n{}\\hline\n{}\\hline\n\\end{{tabular}}\n",
            lines[0],
            lines[1..].concat()
        )
    }

    /// Bar plots: a bar for each row, in a panel for each numeric column after the first.
    fn svg(&self, title: &str) -> String {
        super::bars::bars(title, &self.escaped(str::to_owned), &self.numeric())
    }

    fn columns(&self) -> usize {
        self.rows.iter().map(Vec::len).fold(self.header.len(), usize::max)
    }

    /// Whether each column holds a number. Its other cells may be words, such as `timeout`.
    fn numeric(&self) -> Vec<bool> {
        let has_number = |column: usize| {
            self.rows
                .iter()
                .filter_map(|row| row.get(column))
                .any(|cell| number(&cell.text).is_some())
        };
        (0..self.columns()).map(has_number).collect()
    }

    /// The header and then the rows, all of one length.
    fn escaped(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let header = self.header.iter().map(String::as_str).collect_vec();
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::text).collect_vec());
        let columns = self.columns();
        let escape_row = |row: Vec<&str>| {
            let cells = row.into_iter().pad_using(columns, |_| "");
            cells.map(|cell| escape(&printable(cell))).collect()
        };
        once(header).chain(rows).map(escape_row).collect()
    }

    fn aligned(&self, escape: fn(&str) -> String) -> Vec<Vec<String>> {
        let mut rows = self.escaped(escape);
        for (column, numeric) in self.numeric().into_iter().enumerate() {
            let width = rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
            for cell in rows.iter_mut().map(|row| &mut row[column]) {
                let padding = " ".repeat(width - cell.width());
                cell.insert_str(if numeric { 0 } else { cell.len() }, &padding);
            }
        }
        rows
    }
}

fn csv_cell(cell: &str) -> String {
    let formula = cell.len() > 1
        && cell.trim_start().starts_with(['=', '+', '-', '@'])
        && number(cell).is_none();
    format!("{}{cell}", if formula { "'" } else { "" })
}

fn markdown_cell(cell: &str) -> String {
    cell.chars()
        .map(|c| if r"\`*_[]<>|&~$".contains(c) { format!("\\{c}") } else { c.into() })
        .collect()
}

/// Text that pdflatex prints as it is, with no package.
pub(super) fn latex_text(text: &str) -> String {
    let escape = |(c, next): (char, char)| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => r"\textbackslash{}".into(),
        '~' => r"\textasciitilde{}".into(),
        '^' => r"\textasciicircum{}".into(),
        '<' => r"\textless{}".into(),
        '>' => r"\textgreater{}".into(),
        '|' => r"\textbar{}".into(),
        '`' => r"\textasciigrave{}".into(),
        '\'' => r"\textquotesingle{}".into(),
        '"' => r#"\texttt{"}"#.into(),
        // At the start of a row, these would be an argument of the `\\` before them.
        '[' | '*' => format!("{{{c}}}"),
        // TeX joins two of these into a dash.
        '-' if next == '-' => "-{}".into(),
        _ if c.is_ascii() || LATEX_LETTERS.contains(c) => c.into(),
        _ => format!("{{[}}U+{:04X}]", u32::from(c)),
    };
    text.chars().chain([' ']).tuple_windows().map(escape).collect()
}

/// The letters beyond ASCII that LaTeX's default font can make. Any other character stops pdflatex,
/// so it is written as its code point.
const LATEX_LETTERS: &str = "ÀÁÂÃÄÅÆÇÈÉÊËÌÍÎÏÑÒÓÔÕÖØÙÚÛÜÝßàáâãäåæçèéêëìíîïñòóôõöøùúûüýÿĂăĆćČčĎďĚěĞğİıŁłŃńŇňŐőŒœŘřŚśŞşŠšŤťŮůŰűŹźŻżŽž";
