//! Guesses rest on what a seat has seen alone, fit all of it, and are spread as the plain ones are.

use std::collections::BTreeMap;

use ruleplay_bgl::{BglGame, Settings, State, compile};
use ruleplay_bgl_generator::{Transcript, program, program_with_secrets, twins};
use ruleplay_core::{
    Features, Fit, Game, Guess, Inspect, Key, Match, Notation, Rng, Seat, Show, Source, Status,
    Viewer, Watch, random_move,
};
use ruleplay_search::seats::{Bot, Budget, Searcher};
use serde_json::Value;

fn game(text: &str) -> BglGame {
    BglGame::interpreted(
        compile(Source::new("generated.bgl", text), &Settings::default()).rules.unwrap(),
    )
}

fn is_playing(play: &Match<&BglGame>) -> bool {
    matches!(play.status(), Status::Playing(_))
}

/// The last position of a random game of at most so many moves that is still being played.
fn played(game: &BglGame, seed: u64, moves: u64) -> Option<Match<&BglGame>> {
    let (mut play, mut choices) =
        (Some(Match::new(game, seed)).filter(is_playing)?, Rng::choices(seed));
    for _ in 0..moves {
        let mut next = play.clone();
        next.apply(random_move(game, play.state(), &mut choices, &mut Vec::new()));
        play = if is_playing(&next) { next } else { break };
    }
    Some(play)
}

fn guesses(play: &Match<&BglGame>, seat: Seat, seed: u64, count: usize) -> Vec<(Fit, State)> {
    let (mut guesser, mut rng) =
        (play.game().guesser(play.state(), play.watch(), seat), Rng::choices(seed));
    let guess = |_| {
        let mut guess = play.game().rules().start().clone();
        (guesser(&mut rng, &mut guess), guess)
    };
    (0..count).map(guess).collect()
}

/// What a learner is told of a decision, in no particular order.
fn features(play: &Match<&BglGame>) -> (Key, Vec<Vec<(Key, u32)>>) {
    let (mut moves, mut features) = (Vec::new(), Features::default());
    play.game().seen_moves(play.state(), &mut moves);
    let question =
        play.game().choice_features((play.state(), Some(play.watch())), &moves, &mut features);
    let sorted = |input| {
        let mut items: Vec<_> =
            features.input(input).items.iter().map(|it| (it.0, it.1.to_bits())).collect();
        items.sort_unstable();
        items
    };
    (question, (0..features.inputs()).map(sorted).collect())
}

#[test]
fn twins_have_one_key_and_get_the_same_features_guesses_and_moves() {
    let (seeds, mut compared) = (crate::seeds(60), 0);
    for seed in 0..seeds {
        let (text, seat) = (program_with_secrets(seed), seed as usize % 2);
        let game = game(&text);
        for pair in twins(&game, Viewer::Seat(seat), seed).iter().step_by(3) {
            let [first, second] = pair.each_ref().map(|step| {
                let (play, bot) = (&step.now, Bot::Mcts(Budget::Iterations(8)));
                let guesses = guesses(play, seat, seed, if is_playing(play) { 4 } else { 0 });
                let guesses: Vec<_> =
                    guesses.iter().map(|(fit, it)| (*fit, game.position(it))).collect();
                let mv = (play.status() == Status::Playing(seat))
                    .then(|| Searcher::default().choose(play, &bot, &mut Rng::choices(seed)));
                (
                    (play.status() == Status::Playing(seat)).then(|| features(play)),
                    play.recall_key(seat),
                    guesses,
                    mv.flatten().map(|mv| game.name_of(play.state(), mv)),
                )
            });
            assert!(
                first == second,
                "{text}seat {seat}: {:?}",
                pair.each_ref().map(|it| it.now.move_names())
            );
            compared += 1;
        }
    }
    assert!(compared > seeds, "only {compared}");
}

#[test]
fn a_key_is_the_same_just_when_all_that_was_seen_is() {
    for seed in 0..crate::seeds(60) {
        let (text, seat) = (program_with_secrets(seed), seed as usize % 2);
        let (game, mut by_key, mut by_transcript) = (game(&text), BTreeMap::new(), BTreeMap::new());
        for (at, play) in (0..40).filter_map(|deal| played(&game, deal, seed % 4)).enumerate() {
            let seen = Transcript::of(&play, seat);
            let transcript = format!("{:?}", (seen.steps(), seen.own_moves()));
            let firsts = [
                *by_key.entry(play.recall_key(seat)).or_insert(at),
                *by_transcript.entry(transcript).or_insert(at),
            ];
            assert_eq!(firsts[0], firsts[1], "{text}seat {seat}, game {at}");
        }
    }
}

#[test]
fn every_redeal_replays_to_what_the_seat_saw() {
    let (seeds, mut tried, mut found, mut differed) = (crate::seeds(150), 0, 0, 0);
    for seed in 0..seeds {
        let text = if seed % 3 == 2 { program(seed) } else { program_with_secrets(seed) };
        let game = game(&text);
        let play = played(&game, seed, seed % 24).filter(|_| game.facts().hidden_information);
        let Some(play) = play else { continue };
        let seat = seed as usize % game.facts().players;
        tried += 1;
        let Some((state, knowledge)) =
            game.redeal((play.state(), play.watch()), seat, &mut Rng::choices(seed))
        else {
            println!("program {seed} has no redeal");
            continue;
        };
        let (mut steps, viewer) = (Vec::new(), Viewer::Seat(seat));
        game.retrace(&knowledge, |state, knowledge| {
            steps.push((game.events(knowledge, viewer), game.view(state, knowledge, viewer)));
        });
        let seen = Transcript::of(&play, seat);
        assert_eq!(steps.len(), seen.steps().len(), "{text}");
        for (at, (redealt, seen)) in steps.iter().zip(seen.steps()).enumerate() {
            assert_eq!(redealt, seen, "{text}seat {seat}, step {at} of {:?}", play.move_names());
        }
        found += 1;
        differed += u64::from(game.position(&state) != game.position(play.state()));
    }
    println!("of {tried} positions, {found} were redealt, and {differed} of those otherwise");
    assert!(tried > seeds / 2 && found >= tried * 98 / 100 && differed > tried / 2);
}

/// How often each part of a position has each value.
fn spread<'a>(
    game: &BglGame,
    states: impl ExactSizeIterator<Item = &'a State>,
) -> BTreeMap<String, f64> {
    fn leaves(path: String, value: &Value, add: &mut impl FnMut(String)) {
        match value {
            Value::Object(parts) => {
                parts.iter().for_each(|(name, it)| leaves(format!("{path}/{name}"), it, add))
            }
            Value::Array(parts) => {
                parts.iter().zip(0..).for_each(|(it, at)| leaves(format!("{path}/{at}"), it, add))
            }
            leaf => add(format!("{path} = {leaf}")),
        }
    }
    let (share, mut spread) = (1.0 / states.len() as f64, BTreeMap::new());
    for state in states {
        leaves(String::new(), &game.position(state), &mut |leaf| {
            *spread.entry(leaf).or_default() += share
        });
    }
    spread
}

#[test]
fn guesses_at_small_games_are_spread_as_the_plain_ones_are() {
    const PLAIN: usize = 600;
    // Four times the noise of the plain sample alone.
    const TOLERANCE: f64 = 0.1;
    let (seeds, mut compared, mut worst) = (crate::seeds(30), 0, 0.0_f64);
    for seed in 0..seeds {
        let (text, seat, mut rng) =
            (program_with_secrets(seed), seed as usize % 2, Rng::chance(!seed));
        let game = game(&text);
        let Some(play) = played(&game, seed, 1 + seed % 4) else { continue };
        let (transcript, mut plain) = (Transcript::of(&play, seat), Vec::new());
        for tries in 0.. {
            if plain.len() == PLAIN || tries > 500 + 50 * plain.len() {
                break;
            }
            plain.extend(transcript.plain_guess(&game, &mut rng));
        }
        if plain.len() < PLAIN {
            continue;
        }
        let fast = guesses(&play, seat, seed, 10 * PLAIN);
        assert!(fast.iter().all(|it| it.0 == Fit::Exact), "{text}");
        let [plain, fast] =
            [spread(&game, plain.iter()), spread(&game, fast.iter().step_by(5).map(|it| &it.1))];
        for leaf in plain.keys().chain(fast.keys()) {
            let [plain, fast] = [&plain, &fast].map(|it| it.get(leaf).copied().unwrap_or(0.0));
            let story = || format!("{text}seat {seat} after {:?}: {leaf}", play.move_names());
            assert!((plain - fast).abs() < TOLERANCE, "{}: {fast} for {plain}", story());
            assert!(plain > 0.0 || fast < 0.02, "{}: no plain guess has it", story());
            worst = worst.max((plain - fast).abs());
        }
        compared += 1;
    }
    println!("{compared} positions were compared, and no share was off by more than {worst:.3}");
    assert!(compared > seeds / 2, "only {compared}");
}
