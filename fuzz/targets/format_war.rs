//! Format War: the fast engine against the plain one. An input is settings, as `name=value` words,
//! and then a position, or a deck, or the rules and the buffer of one.

#![no_main]

use libfuzzer_sys::fuzz_target;
use ruleplay_catalog::{AnyGame, DeckText, Engine, Format, Input, Options, war};
use ruleplay_core::{Game, Inspect, Rng, Source, Status, random_move};
use ruleplay_format_war::{Duel, Settings};
use ruleplay_fuzz::{laws, parts};

fuzz_target!(|input: &str| {
    let [settings, text, buffer] = parts(input);
    let settings = settings.split(' ').filter_map(|word| word.split_once('='));
    let settings = settings.map(|(name, value)| (name.to_owned(), value.to_owned())).collect();
    let options = Options { settings, ..Options::default() };
    let input = if text.starts_with('{') {
        Input::new(Format::FormatWar, "position.json", text)
    } else {
        let deck = match buffer {
            "" => DeckText::new("deck.fw", text),
            _ => DeckText::Pair { rules: as_read("a.bf", text), buffer: as_read("a.txt", buffer) },
        };
        let Ok(settings) = war::settings(&options) else { return };
        reads_back(&deck, &settings);
        Input::Duel(Box::new([deck.clone(), deck]))
    };

    let Some(opened) = laws::open(&input, &options, Engine::Interpreter) else { return };
    let fast = laws::open(&input, &options, Engine::Native).unwrap();
    let (AnyGame::FormatWar(plain), AnyGame::FormatWar(fast)) = (&opened.game, &fast.game) else {
        panic!("this is no duel")
    };
    let seed = text.len() as u64;
    laws::agree(plain, fast, seed, 24);
    loads_back(fast, seed);
    laws::recorded(&input, &opened, seed, laws::walk(fast, seed, 4));
});

/// The program makes a pair only of texts that its reader has tidied.
fn as_read(name: &str, text: &str) -> Source {
    let DeckText::File(source) = DeckText::new(name, text) else { panic!("one text is one file") };
    source
}

/// A deck that is written out is the same deck.
fn reads_back(text: &DeckText, settings: &Settings) {
    let read = |text: &DeckText| laws::explained(|messages| text.read(settings, messages));
    let Some(first) = read(text) else { return };
    let second = read(&DeckText::new("deck.fw", &first.deck.to_string())).unwrap();
    assert!(first.deck.plays_like(&second.deck));
}

/// A position that play reaches loads as the same position.
fn loads_back(duel: &Duel, seed: u64) {
    let (chance, choices) = (&mut Rng::chance(seed), &mut Rng::choices(seed));
    let mut state = duel.start(chance);
    let is_playing = |state: &_| matches!(duel.status(state), Status::Playing(_));
    for _ in 0..seed % 8 {
        if is_playing(&state) {
            let mv = random_move(duel, &state, choices, &mut Vec::new());
            duel.apply(&mut state, mv, chance);
        }
    }
    if is_playing(&state) {
        let position = duel.position(&state);
        let again = Duel::from_position(&Source::new("again.json", position.to_string()), []);
        let again = again.unwrap_or_else(|error| panic!("{position}: {error:?}"));
        assert_eq!(again.position(&again.start(chance)), position);
    }
}
