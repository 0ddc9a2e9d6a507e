//! Many games that each take a step in one call, and start afresh when they end.

use std::sync::Arc;

use ruleplay_core::{Encode, Move, Rng, Status, game_seed};

use crate::{Environment, Spec};

/// Game `n` of slot `s` is game `n * size + s` of the seed's run, whatever the other slots do.
pub struct Batch<G: Encode> {
    slots: Vec<Slot<G>>,
    run: Run,
    choices: Rng,
}

struct Slot<G: Encode> {
    env: Environment<G>,
    /// Of its game in the run.
    index: u64,
    /// What its next step plays.
    chosen: Option<Move>,
}

#[derive(Clone, Copy)]
struct Run {
    seed: u64,
    size: u64,
    cap: usize,
}

/// What a step tells, with a row for each slot. The rows come filled with zeros.
pub struct Rows<'a> {
    /// These three are of the seat that is to move.
    pub observations: &'a mut [f32],
    pub masks: &'a mut [u8],
    pub movers: &'a mut [i64],
    /// These three are of a game that the step ended. Rewards are by seat.
    pub rewards: &'a mut [f32],
    pub terminated: &'a mut [u8],
    pub truncated: &'a mut [u8],
}

/// Consecutive slots with their rows: work that one thread can do apart from the rest.
pub struct Share<'a, G: Encode> {
    slots: &'a mut [Slot<G>],
    rows: Rows<'a>,
    run: Run,
}

pub struct IllegalAction {
    pub slot: usize,
    pub action: i64,
}

impl<G: Encode> Batch<G> {
    /// `size` is at least 1. A game that is still going after `cap` decisions is cut short.
    pub fn new(spec: &Arc<Spec<G>>, size: usize, seed: u64, cap: usize) -> Batch<G> {
        let run = Run { seed, size: size as u64, cap };
        let start = |index| {
            let mut env = Environment::new(Arc::clone(spec), game_seed(seed, index));
            env.keep_watch();
            Slot { env, index, chosen: None }
        };
        Batch { slots: (0..run.size).map(start).collect(), run, choices: Rng::choices(seed) }
    }

    pub fn size(&self) -> usize {
        self.slots.len()
    }

    pub fn env(&self, slot: usize) -> &Environment<G> {
        &self.slots[slot].env
    }

    /// A legal action for each slot, each with the same chance.
    pub fn sample(&mut self, actions: &mut [i64]) {
        for (slot, action) in self.slots.iter().zip(actions) {
            let legal = slot.env.legal();
            let place = self.choices.below(legal.len().max(1) as u32);
            *action = legal.get(place as usize).map_or(0, |legal| legal.0.into());
        }
    }

    /// Notes each slot's action for [`Share::step`]. A game that ended before its first decision
    /// takes any.
    pub fn choose(&mut self, actions: &[i64]) -> Result<(), IllegalAction> {
        for (at, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            slot.chosen = action.try_into().ok().and_then(|action| slot.env.move_of(action));
            if slot.chosen.is_none() && !slot.env.legal().is_empty() {
                return Err(IllegalAction { slot: at, action });
            }
        }
        Ok(())
    }

    /// All slots, in order, in at most `count` shares.
    pub fn shares<'a>(&'a mut self, mut rows: Rows<'a>, count: usize) -> Vec<Share<'a, G>> {
        let (run, length) = (self.run, self.slots.len().div_ceil(count));
        let share = |slots: &'a mut [Slot<G>]| Share { rows: rows.take(slots.len()), slots, run };
        self.slots.chunks_mut(length).map(share).collect()
    }
}

impl<G: Encode> Share<'_, G> {
    /// Plays what was chosen, and returns the first game that faulted. Its slot starts another.
    pub fn step(mut self) -> Option<Box<Environment<G>>> {
        let mut fault = None;
        for (row, Slot { env, index, chosen }) in self.slots.iter_mut().enumerate() {
            chosen.take().into_iter().for_each(|mv| env.apply(mv));
            let is_playing = matches!(env.status(), Status::Playing(_));
            if !is_playing || env.moves().len() >= self.run.cap {
                if env.status() == Status::Fault {
                    fault.get_or_insert_with(|| Box::new(env.clone()));
                }
                let rewards = &mut self.rows.rewards[row * env.game().facts().players..];
                rewards.iter_mut().zip(env.rewards()).for_each(|(to, from)| *to = from);
                self.rows.terminated[row] = (!is_playing).into();
                self.rows.truncated[row] = is_playing.into();
                *index += self.run.size;
                env.restart(game_seed(self.run.seed, *index));
            }
            // Now, while its state is in the cache.
            self.rows.show(row, env);
        }
        fault
    }

    /// Fills the rows, and plays nothing.
    pub fn show(mut self) {
        for (row, slot) in self.slots.iter_mut().enumerate() {
            self.rows.show(row, &mut slot.env);
        }
    }
}

impl<'a> Rows<'a> {
    /// Cuts off the first `count` rows.
    fn take(&mut self, count: usize) -> Rows<'a> {
        fn first<'a, T>(all: &mut &'a mut [T], (count, of): (usize, usize)) -> &'a mut [T] {
            all.split_off_mut(..all.len() / of * count).expect("there are so many rows")
        }
        let rows = (count, self.movers.len());
        Rows {
            observations: first(&mut self.observations, rows),
            masks: first(&mut self.masks, rows),
            movers: first(&mut self.movers, rows),
            rewards: first(&mut self.rewards, rows),
            terminated: first(&mut self.terminated, rows),
            truncated: first(&mut self.truncated, rows),
        }
    }

    #[inline]
    fn show<G: Encode>(&mut self, row: usize, env: &mut Environment<G>) {
        let spec = env.spec();
        let (size, actions) = (spec.observation_size(), spec.action_count());
        let mover = if let Status::Playing(seat) = env.status() { seat } else { 0 };
        self.movers[row] = mover as i64;
        let mask = &mut self.masks[row * actions..][..actions];
        env.legal().iter().for_each(|legal| mask[legal.0 as usize] = 1);
        env.observe(mover, &mut self.observations[row * size..][..size]);
    }
}
