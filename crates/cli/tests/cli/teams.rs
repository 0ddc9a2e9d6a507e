//! Games whose players share results: what `solve`, a playtest, the report and a hint say of them.

use serde_json::{Value, json};

use crate::Desk;

const CO_OPERATIVE: &str = include_str!("../claims/co-operative.bgl");
const ENDING: &str = "WINNERS WHERE pot == 4";
const REPORT: &str = "--games 400 --seed 1 --report a.html --effort 0.02 --json";

/// The co-operative game, for so many players and with another ending.
fn variant(players: usize, ending: &str) -> Desk {
    let text = CO_OPERATIVE.replace("PLAYERS 2", &format!("PLAYERS {players}"));
    Desk::new().with("a.bgl", text.replace(ENDING, ending))
}

fn finding_kinds(test: &Value) -> Vec<&str> {
    let findings = test["report"]["findings"].as_array().unwrap();
    findings.iter().map(|finding| finding["kind"].as_str().unwrap()).collect()
}

#[test]
fn a_co_operative_game_is_solved_as_a_teams_puzzle() {
    for players in [2, 3, 5] {
        variant(players, ENDING).run("solve a.bgl --json").exits(0).has(json!({
            "status": "solved", "moves": "help help help help", "optimal": true,
            "value": "win", "together": true,
        }));
    }
    let desk = variant(2, ENDING);
    desk.run("solve a.bgl --moves help --save a.json")
        .exits(0)
        .prints("the shortest win for all players together has 3 moves.\n  help help help\n")
        .prints("--moves \"help help help help\" --trace");
    desk.run("run a.json --json").has(json!({ "results": ["win", "win"] }));
    desk.run("solve a.bgl --moves idle --json")
        .has(json!({ "status": "unsolvable", "value": null, "to_move": 1 }));
}

#[test]
fn a_team_needs_no_sign_in_the_text_and_may_lose_a_player_to_the_clock() {
    for players in [2, 3] {
        variant(players, "WINNERS WHERE pot == 4 AND this.number > 0")
            .run("solve a.bgl --json")
            .has(json!({ "moves": "help help help help", "together": true, "value": null }));
    }
    variant(3, ENDING).run("solve a.bgl --moves timeout --json").has(json!({ "length": 4 }));
}

#[test]
fn a_win_that_one_can_force_alone_comes_before_a_shared_one() {
    let alone = "WINNERS WHERE pot == 4 OR this.number == 2";
    let found = json!({ "value": "loss", "together": false });
    let selfish = CO_OPERATIVE.replace("\"Idle\" { }", "\"Grab\" { IF turns == 1 { WIN } }");
    Desk::new().with("a.bgl", selfish).run("solve a.bgl --json").has(found.clone());
    variant(2, alone).run("solve a.bgl --json").has(found);
    variant(2, alone).run("solve a.bgl").prints("loses if the other plays to win alone");
    // Neither can force it here: the other would sooner see both lose.
    variant(2, "WINNERS WHERE pot == 4 OR (pot == 3 AND this.number == 1)")
        .run("solve a.bgl")
        .prints("for all players together has 4 moves")
        .prints("other endings may not be shared");
}

#[test]
fn rivals_whose_ending_names_the_winners_keep_their_value() {
    let rivals = "WINNERS WHERE this.number == 1 + (pot % 2)";
    variant(2, rivals).run("solve a.bgl --json").has(json!({ "value": "loss", "together": false }));
    variant(2, &format!("IF pot % 4 == 0 {{ {rivals} }} END GAME"))
        .run("solve a.bgl --json")
        .has(json!({ "value": "draw", "together": false }));
    let teams = variant(4, "WINNERS WHERE this.number % 2 == pot % 2");
    teams.run("solve a.bgl").exits(1).says("it has 4 players");
}

#[test]
fn a_loss_for_both_is_called_neither_a_draw_nor_a_win_for_the_other() {
    let desk = variant(2, "WINNERS WHERE pot == 4 AND this.number == 2");
    desk.run("solve a.bgl --json").has(json!({ "status": "unsolvable", "value": null }));
    let test = desk.run(&format!("playtest a.bgl {REPORT}")).json();
    assert_eq!(test["report"]["best_play"], Value::Null);
}

#[test]
fn the_report_of_a_team_favours_no_seat_and_sets_no_bot_against_another() {
    for ending in [ENDING, "WINNERS WHERE pot == 4 AND this.number > 0"] {
        let desk = variant(2, ending);
        let test = desk.run(&format!("playtest a.bgl {REPORT}")).exits(0).json();
        let kinds = finding_kinds(&test);
        assert_eq!(
            kinds[..3],
            ["team_win", "win_share", "skill"],
            "{}",
            test["report"]["findings"]
        );
        let ladder = test["report"]["ladder"].as_array().unwrap();
        assert!(ladder.len() > 1 && ladder.iter().all(|rung| rung["against"].is_null()));
        let page = desk.read_text("a.html");
        assert!(
            page.contains("All win") && !page.contains("Seat 2") && !page.contains("against r")
        );
    }
    let test = variant(3, "WINNERS WHERE pot == 5").run(&format!("playtest a.bgl {REPORT}")).json();
    assert_eq!(finding_kinds(&test)[0], "unwinnable");
}

#[test]
fn bots_are_compared_only_where_they_are_on_different_sides() {
    let rotated = |desk: &Desk, seats: &str| {
        desk.run(&format!("playtest a.bgl --seats {seats} --rotate --games 200 --seed 1")).exits(0)
    };
    let together = rotated(&variant(2, ENDING), "mcts:20,random").prints("mcts:20 with random");
    let teams = variant(4, "WINNERS WHERE this.number % 2 == pot % 2");
    for ran in [together.prints("All win"), rotated(&teams, "mcts:20,random,random,random")] {
        assert!(!ran.prints("not compared").stdout.contains("random wins"));
    }
    rotated(&teams, "mcts:20,random,mcts:20,random").prints("mcts:20 wins").prints("random wins");
}

#[test]
fn a_hint_leads_a_team_to_its_win() {
    variant(2, ENDING)
        .run_with_input("play a.bgl --seats human", "/hint\nidle\n/hint\n")
        .prints("Hint: help, to win in 4 moves.")
        .prints("no win is left");
}
