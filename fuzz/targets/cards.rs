//! A spreadsheet of cards: what is made of it compiles, and has the cards that it is said to have.

#![no_main]

use libfuzzer_sys::fuzz_target;
use ruleplay_bgl::Settings;
use ruleplay_catalog::sheet::read_cards;
use ruleplay_core::Source;
use ruleplay_fuzz::laws;

fuzz_target!(|text: &str| {
    // The reader of files lets no zero byte through.
    let source = Source::new("cards.csv", text.replace('\0', "\n"));
    let Some(cards) = laws::explained(|messages| read_cards(&source, messages)) else { return };
    let game = format!("GAME A PLAYERS 2\n{}\nRULES {{ SELECT PLAYER AS p }}", cards.declarations);
    let compiled = ruleplay_bgl::compile(Source::new("a.bgl", &*game), &Settings::default());
    let Some(rules) = compiled.rules else { panic!("{game}\n{:?}", compiled.diagnostics) };
    assert_eq!((rules.world.cards.len(), rules.world.card_kinds.len()), (cards.count, cards.kinds));
});
