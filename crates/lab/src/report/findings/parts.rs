//! The rules, cards and fields that do too much or nothing.

use super::finding::{Finding, Level, MOST_OF_A_KIND};
use crate::Share;
use crate::report::figures::ChoiceRow;
use crate::report::studies::Studies;
use crate::words::{counted, number, rounded_percent, some_of};

/// A card "always" wins from this share up. The rest is left for draws and for other ways to win.
const ALWAYS: f64 = 0.98;
/// By how much a choice's takers must beat the usual share of wins to stand out.
const MARGIN: f64 = 0.15;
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

pub(super) fn winning_choices(studies: &Studies) -> Vec<Finding> {
    let (choices, usual) = (&studies.figures.choices, studies.figures.seat_wins.fraction());
    let at_least = |share: Share| Share::among(share.fraction(), share.total, 3 * choices.len()).0;
    let is_sure = |share: Share| share.fraction() >= ALWAYS && at_least(share) > usual + MARGIN;
    let (mut findings, mut others) = (Vec::new(), Vec::new());
    for choice in choices {
        let ways = [(choice.first_taker_wins, "chose"), (choice.first_holder_wins, "got")];
        let Some((wins, verb)) = ways.into_iter().find(|&(share, _)| is_sure(share)) else {
            others.push(choice);
            continue;
        };
        let games = format!("{} of {}", number(wins.count), counted(wins.total, "game"));
        let always = if wins.count == wins.total { "always" } else { "almost always" };
        let text = format!("{} {always} wins: whoever {verb} it first won {games}.", title(choice));
        // A named choice may well be the way to claim a win that was earned.
        let level = if choice.card { Level::Alarm } else { Level::Warning };
        findings.push(Finding::new(level, "always_wins", text));
    }
    findings.truncate(MOST_OF_A_KIND);

    // Winners may simply take more of everything, so a choice is held against the others too.
    others.retain(|choice| choice.takers_win.total > 0);
    others.sort_by(|a, b| at_least(b.takers_win).total_cmp(&at_least(a.takers_win)));
    let typical =
        others.get(others.len() / 2).map_or(usual, |it| it.takers_win.fraction()).max(usual);
    let strong = others.iter().take(3).filter(|it| at_least(it.takers_win) > typical + MARGIN);
    findings.extend(strong.map(|choice| {
        let (wins, usual) = (choice.takers_win.in_words(), rounded_percent(usual, 0));
        let text = format!(
            "{} goes with winning: those who choose it win {wins}, where {usual} is usual. It may be the cause, or only a sign.",
            title(choice)
        );
        Finding::new(Level::Note, "strong_choice", text)
    }));
    findings
}

fn title(choice: &ChoiceRow) -> String {
    match choice.card {
        true => format!("The card {}", choice.name),
        false => format!("The choice \"{}\"", choice.name),
    }
}

pub(super) fn unused(studies: &Studies) -> Vec<Finding> {
    let figures = &studies.figures;
    let games = counted(figures.watched_games, "game");
    let cards = || figures.choices.iter().filter(|choice| choice.card);
    let choices_where = |wanted: &dyn Fn(&ChoiceRow) -> bool| -> Vec<_> {
        figures.choices.iter().filter(|it| wanted(it)).map(|it| it.name.clone()).collect()
    };
    let idle = choices_where(&|it| it.offered + it.gained == 0);
    // Cards that only ever lie in shared decks are not idle for that.
    let is_dealt_out = idle.len() < cards().count();
    let is_played = cards().filter(|card| card.offered > 0).count() * 2 > cards().count();
    let stranded = choices_where(&|it| it.card && is_played && it.gained > 0 && it.offered == 0);
    let shunned = choices_where(&|it| it.taken == 0 && it.offered >= 100);
    let fields = figures.fields.iter().filter(|field| field.uses == 0);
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
        Finding::new(
            level,
            kind,
            format!("{what} in {games}: {}.", some_of(&names, NAMES_IN_A_SENTENCE)),
        )
    });
    findings.collect()
}
