//! Somewhere to put clauses, and the auxiliary variables that they need.

use crate::problem::Lit;

/// Receives clauses one at a time, so that no formula has to be held in memory.
pub(crate) trait Clauses {
    fn add(&mut self, clause: &[Lit]);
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

    pub(crate) fn fresh(&mut self) -> Lit {
        self.variables += 1;
        self.variables
    }

    pub(crate) fn add(&mut self, clause: &[Lit]) {
        self.clauses += 1;
        self.out.add(clause);
    }

    /// A new variable that each of `inputs` implies, and that is false without them unless lean.
    pub(crate) fn any_of(&mut self, inputs: impl IntoIterator<Item = Lit>) -> Lit {
        let any = self.fresh();
        let mut definition = vec![-any];
        for input in inputs {
            self.add(&[-input, any]);
            definition.push(input);
        }
        if !self.lean {
            self.add(&definition);
        }
        any
    }

    pub(crate) fn size(&self) -> Size {
        Size { variables: self.variables as u128, clauses: self.clauses.into() }
    }
}
