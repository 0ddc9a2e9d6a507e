//! What bots know, and what they play for.

use std::collections::BTreeSet;

use ruleplay_bgl::{BglGame, Settings, compile};
use ruleplay_core::{
    Fit, Game, Guess, Inspect, Match, Notation, Rng, Show, Source, Status, Viewer, Watch, branches,
    random_move,
};
use ruleplay_search::seats::{Bot, Budget, Searcher};
use serde_json::Value;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../..");

fn native(text: &str, players: Option<usize>) -> BglGame {
    let compiled =
        compile(Source::new("test.bgl", text), &Settings { players, ..Settings::default() });
    let game = ruleplay_bgl_native::compile(compiled.rules.unwrap()).unwrap();
    game.compile_for_watching();
    game
}

fn open(path: &str) -> BglGame {
    native(&std::fs::read_to_string(format!("{ROOT}/{path}.bgl")).unwrap(), None)
}

fn mcts(
    play: &Match<&BglGame>,
    searcher: &mut Searcher<BglGame>,
    iterations: u32,
    rng: &mut Rng,
) -> ruleplay_core::Move {
    searcher.choose(play, &Bot::Mcts(Budget::Iterations(iterations)), rng).unwrap()
}

/// The games that the first seat wins, and its mean score, with `mcts` in every seat.
fn bots_play(game: &BglGame, games: u64, iterations: u32) -> (u64, f64) {
    let (mut searcher, mut wins, mut points) = (Searcher::default(), 0, 0);
    for seed in 0..games {
        let (mut play, mut rng) = (Match::new(game, seed), Rng::choices(seed));
        while let Status::Playing(_) = play.status() {
            play.apply(mcts(&play, &mut searcher, iterations, &mut rng));
        }
        let outcome = game.outcome(play.state()).unwrap();
        wins += u64::from(outcome.results.winners.contains(0));
        points += outcome.scores.map_or(0, |scores| scores[0].unwrap());
    }
    assert_eq!(searcher.guessing().misfits, 0);
    (wins, points as f64 / games as f64)
}

#[test]
fn a_blind_guess_among_ten_wins_one_in_ten() {
    for name in ["computed", "from-card"] {
        let (wins, _) = bots_play(&open(&format!("cases/secrets/{name}")), 400, 100);
        assert!((22..=58).contains(&wins), "{name}: {wins}");
    }
}

#[test]
fn a_bot_remembers_a_card_and_follows_hints() {
    assert_eq!(bots_play(&open("cases/secrets/shown-card"), 50, 300).0, 50);
    let (wins, _) = bots_play(&open("cases/secrets/higher-lower"), 100, 300);
    assert!(wins >= 80, "{wins}");
    let said = "GAME T PLAYERS 1 CARD Slip { n = EACH 1 TO 15 } PRIVATE DECK stock { Slip } SETUP { SHUFFLE stock } RULES {
        REPEAT 4 { SELECT NUMBER AS n IN 1 TO 15  IF n == stock.top.n { WIN } ELSE IF n < stock.top.n { SAY \"Up\" } ELSE { SAY \"Down\" } }  LOSE }";
    let (wins, _) = bots_play(&native(said, None), 100, 300);
    assert!(wins >= 80, "{wins}");
}

#[test]
fn codes_fleets_and_roles_are_narrowed_down_with_no_misfit() {
    // Later shots at a fleet interlock so that some repairs fail.
    for (name, games, moves) in
        [("code-breaking", 6, 200), ("fleets", 4, 50), ("traitors", 10, 200)]
    {
        each_guess(&open(&format!("cases/secrets/{name}")), games, moves, |_, _| {});
    }
}

/// Random games, with the mover's guesses before each move.
fn each_guess(
    game: &BglGame,
    games: u64,
    moves: usize,
    mut check: impl FnMut(&Match<&BglGame>, &ruleplay_bgl::State),
) {
    for seed in 0..games {
        let (mut play, mut rng) = (Match::new(game, seed), Rng::choices(seed));
        while let (Status::Playing(seat), true) = (play.status(), play.moves().len() < moves) {
            let (mut guesser, mut guess) =
                (game.guesser(play.state(), play.watch(), seat), play.state().clone());
            for _ in 0..3 {
                assert_eq!(
                    guesser(&mut rng, &mut guess),
                    Fit::Exact,
                    "{} {:?}",
                    game.facts().name,
                    play.move_names()
                );
                check(&play, &guess);
            }
            drop(guesser);
            play.apply(random_move(game, play.state(), &mut rng, &mut Vec::new()));
        }
    }
}

#[test]
fn in_hearts_no_guess_gives_a_player_a_suit_that_they_have_shown_they_lack() {
    let (game, mut voids_met) = (open("games/hearts"), 0);
    let suit = |name: &str| name.split('.').nth(1).unwrap().to_owned();
    each_guess(&game, 3, 128, |play, guess| {
        let names = play.map_moves(|state, mv| (game.status(state), game.name_of(state, mv)));
        // A round is twelve cards passed, and thirteen tricks.
        let tricks = names[names.len() / 64 * 64..].chunks(4).skip(3);
        let strays = tricks.flat_map(|trick| {
            trick
                .iter()
                .filter(|it| suit(&it.1) != suit(&trick[0].1))
                .map(|it| (it.0, suit(&trick[0].1)))
        });
        let position = game.position(guess);
        for (status, lacking) in strays {
            let Status::Playing(seat) = status else { unreachable!("a move was made") };
            let hand =
                position["decks"][format!("p{}.hand", seat + 1)]["cards"].as_array().unwrap();
            assert!(
                hand.iter().all(|card| suit(card["name"].as_str().unwrap()) != lacking),
                "{names:?}"
            );
            voids_met += 1;
        }
    });
    assert!(voids_met > 1_000, "only {voids_met}");
}

#[test]
fn in_love_letter_a_guard_names_the_card_that_the_priest_showed() {
    let (game, mut searcher, mut named) = (open("games/love-letter"), Searcher::default(), 0);
    let rank = |play: &Match<&BglGame>| {
        game.position(play.state())["decks"]["p2.hand"]["cards"][0]["attributes"]["rank"].clone()
    };
    for seed in 0..600 {
        let mut play = Match::new(&game, seed);
        if play.apply_named(["Priest", "p2"]).is_err() {
            continue;
        }
        // The other plays a Guard that they have just drawn, and misses.
        let shown =
            game.position(play.state())["decks"]["p2.hand"]["cards"][1]["attributes"]["rank"]
                .clone();
        let goes_on = play.apply_named(["Guard", "p1", "8", "Guard", "p2"]).is_ok();
        if goes_on && shown != 1 && rank(&play) == shown && play.status() == Status::Playing(0) {
            let mv = mcts(&play, &mut searcher, 2_000, &mut Rng::choices(seed));
            assert_eq!(
                Value::from(game.name_of(play.state(), mv).parse::<i64>().unwrap()),
                shown,
                "seed {seed}"
            );
            named += 1;
        }
    }
    assert!(named >= 10, "only {named}");
}

#[test]
fn in_every_bundled_game_guesses_fit_and_a_twin_gets_the_same() {
    let mut with_secrets = 0;
    for entry in std::fs::read_dir(format!("{ROOT}/games")).unwrap() {
        let Ok(text) = std::fs::read_to_string(entry.unwrap().path()) else { continue };
        let rules = compile(Source::new("", &text), &Settings::default()).rules.unwrap();
        if !rules.facts.hidden_information {
            continue;
        }
        with_secrets += 1;
        for players in BTreeSet::from([*rules.player_range().start(), *rules.player_range().end()])
        {
            let (game, mut differed, mut last) = (native(&text, Some(players)), 0, None);
            each_guess(&game, 4, 70, |play, _| {
                let place = Some((play.seed(), play.moves().len()));
                if play.moves().len() % 9 == 1 && std::mem::replace(&mut last, place) != place {
                    differed += usize::from(is_like_its_twin(play));
                }
            });
            assert!(differed > 0, "{} had no twin that differs", rules.facts.name);
        }
    }
    assert!(with_secrets >= 9);
}

/// Holds a game against a redeal of it. Returns whether their positions differ.
fn is_like_its_twin(play: &Match<&BglGame>) -> bool {
    let (game, Status::Playing(seat)) = (play.game(), play.status()) else {
        panic!("it has ended")
    };
    let twin = game.redeal((play.state(), play.watch()), seat, &mut Rng::choices(1)).unwrap();
    let [first, second] =
        [(play.state(), play.watch()), (&twin.0, &twin.1)].map(|(state, knowledge)| {
            let (mut seen, viewer, mut guess) = (Vec::new(), Viewer::Seat(seat), state.clone());
            game.retrace(knowledge, |state, it| {
                seen.push((game.events(it, viewer), game.view(state, it, viewer)))
            });
            game.guesser(state, knowledge, seat)(&mut Rng::choices(2), &mut guess);
            let bot = Bot::Mcts(Budget::Iterations(16));
            let mv = Searcher::default().choose_in(
                game,
                (state, Some(knowledge)),
                (&bot, 0),
                &mut Rng::choices(3),
            );
            (seen, game.position(&guess), game.name_of(state, mv.unwrap()))
        });
    assert!(first == second, "{} after {:?}", game.facts().name, play.move_names());
    game.position(play.state()) != game.position(&twin.0)
}

#[test]
fn where_no_guess_fits_the_nearest_is_used_and_counted() {
    // Only a search of all thousand million numbers could undo the scrambling.
    let game = native(
        "GAME T PLAYERS 1 SECRET code = 0  clue = 0  check = 0 RULES {
           ROLL 1 TO 1000000000 AS code  clue = (code % 30011) * (code % 30011) % 30011 + 30011 * ((code % 29989) * 7919 % 29989)
           SELECT NUMBER AS digit IN 0 TO 9  IF digit == code % 10 { WIN }  LOSE }",
        None,
    );
    let (mut searcher, mut wins) = (Searcher::default(), 0);
    for seed in 0..6 {
        let mut play = Match::new(&game, seed);
        let mut guess = play.state().clone();
        assert_eq!(
            game.guesser(play.state(), play.watch(), 0)(&mut Rng::choices(1), &mut guess),
            Fit::Nearest
        );
        let [real, guessed] =
            [play.state(), &guess].map(|it| game.position(it)["variables"].clone());
        assert!(real["clue"] == guessed["clue"] && real["code"] != guessed["code"]);
        play.apply(mcts(&play, &mut searcher, 20, &mut Rng::choices(seed)));
        wins += game.results(play.state()).unwrap().winners.len();
    }
    assert_eq!((searcher.guessing().moves, searcher.guessing().misfits), (6, 6));
    assert!(wins < 4);
}

#[test]
fn a_bot_plays_for_its_score_alone_in_a_team_and_when_the_result_is_sure() {
    let (_, mean) = bots_play(&open("cases/secrets/best-of-six"), 300, 300);
    assert!(mean > 15.5, "{mean}");
    let pick = "SELECT NUMBER AS n IN 1 TO 9  ROLL 0 TO luck AS extra  points = 10 - ABS(n - 7) * 3 + extra";
    for luck in [0, 2] {
        for (players, ending) in [
            (1, "HIGHEST points WINS"),
            (1, "LOWEST 0 - points WINS"),
            (3, "HIGHEST points WINS"),
            (2, "HIGHEST (IF this.number == 1 THEN points ELSE -50) WINS"),
            (2, "HIGHEST (IF this.number == 1 THEN points ELSE 50) WINS"),
        ] {
            let pick = if luck == 0 {
                pick.replace("ROLL 0 TO luck AS extra", "extra = luck")
            } else {
                pick.to_owned()
            };
            let game = native(
                &format!("GAME T PLAYERS {players} luck = {luck} RULES {{ {pick}  {ending} }}"),
                None,
            );
            for seed in 0..5 {
                let play = Match::new(&game, seed);
                let mv = mcts(&play, &mut Searcher::default(), 300, &mut Rng::choices(seed));
                assert_eq!(game.name_of(play.state(), mv), "7", "{players} {ending} {luck}");
            }
        }
    }
}

#[test]
fn a_bot_does_not_risk_a_win_for_a_higher_score() {
    let game = native(
        "GAME T PLAYERS 2 { score = 0 } RULES {
           CHOOSE { \"Safe\" { ROLL 1 TO 2 AS me.score }  \"Bold\" { ROLL 1 TO 10 AS n  me.score = (IF n == 1 THEN -1 ELSE 500) } }
           HIGHEST this.score WINS }",
        None,
    );
    for seed in 0..10 {
        let play = Match::new(&game, seed);
        let mv = mcts(&play, &mut Searcher::default(), 300, &mut Rng::choices(seed));
        assert_eq!(game.name_of(play.state(), mv), "safe");
    }
}

#[test]
fn moves_that_lead_to_the_same_position_count_once() {
    let cards = "GAME T PLAYERS 2 { PROTECTED DECK hand { 5 Copper  Gold  4 Copper } } CARD Copper  CARD Gold
        RULES { SELECT CARD AS c IN me.hand  IF ANY(Gold WHERE this == c) { WIN } ELSE { LOSE } }";
    let numbers = "GAME T PLAYERS 1 RULES { SELECT NUMBER AS n IN 1 TO 30  good = n / 30  n = 0  CHOOSE { \"Go\" { } }  IF good == 1 { WIN }  LOSE }";
    for text in [cards, &cards.replace("PROTECTED", "PUBLIC"), numbers] {
        assert_eq!(bots_play(&native(text, None), 30, 2).0, 30, "{text}");
    }
    // Here it matters which of them goes.
    let ordered = cards.replace(
        "IF ANY(Gold WHERE this == c)",
        "MOVE CARD c TO me.next.hand  IF ANY(Gold WHERE this == me.hand.top)",
    );
    assert_eq!(
        bots_play(&native(&ordered.replace("Gold  4 Copper", "Gold  Copper"), None), 30, 3).0,
        30
    );
}

#[test]
fn chance_can_be_branched_on() {
    let kuhn = open("games/kuhn-poker");
    let deals = branches(100, |chance| kuhn.start_watched(chance)).unwrap();
    let positions = BTreeSet::from_iter(deals.iter().map(|it| kuhn.position(&it.0.0).to_string()));
    let keys = BTreeSet::from_iter(deals.iter().map(|((state, knowledge), _)| {
        let mut key = Vec::new();
        kuhn.add_seen((state, knowledge), 0, &mut key);
        key
    }));
    assert_eq!((deals.len(), positions.len(), keys.len()), (6, 6, 3));
    assert!(deals.iter().all(|it| (it.1 - 1.0 / 6.0).abs() < 1e-12));

    let dice = native(
        "GAME T PLAYERS 1 RULES { ROLL 2 1 - 6 AS n  IF n == 7 { ROLL 1 TO 4 AS n }  IF n < 4 { WIN }  LOSE }",
        None,
    );
    let ends =
        branches(100, |chance| dice.results(&dice.start(chance)).unwrap().winners.len() as f64)
            .unwrap();
    let won: f64 = ends.iter().map(|(won, odds)| won * odds).sum();
    assert!(ends.len() == 14 && (won - (3.0 + 6.0 * 0.75) / 36.0).abs() < 1e-12, "{ends:?}");
}

#[test]
fn a_guess_has_the_token_of_a_stack_that_was_seen_to_be_chosen() {
    let game = native(
        "GAME T PLAYERS 2 { SECRET x = 0 } FIELD Home TOKEN Pawn SETUP { REPEAT 3 { SPAWN Pawn TO Home } }
         RULES { SELECT Pawn AS p  FOR me.next { CHOOSE { \"Go\" { } } }  DESTROY p  END GAME }",
        None,
    );
    for name in ["@Home", "@Home~2", "@Home~3"] {
        let mut play = Match::new(&game, 1);
        play.apply_named([name]).unwrap();
        for seed in 0..10 {
            let (twin, seen) =
                game.redeal((play.state(), play.watch()), 1, &mut Rng::choices(seed)).unwrap();
            assert_eq!(game.view(&twin, &seen, Viewer::Seat(1)), play.view(Viewer::Seat(1)));
        }
    }
}
