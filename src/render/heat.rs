//! A heat map as a table, as CSV or as an SVG picture.

use super::picture::{Axes, INK};
use super::table::{Table, TableFormat};
use crate::{HeatMap, Square};
use itertools::Itertools;

/// A scale from pale to dark whose lightness falls evenly, so that it survives printing in grey.
const SCALE: [[f64; 3]; 4] =
    [[255.0, 247.0, 214.0], [250.0, 176.0, 76.0], [196.0, 58.0, 66.0], [58.0, 18.0, 84.0]];
const SHADES: usize = 64;
const UNUSED: &str = "C9D3DD";
// Lengths in pixels.
const LARGEST_SQUARE: u32 = 56;
const BOARD: u32 = 800;
const MARGIN: u32 = 48;
const LEGEND: u32 = 150;
/// The width of a character in a square's figure.
const CHARACTER: u32 = 8;

impl HeatMap {
    /// The map in `format`: its counts, or its shares if it is estimated or `as_shares`. CSV has
    /// no labels, only a line of numbers for each row.
    pub fn render(&self, format: TableFormat, as_shares: bool) -> String {
        let (size, decimals) = (self.size(), 3 + self.size().max(1).ilog10() as usize);
        let figure = |square: Square| match self.count(square).filter(|_| !as_shares) {
            Some(count) => count.to_string(),
            None => format!("{:.decimals$}", self.share(square)),
        };
        let cells = |row: u32| (0..size).map(move |column| figure(Square::new(row, column)));
        let table = match format {
            TableFormat::Svg => return self.svg(self.total().filter(|_| !as_shares), &figure),
            TableFormat::Csv if size == 0 => return String::new(),
            TableFormat::Csv => Table {
                header: cells(0).collect(),
                rows: (1..size).map(|row| cells(row).collect()).collect(),
            },
            _ => Table {
                header: [String::new()]
                    .into_iter()
                    .chain((0..size).map(|column| Axes::usual(size).column(column)))
                    .collect(),
                rows: (0..size)
                    .map(|row| [Axes::usual(size).row(row)].into_iter().chain(cells(row)).collect())
                    .collect(),
            },
        };
        table.render(format, "")
    }

    /// `total` is the number of solutions if the figures are counts.
    fn svg(&self, total: Option<u64>, figure: &dyn Fn(Square) -> String) -> String {
        let size = self.size();
        let side = (BOARD / size.max(1)).clamp(2, LARGEST_SQUARE);
        let used = self.squares().filter(|&square| self.share(square) > 0.0).collect_vec();
        // Given queens are in every solution, and would leave the rest of the scale unused.
        let varying =
            used.iter().map(|&square| self.share(square)).filter(|&share| share < 1.0 - 1e-9);
        let (least, most) = varying.minmax().into_option().unwrap_or((0.0, 1.0));
        let (least, most) = if most > least { (least, most) } else { (0.0, most) };
        let shade = |square: &Square| {
            (((self.share(*square) - least) / (most - least)).min(1.0) * (SHADES - 1) as f64)
                .round() as usize
        };
        let (board, kind) =
            (size * side, if self.total().is_some() { "share" } else { "estimated share" });
        let title = match total {
            Some(total) => format!("n = {size}: how many of the {total} solutions use each square"),
            None => format!("n = {size}: the {kind} of solutions that use each square"),
        };
        let (width, height) = ((board + MARGIN + LEGEND).max(560), board.max(300) + 2 * MARGIN);
        let mut svg = format!(
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#{INK}" role="img">
<title>{title}</title><rect width="{width}" height="{height}" fill="#FFFFFF"/>
<text x="{MARGIN}" y="30" font-size="15" font-weight="bold">{title}</text>
<g transform="translate({MARGIN} {MARGIN})" shape-rendering="crispEdges"><rect width="{board}" height="{board}" fill="#{UNUSED}"/>
"##
        );
        for (shade, squares) in
            used.iter().into_group_map_by(|square| shade(square)).into_iter().sorted()
        {
            let path = squares.iter().map(|at| {
                format!("M{} {}h{side}v{side}h-{side}z", at.column() * side, at.row() * side)
            });
            svg += &format!("<path fill=\"{}\" d=\"{}\"/>\n", colour(shade), path.format(""));
        }
        let middle = |line: u32| line * side + side / 2;
        if used.iter().all(|&square| figure(square).len() as u32 * CHARACTER < side) {
            for square in &used {
                let (x, y, ink) = (
                    middle(square.column()),
                    middle(square.row()) + 4,
                    if shade(square) > SHADES / 2 { "FFFFFF" } else { INK },
                );
                svg += &format!(
                    "<text x=\"{x}\" y=\"{y}\" text-anchor=\"middle\" fill=\"#{ink}\">{}</text>\n",
                    figure(*square)
                );
            }
        }
        let step = [1, 2, 5, 10, 20, 50].into_iter().find(|step| step * side >= 28).unwrap_or(100);
        for line in (0..size).step_by(step as usize) {
            let row = Axes::usual(size).row(line);
            let column = Axes::usual(size).column(line);
            svg += &format!(
                "<text x=\"-6\" y=\"{}\" text-anchor=\"end\">{row}</text>",
                middle(line) + 4
            );
            svg += &format!(
                "<text x=\"{}\" y=\"{}\" text-anchor=\"middle\">{column}</text>\n",
                middle(line),
                board + 18
            );
        }
        let value = |share: f64| {
            total.map_or(format!("{:.2}%", 100.0 * share), |total| {
                format!("{:.0}", share * total as f64)
            })
        };
        svg += &format!("<g transform=\"translate({} 0)\">", board + 24);
        svg.extend((0..SHADES).map(|shade| {
            format!(
                "<rect y=\"{}\" width=\"18\" height=\"4\" fill=\"{}\"/>",
                4 * (SHADES - 1 - shade),
                colour(shade)
            )
        }));
        let more =
            if used.iter().any(|&square| self.share(square) > most) { " or more" } else { "" };
        for (y, label) in [
            (10, value(most) + more),
            (2 * SHADES + 4, value((least + most) / 2.0)),
            (4 * SHADES, value(least)),
            (4 * SHADES + 30, "none".into()),
        ] {
            svg += &format!("<text x=\"24\" y=\"{y}\">{label}</text>");
        }
        svg + &format!(
            "<rect y=\"{}\" width=\"18\" height=\"18\" fill=\"#{UNUSED}\"/></g>\n</g>\n</svg>\n",
            4 * SHADES + 16
        )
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
