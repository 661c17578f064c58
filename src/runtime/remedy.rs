//! Advice as data, so that each program can word it in terms of its own options.

use itertools::Itertools;
use std::fmt;

macro_rules! remedies {
    ($($name:ident = $words:literal,)*) => {
        /// What to do about an error or a hint. It displays in words that suit any caller.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Remedy {
            $(#[doc = concat!("Advises: \"", $words, "\".")] $name,)*
        }

        impl Remedy {
            fn words(self) -> &'static str {
                match self {
                    $(Remedy::$name => $words,)*
                }
            }
        }
    };
}

remedies! {
    SomeSolutions = "estimate the count, or list only some of the solutions",
    FewerBoards = "ask for fewer boards, or write them as columns",
    Columns = "write the boards as columns",
    Unsorted = "list the boards unsorted",
    LimitOrUnsorted = "ask for only the first boards, list them unsorted, or sort them all with the backtracking engine",
    CompactEncoding = "try the product encoding, which reaches boards of about 3000",
    SmallerBoard = "use a smaller board, or search for one solution",
    DefaultEngine = "use the default engine",
    DefaultCounter = "count with the engine that is chosen automatically",
    BacktrackEngine = "use the backtracking engine",
    DivisibleEngine = "journals and shards need the sat, backtrack or join engine",
    ListingEngine = "use the sat or the backtracking engine",
    FewerThreads = "try fewer threads",
    LongerTime = "set another time limit",
    Overwrite = "allow it to be replaced",
    GiveQueens = "certify a smaller board, or give some queens",
    CountFromOne = "judge the answer as counting from 1",
    AllowMissing = "judge the answer as a partial one",
    ByClass = "judge one board for each symmetry class",
    ByBoard = "judge every board, not one for each symmetry class",
    StateNumbering = "state the numbering",
    Audit = "audit the formula",
    NameChecker = "install rate or drat-trim, or name another checker",
    Decode = "decode the solver's reply",
    IgnoreLines = "if such lines are no part of the answer, ignore them",
    AcceptOne = "judge the answer as one that must give a solution",
    FirstRounds = "trace only the first rounds",
    JoinEngine = "count with the join engine, which is far quicker here",
    ListNatively = "list with the backtracking engine, which is far quicker here",
    Estimate = "estimate the count, which is far quicker here",
    VeripbProof = "prove it for VeriPB, which unlike DRAT can follow the bound that this board needs",
    SatEngine = "use the sat engine",
    InstallVeripb = "install veripb, or name another checker",
    StripLines = "if the line starts with a prompt or an index, strip that",
    StateTotal = "if that is the number of solutions, state how a total is written",
    StripLabel = "if the number is the board's column, strip its label",
    StateNone = "if it says that there is no solution, state that wording",
    OnlyNumbers = "if these are only boards' columns, read them as bare numbers",
    AnyStatus = "accept any exit status",
    NameEntry = "name the file to run",
    LongerBuild = "allow the build more time",
    MoreMemory = "allow it more memory",
    SupplyFiles = "if it needs a file of yours, supply that or allow it to be read",
    Unconfined = "if you trust the submissions, run them unconfined",
    KeepInside = "a confined program must do without sockets, new sessions and other people's processes",
    OtherTask = "judge it as an answer to that task",
}

impl Remedy {
    /// `cause`, and then this advice.
    pub(crate) fn after(self, cause: impl fmt::Display) -> Message {
        Message::advising(format_args!("{cause}; "), vec![self.into()])
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words())
    }
}

/// A remedy, perhaps with the likeliest value for it: a numbering, or a pattern for lines.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Advice {
    /// What to do.
    pub remedy: Remedy,
    /// What to do it with.
    pub value: Option<String>,
}

impl From<Remedy> for Advice {
    fn from(remedy: Remedy) -> Advice {
        Advice { remedy, value: None }
    }
}

/// Puts one or more pieces of advice in a program's own terms, such as its flags.
pub type Wording = fn(&[Advice]) -> String;

/// The wording that suits any caller.
pub(crate) fn plainly(advice: &[Advice]) -> String {
    advice.iter().map(|it| it.remedy).join("; ")
}

/// A message, and as data the advice whose plain words it ends with.
#[derive(Clone, Debug, Default)]
pub struct Message {
    pub(crate) text: String,
    pub(crate) advice: Vec<Advice>,
}

impl Message {
    /// `opening` has the punctuation that goes before the advice.
    pub(crate) fn advising(opening: impl fmt::Display, advice: Vec<Advice>) -> Message {
        Message { text: format!("{opening}{}", plainly(&advice)), advice }
    }

    /// Puts a place, or a wider cause, in front.
    pub(crate) fn about(self, subject: impl fmt::Display) -> Message {
        Message { text: format!("{subject}: {}", self.text), ..self }
    }

    pub(crate) fn reworded(&self, wording: Wording) -> String {
        reworded(&self.text, &self.advice, wording)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl<T: Into<String>> From<T> for Message {
    fn from(text: T) -> Message {
        Message { text: text.into(), advice: vec![] }
    }
}

/// `text`, which ends with the plain words of `advice`, with those in another `wording`.
pub(crate) fn reworded(text: &str, advice: &[Advice], wording: Wording) -> String {
    match text.strip_suffix(&plainly(advice)) {
        Some(opening) if !advice.is_empty() => format!("{opening}{}", wording(advice)),
        _ => text.into(),
    }
}
