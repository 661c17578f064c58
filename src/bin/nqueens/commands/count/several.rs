//! `nqueens count` on several problems: a row each.

use super::{Args, Counted, Line};
use crate::exit::{self, Exit, Result};
use crate::input::input_name;
use crate::session::{Session, TimedStats};
use crate::terminal::note;
use nqueens_sat::render::{Table, TableFormat};
use nqueens_sat::{Monitor, Search};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

#[derive(serde::Serialize)]
struct Row<'a> {
    problem: &'a str,
    #[serde(flatten)]
    line: Option<&'a Line>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<&'a str>,
}

pub(super) fn run(args: &Args, sources: &[PathBuf]) -> Result<()> {
    if args.estimate || args.by_square || args.shard.is_some() || args.journal.is_some() {
        return Err(Exit::usage(
            "--estimate, --by-square, --shard and --journal take one problem; of them, only --by-square has a --format",
        ));
    }
    let mut session = Session::start(&args.run.without_timeout());
    session.shows_stats = false;
    let (search, mut output) =
        (args.engine.apply(session.search())?.unique(args.unique), args.table.open()?);
    let (mut table, mut statuses) =
        (Table::new(&["problem", "n", "count", "nodes", "cubes", "time (s)"]), Vec::new());
    table.header.extend(
        args.run.stats.then(|| ["refuted".into(), "conflicts".into()]).into_iter().flatten(),
    );
    let figures = table.header.len();
    for (done, path) in sources.iter().enumerate() {
        session.set_progress(done, sources.len());
        let (problem, counted) = (input_name(Some(path)), count(args, &session, &search, path));
        session.stop.check()?;
        let error = counted.as_ref().err().and_then(|exit| exit.message.as_deref());
        statuses.push(counted.as_ref().map_or_else(|exit| exit.status, |_| 0));
        if args.json {
            let row = Row { problem: &path.to_string_lossy(), line: counted.as_ref().ok(), error };
            output.append((serde_json::to_string(&row).map_err(Exit::usage)? + "\n").as_bytes())?;
        }
        // A plot has no room for the reason.
        if let (Some(error), TableFormat::Svg) = (error, args.table.format()) {
            note(format_args!("{problem}: {error}"));
        }
        let mut cells = vec![problem];
        match &counted {
            Ok(Line {
                n,
                counted: Counted::Whole { count },
                stats: Some(TimedStats { stats, seconds }),
                ..
            }) => {
                cells.extend([
                    n.to_string(),
                    count.to_string(),
                    stats.nodes.to_string(),
                    stats.cubes.to_string(),
                ]);
                cells.extend([
                    format!("{seconds:.3}"),
                    stats.refuted.to_string(),
                    stats.conflicts.to_string(),
                ]);
            }
            Err(Exit { status: exit::INCOMPLETE, .. }) => {
                cells.extend([String::new(), "unfinished".into()])
            }
            _ => cells.extend([String::new(), "error".into()]),
        }
        cells.resize(figures, String::new());
        cells.extend(error.map(String::from));
        table.rows.push(cells);
    }
    table.header.extend(statuses.iter().any(|&status| status != 0).then(|| "note".into()));
    let text =
        if args.json { String::new() } else { table.render(args.table.format(), "Solutions") };
    Exit::worst(statuses, args.table.finish(output, text))
}

fn count(args: &Args, session: &Session, search: &Search, path: &Path) -> Result<Line> {
    let file = args.problems.constraints.load(Some(path))?;
    args.engine.note_reencoding(&file);
    let monitor =
        Arc::new(if args.run.stats { Monitor::with_conflicts() } else { Monitor::default() });
    let (stop, started) =
        (session.stop.within(args.run.timeout.unwrap_or(Duration::MAX)), Instant::now());
    let count = search.clone().stop(stop).monitor(monitor.clone()).count(&file.problem)?;
    let stats =
        Some(TimedStats { stats: monitor.stats(), seconds: started.elapsed().as_secs_f64() });
    Ok(Line {
        n: file.problem.size(),
        unique: args.unique,
        counted: Counted::Whole { count },
        stats,
    })
}
