//! Runs a solver's command, and leaves no process or file behind however that ends.

use crate::error::{IoContext, quoted};
use crate::{Error, Result, Stop, limits};
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

/// Without a time limit from the caller, one run may take this long.
const PATIENCE: Duration = Duration::from_secs(600);
/// These write their model only to a result file, named by their second argument.
const RESULT_FILE_SOLVERS: [&str; 2] = ["minisat", "glucose"];
const FILES: [&str; 3] = ["result", "stdout", "stderr"];

pub(super) struct Program {
    words: Vec<String>,
    folder: tempfile::TempDir,
}

pub(super) struct Run {
    pub(super) reply: File,
    /// The program, how it ended and what it complained of.
    account: String,
}

impl Run {
    pub(super) fn no_verdict(&self, why: &str) -> Error {
        Error::Incomplete(format!("the solver gave no verdict: {why} ({})", self.account))
    }
}

impl Program {
    pub(super) fn new(command: &str) -> Result<Program> {
        let words = shlex::split(command).filter(|words| !words.is_empty());
        let mut words = words.ok_or_else(|| {
            Error::Input(format!(
                "the solver command {} is empty or has an unclosed quote",
                quoted(command)
            ))
        })?;
        if !command.contains("{cnf}") {
            let name = Path::new(&words[0]).file_name().unwrap_or_default().to_string_lossy();
            let wants_result = RESULT_FILE_SOLVERS.iter().any(|solver| name.starts_with(solver));
            match words.iter().position(|word| word == "{out}").filter(|_| wants_result) {
                Some(at) => words.insert(at, "{cnf}".into()),
                None => words.push("{cnf}".into()),
            }
            if wants_result && !command.contains("{out}") {
                words.push("{out}".into());
            }
        }
        let folder = tempfile::Builder::new()
            .prefix("nqueens-")
            .tempdir()
            .context("cannot make a temporary folder")?;
        Ok(Program { words, folder })
    }

    pub(super) fn formula_path(&self) -> PathBuf {
        self.folder.path().join("formula.cnf")
    }

    pub(super) fn run(&self, stop: &Stop) -> Result<Run> {
        let name = quoted(&self.words[0]);
        let paths = FILES.map(|file| self.folder.path().join(file));
        let [result, stdout, stderr] = &paths;
        // Files and not pipes, which a solver's own children could hold open.
        let create = |path: &Path| File::create(path).context("cannot write a temporary file");
        let _absent_before_the_first_run = fs::remove_file(result);
        let fill = |word: &String| {
            OsString::from(
                word.replace("{cnf}", &self.formula_path().to_string_lossy())
                    .replace("{out}", &result.to_string_lossy()),
            )
        };
        let mut command = Command::new(&self.words[0]);
        command
            .args(self.words[1..].iter().map(fill))
            .stdin(Stdio::null())
            .stdout(create(stdout)?)
            .stderr(create(stderr)?);
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let status = Running(command.spawn().context(format!("cannot run the solver {name}"))?)
            .wait(stop, &paths)?;
        let mut complaint = String::new();
        let _optional =
            File::open(stderr).and_then(|file| file.take(200).read_to_string(&mut complaint));
        let complaint = complaint
            .lines()
            .next()
            .map(|line| format!(" and said {}", quoted(line)))
            .unwrap_or_default();
        let reply = File::open(if length(result) > 0 { result } else { stdout })
            .context("cannot read the solver's reply")?;
        let run = Run { reply, account: format!("{name} ended with {status}{complaint}") };
        if status.code().is_none() { Err(run.no_verdict("it crashed")) } else { Ok(run) }
    }
}

fn length(path: &Path) -> u64 {
    fs::metadata(path).map_or(0, |metadata| metadata.len())
}

/// Kills the solver's process group when dropped.
struct Running(Child);

impl Running {
    fn wait(mut self, stop: &Stop, outputs: &[PathBuf]) -> Result<ExitStatus> {
        let started = Instant::now();
        loop {
            if let Some(status) = self.0.try_wait().context("cannot wait for the solver")? {
                return Ok(status);
            }
            stop.check()?;
            if started.elapsed() > PATIENCE && !stop.has_deadline() {
                return Err(Error::Incomplete(format!(
                    "the solver gave no verdict in {} s; set another limit with --timeout",
                    PATIENCE.as_secs()
                )));
            }
            if outputs.iter().any(|path| length(path) > limits::INPUT_BYTES) {
                return Err(Error::Incomplete(format!(
                    "the solver wrote more than {} MiB and gave no verdict",
                    limits::INPUT_BYTES >> 20
                )));
            }
            std::thread::sleep(
                (started.elapsed() / 8)
                    .clamp(Duration::from_micros(200), Duration::from_millis(20)),
            );
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        // Each of these fails only if there is nothing left to end.
        #[cfg(unix)]
        let _ = rustix::process::kill_process_group(
            rustix::process::Pid::from_child(&self.0),
            rustix::process::Signal::KILL,
        );
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
