use ruleplay_core::{
    Evaluate, Game, Inspect, Match, Move, Notation, Rng, SeatResult, Source, Status,
};
use ruleplay_format_war::{Duel, State};
use ruleplay_lab::{Plan, Unwatched, playtest};
use ruleplay_search::seats::{Bot, Lineup, Players};
use serde_json::{Value, json};

use crate::toy::{FIRST_WINS, Toy};
use crate::war::{BEGINNER, STANDARD, bundled, duel};

fn load(position: &Value) -> Duel {
    Duel::from_position(&Source::new("position.json", position.to_string()), []).unwrap()
}

fn first_move(duel: &Duel, bot: Bot, seed: u64) -> Move {
    let lineup = Lineup::new(duel, &[bot.clone(), bot]).unwrap();
    Players::new(&lineup, seed).choose(&Match::new(duel, seed)).unwrap()
}

/// The first seat's share of the wins, over every pair of the named decks.
fn share_won(names: [&str; 5], bots: [Bot; 2], games_a_pair: u64) -> f64 {
    let decks = names.map(bundled);
    let wins = (0..25).map(|pair| {
        let duel = duel([&decks[pair / 5], &decks[pair % 5]], &[]);
        let lineup = Lineup::new(&duel, &bots).unwrap();
        let plan = Plan::with_lineup(Some(games_a_pair), pair as u64, lineup);
        playtest(&duel, &plan, &mut Unwatched).wins[0]
    });
    wins.sum::<u64>() as f64 / (25 * games_a_pair) as f64
}

#[test]
fn names_parse_back_and_wrong_ones_are_explained() {
    for bot in [Bot::Random, Bot::Greedy, Bot::Search(1), Bot::Search(12)] {
        assert_eq!(bot.to_string().parse(), Ok(bot));
    }
    for name in ["search", "search:0", "search:13", "search:x"] {
        assert!(name.parse::<Bot>().unwrap_err().contains("a depth from 1 to 12"));
    }
    for name in ["mcts:1", "mcts:100000000", "mcts:250ms"] {
        assert_eq!(name.parse::<Bot>().unwrap().to_string(), name);
    }
    assert_eq!("mcts:2s".parse::<Bot>(), "mcts:2000ms".parse());
    for name in ["mcts", "mcts:0", "mcts:0ms", "mcts:-1", "mcts:100000001", "mcts:3601s", "mcts:s"]
    {
        assert!(name.parse::<Bot>().unwrap_err().contains("as in `mcts:1000`"), "{name}");
    }
    assert!("gredy".parse::<Bot>().unwrap_err().ends_with("did you mean `greedy`?"));
}

#[test]
fn a_game_that_lacks_what_a_bot_needs_is_refused() {
    let plain = Toy::new(|_| FIRST_WINS);
    let refusal = |toy| Lineup::new(toy, &[Bot::Random, Bot::Greedy, Bot::Random]).unwrap_err();
    assert!(
        refusal(&plain).message.starts_with("the seat `greedy` cannot play Toy: it needs an eval")
    );
    assert!(Lineup::new(&plain, &[Bot::Random, "mcts:9".parse().unwrap(), Bot::Random]).is_ok());
}

#[test]
fn search_2_beats_random_in_at_least_85_percent_of_standard_games() {
    let share = share_won(STANDARD, [Bot::Search(2), Bot::Random], 80);
    assert!(share >= 0.85, "{share}");
}

#[test]
fn looking_further_wins_more_in_beginner() {
    let greedy_against_random = share_won(BEGINNER, [Bot::Greedy, Bot::Random], 20);
    let search_against_greedy = share_won(BEGINNER, [Bot::Search(2), Bot::Greedy], 40);
    assert!(greedy_against_random > 0.7, "{greedy_against_random}");
    assert!(search_against_greedy > 0.54, "{search_against_greedy}");
}

/// Every line to its end, with no pruning. Sooner wins and later losses are better.
fn minimax(duel: &Duel, state: &State, seat: usize, depth: i64) -> i64 {
    let Status::Playing(mover) = duel.status(state) else {
        let won = duel.results(state).unwrap().of(seat) == SeatResult::Win;
        return (i64::from(i32::MAX) + depth) * if won { 1 } else { -1 };
    };
    if depth == 0 {
        return duel.score(state, seat).into();
    }
    let moves = duel.named_moves(state).into_iter();
    let values = moves.map(|named| minimax(duel, &after(duel, state, named.mv), seat, depth - 1));
    if mover == seat { values.max() } else { values.min() }.unwrap()
}

fn after(duel: &Duel, state: &State, mv: Move) -> State {
    let mut next = state.clone();
    duel.apply(&mut next, mv, &mut Rng::chance(0));
    next
}

#[test]
fn alpha_beta_finds_a_move_as_good_as_minimax_does() {
    let duel = duel([&bundled("courier"), &bundled("camper")], &[("shared", "true")]);
    for (depth, seed) in (1..=4).flat_map(|depth| (0..15).map(move |seed| (depth, seed))) {
        let lineup = Lineup::new(&duel, &[depth; 2].map(Bot::Search)).unwrap();
        let (mut play, mut bots) = (Match::new(&duel, seed), Players::new(&lineup, seed));
        for _ in 0..8 {
            let Status::Playing(seat) = duel.status(play.state()) else { break };
            let best = minimax(&duel, play.state(), seat, depth.into());
            let chosen = bots.choose(&play).unwrap();
            play.apply(chosen);
            assert_eq!(minimax(&duel, play.state(), seat, i64::from(depth) - 1), best);
        }
    }
}

fn beginner(rules: Value) -> Duel {
    load(&json!({"edition": "beginner", "to_move": 0, "players": [
        {"buffer": [255,0,0,0,0,0,0,40], "caret": 0, "steps": 295, "rules": rules},
        {"buffer": [0,0,0,0,0,0,0,50], "caret": 0, "steps": 0, "rules": {"0": "!", "32": "{+}"}}]}))
}

#[test]
fn a_bot_ends_its_turn_when_picks_gain_nothing() {
    let duel = beginner(json!({"32": "", "224": "+"}));
    for (bot, seed) in [Bot::Greedy, Bot::Search(2), Bot::Search(3)].into_iter().zip(0..) {
        let lineup = Lineup::new(&duel, &[bot.clone(), bot.clone()]).unwrap();
        let (mut play, mut bots) = (Match::new(&duel, seed), Players::new(&lineup, seed));
        bots.play_out(&mut play, 2);
        assert_ne!(duel.position(play.state())["turn"], 0, "{bot}");
    }
}

#[test]
fn search_sees_the_reply_and_greedy_does_not() {
    // The opponent's `!` would wipe the 255, unless the caret steps off it first.
    let duel = beginner(json!({"32": ">"}));
    let name =
        |mv| duel.named_moves(&duel.start(&mut Rng::chance(0))).into_iter().find(|n| n.mv == mv);
    assert_eq!(name(first_move(&duel, Bot::Search(2), 1)).unwrap().name, "7");
    assert_eq!(name(first_move(&duel, Bot::Greedy, 1)).unwrap().name, "end");
}

#[test]
fn a_bot_cannot_tell_what_is_on_top_of_the_pool() {
    // If the opponent is to draw `!`, staying put loses at once; if `{`, it wins.
    let with_card = |code| {
        load(&json!({"edition": "standard", "settings": {"draw": true}, "to_move": 0, "players": [
            {"buffer": [1,0,0,0,0,0,0,2], "caret": 0, "steps": 9, "rules": {"1": "", "2": ">>"}},
            {"buffer": [5,5,5,5,5,5,5,5], "caret": 0, "steps": 9, "rules": {"5": ">"}}],
            "pool": [{"slot": 0, "code": code}]}))
    };
    let moves = |code| -> Vec<_> {
        (0..200).map(|seed| first_move(&with_card(code), Bot::Search(4), seed)).collect()
    };
    let against_the_eraser = moves("!");
    assert_eq!(against_the_eraser, moves("{"));
    assert!(against_the_eraser.contains(&Move(0)) && against_the_eraser.contains(&Move(7)));
}

#[test]
fn a_game_depends_on_its_seed_alone_and_its_moves_repeat_it() {
    let duel = duel([&bundled("leech"), &bundled("vandal")], &[("draw", "true")]);
    let lineup = Lineup::new(&duel, &[Bot::Search(2), Bot::Random]).unwrap();
    let (mut used, mut used_bots) = (Match::new(&duel, 0), Players::new(&lineup, 0));
    for seed in 1..10 {
        used_bots.restart(&mut used, seed);
        used_bots.play_out(&mut used, u32::MAX);
        let (mut fresh, mut bots) = (Match::new(&duel, seed), Players::new(&lineup, seed));
        let mut replayed = duel.start(&mut Rng::chance(seed));
        while let Some(mv) = bots.choose(&fresh) {
            fresh.apply(mv);
            replayed = after(&duel, &replayed, mv);
        }
        assert_eq!(duel.position(&replayed), duel.position(used.state()));
    }
}

#[test]
fn an_example_from_a_playtest_has_the_moves_that_the_bots_played() {
    let duel = duel([&bundled("miser"), &bundled("trojan")], &[]);
    let lineup = Lineup::new(&duel, &[Bot::Search(2), Bot::Greedy]).unwrap();
    let plan = Plan { cap: 40, ..Plan::with_lineup(Some(20), 1, lineup.clone()) };
    let example = playtest(&duel, &plan, &mut Unwatched).problems.remove(0).example;
    let (mut play, mut bots) =
        (Match::new(&duel, example.seed), Players::new(&lineup, example.seed));
    for name in &example.moves {
        let mv = bots.choose(&play).unwrap();
        assert_eq!(duel.parse_move(play.state(), name), Ok(mv));
        play.apply(mv);
    }
    assert_eq!(example.moves.len(), 40);
}
