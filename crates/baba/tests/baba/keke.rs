//! The Keke rules: against traces of the competition's simulator, and against the plain engine.

use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Duration;

use ruleplay_baba::keke::{Level, Set, State};
use ruleplay_core::{
    Encode, Game, Goal, Inspect, Match, Move, Notation, Puzzle, Rng, SeatResult, Show, Solve,
    Source, Status, Viewer,
};
use ruleplay_search::puzzle::{self, Limits, PuzzleResult, Stop, Verdict};
use serde_json::{Value, json};

use crate::keke_plain::Plain;
use crate::support::{corpus_file, json_lines, project_path};

const LIMITS: Limits = Limits { threads: 1, memory: 1 << 29, time: None };

fn set(text: &str) -> Set {
    Set::read(&Source::new("set.json", text)).unwrap()
}

fn read(ascii: &str) -> Result<Level, String> {
    let set = set(&json!({ "levels": [{ "id": 7, "ascii": ascii }] }).to_string());
    Level::new(&set.entries[0]).map_err(|error| error.message)
}

fn start(level: &Level) -> State {
    level.start(&mut Rng::chance(0))
}

fn key(level: &Level, state: &State) -> Vec<u8> {
    let mut key = Vec::new();
    level.key(state, &mut key);
    key
}

/// Whether it won, after how many moves, and the board then.
fn play(level: &Level, moves: &str) -> (bool, usize, Value) {
    let mut play = Match::new(level, 0);
    let played = play.apply_named(level.split_moves(moves));
    let is_won = play.status() == Status::Over;
    assert!(played.is_ok() || is_won, "{played:?}");
    (is_won, play.moves().len(), level.position(play.state()))
}

fn check_trace(ascii: &str, trace: &Value) {
    let (moves, steps) =
        (trace["moves"].as_str().unwrap(), trace["steps"].as_u64().unwrap() as usize);
    let expected = (trace["won"] == true, steps, trace["final"].clone());
    assert_eq!(play(&read(ascii).unwrap(), moves), expected, "{trace}");
    let mut plain = Plain::new(ascii);
    moves.to_lowercase().chars().take(steps).for_each(|action| plain.play(action));
    assert_eq!((plain.won, steps, plain.dump().into()), expected, "the plain engine, on {trace}");
}

#[test]
fn every_quirk_is_kept() {
    let traces = json_lines("cases/keke-quirks.jsonl");
    assert_eq!(traces.len(), 84);
    traces.iter().for_each(|trace| check_trace(trace["ascii"].as_str().unwrap(), trace));
}

#[test]
#[ignore = "needs RULEPLAY_CORPUS"]
fn every_trace_of_the_competitions_simulator_is_repeated() {
    let text = |name: &str| corpus_file(&format!("keke/{name}"));
    let (traces, mut sets) = (text("traces.jsonl"), HashMap::new());
    assert!(traces.lines().count() > 2_000);
    for line in traces.lines() {
        let trace: Value = serde_json::from_str(line).unwrap();
        let name = trace["set"].as_str().unwrap().to_owned();
        let ascii = trace["ascii"].as_str().map(str::to_owned).unwrap_or_else(|| {
            let set =
                sets.entry(name).or_insert_with_key(|name| set(&text(&format!("{name}.json"))));
            set.find(trace["id"].as_str()).unwrap().ascii.clone()
        });
        check_trace(&ascii, &trace);
    }
}

/// A few kinds, whole rules, and loose words and things, so that every property comes into play.
fn random_level(rng: &mut Rng) -> String {
    let (width, height) = (rng.between(5, 8) as usize, rng.between(5, 8) as usize);
    let pick =
        |rng: &mut Rng, from: &str| from.as_bytes()[rng.below(from.len() as u32) as usize] as char;
    let nouns: String = (0..4).map(|_| pick(rng, "BSFOALRWKGV")).collect();
    let complements = format!("{nouns}2334556778900");
    let loose = format!("{}{complements}111{}", nouns.to_lowercase().repeat(7), ".".repeat(60));
    let mut cells: Vec<_> = (0..width * height).map(|_| pick(rng, &loose)).collect();
    for rule in (0..rng.between(2, 7)).rev() {
        let (x, y, step) = match rng.below(2) {
            0 => (rng.below(width as u32 - 2), rng.below(height as u32), 1),
            _ => (rng.below(width as u32), rng.below(height as u32 - 2), width),
        };
        let words = [pick(rng, &nouns), '1', if rule == 0 { '2' } else { pick(rng, &complements) }];
        (0..3).for_each(|nth| cells[y as usize * width + x as usize + nth * step] = words[nth]);
    }
    let (rows, edge) = (
        cells.chunks(width).map(|row| format!("_{}_\n", String::from_iter(row))),
        "_".repeat(width + 2),
    );
    format!("{edge}\n{}{edge}", rows.collect::<String>())
}

/// A random level with no border, or with gaps in it.
fn open_level(rng: &mut Rng) -> String {
    let closed = random_level(rng);
    if rng.below(2) == 0 {
        return closed.replace('_', "").trim().to_owned();
    }
    closed.chars().map(|it| if it == '_' && rng.below(3) == 0 { '.' } else { it }).collect()
}

#[test]
fn the_engine_agrees_with_the_plain_one_also_from_its_keys_alone() {
    agree_on(random_level);
}

#[test]
fn the_engines_agree_where_the_edge_is_the_border() {
    agree_on(open_level);
}

fn agree_on(random_level: fn(&mut Rng) -> String) {
    let (mut overlaps, mut losses) = (0, 0);
    for seed in 0..2_000 {
        let mut rng = Rng::choices(seed);
        let ascii = random_level(&mut rng);
        let (level, mut plain) = (read(&ascii).unwrap(), Plain::new(&ascii));
        let (mut state, mut unpacked, mut moves) = (start(&level), start(&level), String::new());
        let pieces = |plain: &Plain| plain.dump().matches(char::is_alphanumeric).count();
        let at_first = pieces(&plain);
        while moves.len() < 40 && !plain.won {
            let mv = Move(rng.below(5));
            moves.push(char::from(b"udlrs"[mv.0 as usize]));
            plain.play(char::from(b"udlrs"[mv.0 as usize]));
            level.unpack(&key(&level, &unpacked), &mut unpacked);
            for state in [&mut state, &mut unpacked] {
                level.apply(state, mv, &mut rng);
                let found = (level.position(state), level.status(state) == Status::Over);
                assert_eq!(found, (plain.dump().into(), plain.won), "{moves} on\n{ascii}");
            }
            assert_eq!(key(&level, &state), key(&level, &unpacked), "{moves} on\n{ascii}");
        }
        overlaps += usize::from(plain.dump().contains('['));
        losses += usize::from(pieces(&plain) < at_first);
    }
    assert!(overlaps > 200 && losses > 200, "{overlaps} {losses}");
}

/// The length of the shortest win, by a search of the plain engine that merges only equal states.
fn shortest_by_plain_search(ascii: &str, deepest: usize) -> Option<usize> {
    let (mut waiting, mut seen) = (VecDeque::from([(Plain::new(ascii), 1)]), HashSet::new());
    while let Some((plain, length)) = waiting.pop_front() {
        for action in "udlrs".chars() {
            let mut next = plain.clone();
            next.play(action);
            if next.won {
                return Some(length);
            } else if length < deepest && seen.insert(format!("{next:?}")) {
                waiting.push_back((next, length + 1));
            }
        }
    }
    None
}

fn won_by(level: &Level, found: &PuzzleResult) -> Option<usize> {
    let Verdict::Solved(moves) = &found.verdict else { return None };
    let names: String = moves.iter().map(|mv| char::from(b"udlrs"[mv.0 as usize])).collect();
    let (won, steps, _) = play(level, &names);
    assert_eq!((won, steps), (true, moves.len()));
    Some(steps)
}

#[test]
fn a_win_that_is_called_shortest_is_so() {
    let mut compared = 0;
    for seed in 0..400 {
        let ascii = if seed < 300 { random_level } else { open_level }(&mut Rng::choices(seed));
        let Some(shortest) = shortest_by_plain_search(&ascii, 4) else { continue };
        let level = read(&ascii).unwrap();
        let found = puzzle::solve(&level, &Goal::any(SeatResult::Win), LIMITS, |_| true).unwrap();
        assert_eq!((won_by(&level, &found), found.is_optimal), (Some(shortest), true), "{ascii}");
        compared += 1;
    }
    assert!(compared >= 20, "{compared}");
}

/// Its three words lie far apart among rocks, so no breadth-first search reaches the win.
const ROOMY: &str = "\
______________
_B12......R15_
_............_
_.3..r....r.._
_..r...r....._
_....r...r.1._
_b.r...r....._
_....r...r..._
_.F...r....f._
_............_
______________";

#[test]
fn a_deep_win_is_found_and_then_shortened_but_not_called_shortest() {
    let (level, goal) = (read(ROOMY).unwrap(), Goal::any(SeatResult::Win));
    let first = puzzle::solve_any(&level, start(&level), &goal, LIMITS, |_| true).unwrap();
    let length = won_by(&level, &first).unwrap();
    assert!(!first.is_optimal && length > 20);
    // The watcher ends it, so that the test does not depend on the clock.
    let limits = Limits { time: Some(Duration::from_secs(3_600)), ..LIMITS };
    let polished = puzzle::solve(&level, &goal, limits, |now| {
        now.best.is_none_or(|best| best >= length as u64)
    })
    .unwrap();
    assert!(won_by(&level, &polished).unwrap() < length && !polished.is_optimal);
}

#[test]
fn a_search_that_cannot_win_says_why() {
    let goal = Goal::any(SeatResult::Win);
    let verdict = |ascii: &str, memory| {
        let found =
            puzzle::solve(&read(ascii).unwrap(), &goal, Limits { memory, ..LIMITS }, |_| true)
                .unwrap();
        assert!(found.progress.memory <= memory);
        found.verdict
    };
    assert_eq!(verdict("______\n_B12._\n_b..3_\n______", 1 << 20), Verdict::Exhausted);
    assert!(
        matches!(verdict("_____\n_B12_\n_b.._\n_____", 1 << 20), Verdict::RuledOut(why) if why.contains("the word win"))
    );
    let cornered = ROOMY
        .replace(".3.", "...")
        .replace("_............_\n______________", "_3..........._\n______________");
    assert_eq!(verdict(&cornered, 2 << 20), Verdict::Unknown(Stop::Memory));
}

#[test]
fn each_bundled_level_stores_a_shortest_win() {
    let files: Vec<_> = std::fs::read_dir(project_path("levels/keke")).unwrap().collect();
    assert!(files.len() >= 6);
    for file in files {
        let entry = set(&std::fs::read_to_string(file.unwrap().path()).unwrap()).entries.remove(0);
        let (level, limits) = (
            Level::new(&entry).unwrap(),
            Limits { time: Some(Duration::from_secs(3_600)), ..LIMITS },
        );
        let found = puzzle::solve(&level, &Goal::any(SeatResult::Win), limits, |_| true).unwrap();
        assert_eq!(
            (won_by(&level, &found), found.is_optimal),
            (Some(entry.solution.len()), true),
            "{}",
            entry.id
        );
        assert!(play(&level, &entry.solution).0);
    }
}

#[test]
fn nothing_passes_the_edge_or_is_read_round_it() {
    let level = read("b.B12\n....F\n13..f").unwrap();
    assert_eq!(play(&level, "ulrrrr"), (false, 6, ".bB12/....F/13..f".into()));
    assert_eq!(level.rules_in_force(&start(&level)), ["baba is you"]);
}

#[test]
fn an_open_level_is_shown_and_observed_as_it_is_written() {
    let level = read("B12_\n...b\n____").unwrap();
    let state = start(&level);
    let board = level.scene(&level.view(&state, &Vec::new(), Viewer::Spectator)).boards.remove(0);
    let baba = board.pieces.last().unwrap();
    assert_eq!((board.spots.len(), baba.spot), (12, 7));
    assert_eq!(baba.handle.label, "A baba, row 2, column 4");

    let (spaces, ()) = level.codebook();
    let planes = spaces.sections[0].features.len();
    let mut numbers = vec![0.0; planes * 12 + 11 * 21];
    level.observe(&(), (&state, None), 0, &mut numbers);
    let set = |plane: usize| Vec::from_iter((0..12).filter(|at| numbers[plane * 12 + at] == 1.0));
    assert_eq!([set(0), set(planes - 1)], [vec![7], vec![3, 8, 9, 10, 11]]);
}

#[test]
fn moves_are_spelt_in_many_ways() {
    let level = read(ROOMY).unwrap();
    assert_eq!(play(&level, "rrsdSul"), play(&level, "right, → wait V WAIT ^ <"));
    let refusal = |name| level.parse_move(&start(&level), name).unwrap_err();
    assert_eq!(refusal("wiat").suggestion.as_deref(), Some("wait"));
    assert_eq!(level.split_moves("usx undo"), ["u", "s", "x", "undo"]);
}

#[test]
fn a_bad_board_is_refused_with_its_place() {
    for (ascii, message) in [
        ("____\n_.x_\n____", "level `7`: row 2, column 3 is `x`, which stands for nothing"),
        ("____\n_..\n____", "level `7`: row 2 has 3 cells, but the first has 4"),
        ("__\n__", "level `7`: it is 2 by 2, and a side may be from 3 to 128"),
    ] {
        assert_eq!(read(ascii).unwrap_err(), message);
    }
    let windows = read("\r\n_____\r\n_b __\r\n_____\r\n");
    assert_eq!(play(&windows.unwrap(), "").2, "_____/_b.__/_____");
}

#[test]
fn the_largest_level_plays_when_all_its_things_are_you_and_sink() {
    let rows = ["_".repeat(128), format!("_R12R10W1R{}_", "w".repeat(117))];
    let filled = vec![format!("_{}_", "r".repeat(126)); 125];
    let ascii = [&rows[..], &filled, &rows[..1]].concat().join("\n");
    assert_eq!(play(&read(&ascii).unwrap(), "u").2.as_str().unwrap().matches('r').count(), 0);
}
