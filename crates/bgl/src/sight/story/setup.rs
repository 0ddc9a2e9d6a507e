//! The setup in a line, and then what it said to the viewer.

use foldhash::HashMap;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_core::{Account, Event, EventKind, Moment};

use super::sentences::Teller;
use crate::sight::events::Narrator;
use crate::sight::knowledge::Sight;
use crate::sight::lines::What;
use crate::sight::view::View;
use crate::sight::watching::Watching;
use crate::titles::{counted, listed};

pub(in crate::sight) fn account(
    Watching { rules, phrases, .. }: &Watching,
    (memory, sight): (&Memory, &Sight),
    view: View,
) -> Account<View> {
    let (mut pieces, mut cards, mut shuffles) = (0, 0, 0);
    for entry in &sight.log {
        match entry.what {
            What::Spawned { .. } => pieces += 1,
            What::CardsMoved { count, .. } => cards += count,
            What::Shuffled { .. } => shuffles += 1,
            _ => {}
        }
    }
    let deeds =
        [(shuffles, "shuffle", ""), (cards, "card", " dealt"), (pieces, "piece", " placed")];
    let deeds = deeds.iter().filter(|it| it.0 > 0);
    let deeds: Vec<_> = deeds.map(|(count, noun, verb)| counted(*count, noun) + verb).collect();
    let summary = (!deeds.is_empty())
        .then(|| Event { kind: EventKind::Setup, text: format!("Set up: {}", listed(&deeds)) });
    let (narrator, tokens) = (Narrator { rules, phrases, viewer: view.viewer }, HashMap::default());
    let mut teller = Teller::new(narrator, (&sight.log, &tokens), memory.mover(rules), None);
    let mut told = teller.tell(0..sight.log.len(), &view);
    told.retain(|it| !matches!(it.kind, EventKind::Move | EventKind::Shuffle));
    let outcome = Moment { view, events: summary.into_iter().chain(told).collect() };
    Account { moments: Vec::new(), outcome, tells_secrets: true }
}
