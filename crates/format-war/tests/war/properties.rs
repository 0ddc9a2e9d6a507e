//! Random decks under every mix of variations.

use std::collections::BTreeSet;

use ruleplay_core::{Evaluate, Game, Inspect, Rng, Species, Status, random_move};
use ruleplay_format_war::{Breeder, Deck, Duel, Edition, Engine, Settings, State};
use serde_json::{Value, json};

use crate::support::{deck, key, load, settings, start};

/// 16 mixes of the four switches, each with five scales in Standard and two openings in Beginner.
fn every_mix() -> impl Iterator<Item = (Edition, String)> {
    let switches = |mix: u32| {
        let names = ["index", "draw", "shared", "elastic"].into_iter().zip(0..);
        names.map(|(name, bit)| format!("{name}={} ", mix >> bit & 1)).collect::<String>()
    };
    let standard = (0..=4).map(|scale| (Edition::Standard, format!("scale={scale}")));
    let beginner = ["opening=sum start_cap=600 turn_limit=30", "opening=wild turn_limit=30"];
    let kinds = standard.chain(beginner.map(|set| (Edition::Beginner, set.to_owned())));
    kinds.flat_map(move |(edition, set)| (0..16).map(move |mix| (edition, switches(mix) + &set)))
}

fn random_deck(edition: Edition, settings: &Settings, rng: &mut Rng) -> Deck {
    let breeder = Breeder::new(edition, settings, Engine::Fast).unwrap();
    (0..rng.below(40)).fold(breeder.random(rng), |deck, _| breeder.mutate(&deck, rng))
}

fn assert_in_range(position: &Value) {
    let setting = |name: &str| &position["settings"][name];
    let scale = setting("scale").as_u64();
    let standard = position["edition"] == "standard";
    let values = if standard { 4_u64.pow(scale.unwrap_or(3) as u32) } else { 256 };
    let buffers = [0, 1].map(|seat| position["players"][seat]["buffer"].as_array().unwrap());
    for (seat, bytes) in buffers.into_iter().enumerate() {
        let player = &position["players"][seat];
        let fixed = scale.unwrap_or(8) as usize;
        assert!(
            if setting("elastic") == true { 1..=16 } else { fixed..=fixed }.contains(&bytes.len())
        );
        assert!(bytes.iter().all(|byte| byte.as_u64().unwrap() < values));
        let reach =
            bytes.len() + if setting("shared") == true { buffers[1 - seat].len() } else { 0 };
        assert!(player["caret"].as_u64().unwrap() < reach as u64);
        let most_steps = if standard { 64 << scale.unwrap_or(3) } else { 16 * 255 };
        assert!(player["steps"].as_u64().unwrap() <= most_steps);
    }
}

/// Plays one random game on both engines and returns how it ended.
fn play_on_both(fast: &Duel, plain: &Duel, seed: u64, most_turns: u64) -> &'static str {
    let (mut state, mut twin) = (start(fast, seed), start(plain, seed));
    let (mut choices, mut moves) = (Rng::choices(seed), Vec::new());
    while let Status::Playing(_) = fast.status(&state) {
        let before = state.clone();
        let mv = random_move(fast, &state, &mut choices, &mut moves);
        fast.apply(&mut state, mv, &mut choices);
        plain.apply(&mut twin, mv, &mut choices);
        assert_eq!(key(fast, &state), key(plain, &twin), "{mv:?} in {}", fast.position(&before));
        if choices.below(16) == 0 {
            assert_in_range(&fast.position(&state));
            assert_reloads(fast, &state);
        }
    }
    let end = fast.position(&state);
    assert_in_range(&end);
    assert!(end["turn"].as_u64().unwrap() <= most_turns);
    assert_eq!(fast.outcome(&state), plain.outcome(&twin));
    fast.outcome(&state).unwrap().reason
}

fn assert_reloads(duel: &Duel, state: &State) {
    let position = duel.position(state);
    let loaded = load(&position).unwrap();
    assert_eq!(loaded.position(&start(&loaded, 0)), position);
}

#[test]
fn games_end_stay_in_range_and_are_the_same_on_both_engines() {
    let (mut rng, mut reasons) = (Rng::chance(1), BTreeSet::new());
    assert_eq!(every_mix().count(), 112);
    for (edition, set) in every_mix() {
        let settings = settings(&set);
        for seed in 0..25 {
            let decks = [(); 2].map(|()| random_deck(edition, &settings, &mut rng));
            let duel =
                |engine| Duel::between(decks.each_ref(), &settings).unwrap().with_engine(engine);
            let most_turns = match edition {
                Edition::Standard if set.contains("scale=4") => 2047,
                Edition::Standard => 1023,
                Edition::Beginner => 30,
            };
            reasons.insert(play_on_both(
                &duel(Engine::Fast),
                &duel(Engine::Plain),
                seed,
                most_turns,
            ));
        }
    }
    let all = ["all_high", "all_low", "no_states", "no_steps", "turn_limit", "two_passes"];
    assert_eq!(reasons, all.into());
}

/// Code that is rich in what the fast engine treats specially: runs, counting loops and nests.
fn loopy_code(index: bool, rng: &mut Rng) -> String {
    let symbols = if index { "{{{}}+++---!!><?@&" } else { "{{{}}+++---!!><?" }.as_bytes();
    let mut code = String::new();
    for _ in 0..=rng.below(7) {
        let symbol = char::from(symbols[rng.below(symbols.len() as u32) as usize]);
        let longest = [1, 1, 4, 70][rng.below(4) as usize];
        match symbol {
            '}' if code.matches('{').count() == code.matches('}').count() => {}
            '{' | '}' => code.push(symbol),
            _ => code.extend(std::iter::repeat_n(symbol, 1 + rng.below(longest) as usize)),
        }
    }
    code
}

fn position_with_one_rule(edition: Edition, set: &str, rng: &mut Rng) -> Value {
    let has = |switch| set.contains(switch);
    let scale = (1..=4).find(|scale| set.contains(&format!("scale={scale}")));
    let values = if edition == Edition::Standard { 4_u32.pow(scale.unwrap_or(3)) } else { 256 };
    let lengths =
        [(); 2].map(|()| if has("elastic=1") { 1 + rng.below(16) } else { scale.unwrap_or(8) });
    let players = [0, 1].map(|seat| {
        let byte = |_| [0, 1, values - 1, rng.below(values)][rng.below(6).min(3) as usize];
        let buffer: Vec<_> = (0..lengths[seat]).map(byte).collect();
        let key = if edition == Edition::Standard { buffer[0] } else { buffer[0] / 32 * 32 };
        let reach = lengths[seat] + if has("shared=1") { lengths[1 - seat] } else { 0 };
        let most_steps = [12, 200, 3000][rng.below(3) as usize];
        json!({"buffer": buffer, "caret": rng.below(reach), "steps": 1 + rng.below(most_steps),
            "rules": {key.to_string(): loopy_code(has("index=1"), rng)}})
    });
    let settings: serde_json::Map<_, _> =
        settings(set).changes().into_iter().map(|(name, value)| (name, value.into())).collect();
    json!({"edition": edition.as_str(), "settings": settings, "to_move": rng.below(2), "players": players})
}

#[test]
fn leaps_over_loops_are_exact_whatever_the_steps() {
    let mut rng = Rng::chance(2);
    for (edition, set) in every_mix().filter(|(_, set)| set.contains("draw=0")) {
        for _ in 0..600 {
            let position = position_with_one_rule(edition, &set, &mut rng);
            let after = |engine| {
                let duel = load(&position).unwrap().with_engine(engine);
                let mut state = start(&duel, 0);
                crate::support::play(&duel, &mut state, "0");
                key(&duel, &state)
            };
            assert_eq!(after(Engine::Fast), after(Engine::Plain), "{position}");
        }
    }
}

#[test]
fn bred_decks_are_legal() {
    let mut rng = Rng::chance(3);
    let plain =
        [(Edition::Beginner, String::new()), (Edition::Beginner, "start_cap=32".to_owned())];
    for (edition, set) in every_mix().step_by(3).chain(plain) {
        let settings = settings(&set);
        let breeder = Breeder::new(edition, &settings, Engine::Fast).unwrap();
        let mut bred = breeder.random(&mut rng);
        for _ in 0..150 {
            bred = match rng.below(10) {
                0 => breeder.cross(&bred, &breeder.random(&mut rng), &mut rng),
                _ => breeder.mutate(&bred, &mut rng),
            };
            assert_eq!(deck(&bred.to_string(), &settings), bred);
        }
        for simpler in breeder.simplifications(&bred) {
            assert_eq!(deck(&simpler.to_string(), &settings), simpler);
            assert!(simpler.to_string().len() < bred.to_string().len());
        }
    }
}

#[test]
fn distinct_moves_reach_every_position_that_legal_moves_do() {
    let (mut rng, mut dropped) = (Rng::chance(4), 0);
    for (edition, set) in every_mix() {
        let settings = settings(&set);
        let decks = [(); 2].map(|()| random_deck(edition, &settings, &mut rng));
        let duel = Duel::between(decks.each_ref(), &settings).unwrap();
        let (state, mut legal, mut distinct) = (start(&duel, 0), Vec::new(), Vec::new());
        duel.legal_moves(&state, &mut legal);
        duel.distinct_moves(&state, &mut distinct);
        let after = |&mv: &_| {
            let mut next = state.clone();
            duel.apply(&mut next, mv, &mut Rng::chance(0));
            key(&duel, &next)
        };
        assert!(distinct.iter().all(|mv| legal.contains(mv)));
        assert_eq!(
            BTreeSet::from_iter(legal.iter().map(after)),
            distinct.iter().map(after).collect()
        );
        dropped += legal.len() - distinct.len();
    }
    assert!(dropped > 0);
}
