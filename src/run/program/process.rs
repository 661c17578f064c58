//! One run of a program, which leaves no process or file behind however it ends.

use super::Call;
use super::capture::Capture;
use super::family::Family;
use super::pausing::{self, Clock};
use crate::run::{IoContext, printable, quoted};
use crate::{Error, Result, Stop};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::time::Duration;

/// A run is looked at again after a small fraction of its age, within these bounds.
const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
const LONGEST_PAUSE: Duration = Duration::from_millis(20);
/// After a program exits, its children have so long to end its output, as a `tee` has to.
const LINGERING: Duration = Duration::from_millis(250);
/// What a program said is looked for in so many bytes at one end of a stream.
const EXCERPT_BYTES: u64 = 4096;
/// A line of that is cut to so many characters.
const LINE_LENGTH: usize = 200;
/// Words that mark a line as a complaint.
const ALARMS: [&str; 5] = ["error", "fail", "cannot", "could not", "invalid"];

/// How a run ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum End {
    Exited(ExitStatus),
    TimedOut,
    /// It wrote more than it may.
    Flooded,
}

/// A running program. Reading follows its reply as it grows, and dropping kills all its processes.
pub(crate) struct Process<'a> {
    child: Child,
    family: Family,
    role: &'static str,
    name: String,
    files: Files,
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

struct Files {
    stdin: PathBuf,
    stdout: PathBuf,
    stderr: PathBuf,
    out: PathBuf,
    folder: tempfile::TempDir,
}

impl Files {
    fn new() -> io::Result<Files> {
        let folder = scratch_folder()?;
        let [stdin, stdout, stderr, out] =
            ["stdin", "stdout", "stderr", "result"].map(|name| folder.path().join(name));
        Ok(Files { stdin, stdout, stderr, out, folder })
    }

    fn attach(&self, command: &mut Command, call: Call) -> io::Result<Vec<Capture>> {
        fs::write(&self.stdin, call.input)?;
        let (output, stdout) = Capture::start(&self.stdout, call.most_bytes)?;
        let (errors, stderr) = Capture::start(&self.stderr, call.most_bytes)?;
        command.stdin(File::open(&self.stdin)?).stdout(stdout).stderr(stderr);
        command.envs(call.environment.iter().copied());
        if call.is_in_own_folder {
            let own = self.folder.path().join("current");
            fs::create_dir(&own)?;
            command.current_dir(own);
        }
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
        let files = Files::new().context("cannot make a temporary folder")?;
        let words = words(files.out.as_os_str());
        let name = quoted(&words[0].to_string_lossy());
        let mut command = Command::new(&words[0]);
        command.args(&words[1..]);
        let captures = files.attach(&mut command, call).context("cannot write a temporary file")?;
        let started = Clock::start();
        let (child, family) =
            pausing::spawn(&mut command).context(format!("cannot run the {role} {name}"))?;
        let Call { time_limit, most_bytes, .. } = call;
        Ok(Process {
            child,
            family,
            role,
            name,
            files,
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

    /// The file that it was to write its answer to, which may not exist.
    pub(crate) fn answer(&self) -> &Path {
        if self.has_out { &self.files.out } else { &self.files.stdout }
    }

    pub(crate) fn wait(&mut self) -> Result<End> {
        loop {
            if let Some(end) = self.poll()? {
                return Ok(end);
            }
            self.pause();
        }
    }

    fn poll(&mut self) -> Result<Option<End>> {
        self.stop.check()?;
        if self.ended.is_some() {
            return Ok(self.end());
        }
        let status =
            self.child.try_wait().context(format_args!("cannot wait for {}", self.name))?;
        let time = self.started.elapsed();
        if status.is_some() {
            self.await_closed_streams();
        } else if time <= self.time_limit && !self.has_flooded() {
            return Ok(None);
        }
        self.kill().context(format_args!("cannot keep what {} wrote", self.name))?;
        let end = match status {
            _ if self.has_flooded() => End::Flooded,
            Some(status) => End::Exited(status),
            None => End::TimedOut,
        };
        self.ended = Some((end, time));
        Ok(Some(end))
    }

    fn has_flooded(&self) -> bool {
        let Files { stdout, stderr, out, .. } = &self.files;
        [stdout, stderr, out].iter().any(|file| length(file) > self.most_bytes)
    }

    fn await_closed_streams(&self) {
        let exited = Clock::start();
        while !self.captures.iter().all(Capture::is_closed) && exited.elapsed() < LINGERING {
            std::thread::sleep(SHORTEST_PAUSE);
        }
    }

    fn pause(&self) {
        std::thread::sleep((self.started.elapsed() / 16).clamp(SHORTEST_PAUSE, LONGEST_PAUSE));
    }

    /// Fails if some of what it wrote is lost, as on a full disk.
    fn kill(&mut self) -> io::Result<()> {
        pausing::kill(&self.family);
        // Each of these fails only if there is nothing left to end.
        let _ = self.child.kill();
        let _ = self.child.wait();
        self.captures.drain(..).try_for_each(Capture::finish)
    }

    /// Refuses a run that was stopped or crashed, whatever its reply says.
    pub(crate) fn check(&self) -> Result<()> {
        self.stop.check()?;
        match self.end() {
            Some(End::TimedOut) => Err(Error::TimedOut),
            Some(End::Flooded) => Err(Error::Incomplete(format!(
                "{} wrote more than {} MiB and gave no verdict",
                self.name,
                self.most_bytes >> 20
            ))),
            Some(End::Exited(status)) if status.code().is_none() => {
                Err(self.no_verdict("it crashed"))
            }
            Some(End::Exited(_)) | None => Ok(()),
        }
    }

    /// The last lines of its standard error, fit to print.
    pub(crate) fn last_errors(&self) -> Vec<String> {
        last_lines(&self.files.stderr)
    }

    /// The first lines of its standard error, fit to print.
    pub(crate) fn first_errors(&self) -> Vec<String> {
        lines_from(0, &self.files.stderr)
    }

    /// The same of its standard output.
    pub(crate) fn first_output(&self) -> Vec<String> {
        lines_from(0, &self.files.stdout)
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
        Error::Incomplete(format!("the {role} gave no verdict: {why} ({name} {ended}{said})"))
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

/// A temporary folder, which is removed when it is dropped.
pub(crate) fn scratch_folder() -> io::Result<tempfile::TempDir> {
    tempfile::Builder::new().prefix("nqueens-").tempdir()
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

fn last_lines(path: &Path) -> Vec<String> {
    lines_from(length(path).saturating_sub(EXCERPT_BYTES), path)
}

/// Some lines of a file that are not blank, from the byte `start` on. None if it cannot be read.
fn lines_from(start: u64, path: &Path) -> Vec<String> {
    let mut bytes = Vec::new();
    let _optional = File::open(path).and_then(|mut file| {
        file.seek(io::SeekFrom::Start(start))?;
        file.take(EXCERPT_BYTES).read_to_end(&mut bytes)
    });
    let fit_to_print = |line: &str| {
        let uncoloured = anstream::adapter::strip_str(line).to_string().replace('\t', "    ");
        printable(&uncoloured.trim_end().chars().take(LINE_LENGTH).collect::<String>())
    };
    let text = String::from_utf8_lossy(&bytes);
    text.split(['\n', '\r']).map(fit_to_print).filter(|line| !line.is_empty()).collect()
}
