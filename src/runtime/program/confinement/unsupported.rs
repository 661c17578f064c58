//! Stands in for the kernel's part on systems where no program can be confined.

use super::Confinement;
use crate::runtime::program::Call;
use std::{io, path::Path, process::Command};

pub(crate) fn check_support() -> Result<(), &'static str> {
    Err("that needs Linux, on x86-64 or ARM64")
}

pub(crate) fn cores() -> io::Result<Vec<usize>> {
    Err(io::ErrorKind::Unsupported.into())
}

pub(crate) fn current_core() -> usize {
    0
}

pub(crate) fn is_in_group(_process: i32, _group: u32) -> bool {
    false
}

pub(crate) fn has_members(_group: u32) -> bool {
    false
}

pub(crate) fn confine(_: &mut Command, _: &Confinement, _: &Path, _: Call) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
