//! Whether good play pays, and for how long a game stays open.

use super::finding::{Finding, Level};
use crate::report::figures::SECONDS_A_DECISION;
use crate::report::studies::Studies;
use crate::words::{counted, rounded_percent};

/// A bot that surely wins less than this much more than random play hardly gains by thinking.
const SLIGHT: f64 = 0.1;
const ENOUGH_GAMES: u64 = 30;

pub(super) fn skill(studies: &Studies) -> Vec<Finding> {
    let (forced, rungs) = (studies.figures.forced, &studies.ladder.rungs);
    if forced.total > 0 && forced.count == forced.total {
        let text = format!(
            "There is nothing to decide: each of {} had one legal move.",
            counted(forced.total, "decision")
        );
        return vec![Finding::new(Level::Warning, "no_choices", text)];
    }
    // The ladder counts wins, which say nothing of a game that nobody wins.
    let is_for_scores =
        studies.subject.test.is_for_scores() && rungs.iter().all(|it| it.wins.count == 0);
    let Some(random) = rungs.first().filter(|_| !is_for_scores) else { return Vec::new() };
    // The bot that shows most is the strongest, unless it could afford too few games.
    let bots = rungs[1..].iter().filter(|rung| rung.is_against_random);
    let Some(top) = bots.max_by_key(|rung| rung.wins.total >= ENOUGH_GAMES) else {
        let text = "The game is too slow for bots at this effort, so skill was not measured; a higher --effort may do.";
        let finding = Finding::new(Level::Note, "skill_unknown", text.to_owned());
        return (!studies.interrupted).then_some(finding).into_iter().collect();
    };
    let against = match (&top.against, studies.subject.facts.players) {
        (None, 1) => "",
        (None, _) => " when it has every seat",
        // Some of those are on its side.
        _ if 2 * top.shared.count > top.wins.count || studies.subject.has_teams() => {
            " among random seats"
        }
        _ => " against random seats",
    };
    let usual = rounded_percent(random.wins.fraction(), 0);
    let figures = format!(
        "{} wins {}{against}, where random play wins {usual}",
        top.bot,
        top.wins.in_words()
    );
    let ((low, high), (random_low, random_high)) = (top.wins.interval(), random.wins.interval());
    let has_room = random_high < 1.0 - 2.0 * SLIGHT && random.wins.count > 0;
    // The games that were given up for their cost might all have been won.
    let high = high + (top.unfinished.fraction() - random.unfinished.fraction()).max(0.0);
    let mut findings = vec![match () {
        () if has_room && top.is_strong && high < random_low + SLIGHT => {
            Finding::new(Level::Warning, "luck", format!("Skill hardly shows: {figures}."))
        }
        () if low > random_high => {
            Finding::new(Level::Note, "skill", format!("Skill matters: {figures}."))
        }
        () => Finding::new(
            Level::Note,
            "skill_unknown",
            format!("These games do not show whether skill matters: {figures}."),
        ),
    }];
    if let Some(step) = rungs.iter().rfind(|rung| !rung.is_against_random)
        && let Some(weaker) = &step.against
        && step.wins.interval().0 > random_high.max(1.0 / studies.subject.facts.players as f64)
        && step.wins.interval().0 > step.rivals_win
        && 2 * step.shared.count < step.wins.count
    {
        let text = format!(
            "Better play goes on paying: {} wins {} against {weaker}.",
            step.bot,
            step.wins.in_words()
        );
        findings.push(Finding::new(Level::Note, "depth", text));
    }
    findings
}

pub(super) fn length(studies: &Studies) -> Option<Finding> {
    let figures = Some(&studies.figures).filter(|it| it.forced.count < it.forced.total)?;
    let text = format!(
        "In {}, a game lasts {:.1} turns a player: about {}, at {SECONDS_A_DECISION} seconds a decision.",
        studies.subject.play(),
        figures.mean_turns,
        counted(figures.minutes.round().max(1.0) as u64, "minute"),
    );
    Some(Finding::new(Level::Note, "length", text))
}

pub(super) fn leads(studies: &Studies) -> Option<Finding> {
    let leads = studies.leads.as_ref()?;
    let when = match leads.median_settled {
        0.0 => "the winner has it from the start".to_owned(),
        1.0 => "the winner takes it for good only in the last moves".to_owned(),
        part => {
            format!("the winner has it for good by {} of the way through", rounded_percent(part, 0))
        }
    };
    let (changes, games) = (leads.mean_changes, counted(leads.games, "game"));
    let text = format!(
        "In {games} with a winner, the lead changes {changes:.1} times a game. In at least half of them, {when}. The winner was behind at half time in {}.",
        rounded_percent(leads.comebacks.fraction(), 0)
    );
    Some(Finding::new(Level::Note, "leads", text))
}
