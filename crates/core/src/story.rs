//! A move played out in beats, for every medium in which people follow a game.

use std::ops::Deref;
use std::time::Duration;

use crate::scene::Scene;
use crate::{Account, Event, EventKind, LastMove, Match, Moment, Show, Status, Viewer};

/// To take in the table, before something on it changes again.
const LOOK: Duration = Duration::from_millis(900);
/// To see a roll that nothing else makes anyone wait for.
const GLANCE: Duration = Duration::from_millis(400);
const READING_A_CHARACTER: Duration = Duration::from_millis(25);
const LONGEST_READING: Duration = Duration::from_secs(4);

/// One move, or the setup, as one viewer follows it. Each scene has what changed since the one
/// before it marked, and told in its log.
#[derive(Clone, Debug, PartialEq)]
pub struct Story {
    /// In order. They offer no move.
    pub beats: Vec<Beat>,
    pub outcome: Beat,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Beat {
    pub scene: Scene,
    /// How long it takes to see and read.
    pub stay: Duration,
}

impl Beat {
    fn new(scene: Scene, least: Duration) -> Beat {
        use EventKind::*;
        let read = scene.log.iter().filter(|it| matches!(it.kind, Message | Reveal | Score | Out));
        let characters: usize = read.map(|it| it.text.chars().count()).sum();
        let reading = READING_A_CHARACTER.saturating_mul(characters as u32).min(LONGEST_READING);
        let has_roll = scene.log.iter().any(|it| it.kind == Roll);
        Beat { scene, stay: reading + if has_roll { least.max(GLANCE) } else { least } }
    }

    /// Whether it shows a secret, which will not be on the table again.
    pub fn reveals(&self) -> bool {
        self.scene.log.iter().any(|it| it.kind == EventKind::Reveal)
    }
}

impl Story {
    pub fn all(&self) -> impl Iterator<Item = &Beat> {
        self.beats.iter().chain([&self.outcome])
    }

    pub fn scenes_mut(&mut self) -> impl Iterator<Item = &mut Scene> {
        self.beats.iter_mut().chain([&mut self.outcome]).map(|beat| &mut beat.scene)
    }

    pub fn log(&self) -> Vec<Event> {
        self.all().flat_map(|beat| beat.scene.log.clone()).collect()
    }

    /// Its outcome, with the whole log.
    pub fn into_still(self) -> Scene {
        Scene { log: self.log(), ..self.outcome.scene }
    }
}

impl<G: Show, R: Deref<Target = G>> Match<R> {
    pub fn story(&self, viewer: Viewer) -> Story {
        let (game, last) = (self.game(), self.last_move());
        let Account { moments, outcome, .. } = self.account(last.as_deref(), viewer);
        let mover = last.as_ref().and_then(|it| match game.status(&it.state) {
            Status::Playing(seat) => Some(seat),
            _ => None,
        });
        let beat = |Moment { view, events }| {
            Beat::new(Scene { to_move: mover, ..self.bare(&view, events, viewer) }, LOOK)
        };
        let mut story = Story {
            beats: moments.into_iter().map(beat).collect(),
            outcome: Beat::new(
                self.completed(&outcome.view, outcome.events, viewer),
                Duration::ZERO,
            ),
        };
        if let Some(last) = last {
            let first = game.scene(&game.view(&last.state, &last.knowledge, viewer));
            story.scenes_mut().fold(&first, |before, scene| {
                scene.mark_changes(before);
                scene
            });
        }
        story
    }

    /// [`Story::log`], without the work of drawing.
    pub fn log(&self, viewer: Viewer) -> Vec<Event> {
        let Account { moments, outcome, .. } = self.account(self.last_move().as_deref(), viewer);
        let events = moments.into_iter().chain([outcome]).flat_map(|it| it.events);
        events.filter(|it| it.kind != EventKind::Turn).collect()
    }

    /// Whether the last move was a step that showed nothing, by the seat that must decide now.
    pub fn may_take_back(&self) -> bool {
        let (Status::Playing(seat), Some(last)) = (self.status(), self.last_move()) else {
            return false;
        };
        self.game().status(&last.state) == Status::Playing(seat)
            && !self.has_drawn_since(&last)
            && !self.account(Some(&last), Viewer::Seat(seat)).tells_secrets
    }

    fn account(&self, last: Option<&LastMove<G>>, viewer: Viewer) -> Account<G::View> {
        let knowledge = self.watch();
        self.game().account((self.state(), knowledge), last, viewer)
    }
}
