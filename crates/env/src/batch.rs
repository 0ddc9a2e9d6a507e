//! Many games that each take a step in one call, and start afresh when they end.

use std::sync::Arc;

use ruleplay_core::{Encode, Move, Rng, Status, game_seed};

use crate::{Environment, Episode};

/// Game `n` of slot `s` is game `n * size + s` of the seed's run, whatever the other slots do.
pub struct Batch<G: Encode> {
    episodes: Vec<Episode<G>>,
    /// By slot: the index of its game in the run.
    indices: Vec<u64>,
    seed: u64,
    cap: usize,
    choices: Rng,
    moves: Vec<Option<Move>>,
}

/// What each slot's mover is shown. The rows come filled with zeros.
pub struct Sights<'a> {
    pub observations: &'a mut [f32],
    pub masks: &'a mut [u8],
    pub movers: &'a mut [i64],
}

/// How each slot's game ended, if it did. The rows come filled with zeros.
pub struct Endings<'a> {
    /// By slot, then by seat.
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [u8],
    pub truncated: &'a mut [u8],
}

pub enum Refusal<G: Encode> {
    /// No slot has moved.
    Illegal { slot: usize, action: i64 },
    /// Every slot has moved, and this game's has started another.
    Fault(Box<Episode<G>>),
}

impl<G: Encode> Batch<G> {
    /// A game that is still going after `cap` decisions is cut short.
    pub fn new(environment: &Arc<Environment<G>>, size: usize, seed: u64, cap: usize) -> Batch<G> {
        let indices: Vec<_> = (0..size as u64).collect();
        let start = |&index: &u64| Episode::new(Arc::clone(environment), game_seed(seed, index));
        let episodes = indices.iter().map(start).collect();
        Batch { episodes, indices, seed, cap, choices: Rng::choices(seed), moves: Vec::new() }
    }

    pub fn episodes(&self) -> &[Episode<G>] {
        &self.episodes
    }

    /// A legal action for each slot, each with the same chance.
    pub fn sample(&mut self, actions: &mut [i64]) {
        for (episode, action) in self.episodes.iter().zip(actions) {
            let legal = episode.legal();
            let place = self.choices.below(legal.len().max(1) as u32);
            *action = legal.get(place as usize).map_or(0, |legal| legal.0.into());
        }
    }

    /// Takes an action for each slot. A game that ended before its first decision takes any.
    pub fn step(
        &mut self,
        actions: &[i64],
        endings: Endings,
        mut sights: Sights,
    ) -> Result<(), Refusal<G>> {
        self.moves.clear();
        for (slot, (episode, &action)) in self.episodes.iter().zip(actions).enumerate() {
            let mv = action.try_into().ok().and_then(|action| episode.move_of(action));
            if mv.is_none() && !episode.legal().is_empty() {
                return Err(Refusal::Illegal { slot, action });
            }
            self.moves.push(mv);
        }
        let (size, mut fault) = (self.episodes.len(), None);
        for (slot, episode) in self.episodes.iter_mut().enumerate() {
            self.moves[slot].into_iter().for_each(|mv| episode.play(mv));
            let is_playing = matches!(episode.status(), Status::Playing(_));
            if !is_playing || episode.history().len() >= self.cap {
                if episode.status() == Status::Fault {
                    fault.get_or_insert_with(|| Box::new(episode.clone()));
                }
                let rewards = &mut endings.rewards[slot * episode.game().facts().players..];
                rewards.iter_mut().zip(episode.rewards()).for_each(|(to, from)| *to = from);
                endings.terminated[slot] = (!is_playing).into();
                endings.truncated[slot] = is_playing.into();
                self.indices[slot] += size as u64;
                episode.restart(game_seed(self.seed, self.indices[slot]));
            }
            // Now, while its state is in the cache.
            sights.show(slot, episode);
        }
        fault.map_or(Ok(()), |episode| Err(Refusal::Fault(episode)))
    }

    pub fn show(&mut self, mut sights: Sights) {
        self.episodes.iter_mut().enumerate().for_each(|(slot, it)| sights.show(slot, it));
    }
}

impl Sights<'_> {
    #[inline]
    fn show<G: Encode>(&mut self, slot: usize, episode: &mut Episode<G>) {
        let environment = episode.environment();
        let (size, actions) = (environment.observation_size(), environment.action_count());
        let mover = if let Status::Playing(seat) = episode.status() { seat } else { 0 };
        self.movers[slot] = mover as i64;
        let mask = &mut self.masks[slot * actions..][..actions];
        episode.legal().iter().for_each(|legal| mask[legal.0 as usize] = 1);
        episode.observe(mover, &mut self.observations[slot * size..][..size]);
    }
}
