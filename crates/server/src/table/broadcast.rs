//! The one place where a game becomes messages. Each is made from one viewer's scene and events.

use std::collections::HashMap;

use ruleplay_core::scene::Scene;
use ruleplay_core::{EventKind, Results, Seat, SeatSet, Status, Viewer};
use ruleplay_search::AnyMatch;
use serde_json::value::{RawValue, to_raw_value};
use tokio::time::Instant;

use super::Table;
use super::seats::Visitor;
use crate::limits::{LOGGED_EVENTS_PER_MOVE, LOGGED_MOVES};
use crate::protocol::{Clock, LogEntry, Notice, Problem, SeatState, TableState};
use crate::store::Occupant;

/// What all the visitors with one view share.
struct SharedView {
    scene: Box<RawValue>,
    legal: Vec<String>,
    to_move: Option<Seat>,
}

impl Table {
    pub(super) fn broadcast(&mut self) {
        self.settle_views();
        self.start_clock();
        let mut views = HashMap::new();
        for visitor in &self.visitors {
            let view = views.entry(visitor.viewer).or_insert_with(|| self.view(visitor));
            visitor.outbox.send(&Notice::Table(&self.state(visitor, view)));
        }
        self.visitors.iter_mut().for_each(|visitor| visitor.logged = self.saved.moves.len() + 1);
    }

    fn view(&self, visitor: &Visitor) -> SharedView {
        let viewer = visitor.viewer;
        let written = |scene| to_raw_value(&scene).expect("its keys are strings");
        if let Some((seat, play)) = self.ahead_for(self.seats_of(visitor.token)) {
            let scene = Scene { log: Vec::new(), ..play.scene(viewer) };
            return SharedView {
                scene: written(scene),
                legal: play.legal_names(),
                to_move: Some(seat),
            };
        }
        let mut scene = self.now.scene(viewer);
        if let Some(seat) = self.saved.out_of_time {
            (scene.to_move, scene.prompt) = (None, None);
            scene.result = Some(format!("Player {} ran out of time, and loses", seat + 1));
        }
        let is_mover = self.mover().map(Viewer::Seat) == Some(viewer);
        let legal = if is_mover { self.now.play.legal_names() } else { Vec::new() };
        SharedView { scene: written(scene), legal, to_move: self.mover() }
    }

    fn state<'a>(&'a self, visitor: &Visitor, view: &'a SharedView) -> TableState<'a> {
        let (saved, ending) = (&self.saved, self.ending());
        let log_from = visitor.logged.min(saved.moves.len() + 1);
        let is_spectator = |visitor: &&Visitor| self.seats_of(visitor.token).is_empty();
        let left = |deadline: Instant| (deadline - Instant::now()).as_millis() as u64;
        let by_seat =
            |it: Results| (0..saved.seats.len()).map(|seat| it.of(seat).as_str()).collect();
        TableState {
            table: saved.address,
            game: &saved.origin.setup.game,
            title: &saved.origin.title,
            about: &saved.origin.about,
            options: &self.book.options,
            versions: &saved.origin.versions,
            puzzle: self.book.is_puzzle(),
            invitation: visitor.is_invited.then_some(saved.invitation),
            seats: saved.seats.iter().map(|occupant| self.seat_state(occupant, visitor)).collect(),
            spectators: self.visitors.iter().filter(is_spectator).count(),
            viewer: if let Viewer::Seat(seat) = visitor.viewer { Some(seat) } else { None },
            status: self.status(),
            position: self.position(),
            moves_played: saved.moves.len(),
            to_move: view.to_move,
            legal: &view.legal,
            clock: saved.clock_seconds.map(|seconds| Clock {
                seconds,
                left_ms: self.deadline.filter(|_| view.to_move == self.mover()).map(left),
            }),
            results: ending.map(|(results, _)| by_seat(results)),
            reason: ending.map(|(_, reason)| reason),
            problem: self.now.play.trouble().map(|(why, source)| Problem::new(&why, source)),
            next: saved.next,
            log_from,
            log: self.log(visitor.viewer, log_from),
            scene: &view.scene,
        }
    }

    fn status(&self) -> &'static str {
        match self.now.play.status() {
            Status::Stuck => "stuck",
            Status::Fault => "fault",
            _ if self.has_ended() => "over",
            _ if self.mover().is_none() => "waiting",
            _ => "playing",
        }
    }

    fn ending(&self) -> Option<(Results, &'static str)> {
        let Some(loser) = self.saved.out_of_time else {
            return self.now.play.outcome().map(|outcome| (outcome.results, outcome.reason));
        };
        let winners = SeatSet(SeatSet::all(self.saved.seats.len()).0 & !SeatSet::only(loser).0);
        Some((Results { winners, ..Results::default() }, "timeout"))
    }

    fn seat_state(&self, occupant: &Occupant, visitor: &Visitor) -> SeatState {
        let (kind, name, yours) = match occupant {
            Occupant::Nobody => ("open", None, false),
            Occupant::Bot(bot) => ("bot", Some(bot.to_string()), false),
            Occupant::Person { name, token } => {
                ("person", Some(name.clone()), *token == visitor.token)
            }
        };
        SeatState { kind, name, present: self.is_present(occupant), yours }
    }

    /// No log is kept, since each viewer's differs. One that reaches back is made by replaying.
    fn log(&self, viewer: Viewer, from: usize) -> Vec<LogEntry> {
        let (moves, mut log) = (&self.saved.moves, Vec::new());
        let from = from.max(moves.len().saturating_sub(LOGGED_MOVES));
        let mut note = |number, play: &dyn AnyMatch| {
            if number >= from {
                log.extend(entries(number, play, viewer));
            }
        };
        if from < moves.len() {
            self.book.replay(self.saved.seed, moves, note).expect("these moves were played");
        } else {
            note(moves.len(), &*self.now.play);
        }
        log
    }
}

fn entries(number: usize, play: &dyn AnyMatch, viewer: Viewer) -> Vec<LogEntry> {
    let entry = |kind, text| LogEntry { r#move: number, kind, text };
    let mut events = play.events(viewer).into_iter().filter(|event| event.kind != EventKind::Turn);
    let shown = events.by_ref().take(LOGGED_EVENTS_PER_MOVE);
    let mut entries: Vec<_> = shown.map(|event| entry(event.kind, event.text)).collect();
    let left_out = events.count();
    entries
        .extend((left_out > 0).then(|| entry(EventKind::Message, format!("…and {left_out} more"))));
    entries
}
