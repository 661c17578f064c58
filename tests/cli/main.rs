//! Tests of the `nqueens` binary, a module for each topic.

mod audit;
mod auto;
mod certify;
mod check;
#[cfg(target_os = "linux")]
mod cluster;
mod compare;
mod confinement;
mod corpus;
mod decode;
mod downloads;
mod experiments;
mod export;
mod external;
#[cfg(unix)]
mod flags;
mod formulas;
mod input;
mod journal;
#[cfg(unix)]
mod languages;
mod large;
mod layers;
mod least;
mod library;
#[cfg(target_os = "linux")]
mod limits;
mod listing;
mod manual;
#[cfg(unix)]
mod marking;
mod opb;
#[cfg(target_os = "linux")]
mod output;
#[cfg(unix)]
mod resume;
#[cfg(target_os = "linux")]
mod safety;
mod solve;
mod trace;
mod veripb;

use assert_cmd::Command;

/// How a run ended.
#[derive(Debug)]
struct Ran {
    status: i32,
    out: String,
    err: String,
}

impl From<std::process::Output> for Ran {
    fn from(output: std::process::Output) -> Ran {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Ran {
            status: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        }
    }
}

const BINARY: &str = env!("CARGO_BIN_EXE_nqueens");

/// Runs a command line, split as a shell would, with `input` as its standard input.
fn run_with(line: &str, input: impl Into<Vec<u8>>) -> Ran {
    let mut command = Command::new(BINARY);
    let output = command.args(shlex::split(line).unwrap()).write_stdin(input).output().unwrap();
    output.into()
}

fn run(line: &str) -> Ran {
    run_with(line, "")
}

/// The standard output of a run that must succeed.
#[track_caller]
fn ok(line: &str) -> String {
    let ran = run(line);
    assert_eq!(ran.status, 0, "{line}: {}", ran.err);
    ran.out
}

/// Runs a bash script in `folder`, with the binary on the path as `nqueens`.
fn shell(folder: &std::path::Path, script: &str) -> Ran {
    let bin = std::path::Path::new(BINARY).parent().unwrap();
    let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap_or_default());
    let output = Command::new("bash")
        .args(["-c", script])
        .current_dir(folder)
        .env("PATH", path)
        .output()
        .unwrap();
    output.into()
}
