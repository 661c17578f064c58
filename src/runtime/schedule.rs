//! The one scheduler. No method is quickest on every board, so several take turns until one has
//! the answer.
//!
//! Turns are measured in work, never by a clock, so the answer is the same on every machine and for
//! every number of threads. A unit of work is about a nanosecond of one core.

use crate::{Result, Stop};

/// A millisecond, as work.
pub(crate) const MILLISECOND: u64 = 1_000_000;
/// A turn adds this part to the work that its method has done. So the turns are few, and yet no
/// method gets far ahead of its weight.
const GROWTH_DIVISOR: u64 = 2;
/// This many times its weight is given to a method that is about to settle.
const PROMISING_FACTOR: u64 = 16;

/// How a method's turn ended.
pub(crate) enum Turn<A> {
    /// It did this much work, and can go on.
    Worked(u64),
    /// It did this much work, and expects to settle before the others.
    Promising(u64),
    Settled(A),
    /// It has nothing more to try.
    Retired,
}

impl<A> Turn<A> {
    pub(crate) fn map<B>(self, convert: impl FnOnce(A) -> B) -> Turn<B> {
        match self {
            Turn::Worked(work) => Turn::Worked(work),
            Turn::Promising(work) => Turn::Promising(work),
            Turn::Settled(answer) => Turn::Settled(convert(answer)),
            Turn::Retired => Turn::Retired,
        }
    }

    /// Lets `settle` decide what becomes of an answer.
    pub(crate) fn and_then<B>(self, settle: impl FnOnce(A) -> Result<Turn<B>>) -> Result<Turn<B>> {
        match self {
            Turn::Worked(work) => Ok(Turn::Worked(work)),
            Turn::Promising(work) => Ok(Turn::Promising(work)),
            Turn::Settled(answer) => settle(answer),
            Turn::Retired => Ok(Turn::Retired),
        }
    }
}

/// A method goes on from where it last stopped, for about as much work as it is given.
type Method<'a, A> = Box<dyn FnMut(u64) -> Result<Turn<A>> + 'a>;

/// A method's claim on the work.
#[derive(Clone, Copy)]
pub(crate) struct Weight {
    weight: u64,
    head_start: u64,
    first_turn: u64,
    probation: u64,
}

impl Weight {
    /// A method of weight 0 is left out.
    pub(crate) const fn of(weight: u64) -> Weight {
        Weight { weight, head_start: 0, first_turn: 0, probation: u64::MAX }
    }

    /// For a method that succeeds soon or never: it keeps up with the heaviest one until it has had
    /// `head_start` work.
    pub(crate) fn with_head_start(self, head_start: u64) -> Weight {
        Weight { head_start, ..self }
    }

    /// For a method that wins only where the others take very long: it keeps up with the heaviest one
    /// once it has had `probation` work.
    pub(crate) fn with_probation(self, probation: u64) -> Weight {
        Weight { probation, ..self }
    }

    /// For a method that cannot stop before it has done about this much work.
    pub(crate) fn with_first_turn(self, first_turn: u64) -> Weight {
        Weight { first_turn, ..self }
    }

    pub(crate) fn is_zero(self) -> bool {
        self.weight == 0
    }
}

struct Entrant<'a, A> {
    method: Method<'a, A>,
    weight: Weight,
    work: u64,
    /// The part of that work which counts against its weight.
    charged: u64,
}

impl<A> Entrant<'_, A> {
    /// The entrant for which this is least has the next turn.
    fn work_by_weight(&self, heaviest: u64) -> u64 {
        let Weight { weight, head_start, probation, .. } = self.weight;
        let at_own_weight = self.charged.min(probation).saturating_sub(head_start);
        (self.charged - at_own_weight) / heaviest + at_own_weight / weight
    }
}

/// Methods that seek an answer of type `A`. Each gets work in proportion to its weight.
pub(crate) struct Schedule<'a, A> {
    entrants: Vec<Entrant<'a, A>>,
    shortest_turn: u64,
    /// With this, even a method that is alone takes turns.
    longest_turn: Option<u64>,
}

impl<'a, A> Schedule<'a, A> {
    pub(crate) fn new(shortest_turn: u64) -> Schedule<'a, A> {
        Schedule { entrants: vec![], shortest_turn, longest_turn: None }
    }

    /// For methods that have something to do between their turns.
    pub(crate) fn with_longest_turn(self, longest_turn: u64) -> Schedule<'a, A> {
        Schedule { longest_turn: Some(longest_turn), ..self }
    }

    pub(crate) fn of_one(method: impl FnMut(u64) -> Result<Turn<A>> + 'a) -> Schedule<'a, A> {
        let mut schedule = Schedule::new(0);
        schedule.add(Weight::of(1), method);
        schedule
    }

    /// Of methods with equal weights, the earlier goes first.
    pub(crate) fn add(&mut self, weight: Weight, method: impl FnMut(u64) -> Result<Turn<A>> + 'a) {
        if !weight.is_zero() {
            // Counting a turn in advance makes a light method wait until its first one is earned.
            let (work, charged) = (self.shortest_turn, self.shortest_turn.max(weight.first_turn));
            self.entrants.push(Entrant { method: Box::new(method), weight, work, charged });
        }
    }

    /// Hands out about `allowed` work, so that a schedule can be a method of another.
    pub(crate) fn advance(&mut self, allowed: u64) -> Result<Turn<A>> {
        let mut done = 0;
        while done < allowed {
            let is_alone = self.entrants.len() == 1;
            let heaviest = self.entrants.iter().fold(1, |most, it| it.weight.weight.max(most));
            let entrants = self.entrants.iter_mut().enumerate();
            let Some((index, next)) = entrants.min_by_key(|(_, it)| it.work_by_weight(heaviest))
            else {
                return Ok(Turn::Retired);
            };
            let turn = (next.work / GROWTH_DIVISOR).max(self.shortest_turn);
            let turn = match self.longest_turn {
                Some(longest) => turn.min(longest),
                None if is_alone => u64::MAX,
                None => turn,
            };
            let (work, charged) = match (next.method)(turn.min(allowed - done))? {
                Turn::Worked(work) => (work, work),
                Turn::Promising(work) => (work, work / PROMISING_FACTOR),
                Turn::Settled(answer) => return Ok(Turn::Settled(answer)),
                Turn::Retired => {
                    self.entrants.remove(index);
                    continue;
                }
            };
            next.work = next.work.saturating_add(work);
            next.charged = next.charged.saturating_add(charged);
            done = done.saturating_add(work);
        }
        Ok(Turn::Worked(done))
    }

    /// The first answer, or `None` if every method retires.
    pub(crate) fn finish(mut self, stop: &Stop) -> Result<Option<A>> {
        loop {
            match self.advance(stop.work_left().saturating_add(1))? {
                Turn::Worked(work) | Turn::Promising(work) => stop.spend(work)?,
                Turn::Settled(answer) => return Ok(Some(answer)),
                Turn::Retired => return Ok(None),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Error;
    use std::cell::Cell;

    fn needing(needed: u64, done: &Cell<u64>) -> impl FnMut(u64) -> Result<Turn<u64>> {
        move |work| {
            done.set(done.get().saturating_add(work));
            Ok(if done.get() >= needed { Turn::Settled(needed) } else { Turn::Worked(work) })
        }
    }

    #[test]
    fn a_light_method_keeps_up_after_its_probation() {
        let heavy_work = |needed: u64| {
            let (heavy, light) = (Cell::new(0), Cell::new(0));
            let mut schedule = Schedule::new(1).with_longest_turn(10);
            schedule.add(Weight::of(8), needing(u64::MAX, &heavy));
            schedule.add(Weight::of(1).with_probation(1_000), needing(needed, &light));
            schedule.finish(&Stop::new()).unwrap();
            heavy.get()
        };
        assert!(heavy_work(1_000).abs_diff(8_000) < 200);
        assert!(heavy_work(21_000).abs_diff(28_000) < 200);
    }

    #[test]
    fn work_is_dealt_by_weight_until_one_method_settles() {
        let [light, heavy, unwanted] = [0; 3].map(Cell::new);
        let mut schedule = Schedule::new(10);
        schedule.add(Weight::of(1), needing(100_000, &light));
        schedule.add(Weight::of(8), needing(u64::MAX, &heavy));
        schedule.add(Weight::of(0), needing(1, &unwanted));
        schedule.add(Weight::of(99), |_| Ok(Turn::Retired));
        assert_eq!(schedule.finish(&Stop::new()).unwrap(), Some(100_000));
        assert!((5.0..12.5).contains(&(heavy.get() as f64 / light.get() as f64)));
    }

    #[test]
    fn a_head_start_lets_a_light_method_keep_up() {
        let [light, heavy] = [0; 2].map(Cell::new);
        let mut schedule = Schedule::new(10);
        schedule.add(Weight::of(50), needing(u64::MAX, &heavy));
        schedule.add(Weight::of(1).with_head_start(2_000), needing(1_000, &light));
        assert_eq!(schedule.finish(&Stop::new()).unwrap(), Some(1_000));
        assert!((600..1_600).contains(&heavy.get()));
    }

    #[test]
    fn a_promising_method_leaves_its_rival_little_work() {
        let [promising, rival] = [0; 2].map(Cell::new);
        let mut settling = needing(100_000, &promising);
        let mut schedule = Schedule::new(10);
        schedule.add(Weight::of(1), needing(u64::MAX, &rival));
        schedule.add(Weight::of(1), move |work| match settling(work)? {
            Turn::Worked(work) => Ok(Turn::Promising(work)),
            settled => Ok(settled),
        });
        assert_eq!(schedule.finish(&Stop::new()).unwrap(), Some(100_000));
        assert!((3_000..12_000).contains(&rival.get()), "{}", rival.get());
    }

    #[test]
    fn a_schedule_ends_when_all_retire_or_the_allowed_work_is_done() {
        let mut retiring = Schedule::<()>::new(10);
        retiring.add(Weight::of(1), |_| Ok(Turn::Retired));
        assert_eq!(retiring.finish(&Stop::new()).unwrap(), None);

        let done = Cell::new(0);
        let mut endless = Schedule::new(10);
        endless.add(Weight::of(1), needing(u64::MAX, &done));
        assert!(matches!(endless.finish(&Stop::new().allowing(5_000)), Err(Error::TimedOut)));
        assert_eq!(done.get(), 5_001);
    }
}
