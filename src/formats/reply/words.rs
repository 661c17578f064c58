//! The lines of a reply that hold no model: statuses, counts, comments and logs.

use super::notation::{self, Written};
use super::{Count, CountKind, Model, Reader, State};
use crate::runtime::{quoted, regex};
use crate::{Error, Remedy, Result};
use regex_lite::Regex;
use std::sync::LazyLock;

/// The statistics that MiniSat, Glucose and sharpSAT print with no `c` in front.
static LOG: LazyLock<Regex> = LazyLock::new(|| {
    let openings = r"\|.*\|$|restarts\s|conflicts?\s|decisions\s|propagations\s|Memory used|CPU time|WARNING|Solving \S+$|Solving .*\.cnf$|Free RAM|variables \(|clauses \(|Maximum cache|bytes [a-z]|cache [(m]|failed literals|implicit BCP|avg\. |time( elapsed)?: \S+$";
    regex(&format!("^({openings})"))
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
            ["c", "s", method @ ("exact" | "approx" | "heuristic"), _, notation, count] => {
                let kind =
                    if method == "exact" { CountKind::Counted } else { CountKind::Estimated };
                match notation {
                    "log10" => self.written_count(count, notation::logarithm(count), kind)?,
                    _ => self.stated_count(count, kind, whole)?,
                }
            }
            ["c", "s", "log10-estimate", logarithm] if whole => {
                let (Written::Exactly(estimate) | Written::Within(estimate, _)) =
                    notation::logarithm(logarithm).ok_or_else(|| self.no_count(logarithm))?;
                self.state.log_estimate = Some(estimate);
            }
            ["c", "s", "type", "wmc" | "pwmc"] => {
                return Err(self.error("this is a weighted count, not a number of models"));
            }
            ["c", "s", "exact" | "approx" | "heuristic", ..] if whole => self.pass_over(line),
            ["s", "MODEL", "COUNT"] => {
                self.state.ending.counts_completions = true;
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
            ["TIMEOUT", "!"] => self.give_up("the solver reached its time limit"),
            // A solver that optimises gives each model's cost, even where there is nothing to pay.
            ["o", cost] if cost.parse::<i128>().is_ok() => {}
            [] | ["c", ..] => {}
            _ if line.ends_with(']') && self.python_models(line)? => {}
            ["*", "#variable=", ..] => {
                return Err(self.error("this is a formula, not a solver's reply"));
            }
            ["p", "cnf", ..] => {
                let cause = self.error("this is a formula, not a solver's reply");
                return Err(Error::Input(Remedy::Audit.after(cause)));
            }
            // Some pseudo-Boolean solvers say so even of a formula with nothing to optimise.
            ["s", "OPTIMUM", "FOUND"] => drop(self.status("SATISFIABLE")?),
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

    /// Reads a line of PySAT's models, as in `Model 1: [-1, 2, ...]`, if it is one. They give the
    /// variables in order, which tells them from clauses and other lists.
    fn python_models(&mut self, line: &str) -> Result<bool> {
        let Some((label, lists)) = line.split_once('[') else { return Ok(false) };
        let ordinal = label.trim_matches(|c: char| !c.is_ascii_digit());
        let is_next = |ordinal: u64| ordinal.wrapping_sub(self.state.ending.models) <= 1;
        let lists = lists.split(['[', ']']).map(|list| list.replace(',', " "));
        let models: Vec<String> = lists.filter(|list| !list.trim().is_empty()).collect();
        let is_model = |list: &String| {
            let variables =
                list.split_whitespace().map(|it| it.trim_start_matches('-').parse().ok());
            let length = variables.clone().count().max(self.given.len() - 1);
            variables.eq((1..=length).map(Some))
        };
        let is_labelled = ordinal.is_empty() || ordinal.parse().is_ok_and(is_next);
        if models.is_empty() || !is_labelled || !models.iter().all(is_model) {
            return Ok(false);
        }
        self.settle_status_inside(b"")?;
        self.state.bare = true;
        models.into_iter().try_for_each(|model| self.literals((model + " 0").as_bytes(), true))?;
        Ok(true)
    }

    /// Whether `word` is a status.
    pub(super) fn status(&mut self, word: &str) -> Result<bool> {
        match word.to_ascii_uppercase().as_str() {
            "SAT" | "SATISFIABLE" => self.satisfiable()?,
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
        if !whole && models != text && models.starts_with(text) {
            self.give_up("the reply is cut off in its count");
            return Ok(());
        }
        self.written_count(text, notation::number(text), kind)
    }

    fn written_count(&mut self, text: &str, count: Option<Written>, kind: CountKind) -> Result<()> {
        match count.ok_or_else(|| self.no_count(text))? {
            Written::Within(value, error) if kind != CountKind::Estimated => {
                self.count(value, CountKind::Rounded(error))
            }
            Written::Exactly(value) | Written::Within(value, _) => self.count(value, kind),
        }
    }

    fn no_count(&self, text: &str) -> Error {
        self.error(format!("{} is not a count that fits in 128 bits", quoted(text)))
    }

    pub(super) fn count(&mut self, value: u128, kind: CountKind) -> Result<()> {
        self.close()?;
        let State { ending, model_due, .. } = &mut self.state;
        let said_none = ending.exhausted && ending.count.is_none() && ending.models == 0;
        let error = |kind| if let CountKind::Rounded(error) = kind { error } else { 0 };
        let differs = ending.count.is_some_and(|earlier| {
            earlier.value.abs_diff(value) > error(earlier.kind).saturating_add(error(kind))
        });
        if (value > 0 && said_none) || (value == 0 && *model_due) || differs {
            return Err(self.contradiction(&value.to_string()));
        }
        let estimated = ending.count.is_some_and(|earlier| earlier.kind == CountKind::Estimated);
        let count = Count { value, kind: if estimated { CountKind::Estimated } else { kind } };
        // A count that is repeated with fewer digits adds nothing.
        ending.count = ending.count.filter(|it| error(it.kind) < error(kind)).or(Some(count));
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

/// Whether `word` starts a status and is none itself.
fn is_torn_status(word: &str) -> bool {
    let word = word.to_ascii_uppercase();
    let statuses = ["SATISFIABLE", "UNSATISFIABLE", "SOLUTIONS", "UNKNOWN", "INDETERMINATE"];
    !matches!(&*word, "SAT" | "UNSAT")
        && statuses.iter().any(|status| *status != word && status.starts_with(&word))
}
