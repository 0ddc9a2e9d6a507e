//! `ruleplay list`

use console::style;
use ruleplay_catalog::{
    Bundled, Engine, Entrant, Messages, Opened, Options, bundled, bundled_decks, with_game,
};
use ruleplay_core::Game;
use ruleplay_format_war::Edition;
use serde_json::{Map, Value, json};

use crate::failure::Failure;
use crate::output::{Output, terminal_width};
use crate::table::{Left, TextTable};
use crate::words::{range, wrap};

/// In a narrower terminal, summaries overflow and are not wrapped further.
const LEAST_SUMMARY_WIDTH: usize = 30;

pub fn execute(output: Output) -> Result<(), Failure> {
    let options = Options { engine: Some(Engine::Interpreter), ..Options::default() };
    let mut games = Vec::new();
    for game in bundled() {
        let mut messages = Messages::default();
        let opened = game.input().open(&options, &mut messages);
        games.push((game, opened.ok_or(Failure::Refused(messages))?));
    }
    let decks = bundled_decks();
    let deck = |it: &Entrant| json!({ "name": it.origin, "edition": it.deck.edition().as_str() });
    let json = || {
        json!({
            "games": games.iter().map(to_json).collect::<Vec<_>>(),
            "decks": decks.iter().map(deck).collect::<Vec<_>>(),
        })
    };
    output.result(json, || format!("{}\n{}", to_text(&games), decks_to_text(&decks)))
}

fn decks_to_text(decks: &[Entrant]) -> String {
    let mut table = TextTable::new(&[("Edition", Left), ("Format War decks", Left)]);
    for edition in [Edition::Standard, Edition::Beginner] {
        let decks = decks.iter().filter(|entrant| entrant.deck.edition() == edition);
        let names: Vec<_> = decks.map(|entrant| entrant.origin.as_str()).collect();
        table.row([style(edition.as_str()).bold().to_string(), names.join(" ")]);
    }
    table.draw()
}

fn to_json((bundled, opened): &(Bundled, Opened)) -> Value {
    let facts = with_game!(&opened.game, game => game.facts());
    json!({
        "name": bundled.name,
        "format": bundled.format.as_str(),
        "summary": bundled.summary,
        "min_players": opened.player_range.start(),
        "max_players": opened.player_range.end(),
        "chance": facts.chance,
        "hidden_information": facts.hidden_information,
        "options": Map::from_iter(opened.settings.iter().cloned()),
    })
}

fn to_text(games: &[(Bundled, Opened)]) -> String {
    let longest_name = games.iter().map(|(game, _)| game.name.len()).max().unwrap_or(0);
    let indent = longest_name + "  Players  ".len();
    let room = |columns: usize| columns.saturating_sub(indent).max(LEAST_SUMMARY_WIDTH);
    let width = terminal_width().map_or(usize::MAX, room);
    let mut table = TextTable::new(&[("Game", Left), ("Players", Left), ("", Left)]);
    for (game, opened) in games {
        let mut lead = [style(game.name).bold().to_string(), range(&opened.player_range)];
        for line in wrap(game.summary, width) {
            table.row(std::mem::take(&mut lead).into_iter().chain([line]));
        }
    }
    table.draw()
}
