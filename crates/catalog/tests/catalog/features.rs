//! What learners are told of the bundled games.

use ruleplay_catalog::{bundled, with_game};
use ruleplay_core::{Features, Fit, FullGame, Key, Match, Memo, Move, Rng, Status};

use crate::named;

/// An input's parts, each with whether it is a group.
type Parts = Vec<(bool, Vec<(Key, u32)>)>;

fn spelt_out(features: &Features, memos: &mut [Vec<(Key, u32)>]) -> Vec<Parts> {
    let of_input = |index| {
        let input = features.input(index);
        let mut items = input.items.iter().map(|it| (it.0, it.1.to_bits()));
        let parts = input.parts.iter().map(|part| {
            let own: Vec<_> = items.by_ref().take(part.length as usize).collect();
            match part.memo {
                Memo::Nowhere => (part.is_group, own),
                Memo::Known(at) => (part.is_group, memos[usize::from(at)].clone()),
                Memo::New(at) => {
                    memos[usize::from(at)].clone_from(&own);
                    (part.is_group, own)
                }
            }
        });
        parts.collect()
    };
    (0..features.inputs()).map(of_input).collect()
}

/// Visits the first decisions of some random games.
fn each_decision<G: FullGame>(
    game: &G,
    decisions: usize,
    mut visit: impl FnMut(&Match<&G>, &[Move]),
) {
    let (mut play, mut rng, mut moves) = (Match::new(game, 0), Rng::choices(0), Vec::new());
    for seed in 0..decisions as u64 {
        game.seen_moves(play.state(), &mut moves);
        if moves.is_empty() {
            play.restart(seed);
        } else {
            visit(&play, &moves);
            play.apply(moves[rng.below(moves.len() as u32) as usize]);
        }
    }
}

fn known<G: FullGame>(play: &Match<&G>, moves: &[Move], features: &mut Features) {
    let knowledge = play.game().facts().hidden_information.then(|| play.watch());
    play.game().choice_features((play.state(), knowledge), moves, features);
}

#[test]
fn a_part_that_is_left_out_is_just_what_it_was_before() {
    for game in bundled() {
        let (mut short, mut memos) = (Features::with_memos(), vec![Vec::new(); Features::MEMOS]);
        with_game!(&named(game.name), rules => each_decision(rules, 150, |play, moves| {
            let mut whole = Features::default();
            short.clear();
            for features in [&mut whole, &mut short] {
                ruleplay_core::Guess::position_features(rules, play.state(), features);
                known(play, moves, features);
            }
            assert_eq!(whole.inputs(), 2 + moves.len());
            assert!(spelt_out(&short, &mut memos) == spelt_out(&whole, &mut []), "{}", game.name);
        }));
    }
}

fn redeals_look_alike<G: FullGame>(game: &G) {
    let (mut rng, mut turn) = (Rng::choices(1), 0);
    let sorted = |features: &Features| {
        let mut inputs: Vec<Vec<_>> = spelt_out(features, &mut [])
            .into_iter()
            .map(|it| it.into_iter().flat_map(|it| it.1).collect())
            .collect();
        inputs.iter_mut().for_each(|it| it.sort_unstable());
        inputs
    };
    each_decision(game, 60, |play, moves| {
        turn += 1;
        let Status::Playing(seat) = play.status() else { unreachable!() };
        let fits = || {
            game.guesser(play.state(), play.watch(), seat)(
                &mut Rng::choices(0),
                &mut play.state().clone(),
            ) == Fit::Exact
        };
        if turn % 12 == 0 && fits() {
            let (state, knowledge) =
                game.redeal((play.state(), play.watch()), seat, &mut rng).unwrap();
            let (mut own, mut other, mut others_moves) =
                (Features::default(), Features::default(), Vec::new());
            known(play, moves, &mut own);
            game.seen_moves(&state, &mut others_moves);
            game.choice_features((&state, Some(&knowledge)), &others_moves, &mut other);
            assert!(
                sorted(&own) == sorted(&other),
                "{}: {:?}",
                game.facts().name,
                play.move_names()
            );
        }
    });
}

#[test]
fn other_secrets_that_fit_what_was_seen_give_the_same_features() {
    for game in bundled() {
        with_game!(&named(game.name), game => if ruleplay_core::Game::facts(game).hidden_information {
            redeals_look_alike(game);
        });
    }
}

/// Bots' files hold weights by these names. If a sum changes and that game's rules have not, they
/// need a new version, and the old one a way to be read.
#[test]
fn the_names_of_features_never_change() {
    let sum = |name: &str| {
        let mut sum = 0_u32;
        with_game!(&named(name), game => each_decision(game, 40, |play, moves| {
            let mut features = Features::default();
            ruleplay_core::Guess::position_features(game, play.state(), &mut features);
            known(play, moves, &mut features);
            let items = (0..features.inputs()).flat_map(|it| features.input(it).items);
            sum = items.fold(sum, |sum, it| sum.wrapping_add(it.0.at(it.1.to_bits() as usize).0));
        }));
        sum
    };
    let games = [
        "hearts",
        "lanterns",
        "gemcutters",
        "deck-builder",
        "liars-dice",
        "hex",
        "chess",
        "kalah",
        "format-war",
    ];
    let sums = [
        3966814195, 390828851, 2475061814, 3690172134, 2147844418, 402263208, 1090046973,
        953248166, 2460950818,
    ];
    assert_eq!(games.map(sum), sums);
}
