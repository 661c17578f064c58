//! Holds the source to its layout: imports run one way, and the oracle stays apart.

use itertools::Itertools;
use regex_lite::Regex;
use std::collections::{BTreeMap, BTreeSet};
use std::{fs, path::Path};

const LAYERS: &str = "runtime problem formats encode decode sat oracle search render trace judge \
                      marking certificate verify shard experiment cli";

type Module = Vec<String>;

/// Each module's code, without comments and tests.
fn modules() -> BTreeMap<Module, String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let files = walkdir::WalkDir::new(&source).into_iter().map(|entry| entry.unwrap().into_path());
    let module = |path: std::path::PathBuf| {
        let name = path.strip_prefix(&source).ok()?.to_str()?.strip_suffix(".rs")?;
        let names = name.split(['/', '\\']).filter(|name| !["mod", "lib"].contains(name));
        let text = fs::read_to_string(&path).unwrap();
        let lines = text.split("mod tests {").next()?.lines();
        let code = lines.filter(|line| !line.trim_start().starts_with("//")).join("\n");
        (!name.ends_with("tests") && name != "main").then(|| (names.map_into().collect(), code))
    };
    files.filter_map(module).collect()
}

/// Every path in `code` that starts at `crate` or `super`, with its braces multiplied out.
fn paths(code: &str) -> Vec<Vec<&str>> {
    let token = Regex::new(r"\w+|::|\S").unwrap();
    let (mut paths, mut prefixes, mut path) = (vec![], Vec::<Vec<&str>>::new(), vec![]);
    for (before, token) in token.find_iter(code).map(|it| it.as_str()).tuple_windows() {
        match token {
            "crate" | "super" if path.is_empty() => path.push(token),
            _ if path.is_empty() => {}
            "::" => {}
            "{" if before == "::" => prefixes.push(path.clone()),
            "," | "}" if !prefixes.is_empty() => {
                paths.push(std::mem::replace(&mut path, prefixes[prefixes.len() - 1].clone()));
                if token == "}" {
                    prefixes.pop();
                }
            }
            _ if before == "::" || !prefixes.is_empty() => path.push(token),
            _ => paths.push(std::mem::take(&mut path)),
        }
    }
    paths
}

/// Pairs of a module and one that it imports from.
fn imports() -> BTreeSet<(Module, Module)> {
    let modules = modules();
    // A name that the root re-exports belongs to the layer that it comes from.
    let root = modules[&vec![]].replace("pub use ", "crate::");
    let exported = paths(&root).into_iter().map(|path| (path[path.len() - 1], path[1]));
    let homes: BTreeMap<_, _> = exported.collect();
    let mut imports = BTreeSet::new();
    for (module, code) in modules.iter().filter(|(module, _)| !module.is_empty()) {
        for path in paths(code) {
            let ups = path.iter().take_while(|&&name| name == "super").count();
            let start = if ups == 0 { &[] } else { &module[..module.len() - ups] };
            let mut target = start.to_vec();
            target.extend(path[ups.max(1)..].iter().map(|&name| name.to_owned()));
            if let Some(&home) = target.first().and_then(|name| homes.get(name.as_str())) {
                target = vec![home.into()];
            }
            while !modules.contains_key(&target) {
                target.pop();
            }
            imports.extend((!target.is_empty()).then(|| (module.clone(), target)));
        }
    }
    imports
}

#[test]
fn each_layer_imports_only_from_those_above_it() {
    let layers = modules().into_keys().filter(|module| module.len() == 1).flatten();
    assert!(layers.eq(LAYERS.split(' ').sorted()));
    let rank = |module: &Module| LAYERS.split(' ').position(|layer| layer == module[0]);
    let imports = imports();
    assert!(imports.iter().any(|(from, to)| from[0] == "sat" && to[0] == "decode"));
    for (from, to) in imports {
        assert!(rank(&to) <= rank(&from), "{from:?} imports {to:?}");
    }
}

#[test]
fn the_entries_of_a_folder_import_each_other_in_no_circle() {
    let between_siblings = |(from, to): (Module, Module)| {
        let depth = from.iter().zip(&to).position(|(a, b)| a != b)?;
        Some((from[..=depth].join("/"), to[..=depth].join("/")))
    };
    let mut edges: BTreeSet<_> = imports().into_iter().filter_map(between_siblings).collect();
    assert!(edges.contains(&("sat/tree".into(), "sat/lp".into())), "{edges:?}");
    // An edge to a module that imports nothing, or from one that nothing imports, is in no circle.
    loop {
        let (sources, targets): (BTreeSet<_>, BTreeSet<_>) = edges.iter().cloned().unzip();
        let before = edges.len();
        edges.retain(|(from, to)| targets.contains(from) && sources.contains(to));
        if edges.len() == before {
            break;
        }
    }
    assert!(edges.is_empty(), "{edges:#?}");
}

#[test]
fn the_oracle_and_the_judges_truth_owe_nothing_to_the_sat_side() {
    let used_by_oracle = imports().into_iter().filter(|(from, _)| from[0] == "oracle");
    let layers = used_by_oracle.map(|(_, to)| to[0].clone()).sorted().dedup().join(" ");
    assert_eq!(layers, "oracle problem runtime");
    // A judge's one way to the `sat` engine is `search/reference.rs`, which records a truth's source.
    let engines = Regex::new(r"\b(SatEngine::|(Search|Engine|symmetries|least_image)\b)").unwrap();
    let is_judge = |module: &Module| {
        module.first().is_some_and(|it| it == "judge")
            && module.get(1).is_none_or(|it| it != "crosscheck" && it != "explain")
    };
    let modules = modules();
    assert!(engines.is_match(&modules[&vec!["search".into(), "reference".into()]]));
    for (module, code) in modules.into_iter().filter(|(module, _)| is_judge(module)) {
        assert!(!engines.is_match(&code), "{module:?}");
    }
}

#[test]
fn only_the_command_line_names_a_flag() {
    let flag = Regex::new("--[a-z]+").unwrap();
    let names_flag = |code: &str| flag.find_iter(code).any(|it| it.as_str() != "--cycle");
    let naming = modules().into_iter().filter(|(_, code)| names_flag(code));
    assert_eq!(naming.map(|(module, _)| module[0].clone()).dedup().join(" "), "cli");
}
