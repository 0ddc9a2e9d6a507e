//! What the setup and a rule did, in words.

use ruleplay_core::{Event, EventKind, Seat};

use crate::deck::rule_key;
use crate::view::Pick;
use crate::{Duel, State};

impl Duel {
    /// Which rules each player got from the other's deck.
    pub(crate) fn exchange(&self, state: &State) -> Vec<Event> {
        let Some(hands) = self.hands().filter(|_| self.settings.swap) else { return Vec::new() };
        let received = |seat: Seat| {
            let foreign = state.table(seat).filter(|&(_, rule)| !hands[seat].has(rule));
            let keys: Vec<_> =
                foreign.map(|it| rule_key(self.edition, self.physics.value(it.0))).collect();
            let text = format!("Player {} has new code for {}", seat + 1, keys.join(", "));
            (!keys.is_empty()).then_some(Event { kind: EventKind::Change, text })
        };
        let text = "The decks exchanged half their rules at random, as the option swap says";
        let heading = Event { kind: EventKind::Setup, text: text.to_owned() };
        [heading].into_iter().chain((0..2).filter_map(received)).collect()
    }

    pub(crate) fn effects(&self, Pick { before, index }: &Pick) -> Vec<Event> {
        let (mover, mut after) = (before.play.mover(), before.clone());
        self.run_plain(&mut after, self.picked_rule(before, *index), |_, _, _| {});
        let (old, new) = (&before.play.board, &after.play.board);
        let bytes = |seat: Seat| {
            let (old, new) = (old.buffer(seat), new.buffer(seat));
            let changed = old.iter().zip(new).enumerate().filter(|(_, (old, new))| old != new);
            let mut parts: Vec<_> = changed
                .map(|(at, (old, new))| format!("byte {at} went from {old} to {new}"))
                .collect();
            parts.extend(
                (old.len() != new.len()).then(|| format!("buffer now has {} bytes", new.len())),
            );
            (!parts.is_empty()).then(|| format!("Player {}'s {}", seat + 1, parts.join(", ")))
        };
        let mut lines: Vec<_> = [mover, 1 - mover].into_iter().filter_map(bytes).collect();
        let spent = before.play.steps[mover] - after.play.steps[mover];
        let cost = format!("It cost {spent} step{}", if spent == 1 { "" } else { "s" });
        let caret = (old.carets[mover] != new.carets[mover])
            .then(|| format!(", and took the caret to {}", new.carets[mover]));
        let rest = caret.or(lines.is_empty().then(|| ", and changed nothing".to_owned()));
        lines.push(cost + &rest.unwrap_or_default());
        lines.into_iter().map(|text| Event { kind: EventKind::Change, text }).collect()
    }
}
