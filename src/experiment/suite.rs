//! Writes a folder of generated problems, with their answers.

use super::generate::{Generator, Instance, Satisfiability};
use crate::render::{Table, TableFormat};
use crate::runtime::{IoContext, printable};
use crate::{Error, Export, Result, Search};
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

const ANSWERS: &str = "answers.csv";

/// A suite whose files wait in a hidden folder until it is [committed](StagedSuite::commit). So a
/// run that ends early, even by a kill, leaves nothing that looks like a suite or that stops the
/// next run.
#[derive(Debug)]
#[must_use]
pub struct StagedSuite {
    folder: PathBuf,
    hidden: PathBuf,
    cannot_write: String,
}

impl Generator {
    /// Writes the first `instances` problems as JSON files for `folder`, which must be empty or new,
    /// and `answers.csv`, which says whether each has a solution. `with_formulas` adds their CNFs.
    ///
    /// ```
    /// use nqueens_sat::Search;
    /// use nqueens_sat::experiment::{Family, Generator};
    /// let folder = tempfile::tempdir()?;
    /// Generator::new(Family::Blocked, 8, 1).suite(&Search::new(), 20, 3, false, folder.path())?.commit()?;
    /// assert_eq!(folder.path().read_dir()?.count(), 4);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn suite(
        &self,
        search: &Search,
        constraints: usize,
        instances: u64,
        with_formulas: bool,
        folder: &Path,
    ) -> Result<StagedSuite> {
        let suite = StagedSuite::new(folder)?;
        let mut answers = Table::new(&["file", "satisfiable"]);
        let mut indices: Vec<u64> = Vec::new();
        for _ in 0..instances {
            let first = indices.last().map_or(0, |last| last + 1);
            indices.push(self.next_wanted(&search.context, constraints, first)?);
        }
        let digits = indices.last().unwrap_or(&0).to_string().len();
        for index in indices {
            let instance = self.numbered(&search.context, constraints, index)?;
            let kind = self.only.map_or_else(|| Satisfiability::of(&instance.problem, search), Ok);
            let is_solvable = kind? == Satisfiability::Sat;
            let stem = format!("{}-{}-{constraints}-{index:0digits$}", self.family, self.size);
            let name = format!("{stem}.json");
            suite.write(&name, &(instance.to_json() + "\n"))?;
            if with_formulas {
                suite.write_formula(&format!("{stem}.cnf"), &instance, is_solvable, search)?;
            }
            answers.push([name, u8::from(is_solvable).to_string()]);
        }
        suite.write(ANSWERS, &answers.render(TableFormat::Csv, ""))?;
        Ok(suite)
    }
}

impl StagedSuite {
    fn new(folder: &Path) -> Result<StagedSuite> {
        let name = printable(&folder.to_string_lossy());
        let hidden = folder.join(".nqueens-partial");
        let mut entries = folder.read_dir().into_iter().flatten().flatten();
        if entries.any(|entry| entry.path() != hidden) {
            return Err(Error::input(format!(
                "the folder {name} is not empty: name a new one, so that no file is lost"
            )));
        }
        let _usually_absent = fs::remove_dir_all(&hidden);
        let cannot_write = format!("cannot write in {name}");
        Ok(StagedSuite { folder: folder.into(), hidden, cannot_write })
    }

    /// The folder is made only now, so that a refused request leaves none.
    fn write(&self, name: &str, text: &str) -> Result<File> {
        let write = || {
            fs::create_dir_all(&self.hidden)?;
            let mut file = File::create(self.hidden.join(name))?;
            file.write_all(text.as_bytes())?;
            file.sync_data()?;
            Ok(file)
        };
        write().context(&self.cannot_write)
    }

    fn write_formula(
        &self,
        name: &str,
        instance: &Instance,
        is_solvable: bool,
        search: &Search,
    ) -> Result<()> {
        let answer = if is_solvable { "SATISFIABLE" } else { "UNSATISFIABLE" };
        let file = self.write(name, &format!("c {}\nc answer: {answer}\n", instance.origin))?;
        let export = Export::new().implied(true).stop(search.context.stop.clone());
        export.write(&instance.problem, &file)?;
        file.sync_data().context(&self.cannot_write)
    }

    /// Moves the files into the folder. The answers come last, so a suite that has them is whole.
    pub fn commit(self) -> Result<()> {
        let move_all = || {
            let entries: io::Result<Vec<fs::DirEntry>> = self.hidden.read_dir()?.collect();
            let mut names: Vec<_> = entries?.iter().map(fs::DirEntry::file_name).collect();
            names.sort_by_key(|name| name == ANSWERS);
            names
                .iter()
                .try_for_each(|name| fs::rename(self.hidden.join(name), self.folder.join(name)))
        };
        move_all().context(&self.cannot_write)
    }
}

impl Drop for StagedSuite {
    fn drop(&mut self) {
        let _the_next_run_tries_again = fs::remove_dir_all(&self.hidden);
    }
}
