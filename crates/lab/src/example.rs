//! One game, played again to name its moves.

use ruleplay_core::{Diagnostic, Game, Move, Rng, Site};
use ruleplay_search::seats::{Lineup, Table};

/// The one move that a game may take and not list.
const TIMEOUT: &str = "timeout";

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
    /// The first `length` decisions of the game that a lineup plays from `seed`. A bot that thinks
    /// by the clock, or is halted, may play another game, and even a shorter one.
    pub(crate) fn of_played_game<G: Game>(
        game: &G,
        lineup: &Lineup,
        seed: u64,
        length: u32,
    ) -> Example {
        let mut table = Table::new(game, lineup, seed);
        Example::replay(game, seed, length as usize, |_| {
            table.choose().inspect(|&mv| table.apply(mv))
        })
    }

    /// The game that these legal moves make.
    pub fn of_moves<G: Game>(game: &G, seed: u64, moves: &[Move]) -> Example {
        Example::replay(game, seed, moves.len(), |played| Some(moves[played]))
    }

    fn replay<G: Game>(
        game: &G,
        seed: u64,
        length: usize,
        mut choose: impl FnMut(usize) -> Option<Move>,
    ) -> Example {
        let mut chance = Rng::chance(seed);
        let mut state = game.start(&mut chance);
        let mut moves = Vec::new();
        for mv in (0..length).map_while(&mut choose) {
            let named = game.named_moves(&state).into_iter().find(|named| named.mv == mv);
            moves.push(named.map_or_else(|| TIMEOUT.to_owned(), |named| named.name));
            game.apply(&mut state, mv, &mut chance);
        }
        Example { seed, moves, site: game.site(&state), explanation: game.explain(&state) }
    }
}
