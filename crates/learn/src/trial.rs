//! Whether a skill plays better than chance.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use rayon::prelude::*;
use ruleplay_core::{Guess, Rng, SeatSet, Sharing, game_seed};

use crate::episode::Episode;
use crate::mind::Mind;
use crate::skill::Skill;
use crate::survey::Survey;

/// The games of a round, which are shared out in parts of this many.
const ROUND: u64 = 32;
const PART: u64 = 8;
const MOST_GAMES: u64 = 8_192;
/// By how many standard errors it must do better. The test is made after every doubling of the games.
const SURE: f64 = 3.5;

/// Plays each deal twice, with the skill in a seat among random ones and without, until the skill
/// has shown that it does better or so many nanoseconds are spent. A team plays all by the skill.
pub fn beats_chance<G: Guess>(
    game: &G,
    skill: &Skill,
    survey: &Survey,
    (seed, budget): (u64, u64),
    stop: &AtomicBool,
) -> bool {
    let seats: Vec<_> = survey.choosers.iter().collect();
    let gains = |part: u64| {
        let (mut mind, mut values, mut moves) =
            (Mind::default(), vec![0.0; skill.players()], Vec::new());
        let mut decisions = 0;
        let gain = |index: u64| {
            let (seat, seed) = (seats[index as usize % seats.len()], game_seed(seed, index));
            let team = if game.sharing() == Sharing::Always {
                survey.choosers
            } else {
                SeatSet::only(seat)
            };
            let [with, without] = [team, SeatSet::default()].map(|skilled| {
                let (mut episode, mut rng) =
                    (Episode::new(game, Rng::chance(seed)), Rng::choices(seed));
                while let Some(mover) = episode.mover(game).filter(|_| !stop.load(Relaxed)) {
                    game.seen_moves(&episode.state, &mut moves);
                    let mut place = rng.below(moves.len() as u32) as usize;
                    if skilled.contains(mover) && moves.len() > 1 {
                        let (position, length) =
                            ((&episode.state, episode.knowledge.as_ref()), episode.length as usize);
                        place = mind.choose(
                            (game, skill),
                            position,
                            (&moves, skill.temperature(length)),
                            &mut rng,
                        );
                    }
                    episode.apply(game, moves[place]);
                }
                decisions += u64::from(episode.length);
                skill.utility.write(game, &episode.state, &mut values);
                f64::from(values[seat])
            });
            with - without
        };
        let gains: Vec<_> = (part * PART..(part + 1) * PART).map(gain).collect();
        (gains, (decisions + mind.work[1]) * survey.decision + mind.cost())
    };
    let (mut all, mut spent) = (Vec::new(), 0);
    while !seats.is_empty() && (all.len() as u64) < MOST_GAMES && 2 * spent <= budget {
        let played = all.len() as u64;
        for (more, cost) in (played / PART..(2 * played).max(ROUND) / PART)
            .into_par_iter()
            .map(gains)
            .collect::<Vec<_>>()
        {
            all.extend(more);
            spent += cost;
        }
        let count = all.len() as f64;
        let mean = all.iter().sum::<f64>() / count;
        let variance = all.iter().map(|gain| (gain - mean).powi(2)).sum::<f64>() / (count - 1.0);
        if mean > SURE * (variance / count).sqrt() {
            return true;
        }
    }
    false
}
