//! The rules, cards and fields that do nothing.

use super::finding::{Finding, Level, MOST_OF_A_KIND};
use crate::report::figures::ChoiceRow;
use crate::report::studies::Studies;
use crate::words::{counted, some_of};

const NAMES_IN_A_SENTENCE: usize = 5;

pub(super) fn dead_rules(studies: &Studies) -> Vec<Finding> {
    let (dead, games) = (&studies.figures.never_ran, counted(studies.figures.never_ran_in, "game"));
    let (told, rest) = dead.split_at(dead.len().min(MOST_OF_A_KIND));
    let each = told.iter().map(|passage| {
        let text = format!("The {} at line {} never ran in {games}.", passage.kind, passage.line);
        Finding { line: Some(passage.line), ..Finding::new(Level::Warning, "never_ran", text) }
    });
    let lines: Vec<_> = rest.iter().map(|passage| passage.line.to_string()).collect();
    let more = (!rest.is_empty()).then(|| {
        let text = format!("More never ran, at line {}.", some_of(&lines, 2 * MOST_OF_A_KIND));
        Finding::new(Level::Warning, "never_ran", text)
    });
    each.chain(more).collect()
}

pub(super) fn unused(studies: &Studies) -> Vec<Finding> {
    let figures = &studies.figures;
    let games = counted(figures.never_ran_in - studies.ladder.games, "game");
    let cards = || figures.choices.iter().filter(|choice| choice.card);
    let choices_where = |wanted: &dyn Fn(&ChoiceRow) -> bool| -> Vec<_> {
        figures.choices.iter().filter(|it| wanted(it)).map(|it| it.title.clone()).collect()
    };
    let idle = choices_where(&|it| it.ever.offered + it.ever.gained == 0);
    // Cards that only ever lie in shared decks are not idle for that.
    let is_dealt_out = idle.len() < cards().count();
    let is_played = cards().filter(|card| card.ever.offered > 0).count() * 2 > cards().count();
    let stranded =
        choices_where(&|it| it.card && is_played && it.ever.gained > 0 && it.ever.offered == 0);
    // A card that has peers is judged beside them, and a choice that does no harm is a matter of taste.
    let is_harmful = |name: &str| {
        studies
            .strengths
            .iter()
            .any(|it| it.name == name && it.standing.is_none() && it.interval.1 < 0.0)
    };
    let shunned = choices_where(&|it| it.taken == 0 && it.offered >= 100 && is_harmful(&it.name));
    let fields = figures.fields.iter().filter(|field| !field.is_used);
    let fields: Vec<_> = fields.map(|field| field.name.clone()).collect();
    let is_any_used = fields.len() < figures.fields.len();
    let kinds = [
        (is_dealt_out, idle, Level::Warning, "unused_card", "Never offered or given to a player"),
        (true, stranded, Level::Warning, "unused_card", "Given to players but never playable"),
        (true, shunned, Level::Note, "never_taken", "Offered but never chosen"),
        (
            is_any_used,
            fields,
            Level::Note,
            "unused_field",
            "Fields that were never chosen or entered",
        ),
    ];
    let found = kinds.into_iter().filter(|(applies, names, ..)| *applies && !names.is_empty());
    let findings = found.map(|(_, names, level, kind, what)| {
        let play = if kind == "never_taken" { studies.subject.play() } else { games.clone() };
        Finding::new(
            level,
            kind,
            format!("{what} in {play}: {}.", some_of(&names, NAMES_IN_A_SENTENCE)),
        )
    });
    findings.collect()
}
