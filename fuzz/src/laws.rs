//! What must hold of any input, and of any game that comes of one.

use std::collections::BTreeSet;
use std::fmt::Debug;

use ruleplay_catalog::{Engine, Format, Input, Messages, Opened, Options, Record, with_game};
use ruleplay_core::{FullGame, Game, Match, Rng, Severity, Source, Status, Viewer, random_move};

/// Runs a step of reading. It must fail just if it reports an error, and point into its text.
pub fn explained<T>(step: impl FnOnce(&mut Messages) -> Option<T>) -> Option<T> {
    let mut messages = Messages::default();
    let made = step(&mut messages);
    assert_eq!(made.is_none(), messages.of(Severity::Error).count() > 0, "{messages:?}");
    are_placed(&messages);
    made
}

pub fn are_placed(messages: &Messages) {
    for message in messages.iter() {
        let diagnostic = &message.diagnostic;
        assert!(!diagnostic.message.is_empty());
        for span in diagnostic.related.iter().map(|label| label.span).chain(diagnostic.span) {
            let text = message.source.as_ref().map(|source| source.text());
            assert!(text.and_then(|text| text.get(span.range())).is_some(), "{diagnostic:?}");
        }
    }
}

pub fn open(input: &Input, options: &Options, engine: Engine) -> Option<Opened> {
    let options = Options { engine: Some(engine), ..options.clone() };
    explained(|messages| input.open(&options, messages))
}

/// All that a caller can learn of a state.
pub fn facts<G: FullGame>(game: &G, state: &G::State) -> impl PartialEq + Debug + use<G> {
    let ending = (game.status(state), game.site(state), game.explain(state), game.outcome(state));
    (ending, game.named_moves(state), game.describe(state), key(game, state))
}

fn key<G: FullGame>(game: &G, state: &G::State) -> Vec<u8> {
    let mut key = Vec::new();
    game.key(state, &mut key);
    key
}

/// Two engines play one game alike: move by move, and as a playout.
pub fn agree<G: FullGame>(plain: &G, fast: &G, seed: u64, cap: u32) {
    let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
    let (mut own_chance, mut own_choices) = (chance.clone(), choices.clone());
    let (mut state, mut own) = (plain.start(&mut chance), fast.start(&mut own_chance));
    assert_eq!(facts(plain, &state), facts(fast, &own), "at the start");

    let (mut played, mut moves) = (0, Vec::new());
    let (mut twin, mut twin_chance) = (own.clone(), own_chance.clone());
    while played < cap && matches!(plain.status(&state), Status::Playing(_)) {
        let mv = random_move(plain, &state, &mut choices, &mut moves);
        plain.apply(&mut state, mv, &mut chance);
        fast.apply(&mut twin, mv, &mut twin_chance);
        played += 1;
        assert_eq!(facts(plain, &state), facts(fast, &twin), "after move {played}");
        assert_eq!(chance, twin_chance, "after move {played}");
    }

    let length = fast.playout(&mut own, &mut own_chance, &mut own_choices, cap, &mut moves);
    assert_eq!((played, chance, choices), (length, own_chance, own_choices), "in a playout");
    assert_eq!(facts(plain, &state), facts(fast, &own), "after a playout");
}

/// Plays a watched game at random, and returns the names of its moves. Names are distinct and parse
/// back, watching changes nothing, and the end can be shown.
pub fn walk<G: FullGame>(game: &G, seed: u64, cap: usize) -> Vec<String> {
    let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
    let (mut state, mut watched) = (game.start(&mut chance), Match::new(game, seed));
    let mut played = Vec::new();
    watched.watch();
    while played.len() < cap && matches!(game.status(&state), Status::Playing(_)) {
        let mut named = game.named_moves(&state);
        let names: Vec<_> = named.iter().map(|each| each.name.clone()).collect();
        assert_eq!(BTreeSet::from_iter(&names).len(), names.len(), "{names:?}");
        assert_eq!(game.split_moves(&game.join_moves(&names)), names);
        let chosen = named.swap_remove(choices.below(names.len() as u32) as usize);
        assert_eq!(game.parse_move(&state, &chosen.name), Ok(chosen.mv));
        game.apply(&mut state, chosen.mv, &mut chance);
        watched.apply(chosen.mv);
        played.push(chosen.name);
    }
    assert_eq!(facts(game, &state), facts(game, watched.state()), "when watched");
    assert!(!game.position(&state).is_null());
    assert!(watched.scene(Viewer::Spectator).result.is_some() || played.len() == cap);
    played
}

/// A record of these moves reads back as it was written, and leads to the same position.
pub fn recorded(input: &Input, opened: &Opened, seed: u64, moves: Vec<String>) {
    let mut record = Record::new(input, opened);
    (record.seed, record.moves) = (seed.into(), moves);
    let json = record.to_json();
    let source = Source::new("record.json", &*json);
    let read = explained(|messages| Input::of_file(Format::FormatWar, source, messages));
    let Some(Input::Record(read)) = read else { panic!("{json}") };
    assert_eq!(read.to_json(), json);

    let end = with_game!(&opened.game, game => {
        let mut play = Match::new(game, seed);
        play.apply_named(&record.moves).unwrap();
        key(game, play.state())
    });
    let again = open(&Input::Record(read), &Options::default(), Engine::Interpreter).unwrap();
    with_game!(&again.game, game => {
        assert_eq!(key(game, &game.start(&mut Rng::chance(0))), end);
    });
}
