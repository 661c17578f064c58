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
