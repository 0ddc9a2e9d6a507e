//! Writes a position as an `EXAMPLE`, and plays those that rules have.

use std::fmt::Write;

use ruleplay_catalog::{Engine, Messages, Problem, Syntax, normalise, with_game};
use ruleplay_core::{Game, Seed, Source, Status};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::play::Line;
use crate::refusal::{Answer, Refusal};
use crate::setup::{Games, Setup};

/// The characters of the moves on one line.
const WIDTH: usize = 80;
/// A longer list says nothing to a reader.
const MOST_OFFERS: usize = 60;

#[derive(Deserialize)]
pub struct Wanted {
    #[serde(flatten)]
    line: Line,
    title: String,
}

pub fn write(
    Wanted { line: Line { setup, seed, moves }, title }: &Wanted,
    games: &Games,
) -> Answer {
    let opened = &games.read(setup)?.opened;
    let facts = with_game!(&opened.game, game => game.facts());
    let mut play = setup.start(Some(Engine::Interpreter))?;
    play.replay(Seed::Number(*seed), moves, &mut |_, _| {})
        .map_err(|it| Refusal::because(format!("move {it} is not legal")))?;

    let mut lines = Vec::from_iter(setup.players.map(|it| format!("PLAYERS {it}")));
    let set = opened.settings.iter().filter(|it| setup.options.contains_key(&it.0));
    lines.extend(set.map(|(name, value)| format!("OPTION {name} = {value}")));
    lines.extend((facts.chance && *seed != 0).then(|| format!("SEED {seed}")));
    let longest = moves.iter().map(|it| it.chars().count() + 1).max().unwrap_or(1);
    lines.extend(
        moves.chunks((WIDTH / longest).max(1)).map(|it| format!("MOVES {}", quoted(&it.join(" ")))),
    );
    let legal = play.legal_names();
    match (play.status(), play.outcome()) {
        (Status::Playing(seat), _) => {
            lines.push(format!("EXPECT me.number == {}", seat + 1));
            lines.extend(
                (legal.len() <= MOST_OFFERS)
                    .then(|| format!("OFFERS {}", quoted(&legal.join(" ")))),
            );
        }
        (Status::Over, Some(outcome)) => {
            let results =
                Vec::from_iter((0..facts.players).map(|seat| outcome.results.of(seat).as_str()));
            lines.push(format!("RESULT {}", quoted(&results.join(" "))));
        }
        // It fails as it is, until the rules are mended.
        _ => {}
    }
    let mut text = format!("EXAMPLE {} {{\n", quoted(title));
    lines.iter().for_each(|line| _ = writeln!(text, "  {line}"));
    Ok((text + "}\n").into())
}

fn quoted(text: &str) -> String {
    let words = Vec::from_iter(text.split_whitespace()).join(" ");
    format!("\"{}\"", words.replace('\\', "\\\\").replace('"', "\\\""))
}

pub fn run_all(setup: &Setup) -> Value {
    let source =
        normalise(&Source::new(&setup.name, &setup.text), Syntax::Bgl, &mut Messages::default());
    let verdicts = source.iter().flat_map(|source| {
        ruleplay_bgl::run_examples(source).map(move |it| {
            let failure = it.errors.first().map(|error| Problem::new(error, Some(source)));
            json!({ "title": it.title, "failure": failure })
        })
    });
    verdicts.collect()
}
