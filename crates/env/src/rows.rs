//! The arrays that a batch's step fills.

use ruleplay_core::{Encode, MAX_SEATS, Seat, Status};

use crate::environment::Environment;
use crate::rewards::Rewards;

/// A row for each slot. They come filled with zeros.
pub struct Rows<'a> {
    /// These three are of the seat that is to move.
    pub observations: &'a mut [f32],
    pub masks: &'a mut [u8],
    pub movers: &'a mut [i64],
    /// The rest are of a game that has ended. Rewards and scores are by seat.
    pub rewards: &'a mut [f32],
    /// NaN where there is none.
    pub scores: &'a mut [f64],
    pub terminated: &'a mut [u8],
    pub truncated: &'a mut [u8],
}

impl<'a> Rows<'a> {
    /// Cuts off the first `count` rows.
    pub(crate) fn take(&mut self, count: usize) -> Rows<'a> {
        fn first<'a, T>(all: &mut &'a mut [T], (count, of): (usize, usize)) -> &'a mut [T] {
            all.split_off_mut(..all.len() / of * count).expect("there are so many rows")
        }
        let rows = (count, self.movers.len());
        Rows {
            observations: first(&mut self.observations, rows),
            masks: first(&mut self.masks, rows),
            movers: first(&mut self.movers, rows),
            rewards: first(&mut self.rewards, rows),
            scores: first(&mut self.scores, rows),
            terminated: first(&mut self.terminated, rows),
            truncated: first(&mut self.truncated, rows),
        }
    }

    #[inline]
    pub(crate) fn show<G: Encode>(&mut self, row: usize, env: &mut Environment<G>, seat: Seat) {
        let spec = env.spec();
        let (size, actions) = (spec.observation_size(), spec.action_count());
        self.movers[row] = seat as i64;
        if env.status() == Status::Playing(seat) {
            let mask = &mut self.masks[row * actions..][..actions];
            env.legal().iter().for_each(|legal| mask[legal.0 as usize] = 1);
        }
        env.observe(seat, &mut self.observations[row * size..][..size]);
    }

    /// A game that is still being played was cut short.
    pub(crate) fn show_end<G: Encode>(&mut self, row: usize, env: &Environment<G>, by: Rewards) {
        let (game, is_playing) = (env.game(), matches!(env.status(), Status::Playing(_)));
        (self.terminated[row], self.truncated[row]) = ((!is_playing).into(), is_playing.into());
        let (players, mut scores) = (game.facts().players, [0; MAX_SEATS]);
        by.write(game, env.state(), &mut self.rewards[row * players..][..players]);
        for seat in game.scores(env.state(), &mut scores).into_iter().flat_map(|it| it.seats.iter())
        {
            self.scores[row * players + seat] = scores[seat] as f64;
        }
    }
}
