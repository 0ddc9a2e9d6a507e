//! Completes an engine's scene with what is the same in every game.

use std::collections::HashSet;
use std::ops::Deref;

use super::{Button, Scene};
use crate::{EventKind, Game, Seat, Session, Status, Viewer};

impl<G: Game, R: Deref<Target = G>> Session<R> {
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

    /// [`Game::scene_during`], for this viewer.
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
