//! Runs code as it stands in LeetCode's editor. A harness for each language, in the file beside
//! this one, provides what LeetCode does and writes the result to `{out}` as JSON. So whatever the
//! code prints is no part of its answer.

use super::command::Commands;
use super::java;
use super::languages::{Language, commands};
use crate::runtime::regex;
use crate::{Error, Result};

/// Stands for the folder of the solution and its harness.
pub(super) const SCRATCH: &str = "{scratch}";
/// Stands for the name of the method to call.
pub(super) const METHOD: &str = "{method}";

/// On the solution's first line, so that the compiler's line numbers stay true.
const JAVA_IMPORTS: &str = "import java.io.*; import java.math.*; import java.util.*; \
    import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.function.*; import java.util.stream.*; import harness.LeetCode.*; ";

/// A file's name and its text.
pub(super) type Source = (String, String);

pub(super) struct Harnessed {
    pub(super) solution: Source,
    pub(super) harness: Source,
    /// In these, `{file}` is the copy of the solution.
    pub(super) commands: Commands,
}

pub(super) fn method(counts: bool) -> &'static str {
    if counts { "totalNQueens" } else { "solveNQueens" }
}

pub(super) fn harnessed(language: &Language, code: String) -> Result<Harnessed> {
    let (solution, (name, text), build, run) = match language.name.as_str() {
        "Python" => (
            ("solution.py".into(), code),
            ("harness.py", include_str!("leetcode.py")),
            None,
            "python3 {scratch}/harness.py {file} {method} {n} {out}",
        ),
        "JavaScript" => (
            ("solution.js".into(), code),
            ("harness.cjs", include_str!("leetcode.cjs")),
            None,
            "node {scratch}/harness.cjs {file} {method} {n} {out}",
        ),
        "C++" => (
            ("solution.cpp".into(), code),
            ("harness.cpp", include_str!("leetcode.cpp")),
            Some(
                "c++ -O2 -std={std} -pthread -fsanitize=return -fsanitize-undefined-trap-on-error \
                -DLEETCODE_METHOD={method} -o {exe} {scratch}/harness.cpp",
            ),
            "{exe} {n} {out}",
        ),
        "Java" => (
            (java::file_name(&code), with_java_imports(&code)),
            ("LeetCode.java", include_str!("leetcode.java")),
            Some("javac -encoding UTF-8 -d {exe} {file} {scratch}/LeetCode.java"),
            "java -Xms32m -cp {exe} harness.LeetCode {method} {n} {out}",
        ),
        other => {
            return Err(Error::input(format!(
                "it is in {other}, and LeetCode's form is run only in Python, Java, C++ and JavaScript"
            )));
        }
    };
    Ok(Harnessed { solution, harness: (name.into(), text.into()), commands: commands(build, run)? })
}

/// An editor's plug-in may have added a package. `Pair` comes from the harness, not from JavaFX.
fn with_java_imports(code: &str) -> String {
    let unwanted = r"(?m)^[ \t]*(package[ \t]+[\w.]+|import[ \t]+javafx\.util\.\S+)[ \t]*;";
    let unwanted = regex(unwanted);
    format!("{JAVA_IMPORTS}{}", unwanted.replace_all(code, ""))
}
