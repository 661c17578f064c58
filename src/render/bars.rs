//! A table's numeric columns as SVG bar plots.

use super::lines::WIDE_RANGE;
use super::svg::{self, END, START, text};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

const PANELS_ACROSS: usize = 3;
// Lengths in pixels. The font is the viewer's, so a character's width is a generous guess.
const CHARACTER: usize = 8;
const LINE: usize = 22;
const BAR: usize = 180;
const GAP: usize = 16;

const LOGARITHMIC: &str = " (log scale)";

/// `rows` starts with the header, and each row has a cell for each of `numeric`.
pub(super) fn bars(title: &str, rows: &[Vec<String>], numeric: &[bool]) -> String {
    let plotted = (1..numeric.len()).filter(|&column| numeric[column]);
    let panels = plotted.map(|column| Panel::new(rows, column)).collect_vec();
    let names_width = widest(rows[1..].iter().filter_map(|row| row.first()));
    let panel_width = names_width + panels.iter().map(Panel::width).max().unwrap_or(BAR) + 2 * GAP;
    let panel_height = rows.len() * LINE + GAP;
    let across = if panels.len() == 4 { 2 } else { panels.len().clamp(1, PANELS_ACROSS) };
    let top = LINE + 2 * GAP;
    let width = (across * panel_width).max(title.width() * CHARACTER + GAP) + GAP;
    let height = top + panels.len().div_ceil(across) * panel_height;
    let mut body = String::new();
    for (index, panel) in panels.iter().enumerate() {
        let x = GAP + index % across * panel_width + names_width;
        let y = top + index / across * panel_height;
        body += &svg::translate(x, y, &panel.draw());
    }
    svg::plot(title, GAP as u32, [width as u32, height as u32], &body)
}

fn widest<'a>(texts: impl IntoIterator<Item = &'a String>) -> usize {
    texts.into_iter().map(|text| text.width() * CHARACTER).max().unwrap_or(0)
}

/// The bars of one column.
struct Panel<'a> {
    heading: String,
    rows: &'a [Vec<String>],
    column: usize,
    most: f64,
    /// On a logarithmic scale, the value at which a bar has no length.
    base: Option<f64>,
}

impl Panel<'_> {
    fn new(rows: &[Vec<String>], column: usize) -> Panel<'_> {
        let values = rows[1..].iter().filter_map(|row| number(&row[column]));
        let range = values.filter(|&value| value > 0.0).minmax();
        let (least, most) = range.into_option().unwrap_or((1.0, 1.0));
        let mut heading = rows[0][column].clone();
        let mut base = None;
        if most >= WIDE_RANGE * least {
            heading += LOGARITHMIC;
            // The power of ten below the least value, so that its bar shows too.
            base = Some(10_f64.powf(least.log10().ceil() - 1.0));
        }
        Panel { heading, rows: &rows[1..], column, most, base }
    }

    fn width(&self) -> usize {
        let figures = widest(self.rows.iter().map(|row| &row[self.column]));
        widest([&self.heading]).max(BAR + figures)
    }

    fn length(&self, value: f64) -> f64 {
        let fraction = match self.base {
            _ if value <= 0.0 => 0.0,
            Some(base) => (value / base).ln() / (self.most / base).ln(),
            None => value / self.most,
        };
        fraction * BAR as f64
    }

    /// Bars grow from `x` = 0, and each has its figure at its end.
    fn draw(&self) -> String {
        let mut svg = text(0, 13, r#" font-weight="bold""#, &self.heading);
        for (index, row) in (1..).zip(self.rows) {
            let top = index * LINE;
            let baseline = top + 13;
            let length = number(&row[self.column]).map_or(0.0, |value| self.length(value));
            svg += &text(-6, baseline, END, &row[0]);
            svg +=
                &format!(r##"<rect y="{top}" width="{length:.1}" height="16" fill="#3B6EA5"/>"##);
            svg += &(text(length + 5.0, baseline, START, &row[self.column]) + "\n");
        }
        svg
    }
}

pub(super) fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}
