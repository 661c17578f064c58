//! A solver's command line: its placeholders, and what well-known solvers need beside them.

use crate::Result;
use crate::runtime::program::{OUT, Program};

/// Stands for the formula's file.
pub(super) const CNF: &str = "{cnf}";
/// Stands for a file that the solver may write a DRAT proof to.
pub(crate) const PROOF: &str = "{proof}";
/// Solvers whose names start so write models only to a file, named by their second argument.
const RESULT_FILE_SOLVERS: [&str; 5] =
    ["minisat", "glucose", "bc_minisat_all", "nbc_minisat_all", "bdd_minisat_all"];
/// Glucose's parallel sibling writes no such file, and prints a model only when asked to.
const SYRUPS: [&str; 2] = ["glucose-syrup", "glucose_syrup"];

/// Adds what `command` lacks for the solver to read our formula and give its models.
pub(super) fn complete(command: &str) -> Result<Program> {
    let mut program = Program::new("solver", command)?;
    let is_named = |names: &[&str]| names.iter().any(|name| program.name().starts_with(name));
    let is_syrup = is_named(&SYRUPS);
    let wants_result = is_named(&RESULT_FILE_SOLVERS) && !is_syrup && !program.has(CNF);
    if is_syrup {
        program.ensure("-model");
    }
    if wants_result {
        program.ensure(OUT);
        let result = program.words.iter().position(|word| word == OUT);
        program.words.insert(result.unwrap_or(program.words.len()), CNF.into());
    }
    program.ensure(CNF);
    Ok(program)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_solvers_get_the_arguments_that_they_need() {
        for (command, completed) in [
            ("cadical -q", "cadical -q {cnf}"),
            ("/bin/minisat2", "/bin/minisat2 {cnf} {out}"),
            ("glucose {out}", "glucose {cnf} {out}"),
            ("minisat {cnf} /dev/stdout", "minisat {cnf} /dev/stdout"),
            ("bc_minisat_all_release", "bc_minisat_all_release {cnf} {out}"),
            ("glucose-syrup", "glucose-syrup -model {cnf}"),
            ("glucose-syrup -model", "glucose-syrup -model {cnf}"),
        ] {
            assert_eq!(complete(command).unwrap().words.join(" "), completed);
        }
    }
}
