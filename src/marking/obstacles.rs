//! Tells when a failure says nothing about a student's solution: the code needs what this machine
//! lacks, or answers another task. The telling errors are in `obstacles.csv`.

use super::languages::Language;
use super::leetcode;
use super::mark::Mark;
use crate::judge::verdict::Outcome;
use crate::runtime::regex;
use crate::{Error, Remedy};
use regex_lite::Regex;
use std::sync::LazyLock;

struct Obstacle {
    /// Between spaces.
    languages: String,
    errors: Regex,
    need: String,
}

static OBSTACLES: LazyLock<Vec<Obstacle>> = LazyLock::new(|| {
    let table = csv::Reader::from_reader(include_str!("obstacles.csv").as_bytes());
    let obstacle = |row: csv::Result<(String, String, String)>| {
        let (languages, errors, need) = row.expect("the table is valid");
        Obstacle { languages, errors: regex(&errors), need }
    };
    table.into_deserialize().map(obstacle).collect()
});

/// What kept a program in `language` from running, if its `mark` shows that.
pub(super) fn of_machine(language: &Language, mark: &Mark) -> Option<Error> {
    let errors = mark.errors()?.1.join("\n");
    let is_met = |it: &&Obstacle| {
        it.languages.split(' ').any(|name| name == language.name) && it.errors.is_match(&errors)
    };
    let need = &OBSTACLES.iter().find(is_met)?.need;
    Some(Error::Input(mark.failure().about(format_args!("the code needs {need}"))))
}

/// The obstacle, if any, in the `code` from LeetCode's editor. `counts` says which method it was to have.
pub(super) fn of_leetcode(
    language: &Language,
    code: &str,
    counts: bool,
    mark: &Mark,
) -> Option<Error> {
    if mark.outcome() == Outcome::Right {
        return None;
    }
    let is_python = language.name == "Python";
    let comments = if is_python { r"(?m)^\s*#.*" } else { r"(?m)^\s*(?://.*|/\*(?s:.*?)\*/)" };
    let code = regex(comments).replace_all(code, "");
    let has = |text: &str| regex(text).is_match(&code);
    let [wanted, other] = [counts, !counts].map(leetcode::method);
    let has_failed = mark.errors().is_some();
    let cause = if has_failed && !has(&format!(r"\b{wanted}\b")) {
        if has(other) {
            let cause = format!("it has the other task's method, `{other}`, and no `{wanted}`");
            return Some(Error::Input(Remedy::OtherTask.after(cause)));
        }
        format!("it has no method `{wanted}`")
    } else if has_failed
        && language.name != "JavaScript"
        && !has(r"\b(class|struct)\s+Solution\b|\bSolution\s*=")
    {
        match regex(r"\b(?:class|struct)\s+(\w+)").captures(&code) {
            Some(class) => {
                format!("it has a class `{}`, and none that is called `Solution`", &class[1])
            }
            None => "it has no class `Solution`".into(),
        }
    } else if has_failed
        && language.name == "JavaScript"
        && has(r"\bclass\s+Solution\b")
        && mark.summary().text.contains(&format!("{wanted} is not defined"))
    {
        format!("it has a class, where LeetCode's JavaScript has the function `{wanted}`")
    } else if is_python
        && has(PYTHON_2_TEMPLATE)
        && regex(PYTHON_2_MEANING).is_match(&regex(PYTHON_PROSE).replace_all(&code, ""))
        && is_like_python_2(mark)
    {
        let cause = "the code is for LeetCode's Python 2, and may mean something else in the Python 3 that runs it";
        return Some(Error::Input(mark.failure().about(cause)));
    } else {
        return None;
    };
    Some(Error::input(cause))
}

/// How LeetCode's editor begins a solution in "Python", as against "Python3".
const PYTHON_2_TEMPLATE: &str = r"class\s+Solution\s*\(\s*object\s*\)|:type n: int";
/// Strings and comments.
const PYTHON_PROSE: &str = r#""""(?s:.*?)"""|"[^"\n]*"|'[^'\n]*'|#.*"#;
/// Division, and the calls that gave a list and now give an iterator or a view.
const PYTHON_2_MEANING: &str =
    r"[^/]/[^/]|\b(map|filter|zip|keys|values|items)\(|(?:[=,(\[]|return)\s*range\(";

fn is_like_python_2(mark: &Mark) -> bool {
    let is_about_types =
        |line: &String| line.starts_with("TypeError") || line.starts_with("AttributeError");
    matches!(mark, Mark::Judged(_))
        || mark.errors().is_some_and(|(_, lines)| lines.iter().any(is_about_types))
}

/// What may help a confined program whose `errors` tell of something that it could not have.
pub(super) fn remedy_for(errors: &[String], is_stated: bool) -> Option<Remedy> {
    static DENIED: LazyLock<Regex> =
        LazyLock::new(|| regex("(?i)permission denied|AccessDenied|EACCES"));
    static MISSING: LazyLock<Regex> = LazyLock::new(|| {
        regex(
            "(?i)no such file|: not found|command not found|no module named|cannot find module|NoSuchFile|can(no|')t open",
        )
    });
    let tells = |line: &String| DENIED.is_match(line) || (is_stated && MISSING.is_match(line));
    let is_forbidden =
        errors.iter().any(|line| line.contains("not permitted") || line.contains("EPERM"));
    let remedy = errors.iter().any(tells).then_some(Remedy::SupplyFiles);
    remedy.or(is_forbidden.then_some(Remedy::KeepInside))
}
