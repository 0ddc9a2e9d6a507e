//! One game, played again to name its moves.

use ruleplay_core::{Diagnostic, Game, Move, Rng, Site, random_move};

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
    /// The first `length` decisions of the game that random seats play from `seed`.
    pub(crate) fn of_random_game<G: Game>(game: &G, seed: u64, length: u32) -> Example {
        let (mut choices, mut scratch) = (Rng::choices(seed), Vec::new());
        Example::replay(game, seed, length as usize, |state, _| {
            random_move(game, state, &mut choices, &mut scratch)
        })
    }

    pub(crate) fn of_moves<G: Game>(game: &G, seed: u64, moves: &[Move]) -> Example {
        Example::replay(game, seed, moves.len(), |_, played| moves[played])
    }

    fn replay<G: Game>(
        game: &G,
        seed: u64,
        length: usize,
        mut choose: impl FnMut(&G::State, usize) -> Move,
    ) -> Example {
        let mut chance = Rng::chance(seed);
        let mut state = game.start(&mut chance);
        let mut moves = Vec::new();
        for played in 0..length {
            let mv = choose(&state, played);
            let named = game.named_moves(&state).into_iter().find(|named| named.mv == mv);
            moves.push(named.expect("every legal move has a name").name);
            game.apply(&mut state, mv, &mut chance);
        }
        Example { seed, moves, site: game.site(&state), explanation: game.explain(&state) }
    }
}
