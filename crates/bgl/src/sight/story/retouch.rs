//! Makes a view of the middle of a move show what the viewer was told, and no more.

use foldhash::HashMap;
use ruleplay_bgl_ir::state::Memory;

use crate::sight::events::LogEntry;
use crate::sight::knowledge::Sight;
use crate::sight::lines::What;
use crate::sight::shown::Shown;
use crate::sight::view::{self, CardView, Entry, View};
use crate::sight::watching::Watching;

/// Leaves the pieces and cards where they are, but with the values of the first of `known` that has them.
pub(super) fn hold_values(
    view: &mut View,
    known: [&View; 2],
    (log, subjects): (&[LogEntry], &HashMap<usize, u32>),
) {
    let [held, later] = known;
    view.variables.clone_from(&held.variables);
    view.players.clone_from(&held.players);
    let tokens: HashMap<_, _> =
        later.tokens().chain(held.tokens()).map(|it| (it.1.id, it.1)).collect();
    let cards: HashMap<_, _> = later.cards().chain(held.cards()).map(|it| (it.id, it)).collect();
    let spawner = |id| {
        subjects.iter().find_map(|(&at, &token)| match log.get(at)?.what {
            What::Spawned { owner, .. } if token == id => Some(owner),
            _ => None,
        })
    };
    for (field, held) in view.fields.iter_mut().zip(&held.fields) {
        field.attributes.clone_from(&held.attributes);
        for token in &mut field.tokens {
            let known = tokens.get(&token.id);
            token.owner = known.map_or_else(|| spawner(token.id), |it| it.owner);
            hold(&mut token.attributes, known.map_or(&[], |it| &it.attributes));
        }
    }
    for card in view.decks.iter_mut().flat_map(|deck| &mut deck.cards).flatten() {
        hold(&mut card.attributes, cards.get(&card.id).map_or(&[], |it| &it.attributes));
    }
}

fn hold(entries: &mut [Entry], known: &[Entry]) {
    for entry in entries {
        let known = known.iter().find(|it| it.name == entry.name).map(|it| it.value);
        if entry.can_change || known == Some(Shown::Hidden) {
            entry.value = known.unwrap_or(Shown::Hidden);
        }
    }
}

/// Turns down the decks that the viewer did not see in this position.
pub(super) fn close_decks(watching: &Watching, before: &Memory, view: &mut View) {
    for (index, deck) in view.decks.iter_mut().enumerate() {
        if !watching.rules.audience_of_deck(before, index).includes(view.viewer) {
            deck.cards.fill(None);
        }
    }
}

/// Turns up what this end of the log revealed, where it has not moved since. Returns whether the
/// viewer was shown anything.
pub(super) fn show_revealed(
    watching: &Watching,
    any_position: (&Memory, &Sight),
    log: &[LogEntry],
    view: &mut View,
) -> bool {
    let (viewer, mut is_shown) = (view.viewer, false);
    let sentences: Vec<_> = log.chunk_by(|_, next| next.what.is_part()).collect();
    let mut stirred = Vec::new();
    for sentence in sentences.into_iter().rev().filter(|it| it[0].audience.includes(viewer)) {
        let values = sentence[1..].iter().map(|part| (part.what, part.value.to(viewer)));
        match sentence[0].what {
            What::CardsMoved { from, to, .. } => stirred.extend([from, to]),
            What::Shuffled { deck, .. } => stirred.push(deck),
            What::RevealedCards { deck, depth } if !stirred.contains(&deck) => {
                let places = view.decks[deck].cards.iter_mut().enumerate();
                for ((depth, card), (_, value)) in
                    places.skip(depth.unwrap_or(0) as usize).zip(values)
                {
                    if let (None, Shown::Card(face)) = (&card, value) {
                        let attributes = view::printed(watching, any_position, face);
                        // Far from the numbers of the cards that have come into sight.
                        let id =
                            u32::MAX - (deck * watching.rules.world.cards.len() + depth) as u32;
                        (*card, is_shown) = (Some(CardView { id, face, attributes }), true);
                    }
                }
            }
            What::RevealedSecrets => {
                let Some(entries) = entries_of(view, sentence[0].value.to(viewer)) else {
                    continue;
                };
                for (what, value) in values {
                    let What::Secret { place, .. } = what else { continue };
                    let name = watching.rules.program.places[place].name.as_ref();
                    let is_it =
                        |it: &&mut Entry| Some(&it.name) == name && it.value == Shown::Hidden;
                    if let Some(entry) = entries.iter_mut().find(is_it) {
                        (entry.value, is_shown) = (value, true);
                    }
                }
            }
            _ => {}
        }
    }
    is_shown
}

fn entries_of(view: &mut View, holder: Shown) -> Option<&mut Vec<Entry>> {
    match holder {
        Shown::Player(seat) => Some(&mut view.players[seat]),
        Shown::Field(field) => Some(&mut view.fields[field].attributes),
        Shown::Token { id, .. } => {
            let mut tokens = view.fields.iter_mut().flat_map(|field| &mut field.tokens);
            tokens.find(|it| it.id == id).map(|it| &mut it.attributes)
        }
        _ => None,
    }
}
