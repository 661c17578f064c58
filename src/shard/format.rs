//! A journal's text: a version line, a header, and sealed records of how far the job has come.

use super::header::{Header, Job};
use super::paths::SearchState;
use crate::formats::compressed::Uncompressed;
use crate::problem::{division::Prefix, shard::Shard};
use crate::runtime::{IoContext, limits, quoted};
use crate::{Error, Result};
use crc32fast::Hasher;
use itertools::Itertools;
use std::io::{BufRead, BufReader, Read};

const MAGIC: &str = "nqueens journal ";
const RESPACED: &str =
    "the journal's line ends or spacing were changed; copy it again byte for byte";
const VERSION_LINE: &str = "nqueens journal 1\n";

/// What a shard has come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Conclusion {
    Count(u128),
    /// Each row's column, if there is a board.
    Board(Option<Vec<u32>>),
}

impl Conclusion {
    /// The last record of a journal of paths.
    pub(super) fn record(&self) -> String {
        match self {
            Conclusion::Count(count) => format!("end count {count}"),
            Conclusion::Board(None) => "end none".into(),
            Conclusion::Board(Some(columns)) => {
                let words = columns.iter().map(u32::to_string);
                std::iter::once("end board".into()).chain(words).join(" ")
            }
        }
    }
}

/// The record that the first `done` units are done, and whether they are all.
pub(super) fn units_record(done: Prefix, is_last: bool) -> String {
    format!("{} {} {}", if is_last { "end" } else { "done" }, done.units, done.count)
}

/// What the whole lines of a journal say, and what the next line needs.
#[derive(Clone, Debug)]
pub(super) struct State {
    /// How far a journal of units has come.
    pub(super) done: Prefix,
    /// How far a journal of paths has come.
    pub(super) search_state: SearchState,
    pub(super) answer: Option<Conclusion>,
    /// The length of those lines.
    pub(super) bytes: u64,
    /// Of every line's text so far, so that a lost or misplaced line shows too.
    checksum: Hasher,
}

impl State {
    fn new() -> State {
        State {
            done: Prefix::default(),
            search_state: SearchState::default(),
            answer: None,
            bytes: VERSION_LINE.len() as u64,
            checksum: Hasher::new(),
        }
    }

    /// The state and the text of a new journal.
    pub(super) fn begin(header: &Header) -> (State, String) {
        let mut state = State::new();
        let line = state.seal(&header.to_string());
        (state, format!("{VERSION_LINE}{line}"))
    }

    /// Moves on by a new `record`, as a reader would, and gives its line.
    pub(super) fn add(&mut self, header: &Header, record: &str) -> Result<String> {
        let unreadable = || Error::Internal(format!("the record {} is unreadable", quoted(record)));
        self.accept(header, record).ok_or_else(unreadable)?;
        Ok(self.seal(record))
    }

    /// The line for `text`: it ends with the checksum.
    fn seal(&mut self, text: &str) -> String {
        self.checksum.update(text.as_bytes());
        let line = format!("{text} {:08x}\n", self.checksum.clone().finalize());
        self.bytes += line.len() as u64;
        line
    }

    /// The text of a line whose checksum is right.
    fn unseal<'a>(&mut self, line: &'a [u8]) -> Option<&'a str> {
        let (text, _) = std::str::from_utf8(line).ok()?.rsplit_once(' ')?;
        (self.seal(text).as_bytes() == line).then_some(text)
    }

    /// `None` if the record is malformed, out of place, or goes backwards.
    fn accept(&mut self, header: &Header, record: &str) -> Option<()> {
        let words = record.split(' ').collect_vec();
        if header.division.has_paths() {
            self.accept_paths(header, &words)
        } else {
            self.accept_units(&words)
        }
    }

    fn accept_units(&mut self, words: &[&str]) -> Option<()> {
        let [kind @ ("done" | "end"), units, count] = *words else { return None };
        let done = Prefix { units: units.parse().ok()?, count: count.parse().ok()? };
        let follows =
            done == self.done || (done.units > self.done.units && done.count >= self.done.count);
        self.done = done;
        self.answer = (kind == "end").then_some(Conclusion::Count(done.count));
        follows.then_some(())
    }

    fn accept_paths(&mut self, header: &Header, words: &[&str]) -> Option<()> {
        // One of several shards must say what it is, before it says what it has done.
        let awaits_shard =
            header.shard != Shard::WHOLE && self.search_state.shard_branches.is_none();
        let is_count = header.job == Job::Count;
        self.answer = match *words {
            [SearchState::RESUME] => return self.search_state.accept(words),
            ["share", ..] if awaits_shard => return self.search_state.accept(words),
            _ if awaits_shard => return None,
            ["left", ..] => return self.search_state.accept(words),
            ["ask", ..] if header.job == Job::Least => return self.search_state.accept(words),
            ["end", "count", count] if is_count => Some(Conclusion::Count(count.parse().ok()?)),
            ["end", "none"] if !is_count => Some(Conclusion::Board(None)),
            ["end", "board", ref columns @ ..] if !is_count => {
                let columns = columns.iter().map(|column| column.parse()).try_collect();
                Some(Conclusion::Board(Some(columns.ok()?)))
            }
            _ => return None,
        };
        Some(())
    }
}

/// A journal as it was found.
#[derive(Debug)]
pub(super) enum Contents {
    /// It ends inside its header, after these bytes.
    Unstarted(Vec<u8>),
    Started(Header, Box<State>),
}

/// Reads a journal. A last line with no line feed is torn, and counts for nothing.
pub(super) fn read(input: impl Read) -> Result<Contents> {
    let mut input = BufReader::new(Uncompressed::new(input));
    let mut next_line = |most: u64| -> Result<Vec<u8>> {
        let mut line = Vec::new();
        input
            .by_ref()
            .take(most)
            .read_until(b'\n', &mut line)
            .context("cannot read the journal")?;
        Ok(line)
    };
    let first = next_line(64)?;
    if !VERSION_LINE.as_bytes().starts_with(&first) {
        return Err(Error::input(wrong_opening(&String::from_utf8_lossy(&first))));
    }
    let mut state = State::new();
    let second = next_line(limits::INPUT_BYTES)?;
    if !second.ends_with(b"\n") && (second.len() as u64) < limits::INPUT_BYTES {
        return Ok(Contents::Unstarted([first, second].concat()));
    }
    let header = Header::parse(state.unseal(&second).ok_or_else(|| bad_line(2, &second))?)?;
    for number in 3.. {
        let line = next_line(limits::INPUT_BYTES)?;
        if line.len() as u64 == limits::INPUT_BYTES || (state.answer.is_some() && !line.is_empty())
        {
            return Err(bad_line(number, &line));
        }
        if !line.ends_with(b"\n") {
            break;
        }
        let accepted = state.unseal(&line).and_then(|record| state.accept(&header, record));
        accepted.ok_or_else(|| bad_line(number, &line))?;
    }
    Ok(Contents::Started(header, Box::new(state)))
}

/// The error for a line that is no record. One that an editor only padded still holds its work, so
/// nobody is told to delete it.
fn bad_line(number: usize, line: &[u8]) -> Error {
    let text = line.strip_suffix(b"\n").unwrap_or(line);
    if text.is_empty() || text.trim_ascii() != text {
        return Error::at_line(number, RESPACED);
    }
    Error::at_line(number, "the journal is damaged; delete it and run its command again")
}

/// Why a file whose first line is `first` is refused.
fn wrong_opening(first: &str) -> String {
    match first.strip_prefix(MAGIC).and_then(|rest| rest.split_whitespace().next()) {
        None => "it is not a journal".into(),
        Some("1") => RESPACED.into(),
        Some(other) => {
            format!(
                "it is a journal of version {}, and this release reads version 1",
                quoted(other)
            )
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::shard::header::DIVISIONS;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    /// A finished journal's header, its text, and its state after each line from the header on.
    fn journals() -> impl Strategy<Value = (Header, Vec<u8>, Vec<State>)> {
        let steps = prop::collection::vec((1..1000_u64, any::<u64>()), 1..8);
        (any::<[bool; 2]>(), 0..40_u32, 0..9_u32, steps).prop_map(
            |([sat, unique], size, index, steps)| {
                let division = DIVISIONS[usize::from(sat)];
                let header = Header {
                    job: Job::Count,
                    division,
                    unique,
                    shard: Shard { index, shards: 9 },
                    problem: crate::Problem::new(size).unwrap().to_json(),
                };
                let (mut state, mut text) = State::begin(&header);
                let mut states = vec![state.clone()];
                for &(units, count) in &steps {
                    let done = Prefix {
                        units: state.done.units + units,
                        count: state.done.count + (u128::from(count) << 50),
                    };
                    text += &state
                        .add(&header, &units_record(done, states.len() == steps.len()))
                        .unwrap();
                    states.push(state.clone());
                }
                (header, text.into_bytes(), states)
            },
        )
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

        #[test]
        fn a_journal_cut_anywhere_reads_as_its_whole_lines((header, text, states) in journals()) {
            for cut in 0..=text.len() {
                match (read(&text[..cut]).unwrap(), states.iter().rfind(|state| state.bytes <= cut as u64)) {
                    (Contents::Unstarted(bytes), None) => assert_eq!(bytes, text[..cut]),
                    (Contents::Started(found, state), Some(written)) => {
                        assert_eq!((&found, state.done, &state.answer, state.bytes), (&header, written.done, &written.answer, written.bytes));
                    }
                    other => panic!("cut at {cut}: {other:?}"),
                }
            }
        }

        #[test]
        fn any_changed_byte_is_detected((_, text, _) in journals(), flip in 1..=255_u8) {
            for at in 0..text.len() {
                let mut changed = text.clone();
                changed[at] ^= flip;
                match read(&changed[..]) {
                    Ok(Contents::Started(_, state)) => assert!(at == text.len() - 1 && state.answer.is_none()),
                    other => assert!(other.is_err()),
                }
            }
        }

        #[test]
        fn a_lost_or_repeated_line_is_detected((_, text, _) in journals()) {
            let lines: Vec<&[u8]> = text.split_inclusive(|&byte| byte == b'\n').collect();
            for at in 1..lines.len() {
                assert!(read(&[&lines[..at - 1], &lines[at..]].concat().concat()[..]).is_err());
                assert!(read(&[&lines[..=at], &lines[at..]].concat().concat()[..]).is_err());
            }
        }

        #[test]
        fn noise_never_reads_as_a_finished_count((_, text, _) in journals(), cut: prop::sample::Index, noise: Vec<u8>) {
            let noisy = [&text[..cut.index(text.len() - 8)], &noise].concat();
            assert!(!matches!(read(&noisy[..]), Ok(Contents::Started(_, state)) if state.answer.is_some()));
        }
    }

    #[test]
    fn other_versions_and_divisions_are_refused_by_name() {
        let refusal = |text: String| read(text.as_bytes()).unwrap_err().to_string();
        for ending in ["\r\n", "\rcount", " \n"] {
            assert!(refusal(format!("nqueens journal 1{ending}")).contains("line ends"));
        }
        assert!(refusal("nqueens journal 2\n".into()).contains("version `2`"));
        let header = State::new().seal("count lines-2 boards 0/1 {}");
        assert!(refusal(format!("{VERSION_LINE}{header}")).contains("division `lines-2`"));
    }
}
