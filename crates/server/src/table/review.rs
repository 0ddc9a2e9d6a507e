//! A table's earlier positions.

use ruleplay_core::{Story, Viewer};
use serde_json::json;

use super::{Table, VisitorId};
use crate::protocol::{Answer, BeatState, Code};

impl Table {
    /// As this visitor saw it, or with every secret once the game has ended.
    pub fn review(&self, visitor: VisitorId, moves_played: usize, step: Option<usize>) -> Answer {
        let visitor = self.visitor(visitor)?;
        let viewer = if self.has_ended() { Viewer::Referee } else { visitor.viewer };
        let mut before = None;
        let play = self.book.replay(
            self.saved.seed,
            self.first_moves(moves_played)?,
            |played, play| {
                if step == Some(0) && played + 1 == moves_played {
                    before = Some(play.scene(viewer));
                }
            },
        )?;
        let Some(step) = step else {
            let mut story = play.story(viewer);
            self.turn_to(visitor, &mut story);
            let Story { beats, outcome } = story;
            return Ok(
                json!({ "scene": outcome.scene, "beats": Vec::from_iter(beats.iter().map(BeatState::from)) }),
            );
        };
        let missing = || Code::NotFound.because(format!("move {moves_played} has no step {step}"));
        let mut scene = play.scene_during(viewer, step).ok_or_else(missing)?;
        let before = before.or_else(|| play.scene_during(viewer, step.checked_sub(1)?));
        before.iter().for_each(|before| scene.mark_changes(before));
        Ok(json!({ "scene": scene }))
    }
}
