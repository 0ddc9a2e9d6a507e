//! A position, with what each seat knows of it as one number.

use ruleplay_core::{Guess, Move, Rng, Seat, Status};
use xxhash_rust::xxh3::xxh3_128;

/// Equal just when a seat cannot tell two positions apart. It means nothing in another run.
pub(super) type InfoKey = u128;

pub(super) struct Position<G: Guess> {
    pub state: G::State,
    pub knowledge: Option<G::Knowledge>,
    /// By seat, with secrets: all that it has seen and chosen.
    pub recalls: [InfoKey; 2],
}

/// A seat's recall after one more step, in which it may have made the move in this place.
pub(super) fn extended<G: Guess>(
    game: &G,
    position: (&G::State, &G::Knowledge),
    (seat, recall): (Seat, InfoKey),
    place: Option<usize>,
) -> InfoKey {
    let mut bytes = Vec::with_capacity(256);
    bytes.extend(recall.to_le_bytes());
    bytes.extend(place.unwrap_or(usize::MAX).to_le_bytes());
    game.add_seen(position, seat, &mut bytes);
    xxh3_128(&bytes)
}

/// Of a game without secrets that is being played.
pub(super) fn open_key<G: Guess>(game: &G, state: &G::State) -> InfoKey {
    let mut bytes = Vec::with_capacity(128);
    game.seen_key(state, &mut bytes);
    xxh3_128(&bytes)
}

impl<G: Guess> Position<G> {
    /// The setup, or else the move with this place and number after a position.
    pub fn reach(
        game: &G,
        from: Option<(&Position<G>, usize, Move)>,
        chance: &mut Rng,
    ) -> Position<G> {
        let (state, knowledge) = match from {
            None if game.facts().hidden_information => {
                let (state, knowledge) = game.start_watched(chance);
                (state, Some(knowledge))
            }
            None => (game.start(chance), None),
            Some((before, _, mv)) => {
                let (mut state, mut knowledge) = (before.state.clone(), before.knowledge.clone());
                match &mut knowledge {
                    Some(knowledge) => game.apply_watched(&mut state, knowledge, mv, chance),
                    None => game.apply(&mut state, mv, chance),
                }
                (state, knowledge)
            }
        };
        let mut recalls = from.map_or([0, 1], |it| it.0.recalls);
        if let (Some(knowledge), Status::Playing(_), None) =
            (&knowledge, game.status(&state), chance.pending())
        {
            for (seat, recall) in recalls.iter_mut().enumerate().take(game.facts().players) {
                let own = from.filter(|it| it.0.mover(game) == Some(seat)).map(|it| it.1);
                *recall = extended(game, (&state, knowledge), (seat, *recall), own);
            }
        }
        Position { state, knowledge, recalls }
    }

    pub fn mover(&self, game: &G) -> Option<Seat> {
        if let Status::Playing(seat) = game.status(&self.state) { Some(seat) } else { None }
    }

    pub fn moves(&self, game: &G) -> Vec<Move> {
        let mut moves = Vec::new();
        game.seen_moves(&self.state, &mut moves);
        moves
    }

    pub fn key(&self, game: &G, mover: Seat) -> InfoKey {
        if self.knowledge.is_some() { self.recalls[mover] } else { open_key(game, &self.state) }
    }
}
