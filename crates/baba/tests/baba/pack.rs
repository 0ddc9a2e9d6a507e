//! The bundled levels are as their comments say.

use ruleplay_baba::simple::Level;
use ruleplay_core::{Goal, SeatResult, Source};

use crate::plain::{self, Plain, Standing};
use crate::support::*;

fn sources() -> Vec<Source> {
    let paths =
        std::fs::read_dir(project_path("levels")).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        Source::new(path.to_string_lossy(), std::fs::read_to_string(&path).unwrap())
    };
    paths.filter(|path| path.is_file()).map(read).collect()
}

fn stated<'a>(source: &'a Source, heading: &'a str) -> impl Iterator<Item = &'a str> {
    source.text().lines().filter_map(move |line| line.strip_prefix(heading)?.strip_suffix('.'))
}

fn plain_start(source: &Source) -> Plain {
    let rows = source.text().lines().filter(|line| !line.starts_with('#'));
    Plain::new(&rows.map(|row| row.replace(' ', "")).collect::<Vec<_>>())
}

fn is_won(game: &Plain) -> bool {
    game.standing == Standing::Won
}

#[test]
fn each_level_has_its_stated_shortest_win() {
    assert!(sources().len() > 12);
    for source in sources() {
        let (level, found) = Level::read(&source);
        assert_eq!(found, [], "{}", source.name());
        let moves = solution(&solve(&level.unwrap(), &Goal::any(SeatResult::Win), limits(2)));
        assert_eq!(moves, plain::search(&plain_start(&source), is_won).0, "{}", source.name());
        let length = format!("{} moves", moves.unwrap().len());
        assert!(stated(&source, "# Shortest win: ").eq([&*length]), "{}: {length}", source.name());
    }
}

#[test]
fn no_level_can_be_won_without_the_rules_that_it_needs() {
    let mut levels_with_a_swap = 0;
    for source in sources() {
        let mut needs_a_swap = false;
        for rule in stated(&source, "# Needs: ") {
            let symbol = |word: &str| match word {
                "win" => b'n',
                _ => word.as_bytes()[0],
            };
            let (noun, complement) = rule.split_once(" is ").unwrap();
            let stands = |game: &Plain| game.rules.contains(&(symbol(noun), symbol(complement)));
            let (moves, _) = plain::search_avoiding(&plain_start(&source), is_won, stands);
            assert_eq!(moves, None, "{} without {rule}", source.name());
            needs_a_swap |= noun != complement && b"bfrw".contains(&symbol(complement));
        }
        levels_with_a_swap += usize::from(needs_a_swap);
    }
    assert!(levels_with_a_swap >= 4, "{levels_with_a_swap}");
}
