//! `--run-as`: programs and LeetCode's classes, in each language.

use crate::marking::{in_class, runs, verdicts};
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
    let table = include_str!("../../src/marking/languages.csv");
    for record in csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap) {
        let name = &record[0];
        let cells = (1..4)
            .map(|at| &record[at])
            .map(|it| if it.is_empty() { " ".into() } else { format!(" `{it}` ") });
        let row = format!("| {name} |{}|", cells.format("|"));
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
#[ignore = "needs python3"]
fn code_that_cannot_run_keeps_its_errors_and_gets_no_praise_for_writing_nothing() {
    let ran = in_class(&[("a.py", "print 2")], "nqueens check 3 --run-as program --json class");
    assert!(ran.out.contains("Python 2") && ran.out.contains("line 1"), "{ran:?}");
    assert!(!ran.out.contains("--any-status"), "{ran:?}");
}

#[test]
fn a_missing_compiler_is_our_error_and_an_unknown_language_the_students() {
    let class = [("a.c", "int main() {}"), ("b.docx", ""), ("c.zip", "")];
    let script = "PATH=$(dirname $(type -P nqueens)) nqueens check 4 --run-as program class";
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
    let attachments = [
        (
            "ann_1_101_Main-1.java",
            "public class Main { public static void main(String[] a) { System.out.println(Helper.N); } }",
        ),
        ("ann_1_102_Helper.java", "class Helper { static int N = 2; }"),
        ("bob_2_103_queens.py", "import helper; print(helper.count(int(input())))"),
        ("bob_2_104_helper.py", "def count(n): return n - 2"),
        ("cy_3_105_queens.py", "print(int(input()) - 2)"),
        ("cy_3_106_test.py", "import queens"),
    ];
    assert_eq!(marked(&attachments, "4 --run-as program"), "4:right 4:right 4:unreadable");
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
        "3:unreadable 3:unreadable 3:crash"
    );
}

/// Each file's code, and the verdict and a part of the summary that it must get.
fn assert_rows(arguments: &str, rows: &[(&str, &str, &str, &str)]) {
    let class = rows.iter().map(|(name, code, ..)| (*name, *code)).collect_vec();
    let marks = runs(&in_class(&class, &format!("nqueens check {arguments} --json class")));
    let differing = marks.iter().zip_eq(rows.iter().sorted()).filter(
        |([_, verdict, summary], (_, _, verdicts, reason))| {
            !verdicts.contains(verdict) || (verdict != "right" && !summary.contains(reason))
        },
    );
    assert_eq!(differing.map(|(mark, _)| mark).collect_vec(), [&[""; 3]; 0]);
}

#[test]
#[ignore = "needs Python, GCC, Java and Node.js"]
fn ordinary_ways_to_write_a_program_work_when_confined() {
    assert_rows(
        "4 --run-as program",
        &[
            (
                "a.py",
                "import fileinput\nfor line in fileinput.input(): print(int(line) - 2)",
                "right",
                "",
            ),
            (
                "b.py",
                "from multiprocessing import Pool\nif __name__ == '__main__':\n with Pool(2) as p: print(sum(p.map(abs, [1, -1])))",
                "right",
                "",
            ),
            (
                "c.py",
                "import asyncio, tempfile; asyncio.run(asyncio.sleep(0)); tempfile.mkdtemp(); print(2)",
                "right",
                "",
            ),
            (
                "d.js",
                "process.memoryUsage(); console.log(require('fs').readFileSync('/dev/stdin', 'utf8') - 2)",
                "right",
                "",
            ),
            (
                "e.java",
                "class E { public static void main(String[] a) { for (int i = 0; i < 3000; i++) a = new String[1 << 18]; System.out.println(2); } }",
                "right",
                "",
            ),
            (
                "f.cpp",
                "#include <cstdio>\nint show() { puts(\"2\"); }\nint main() { show(); }",
                "crash",
                "no return statement",
            ),
            (
                "g.c",
                "#include <conio.h>\nint main() {}",
                "unreadable",
                "a header that this machine lacks",
            ),
            ("h.c", "#include \"mine.h\"\nint main() {}", "unbuilt", "mine.h"),
            ("i.py", "print 2", "unreadable", "Python 2"),
            ("j.py", "x = b'x' * (2 << 30); print(2)", "crash", "1024 MiB of memory"),
            ("k.py", "open('/dev/shm/nqueens-test', 'x')", "crash", "--allow-read"),
            (
                "l.py",
                "import socket; socket.socketpair(type=socket.SOCK_DGRAM)",
                "crash",
                "without sockets",
            ),
        ],
    );
}

#[test]
#[ignore = "needs Python, GCC, Java and Node.js"]
fn code_that_leetcode_accepts_gets_no_false_mark() {
    assert_rows(
        "4 --run-as leetcode --as count",
        &[
            (
                "a.cpp",
                "struct Solution { int totalNQueens(int n) { vector<int> v{1, 2}; return ranges::distance(span(v) | views::reverse) + string(\"a\").contains('b'); } };",
                "right",
                "",
            ),
            (
                "b.cpp",
                "struct Solution { int totalNQueens(int n) {\n auto f = [&](this auto&& f, int k) -> int { return k ? f(k - 1) : 2; };\n return f(n); } };",
                "right unreadable",
                "newer C++",
            ),
            (
                "c.py",
                "class Solution:\n def totalNQueens(self, n): return len(array('i', [1])) + len(array.array('i', [1]))",
                "right",
                "",
            ),
            (
                "d.py",
                "class Solution(object):\n def totalNQueens(self, n): return len(xrange(2))",
                "unreadable",
                "Python 2",
            ),
            (
                "e.py",
                "class Solution(object):\n def totalNQueens(self, n): return len(range(n / 2))",
                "unreadable",
                "Python 2",
            ),
            (
                "f.py",
                "class Solution:\n def totalNQueens(self, n): return len(list(batched('abcd', 2)))",
                "right unreadable",
                "newer Python",
            ),
            (
                "g.java",
                "class Solution { int totalNQueens(int n) { List<Integer> l = new ArrayList<>(List.of(2)); return l.removeLast(); } }",
                "right unreadable",
                "newer Java",
            ),
            (
                "h.py",
                "class Solution:\n def solveNQueens(self, n): return []",
                "unreadable",
                "other task's method",
            ),
            (
                "i.java",
                "class Queens { int totalNQueens(int n) { return 2; } }",
                "unreadable",
                "a class `Queens`",
            ),
            ("j.js", "var totalNQueens = function(n) {};", "unreadable", "returned nothing"),
            (
                "k.cpp",
                "struct Solution { void totalNQueens(int n) {} };",
                "unreadable",
                "returned nothing",
            ),
            (
                "l.py",
                "class Solution:\n def totalNQueens(self, n):\n  while True: print('x' * 9999)",
                "unreadable",
                "it was stopped for writing",
            ),
            (
                "m.py",
                "class Solution(object):\n def totalNQueens(self, n): return 3  # rows/columns",
                "wrong",
                "",
            ),
            (
                "n.py",
                "class Solution:\n def totalNQueens(self, n): return oops",
                "crash",
                "NameError",
            ),
        ],
    );
}
