//! Unit propagation, which shows what a formula says directly, with no search.
//!
//! Each clause is watched through two literals that are not false, and is looked at only when one
//! of them becomes false (Moskewicz, Madigan, Zhao, Zhang and Malik, DAC 2001).

use crate::problem::Lit;
use itertools::Itertools;

pub(super) struct Propagator {
    /// By literal: 1 if it is true, -1 if it is false, and otherwise 0.
    values: Vec<i8>,
    /// The true literals, in the order in which they were found.
    trail: Vec<Lit>,
    /// How many of them hold with no assumption.
    fixed: usize,
    /// By literal: the other literal of each clause of two that has it.
    partners: Vec<Vec<Lit>>,
    /// By literal: the longer clauses in which it is one of the first two.
    watches: Vec<Vec<u32>>,
    long: Vec<Vec<Lit>>,
    /// The clauses contradict each other with no assumption.
    refuted: bool,
}

fn index(literal: Lit) -> usize {
    2 * literal.unsigned_abs() as usize + usize::from(literal < 0)
}

impl Propagator {
    pub(super) fn new<'a>(
        variables: usize,
        clauses: impl Iterator<Item = &'a [Lit]>,
    ) -> Propagator {
        let slots = 2 * variables + 2;
        let mut it = Propagator {
            values: vec![0; slots],
            trail: vec![],
            fixed: 0,
            partners: vec![vec![]; slots],
            watches: vec![vec![]; slots],
            long: vec![],
            refuted: false,
        };
        let mut units = Vec::new();
        let mut distinct = Vec::new();
        for clause in clauses {
            distinct.clear();
            distinct.extend_from_slice(clause);
            distinct.sort_unstable();
            distinct.dedup();
            match distinct[..] {
                [] => it.refuted = true,
                [unit] => units.push(unit),
                [a, b] => {
                    it.partners[index(a)].push(b);
                    it.partners[index(b)].push(a);
                }
                [a, b, ..] => {
                    it.watches[index(a)].push(it.long.len() as u32);
                    it.watches[index(b)].push(it.long.len() as u32);
                    it.long.push(distinct.clone());
                }
            }
        }
        it.refuted = !it.assume(&units);
        it.fixed = it.trail.len();
        it
    }

    /// Drops the last assumptions and propagates these. False on a conflict.
    pub(super) fn assume(&mut self, literals: &[Lit]) -> bool {
        for literal in self.trail.drain(self.fixed..) {
            self.values[index(literal)] = 0;
            self.values[index(-literal)] = 0;
        }
        if self.refuted || !literals.iter().all(|&literal| self.set(literal)) {
            return false;
        }
        let mut next = self.fixed;
        while let Some(&literal) = self.trail.get(next) {
            next += 1;
            for at in 0..self.partners[index(-literal)].len() {
                if !self.set(self.partners[index(-literal)][at]) {
                    return false;
                }
            }
            if !self.rewatch(-literal) {
                return false;
            }
        }
        true
    }

    pub(super) fn is_false(&self, literal: Lit) -> bool {
        self.values[index(literal)] < 0
    }

    pub(super) fn is_open(&self, literal: Lit) -> bool {
        self.values[index(literal)] == 0
    }

    /// What the last assumptions made true, themselves included.
    pub(super) fn consequences(&self) -> &[Lit] {
        &self.trail[self.fixed..]
    }

    /// What is true with no assumption.
    pub(super) fn facts(&self) -> &[Lit] {
        &self.trail[..self.fixed]
    }

    /// False on a conflict.
    fn set(&mut self, literal: Lit) -> bool {
        if self.is_open(literal) {
            self.values[index(literal)] = 1;
            self.values[index(-literal)] = -1;
            self.trail.push(literal);
        }
        !self.is_false(literal)
    }

    /// Finds another literal to watch in each clause that watches `falsified`. False on a conflict.
    fn rewatch(&mut self, falsified: Lit) -> bool {
        let mut at = 0;
        while let Some(&number) = self.watches[index(falsified)].get(at) {
            let clause = &mut self.long[number as usize];
            if clause[0] == falsified {
                clause.swap(0, 1);
            }
            let other = clause[0];
            let is_satisfied = self.values[index(other)] > 0;
            let can_watch = |&&literal: &&Lit| self.values[index(literal)] >= 0;
            let spare =
                if is_satisfied { None } else { clause[2..].iter().find_position(can_watch) };
            if let Some((offset, &spare)) = spare {
                clause.swap(1, 2 + offset);
                self.watches[index(falsified)].swap_remove(at);
                self.watches[index(spare)].push(number);
            } else if self.set(other) {
                at += 1;
            } else {
                return false;
            }
        }
        true
    }
}
