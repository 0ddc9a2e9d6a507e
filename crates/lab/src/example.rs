//! One game, played again to name its moves.

use ruleplay_core::{Diagnostic, Inspect, Match, Move, Notation, Site, Watch};

/// All that is needed to repeat a game and to say where it ended.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Example {
    /// The seed of the game's own chance.
    pub seed: u64,
    pub moves: Vec<String>,
    pub site: Site,
    pub explanation: Option<Diagnostic>,
}

impl Example {
    /// The game that these legal moves make.
    pub fn of_moves<G: Inspect + Notation + Watch>(game: &G, seed: u64, moves: &[Move]) -> Example {
        let mut play = Match::new(game, seed);
        let names = play.name_line(moves);
        moves.iter().for_each(|&mv| play.apply(mv));
        let (site, explanation) = (game.site(play.state()), game.explain(play.state()));
        Example { seed, moves: names, site, explanation }
    }
}
