//! `nqueens completions` and `nqueens man`

use crate::cli::exit::{Exit, Result};
use crate::cli::output::print;
use clap_mangen::Man;
use std::io::{self, Write};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nqueens completions bash > ~/.local/share/bash-completion/completions/nqueens")]
pub struct CompletionsArgs {
    /// The shell
    #[arg(value_enum)]
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "\
Example:
  nqueens man | man -l -")]
pub struct ManArgs {}

pub fn completions(args: CompletionsArgs, mut cli: clap::Command) -> Result<()> {
    // Into memory first, because clap_complete panics on a failed write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "nqueens", &mut script);
    print(String::from_utf8_lossy(&script))
}

pub fn man(cli: clap::Command) -> Result<()> {
    print(one_page(cli).map_err(|error| Exit::io("cannot write the manual", &error))?)
}

/// The overview, then a section for each command, so that no other page has to be installed.
fn one_page(cli: clap::Command) -> io::Result<String> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let mut page = Vec::new();
    let overview = Man::new(cli.clone());
    for section in [
        Man::render_title,
        Man::render_name_section,
        Man::render_synopsis_section,
        Man::render_description_section,
        Man::render_extra_section,
    ] {
        section(&overview, &mut page)?;
    }
    for command in cli.get_subcommands() {
        let man = Man::new(command.clone());
        let mut text = Vec::new();
        for section in [
            Man::render_description_section,
            Man::render_synopsis_section,
            Man::render_options_section,
            Man::render_extra_section,
        ] {
            section(&man, &mut text)?;
        }
        write!(
            page,
            ".SH \"NQUEENS {}\"\n{}",
            command.get_name().to_uppercase(),
            String::from_utf8_lossy(&text).replace(".SH ", ".SS ")
        )?;
    }
    Ok(String::from_utf8_lossy(&page).replace(" EXTRA\n", " EXAMPLES\n"))
}
