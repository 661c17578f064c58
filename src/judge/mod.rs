//! Judges of other people's answers. They see both the SAT side and the oracle.

pub(crate) mod truth;
