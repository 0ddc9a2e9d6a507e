//! What each engine puts in its scenes.

use ruleplay_catalog::{Format, Input, with_game};
use ruleplay_core::scene::{Colour, Figure, Link, Scene};
use ruleplay_core::{Match, Viewer};
use ruleplay_draw::Artist;
use serde_json::json;

use crate::{bgl, bundled, cells, first_scene, frame, open, scenes, svg};

fn place_of(scene: &Scene, id: &str) -> (f32, f32) {
    let board = &scene.boards[0];
    let spot = &board.spots[board.pieces.iter().find(|it| it.handle.id == id).unwrap().spot];
    (spot.x, spot.y)
}

#[test]
fn babas_things_keep_their_ids_when_pushed_in_a_line_or_swapped() {
    let level = Input::new(Format::Baba, "level", "BRR..\nrip.W\nbiy..\nwi.f.\n");
    let story = scenes(&level, ">>VVV<", Viewer::Spectator);
    let pushed = ["thing-0", "thing-1", "thing-2"].map(|id| place_of(&story[2], id));
    assert_eq!(pushed, [(2.0, 0.0), (3.0, 0.0), (4.0, 0.0)]);

    let level = Input::new(Format::Baba, "level", "wi.fB\nbiy.W\n");
    let story = scenes(&level, "<", Viewer::Spectator);
    let wall = |scene: &Scene| {
        scene.boards[0].pieces.last().map(|it| (it.handle.id.clone(), it.figure.clone()))
    };
    assert_eq!(wall(&story[0]), Some(("thing-9".to_owned(), Figure::Art { index: 3 })));
    assert_eq!(wall(&story[1]), Some(("thing-9".to_owned(), Figure::Art { index: 1 })));
    assert_eq!([0, 1].map(|at| &story[1].log[at].text), ["Moved left", "New rule: wall is flag"]);
}

#[test]
fn a_word_is_lit_just_while_it_is_part_of_a_rule() {
    // `r i p` runs over the end of a row, and `y i b` is backwards.
    let level = Input::new(Format::Baba, "level", "biyri\npB..f\nyib.i\n....n\n");
    let text = cells(&scenes(&level, "", Viewer::Spectator)[0]).to_text();
    let words = text.lines().flat_map(|line| line.get(..line.find("Rules").unwrap_or(line.len())));
    let words: Vec<_> = words
        .flat_map(str::split_whitespace)
        .filter(|it| it.starts_with(char::is_uppercase))
        .collect();
    assert_eq!(words, ["BABA", "IS", "YOU", "FLAG", "IS", "WIN"], "{text}");
}

#[test]
fn a_token_keeps_its_id_and_its_move_is_marked() {
    let mut story = scenes(&bundled("breakthrough"), "@a2 a3", Viewer::Seat(0));
    let pawn = story[0].handles().find(|handle| handle.moves == ["@a2"]).unwrap().id.clone();
    assert_eq!([0, 2].map(|played| place_of(&story[played], &pawn)), [(0.0, 6.0), (0.0, 5.0)]);
    let chosen = story[1].boards[0].pieces.iter().filter(|piece| piece.marked);
    assert_eq!(chosen.map(|piece| &piece.handle.id).collect::<Vec<_>>(), [&pawn]);
    let mut last = story.pop().unwrap();
    last.mark_changes(&story[1]);
    let marked = last.boards[0].spots.iter().filter(|spot| spot.marked);
    assert_eq!(marked.map(|spot| spot.handle.label.as_str()).collect::<Vec<_>>(), ["a2", "a3"]);
}

#[test]
fn looks_reach_the_scene() {
    let scene = first_scene(
        r##"GAME G PLAYERS 2 { PLAYER 2 SETUP "North" COLOR "teal" { SPAWN Plain TO t[1] SPAWN Own TO t[2] } }
        NAMES Suit { Cups "♥" COLOR "#102030" }
        TRACK t "Road" COLOR "tan" 3 { gold = 2  leap = null }
        TOKEN Plain  TOKEN Own "♟" COLOR "Navy" { life = 7 }
        CARD Pip { suit = EACH Suit  rank = EACH 4 TO 4 }
        CARD Named "Draw two" COLOR "red" { cost = 3 }
        PUBLIC DECK d { Pip Named }
        SETUP { t[1].leap = t[3]  t[3].gold = 9  working = 5  ROLL 4 TO 4 AS die }
        RULES { SELECT Suit AS s }"##,
    );
    let (board, table) = (&scene.boards[0], &scene.panels[0]);
    assert_eq!((board.title.as_str(), board.colour), ("Road", Some(Colour::hex(0xd2b48c))));
    assert_eq!(
        board.spots.iter().map(|it| &it.values[0].text).collect::<Vec<_>>(),
        ["2", "2", "9"]
    );
    assert!(board.links.contains(&Link::Arrow { from: 0, to: 2 }));
    assert_eq!([0, 1].map(|at| board.pieces[at].colour), [0x008080, 0x000080].map(Colour::hex));
    assert_eq!(board.pieces[1].figure, Figure::Disc { symbol: Some("♟".to_owned()), image: None });
    assert_eq!(
        (board.pieces[1].values[0].text.as_str(), scene.panels[2].title.as_str()),
        ("7", "North")
    );
    assert_eq!((table.facts.len(), table.dice[0].value), (0, 4));
    let faces: Vec<_> = table.piles[0].cards.iter().map(|card| &card.face).collect();
    let cost = json!({ "name": "cost", "text": "3", "colour": null });
    let expected = json!([
        { "name": null, "index": ["♥", "4"], "caption": null, "values": [], "colour": "#102030", "shape": [], "edges": [], "image": null },
        { "name": "Named", "index": [], "caption": "Draw two", "values": [cost], "colour": "#ff0000", "shape": [], "edges": [], "image": null },
    ]);
    assert_eq!(json!(faces), expected);
    assert_eq!(scene.buttons[0].text, "♥ Cups");
}

#[test]
fn a_rule_runs_an_instruction_at_a_time() {
    let position = json!({ "edition": "standard", "turn": 0, "to_move": 0, "players": [
        { "buffer": [2, 9, 0, 0, 0, 0, 0, 0], "caret": 0, "steps": 100, "rules": { "2": "{-}>", "9": "+" } },
        { "buffer": [1, 0, 0, 0, 0, 0, 0, 0], "caret": 3, "steps": 100, "rules": { "1": "+" } },
    ]});
    let input = Input::new(Format::FormatWar, "position", &position.to_string());
    with_game!(&open(&input, None).game, game => {
        let mut play = Match::new(game, 0);
        play.apply_named(["0"]).unwrap();
        let scene = play.scene(Viewer::Spectator);
        let step = |step| {
            let panel = play.scene_during(Viewer::Spectator, step)?.panels.remove(1);
            Some((panel.routines[0].running?, panel.tape[0].value, panel.gauge?.left))
        };
        let expected = [(0, 2, 99), (1, 1, 98), (2, 1, 97), (0, 1, 96), (1, 0, 95), (2, 0, 94), (0, 0, 93), (3, 0, 92)];
        assert_eq!(((0..).map_while(step).collect::<Vec<_>>(), scene.steps), (expected.into(), 8));
        let (first, second) = (&scene.panels[1], &scene.panels[2]);
        assert_eq!([&first.tape[0], &first.tape[1]].map(|it| (it.live, it.carets.len())), [(false, 0), (true, 1)]);
        assert_eq!(first.routines.iter().map(|it| (it.live, it.running)).collect::<Vec<_>>(), [(false, Some(3)), (true, None)]);
        assert_eq!(second.tape[3].carets, [1]);
    });
}

#[test]
fn no_picture_of_a_seats_view_holds_a_card_that_it_cannot_see() {
    let rules = bgl(r#"GAME G PLAYERS 2 { PROTECTED DECK hand }
        CARD Apple "Crisp" { pips = 4711 }  CARD Banana "Bent" { pips = 4712 }  CARD Cherry "Stony" { pips = 4713 }
        PRIVATE DECK stock { Cherry Banana Apple }  last = null
        SETUP { FOR EVERYONE { DEAL 1 FROM stock TO me.hand } }
        RULES { SELECT CARD AS last  SAY "{last} it is"  END TURN }"#);
    let cards =
        [["Apple", "Crisp", "4711"], ["Banana", "Bent", "4712"], ["Cherry", "Stony", "4713"]];
    let sights = [
        (Viewer::Seat(0), [true, false, false]),
        (Viewer::Seat(1), [false, true, false]),
        (Viewer::Spectator, [false; 3]),
        (Viewer::Referee, [true; 3]),
    ];
    for (viewer, sees) in sights {
        for scene in scenes(&rules, "stock:1 p1.hand:1 Apple", viewer) {
            let picture = svg(&scene);
            // The outlines of the letters are full of numbers.
            let picture = &picture[picture.find("</defs>").unwrap()..];
            for drawn in [picture, &cells(&scene).to_text(), &json!(scene).to_string()] {
                let has = |words: [&str; 3]| words.iter().any(|word| drawn.contains(word));
                assert_eq!(cards.map(has), sees, "{viewer:?} in {drawn}");
            }
        }
    }
}

#[test]
fn captions_stay_text() {
    for caption in [
        "<script>&amp;</g>\\\"x='",
        "]]><!--",
        "\x1b[2J\x07\u{9b}\u{202e}\u{ffff}\t",
        "\u{50000}漢<字>&",
    ] {
        let scene = first_scene(&format!(
            r#"GAME G PLAYERS 1 {{ PLAYER 1 SETUP "{caption}" {{ }} }}
            NAMES N {{ One "{caption}" }}  n = One
            FIELD f "{caption}"  FIELD g  GRID b "{caption}" 1 BY 1  TOKEN T "{caption}"
            CARD C "{caption}"  PUBLIC DECK d {{ C }}
            SETUP {{ SPAWN T TO g  SAY "{caption}" }}
            RULES {{ CHOOSE {{ "{caption}" {{ }}  SELECT "{caption}" CARD AS c {{ }} }} }}"#
        ));
        let (picture, text) = (svg(&scene), cells(&scene).to_text());
        let document = resvg::usvg::roxmltree::Document::parse(&picture).unwrap();
        let ours = ["svg", "title", "defs", "path", "rect", "circle", "g", "use", "text"];
        for node in document.descendants().filter(|node| !node.is_text() && !node.is_root()) {
            assert!(ours.contains(&node.tag_name().name()), "{node:?}");
        }
        let expected = ruleplay_draw::terminal::line(&caption.replace('\\', ""));
        assert!(document.descendants().any(|node| node.text() == Some(&expected)), "{expected}");
        assert!(text.contains(expected.trim_end()), "{text}");
        assert!(!(picture + &text).contains(['\x1b', '\x07', '\u{9b}', '\u{202e}']));

        let mut artist = Artist::default();
        artist.image(frame(&scene), 0.5).unwrap();
        assert_eq!(artist.missing_characters().contains(&'\u{50000}'), caption.contains('漢'));
    }
}

#[test]
fn every_move_can_be_chosen_however_crowded_its_field() {
    let scene = first_scene(
        "GAME G PLAYERS 1 GRID b 20 BY 20 TOKEN T
        SETUP { REPEAT 60 { SPAWN T TO b[1, 1] } } RULES { SELECT T AS t }",
    );
    assert_eq!(cells(&scene).targets.len(), 60);
    assert_eq!(svg(&scene).matches("data-moves").count(), 60);
}

#[test]
fn a_picture_that_is_too_much_for_pixels_is_an_error() {
    let caption = "word ".repeat(30);
    let scene = first_scene(&format!(
        "GAME G PLAYERS 1 CARD C \"{caption}\" {{ n = EACH 1 TO 6000 }} PUBLIC DECK d {{ C }} RULES {{ SELECT CARD AS c }}"
    ));
    let error = Artist::default().image(frame(&scene), 1.0).err().unwrap();
    assert!(error.to_string().contains("try .svg"), "{error}");
}

#[test]
fn a_growing_board_shows_its_tiles_as_they_are_turned() {
    let rules = r#"GAME T PLAYERS 1 GRID Map 21 BY 21 GROWS { PUBLIC DECK tile  PRIVATE DECK buried }
        CARD Bend { EDGES 1, 2, 3, 4 }  PUBLIC DECK stock { 2 Bend }
        SETUP { stock.top.turn = 1  DEAL 1 FROM stock TO Map[11, 11].tile }
        RULES { SELECT FIELD AS f IN AROUND(Map[11, 11])  DEAL 1 FROM stock TO f.buried }"#;
    let story = scenes(&Input::new(Format::Bgl, "t", rules), "l11", Viewer::Seat(0));
    let board = &story[0].boards[0];
    assert_eq!((board.columns.join(""), board.rows.len()), ("ijklm".to_owned(), 5));
    let Figure::Card { face: Some(face) } = &board.pieces[0].figure else { panic!("{board:?}") };
    assert_eq!(Vec::from_iter(face.edges.iter().map(|it| &it.text)), ["4", "1", "2", "3"]);
    assert_eq!(story[1].boards[0].pieces[1].figure, Figure::Card { face: None });
    assert_eq!(story[0].panels[0].piles.len(), 1);
}

#[test]
fn what_is_picked_so_far_is_marked_and_named() {
    let rules =
        r#"GAME T PLAYERS 1 GRID G 3 BY 1 RULES { SELECT "Which?" SET OF 3 FIELD AS s  WIN }"#;
    let story = scenes(&Input::new(Format::Bgl, "t", rules), "c1 a1", Viewer::Seat(0));
    assert_eq!(story[2].prompt.as_deref(), Some("Which? (so far: a1, c1)"));
    assert_eq!(
        Vec::from_iter(story[2].boards[0].spots.iter().map(|it| it.marked)),
        [true, false, true]
    );
}
