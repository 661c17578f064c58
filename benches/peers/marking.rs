//! Marking a class, against a shell loop into `check` and against the programs' own time.

use crate::timing::{Bench, report};

const SUBMISSIONS: usize = 30;
/// Marking goes around a shim such as pyenv's, which takes longer than these programs. So do the peers.
const REAL_PYTHON: &str = "PATH=$(python3 -c 'import sys; print(sys.prefix)')/bin:$PATH";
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
    let scripts = [marked, looped].map(|script| format!("{REAL_PYTHON}; ({script}) 2>&1; true"));
    let [ours, theirs] = bench.time([&scripts[0], &scripts[1]], "right");
    report("30 Python submissions at n=4 to 8", ours, "a shell loop into `check`", theirs);
}

const IN_C: &str = r#"
#include <stdio.h>
#include <stdlib.h>
int n, columns[16];
void extend(int row) {
    if (row == n)
        for (int r = 0; r < n; r++) printf("%d%c", columns[r], r + 1 < n ? ' ' : '\n');
    for (int c = 0; c < n && row < n; c++) {
        int r = 0;
        while (r < row && columns[r] != c && abs(columns[r] - c) != row - r) r++;
        if (r == row) columns[row] = c, extend(row + 1);
    }
}
int main(int count, char **words) { n = atoi(words[1]); extend(0); }
"#;

/// The peer builds and runs the same programs on two cores, and judges nothing.
pub fn download(bench: &Bench) {
    for number in 0..100 {
        bench.run(&format!("mkdir -p download/{number}"));
        let (name, code) = if number % 2 == 0 { ("q.c", IN_C) } else { ("q.py", BACKTRACKER) };
        bench.write(&format!("download/{number}/{name}"), code);
    }
    let one_student = r#"case $1 in
        *.c) run=./built-$$; cc -O2 -w -o $run $1 -lm;;
        *) run="python3 $1";;
        esac
        for n in 1 2 3 4 5 6 7 8; do $run $n; done"#;
    bench.write("student.sh", one_student);
    let marked = "nqueens check 1..8 --run-as program download -j2";
    let unjudged = "ls download/*/* | xargs -n1 -P2 sh student.sh > /dev/null && echo right";
    let [ours, theirs] = bench.time([marked, &format!("{REAL_PYTHON}; {unjudged}")], "right");
    report("100 students in C and Python at n=1 to 8", ours, "building and running them", theirs);
}
