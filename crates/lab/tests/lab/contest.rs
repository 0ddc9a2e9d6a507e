use ruleplay_format_war::{Breeder, Deck, Edition, Engine, Settings};
use ruleplay_lab::contest::{Breeding, Contest, Meetings, Record, evolve, tournament};
use ruleplay_lab::{Share, Unwatched, Watcher};
use ruleplay_search::seats::Bot;

use crate::toy::Notes;
use crate::war::{STANDARD, bundled, contest, walker, without_swap};

pub fn play(decks: &[Deck], contest: &Contest, watcher: &mut dyn Watcher) -> Meetings {
    tournament(decks.len(), |seats| without_swap(seats.map(|each| &decks[each])), contest, watcher)
}

#[test]
fn the_better_deck_ranks_higher_and_equals_keep_their_order() {
    let meetings =
        play(&[9, 3, 20, 3].map(walker), &contest(11, Bot::Search(2), 2), &mut Unwatched);
    let ranking = meetings.ranking(&[0, 1, 2, 3]);
    let rows: Vec<_> = ranking.iter().map(|row| (row.entrant, row.record.wins)).collect();
    assert_eq!((rows, meetings.games()), (vec![(1, 55), (3, 55), (0, 22), (2, 0)], 132));
    assert_eq!(ranking[3].interval, Share { count: 0, total: 66 }.interval());
}

#[test]
fn paired_seeds_give_a_deck_exactly_half_against_itself() {
    // Whoever starts runs out of steps first, and each starts once in a round.
    let meetings = play(&[5, 5].map(walker), &contest(9, Bot::Random, 1), &mut Unwatched);
    assert_eq!(meetings.standing(0, &[1]).record, Record { wins: 9, draws: 0, losses: 9 });
}

#[test]
fn results_depend_on_neither_the_threads_nor_the_other_entrants() {
    let decks = STANDARD.map(bundled);
    let all = play(&decks, &contest(19, Bot::Random, 1), &mut Unwatched);
    assert_eq!(all, play(&decks, &contest(19, Bot::Random, 3), &mut Unwatched));
    let two =
        play(&[decks[3].clone(), decks[1].clone()], &contest(19, Bot::Random, 2), &mut Unwatched);
    assert_eq!(two.standing(0, &[1]).record, all.standing(3, &[1]).record);
}

#[test]
fn the_interval_holds_the_true_score_about_95_times_in_100() {
    let decks = ["miser", "trojan", "camper"].map(bundled);
    let standing = |rounds, seed| {
        let contest = Contest { seed, ..contest(rounds, Bot::Random, 1) };
        play(&decks, &contest, &mut Unwatched).standing(0, &[1, 2])
    };
    let truth = standing(10_000, 0).record.score();
    let holds = |&seed: &u64| {
        let (low, high) = standing(40, seed).interval;
        (low..=high).contains(&truth)
    };
    let held = (1..=300).filter(holds).count();
    assert!((276..=297).contains(&held), "{held}");
}

#[test]
fn a_stopped_tournament_keeps_its_whole_rounds() {
    let decks = STANDARD.map(bundled);
    let mut notes = Notes { stop_after: Some(500), ..Notes::default() };
    let stopped = play(&decks, &contest(1_000_000, Bot::Random, 2), &mut notes);
    assert!((1..1_000_000).contains(&stopped.rounds));
    assert_eq!(stopped, play(&decks, &contest(stopped.rounds, Bot::Random, 2), &mut Unwatched));
}

#[test]
fn breeding_repeats_from_its_seed_and_beats_the_rivals_on_fresh_ones() {
    let settings = Settings::from_pairs([("swap", "false")]).unwrap();
    let species = Breeder::new(Edition::Standard, &settings, Engine::Fast).unwrap();
    let rivals = ["miser", "staircase"].map(bundled);
    let breed = |threads| {
        let test = contest(100, Bot::Greedy, threads);
        evolve(
            &species,
            &rivals,
            &Breeding { generations: 4, population: 16, test },
            &mut Unwatched,
        )
    };
    let (evolved, again) = (breed(1), breed(2));
    assert_eq!((&evolved.genome, &evolved.test), (&again.genome, &again.test));
    let standing = evolved.test.standing(2, &[0, 1]);
    assert!(standing.record.games() == 400 && standing.interval.0 > 0.55, "{standing:?}");
    let [first, second] = rivals;
    let rerun =
        play(&[first, second, evolved.genome], &contest(100, Bot::Greedy, 2), &mut Unwatched);
    assert_eq!(rerun.standing(2, &[0, 1]), standing);
}
