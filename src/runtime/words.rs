//! Puts numbers, and text from users, into messages, and compiles our own patterns.

use regex_lite::Regex;
use std::fmt::Display;

/// Quotes a user's text for a message: short, on one line, with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).collect();
    let cut = if shown.len() < text.len() { "..." } else { "" };
    format!("`{}{cut}`", printable(&shown))
}

/// Escapes control characters, so that a user's text cannot steer a terminal or start a line.
pub(crate) fn printable(text: &str) -> String {
    text.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
}

/// Escapes text for the content of an SVG or HTML element, and not for an attribute.
pub(crate) fn escape_markup(text: &str) -> String {
    // XML has no way to write the two non-characters.
    printable(text)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}")
}

/// A number with its noun, which is plural unless the number is 1.
pub(crate) fn counted(number: impl Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

/// A regular expression that is ours and not a user's, and so is valid.
pub(crate) fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is valid")
}
