//! The downloads of course systems: a row for each student, however many entries they have.

use crate::marking::in_class;

const RIGHT: &str = "echo 2";
const WRONG: &str = "echo 3";
/// It needs its own name, and a file beside it.
const NEEDS_BOTH: &str = "[ $(basename $0) = q.sh ] && cat $(dirname $0)/my_count.txt";

/// Each row's verdict, student and id, and all that was said.
fn marked(class: &[(&str, &str)], arguments: &str) -> (String, String) {
    let ran = in_class(class, &format!("nqueens check 4 class --format csv {arguments}"));
    let mut table = csv::Reader::from_reader(ran.out.as_bytes());
    assert!(table.headers().unwrap().iter().rev().take(2).eq(["id", "student"]), "{ran:?}");
    let row = |row: csv::StringRecord| {
        format!("{} {} {};", &row[1], &row[row.len() - 2], &row[row.len() - 1])
    };
    (table.records().map(|it| row(it.unwrap())).collect(), ran.err)
}

const RUN: &str = "--run 'sh {file}'";

#[test]
fn canvas_has_a_file_for_each_attachment() {
    let class = [
        ("leeann_11_900_q.sh", WRONG),
        ("leeann_LATE_11_1000_q-1.sh", NEEDS_BOTH),
        ("leeann_11_901_my_count.txt", "2"),
        ("leeann_12_902_queens.sh", WRONG),
        ("roybob_13_text.html", "2"),
        ("sacy_14_903_work.zip", "PK"),
        ("sacy_14_903_work/q.sh", RIGHT),
        ("stray.sh", RIGHT),
    ];
    let (rows, said) = marked(&class, RUN);
    assert_eq!(rows, "right leeann 11;wrong leeann 12;unreadable roybob 13;right sacy 14;right  ;");
    assert!(
        said.contains("from Canvas") && said.contains("latest of 2 uploads of `q.sh`"),
        "{said}"
    );
    assert_eq!(marked(&class, &format!("{RUN} --unconfined")).0, rows);
}

#[test]
fn blackboard_has_a_receipt_for_each_attempt() {
    let class = [
        ("HW_3_a_lee_attempt_2026-03-01-10-00-00.txt", "Name: Ann Lee (a_lee)\r\nAssignment: HW 3"),
        ("HW_3_a_lee_attempt_2026-03-01-10-00-00_old.sh", WRONG),
        ("HW_3_a_lee_attempt_2026-03-02-09-00-00.txt", "Name: Ann Lee (a_lee)"),
        ("HW_3_a_lee_attempt_2026-03-02-09-00-00_q.sh", NEEDS_BOTH),
        ("HW_3_a_lee_attempt_2026-03-02-09-00-00_my_count.txt", "2"),
        ("HW_3_b_lee_attempt_2026-03-01-10-00-00_q.sh", WRONG),
        ("HW_3_cy_attempt_2026-03-01-10-00-00.txt", "Name: =Cy (cy)"),
    ];
    let (rows, said) = marked(&class, RUN);
    assert_eq!(rows, "right Ann Lee a_lee;wrong b_lee b_lee;unreadable '=Cy cy;");
    assert!(said.contains("from Blackboard") && said.contains("latest of 2 attempts"), "{said}");
    let answers = [class[0], ("HW_3_a_lee_attempt_2026-03-01-10-00-00_answer.txt", "2")];
    assert_eq!(marked(&answers, "").0, "right Ann Lee a_lee;");
}

#[test]
fn moodle_has_a_folder_for_each_plugin() {
    let class = [
        ("Ann Lee_7_assignsubmission_file_/q.sh", RIGHT),
        ("Ann Lee_7_assignsubmission_onlinetext_/onlinetext.html", "sorry"),
        ("Ann Lee_8_assignsubmission_file/q.sh", WRONG),
        ("Bob Roy_9_assignsubmission_file_my_count.txt", "2"),
        ("Bob Roy_9_assignsubmission_file_q.sh", NEEDS_BOTH),
        ("Cy_10_assignsubmission_onlinetext/onlinetext.html", "<p>"),
        ("Di_11_assignsubmission_file_a.pdf", ""),
        ("Di_11_assignsubmission_file_work/q.sh", RIGHT),
    ];
    let (rows, said) = marked(&class, RUN);
    assert_eq!(
        rows,
        "right Ann Lee 7;wrong Ann Lee 8;right Bob Roy 9;unreadable Cy 10;right Di 11;"
    );
    assert!(said.contains("from Moodle"), "{said}");
}

#[test]
fn gradescope_has_the_names_in_a_file() {
    let roster = "---
submission_10:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
  - :name: \"Bo: Roy\"
    :sid:
    :email: bo@example.org
  :created_at: 2026-03-02 10:00:00.000000000 Z
submission_9:
  :submitters:
  - :name: Ann Lee
    :sid: '007'
  :created_at: 2026-03-01 10:00:00.000000000 Z
";
    let mut class = [
        ("submission_10/q.sh", RIGHT),
        ("submission_9/q.sh", WRONG),
        ("submission_metadata.yml", roster),
    ];
    let (rows, said) = marked(&class, RUN);
    assert_eq!(rows, "right Ann Lee 007;right Bo: Roy bo@example.org;");
    assert!(said.contains("from Gradescope") && said.contains("`submission_10`"), "{said}");
    class[2].1 = "a: [";
    let ran = in_class(&class, &format!("nqueens check 4 class {RUN}"));
    assert!(
        ran.status == 2 && ran.err.contains("submission_metadata.yml") && ran.err.contains("line"),
        "{ran:?}"
    );
}

#[test]
fn other_names_with_numbers_are_a_student_each() {
    for names in [
        ["hw_2026_101_ann", "hw_2026_101_bob"],
        ["hw_3_20261001_ann", "hw_3_20261002_bob"],
        ["comp_101_5550001_q", "comp_101_5550002_q"],
        ["ann_2026_1_q", "bob_2026_2_q"],
        ["a_1_2_q", "b"],
    ] {
        let ran = in_class(&names.map(|name| (name, "2")), "nqueens check 4 class --format csv");
        assert_eq!(
            (ran.out.lines().next(), ran.out.lines().count()),
            (Some("file,verdict,summary,first fault"), 3)
        );
    }
}
