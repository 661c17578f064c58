//! The README's examples, the help, and the rule that keeps the oracle independent.

use crate::{ok, shell};
use std::{fs, path::Path};

/// Runs each `$ ` line of the README's console blocks, and compares what it prints.
#[test]
#[cfg(unix)]
fn readme_examples_print_what_they_show() {
    let folder = tempfile::tempdir().unwrap();
    let blocks = include_str!("../../README.md").split("```console").skip(1);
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
    let (man, completions) = (ok("man"), ok("completions bash"));
    for command in [
        "solve",
        "count",
        "merge",
        "encode",
        "decode",
        "check",
        "crosscheck",
        "certify",
        "compare",
        "completions",
        "man",
    ] {
        assert!(ok(&format!("{command} --help")).contains("Example"), "{command}");
        assert!(
            man.contains(&format!("NQUEENS {}\"", command.to_uppercase()))
                && completions.contains(command)
        );
    }
}

/// Whether any code under `path` names one of `modules`.
fn mentions(path: &Path, modules: &[&str]) -> bool {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().any(|entry| mentions(&entry.unwrap().path(), modules));
    }
    let source = fs::read_to_string(path).unwrap();
    let code = source
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    code.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '_'))
        .any(|word| modules.contains(&word))
}

#[test]
fn the_oracle_the_rules_and_the_sat_side_keep_apart() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let sat_side = ["sat", "varisat", "schedule", "Search", "Export", "Amo"];
    assert!(mentions(&source.join("search.rs"), &sat_side));
    assert!(!mentions(&source.join("oracle"), &sat_side));
    assert!(!mentions(&source.join("sat"), &["oracle", "Search"]));
    assert!(!mentions(&source.join("rules.rs"), &["sat", "oracle"]));
}
