//! Advice as data, so that each program can word it in terms of its own options.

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
            const ALL: &[Remedy] = &[$(Remedy::$name),*];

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
    LimitOrUnsorted = "ask for only the first boards, or list them unsorted",
    CompactEncoding = "try the product encoding, which reaches boards of about 3000",
    SmallerBoard = "use a smaller board, or search for one solution",
    DefaultEngine = "use the default engine",
    BacktrackEngine = "use the backtracking engine",
    DivisibleEngine = "journals and shares need the sat, backtrack or join engine",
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
    Estimate = "estimate the count, which is far quicker here",
    VeripbProof = "prove it for VeriPB, which unlike DRAT can follow the bound that this board needs",
    SatEngine = "use the sat engine",
    InstallVeripb = "install veripb, or name another checker",
    StripLines = "if the line starts with a prompt or an index, strip that",
    StateTotal = "if that is the number of solutions, state how a total is written",
    StateNone = "if it says that there is no solution, state that wording",
    OnlyNumbers = "if these are only boards' columns, read them as bare numbers",
    AnyStatus = "accept any exit status",
    NameEntry = "name the file to run",
    LongerBuild = "allow the build more time",
}

impl Remedy {
    /// The advice with which one of this crate's messages ends, if it ends with any.
    pub fn ending(message: &str) -> Option<Remedy> {
        Remedy::ALL.iter().copied().find(|remedy| message.ends_with(remedy.words()))
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.words())
    }
}
