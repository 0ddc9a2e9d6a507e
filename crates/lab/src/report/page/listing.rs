//! The rules' text, shaded by how often each action ran.

use super::blocks::{Block, Line, Piece};
use super::parts::per_game;
use crate::report::figures::ActionRuns;
use crate::report::studies::Studies;
use crate::words::counted;

/// The runs per game from which each darker shade starts.
const SHADES: [f64; 4] = [0.01, 0.5, 5.0, 50.0];

pub(super) fn blocks(studies: &Studies) -> Vec<Block> {
    let figures = &studies.figures;
    let Some(source) = studies.subject.source.as_ref().filter(|_| !figures.actions.is_empty())
    else {
        return Vec::new();
    };
    let (text, games) = (source.text(), figures.watched_games);
    let mut lines = vec![Line { number: 1, runs: String::new(), pieces: Vec::new() }];
    let mut write = |text: &str, tone: String| {
        for (nth, part) in text.split('\n').enumerate() {
            if nth > 0 {
                lines.push(Line {
                    number: lines.len() as u32 + 1,
                    runs: String::new(),
                    pieces: Vec::new(),
                });
            }
            let piece = Piece { text: part.trim_end_matches('\r').to_owned(), tone: tone.clone() };
            let line = lines.last_mut().expect("there is a first line");
            line.pieces.extend((!piece.text.is_empty()).then_some(piece));
        }
    };
    let mut done = 0;
    for action in &figures.actions {
        let span = action.span.range();
        if span.start >= done {
            write(&text[done..span.start], String::new());
            write(&text[span.clone()], tone(action, games));
            done = span.end;
        }
    }
    write(text[done..].trim_end(), String::new());
    for row in &figures.lines {
        if let Some(line) = lines.get_mut(row.line as usize - 1) {
            line.runs = per_game(row.runs, games);
        }
    }
    let method = format!(
        "Beside each line is how often it ran in a game, over {}. The stronger an action's shade, the more often it ran; one that never did has a wavy red line under it.",
        counted(games, "game")
    );
    vec![Block::Text(method), Block::Listing(lines)]
}

fn tone(action: &ActionRuns, games: u64) -> String {
    let mean = action.runs as f64 / games as f64;
    match action.runs {
        0 if action.is_dead => "dead".to_owned(),
        0 => String::new(),
        _ => format!("ran{}", SHADES.iter().filter(|&&from| mean >= from).count()),
    }
}
