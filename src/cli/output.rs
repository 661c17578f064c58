//! Where results go. A file appears whole or not at all, and a stream ends on a whole board.

use super::exit::{Exit, Result};
use super::input::is_standard_stream;
use super::terminal::{self, colour_on, lock};
use super::wording::name_of;
use crate::render::{Format, Renderer};
use crate::{Problem, Search, Solution, StagedFile, shard::Shard};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Weak};
use std::{fmt::Display, fs, ops::ControlFlow, time::Duration};

/// A pipe takes this many bytes all at once or not at all.
const PIPE_ATOMIC: usize = 4096;
const FILE_CHUNK: usize = 1 << 16;
/// Boards that trickle in wait no longer than this.
const LATENCY: Duration = Duration::from_millis(40);

/// The half-written file to remove if the process has to end abruptly.
static STAGED: Mutex<Option<PathBuf>> = Mutex::new(None);
/// Held during each write to a regular file.
static WRITING: Mutex<()> = Mutex::new(());

/// Prepares for an abrupt end: removes the staged file, and lets a write to a file finish.
pub fn abandon() -> MutexGuard<'static, ()> {
    if let Some(path) = lock(&STAGED).take() {
        let _ = fs::remove_file(path);
    }
    writing()
}

/// While this is held, the process does not end abruptly.
pub fn writing() -> MutexGuard<'static, ()> {
    lock(&WRITING)
}

/// Prints a whole result to standard output.
pub fn print(text: impl Display) -> Result<()> {
    Output::open(None)?.finish(text)
}

/// A value as JSON, with a line end.
pub fn json_line(value: &impl serde::Serialize) -> Result<String> {
    Ok(serde_json::to_string(value).map_err(Exit::usage)? + "\n")
}

struct Stream {
    file: fs::File,
    is_regular: bool,
    is_terminal: bool,
    pending: Vec<u8>,
    /// What went wrong in a background flush, kept for the next write to report.
    failure: Option<io::Error>,
}

impl Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.is_terminal {
            terminal::end_progress();
        }
        let _writing = self.is_regular.then(writing);
        self.file.write_all(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        if let Some(failure) = self.failure.take() {
            return Err(failure);
        }
        let mut pending = std::mem::take(&mut self.pending);
        let written = if pending.is_empty() { Ok(()) } else { self.write(&pending) };
        pending.clear();
        self.pending = pending;
        written
    }

    /// The most bytes to write at once.
    fn chunk(&self) -> usize {
        if self.is_regular { FILE_CHUNK } else { PIPE_ATOMIC }
    }

    fn append(&mut self, bytes: &[u8]) -> io::Result<()> {
        let chunk = self.chunk();
        let is_large = bytes.len() > chunk / 2;
        if is_large || self.pending.len() + bytes.len() > chunk || self.failure.is_some() {
            self.flush()?;
        }
        if is_large {
            return self.write(bytes);
        }
        self.pending.extend_from_slice(bytes);
        Ok(())
    }
}

/// Standard output, or the file of `-o`.
pub struct Output {
    stream: Arc<Mutex<Stream>>,
    /// `None` once it is committed.
    staged: Option<StagedFile>,
    cannot_write: String,
}

impl Output {
    /// Opens the output now, so that a bad path shows before any slow work.
    pub fn open(path: Option<&Path>) -> Result<Output> {
        let path = path.filter(|&path| !is_standard_stream(Some(path)));
        let cannot_write =
            format!("cannot write {}", path.map_or("to standard output".into(), name_of));
        let failed = |error: io::Error| Exit::io(&cannot_write, &error);
        let staged =
            path.map_or_else(StagedFile::standard_output, StagedFile::new).map_err(failed)?;
        if path.is_some() {
            *lock(&STAGED) = Some(staged.hidden_path().into());
        }
        let file = staged.file().try_clone().map_err(failed)?;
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
        Ok(Output { stream, staged: Some(staged), cannot_write })
    }

    pub fn colour(&self) -> bool {
        colour_on(&lock(&self.stream).file)
    }

    pub fn is_terminal(&self) -> bool {
        lock(&self.stream).is_terminal
    }

    /// Adds something that should stay whole, such as one board.
    pub fn append(&mut self, bytes: &[u8]) -> Result<()> {
        lock(&self.stream).append(bytes).map_err(|error| Exit::io(&self.cannot_write, &error))
    }

    /// Ends a complete result. Without this, a file of `-o` is left as it was.
    pub fn commit(mut self) -> Result<()> {
        let failed = |error: io::Error| Exit::io(&self.cannot_write, &error);
        lock(&self.stream).flush().map_err(failed)?;
        match self.staged.take() {
            Some(staged) => staged.commit().map_err(failed),
            None => Ok(()),
        }
    }

    /// Ends a complete result with `text`.
    pub fn finish(mut self, text: impl Display) -> Result<()> {
        self.append(text.to_string().as_bytes())?;
        self.commit()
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

/// An [`Output`] for a list of boards in one format.
pub struct BoardOutput {
    output: Output,
    renderer: Renderer,
    /// One board's text. It is kept to spare an allocation per board.
    text: Vec<u8>,
}

impl BoardOutput {
    pub fn new(output: Output, format: Format, problem: &Problem) -> Result<BoardOutput> {
        let renderer = Renderer::new(format, problem, output.colour())?;
        Ok(BoardOutput { output, renderer, text: vec![] })
    }

    /// Numbers the columns from 1.
    pub fn from_one(output: Output, format: Format, problem: &Problem) -> Result<BoardOutput> {
        let renderer = Renderer::from_one(format, problem, output.colour())?;
        Ok(BoardOutput { output, renderer, text: vec![] })
    }

    pub fn write(&mut self, board: &Solution) -> Result<()> {
        self.text.clear();
        self.renderer.board(board, &mut self.text)?;
        self.output.append(&self.text)
    }

    pub fn write_all(&mut self, boards: &[Solution]) -> Result<()> {
        boards.iter().try_for_each(|board| self.write(board))
    }

    /// Writes the solutions in `shard`. The outer error is the search's, and the inner the output's.
    pub fn list(
        &mut self,
        search: &Search,
        problem: &Problem,
        shard: Shard,
    ) -> crate::Result<Result<()>> {
        let piece_bytes = lock(&self.output.stream).chunk();
        let mut written = Ok(());
        self.renderer.list(search, problem, shard, piece_bytes, |boards| {
            written = self.output.append(boards);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        })?;
        Ok(written)
    }

    pub fn written(&self) -> u64 {
        self.renderer.boards()
    }

    /// Ends a complete list.
    pub fn finish(mut self) -> Result<()> {
        self.text.clear();
        self.renderer.finish(&mut self.text);
        self.output.append(&self.text)?;
        self.output.commit()
    }

    /// For something else in place of a list with no boards.
    pub fn into_output(self) -> Output {
        self.output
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
