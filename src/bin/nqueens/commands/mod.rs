//! A file for each command, with its arguments and its `run`.

pub mod check;
pub mod count;
pub mod decode;
pub mod certify;
pub mod compare;
pub mod count;
pub mod crosscheck;
pub mod encode;
pub mod manual;
pub mod merge;
pub mod solve;
