//! A formula's clauses as the encoder groups and explains them.

use crate::encode::clauses::Clauses;
use crate::encode::notes::{Group, Role};
use crate::problem::Lit;

#[derive(Debug, Default)]
pub(crate) struct AnnotatedClauses {
    /// Each clause, with its group.
    pub(crate) clauses: Vec<(Group, Vec<Lit>)>,
    /// Each auxiliary variable, with its role in words.
    pub(crate) auxiliaries: Vec<(Lit, String)>,
    group: Option<Group>,
}

impl Clauses for AnnotatedClauses {
    fn add(&mut self, clause: &[Lit]) {
        let group = self.group.expect("the encoder begins a group before its first clause");
        self.clauses.push((group, clause.to_vec()));
    }

    fn begin(&mut self, group: Group) {
        self.group = Some(group);
    }

    fn introduce(&mut self, variable: Lit, role: Role) {
        self.auxiliaries.push((variable, role.to_string()));
    }
}
