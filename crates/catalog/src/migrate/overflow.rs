//! Finds where a stored game overflows.

use std::sync::Arc;

use ruleplay_bgl::{BglGame, Settings, State, compile};
use ruleplay_core::{Game, Inspect, Match, Profile, Rng, Seed, Source, Span, Status, random_move};

/// A stretch of a game, with the seed of its chance. The first one also sets the game up.
pub type Leg<'a> = (Seed, &'a [String]);

/// The random games stop after so many steps of the interpreter, which is some 50 ms.
const STEPS: u64 = 2_000_000;
/// What a decision costs besides its steps.
const DECISION: u64 = 100;
const GAMES: u64 = 200;

/// The rules do not compile, for another cause.
pub(super) struct Broken;

pub(super) fn find(text: &str, settings: &Settings, legs: &[Leg]) -> Result<Option<Span>, Broken> {
    let compiled = compile(Source::new("", text), settings);
    let Some(rules) = compiled.rules else {
        // Starting values and the `WHERE` of a grid are worked out by the compiler.
        let mut errors = compiled.diagnostics.iter().filter(|it| it.is_error());
        return errors.find(|it| it.message.contains("overflow")).map(|it| it.span).ok_or(Broken);
    };
    let game = BglGame::interpreted(Arc::clone(&rules));
    Ok(replay(&game, legs).and_then(|end| {
        let is_new = legs.iter().all(|(_, moves)| moves.is_empty());
        overflow_of(&game, end.state()).or_else(|| try_going_on(&game, end.state(), is_new))
    }))
}

/// As far as the game goes. `None` if a move is illegal, which opening the record will tell.
fn replay<'a>(game: &'a BglGame, legs: &[Leg]) -> Option<Match<&'a BglGame>> {
    let mut play = Match::new(game, legs.first()?.0);
    for (index, (seed, moves)) in legs.iter().enumerate() {
        if index > 0 {
            play.reseed(*seed);
        }
        if play.apply_named(*moves).is_err() && matches!(play.status(), Status::Playing(_)) {
            return None;
        }
    }
    Some(play)
}

fn try_going_on(game: &BglGame, from: &State, is_new: bool) -> Option<Span> {
    let (mut spent, mut scratch) = (0, Vec::new());
    for seed in 0..GAMES {
        let (mut state, mut choices) = (from.clone(), Rng::choices(seed));
        if is_new {
            spent += game.measure(&mut state, None, &mut Rng::chance(seed)).steps;
        }
        let mut chance = Rng::chance(seed + GAMES);
        while spent <= STEPS && matches!(game.status(&state), Status::Playing(_)) {
            let mv = random_move(game, &state, &mut choices, &mut scratch);
            spent += DECISION + game.measure(&mut state, Some(mv), &mut chance).steps;
        }
        let found = overflow_of(game, &state);
        if found.is_some() || spent > STEPS {
            return found;
        }
    }
    None
}

fn overflow_of(game: &BglGame, state: &State) -> Option<Span> {
    (game.site(state).reason == "overflow").then(|| game.explain(state)?.span)?
}
