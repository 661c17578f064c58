//! Line plots as SVG. Lines differ in their dashes and their markers, and not only in colour.

use super::picture::INK;
use super::svg::{self, END, MIDDLE, START, text};
use crate::runtime::printable;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

// Lengths in pixels.
const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 240.0;
const LEFT: f64 = 80.0;
const TOP: f64 = 52.0;
const BELOW: f64 = 66.0;
const LEGEND_LINE: f64 = 22.0;
/// The font is the viewer's, so a character's width is a generous guess.
const CHARACTER: f64 = 7.5;
/// A line with more points gets a marker on only some of them.
const MARKERS: usize = 40;

/// Okabe and Ito's colours, which stay apart with any colour vision.
const COLOURS: [&str; 6] = ["0072B2", "D55E00", "009E73", "000000", "CC79A7", "E69F00"];
const DASHES: [&str; 5] = ["none", "7 4", "2 3", "10 3 2 3", "14 6"];
/// A disc, a square, two triangles, a diamond, a plus and a cross.
const SHAPES: [&str; 7] = [
    "m-4 0a4 4 0 0 0 8 0a4 4 0 0 0-8 0",
    "m-3.5-3.5h7v7h-7z",
    "m0-5l4.5 8h-9z",
    "m0 5l4.5-8h-9z",
    "m0-5l5 5l-5 5l-5-5z",
    "m-5 0h10m-5-5v10",
    "m-4-4l8 8m0-8l-8 8",
];

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, f64)>,
}

/// One pair of axes. Its x values are whole numbers, and its y values are positive if
/// `logarithmic`.
pub(crate) struct Panel<'a> {
    pub(crate) x_label: &'a str,
    pub(crate) y_label: &'a str,
    pub(crate) logarithmic: bool,
    pub(crate) series: &'a [Series],
}

/// The panels one under another, each with its legend to the right.
pub(crate) fn plot(title: &str, panels: &[Panel]) -> String {
    let names = panels.iter().flat_map(|panel| panel.series).map(|series| printable(&series.name));
    let longest = names.map(|name| name.width()).max().unwrap_or(0);
    let width = LEFT + WIDTH + 76.0 + CHARACTER * longest as f64;
    let mut top = TOP;
    let mut body = String::new();
    for panel in panels {
        body += &svg::translate(LEFT, top, &panel.draw());
        top += HEIGHT.max(LEGEND_LINE * panel.series.len() as f64) + BELOW;
    }
    svg::plot(title, LEFT as u32, [width.ceil() as u32, top as u32], &body)
}

/// Round whole numbers, at least two, that span an axis.
struct Ticks(Vec<f64>);

impl Ticks {
    fn spanning(least: f64, most: f64) -> Ticks {
        let mut steps = (0..19).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
        let step = steps.find(|step| (most - least) / step <= 10.0).unwrap_or(most - least);
        let first = (least / step).floor();
        let intervals = ((most / step).ceil() - first).max(1.0) as u32;
        Ticks((0..=intervals).map(|tick| (first + f64::from(tick)) * step).collect())
    }

    /// How far along the axis `value` is, from 0 to 1.
    fn along(&self, value: f64) -> f64 {
        (value - self.0[0]) / (self.0[self.0.len() - 1] - self.0[0])
    }
}

fn range(values: impl Iterator<Item = f64>) -> (f64, f64) {
    values.minmax().into_option().unwrap_or((0.0, 1.0))
}

impl Panel<'_> {
    /// A value in the units of the y axis.
    fn level(&self, y: f64) -> f64 {
        if self.logarithmic { y.log10() } else { y }
    }

    fn draw(&self) -> String {
        let points = || self.series.iter().flat_map(|series| &series.points);
        let (left, right) = range(points().map(|&(x, _)| x));
        let (low, high) = range(points().map(|&(_, y)| self.level(y)));
        let across = Ticks::spanning(left, right);
        let up = Ticks::spanning(if self.logarithmic { low } else { 0.0 }, high);
        let place = |&(x, y): &(f64, f64)| {
            format!(
                "{:.1} {:.1}",
                WIDTH * across.along(x),
                HEIGHT * (1.0 - up.along(self.level(y)))
            )
        };
        let mut svg = self.axes(&across, &up);
        for (index, series) in self.series.iter().enumerate() {
            svg +=
                &draw_series(index, &series.name, &series.points.iter().map(place).collect_vec());
        }
        svg
    }

    fn axes(&self, across: &Ticks, up: &Ticks) -> String {
        let mut svg = String::new();
        for &tick in &across.0 {
            let x = WIDTH * across.along(tick);
            svg += &format!("<path d=\"M{x:.1} 0v{HEIGHT}\" stroke=\"#E3E6EA\"/>\n");
            svg += &text(x, HEIGHT + 18.0, MIDDLE, &tick.to_string());
        }
        for &tick in &up.0 {
            let y = HEIGHT * (1.0 - up.along(tick));
            let label = if self.logarithmic { power_of_ten(tick as i32) } else { tick.to_string() };
            svg += &format!("<path d=\"M0 {y:.1}h{WIDTH}\" stroke=\"#E3E6EA\"/>\n");
            svg += &text(-8, y + 4.0, END, &label);
        }
        svg += &format!("<path d=\"M0 0v{HEIGHT}h{WIDTH}\" fill=\"none\" stroke=\"#{INK}\"/>\n");
        svg += &text(WIDTH / 2.0, HEIGHT + 38.0, MIDDLE, self.x_label);
        let upright = format!(r#" transform="rotate(-90)"{MIDDLE}"#);
        svg + &text(-HEIGHT / 2.0, -60, &upright, self.y_label)
    }
}

fn power_of_ten(power: i32) -> String {
    match power {
        -4..=5 => format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power)),
        _ => format!("1e{power}"),
    }
}

/// Line number `index` of a panel through `places`, with its markers and its key in the legend.
fn draw_series(index: usize, name: &str, places: &[String]) -> String {
    let colour = COLOURS[index % COLOURS.len()];
    let dashes = DASHES[index % DASHES.len()];
    let shape = SHAPES[index % SHAPES.len()];
    let key_x = WIDTH + 20.0;
    let key_y = 10.0 + LEGEND_LINE * index as f64;
    let line = if places.is_empty() { String::new() } else { format!("M{}", places.join("L")) };
    let key_middle = format!("{} {key_y}", key_x + 20.0);
    let marked = places.iter().step_by(places.len() / MARKERS + 1).chain([&key_middle]);
    let markers = marked.map(|at| format!("M{at}{shape}")).join("");
    format!(
        "<g stroke=\"#{colour}\" stroke-width=\"1.6\"><path fill=\"none\" stroke-dasharray=\"{dashes}\" d=\"{line}M{key_x} {key_y}h40\"/><path fill=\"#FFFFFF\" d=\"{markers}\"/></g>{}\n",
        text(key_x + 48.0, key_y + 4.0, START, name)
    )
}
