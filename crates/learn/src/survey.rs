//! A first look at a game, from random play.

use ruleplay_core::{Guess, MAX_SEATS, Profile, Rng, SeatSet, Site, random_move};

use crate::episode::Episode;
use crate::utility::Endings;

const MOST_GAMES: u32 = 500;
/// The cost of one decision in so many is measured.
const MEASURED: u64 = 8;

pub struct Survey {
    pub endings: Endings,
    /// The mean decisions of a game.
    pub length: u32,
    /// About the nanoseconds of one.
    pub decision: u64,
    /// The seats that had a choice.
    pub choosers: SeatSet,
    /// The nanoseconds that it takes to tell the scores before the end, if they always could be.
    pub running_scores: Option<u64>,
    /// Whether games end in a loop without decisions, each of which takes as long as thousands.
    pub loops: bool,
}

impl Survey {
    /// It stops once it has taken about so many nanoseconds.
    pub fn of<G: Guess + Profile>(game: &G, budget: u64, rng: &mut Rng) -> Survey {
        let (mut episode, mut moves) = (Episode::new(game, rng.fork()), Vec::new());
        let mut running = Some(0);
        let (mut endings, mut choosers) = (Endings::default(), SeatSet::default());
        let (mut games, mut decisions, mut spent, mut loops) = (0, 0_u64, 0, 0);
        while games < MOST_GAMES && (games == 0 || spent < budget) && loops < 3 {
            while let Some(seat) = episode.mover(game).filter(|_| spent < 20 * budget) {
                let mv = random_move(game, &episode.state, rng, &mut moves);
                choosers.0 |= if moves.len() > 1 { SeatSet::only(seat).0 } else { 0 };
                if decisions.is_multiple_of(MEASURED) {
                    spent += MEASURED * episode.cost_of(game, mv).iter().sum::<u64>();
                    let steps =
                        game.running_scores(&mut episode.state, &mut [0; MAX_SEATS]).map(|it| it.1);
                    running = running.zip(steps).map(|(most, steps)| steps.max(most));
                }
                episode.apply(game, mv);
                decisions += 1;
            }
            endings.add(game, &episode.state);
            loops += u32::from(game.site(&episode.state).reason == Site::ENDLESS_LOOP);
            episode.restart(game);
            games += 1;
        }
        let (length, decision) = ((decisions / u64::from(games)) as u32, spent / decisions.max(1));
        Survey {
            endings,
            length: length.max(1),
            decision,
            choosers,
            running_scores: running.map(|steps| 50 + 15 * steps),
            loops: loops == 3,
        }
    }
}
