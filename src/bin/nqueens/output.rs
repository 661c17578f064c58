//! Where results and notes go. A file appears whole or not at all, and a stream ends on a whole board.

use crate::{args::is_standard_stream, session};
use nqueens_sat::Result;
use nqueens_sat::internal::{IoContext, printable, staging_file};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::{fmt::Display, fs, time::Duration};
use tempfile::TempPath;

/// A pipe takes this many bytes all at once or not at all.
const PIPE_ATOMIC: usize = 4096;
const FILE_CHUNK: usize = 1 << 16;
/// Boards that trickle in wait no longer than this.
const LATENCY: Duration = Duration::from_millis(40);

/// The half-written file to remove if the process has to end abruptly.
static STAGED: Mutex<Option<PathBuf>> = Mutex::new(None);
/// Held during each write to a regular file.
static WRITING: Mutex<()> = Mutex::new(());

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Prepares for an abrupt end: removes the staged file, and lets a write to a file finish.
pub fn abandon() -> MutexGuard<'static, ()> {
    if let Some(path) = lock(&STAGED).take() {
        let _ = fs::remove_file(path);
    }
    lock(&WRITING)
}

/// Prints a line to standard error. Unlike `eprintln!` it does not panic if that is closed.
pub fn note(text: impl Display) {
    session::end_progress();
    let _ = writeln!(io::stderr(), "{text}");
}

/// Prints a whole result to standard output.
pub fn print(text: impl Display) -> Result<()> {
    let mut output = Output::open(None)?;
    output.append(text.to_string().as_bytes())?;
    output.commit()
}

/// Whether to use colour on a stream.
pub fn colour_on(stream: &impl IsTerminal) -> bool {
    stream.is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

struct Stream {
    file: fs::File,
    is_regular: bool,
    is_terminal: bool,
    pending: Vec<u8>,
    failure: Option<io::Error>,
}

impl Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.is_terminal {
            session::end_progress();
        }
        let _writing = self.is_regular.then(|| lock(&WRITING));
        self.file.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.failure.take().map_or(Ok(()), Err)?;
        let mut pending = std::mem::take(&mut self.pending);
        let written = if pending.is_empty() { Ok(()) } else { self.write(&pending) };
        pending.clear();
        self.pending = pending;
        written
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let chunk = if self.is_regular { FILE_CHUNK } else { PIPE_ATOMIC };
        if self.pending.len() + bytes.len() > chunk || self.failure.is_some() {
            self.flush()?;
        }
        if bytes.len() > chunk {
            return self.write(bytes);
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }
}

/// Standard output, or the file of `-o`.
pub struct Output {
    stream: Arc<Mutex<Stream>>,
    /// The file being written, and the name that it gets at the end.
    staged: Option<(TempPath, PathBuf)>,
    cannot_write: String,
}

impl Output {
    /// Opens the output now, so that a bad path shows before any slow work.
    pub fn open(path: Option<&Path>) -> Result<Output> {
        let path = path.filter(|&path| !is_standard_stream(Some(path)));
        let cannot_write = format!(
            "cannot write {}",
            path.map_or("to standard output".into(), |path| printable(&path.to_string_lossy()))
        );
        let (file, staged) = open_file(path).context(&cannot_write)?;
        let is_regular = file.metadata().is_ok_and(|metadata| metadata.is_file());
        let stream = Arc::new(Mutex::new(Stream {
            is_terminal: file.is_terminal(),
            file,
            is_regular,
            pending: vec![],
            failure: None,
        }));
        let flushed = Arc::downgrade(&stream);
        // Without this thread the output is still right, only later.
        let _ = std::thread::Builder::new().spawn(move || keep_flushing(&flushed));
        Ok(Output { stream, staged, cannot_write })
    }

    pub fn colour(&self) -> bool {
        colour_on(&lock(&self.stream).file)
    }

    /// Adds something that should stay whole, such as one board.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        lock(&self.stream).append(bytes).context(&self.cannot_write)
    }

    /// Ends a complete result. Without this, a file of `-o` is left as it was.
    pub fn commit(mut self) -> Result<()> {
        let mut stream = lock(&self.stream);
        stream.flush().context(&self.cannot_write)?;
        match self.staged.take() {
            Some((staged, path)) => stream
                .file
                .sync_data()
                .and_then(|()| Ok(staged.persist(path)?))
                .context(&self.cannot_write),
            None => Ok(()),
        }
    }
}

impl Drop for Output {
    fn drop(&mut self) {
        // The run has already failed, or all was flushed.
        let _ = lock(&self.stream).flush();
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        lock(&self.stream).append(bytes).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        lock(&self.stream).flush()
    }
}

fn keep_flushing(stream: &Weak<Mutex<Stream>>) {
    let mut pause = Duration::from_millis(2);
    loop {
        std::thread::sleep(pause);
        pause = LATENCY.min(pause * 2);
        let Some(stream) = stream.upgrade() else { return };
        let mut stream = lock(&stream);
        stream.failure = stream.flush().err();
    }
}

type Opened = (fs::File, Option<(TempPath, PathBuf)>);

fn open_file(path: Option<&Path>) -> io::Result<Opened> {
    let Some(path) = path else {
        return Ok((standard_output()?, None));
    };
    let existing = fs::metadata(path).ok();
    if existing.as_ref().is_some_and(|metadata| !metadata.is_file())
        || path.starts_with("/dev/stdout")
    {
        return Ok((fs::OpenOptions::new().append(true).open(path)?, None));
    }
    // Replace what a link points to, not the link.
    let target = fs::canonicalize(path).or_else(|_| std::path::absolute(path))?;
    let (file, staged) = staging_file(target.parent().unwrap_or(&target))?.into_parts();
    if let Some(metadata) = existing {
        file.set_permissions(metadata.permissions())?;
    }
    *lock(&STAGED) = Some(staged.to_path_buf());
    Ok((file, Some((staged, target))))
}

/// Standard output without the line buffering of `io::stdout`, which would split boards.
fn standard_output() -> io::Result<fs::File> {
    #[cfg(unix)]
    let owned = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned();
    #[cfg(windows)]
    let owned = std::os::windows::io::AsHandle::as_handle(&io::stdout()).try_clone_to_owned();
    owned.map(fs::File::from)
}
