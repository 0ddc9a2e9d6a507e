//! Warnings about decks that are legal but hopeless, or that do not mean what they seem to.

use std::collections::HashMap;

use ruleplay_core::{Diagnostic, Source, Span};

use crate::board::RANGE_WIDTH;
use crate::code::Op;
use crate::{Deck, Edition, Opening, Settings};

/// Where the parts of a deck were written.
pub(crate) struct Places {
    /// What to mark for the deck as a whole.
    pub whole: Span,
    pub buffer: Span,
    /// The key and the code of each rule, in deck order.
    pub rules: Vec<(Span, Span)>,
}

pub(crate) fn on_buffer(deck: &Deck, settings: &Settings, span: Span) -> Option<Diagnostic> {
    if deck.edition == Edition::Standard || settings.opening == Opening::Wild {
        return None;
    }
    let is_live = |byte: &u8| deck.rules.iter().any(|rule| rule.0 == byte - byte % RANGE_WIDTH);
    if deck.buffer.iter().all(|&byte| byte < RANGE_WIDTH) {
        let message = "every byte is below 32, so this deck loses as its first turn starts";
        Some(Diagnostic::warning(span, message).hint("give one byte 32 or more"))
    } else if !deck.buffer.iter().any(is_live) {
        let message = "no byte starts in a range that has a rule, so this deck can only pass";
        Some(Diagnostic::warning(span, message).hint("move a rule to the range of one of them"))
    } else {
        None
    }
}

pub(crate) fn on_rules(
    deck: &Deck,
    settings: &Settings,
    source: &Source,
    places: &Places,
) -> Vec<Diagnostic> {
    let in_play = deck.rules_in_play(settings).len();
    let mut warnings: Vec<_> = places.rules[..in_play]
        .iter()
        .filter_map(|&(_, code)| idle_scope(deck.edition, settings, source, code))
        .collect();
    match deck.edition {
        Edition::Standard => {
            warnings.extend(unused_states(in_play, settings, places));
            warnings.extend(crowded_values(deck, settings, places));
            warnings.extend(too_long_to_finish(deck, settings, places));
        }
        Edition::Beginner => warnings.extend(cannot_climb(deck, places)),
    }
    warnings
}

/// The first scope that has nothing in it but `!`, and so can never change the cell that it tests.
fn idle_scope(
    edition: Edition,
    settings: &Settings,
    source: &Source,
    code: Span,
) -> Option<Diagnostic> {
    let text = source.slice(code);
    let acts_at_home = |symbol| {
        Op::from_symbol(symbol)
            .is_some_and(|op| op != Op::Write && Op::available(settings.index).contains(&op))
    };
    let is_idle =
        |at: usize| text[at + 1..].chars().find(|&c| acts_at_home(c)).unwrap_or('}') == '}';
    let (at, _) = text.match_indices('{').find(|&(at, _)| is_idle(at))?;
    let start = code.start as usize + at;
    let message = "nothing in this scope changes your cell or caret, so it never ends";
    Some(Diagnostic::warning(Span::new(start..start + 1), message).hint(match edition {
        Edition::Standard => "entering it uses up all your steps, which loses the game",
        Edition::Beginner => "reaching it uses up all the steps of your turn",
    }))
}

fn unused_states(in_play: usize, settings: &Settings, places: &Places) -> Option<Diagnostic> {
    let &(first_unused, _) = places.rules.get(in_play)?;
    let message = format!(
        "with `scale={}` only the first {in_play} states are used, so from here on none is",
        settings.scale
    );
    Some(Diagnostic::warning(first_unused, message))
}

fn crowded_values(deck: &Deck, settings: &Settings, places: &Places) -> Vec<Diagnostic> {
    let mut first_on = HashMap::new();
    let rules = deck.rules_in_play(settings).iter().zip(&places.rules);
    let crowded = |(&(value, _), &(key, _)): (&(u8, _), &(Span, Span))| {
        let wrapped = usize::from(value) % settings.standard_values();
        let first = *first_on.entry(wrapped).or_insert(key);
        (first != key).then(|| {
            Diagnostic::warning(key, format!("two states want the value {wrapped}"))
                .related(first, "this one gets it")
                .hint(format!(
                    "values wrap at {}; the later state goes on the nearest free value",
                    settings.standard_values()
                ))
        })
    };
    // A deck is written for one size of byte, so at a small scale crowding is no news.
    if settings.standard_values() < 64 { Vec::new() } else { rules.filter_map(crowded).collect() }
}

fn too_long_to_finish(deck: &Deck, settings: &Settings, places: &Places) -> Vec<Diagnostic> {
    let steps = settings.standard_steps() as usize;
    let rules = deck.rules_in_play(settings).iter().zip(&places.rules);
    rules
        .filter(|((_, code), _)| {
            code.ops().iter().take_while(|&&op| op != Op::Open).count() >= steps
        })
        .map(|(_, &(key, _))| {
            let message = format!("this state costs all of a player's {steps} steps");
            Diagnostic::warning(key, message).hint("whoever picks it loses")
        })
        .collect()
}

fn cannot_climb(deck: &Deck, places: &Places) -> Option<Diagnostic> {
    let raises = |op: &Op| matches!(op, Op::Add | Op::Read);
    (!deck.rules.iter().any(|(_, code)| code.ops().iter().any(raises))).then(|| {
        Diagnostic::warning(places.whole, "no rule has a `+` or a `?`, so this deck cannot climb")
            .hint("Beginner is won with high bytes, or with the larger sum")
    })
}
