//! Why a game ended, in the rules' own words if they have any.

use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::looks::{EndingLook, Grounds};
use ruleplay_bgl_ir::state::{Memory, Phase};
use ruleplay_bgl_ir::{Ending, Exit, Rules};
use ruleplay_core::{Outcome, Seat};

use super::events::message;
use super::knowledge::Sight;
use super::lines::What;
use super::story::amount;
use super::view::View;
use super::watching::Watching;
use crate::evidence::{self, Evidence};
use crate::titles::{in_words, singular};

/// A longer test is not quoted.
const LONGEST_QUOTE: usize = 90;

pub(super) fn explain(watching: &Watching, (memory, sight): (&Memory, &Sight), view: &mut View) {
    let (rules, block) = (&*watching.rules, memory.block());
    let (Phase::Ended, Exit::End { ending, span }, Some(outcome)) =
        (memory.phase(), &rules.program.blocks[block].exit, &view.outcome)
    else {
        return;
    };
    // Which of several like endings it was may rest on a secret.
    let is_evident = watching.flow.is_evident(block);
    let is_rival = |exit: &Exit| {
        matches!(exit, Exit::End { ending: other, span: at } if at != span && other == ending
            && rules.looks.endings.contains_key(at))
    };
    let is_plain = is_evident || !rules.program.blocks.iter().any(|it| is_rival(&it.exit));
    let look = rules.looks.endings.get(span).filter(|_| is_plain).cloned().unwrap_or_default();
    let evidence =
        if is_evident { evidence::of_ending(rules, memory) } else { Evidence::default() };
    let scores = scores(outcome, ending, &look);
    let grounds = last_words(rules, sight, view).or_else(|| {
        let is_needed =
            scores.is_none() && (is_evident || matches!(look.grounds, Grounds::Test(_)));
        match ending {
            Ending::LastPlayer("timeout") => {
                Some(format!("Player {} ran out of time", memory.mover(rules) + 1))
            }
            Ending::Stuck => Some("A player had nothing to choose".to_owned()),
            _ => grounds(rules, (&look, &evidence), (view, memory.mover(rules)))
                .filter(|_| is_needed),
        }
    });
    let parts: Vec<_> = grounds.into_iter().chain(scores).collect();
    view.explanation = (!parts.is_empty()).then(|| parts.join(". "));
    view.decisive = evidence.fields;
}

/// A message to everyone, with nothing after it but the end.
fn last_words(rules: &Rules, sight: &Sight, view: &View) -> Option<String> {
    let sentences: Vec<_> = sight.log.chunk_by(|_, next| next.what.is_part()).collect();
    let public = sentences.into_iter().rev().filter(|it| it[0].audience == Audience::EVERYONE);
    let mut telling = public.filter(|it| {
        !matches!(it[0].what, What::Out { .. } | What::RevealedCards { .. } | What::RevealedSecrets)
    });
    let last = telling.next()?;
    let What::Said(said) = last[0].what else { return None };
    Some(message(rules, said, &last[1..], view.viewer).trim_end_matches(['.', ' ']).to_owned())
}

fn grounds(
    rules: &Rules,
    (look, evidence): (&EndingLook, &Evidence),
    (view, seat): (&View, Seat),
) -> Option<String> {
    let who = format!("Player {}", seat + 1);
    if let Some(length) = evidence.line {
        return Some(format!("{who} has {length} in a row"));
    }
    match &look.grounds {
        Grounds::Unstated => None,
        Grounds::NoMove => Some(format!("{who} had no move left")),
        Grounds::Attribute(name) => {
            let value = view.players[seat].iter().find(|it| it.name == *name)?.value;
            let has = value.number().and_then(|it| amount(it.into(), name));
            Some(format!(
                "{who} has {}",
                has.unwrap_or(format!("{} {}", in_words(name), value.text(rules)))
            ))
        }
        Grounds::Test(span) => {
            let test = rules.source.slice(*span).split_whitespace().collect::<Vec<_>>().join(" ");
            let quote = (test.chars().count() <= LONGEST_QUOTE).then(|| format!(": {test}"));
            Some(format!(
                "By the rule in line {}{}",
                rules.source.line(span.start),
                quote.unwrap_or_default()
            ))
        }
    }
}

/// `Most seeds: Player 2 has 27, Player 1 has 21`
fn scores(outcome: &Outcome, ending: &Ending, look: &EndingLook) -> Option<String> {
    let scores = outcome.scores.as_ref()?.iter().enumerate();
    let mut ranked: Vec<_> =
        scores.filter_map(|(seat, it)| Some((outcome.places[seat], seat, (*it)?))).collect();
    ranked.sort_unstable();
    let unit = |nth: usize| look.units.get(nth).map_or("points", String::as_str);
    let is_counted = unit(0).split(' ').any(|word| singular(word).is_some());
    let all: Vec<_> =
        ranked.iter().map(|(_, seat, score)| format!("Player {} has {score}", seat + 1)).collect();
    let (&(best, _, top), all) = (ranked.first()?, all.join(", "));
    let Ending::Rank { highest, team, .. } = ending else {
        let is_shared = ranked.iter().all(|it| it.2 == top);
        return Some(if is_shared {
            format!("The score is {top}")
        } else {
            format!("Scores: {all}")
        });
    };
    let extreme =
        [["Lowest", "Highest"], ["Fewest", "Most"]][usize::from(is_counted)][usize::from(*highest)];
    let by_team = if team.is_some() { ", by team" } else { "" };
    let is_tie_broken = ranked.iter().any(|it| it.2 == top && it.0 > best);
    let tie = if is_tie_broken && look.units.len() > 1 {
        format!(". The tie is broken by {}", look.units[1..].join(", then "))
    } else {
        String::new()
    };
    Some(format!("{extreme} {}{by_team}: {all}{tie}", unit(0)))
}
