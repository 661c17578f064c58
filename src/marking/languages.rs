//! How a program is built and run, by its file's extension. The table is `languages.csv`.

use super::command::Commands;
use crate::Result;
use crate::runtime::program::Program;
use std::path::Path;
use std::sync::LazyLock;

/// Stands for the newest standard that the C++ compiler has.
pub(super) const STANDARD: &str = "{std}";

#[derive(Debug, serde::Deserialize)]
pub(super) struct Language {
    #[serde(rename = "language")]
    pub(super) name: String,
    /// Between spaces.
    extensions: String,
    build: Option<String>,
    run: String,
    sample: String,
}

static LANGUAGES: LazyLock<Vec<Language>> = LazyLock::new(|| {
    let table = csv::Reader::from_reader(include_str!("languages.csv").as_bytes());
    table.into_deserialize().map(|row| row.expect("the table is valid")).collect()
});

impl Language {
    pub(super) fn of(file: &Path) -> Option<&'static Language> {
        let extension = extension(file);
        LANGUAGES.iter().find(|language| language.extensions.split(' ').any(|it| it == extension))
    }

    /// The usual extension of each language.
    pub(super) fn extensions() -> impl Iterator<Item = &'static str> {
        LANGUAGES.iter().filter_map(|language| language.extensions.split(' ').next())
    }

    /// The name and the text of a program that prints 2.
    pub(super) fn sample(&self) -> (String, &str) {
        let extension = self.extensions.split(' ').next().unwrap_or_default();
        (format!("sample.{extension}"), &self.sample)
    }

    pub(super) fn commands(&self) -> Result<Commands> {
        commands(self.build.as_deref(), &self.run)
    }
}

pub(super) fn commands(build: Option<&str>, run: &str) -> Result<Commands> {
    let build = build.map(|build| Program::new("compiler", build)).transpose()?;
    Ok(Commands { build, run: Program::new("program", run)? })
}

/// In lower case, and empty if there is none.
pub(super) fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_lowercase()
}
