//! Best play with chance and secrets, in games whose answers are known.

use ruleplay_catalog::{Options, with_game};
use ruleplay_core::FullGame;
use ruleplay_lab::{Plan, Unwatched, playtest};
use ruleplay_search::equilibrium::{
    Equilibrium, Method, Payoff, Question, Strategy, Unsolved, solve,
};
use ruleplay_search::puzzle::{Limits, Stop};
use ruleplay_search::seats::{Bot, Brain, Lineup};

use crate::{named, open, written};

const LIMITS: Limits = Limits { threads: 2, memory: 1 << 30, time: None };
const KUHN: &str = include_str!("../../../../games/kuhn-poker.bgl");
pub const BEST_OF_SIX: &str = r#"GAME BestOfSix PLAYERS 1 die = 0  left = 6 RULES {
    ROLL 1 TO 20 AS die  left -= 1
    CHOOSE { "Keep" { HIGHEST die WINS }  "Again" WHERE left > 0 { } } }"#;

fn answer(game: &impl FullGame, limits: Limits) -> Result<Equilibrium, Unsolved> {
    solve(game, Question { samples: 60_000, ..Question::new(limits) }, &mut |_| true)
}

/// The first seat's mean score when the strategy, read back from its text, plays in these seats.
fn mean_score(game: &impl FullGame, found: &Equilibrium, seats: [&str; 2]) -> f64 {
    let brain =
        Brain::Strategy(Strategy::from_text(game, &found.lines.to_text(game)).unwrap().into());
    let bots = seats.map(|name| name.parse::<Bot>().unwrap().with_brain(Some(brain.clone())));
    let lineup = Lineup::new(game, &bots[..game.facts().players]).unwrap();
    playtest(game, &Plan::with_lineup(Some(20_000), 1, lineup), &mut Unwatched).scores[0]
        .mean()
        .unwrap()
}

#[test]
fn kuhn_poker_has_kuhns_strategy() {
    with_game!(&named("kuhn-poker"), game => {
        let found = answer(game, LIMITS).unwrap();
        assert_eq!((found.method, found.payoff.as_str(), found.lines.situations()), (Method::Cfr, "scores", 12));
        assert!((found.expected[0] + 1.0 / 18.0).abs() < 1e-4 && found.exploitability < 1e-4);
        // The second player's strategy is the only one: bluff a third of jacks, and call with a third of queens.
        let rows = found.lines.rows(game, 12);
        let chance = |card: &str, name: &str| {
            let holding = rows.iter().filter(|it| it.seat == 1 && it.seen.concat().contains(card));
            holding.flat_map(|it| &it.moves).find(|it| it.0 == name).unwrap().1
        };
        for (card, name, wanted) in [("Jack", "bet", 1.0 / 3.0), ("Queen", "call", 1.0 / 3.0), ("King", "bet", 1.0), ("Jack", "call", 0.0)] {
            assert!((chance(card, name) - wanted).abs() < 0.01, "{card} {name}");
        }
        assert!((mean_score(game, &found, ["a.bot"; 2]) + 1.0 / 18.0).abs() < 0.03);
        assert!(mean_score(game, &found, ["random", "a.bot"]) < -0.12);
    });
}

#[test]
fn leduc_poker_has_its_known_value() {
    let found = with_game!(&named("leduc-poker"), game => answer(game, LIMITS)).unwrap();
    assert!((found.expected[0] + 0.0856).abs() < 2e-4 && found.exploitability < 3e-4);
    assert_eq!(found.lines.situations(), 288);
}

#[test]
fn a_sealed_choice_is_mixed_by_the_stakes() {
    // The hider wins 3 on an unfound left and 1 on an unfound right, and loses 1 when found.
    let hiding = r#"GAME Hiding PLAYERS 2 { SECRET side = 0 } RULES {
        FOR EVERYONE { SELECT NUMBER AS me.side IN 1 TO 2 }
        LET gain = (IF me.side == me.next.side THEN -1 ELSE IF me.side == 1 THEN 3 ELSE 1)
        HIGHEST (IF this == me THEN gain ELSE -gain) WINS }"#;
    let found = with_game!(&written(hiding), game => answer(game, LIMITS)).unwrap();
    assert!((found.expected[0] - 1.0 / 3.0).abs() < 1e-3, "{:?}", found.expected);
    let lowest = with_game!(&written(&hiding.replace("HIGHEST (", "LOWEST 0 - (")), game => answer(game, LIMITS)).unwrap();
    assert!((lowest.expected[0] + 1.0 / 3.0).abs() < 1e-3, "{:?}", lowest.expected);
}

#[test]
fn a_tree_that_is_too_large_is_sampled() {
    let with_more_cards = KUHN
        .replace("SETUP {", "CARD Blank  PRIVATE DECK spare { 20 Blank }  SETUP { SHUFFLE spare ");
    with_game!(&written(&with_more_cards), game => {
        let found = answer(game, LIMITS).unwrap();
        assert_eq!(found.method, Method::SampledCfr);
        assert!((found.expected[0] + 1.0 / 18.0).abs() < 2.0 * found.margin.unwrap() && found.exploitability < 0.03);
        assert!(mean_score(game, &found, ["random", "a.bot"]) < -0.1);
    });
    assert!(matches!(
        with_game!(&named("gin-rummy"), game => answer(game, LIMITS)),
        Err(Unsolved::TooLarge)
    ));
}

#[test]
fn a_game_of_chance_alone_has_an_exact_value() {
    let best = (1..6)
        .fold(10.5, |later: f64, _| (1..=20).map(|die| later.max(die.into())).sum::<f64>() / 20.0);
    with_game!(&written(BEST_OF_SIX), game => {
        let found = answer(game, LIMITS).unwrap();
        assert!(found.method == Method::ValueIteration && (found.expected[0] - best).abs() < 1e-9);
        assert!((mean_score(game, &found, ["a.bot"; 2]) - best).abs() < 0.1);
    });
    // Any roll but a one wins, so p = 5/6 + (1 - p)/6.
    let options = Options { settings: vec![("goal".into(), "2".into())], ..Options::default() };
    let found = with_game!(&open("pig", &options).game, game => answer(game, LIMITS)).unwrap();
    assert_eq!(found.payoff, Payoff::Results);
    assert!(
        (found.wins[0] - 6.0 / 7.0).abs() < 1e-9 && (found.expected[0] - 5.0 / 7.0).abs() < 1e-9
    );
}

#[test]
fn a_fault_or_a_limit_is_no_answer() {
    let faulty = BEST_OF_SIX.replace("HIGHEST die", "HIGHEST 20 / (die - 7)");
    assert!(matches!(
        with_game!(&written(&faulty), game => answer(game, LIMITS)),
        Err(Unsolved::Fault(Some(_)))
    ));
    let stopped =
        with_game!(&named("pig"), game => answer(game, Limits { memory: 1 << 20, ..LIMITS }));
    assert!(matches!(stopped, Err(Unsolved::Stopped(Stop::Memory))));
}

#[test]
fn a_text_that_does_not_fit_the_game_is_no_strategy() {
    with_game!(&named("kuhn-poker"), game => {
        assert!(Strategy::from_text(game, "0\t\t0 1\tbet\t1\n1\tbet\t\tfold\t1\n").is_some());
        for text in ["0\t\t0 9\tbet\t1\n", "0\t\t0 1\traise\t1\n", "1\tbet\t\n", "0\t\t0 1\tbet\tNaN\n", "0\t\t0\n", "x"] {
            assert!(Strategy::from_text(game, text).is_none(), "{text:?}");
        }
    });
}
