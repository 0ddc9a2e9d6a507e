//! Changes to BGL that a parser is likely to accept. Changes of bytes alone seldom get past it.

use std::ops::Range;

use ruleplay_core::Rng;

const NUMBERS: [&str; 14] =
    ["0", "1", "2", "3", "7", "8", "31", "32", "63", "64", "65", "256", "65536", "2147483647"];

/// Words that can stand for one another.
const ALIKE: [&[&str]; 12] = [
    &["+", "-", "*", "/", "%"],
    &["==", "!=", "<", "<=", ">", ">="],
    &["=", "+=", "-="],
    &["AND", "OR", "AND NOT", "OR NOT"],
    &["ANY", "ALL", "NONE"],
    &["SUM", "MIN", "MAX", "DISTINCT", "ALIKE", "RUN", "LONGEST"],
    &["true", "false", "null"],
    &["OTHERS", "TEAM"],
    &["north", "southeast", "forward", "backwardLeft"],
    &["HIGHEST", "LOWEST"],
    &["PUBLIC", "PRIVATE", "PROTECTED", "SECRET"],
    &["GRID", "HEXGRID"],
];

/// For `fuzz_mutator!`: changes the first `size` bytes of `data`, and returns their new number.
pub fn mutate(data: &mut [u8], size: usize, max_size: usize, seed: u32) -> usize {
    let mut rng = Rng::choices(seed.into());
    let changed = str::from_utf8(&data[..size]).ok().and_then(|text| change(text, &mut rng));
    match changed.filter(|text| text.len() <= max_size) {
        Some(text) => {
            data[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(data, size, max_size),
    }
}

fn change(text: &str, rng: &mut Rng) -> Option<String> {
    let (words, blocks) = (words(text), blocks(text));
    let of_kind = |is_wanted: &dyn Fn(&str) -> bool, rng: &mut Rng| {
        let wanted: Vec<_> = words.iter().filter(|&at| is_wanted(&text[at.clone()])).collect();
        pick(&wanted, rng).cloned()
    };
    let is_name = |word: &str| word.contains(char::is_lowercase);
    let is_number = |word: &str| word.starts_with(|c: char| c.is_ascii_digit());
    let alike = |word: &str| ALIKE.into_iter().find(|alike| alike.contains(&word));
    let (place, new) = match rng.below(32) {
        0 => return Some(ruleplay_bgl_generator::program(rng.below(u32::MAX).into())),
        1..=6 => {
            let is_value = |word: &str| is_name(word) || is_number(word);
            (of_kind(&is_value, rng)?, &text[of_kind(&is_name, rng)?])
        }
        7..=10 => (of_kind(&is_number, rng)?, pick(&NUMBERS, rng)?),
        11..=15 => {
            let place = of_kind(&|word| alike(word).is_some(), rng)?;
            (place.clone(), pick(alike(&text[place])?, rng)?)
        }
        16..=18 => (pick(&blocks, rng)?, ""),
        19..=22 => {
            let at = pick(&blocks, rng)?.start;
            (at..at, &text[pick(&blocks, rng)?])
        }
        23..=25 => {
            let brackets = brackets(text);
            (pick(&brackets, rng)?, &text[pick(&brackets, rng)?])
        }
        _ => return None,
    };
    Some([&text[..place.start], new, &text[place.end..]].concat())
}

fn pick<T: Clone>(from: &[T], rng: &mut Rng) -> Option<T> {
    from.get(rng.below(from.len().max(1) as u32) as usize).cloned()
}

/// Names, numbers and operators, outside comments.
fn words(text: &str) -> Vec<Range<usize>> {
    let class =
        |byte: &u8| (byte.is_ascii_alphanumeric() || *byte == b'_', b"+-*/%=!<>".contains(byte));
    let (mut words, mut line_start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let (code, mut start) = (line.split("//").next().unwrap_or_default(), line_start);
        for run in code.as_bytes().chunk_by(|a, b| class(a) == class(b)) {
            words.push(start..start + run.len());
            start += run.len();
        }
        line_start += line.len();
    }
    words
}

/// Each line, with those that it takes to close its braces.
fn blocks(text: &str) -> Vec<Range<usize>> {
    let (mut blocks, mut open, mut start) = (Vec::new(), Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        let end = start + line.len();
        match line.matches('{').count().cmp(&line.matches('}').count()) {
            std::cmp::Ordering::Greater => open.push(start),
            std::cmp::Ordering::Less => blocks.extend(open.pop().map(|start| start..end)),
            std::cmp::Ordering::Equal => blocks.push(start..end),
        }
        start = end;
    }
    blocks
}

/// What stands inside each pair of round or square brackets.
fn brackets(text: &str) -> Vec<Range<usize>> {
    let (mut inside, mut open) = (Vec::new(), Vec::new());
    for (at, bracket) in text.match_indices(['(', ')', '[', ']']) {
        match bracket {
            "(" | "[" => open.push(at + 1),
            _ => inside.extend(open.pop().map(|start| start..at)),
        }
    }
    inside
}
