//! What each player has, whose side they are on, and what they do at the same time.

use ruleplay_core::Game;

use crate::both_engines::{Both, faults, holds, refused};

#[test]
fn each_player_has_a_board_and_a_supply_of_tokens() {
    let head = "3 { GRID wall 2 BY 2  TOKEN Brick LIMIT 2 }";
    let build = "SPAWN Brick TO me.wall[1, 1]  SPAWN Brick TO me.next.wall[1, 2]";
    holds(
        head,
        &format!("{build}  FOR EVERYONE {{ IF me.number > 1 {{ SPAWN Brick TO me.wall[2, 2] }} }}"),
        &[
            "COUNT(FIELD) == 12 AND COUNT(FIELD IN me.wall) == 4",
            "COUNT(Brick IN me.next.wall) == 2 AND COUNT(Brick) == 4",
            "me.previous.wall[2, 1].player == me.previous",
        ],
    );
    faults(head, build, "token_limit", &["SPAWN Brick TO me.wall[2, 2]"]);
    assert_eq!(
        Both::new(head, "SELECT FIELD AS f IN me.next.wall WHERE this.row == 1  WIN").legal(),
        "p2.wall.a1 p2.wall.b1"
    );
}

#[test]
fn forward_is_as_the_player_sits() {
    holds(
        "2",
        "",
        &[
            "forward == north",
            "me.next.forward == south",
            "me.next.left == east",
            "forwardRight == northeast",
        ],
    );
    holds(
        "4",
        "",
        &[
            "me.next.forward == east",
            "me.previous.backward == east",
            "TURNED(west, 3) == northeast",
        ],
    );
}

#[test]
fn the_best_team_wins_by_its_total() {
    let head = "4 { team = EACH Side  score = 0 } NAMES Side { Red Blue }";
    let rules =
        "FOR EVERYONE { SELECT NUMBER AS me.score IN 0 TO 9 }  HIGHEST this.score WINS BY TEAM";
    let mut table = Both::new(head, rules);
    assert_eq!(table.play("9 5 0 5").results(), "loss win loss win");
    assert_eq!(table.outcome().scores, Some([9, 10, 9, 10].map(Some).to_vec()));
    let sides = table.ask(|game, state| {
        let mut sides = Vec::new();
        game.sides(state, &mut |seat, side| {
            sides.push(format!("{seat} {} {}", side.kind, game.side_name(side)))
        });
        sides
    });
    assert_eq!(sides, ["0 team Red", "1 team Blue", "2 team Red", "3 team Blue"]);
    assert_eq!(table.restart(0).play("9 5 1 5").results(), "draw draw draw draw");
    refused("4 { score = 0 }", "HIGHEST this.score WINS BY TEAM", "team");
}

#[test]
fn a_tie_can_be_broken_the_other_way() {
    let rules = "FOR EVERYONE { SELECT NUMBER AS me.cards IN 0 TO 9 }  HIGHEST this.number / 2, LOWEST this.cards WINS";
    assert_eq!(Both::new("3", rules).play("0 5 4").results(), "loss loss win");
}

#[test]
fn everyone_chooses_on_the_same_position_before_anyone_acts() {
    let rules = "TOGETHER { SELECT NUMBER AS n IN 1 TO pot  pot -= n  me.took = pot }  HIGHEST this.took WINS";
    let mut table = Both::new("3 { took = 0 } pot = 3", rules);
    for (name, chosen) in [("3", 0), ("2", 1), ("1", 3)] {
        assert_eq!(table.legal(), "1 2 3");
        assert_eq!(table.ask(Game::have_chosen).map(|it| it.0), Some(chosen));
        table.play(name);
    }
    assert_eq!(table.outcome().scores, Some([0, -2, -3].map(Some).to_vec()));
}

#[test]
fn some_can_be_left_out_of_it() {
    let rules = "TOGETHER WHERE this.number != 2 { CHOOSE { \"Stay\" { }  \"Go\" { me.gone = true } } }  WINNERS WHERE this.gone";
    let mut table = Both::new("3", rules);
    assert_eq!(table.play("stay").mover(), 3);
    assert_eq!(table.play("go").results(), "loss loss win");
    refused("2", "TOGETHER { x = 1  SELECT PLAYER AS p }", "must start with");
}
