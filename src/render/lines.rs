//! Line plots as SVG. Lines differ in their dashes and their markers, and not only in colour.

use super::picture::INK;
use super::svg::{self, END, MIDDLE, START, text};
use crate::runtime::printable;
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

// Lengths in pixels.
const WIDTH: f64 = 560.0;
const HEIGHT: f64 = 320.0;
const LEFT: f64 = 88.0;
const TOP: f64 = 52.0;
const BELOW: f64 = 66.0;
const LEGEND_LINE: f64 = 22.0;
const TIMEOUT_LANE: f64 = 14.0;
/// The font is the viewer's, so a character's width is a generous guess.
const CHARACTER: f64 = 7.5;
/// A line with more points gets a marker on only some of them.
const MARKERS: usize = 30;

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

/// Values whose greatest is this many times their least get a logarithmic scale, since the small
/// ones could not be told apart otherwise.
pub(crate) const WIDE_RANGE: f64 = 100.0;

pub(crate) struct Series {
    pub(crate) name: String,
    pub(crate) points: Vec<(f64, f64)>,
    /// The x values at which there is no y, because time ran out. They are marked above the axes.
    pub(crate) timeouts: Vec<f64>,
}

impl Series {
    pub(crate) fn new(name: String, points: Vec<(f64, f64)>) -> Series {
        Series { name, points, timeouts: vec![] }
    }
}

/// One pair of axes. Its x values are whole numbers, and no y value is negative.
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
        top += panel.timeouts_height();
        body += &svg::translate(LEFT, top, &panel.draw());
        top += HEIGHT.max(LEGEND_LINE * panel.series.len() as f64) + BELOW;
    }
    svg::plot(title, LEFT as u32, [width.ceil() as u32, top as u32], &body)
}

/// Round numbers, at least two, that span an axis.
struct Ticks(Vec<f64>);

impl Ticks {
    /// The step between two ticks is at least 10 to the `least_power`.
    fn spanning(least: f64, most: f64, least_power: i32) -> Ticks {
        let mut steps =
            (least_power..19).flat_map(|power| [1.0, 2.0, 5.0].map(|it| it * 10_f64.powi(power)));
        let step = steps.find(|step| (most - least) / step <= 10.0).unwrap_or(most - least);
        let first = (least / step).floor();
        let intervals = ((most / step).ceil() - first).max(1.0) as u32;
        Ticks((0..=intervals).map(|tick| (first + f64::from(tick)) * step).collect())
    }

    /// A tick with as many decimals as tell it from the next.
    fn label(&self, tick: f64) -> String {
        let decimals = (-(self.0[1] - self.0[0]).log10() - 1e-6).ceil().max(0.0) as usize;
        format!("{tick:.decimals$}")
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
    fn points(&self) -> impl Iterator<Item = &(f64, f64)> {
        self.series.iter().flat_map(|series| &series.points)
    }

    fn timeouts_height(&self) -> f64 {
        match self.series.iter().filter(|series| !series.timeouts.is_empty()).count() {
            0 => 0.0,
            lanes => TIMEOUT_LANE * (lanes as f64 + 0.5),
        }
    }

    /// The ticks of the y axis. A logarithmic one has no place for 0, so that gets the lowest tick.
    fn y_ticks(&self) -> Ticks {
        let values = || self.points().map(|&(_, y)| y);
        if !self.logarithmic {
            let least_power = if values().all(|y| y.fract() == 0.0) { 0 } else { -9 };
            return Ticks::spanning(0.0, range(values()).1, least_power);
        }
        let (low, high) = range(values().filter(|&y| y > 0.0).map(f64::log10));
        Ticks::spanning(low - f64::from(self.has_zero()), high, 0)
    }

    fn has_zero(&self) -> bool {
        self.points().any(|&(_, y)| y == 0.0)
    }

    fn draw(&self) -> String {
        let timeouts = self.series.iter().flat_map(|series| &series.timeouts).copied();
        let (left, right) = range(self.points().map(|&(x, _)| x).chain(timeouts));
        let across = Ticks::spanning(left, right, 0);
        let up = self.y_ticks();
        let place = |x: f64, height: f64| format!("{:.1} {height:.1}", WIDTH * across.along(x));
        let height = |y: f64| {
            let level = if self.logarithmic { y.log10().max(up.0[0]) } else { y };
            HEIGHT * (1.0 - up.along(level))
        };
        let mut svg = self.axes(&across, &up);
        let mut lane = -self.timeouts_height();
        for (index, series) in self.series.iter().enumerate() {
            let places = series.points.iter().map(|&(x, y)| place(x, height(y))).collect_vec();
            if !series.timeouts.is_empty() {
                lane += TIMEOUT_LANE;
            }
            let timeouts = series.timeouts.iter().map(|&x| place(x, lane - 5.0)).collect_vec();
            svg += &draw_series(index, series, &places, &timeouts);
        }
        svg
    }

    fn axes(&self, across: &Ticks, up: &Ticks) -> String {
        let mut svg = String::new();
        let band = self.timeouts_height();
        if band > 0.0 {
            svg += &format!("<path d=\"M-7 -3h{}v-{band}H-7z\" fill=\"#F0F1F3\"/>\n", WIDTH + 14.0);
            svg += &text(-12, 1.0 - band / 2.0, END, "timed out");
        }
        for &tick in &across.0 {
            let x = WIDTH * across.along(tick);
            svg += &format!("<path d=\"M{x:.1} 0v{HEIGHT}\" stroke=\"#E3E6EA\"/>\n");
            svg += &text(x, HEIGHT + 18.0, MIDDLE, &tick.to_string());
        }
        for &tick in &up.0 {
            let y = HEIGHT * (1.0 - up.along(tick));
            let label = match self.logarithmic {
                true if tick == up.0[0] && self.has_zero() => "0".into(),
                true => power_of_ten(tick as i32),
                false => up.label(tick),
            };
            svg += &format!("<path d=\"M0 {y:.1}h{WIDTH}\" stroke=\"#E3E6EA\"/>\n");
            svg += &text(-8, y + 4.0, END, &label);
        }
        svg += &format!("<path d=\"M0 0v{HEIGHT}h{WIDTH}\" fill=\"none\" stroke=\"#{INK}\"/>\n");
        svg += &text(WIDTH / 2.0, HEIGHT + 38.0, MIDDLE, self.x_label);
        let upright = format!(r#" transform="rotate(-90)"{MIDDLE}"#);
        svg + &text(-HEIGHT / 2.0, -66, &upright, self.y_label)
    }
}

fn power_of_ten(power: i32) -> String {
    match power {
        -4..=5 => format!("{:.*}", (-power).max(0) as usize, 10_f64.powi(power)),
        _ => format!("1e{power}"),
    }
}

/// Line number `index` of a panel through `places`, with its markers and its key in the legend.
/// The places of its `timeouts` get a marker alone.
fn draw_series(index: usize, series: &Series, places: &[String], timeouts: &[String]) -> String {
    let colour = COLOURS[index % COLOURS.len()];
    let dashes = DASHES[index % DASHES.len()];
    let shape = SHAPES[index % SHAPES.len()];
    let key_x = WIDTH + 20.0;
    let key_y = 10.0 + LEGEND_LINE * index as f64;
    // The line has a gap at a time-out.
    let is_joined = |to: usize| {
        let lies_between = |x: &f64| (series.points[to - 1].0..series.points[to].0).contains(x);
        to > 0 && !series.timeouts.iter().any(lies_between)
    };
    let stroke = |(to, place)| format!("{}{place}", if is_joined(to) { 'L' } else { 'M' });
    let line: String = places.iter().enumerate().map(stroke).collect();
    let key_middle = format!("{} {key_y}", key_x + 20.0);
    // Lines that lie close together get their markers at different points. But between two gaps, a
    // point shows only by its marker.
    let step = if timeouts.is_empty() { places.len() / MARKERS + 1 } else { 1 };
    let marked =
        places.iter().skip(index % step).step_by(step).chain(timeouts).chain([&key_middle]);
    let markers = marked.map(|at| format!("M{at}{shape}")).join("");
    format!(
        "<g stroke=\"#{colour}\" stroke-width=\"1.6\"><path fill=\"none\" stroke-dasharray=\"{dashes}\" d=\"{line}M{key_x} {key_y}h40\"/><path fill=\"#FFFFFF\" d=\"{markers}\"/></g>{}\n",
        text(key_x + 48.0, key_y + 4.0, START, &series.name)
    )
}
