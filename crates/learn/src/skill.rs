//! What training leaves behind.

use std::collections::BTreeMap;

use ruleplay_core::{Key, Rng};

use crate::network::Network;
use crate::utility::Utility;

/// The least temperature of play.
pub(crate) const FIRMEST: f32 = 0.04;

/// All that was learned of one game.
#[derive(Clone, Debug, PartialEq)]
pub struct Skill {
    pub(crate) actor: Network,
    pub(crate) critic: Network,
    pub(crate) utility: Utility,
    pub(crate) stakes: f32,
    /// The decisions of a usual game.
    pub(crate) length: f32,
    /// The temperature of play.
    pub(crate) looseness: f32,
    /// Whether a search should also play its positions out at random.
    pub heeds_playouts: bool,
    /// By question whose moves draw on chance: how far one look ahead is to be trusted over the actor.
    pub(crate) trust: BTreeMap<Key, f32>,
}

impl Skill {
    pub(crate) fn blank(utility: Utility, length: u32, rng: &mut Rng) -> Skill {
        let (actor, critic) = (Network::new(1, rng), Network::new(utility.usual.len(), rng));
        Skill {
            actor,
            critic,
            utility,
            stakes: 0.1,
            length: length as f32,
            looseness: FIRMEST,
            heeds_playouts: false,
            trust: BTreeMap::new(),
        }
    }

    pub fn players(&self) -> usize {
        self.utility.usual.len()
    }

    /// How far a move's value usually is from that of its rivals. The actor rates in this unit.
    pub fn stakes(&self) -> f32 {
        self.stakes
    }

    /// Whether its games have become much longer or shorter, or have many new things in them.
    pub(crate) fn is_far_from(&self, earlier: &Skill) -> bool {
        let [features, known] =
            [self, earlier].map(|it| it.actor.slots.len() + it.critic.slots.len());
        !(0.7..1.45).contains(&(self.length / earlier.length)) || features > known + known / 8 + 40
    }

    /// How loosely it plays after so many moves, in the same unit. Near ties are left to chance, for
    /// variety, and more so in a game that drags on, which may be going round in circles.
    pub fn temperature(&self, played: usize) -> f32 {
        self.looseness + (played as f32 / self.length.max(20.0) - 2.0).clamp(0.0, 8.0) / 4.0
    }
}
