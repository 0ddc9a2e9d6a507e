//! How to play, from the comment that a file opens with.

use serde_json::Value;

const LONGEST_ABOUT: usize = 20_000;

/// The first line of the comment that a file opens with, and the rest as paragraphs.
pub fn opening_comment(text: &str, sign: &str) -> (String, String) {
    let text = &text[..text.floor_char_boundary(LONGEST_ABOUT)];
    let lines = text.trim_start().lines().map_while(|line| line.trim().strip_prefix(sign));
    let mut lines = lines.map(str::trim);
    let (first, rest) = (lines.next().unwrap_or_default(), lines.collect::<Vec<_>>());
    let paragraphs = rest.split(|line| line.is_empty()).filter(|lines| !lines.is_empty());
    (first.to_owned(), paragraphs.map(|lines| lines.join(" ")).collect::<Vec<_>>().join("\n\n"))
}

/// Puts each option's value in place of its name in braces.
pub fn with_values(text: &str, options: &[(String, Value)]) -> String {
    options.iter().fold(text.to_owned(), |text, (name, value)| {
        text.replace(&format!("{{{name}}}"), &value.to_string())
    })
}
