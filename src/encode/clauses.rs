//! Somewhere to put clauses, and the auxiliary variables that they need.

use super::notes::{Group, Role};
use crate::problem::Lit;

/// Receives clauses one at a time, so that no formula has to be held in memory.
pub(crate) trait Clauses {
    fn add(&mut self, clause: &[Lit]);

    /// Hears what the next clauses are for. There may turn out to be none.
    fn begin(&mut self, _group: Group) {}

    /// Hears of an auxiliary variable before its first clause.
    fn introduce(&mut self, _variable: Lit, _role: Role) {}
}

impl<F: FnMut(&[Lit])> Clauses for F {
    fn add(&mut self, clause: &[Lit]) {
        self(clause);
    }
}

/// How large a formula, or a part of one, is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Size {
    pub(crate) variables: u128,
    pub(crate) clauses: u128,
}

impl std::ops::Add for Size {
    type Output = Size;

    fn add(self, other: Size) -> Size {
        Size { variables: self.variables + other.variables, clauses: self.clauses + other.clauses }
    }
}

/// Writes clauses and hands out auxiliary variables, each of them once.
pub(crate) struct Builder<'a, C> {
    out: &'a mut C,
    lean: bool,
    variables: Lit,
    clauses: u64,
}

impl<'a, C: Clauses> Builder<'a, C> {
    /// Auxiliary variables follow the first `variables`. `lean` leaves out their definitions.
    pub(crate) fn new(out: &'a mut C, variables: usize, lean: bool) -> Self {
        Builder { out, lean, variables: variables as Lit, clauses: 0 }
    }

    pub(crate) fn begin(&mut self, group: Group) {
        self.out.begin(group);
    }

    pub(crate) fn fresh(&mut self, role: Role) -> Lit {
        self.variables += 1;
        self.out.introduce(self.variables, role);
        self.variables
    }

    pub(crate) fn add(&mut self, clause: &[Lit]) {
        self.clauses += 1;
        self.out.add(clause);
    }

    /// A new variable that each of `inputs` implies, and that is false without them unless lean.
    pub(crate) fn any_of(
        &mut self,
        name: &'static str,
        inputs: impl IntoIterator<Item = Lit>,
    ) -> Lit {
        let mut definition: Vec<Lit> = inputs.into_iter().collect();
        let any = self.fresh(Role::AnyOf { name, inputs: &definition });
        for &input in &definition {
            self.add(&[-input, any]);
        }
        if !self.lean {
            definition.insert(0, -any);
            self.add(&definition);
        }
        any
    }

    pub(crate) fn size(&self) -> Size {
        Size { variables: self.variables as u128, clauses: self.clauses.into() }
    }
}
