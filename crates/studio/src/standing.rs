//! How a deck ranks among the bundled ones of its edition.

use ruleplay_catalog::{Field, Messages, bundled_decks, war};
use ruleplay_lab::Watcher;
use ruleplay_lab::contest::{Contest, USUAL_SEAT, tournament};
use ruleplay_search::seats::Lineup;
use serde_json::json;

use crate::refusal::Answer;
use crate::setup::Setup;

const ROUNDS: usize = 50;
const SEED: u64 = 1;

pub fn among_bundled(setup: &Setup, threads: usize, watcher: &mut dyn Watcher) -> Answer {
    let (options, mut messages) = (setup.options(None), Messages::default());
    let settings = war::settings(&options)?;
    let field = setup.deck().read(&settings, &mut messages).and_then(|own| {
        let rivals = Vec::from_iter(
            bundled_decks().into_iter().filter(|it| it.deck.edition() == own.deck.edition()),
        );
        Field::new([vec![own], rivals].concat(), settings, war::engine(&options), &mut messages)
    });
    let field = field.ok_or(messages)?;
    let lineup = Lineup::new(&field.duel([0, 0]), &[USUAL_SEAT; 2])?;
    let (contest, count) = (
        Contest { first_round: 0, rounds: ROUNDS, seed: SEED, lineup, threads },
        field.entrants.len(),
    );
    let meetings = tournament(count, |seats| field.duel(seats), &contest, watcher);
    let rows = meetings.ranking(&Vec::from_iter(0..count)).into_iter().map(|it| {
        json!({
            "name": field.entrants[it.entrant].name(),
            "own": it.entrant == 0,
            "score": it.record.score(),
            "interval": it.interval,
            "against": meetings.score(0, it.entrant),
        })
    });
    Ok(json!({ "rows": Vec::from_iter(rows), "games": 2 * meetings.rounds }))
}
