//! Opens a level of a Keke set, and checks a whole set.

use ruleplay_baba::keke::{Entry, Level, Set};
use ruleplay_core::{Diagnostic, Goal, Match, Puzzle, SeatResult, Source, Status};
use web_time::Instant;

use crate::baba::{opened_level, refuse_choices};
use crate::{AnyGame, Messages, Opened, Options, Syntax, normalise};

pub fn read_set(source: &Source, messages: &mut Messages) -> Option<Set> {
    let source = &normalise(source, Syntax::Json, messages)?;
    about(source, Set::read(source), messages)
}

/// Tells the errors of all the levels at once.
pub fn read_levels(
    entries: &[Entry],
    source: &Source,
    messages: &mut Messages,
) -> Option<Vec<Level>> {
    let mut errors = Vec::new();
    let levels = entries.iter().filter_map(|it| Level::new(it).map_err(|it| errors.push(it)).ok());
    let levels: Vec<_> = levels.collect();
    messages.add_about(source, errors);
    (levels.len() == entries.len()).then_some(levels)
}

pub(crate) fn open(source: &Source, options: &Options, messages: &mut Messages) -> Option<Opened> {
    let started = Instant::now();
    messages.accept(refuse_choices(options))?;
    let set = read_set(source, messages)?;
    let entry = about(source, set.find(options.level.as_deref()), messages)?;
    Some(opened_level(AnyGame::Keke(about(source, Level::new(entry), messages)?), started))
}

/// Checks every level, or the one that `options` names, and replays the stored solutions.
pub(crate) fn check(source: &Source, options: &Options, messages: &mut Messages) -> Option<()> {
    messages.accept(refuse_choices(options))?;
    let set = read_set(source, messages)?;
    let entries = match &options.level {
        Some(id) => std::slice::from_ref(about(source, set.find(Some(id)), messages)?),
        None => &set.entries,
    };
    let (mut ids, mut found) = (std::collections::HashSet::new(), Vec::new());
    for entry in entries {
        let id = entry.id_text();
        let mut warnings = Vec::from_iter(
            (!ids.insert(id.clone())).then(|| "an earlier level has this id".to_owned()),
        );
        if let Ok(level) = Level::new(entry).map_err(|error| found.push(error)) {
            let obstacle = level.rules_out(&Goal::any(SeatResult::Win));
            warnings.extend(obstacle.map(|obstacle| format!("no moves can win: {obstacle}")));
            if !entry.solution.is_empty() && stored_length(entry, &level).is_none() {
                warnings.push("its stored solution does not win".to_owned());
            }
        }
        let warning = |text| Diagnostic::warning(None, format!("level `{id}`: {text}"));
        found.extend(warnings.into_iter().map(warning));
    }
    messages.add_about(source, found);
    Some(())
}

/// The moves after which a level's stored solution has won, if it does.
pub fn stored_length(entry: &Entry, level: &Level) -> Option<usize> {
    let mut play = Match::new(level, 0);
    // Only a move after the win is illegal.
    play.apply_named(entry.solution.split_inclusive(|_| true)).ok();
    (play.status() == Status::Over && !play.moves().is_empty()).then(|| play.moves().len())
}

fn about<T>(source: &Source, result: Result<T, Diagnostic>, messages: &mut Messages) -> Option<T> {
    result.map_err(|error| messages.add_about(source, [error])).ok()
}
