//! Reads a Beginner deck in the form that the game's author uses: a `.bf` file and a `.txt` file.

use ruleplay_core::{Diagnostic, Source, Span};

use crate::advice::{self, Places};
use crate::board::RANGE_WIDTH;
use crate::code::FlawKind;
use crate::deck::BEGINNER_RULES;
use crate::deck_file::{flaw_error, lines, over_the_cap, read_buffer};
use crate::{Code, Deck, Edition, Settings};

/// What came of reading a pair of files.
#[derive(Debug)]
pub struct AuthorReading {
    /// Present if no diagnostic is an error.
    pub deck: Option<Deck>,
    pub about_rules: Vec<Diagnostic>,
    pub about_buffer: Vec<Diagnostic>,
}

pub fn read_author_files(rules: &Source, buffer: &Source, settings: &Settings) -> AuthorReading {
    let (mut about_rules, mut about_buffer) = (Vec::new(), Vec::new());
    let rule_lines = rule_lines(rules, &mut about_rules);
    let codes = rule_lines.iter().map(|&line| read_line(rules, line, settings, &mut about_rules));
    let mut deck = Deck {
        name: None,
        author: None,
        edition: Edition::Beginner,
        rules: (RANGE_WIDTH..=u8::MAX).step_by(RANGE_WIDTH.into()).zip(codes).collect(),
        buffer: [0; _],
        wild: None,
    };
    let bytes = lines(buffer).reduce(Span::to).unwrap_or_default();
    match read_buffer(buffer, bytes) {
        Ok(read) => {
            deck.buffer = read;
            about_buffer.extend(over_the_cap(&deck, settings, bytes));
        }
        Err(error) => about_buffer.push(error),
    }
    let legal = !about_rules.iter().chain(&about_buffer).any(Diagnostic::is_error);
    if legal {
        let places = Places {
            whole: rule_lines[0],
            buffer: bytes,
            rules: rule_lines.iter().map(|&line| (line, line)).collect(),
        };
        about_buffer.extend(advice::on_buffer(&deck, settings, bytes));
        about_rules.extend(advice::on_rules(&deck, settings, rules, &places));
    }
    AuthorReading { deck: legal.then_some(deck), about_rules, about_buffer }
}

/// The first six lines, or as many as there are.
fn rule_lines(source: &Source, diagnostics: &mut Vec<Diagnostic>) -> Vec<Span> {
    let rule = "a `.bf` file has six lines, the rules for 32-63 up to 192-223";
    let mut lines = lines(source);
    let first_six: Vec<_> = lines.by_ref().take(BEGINNER_RULES).collect();
    if let Some(extra) = lines.find(|&line| !source.slice(line).trim().is_empty()) {
        diagnostics.push(Diagnostic::error(extra, "this line comes after the sixth").hint(rule));
    } else if first_six.len() < BEGINNER_RULES {
        let last = first_six.last().copied().unwrap_or_default();
        let message = format!("{rule}, and this one has {}", first_six.len());
        diagnostics.push(Diagnostic::error(last, message).hint("an empty line is an empty rule"));
    }
    first_six
}

fn read_line(
    source: &Source,
    line: Span,
    settings: &Settings,
    diagnostics: &mut Vec<Diagnostic>,
) -> Code {
    let (code, mut flaws) = Code::read(source.slice(line), settings.index);
    flaws.retain(|flaw| flaw.kind != FlawKind::NoInstruction);
    flaws.sort_by_key(|flaw| flaw.kind as u8);
    flaws.dedup_by_key(|flaw| flaw.kind);
    diagnostics.extend(flaws.into_iter().map(|flaw| {
        let error = flaw_error(flaw, line);
        if matches!(flaw.kind, FlawKind::NeedsIndex | FlawKind::Dash) {
            let message = format!("{}, so it is ignored", error.message);
            Diagnostic::warning(error.span, message).hint(flaw.hint())
        } else {
            error
        }
    }));
    code
}
