//! A whole game as a GIF.

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::time::Duration;

use ruleplay_core::scene::Scene;
use ruleplay_core::{Seed, Story, Viewer};
use ruleplay_draw::{Animation, Artist, Frame};
use ruleplay_search::{AnyMatch, Ruling};

use crate::Watcher;

const OPENING_STAY: Duration = Duration::from_secs(1);
const CLOSING_STAY: Duration = Duration::from_secs(3);
/// The pace at which a beat stays as long as it does at a table.
const SLOWEST_PACE: Duration = Duration::from_millis(700);
/// Viewers slow a shorter frame down.
const SHORTEST_STAY: Duration = Duration::from_millis(20);

#[derive(Clone, Copy)]
pub struct FilmOptions {
    pub viewer: Viewer,
    /// Pixels to each unit; by default 2 in a PNG and 1 in a GIF.
    pub scale: Option<f32>,
    /// How long a move stays; by default, by how many there are.
    pub pace: Option<Duration>,
    /// Whether each part of a move has a frame too.
    pub in_steps: bool,
}

impl Default for FilmOptions {
    fn default() -> FilmOptions {
        FilmOptions { viewer: Viewer::Spectator, scale: None, pace: None, in_steps: false }
    }
}

/// The game is played to measure it and again to draw it, so that no frame has to be kept.
pub struct Film<'a> {
    /// Has the game, in any position.
    pub play: &'a mut dyn AnyMatch,
    pub seed: Seed,
    pub moves: &'a [String],
    pub options: FilmOptions,
    /// By seat, as far as they are known.
    pub names: &'a [String],
    /// What stands in for the rules' own result.
    pub ruling: Option<&'a Ruling>,
}

pub fn caption(played: usize) -> String {
    if played == 0 { "Start".to_owned() } else { format!("Move {played}") }
}

impl<'a> Film<'a> {
    pub fn new(
        play: &'a mut dyn AnyMatch,
        seed: Seed,
        moves: &'a [String],
        options: FilmOptions,
    ) -> Self {
        Film { play, seed, moves, options, names: &[], ruling: None }
    }

    /// The last position, with all that the last move did.
    pub fn still(&mut self) -> Scene {
        self.play.replay(self.seed, self.moves, &mut |_, _| {}).expect("these moves were played");
        let mut scene = self.play.story(self.options.viewer).into_still();
        scene.face_viewer();
        scene.name_players(self.names);
        scene
    }

    /// Returns the number of frames.
    pub fn measure(&mut self, artist: &mut Artist) -> u64 {
        // A late frame can change the width, at which an early one wraps in another way.
        loop {
            let (before, mut total) = (artist.room_given(), 0);
            let _: ControlFlow<()> = self.each_frame(|frame, _| {
                artist.make_room(frame);
                total += 1;
                ControlFlow::Continue(())
            });
            if artist.room_given() <= before {
                return total;
            }
        }
    }

    /// After [`Film::measure`]. Returns the size, and the frames drawn before `watcher` stopped it.
    pub fn animate(
        &mut self,
        artist: &mut Artist,
        output: &mut dyn Write,
        watcher: &mut dyn Watcher,
    ) -> io::Result<((u32, u32), u64)> {
        let (mut animation, scale) = (Animation::new(output), self.options.scale.unwrap_or(1.0));
        let mut drawn = 0;
        let ended = self.each_frame(|frame, stay| {
            let added = artist.image(frame, scale).and_then(|image| animation.add(image, stay));
            drawn += 1;
            watcher.progress(drawn);
            match added.is_err() || watcher.wants_to_stop() {
                true => ControlFlow::Break(added),
                false => ControlFlow::Continue(()),
            }
        });
        ended.break_value().transpose()?;
        Ok((animation.finish()?, drawn))
    }

    /// The start, each move, and the closing frame, each with how long it stays.
    fn each_frame<T>(
        &mut self,
        mut show: impl FnMut(Frame, Duration) -> ControlFlow<T>,
    ) -> ControlFlow<T> {
        let Film { play, seed, moves, options, names, ruling } = self;
        let usual = Duration::from_secs(20) / moves.len().max(1) as u32;
        let usual = usual.clamp(Duration::from_millis(200), SLOWEST_PACE);
        let pace = options.pace.unwrap_or(usual).max(SHORTEST_STAY);
        let paced =
            |stay: Duration| pace.max(stay.mul_f32(pace.div_duration_f32(SLOWEST_PACE).min(1.0)));
        let mut show = |scene: &Scene, played, closing, stay| {
            let mut scene = scene.clone();
            scene.face_viewer();
            scene.name_players(names);
            show(Frame { scene: &scene, caption: &caption(played), closing }, stay)
        };
        let (mut shown, mut flow) = (Scene::default(), ControlFlow::Continue(()));
        let mut show_move = |played, play: &dyn AnyMatch| {
            let Story { beats, outcome } = play.story(options.viewer);
            let steps = (0..outcome.scene.steps).take_while(|_| options.in_steps && played > 0);
            for mut step in steps.map_while(|step| play.scene_during(options.viewer, step)) {
                step.mark_changes(&shown);
                show(&step, played, false, (pace / 4).max(SHORTEST_STAY))?;
                shown = step;
            }
            beats.iter().try_for_each(|beat| show(&beat.scene, played, false, paced(beat.stay)))?;
            shown = outcome.scene;
            show(
                &shown,
                played,
                false,
                if played > 0 { paced(outcome.stay) } else { pace.max(OPENING_STAY) },
            )
        };
        let replayed = play.replay(*seed, moves, &mut |played, play| {
            if flow.is_continue() {
                flow = show_move(played, play);
            }
        });
        replayed.expect("these moves were played");
        flow?;
        ruling.iter().for_each(|ruling| ruling.announce(&mut shown));
        show(&shown, moves.len(), true, CLOSING_STAY)
    }
}
