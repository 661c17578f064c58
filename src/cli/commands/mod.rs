//! A file for each command, with its arguments and its `run`.

pub mod audit;
pub mod certify;
pub mod check;
pub mod compare;
pub mod count;
pub mod crosscheck;
pub mod decode;
pub mod encode;
pub mod generate;
pub mod manual;
pub mod merge;
pub mod solve;
pub mod sweep;
pub mod trace;
pub mod verify;
