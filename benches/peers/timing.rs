//! Runs shell commands in a scratch folder and times them.

use std::ops::AddAssign;
use std::process::{Command, Stdio};
use std::{env, fs, path::Path, time::Instant};

/// A slower command is not repeated: its noise is small against its time.
const REPEAT_BELOW_SECONDS: f64 = 10.0;

pub struct Bench {
    folder: tempfile::TempDir,
    runs: usize,
}

#[derive(Clone, Copy, Default)]
pub struct Timing {
    pub seconds: f64,
    pub megabytes: f64,
}

/// One job after another.
impl AddAssign for Timing {
    fn add_assign(&mut self, next: Timing) {
        self.seconds += next.seconds;
        self.megabytes = self.megabytes.max(next.megabytes);
    }
}

impl Bench {
    pub fn new() -> Bench {
        let runs = env::var("NQUEENS_BENCH_RUNS").map_or(3, |runs| runs.parse().unwrap());
        Bench { folder: tempfile::tempdir().unwrap(), runs }
    }

    /// Runs `script` and returns its output. `$SELF` is this program and `$HERE` its
    /// source folder. `$NQUEENS_RELEASE` is the binary of an earlier release.
    pub fn run(&self, script: &str) -> String {
        let bin = Path::new(env!("CARGO_BIN_EXE_nqueens")).parent().unwrap();
        let output = Command::new("/usr/bin/time")
            .args(["-q", "-f", "%M", "-o", "peak", "sh", "-c", script])
            .env("PATH", format!("{}:{}", bin.display(), env::var("PATH").unwrap()))
            .env("SELF", env::current_exe().unwrap())
            .env("HERE", concat!(env!("CARGO_MANIFEST_DIR"), "/benches/peers"))
            .current_dir(&self.folder)
            .stdin(Stdio::null())
            .output()
            .expect("the benchmark needs GNU time");
        // Solvers answer with 10, 20 and 30, and `timeout` with 124.
        assert!(
            matches!(output.status.code(), Some(0 | 10 | 20 | 30 | 124)),
            "{script}: {output:?}"
        );
        String::from_utf8_lossy(&output.stdout).into_owned()
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.folder.path().join(name), text).unwrap();
    }

    /// The median run of each script. They take turns, and each must print `expected`.
    pub fn time<const N: usize>(&self, scripts: [&str; N], expected: &str) -> [Timing; N] {
        let mut samples: [Vec<Timing>; N] = std::array::from_fn(|_| vec![]);
        for _ in 0..self.runs {
            for (script, samples) in scripts.iter().zip(&mut samples) {
                if samples.first().is_none_or(|first| first.seconds < REPEAT_BELOW_SECONDS) {
                    samples.push(self.once(script, expected));
                }
            }
        }
        samples.map(|mut samples| {
            samples.sort_by(|a, b| a.seconds.total_cmp(&b.seconds));
            samples[samples.len() / 2]
        })
    }

    pub fn once(&self, script: &str, expected: &str) -> Timing {
        // Freeing the pages of a long list is no part of writing the next.
        let _may_not_exist = fs::remove_file(self.folder.path().join("list"));
        let started = Instant::now();
        let output = self.run(script);
        let seconds = started.elapsed().as_secs_f64();
        assert!(output.contains(expected), "{script} did not print {expected}: {output}");
        let kilobytes: f64 =
            fs::read_to_string(self.folder.path().join("peak")).unwrap().trim().parse().unwrap();
        Timing { seconds, megabytes: kilobytes / 1024.0 }
    }
}

pub fn report(work: &str, ours: Timing, peer: &str, theirs: Timing) {
    let ratio = theirs.seconds / ours.seconds;
    println!(
        "| {work} | {:.3} s, {:.0} MB | {peer} | {:.3} s | {ratio:.2}x |",
        ours.seconds, ours.megabytes, theirs.seconds
    );
}
