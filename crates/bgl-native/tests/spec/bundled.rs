//! The bundled games are sound, and follow the rules that their comments give.

use ruleplay_bgl::Settings;
use ruleplay_core::{Inspect, Status};

use crate::both_engines::{Both, checked, repository, warnings};

pub fn text(name: &str) -> String {
    std::fs::read_to_string(repository().join(format!("games/{name}.bgl"))).unwrap()
}

fn table(name: &str) -> Both {
    Both::of(&text(name), &Settings::default())
}

#[test]
fn every_game_ends_properly_with_the_fewest_and_the_most_players() {
    let paths =
        std::fs::read_dir(repository().join("games")).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "bgl")) {
        let text = std::fs::read_to_string(&path).unwrap();
        assert_eq!(warnings(&text), [""; 0], "{path:?}");
        let seatings =
            (1..=8).map(|players| Settings { players: Some(players), ..Settings::default() });
        let mut seatings = seatings.filter(|settings| checked(&text, settings).rules.is_some());
        for settings in [seatings.next(), seatings.next_back()].into_iter().flatten() {
            let ends = Both::of(&text, &settings).playtest(10);
            assert!(ends.iter().all(|end| end.0 == Status::Over), "{path:?}: {ends:?}");
        }
    }
}

#[test]
fn morris_starts_with_free_placing() {
    assert_eq!(table("nine-mens-morris").perft(3), [24, 552, 12144]);
}

#[test]
fn morris_spares_men_in_mills_unless_all_are() {
    let mut morris = table("nine-mens-morris");
    assert_eq!(morris.play("a1 b2 d1 d2 a7 f2").legal(), "@a1 @d1 @a7");
    assert_eq!(morris.play("@a7 g1").legal(), "@b2 @d2 @f2");
    let mut morris = table("nine-mens-morris");
    assert_eq!(morris.play("a1 b2 d1 d2 a7 f2 @a7 c3 d5 g1").legal(), "@d5");
}

/// Morris with fewer men, so that the later phases come soon.
fn short_morris(men: u32, draw_after: i32) -> Both {
    let text = text("nine-mens-morris").replace("inHand = 9", &format!("inHand = {men}"));
    Both::of(
        &text,
        &Settings { options: vec![("drawAfter".into(), draw_after)], ..Settings::default() },
    )
}

#[test]
fn morris_slides_flies_and_ends() {
    let mut morris = short_morris(4, 50);
    assert_eq!(morris.play("a1 b2 d1 d2 g4 d7 a4 c5").legal(), "@d1 @a4 @g4");
    assert_eq!(morris.play("@g4").legal(), "g1 f4 g7");
    assert_eq!(morris.play("g1 @c5 @d7").legal().split(' ').count(), 17);
    assert_eq!(morris.play("f2 @a4 @a1 a7 @f2 g4 @a7 a1 @g4").results(), "win loss");
    assert_eq!(short_morris(4, 50).play("a1 d1 g1 a4 a7 g4 g7 d7").results(), "loss win");
    assert_eq!(
        short_morris(4, 5).play("a1 b2 d1 d2 g4 d7 a4 c5 @g4 g7 @c5 c4").results(),
        "draw draw"
    );
}

#[test]
fn last_spark_cards_do_what_they_say() {
    // Every hand starts with the card, and its colour is wanted.
    let after_playing = |card: &str, then: &str| {
        let text = text("last-spark")
            .replace(
                "DECK hand }",
                &format!("DECK hand {{ {} }} }}", card.split('.').next().unwrap()),
            )
            .replace("wanted = pile.top.colour", "wanted = Ember");
        let mut spark =
            Both::of(&text, &Settings { players: Some(4), options: vec![("handSize".into(), 1)] });
        let before = spark.ask(Inspect::position);
        let mover = spark.play(card).play(then).mover();
        let stock = |position: &serde_json::Value| {
            position["decks"]["stock"]["cards"].as_array().unwrap().len()
        };
        (mover, stock(&before) - stock(&spark.ask(Inspect::position)))
    };
    assert_eq!(after_playing("Spark.Ember.3", ""), (2, 0));
    assert_eq!(after_playing("Skip.Ember", ""), (3, 0));
    assert_eq!(after_playing("Reverse.Ember", ""), (4, 0));
    assert_eq!(after_playing("DrawTwo.Ember", ""), (3, 2));
    assert_eq!(after_playing("Wild", "Sky"), (2, 0));
    assert_eq!(after_playing("Wildfire", "Sky"), (2, 3));
}
