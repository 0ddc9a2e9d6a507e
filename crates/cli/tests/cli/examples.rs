//! `ruleplay test`

use serde_json::json;

use crate::{Desk, ruleplay};

#[test]
fn a_ruling_that_no_longer_holds_is_shown_with_its_line() {
    let rules = "GAME G PLAYERS 1 RULES { SELECT NUMBER AS n IN 1 TO 2  WIN }
        EXAMPLE \"Two\" { OFFERS \"1 2\" }
        EXAMPLE \"No two\" { REFUSES \"2\" }";
    let desk = Desk::new().with("g.bgl", rules);
    desk.run("test g.bgl")
        .exits(1)
        .prints("FAILED No two")
        .prints("1 of 2 examples failed")
        .says("g.bgl:3");
    let examples = desk.run("test g.bgl --json").exits(1).json()["files"][0]["examples"].clone();
    assert_eq!([&examples[0]["ok"], &examples[1]["ok"]], [true, false]);
    ruleplay("test chess go --json").exits(0).has(json!({ "ok": true }));
}
