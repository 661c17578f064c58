//! Solves many random problems at each number of constraints, to show a phase transition.

use super::generate::Generator;
use super::statistics::mean_and_median;
use crate::render::lines::{Panel, Series, plot};
use crate::render::{Table, TableFormat};
use crate::runtime::{Flow, pool};
use crate::{Result, Search, Stop};
use itertools::iproduct;
use std::time::{Duration, Instant};

/// The figures at one number of constraints. Costs are of the instances that were decided.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Point {
    /// The number of constraints.
    pub constraints: usize,
    /// Instances with a solution.
    pub satisfiable: u64,
    /// Instances with none.
    pub unsatisfiable: u64,
    /// Instances that were not decided in time.
    pub timed_out: u64,
    /// The mean and the median of the search nodes.
    pub nodes: Option<[f64; 2]>,
    /// The mean and the median time, in seconds.
    pub seconds: Option<[f64; 2]>,
}

impl Point {
    /// The number of instances.
    pub fn instances(&self) -> u64 {
        self.satisfiable + self.unsatisfiable + self.timed_out
    }

    /// The fraction that is satisfiable. `None` if any timed out, since any one figure would take
    /// some of those for unsatisfiable.
    pub fn share(&self) -> Option<f64> {
        (self.timed_out == 0).then(|| self.surely_satisfiable())
    }

    /// The fraction of the instances that are known to be satisfiable.
    fn surely_satisfiable(&self) -> f64 {
        self.satisfiable as f64 / self.instances() as f64
    }

    /// The satisfiable fraction, if all that timed out are satisfiable too.
    fn possibly_satisfiable(&self) -> f64 {
        (self.satisfiable + self.timed_out) as f64 / self.instances() as f64
    }

    fn of(constraints: usize, trials: &[Trial]) -> Point {
        let decided = trials.iter().flatten();
        let satisfiable = decided.clone().filter(|it| it.is_satisfiable).count() as u64;
        let undecided = trials.iter().filter(|trial| trial.is_none()).count() as u64;
        Point {
            constraints,
            satisfiable,
            unsatisfiable: trials.len() as u64 - satisfiable - undecided,
            timed_out: undecided,
            nodes: mean_and_median(decided.clone().map(|it| it.nodes as f64).collect()),
            seconds: mean_and_median(decided.map(|it| it.time.as_secs_f64()).collect()),
        }
    }

    fn cells(&self) -> Vec<String> {
        let mut cells = vec![
            self.constraints.to_string(),
            self.instances().to_string(),
            self.satisfiable.to_string(),
            self.unsatisfiable.to_string(),
            self.timed_out.to_string(),
        ];
        cells.push(match self.share() {
            Some(share) => format!("{share:.3}"),
            None => {
                format!("{:.3} to {:.3}", self.surely_satisfiable(), self.possibly_satisfiable())
            }
        });
        if let (Some(nodes), Some(seconds)) = (self.nodes, self.seconds) {
            cells.extend(nodes.map(|nodes| format!("{nodes:.1}")));
            cells.extend(seconds.map(|seconds| format!("{:.3}", 1000.0 * seconds)));
        }
        cells
    }
}

/// What became of one instance: `None` if it timed out.
type Trial = Option<Decided>;

struct Decided {
    is_satisfiable: bool,
    nodes: u64,
    /// Of the search alone.
    time: Duration,
}

/// The result of [`Generator::sweep`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Sweep {
    /// One for each number of constraints.
    pub points: Vec<Point>,
    generator: Generator,
}

impl Generator {
    /// Searches the first `instances` problems at each number of `constraints` for one solution,
    /// each on one of the threads of `search`, and each drawn and searched within `limit`.
    pub fn sweep(
        &self,
        search: &Search,
        constraints: &[usize],
        instances: u64,
        limit: Option<Duration>,
    ) -> Result<Sweep> {
        let context = &search.context;
        let limit = limit.unwrap_or(Duration::MAX);
        // An impossible request shows before any slow work.
        if let Some(&most) = constraints.iter().max() {
            let hurried = context.without_progress(&context.stop.within(limit));
            context.stop.unless_timed_out(self.numbered(&hurried, most, 0))?;
        }
        let tasks = iproduct!(constraints.iter().copied(), 0..instances).map(Ok);
        let try_one = |(constraints, index): (usize, u64), stop: &Stop| {
            stop.unless_timed_out(self.decide(search, constraints, index, &stop.within(limit)))
        };
        let mut points = Vec::new();
        let mut trials = Vec::new();
        let collect = |trial: Trial| {
            trials.push(trial);
            if trials.len() as u64 == instances {
                points.push(Point::of(constraints[points.len()], &trials));
                trials.clear();
            }
            context.advance(1.0 / (constraints.len() as f64 * instances as f64));
            Ok(Flow::Continue(()))
        };
        let _ = pool::map(context, tasks, || try_one, collect)?;
        Ok(Sweep { points, generator: *self })
    }

    fn decide(
        &self,
        search: &Search,
        constraints: usize,
        index: u64,
        stop: &Stop,
    ) -> Result<Decided> {
        let drawing = search.context.without_progress(stop);
        let problem = self.numbered(&drawing, constraints, index)?.problem;
        let mut first = search.clone().limit(1);
        first.context = search.context.with_own_monitor(stop);
        let started = Instant::now();
        let solutions = first.solutions(&problem);
        let time = started.elapsed();
        let stats = first.context.monitor.stats();
        search.context.record(stats);
        Ok(Decided { is_satisfiable: !solutions?.is_empty(), nodes: stats.nodes, time })
    }
}

impl Sweep {
    /// A table, or a plot of the fraction that is satisfiable above one of the cost.
    pub fn render(&self, format: TableFormat) -> String {
        if format == TableFormat::Svg {
            return self.plot();
        }
        let mut table = Table::new(&[
            "constraints",
            "instances",
            "satisfiable",
            "unsatisfiable",
            "timed_out",
            "share",
            "mean_nodes",
            "median_nodes",
            "mean_ms",
            "median_ms",
        ]);
        self.points.iter().for_each(|point| table.push(point.cells()));
        table.render(format, "")
    }

    fn plot(&self) -> String {
        let Generator { family, size, seed, .. } = self.generator;
        let series = |name: &str, value: fn(&Point) -> Option<f64>| {
            let place = |point: &Point| Some((point.constraints as f64, value(point)?));
            Series::new(name.into(), self.points.iter().filter_map(place).collect())
        };
        let mut fractions = vec![series("satisfiable", |it| Some(100.0 * it.surely_satisfiable()))];
        if self.points.iter().any(|point| point.timed_out > 0) {
            let name = "satisfiable or timed out";
            fractions.push(series(name, |it| Some(100.0 * it.possibly_satisfiable())));
        }
        // A logarithmic axis has no place for 0 nodes.
        let costs = [
            series("mean", |point| point.nodes.map(|[mean, _]| mean.max(1.0))),
            series("median", |point| point.nodes.map(|[_, median]| median.max(1.0))),
        ];
        let x_label = format!("{}s", family.noun());
        let instances = self.points.first().map_or(0, Point::instances);
        let panels = [
            Panel {
                x_label: &x_label,
                y_label: "instances (%)",
                logarithmic: false,
                series: &fractions,
            },
            Panel {
                x_label: &x_label,
                y_label: "search nodes (log scale)",
                logarithmic: true,
                series: &costs,
            },
        ];
        let title = format!(
            "Random {family} problems at n = {size}: {instances} instances per point, seed {seed}"
        );
        plot(&title, &panels)
    }
}

#[cfg(test)]
mod tests {
    use super::super::Family;
    use super::*;

    /// The paper's authors found this many of 1,000 instances satisfiable.
    #[test]
    fn fractions_match_the_papers_within_sampling_error() {
        for (family, size, constraints, published) in [
            (Family::Diagonals, 14, 9, 798.0),
            (Family::Diagonals, 14, 12, 278.0),
            (Family::Completion, 20, 10, 545.0),
        ] {
            let sweep = Generator::new(family, size, 1)
                .sweep(&Search::new(), &[constraints], 500, None)
                .unwrap();
            assert!(
                (sweep.points[0].surely_satisfiable() - published / 1000.0).abs() < 0.08,
                "{sweep:?}"
            );
        }
    }

    #[test]
    fn instances_that_time_out_are_counted_apart() {
        let sweep = Generator::new(Family::Diagonals, 20, 1)
            .sweep(&Search::new(), &[18], 3, Some(Duration::ZERO))
            .unwrap();
        assert!(sweep.render(TableFormat::Csv).ends_with("\n18,3,0,0,3,0.000 to 1.000,,,,\n"));
    }

    #[test]
    fn the_time_limit_covers_the_drawing_too() {
        let generator = Generator::new(Family::Blocked, 10_000, 1);
        let limit = Some(Duration::from_millis(20));
        let sweep = generator.sweep(&Search::new(), &[10_000_000], 1, limit).unwrap();
        assert_eq!(sweep.points[0].timed_out, 1);
    }
}
