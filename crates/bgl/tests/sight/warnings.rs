use ruleplay_bgl::{Settings, compile};
use ruleplay_core::Source;

use crate::{CARDS, WAIT};

/// The text that each warning points at, and whether it is about a list of choices.
fn warnings(actions: &str) -> Vec<(String, bool)> {
    let text = format!(
        "{CARDS} open = 0  SECRET code = 0  FIELD F  TOKEN Spy {{ SECRET rank = 0 }}  DEFINE mine(t) = t.owner == me
         SETUP {{ SHUFFLE stock  FOR EVERYONE {{ DEAL 2 FROM stock TO me.hand  SPAWN Spy TO F }} }}
         RULES {{ {} END TURN }}",
        actions.replace("WAIT", WAIT).replace("OTHER", &format!("FOR me.next {{ {WAIT} }}"))
    );
    let compiled = compile(Source::new("test.bgl", &text), &Settings::default());
    assert!(compiled.rules.is_some(), "{:#?}", compiled.diagnostics);
    let warnings = compiled.diagnostics.iter();
    warnings
        .map(|it| (text[it.span.unwrap().range()].to_owned(), it.message.contains("offered")))
        .collect()
}

#[test]
fn a_decision_that_reads_what_the_chooser_cannot_see_draws_a_warning() {
    for actions in [
        "SELECT CARD AS c IN me.next.hand WHERE this.n > 2",
        "SELECT CARD AS c IN me.hand WHERE this.n > stock.top.n",
        "SELECT PLAYER AS p WHERE this.bid > 0",
        "SELECT CARD AS c WHERE this.deck != stock  SELECT NUMBER AS n IN 1 TO c.n",
        "ROLL 1 TO 3 AS code  SELECT NUMBER AS n IN 1 TO code",
        "ROLL 1 TO 3 AS x  code = x  SELECT NUMBER AS n IN 1 TO code",
        "SELECT NUMBER AS code IN 1 TO 3  FOR me.next { SELECT NUMBER AS n IN 1 TO code }",
        "REVEAL stock.top TO me  SHUFFLE stock  SELECT NUMBER AS n IN 1 TO stock.top.n",
        "SELECT TOKEN AS t WHERE this.rank > 0",
        "SELECT NUMBER AS n IN 0 TO me.next.bid",
        "high = stock.top.n  SELECT NUMBER AS n IN 1 TO 9 WHERE this > high",
        "CHOOSE { \"Call\" WHERE ANY(C IN me.next.hand) { } \"Fold\" { } }",
    ] {
        let found = warnings(actions);
        assert!(matches!(found[..], [(_, true)]), "{actions}: {found:?}");
    }
}

#[test]
fn fair_uses_of_secrets_draw_none() {
    for actions in [
        "SELECT CARD AS c IN me.hand WHERE this.n > pile.top.n AND this.n > me.bid",
        "SELECT CARD AS c IN me.next.hand  MOVE CARD c TO me.hand",
        "SELECT AS c WHERE this.deck == me.hand AND this.n > 1 OR this == stock",
        "SELECT TOKEN AS t WHERE mine(this) AND this.rank > 0",
        "FOR EACH PLAYER AS p { FOR p { SELECT CARD AS c IN p.hand WHERE this.n > 1 } }",
        "REVEAL me.next.hand TO me  SELECT CARD AS c IN me.next.hand WHERE this.n > 2",
        "SELECT CARD AS c IN me.hand  SELECT PLAYER AS p  MOVE CARD c TO p.hand",
        "SELECT CARD AS c IN me.hand  MOVE CARD c TO pile  x = c.n  OTHER  open = x",
        "x = stock.top.n  open = x  WAIT  open = open + 1",
        "x = me.hand.top.n  REVEAL me.hand  OTHER  open = x",
        "c = stock.top  WAIT  MOVE CARD c TO pile",
        "SELECT NUMBER AS me.bid IN 1 TO 3  OTHER  open = me.bid",
        "me.bid += 1  x = me.bid  OTHER  open = x",
        "x = stock.top.n  WAIT  open = x",
        "ROLL 1 TO 6 AS me.bid  me.bid = me.bid * 2  OTHER  open = me.bid",
        "SELECT CARD AS c IN me.hand  OTHER  MOVE CARD c TO pile",
        "SELECT CARD AS c WHERE this.deck != stock AND this.deck.owner == null  SELECT NUMBER AS n IN 1 TO c.n",
        "SELECT CARD AS c WHERE NOT (this.deck == stock OR this.deck.owner != me AND this.deck != pile)  SELECT NUMBER AS n IN 1 TO c.n",
        "SELECT CARD AS c IN me.hand  MOVE CARD c TO stock  SELECT NUMBER AS n IN 1 TO c.n",
        "REVEAL stock.top TO me  WAIT  SELECT NUMBER AS n IN 1 TO stock.top.n",
        "SELECT NUMBER AS code IN 1 TO 3  SELECT NUMBER AS n IN 1 TO code",
    ] {
        assert_eq!(warnings(actions), [], "{actions}");
    }
}

#[test]
fn a_card_of_any_deck_but_the_unseen_one_is_seen() {
    let text = "GAME T PLAYERS 2 CARD C { n = EACH 1 TO 4 } PRIVATE DECK bag { C } PUBLIC DECK left PUBLIC DECK right
        SETUP { SHUFFLE bag  DEAL 1 FROM bag TO left  DEAL 1 FROM bag TO right }
        RULES { SELECT CARD AS c WHERE this.deck != bag  SELECT NUMBER AS k IN 1 TO c.n  WIN }";
    assert_eq!(compile(Source::new("test.bgl", text), &Settings::default()).diagnostics, []);
}

/// The text that each warning with these words points at.
fn marked(actions: &str, words: &str) -> Vec<String> {
    let text = format!(
        "{CARDS} open = 0  SECRET code = 0  FIELD F {{ SECRET mine = 0 }} RULES {{ {actions} {WAIT} END TURN }}"
    );
    let compiled = compile(Source::new("test.bgl", &text), &Settings::default());
    let warnings = compiled.diagnostics.iter().filter(|it| it.message.contains(words));
    warnings.map(|it| text[it.span.unwrap().range()].to_owned()).collect()
}

#[test]
fn a_message_that_nobody_can_read_draws_a_warning() {
    for (actions, is_unreadable) in [
        (r#"SAY "{code}""#, true),
        (r#"SAY "{me} {F.mine}" TO me"#, true),
        (r#"x = COUNT(FIELD WHERE this.mine == 1)  SAY "{x}""#, true),
        (r#"x = SUM(this.bid FOR EACH PLAYER)  SAY "{x}""#, true),
        (r#"FOR EVERYONE { REVEAL me }  x = SUM(this.bid FOR EACH PLAYER)  SAY "{x}""#, false),
        (r#"x = SUM(this.bid FOR EACH PLAYER WHERE this == me)  SAY "{x}""#, false),
        (r#"open = code  SAY "{open} {me.bid}""#, false),
        (r#"SELECT NUMBER AS code IN 1 TO 3  SAY "{code}" TO me"#, false),
        (r#"x = code  x = 1  SAY "{x}""#, false),
    ] {
        let message = &actions[actions.find("SAY").unwrap()..];
        let expected = Vec::from_iter(is_unreadable.then_some(message));
        assert_eq!(marked(actions, "every player will read"), expected, "{actions}");
    }
}

#[test]
fn a_draw_that_passes_through_a_declared_variable_draws_a_warning() {
    let words = "hides nothing";
    assert_eq!(marked("SELECT NUMBER AS open IN 1 TO 3  me.bid = open", words), ["open"]);
    assert_eq!(marked("ROLL 1 TO 3 AS open  code = open", words), ["open"]);
    assert!(marked("ROLL 1 TO 3 AS open  me.bid += open", words).is_empty());
    assert!(marked("ROLL 1 TO 3 AS open  me.bid = open  open = 0", words).is_empty());
}
