//! What a VeriPB certificate claims, and the parts that such a claim needs.

use super::folder::{BOARDS, Folder, RECORD};
use crate::encode::opb::Opb;
use crate::formats::text;
use crate::search::least::{self, Row};
use crate::{Error, Problem, Result, Solution, Stop};
use itertools::Itertools;
use serde_json::value::RawValue;
use std::io::{self, BufWriter, Write};

/// The version of the record, and of the parts that each claim needs.
const VERSION: u64 = 1;

/// What a certificate proves of its boards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Claim {
    /// They are all the solutions, and may be none.
    All,
    /// Its one board is the lexicographically least solution. With no board, there is no solution.
    Least,
}

#[derive(Clone, PartialEq, Eq)]
pub(super) struct Record {
    pub(super) claim: Claim,
    pub(super) problem: Problem,
}

#[derive(serde::Serialize, serde::Deserialize)]
#[serde(deny_unknown_fields)]
struct RecordFile {
    version: u64,
    claim: Claim,
    problem: Box<RawValue>,
}

impl Record {
    pub(super) fn text(&self) -> String {
        let problem = RawValue::from_string(self.problem.to_json()).expect("a problem is JSON");
        let file = RecordFile { version: VERSION, claim: self.claim, problem };
        let text = serde_json::to_string(&file).expect("numbers and text can always be written");
        text + "\n"
    }

    pub(super) fn read(folder: &Folder) -> Result<Record> {
        let file = folder.open(RECORD)?;
        let record = text::read_all(text::stream(file)).and_then(|text| Record::parse(&text));
        record.map_err(|error| Error::input(format!("{}: {error}", folder.describe(RECORD))))
    }

    fn parse(text: &str) -> Result<Record> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u64,
        }
        let malformed = |error| Error::input(format!("this is no record of a claim: {error}"));
        let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
        if version != VERSION {
            return Err(Error::input(format!(
                "the certificate is of version {version}, and this release reads version {VERSION}: upgrade nqueens"
            )));
        }
        let RecordFile { claim, problem, .. } = serde_json::from_str(text).map_err(malformed)?;
        Ok(Record { claim, problem: problem.get().parse()? })
    }

    /// Whether `folder` has work on this very claim, and that is one that can be resumed.
    pub(super) fn is_resumable_in(&self, folder: &Folder) -> bool {
        self.claim == Claim::Least && Record::read(folder).is_ok_and(|found| found == *self)
    }

    /// Whether a certificate of this claim may have a file of this name.
    pub(super) fn may_have_file(&self, name: &str) -> bool {
        let is_part =
            Part::is_file_name(name) && (self.claim == Claim::Least || name.starts_with("all."));
        is_part || [RECORD, BOARDS].contains(&name)
    }

    /// The files of this claim in `folder`, beside its boards. With no board to tell which parts it
    /// has, that is every file with a part's name.
    pub(super) fn files_in(&self, folder: &Folder) -> Vec<String> {
        let least = self.board_in(folder, BOARDS);
        let parts = least.and_then(|least| self.parts(Some(least.columns())).ok());
        let is_own = |name: &str| match &parts {
            Some(parts) => {
                name == RECORD || parts.iter().any(|part| part.files().contains(&name.into()))
            }
            None => name != BOARDS && self.may_have_file(name),
        };
        folder.names().into_iter().filter(|name| is_own(name)).collect()
    }

    /// The solution that a file holds, in a search for the least.
    pub(super) fn board_in(&self, folder: &Folder, name: &str) -> Option<Solution> {
        let file = folder.open(name).ok().filter(|_| self.claim == Claim::Least)?;
        let text = text::read_all(text::stream(file)).ok().filter(|text| !text.is_empty())?;
        Solution::new(&self.problem, columns_of(&text).ok()?).ok()
    }

    /// The parts that prove the claim of a list whose first board is `first`.
    pub(super) fn parts(&self, first: Option<&[u32]>) -> Result<Vec<Part>> {
        let (Claim::Least, Some(board)) = (self.claim, first) else { return Ok(vec![Part::All]) };
        let mut parts = Vec::new();
        for row in least::free_rows(&self.problem) {
            if Row::new(&self.problem, board, row)?.lesser_than(board)?.is_some() {
                parts.push(Part::Row(row));
            }
        }
        Ok(parts)
    }
}

/// A formula, with a proof that it has no model.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// The problem has no solution but the listed ones.
    All,
    /// No solution first differs from the least board in this row, and is less.
    Row(u32),
}

impl Part {
    fn name(self) -> String {
        match self {
            Part::All => "all".into(),
            Part::Row(row) => format!("row-{row}"),
        }
    }

    pub(super) fn formula(self) -> String {
        self.name() + ".opb"
    }

    pub(super) fn proof(self) -> String {
        self.name() + ".pbp"
    }

    /// Its formula and its proof.
    pub(super) fn files(self) -> [String; 2] {
        [self.formula(), self.proof()]
    }

    pub(super) fn is_file_name(name: &str) -> bool {
        let Some((stem, "opb" | "pbp")) = name.split_once('.') else { return false };
        stem == "all" || stem.strip_prefix("row-").is_some_and(|row| row.parse::<u32>().is_ok())
    }
}

pub(super) fn columns_of(line: &str) -> Result<Vec<u32>> {
    let columns = line.split_whitespace().map(str::parse).try_collect();
    columns.map_err(|_| Error::input(format!("{BOARDS} has a line that is no board's columns")))
}

/// Writes the formula that `problem` has no solution but these, of which there are `count`.
pub(super) fn write_formula(
    problem: &Problem,
    count: u128,
    boards: impl Iterator<Item = io::Result<Vec<u32>>>,
    out: impl Write,
    stop: &Stop,
) -> io::Result<()> {
    let opb = Opb::new(problem).map_err(io::Error::other)?;
    let mut out = BufWriter::new(out);
    opb.write(count, &mut out, stop)?;
    for columns in boards {
        opb.rule_out(&columns?, &mut out)?;
    }
    out.flush()
}
