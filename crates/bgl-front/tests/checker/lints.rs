//! Each kind of slip draws one warning, which its fixes end, and the sound rules most like it draw none.

use std::fmt::Write;
use std::path::Path;

use ruleplay_bgl_front::{Settings, compile, lint};
use ruleplay_core::{Diagnostic, Source, edited};

/// All that `check` says.
fn diagnostics(text: &str) -> Vec<Diagnostic> {
    let compiled = compile(Source::new("test.bgl", text), &Settings::default());
    [lint(&compiled), compiled.diagnostics].concat()
}

/// A whole, sound game, with these declarations and these actions in its turn.
fn game(case: &str) -> String {
    let (declarations, actions) = case.split_once(" | ").unwrap_or(("", case));
    format!(
        "GAME T PLAYERS 2 {{ score = 0  lives = 3  PUBLIC DECK hand }}
GRID Board 3 BY 3  TRACK Path 5  TOKEN Pawn  NAMES Suit {{ Red Blue }}
CARD Plain {{ suit = EACH Suit  rank = EACH 1 TO 9 }}  PUBLIC DECK stock {{ Plain }}
{declarations}
RULES {{
  SELECT FIELD AS f  SPAWN Pawn TO f  SELECT CARD AS c  MOVE CARD c TO me.hand
  ROLL 1 TO 6 AS die  me.score += die
  {actions}
  IF me.score > 20 {{ WIN }}
  END TURN
}}"
    )
}

/// Each case's warning with its place between « and », and what each fix makes of the text.
fn drawn(wrap: fn(&str) -> String, cases: &[&str]) -> String {
    let mut out = String::new();
    for text in cases.iter().map(|case| wrap(case)) {
        let found = diagnostics(&text);
        let [warning] = &found[..] else { panic!("{text}\n{found:?}") };
        assert!(
            !warning.is_error() && warning.hints.len() + warning.related.len() > 0,
            "{warning:#?}"
        );
        let place = warning.span.unwrap().range();
        let before = text[..place.start].rsplit('\n').next().unwrap().trim_start();
        let after = text[place.end..].split('\n').next().unwrap();
        writeln!(out, "{before}«{}»{after}\n    {}", &text[place], warning.message).unwrap();
        warning.hints.iter().for_each(|hint| writeln!(out, "    hint: {hint}").unwrap());
        for (rank, fix) in warning.fixes.iter().enumerate() {
            let fixed = edited(&text, &fix.edits);
            let left = diagnostics(&fixed);
            // A later fix says what else may be meant, which can be another slip.
            let is_other =
                |it: &Diagnostic| rank > 0 && !it.is_error() && it.message != warning.message;
            assert!(left.iter().all(is_other), "{fixed}\n{left:?}");
            let new: Vec<_> =
                fixed.lines().filter(|line| !text.lines().any(|it| it == *line)).collect();
            writeln!(out, "    fix: {} → {}", fix.title, new.join(" ⏎").trim()).unwrap();
        }
    }
    out
}

#[track_caller]
fn sound(wrap: fn(&str) -> String, cases: &[&str]) {
    let alarms = cases.iter().map(|case| (case, diagnostics(&wrap(case))));
    let alarms: Vec<_> =
        alarms.filter_map(|(case, found)| Some((case, found.first()?.message.clone()))).collect();
    assert!(alarms.is_empty(), "{alarms:#?}");
}

#[test]
fn misleading_layout() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "me.lives =- 1",
            "me.lives =-die",
            "me.lives=-1",
            "IF die > 3\n    me.lives += 1  // why\n    me.score += 1\n    SAY \"up\"",
            "IF die > 3 me.lives += 1\n    me.score += 1",
            "IF die > 3 me.lives += 1  me.score += 1",
            "IF die > 3 { WIN }\n  ELSE\n  \tme.lives += 1\n  \tCHOOSE { \"a\" { } }",
            "IF die > 3\n    IF die > 4\n      me.lives += 1\n      me.score += 1",
            "WHILE me.lives > 1\n    me.lives -= 1\n    me.score += 1",
            "SELECT Pawn AS p WHEN NONE\n    me.lives -= 1\n    me.score -= 1\n  DESTROY p",
            "IF die > 3\n    IF die > 4\n      me.lives += 1\n  ELSE\n    me.score += 1",
        ]
    ));
    sound(
        game,
        &[
            "me.lives = -1  me.lives -= 1",
            "way = 1 | way=-1",
            "IF die > 3\n    me.lives += 1\n  me.score += 1",
            "IF die > 3\n  me.lives += 1\n  me.score += 1",
            "IF die > 3 END TURN  me.score += 1",
            "IF die > 3 me.lives += 1  IF die > 4 me.score += 1",
            "IF die > 3\n    IF die > 4\n      me.lives += 1\n    ELSE\n      me.score += 1",
            "SELECT Pawn AS p WHEN NONE END TURN\n    DESTROY p",
        ],
    );
}

#[test]
fn turns_and_loops() {
    let bare = |rules: &str| format!("GAME T PLAYERS 2 {{ n = 0 }} {rules}");
    insta::assert_snapshot!(
        drawn(
            bare,
            &[
                "RULES { ROLL 1 TO 6 AS me.n  CHOOSE { \"Stop\" { WIN } \"Go\" { } } }",
                "SETUP { END TURN } RULES { CHOOSE { \"a\" { WIN } \"b\" { } } OTHERWISE { END TURN } }",
                "ACTION go { CHOOSE { \"a\" { WIN } \"b\" { FOR me.next { SELECT PLAYER AS me.n } } } } RULES { DO go }",
                "RULES { SELECT NUMBER AS me.n IN 1 TO 3  END TURN }",
            ]
        ) + &drawn(
            game,
            &[
                "IF die > 5 { FOR EVERYONE { me.lives += 1  END TURN } }",
                "n = 0  WHILE n < 2 { DEAL 1 FROM stock TO me.hand }",
                "IF die > 5 { LOSE  SAY \"{me} is out\" }",
            ]
        )
    );
    sound(
        bare,
        &[
            "RULES { FOR EVERYONE { CHOOSE { \"a\" { WIN } \"b\" { } } } }",
            "RULES { CHOOSE { \"a\" { WIN } \"b\" { } }  FOR me.next { CHOOSE { \"c\" { WIN } \"d\" { } } } }",
            "RULES { CHOOSE { \"a\" { WIN } \"b\" { } }  currentPlayer = me.next }",
            "RULES { CHOOSE { \"a\" WHERE me.n < 3 { me.n += 1 } \"b\" WHERE me.n > 3 { WIN } } WHEN NONE END TURN me.n += 1 }",
            "RULES { SELECT NUMBER AS me.n IN 1 TO 3  HIGHEST this.n WINS }",
            "ACTION pass { END TURN } RULES { CHOOSE { \"a\" { WIN } \"b\" { DO pass } } }",
        ],
    );
    sound(
        game,
        &[
            "FOR EACH PLAYER AS p WHERE this.lives > die { NEXT TURN p }",
            "ACTION step { n += 1 } | n = 0  WHILE n < 2 { DO step }",
            "WHILE me.hand.cardCount < 2 { DEAL 1 FROM stock TO me.hand }",
            "WHILE die > 1 { CHOOSE { \"Stop\" { END TURN } \"Go\" { } } }",
        ],
    );
}

#[test]
fn fields_off_the_board() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "IF Board[0, 2].owner == me { WIN }",
            "IF f == Board[3, 4] OR f == Board[1, 1] { WIN }",
            "IF f == Path[0] { WIN }",
            "IF f == Path[6] { WIN }",
            "GRID Isle 2 BY 2 WHERE this.row == this.column | IF f == Isle[1, 2] { WIN }",
            "FOR EACH NUMBER AS n IN 0 TO 2 { IF f == Board[n, 1] { WIN } }",
        ]
    ));
    sound(
        game,
        &[
            "OPTION size = 2  GRID Isle size BY size | IF size > 2 AND f == Isle[3, 3] { WIN }",
            "FOR EACH NUMBER AS n IN 0 TO 2 { IF f == Board[n + 1, 3] { WIN } }",
        ],
    );
}

#[test]
fn a_member_that_is_not_looked_at() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "IF LINE(f WHILE f.owner == me) > 2 { WIN }",
            "IF COUNT(FIELD IN GROUP(f.north WHILE f.north.owner == me)) > 2 { WIN }",
            "IF ANY(FIELD IN RAY(Board[1, 1], east WHILE f.token == null)) { WIN }",
            "IF COUNT(FIELD WHERE f.owner == me) > 2 { WIN }",
            "IF ANY(PLAYER AS p WHERE me.score > 9) { WIN }",
            "me.score = SUM(c.rank FOR EACH CARD IN me.hand)",
            "FOR EACH FIELD AS g WHERE f.row == 1 { SPAWN Pawn TO g }",
            "SELECT FIELD AS g WHERE f.token == null  SPAWN Pawn TO g",
            "SELECT FIELD AS g WHERE g.token == null  SPAWN Pawn TO g",
        ]
    ));
    sound(
        game,
        &[
            "IF LINE(f WHILE ANY(Pawn AS p WHERE p.field == this)) > 2 { WIN }",
            "me.score = SUM(c.rank FOR EACH CARD IN me.hand WHERE this.suit == Red)",
            "me.score = SUM(die FOR EACH CARD IN me.hand)",
            "CHOOSE { SELECT PLAYER AS p WHERE me.score > 3 { p.lives -= 1 } \"Pass\" { } }",
        ],
    );
}

#[test]
fn one_player_for_all() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "FOR EACH PLAYER AS p { me.lives += 1 }",
            "FOR EACH PLAYER { me.lives += 1 }",
            "ACTION draw { DEAL 1 FROM stock TO me.hand } | FOR EACH PLAYER AS p { DO draw }",
            "FOR EACH PLAYER AS p WHERE this != me { SELECT CARD AS k IN me.hand  MOVE CARD k TO stock }",
            "FOR EACH PLAYER AS p { p.lives = 2  DEAL 1 FROM stock TO me.hand }",
            "FOR EACH PLAYER AS p { IF p.score > 9 { LOSE } }",
            "FOR EVERYONE { SELECT NUMBER AS bid IN 0 TO 3 }  me.score += bid",
            "IF die > 5 { HIGHEST me.score WINS }",
            "IF die > 5 { LOWEST this.score, me.hand.cardCount WINS }",
            "IF die > 5 { WINNERS WHERE me.score > 3 }",
            "FOR EACH PLAYER { CHOOSE { \"Pass\" { } } }",
            "SETUP { DEAL 3 FROM stock TO me.hand } | ",
            "SETUP { FOR EACH PLAYER AS p { p.lives = 2  REPEAT 3 { DEAL 1 FROM stock TO me.hand } } } | ",
            "SELECT PLAYER AS p  p.lives -= 1  IF die > 5 { HIGHEST p.score WINS }",
            "DEFINE mine = me.score | IF die > 5 { LOWEST mine WINS }",
        ]
    ));
    sound(
        game,
        &[
            "FOR EACH PLAYER AS p { p.score -= 1  me.score += 1 }",
            "pot = 0 | FOR EACH PLAYER { pot += 1 }  IF die > 5 { WINNERS WHERE pot > 3 }",
            "FOR EACH PLAYER WHERE this != me { me.score += 1 }",
            "IF die > 5 { HIGHEST this.score - me.score WINS }",
            "IF die > 5 { HIGHEST COUNT(Pawn AS p WHERE p.owner == this AND p.owner != me) WINS }",
            "SETUP { DEAL 3 FROM stock TO me.hand  DEAL 4 FROM stock TO me.next.hand } | ",
            "FOR EACH PLAYER AS p WHERE this != me { me.score += 1 }",
            "FOR EACH PLAYER AS p { FOR p { DEAL 1 FROM stock TO me.hand } }",
            "FOR EACH PLAYER AS p { DEAL 1 FROM p.hand TO me.hand }",
            "FOR EACH PLAYER AS p WHERE this != me { IF p.score < 3 { WIN } }",
            "FOR EVERYONE { SELECT NUMBER AS bid IN 0 TO 3  me.score += bid }",
            "IF die > 5 { HIGHEST SUM(p.score FOR EACH PLAYER AS p) WINS }",
        ],
    );
}

#[test]
fn tokens_for_player_1_alone() {
    let race = |setup: &str| {
        format!("GAME T PLAYERS 2 TRACK Path 5 TOKEN Pawn SETUP {{ {setup} }}
        RULES {{ SELECT Pawn AS p WHERE this.owner == me WHEN NONE {{ LOSE }}  DESTROY p  END TURN }}")
    };
    insta::assert_snapshot!(drawn(race, &["SPAWN Pawn TO Path[1]  SPAWN Pawn TO Path[5]"]));
    sound(race, &["SPAWN Pawn TO Path[1]  SPAWN Pawn AS p TO Path[5]  p.owner = me.next"]);
}

#[test]
fn what_nothing_uses() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "me.points = me.score + 3",
            "spare = die",
            "IF die > 3 me.spare = die",
            "me.scroe = 5  me.next.scroe = 6",
            "pot = 0 | Pot = 5",
            "f.token.feild = f",
            "winner = me  winer = me.next  IF winner == me WIN",
            "CARD Joker { siut = Red }  PUBLIC DECK box { Joker } | IF c.suit == Red { WIN }",
            "lives = 2",
            "ROLL 1 TO 6 AS luck",
            "SELECT NUMBER AS power IN 1 TO 3  me.lives -= 2",
            "TOKEN Bank { reds = 0  blues = 0 } | SPAWN Bank AS b TO f  SELECT Suit AS s  b.s = 1",
            "ACTION finish { IF me.score > 9 { LOSE } } | ",
            "DEFINE rich = me.score > 9 | ",
            "OPTION goal = 20 | ",
            "ACTION hit(target) { me.lives -= 1 } | DO hit(me.next)",
            "CARD Bolt { ACTION { me.lives -= 1 } }  PUBLIC DECK spells { Bolt } | ",
            "CARD Bolt { CONDITION (me.score > 1) }  PUBLIC DECK spells { Bolt } | ",
        ]
    ));
    sound(
        game,
        &[
            "shown = 0 | shown = die",
            "pots = 1  SAY \"{pots}\"",
            "CARD Joker { suits = 2  suit = Red  laugh = 1 }  PUBLIC DECK box { Joker } | IF c.suit == Red { WIN }",
            "SPAWN Pawn AS p TO f",
            "ROLL 1 TO 6 AS _luck",
            "SELECT Pawn AS p  me.score += f.distanceFromSelectedToken",
            "OPTION most = 3  TOKEN King LIMIT most | SPAWN King TO f",
            "OPTION start = 3  pot = start | ",
        ],
    );
}

#[test]
fn cards_and_tokens_that_never_come_into_play() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "CARD Joker | ",
            "TOKEN Wolf | IF ANY(Wolf IN f) { LOSE }",
            "PUBLIC DECK shop | DEAL 1 FROM shop TO me.hand",
            "PRIVATE DECK bag { Plain }  SETUP { FOR EVERYONE { DEAL 3 FROM bag TO me.hand } } | me.score += c.rank",
            "PRIVATE DECK bag { Plain }  SETUP { FOR EVERYONE { DEAL 3 FROM bag TO me.hand }  SHUFFLE bag } | me.score += c.rank",
        ]
    ));
    sound(
        game,
        &[
            "CARD Joker  PUBLIC DECK box { 0 Joker } | ",
            "PUBLIC DECK shop  ACTION fill(d) { DEAL 1 FROM stock TO d } | DO fill(shop)",
            "PRIVATE DECK bag { Plain }  SETUP { FOR EACH DECK AS d { SHUFFLE d }  DEAL 3 FROM bag TO stock } | me.score += c.rank",
            "CARD Coin  PRIVATE DECK bag { 9 Coin } | DEAL 1 FROM bag TO stock  me.score += c.rank",
        ],
    );
}

#[test]
fn what_may_be_unset() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "IF die > 5 { me.next.stunned = 1 }  IF me.stunned != 1 { me.score += 1 }",
            "IF NOT me.stunned == 1 { me.stunned = 1 } ELSE { me.stunned = 0 }",
            "CHOOSE { \"Go\" { IF me.slow != 1 { me.slow = 1 } } \"Rest\" { me.slow = 0 } }",
            "IF f.taken == 0 { f.taken = 1 }",
            "SELECT FIELD AS g WHERE this.token == null AND this.by != me  g.by = me",
            "SELECT NUMBER AS n IN 1 TO 5 WHERE this != last  last = n",
            "IF leader == null { leader = me }",
            "SETUP { Board[1, 1].wall = 1 } | IF die > 2 { IF f.wall != 1 { WIN } }",
            "CARD Wild  PUBLIC DECK box { Plain Wild } | SELECT CARD AS k IN box WHERE this.suit != Red  MOVE CARD k TO stock",
        ]
    ));
    sound(
        game,
        &[
            "IF last != null { me.score += last }  last = die",
            "IF die > 3 { x = 1 } ELSE { x = 2 }  IF x != 1 { WIN }",
            "SETUP { FOR EVERYONE { me.stunned = 0 } } | IF me.stunned != 1 { me.stunned = 1 }",
            "round = 1 | IF round > 1 AND last != me { WIN }  last = me  round += 1",
            "round = 1 | IF round == 1 { leader = me }  IF leader != me { WIN }  round += 1",
            "IF ANY(Pawn WHERE this.age != 2) { WIN }  SPAWN Pawn AS p TO f  p.age = die",
            "IF NOT (me.stunned == 1) { me.stunned = 1 }",
        ],
    );
}

#[test]
fn tests_that_never_hold() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "IF die == 7 { WIN }",
            "IF c.rank > 9 { WIN }",
            "IF f.row == 0 { WIN }",
            "IF 6 <= LINE(f WHILE this.owner == me) { WIN }",
            "IF me.lives <= 0 { LOSE }",
            "round = 1 | IF round > 10 { END GAME }",
            "pot = 0 | pot = die  IF pot >= 20 { WIN }",
            "pot = 0 | pot = 0  pot += die  IF pot >= 20 { WIN }",
            "IF die == 1 AND die == 6 { WIN }",
            "IF f.row == 1 AND die < 2 AND die > 5 { WIN }",
            "IF c.suit != Red OR c.suit != Blue { WIN }",
            "IF me.score > me.score { WIN }",
            "IF die >= 3 { me.lives += 1 } ELSE IF die >= 5 { me.lives += 2 }",
            "IF f.owner == me { me.lives += 1 } ELSE IF f.owner == me { WIN }",
        ]
    ));
    sound(
        game,
        &[
            "OPTION sides = 6 | ROLL 1 TO sides AS n  IF n == 7 OR playerCount == 3 { WIN }",
            "pot = 0 | pot = 0  REPEAT 4 { pot += die }  IF pot >= 20 { WIN }",
            "CARD Dud { power = 1 }  PUBLIC DECK box { 2 Dud } | IF c.power > box.top.power { WIN }",
            "ROLL 2 1-6 AS sum  IF sum == 12 OR die > 2 AND die < 5 { WIN }",
            "IF die >= 5 { me.lives += 2 } ELSE IF die >= 3 { me.lives += 1 } ELSE IF die < 2 { WIN }",
        ],
    );
}

#[test]
fn actions_that_do_not_do_what_they_seem_to() {
    insta::assert_snapshot!(drawn(
        game,
        &[
            "me.lives = me.lives",
            "DEAL 1 FROM me.hand TO me.hand",
            "me.score += 1 / 2 * die",
            "CHOOSE { \"Work\" { me.score += 1 } \"Work\" { me.lives += 1 } }",
            "SAY \"{me} has me.score.\"",
        ]
    ));
    sound(
        game,
        &[
            "me.score += die * 1 / 2 + 7 / 2",
            "CHOOSE { \"Go\" WHERE die > 3 { WIN } \"Go\" WHERE die < 4 { } }",
            "SAY \"Look at me. {me.score} points in this game.score\"",
        ],
    );
}

#[test]
fn one_name_for_two_things() {
    let discard = "ACTION discard { SELECT CARD AS k  MOVE CARD k TO stock }";
    let pick = "ACTION pick { SELECT CARD AS k }";
    insta::assert_snapshot!(drawn(
        game,
        &[
            "ACTION check { ROLL 1 TO 6 AS die  IF die == 6 { WIN } } | DO check  me.lives += die",
            "ACTION draw { c = stock.top  MOVE CARD c TO me.hand } | DO draw  me.score += c.rank",
            &format!("{discard} | k = stock.top  DO discard  me.score += k.rank"),
            &format!(
                "{discard} | IF die > 3 {{ SELECT CARD AS k }}  DO discard  me.score += k.rank"
            ),
            &format!("k = null  {discard} | SELECT CARD AS k  DO discard  me.score += k.rank"),
            &format!(
                "{pick} {discard} | DO pick  MOVE CARD k TO stock  DO discard  me.score += k.rank"
            ),
            "ACTION bonus { i = 0  WHILE i < 5 { i += 1 } } | i = 0  WHILE i < 3 { DO bonus  i += 1 }",
        ]
    ));
    sound(
        game,
        &[
            &format!("{discard} | SELECT CARD AS k  me.score += k.rank  DO discard  DO discard"),
            &format!("{discard} | DO discard  me.score += k.rank  DO discard  me.score += k.rank"),
            &format!("{discard} | k = null  IF die > 3 {{ DO discard }}  IF k != null {{ WIN }}"),
            &format!("{pick} | SELECT CARD AS k  IF die > 3 {{ DO pick }}  me.score += k.rank"),
            "ACTION search { found = 0  IF die > 3 { found = 1 }  me.score += found } | found = 0  DO search  IF found == 1 { WIN }",
            "ACTION cap { IF die > 4 { die = 4  me.lives += die } } | DO cap  me.score += die",
            "ACTION swap { SELECT CARD AS k  c = k  MOVE CARD c TO stock } | DO swap  me.score += c.rank",
            "ACTION stop { left = 0 } | left = 3  WHILE left > 0 { left -= 1  DO stop }",
        ],
    );
}

#[test]
fn the_games_and_examples_of_the_project_draw_no_warning() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let files = |folder| std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let docs = files(root.join("docs")).filter(|it| it.is_dir()).flat_map(files);
    let pages =
        docs.chain([root.join("README.md")]).filter_map(|it| std::fs::read_to_string(it).ok());
    let mut games = 0;
    for page in pages {
        let examples = page.split("```bgl").skip(1).map(|rest| rest.split("```").next().unwrap());
        // Rules that read a sheet need the catalog, and the tutorial's own test checks them.
        for example in examples.filter(|it| it.contains("RULES") && !it.contains("CARDS FROM")) {
            // A file's name may follow the fence.
            let example = example.split_once('\n').unwrap().1;
            assert_eq!(diagnostics(example), [], "{example}");
            games += 1;
        }
    }
    for file in files(root.join("games")) {
        if let Ok(text) = std::fs::read_to_string(&file) {
            assert_eq!(diagnostics(&text), [], "{file:?}");
            games += 1;
        }
    }
    assert!(games >= 8 + 21);
}

#[test]
fn cards_within_cards_are_warned_of_only_for_an_event_that_is_never_raised() {
    let text = "GAME T PLAYERS 2 { chips[2] = 0  PUBLIC DECK hand { 2 Twice  Coin }  PUBLIC DECK table }
        CARD Coin { ACTION { SELECT NUMBER AS n IN 1 TO 2  me.chips[n] += 1 }
            ON dusk { SELECT CARD AS c IN me.table  MOVE CARD c TO me.hand }  ON dawn { me.chips[1] = 0 } }
        CARD Twice { ACTION { SELECT CARD AS c IN me.hand  MOVE CARD c TO me.table  RESOLVE c  RESOLVE c } }
        RULES { SELECT CARD AS c IN me.hand  RAISE dusk IN me.table  MOVE CARD c TO me.table  RESOLVE c
            IF me.chips[2] > 3 { WIN }  END TURN }";
    let compiled =
        ruleplay_bgl_front::compile(ruleplay_core::Source::new("t.bgl", text), &Default::default());
    assert!(compiled.diagnostics.is_empty(), "{:#?}", compiled.diagnostics);
    let messages =
        Vec::from_iter(ruleplay_bgl_front::lint(&compiled).into_iter().map(|it| it.message));
    assert_eq!(messages, ["nothing raises `dawn`, so this never runs"]);
}
