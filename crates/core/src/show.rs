//! A game as one viewer is shown it.

use std::collections::HashSet;
use std::ops::Deref;

use crate::scene::{Button, Scene};
use crate::{EventKind, Match, Notation, Seat, Status, Viewer, Watch};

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
}

impl<G: Show, R: Deref<Target = G>> Match<R> {
    pub fn view(&self, viewer: Viewer) -> G::View {
        let knowledge = self.watch();
        self.game().view(self.state(), knowledge, viewer)
    }

    /// The engine's scene of this viewer's view, with whose move it is, the result and the log.
    /// Only the mover and the referee are offered moves, and they are offered all.
    pub fn scene(&self, viewer: Viewer) -> Scene {
        let game = self.game();
        let mut scene = game.scene(&self.view(viewer));
        scene.viewer = seat_of(viewer);
        let events = self.events(viewer).into_iter();
        scene.log = events.filter(|it| it.kind != EventKind::Turn).collect();
        match self.status() {
            Status::Playing(seat) => {
                scene.to_move = Some(seat);
                if viewer == Viewer::Seat(seat) || viewer == Viewer::Referee {
                    self.offer_the_rest(&mut scene);
                }
            }
            ended => scene.result = Some(self.result(ended)),
        }
        scene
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
    fn result(&self, ended: Status) -> String {
        let line = self.game().site(self.state()).line;
        let at = line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let Some(outcome) = self.game().outcome(self.state()) else {
            return format!("The rules faulted{at}: no result");
        };
        let mut verdict = outcome.verdict();
        if outcome.places.len() == 1 {
            verdict =
                verdict.replace("player 1 wins", "you win").replace("player 1 loses", "you lose");
        }
        let scores = outcome.scores.iter().flatten();
        let scores: Vec<_> = scores.map(|it| it.map_or("–".into(), |it| it.to_string())).collect();
        if !scores.is_empty() {
            verdict += &format!(" ({})", scores.join(" : "));
        }
        match ended {
            Status::Stuck => format!("Stuck{at}: {verdict}"),
            _ => verdict[..1].to_uppercase() + &verdict[1..],
        }
    }
}

fn seat_of(viewer: Viewer) -> Option<Seat> {
    match viewer {
        Viewer::Seat(seat) => Some(seat),
        Viewer::Spectator | Viewer::Referee => None,
    }
}
