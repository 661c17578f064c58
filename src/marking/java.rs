//! What Java needs beyond a command: a file that is named after its public class, and the name of
//! the class to start.

use crate::runtime::regex;
use itertools::Itertools;
use regex_lite::Regex;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use walkdir::WalkDir;

/// Stands for the class with the `main` method.
pub(super) const MAIN_CLASS: &str = "{class}";
/// How a class file spells the name `main`, after its length, and the type of that method.
const MAIN_METHOD: [&str; 2] = ["\0\u{4}main", "([Ljava/lang/String;)V"];

/// Comments and strings are matched too, so that nothing in them is taken for a declaration.
static DECLARATION: LazyLock<Regex> = LazyLock::new(|| {
    let no_code = r#"//.*|/\*(?s:.*?)\*/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])'"#;
    let public = r"\bpublic\s+(?:(?:final|abstract)\s+)*(?:class|interface|enum|record)";
    regex(&format!(r"{no_code}|{public}\s+([^\s{{<(/\\.]+)"))
});

/// The name under which javac takes `source`. A download may have renamed it, as Canvas does.
pub(super) fn file_name(source: &str) -> String {
    let class = DECLARATION.captures_iter(source).find_map(|found| found.get(1));
    format!("{}.java", class.map_or("Solution", |class| class.as_str()))
}

/// Where the other sources of `source`'s program are looked for, if it lies in `folder`: above the
/// folders of its package.
pub(super) fn source_root<'a>(source: &str, folder: &'a Path) -> &'a Path {
    let package = regex(r"(?m)^\s*package\s+([\w.]+)");
    let Some(found) = package.captures(source) else { return folder };
    let nested: PathBuf = found[1].split('.').collect();
    let above = folder.ancestors().nth(nested.iter().count());
    above.filter(|_| folder.ends_with(&nested)).unwrap_or(folder)
}

/// The class in `classes` that has a `main` method, with its package. Of several, the one that is
/// named as the `source` file comes first.
pub(super) fn main_class(classes: &Path, source: &Path) -> Option<String> {
    let has_main = |class: &Path| {
        let bytes = std::fs::read(class).unwrap_or_default();
        let text = String::from_utf8_lossy(&bytes);
        MAIN_METHOD.iter().all(|constant| text.contains(constant))
    };
    let files = WalkDir::new(classes).sort_by_file_name().into_iter().flatten();
    let with_main = files.map(|entry| entry.into_path()).filter(|class| has_main(class));
    let class = with_main.min_by_key(|class| class.file_stem() != source.file_stem())?;
    let path = class.strip_prefix(classes).ok()?.with_extension("");
    Some(path.iter().map(|part| part.to_string_lossy()).join("."))
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_declaration_names_the_file() {
        let source =
            "// public class A\n/* public class B */ class C { String s = \"public class D\"; }";
        assert_eq!(super::file_name(source), "Solution.java");
        assert_eq!(
            super::file_name(&format!("{source} public final class Größe{{}}")),
            "Größe.java"
        );
    }
}
