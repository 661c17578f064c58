//! What the caller states about an answer's lines, since no reader could know it: which text is a
//! prompt, a log, a total, or a way to say that there is no solution.

use crate::formats::answer::{Allowance, Line, Refusal};
use crate::formats::text;
use crate::runtime::quoted;
use crate::{Error, Result, Stop};
use fixedbitset::FixedBitSet;
use itertools::Itertools;
use regex_lite::Regex;
use std::borrow::Cow;

/// What a pattern says of the text that it matches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Meaning {
    Strip,
    Total,
    NoSolution,
    Ignore,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Patterns(Vec<(Meaning, Regex)>);

/// An answer, once the patterns have taken their share.
#[derive(Default)]
pub(crate) struct Sifted<'a> {
    /// What is left to read, normalised. The lines that were `taken` are empty in it.
    text: Cow<'a, str>,
    taken: FixedBitSet,
    /// The different numbers of solutions that those lines claim.
    pub(crate) totals: Vec<u128>,
    pub(crate) ignored: usize,
}

impl Sifted<'_> {
    /// The lines that are left to read, and the memory that is left for that.
    pub(crate) fn lines(
        &self,
        size: usize,
        stop: &Stop,
    ) -> Result<(Vec<Line<'_>>, Allowance), Refusal> {
        let allowance = Allowance::new(self.text.len(), size, stop);
        let count = self.text.lines().count() - self.taken.count_ones(..);
        allowance.spend(count, count * size_of::<Line>())?;
        let all = (1..).zip(self.text.lines()).map(|(number, text)| Line { number, text });
        let mut lines = Vec::with_capacity(count);
        lines.extend(all.filter(|line| !self.taken.contains(line.number)));
        Ok((lines, allowance))
    }

    /// The same answer with the first line that is only `digit` changed to `board`.
    pub(crate) fn with_board_for(&self, digit: &str, board: &str) -> Option<Sifted<'static>> {
        let place = self.text.lines().position(|line| line.trim() == digit)?;
        let mut lines =
            self.text.lines().enumerate().map(|(at, line)| if at == place { board } else { line });
        let text = lines.join("\n") + "\n";
        Some(Sifted {
            text: text.into(),
            taken: self.taken.clone(),
            totals: self.totals.clone(),
            ignored: self.ignored,
        })
    }
}

impl Patterns {
    pub(crate) fn add(&mut self, meaning: Meaning, pattern: &str) -> Result<()> {
        let refusal = |cause: &str| Error::input(format!("{} {cause}", quoted(pattern)));
        let regex = Regex::new(pattern)
            .map_err(|error| refusal(&format!("is not a regular expression: {error}")))?;
        if meaning == Meaning::Total && regex.captures_len() < 2 {
            return Err(refusal(r"needs brackets around the total, as in `Total: (\d+)`"));
        }
        self.0.push((meaning, regex));
        Ok(())
    }

    fn of(&self, wanted: Meaning) -> impl Iterator<Item = &Regex> {
        self.0.iter().filter(move |(meaning, _)| *meaning == wanted).map(|(_, regex)| regex)
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub(crate) fn has(&self, meaning: Meaning) -> bool {
        self.of(meaning).next().is_some()
    }

    /// A line as the other patterns see it.
    pub(crate) fn stripped<'a>(&self, line: &'a str) -> Cow<'a, str> {
        let mut line = Cow::from(line);
        for regex in self.of(Meaning::Strip) {
            if let Some(seen) = seen_by(regex, &line) {
                line = regex.replace_all(&seen, "").into_owned().into();
            }
        }
        line
    }

    /// A claim comes before ignoring, so that a broad pattern for a log cannot hide a false total.
    pub(crate) fn sift<'a>(&self, written: &'a str) -> Result<Sifted<'a>> {
        if self.0.is_empty() {
            return Ok(Sifted { text: text::normalised(written), ..Sifted::default() });
        }
        let mut sifted = Sifted::default();
        let mut left = String::with_capacity(written.len() + 1);
        for (number, line) in (1..).zip(written.lines()) {
            let line = self.stripped(line);
            let claims = self.claims(&line).map_err(|error| error.on_line(number))?;
            if claims.is_empty() && !self.matches(Meaning::Ignore, &line) {
                left += &line;
            } else {
                sifted.taken.grow_and_insert(number);
                sifted.ignored += usize::from(claims.is_empty());
            }
            left.push('\n');
            for claim in claims {
                // Of two different totals one is false, so a third would add nothing.
                if sifted.totals.len() < 2 && !sifted.totals.contains(&claim) {
                    sifted.totals.push(claim);
                }
            }
        }
        sifted.text = text::normalise(left).into();
        Ok(sifted)
    }

    fn matches(&self, meaning: Meaning, line: &str) -> bool {
        self.of(meaning).any(|regex| seen_by(regex, line).is_some())
    }

    /// The numbers of solutions that a line claims.
    fn claims(&self, line: &str) -> Result<Vec<u128>> {
        let mut claims = Vec::new();
        for regex in self.of(Meaning::Total) {
            let Some(seen) = seen_by(regex, line) else { continue };
            let group = regex.captures(&seen).and_then(|found| found.get(1));
            let total = group.map_or("", |group| group.as_str());
            let no_number = || format!("the total {} is not a whole number", quoted(total));
            claims.push(whole_number(total).ok_or_else(|| Error::input(no_number()))?);
        }
        claims.extend(self.matches(Meaning::NoSolution, line).then_some(0));
        Ok(claims)
    }
}

/// `14200`, or with its thousands set off, as in `14,200` and `14 200`.
pub(crate) fn whole_number(text: &str) -> Option<u128> {
    let text = text::normalised(text);
    let groups: Vec<&str> = text.trim().split([',', ' ', '_']).collect();
    groups[1..].iter().all(|group| group.len() == 3).then(|| groups.concat().parse().ok())?
}

/// The line in which `regex` matches: as it was written, or else as a terminal shows it.
fn seen_by<'a>(regex: &Regex, line: &'a str) -> Option<Cow<'a, str>> {
    if regex.is_match(line) {
        return Some(line.into());
    }
    let shown = line.contains('\x1b').then(|| uncoloured(line))?;
    regex.is_match(&shown).then(|| shown.into())
}

pub(crate) fn uncoloured(line: &str) -> String {
    anstream::adapter::strip_str(line).to_string()
}
