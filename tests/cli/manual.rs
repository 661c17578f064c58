//! The manual's examples, and the help.

use crate::{ok, shell};
use regex_lite::Regex;
use std::fs;
use std::path::{Path, PathBuf};

/// The README and every page of the manual.
fn pages() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = fs::read_dir(root.join("docs")).unwrap().map(|entry| entry.unwrap().path());
    let pages = docs.filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    pages.chain([root.join("README.md")]).collect()
}

/// The `$ ` lines of a page's console blocks, each with the lines that follow it.
fn console_examples(page: &str) -> impl Iterator<Item = &str> {
    let blocks = page.split("```console").skip(1);
    blocks.flat_map(|block| block.split("\n```").next().unwrap().split("\n$ ").skip(1))
}
#[test]
#[cfg(unix)]
fn console_examples_print_what_they_show() {
    let mut examples = 0;
    for page in pages() {
        let folder = tempfile::tempdir().unwrap();
        for example in console_examples(&fs::read_to_string(&page).unwrap()) {
            examples += 1;
            let (command, shown) = example.split_once('\n').unwrap_or((example, ""));
            let ran = shell(folder.path(), &format!("set -o pipefail; ({command}) 2>&1"));
            assert_eq!(ran.out.trim_end(), shown.trim_end(), "{command}");
            let shows_a_failure = shown.contains("nqueens: ");
            assert_eq!(ran.status != 0, shows_a_failure, "{command}");
        }
    }
    assert!(examples > 15);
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
        ("count -n 8", "`nqueens count 8`"),
        ("solve -n8", "`nqueens solve 8`"),
        ("-n 8", "`nqueens solve 8`"),
        ("encode 8 --encoding sequential", "`--amo`"),
    ] {
        let ran = crate::run(line);
        assert!(ran.status == 2 && ran.err.contains(tip), "{ran:?}");
    }
}

#[test]
fn binomial_is_another_name_for_pairwise() {
    assert_eq!(ok("encode 50 --amo binomial"), ok("encode 50 --amo pairwise"));
}

/// A page without its blocks of code, in which brackets and `#` mean other things.
fn prose(page: &Path) -> String {
    fs::read_to_string(page).unwrap().split("```").step_by(2).collect()
}

/// The anchors that GitHub gives a page's headings.
fn anchors(page: &Path) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
        words.replace(|c: char| !c.is_alphanumeric() && c != '-' && c != '_', "")
    };
    prose(page).lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn no_link_or_anchor_is_dead() {
    let link = Regex::new(r"\]\(([^)#]*)(?:#([^)]*))?\)").unwrap();
    let mut links = 0;
    let mut dead = Vec::new();
    for page in pages() {
        for found in link.captures_iter(&prose(&page)).filter(|it| !it[1].starts_with("https:")) {
            links += 1;
            let target =
                if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_anchor = |anchor: &str| anchors(&target).iter().any(|it| it == anchor);
            if !target.exists() || found.get(2).is_some_and(|it| !has_anchor(it.as_str())) {
                dead.push(format!("{}: {}", page.display(), &found[0]));
            }
        }
    }
    assert!(links > 50 && dead.is_empty(), "{links} links, of which these are dead: {dead:#?}");
}
