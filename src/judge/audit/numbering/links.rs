//! Finds which variables a formula keeps apart, and compares that with the squares that attack.
//!
//! Whatever its encoding, a formula *links* the squares of a line: a queen on one makes the others
//! false by propagation, or they share a clause that asks for one of them. Under the right
//! numbering the links lie on lines, even if the formula is faulty. Under a wrong one they are
//! scattered.

use crate::encode::numbering::Variables;
use crate::judge::audit::cnf::Cnf;
use crate::judge::audit::propagation::Propagator;
use crate::judge::direction::Direction;
use crate::problem::Lit;
use crate::{Result, Stop};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// On a larger board, about this many squares stand for the rest.
const SAMPLED_SQUARES: usize = 256;
/// "Nearly all", as a fraction. Scattered links reach about two thirds on the smallest boards.
const NEARLY_ALL: f64 = 0.85;
/// Fewer links than this, each counted from both ends, may lie on lines by chance.
const TELLING_LINKS: usize = 24;
/// Links that cover less of the attacks say too little: the row clauses alone cover over a quarter.
const MIN_COVERED: f64 = 0.1;

/// The clauses that ask for one of some variables, as the row's clause `(1 2 3 4)` does.
///
/// A clause behind a gate that is always open counts too, as Tseitin's `(-17 1 2 3 4) (17)` does.
/// But `(-17 1) (17)` only passes a value on, and offers no choice.
pub(super) fn choices(cnf: &Cnf) -> Vec<Vec<Lit>> {
    let facts = Propagator::new(cnf.highest(), cnf.clauses.iter());
    let choice = |clause: &[Lit]| {
        if clause.iter().any(|&literal| literal < 0 && !facts.is_false(literal)) {
            return None;
        }
        let variables = clause.iter().copied().filter(|&it| it > 0).sorted().dedup().collect_vec();
        let is_gated = clause.iter().any(|&literal| literal < 0);
        (variables.len() > usize::from(is_gated)).then_some(variables)
    };
    cnf.clauses.iter().filter_map(choice).collect()
}

/// The links among some variables that may be the squares.
pub(super) struct Links<'a> {
    members: FxHashSet<Lit>,
    exclusions: Propagator,
    /// The choices that each member is in.
    choices: FxHashMap<Lit, Vec<&'a [Lit]>>,
}

impl<'a> Links<'a> {
    pub(super) fn among(members: &[Lit], cnf: &Cnf, choices: &'a [Vec<Lit>], size: u32) -> Self {
        let highest = members.iter().map(|&it| it as usize).fold(cnf.highest(), usize::max);
        let members: FxHashSet<Lit> = members.iter().copied().collect();
        // Left with these clauses, a queen has only her direct consequences, whatever is given.
        let only_excludes = |clause: &&[Lit]| {
            // `(1 2)` would force a second queen, whose links would pass for those of the first.
            let places_a_queen = clause.iter().any(|literal| members.contains(literal));
            // `(-2)` or `(-2 -2)` would make 2 false before any queen could.
            let closes_a_square =
                clause.iter().all_equal_value().is_ok_and(|it| members.contains(&-it));
            // `()` would end all propagation.
            !places_a_queen && !closes_a_square && !clause.is_empty()
        };
        let exclusions = Propagator::new(highest, cnf.clauses.iter().filter(only_excludes));
        // `(1 2 ... 16)` at n = 4, "some square has a queen", would link every pair.
        let may_be_line = |choice: &&Vec<Lit>| {
            choice.len() <= size as usize && choice.iter().all(|it| members.contains(it))
        };
        let mut by_member: FxHashMap<Lit, Vec<&[Lit]>> = FxHashMap::default();
        for choice in choices.iter().filter(may_be_line) {
            for &member in choice {
                by_member.entry(member).or_default().push(choice);
            }
        }
        Links { members, exclusions, choices: by_member }
    }

    /// The members that are linked to `member`, ascending.
    pub(super) fn of(&mut self, member: Lit) -> Vec<Lit> {
        self.exclusions.assume(&[member]);
        let excluded = self.exclusions.consequences().iter().map(|&literal| -literal);
        let alternatives = self.choices.get(&member).into_iter().flatten().copied().flatten();
        let linked = excluded.chain(alternatives.copied());
        let others = linked.filter(|other| *other != member && self.members.contains(other));
        others.sorted_unstable().dedup().collect()
    }
}

/// How the links agree with the attacks under one numbering. Pairs count from each sampled end.
#[derive(Clone, Copy, Default)]
pub(super) struct Fit {
    sampled: usize,
    /// The attacking pairs, by direction.
    attacks: [usize; 4],
    /// Those of them that are linked.
    linked: [usize; 4],
    /// The pairs that do not attack.
    peaceful: usize,
    /// Those of them that are linked.
    extra: usize,
}

impl Fit {
    pub(super) fn new(variables: &Variables, links: &mut Links, stop: &Stop) -> Result<Fit> {
        let mut fit = Fit::default();
        // An odd step visits every column of a board whose side is a power of two.
        let step = (variables.squares.len() / SAMPLED_SQUARES) | 1;
        for &(variable, square) in variables.squares.iter().step_by(step) {
            stop.check()?;
            fit.sampled += 1;
            for other in links.of(variable).into_iter().filter_map(|it| variables.square(it)) {
                match Direction::between(square, other) {
                    Some(direction) => fit.linked[direction as usize] += 1,
                    None => fit.extra += 1,
                }
            }
            for other in variables.squares.iter().filter(|other| other.1 != square) {
                match Direction::between(square, other.1) {
                    Some(direction) => fit.attacks[direction as usize] += 1,
                    None => fit.peaceful += 1,
                }
            }
        }
        Ok(fit)
    }

    /// Whether the links lie on lines, or else fill the rows and the columns.
    pub(super) fn follows_lines(&self) -> bool {
        let nearly_all = |part: usize, whole: usize| part as f64 >= NEARLY_ALL * whole as f64;
        let fills = |direction: Direction| {
            nearly_all(self.linked[direction as usize], self.attacks[direction as usize])
        };
        let says_enough =
            self.agreeing() as f64 >= MIN_COVERED * self.attacks.iter().sum::<usize>() as f64;
        // A formula that lacks clauses, such as those of the diagonals, has few links but no others.
        let lies_on_lines = nearly_all(self.agreeing(), self.agreeing() + self.extra);
        // One that wraps its diagonals round the edge has many others, but whole rows and columns.
        let fills_the_grid = fills(Direction::Row) && fills(Direction::Column);
        // "At most one queen on the board" links all pairs, and so fills the grid of any numbering.
        let spares_most_peaceful_pairs = self.extra * 2 <= self.peaceful;
        says_enough && (lies_on_lines || (fills_the_grid && spares_most_peaceful_pairs))
    }

    /// Whether there are too many links for their lying on lines to be chance.
    pub(super) fn is_telling(&self) -> bool {
        self.agreeing() >= TELLING_LINKS
    }

    /// Whether the links are the board's own pattern of attacks, which leaves no other numbering.
    pub(super) fn pins_the_squares(&self, size: u32) -> bool {
        // Swapping two variables loses more pairs than the board has rows. Counted from both ends,
        // that is over 2n among n² squares, and so over 2/n for each square that was sampled.
        let lacks_less_than_a_swap = self.missing() * (size as usize) < 2 * self.sampled;
        // Among over half as many stray links as true ones, another numbering's lines could hide. At
        // n = 8, a formula has this many if it also parts all squares within three king's moves.
        let has_few_strays = self.extra * 2 <= self.agreeing();
        self.is_telling() && lacks_less_than_a_swap && has_few_strays
    }

    /// Higher for the likelier of two numberings.
    pub(super) fn score(&self) -> i64 {
        self.agreeing() as i64 - (self.extra + self.missing()) as i64
    }

    fn agreeing(&self) -> usize {
        self.linked.iter().sum()
    }

    fn missing(&self) -> usize {
        self.attacks.iter().sum::<usize>() - self.agreeing()
    }
}
