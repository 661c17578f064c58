//! Every engine behind one interface. [`Engine::method`] is the one place that names them all.

use super::{Search, least, outside, sorted};
use crate::encode::{Encoding, board::Board, symmetry};
use crate::oracle::kernel::Kernel;
use crate::oracle::position::Position;
use crate::oracle::{self, counter, join, lister::Lister, naive, permutation};
use crate::problem::division::{Assignment, Prefix};
use crate::problem::{Sink, rules, shard::Shard};
use crate::runtime::Flow;
use crate::sat::{blocking, portfolio::engine::SatEngine, tree::scope::Scope};
use crate::{Error, Problem, Remedy, Result};

/// What finds the solutions.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Engine {
    /// varisat, on cubes, with symmetry and all threads.
    #[default]
    Sat,
    /// varisat in the textbook loop: the classic formula, one solver, no cubes and no symmetry.
    Plain,
    /// Native backtracking on all threads, with vector instructions and symmetry.
    Backtrack,
    /// Every permutation, filtered. Refused past 11 open rows.
    Permutation,
    /// An external solver's command line, run with no shell. `{cnf}` and `{out}` stand for the
    /// formula's file and a result file.
    External(String),
    /// The quickest exact count, by a join of the two colours, up to 32 rows. It lists no boards.
    Join,
    /// Whichever of `Sat`, `Backtrack` and `Join` will end first. [`Monitor::engine`](crate::Monitor::engine)
    /// tells which that was. Shards, and listings with a limit, get `Sat`.
    Auto,
    /// The textbook backtracker: rows from the top, columns from the left, no symmetry and one
    /// thread. Its nodes are the queens that it places.
    Naive,
}

impl Engine {
    /// Its name in statistics and in journals.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Engine::Sat => "sat",
            Engine::Plain => "plain",
            Engine::Backtrack => "backtrack",
            Engine::Permutation => "permutation",
            Engine::External(_) => "external",
            Engine::Join => "join",
            Engine::Auto => "auto",
            Engine::Naive => "naive",
        }
    }

    pub(crate) fn method(&self) -> Box<dyn Method + '_> {
        match self {
            Engine::Sat => Box::new(Cubes),
            Engine::Plain => Box::new(Textbook),
            Engine::Backtrack => Box::new(Backtracking),
            Engine::Join => Box::new(Colours),
            Engine::Auto => Box::new(Quickest),
            Engine::Naive => Box::new(RowByRow),
            Engine::Permutation => Box::new(Permutations),
            Engine::External(command) => Box::new(OtherSolver(command)),
        }
    }
}

/// Tells whether a board is the one that stands for its class.
pub(crate) type IsLeast = Box<dyn Fn(&[u32]) -> bool>;

/// What an engine can do. Only listing is required.
pub(crate) trait Method {
    /// Every board, or the least of each class if the search is unique. The sink judges them.
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow>;

    /// Those boards in lexicographic order.
    fn list_sorted(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        match search.limit {
            Some(limit) => self.list_least(search, problem, limit, sink),
            None => sorted::all(
                search,
                problem,
                1,
                &|problem, sink| self.list(search, problem, sink),
                sink,
            ),
        }
    }

    /// The least boards first, for a `sink` that wants about `wanted` of them.
    fn list_least(
        &self,
        search: &Search,
        problem: &Problem,
        wanted: u64,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        // The problem is taken apart, and its parts have other symmetries than the whole.
        let of_parts = search.without_progress().unique(false);
        let list = |part: &Problem, sink: &mut dyn Sink| self.list(&of_parts, part, sink);
        self.filtered(search, problem, sink, &mut |sink| {
            let effort =
                least::Effort { context: &search.context, is_by_sat: search.engine == Engine::Sat };
            least::list(&list, problem, wanted, effort, sink)
        })
    }

    /// The boards that [`Method::count_units`] counts in `shard`.
    fn list_shard(
        &self,
        _search: &Search,
        _problem: &Problem,
        _shard: Shard,
        _sink: &mut dyn Sink,
    ) -> Result<Flow> {
        Err(Error::Input(Remedy::ListingEngine.after("this engine cannot divide a listing")))
    }

    fn count(&self, search: &Search, problem: &Problem) -> Result<u128> {
        Board::new(problem).countable()?;
        let mut total: u128 = 0;
        let _ = self.list(search, problem, &mut |columns: &[u32]| {
            total += 1;
            rules::ensure_valid(problem, columns).map(Flow::Continue)
        })?;
        Ok(total)
    }

    /// Each side has its own symmetry code, so that one bug cannot fool both.
    fn is_least(&self, problem: &Problem) -> Result<IsLeast> {
        let symmetries = symmetry::symmetries(&Board::new(problem));
        Ok(Box::new(move |columns| symmetry::is_least(&symmetries, columns)))
    }

    /// The name, in journals, of its way to divide this count into units. It refuses a problem
    /// that it cannot count.
    fn division(&self, _problem: &Problem) -> Result<&'static str> {
        Err(Error::Input(Remedy::DivisibleEngine.after("this engine cannot divide a count")))
    }

    fn count_units(
        &self,
        _search: &Search,
        _problem: &Problem,
        _assignment: Assignment,
    ) -> Result<Prefix> {
        Err(Error::Internal("an engine with no division was asked for its units".into()))
    }

    /// For an engine that knows no symmetry: runs `list`, and keeps what `search` wants of it.
    fn filtered(
        &self,
        search: &Search,
        problem: &Problem,
        sink: &mut dyn Sink,
        list: &mut dyn FnMut(&mut dyn Sink) -> Result<Flow>,
    ) -> Result<Flow> {
        if !search.unique {
            return list(sink);
        }
        let is_least = self.is_least(problem)?;
        list(&mut |columns: &[u32]| {
            if is_least(columns) { sink.board(columns) } else { Ok(Flow::Continue(())) }
        })
    }
}

impl Search {
    pub(crate) fn sat_engine<'a>(&'a self, problem: &'a Problem) -> SatEngine<'a> {
        SatEngine::new(problem, self.unique, self.tuning, &self.context)
    }
}

struct Cubes;

impl Method for Cubes {
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        search.sat_engine(problem).list(sink)
    }

    fn list_shard(
        &self,
        search: &Search,
        problem: &Problem,
        shard: Shard,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        let engine = search.sat_engine(problem);
        engine.list_within(
            Scope { shard_branches: engine.shard_branches(shard)?.as_ref(), ..Scope::default() },
            sink,
        )
    }

    fn count(&self, search: &Search, problem: &Problem) -> Result<u128> {
        search.sat_engine(problem).count(Scope::default())
    }

    fn division(&self, problem: &Problem) -> Result<&'static str> {
        Board::new(problem).countable().map(|_| "sat-lines-1")
    }

    fn count_units(
        &self,
        search: &Search,
        problem: &Problem,
        assignment: Assignment,
    ) -> Result<Prefix> {
        search.sat_engine(problem).count_units(assignment)
    }
}

struct Quickest;

impl Method for Quickest {
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        search.for_listing(problem, Shard::WHOLE)?.list(problem, sink)
    }

    fn count(&self, search: &Search, problem: &Problem) -> Result<u128> {
        search.count_by_quickest(problem)
    }
}

struct Textbook;

impl Method for Textbook {
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        let encoding = Encoding { amo: search.tuning.amo, ..Encoding::default() };
        self.filtered(search, problem, sink, &mut |sink| {
            blocking::list_plainly(problem, encoding, &search.context, sink)
        })
    }
}

struct OtherSolver<'a>(&'a str);

impl Method for OtherSolver<'_> {
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        self.filtered(search, problem, sink, &mut |sink| {
            outside::list(self.0, search, problem, sink)
        })
    }
}

fn is_least_natively(problem: &Problem) -> Result<IsLeast> {
    let group = oracle::symmetry::of_problem(problem)?;
    Ok(Box::new(move |columns| oracle::symmetry::least(&group, columns) == columns))
}

struct Backtracking;

/// So few boards are found sooner one row at a time than by sorting the first part of the list.
const FEW_BOARDS: u64 = 100;

impl Method for Backtracking {
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        let Some(position) = Position::new(problem)? else { return Ok(Flow::Continue(())) };
        Lister::new(&search.context, search.unique).list(&position, Shard::WHOLE, sink)
    }

    fn list_shard(
        &self,
        search: &Search,
        problem: &Problem,
        shard: Shard,
        sink: &mut dyn Sink,
    ) -> Result<Flow> {
        let Some(position) = Position::countable(problem)? else { return Ok(Flow::Continue(())) };
        Lister::new(&search.context, search.unique).list(&position, shard, sink)
    }

    fn list_sorted(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        if let Some(few @ ..=FEW_BOARDS) = search.limit {
            return self.list_least(search, problem, few, sink);
        }
        least::open_squares(&Board::new(problem))?;
        let Some(position) = Position::new(problem)? else { return Ok(Flow::Continue(())) };
        Lister::new(&search.context, search.unique).list_sorted(&position, sink)
    }

    fn count(&self, search: &Search, problem: &Problem) -> Result<u128> {
        Ok(self.count_units(search, problem, Assignment::fresh(Shard::WHOLE))?.count)
    }

    fn is_least(&self, problem: &Problem) -> Result<IsLeast> {
        is_least_natively(problem)
    }

    fn division(&self, problem: &Problem) -> Result<&'static str> {
        Position::countable(problem).map(|_| "lines-1")
    }

    fn count_units(
        &self,
        search: &Search,
        problem: &Problem,
        assignment: Assignment,
    ) -> Result<Prefix> {
        let Some(position) = Position::countable(problem)? else { return Ok(Prefix::default()) };
        counter::count_units(&position, search.unique, assignment, &search.context, Kernel::fastest)
    }
}

struct Colours;

impl Method for Colours {
    fn list(&self, _search: &Search, _problem: &Problem, _sink: &mut dyn Sink) -> Result<Flow> {
        let cause = "the join counts boards without ever forming one, so it cannot list them";
        Err(Error::Input(Remedy::BacktrackEngine.after(cause)))
    }

    fn count(&self, search: &Search, problem: &Problem) -> Result<u128> {
        Ok(self.count_units(search, problem, Assignment::fresh(Shard::WHOLE))?.count)
    }

    fn division(&self, problem: &Problem) -> Result<&'static str> {
        join::admit(problem).map(|_| "colours-1")
    }

    fn count_units(
        &self,
        search: &Search,
        problem: &Problem,
        assignment: Assignment,
    ) -> Result<Prefix> {
        let Some(position) = join::admit(problem)? else { return Ok(Prefix::default()) };
        join::count_units(&position, search.unique, assignment, &search.context, Kernel::fastest)
    }
}

struct RowByRow;

impl Method for RowByRow {
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        let Some(position) = Position::new(problem)? else { return Ok(Flow::Continue(())) };
        self.filtered(search, problem, sink, &mut |sink| {
            naive::list(&position, &search.context, sink)
        })
    }

    fn list_sorted(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        self.list(search, problem, sink)
    }

    fn is_least(&self, problem: &Problem) -> Result<IsLeast> {
        is_least_natively(problem)
    }
}

struct Permutations;

impl Method for Permutations {
    fn list(&self, search: &Search, problem: &Problem, sink: &mut dyn Sink) -> Result<Flow> {
        let Some(position) = Position::new(problem)? else { return Ok(Flow::Continue(())) };
        self.filtered(search, problem, sink, &mut |sink| {
            permutation::list(&position, &search.context, sink)
        })
    }

    fn is_least(&self, problem: &Problem) -> Result<IsLeast> {
        is_least_natively(problem)
    }
}
