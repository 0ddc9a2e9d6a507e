//! Whether the seats have equal chances.

use ruleplay_core::SeatResult;

use super::finding::{Evidence, Finding, Level};
use crate::Share;
use crate::report::studies::Studies;
use crate::report::subject::Subject;
use crate::words::{counted, listed, number, rounded_percent};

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
    Some(Finding {
        command: studies.figures.first_turn_command.clone(),
        ..Finding::new(level, "first_move_win", text)
    })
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

pub(super) fn puzzle(studies: &Studies) -> Option<Finding> {
    let puzzle = studies.puzzle.as_ref()?;
    let (moves, line) = (counted(puzzle.shortest.length as u64, "move"), &puzzle.shortest.moves);
    let which =
        if puzzle.is_optimal { "The shortest solution" } else { "The shortest solution found" };
    let ways = match puzzle.ways {
        Some(1) => " No other is as short.".to_owned(),
        Some(ways) => format!(" There are {} of that length.", number(ways)),
        None => String::new(),
    };
    let others = match &puzzle.others[..] {
        [] if puzzle.is_complete => "Every solution wins in the same way.".to_owned(),
        [] => "There are too many positions to rule out another way to win.".to_owned(),
        [other, ..] => format!(
            "It can also be won in another way, in {}: {}.",
            counted(other.length as u64, "move"),
            other.moves
        ),
    };
    Some(Finding::new(
        Level::Note,
        "solution",
        format!("{which} has {moves}: {line}.{ways} {others}"),
    ))
}

pub(super) fn seats(studies: &Studies, evidence: &Evidence) -> Vec<Finding> {
    let (subject, test) = (&studies.subject, &studies.subject.test);
    let wins = subject.wins();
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
    if !subject.seats_are_alike() {
        let text = "The seats have different bots, so their wins do not show whether they are fair; --rotate does.";
        findings.push(Finding::new(Level::Note, "seats_unknown", text.to_owned()));
    }
    for (at, it) in telling(studies).filter(|it| it.seats_are_alike()).enumerate() {
        let Some((best, mut finding)) = judge(&it.wins(), it.test.counts.decided, &it.play())
        else {
            continue;
        };
        if let Some(random) = studies.others.iter().find(|it| it.is_random() && at == 0) {
            let shares =
                Vec::from_iter(random.wins().iter().map(|it| rounded_percent(it.fraction(), 0)));
            finding.text += &format!(" In random play the seats win {}.", listed(&shares));
        }
        if finding.is_flaw() {
            finding.command = evidence.game_where(|winners| winners.contains(best));
            finding.line = Some(subject.parts.players_line).filter(|&it| it > 0);
            finding = finding.advising("Give the other seats something to start with; `ruleplay balance --tune` finds how much.");
        }
        findings.push(finding);
    }
    let sides = test
        .sides
        .iter()
        .map(|it| format!("{} {}", it.name, Share { count: it.wins, total: it.games }.in_words()));
    if !test.sides.is_empty() {
        let text = format!(
            "Wins by team and role in {}: {}.",
            subject.play(),
            listed(&Vec::from_iter(sides))
        );
        findings.push(Finding::new(Level::Note, "sides", text));
    }
    // An edge that best play takes away is no flaw of the rules.
    if studies.best_play.as_ref().is_some_and(|it| it.result == SeatResult::Draw) {
        findings.iter_mut().for_each(|finding| finding.level = Level::Note);
    }
    findings
}

/// The playtests that a game's balance is judged by. Random play counts only where there is no other.
fn telling(studies: &Studies) -> impl Iterator<Item = &Subject> {
    [&studies.subject].into_iter().chain(studies.others.iter().filter(|it| !it.is_random()))
}

/// With the seat that wins most.
fn judge(wins: &[Share], decided: u64, play: &str) -> Option<(usize, Finding)> {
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
    Some((best, Finding::new(level, kind, text)))
}

pub(super) fn draws(studies: &Studies, evidence: &Evidence) -> Option<Finding> {
    let is_drawish = |it: &&Subject| !it.has_one_side() && it.undecided().interval().0 > 0.5;
    let subject = telling(studies).find(is_drawish)?;
    let more = if subject.unfinished().count > 0 {
        ", besides those that did not end properly"
    } else {
        ""
    };
    let text = format!(
        "Nobody wins {} of games in {}{more}.",
        subject.undecided().in_words(),
        subject.play()
    );
    let command = evidence.game_where(|winners| winners.is_empty());
    Some(Finding { command, ..Finding::new(Level::Warning, "draws", text) })
}
