//! What every reader does with the same kind of bytes.

use crate::run_with;

#[test]
fn a_compressed_file_is_refused_with_the_command_that_unpacks_it() {
    for (start, command) in [
        (&b"\x1f\x8b\x08\0\0\0"[..], "gzip -d"),
        (b"BZh91AY&SY", "bzip2 -d"),
        (b"\xfd7zXZ\0", "xz -d"),
        (b"\x28\xb5\x2f\xfd\x24", "zstd -d"),
        (b"PK\x03\x04\x14\0", "unzip"),
    ] {
        for line in ["count", "check 4", "decode 4", "audit 4", "merge -", "audit 4 no --map -"] {
            let ran = run_with(line, start);
            assert!(ran.status == 2 && ran.err.contains(command), "{line}: {ran:?}");
            assert!(ran.err.contains("decompress") && !ran.err.contains("UTF-8"), "{ran:?}");
        }
    }
}

#[test]
fn json_may_spell_any_character_by_its_number() {
    for (line, json, out) in [
        ("count", r#"{"\u006e": 4}"#, "2\n"),
        ("count", r#"{"n": 4, "q\u0075eens": ["\u00624"], "title": "\u0022\\u0022"}"#, "1\n"),
        ("count", r#"{"n": 4, "diagonals": ["sum\u003a1"]}"#, "0\n"),
        ("check 4 --one", r#"[[".\u0051..", "...Q", "Q...", "..Q."]]"#, ""),
        ("check 4 --one", r#"[[".\u265b..", "...\u265b", "\u265b...", "..\u265b."]]"#, ""),
        ("check 1", r#"[["\ud83d\udc51"]]"#, ""),
    ] {
        let ran = run_with(line, json);
        assert_eq!((ran.status, &*ran.out), (0, out), "{json}: {}", ran.err);
    }
}
