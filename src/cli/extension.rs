//! Takes a command's format from the extension of `-o`, where no flag gives one.

use clap::ArgMatches;
use clap::parser::ValueSource;
use std::path::PathBuf;

/// The flags that the extension stands for. A command gets the first that it takes.
pub fn implied_flags(matches: &ArgMatches) -> &'static [&'static str] {
    let Some((command, arguments)) = matches.subcommand() else { return &[] };
    let is_given = |name: &str| {
        arguments.ids().any(|id| id == name)
            && arguments.value_source(name) == Some(ValueSource::CommandLine)
    };
    // Such a count is one number, and has no table.
    let is_long_count = command == "count" && (is_given("shard") || is_given("journal"));
    let Ok(Some(output)) = arguments.try_get_one::<PathBuf>("output") else { return &[] };
    match output.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        _ if is_given("format") || is_given("json") => &[],
        "jsonl" => &["--format=jsonl", "--json"],
        _ if is_long_count => &[],
        "svg" => &["--format=svg"],
        "tex" => &["--format=latex", "--format=tikz"],
        "csv" => &["--format=csv"],
        "md" => &["--format=markdown"],
        "html" => &["--format=html"],
        "opb" => &["--format=opb"],
        _ => &[],
    }
}
