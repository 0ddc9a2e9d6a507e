//! A table's log. None is kept, since each viewer's differs: one that reaches back is made by replaying.

use ruleplay_core::{Event, EventKind, Viewer};
use ruleplay_search::AnyMatch;

use super::Table;
use crate::limits::{LOGGED_EVENTS_PER_MOVE, LOGGED_MOVES};
use crate::protocol::LogEntry;
use crate::store::Absence;

impl Table {
    /// `last` is what the viewer saw of the last move.
    pub(super) fn log(&self, viewer: Viewer, from: usize, last: &[Event]) -> Vec<LogEntry> {
        let (moves, mut log) = (&self.saved.moves, Vec::new());
        let from = from.max(moves.len().saturating_sub(LOGGED_MOVES));
        if from < moves.len() {
            let note = |number, play: &dyn AnyMatch| {
                if number >= from {
                    log.extend(self.entries(number, &play.log(viewer)));
                }
            };
            let earlier = &moves[..moves.len() - 1];
            self.book.replay(self.saved.seed, earlier, note).expect("these moves were played");
        }
        if from <= moves.len() {
            log.extend(self.entries(moves.len(), last));
        }
        log
    }

    /// Has every visitor's log rewritten from this move on.
    pub(super) fn tell_again_from(&mut self, number: usize) {
        self.visitors.iter_mut().for_each(|visitor| visitor.logged = visitor.logged.min(number));
    }

    fn entries(&self, number: usize, events: &[Event]) -> Vec<LogEntry> {
        let (shown, left_out) = events.split_at(events.len().min(LOGGED_EVENTS_PER_MOVE));
        let shown = shown.iter().map(|event| (event.kind, event.text.clone()));
        let more = (!left_out.is_empty())
            .then(|| (EventKind::Message, format!("…and {} more", left_out.len())));
        let absences = self.saved.absences.iter().filter(|it| it.since == number);
        let absences = absences.map(|&Absence { seat, forfeit, .. }| match forfeit {
            Some(forfeit) => (EventKind::Out, forfeit.sentence(seat)),
            None => (EventKind::Message, format!("A bot plays for Player {}", seat + 1)),
        });
        shown
            .chain(more)
            .chain(absences)
            .map(|(kind, text)| LogEntry { r#move: number, kind, text })
            .collect()
    }
}
