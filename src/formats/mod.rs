//! Reads what people and programs hand us: problem files, DIMACS, solvers' replies and answers.

pub(crate) mod answer;
pub(crate) mod compressed;
pub(crate) mod dimacs;
mod facts;
pub(crate) mod folder;
pub(crate) mod grid;
pub(crate) mod header;
mod keyed;
pub(crate) mod opb;
pub(crate) mod problem_file;
mod problem_grid;
pub(crate) mod reply;
pub(crate) mod square_map;
#[cfg(test)]
mod tests;
pub(crate) mod text;
mod token;
