//! What `SAY` shows to whom, and what a variable shows of a card.

use ruleplay_bgl::sight::Shown;
use ruleplay_core::{EventKind, Viewer};

use crate::{CARDS, FIRST, SECOND, WAIT, each_move, game, log, played};

const ALL: Viewer = Viewer::Spectator;

fn rules(actions: &str) -> ruleplay_bgl::BglGame {
    game(&format!(
        "{CARDS} SECRET code = 7  last = null  open = 0  FIELD F {{ SECRET mine = 1 }}
         ACTION play(card) {{ MOVE CARD card TO pile }}
         SETUP {{ me.bid = 3  DEAL 2 FROM stock TO me.hand }}
         RULES {{ {actions} {WAIT} END GAME }}"
    ))
}

/// What the first seat, the second and a spectator read, with `?` for a secret.
fn read(actions: &str, moves: &str) -> [String; 3] {
    let game = rules(actions);
    [FIRST, SECOND, ALL].map(|viewer| {
        let events = played(&game, moves).events(viewer).into_iter();
        let said = events.filter(|it| it.kind == EventKind::Message).map(|it| it.text);
        said.collect::<String>().replace("a secret", "?")
    })
}

#[test]
fn a_role_and_the_rank_of_a_drawn_card_show_only_to_their_holder() {
    let game = game(include_str!("told/message.bgl"));
    let (whole, seen) = (log(&game, "", Viewer::Referee), log(&game, "", SECOND));
    assert_eq!(
        seen[..5],
        [
            "Shuffled: stock",
            "Player 1 rolled in secret",
            "Your role is a secret",
            "A card went from stock to Player 1's hand",
            "drew a card of Player 1's hand rank a secret"
        ]
    );
    assert_eq!(seen[5..], whole[5..]);
    assert_eq!(log(&game, "", FIRST)[..5], whole[..5]);
}

#[test]
fn a_message_shows_a_value_to_those_who_could_work_it_out() {
    for (actions, moves, expected) in [
        (r#"SAY "{code} {F.mine} {stock.top.n}""#, "", ["? ? ?"; 3]),
        (r#"x = me.bid + 1  SAY "{x}""#, "", ["4", "?", "?"]),
        (r#"x = me.bid  x = 2  SAY "{x}""#, "", ["2"; 3]),
        (r#"F.note = me.bid  SAY "{F.note}""#, "", ["3", "?", "?"]),
        (r#"x = COUNT(CARD IN me.hand WHERE this.n > 4)  SAY "{x}""#, "", ["1", "?", "?"]),
        (r#"x = SUM(this.bid FOR EACH PLAYER)  SAY "{x}""#, "", ["?"; 3]),
        (r#"open = SUM(this.bid FOR EACH PLAYER)  SAY "{open}""#, "", ["3"; 3]),
        (r#"REVEAL me TO me.next  SAY "{me.bid}""#, "", ["3", "3", "?"]),
        (r#"REVEAL me  me.bid = 4  SAY "{me.bid}""#, "", ["4", "?", "?"]),
        (r#"REVEAL me  IF code == 0 { me.bid = 4 }  SAY "{me.bid}""#, "", ["3", "?", "?"]),
        (
            r#"REVEAL me  SELECT PLAYER AS p  FOR p { me.bid = 4 }  SAY "{me.bid}""#,
            "p2",
            ["3", "?", "?"],
        ),
        (r#"REVEAL me.hand  x = SUM(this.n FOR EACH CARD IN me.hand)  SAY "{x}""#, "", ["9"; 3]),
        (r#"REVEAL stock.top  SHUFFLE stock  SAY "{stock.top.n}""#, "", ["?"; 3]),
        (r#"c = stock.top  DEAL 1 FROM stock TO me.next.hand  SAY "{c.n}""#, "", ["?", "3", "?"]),
        (r#"SELECT CARD AS c IN me.hand  SAY "{c.n}""#, "C.5", ["5", "?", "?"]),
        (r#"SELECT CARD AS c IN me.hand  DO play(c)  SAY "{c} {c.n}""#, "C.5", ["C 5 5"; 3]),
        (r#"SELECT CARD AS c IN me.hand  REVEAL c  SAY "{c} {c.n}""#, "C.5", ["C 5 5"; 3]),
        (r#"SELECT CARD AS c IN me.hand  REVEAL me.hand  SAY "{c.n}""#, "C.5", ["5", "?", "?"]),
        (r#"SELECT NUMBER AS n IN 1 TO 3  SAY "{n}"  me.bid = n"#, "2", ["2", "?", "?"]),
        (r#"SELECT NUMBER AS n IN 1 TO 3  SAY "{n}"  me.bid = n  open += n"#, "2", ["2"; 3]),
        (r#"x = 1  CHOOSE { "A" { } "B" { x = 2 } }  me.bid = x  SAY "{x}""#, "a", ["1", "?", "?"]),
        (
            r#"x = 0  REPEAT 3 { x += 1  IF x == me.bid - 1 BREAK }  SAY "{x}"  code = x"#,
            "",
            ["2", "?", "?"],
        ),
        (
            r#"IF me.number == 2 { SAY "{x}"  code = x  WIN }
               x = 0  REPEAT 3 { x += 1  IF x == me.bid - 1 END TURN }"#,
            "",
            ["2", "?", "?"],
        ),
        // The rules choose what is said.
        (r#"IF code > 5 { x = 1 } ELSE { x = 2 }  SAY "{x}""#, "", ["1"; 3]),
        (r#"FOR EACH PLAYER AS p WHERE this.bid > 0 { SAY "{p}" }"#, "", ["Player 1"; 3]),
    ] {
        assert_eq!(read(actions, moves), expected, "{actions}");
    }
}

#[test]
fn a_message_to_one_player_reaches_nobody_else() {
    assert_eq!(read(r#"SAY "you bid {me.bid}" TO me"#, ""), ["you bid 3", "", ""]);
    assert_eq!(read(r#"SAY "{me} bid {me.bid}" TO me.next"#, ""), ["", "Player 1 bid ?", ""]);
}

#[test]
fn the_bundled_games_hide_nothing_in_their_messages() {
    each_move(&game(include_str!("../../../../games/cribbage.bgl")), 2, |play| {
        let said =
            |viewer| play.events(viewer).into_iter().filter(|it| it.kind == EventKind::Message);
        assert!(said(ALL).eq(said(Viewer::Referee)));
    });
}

#[test]
fn a_variable_does_not_follow_its_card_through_an_unseen_shuffle() {
    let game = game(include_str!("told/followed-card.bgl"));
    for seed in 0..20 {
        let mut play = ruleplay_core::Match::new(&game, seed);
        let last = |play: &ruleplay_core::Match<_>, viewer| {
            let view: ruleplay_bgl::sight::View = play.view(viewer);
            view.variables[0].value
        };
        assert_eq!([FIRST, SECOND, ALL].map(|viewer| last(&play, viewer)), [Shown::Hidden; 3]);
        assert_eq!(last(&play, Viewer::Referee), Shown::Card(5));
        play.apply(ruleplay_core::Notation::named_moves(&game, play.state())[0].mv);
        assert!(matches!(last(&play, ALL), Shown::Card(_)));
    }
}

#[test]
fn a_variable_follows_its_card_through_what_the_viewer_sees() {
    let (stock, hand, unknown) = (Shown::CardOf(0), Shown::CardOf(2), Shown::Hidden);
    let [three, four, five] = [2, 3, 4].map(Shown::Card);
    for (actions, moves, own, other) in [
        ("last = stock.top  DEAL 1 FROM stock TO me.hand", "", three, hand),
        ("last = me.hand.top  SHUFFLE me.hand", "", four, unknown),
        ("last = stock.top  SHUFFLE me.hand  MOVE CARD me.hand.top TO stock", "", stock, stock),
        ("c = stock.top  SHUFFLE stock  last = c", "", unknown, unknown),
        ("SELECT CARD AS last IN me.hand", "C.5", five, hand),
        ("SELECT CARD AS last IN me.hand  DEAL 1 FROM me.hand TO pile", "C.5", five, unknown),
        ("SELECT CARD AS c IN me.hand  last = c  DO play(c)", "C.5", five, five),
        (
            "last = me.hand.top  SELECT CARD AS c IN me.hand  MOVE CARD c TO stock",
            "C.5",
            four,
            unknown,
        ),
    ] {
        let game = rules(actions);
        let seen =
            [FIRST, SECOND].map(|viewer| played(&game, moves).view(viewer).variables[1].value);
        assert_eq!(seen, [own, other], "{actions}");
    }
}
