//! The definition of a guess, which the fast way is held to: play the game again with fresh chance
//! and random moves for the others, and keep what shows the seat all that it has seen.

use ruleplay_core::{Event, FullGame, Match, Rng, Seat, Status, Viewer, random_move};

/// All that one seat has seen of a game, and done in it.
pub struct Transcript<G: FullGame> {
    seat: Seat,
    /// The setup, and then each move.
    steps: Vec<(Vec<Event>, G::View)>,
    /// By move, if it was the seat's own or a time-out.
    names: Vec<Option<String>>,
}

impl<G: FullGame<View: PartialEq>> Transcript<G> {
    pub fn of(play: &Match<&G>, seat: Seat) -> Transcript<G> {
        let seen = |played| {
            let then = play.rewound(played);
            (then.events(Viewer::Seat(seat)), then.view(Viewer::Seat(seat)))
        };
        let names = play.map_moves(|state, mv| {
            let name = play.game().name_of(state, mv);
            (play.game().status(state) == Status::Playing(seat) || name == "timeout")
                .then_some(name)
        });
        Transcript { seat, steps: (0..=play.moves().len()).map(seen).collect(), names }
    }

    pub fn steps(&self) -> &[(Vec<Event>, G::View)] {
        &self.steps
    }

    pub fn own_moves(&self) -> &[Option<String>] {
        &self.names
    }

    /// One try, which seldom fits in any but a small game.
    pub fn plain_guess(&self, game: &G, rng: &mut Rng) -> Option<G::State> {
        let ((mut state, mut knowledge), viewer) =
            (game.start_watched(rng), Viewer::Seat(self.seat));
        for (played, (events, view)) in self.steps.iter().enumerate() {
            if game.events(&knowledge, viewer) != *events
                || game.view(&state, &knowledge, viewer) != *view
            {
                return None;
            }
            let mv = match self.names.get(played) {
                Some(Some(name)) => game.parse_move(&state, name).ok()?,
                Some(None) => random_move(game, &state, rng, &mut Vec::new()),
                None => break,
            };
            game.apply_watched(&mut state, &mut knowledge, mv, rng);
        }
        Some(state)
    }
}
