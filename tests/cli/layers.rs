//! Holds the source to its layout: imports run one way, and the oracle stays apart.

use itertools::Itertools;
use std::collections::{HashMap, HashSet};
use std::{fs, path::Path, path::PathBuf};

fn source() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

/// The code of a file or a folder, without comments and tests.
fn code(path: &Path) -> String {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().map(|entry| code(&entry.unwrap().path())).collect();
    }
    let text = fs::read_to_string(path.with_extension("rs")).unwrap();
    let lines = text.split("mod tests {").next().unwrap().lines();
    lines
        .filter(|line| !path.ends_with("tests.rs") && !line.trim_start().starts_with("//"))
        .join("\n")
}

/// The first name of each path that follows `prefix`, inside braces too.
fn imports(code: &str, prefix: &str) -> HashSet<String> {
    let mut names = HashSet::new();
    for after in code.split(prefix).skip(1) {
        let mut depth = 0;
        let mut starts = vec![0];
        for (at, c) in after.char_indices() {
            depth += i32::from(c == '{') - i32::from(c == '}');
            match (depth, c) {
                (0, _) => break,
                (1, ',') if !after[at + 1..].trim_start().starts_with('}') => starts.push(at),
                _ => {}
            }
        }
        names.extend(
            starts.into_iter().filter_map(|at| words(&after[at..]).next().map(String::from)),
        );
    }
    names
}

/// The modules that a crate's root declares, in order, each with those that it imports.
fn layers(root: &Path) -> Vec<(String, HashSet<String>)> {
    let text = code(root);
    let declared = text.lines().filter_map(|line| {
        line.trim_start_matches("pub(crate) ").trim_start_matches("pub ").strip_prefix("mod ")
    });
    let modules = declared.map(|name| name.trim_end_matches(';')).collect_vec();
    // A name that the root re-exports belongs to the module that it comes from.
    let mut homes: HashMap<&str, &str> = HashMap::new();
    for export in text.split("pub use ").skip(1) {
        let names = words(export.split(';').next().unwrap()).collect_vec();
        homes.extend(names.iter().map(|&name| (name, names[0])));
    }
    homes.extend(modules.iter().map(|&module| (module, module)));
    let used = |module: &str| {
        let names = imports(&code(&root.with_file_name(module)), "crate::");
        names
            .iter()
            .map(|name| homes.get(name.as_str()).map_or("the root".into(), ToString::to_string))
            .collect()
    };
    modules.iter().map(|&module| (module.to_owned(), used(module))).collect()
}

#[test]
fn each_layer_imports_only_from_those_above_it() {
    let library = layers(&source().join("lib.rs"));
    let pipeline =
        "run problem read encode decode solve oracle search render verify shard experiment";
    assert_eq!(library.iter().map(|layer| &layer.0).join(" "), pipeline);
    assert!(library[5].1.contains("decode") && library[9].1.contains("search"));
    for layers in [library, layers(&source().join("bin/nqueens/main.rs"))] {
        assert!(layers.len() > 5);
        for (at, (module, used)) in layers.iter().enumerate() {
            for name in used {
                assert!(
                    layers[..=at].iter().any(|above| above.0 == *name),
                    "{module} imports {name}"
                );
            }
        }
    }
}

#[test]
fn no_two_files_of_a_folder_import_each_other() {
    let mut folders = vec![source()];
    while let Some(folder) = folders.pop() {
        let (inner, files): (Vec<_>, Vec<_>) = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .partition(|path| path.is_dir());
        let uses = |a: &Path, b: &Path| {
            imports(&code(a), "super::").contains(b.file_stem().unwrap().to_str().unwrap())
        };
        for pair in files.iter().chain(&inner).combinations(2) {
            assert!(!(uses(pair[0], pair[1]) && uses(pair[1], pair[0])), "{pair:?}");
        }
        folders.extend(inner);
    }
}

#[test]
fn the_oracle_and_the_judges_truth_owe_nothing_to_the_sat_side() {
    let oracle = layers(&source().join("lib.rs")).remove(6).1;
    assert_eq!(oracle.iter().filter(|&name| name != "oracle").sorted().join(" "), "problem run");
    let mentions =
        |path: &str, name: &str| words(&code(&source().join(path))).any(|word| word == name);
    assert!(mentions("verify/judge", "oracle"));
    // The one way to the `sat` engine is `reference`, which records a truth's source.
    for judge in ["verify/judge", "verify/audit"] {
        assert!(!code(&source().join(judge)).contains("SatEngine::"), "{judge}");
        for name in ["Search", "Engine", "engines", "symmetries", "least_image"] {
            assert!(!mentions(judge, name), "{judge} {name}");
        }
    }
    assert!(mentions("search/reference.rs", "SatEngine") && !mentions("verify/judge", "solve"));
}

#[test]
fn the_library_hides_nothing_and_names_no_flag() {
    for (layer, _) in layers(&source().join("lib.rs")) {
        let code = code(&source().join(&layer));
        let names_flag = code
            .split("--")
            .skip(1)
            .any(|after| after.starts_with(char::is_lowercase) && !after.starts_with("cycle"));
        assert!(!code.contains("doc(hidden)") && !names_flag, "{layer}");
    }
}
