//! Turns a file's bytes into plain text, however an editor or a shell saved it.

use crate::error::IoContext;
use crate::{Error, Result, limits};
use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use std::io::Read;

/// Reads to the end, and returns the text decoded and [normalised](normalise).
pub(crate) fn read_all(input: impl Read) -> Result<String> {
    read_at_most(input, limits::INPUT_BYTES)
}

fn read_at_most(input: impl Read, limit: u64) -> Result<String> {
    let mut bytes = Vec::new();
    input.take(limit + 1).read_to_end(&mut bytes).context("cannot read the input")?;
    if bytes.len() as u64 > limit {
        return Err(Error::Limit(format!(
            "the input is too large: use a file of at most {} MiB",
            limit >> 20
        )));
    }
    let text = decode(bytes);
    if text.contains('\0') {
        return Err(Error::Input("the input is not text: save it as plain text or CSV".into()));
    }
    Ok(normalise(text))
}

/// The encoding of a file that opens with `start`, unless it is a single-byte one.
pub(crate) fn encoding(start: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(start) {
        return marked;
    }
    // Our formats are mostly ASCII, whose high byte in UTF-16 is zero.
    let zeros =
        |parity| start.iter().take(1024).skip(parity).step_by(2).filter(|&&byte| byte == 0).count();
    match (zeros(0), zeros(1)) {
        (even, odd) if 8 * (even + odd) < start.len().min(1024) => UTF_8,
        (even, odd) if odd > 4 * even => UTF_16LE,
        (even, odd) if even > 4 * odd => UTF_16BE,
        _ => UTF_8,
    }
}

/// Decodes UTF-8 or UTF-16, and anything else as Latin-1.
pub(crate) fn decode(bytes: Vec<u8>) -> String {
    let encoding = encoding(&bytes);
    if encoding != UTF_8 {
        return encoding.decode(&bytes).0.into_owned();
    }
    String::from_utf8(bytes)
        .unwrap_or_else(|invalid| WINDOWS_1252.decode(invalid.as_bytes()).0.into_owned())
}

/// Ends every line with `\n`, and replaces typographic characters by the ASCII they stand for.
pub(crate) fn normalise(text: String) -> String {
    if text.is_ascii() && !text.contains('\r') && !text.contains('\x1a') && !text.contains('\x1b') {
        return text;
    }
    let mut plain = String::with_capacity(text.len());
    let (mut previous, mut in_string) = ('\n', false);
    for c in without_colour(&text).flat_map(str::chars) {
        match c {
            '\n' if previous == '\r' => {}
            '\r' | '\n' => {
                in_string = false;
                plain.push('\n');
            }
            '"' => {
                in_string ^= previous != '\\';
                plain.push(c);
            }
            // Between straight quotes, a curly one is content and must not end the string.
            '“'..='‟' | '＂' if in_string => plain.push(c),
            '“'..='‟' => plain.push('"'),
            '‘'..='‛' => plain.push('\''),
            '\u{2010}'..='\u{2014}' | '\u{2212}' => plain.push('-'),
            // Word processors turn three empty squares into an ellipsis.
            '…' => plain.push_str("..."),
            '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => {
                plain.push(' ')
            }
            '\u{ff01}'..='\u{ff5e}' => plain.push(char::from((c as u32 - 0xfee0) as u8)),
            // Byte order marks, zero-width marks, emoji selectors and the DOS end of file.
            '\u{feff}'
            | '\u{200b}'..='\u{200f}'
            | '\u{2060}'
            | '\u{fe0e}'
            | '\u{fe0f}'
            | '\x1a' => {}
            _ => plain.push(c),
        }
        previous = c;
    }
    plain
}

/// The pieces between the colour codes in text that was captured from a terminal.
fn without_colour(text: &str) -> impl Iterator<Item = &str> {
    text.split_inclusive('\x1b')
        .scan(false, |escaped, piece| {
            let code = piece.strip_prefix('[').filter(|_| *escaped);
            let after = code.and_then(|code| {
                code.trim_start_matches(|c: char| c.is_ascii_digit() || c == ';').strip_prefix('m')
            });
            // An escape that starts no colour code stays, for the reader to refuse.
            let kept = if *escaped && after.is_none() { "\x1b" } else { "" };
            *escaped = piece.ends_with('\x1b');
            Some([kept, after.unwrap_or(piece).trim_end_matches('\x1b')])
        })
        .flatten()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_encoding_gives_the_same_text() {
        for text in ["café 8\r\n", "\u{feff}café 8\r"] {
            let little: Vec<u8> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
            let big: Vec<u8> = text.encode_utf16().flat_map(u16::to_be_bytes).collect();
            for bytes in [text.as_bytes(), &little, &big, b"caf\xe9\xa08\n"] {
                assert_eq!(read_all(bytes).unwrap(), "café 8\n");
            }
        }
    }

    #[test]
    fn typography_becomes_ascii_except_for_quotes_in_a_string() {
        assert_eq!(normalise("“n”：\u{a0}−８ Q… ‘a’".into()), "\"n\": -8 Q... 'a'");
        assert_eq!(normalise("\"a “b”\"".into()), "\"a “b”\"");
    }

    #[test]
    fn colour_codes_are_dropped() {
        assert_eq!(normalise("\x1b[1;32mQ\x1b[m.\x1b[2J".into()), "Q.\x1b[2J");
    }

    #[test]
    fn one_stray_zero_is_not_utf16() {
        assert!(read_all(&b"letting n = 8\0\n"[..]).unwrap_err().to_string().contains("not text"));
    }

    #[test]
    fn endless_and_binary_input_are_refused() {
        assert!(matches!(read_at_most(std::io::repeat(b'Q'), 1 << 20), Err(Error::Limit(_))));
        assert!(matches!(read_all(&b"PK\x03\x04\0\0\0\0"[..]), Err(Error::Input(_))));
    }
}
