//! Names, paths and options as people type them.

use std::fs;
use std::path::Path;

use ruleplay_catalog::{Messages, Options, find, with_game};
use ruleplay_core::Game;

use crate::{open, said};

const RULES: &str = "GAME Mine PLAYERS 2-4 OPTION goal = 3 RULES { WIN END TURN }";

fn refusal(game: impl AsRef<Path>, options: &Options) -> String {
    let mut messages = Messages::default();
    let input = find(game.as_ref(), &mut messages);
    assert!(input.and_then(|input| input.open(options, &mut messages)).is_none());
    said(&messages)
}

fn with_settings(settings: &[(&str, &str)]) -> Options {
    let settings = settings.iter().map(|&(name, value)| (name.into(), value.into())).collect();
    Options { settings, ..Options::default() }
}

#[test]
fn near_misses_of_a_bundled_name_get_a_suggestion() {
    let cases = [
        ("othelo", "othello"),
        ("Connect-Four", "connect-four"),
        ("connect4", "connect-four"),
        ("tictactoe", "tic-tac-toe"),
        ("morris", "nine-mens-morris"),
        ("hex.bgl", "hex"),
    ];
    for (typed, meant) in cases {
        let said = refusal(typed, &Options::default());
        assert!(said.ends_with(&format!("(did you mean the bundled game `{meant}`?)")), "{said}");
    }
    assert_eq!(
        refusal("zzz", &Options::default()),
        "there is no bundled game or file `zzz` (`ruleplay list` shows the bundled games)"
    );
}

#[test]
fn a_file_is_known_by_its_ending_in_any_case() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.bgl", "B.BGL", "my game.v2.Bgl", "c.bgl.txt"] {
        fs::write(folder.path().join(name), RULES).unwrap();
        let opened = open(folder.path().join(name), &Options::default());
        assert_eq!(with_game!(&opened.game, game => &game.facts().name), "Mine");
    }
}

#[test]
fn a_wrong_path_is_explained() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mygame.bgl"), RULES).unwrap();
    fs::write(folder.path().join("notes.doc"), RULES).unwrap();
    let cases = [
        ("mygame", "mygame.bgl`?)"),
        ("mygmae.bgl", "mygame.bgl`?)"),
        ("notes.doc", "must end in .bgl"),
        ("", "is a folder, not a file"),
        ("nowhere/x.bgl", "there is no file"),
    ];
    for (name, expected) in cases {
        let said = refusal(folder.path().join(name), &Options::default());
        assert!(said.contains(expected), "{said}");
    }
}

#[test]
fn the_last_setting_of_a_name_counts() {
    let opened = open("pig", &with_settings(&[("goal", "5"), ("goal", "20")]));
    assert_eq!((opened.settings, opened.player_range), (vec![("goal".into(), 20.into())], 2..=6));
}

#[test]
fn wrong_settings_and_player_counts_are_refused() {
    for value in ["", "ten", "1.5", "2147483648"] {
        let said = refusal("pig", &with_settings(&[("goal", value)]));
        assert!(said.starts_with(&format!("the option `goal` cannot be `{value}`")), "{said}");
    }
    assert!(refusal("pig", &with_settings(&[("gaol", "5")])).contains("`goal`"));
    assert!(refusal("pig", &Options { players: Some(7), ..Options::default() }).contains('7'));
}
