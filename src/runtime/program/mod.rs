//! The one way to run other programs: solvers, proof checkers and submissions.
//!
//! No shell is involved. A command is split into words once, and placeholders such as `{cnf}` are
//! then replaced within each word, so a file's name stays one argument whatever it contains.

mod capture;
pub(crate) mod confinement;
mod family;
pub(crate) mod pausing;
mod process;

use super::{limits, quoted};
use crate::{Error, Result, Stop};
use confinement::Confinement;
pub(crate) use process::{End, Files, Process, SCRATCH_PREFIX, scratch_folder};
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;

/// Stands for a file that the program may write its answer to.
pub(crate) const OUT: &str = "{out}";

#[derive(Clone, Debug)]
pub(crate) struct Program {
    /// What messages call it.
    role: &'static str,
    /// Never empty.
    pub(crate) words: Vec<String>,
}

/// What one run of a program is given, and what it is allowed.
#[derive(Clone, Copy)]
pub(crate) struct Call<'a> {
    /// Each placeholder but [`OUT`], with what it stands for.
    pub(crate) values: &'a [(&'a str, &'a OsStr)],
    /// Its standard input.
    pub(crate) input: &'a str,
    pub(crate) time_limit: Duration,
    /// The most that it may write to each of its streams, and to [`OUT`].
    pub(crate) most_bytes: u64,
    /// Variables to add to its environment.
    pub(crate) environment: &'a [(&'a str, &'a str)],
    /// Where it runs, if not in the current folder.
    pub(crate) folder: Option<&'a Path>,
    pub(crate) confinement: Option<&'a Confinement<'a>>,
}

impl<'a> Call<'a> {
    /// With no input and no time limit.
    pub(crate) fn new(values: &'a [(&'a str, &'a OsStr)]) -> Call<'a> {
        Call {
            values,
            input: "",
            time_limit: Duration::MAX,
            most_bytes: limits::INPUT_BYTES,
            environment: &[],
            folder: None,
            confinement: None,
        }
    }
}

impl Program {
    pub(crate) fn new(role: &'static str, command: &str) -> Result<Program> {
        let words = shlex::split(&keep_backslashes(command)).filter(|words| !words.is_empty());
        let malformed =
            || format!("the command {} is empty or has an unclosed quote", quoted(command));
        Ok(Program { role, words: words.ok_or_else(|| Error::input(malformed()))? })
    }

    /// The name of its executable, without the folder.
    pub(crate) fn name(&self) -> &str {
        self.words[0].rsplit(['/', '\\']).next().unwrap_or_default()
    }

    pub(crate) fn has(&self, placeholder: &str) -> bool {
        self.words.iter().any(|word| word.contains(placeholder))
    }

    /// Puts `placeholder` at the end, unless the command has it.
    pub(crate) fn ensure(&mut self, placeholder: &str) {
        if !self.has(placeholder) {
            self.words.push(placeholder.into());
        }
    }

    /// The command with these `values`, quoted for a shell.
    pub(crate) fn for_shell(&self, values: &[(&str, &OsStr)]) -> String {
        let words = self.words.iter().map(|word| fill(word, values)).collect::<Vec<_>>();
        let words = words.iter().map(|word| word.to_string_lossy()).collect::<Vec<_>>();
        // Quoting fails only on a NUL, with which no program would have started.
        shlex::try_join(words.iter().map(AsRef::as_ref)).unwrap_or_default()
    }

    pub(crate) fn start<'a>(&self, call: Call, stop: &'a Stop) -> Result<Process<'a>> {
        let words = |out: &OsStr| {
            let values = [call.values, &[(OUT, out)]].concat();
            self.words.iter().map(|word| fill(word, &values)).collect()
        };
        Process::start(self.role, words, self.has(OUT), call, stop)
    }
}

/// Doubles each backslash that a shell would drop, so that a Windows path stays whole. Only a space
/// or a quote needs escaping.
fn keep_backslashes(command: &str) -> String {
    let mut kept = String::new();
    let mut open_quote = None;
    let mut characters = command.chars().peekable();
    while let Some(c) = characters.next() {
        kept.push(c);
        match (c, open_quote) {
            ('\'' | '"', None) => open_quote = Some(c),
            (_, Some(quote)) if c == quote => open_quote = None,
            ('\\', None | Some('"')) => {
                kept.push(characters.next_if(|next| " \"'".contains(*next)).unwrap_or('\\'));
            }
            _ => {}
        }
    }
    kept
}

/// Replaces the placeholders in one pass, so that a value which looks like one stays as it is.
fn fill(mut word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut filled = OsString::new();
    loop {
        let found =
            values.iter().filter_map(|&(name, value)| Some((word.find(name)?, name, value)));
        let Some((at, name, value)) = found.min() else { break };
        filled.push(&word[..at]);
        filled.push(value);
        word = &word[at + name.len()..];
    }
    filled.push(word);
    filled
}

#[cfg(test)]
mod tests {
    use super::*;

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
            assert_eq!(Program::new("solver", command).unwrap().words, words);
        }
    }

    #[test]
    fn a_value_is_not_searched_for_placeholders() {
        let values = [("{file}", OsStr::new("a {n} b")), ("{n}", OsStr::new("8"))];
        assert_eq!(fill("{n}:{file}:{n}{x}", &values), "8:a {n} b:8{x}");
    }
}
