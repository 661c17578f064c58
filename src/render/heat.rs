//! A heat map as a table, as CSV or as an SVG picture.

use super::picture::{Axes, INK};
use super::svg::{self, END, MIDDLE, START, text};
use super::table::{Table, TableFormat};
use crate::{HeatMap, Square};
use itertools::Itertools;
use std::iter::once;

/// A scale from pale to dark whose lightness falls evenly, so that it survives printing in grey.
const SCALE: [[f64; 3]; 4] =
    [[255.0, 247.0, 214.0], [250.0, 176.0, 76.0], [196.0, 58.0, 66.0], [58.0, 18.0, 84.0]];
const SHADES: usize = 64;
const UNUSED: &str = "C9D3DD";
// Lengths in pixels.
const MAX_SQUARE_SIDE: u32 = 56;
const BOARD: u32 = 800;
const MARGIN: u32 = 48;
const LEGEND: u32 = 150;
const LABEL_SPACING: u32 = 28;
/// The width of a character in a square's figure.
const CHARACTER: u32 = 8;

impl HeatMap {
    /// The map in `format`: its counts, or its fractions of the solutions if it is estimated or
    /// `as_shares`. CSV has no labels, only a line of numbers for each row.
    pub fn render(&self, format: TableFormat, as_shares: bool) -> String {
        let size = self.size();
        let figures = Figures { map: self, total: self.total().filter(|_| !as_shares) };
        let cells = |row: u32| (0..size).map(move |column| figures.of(Square::new(row, column)));
        let mut table = Table::default();
        match format {
            TableFormat::Svg => return Picture::new(figures).svg(),
            TableFormat::Csv if size == 0 => return String::new(),
            TableFormat::Csv => {
                table.header = cells(0).collect();
                (1..size).for_each(|row| table.push(cells(row)));
            }
            _ => {
                let axes = Axes::usual(size);
                table.header.push(String::new());
                table.header.extend((0..size).map(|column| axes.column(column)));
                for row in 0..size {
                    table.push(once(axes.row(row)).chain(cells(row)));
                }
            }
        }
        table.render(format, "")
    }
}

/// A map's values as text.
#[derive(Clone, Copy)]
struct Figures<'a> {
    map: &'a HeatMap,
    /// The number of solutions if the figures are counts, and `None` if they are fractions.
    total: Option<u64>,
}

impl Figures<'_> {
    fn of(self, square: Square) -> String {
        let decimals = 3 + self.map.size().max(1).ilog10() as usize;
        match (self.total, self.map.count(square)) {
            (Some(_), Some(count)) => count.to_string(),
            _ => format!("{:.decimals$}", self.map.share(square)),
        }
    }

    fn in_legend(self, fraction: f64) -> String {
        match self.total {
            Some(total) => format!("{:.0}", fraction * total as f64),
            None => format!("{:.2}%", 100.0 * fraction),
        }
    }

    fn title(self) -> String {
        let size = self.map.size();
        let kind = if self.map.total().is_some() { "fraction" } else { "estimated fraction" };
        match self.total {
            Some(total) => format!("n = {size}: how many of the {total} solutions use each square"),
            None => format!("n = {size}: the {kind} of solutions that use each square"),
        }
    }
}

struct Picture<'a> {
    map: &'a HeatMap,
    figures: Figures<'a>,
    /// Of one square, in pixels.
    side: u32,
    /// The squares that some solution uses.
    used: Vec<Square>,
    /// The fractions at the two ends of the scale.
    least: f64,
    most: f64,
}

impl Picture<'_> {
    fn new(figures: Figures) -> Picture {
        let map = figures.map;
        let side = (BOARD / map.size().max(1)).clamp(2, MAX_SQUARE_SIDE);
        let used = map.squares().filter(|&square| map.share(square) > 0.0).collect_vec();
        // Given queens are in every solution, and would leave the rest of the scale unused.
        let varying = used.iter().map(|&square| map.share(square)).filter(|&it| it < 1.0 - 1e-9);
        let (least, most) = varying.minmax().into_option().unwrap_or((0.0, 1.0));
        let least = if most > least { least } else { 0.0 };
        Picture { map, figures, side, used, least, most }
    }

    fn board_side(&self) -> u32 {
        self.map.size() * self.side
    }

    fn middle(&self, line: u32) -> u32 {
        line * self.side + self.side / 2
    }

    fn shade(&self, square: Square) -> usize {
        let along = (self.map.share(square) - self.least) / (self.most - self.least);
        (along.min(1.0) * (SHADES - 1) as f64).round() as usize
    }

    fn svg(&self) -> String {
        let title = self.figures.title();
        let board = self.board_side();
        let width = (board + MARGIN + LEGEND).max(560);
        let height = board.max(300) + 2 * MARGIN;
        let parts = [self.squares(), self.numbers(), self.axes(), self.legend()].concat();
        let body = format!(
            r##"<g shape-rendering="crispEdges"><rect width="{board}" height="{board}" fill="#{UNUSED}"/>
{parts}</g>"##
        );
        svg::plot(&title, MARGIN, [width, height], &svg::translate(MARGIN, MARGIN, &body))
    }

    /// One path for each shade, which keeps a large map small.
    fn squares(&self) -> String {
        let side = self.side;
        let outline = |at: &&Square| {
            format!("M{} {}h{side}v{side}h-{side}z", at.column() * side, at.row() * side)
        };
        let by_shade = self.used.iter().into_group_map_by(|&&square| self.shade(square));
        let mut svg = String::new();
        for (shade, squares) in by_shade.into_iter().sorted() {
            let path = squares.iter().map(outline).join("");
            svg += &format!("<path fill=\"{}\" d=\"{path}\"/>\n", colour(shade));
        }
        svg
    }

    /// Each square's figure, if they all fit.
    fn numbers(&self) -> String {
        let fits = |&square: &Square| self.figures.of(square).len() as u32 * CHARACTER < self.side;
        if !self.used.iter().all(fits) {
            return String::new();
        }
        let number = |&square: &Square| {
            let x = self.middle(square.column());
            let y = self.middle(square.row()) + 4;
            let ink = if self.shade(square) > SHADES / 2 { "FFFFFF" } else { INK };
            text(x, y, &format!("{MIDDLE} fill=\"#{ink}\""), &self.figures.of(square)) + "\n"
        };
        self.used.iter().map(number).collect()
    }

    fn axes(&self) -> String {
        let axes = Axes::usual(self.map.size());
        let has_room = |step: &u32| step * self.side >= LABEL_SPACING;
        let step = [1, 2, 5, 10, 20, 50].into_iter().find(has_room).unwrap_or(100);
        let below = self.board_side() + 18;
        let mut svg = String::new();
        for line in (0..self.map.size()).step_by(step as usize) {
            let middle = self.middle(line);
            svg += &text(-6, middle + 4, END, &axes.row(line));
            svg += &(text(middle, below, MIDDLE, &axes.column(line)) + "\n");
        }
        svg
    }

    fn legend(&self) -> String {
        let mut svg = format!("<g transform=\"translate({} 0)\">", self.board_side() + 24);
        for shade in 0..SHADES {
            let y = 4 * (SHADES - 1 - shade);
            svg +=
                &format!("<rect y=\"{y}\" width=\"18\" height=\"4\" fill=\"{}\"/>", colour(shade));
        }
        let mut top_label = self.figures.in_legend(self.most);
        if self.used.iter().any(|&square| self.map.share(square) > self.most) {
            top_label += " or more";
        }
        let bottom = 4 * SHADES;
        for (y, label) in [
            (10, top_label),
            (bottom / 2 + 4, self.figures.in_legend((self.least + self.most) / 2.0)),
            (bottom, self.figures.in_legend(self.least)),
            (bottom + 30, "none".into()),
        ] {
            svg += &text(24, y, START, &label);
        }
        let y = bottom + 16;
        svg + &format!("<rect y=\"{y}\" width=\"18\" height=\"18\" fill=\"#{UNUSED}\"/></g>\n")
    }
}

fn colour(shade: usize) -> String {
    let along = shade as f64 / (SHADES - 1) as f64 * (SCALE.len() - 1) as f64;
    let below = (along as usize).min(SCALE.len() - 2);
    let mixed = SCALE[below]
        .iter()
        .zip(SCALE[below + 1])
        .map(|(from, to)| (from + (to - from) * (along - below as f64)) as u8);
    format!("#{:02X}", mixed.format(""))
}
