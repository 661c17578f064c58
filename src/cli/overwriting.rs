//! Keeps `-o` from replacing a file that the run itself reads or keeps its journal in.
//!
//! It looks at every argument that is a path, so a new command or flag is covered as it is.

use super::exit::{Exit, Result};
use super::input::{is_meant_as_size, is_standard_stream};
use super::wording::name_of;
use crate::{StagedFile, verify::is_certificate_file};
use clap::ArgMatches;
use std::path::{Path, PathBuf};

/// The arguments that are commands, whose words may be files.
const COMMANDS: [&str; 4] = ["solver", "checker", "run", "build"];

/// `arguments` are those of one command.
pub fn refuse(arguments: &ArgMatches) -> Result<()> {
    let Ok(Some(output)) = arguments.try_get_one::<PathBuf>("output") else { return Ok(()) };
    let outputs = match output.read_dir() {
        _ if is_standard_stream(Some(output)) => vec![],
        Ok(entries) => {
            let entries = entries
                .flatten()
                .filter(|it| is_certificate_file(&it.file_name().to_string_lossy()));
            entries.map(|entry| entry.path()).collect()
        }
        Err(_) => vec![output.clone()],
    };
    for (argument, input) in inputs(arguments) {
        // A folder is searched only for a file that exists, and so could be lost.
        let depth = if output.is_file() { usize::MAX } else { 0 };
        let below =
            walkdir::WalkDir::new(&input).min_depth(1).max_depth(depth).into_iter().flatten();
        let mut files = [input.clone()].into_iter().chain(below.map(|entry| entry.into_path()));
        if let Some(file) =
            files.find(|file| outputs.iter().any(|output| StagedFile::would_replace(output, file)))
        {
            let role =
                if argument == "journal" { "this run's journal" } else { "an input of this run" };
            return Err(Exit::usage(format_args!(
                "-o would overwrite {}, which is {role}",
                name_of(&file)
            )));
        }
    }
    Ok(())
}

/// Each path that may be read, with the name of its argument.
fn inputs(arguments: &ArgMatches) -> Vec<(&str, PathBuf)> {
    let mut inputs = vec![("", "/dev/stdin".into())];
    for name in
        arguments.ids().map(|id| id.as_str()).filter(|name| !["output", "feedback"].contains(name))
    {
        if let Ok(Some(paths)) = arguments.try_get_many::<PathBuf>(name) {
            let is_file =
                |path: &&PathBuf| !(name.starts_with("problem") && is_meant_as_size(path));
            inputs.extend(paths.filter(is_file).map(|path| (name, path.clone())));
        } else if let (true, Ok(Some(commands))) =
            (COMMANDS.contains(&name), arguments.try_get_many::<String>(name))
        {
            let words = commands.filter_map(|command| shlex::split(command)).flatten();
            inputs.extend(
                words.filter(|word| Path::new(word).is_file()).map(|word| (name, word.into())),
            );
        }
    }
    inputs
}
