//! Whether a level can be won, how soon, and in ways that its maker did not mean.

use std::time::Duration;

use ruleplay_catalog::with_game;
use ruleplay_core::{FullGame, Goal, Match, SeatResult};
use ruleplay_lab::Watcher;
use ruleplay_search::puzzle::{self, Limits, Verdict};
use serde_json::{Value, json};

use crate::refusal::{Answer, Refusal};
use crate::setup::{Games, Setup};

const MEMORY: usize = 400_000_000;
const TIME: Duration = Duration::from_secs(10);
const MOST_OTHER_WAYS: usize = 6;

pub fn solve(games: &Games, setup: &Setup, threads: usize, watcher: &mut dyn Watcher) -> Answer {
    let open = games.compiled(setup)?;
    let mut found = with_game!(&open.opened.game, game => search(game, &[], threads, watcher))?;
    let meant = note(&setup.text, "Shortest win:")
        .next()
        .and_then(|it| it.split(' ').next()?.parse::<u64>().ok());
    found["meant"] = meant.into();
    Ok(found)
}

/// For each rule that the level says it needs, or that stands at the end of a win: a win without it.
pub fn other_ways(
    games: &Games,
    (setup, moves): (&Setup, &[String]),
    threads: usize,
    watcher: &mut dyn Watcher,
) -> Answer {
    let needs = note(&setup.text, "Needs:").flat_map(|it| it.split([',', ';']));
    let needs =
        Vec::from_iter(needs.map(|it| it.trim().to_lowercase()).filter(|it| !it.is_empty()));
    with_game!(&games.compiled(setup)?.opened.game, game => {
        let others = rules_after(game, moves)?.into_iter().filter(|it| !needs.contains(it));
        let way = |rule: String| {
            let mut found = search(game, std::slice::from_ref(&rule), threads, watcher)?;
            (found["needed"], found["without"]) = (needs.contains(&rule).into(), rule.into());
            Ok(found)
        };
        needs.iter().cloned().chain(others.take(MOST_OTHER_WAYS)).map(way).collect()
    })
}

/// What follows this heading in the level's comments.
fn note<'a>(text: &'a str, heading: &str) -> impl Iterator<Item = &'a str> {
    let comments = text.lines().filter_map(|line| line.trim().strip_prefix('#'));
    comments
        .filter_map(move |it| Some(it.trim().strip_prefix(heading)?.trim().trim_end_matches('.')))
}

fn rules_after<G: FullGame>(game: &G, moves: &[String]) -> Result<Vec<String>, Refusal> {
    let mut play = Match::new(game, 0);
    play.apply_named(moves).map_err(|it| Refusal::because(it.message))?;
    Ok(game.as_puzzle().map(|it| it.rules_in_force(play.state())).unwrap_or_default())
}

fn search<G: FullGame>(
    game: &G,
    forbidden: &[String],
    threads: usize,
    watcher: &mut dyn Watcher,
) -> Result<Value, Refusal> {
    let (goal, limits) = (
        Goal::parse(game, SeatResult::Win, &[], forbidden)?,
        Limits { threads, memory: MEMORY, time: Some(TIME) },
    );
    let found = puzzle::solve(game, &goal, limits, |_| !watcher.wants_to_stop())
        .map_err(Refusal::because)?;
    Ok(json!({
        "status": found.verdict.status(),
        "moves": found.verdict.solution().map(|line| Match::new(game, 0).name_line(line)),
        "shortest": found.is_optimal,
        "depth": found.progress.depth,
        "why": if let Verdict::RuledOut(why) = &found.verdict { Some(why) } else { None },
    }))
}
