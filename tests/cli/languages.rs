//! `--run-as`: programs and LeetCode's classes, in each language.

use crate::marking::{in_class, verdicts};
use itertools::Itertools;

/// Marks a class, and checks that nothing was written beside the students' files.
fn marked(class: &[(&str, &str)], arguments: &str) -> String {
    let script = format!(
        "before=$(find . -path ./tmp -prune -o -print); nqueens check {arguments} --json class
        [ \"$before\" = \"$(find . -path ./tmp -prune -o -print)\" ]"
    );
    let ran = in_class(class, &script);
    assert_eq!(ran.status, 0, "{ran:?}");
    assert!(!ran.out.contains("nqueens-"), "a temporary name shows: {}", ran.out);
    verdicts(&ran)
}

#[test]
fn the_manual_shows_the_table_of_languages() {
    let manual = include_str!("../../docs/marking.md");
    for line in include_str!("../../src/verify/marking/languages.csv").lines().skip(1) {
        let (name, rest) = line.split_once(',').unwrap();
        let cells =
            rest.split(',').map(|it| if it.is_empty() { " ".into() } else { format!(" `{it}` ") });
        let row = format!("| {name} |{}|", cells.format("|"));
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn a_missing_compiler_is_our_error_and_an_unknown_language_the_students() {
    let class = [("a.c", "int main() {}"), ("b.docx", ""), ("c.zip", "")];
    let script = "PATH=$(dirname $(command -v nqueens)) nqueens check 4 --run-as program class";
    let ran = in_class(&class, script);
    assert!(ran.status == 2 && ran.err.contains("cannot run the compiler `cc`"), "{ran:?}");
    assert_eq!(marked(&class[1..], "4 --run-as program"), "4:unreadable 4:unreadable");
    assert_eq!(marked(&class[..1], "4 --run-as leetcode"), "4:unreadable");
}

/// Each prints n - 2, which is the count at n=4 and not at n=5.
#[test]
#[ignore = "needs Python, GCC, Java, Node.js, Rust and Go"]
fn a_program_in_each_language_is_built_and_run() {
    let java = "package week.one;\npublic class Queens { public static void main(String[] a) {
        System.out.println(new java.util.Scanner(System.in).nextInt() - 2); } }";
    let class = [
        ("a 1-x.PY", "open('log', 'w'); print(int(input()) - 2)"),
        (
            "b.c",
            "#include <stdio.h>\n#include <math.h>\nint main() { int n; scanf(\"%d\", &n); printf(\"%.0f\", sqrt(n * n) - 2); }",
        ),
        (
            "c.cpp",
            "#include <iostream>\nint main(int, char** a) { std::cout << std::stoi(a[1]) - 2; }",
        ),
        ("d_123_456_Queens-1.java", java),
        ("e.js", "console.log(process.argv[2] - 2)"),
        (
            "f 1.2.rs",
            "fn main() { println!(\"{}\", std::env::args().nth(1).unwrap().parse::<i32>().unwrap() - 2) }",
        ),
        (
            "g_test.go",
            "package main\nimport \"fmt\"\nfunc main() { var n int; fmt.Scan(&n); fmt.Println(n - 2) }",
        ),
    ];
    assert_eq!(marked(&class, "4,5 --run-as program"), ["4:right 5:wrong"; 7].join(" "));
    let folders = [
        ("a/main.py", "import helper; print(helper.COUNT)"),
        ("a/helper.py", "COUNT = 2"),
        (
            "b/src/hw/Main.java",
            "package hw; class Main { public static void main(String[] a) { System.out.println(Helper.count()); } }",
        ),
        ("b/src/hw/Helper.java", "package hw; class Helper { static int count() { return 2; } }"),
        ("c/main.java", "class Solution {}"),
        ("d/main.java", "class Main { oops }"),
    ];
    let expected = "4:right 4:right 4:unbuilt 4:unbuilt";
    assert_eq!(marked(&folders, "4 --run-as program --entry 'main.*'"), expected);
}

/// Each has the answers for n up to 3 alone.
#[test]
#[ignore = "needs Python, GCC, Java and Node.js"]
fn leetcodes_code_runs_as_it_stands_in_the_editor() {
    let python = "class Solution:
    def solveNQueens(self, n: int) -> List[List[str]]:
        print('debug', n, deque([1]), collections.Counter(), inf, pow(2, 3, 5))
        return [['Q']] if n == 1 else []
    @cache
    def totalNQueens(self, n: int) -> int:
        return int(n == 1)
if __name__ == '__main__':
    raise SystemExit(1)";
    let java = "package leetcode.editor;
class Solution {
    public List<List<String>> solveNQueens(int n) {
        System.out.println(new Pair<>(n, new ArrayDeque<Integer>()).getKey());
        return n == 1 ? List.of(List.of(\"Q\")) : new ArrayList<>();
    }
    public int totalNQueens(int n) { return solveNQueens(n).size(); }
}";
    let cpp = "class Solution {
public:
    vector<vector<string>> solveNQueens(int n) {
        cout << unordered_set<int>{n}.size() << endl;
        return vector<vector<string>>(n == 1, {\"Q\"});
    }
    int totalNQueens(int n) { return solveNQueens(n).size(); }
};
int main() { return 1; }";
    let javascript =
        "var solveNQueens = function(n) { console.log(n); return n === 1 ? [['Q']] : []; };
const totalNQueens = (n) => solveNQueens(n).length; // no line end";
    let class =
        [("json.py", python), ("51. N-Queens.java", java), ("a\"b.cpp", cpp), ("x.js", javascript)];
    for form in ["", "--as count"] {
        let marks = marked(&class, &format!("1,3,4 --run-as leetcode {form}"));
        assert_eq!(marks, ["1:right 3:right 4:wrong"; 4].join(" "), "{form}");
    }
    let failing = [
        ("a.py", "class Solution:\n    def solveNQueens(self, n): pass"),
        ("b.py", "class Solution: pass"),
        ("c.java", "class Solution { int solveNQueens(int n) { return 1 / 0; } }"),
    ];
    assert_eq!(
        marked(&failing, "3 --run-as leetcode --any-status"),
        "3:unreadable 3:crash 3:crash"
    );
}
