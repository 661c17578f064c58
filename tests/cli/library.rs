//! A client of the library, which uses only what `docs/library.md` and the README show.

use nqueens_sat::render::{Format, Renderer};
use nqueens_sat::shard::{Merge, Merged, count_share};
use nqueens_sat::verify::{Claim, Judge, Outcome, certify, certify_veripb, explain};
use nqueens_sat::{Amo, Diagonal, Engine, Error, Export, Monitor, Problem, ProblemFile, Remedy};
use nqueens_sat::{Result, Search, Square, Stop};
use std::{fs::File, sync::Arc, time::Duration};

fn nauck() -> Result<Problem> {
    Problem::builder(8).queens([Square::new(4, 1), Square::new(3, 3)]).build()
}

#[test]
fn a_problem_is_stated_listed_drawn_and_judged() -> Result<()> {
    let problem = nauck()?;
    let search = Search::new().threads(2).sort(true);
    let solutions = search.solutions(&problem)?;
    assert_eq!(solutions.len(), 2);
    assert_eq!(search.engine(Engine::Backtrack).solutions(&problem)?, solutions);

    let (mut renderer, mut text) = (Renderer::new(Format::Board, &problem, false)?, Vec::new());
    renderer.board(&solutions[0], &mut text)?;
    assert_eq!(Judge::new(problem.clone()).check(&text[..])?.outcome, Outcome::Wrong);
    renderer.board(&solutions[1], &mut text)?;
    renderer.finish(&mut text);
    assert_eq!(Judge::new(problem).check(&text[..])?.outcome, Outcome::Right);

    let impossible =
        Problem::builder(4).queen(Square::new(0, 0)).exclude_diagonal(Diagonal::Sum(6));
    assert!(explain(&Search::new(), &impossible.build()?)?.stopped.is_none());
    Ok(())
}

#[test]
fn an_exported_formula_reads_back_as_what_it_stands_for() -> Result<()> {
    for unique in [false, true] {
        let mut cnf = Vec::new();
        Export::new().amo(Amo::Commander).unique(unique).write(&nauck()?, &mut cnf)?;
        let file = ProblemFile::read(&cnf[..], None)?;
        assert_eq!((file.is_unique(), &file.problem), (unique, &nauck()?));
        // A bare problem could not say that only classes are meant.
        assert_eq!(String::from_utf8_lossy(&cnf).parse::<Problem>().is_err(), unique);
    }
    Ok(())
}

#[test]
fn the_journals_of_shards_merge() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    let mut merge = Merge::default();
    for (name, shard) in [("first", "0/2"), ("second", "1/2")] {
        let journal = folder.path().join(name);
        count_share(&Search::new(), &Problem::new(8)?, shard.parse()?, Some(&journal))?;
        merge.add(name, File::open(journal).unwrap())?;
    }
    assert!(matches!(merge.answer()?, Merged::Count(total) if total.count == 92));
    Ok(())
}

#[test]
fn a_job_that_cannot_finish_is_an_error_with_advice() -> Result<()> {
    let too_large = Search::new().count(&Problem::new(5000)?).unwrap_err();
    assert_eq!(too_large.remedy(), Some(Remedy::SomeSolutions));
    assert!(too_large.reworded(|_| "press F1".into()).ends_with("; press F1"));
    let stop = Stop::new();
    stop.interrupt();
    assert!(matches!(Search::new().stop(stop).count(&nauck()?), Err(Error::Interrupted)));
    Ok(())
}

#[test]
fn dropping_the_iterator_stops_its_workers() -> Result<()> {
    let monitor = Arc::new(Monitor::default());
    let mut solutions = Search::new().monitor(monitor.clone()).iter(&Problem::new(24)?);
    assert!(solutions.next().unwrap().is_ok());
    drop(solutions);
    // Every thread of the search held the monitor.
    assert_eq!(Arc::strong_count(&monitor), 1);
    let stopped = Search::new().stop(Stop::after(Duration::ZERO)).iter(&Problem::new(24)?);
    assert!(matches!(stopped.last(), Some(Err(Error::TimedOut))));
    Ok(())
}

#[test]
fn a_certificate_refuses_a_search_that_it_could_not_honour() -> Result<()> {
    let folder = tempfile::tempdir().unwrap();
    for search in [Search::new().unique(true), Search::new().engine(Engine::Backtrack)] {
        assert!(certify(&search, &nauck()?, folder.path(), false).is_err());
        assert!(certify_veripb(&search, &nauck()?, Claim::All, folder.path(), false).is_err());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
    Ok(())
}
