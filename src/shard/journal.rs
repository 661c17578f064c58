//! The locked, append-only file of a running count.

use super::format::{self, Contents, Header, State};
use crate::problem::division::Prefix;
use crate::run::{IoContext, printable};
use crate::{Error, Result};
use std::fs::{File, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// The pause between records is a thirtieth of the time that the run has lasted, which keeps the
/// file small, but stays within these bounds. The file is synced once in the longest pause.
const SHORTEST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct Journal {
    file: File,
    name: String,
    state: State,
    opened: Instant,
    written: Instant,
    synced: Instant,
}

impl Journal {
    /// Creates or resumes the journal of `header`. Any other file is refused before it is changed.
    pub(super) fn open(path: &Path, header: &Header) -> Result<Journal> {
        let name = printable(&path.to_string_lossy());
        let refuse =
            |cause: &str| Error::Input(format!("cannot use {name} as the journal: {cause}"));
        if path == Path::new("-") || path.metadata().is_ok_and(|metadata| !metadata.is_file()) {
            return Err(refuse("it is not a regular file"));
        }
        let file = File::options()
            .read(true)
            .write(true)
            .create(true)
            .truncate(false)
            .open(path)
            .context(format_args!("cannot open the journal {name}"))?;
        match file.try_lock() {
            Ok(()) => {}
            Err(TryLockError::WouldBlock) => return Err(refuse("another process holds it")),
            Err(TryLockError::Error(error)) => {
                return Err(error).context(format_args!("cannot lock the journal {name}"));
            }
        }
        let (fresh, opening) = State::begin(header);
        let contents = format::read(&file).map_err(|error| refuse(&error.to_string()))?;
        // The file keeps so many bytes, which cuts off a torn line, and then gets the text.
        let (state, kept, text) = match contents {
            Contents::Unstarted(bytes) if opening.as_bytes().starts_with(&bytes) => {
                (fresh, 0, &opening[..])
            }
            Contents::Unstarted(_) => {
                return Err(refuse("it holds part of another count's header"));
            }
            Contents::Started(found, state) if found == *header => (state.clone(), state.bytes, ""),
            Contents::Started(found, _) => {
                let other_share =
                    || format!("it is for share {}, not {}", found.shard, header.shard);
                let difference = found.difference(header).unwrap_or_else(other_share);
                return Err(Error::OtherCount {
                    cause: refuse(&difference).to_string(),
                    engine: found.division.engine,
                    unique: found.unique,
                    shard: found.shard.to_string(),
                });
            }
        };
        let now = Instant::now();
        let mut journal = Journal { file, name, state, opened: now, written: now, synced: now };
        if !journal.state.finished {
            journal.write(|file| {
                file.set_len(kept)?;
                file.seek(SeekFrom::Start(kept))?;
                file.write_all(text.as_bytes())
            })?;
        }
        Ok(journal)
    }

    pub(super) fn done(&self) -> Prefix {
        self.state.done
    }

    /// The share's count, if it is complete.
    pub(super) fn finished(&self) -> Option<u128> {
        self.state.finished.then_some(self.state.done.count)
    }

    pub(super) fn record_if_due(&mut self, done: Prefix) -> Result<()> {
        let pause = (self.opened.elapsed() / 30).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        if self.written.elapsed() >= pause { self.record(done) } else { Ok(()) }
    }

    pub(super) fn record(&mut self, done: Prefix) -> Result<()> {
        if done == self.state.done { Ok(()) } else { self.append(done, false) }
    }

    pub(super) fn finish(&mut self, whole: Prefix) -> Result<()> {
        self.append(whole, true)
    }

    fn append(&mut self, done: Prefix, finished: bool) -> Result<()> {
        let line = self.state.record(done, finished);
        self.write(|file| file.write_all(line.as_bytes()))?;
        self.written = Instant::now();
        if finished || self.synced.elapsed() >= LONGEST_PAUSE {
            self.synced = self.written;
            self.write(|file| file.sync_data())?;
        }
        Ok(())
    }

    fn write(&mut self, change: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
        change(&mut self.file).context(format_args!("cannot write the journal {}", self.name))
    }
}
