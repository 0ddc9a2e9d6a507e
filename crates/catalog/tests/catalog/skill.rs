//! Training, and the bots that come of it.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use ruleplay_catalog::bots::{Coach, Coaching, Taught};
use ruleplay_catalog::{AnyGame, Format, Input, Messages, Options, Record, find, with_game};
use ruleplay_core::{Game, Match, Notation, Rng};
use ruleplay_lab::{Plan, Playtest, Unwatched, playtest};
use ruleplay_learn::Skill;
use ruleplay_search::seats::{Bot, Brain, Lineup, Searcher};

use crate::equilibria::BEST_OF_SIX;

/// A bundled game's name, or rules.
fn opened(game: &str) -> (Record, AnyGame) {
    let input = match game.starts_with("GAME") {
        true => Input::new(Format::Bgl, "test.bgl", game),
        false => find(game.as_ref(), &mut Messages::default()).unwrap(),
    };
    let opened = input.open(&Options::default(), &mut Messages::default()).unwrap();
    (Record::new(&input, &opened), opened.game)
}

fn coaching(effort: f64, cache: Option<&Path>) -> Coaching {
    Coaching { effort, threads: 2, seed: None, cache: cache.map(Path::to_owned) }
}

fn taught(game: &str, coaching: &Coaching) -> Taught {
    Coach::new(&opened(game).0, coaching).train(&mut |_| true, &mut |_, _| {}).unwrap().unwrap()
}

fn seated(name: &str, skill: &Arc<Skill>) -> Bot {
    name.parse::<Bot>().unwrap().with_brain(Some(Brain::Skill(Arc::clone(skill))))
}

fn played(game: &str, bots: &[Bot], (games, threads): (u64, usize)) -> Playtest {
    with_game!(&opened(game).1, game => {
        let plan = Plan::with_lineup(Some(games), 1, Lineup::new(game, bots).unwrap());
        playtest(game, &Plan { rotate: true, threads, ..plan }, &mut Unwatched)
    })
}

/// The first bot's part of the games that were decided.
fn share(game: &str, skill: &Arc<Skill>, names: [&str; 2], games: u64) -> f64 {
    let test = played(game, &names.map(|name| seated(name, skill)), (games, 2));
    test.bots[0].wins as f64 / test.counts.decided as f64
}

#[test]
fn it_learns_to_stop_in_time_for_a_score() {
    let skill = taught(BEST_OF_SIX, &coaching(0.01, None)).skill.unwrap();
    let mean =
        played(BEST_OF_SIX, &[seated("skilled", &skill)], (10_000, 2)).scores[0].mean().unwrap();
    assert!((16.2..16.65).contains(&mean), "{mean}");
}

#[test]
fn a_huge_number_beside_the_point_does_no_harm() {
    let rules =
        BEST_OF_SIX.replace("RULES {", "serial = 0 RULES { ROLL 1 TO 2000000000 AS serial ");
    let skill = taught(&rules, &coaching(0.01, None)).skill.unwrap();
    let mean = played(&rules, &[seated("skilled", &skill)], (10_000, 2)).scores[0].mean().unwrap();
    assert!(mean > 16.0, "{mean}");
}

#[test]
fn it_learns_with_secrets_and_in_every_engine() {
    for (game, least) in [("liars-dice", 0.8), ("format-war", 0.7)] {
        let skill = taught(game, &coaching(0.02, None)).skill.unwrap();
        for (name, games) in [("skilled", 200), ("skilled:20", 40)] {
            let share = share(game, &skill, [name, "random"], games);
            assert!(share > least, "{name} in {game}: {share}");
        }
    }
}

#[test]
fn the_levels_come_in_order_and_games_vary() {
    let skill = taught("connect-four", &coaching(0.04, None)).skill.unwrap();
    let ladder = ["random", "skilled:easy", "skilled:medium", "skilled", "skilled:200"];
    for pair in ladder.windows(2) {
        let share = share("connect-four", &skill, [pair[1], pair[0]], 200);
        assert!(share > 0.58, "{pair:?}: {share}");
    }
    let bots = [(); 2].map(|()| seated("skilled", &skill));
    let [one, two] = [1, 2].map(|threads| played("connect-four", &bots, (300, threads)));
    assert_eq!((&one.wins, one.lengths.mean()), (&two.wins, two.lengths.mean()));
    assert!(one.lengths.iter().filter(|it| it.1 > 0).count() > 10);
}

#[test]
fn a_search_ends_with_a_proof() {
    let skill = taught("tic-tac-toe", &coaching(0.01, None)).skill.unwrap();
    with_game!(&opened("tic-tac-toe").1, game => for (moves, best) in [("a1", &["b2"][..]), ("a1 b1 b2 c3", &["a2", "a3"])] {
        let mut play = Match::new(game, 0);
        play.apply_named(game.split_moves(moves)).unwrap();
        let mv = Searcher::default().choose(&play, &seated("skilled:100000000", &skill), &mut Rng::choices(1));
        assert!(best.contains(&&*game.name_of(play.state(), mv.unwrap())), "{moves} in {}", game.facts().name);
    });
}

#[test]
fn a_seed_repeats_training_with_any_number_of_threads() {
    let [one, three, other] = [(1, 7), (3, 7), (3, 8)].map(|(threads, seed)| {
        taught("love-letter", &Coaching { threads, seed: Some(seed), ..coaching(0.01, None) })
            .skill
            .unwrap()
            .to_bytes()
    });
    assert!(one == three && one != other);
    assert!(Skill::from_bytes(&one).unwrap().to_bytes() == one);
    assert!(
        [0, 4, 40, one.len() - 4].iter().all(|&length| Skill::from_bytes(&one[..length]).is_none())
    );
}

#[test]
fn where_choices_do_not_matter_nothing_is_learned() {
    let idle = "GAME Idle PLAYERS 2 RULES { SELECT NUMBER AS n IN 1 TO 3  ROLL 1 TO 4 AS die  IF die == 1 { WIN }  END TURN }";
    let looping = "GAME Looping PLAYERS 2 x = 0 RULES { SELECT NUMBER AS n IN 1 TO 3  WHILE n > 0 { x = 1 - x } }";
    for game in ["snakes-and-ladders", idle, looping] {
        assert!(taught(game, &coaching(0.01, None)).skill.is_none(), "{game}");
    }
    let names = ["skilled", "skilled:easy", "skilled:9"]
        .map(|it| it.parse::<Bot>().unwrap().with_brain(None).to_string());
    assert_eq!(names, ["random", "mcts:30", "mcts:9"]);
}

#[test]
fn the_cache_goes_by_the_rules_and_a_small_change_goes_on_from_it() {
    let folder = tempfile::tempdir().unwrap();
    let coaching = coaching(0.02, Some(folder.path()));
    let recalled = |rules: &str| Coach::new(&opened(rules).0, &coaching).recall().flatten();
    let rules = format!(
        "{BEST_OF_SIX} {}",
        Vec::from_iter(
            (0..30).map(|it| format!("EXAMPLE \"{it}\" {{ EXPECT die < {} }}", it + 99))
        )
        .join(" ")
    );
    let first = taught(&rules, &coaching);
    assert!(!first.went_on && recalled(&rules) == first.skill);
    assert!(recalled(&rules.replace("RULES {", "RULES\n{ // A note.\n")) == first.skill);

    let changed = rules.replace("1 TO 20", "1 TO 30");
    assert!(recalled(&changed).is_none());
    let second = taught(&changed, &coaching);
    assert!(second.went_on && second.decisions * 4 < first.decisions);
    // The best is 24.5, and the bot of the earlier rules would stop too soon.
    let mean = played(&changed, &[seated("skilled", &second.skill.unwrap())], (10_000, 2)).scores
        [0]
    .mean()
    .unwrap();
    assert!(mean > 23.8, "{mean}");
    assert!(!taught(&rules.replace("left = 6", "left = 40"), &coaching).went_on);
    assert!(
        !taught(
            "GAME Other PLAYERS 1 RULES { SELECT NUMBER AS n IN 1 TO 3  HIGHEST n WINS }",
            &coaching
        )
        .went_on
    );

    fs::read_dir(folder.path())
        .unwrap()
        .for_each(|file| fs::write(file.unwrap().path(), "{").unwrap());
    assert!(recalled(&rules).is_none());
}
