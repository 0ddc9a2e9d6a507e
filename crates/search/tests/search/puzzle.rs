//! The puzzle solver on a toy game that cannot unpack its keys, as a BGL game cannot.

use std::time::Duration;

use ruleplay_core::{
    Facts, Game, Goal, Move, Outcome, Results, Rng, SeatResult, SeatSet, Site, Solve, Status,
};
use ruleplay_search::puzzle::{Limits, PuzzleResult, SolveError, Stop, Verdict, solve};

/// A number starts at 0, and `step` makes the next of it and a move.
struct Numbers {
    facts: Facts,
    step: fn(u64, u64) -> u64,
    wins: u64,
    faults: u64,
    /// Bytes of key that never change.
    ballast: usize,
}

const NEVER: u64 = u64::MAX;

fn numbers(moves: u32, step: fn(u64, u64) -> u64, wins: u64) -> Numbers {
    let facts = Facts {
        name: "numbers".to_owned(),
        players: 1,
        chance: false,
        hidden_information: false,
        move_bound: moves,
    };
    Numbers { facts, step, wins, faults: NEVER, ballast: 0 }
}

/// Move 0 adds one, and move 1 doubles.
fn doubling(wins: u64) -> Numbers {
    numbers(2, |number, mv| if mv == 0 { number + 1 } else { number * 2 }, wins)
}

impl Game for Numbers {
    type State = u64;

    fn facts(&self) -> &Facts {
        &self.facts
    }

    fn start(&self, _: &mut Rng) -> u64 {
        0
    }

    fn restart(&self, state: &mut u64, _: &mut Rng) {
        *state = 0;
    }

    fn status(&self, &state: &u64) -> Status {
        match state {
            _ if state == self.wins => Status::Over,
            _ if state == self.faults => Status::Fault,
            _ => Status::Playing(0),
        }
    }

    fn legal_moves(&self, _: &u64, moves: &mut Vec<Move>) {
        moves.clear();
        moves.extend((0..self.facts.move_bound).map(Move));
    }

    fn apply(&self, state: &mut u64, mv: Move, _: &mut Rng) {
        *state = (self.step)(*state, mv.0.into());
    }

    fn results(&self, &state: &u64) -> Option<Results> {
        (state == self.wins).then_some(Results { winners: SeatSet::only(0), ..Results::default() })
    }

    fn outcome(&self, state: &u64) -> Option<Outcome> {
        Some(Outcome {
            results: self.results(state)?,
            places: vec![1],
            scores: None,
            reason: "win",
        })
    }

    fn site(&self, _: &u64) -> Site {
        Site { line: None, reason: Site::DECISION }
    }
}

impl Solve for Numbers {
    fn key(&self, state: &u64, key: &mut Vec<u8>) {
        key.clear();
        key.resize(self.ballast, 7);
        key.extend(state.to_le_bytes());
    }

    fn state_bytes(&self, _: &u64) -> usize {
        size_of::<u64>() + 2 * (self.ballast + size_of::<u64>())
    }
}

const AMPLE: Limits = Limits { threads: 2, memory: 1 << 30, time: None };

fn search(game: &Numbers, limits: Limits) -> PuzzleResult {
    solve(game, &Goal::any(SeatResult::Win), limits, |_| true).unwrap()
}

fn moves(numbers: &[u32]) -> Vec<Move> {
    numbers.iter().copied().map(Move).collect()
}

#[test]
fn the_shortest_line_is_the_same_on_any_threads_and_with_long_keys() {
    // After the first two digits, a 0 takes a doubling, and a 1 a doubling and an addition.
    let digits = "11011101101001".bytes();
    let later = digits.flat_map(|digit| if digit == b'1' { moves(&[1, 0]) } else { moves(&[1]) });
    let line = moves(&[0, 0]).into_iter().chain(later).collect();
    let first = search(&doubling(0b1011_0111_0110_1001), AMPLE);
    assert_eq!(first.verdict, Verdict::Solved(line));
    for (threads, ballast) in [(1, 0), (7, 0), (2, 300)] {
        let game = Numbers { ballast, ..doubling(0b1011_0111_0110_1001) };
        let report = search(&game, Limits { threads, ..AMPLE });
        assert_eq!(
            (&report.verdict, report.progress.states),
            (&first.verdict, first.progress.states)
        );
    }
}

#[test]
fn no_win_is_proved_by_visiting_every_position() {
    let report = search(&numbers(3, |number, mv| (number * 3 + mv) % 100_003, NEVER), AMPLE);
    assert_eq!((report.verdict, report.progress.states), (Verdict::Exhausted, 100_003));
}

#[test]
fn a_game_that_is_over_at_the_start_needs_no_move() {
    assert_eq!(search(&doubling(0), AMPLE).verdict, Verdict::Solved(Vec::new()));
    let report = solve(&doubling(0), &Goal::any(SeatResult::Loss), AMPLE, |_| true).unwrap();
    assert_eq!(report.verdict, Verdict::Exhausted);
}

#[test]
fn a_line_may_be_very_long() {
    let report = search(&numbers(2, |number, mv| number + mv, 30_000), AMPLE);
    assert_eq!(report.verdict, Verdict::Solved(vec![Move(1); 30_000]));
}

#[test]
fn a_sudden_flood_of_moves_loses_none() {
    // For ten moves the game keeps to two lanes, and then every move leads somewhere new.
    let step = |number, mv| match number {
        0..20 => number / 2 * 2 + 2 + mv % 2,
        20 | 21 => 100 + (number - 20) * 70_000 + mv,
        _ => NEVER - 1,
    };
    let game = Numbers { faults: NEVER - 1, ..numbers(70_000, step, 100 + 139_999) };
    let report = search(&game, AMPLE);
    let line = [vec![Move(0); 9], moves(&[1, 69_999])].concat();
    assert_eq!((report.verdict, report.progress.states), (Verdict::Solved(line), 21 + 139_999));
}

#[test]
fn the_search_goes_round_a_fault_and_reports_it() {
    let report = search(&Numbers { faults: 4, ..doubling(8) }, AMPLE);
    assert_eq!(report.fault, Some(moves(&[0, 0, 1])));
    assert_eq!(report.verdict, Verdict::Solved(moves(&[0, 0, 0, 1, 0, 0])));
}

#[test]
fn at_the_memory_limit_it_tells_the_depth_that_is_ruled_out() {
    let tree = |wins| numbers(2, |number, mv| 2 * number + 1 + mv, wins);
    let limits = Limits { memory: 4 << 20, ..AMPLE };
    let PuzzleResult { verdict, progress, .. } = search(&tree(NEVER), limits);
    assert_eq!(verdict, Verdict::Unknown(Stop::Memory));
    assert!((3 << 20..=4 << 20).contains(&progress.memory), "{progress:?}");

    // The last number at that depth is within reach, and the last at the next is not.
    let last_at = |depth: u64| (2 << depth) - 2;
    let found = search(&tree(last_at(progress.depth)), limits).verdict;
    assert_eq!(found, Verdict::Solved(vec![Move(1); progress.depth as usize]));
    let beyond = search(&tree(last_at(progress.depth + 2)), limits).verdict;
    assert_eq!(beyond, Verdict::Unknown(Stop::Memory));
}

#[test]
fn an_endless_search_stops_on_time_and_when_told() {
    let endless = numbers(1, |number, _| number + 1, NEVER);
    let limits = Limits { time: Some(Duration::from_millis(30)), ..AMPLE };
    assert_eq!(search(&endless, limits).verdict, Verdict::Unknown(Stop::Time));

    let goal = Goal::any(SeatResult::Win);
    let report = solve(&endless, &goal, AMPLE, |progress| progress.depth < 100).unwrap();
    assert_eq!(report.verdict, Verdict::Unknown(Stop::Interrupted));
    assert_eq!(report.progress.states, report.progress.depth + 1);
}

#[test]
fn a_game_that_is_no_puzzle_is_refused() {
    let refusal = |change: fn(&mut Facts)| {
        let mut game = doubling(5);
        change(&mut game.facts);
        solve(&game, &Goal::any(SeatResult::Win), AMPLE, |_| true).unwrap_err()
    };
    assert!(matches!(refusal(|facts| facts.players = 2), SolveError::SeveralPlayers(2)));
    assert!(matches!(refusal(|facts| facts.chance = true), SolveError::Chance));
}
