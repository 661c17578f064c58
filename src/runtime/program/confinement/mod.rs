//! Confines a stranger's program, with no root and no container.
//!
//! The [`kernel`] is told what it may reach, before it starts. The [`watch`] then adds up what all
//! its processes use, since the kernel limits only each by itself and would not say why one failed.

#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "unsupported.rs"
)]
mod kernel;
mod watch;

pub(super) use kernel::confine;
pub(crate) use kernel::{check_support, cores, current_core};
use std::ffi::OsString;
use std::path::{Path, PathBuf};
pub(crate) use watch::Excess;
pub(super) use watch::Watch;

/// What one run may reach and use.
#[cfg_attr(not(target_os = "linux"), allow(dead_code))]
pub(crate) struct Confinement<'a> {
    /// The one folder in which it may write.
    pub(crate) private: &'a Path,
    /// Files and folders that it may read and execute. They need not exist.
    pub(crate) readable: Vec<&'a Path>,
    /// All its variables.
    pub(crate) environment: Vec<(OsString, OsString)>,
    pub(crate) memory_bytes: u64,
    /// The one core on which it runs.
    pub(crate) core: usize,
    /// It may make a file executable, as a linker does.
    pub(crate) makes_programs: bool,
    /// It may make POSIX semaphores, which are files in a folder that all programs share.
    pub(crate) has_semaphores: bool,
}

impl Confinement<'_> {
    /// The file that `{out}` stands for.
    pub(super) fn result(&self) -> PathBuf {
        self.private.join("result")
    }
}
