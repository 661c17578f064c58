//! Runs another program's command, and leaves no process or file behind however that ends.

use crate::run::{IoContext, limits, printable, quoted};
use crate::{Error, Remedy, Result, Stop};
use std::fs::{self, File};
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// Without a time limit from the caller, one run may take this long.
pub(crate) const PATIENCE: Duration = Duration::from_secs(600);
/// These write their model only to a result file, named by their second argument.
const RESULT_FILE_SOLVERS: [&str; 2] = ["minisat", "glucose"];
/// A run is looked at after a small fraction of its age, within these bounds.
const POLL: [Duration; 2] = [Duration::from_micros(200), Duration::from_millis(20)];

/// A complaint is looked for in so many bytes at the end of a stream, and cut to so many characters.
const TAIL: u64 = 4096;
const COMPLAINT: usize = 200;
const ALARMS: [&str; 5] = ["error", "fail", "cannot", "could not", "invalid"];

pub(crate) struct Program {
    /// What messages call it.
    role: &'static str,
    words: Vec<String>,
    folder: tempfile::TempDir,
    first_started: std::cell::OnceCell<Instant>,
}

/// Splits a command as a shell would, except that a backslash in a path stays.
fn split(command: &str) -> Result<Vec<String>> {
    let (mut kept, mut single_quoted, mut double_quoted) = (String::new(), false, false);
    let mut characters = command.chars().peekable();
    while let Some(c) = characters.next() {
        kept.push(c);
        match c {
            '\'' if !double_quoted => single_quoted ^= true,
            '"' if !single_quoted => double_quoted ^= true,
            // Only a space or a quote needs escaping.
            '\\' if !single_quoted => {
                kept.push(characters.next_if(|next| " \"'".contains(*next)).unwrap_or('\\'))
            }
            _ => {}
        }
    }
    shlex::split(&kept).filter(|words| !words.is_empty()).ok_or_else(|| {
        Error::Input(format!("the command {} is empty or has an unclosed quote", quoted(command)))
    })
}

impl Program {
    /// A solver, which gets its formula's file as `{cnf}` and may write to `{out}`.
    pub(crate) fn solver(command: &str) -> Result<Program> {
        let mut words = split(command)?;
        if !command.contains("{cnf}") {
            let name = words[0].rsplit(['/', '\\']).next().unwrap_or_default();
            let wants_result = RESULT_FILE_SOLVERS.iter().any(|solver| name.starts_with(solver));
            match words.iter().position(|word| word == "{out}").filter(|_| wants_result) {
                Some(at) => words.insert(at, "{cnf}".into()),
                None => words.push("{cnf}".into()),
            }
            if wants_result && !command.contains("{out}") {
                words.push("{out}".into());
            }
        }
        Program::new("solver", words)
    }

    /// A checker, which gets each of `files` in place of its placeholder, or else at its end.
    pub(crate) fn on_files(command: &str, files: [(&str, &Path); 2]) -> Result<Program> {
        let mut words = split(command)?;
        for (placeholder, path) in files {
            if !command.contains(placeholder) {
                words.push(placeholder.into());
            }
            let path = std::path::absolute(path).context("cannot find the current folder")?;
            words
                .iter_mut()
                .for_each(|word| *word = word.replace(placeholder, &path.to_string_lossy()));
        }
        Program::new("checker", words)
    }

    fn new(role: &'static str, words: Vec<String>) -> Result<Program> {
        let folder = tempfile::Builder::new().prefix("nqueens-").tempdir();
        Ok(Program {
            role,
            words,
            first_started: Default::default(),
            folder: folder.context("cannot make a temporary folder")?,
        })
    }

    pub(crate) fn first_started(&self) -> Option<Instant> {
        self.first_started.get().copied()
    }

    pub(super) fn formula_path(&self) -> PathBuf {
        self.folder.path().join("formula.cnf")
    }

    pub(crate) fn start<'a>(&self, stop: &'a Stop) -> Result<Process<'a>> {
        let name = quoted(&self.words[0]);
        let paths = ["result", "stdout", "stderr"].map(|file| self.folder.path().join(file));
        let [result, stdout, stderr] = &paths;
        // Files and not pipes, which a program's own children could hold open.
        let create = |path: &Path| File::create(path).context("cannot write a temporary file");
        let _absent_before_the_first_run = fs::remove_file(result);
        let fill = |word: &String| {
            word.replace("{cnf}", &self.formula_path().to_string_lossy())
                .replace("{out}", &result.to_string_lossy())
        };
        let mut command = Command::new(&self.words[0]);
        command.args(self.words[1..].iter().map(fill));
        command.stdin(Stdio::null()).stdout(create(stdout)?).stderr(create(stderr)?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        self.first_started.get_or_init(Instant::now);
        Ok(Process {
            child: command.spawn().context(format!("cannot run the {} {name}", self.role))?,
            has_result_file: self.words.iter().any(|word| word.contains("{out}")),
            role: self.role,
            name,
            paths,
            stop,
            started: Instant::now(),
            reply: None,
            ended: None,
        })
    }
}

/// The end of a file, or nothing if it cannot be read.
fn tail(path: &Path) -> String {
    let mut bytes = Vec::new();
    let _optional = File::open(path).and_then(|mut file| {
        file.seek(io::SeekFrom::Start(length(path).saturating_sub(TAIL)))?;
        file.take(TAIL).read_to_end(&mut bytes)
    });
    crate::read::text::plain(&bytes)
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// A running program. Reading follows its reply as it grows, and dropping kills its process group.
pub(crate) struct Process<'a> {
    child: Child,
    role: &'static str,
    name: String,
    /// Its result file, standard output and standard error.
    paths: [PathBuf; 3],
    has_result_file: bool,
    stop: &'a Stop,
    started: Instant,
    reply: Option<File>,
    /// Its status, or why it was given up.
    ended: Option<Result<ExitStatus>>,
}

impl Process<'_> {
    /// Refuses a run that was given up or crashed, whatever its reply says.
    pub(crate) fn check(&mut self) -> Result<()> {
        match self.ended.take_if(|ended| ended.is_err()) {
            Some(given_up) => given_up.map(drop),
            None if matches!(self.ended, Some(Ok(status)) if status.code().is_none()) => {
                Err(self.no_verdict("it crashed"))
            }
            None => Ok(()),
        }
    }

    /// The line of its standard error, or else of its output, that best says what went wrong.
    pub(crate) fn complaint(&self) -> Option<String> {
        let [_, stdout, stderr] = &self.paths;
        let said = [tail(stderr), tail(stdout)];
        let lines = || said.iter().flat_map(|text| text.lines()).map(str::trim);
        let is_alarming = |line: &&str| ALARMS.iter().any(|it| line.to_lowercase().contains(it));
        let is_remark = |line: &&str| line.len() > 2 && !matches!(line.get(..2), Some("s " | "v "));
        let line = lines().find(is_alarming).or_else(|| said[0].lines().find(is_remark));
        let line = line.or_else(|| said[1].lines().rfind(is_remark))?;
        Some(format!("`{}`", printable(&line.trim().chars().take(COMPLAINT).collect::<String>())))
    }

    pub(crate) fn no_verdict(&self, why: &str) -> Error {
        let said = self.complaint().map(|line| format!(" and said {line}"));
        let ended = match &self.ended {
            Some(Ok(status)) => format!("ended with {status}"),
            _ => "was still running".into(),
        };
        Error::Incomplete(format!(
            "the {} gave no verdict: {why} ({} {ended}{})",
            self.role,
            self.name,
            said.unwrap_or_default()
        ))
    }

    fn poll(&mut self) -> Result<Option<ExitStatus>> {
        self.stop.check()?;
        if self.started.elapsed() > PATIENCE && !self.stop.has_deadline() {
            let seconds = PATIENCE.as_secs();
            return Err(Error::Incomplete(format!(
                "{} gave no verdict in {seconds} s; {}",
                self.name,
                Remedy::LongerTime
            )));
        }
        if self.paths.iter().any(|path| length(path) > limits::INPUT_BYTES) {
            let most = limits::INPUT_BYTES >> 20;
            return Err(Error::Incomplete(format!(
                "{} wrote more than {most} MiB and gave no verdict",
                self.name
            )));
        }
        self.child.try_wait().context("cannot wait for the solver")
    }
}

impl Read for Process<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            // Polled before reading, so that nothing written before the end is missed.
            if self.ended.is_none() {
                self.ended = self.poll().transpose();
            }
            let [result, stdout, _] = &self.paths;
            if matches!(self.ended, Some(Err(_))) {
                return Err(io::Error::other("the run was given up"));
            } else if self.reply.is_none() && length(result) > 0 {
                self.reply = Some(File::open(result)?);
            } else if self.reply.is_none() && (self.ended.is_some() || !self.has_result_file) {
                self.reply = Some(File::open(stdout)?);
            }
            let length = self.reply.as_mut().map_or(Ok(0), |reply| reply.read(buffer))?;
            if length > 0 || self.ended.is_some() {
                return Ok(length);
            }
            std::thread::sleep((self.started.elapsed() / 16).clamp(POLL[0], POLL[1]));
        }
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.child),
            rustix::process::Signal::KILL,
        );
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        for (command, words) in [
            (r"C:\tools\kissat.exe -q", [r"C:\tools\kissat.exe", "-q"]),
            (
                r#""C:\My tools\new.exe" '\\server\share'"#,
                [r"C:\My tools\new.exe", r"\\server\share"],
            ),
            (r"\\server\z3.exe my\ file", [r"\\server\z3.exe", "my file"]),
        ] {
            assert_eq!(super::split(command).unwrap(), words);
        }
    }
}
