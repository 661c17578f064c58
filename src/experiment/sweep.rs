//! Solves many random problems at each number of constraints, to show a phase transition.

use super::generate::Generator;
use crate::render::lines::{Panel, Series, plot};
use crate::render::{Table, TableFormat};
use crate::run::{Flow, pool};
use crate::{Error, Result, Search, Stop};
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
    fn instances(&self) -> u64 {
        self.satisfiable + self.unsatisfiable + self.timed_out
    }

    /// The share of all the instances that are known to be satisfiable, in per cent.
    fn per_cent(&self, also: u64) -> f64 {
        100.0 * (self.satisfiable + also) as f64 / self.instances() as f64
    }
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
    /// each on one of the threads of `search`, and each for at most `limit`.
    pub fn sweep(
        &self,
        search: &Search,
        constraints: &[usize],
        instances: u64,
        limit: Option<Duration>,
    ) -> Result<Sweep> {
        let control = &search.control;
        // An impossible request shows before any slow work.
        constraints.iter().max().map(|&most| self.instance(search, most, 0)).transpose()?;
        let solve = |(constraints, index): (usize, u64), stop: &Stop| {
            let problem = self
                .instance(&Search::under(&control.without_progress(stop)), constraints, index)?
                .problem;
            let (mut one, started) = (search.clone().limit(1), Instant::now());
            one.control = control.with_own_monitor(&stop.within(limit.unwrap_or(Duration::MAX)));
            let found = match one.solutions(&problem) {
                Err(Error::TimedOut) => stop.check().map(|()| None)?,
                solutions => Some(!solutions?.is_empty()),
            };
            let stats = one.control.monitor.stats();
            control.record(stats);
            Ok((constraints, found, [stats.nodes as f64, started.elapsed().as_secs_f64()]))
        };
        let tasks = constraints
            .iter()
            .flat_map(|&constraints| (0..instances).map(move |index| Ok((constraints, index))));
        let (mut points, mut point, mut costs) = (Vec::new(), Point::default(), [vec![], vec![]]);
        let step = 1.0 / (constraints.len() as f64 * instances as f64);
        let _never_breaks = pool::map(
            control,
            tasks,
            || solve,
            |(constraints, found, cost)| {
                *match found {
                    Some(true) => &mut point.satisfiable,
                    Some(false) => &mut point.unsatisfiable,
                    None => &mut point.timed_out,
                } += 1;
                costs
                    .iter_mut()
                    .zip(cost)
                    .filter(|_| found.is_some())
                    .for_each(|(costs, cost)| costs.push(cost));
                if point.instances() == instances {
                    let [nodes, seconds] = std::mem::take(&mut costs).map(mean_and_median);
                    points.push(Point {
                        constraints,
                        nodes,
                        seconds,
                        ..std::mem::take(&mut point)
                    });
                }
                control.advance(step);
                Ok(Flow::Continue(()))
            },
        )?;
        Ok(Sweep { points, generator: *self })
    }
}

fn mean_and_median(mut values: Vec<f64>) -> Option<[f64; 2]> {
    values.sort_by(f64::total_cmp);
    let (below, above) = (values.len().checked_sub(1)? / 2, values.len() / 2);
    Some([values.iter().sum::<f64>() / values.len() as f64, (values[below] + values[above]) / 2.0])
}

impl Sweep {
    /// A table, or a plot of the share that is satisfiable above one of the cost.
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
        for point in &self.points {
            let counts = [
                point.constraints as u64,
                point.instances(),
                point.satisfiable,
                point.unsatisfiable,
                point.timed_out,
            ];
            // With instances undecided, any one figure would take some of them for unsatisfiable.
            let share = match point.timed_out {
                0 => format!("{:.3}", point.per_cent(0) / 100.0),
                open => format!(
                    "{:.3} to {:.3}",
                    point.per_cent(0) / 100.0,
                    point.per_cent(open) / 100.0
                ),
            };
            let nodes =
                point.nodes.map(|pair| pair.map(|nodes| format!("{nodes:.1}"))).unwrap_or_default();
            let times = point
                .seconds
                .map(|pair| pair.map(|seconds| format!("{:.3}", 1000.0 * seconds)))
                .unwrap_or_default();
            table.rows.push(
                counts
                    .iter()
                    .map(u64::to_string)
                    .chain([share])
                    .chain(nodes)
                    .chain(times)
                    .collect(),
            );
        }
        table.render(format, "")
    }

    fn plot(&self) -> String {
        let Generator { family, size, seed, .. } = self.generator;
        let series = |name: &str, value: &dyn Fn(&Point) -> Option<f64>| Series {
            name: name.into(),
            points: self
                .points
                .iter()
                .filter_map(|point| Some((point.constraints as f64, value(point)?)))
                .collect(),
        };
        let mut shares = vec![series("satisfiable", &|point| Some(point.per_cent(0)))];
        if self.points.iter().any(|point| point.timed_out > 0) {
            shares.push(series("satisfiable or timed out", &|point| {
                Some(point.per_cent(point.timed_out))
            }));
        }
        let costs = [("mean", 0), ("median", 1)]
            .map(|(name, at)| series(name, &|point| Some(point.nodes?[at].max(1.0))));
        let (x_label, instances) =
            (format!("{}s", family.noun()), self.points.first().map_or(0, Point::instances));
        let panels = [
            Panel {
                x_label: &x_label,
                y_label: "share of instances (%)",
                logarithmic: false,
                series: &shares,
            },
            Panel {
                x_label: &x_label,
                y_label: "search nodes (log scale)",
                logarithmic: true,
                series: &costs,
            },
        ];
        plot(
            &format!(
                "Random {family} problems at n = {size}: {instances} instances a point, seed {seed}"
            ),
            &panels,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::super::Family;
    use super::*;

    /// The paper's authors found so many of 1,000 instances satisfiable.
    #[test]
    fn shares_match_the_papers_within_sampling_error() {
        for (family, size, constraints, published) in [
            (Family::Diagonals, 14, 9, 798.0),
            (Family::Diagonals, 14, 12, 278.0),
            (Family::Completion, 20, 10, 545.0),
        ] {
            let sweep = Generator::new(family, size, 1)
                .sweep(&Search::new(), &[constraints], 500, None)
                .unwrap();
            assert!((sweep.points[0].per_cent(0) - published / 10.0).abs() < 8.0, "{sweep:?}");
        }
    }

    #[test]
    fn instances_that_time_out_are_counted_apart() {
        let sweep = Generator::new(Family::Diagonals, 20, 1)
            .sweep(&Search::new(), &[18], 3, Some(Duration::ZERO))
            .unwrap();
        assert!(sweep.render(TableFormat::Csv).ends_with("\n18,3,0,0,3,0.000 to 1.000,,,,\n"));
    }
}
