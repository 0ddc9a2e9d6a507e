//! Games with very many cards, arms or actions: their code grows with them, and their frames do not.

use ruleplay_bgl::Settings;
use ruleplay_bgl_native::{Instructions, LARGEST_FRAME, listing};
use ruleplay_core::{Game, Guess, Inspect, Rng, Status};

use crate::agreement::{agree, agree_after_guesses};
use crate::both_engines::{Both, after, checked, engines, game};

fn many(count: usize, each: impl Fn(usize) -> String) -> String {
    (0..count).map(each).collect::<Vec<_>>().join(" ")
}

/// Two in three cards have a condition, and three in four an action with a choice.
fn cards_with_texts(count: usize) -> String {
    let cards = many(count, |n| {
        let action = format!(
            "ACTION {{ CHOOSE {{ \"up\" {{ me.score += {n} }} \"down\" {{ me.score -= this.v }} }} }}"
        );
        let condition = format!("CONDITION ((me.score + {n}) % 4 != 0)");
        let texts = [(n % 4 != 1, action), (n % 3 != 1, condition)];
        let texts = texts.map(|(has, text)| if has { text } else { String::new() });
        format!("CARD C{n} {{ v = {} {} }}", n % 13, texts.join(" "))
    });
    let head = format!(
        "2 {{ score = 0 PROTECTED DECK hand }} {cards} PRIVATE DECK pile {{ {} }} PUBLIC DECK out
         SETUP {{ SHUFFLE pile }}",
        many(count, |n| format!("C{n}"))
    );
    let rules = "IF pile.cardCount == 0 { HIGHEST this.score WINS }  DEAL 2 FROM pile TO me.hand
        SELECT CARD AS c IN me.hand WHERE PLAYABLE(this) WHEN NONE { END TURN }
        MOVE CARD c TO out  RESOLVE c  END TURN";
    game(&head, rules)
}

fn arms(count: usize) -> String {
    let arms = many(count, |n| match n % 50 {
        0 => format!(
            "SELECT T AS f WHERE this.number <= {} {{ me.score += f.number * {n} }}",
            n / 50
        ),
        _ => format!("\"a{n}\" WHERE me.score % 7 != {} {{ me.score += {n} }}", n % 7),
    });
    game("2 { score = 0 } TRACK T 9", &format!("CHOOSE {{ {arms} }} END TURN"))
}

fn actions(count: usize) -> String {
    let actions = many(count, |n| format!("ROLL 1 TO 6 AS die  me.score += die * {n}"));
    game("2 { score = 0 }", &format!("SELECT PLAYER AS p {actions} END TURN"))
}

#[test]
fn they_play_alike_on_both_engines() {
    for (name, text) in
        [("cards", cards_with_texts(600)), ("arms", arms(2_000)), ("actions", actions(600))]
    {
        agree(name, &text, &Settings::default(), Instructions::Host, 2, 40);
    }
}

#[test]
fn code_grows_with_the_rules_and_the_frame_does_not() {
    let texts: [fn(usize) -> String; 3] = [cards_with_texts, arms, actions];
    for (text, count) in texts.into_iter().zip([100, 400, 100]) {
        let [usual, large] = [count, 10 * count].map(|count| {
            listing(checked(&text(count), &Settings::default()).rules.unwrap()).unwrap()
        });
        assert!(large.assembly.lines().count() < 15 * usual.assembly.lines().count());
        assert!(large.stack < LARGEST_FRAME / 8, "{}", large.stack);
    }
}

#[test]
fn each_of_many_cards_has_its_own_text() {
    let cards = many(300, |n| match n % 5 {
        0 => format!("CARD C{n} {{ v = {n} }}"),
        _ => format!("CARD C{n} {{ v = {n} ACTION {{ seen = {n} }} CONDITION (this.v % 2 == 0) }}"),
    });
    let head = format!(
        "2 seen = 0 wrong = 0 {cards} PUBLIC DECK d {{ {} }}",
        many(300, |n| format!("C{n}"))
    );
    let actions = "FOR EACH CARD AS c {
          seen = -1  RESOLVE c
          IF seen != (IF c.v % 5 == 0 THEN -1 ELSE c.v) { wrong += 1 }
          IF (IF PLAYABLE(c) THEN 1 ELSE 0) != (IF c.v % 5 == 0 OR c.v % 2 == 0 THEN 1 ELSE 0) { wrong += 1 }
        }
        IF PLAYABLE(null) { wrong += 1 }
        SELECT NUMBER AS n IN wrong TO wrong";
    assert_eq!(after(&head, actions).legal(), "0");
}

#[test]
fn only_one_condition_counts_towards_the_steps_of_playable() {
    assert!(checked(&cards_with_texts(9_000), &Settings::default()).rules.is_some());
}

#[test]
fn choices_among_many_cards_come_in_the_order_of_a_set() {
    let choices = [
        "SELECT CARD AS c IN me.hand",
        "SELECT CARD AS c IN pile",
        "SELECT B AS c IN pile",
        "SELECT CARD AS c IN pile WHERE this.v % 3 == 0",
        "SELECT CARD AS c WHERE this.deck != out",
        "CHOOSE { SELECT CARD AS c IN (IF out.cardCount % 2 == 0 THEN null ELSE pile) { } \"top\" { c = pile.top } }",
        "CHOOSE { SELECT A AS c IN me.hand { } SELECT PLAYER AS p { c = p.hand.top }
            SELECT CARD AS c IN me.hand { me.score += 1 } SELECT CARD AS c IN pile WHERE this.v < 9 { } }",
    ];
    for (choice, half) in choices.into_iter().flat_map(|it| [(it, 300), (it, 1_100)]) {
        let head = format!(
            "2 {{ score = 0 PROTECTED DECK hand }} CARD A {{ v = EACH 1 TO {half} }} CARD B {{ v = EACH 1 TO {half} }}
             PRIVATE DECK pile {{ A B }} PUBLIC DECK out SETUP {{ SHUFFLE pile }}"
        );
        let rules = format!(
            "DEAL 2 FROM pile TO me.hand {choice} MOVE CARD c TO out
             me.score += COUNT(CARD IN me.hand) + COUNT(B IN me.hand) + COUNT(CARD IN pile) END TURN"
        );
        let text = game(&head, &rules);
        agree(choice, &text, &Settings::default(), Instructions::Host, 1, 24);
    }
}

#[test]
fn a_guess_can_be_played_out_from_a_deck_of_many_cards() {
    let head = "2 { PRIVATE DECK own } CARD A { v = EACH 1 TO 1200 } PRIVATE DECK pile { A } PUBLIC DECK out
        SETUP { SHUFFLE pile  FOR EVERYONE { DEAL 500 FROM pile TO me.own } }";
    let text = game(head, "SELECT CARD AS c IN me.own  MOVE CARD c TO out  END TURN");
    agree_after_guesses("a deck", &text, 2);
    let [reference, native] = engines(&text, &Settings::default());
    let play = ruleplay_core::Match::new(&reference, 1);
    let mut guess = play.state().clone();
    reference.guesser(play.state(), play.watch(), 0)(&mut Rng::choices(1), &mut guess);
    let [first, second] = [&reference, &native].map(|game| {
        let mut state = guess.clone();
        game.playout(&mut state, &mut Rng::chance(2), &mut Rng::choices(2), 900, &mut Vec::new());
        game.position(&state)
    });
    assert_eq!(first, second);
}

#[test]
fn unseen_cards_are_named_by_their_places() {
    let head = "2 CARD A CARD B PRIVATE DECK d { A B A A B } PRIVATE DECK e { B A B }";
    assert_eq!(Both::new(head, "SELECT B AS c").legal(), "d:1 d:4 e:1 e:3");
}

#[test]
fn a_fault_or_an_endless_loop_is_found_in_any_function() {
    let rolls = many(600, |n| format!("ROLL 1 TO 6 AS die  x = die + {n}"));
    for (rules, reason) in [
        (format!("{rolls} x = 1 / (die - die) {rolls}"), "division_by_zero"),
        (format!("WHILE x >= 0 {{ {rolls} }}"), "endless_loop"),
    ] {
        let table = after("2 x = 0", &rules);
        assert_eq!((table.status(), table.ask(Game::site).reason), (Status::Fault, reason));
        table.ask(Inspect::position);
    }
}

#[test]
fn they_play_on_a_small_stack() {
    let test =
        "this.north.owner == me AND this.east.east.owner != me AND this.southwest.token == null";
    let head = format!(
        "2 GRID G 45 BY 45 TOKEN A n = 0 ACTION count {{ IF ANY(FIELD WHERE {test}) n += 1 }}"
    );
    let wide_sets = game(
        &head,
        &format!("SELECT FIELD AS f SPAWN A TO f {} END TURN", "DO count ".repeat(100)),
    );
    // No function can take a part of this one value.
    let sum = many(200, |_| format!("({}) +", many(100, |_| "x * x +".to_owned()) + " 0"));
    let one_value =
        game("2 x = 0 n = 0", &format!("SELECT NUMBER AS k IN 1 TO 2 x += k  n = {sum} 0"));
    for text in [wide_sets, one_value, arms(7_000)] {
        let [reference, native] = engines(&text, &Settings::default());
        let play = |game: &ruleplay_bgl::BglGame| {
            let mut state = game.start(&mut Rng::chance(0));
            game.playout(&mut state, &mut Rng::chance(0), &mut Rng::choices(0), 3, &mut Vec::new());
            game.position(&state)
        };
        let expected = ruleplay_bgl_ir::with_large_stack(|| play(&reference));
        let small = std::thread::Builder::new().stack_size(128 << 10);
        assert_eq!(small.spawn(move || play(&native)).unwrap().join().unwrap(), expected);
    }
}
