//! The overview of the commands, and tips for what a mistaken command line meant.

use clap::builder::StyledStr;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use std::ffi::OsString;

const JOBS: [(&str, &[&str]); 6] = [
    ("Find solutions", &["solve", "count", "merge"]),
    ("Learn and teach", &["trace"]),
    ("Use other solvers", &["encode", "decode"]),
    ("Judge and prove", &["check", "audit", "crosscheck", "certify", "verify"]),
    ("Run experiments", &["generate", "sweep", "compare"]),
    ("Set up", &["completions", "man"]),
];

/// Lists the commands under their jobs, which clap cannot do by itself.
pub fn grouped(cli: clap::Command) -> clap::Command {
    let header = cli.get_styles().get_header();
    let literal = cli.get_styles().get_literal();
    let mut groups = String::new();
    for (job, names) in JOBS {
        groups += &format!("{header}{job}:{header:#}\n");
        for command in names.iter().filter_map(|name| cli.find_subcommand(name)) {
            let name = command.get_name();
            let about = command.get_about().unwrap_or_default();
            groups += &format!("  {literal}{name:<12}{literal:#} {about}\n");
        }
        groups.push('\n');
    }
    let template = format!(
        "{{about-with-newline}}\n{{usage-heading}} {{usage}}\n\n{groups}{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    cli.help_template(template)
}

/// clap prints `{n}` in a help text as a line break, and has no escape for it. A style reset
/// between the brace and the letter hides it from clap, and shows nowhere.
pub fn keep_size_placeholder(mut command: clap::Command) -> clap::Command {
    let escaped = |text: &StyledStr| text.to_string().replace("{n}", "{\x1b[0mn}");
    if let Some(examples) = command.get_after_help().map(escaped) {
        command = command.after_help(examples);
    }
    command.mut_args(|arg| match arg.get_help().map(escaped) {
        Some(help) => arg.help(help),
        None => arg,
    })
}

/// Replaces clap's guess at a misspelling, where we know what people mean.
pub fn with_tip(mut error: clap::Error, words: &[OsString], cli: &clap::Command) -> clap::Error {
    let tip = match error.kind() {
        ErrorKind::InvalidSubcommand => {
            error.get(ContextKind::InvalidSubcommand).and_then(|it| tip_on_command(&it.to_string()))
        }
        ErrorKind::UnknownArgument => error
            .get(ContextKind::InvalidArg)
            .and_then(|it| tip_on_flag(&it.to_string(), words, cli)),
        _ => None,
    };
    let Some(tip) = tip else { return error };
    error.remove(ContextKind::Usage);
    error.remove(ContextKind::SuggestedArg);
    error.remove(ContextKind::SuggestedSubcommand);
    error.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    error
}

fn is_size(word: &str) -> bool {
    word.parse::<u32>().is_ok()
}

fn tip_on_command(word: &str) -> Option<String> {
    let tip =
        format!("`nqueens solve {word}` lists the boards, and `nqueens count {word}` counts them");
    is_size(word).then_some(tip)
}

fn tip_on_flag(flag: &str, words: &[OsString], cli: &clap::Command) -> Option<String> {
    let words: Vec<&str> = words.iter().filter_map(|word| word.to_str()).collect();
    // A size may be joined to its flag, as in `-n8`.
    let mut values =
        words.iter().map(|word| word.trim_start_matches(|c: char| "-nN=size".contains(c)));
    let size = values.find(|word| is_size(word)).unwrap_or("PROBLEM");
    Some(match flag {
        "--count" | "-c" => format!("counting is a command of its own: `nqueens count {size}`"),
        "-n" | "-N" | "--n" | "--size" => {
            let command = words.get(1).filter(|word| cli.find_subcommand(word).is_some());
            let command = command.unwrap_or(&"solve");
            format!("the board size needs no flag: `nqueens {command} {size}`")
        }
        "--encoding" | "--enc" => {
            "the encoding is chosen with `--amo`, as in `--amo sequential`".into()
        }
        "--first" | "--one" => {
            format!("for the first board, write `nqueens solve {size} --limit 1`")
        }
        "--all" => format!("`nqueens solve {size}` lists every board"),
        _ => match &owners(cli, flag)[..] {
            [] => return None,
            owners => format!("`{flag}` goes with {}", owners.join(", ")),
        },
    })
}

/// The commands that take `flag`.
fn owners(cli: &clap::Command, flag: &str) -> Vec<String> {
    let is_it =
        |arg: &clap::Arg| arg.get_long().is_some_and(|long| flag.strip_prefix("--") == Some(long));
    let owners = cli.get_subcommands().filter(|command| command.get_arguments().any(is_it));
    owners.map(|command| format!("`nqueens {}`", command.get_name())).collect()
}
