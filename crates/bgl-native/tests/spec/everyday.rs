//! Yes and no, local variables, changing a kind, rings, dice, phases and tiles.

use crate::both_engines::{Both, faults, game, holds, refused, warnings};

#[test]
fn yes_and_no_are_values() {
    holds(
        "2 { passed = false }",
        "me.passed = 2 > 1  both = me.passed AND me.next.passed",
        &[
            "me.passed",
            "!me.next.passed",
            "!both",
            "(IF both THEN 1 ELSE IF me.passed THEN 2 ELSE 3) == 2",
            "(IF both THEN 1 > 2 ELSE me.passed AND 2 > 1)",
            "SUM(this.passed FOR EACH PLAYER) == 1",
        ],
    );
    refused("2 x = 1", "x = 3  IF x { WIN }", "condition");
}

#[test]
fn a_local_variable_is_its_block_s_own() {
    let head = "2 x = 0 ACTION add(n) { LET gain = 2 * n  x += gain }";
    holds(head, "LET gain = 1  DO add(5)  gain += 1", &["gain == 2 AND x == 10"]);
    refused("2 x = 0", "IF x == 0 { LET y = 1 }  x = y", "`y`");
}

#[test]
fn a_token_changes_its_kind_in_place() {
    let head =
        "2 GRID G 2 BY 1 TOKEN Pawn { power = 1  age = 0 } TOKEN Queen LIMIT 1 { power = 9 }";
    let crown =
        "SPAWN Pawn AS p TO G[1, 1]  SPAWN Pawn AS q TO G[1, 1]  p.age = 4  CHANGE p TO Queen";
    holds(
        head,
        crown,
        &[
            "p IS Queen AND p.power == 9 AND p.age == 4 AND p.owner == me",
            "G[1, 1].token == q AND COUNT(Pawn) == 1",
        ],
    );
    faults(head, crown, "token_limit", &["CHANGE q TO Queen"]);
}

#[test]
fn steps_go_round_a_ring_and_off_a_track() {
    holds(
        "2 RING R 5 TRACK T 5",
        "",
        &[
            "AHEAD(R[4], 8) == R[2]",
            "AHEAD(R[1], -1) == R[5]",
            "AHEAD(T[4], 1) == T[5]",
            "AHEAD(T[4], 2) == null",
        ],
    );
}

#[test]
fn sizes_can_be_worked_out() {
    let head = "3 OPTION each = 2 CARD C PUBLIC DECK d { (each * playerCount + 1) C } TRACK T (playerCount + each)";
    holds(head, "", &["d.cardCount == 7 AND COUNT(T) == 5"]);
}

#[test]
fn a_die_shows_each_face_as_often_as_it_has_it() {
    let rolls = "REPEAT 3000 { ROLL Attack AS blow  hits += blow == Hit }";
    holds("2 hits = 0 DIE Attack { Hit Hit Miss }", rolls, &["hits > 1900 AND hits < 2100"]);
    refused("2 NAMES Crop { Bean } NAMES Pest { Crow } DIE Seed { Bean Crow }", "WIN", "two lists");
}

#[test]
fn a_phase_lasts_until_the_next_is_called() {
    let rules = r#"PHASE Bidding { CHOOSE { "Pass" { END TURN }  "Bid" { NEXT PHASE Playing WITH me.previous } } }
                   PHASE Playing { CHOOSE { "Play" { END TURN }  "Again" { NEXT PHASE Bidding } } }"#;
    let mut table = Both::new("3", rules);
    for (name, mover, legal) in [
        ("pass", 2, "pass bid"),
        ("bid", 1, "play again"),
        ("play", 2, "play again"),
        ("again", 2, "pass bid"),
    ] {
        assert_eq!((table.play(name).mover(), table.legal().as_str()), (mover, legal));
    }
    refused("2", "PHASE A { SELECT PLAYER AS p  NEXT PHASE B }", "`B`");
}

#[test]
fn a_tile_lies_on_a_field_and_its_edges_turn_with_it() {
    let head = "2 GRID Map 3 BY 3 GROWS { PUBLIC DECK tile } CARD Bend { EDGES 1, 2, 3, 4 } PUBLIC DECK d { Bend }";
    holds(
        head,
        "c = d.top  c.turn = 1  MOVE CARD c TO Map[2, 2].tile",
        &[
            "c.deck.field == Map[2, 2]",
            "EDGE(c, north) == 4 AND EDGE(c, east) == 1",
            "EDGE(c, north, 0) == 1 AND EDGE(c, west, -1) == 1",
            "!EDGE(c, northeast) > 0",
            "!EDGE(Map[1, 1].tile.top, north) > 0",
        ],
    );
}

#[test]
fn braces_in_a_prompt_are_warned_of() {
    let found = warnings(&game("2", r#"SELECT "Whom, {me}?" PLAYER AS p  FOR p { WIN }"#));
    assert_eq!(found, ["a prompt is shown as it is written, braces and all"]);
}
