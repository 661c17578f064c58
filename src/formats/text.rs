//! Turns a file's bytes into plain text. Every reader starts here.
//!
//! Text is UTF-8 unless a byte-order mark says otherwise. A byte that is not UTF-8 becomes U+FFFD,
//! which is harmless in a title or a comment. No grammar takes it as data, and
//! [`Error::at_line`] explains it when a message quotes it.

use super::compressed::Uncompressed;
use crate::runtime::{IoContext, limits, regex};
use crate::{Error, Result};
use encoding_rs_io::DecodeReaderBytesBuilder;
use itertools::Itertools;
use regex_lite::Captures;
use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};
use unicode_normalization::UnicodeNormalization;

/// The input as a stream of UTF-8, or of stray bytes that stand in for it.
pub(crate) fn stream(input: impl Read) -> BufReader<impl Read> {
    let input = Uncompressed::new(input);
    let decoded = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(input);
    BufReader::with_capacity(1 << 16, decoded)
}

/// Reads a [`stream`] to its end, as [`plain`] text with no `\u` escapes.
pub(crate) fn read_all(stream: impl Read) -> Result<String> {
    read_as_written(stream).map(normalise)
}

/// Reads a [`stream`] to its end, and changes only its line ends, to `\n`.
pub(crate) fn read_as_written(stream: impl Read) -> Result<String> {
    read_at_most(stream, limits::INPUT_BYTES)
}

/// The lines of a [`stream`] as trimmed, [`plain`] text, whatever ends them.
pub(crate) fn lines(stream: impl BufRead) -> impl Iterator<Item = io::Result<String>> {
    let pieces = stream.split(b'\n').map_ok(|line| {
        let line = plain(line.strip_suffix(b"\r").unwrap_or(&line));
        line.split('\n').map(|line| line.trim().to_owned()).collect_vec()
    });
    pieces.flatten_ok()
}

/// Text as [`read_all`] gives it. Every line keeps its number.
pub(crate) fn normalised(text: &str) -> Cow<'_, str> {
    if is_plain(text.as_bytes()) && !text.contains("\\u") {
        return text.into();
    }
    without_unicode_escapes(plain(text.as_bytes())).into()
}

/// As [`normalised`], for a text that need not be kept.
pub(crate) fn normalise(text: String) -> String {
    match normalised(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(changed) => changed,
    }
}

fn read_at_most(stream: impl Read, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    stream.take(limit + 1).read_to_end(&mut bytes).context("cannot read the input")?;
    if bytes.len() as u64 > limit {
        let most = limit >> 20;
        return Err(Error::limit(format!(
            "the input is too large: use a file of at most {most} MiB"
        )));
    }
    if bytes.contains(&0) {
        let before = bytes.iter().take_while(|&&byte| byte != 0);
        let line = 1 + before.filter(|&&byte| byte == b'\n').count();
        return Err(Error::at_line(line, "the input is not text: save it as UTF-8 text or CSV"));
    }
    let text = String::from_utf8(bytes);
    let text = text.unwrap_or_else(|stray| String::from_utf8_lossy(stray.as_bytes()).into_owned());
    Ok(match with_newlines(&text) {
        Cow::Borrowed(_) => text,
        Cow::Owned(changed) => changed,
    })
}

fn with_newlines(text: &str) -> Cow<'_, str> {
    if text.contains('\r') {
        text.replace("\r\n", "\n").replace('\r', "\n").into()
    } else {
        text.into()
    }
}

fn is_plain(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| matches!(byte, b' '..=b'~' | b'\n' | b'\t'))
}

/// JSON may spell any character by its number, and Python writes `♛` as `\u265b`. Escapes of
/// quotes and control characters stay, so that every string and line ends where it did.
fn without_unicode_escapes(text: String) -> String {
    if !text.contains("\\u") {
        return text;
    }
    // An escaped backslash is matched too, so that it cannot open an escape.
    let escapes = regex(r"\\\\|(\\u[0-9a-fA-F]{4})+");
    let must_stay = |c: char| c.is_control() || "\"'\\".contains(c);
    let resolve = |found: &Captures| match serde_json::from_str(&format!("\"{}\"", &found[0])) {
        Ok::<String, _>(characters) if !characters.contains(must_stay) => characters,
        _ => found[0].to_owned(),
    };
    escapes.replace_all(&text, resolve).into_owned()
}

/// Text with `\n` for every line end, no colour codes, and ASCII for typographic characters.
pub(crate) fn plain(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    if is_plain(bytes) {
        return text.into_owned();
    }
    let mut plain = String::with_capacity(text.len());
    // Line by line, so that an unfinished escape code cannot swallow the lines after it.
    for line in with_newlines(&text).split_inclusive('\n') {
        let mut previous = '\n';
        let mut in_string = false;
        let uncoloured = anstream::adapter::strip_str(line.trim_end_matches('\n'));
        for c in uncoloured.flat_map(|piece| piece.nfkc()) {
            in_string ^= c == '"' && previous != '\\';
            previous = c;
            // Unicode counts none of these as a compatibility form, yet word processors put them
            // in.
            match c {
                // Between straight quotes, a curly one is content and must not end the string.
                '“'..='‟' if !in_string => plain.push('"'),
                '‘'..='‛' => plain.push('\''),
                '\u{2010}'..='\u{2014}' | '\u{2212}' => plain.push('-'),
                '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0e}' | '\u{fe0f}' => {}
                _ => plain.push(c),
            }
        }
        if line.ends_with('\n') {
            plain.push('\n');
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_byte_order_mark_is_honoured_and_nothing_is_guessed() {
        let text = "\u{feff}café 8\r\n";
        let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), &little, &big] {
            assert_eq!(read_all(stream(bytes)).unwrap(), "café 8\n");
        }
        assert_eq!(read_all(stream(&b"caf\xe9 8"[..])).unwrap(), "caf\u{fffd} 8");
        assert!(read_all(stream(&little[2..])).unwrap_err().to_string().contains("as UTF-8"));
    }

    #[test]
    fn typography_becomes_ascii_except_for_quotes_in_a_string() {
        assert_eq!(plain("“n”：\u{a0}−８ Q… ‘a’".as_bytes()), "\"n\": -8 Q... 'a'");
        assert_eq!(plain("\"a “b”\"".as_bytes()), "\"a “b”\"");
    }

    #[test]
    fn colour_codes_are_dropped_within_their_line() {
        assert_eq!(plain(b"\x1b[1;32mQ\x1b[m\t.\x1b]\n1 2"), "Q\t.\n1 2");
    }

    #[test]
    fn endless_input_is_refused() {
        assert!(matches!(read_at_most(std::io::repeat(b'Q'), 1 << 20), Err(Error::Limit(_))));
    }
}
