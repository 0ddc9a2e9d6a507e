use serde_json::{Value, json};

use crate::{Desk, ruleplay};

/// Ends in every way that a game can.
const MOTLEY: &str = r#"GAME Motley PLAYERS 2-3
OPTION sides = 6
RULES {
  SELECT NUMBER AS pick IN -1 TO 1
  ROLL 1 TO sides AS die
  IF die == 1 { WINNERS WHERE this == me }
  IF die == 2 { END GAME }
  IF die == 3 { WINNERS WHERE this.number == 0 }
  IF die == 4 { SELECT FIELD AS nowhere }
  IF die == 5 { x = 1 / pick }
  END TURN
}"#;

const COUNTS: [&str; 6] = ["decided", "draws", "lost", "stuck", "capped", "faults"];

fn desk() -> Desk {
    Desk::new().with("my game.bgl", MOTLEY)
}

fn motley(desk: &Desk, more: &str) -> crate::Ran {
    desk.run(&format!(
        "playtest 'my game.bgl' --games 5,000 --seed 3 --cap 3 --players 3 --set sides=8 {more}"
    ))
}

fn figures(mut result: Value) -> Value {
    let result_of_play =
        |key: &String, _: &mut Value| !["seconds", "threads", "engine"].contains(&&**key);
    result.as_object_mut().unwrap().retain(result_of_play);
    result
}

#[test]
fn each_game_is_in_one_count_and_faults_fail_the_run() {
    let ran = motley(&desk(), "--json").exits(1).has(json!({ "games": 5_000, "seed": 3 }));
    let result = ran.says("a game has faulted at line 10 of my game.bgl").json();
    let counts = COUNTS.map(|key| result[key].as_u64().unwrap());
    assert!(counts.iter().all(|&count| count > 0) && counts.iter().sum::<u64>() == 5_000);
    let wins = result["wins"].as_array().unwrap();
    assert_eq!((wins.len(), wins.iter().flat_map(Value::as_u64).sum()), (3, counts[0]));
}

#[test]
fn every_problem_has_a_command_that_repeats_it() {
    let desk = desk();
    let (result, text) = (motley(&desk, "--json").json(), motley(&desk, "").stdout);
    let problems = result["problems"].as_array().unwrap();
    let expected = [("fault", "faults", 10), ("stuck", "stuck", 9), ("capped", "capped", 4)];
    assert_eq!(problems.len(), expected.len());
    for (problem, (kind, count, line)) in problems.iter().zip(expected) {
        let found = json!([problem["kind"], problem["games"], problem["line"]]);
        assert_eq!(found, json!([kind, result[count], line]));
        let command = problem["command"].as_str().unwrap();
        assert!(text.contains(&format!("  {command}\n")), "{text}");
        let status = if kind == "capped" { "playing" } else { kind };
        desk.run(&format!("{} --json", command.strip_prefix("ruleplay").unwrap()))
            .has(json!({ "status": status, "line": line, "reason": problem["reason"].as_str()
                .filter(|_| kind != "capped") }));
    }
}

#[test]
fn a_seed_gives_the_same_figures_on_any_threads_and_engine() {
    let desk = desk();
    let expected = figures(motley(&desk, "--json --threads 1 --engine interpreter").json());
    for more in ["--threads 3 --engine interpreter", "--threads 2 --engine native", ""] {
        assert_eq!(figures(motley(&desk, &format!("--json {more}")).json()), expected);
    }
}

#[test]
fn a_fresh_seed_is_printed_and_repeats_the_run() {
    let fresh = ruleplay("playtest pig --games 200 --json").exits(0).json();
    let again = ruleplay(&format!("playtest pig --games 200 --json --seed {}", fresh["seed"]));
    assert_eq!(figures(again.json()), figures(fresh));
}

#[test]
fn the_report_reads_as_a_table() {
    let without_time = |ran: crate::Ran| -> String {
        ran.stdout.split_inclusive('\n').filter(|line| !line.starts_with("Time")).collect()
    };
    let sound = ruleplay("playtest tic-tac-toe --games 10000 --seed 1").exits(0);
    assert_eq!(sound.stderr, "");
    insta::assert_snapshot!("sound_game", without_time(sound));
    insta::assert_snapshot!("game_with_problems", without_time(motley(&desk(), "")));
}

#[test]
fn a_game_without_end_is_capped_and_does_not_fill_the_screen() {
    let rules = "GAME Ever PLAYERS 1 RULES { SELECT NUMBER AS n IN 1 TO 2 }";
    let desk = Desk::new().with("e.bgl", rules);
    let expected = json!({ "capped": 3, "mean_decisions": 10_000.0 });
    desk.run("playtest e.bgl --games 3 --json").exits(0).has(expected);
    let ran = desk.run("playtest e.bgl --games 3").prints("still going after 10,000 decisions");
    assert!(ran.stdout.len() < 2_000);
}

#[test]
fn seats_are_named_once_or_one_by_one() {
    let line = "playtest pig --players 3 --games 5 --json --seats";
    for seats in ["random", "random,random,random"] {
        let all = json!({ "seats": ["random", "random", "random"] });
        ruleplay(&format!("{line} {seats}")).exits(0).has(all);
    }
    ruleplay(&format!("{line} random,random")).exits(1).says("2 seats, but the game has 3 players");
    ruleplay(&format!("{line} oracle")).exits(2).says("random");
}

#[test]
fn a_bot_cannot_see_a_secret_of_the_game_be_it_a_number_or_a_token() {
    let number = "GAME A PLAYERS 1 SECRET s = 0 RULES { ROLL 1 TO 4 AS s
        SELECT NUMBER AS n IN 1 TO 4  IF n == s { WIN } ELSE { LOSE } }";
    let token = "GAME A PLAYERS 2 SECRET s = null TRACK Path 4 TOKEN Cup
        SETUP { SPAWN Cup TO Path[1]  SPAWN Cup TO Path[2]  SPAWN Cup TO Path[3]  SPAWN Cup TO Path[4] }
        RULES { FOR me.next { SELECT Cup AS s }  SELECT Cup AS c  IF c == s { WIN } ELSE { LOSE } }";
    for (rules, seats) in [(number, "mcts:20"), (token, "mcts:20,random")] {
        let line = format!("playtest a.bgl --seats {seats} --games 400 --seed 1 --json");
        let wins = Desk::new().with("a.bgl", rules).run(&line).exits(0).json()["wins"][0].as_u64();
        assert!((Some(65)..Some(135)).contains(&wins), "one in four is chance, not {wins:?}");
    }
}

#[test]
fn the_wins_of_a_role_are_counted_wherever_it_sits() {
    let rules = "GAME G PLAYERS 3 { SECRET role = Loyal } NAMES Role { Loyal Spy }
        RULES { SELECT PLAYER AS spy  spy.role = Spy  WINNERS WHERE this.role == Loyal }";
    let desk = Desk::new().with("g.bgl", rules);
    let side = |name, wins| json!({ "kind": "role", "name": name, "games": 50, "wins": wins });
    desk.run("playtest g.bgl --games 50 --json")
        .has(json!({ "sides": [side("Loyal", 50), side("Spy", 0)] }));
    desk.run("playtest g.bgl --games 50").prints("Role Loyal wins");
    let sides = json!([{ "role": "Loyal" }, { "role": "Spy" }, { "role": "Loyal" }]);
    desk.run("run g.bgl --moves p2 --json").has(json!({ "sides": sides }));
}
