//! Numbers and lists as people read them.

use std::borrow::Cow;
use std::ops::RangeInclusive;
use std::time::Duration;

use console::measure_text_width;
pub use ruleplay_lab::words::{counted, listed, number};

/// `55.76%`. What is not quite none or all is never rounded to it.
pub fn percent(fraction: f64) -> String {
    match fraction * 100.0 {
        share if share > 0.0 && share < 0.005 => "<0.01%".to_owned(),
        share if (99.995..100.0).contains(&share) => ">99.99%".to_owned(),
        share => format!("{share:.2}%"),
    }
}

/// `54.10 to 61.80`, in percent.
pub fn interval((low, high): (f64, f64)) -> String {
    format!("{:.2} to {:5.2}", low * 100.0, high * 100.0)
}

/// `12 ms`, `3.40 s`
pub fn time(duration: Duration) -> String {
    match duration.as_secs_f64() {
        seconds if seconds < 1.0 => format!("{:.0} ms", (seconds * 1e3).max(1.0)),
        seconds => format!("{seconds:.2} s"),
    }
}

/// `47.2 MB`, `4.0 GB`
pub fn bytes(count: u64) -> String {
    bytesize::ByteSize(count).display().si().to_string()
}

/// `2`, `2-4`
pub fn range(range: &RangeInclusive<usize>) -> String {
    let (least, most) = (range.start(), range.end());
    if least == most { least.to_string() } else { format!("{least}-{most}") }
}

/// Leaves out the middle of a text that has more than `most` characters.
pub fn shorten(text: &str, most: usize) -> Cow<'_, str> {
    if text.chars().nth(most).is_none() {
        return text.into();
    }
    let head = text.char_indices().nth(most / 2).map_or(0, |(at, _)| at);
    let tail = text.char_indices().nth_back(most / 2).map_or(0, |(at, _)| at);
    format!("{}...{}", &text[..head], &text[tail..]).into()
}

/// Breaks a text at spaces into lines of at most `width` columns, where its words allow.
pub fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if measure_text_width(line) + measure_text_width(word) < width => {
                *line += &format!(" {word}");
            }
            _ => lines.push(word.to_owned()),
        }
    }
    lines
}

/// One argument of a command that is to be pasted into a shell. Double quotes are used where they
/// are enough, since Windows knows no others.
pub fn quoted(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./=+:".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else if word.contains(['"', '$', '`', '!']) || (word.contains('\\') && !cfg!(windows)) {
        format!("'{}'", word.replace('\'', r"'\''"))
    } else {
        format!("\"{word}\"")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rare_thing_is_not_shown_as_none() {
        let shown = [0.0, 1e-6, 0.55764, 0.999_999, 1.0].map(percent);
        assert_eq!(shown, ["0.00%", "<0.01%", "55.76%", ">99.99%", "100.00%"]);
    }

    #[test]
    fn arguments_survive_a_shell() {
        let shown = ["a/b.bgl", "", "@a1 x~2", "it's $5"].map(quoted);
        assert_eq!(shown, ["a/b.bgl", "\"\"", "\"@a1 x~2\"", r"'it'\''s $5'"]);
    }

    #[test]
    fn long_texts_are_wrapped_or_cut() {
        assert_eq!(wrap("aa bb cc toolong d", 5), ["aa bb", "cc", "toolong", "d"]);
        assert_eq!([shorten("éééé", 4), shorten("abcdéfghij", 4)], ["éééé", "ab...hij"]);
    }
}
