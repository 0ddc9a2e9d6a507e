//! Format War's fast engine against its plain one, on a tournament of the bundled decks.
//!
//! `cargo bench -p ruleplay-lab --bench format_war`

use std::path::Path;
use std::time::{Duration, Instant};

use ruleplay_core::Source;
use ruleplay_format_war::{Deck, Duel, Edition, Engine, Settings, read_deck};
use ruleplay_lab::Unwatched;
use ruleplay_lab::contest::{Contest, Meetings, tournament};
use ruleplay_search::seats::{Bot, Lineup};

const ROUNDS: usize = 100;
/// The engines take turns, and the best time of each counts.
const RUNS: usize = 5;

fn main() {
    let settings = Settings::from_pairs([("swap", "false")]).expect("it is a setting");
    println!("edition   games  plain, s  fast, s  ratio");
    for edition in [Edition::Standard, Edition::Beginner] {
        let decks = bundled(edition, &settings);
        let (mut plain, mut fast, mut games) = (Duration::MAX, Duration::MAX, 0);
        for _ in 0..RUNS {
            let (plain_time, expected) = time(&decks, &settings, Engine::Plain);
            let (fast_time, meetings) = time(&decks, &settings, Engine::Fast);
            assert!(meetings == expected, "the engines played different games");
            (plain, fast, games) = (plain.min(plain_time), fast.min(fast_time), meetings.games());
        }
        let (plain, fast) = (plain.as_secs_f64(), fast.as_secs_f64());
        println!("{edition}  {games:>5}  {plain:>8.3}  {fast:>7.3}  {:>5.2}", plain / fast);
    }
}

fn bundled(edition: Edition, settings: &Settings) -> Vec<Deck> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../games/format-war");
    let files = folder.read_dir().expect("the decks are there").flatten();
    let texts = files.map(|file| std::fs::read_to_string(file.path()).expect("a deck is text"));
    let decks = texts.map(|text| read_deck(&Source::new("", text), settings).deck);
    decks.map(|deck| deck.expect("it is legal")).filter(|deck| deck.edition() == edition).collect()
}

fn time(decks: &[Deck], settings: &Settings, engine: Engine) -> (Duration, Meetings) {
    let duel = |seats: [usize; 2]| {
        let duel = Duel::between(seats.map(|each| &decks[each]), settings);
        duel.expect("they are of one edition").with_engine(engine)
    };
    let lineup = Lineup::new(&duel([0, 1]), &[Bot::Search(2); 2]).expect("it has an evaluation");
    let contest = Contest { rounds: ROUNDS, seed: 1, lineup, threads: 1 };
    let started = Instant::now();
    let meetings = tournament(decks.len(), duel, &contest, &mut Unwatched);
    (started.elapsed(), meetings)
}
