//! What all the confined builds and runs of one marking share: what they may read, their
//! environment, and the cores, of which each has one to itself.

use super::access::Access;
use super::command::Commands;
use super::options::Options;
use super::room::Room;
use super::toolchain::Installed;
use crate::runtime::IoContext;
use crate::runtime::program::confinement::{self, Confinement};
use crate::{Error, Remedy, Result};
use std::env;
use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// The variables that are passed on, beside those of the locale, which begin with `LC_`.
const VARIABLES: [&str; 3] = ["LANG", "LANGUAGE", "TZ"];

pub(super) struct Enclosure {
    readable: Vec<PathBuf>,
    environment: Vec<(OsString, OsString)>,
    free_cores: Mutex<Vec<usize>>,
    /// How many runs there may be at once.
    pub(super) cores: usize,
}

/// A core that no other run has, until this is dropped.
pub(super) struct Seat<'a> {
    enclosure: &'a Enclosure,
    core: usize,
}

pub(super) fn check_support() -> Result<()> {
    confinement::check_support().map_err(|lack| {
        Error::Input(
            Remedy::Unconfined.after(format_args!("submissions cannot be confined here: {lack}")),
        )
    })
}

impl Enclosure {
    /// `stated` has the caller's own commands, if there are any.
    pub(super) fn new(
        options: &Options,
        hidden: &[PathBuf],
        stated: Option<&Commands>,
        installed: Installed,
    ) -> Result<Enclosure> {
        let mut access = Access::new(hidden, &installed);
        options.readable.iter().for_each(|path| access.open(path));
        if let Some(commands) = stated {
            access.open_for(commands, &installed.path);
        }
        let is_passed = |name: &str| VARIABLES.contains(&name) || name.starts_with("LC_");
        let mut environment = installed.environment;
        environment.extend(env::vars_os().filter(|(name, _)| name.to_str().is_some_and(is_passed)));
        environment.extend(env::join_paths(installed.path).map(|path| ("PATH".into(), path)));
        let cores = confinement::cores().context("cannot list the processor's cores")?;
        // A container's quota may allow fewer than it shows.
        let usable = std::thread::available_parallelism().map_or(1, usize::from).min(cores.len());
        Ok(Enclosure {
            readable: access.readable,
            environment,
            cores: usable,
            free_cores: cores.into(),
        })
    }

    fn free_cores(&self) -> MutexGuard<'_, Vec<usize>> {
        self.free_cores.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The system has put this thread on a core that was idle, so that one is the best to take.
    pub(super) fn seat(&self) -> Result<Seat<'_>> {
        let mut free = self.free_cores();
        let here = confinement::current_core();
        free.sort_by_key(|&core| core == here);
        let core =
            free.pop().ok_or_else(|| Error::Internal("there are more runs than cores".into()))?;
        Ok(Seat { enclosure: self, core })
    }
}

impl Seat<'_> {
    /// The least that a run in `room` is allowed.
    pub(super) fn confinement<'a>(&'a self, room: &'a Room, memory_bytes: u64) -> Confinement<'a> {
        let mut environment = self.enclosure.environment.clone();
        environment.extend(["HOME", "TMPDIR"].map(|name| (name.into(), room.path().into())));
        Confinement {
            private: room.path(),
            readable: self.enclosure.readable.iter().map(PathBuf::as_path).collect(),
            environment,
            memory_bytes,
            core: self.core,
            makes_programs: false,
            has_semaphores: false,
        }
    }
}

impl Drop for Seat<'_> {
    fn drop(&mut self) {
        self.enclosure.free_cores().push(self.core);
    }
}
