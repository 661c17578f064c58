//! A contest's results as plots.

use super::table::seconds_cell;
use super::{Contest, Finish, Run};
use crate::experiment::statistics::median;
use crate::render::lines::{self, Panel, Series, WIDE_RANGE};
use crate::render::{Cell, Table, TableFormat};
use crate::runtime::counted;
use itertools::Itertools;

/// A kind of plot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Plot {
    /// Each run's figures as bars.
    Bars,
    /// How many problems each entrant solves within a given time.
    Cactus,
    /// A figure against the board's size. Of several problems of one size it takes the median.
    Growth(Measure),
}

/// A figure of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Measure {
    /// The time that solving took.
    #[default]
    Seconds,
    /// The formula's variables.
    Variables,
    /// The formula's clauses.
    Clauses,
    /// A solver's conflicts.
    Conflicts,
    /// An engine's search nodes.
    Nodes,
}

impl Measure {
    fn label(self) -> &'static str {
        match self {
            Measure::Seconds => "solving time (s)",
            Measure::Variables => "variables",
            Measure::Clauses => "clauses",
            Measure::Conflicts => "conflicts",
            Measure::Nodes => "search nodes",
        }
    }

    /// The cost of a run that ran out of time is infinite, and a failed run has none.
    fn of(self, run: &Run) -> Option<f64> {
        match self {
            Measure::Variables => Some(run.formula?.variables as f64),
            Measure::Clauses => Some(run.formula?.clauses as f64),
            _ if run.finish == Finish::TimedOut => Some(f64::INFINITY),
            _ if !run.is_solved() => None,
            Measure::Seconds => run.seconds(),
            Measure::Conflicts => Some(run.conflicts? as f64),
            Measure::Nodes => Some(run.nodes? as f64),
        }
    }

    /// Whether an entrant with these `runs` belongs in a plot of this figure.
    fn applies_to(self, runs: &[&Run]) -> bool {
        self == Measure::Seconds || runs.iter().any(|run| self.of(run).is_some_and(f64::is_finite))
    }
}

impl Run {
    fn entrant_name(&self) -> String {
        self.amo.map_or(self.solver.clone(), |amo| format!("{} ({amo})", self.solver))
    }
}

/// An entrant's entry in a legend, which ends with `detail` and with any wrong answer.
fn legend(runs: &[&Run], detail: &str) -> String {
    let is_wrong = runs.iter().any(|run| run.finish == Finish::Wrong);
    format!("{}{detail}{}", runs[0].entrant_name(), if is_wrong { ", WRONG" } else { "" })
}

impl Contest {
    /// Bars for one problem, the time against n for several sizes, and a cactus plot for a suite.
    pub fn usual_plot(&self) -> Plot {
        if self.problem_count() == 1 {
            Plot::Bars
        } else if self.runs.iter().all(Run::is_of_a_size) {
            Plot::Growth(Measure::Seconds)
        } else {
            Plot::Cactus
        }
    }

    /// The plot as SVG.
    pub fn plot(&self, plot: Plot) -> String {
        match plot {
            Plot::Bars => self.bars(),
            Plot::Cactus => self.cactus(),
            Plot::Growth(measure) => self.growth(measure),
        }
    }

    /// The entrants that a plot of `measure` leaves out, since they do not have that figure.
    pub fn lacking(&self, measure: Measure) -> Vec<String> {
        let lacking = self.by_entrant().into_iter().filter(|runs| !measure.applies_to(runs));
        lacking.map(|runs| runs[0].entrant_name()).collect()
    }

    /// Whether any entrant has this figure.
    pub fn has(&self, measure: Measure) -> bool {
        self.by_entrant().iter().any(|runs| measure.applies_to(runs))
    }

    /// What a run has to find, and within what time.
    fn terms(&self) -> String {
        let goal = if self.comparison.all { "every board" } else { "the first board" };
        let limit = format!("at most {} s per run", self.limit.as_secs_f64());
        match self.repetitions {
            1 => format!("{goal}, {limit}"),
            runs => format!("{goal}, median of {runs} runs, {limit}"),
        }
    }

    fn bars(&self) -> String {
        let mut table = Table::new(&[
            "entrant",
            "variables",
            "clauses",
            "conflicts",
            "nodes",
            "solving time (s)",
        ]);
        for run in &self.runs {
            let time = match run.is_solved() {
                true => seconds_cell(Some(run.time)),
                false => Cell::from(run.finish.name()),
            };
            table.push([
                run.entrant_name().into(),
                run.formula.map(|formula| formula.variables).into(),
                run.formula.map(|formula| formula.clauses).into(),
                run.conflicts.into(),
                run.nodes.into(),
                time,
            ]);
        }
        let name =
            |run: &Run| format!("{}{}", if run.is_of_a_size() { "n = " } else { "" }, run.problem);
        let problems = self.runs.iter().map(name).dedup().join(", ");
        table.render(TableFormat::Svg, &format!("{problems}: {}", self.terms()))
    }

    /// Each entrant's times in rising order, so that a line further right solved more.
    fn cactus(&self) -> String {
        let line = |runs: &Vec<&Run>| {
            let times = runs.iter().filter(|run| run.is_solved()).map(|run| run.time).sorted();
            let points = (1..).map(f64::from).zip(times.map(|it| it.as_secs_f64())).collect_vec();
            Series::new(legend(runs, &format!(": {} solved", points.len())), points)
        };
        let panel = Panel {
            x_label: "problems solved",
            y_label: "time for each (s, log scale)",
            logarithmic: true,
            series: &self.by_entrant().iter().map(line).collect_vec(),
        };
        let problems = counted(self.problem_count(), "problem");
        lines::plot(&format!("{problems}: {}", self.terms()), &[panel])
    }

    fn growth(&self, measure: Measure) -> String {
        let line = |runs: &Vec<&Run>| {
            let figures = runs.iter().filter_map(|run| Some((run.size?, measure.of(run)?)));
            let mut series = Series::new(legend(runs, ""), vec![]);
            for (size, figures) in figures.into_group_map().into_iter().sorted_by_key(|it| it.0) {
                match median(figures).filter(|figure| figure.is_finite()) {
                    Some(figure) => series.points.push((size.into(), figure)),
                    None => series.timeouts.push(size.into()),
                }
            }
            series
        };
        let entrants = self.by_entrant();
        let series =
            entrants.iter().filter(|runs| measure.applies_to(runs)).map(line).collect_vec();
        let figures = series.iter().flat_map(|series| &series.points).map(|&(_, figure)| figure);
        let range = figures.filter(|&figure| figure > 0.0).minmax().into_option();
        let logarithmic = range.is_some_and(|(least, most)| most >= WIDE_RANGE * least);
        let y_label =
            &format!("{}{}", measure.label(), if logarithmic { ", log scale" } else { "" });
        let title = match measure {
            Measure::Variables | Measure::Clauses => "The size of the formula".into(),
            _ => format!("Finding {}", self.terms()),
        };
        lines::plot(
            &title,
            &[Panel { x_label: "board size n", y_label, logarithmic, series: &series }],
        )
    }
}
