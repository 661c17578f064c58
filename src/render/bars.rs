//! A table's numeric columns as SVG bar plots.

use super::picture::escape;
use itertools::Itertools;

const PANELS_ACROSS: usize = 3;
// Lengths in pixels. The font is the viewer's, so a character's width is a generous guess.
const CHARACTER: usize = 8;
const LINE: usize = 22;
const BAR: usize = 180;
const GAP: usize = 16;

/// `rows` starts with the header, and each row has a cell for each of `numeric`.
pub(super) fn bars(title: &str, rows: &[Vec<String>], numeric: &[bool]) -> String {
    let plotted = (1..numeric.len()).filter(|&column| numeric[column]).collect_vec();
    let widest = |rows: &[Vec<String>], columns: &[usize]| {
        let cells = rows.iter().cartesian_product(columns).filter_map(|(row, &at)| row.get(at));
        cells.map(|cell| cell.chars().count() * CHARACTER).max().unwrap_or(0)
    };
    let names = widest(&rows[1..], &[0]);
    let panel_width =
        names + (BAR + widest(&rows[1..], &plotted)).max(widest(&rows[..1], &plotted)) + 2 * GAP;
    let panel_height = rows.len() * LINE + GAP;
    let across = if plotted.len() == 4 { 2 } else { plotted.len().clamp(1, PANELS_ACROSS) };
    let top = LINE + 2 * GAP;
    let width = (across * panel_width).max(title.chars().count() * CHARACTER + GAP) + GAP;
    let (height, title) = (top + plotted.len().div_ceil(across) * panel_height, escape(title));
    let mut svg = format!(
        r##"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="sans-serif" font-size="13" fill="#1F2430">
<rect width="{width}" height="{height}" fill="#FFFFFF"/>
<text x="{GAP}" y="{GAP}" dy="15" font-size="15" font-weight="bold">{title}</text>
"##
    );
    for (index, &column) in plotted.iter().enumerate() {
        let (x, y) =
            (GAP + index % across * panel_width + names, top + index / across * panel_height);
        svg += &format!("<g transform=\"translate({x} {y})\">\n{}</g>\n", panel(rows, column));
    }
    svg + "</svg>\n"
}

/// Bars grow from `x` = 0, on a linear scale from zero.
fn panel(rows: &[Vec<String>], column: usize) -> String {
    let most =
        rows[1..].iter().filter_map(|row| number(&row[column])).fold(f64::MIN_POSITIVE, f64::max);
    let mut svg =
        format!("<text y=\"13\" font-weight=\"bold\">{}</text>\n", escape(&rows[0][column]));
    for (index, row) in rows.iter().enumerate().skip(1) {
        let (top, baseline) = (index * LINE, index * LINE + 13);
        let length = number(&row[column]).map_or(0.0, |value| value.max(0.0) / most * BAR as f64);
        svg += &format!(
            r##"<text x="-6" y="{baseline}" text-anchor="end">{}</text><rect y="{top}" width="{length:.1}" height="16" fill="#3B6EA5"/><text x="{:.1}" y="{baseline}">{}</text>
"##,
            escape(&row[0]),
            length + 5.0,
            escape(&row[column])
        );
    }
    svg
}

pub(super) fn number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}
