//! The bots and the exact solver, on bundled games and on small ones with a point.

use std::collections::HashMap;
use std::time::Instant;

use ruleplay_catalog::{Engine, Options, bundled, with_game};
use ruleplay_core::{FullGame, Game, Match, Rng, SeatResult, Status, random_move};
use ruleplay_lab::{Plan, Unwatched, playtest};
use ruleplay_search::duel::{self, Verdict};
use ruleplay_search::puzzle::{Limits, Stop};
use ruleplay_search::seats::{Bot, Halt, Lineup, Players, Searcher};

use crate::{named, open, written};

/// The lower end of the 95% interval for the wins of `bot` in the last seat, against `random`.
fn least_share(game: &impl FullGame, bot: &str, games: u64) -> f64 {
    let mut bots = vec![Bot::Random; game.facts().players];
    *bots.last_mut().unwrap() = bot.parse().unwrap();
    let plan = Plan::with_lineup(Some(games), 1, Lineup::new(game, &bots).unwrap());
    let test = playtest(game, &plan, &mut Unwatched);
    test.share(*test.wins.last().unwrap()).interval().0
}

fn choice(game: &impl FullGame, moves: &str, bot: &str, seed: u64) -> String {
    let mut play = Match::new(game, seed);
    play.apply_named(game.split_moves(moves)).unwrap();
    let mv = Searcher::default().choose(&play, &bot.parse().unwrap(), &mut Rng::choices(seed));
    game.name_of(play.state(), mv.unwrap())
}

/// A playout would make 400 million passes of the loop, and a look at every move 100,000.
#[test]
fn a_bot_finds_a_win_though_one_playout_would_outlast_its_time() {
    let rules = "GAME Slow PLAYERS 2 x = 0  turns = 0 RULES {
        SELECT NUMBER AS n IN 1 TO 50
        IF turns == 0 AND n == 37 { WIN }
        REPEAT (IF turns == 0 THEN 2000 ELSE 200000) { ROLL 1 TO 6 AS die  x = die }
        turns += 1
        END TURN }";
    with_game!(&written(rules), game => assert_eq!(choice(game, "", "mcts:2s", 1), "37"));
}

#[test]
fn a_search_that_is_out_of_time_plays_the_move_of_the_deepest_that_it_finished() {
    with_game!(&named("format-war"), game => for seed in 0..10 {
        let play = Match::new(game, seed);
        let choose = |bot, halt| Searcher::halted_by(halt).choose(&play, &bot, &mut Rng::choices(seed));
        let late = choose(Bot::Search(12), Halt::at(Instant::now()));
        assert_eq!(late, choose(Bot::Greedy, Halt::default()));
    });
}

#[test]
fn mcts_takes_more_than_its_share_from_random_play() {
    for (name, bot, games, least) in [
        ("connect-four", "mcts:1000", 40, 0.9),
        ("othello", "mcts:200", 20, 0.75),
        ("pig", "mcts:100", 60, 0.55),
        ("love-letter", "mcts:100", 30, 0.55),
        ("liars-dice", "mcts:100", 30, 0.55),
        ("hearts", "mcts:30", 16, 0.25),
        ("format-war", "mcts:100", 40, 0.55),
        ("baba", "mcts:200", 8, 0.6),
    ] {
        let share = with_game!(&named(name), game => least_share(game, bot, games));
        assert!(share > least, "{name}: {share}");
    }
}

#[test]
fn a_seed_gives_the_same_moves_on_both_engines_and_with_used_bots() {
    for game in bundled() {
        let openings = Engine::ALL.map(|engine| {
            let options = Options { engine: Some(engine), ..Options::default() };
            with_game!(&open(game.name, &options).game, game => opening(game))
        });
        assert_eq!(openings[0], openings[1], "{}", game.name);
    }
}

fn opening(game: &impl FullGame) -> String {
    let lineup =
        Lineup::new(game, &vec!["mcts:12".parse().unwrap(); game.facts().players]).unwrap();
    let (mut play, mut bots) = (Match::new(game, 5), Players::new(&lineup, 5));
    bots.play_out(&mut play, 3);
    let first = game.position(play.state());
    bots.restart(&mut play, 5);
    bots.play_out(&mut play, 3);
    assert_eq!(game.position(play.state()), first);
    first.to_string()
}

#[test]
fn proofs_are_backed_up_the_tree() {
    with_game!(&named("tic-tac-toe"), game => for seed in 0..10 {
        // It is the one reply that draws.
        assert_eq!(choice(game, "a1", "mcts:100000", seed), "b2");
        // The budget would take minutes, but the search ends with the proof of a win.
        assert!(["a2", "a3"].contains(&&*choice(game, "a1 b1 b2 c3", "mcts:100000000", seed)));
        assert_eq!(choice(game, "a1 b1 a2 b2", "mcts:5", seed), "a3");
    });
    // Random play makes the trap look best: nine replies of ten lose.
    let trap = r#"GAME Trap PLAYERS 2 RULES { CHOOSE {
        "Trap" { FOR me.next { SELECT NUMBER AS n IN 1 TO 10  IF n == 7 { WIN } ELSE { LOSE } } }
        "Safe" { END GAME } } }"#;
    with_game!(&written(trap), game => for seed in 0..10 {
        assert_eq!(choice(game, "", "mcts:40", seed), "safe");
    });
}

#[test]
fn a_lucky_roll_is_no_proof_and_later_choices_see_the_dice() {
    let dice = r#"GAME Dice PLAYERS 1 RULES { CHOOSE {
        "Gamble" { ROLL 1 TO 3 AS d  IF d < 3 { WIN } ELSE { LOSE } }
        "Look first" { ROLL 1 TO 4 AS d  SELECT NUMBER AS n IN 1 TO 4  IF n == d { WIN } ELSE { LOSE } } } }"#;
    with_game!(&written(dice), game => for seed in 0..10 {
        assert_eq!(choice(game, "", "mcts:2000", seed), "look-first");
    });
}

#[test]
fn a_plan_does_not_rest_on_knowing_a_secret_later() {
    // A search that saw its own guess would always name the number, and so never settle.
    let secret = r#"GAME Secret PLAYERS 1 SECRET s = 0 RULES { ROLL 1 TO 4 AS s  CHOOSE {
        "Name it" { SELECT NUMBER AS n IN 1 TO 4  IF n == s { WIN } ELSE { LOSE } }
        "Settle" { END GAME } } }"#;
    // One whose opponent saw its sealed bid would expect to lose by bidding.
    let sealed = r#"GAME Sealed PLAYERS 2 { SECRET bid = 0 } RULES { CHOOSE {
        SELECT NUMBER AS me.bid IN 1 TO 4 {
          FOR me.next { SELECT NUMBER AS n IN 1 TO 4 }  IF n == me.bid { LOSE } ELSE { WIN } }
        "Settle" { END GAME } } }"#;
    for seed in 0..5 {
        with_game!(&written(secret), game => assert_eq!(choice(game, "", "mcts:2000", seed), "settle"));
        with_game!(&written(sealed), game => assert_ne!(choice(game, "", "mcts:2000", seed), "settle"));
    }
}

#[test]
fn a_time_budget_gives_a_move_even_in_a_game_without_end() {
    let endless = r#"GAME Endless PLAYERS 2 RULES { CHOOSE { "A" { } "B" { } } END TURN }"#;
    with_game!(&written(endless), game => assert_eq!(choice(game, "", "mcts:1ms", 0).len(), 1));
}

fn solved<G: FullGame>(game: &G, state: &G::State) -> Verdict {
    duel::solve(game, state, Limits { threads: 1, memory: 1 << 28, time: None }, |_| true).verdict
}

/// Seat 0's result from each position, by passes over the whole graph until nothing changes. What
/// is never settled is a draw.
fn values_by_brute_force<G: FullGame>(game: &G) -> Vec<(G::State, Vec<usize>, i8)> {
    let (mut nodes, mut known) =
        (vec![(game.start(&mut Rng::chance(0)), Vec::new(), 0)], HashMap::new());
    for at in 0.. {
        let Some((state, ..)) = nodes.get(at).cloned() else { break };
        let mut moves = Vec::new();
        game.legal_moves(&state, &mut moves);
        for mv in moves {
            let (mut next, mut key) = (state.clone(), Vec::new());
            game.apply(&mut next, mv, &mut Rng::chance(0));
            game.key(&next, &mut key);
            let value = game.results(&next).map_or(0, |it| worth(it.of(0)));
            let child = *known.entry(key).or_insert_with(|| {
                nodes.push((next, Vec::new(), value));
                nodes.len() - 1
            });
            nodes[at].1.push(child);
        }
    }
    loop {
        let mut has_changed = false;
        for at in (0..nodes.len()).rev() {
            let Status::Playing(seat) = game.status(&nodes[at].0) else { continue };
            let children = nodes[at].1.iter().map(|&child| nodes[child].2);
            let value = if seat == 0 { children.max() } else { children.min() }.unwrap();
            has_changed |= std::mem::replace(&mut nodes[at].2, value) != value;
        }
        if !has_changed {
            return nodes;
        }
    }
}

fn worth(result: SeatResult) -> i8 {
    [SeatResult::Loss, SeatResult::Draw, SeatResult::Win]
        .iter()
        .position(|&it| it == result)
        .unwrap() as i8
        - 1
}

/// Returns the values that it met.
fn agrees_with_brute_force<G: FullGame>(game: &G, stride: usize) -> Vec<i8> {
    let nodes = values_by_brute_force(game);
    let checked = nodes.iter().step_by(stride).filter_map(|(state, children, expected)| {
        let Status::Playing(seat) = game.status(state) else { return None };
        let Verdict::Solved { value, best } = solved(game, state) else { panic!("unknown") };
        assert_eq!(worth(value) * [1, -1][seat], *expected, "{}", game.describe(state));
        let mut moves = Vec::new();
        game.legal_moves(state, &mut moves);
        assert_eq!(nodes[children[moves.iter().position(|&mv| mv == best).unwrap()]].2, *expected);
        Some(*expected)
    });
    checked.collect()
}

#[test]
fn the_solver_agrees_with_brute_force_also_where_play_goes_in_circles() {
    let mut values = with_game!(&named("tic-tac-toe"), game => agrees_with_brute_force(game, 37));
    for seed in 0..30 {
        // A walk on a ring with leaps, in which some steps earn another and two places end it.
        let mut rng = Rng::choices(seed);
        let [size, a, b, c] =
            [(11, 40), (1, 9), (1, 9), (0, 9)].map(|(low, high)| rng.between(low, high));
        let text = format!(
            "GAME Ring PLAYERS 2 at = 1 RULES {{ SELECT NUMBER AS n IN 1 TO 2
               at = (at * {a} + (n * {b}) + {c}) % {size}
               IF at == 0 {{ WIN }}  IF at % 5 == 4 {{ LOSE }}  IF at % 7 != 3 {{ END TURN }} }}"
        );
        values.extend(with_game!(&written(&text), game => agrees_with_brute_force(game, 1)));
    }
    assert!((-1..=1).all(|value| values.iter().filter(|&&it| it == value).count() > 40));
}

#[test]
fn the_solver_finds_a_quick_win_in_a_large_game_and_gives_up_on_an_endless_count() {
    with_game!(&named("othello"), game => {
        let (mut chance, mut choices) = (Rng::chance(0), Rng::choices(0));
        let mut state = game.start(&mut chance);
        for _ in 0..52 {
            let mv = random_move(game, &state, &mut choices, &mut Vec::new());
            game.apply(&mut state, mv, &mut chance);
        }
        assert!(matches!(solved(game, &state), Verdict::Solved { .. }));
    });
    with_game!(&named("connect-four"), game => {
        let mut play = Match::new(game, 0);
        play.apply_named(["d1", "d2", "e1", "e2"]).unwrap();
        assert!(matches!(solved(game, play.state()), Verdict::Solved { value: SeatResult::Win, .. }));
    });
    let counting = r#"GAME Count PLAYERS 2 n = 0 RULES { CHOOSE { "On" { n += 1 } }  IF n < 0 { WIN }  END TURN }"#;
    with_game!(&written(counting), game => {
        assert_eq!(solved(game, &game.start(&mut Rng::chance(0))), Verdict::Unknown(Stop::Depth));
    });
}
