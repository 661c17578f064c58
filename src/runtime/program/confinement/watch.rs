//! Adds up what a confined run uses. None of its processes can leave its process group.

use super::Confinement;
use super::kernel::{has_members, is_in_group};
use crate::runtime::limits::{FOLDER_BYTES, FOLDER_ENTRIES, SUBMISSION_THREADS};
use std::io::ErrorKind;
use std::path::PathBuf;
use std::time::{Duration, Instant};
use std::{fmt, fs, thread};
use walkdir::WalkDir;

/// One core fills some tens of megabytes in this time.
const BETWEEN_LOOKS: Duration = Duration::from_millis(15);
/// Walking a large folder takes long, so it is done for at most one part in this many of the time.
const WALKING_SHARE: u32 = 20;
/// Only a process that is stuck in the kernel takes so long to die.
const MAX_WAIT_AFTER_KILL: Duration = Duration::from_secs(2);
/// The lines of `/proc/PID/status`, in KiB, that count as memory. Mapped programs do not.
const MEMORY: [&str; 4] = ["RssAnon", "RssShmem", "VmSwap", "VmPTE"];

/// A cap that a run has passed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Excess {
    Memory(u64),
    Threads,
    File(u64),
    Folder,
}

/// It completes "it was stopped for".
impl fmt::Display for Excess {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Excess::Memory(bytes) => write!(f, "using more than {} MiB of memory", bytes >> 20),
            Excess::Threads => {
                write!(f, "having more than {SUBMISSION_THREADS} threads and processes")
            }
            Excess::File(bytes) => write!(f, "writing a file of more than {} MiB", bytes >> 20),
            Excess::Folder => write!(
                f,
                "keeping more than {} MiB or {FOLDER_ENTRIES} files in its folder, or hiding some",
                FOLDER_BYTES >> 20
            ),
        }
    }
}

pub(crate) struct Watch {
    group: u32,
    private: PathBuf,
    memory_bytes: u64,
    file_bytes: u64,
    next_look: Instant,
    next_walk: Instant,
}

impl Watch {
    pub(crate) fn new(group: u32, confinement: &Confinement, file_bytes: u64) -> Watch {
        let Confinement { private, memory_bytes, .. } = *confinement;
        let next = Instant::now() + BETWEEN_LOOKS;
        let private = private.into();
        Watch { group, private, memory_bytes, file_bytes, next_look: next, next_walk: next }
    }

    /// Looks at the running processes, if it is time to.
    pub(crate) fn excess(&mut self) -> Option<Excess> {
        let now = Instant::now();
        if now < self.next_look {
            return None;
        }
        self.next_look = now + BETWEEN_LOOKS;
        let (mut threads, mut kibibytes) = (0, 0);
        for status in self.living() {
            threads += field(&status, "Threads");
            kibibytes += MEMORY.iter().map(|name| field(&status, name)).sum::<u64>();
        }
        if threads > SUBMISSION_THREADS {
            return Some(Excess::Threads);
        } else if kibibytes << 10 > self.memory_bytes {
            return Some(Excess::Memory(self.memory_bytes));
        } else if now < self.next_walk {
            return None;
        }
        let excess = self.excess_of_files();
        self.next_walk = now + now.elapsed() * WALKING_SHARE;
        excess
    }

    pub(crate) fn excess_of_files(&self) -> Option<Excess> {
        let mut bytes = 0;
        for (count, entry) in (0..).zip(WalkDir::new(&self.private)) {
            match entry.and_then(|entry| entry.metadata()) {
                // Only the kernel's cap cuts a file to this length. A longer one was handed in.
                Ok(file) if file.len() == self.file_bytes + 1 => {
                    return Some(Excess::File(self.file_bytes));
                }
                Ok(file) => bytes += file.len(),
                Err(error)
                    if error.io_error().is_some_and(|it| {
                        matches!(it.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory)
                    }) => {}
                Err(_) => return Some(Excess::Folder),
            }
            if bytes > FOLDER_BYTES || count > FOLDER_ENTRIES {
                return Some(Excess::Folder);
            }
        }
        None
    }

    /// Waits for the killed processes to die, so that none changes a file while we read it.
    pub(crate) fn await_deaths(&self) {
        let killed = Instant::now();
        while has_members(self.group)
            && self.living().next().is_some()
            && killed.elapsed() < MAX_WAIT_AFTER_KILL
        {
            thread::sleep(Duration::from_micros(200));
        }
    }

    /// For each process of the run, the status of a thread that lives. Its first may have ended.
    fn living(&self) -> impl Iterator<Item = String> {
        let entries = |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten();
        let id = |entry: &fs::DirEntry| entry.file_name().to_str()?.parse().ok();
        let members = entries("/proc".into())
            .filter(move |it| id(it).is_some_and(|id| is_in_group(id, self.group)));
        members.filter_map(move |process| {
            let statuses = entries(process.path().join("task"))
                .flat_map(|it| fs::read(it.path().join("status")));
            statuses
                .map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
                .find(|it| it.contains("\nRssAnon:"))
        })
    }
}

fn field(status: &str, name: &str) -> u64 {
    let value = status.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix(':'));
    value.and_then(|value| value.split_whitespace().next()?.parse().ok()).unwrap_or(0)
}
