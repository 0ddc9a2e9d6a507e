//! The scenes of real games, and what is drawn from them.

mod laws;
mod layouts;
mod stories;
mod things;

use ruleplay_catalog::{Engine, Format, Input, Messages, Opened, Options, with_game};
use ruleplay_core::scene::Scene;
use ruleplay_core::{Match, Notation, Viewer};
use ruleplay_draw::terminal::{self, Sheet, View};
use ruleplay_draw::{Artist, Frame};

fn open(input: &Input, players: Option<usize>) -> Opened {
    let options = Options { players, engine: Some(Engine::Interpreter), ..Options::default() };
    let mut messages = Messages::default();
    input.open(&options, &mut messages).unwrap_or_else(|| panic!("{messages:?}"))
}

fn bundled(name: &str) -> Input {
    ruleplay_catalog::find(name.as_ref(), &mut Messages::default()).unwrap()
}

fn bgl(rules: &str) -> Input {
    Input::new(Format::Bgl, "rules.bgl", rules)
}

/// The scene at the start and after each move, with the seed 1.
fn scenes(input: &Input, moves: &str, viewer: Viewer) -> Vec<Scene> {
    with_game!(&open(input, None).game, game => {
        let mut play = Match::new(game, 1);
        let mut scenes = vec![play.scene(viewer)];
        for name in game.split_moves(moves) {
            play.apply_named([name]).unwrap();
            scenes.push(play.scene(viewer));
        }
        scenes
    })
}

fn first_scene(rules: &str) -> Scene {
    scenes(&bgl(rules), "", Viewer::Referee).remove(0)
}

fn frame(scene: &Scene) -> Frame<'_> {
    Frame { scene, caption: "", closing: false }
}

fn svg(scene: &Scene) -> String {
    Artist::default().svg(frame(scene)).text
}

/// In the room that a screen of 80 by 24 leaves.
fn cells(scene: &Scene) -> Sheet {
    terminal::draw(scene, View { width: 78, height: 18, colour: false, cursor: None, zoom: 0 })
}
