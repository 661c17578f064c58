//! One run of a program, which leaves no process or file behind however it ends.

use super::Call;
use super::capture::Capture;
use super::confinement::{self, Excess, Watch};
use super::family::Family;
use super::pausing::{self, Clock};
use crate::runtime::{IoContext, printable, quoted};
use crate::{Error, Result, Stop};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::Arc;
use std::time::Duration;

/// A run is looked at again after a small fraction of its age, within these bounds.
const MIN_PAUSE: Duration = Duration::from_micros(200);
const MAX_PAUSE: Duration = Duration::from_millis(20);
/// After a program exits, its children have so long to end its output, as a `tee` has to.
const LINGERING: Duration = Duration::from_millis(250);
/// What a program said is looked for in this many bytes at one end of a stream.
const EXCERPT_BYTES: u64 = 4096;
/// A compiler may warn at length before its first error.
const OPENING_BYTES: u64 = 256 << 10;
/// CryptoMiniSat prints a long model after its statistics.
const STATISTICS_BYTES: u64 = 1 << 20;
/// A line of a stream is cut to this many characters.
const LINE_LENGTH: usize = 200;
/// How the name of each of our temporary folders begins.
pub(crate) const SCRATCH_PREFIX: &str = "nqueens-";
/// Words that mark a line as a complaint.
const ALARMS: [&str; 5] = ["error", "fail", "cannot", "could not", "invalid"];

/// How a run ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum End {
    Exited(ExitStatus),
    TimedOut,
    /// It wrote more than it may.
    Flooded,
    /// It was confined, and used more than it may.
    Exceeded(Excess),
}

/// A running program. Reading follows its reply as it grows, and dropping kills all its processes.
pub(crate) struct Process<'a> {
    child: Child,
    family: Family,
    watch: Option<Watch>,
    role: &'static str,
    name: String,
    files: Arc<Files>,
    /// Of standard output and standard error, until it has ended.
    captures: Vec<Capture>,
    /// Whether its command names the file `out`.
    has_out: bool,
    time_limit: Duration,
    most_bytes: u64,
    stop: &'a Stop,
    started: Clock,
    /// How it ended, and how long it had run.
    ended: Option<(End, Duration)>,
    reply: Option<File>,
}

/// The streams of a run. They are removed when this is dropped.
pub(crate) struct Files {
    stdin: PathBuf,
    pub(crate) stdout: PathBuf,
    pub(crate) stderr: PathBuf,
    pub(crate) out: PathBuf,
    _folder: tempfile::TempDir,
}

impl Files {
    fn new(call: Call) -> io::Result<Files> {
        let folder = scratch_folder()?;
        let [stdin, stdout, stderr, out] =
            ["stdin", "stdout", "stderr", "result"].map(|name| folder.path().join(name));
        let out = call.confinement.map_or(out, |confinement| confinement.result());
        Ok(Files { stdin, stdout, stderr, out, _folder: folder })
    }

    fn attach(&self, command: &mut Command, call: Call) -> io::Result<Vec<Capture>> {
        fs::write(&self.stdin, call.input)?;
        let (output, stdout) = Capture::start(&self.stdout, call.most_bytes)?;
        let (errors, stderr) = Capture::start(&self.stderr, call.most_bytes)?;
        command.stdin(File::open(&self.stdin)?).stdout(stdout).stderr(stderr);
        Ok(vec![output, errors])
    }
}

impl<'a> Process<'a> {
    /// `words` gives the command line for a path of the file `out`.
    pub(super) fn start(
        role: &'static str,
        words: impl FnOnce(&OsStr) -> Vec<OsString>,
        has_out: bool,
        call: Call,
        stop: &'a Stop,
    ) -> Result<Process<'a>> {
        let files = Files::new(call).context("cannot make a temporary folder")?;
        let words = words(files.out.as_os_str());
        let name = quoted(&words[0].to_string_lossy());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        let captures = files.attach(&mut command, call).context("cannot write a temporary file")?;
        let Call { time_limit, most_bytes, confinement, .. } = call;
        if let Some(confinement) = confinement {
            command.env_clear().envs(confinement.environment.iter().cloned());
            confinement::confine(&mut command, confinement, &files.stdin, call)
                .context(format_args!("cannot confine the {role}"))?;
        }
        command.envs(call.environment.iter().copied());
        if let Some(folder) = call.folder {
            command.current_dir(folder);
        }
        let started = Clock::start();
        let (child, family) = pausing::spawn(&mut command, confinement.is_some())
            .context(format!("cannot run the {role} {name}"))?;
        Ok(Process {
            watch: confinement.map(|it| Watch::new(child.id(), it, most_bytes)),
            child,
            family,
            role,
            name,
            files: Arc::new(files),
            captures,
            has_out,
            time_limit,
            most_bytes,
            stop,
            started,
            ended: None,
            reply: None,
        })
    }

    /// How long it ran, or has run so far.
    pub(crate) fn time(&self) -> Duration {
        self.ended.map_or_else(|| self.started.elapsed(), |(_, time)| time)
    }

    /// How it had ended when it was last looked at.
    pub(crate) fn end(&self) -> Option<End> {
        self.ended.map(|(end, _)| end)
    }

    /// The file that it has written its answer to. A link is none: we would follow it with our rights.
    pub(crate) fn answer(&self) -> Option<&Path> {
        let answer = if self.has_out { &self.files.out } else { &self.files.stdout };
        (answer.is_file() && !(self.watch.is_some() && answer.is_symlink())).then_some(answer)
    }

    pub(crate) fn wait(&mut self) -> Result<End> {
        loop {
            if let Some(end) = self.poll()? {
                return Ok(end);
            }
            self.pause();
        }
    }

    /// Gives it a moment to end by itself.
    pub(crate) fn linger(&mut self) {
        let since = Clock::start();
        while matches!(self.poll(), Ok(None)) && since.elapsed() < LINGERING {
            self.pause();
        }
    }

    pub(crate) fn files(&self) -> Arc<Files> {
        Arc::clone(&self.files)
    }

    fn poll(&mut self) -> Result<Option<End>> {
        self.stop.check()?;
        if self.ended.is_some() {
            return Ok(self.end());
        }
        let status =
            self.child.try_wait().context(format_args!("cannot wait for {}", self.name))?;
        let time = self.started.elapsed();
        let excess = self.watch.as_mut().filter(|_| status.is_none()).and_then(Watch::excess);
        if status.is_some() {
            self.await_closed_streams();
        } else if time <= self.time_limit && !self.has_flooded() && excess.is_none() {
            return Ok(None);
        }
        self.kill().context(format_args!("cannot keep what {} wrote", self.name))?;
        let end = match (excess.or_else(|| self.watch.as_ref()?.excess_of_files()), status) {
            _ if self.has_flooded() => End::Flooded,
            (Some(excess), _) => End::Exceeded(excess),
            (None, Some(status)) => End::Exited(status),
            (None, None) => End::TimedOut,
        };
        self.ended = Some((end, time));
        Ok(Some(end))
    }

    fn has_flooded(&self) -> bool {
        let Files { stdout, stderr, out, .. } = &*self.files;
        [stdout, stderr, out].iter().any(|file| length(file) > self.most_bytes)
    }

    fn await_closed_streams(&self) {
        let exited = Clock::start();
        while !self.captures.iter().all(Capture::is_closed) && exited.elapsed() < LINGERING {
            std::thread::sleep(MIN_PAUSE);
        }
    }

    fn pause(&self) {
        let pause = (self.started.elapsed() / 16).clamp(MIN_PAUSE, MAX_PAUSE);
        if await_exit(&self.child, pause).is_err() {
            std::thread::sleep(pause);
        }
    }

    /// Fails if some of what it wrote is lost, as on a full disk.
    fn kill(&mut self) -> io::Result<()> {
        pausing::kill(&self.family);
        // Each of these fails only if there is nothing left to end.
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.watch.iter().for_each(Watch::await_deaths);
        self.captures.drain(..).try_for_each(Capture::finish)
    }

    /// Whether a signal ended it, or a child of it: a shell then exits with 128 and the signal's number.
    pub(crate) fn has_crashed(&self) -> bool {
        let is_crash = |code: Option<i32>| code.is_none_or(|code| (129..160).contains(&code));
        matches!(self.end(), Some(End::Exited(status)) if is_crash(status.code()))
    }

    /// Refuses a run that was stopped or crashed, whatever its reply says.
    pub(crate) fn check(&self) -> Result<()> {
        self.stop.check()?;
        match self.end() {
            Some(End::TimedOut) => Err(Error::TimedOut),
            Some(End::Flooded) => Err(Error::incomplete(format!(
                "{} wrote more than {} MiB and gave no verdict",
                self.name,
                self.most_bytes >> 20
            ))),
            Some(End::Exceeded(excess)) => {
                Err(self.no_verdict(&format!("it was stopped for {excess}")))
            }
            Some(End::Exited(_)) if self.has_crashed() => Err(self.no_verdict("it crashed")),
            Some(End::Exited(_)) | None => Ok(()),
        }
    }

    /// The last lines of its standard error, fit to print.
    pub(crate) fn last_errors(&self) -> Vec<String> {
        last_lines(&self.files.stderr)
    }

    /// The last lines of its standard output, among which a solver has its statistics.
    pub(crate) fn last_output(&self) -> Vec<String> {
        let output = &self.files.stdout;
        lines_from(length(output).saturating_sub(STATISTICS_BYTES), STATISTICS_BYTES, output)
    }

    /// The first lines of its standard error, fit to print.
    pub(crate) fn first_errors(&self) -> Vec<String> {
        lines_from(0, OPENING_BYTES, &self.files.stderr)
    }

    /// The first lines of its standard output, fit to print.
    pub(crate) fn first_output(&self) -> Vec<String> {
        lines_from(0, EXCERPT_BYTES, &self.files.stdout)
    }

    /// The line of its standard error, or else of its output, that best says what went wrong.
    pub(crate) fn complaint(&self) -> Option<String> {
        let errors = self.last_errors();
        let output = last_lines(&self.files.stdout);
        let is_alarming = |line: &&String| ALARMS.iter().any(|it| line.to_lowercase().contains(it));
        let is_remark =
            |line: &&String| line.len() > 2 && !matches!(line.get(..2), Some("s " | "v "));
        let alarm = errors.iter().chain(&output).find(is_alarming);
        let remark = errors.iter().find(is_remark).or(output.iter().rfind(is_remark));
        alarm.or(remark).map(|line| format!("`{}`", line.trim()))
    }

    pub(crate) fn no_verdict(&self, why: &str) -> Error {
        let Process { role, name, .. } = self;
        let said = self.complaint().map_or(String::new(), |line| format!(" and said {line}"));
        let ended = match self.end() {
            Some(End::Exited(status)) => format!("ended with {status}"),
            _ => "was still running".into(),
        };
        Error::incomplete(format!("the {role} gave no verdict: {why} ({name} {ended}{said})"))
    }
}

/// The reply is the file `out` if the program writes to it, and otherwise its standard output.
/// After a failure, [`Process::check`] says why.
impl Read for Process<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            // Polled before reading, so that nothing written before the end is missed.
            let has_exited = match self.poll() {
                Ok(None) => false,
                Ok(Some(End::Exited(_))) => true,
                Ok(Some(_)) => return Err(io::Error::other("the run was given up")),
                Err(error) => return Err(io::Error::other(error)),
            };
            if self.reply.is_none() && length(&self.files.out) > 0 {
                self.reply = Some(File::open(&self.files.out)?);
            } else if self.reply.is_none() && (has_exited || !self.has_out) {
                self.reply = Some(File::open(&self.files.stdout)?);
            }
            let length = self.reply.as_mut().map_or(Ok(0), |reply| reply.read(buffer))?;
            if length > 0 || has_exited {
                return Ok(length);
            }
            self.pause();
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        if self.ended.is_none() {
            let _nothing_is_read_any_more = self.kill();
        }
    }
}

/// Waits for `pause`, or until `child` exits.
#[cfg(target_os = "linux")]
fn await_exit(child: &Child, pause: Duration) -> io::Result<()> {
    use rustix::event::{PollFd, PollFlags, poll};
    use rustix::process::{Pid, PidfdFlags, pidfd_open};
    let child = pidfd_open(Pid::from_child(child), PidfdFlags::empty())?;
    let pause = pause.try_into().map_err(io::Error::other)?;
    poll(&mut [PollFd::new(&child, PollFlags::IN)], Some(&pause))?;
    Ok(())
}

#[cfg(not(target_os = "linux"))]
fn await_exit(_child: &Child, _pause: Duration) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}

/// A temporary folder, which is removed when it is dropped.
pub(crate) fn scratch_folder() -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix(SCRATCH_PREFIX).tempdir()
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn last_lines(path: &Path) -> Vec<String> {
    lines_from(length(path).saturating_sub(EXCERPT_BYTES), EXCERPT_BYTES, path)
}

/// Some lines of a file that are not blank, from the byte `start` on. None if it cannot be read.
fn lines_from(start: u64, most_bytes: u64, path: &Path) -> Vec<String> {
    let mut bytes = Vec::new();
    let _optional = File::open(path).and_then(|mut file| {
        file.seek(io::SeekFrom::Start(start))?;
        file.take(most_bytes).read_to_end(&mut bytes)
    });
    let fit_to_print = |line: &str| {
        let uncoloured = anstream::adapter::strip_str(line).to_string().replace('\t', "    ");
        printable(&uncoloured.trim_end().chars().take(LINE_LENGTH).collect::<String>())
    };
    let text = String::from_utf8_lossy(&bytes);
    text.split(['\n', '\r']).map(fit_to_print).filter(|line| !line.is_empty()).collect()
}
