//! The manual's examples, and the help.

use crate::{ok, shell};

/// Runs each `$ ` line of the console blocks of the README and the tutorial, and compares what it prints.
#[test]
#[cfg(unix)]
fn console_examples_print_what_they_show() {
    let folder = tempfile::tempdir().unwrap();
    let pages = [include_str!("../../README.md"), include_str!("../../docs/tutorial.md")];
    let blocks = pages.into_iter().flat_map(|page| page.split("```console").skip(1));
    let examples: Vec<&str> = blocks
        .flat_map(|block| block.split("\n```").next().unwrap().split("\n$ ").skip(1))
        .collect();
    assert!(examples.len() > 5);
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
        let ran = shell(folder.path(), &format!("set -o pipefail; ({command}) 2>&1"));
        assert_eq!((ran.status, ran.out.trim_end()), (0, shown.trim_end()), "{command}");
    }
}

#[test]
fn the_readme_picture_is_the_products_own() {
    assert_eq!(
        ok("solve 8 --unique --sort --format svg"),
        include_str!("../../docs/fundamental-8.svg")
    );
}

#[test]
fn every_command_has_an_example_and_a_manual_section() {
    let man = ok("man");
    let completions = ok("completions bash");
    let help = ok("--help");
    let commands = completions
        .lines()
        .filter_map(|line| line.trim().strip_prefix("nqueens,")?.strip_suffix(')'));
    let commands: Vec<&str> = commands.filter(|&command| command != "help").collect();
    assert!(commands.len() > 11 && commands.contains(&"man"), "{commands:?}");
    for command in commands {
        let own = ok(&format!("{command} --help"));
        assert!(
            own.split_once("\nExample").unwrap().1.contains(&format!("nqueens {command} ")),
            "{command}"
        );
        assert!(man.contains(&format!(".SH \"NQUEENS {}\"", command.to_uppercase())), "{command}");
        assert!(help.contains(&format!("\n  {command} ")), "{command} is in no group");
    }
}

#[test]
fn a_mistaken_command_line_gets_a_tip() {
    for (line, tip) in [
        ("8", "`nqueens solve 8`"),
        ("solve 8 --count", "`nqueens count 8`"),
        ("solve 8 --first", "--limit 1"),
    ] {
        let ran = crate::run(line);
        assert!(ran.status == 2 && ran.err.contains(tip), "{ran:?}");
    }
}

#[test]
fn the_listed_least_boards_are_solutions() {
    let page = include_str!("../../docs/least-boards.md");
    let boards: Vec<&str> = page.lines().filter_map(|line| line.split("| `").nth(1)).collect();
    assert!(boards.len() > 40);
    for board in boards {
        let columns = board.trim_end_matches("` |");
        let size = columns.split(' ').count();
        let ran = crate::run_with(&format!("check {size} --partial"), columns);
        assert_eq!(ran.status, 0, "{ran:?}");
    }
}
