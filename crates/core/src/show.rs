//! A game as one viewer is shown it.

use std::collections::HashSet;
use std::ops::Deref;

use crate::scene::{Button, Scene};
use crate::{Event, EventKind, LastMove, Match, Notation, Seat, Status, Viewer, Watch};

/// A game that can be drawn. A scene is made from a view and the rules alone, so it holds no secret.
pub trait Show: Notation + Watch {
    /// All that one viewer may see of a position, and nothing else.
    type View;

    fn view(&self, state: &Self::State, knowledge: &Self::Knowledge, viewer: Viewer) -> Self::View;

    /// [`Match::scene`] completes it, with a button for each move that it does not offer.
    fn scene(&self, view: &Self::View) -> Scene;

    /// The last move in slow motion: one of [`Scene::steps`] scenes, from 0.
    fn scene_during(&self, _view: &Self::View, _step: usize) -> Option<Scene> {
        None
    }

    /// The last move, or else the setup, as it is told to a person who follows the game.
    fn account(
        &self,
        (state, knowledge): (&Self::State, &Self::Knowledge),
        _last: Option<&LastMove<Self>>,
        viewer: Viewer,
    ) -> Account<Self::View> {
        let (view, events) = (self.view(state, knowledge, viewer), self.events(knowledge, viewer));
        let tells_secrets = self.facts().hidden_information;
        Account { moments: Vec::new(), outcome: Moment { view, events }, tells_secrets }
    }
}

pub struct Account<View> {
    /// What the outcome no longer shows, and people should see first.
    pub moments: Vec<Moment<View>>,
    pub outcome: Moment<View>,
    /// Whether the viewer may have learned anything hidden by it, or anyone was shown a secret.
    pub tells_secrets: bool,
}

/// A view, and what has happened since the one before it.
pub struct Moment<View> {
    pub view: View,
    pub events: Vec<Event>,
}

impl<G: Show, R: Deref<Target = G>> Match<R> {
    pub fn view(&self, viewer: Viewer) -> G::View {
        let knowledge = self.watch();
        self.game().view(self.state(), knowledge, viewer)
    }

    /// The engine's scene of this viewer's view, with whose move it is, the result and the log.
    /// Only the mover and the referee are offered moves, and they are offered all.
    pub fn scene(&self, viewer: Viewer) -> Scene {
        self.completed(&self.view(viewer), self.events(viewer), viewer)
    }

    /// `view` is of the present position.
    pub(crate) fn completed(&self, view: &G::View, events: Vec<Event>, viewer: Viewer) -> Scene {
        let mut scene = self.bare(view, events, viewer);
        match self.status() {
            Status::Playing(seat) => {
                scene.to_move = Some(seat);
                if viewer == Viewer::Seat(seat) || viewer == Viewer::Referee {
                    self.offer_the_rest(&mut scene);
                }
            }
            ended => scene.end(&self.verdict(ended)),
        }
        scene
    }

    pub(crate) fn bare(&self, view: &G::View, mut log: Vec<Event>, viewer: Viewer) -> Scene {
        log.retain(|it| it.kind != EventKind::Turn);
        Scene { viewer: seat_of(viewer), log, ..self.game().scene(view) }
    }

    /// [`Show::scene_during`], for this viewer.
    pub fn scene_during(&self, viewer: Viewer, step: usize) -> Option<Scene> {
        let scene = self.game().scene_during(&self.view(viewer), step)?;
        Some(Scene { viewer: seat_of(viewer), ..scene })
    }

    fn offer_the_rest(&self, scene: &mut Scene) {
        let offered: HashSet<_> = scene.handles().flat_map(|handle| &handle.moves).collect();
        let mut rest = self.game().named_moves(self.state());
        rest.retain(|legal| !offered.contains(&legal.name));
        scene.buttons.extend(rest.iter().map(|legal| Button::new(&legal.name, &legal.name)));
    }

    /// A fault's own message is left out, since it may name a secret.
    fn verdict(&self, ended: Status) -> String {
        let line = self.game().site(self.state()).line;
        let at = line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let Some(outcome) = self.game().outcome(self.state()) else {
            return format!("The rules faulted{at}: no result");
        };
        match ended {
            Status::Stuck => format!("Stuck{at}: {}", outcome.headline().to_lowercase()),
            _ => outcome.headline(),
        }
    }
}

fn seat_of(viewer: Viewer) -> Option<Seat> {
    match viewer {
        Viewer::Seat(seat) => Some(seat),
        Viewer::Spectator | Viewer::Referee => None,
    }
}
