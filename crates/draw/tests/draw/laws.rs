//! What must hold of every scene and of all that is drawn from it.

use std::collections::BTreeSet;
use std::path::Path;

use ruleplay_catalog::{Input, Messages, find, find_duel, with_game};
use ruleplay_core::scene::Scene;
use ruleplay_core::{FullGame, Match, Rng, Status, Viewer, random_move};
use ruleplay_draw::Artist;

use crate::{bgl, cells, frame, open, svg};

/// Random play need not end a game.
const CAP: usize = 300;

#[test]
fn every_bundled_game_keeps_the_laws() {
    let beginners = find_duel(["ladder", "vandal"].map(Path::new), &mut Messages::default());
    for input in ruleplay_catalog::bundled().iter().map(|game| game.input()).chain(beginners) {
        let range = open(&input, None).player_range;
        for players in BTreeSet::from([*range.start(), *range.end()]) {
            check(&input, Some(players), CAP);
        }
    }
}

/// Their tables are too large, so the screen scrolls.
const TALL: [&str; 4] = ["branch-lines", "corners", "gemcutters", "mosaic"];

#[test]
fn every_bundled_game_fits_a_small_screen() {
    for bundled in ruleplay_catalog::bundled() {
        with_game!(&open(&bundled.input(), None).game, game => {
            let (mut play, mut choices) = (Match::new(game, 2), Rng::choices(2));
            for played in 0..60 {
                let Status::Playing(seat) = play.status() else { break };
                let sheet = cells(&play.scene(Viewer::Seat(seat)));
                let fits = sheet.width <= 78 && (sheet.height <= 18 || TALL.contains(&bundled.name));
                assert!(fits, "{} after {played} moves:\n{}", bundled.name, sheet.to_text());
                play.apply(random_move(game, play.state(), &mut choices, &mut Vec::new()));
            }
        });
    }
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn games_in_the_original_language_keep_the_laws() {
    let corpus = std::env::var_os("RULEPLAY_CORPUS").expect("RULEPLAY_CORPUS is not set");
    let input = |name: &str| {
        find(&Path::new(&corpus).join("bgl/games").join(name), &mut Messages::default()).unwrap()
    };
    for name in ["mills.bgl", "tic-tac-toe.bgl", "uno.bgl"] {
        check(&input(name), None, CAP);
    }
    let mills = crate::scenes(&input("mills.bgl"), "", Viewer::Spectator);
    assert_eq!(crate::layouts::plan(&mills[0].boards[0]), crate::layouts::MORRIS);
}

#[test]
fn generated_games_keep_the_laws() {
    for seed in 0..60 {
        println!("program {seed}");
        check(&bgl(&ruleplay_bgl_generator::program(seed)), None, 4);
    }
}

fn check(input: &Input, players: Option<usize>, cap: usize) {
    with_game!(&open(input, players).game, game => check_game(game, cap));
}

/// Looks at the first few positions of a random game, at ever fewer later ones, and at the last.
fn check_game<G: FullGame>(game: &G, cap: usize) {
    println!("{} for {}", game.facts().name, game.facts().players);
    let (mut play, mut choices) = (Match::new(game, 1), Rng::choices(1));
    let mut story = Vec::new();
    for played in 0..=cap {
        let is_over = !matches!(play.status(), Status::Playing(_));
        if is_over || played == 0 || (played.is_power_of_two() && played.ilog2() % 2 == 0) {
            check_position(&play);
            story.push(play.scene(Viewer::Seat(0)));
        }
        if is_over {
            break;
        }
        play.apply(random_move(game, play.state(), &mut choices, &mut Vec::new()));
    }

    let mut artist = Artist::default();
    story.iter().for_each(|scene| artist.make_room(frame(scene)));
    let size = |scene| Some(artist.svg(frame(scene))).map(|it| (it.width as u32, it.height as u32));
    let sizes: BTreeSet<_> = story.iter().map(size).collect();
    assert_eq!(sizes.len(), 1, "the frames of a GIF have one size: {sizes:?}");
    let image = artist.image(frame(&story[story.len() - 1]), 0.25).unwrap();
    assert!(image.pixels().iter().any(|pixel| *pixel != image.pixels()[0]));
}

fn check_position<G: FullGame>(play: &Match<&G>) {
    let (game, state) = (play.game(), play.state());
    let legal: BTreeSet<_> = game.named_moves(state).into_iter().map(|legal| legal.name).collect();
    let seats = (0..game.facts().players.min(3)).map(Viewer::Seat);
    for viewer in seats.chain([Viewer::Spectator, Viewer::Referee]) {
        let scene = play.scene(viewer);
        let chooses =
            viewer == Viewer::Referee || scene.viewer.is_some_and(|it| scene.to_move == Some(it));
        let expected: Vec<_> = legal.iter().filter(|_| chooses).cloned().collect();
        assert_eq!(offers(&game.scene(&play.view(viewer))), expected, "the engine offers each");
        assert_eq!(offers(&scene), expected);
        assert_eq!(scene.result.is_some(), legal.is_empty());

        let ids: BTreeSet<_> = scene.handles().map(|handle| &handle.id).collect();
        assert_eq!(ids.len(), scene.handles().count(), "no two things share an id");
        scene.boards.iter().for_each(crate::layouts::assert_apart);
        assert_eq!(sorted(cells(&scene).targets.into_iter().map(|it| it.name)), expected);
        if chooses {
            let picture = svg(&scene);
            let marks = picture.split("data-moves=\"").skip(1);
            let marks = marks
                .map(|it| it[..it.find('"').unwrap()].replace("&lt;", "<").replace("&gt;", ">"));
            let marks = marks.flat_map(|it| Vec::from_iter(it.split(' ').map(str::to_owned)));
            assert_eq!(sorted(marks), expected, "each can be clicked in the picture");
        }
        if let Some(rules) = game.source() {
            check_faces(rules.text(), &scene, viewer);
        }
    }
}

/// A card has a face just if the text of the rules lets this viewer see its deck. One that has
/// none is known by its place alone.
fn check_faces(rules: &str, scene: &Scene, viewer: Viewer) {
    let words: Vec<_> = rules.split_whitespace().collect();
    for panel in &scene.panels {
        for pile in &panel.piles {
            let family = |name: &str| name.split('[').next().map(str::to_owned);
            let declared = words
                .windows(6)
                .find(|it| it[1] == "DECK" && family(it[2]) == family(&pile.name))
                .unwrap();
            let is_seen = match declared[0] {
                _ if viewer == Viewer::Referee => true,
                _ if declared[3..] == ["SEEN", "BY", "OTHERS"] => {
                    matches!(viewer, Viewer::Seat(seat) if Some(seat) != panel.seat)
                }
                "PROTECTED" => panel.seat.is_some_and(|seat| viewer == Viewer::Seat(seat)),
                visibility => visibility == "PUBLIC",
            };
            for (card, place) in pile.cards.iter().zip(1..) {
                assert_eq!(card.face.is_some(), is_seen, "{viewer:?} and {}", pile.name);
                let id = format!("{}-{place}", pile.handle.id.replace("deck", "hidden"));
                assert!(is_seen || (card.handle.id == id && card.handle.label == "A hidden card"));
            }
        }
    }
}

fn offers(scene: &Scene) -> Vec<String> {
    sorted(scene.handles().flat_map(|handle| handle.moves.clone()))
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}
