//! The laws of actions and observations, held against bundled and generated games.

use std::collections::BTreeSet;
use std::sync::Arc;

use ruleplay_catalog::{Engine, Format, Input, Messages, Options, bundled, find_duel, with_game};
use ruleplay_core::{Encode, Match, Rng, Status};
use ruleplay_env::{Environment, Spec};

use crate::open;

#[test]
fn every_bundled_game_keeps_the_laws() {
    for game in bundled() {
        let most = *open(game.name, &Options::default()).player_range.end();
        println!("{} for {most}", game.name);
        let transcripts = Engine::ALL.map(|engine| {
            let options =
                Options { players: Some(most), engine: Some(engine), ..Options::default() };
            with_game!(open(game.name, &options).game, game => transcript(game, 150))
        });
        assert!(transcripts[0] == transcripts[1], "the engines show {} apart", game.name);
    }
}

#[test]
fn duels_keep_them_under_every_variation() {
    for deck in ["miser", "ladder"] {
        let settings = ["index", "draw", "shared", "elastic"].map(|it| (it.into(), "true".into()));
        let (options, messages) =
            (Options { settings: settings.into(), ..Options::default() }, &mut Messages::default());
        let input = find_duel([deck.as_ref(); 2], messages).unwrap();
        with_game!(input.open(&options, messages).unwrap().game, game => transcript(game, 100));
    }
}

#[test]
fn generated_games_keep_them() {
    let (options, mut steps) =
        (Options { engine: Some(Engine::Interpreter), ..Options::default() }, 0);
    for seed in 0..250 {
        let text = ruleplay_bgl_generator::program(seed);
        println!("seed {seed}");
        let opened =
            Input::new(Format::Bgl, "game", &text).open(&options, &mut Messages::default());
        steps += with_game!(opened.unwrap().game, game => transcript(game, 30)).len();
    }
    assert!(steps > 3_000, "{steps}");
}

/// Checks up to so many random decisions, and returns what each mover was shown.
fn transcript<G: Encode>(game: G, decisions: usize) -> Vec<(Vec<u32>, Vec<f32>)> {
    let spec = Arc::new(Spec::new(game));
    let spaces = spec.spaces();
    assert_eq!(BTreeSet::from_iter(&spaces.actions).len(), spaces.actions.len());
    let bounds = spaces.sections.iter().flat_map(|section| {
        section.features.iter().flat_map(|it| std::iter::repeat_n(it, section.stride()))
    });
    let bounds: Vec<_> = bounds.collect();
    assert!(!bounds.is_empty() && bounds.len() == spec.observation_size());

    let (mut shown, mut choices) = (Vec::new(), Rng::choices(0));
    for seed in 0..5 {
        let (mut env, mut names) = (Environment::new(Arc::clone(&spec), seed), Vec::new());
        loop {
            let mover = if let Status::Playing(seat) = env.status() { seat } else { 0 };
            let mut numbers = vec![0.0; bounds.len()];
            env.observe(mover, &mut numbers);
            for (number, feature) in numbers.iter().zip(&bounds) {
                assert!((feature.low..=feature.high).contains(number), "{feature:?} is {number}");
            }
            if env.legal().is_empty() || shown.len() == decisions {
                break;
            }
            let (actions, legal) = (actions_are_their_names(&env), env.legal_names());
            shown.push((actions, numbers));
            let name = legal[choices.below(legal.len() as u32) as usize].clone();
            env.apply(env.move_named(&name).unwrap());
            names.push(name);
        }
        assert_eq!([&env.move_names(), &Match::move_names(&env)], [&names; 2]);
    }
    shown
}

/// Each legal move has an action of its own: that of its name, or a spare one if that has none.
fn actions_are_their_names<G: Encode>(env: &Environment<G>) -> Vec<u32> {
    let spec = env.spec();
    let named = env.game().named_moves(env.state());
    let actions: Vec<_> = env.legal().iter().map(|legal| legal.0).collect();
    assert!(actions.len() == named.len() && actions.is_sorted_by(|a, b| a < b));
    let spare = spec.spaces().actions.len()..spec.action_count();
    for named in named {
        let action = env.legal().iter().find(|legal| legal.1 == named.mv).unwrap().0;
        match spec.action_named(&named.name) {
            Some(own) => assert_eq!(action, own, "{}", named.name),
            None => assert!(spare.contains(&(action as usize)), "{}", named.name),
        }
    }
    actions
}
