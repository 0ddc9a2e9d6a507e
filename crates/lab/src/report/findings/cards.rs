//! What the experiments show of cards, pairs and strategies.

use super::finding::{Evidence, Finding, Level, MOST_OF_A_KIND};
use crate::report::studies::Studies;
use crate::strengths::{Strength, Verdict};
use crate::words::{effect_in_words, rounded_percent, signed_points};

/// A card that adds so much to the chance to win all but decides the game.
const DECISIVE: f64 = 0.3;
/// A plan that beats all others is a flaw if one thing is so great a part of all that it takes.
const ONE_NOTE: f64 = 0.7;

pub(super) fn strengths(studies: &Studies, evidence: &Evidence) -> Vec<Finding> {
    let excess = |it: &Strength| it.standing.map_or(0.0, |it| it.excess.value.abs());
    let mut findings = Vec::new();
    for verdict in [Verdict::TooStrong, Verdict::TooWeak] {
        let mut cards =
            Vec::from_iter(studies.strengths.iter().filter(|it| it.verdict == Some(verdict)));
        cards.sort_by(|a, b| excess(b).total_cmp(&excess(a)));
        findings.extend(cards.iter().take(MOST_OF_A_KIND).map(|it| accuse(studies, it, evidence)));
    }
    findings
}

fn accuse(studies: &Studies, card: &Strength, evidence: &Evidence) -> Finding {
    let (is_strong, by_score) = (card.verdict == Some(Verdict::TooStrong), studies.by_score());
    let (kind, word) = if is_strong { ("too_strong", "strong") } else { ("too_weak", "weak") };
    let way = match card.how {
        "dealt" => "To be dealt it rather than another card",
        _ => "To take it rather than the best other move",
    };
    let peers = if card.price.is_some() { "at its price" } else { "beside it" };
    let players = match &*studies.effects_among {
        "skilled" => "Skilled",
        "random" => "Random",
        _ => "These",
    };
    let taken = card.taken.map(|it| {
        format!(" {players} players take it {} of the times that they can.", rounded_percent(it, 0))
    });
    let evidence_of_it = match card.standing.and_then(|it| it.preferred).zip(card.when_taken) {
        Some((share, gain)) => format!(
            "{players} players prefer it to the cards that cost as much or more, {} of the time, and each that they take gains them {} {}.",
            rounded_percent(share, 0),
            signed_points(gain, by_score),
            studies.unit(),
        ),
        None => format!(
            "{way} is worth {} {}, where a usual card {peers} is worth {}.{}",
            effect_in_words(card.effect, card.interval, by_score),
            studies.unit(),
            signed_points(card.expected.unwrap_or(0.0), by_score),
            taken.unwrap_or_default(),
        ),
    };
    let text = format!("{} is too {word}. {evidence_of_it}", card.title);
    let change = match (is_strong, card.price.is_some()) {
        (true, true) => "Raise its price, or weaken it",
        (true, false) => "Weaken it",
        (false, true) => "Lower its price, or strengthen it",
        (false, false) => "Strengthen it",
    };
    let level = if is_strong && !by_score && card.effect > DECISIVE {
        Level::Alarm
    } else {
        Level::Warning
    };
    let finding = Finding::new(level, kind, text)
        .advising(format!("{change}; `ruleplay balance` finds by how much."));
    let command = evidence.game_with(&card.choices, is_strong);
    Finding { line: card.line, name: Some(card.name.clone()), command, ..finding }
}

pub(super) fn pairs(studies: &Studies, evidence: &Evidence) -> Vec<Finding> {
    let findings = studies.pairs.iter().map(|pair| {
        let [first, second] = &pair.titles;
        let [a, b, both] = [pair.alone[0], pair.alone[1], pair.together].map(|it| signed_points(it, studies.by_score()));
        let text = format!(
            "{first} and {second} are far stronger together. Both are worth {both} {}, {first} alone {a}, and {second} alone {b}.",
            studies.unit()
        );
        let finding = Finding::new(Level::Warning, "strong_pair", text);
        let finding = finding.advising("If the pair is not meant, weaken what each does for the other.");
        Finding { line: pair.line, command: evidence.game_with(&pair.choices, true), ..finding }
    });
    findings.collect()
}

pub(super) fn strategies(studies: &Studies, evidence: &Evidence) -> Option<Finding> {
    let strategies = studies.strategies.as_ref()?;
    if let [a, b, c] = strategies.cycle[..] {
        let [a, b, c] = [a, b, c].map(|it| &strategies.all[it].name);
        let text = format!(
            "Three plans hold each other in check: going for {a} beats {b}, {b} beats {c}, and {c} beats {a}."
        );
        return Some(Finding::new(Level::Note, "strategy_cycle", text));
    }
    let plan = &strategies.all[strategies.dominant?];
    let favourite = studies.strengths.iter().find(|it| plan.favours.contains(&it.name))?;
    // That has been said.
    (favourite.verdict.is_none() && studies.pairs.iter().all(|it| it.names[..] != plan.favours))
        .then_some(())?;
    let times = |is_favoured| -> f64 {
        let habits = plan.takes.iter().filter(|it| plan.favours.contains(&it.name) == is_favoured);
        habits.map(|it| it.times).sum()
    };
    let is_one_note = favourite.card && times(true) >= ONE_NOTE * (times(true) + times(false));
    let text = format!(
        "One plan beats the {} others that were tried: to go for {}. In a game it takes {}.",
        strategies.all.len() - 2,
        plan.name,
        plan.in_words()
    );
    let finding = Finding::new(
        if is_one_note { Level::Warning } else { Level::Note },
        "dominant_strategy",
        text,
    );
    let finding = finding.advising("Give the other plans a way to punish it.");
    Some(Finding {
        line: favourite.line,
        command: evidence.game_with(&favourite.choices, true),
        ..finding
    })
}
