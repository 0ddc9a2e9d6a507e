//! Baba levels and Keke sets. An input is a text, a line of moves and a condition.

#![no_main]

use libfuzzer_sys::fuzz_target;
use ruleplay_catalog::{Engine, Format, Input, Options, with_game};
use ruleplay_core::{FullGame, Goal, Rng, SeatResult, Status};
use ruleplay_fuzz::{laws, parts};

fuzz_target!(|input: &str| {
    let [text, moves, condition] = parts(input);
    let format = if text.contains('{') { Format::Keke } else { Format::Baba };
    let input = Input::new(format, "level", text);
    let Some(opened) = laws::open(&input, &Options::default(), Engine::Native) else { return };
    let played = with_game!(&opened.game, game => {
        laws::walk(game, 0, 4);
        play(game, moves, condition)
    });
    laws::recorded(&input, &opened, 0, played);
});

/// Plays what it can of the moves, and returns the names of those that it played.
fn play<G: FullGame>(game: &G, moves: &str, condition: &str) -> Vec<String> {
    let puzzle = game.as_puzzle().unwrap();
    let names = game.split_moves(moves);
    let is_separator = |c: char| c.is_whitespace() || c == ',';
    assert_eq!(names.concat(), moves.replace(is_separator, ""), "a move was lost");
    let condition = puzzle.parse_condition(condition).ok();
    let goal = Goal { required: Vec::from_iter(condition), ..Goal::any(SeatResult::Win) };
    let obstacle = puzzle.rules_out(&goal);

    let chance = &mut Rng::chance(0);
    let (mut state, mut twin) = (game.start(chance), game.start(chance));
    let (mut played, mut keys) = (Vec::new(), [Vec::new(), Vec::new()]);
    for name in names.into_iter().take(100) {
        if !matches!(game.status(&state), Status::Playing(_)) {
            break;
        }
        let Ok(mv) = game.parse_move(&state, name) else { continue };
        // The solver goes on from the key alone.
        game.key(&state, &mut keys[0]);
        puzzle.unpack(&keys[0], &mut twin);
        for (state, key) in [&mut state, &mut twin].into_iter().zip(&mut keys) {
            game.apply(state, mv, chance);
            game.key(state, key);
        }
        assert_eq!((&keys[0], game.status(&state)), (&keys[1], game.status(&twin)));
        played.push(name.to_owned());
    }

    let rules = puzzle.rules_in_force(&state);
    let standing: Vec<_> = rules.iter().map(|rule| puzzle.parse_condition(rule).unwrap()).collect();
    assert!(standing.iter().all(|&rule| puzzle.holds(&state, rule)), "{rules:?}");
    let holds = condition.is_none_or(|it| puzzle.holds(&state, it));
    assert_eq!(holds, condition.is_none_or(|it| standing.contains(&it)), "{rules:?}");
    let is_won = game.results(&state).is_some_and(|it| it.of(0) == SeatResult::Win);
    assert!(!(is_won && holds && obstacle.is_some()), "won, though {obstacle:?}");
    played
}
