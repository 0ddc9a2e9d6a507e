//! The bundled games against `cases/bgl-counts.json`, which was measured with OpenSpiel.

use ruleplay_catalog::{Engine, Opened, Options, with_game};
use ruleplay_lab::{Depth, Plan, Unwatched, perft, playtest};
use ruleplay_search::threads::thread_count;
use serde_json::{Map, Value};

use crate::open;

/// A difference of more standard errors than this is not chance.
const STANDARD_ERRORS: f64 = 4.0;

pub fn cases() -> Map<String, Value> {
    serde_json::from_str(include_str!("../../../../cases/bgl-counts.json")).unwrap()
}

fn open_case(name: &str, case: &Value, engine: Engine) -> Opened {
    let settings = case["set"].as_object().into_iter().flatten();
    let settings = settings.map(|(name, value)| (name.clone(), value.to_string())).collect();
    open(name, &Options { settings, engine: Some(engine), ..Options::default() })
}

pub fn numbers(list: &Value) -> Vec<u64> {
    list.as_array().into_iter().flatten().map(|count| count.as_u64().unwrap()).collect()
}

#[test]
fn move_counts_are_openspiels() {
    let mut compared = 0;
    for (engine, most) in [(Engine::Interpreter, 30_000), (Engine::Native, 300_000)] {
        for (name, case) in cases() {
            let expected: Vec<_> =
                numbers(&case["perft"]).into_iter().take_while(|&count| count <= most).collect();
            // One of their moves there is two of our decisions: a pawn, then a field.
            let per_move = if name == "breakthrough" { 2 } else { 1 };
            let depth = expected.len() * per_move;
            let found = with_game!(&open_case(&name, &case, engine).game, game => {
                perft(game, 0, Depth::Decisions(depth), thread_count(None), &mut Unwatched)
            });
            let counts: Vec<_> = found.counts.chunks(per_move).map(|it| it[per_move - 1]).collect();
            assert_eq!((counts, found.fault), (expected, None), "{name} on {engine:?}");
            compared += depth;
        }
    }
    assert!(compared > 60, "only {compared} depths were compared");
}

#[test]
fn random_play_agrees_with_openspiels() {
    let mut compared = 0;
    for (name, case) in cases() {
        let Some(theirs) = case.get("random_play") else { continue };
        let their = |key: &str| theirs[key].as_f64();
        let opened = open_case(&name, &case, Engine::Native);
        let games = if opened.engine == Some(Engine::Native) { 20_000 } else { 1_000 };
        let test = with_game!(&opened.game, game => {
            playtest(game, &Plan::new(Some(games), 1), &mut Unwatched)
        });
        let sample_factor = (1.0 / test.games as f64 + 1.0 / their("games").unwrap()).sqrt();
        let assert_near = |what: &str, ours: f64, theirs: f64, deviation: f64| {
            let allowed = STANDARD_ERRORS * deviation * sample_factor;
            assert!((ours - theirs).abs() <= allowed, "{name}: {what} is {ours}, not {theirs}");
        };
        let shares = [&theirs["win_share"][0], &theirs["win_share"][1], &theirs["draw_share"]];
        for (count, share) in [test.wins[0], test.wins[1], test.counts.draws].iter().zip(shares) {
            let (ours, theirs) = (test.share(*count).fraction(), share.as_f64().unwrap());
            assert_near("a share", ours, theirs, (theirs * (1.0 - theirs)).sqrt());
        }
        if let (Some(mean), Some(deviation)) = (their("mean_decisions"), their("sd_decisions")) {
            assert_near("the mean length", test.lengths.mean(), mean, deviation);
            assert_near("its deviation", test.lengths.deviation(), deviation, deviation);
        }
        assert_eq!(test.problems, [], "{name}");
        compared += 1;
    }
    assert!(compared >= 7, "only {compared} games were compared");
}
