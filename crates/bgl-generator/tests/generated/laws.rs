//! What must hold for any text at all.

use std::collections::{BTreeSet, HashMap};

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_bgl_generator::program;
use ruleplay_core::{Game, Inspect, Notation, Rng, Solve, Source, Status};

type State = <BglGame as Game>::State;

fn game(text: &str) -> Option<BglGame> {
    compile(Source::new("generated.bgl", text), &Settings::default())
        .rules
        .map(BglGame::interpreted)
}

/// Plays on by names alone, and returns all that a player could notice.
fn future(
    game: &BglGame,
    mut state: State,
    seed: u64,
    length: usize,
    visit: &mut dyn FnMut(&State),
) -> String {
    let (mut chance, mut choices, mut seen) =
        (Rng::chance(seed), Rng::choices(seed), String::new());
    for _ in 0..length {
        visit(&state);
        let moves = game.named_moves(&state);
        let names: Vec<_> = moves.iter().map(|named| &named.name).collect();
        assert_eq!(BTreeSet::from_iter(&names).len(), names.len(), "{names:?}");
        seen += &format!("{:?} {names:?} {:?}\n", game.status(&state), game.outcome(&state));
        if !matches!(game.status(&state), Status::Playing(_)) {
            break;
        }
        let name = if choices.below(30) == 0 {
            "timeout"
        } else {
            names[choices.below(names.len() as u32) as usize]
        };
        let mv = game.parse_move(&state, name).unwrap();
        game.apply(&mut state, mv, &mut chance);
    }
    seen
}

#[test]
fn states_with_one_key_have_one_future() {
    let mut repeats = 0;
    for seed in 0..crate::seeds(60) {
        let text = program(seed);
        let game = game(&text).unwrap();
        let mut known: HashMap<Vec<u8>, State> = HashMap::new();
        for walk in 0..8 {
            future(&game, game.start(&mut Rng::chance(walk / 4)), walk, 8, &mut |state| {
                let mut key = Vec::new();
                game.key(state, &mut key);
                if let Some(twin) = known.insert(key, state.clone()) {
                    let futures =
                        [twin, state.clone()].map(|it| future(&game, it, walk, 12, &mut |_| ()));
                    assert_eq!(futures[0], futures[1], "{text}");
                    repeats += 1;
                }
            });
        }
    }
    assert!(repeats > 500, "{repeats}");
}

/// Swapping names about gives texts that parse, but use every kind of value in every wrong place.
#[test]
fn scrambled_programs_are_refused_or_play() {
    let (mut refused, mut played) = (0, 0);
    for seed in 0..crate::seeds(300) {
        let (original, mut rng) = (program(seed), Rng::choices(seed));
        let is_gap = |c: char| !c.is_alphanumeric() && c != '_';
        let mut pieces: Vec<&str> = original
            .split_inclusive(is_gap)
            .flat_map(|piece| {
                let (word, gap) = piece.split_at(piece.len() - 1);
                [word, gap]
            })
            .collect();
        let is_name =
            |piece: &str| piece.contains(|c: char| c.is_lowercase() || c.is_ascii_digit());
        let names: Vec<usize> = (0..pieces.len()).filter(|&at| is_name(pieces[at])).collect();
        for _ in 0..rng.between(1, 4) {
            let [to, from] = [(); 2].map(|()| names[rng.below(names.len() as u32) as usize]);
            pieces[to] = pieces[from];
        }
        let text = pieces.concat();
        let survived = std::panic::catch_unwind(|| {
            let Some(game) = game(&text) else { return false };
            future(&game, game.start(&mut Rng::chance(seed)), seed, 10, &mut |state| {
                assert!(game.position(state).is_object() && !game.describe(state).is_empty());
                assert!(game.status(state) == Status::Over || game.explain(state).is_some());
            });
            true
        });
        *if survived.unwrap_or_else(|_| panic!("{text}")) { &mut played } else { &mut refused } +=
            1;
    }
    assert!(refused > 30 && played > 30, "{refused} {played}");
}
