//! The one place where a game becomes messages. Each is made from one viewer's story.

use std::collections::HashMap;

use ruleplay_core::{Event, Results, Seat, SeatSet, Status, Story, Viewer};
use serde::Serialize;
use serde_json::value::{RawValue, to_raw_value};
use serde_json::{Value, json};
use tokio::time::Instant;

use super::Table;
use super::seats::Visitor;
use crate::limits::BEAT_BYTES;
use crate::protocol::{BeatState, Clock, Notice, Problem, SeatState, TableState};
use crate::store::Occupant;
use crate::token::Token;

/// What all the visitors with one view share.
struct SharedView {
    beats: Vec<Box<RawValue>>,
    scene: Box<RawValue>,
    stay_ms: u64,
    log: Vec<Event>,
    legal: Vec<String>,
    take_back: bool,
    to_move: Option<Seat>,
}

fn written(value: &impl Serialize) -> Box<RawValue> {
    to_raw_value(value).expect("its keys are strings")
}

impl Table {
    pub(super) fn broadcast(&mut self) {
        self.tell_everyone(false);
    }

    /// With the beats of the move that has just been played.
    pub(super) fn broadcast_move(&mut self) {
        self.tell_everyone(true);
    }

    fn tell_everyone(&mut self, with_beats: bool) {
        self.settle_views();
        self.start_clock();
        let mut views = HashMap::new();
        for index in 0..self.visitors.len() {
            self.story(self.visitors[index].viewer);
            let visitor = &self.visitors[index];
            let key = (visitor.viewer, self.seats_of(visitor.token));
            let view = views.entry(key).or_insert_with(|| self.view(visitor, with_beats));
            visitor.outbox.send(&Notice::Table(&self.state(visitor, view)));
        }
        self.visitors.iter_mut().for_each(|visitor| visitor.logged = self.saved.moves.len() + 1);
        self.stories.clear();
    }

    /// People who share a screen would have it spin at each turn.
    pub(super) fn turn_to(&self, visitor: &Visitor, story: &mut Story) {
        let held = self.seats_of(visitor.token);
        for scene in story.scenes_mut().filter(|_| held.len() == 1) {
            let viewer = std::mem::replace(&mut scene.viewer, held.iter().next());
            scene.face_viewer();
            scene.viewer = viewer;
        }
    }

    fn view(&self, visitor: &Visitor, with_beats: bool) -> SharedView {
        let (viewer, mut story) = (visitor.viewer, self.stories[&visitor.viewer].clone());
        let (log, ahead) = (story.log(), self.ahead_for(self.seats_of(visitor.token)));
        let is_asked =
            self.mover().is_some_and(|it| Viewer::Seat(it) == viewer && self.bot_of(it).is_none());
        let (mut to_move, mut legal) = (self.mover(), Vec::new());
        if let Some((seat, play)) = ahead {
            let told = std::mem::take(&mut story.outcome.scene.log);
            (story.outcome.scene, to_move, legal) =
                (play.scene(viewer), Some(seat), play.legal_names());
            story.outcome.scene.log = told;
        } else if is_asked {
            legal = self.play.legal_names();
        }
        self.turn_to(visitor, &mut story);
        let Story { beats, mut outcome } = story;
        self.ruling().iter().for_each(|ruling| ruling.announce(&mut outcome.scene));
        let beats = beats.iter().filter(|_| with_beats).map(|beat| written(&BeatState::from(beat)));
        let beats = beats.scan(0, |bytes, beat| {
            *bytes += beat.get().len();
            (*bytes <= BEAT_BYTES).then_some(beat)
        });
        SharedView {
            beats: beats.collect(),
            scene: written(&outcome.scene),
            stay_ms: if with_beats { outcome.stay.as_millis() as u64 } else { 0 },
            log,
            legal,
            take_back: is_asked && self.may_take_back(),
            to_move,
        }
    }

    fn state<'a>(&'a self, visitor: &Visitor, view: &'a SharedView) -> TableState<'a> {
        let (saved, ending) = (&self.saved, self.ending());
        let log_from = visitor.logged.min(saved.moves.len() + 1);
        let is_spectator = |visitor: &&Visitor| self.seats_of(visitor.token).is_empty();
        let left = |at: Option<Instant>| {
            let at = at.filter(|_| view.to_move.is_some() && view.to_move == self.mover());
            at.map(|at| (at - Instant::now()).as_millis() as u64)
        };
        TableState {
            table: saved.address,
            game: &saved.origin.setup.game,
            title: &saved.origin.title,
            about: &saved.origin.about,
            options: &self.book.options,
            settings: &self.book.settings,
            versions: &saved.origin.versions,
            puzzle: self.book.is_puzzle(),
            invitation: visitor.is_invited.then_some(saved.invitation),
            seats: self.seat_states(self.seats_of(visitor.token)),
            spectators: self.visitors.iter().filter(is_spectator).count(),
            viewer: if let Viewer::Seat(seat) = visitor.viewer { Some(seat) } else { None },
            status: self.status(),
            position: self.position(),
            moves_played: saved.moves.len(),
            to_move: view.to_move,
            legal: &view.legal,
            take_back: view.take_back,
            clock: saved
                .clock_seconds
                .map(|seconds| Clock { seconds, left_ms: left(self.times.deadline) }),
            stalls_in_ms: left(self.stalls_at()),
            results: self.results(),
            reason: ending.map(|(_, reason)| reason),
            problem: self.play.trouble().map(|(why, source)| Problem::new(&why, source)),
            next: saved.next,
            log_from,
            log: self.log(visitor.viewer, log_from, &view.log),
            beats: &view.beats,
            scene: &view.scene,
            stay_ms: view.stay_ms,
        }
    }

    /// For a list of tables. It has nothing that a spectator is not sent.
    pub fn summary(&self, holder: Option<Token>) -> Value {
        let held = holder.map(|token| self.seats_of(token)).unwrap_or_default();
        json!({
            "game": self.saved.origin.setup.game,
            "title": self.saved.origin.title,
            "created": self.saved.created,
            "puzzle": self.book.is_puzzle(),
            "seats": self.seat_states(held),
            "status": self.status(),
            "moves_played": self.saved.moves.len(),
            "to_move": self.ahead_for(held).map(|it| it.0).or(self.mover()),
            "results": self.results(),
            "reason": self.ending().map(|it| it.1),
            "next": self.saved.next,
        })
    }

    fn status(&self) -> &'static str {
        match self.play.status() {
            Status::Stuck => "stuck",
            Status::Fault => "fault",
            _ if self.has_ended() => "over",
            _ if self.mover().is_none() => "waiting",
            _ => "playing",
        }
    }

    fn ending(&self) -> Option<(Results, &'static str)> {
        let ruled = self.ruling().map(|it| (it.results, it.reason));
        ruled.or_else(|| self.play.outcome().map(|it| (it.results, it.reason)))
    }

    fn results(&self) -> Option<Vec<&'static str>> {
        let (results, _) = self.ending()?;
        Some((0..self.saved.seats.len()).map(|seat| results.of(seat).as_str()).collect())
    }

    fn seat_states(&self, held: SeatSet) -> Vec<SeatState> {
        let state = |(seat, occupant): (Seat, &Occupant)| {
            let (kind, name) = match occupant {
                Occupant::Nobody => ("open", None),
                Occupant::Bot(bot) => ("bot", Some(bot.to_string())),
                Occupant::Person { name, .. } => ("person", Some(name.clone())),
            };
            SeatState {
                kind,
                name,
                present: self.is_present(occupant),
                yours: held.contains(seat),
                stand_in: self.absence(seat).map(|it| it.bot.to_string()),
                forfeit: self.forfeits().of(seat).map(|it| it.as_str()),
            }
        };
        self.saved.seats.iter().enumerate().map(state).collect()
    }
}
