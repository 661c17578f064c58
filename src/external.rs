//! An external solver as an engine.
use crate::{Amo, Problem, Result, control::Control, solution::Sink};
pub(crate) fn list(
    _: &Problem,
    _: &str,
    _: Amo,
    _: &Control,
    _: &mut Sink,
) -> Result<std::ops::ControlFlow<()>> {
    Err(crate::Error::Input("external solvers are not supported".into()))
}
