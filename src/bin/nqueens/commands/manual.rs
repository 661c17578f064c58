//! `nqueens completions` and `nqueens man`

use crate::output::Output;
use clap::CommandFactory;
use clap_mangen::Man;
use nqueens_sat::{Result, internal::IoContext};
use std::io::{self, Write};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  nqueens completions bash > ~/.local/share/bash-completion/completions/nqueens"
)]
pub struct CompletionsArgs {
    /// The shell
    #[arg(value_enum)]
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Example:\n  nqueens man | man -l -")]
pub struct ManArgs {}

pub fn completions(args: CompletionsArgs) -> Result<()> {
    // Into memory first, because clap_complete panics on a failed write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::Cli::command(), "nqueens", &mut script);
    print_bytes(&script)
}

pub fn man(_: ManArgs) -> Result<()> {
    print_bytes(&one_page().context("cannot write the manual")?)
}

/// The overview, then a section for each command, so that no other page has to be installed.
fn one_page() -> io::Result<Vec<u8>> {
    let mut cli = crate::Cli::command().disable_help_subcommand(true);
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
        let (man, mut text) = (Man::new(command.clone()), Vec::new());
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
    Ok(String::from_utf8_lossy(&page).replace(" EXTRA\n", " EXAMPLES\n").into_bytes())
}

fn print_bytes(bytes: &[u8]) -> Result<()> {
    let mut output = Output::open(None)?;
    output.append(bytes)?;
    output.commit()
}
