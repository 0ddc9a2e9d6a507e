use ruleplay_core::{Game, Inspect, Rng, Site, Status, game_seed, play_randomly};
use ruleplay_lab::{Counts, Plan, Playtest, Stop, Trouble, Unwatched, playtest};

use crate::toy::{FIRST_WINS, Notes, Position, Toy, Verdict};

const CAP: u32 = 12;

/// Ends in every way that a game can.
fn motley() -> Toy {
    Toy::new(|at| match at.roll {
        _ if at.sum < 3 => Verdict::Choose(3),
        0..5 => FIRST_WINS,
        5..8 => Verdict::End { winners: 0b110, drawers: 0 },
        8..10 => Verdict::End { winners: 0, drawers: 0b011 },
        10 => Verdict::End { winners: 0, drawers: 0 },
        11 => Verdict::Stuck { line: 4 },
        12..15 => Verdict::Stuck { line: 5 },
        15 => Verdict::Fault { reason: "division" },
        _ => Verdict::Choose(3),
    })
}

fn plan(games: u64, threads: usize) -> Plan {
    Plan { cap: CAP, threads, ..Plan::new(Some(games), 7) }
}

/// The end of each game of [`plan`], found with no help from the lab.
fn endings(game: &Toy, games: u64) -> impl Iterator<Item = (u64, Position)> {
    (0..games).map(|index| {
        let seed = game_seed(7, index);
        let (mut chance, mut choices) = (Rng::chance(seed), Rng::choices(seed));
        let mut state = game.start(&mut chance);
        play_randomly(game, &mut state, &mut chance, &mut choices, CAP, &mut Vec::new());
        (seed, state)
    })
}

fn assert_same_figures(a: &Playtest, b: &Playtest) {
    assert_eq!((a.games, a.counts, &a.wins), (b.games, b.counts, &b.wins));
    assert_eq!((&a.lengths, &a.problems), (&b.lengths, &b.problems));
}

#[test]
fn each_game_is_in_one_count() {
    let (game, mut counts, mut wins, mut decisions) = (motley(), Counts::default(), [0; 3], 0);
    for (_, end) in endings(&game, 5_000) {
        decisions += u64::from(end.played);
        match (game.status(&end), end.roll) {
            (Status::Over, 0..8) => {
                counts.decided += 1;
                game.results(&end).unwrap().winners.iter().for_each(|seat| wins[seat] += 1);
            }
            (Status::Over, 10) => counts.lost += 1,
            (Status::Over, _) => counts.draws += 1,
            (Status::Stuck, _) => counts.stuck += 1,
            (Status::Fault, _) => counts.faults += 1,
            (Status::Playing(_), _) => counts.capped += 1,
        }
    }
    let test = playtest(&game, &plan(5_000, 2), &mut Unwatched);
    assert_eq!((test.games, test.stop, test.counts), (5_000, None, counts));
    assert_eq!((test.wins, test.lengths.decisions()), (wins.to_vec(), decisions));
    assert_eq!(test.lengths.longest(), CAP);
}

#[test]
fn figures_do_not_depend_on_the_threads() {
    let alone = playtest(&motley(), &plan(100_000, 1), &mut Unwatched);
    for threads in [2, 3, 16] {
        assert_same_figures(&alone, &playtest(&motley(), &plan(100_000, threads), &mut Unwatched));
    }
}

#[test]
fn problems_come_worst_first_with_their_shortest_example() {
    let game = motley();
    let problems = playtest(&game, &plan(5_000, 3), &mut Unwatched).problems;
    let order: Vec<_> =
        problems.iter().map(|each| (each.trouble, each.site.line.unwrap())).collect();
    let expected =
        [(Trouble::Fault, 9), (Trouble::Stuck, 5), (Trouble::Stuck, 4), (Trouble::Capped, 1)];
    assert_eq!(order, expected);
    for problem in problems {
        let alike = || endings(&game, 5_000).filter(|(_, end)| game.site(end) == problem.site);
        let (seed, end) = alike().min_by_key(|(_, end)| end.played).unwrap();
        assert_eq!((problem.games, problem.example.seed), (alike().count() as u64, seed));
        assert_eq!(game.describe(&game.repeat(&problem.example)), game.describe(&end));
        assert_eq!(problem.example.explanation, game.explain(&end));
    }
}

#[test]
fn the_watcher_hears_of_one_fault_and_of_all_games() {
    let (game, mut notes) = (motley(), Notes::default());
    playtest(&game, &plan(50_000, 4), &mut notes);
    assert_eq!((notes.faults.len(), notes.done), (1, 50_000));
    assert_eq!(game.status(&game.repeat(&notes.faults[0])), Status::Fault);
}

#[test]
fn an_interrupted_run_equals_a_shorter_one() {
    let mut notes = Notes { stop_after: Some(1_000), ..Notes::default() };
    let cut_short = playtest(&motley(), &plan(u64::MAX, 3), &mut notes);
    assert_eq!(cut_short.stop, Some(Stop::Interrupted));
    assert_same_figures(
        &cut_short,
        &playtest(&motley(), &plan(cut_short.games, 1), &mut Unwatched),
    );
}

#[test]
fn endless_loops_stop_a_run_early() {
    fn looping<const PERCENT: u32>(at: &Position) -> Verdict {
        if at.roll < PERCENT { Verdict::Fault { reason: Site::ENDLESS_LOOP } } else { FIRST_WINS }
    }
    let run = |rules, games| {
        let test = playtest(&Toy::new(rules), &Plan::new(games, 1), &mut Unwatched);
        (test.games, test.stop)
    };
    let stopped = Some(Stop::EndlessLoops);
    assert_eq!(run(looping::<100>, None), (200, stopped));
    assert_eq!(run(looping::<10>, None), (200, stopped));
    assert_eq!(run(looping::<1>, None), (1_000_000, None));
    assert_eq!(run(looping::<100>, Some(5_000)), (5_000, None));
    assert_eq!(run(|_| Verdict::Fault { reason: "quick" }, None), (1_000_000, None));
}
