//! Marking a class with `--run`, against a shell loop into `check`.

use crate::timing::{Bench, report};

const SUBMISSIONS: usize = 30;
const BACKTRACKER: &str = "
import sys
def extend(n, columns):
    if len(columns) == n:
        print(*columns)
    for c in range(n):
        if all(c != d and abs(c - d) != len(columns) - r for r, d in enumerate(columns)):
            extend(n, columns + [c])
extend(int(sys.argv[1]), [])
";

pub fn class(bench: &Bench) {
    bench.run("mkdir -p class");
    for number in 0..SUBMISSIONS {
        // Every third forgets a direction of the diagonals.
        let test = if number % 3 == 0 { "c - d" } else { "abs(c - d)" };
        bench.write(&format!("class/{number}.py"), &BACKTRACKER.replace("abs(c - d)", test));
    }
    let marked = "nqueens check 4..8 --run 'python3 {file} {n}' class -j2";
    let looped =
        "for f in class/*; do for n in 4 5 6 7 8; do python3 $f $n | nqueens check $n; done; done";
    let scripts = [marked, looped].map(|script| format!("({script}) 2>&1; true"));
    let [ours, theirs] = bench.time([&scripts[0], &scripts[1]], "right");
    report("30 Python submissions at n=4 to 8", ours, "a shell loop into `check`", theirs);
}
