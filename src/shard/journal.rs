//! The locked, append-only file of a running job.

use super::format::{self, Conclusion, Contents, State, units_record};
use super::header::{DIVISIONS, Header, Job, PATHS};
use super::paths::SearchState;
use crate::problem::division::Prefix;
use crate::runtime::{IoContext, printable};
use crate::{Engine, Error, Result};
use std::fs::{File, TryLockError};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::time::{Duration, Instant};

/// The pause between records is a thirtieth of the time that the run has lasted, which keeps the
/// file small, but stays within these bounds. The file is synced once in the longest pause.
const MIN_PAUSE: Duration = Duration::from_millis(50);
const MAX_PAUSE: Duration = Duration::from_secs(2);

pub(super) struct Journal {
    file: File,
    name: String,
    header: Header,
    state: State,
    was_begun_earlier: bool,
    opened: Instant,
    written: Instant,
    synced: Instant,
}

impl Journal {
    /// Creates or resumes the journal of `header`. One that exists keeps its own division. Any other
    /// file is refused before it is changed.
    pub(super) fn open(path: &Path, header: &Header) -> Result<Journal> {
        let name = printable(&path.to_string_lossy());
        let refuse =
            |cause: &str| Error::input(format!("cannot use {name} as the journal: {cause}"));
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
        // The file keeps this many bytes, which cuts off a torn line, and then gets the text.
        let (header, state, kept, text) = match contents {
            Contents::Unstarted(bytes) if may_begin(header, &bytes) => {
                (header.clone(), fresh, 0, &opening[..])
            }
            Contents::Unstarted(_) => {
                return Err(refuse("it holds part of another count's header"));
            }
            Contents::Started(found, state) => {
                ensure_same_shard(&found, header, refuse)?;
                let kept = state.bytes;
                (found, *state, kept, "")
            }
        };
        let now = Instant::now();
        let mut journal = Journal {
            file,
            name,
            header,
            state,
            was_begun_earlier: kept > 0,
            opened: now,
            written: now,
            synced: now,
        };
        if journal.answer().is_none() {
            journal.write(|file| {
                file.set_len(kept)?;
                file.seek(SeekFrom::Start(kept))?;
                file.write_all(text.as_bytes())
            })?;
        }
        Ok(journal)
    }

    pub(super) fn has_paths(&self) -> bool {
        self.header.division.has_paths()
    }

    /// Whether its paths may have limits on counts of diagonals.
    pub(super) fn takes_limits(&self) -> bool {
        self.header.division == PATHS
    }

    pub(super) fn was_begun_earlier(&self) -> bool {
        self.was_begun_earlier
    }

    pub(super) fn done(&self) -> Prefix {
        self.state.done
    }

    pub(super) fn search_state(&self) -> &SearchState {
        &self.state.search_state
    }

    /// The shard's answer, if it is finished.
    pub(super) fn answer(&self) -> Option<&Conclusion> {
        self.state.answer.as_ref()
    }

    /// The error if a board in it breaks a rule.
    pub(super) fn has_no_solution(&self) -> Error {
        Error::input(format!("cannot use {} as the journal: its board is no solution", self.name))
    }

    /// Whether it is time for another record.
    pub(super) fn is_due(&self) -> bool {
        self.written.elapsed() >= (self.opened.elapsed() / 30).clamp(MIN_PAUSE, MAX_PAUSE)
    }

    pub(super) fn record(&mut self, done: Prefix) -> Result<()> {
        if done == self.state.done { Ok(()) } else { self.append(&units_record(done, false)) }
    }

    pub(super) fn finish_units(&mut self, whole: Prefix) -> Result<()> {
        self.append(&units_record(whole, true))
    }

    pub(super) fn finish(&mut self, answer: &Conclusion) -> Result<()> {
        self.append(&answer.record())
    }

    pub(super) fn append(&mut self, record: &str) -> Result<()> {
        let line = self.state.add(&self.header, record)?;
        self.write(|file| file.write_all(line.as_bytes()))?;
        self.written = Instant::now();
        if self.answer().is_some() || self.synced.elapsed() >= MAX_PAUSE {
            self.synced = self.written;
            self.write(|file| file.sync_data())?;
        }
        Ok(())
    }

    fn write(&mut self, change: impl FnOnce(&mut File) -> std::io::Result<()>) -> Result<()> {
        change(&mut self.file).context(format_args!("cannot write the journal {}", self.name))
    }
}

/// The engine of the journal at `path`. Whatever is wrong with that file, opening it will say.
pub(super) fn engine_of(path: &Path) -> Option<Engine> {
    let file = path.is_file().then(|| File::open(path))?.ok()?;
    let Contents::Started(header, _) = format::read(&file).ok()? else { return None };
    let engines = [Engine::Sat, Engine::Backtrack, Engine::Join];
    engines.into_iter().find(|engine| engine.name() == header.division.engine)
}

/// Whether a journal of this job, in any division of its engine, may start with these `bytes`.
fn may_begin(header: &Header, bytes: &[u8]) -> bool {
    let divisions = DIVISIONS.into_iter().filter(|it| it.engine == header.division.engine);
    let mut openings =
        divisions.map(|division| State::begin(&Header { division, ..header.clone() }));
    openings.any(|(_, opening)| opening.as_bytes().starts_with(bytes))
}

fn ensure_same_shard(
    found: &Header,
    wanted: &Header,
    refuse: impl Fn(&str) -> Error,
) -> Result<()> {
    let other_shard = || {
        let differs = found.shard != wanted.shard;
        differs.then(|| format!("it is for shard {}, not {}", found.shard, wanted.shard))
    };
    let Some(difference) = found.difference(wanted).or_else(other_shard) else { return Ok(()) };
    if found.job != Job::Count || wanted.job != Job::Count {
        return Err(refuse(&difference));
    }
    Err(Error::OtherCount {
        cause: refuse(&difference).to_string(),
        engine: found.division.engine,
        unique: found.unique,
        shard: found.shard.to_string(),
    })
}
