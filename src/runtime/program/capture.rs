//! Keeps what a program writes to a stream in a file, so that it takes none of our memory.
//!
//! The program is given a pipe, and a thread copies from that. If it were given the file itself, a
//! program that opens `/dev/stdout` again would truncate it, and a child that outlives the run
//! could go on filling the disk.

use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::thread::JoinHandle;

/// What a pipe holds on Linux.
const CHUNK_BYTES: usize = 1 << 16;

pub(super) struct Capture {
    copier: JoinHandle<io::Result<()>>,
    /// Closing this tells the copier that the run is over.
    running: PipeWriter,
}

impl Capture {
    /// Copies into `path` until that has more than `most_bytes`. Gives the program's end too.
    pub(super) fn start(path: &Path, most_bytes: u64) -> io::Result<(Capture, Stdio)> {
        let file = File::create(path)?;
        let (stream, programs_end) = io::pipe()?;
        let (run, running) = io::pipe()?;
        let copy_all = move || copy(stream.take(most_bytes.saturating_add(1)), file, &run);
        let copier = std::thread::Builder::new().spawn(copy_all)?;
        Ok((Capture { copier, running }, programs_end.into()))
    }

    /// Whether nobody can write to the stream any more.
    pub(super) fn is_closed(&self) -> bool {
        self.copier.is_finished()
    }

    /// Keeps what has been written so far, and closes the pipe on whoever still has it.
    pub(super) fn finish(self) -> io::Result<()> {
        drop(self.running);
        // Elsewhere the copier cannot be woken, and ends only with the pipe's last writer.
        if cfg!(not(unix)) && !self.copier.is_finished() {
            return Ok(());
        }
        self.copier.join().unwrap_or_else(|_| Err(io::Error::other("the copying thread panicked")))
    }
}

fn copy(mut stream: io::Take<PipeReader>, mut file: File, run: &PipeReader) -> io::Result<()> {
    let mut chunk = vec![0; CHUNK_BYTES];
    while stream.limit() > 0 {
        if let Some(waiting) = await_bytes_or_end(stream.get_ref(), run)? {
            return io::copy(&mut stream.take(waiting), &mut file).map(drop);
        }
        match stream.read(&mut chunk)? {
            0 => break,
            length => file.write_all(&chunk[..length])?,
        }
    }
    Ok(())
}

/// Waits until `stream` can be read. If the `run` is over, gives the bytes that are still in it.
#[cfg(unix)]
fn await_bytes_or_end(stream: &PipeReader, run: &PipeReader) -> io::Result<Option<u64>> {
    use rustix::event::{PollFd, PollFlags, poll};
    let mut watched = [PollFd::new(stream, PollFlags::IN), PollFd::new(run, PollFlags::IN)];
    rustix::io::retry_on_intr(|| poll(&mut watched, None))?;
    let is_over = !watched[1].revents().is_empty();
    Ok(is_over.then(|| rustix::io::ioctl_fionread(stream)).transpose()?)
}

#[cfg(not(unix))]
fn await_bytes_or_end(_stream: &PipeReader, _run: &PipeReader) -> io::Result<Option<u64>> {
    Ok(None)
}
