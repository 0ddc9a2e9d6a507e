//! Many games that each take a step in one call.

use std::sync::Arc;

use ruleplay_core::{Encode, Move, Rng, Seat, Status, game_seed};

use crate::environment::Environment;
use crate::rewards::Rewards;
use crate::rows::Rows;
use crate::spec::Spec;

/// Game `n` of slot `s` is game `n * size + s` of the seed's run, whatever the other slots do.
pub struct Batch<G: Encode> {
    pub slots: Vec<Slot<G>>,
    pub run: Run,
    /// Of [`Batch::sample`].
    pub choices: Rng,
}

pub struct Slot<G: Encode> {
    pub env: Environment<G>,
    /// Of its game in the run.
    pub index: u64,
    /// The steps of this game that played no move. They count towards the cap.
    pub wasted: usize,
    /// Whether a step has told of this game's end.
    pub has_ended: bool,
    /// What its next step plays.
    chosen: Option<Move>,
}

#[derive(Clone, Copy)]
pub struct Run {
    pub seed: u64,
    pub size: u64,
    /// A game that is still going after so many decisions is cut short.
    pub cap: usize,
    pub rewards: Rewards,
    pub autoreset: Autoreset,
    /// Whether an action that is masked out only wastes a step.
    pub is_lenient: bool,
}

/// When a game that has ended gives way to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Autoreset {
    SameStep,
    NextStep,
    Never,
}

/// Consecutive slots with their rows: work that one thread can do apart from the rest.
pub struct Share<'a, G: Encode> {
    slots: &'a mut [Slot<G>],
    rows: Rows<'a>,
    run: Run,
}

/// What a step leaves besides its rows.
pub struct Stepped<G: Encode> {
    /// The first game that faulted.
    pub fault: Option<Box<Environment<G>>>,
    /// For each game that was cut short, what each seat saw last.
    pub last_observations: Vec<f32>,
}

pub struct IllegalAction {
    pub slot: usize,
    pub action: i64,
}

impl<G: Encode> Batch<G> {
    /// The run's size is at least 1.
    pub fn new(spec: &Arc<Spec<G>>, run: Run) -> Batch<G> {
        let start = |index| {
            let mut env = Environment::new(Arc::clone(spec), game_seed(run.seed, index));
            env.keep_watch();
            Slot { env, index, wasted: 0, has_ended: false, chosen: None }
        };
        Batch { slots: (0..run.size).map(start).collect(), run, choices: Rng::choices(run.seed) }
    }

    /// A legal action for each slot, each with the same chance.
    pub fn sample(&mut self, actions: &mut [i64]) {
        for (slot, action) in self.slots.iter().zip(actions) {
            let legal = slot.env.legal();
            let place = self.choices.below(legal.len().max(1) as u32);
            *action = legal.get(place as usize).map_or(0, |legal| legal.0.into());
        }
    }

    /// Notes each slot's action for [`Share::step`]. A game that cannot go on takes any.
    pub fn choose(&mut self, actions: &[i64]) -> Result<(), IllegalAction> {
        let count = self.slots[0].env.spec().action_count() as i64;
        for (at, (slot, &action)) in self.slots.iter_mut().zip(actions).enumerate() {
            slot.chosen = action.try_into().ok().and_then(|action| slot.env.move_of(action));
            let is_excused = || self.run.is_lenient && (0..count).contains(&action);
            if slot.chosen.is_none() && !slot.is_done(&self.run) && !is_excused() {
                return Err(IllegalAction { slot: at, action });
            }
        }
        Ok(())
    }

    /// All slots, in order, in at most `count` shares.
    pub fn shares<'a>(&'a mut self, mut rows: Rows<'a>, count: usize) -> Vec<Share<'a, G>> {
        let (run, length) = (self.run, self.slots.len().div_ceil(count));
        rows.scores.fill(f64::NAN);
        let share = |slots: &'a mut [Slot<G>]| Share { rows: rows.take(slots.len()), slots, run };
        self.slots.chunks_mut(length).map(share).collect()
    }
}

impl<G: Encode> Slot<G> {
    /// The slot's own games go on after this one.
    pub fn set(&mut self, mut env: Environment<G>) {
        env.keep_watch();
        (self.env, self.wasted, self.has_ended) = (env, 0, false);
    }

    #[inline]
    fn is_done(&self, run: &Run) -> bool {
        !matches!(self.env.status(), Status::Playing(_))
            || self.env.moves().len() + self.wasted >= run.cap
    }

    fn restart(&mut self, run: &Run) {
        (self.index, self.wasted, self.has_ended) = (self.index + run.size, 0, false);
        self.env.restart(game_seed(run.seed, self.index));
    }
}

impl<G: Encode> Share<'_, G> {
    /// Plays what was chosen, unless it `only_looks`. After each move and each start, `reply` may play up to so
    /// many more moves, and says whose view is to be shown.
    pub fn step(
        mut self,
        only_looks: bool,
        mut reply: impl FnMut(&mut Environment<G>, usize) -> Seat,
    ) -> Stepped<G> {
        let (run, mut stepped) = (self.run, Stepped { fault: None, last_observations: Vec::new() });
        let mut reply = |slot: &mut Slot<G>| {
            let left = run.cap.saturating_sub(slot.env.moves().len() + slot.wasted);
            reply(&mut slot.env, left)
        };
        for (row, slot) in self.slots.iter_mut().enumerate() {
            let is_new = !only_looks && slot.has_ended && run.autoreset == Autoreset::NextStep;
            match slot.chosen.take() {
                _ if is_new => slot.restart(&run),
                _ if only_looks || slot.is_done(&run) => {}
                Some(mv) => slot.env.apply(mv),
                None => slot.wasted += 1,
            }
            let mut seat = reply(slot);
            // A game that ends before anybody is asked still takes a step to tell of it.
            let is_told = run.autoreset == Autoreset::Never || !(only_looks || is_new);
            if is_told && slot.is_done(&run) {
                self.rows.show_end(row, &slot.env, run.rewards);
                stepped.note(slot);
                slot.has_ended = true;
                if run.autoreset == Autoreset::SameStep {
                    slot.restart(&run);
                    seat = reply(slot);
                }
            }
            // Now, while its state is in the cache.
            self.rows.show(row, &mut slot.env, seat);
        }
        stepped
    }
}

impl<G: Encode> Stepped<G> {
    fn note(&mut self, Slot { env, has_ended, .. }: &mut Slot<G>) {
        if env.status() == Status::Fault && !*has_ended {
            self.fault.get_or_insert_with(|| Box::new(env.clone()));
        } else if let Status::Playing(_) = env.status() {
            for seat in 0..env.game().facts().players {
                let start = self.last_observations.len();
                self.last_observations.resize(start + env.spec().observation_size(), 0.0);
                env.observe(seat, &mut self.last_observations[start..]);
            }
        }
    }
}
