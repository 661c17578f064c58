//! The lines of a reply that hold no model: statuses, counts, comments and logs.

use super::{Count, CountKind, Model, Reader, State};
use crate::run::quoted;
use crate::{Error, Remedy, Result};
use regex_lite::Regex;
use std::sync::LazyLock;

/// The statistics that MiniSat, Glucose and sharpSAT print with no `c` in front.
static LOG: LazyLock<Regex> = LazyLock::new(|| {
    let openings = r"\|.*\|$|restarts\s|conflicts?\s|decisions\s|propagations\s|Memory used|CPU time|WARNING|Solving \S+$|variables \(|clauses \(|Maximum cache|bytes [a-z]|cache [(m]|failed literals|implicit BCP|avg\. |time: \S+$";
    Regex::new(&format!("^({openings})")).expect("the pattern is valid")
});

const TORN_STATUS: &str = "the reply is cut off in a status line";

/// What the next line of bare numbers is, where it is no model.
#[derive(Clone, Copy)]
pub(super) enum Announced {
    Count(CountKind),
    /// sharpSAT follows its sizes with two figures about its cache.
    CacheSizes,
}

impl<F: FnMut(&Model) -> Result<()>> Reader<F> {
    /// `whole` says that the line has its line end.
    pub(super) fn words(&mut self, line: &str, whole: bool) -> Result<()> {
        let words: Vec<&str> =
            line.split([' ', '\t', ':']).filter(|word| !word.is_empty()).take(8).collect();
        let counter =
            if self.state.approximate { CountKind::Estimated } else { CountKind::Counted };
        match words[..] {
            ["s", "SOLUTIONS", count] => self.stated_count(count, CountKind::Listed, whole)?,
            ["s", "mc" | "pmc", count] => self.stated_count(count, counter, whole)?,
            ["s", count] if count.starts_with(|c: char| c.is_ascii_digit()) => {
                self.stated_count(count, counter, whole)?
            }
            ["c", "s", "exact", _, _, count] => {
                self.stated_count(count, CountKind::Counted, whole)?
            }
            ["c", "s", "approx", _, _, count] => {
                self.stated_count(count, CountKind::Estimated, whole)?
            }
            ["s", "MODEL", "COUNT"] => {
                self.state.announced = Some(Announced::Count(CountKind::Listed))
            }
            ["#", "solutions"] => self.state.announced = Some(Announced::Count(CountKind::Counted)),
            ["clauses", "(all/long/binary/unit)", _] => {
                self.state.announced = Some(Announced::CacheSizes)
            }
            // ApproxMC gives its estimate as cells times a power of two, and then as `s mc`.
            ["c", ..] if line.contains("[appmc]") || line.contains("*2**") => {
                self.state.approximate = true
            }
            // A number with `+`, which a cut line may have lost, is only a lower bound.
            ["c", "Models", count] if whole && !count.ends_with('+') => {
                self.stated_count(count, CountKind::Listed, whole)?
            }
            ["c", "Answer", number, ..] => self.state.answer = number.parse().ok(),
            ["c", "nof", "models", count] => {
                self.close()?;
                if whole && count.parse() != Ok(self.state.ending.models) {
                    return Err(self.contradiction(count));
                }
            }
            ["c", "UNKNOWN"] => self.give_up("the solver answered `UNKNOWN`"),
            ["c", "INTERRUPTED", _] => self.give_up("the solver was interrupted"),
            ["c", "TIME", "LIMIT", _] => self.give_up("the solver reached its time limit"),
            [] | ["c", ..] => {}
            ["p", "cnf", ..] => {
                return Err(self.error(format_args!(
                    "this is a formula, not a solver's reply; {}",
                    Remedy::Audit
                )));
            }
            ["SATISFIABLE"] => {
                self.state.minisat_summary = true;
                self.state.model_due |= self.state.ending.models == 0;
                self.close()?;
            }
            ["s"] | ["s", "SOLUTIONS" | "mc" | "pmc"] if !whole => self.give_up(TORN_STATUS),
            ["s", word] | [word] if !whole && is_torn_status(word) => self.give_up(TORN_STATUS),
            // Splr names its input after the status.
            ["s", word, ..]
                if (words.len() == 2 || line.contains(&format!("{word}:")))
                    && self.status(word)? => {}
            [word] if self.status(word)? => {}
            ["s", ..] => self.pass_over(line),
            _ if line.contains(|c: char| c.is_ascii_digit() || c == '\0')
                && !LOG.is_match(line) =>
            {
                self.pass_over(line)
            }
            _ => {}
        }
        Ok(())
    }

    /// Whether `word` is a status.
    pub(super) fn status(&mut self, word: &str) -> Result<bool> {
        match word.to_ascii_uppercase().as_str() {
            "SAT" | "SATISFIABLE" => {
                self.end_model_without_zero()?;
                self.state.model_due |= !self.state.status_due;
                self.close()?;
            }
            "UNSAT" | "UNSATISFIABLE" => {
                self.close()?;
                let State { ending, model_due, .. } = &mut self.state;
                if ending.models == 0
                    && (*model_due || ending.count.is_some_and(|count| count.value > 0))
                {
                    return Err(self.contradiction(word));
                }
                ending.exhausted = true;
            }
            "UNKNOWN" | "INDET" | "INDETERMINATE" | "TIMEOUT" | "MEMOUT" | "INTERRUPTED" => {
                self.give_up(&format!("the solver answered {}", quoted(word)));
            }
            _ => return Ok(false),
        }
        Ok(true)
    }

    pub(super) fn stated_count(&mut self, text: &str, kind: CountKind, whole: bool) -> Result<()> {
        let models = self.state.ending.models.to_string();
        match (text.parse(), rounded(text)) {
            (Ok(_), _) if !whole && models != text && models.starts_with(text) => {
                self.give_up("the reply is cut off in its count")
            }
            (Ok(value), _) => self.count(value, kind)?,
            (_, Some((value, _))) if kind == CountKind::Estimated => self.count(value, kind)?,
            (_, Some((value, within))) => self.count(value, CountKind::Rounded(within))?,
            _ => {
                return Err(
                    self.error(format!("{} is not a count that fits in 128 bits", quoted(text)))
                );
            }
        }
        Ok(())
    }

    pub(super) fn count(&mut self, value: u128, kind: CountKind) -> Result<()> {
        self.close()?;
        let State { ending, model_due, .. } = &mut self.state;
        let said_none = ending.exhausted && ending.count.is_none() && ending.models == 0;
        let differs = ending.count.is_some_and(|earlier| earlier.value != value);
        if (value > 0 && said_none) || (value == 0 && *model_due) || differs {
            return Err(self.contradiction(&value.to_string()));
        }
        let estimated = ending.count.is_some_and(|earlier| earlier.kind == CountKind::Estimated);
        ending.count =
            Some(Count { value, kind: if estimated { CountKind::Estimated } else { kind } });
        ending.exhausted |= kind == CountKind::Listed;
        *model_due = false;
        Ok(())
    }

    fn contradiction(&self, claim: &str) -> Error {
        Error::Wrong(format!(
            "line {}: {} contradicts what the reply said before",
            self.state.line,
            quoted(claim)
        ))
    }
}

/// A count in floating point, and how far the true one may be from it.
fn rounded(text: &str) -> Option<(u128, u128)> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let value: f64 = text.parse().ok().filter(|value| (0.0..u128::MAX as f64).contains(value))?;
    let decimals = mantissa.split_once('.').map_or(0, |(_, decimals)| decimals.len());
    let last_digit = 10_f64.powf(exponent.parse::<f64>().ok()? - decimals as f64);
    Some((value.round() as u128, (last_digit / 2.0 + value * f64::EPSILON) as u128))
}

/// Whether `word` starts a status and is none itself.
fn is_torn_status(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    let statuses = ["SATISFIABLE", "UNSATISFIABLE", "SOLUTIONS", "UNKNOWN", "INDETERMINATE"];
    !matches!(&*word, "SAT" | "UNSAT")
        && statuses.iter().any(|status| *status != word && status.starts_with(&word))
}
