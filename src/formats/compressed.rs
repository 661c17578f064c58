//! Refuses a compressed file by its first bytes, with the command that unpacks it.

use crate::Error;
use std::io::{self, BufRead, BufReader, Read};

/// Each format's opening bytes, its name, and how to unpack it.
const FORMATS: [(&[u8], &str, &str); 7] = [
    (b"\x1f\x8b", "gzip", "`gzip -dk FILE`"),
    (b"BZh", "bzip2", "`bzip2 -dk FILE`"),
    (b"\xfd7zXZ", "xz", "`xz -dk FILE`"),
    (b"\x5d\x00\x00", "lzma", "`xz -dk FILE`"),
    (b"\x28\xb5\x2f\xfd", "zstd", "`zstd -d FILE`"),
    (b"7z\xbc\xaf", "7-Zip", "`7z x FILE`"),
    (b"PK\x03\x04", "zip", "`unzip FILE`, or save it as CSV if it is a spreadsheet"),
];

/// Passes its input on. The first read fails with an [`Error::Input`] if that is compressed.
pub(crate) struct Uncompressed<R> {
    input: BufReader<R>,
    is_checked: bool,
}

impl<R: Read> Uncompressed<R> {
    pub(crate) fn new(input: R) -> Uncompressed<R> {
        Uncompressed { input: BufReader::new(input), is_checked: false }
    }
}

impl<R: Read> Read for Uncompressed<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_checked {
            let start = self.input.fill_buf()?;
            if start.is_empty() {
                // A terminal would wait for a second end of input.
                return Ok(0);
            }
            if let Some((_, name, command)) = FORMATS.iter().find(|it| start.starts_with(it.0)) {
                return Err(io::Error::other(Error::input(format!(
                    "the input is not text, but compressed with {name}: decompress it with {command}"
                ))));
            }
            self.is_checked = true;
        }
        self.input.read(buffer)
    }
}
