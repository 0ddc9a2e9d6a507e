//! Finds where a stored game overflows.

use std::sync::Arc;

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_core::{Game, Rng, Session, Source, Span, Status, random_move};

use super::Leg;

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
        overflow_of(&end).or_else(|| try_going_on(&game, &end, is_new))
    }))
}

/// As far as the game goes. `None` if a move is illegal, which opening the record will tell.
fn replay<'a>(game: &'a BglGame, legs: &[Leg]) -> Option<Session<&'a BglGame>> {
    let mut session = Session::new(game, legs.first()?.0);
    for (index, (seed, moves)) in legs.iter().enumerate() {
        if index > 0 {
            session.reseed(*seed);
        }
        for name in *moves {
            if matches!(session.status(), Status::Playing(_)) {
                session.play(game.parse_move(session.state(), name).ok()?);
            }
        }
    }
    Some(session)
}

fn try_going_on<'a>(game: &'a BglGame, from: &Session<&'a BglGame>, is_new: bool) -> Option<Span> {
    let (mut spent, mut scratch) = (0, Vec::new());
    for seed in 0..GAMES {
        let mut session = if is_new { Session::new(game, seed) } else { from.clone() };
        let mut choices = Rng::choices(seed);
        session.reseed(seed + GAMES);
        loop {
            spent += DECISION + game.traffic(session.knowledge()).map_or(0, |it| it.steps);
            if spent > STEPS || !matches!(session.status(), Status::Playing(_)) {
                break;
            }
            session.play(random_move(game, session.state(), &mut choices, &mut scratch));
        }
        let found = overflow_of(&session);
        if found.is_some() || spent > STEPS {
            return found;
        }
    }
    None
}

fn overflow_of(session: &Session<&BglGame>) -> Option<Span> {
    let (game, state) = (session.game(), session.state());
    (game.site(state).reason == "overflow").then(|| game.explain(state)?.span)?
}
