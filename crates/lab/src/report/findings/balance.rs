//! Whether the seats have equal chances.

use ruleplay_core::SeatResult;

use super::finding::{Finding, Level};
use crate::report::studies::Studies;
use crate::words::{counted, number};
use crate::{Counts, Share};

/// A seat's part of the wins, as a multiple of an equal part, that earns a warning and an alarm.
const FAVOURED: f64 = 1.1;
const DOMINANT: f64 = 1.5;

pub(super) fn first_turn(studies: &Studies) -> Option<Finding> {
    let (wins, facts) = (studies.figures.first_turn_wins, &studies.subject.facts);
    let games = format!("{} of {}", number(wins.count), counted(wins.total, "watched game"));
    // Without chance, what happened once can be done every time.
    let (level, text) = match wins.interval().0 {
        _ if wins.count == 0 => return None,
        _ if !facts.chance => (
            Level::Alarm,
            format!(
                "The first move wins: the first player can end the game before anyone else has moved, and did in {games}."
            ),
        ),
        0.01.. => (
            Level::Alarm,
            format!(
                "The first move can win: the first player won {games} before anyone else had moved."
            ),
        ),
        _ => (
            Level::Note,
            format!("With luck, the first player won {games} before anyone else had moved."),
        ),
    };
    Some(Finding::new(level, "first_move_win", text))
}

pub(super) fn best_play(studies: &Studies) -> Option<Finding> {
    if studies.is_unwinnable {
        let text = "The game cannot be won, whatever the players do.";
        return Some(Finding::new(Level::Alarm, "unwinnable", text.to_owned()));
    }
    let solved = studies.best_play.as_ref()?;
    if let Some(length) = solved.together {
        let (moves, best) = (counted(length as u64, "move"), &solved.best);
        let text = format!("All can win together in {moves}, starting with {best}.");
        return Some(Finding::new(Level::Note, "team_win", text));
    }
    let (first, second, best) = (solved.seat + 1, 2 - solved.seat, &solved.best);
    let (level, kind, text) = match solved.result {
        SeatResult::Win => (
            Level::Alarm,
            "forced_win",
            format!("Seat {first} can force a win, starting with {best}."),
        ),
        SeatResult::Loss => (
            Level::Alarm,
            "forced_win",
            format!("Seat {second} can force a win, whatever seat {first} does."),
        ),
        SeatResult::Draw => {
            (Level::Note, "forced_draw", "With best play the game is a draw.".to_owned())
        }
    };
    Some(Finding::new(level, kind, text))
}

pub(super) fn seats(studies: &Studies) -> Vec<Finding> {
    let (subject, test) = (&studies.subject, &studies.subject.test);
    let wins: Vec<_> = test.wins.iter().map(|&won| test.share(won)).collect();
    if test.is_for_scores() && (wins.len() == 1 || test.is_co_operative()) {
        let text =
            format!("In {}, the mean score is {}.", subject.play(), test.mean_scores_in_words());
        return vec![Finding::new(Level::Note, "win_share", text)];
    } else if let [only] = wins[..] {
        let text = format!("In {}, {} of games are won.", subject.play(), only.in_words());
        return vec![Finding::new(Level::Note, "win_share", text)];
    } else if test.is_co_operative() {
        let (play, won) = (subject.play(), wins[0].in_words());
        let text = format!("In {play}, the players share every result, and win {won} of games.");
        return vec![Finding::new(Level::Note, "win_share", text)];
    }
    let mut findings = Vec::new();
    if subject.seats_are_alike() {
        findings.extend(judge(&wins, test.counts.decided, &subject.play()));
    } else {
        let text = "The seats have different bots, so their wins do not show whether they are fair; --rotate does.";
        findings.push(Finding::new(Level::Note, "seats_unknown", text.to_owned()));
    }
    if let Some(bots) = &studies.ladder.self_play {
        findings.extend(judge(&bots.wins, bots.decided, &format!("play by {}", bots.bot)));
    }
    // An edge that best play takes away is no flaw of the rules.
    if studies.best_play.as_ref().is_some_and(|it| it.result == SeatResult::Draw) {
        findings.iter_mut().for_each(|finding| finding.level = Level::Note);
    }
    findings
}

fn judge(wins: &[Share], decided: u64, play: &str) -> Option<Finding> {
    let (players, all) = (wins.len(), wins.iter().map(|it| it.count).sum::<u64>());
    let best = (0..players).rev().max_by_key(|&seat| wins[seat].count).filter(|_| all > 0)?;
    let worst = (0..players).filter(|&seat| seat != best).min_by_key(|&seat| wins[seat].count)?;
    // Where several win together, a game still counts as one observation.
    let part = |seat: usize| {
        let (low, high) = Share::among(wins[seat].count as f64 / all as f64, decided, players);
        (low * players as f64, high * players as f64)
    };
    let [first, last] = [best, worst].map(|seat| wins[seat].in_words());
    let figures = format!("{} wins {first} and seat {} wins {last} in {play}", best + 1, worst + 1);
    let (level, kind, text) = match (part(best), part(worst)) {
        ((DOMINANT.., _), _) => (Level::Alarm, "seat_advantage", format!("Seat {figures}.")),
        ((low, _), (_, high)) if low >= FAVOURED || high <= 2.0 - FAVOURED => {
            (Level::Warning, "seat_advantage", format!("Seat {figures}."))
        }
        ((low, _), (_, high)) if low > 1.0 || high < 1.0 => {
            (Level::Note, "seat_edge", format!("The seats differ a little: seat {figures}."))
        }
        ((_, high), (low, _)) if high < FAVOURED && low > 2.0 - FAVOURED => {
            (Level::Note, "seats_even", format!("The seats are close: seat {figures}."))
        }
        _ => {
            let games = counted(wins[0].total, "game");
            (
                Level::Note,
                "seats_unknown",
                format!("No seat is clearly favoured in {games}: seat {figures}."),
            )
        }
    };
    Some(Finding::new(level, kind, text))
}

pub(super) fn draws(studies: &Studies) -> Vec<Finding> {
    let (subject, test) = (&studies.subject, &studies.subject.test);
    let Counts { draws, lost, decided, .. } = test.counts;
    let played = (test.share(draws + lost), test.games - draws - lost - decided, subject.play());
    let bots = studies.ladder.self_play.as_ref();
    let bots = bots.map(|it| (it.draws, it.unfinished.count, format!("play by {}", it.bot)));
    let drawish = [played].into_iter().chain(bots).filter(|(draws, ..)| draws.interval().0 > 0.5);
    let findings = drawish.filter(|_| !subject.has_one_side()).map(|(draws, unfinished, play)| {
        let more = if unfinished > 0 { ", besides those that did not end properly" } else { "" };
        let text = format!("Nobody wins {} of games in {play}{more}.", draws.in_words());
        Finding::new(Level::Warning, "draws", text)
    });
    findings.collect()
}
