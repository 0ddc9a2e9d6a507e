//! Learns any game by playing it against itself.
//!
//! A *critic* sees a whole position and learns what it is worth to each seat, by TD(λ). An *actor*
//! sees only what the mover knows, and learns what the critic makes of the position after each
//! move. Without secrets, the critic also has a say in play.
//!
//! Internal: only the `ruleplay` crate is a stable API.

mod bytes;
mod episode;
mod gradient;
mod lesson;
mod mind;
mod network;
mod notes;
mod pace;
mod row;
mod self_play;
mod skill;
mod survey;
mod training;
mod trial;
mod utility;

pub use mind::{Mind, draw, soften};
pub use pace::decision_cost;
pub use skill::Skill;
pub use training::{Course, Training, USUAL_STEPS, train};
pub use utility::{Payoff, each_payoff};
