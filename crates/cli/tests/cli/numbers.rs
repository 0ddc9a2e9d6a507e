//! `--set` for any number of the rules.

use serde_json::json;

use crate::Desk;

const RULES: &str = "GAME A PLAYERS 1 { gold = 3  goods[Good] = 1, -2 }
NAMES Good { Wood Stone }
OPTION goal = 7
CARD Hut “cosy” { cost[Good] = 4, 5  points = 6 }  CARD Mill { cost[Good] = 0  points = 0 }
PUBLIC DECK row { 2 Hut  Mill }
PUBLIC DECK box { 3 Mill }
FIELD Yard { amount = 8 }
RULES {
  LET hut = FIRST(Hut)
  HIGHEST me.gold + me.goods[Stone] + hut.cost[Stone] + hut.points + row.cardCount + Yard.amount + goal
    + 10 WINS
}";

#[test]
fn each_kind_of_number_has_a_name() {
    let desk = Desk::new().with("a.bgl", RULES);
    for (settings, change) in [
        ("gold=3", 0),
        ("gold=103", 100),
        ("players.gold=-7", -10),
        ("goods.Stone=2", 4),
        ("'Hut.cost[Stone]=15' --set Hut.points=-1,000", -996),
        ("Hut.copies=12", 10),
        ("row.Mill=5 --set row.Hut=1", 3),
        ("Yard.amount=0 --set goal=0", -15),
        ("line11=30", 20),
        ("line1.2=0 --set gold=4", 1),
    ] {
        let test = desk.run(&format!("playtest a.bgl --games 1 --json --set {settings}")).exits(0);
        assert_eq!(test.json()["scores"][0]["min"], 40 + change, "{settings}");
    }
}

#[test]
fn a_record_keeps_them_and_a_wrong_name_is_refused_with_the_right_ones() {
    let desk = Desk::new().with("a.bgl", RULES);
    desk.run("run a.bgl --set 'Hut.cost[Stone]=9' --save a.json").exits(0);
    assert_eq!(desk.read_json("a.json")["options"], json!({ "goal": 7, "Hut.cost.Stone": 9 }));
    assert_eq!(desk.run("playtest a.json --games 1 --json").json()["scores"][0]["min"], 44);
    desk.run("run a.bgl --set Hut.cost=1").exits(1).says("`Hut.cost.Wood`, `Hut.cost.Stone`");
    desk.run("run a.bgl --set Mill.copies=1").exits(1).says("`row.Mill`, `box.Mill`");
    desk.run("run a.bgl --set Hutt.points=1").exits(1).says("`Hut.points`");
}
