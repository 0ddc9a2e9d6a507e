//! Variables and decks that are declared with `[ ]`.

use ruleplay_bgl::Settings;
use ruleplay_core::{Game, Inspect, Match, Notation, Rng, Status, Viewer, Watch, random_move};

use crate::both_engines::{Both, after, engines, faults, game, holds, refused};

const GEMS: &str = "2 { chips[Gem] = 0  PUBLIC DECK row[2] } NAMES Gem { Ruby Jade Opal } NAMES Suit { Clubs }
    bank[Gem] = 4, 5, 6  slots[5] = null  n = 0  TRACK Path 3 { seeds[2] = 1 }  TOKEN Cart { load[Gem] = 0, 0, 7 }
    CARD Mine { cost[Gem] = 1, 0, 2 }  CARD Dud  PUBLIC DECK market[3] { Dud Mine }";

#[test]
fn each_entry_starts_with_the_one_value_or_with_its_own() {
    let starts =
        ["bank[Ruby] == 4", "bank[3] == 6", "slots[5] == null", "me.next.chips[Jade] == 0"];
    holds(GEMS, "", &starts);
    holds(GEMS, "SPAWN Cart AS t TO Path[1]", &["t.load[Opal] == 7", "Path[2].seeds[2] == 1"]);
    holds(GEMS, "", &["SUM(market[2].top.cost[this] * bank[this] FOR EACH Gem) == 16"]);
}

#[test]
fn storing_in_an_entry_changes_no_other() {
    for (at, expected) in [(1, 956), (2, 496), (3, 459)] {
        let whole = format!("bank[1] * 100 + bank[2] * 10 + bank[3] == {expected}");
        holds(GEMS, &format!("bank[{at}] = 9"), &[&whole]);
        holds(GEMS, &format!("ROLL {at} TO {at} AS n  bank[n] = 9"), &[&whole]);
        holds(GEMS, &format!("n = {at}  ROLL 9 TO 9 AS bank[n]"), &[&whole]);
    }
    let actions = "FOR EACH Gem AS g { me.chips[g] += g  bank[g] -= me.chips[g] }";
    holds(GEMS, actions, &["me.chips[Opal] == 3", "me.next.chips[Opal] == 0", "bank[Jade] == 3"]);
    holds(GEMS, "n = 1  bank[bank[n] - 2] = bank[n] + 4", &["bank[2] == 8", "bank[1] == 4"]);
    let moved = "n = 4  SPAWN Cart AS slots[n] TO Path[1]  MOVE TOKEN slots[n] TO Path[3]  slots[n].load[n - 3] = 2";
    holds(GEMS, moved, &["slots[4].field == Path[3]", "Path[3].token.load[Ruby] == 2"]);
}

#[test]
fn an_entry_that_is_not_there_is_missing_and_takes_nothing() {
    let absent =
        ["!bank[n] == bank[n]", "!bank[n + 4] == bank[n + 4]", "!market[n].cardCount >= 0"];
    holds(GEMS, "", &absent);
    holds(GEMS, "DEAL 1 FROM market[1] TO me.row[1]  n = 1", &["!market[1].top.cost[n] >= 0"]);
    faults(GEMS, "", "no_such_entry", &["bank[n] = 1", "me.chips[n + 4] = 1"]);
    faults(GEMS, "", "missing_value", &["bank[n] += 1"]);
}

#[test]
fn each_deck_has_the_listed_cards_and_a_name_of_its_own() {
    holds(
        GEMS,
        "n = 2  DEAL 1 FROM market[n] TO me.row[n]",
        &[
            "market[2].cardCount == 1",
            "market[3].cardCount == 2",
            "me.row[2].top IS Mine",
            "me.row[2].owner == me",
        ],
    );
    let table = Both::new(GEMS, "SELECT DECK AS d WHERE this.owner != me.next");
    assert_eq!(table.legal(), "market[1] market[2] market[3] p1.row[1] p1.row[2]");
    let position = after(GEMS, "bank[Jade] = 1").ask(Inspect::position);
    assert_eq!(position["variables"]["bank[Jade]"], 1);
}

#[test]
fn an_option_may_count_entries_and_copies() {
    let head = "2 OPTION k = 2  CARD Imp  CARD Elf  PUBLIC DECK pile[k] { Elf  k Imp }";
    let text = game(head, "n = COUNT(DECK) * 100 + COUNT(Imp)  SELECT NUMBER AS n IN n TO n");
    let with = |k| Settings { options: vec![("k".into(), k)], ..Settings::default() };
    assert_eq!([2, 3].map(|k| Both::of(&text, &with(k)).legal()), ["204", "309"]);
    // A card of that name comes first.
    holds(
        "2 OPTION k = 2  CARD k  CARD Imp  PUBLIC DECK pile { k Imp }",
        "",
        &["pile.cardCount == 2"],
    );
}

#[test]
fn a_misuse_is_refused() {
    for (rules, words) in [
        ("n = bank", "does not say which"),
        ("bank = 1", "does not say which"),
        ("me.chips += 1", "does not say which"),
        ("n = me.chips", "does not say which"),
        ("n = bank[4]", "no such entry"),
        ("bank[0] = 1", "no such entry"),
        ("n = bank[Clubs]", "no such entry"),
        ("n = bank[me]", "an entry is found by"),
        ("n[1] = 2", "no entries to store in"),
        ("Path[1] = 2", "no entries to store in"),
        ("market[1] = 2", "cannot be changed"),
    ] {
        refused(GEMS, rules, words);
    }
    for (head, words) in [
        ("2 a[0] = 1", "from 1 to 256"),
        ("2 a[257] = 1", "from 1 to 256"),
        ("2 a[Gem] = 1", "no `NAMES` list or `OPTION`"),
        ("2 a[3] = 1, 2", "3 entries, but is given 2"),
        ("2 a[2] = 1  a = 1", "declared twice"),
        ("2 { a[2] = 1 } CARD C { a = 1 }", "the same entries"),
        ("2 { a[2] = 1 } CARD C { a[3] = 1 }", "the same entries"),
        ("2 CARD C { a[2] = EACH 1 TO 2 }", "cannot start with `EACH`"),
    ] {
        refused(head, "END GAME", words);
    }
}

#[test]
fn a_choice_among_secret_entries_is_secret() {
    let text = game(
        "2 { SECRET votes[3] = 0 }",
        "SELECT NUMBER AS n IN 1 TO 3  me.votes[n] += 1  END TURN",
    );
    let [game, _] = engines(&text, &Settings::default());
    let told = |seat| {
        ["1", "3"].map(|choice| {
            let mut play = Match::new(&game, 1);
            play.apply_named([choice]).unwrap();
            (game.events(play.watch(), Viewer::Seat(seat)), play.recall_key(seat))
        })
    };
    let ([own, other_own], [theirs, other_theirs]) = (told(0), told(1));
    assert!(own != other_own && theirs == other_theirs);
}

/// Against the same rules with a track's fields for the entries.
#[test]
fn entries_of_any_number_behave_as_fields_do() {
    for count in [1, 2, 3, 7, 16, 33] {
        let rules = format!(
            "SELECT NUMBER AS a IN 1 TO {count}  ROLL 1 TO {count} AS b  <a> += <b> % 7 + a  <b> = <a> - 3
             SELECT NUMBER AS c IN <a> TO <a> + 2 WHERE NOT (<this> > 5)  WHEN NONE {{ }}"
        );
        let forms = [
            (format!("1 v[{count}] = 1"), "v[", "]"),
            (format!("1 TRACK T {count} {{ v = 1 }}"), "T[", "].v"),
        ];
        let games = forms.into_iter().flat_map(|(head, open, close)| {
            let spelt = |rules: String, name| {
                rules.replace(&format!("<{name}>"), &format!("{open}{name}{close}"))
            };
            engines(
                &game(&head, &["a", "b", "this"].into_iter().fold(rules.clone(), spelt)),
                &Settings::default(),
            )
        });
        let stories = Vec::from_iter(games.map(|game| {
            let (mut chance, mut choices) = (Rng::chance(count), Rng::choices(count));
            let mut state = game.start(&mut chance);
            Vec::from_iter((0..200).map(|_| {
                assert_eq!(game.status(&state), Status::Playing(0));
                let mv = random_move(&game, &state, &mut choices, &mut Vec::new());
                let name = game.name_of(&state, mv);
                game.apply(&mut state, mv, &mut chance);
                name
            }))
        }));
        assert!(stories.iter().all(|it| *it == stories[0]), "{count}");
    }
}
