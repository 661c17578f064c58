//! What a VeriPB certificate claims, and the parts that such a claim needs.

use super::folder::{BOARDS, Folder, RECORD};
use crate::encode::opb::Opb;
use crate::read::text;
use crate::run::IoContext;
use crate::search::least::{self, Row};
use crate::solve::proof::veripb::LAST_LINE;
use crate::{Error, Problem, Result, Stop};
use serde_json::value::RawValue;
use std::fs::File;
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};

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
    pub(super) fn write(&self, folder: &Folder) -> Result<()> {
        let problem = RawValue::from_string(self.problem.to_json()).expect("a problem is JSON");
        let file = RecordFile { version: VERSION, claim: self.claim, problem };
        let text = serde_json::to_string(&file).expect("numbers and text can always be written");
        folder.write(RECORD, &(text + "\n"))
    }

    pub(super) fn read(folder: &Folder) -> Result<Record> {
        let file = folder.open(RECORD)?;
        let record = text::read_all(text::stream(file)).and_then(|text| Record::parse(&text));
        record.map_err(|error| Error::Input(format!("{}: {error}", folder.describe(RECORD))))
    }

    fn parse(text: &str) -> Result<Record> {
        #[derive(serde::Deserialize)]
        struct Versioned {
            version: u64,
        }
        let malformed = |error| Error::Input(format!("this is no record of a claim: {error}"));
        let Versioned { version } = serde_json::from_str(text).map_err(malformed)?;
        if version != VERSION {
            return Err(Error::Input(format!(
                "the certificate is of version {version}, and this release reads version {VERSION}: upgrade nqueens"
            )));
        }
        let RecordFile { claim, problem, .. } = serde_json::from_str(text).map_err(malformed)?;
        Ok(Record { claim, problem: problem.get().parse()? })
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

    fn is_file_name(name: &str) -> bool {
        let Some((stem, "opb" | "pbp")) = name.split_once('.') else { return false };
        stem == "all" || stem.strip_prefix("row-").is_some_and(|row| row.parse::<u32>().is_ok())
    }

    /// Whether its proof has its last line. That is quick to see, and checking the rest is not.
    pub(super) fn has_whole_proof(self, folder: &Folder) -> Result<bool> {
        /// Room for the last line, and for the blank lines that an editor may add.
        const TAIL_BYTES: u64 = 1024;
        let read_tail = |mut proof: File| -> io::Result<Vec<u8>> {
            proof.seek(SeekFrom::Start(proof.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
            let mut tail = Vec::new();
            proof.take(TAIL_BYTES).read_to_end(&mut tail).map(|_| tail)
        };
        let name = self.proof();
        let tail = read_tail(folder.open(&name)?).context(folder.cannot_read(&name))?;
        Ok(String::from_utf8_lossy(&tail).contains(LAST_LINE.trim_end_matches([';', '\n'])))
    }
}

/// The files in `folder` that a VeriPB certificate would have. The record comes first, so that
/// whoever removes them in order never leaves a record of a claim about other files.
pub(super) fn files_in(folder: &Folder) -> Vec<String> {
    let parts = folder.names().into_iter().filter(|name| Part::is_file_name(name));
    [RECORD, BOARDS].map(String::from).into_iter().chain(parts).collect()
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
