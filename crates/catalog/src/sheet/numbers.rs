//! Whole numbers as spreadsheets spell them.

use super::rows::{Sheet, folded};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Flaw {
    Word,
    Fraction,
    /// `1.000` is one in some countries, and a thousand in others.
    Ambiguous,
    TooLarge,
    /// Such as `50%`, `$3` or `2-4`.
    Signs,
}

impl Flaw {
    /// What is wrong with a cell, and how to mend it.
    pub fn explanation(self) -> (&'static str, &'static str) {
        match self {
            Flaw::Word => ("is not a number", "write a whole number"),
            Flaw::Fraction => (
                "is not a whole number",
                "count in smaller units, such as halves or hundredths, in the whole column",
            ),
            Flaw::Ambiguous => (
                "may be in thousands, or have three decimals",
                "write it with digits alone, such as `1000` or `1`",
            ),
            Flaw::TooLarge => ("is too large", "numbers go from -2147483648 to 2147483647"),
            Flaw::Signs => {
                ("is not a plain number", "write one whole number, or name its `UNIT` in the rules")
            }
        }
    }
}

/// Whether a cell is meant as some kind of number: it has digits, and no word.
pub(super) fn is_numeric(text: &str) -> bool {
    text.contains(char::is_numeric)
        && (!text.contains(char::is_alphabetic) || with_exponent(text).is_some())
}

/// How one sheet writes numbers.
#[derive(Clone, Copy)]
pub(super) struct Notation {
    /// The mark that is known to stand between thousands.
    thousands: Option<char>,
}

impl Notation {
    /// A workbook gives its numbers with a decimal point, whatever it shows.
    pub const OF_WORKBOOK: Notation = Notation { thousands: Some(',') };

    pub fn of(sheet: &Sheet) -> Notation {
        let is_decimal_mark = |mark: char| {
            let cells = sheet.rows.iter().flat_map(|row| row.texts());
            cells.filter_map(|text| text.split_once(mark)).any(|(whole, decimals)| {
                is_digits(whole) && is_digits(decimals) && decimals.len() != 3
            })
        };
        let thousands = match (is_decimal_mark('.'), is_decimal_mark(','), sheet.separator) {
            (true, false, _) | (true, true, b',') | (false, false, b',') => Some(','),
            (false, true, b';' | b'\t') => Some('.'),
            _ => None,
        };
        Notation { thousands }
    }

    pub fn read(self, text: &str) -> Result<i32, Flaw> {
        if !is_numeric(text) {
            return Err(Flaw::Word);
        }
        // These keep a spreadsheet from taking `+3` for a formula.
        let text = text.trim_start_matches(['\'', '=']).trim_matches('"');
        let (sign, size) = match text.strip_prefix(['-', '−', '–']) {
            Some(size) => (-1.0, size),
            None => (1.0, text.strip_prefix('+').unwrap_or(text)),
        };
        let size = with_exponent(size).map_or_else(|| self.size(size.trim_start()), Ok)?;
        match sign * size {
            number if number < i32::MIN.into() || number > i32::MAX.into() => Err(Flaw::TooLarge),
            number if number.fract() != 0.0 => Err(Flaw::Fraction),
            number => Ok(number as i32),
        }
    }

    fn size(self, text: &str) -> Result<f64, Flaw> {
        let (whole, decimals) = match text.rfind(['.', ',']) {
            None => (text, ""),
            Some(at) => {
                let mark = char::from(text.as_bytes()[at]);
                let is_sure = self.thousands == Some(mark) || text[..at].contains(mark);
                match is_grouped(text, mark) {
                    true if is_sure => (text, ""),
                    true => return Err(Flaw::Ambiguous),
                    false if text[..at].contains(mark) => return Err(Flaw::Signs),
                    false => (&text[..at], &text[at + 1..]),
                }
            }
        };
        let is_whole = whole.is_empty()
            || is_digits(whole)
            || [',', '.', ' ', '\'', '’'].into_iter().any(|mark| is_grouped(whole, mark));
        if !is_whole || !(decimals.is_empty() || is_digits(decimals)) {
            return Err(Flaw::Signs);
        } else if decimals.contains(|digit| digit != '0') {
            return Err(Flaw::Fraction);
        }
        let digits = whole.bytes().filter(u8::is_ascii_digit);
        Ok(digits.fold(0.0, |size, digit| size * 10.0 + f64::from(digit - b'0')))
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_grouped(text: &str, mark: char) -> bool {
    text.split_once(mark).is_some_and(|(first, rest)| {
        is_digits(first)
            && first.len() <= 3
            && !first.starts_with('0')
            && rest.split(mark).all(|group| group.len() == 3 && is_digits(group))
    })
}

/// `1.5E+03`. A spreadsheet always writes the sign, which tells it from a code such as `1E3`.
fn with_exponent(text: &str) -> Option<f64> {
    let (_, exponent) = text.split_once(['e', 'E'])?;
    exponent.starts_with(['+', '-']).then(|| text.replace(',', ".").parse().ok())?
}

/// `3x` and `×3` as `3`.
pub(super) fn without_times_sign(text: &str) -> &str {
    text.trim_matches(['x', 'X', '×', ' '])
}

/// `2 Shells`, `1 shell` and `$2` without that unit.
pub(super) fn without_unit<'a>(text: &'a str, unit: &str) -> &'a str {
    let (number, found) = split_unit(text);
    let stem = |word: &str| word.to_lowercase().trim_end_matches(['s', '.']).to_owned();
    if stem(found) == stem(unit) { number } else { text }
}

/// The number in a cell, and what stands after it, or else before it.
pub(super) fn split_unit(text: &str) -> (&str, &str) {
    let end = text.trim_end_matches(|c: char| !c.is_ascii_digit()).len();
    let start = text.find(|c: char| c.is_ascii_digit() || "+-−".contains(c)).unwrap_or(0);
    if end < text.len() {
        (&text[..end], text[end..].trim())
    } else {
        (&text[start..], text[..start].trim())
    }
}

pub(super) fn yes_or_no(text: &str) -> Option<bool> {
    const YES: [&str; 13] =
        ["yes", "y", "true", "x", "✓", "✔", "☑", "✅", "ja", "wahr", "oui", "vrai", "sí"];
    const NO: [&str; 11] =
        ["no", "n", "false", "✗", "✘", "☐", "❌", "nein", "falsch", "non", "faux"];
    let text = folded(text);
    (YES.contains(&&*text) || NO.contains(&&*text)).then(|| YES.contains(&&*text))
}

/// Whether a column has only answers and ticks. Beside numbers, or a `Y`, an `X` is a letter.
pub(super) fn are_answers<'a>(cells: impl Iterator<Item = &'a str> + Clone) -> bool {
    let has = |word: &str| cells.clone().any(|text| text.eq_ignore_ascii_case(word));
    cells.clone().all(|it| yes_or_no(it).is_some() || it == "0" || it == "1")
        && cells.clone().any(|it| yes_or_no(it).is_some())
        && !(has("x") && (has("y") || has("0") || has("1")))
}
