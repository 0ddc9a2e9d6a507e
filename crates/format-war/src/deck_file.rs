//! Reads `.fw` files, and says each way in which one is illegal.

use std::collections::HashMap;

use ruleplay_core::{Diagnostic, Source, Span, closest};

use crate::advice::{self, Places};
use crate::board::RANGE_WIDTH;
use crate::code::{Flaw, FlawKind};
use crate::deck::{BEGINNER_BYTES, BEGINNER_RULES, MAX_STATES, WILD_BYTES, rule_key};
use crate::{Code, Deck, Edition, Opening, Settings};

/// A file that is no deck at all would give an error for every line.
const MAX_ERRORS: usize = 50;
/// Comments and empty lines aside. A legal deck has up to 35.
const MAX_LINES: usize = 5_000;
const NAMED_KEYS: [&str; 5] = ["name", "author", "edition", "buffer", "wild"];

/// What came of reading a deck.
#[derive(Debug)]
pub struct Reading {
    /// Present if no diagnostic is an error.
    pub deck: Option<Deck>,
    /// In the order of the text.
    pub diagnostics: Vec<Diagnostic>,
}

pub fn read_deck(source: &Source, settings: &Settings) -> Reading {
    let mut reader = Reader { source, settings, diagnostics: Vec::new() };
    let read = reader.deck();
    let mut diagnostics = reader.diagnostics;
    let legal = read.filter(|_| !diagnostics.iter().any(Diagnostic::is_error));
    if let Some((deck, places)) = &legal {
        diagnostics.extend(advice::on_buffer(deck, settings, places.buffer));
        diagnostics.extend(advice::on_rules(deck, settings, source, places));
    }
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    if diagnostics.len() > MAX_ERRORS && legal.is_none() {
        let left_out = diagnostics.split_off(MAX_ERRORS).len();
        diagnostics.push(Diagnostic::error(None, format!("and {left_out} more errors")));
    }
    Reading { deck: legal.map(|(deck, _)| deck), diagnostics }
}

/// One `key: value` line.
#[derive(Clone, Copy)]
struct Entry {
    key: Span,
    value: Span,
}

#[derive(Default)]
struct Entries {
    named: HashMap<&'static str, Entry>,
    rules: Vec<Entry>,
    /// A line that could not be read may be the rule that seems to be missing.
    some_unread: bool,
}

struct Reader<'a> {
    source: &'a Source,
    settings: &'a Settings,
    diagnostics: Vec<Diagnostic>,
}

impl Reader<'_> {
    fn deck(&mut self) -> Option<(Deck, Places)> {
        let entries = self.entries()?;
        let codes: Vec<_> = entries.rules.iter().map(|rule| self.code(rule.value)).collect();
        let (edition, edition_span) = self.edition(&entries)?;
        let values = self.rule_values(edition, &entries.rules);
        self.count_rules(edition, edition_span, &entries);
        let text_of = |key| entries.named.get(key).map(|entry| self.source.slice(entry.value));
        let [name, author] = ["name", "author"]
            .map(|key| text_of(key).filter(|text| !text.is_empty()).map(str::to_owned));
        let mut deck =
            Deck { name, author, edition, rules: Vec::new(), buffer: [0; _], wild: None };
        match edition {
            Edition::Standard => {
                self.refuse_beginner_lines(&entries);
                self.refuse_twins(&entries.rules, &codes);
            }
            Edition::Beginner => self.opening(&mut deck, edition_span, &entries),
        }
        deck.rules = values.into_iter().flatten().zip(codes.into_iter().flatten()).collect();
        let places = Places {
            whole: edition_span,
            buffer: entries.named.get("buffer").map_or(edition_span, |entry| entry.value),
            rules: entries.rules.iter().map(|rule| (rule.key, rule.value)).collect(),
        };
        Some((deck, places))
    }

    fn entries(&mut self) -> Option<Entries> {
        let (mut entries, mut count) = (Entries::default(), 0);
        for line in lines(self.source) {
            let content = self.source.slice(line).split('#').next().unwrap_or_default();
            let line = trimmed(self.source, line.start as usize, content.len());
            let (start, text) = (line.start as usize, self.source.slice(line));
            if text.is_empty() {
                continue;
            }
            count += 1;
            if count > MAX_LINES {
                let message =
                    "this is too long for a deck: it has over 5,000 lines besides comments";
                self.diagnostics = vec![Diagnostic::error(line, message)];
                return None;
            }
            let Some(colon) = text.find(':') else {
                entries.some_unread = true;
                let hint = "each line is `key: value`, and a comment starts with `#`";
                self.report(Diagnostic::error(line, "this line has no colon").hint(hint));
                continue;
            };
            let key = trimmed(self.source, start, colon);
            let value = trimmed(self.source, start + colon + 1, text.len() - colon - 1);
            self.sort_entry(Entry { key, value }, &mut entries);
        }
        Some(entries)
    }

    fn sort_entry(&mut self, entry: Entry, entries: &mut Entries) {
        let key = self.source.slice(entry.key);
        if let Some(known) = NAMED_KEYS.into_iter().find(|&known| known == key) {
            let first = entries.named.entry(known).or_insert(entry).key;
            if first != entry.key {
                let error = Diagnostic::error(entry.key, format!("`{key}` is given twice"));
                self.report(error.related(first, "first given here"));
            }
        } else if key.trim_start_matches('-').starts_with(|c: char| c.is_ascii_digit()) {
            entries.rules.push(entry);
        } else {
            entries.some_unread = true;
            let error = match key {
                "" => Diagnostic::error(entry.key, "there is no key before this colon"),
                _ => Diagnostic::error(entry.key, format!("unknown key `{}`", brief(key))),
            };
            self.report(match closest(key, NAMED_KEYS) {
                None => error.hint(
                    "a key is `name`, `author`, `edition`, `buffer`, `wild`, or the value or \
                     range of a rule",
                ),
                near => error.suggest(near),
            });
        }
    }

    fn edition(&mut self, entries: &Entries) -> Option<(Edition, Span)> {
        let Some(entry) = entries.named.get("edition") else {
            let error = Diagnostic::error(Span::default(), "the deck does not name its edition");
            self.report(error.hint("add the line `edition: standard` or `edition: beginner`"));
            return None;
        };
        let (word, editions) =
            (self.source.slice(entry.value), [Edition::Standard, Edition::Beginner]);
        let edition = editions.into_iter().find(|edition| edition.as_str() == word);
        if edition.is_none() {
            let error =
                Diagnostic::error(entry.value, "the edition must be `standard` or `beginner`");
            self.report(error.suggest(closest(word, editions.map(Edition::as_str))));
        }
        Some((edition?, entry.key.to(entry.value)))
    }

    fn code(&mut self, span: Span) -> Option<Code> {
        let (code, flaws) = Code::read(self.source.slice(span), self.settings.index);
        self.diagnostics.extend(flaws.iter().map(|&flaw| flaw_error(flaw, span)));
        flaws.is_empty().then_some(code)
    }

    fn rule_values(&mut self, edition: Edition, rules: &[Entry]) -> Vec<Option<u8>> {
        let mut first_with = HashMap::new();
        let mut value_of = |rule: &Entry| {
            let key = self.source.slice(rule.key);
            let value = match edition {
                Edition::Standard => standard_value(key, rule.key),
                Edition::Beginner => beginner_range(key, rule.key),
            }?;
            match *first_with.entry(value).or_insert(rule.key) {
                first if first == rule.key => Ok(value),
                first => {
                    let message =
                        format!("there is already a rule on {}", rule_key(edition, value));
                    Err(Diagnostic::error(rule.key, message).related(first, "it is here"))
                }
            }
        };
        let values: Vec<_> = rules.iter().map(&mut value_of).collect();
        values.into_iter().map(|value| value.map_err(|error| self.report(error)).ok()).collect()
    }

    fn count_rules(&mut self, edition: Edition, edition_span: Span, entries: &Entries) {
        let count = entries.rules.len();
        let (least, most, rule) = match edition {
            Edition::Standard => (1, MAX_STATES, "a Standard deck has 1 to 32 states"),
            Edition::Beginner => (BEGINNER_RULES, BEGINNER_RULES, "a Beginner deck has six rules"),
        };
        let message = format!("{rule}, and this one has {count}");
        if let Some(extra) = entries.rules.get(most) {
            self.report(Diagnostic::error(extra.key, message).hint("this is the first too many"));
        } else if count < least && !entries.some_unread {
            self.report(Diagnostic::error(edition_span, message).hint(match edition {
                Edition::Standard => "a state is a line like `17: +>!`",
                Edition::Beginner => "a rule is a line like `32-63: {+}>`, and may be empty",
            }));
        }
    }

    fn refuse_beginner_lines(&mut self, entries: &Entries) {
        for key in ["buffer", "wild"] {
            if let Some(entry) = entries.named.get(key) {
                let message = format!("only a Beginner deck has a `{key}` line");
                let hint = "a Standard buffer is filled at random";
                self.report(Diagnostic::error(entry.key, message).hint(hint));
            }
        }
    }

    fn refuse_twins(&mut self, rules: &[Entry], codes: &[Option<Code>]) {
        let mut first_with = HashMap::new();
        for (rule, code) in rules.iter().zip(codes) {
            let Some(code) = code else { continue };
            let line = rule.key.to(rule.value);
            let (first, first_code) = *first_with.entry(code.closed()).or_insert((line, code));
            if first != line {
                let how = if first_code == code { "" } else { ", once their scopes are closed" };
                let error = Diagnostic::error(line, format!("two states have the same code{how}"));
                let hint = "all the states of a Standard deck must differ";
                self.report(error.related(first, "the other is here").hint(hint));
            }
        }
    }

    fn opening(&mut self, deck: &mut Deck, edition_span: Span, entries: &Entries) {
        let wild = entries.named.get("wild").map(|entry| read_wild(self.source, entry.value));
        let wild = wild.transpose().map_err(|error| self.report(error));
        let Some(entry) = entries.named.get("buffer") else {
            let error = Diagnostic::error(edition_span, "a Beginner deck needs a `buffer` line");
            return self.report(error.hint("add a line like `buffer: 18 0 0 0 0 0 0 32`"));
        };
        match (read_buffer(self.source, entry.value), wild) {
            (Ok(buffer), Ok(wild)) => {
                (deck.buffer, deck.wild) = (buffer, wild);
                self.diagnostics.extend(over_the_cap(deck, self.settings, entry.value));
            }
            (buffer, _) => self.diagnostics.extend(buffer.err()),
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }
}

fn standard_value(key: &str, span: Span) -> Result<u8, Diagnostic> {
    whole_number(key).ok_or_else(|| {
        if beginner_range(key, span).is_ok() {
            Diagnostic::error(span, "a Standard state is on one value, not on a range")
                .hint("for rules on ranges, write `edition: beginner`")
        } else {
            let message = format!("a state's value is from 0 to 255, not `{}`", brief(key));
            Diagnostic::error(span, message)
        }
    })
}

fn beginner_range(key: &str, span: Span) -> Result<u8, Diagnostic> {
    let mut lowest_values = (0..=u8::MAX).step_by(RANGE_WIDTH.into());
    lowest_values.find(|&lowest| rule_key(Edition::Beginner, lowest) == key).ok_or_else(|| {
        let leading = key.split(|c: char| !c.is_ascii_digit()).next().and_then(whole_number);
        let near = leading.map(|value| rule_key(Edition::Beginner, value - value % RANGE_WIDTH));
        Diagnostic::error(span, format!("`{}` is not one of the eight ranges", brief(key)))
            .suggest(near.as_deref())
            .hint("they are 0-31, 32-63, 64-95, 96-127, 128-159, 160-191, 192-223 and 224-255")
    })
}

pub(crate) fn read_buffer(source: &Source, span: Span) -> Result<[u8; BEGINNER_BYTES], Diagnostic> {
    let bytes = numbers(source, span, u8::MAX, "a byte")?;
    bytes.as_slice().try_into().map_err(|_| {
        Diagnostic::error(span, format!("a buffer has eight bytes, and this has {}", bytes.len()))
    })
}

fn read_wild(source: &Source, span: Span) -> Result<[u8; WILD_BYTES], Diagnostic> {
    let indices = numbers(source, span, BEGINNER_BYTES as u8 - 1, "an index into the buffer")?;
    let wild: [u8; WILD_BYTES] = indices.as_slice().try_into().map_err(|_| {
        Diagnostic::error(span, format!("`wild` names four bytes, not {}", indices.len()))
    })?;
    match words(source, span).zip(0..).find(|&(_, at)| wild[..at].contains(&wild[at])) {
        Some((word, at)) => {
            Err(Diagnostic::error(word, format!("byte {} is named twice", wild[at])))
        }
        None => Ok(wild),
    }
}

pub(crate) fn over_the_cap(deck: &Deck, settings: &Settings, span: Span) -> Option<Diagnostic> {
    let (sum, cap) = (deck.capped_sum(settings.opening), settings.start_cap);
    let summed = match settings.opening {
        Opening::Sum => "the buffer sums",
        Opening::Wild => "the four bytes that are not wild sum",
    };
    (sum > cap).then(|| {
        Diagnostic::error(span, format!("{summed} to {sum}, which is over the cap of {cap}"))
            .hint(format!("lower the bytes, or raise the cap with `--set start_cap={sum}`"))
    })
}

pub(crate) fn flaw_error(flaw: Flaw, code: Span) -> Diagnostic {
    let start = code.start as usize + flaw.at;
    let error = Diagnostic::error(Span::new(start..start + flaw.symbol.len_utf8()), flaw.message());
    match flaw.kind {
        FlawKind::NoInstruction if flaw.symbol.is_alphabetic() || "/;".contains(flaw.symbol) => {
            error.hint(flaw.hint()).hint("a comment starts with `#`")
        }
        _ => error.hint(flaw.hint()),
    }
}

/// The lines of a text, without their ends.
pub(crate) fn lines(source: &Source) -> impl Iterator<Item = Span> {
    source.text().split_terminator('\n').scan(0, |start, line| {
        let span = Span::new(*start..*start + line.len());
        *start += line.len() + 1;
        Some(span)
    })
}

fn numbers(source: &Source, span: Span, most: u8, what: &str) -> Result<Vec<u8>, Diagnostic> {
    let number = |word| {
        let text = source.slice(word);
        whole_number(text).filter(|&number| number <= most).ok_or_else(|| {
            let message =
                format!("{what} is a whole number from 0 to {most}, not `{}`", brief(text));
            let error = Diagnostic::error(word, message);
            if text.contains([',', ';']) {
                error.hint("put only spaces between them")
            } else {
                error
            }
        })
    };
    words(source, span).map(number).collect()
}

fn words(source: &Source, span: Span) -> impl Iterator<Item = Span> {
    let mut start = span.start as usize;
    source.slice(span).split_inclusive(char::is_whitespace).filter_map(move |piece| {
        let word = Span::new(start..start + piece.trim_end().len());
        start += piece.len();
        (word.start < word.end).then_some(word)
    })
}

pub(crate) fn whole_number(text: &str) -> Option<u8> {
    text.parse().ok().filter(|_| text.bytes().all(|byte| byte.is_ascii_digit()))
}

fn trimmed(source: &Source, start: usize, length: usize) -> Span {
    let from_first = source.text()[start..start + length].trim_start_matches([' ', '\t']);
    let start = start + length - from_first.len();
    Span::new(start..start + from_first.trim_end_matches([' ', '\t']).len())
}

/// Users' text, cut to fit in a message.
pub(crate) fn brief(text: &str) -> String {
    const LONGEST: usize = 40;
    match text.char_indices().nth(LONGEST) {
        Some((cut, _)) => format!("{}...", &text[..cut]),
        None => text.to_owned(),
    }
}
