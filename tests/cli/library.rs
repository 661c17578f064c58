//! A client of the library, written against release 0.1.0. It must keep compiling and passing.

use nqueens_sat::{
    Amo, Diagonal, Engine, Error, Export, Problem, ProblemBuilder, Projection, Result, Search,
    Solution, Square, Stop,
};
use std::collections::{BTreeSet, HashSet};
use std::ops::ControlFlow;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::Duration;

fn is_plain<
    T: Clone + std::fmt::Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static,
>() {
}

#[test]
fn the_first_releases_api_keeps_working() -> Result<()> {
    is_plain::<(
        Amo,
        Diagonal,
        Engine,
        Export,
        Problem,
        ProblemBuilder,
        Projection,
        Search,
        Solution,
        Square,
        Stop,
    )>();
    const CORNER: Square = Square::new(0, 0);
    let builder = Problem::builder(8).queen(Square::parse("b4", 8)?).block(CORNER);
    let problem: Problem = builder
        .exclude_diagonal("sum:14".parse()?)
        .exclude_diagonal(Diagonal::Difference(-7))
        .build()?;
    assert_eq!(
        (problem.size(), problem.queens()[0].row(), problem.blocks()[0].column()),
        (8, 4, 0)
    );
    assert_eq!(problem.diagonals()[0], Diagonal::Sum(14));
    assert_eq!(HashSet::from([problem.to_json().parse()?, problem.to_builder().build()?]).len(), 1);

    let search =
        Search::default().amo(Amo::Commander).threads(2).stop(Stop::after(Duration::from_secs(60)));
    let listed =
        |engine: Engine| search.clone().engine(engine).solutions(&problem).map(BTreeSet::from_iter);
    for engine in [Engine::Plain, Engine::Backtrack, Engine::Permutation] {
        assert_eq!(listed(engine)?, listed(Engine::Sat)?);
    }
    let eight = Problem::new(8)?;
    let mut first = None::<Solution>;
    assert_eq!(Search::new().unique(true).count(&eight)?, 12_u128);
    Search::new().sort(true).limit(3).for_each(&eight, |solution| {
        first = Some(solution);
        ControlFlow::Break(())
    })?;
    assert_eq!(first, Some(Solution::new(&eight, vec![0, 4, 7, 5, 2, 6, 1, 3])?));

    let mut cnf = Vec::new();
    let export = Export::new()
        .amo(Amo::Auto)
        .implied(true)
        .lean(false)
        .unique(true)
        .projection(Projection::Show);
    export.stop(Stop::new()).write(&problem, &mut cnf)?;
    assert_eq!(String::from_utf8_lossy(&cnf).parse::<Problem>()?, problem);
    Ok(())
}

#[test]
fn the_first_releases_errors_keep_their_variants() {
    let eight = Problem::new(8).unwrap();
    let stop = Stop::default();
    stop.interrupt();
    assert!(
        matches!("nonsense".parse::<Problem>(), Err(Error::Input(message)) if message.contains("line 1"))
    );
    assert!(matches!(Search::new().count(&Problem::new(5000).unwrap()), Err(Error::Limit(_))));
    assert!(matches!(Search::new().threads(0).count(&eight), Err(Error::Limit(_))));
    assert!(matches!(Solution::new(&eight, vec![0; 8]), Err(Error::Wrong(_))));
    assert!(matches!(Search::new().stop(stop).count(&eight), Err(Error::Interrupted)));
    assert!(matches!(Stop::after(Duration::ZERO).check(), Err(Error::TimedOut)));
    assert!(matches!(Export::new().write(&eight, &mut [0_u8; 9][..]), Err(Error::Io { .. })));
    assert!(matches!(
        Search::new().engine(Engine::External("no-such-solver".into())).count(&eight),
        Err(Error::Io { .. })
    ));
}

#[test]
fn dropping_the_iterator_stops_its_workers() {
    let monitor = std::sync::Arc::new(nqueens_sat::Monitor::default());
    let mut solutions = Search::new().monitor(monitor.clone()).iter(&Problem::new(24).unwrap());
    assert!(solutions.next().unwrap().is_ok());
    drop(solutions);
    // Every thread of the search held the monitor.
    assert_eq!(std::sync::Arc::strong_count(&monitor), 1);
    let stopped = Search::new().stop(Stop::after(Duration::ZERO)).iter(&Problem::new(24).unwrap());
    assert!(matches!(stopped.last(), Some(Err(Error::TimedOut))));
}

#[test]
fn a_certificate_refuses_a_search_that_it_could_not_honour() {
    use nqueens_sat::verify::{Claim, certify, certify_veripb};
    use nqueens_sat::{Engine, Problem, Search};
    let folder = tempfile::tempdir().unwrap();
    let problem = Problem::new(4).unwrap();
    for search in [Search::new().unique(true), Search::new().engine(Engine::Backtrack)] {
        assert!(certify(&search, &problem, folder.path(), false).is_err());
        assert!(certify_veripb(&search, &problem, Claim::All, folder.path(), false).is_err());
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 0);
}
