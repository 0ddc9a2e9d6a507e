//! Games that other people wrote, read in place from the folder that `RULEPLAY_CORPUS` names.

use std::path::PathBuf;

use ruleplay_catalog::{Engine, Messages, Options, find, with_game};
use ruleplay_core::Inspect;
use ruleplay_lab::{Depth, Plan, Playtest, Trouble, Unwatched, perft, playtest};

use crate::{counts, open, said};

fn corpus(path: &str) -> PathBuf {
    let folder = std::env::var_os("RULEPLAY_CORPUS").expect("RULEPLAY_CORPUS is not set");
    PathBuf::from(folder).join(path)
}

/// A playtest that both engines agree on, and the lines of the rules.
fn play(path: &str, games: u64) -> (Playtest, Vec<String>) {
    let path = corpus(path);
    let [native, interpreted] = Engine::ALL.map(|engine| {
        let options = Options { engine: Some(engine), ..Options::default() };
        with_game!(&open(&path, &options).game, game => {
            let test = playtest(game, &Plan::new(Some(games), 1), &mut Unwatched);
            (test, game.source().unwrap().text().lines().map(str::to_owned).collect())
        })
    });
    let (a, b) = (&native.0, &interpreted.0);
    assert_eq!((a.counts, &a.wins, &a.lengths), (b.counts, &b.wins, &b.lengths));
    assert_eq!(a.problems, b.problems);
    native
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn their_tic_tac_toe_has_our_counts() {
    let path = corpus("bgl/games/tic-tac-toe.bgl");
    let opened = open(path, &Options::default());
    let found =
        with_game!(&opened.game, game => perft(game, 0, Depth::Decisions(9), 2, &mut Unwatched));
    assert_eq!(found.counts, counts::numbers(&counts::cases()["tic-tac-toe"]["perft"]));
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn their_mills_mostly_gets_stuck_when_a_blocked_piece_is_to_move() {
    let (test, lines) = play("bgl/games/mills.bgl", 300);
    let worst = &test.problems[0];
    assert_eq!((worst.trouble, test.counts.faults), (Trouble::Stuck, 0));
    assert!(worst.games * 2 > test.games, "{worst:?}");
    let line = &lines[worst.site.line.unwrap() as usize - 1];
    assert!(line.contains("SELECT") && line.contains("distanceFromSelectedToken"), "{line}");
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn their_uno_plays_to_a_win() {
    let (test, _) = play("bgl/games/uno.bgl", 200);
    assert!(test.counts.decided > 0 && test.counts.faults == 0, "{:?}", test.problems);
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn their_snippets_check_but_for_one() {
    let folder = corpus("bgl/snippets");
    let files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    assert!(files.len() >= 20);
    for file in files {
        let mut messages = Messages::default();
        let opened = find(&file, &mut messages).unwrap().open(&Options::default(), &mut messages);
        let is_faulty = file.ends_with("MovetokenTest.bgl");
        assert_eq!(opened.is_none(), is_faulty, "{}: {}", file.display(), said(&messages));
    }
}
