//! The sections on how games go and end.

use super::blocks::{Bar, Block, Columns, HtmlTable, Row};
use crate::report::figures::Bin;
use crate::report::studies::Studies;
use crate::report::subject::Subject;
use crate::report::usage::STAGES;
use crate::words::{counted, number, rounded_percent};
use crate::{IDLE_HINT, Share, idle_in_words};

pub(super) fn problems(studies: &Studies) -> Vec<Block> {
    let mut blocks = Vec::new();
    let all = studies
        .subjects()
        .flat_map(|it| it.test.problems.iter().zip(&it.commands).map(move |pair| (it, pair)));
    for (subject, (problem, command)) in all {
        let place = problem.site.line.map(|line| format!(" at line {line}")).unwrap_or_default();
        let kind = ["Fault", "Stuck", "Capped"][problem.trouble as usize];
        let (games, share) = (counted(problem.games, "game"), subject.test.share(problem.games));
        let message = problem.message(subject.plan.cap);
        let moves = counted(problem.example.moves.len() as u64, "move");
        blocks.extend([
            Block::Heading(format!("{kind}{place}: {message}")),
            Block::Command(
                format!(
                    "{games}, or {}, in {}. The shortest has {moves}:",
                    share.in_words(),
                    subject.play()
                ),
                command.clone(),
            ),
        ]);
    }
    if let Some(test) = studies.idle() {
        let idle = idle_in_words(&test.idle, test.games);
        blocks.extend([
            Block::Heading(format!("Idle: {idle}")),
            Block::Text(format!("Hint: {}.", IDLE_HINT.replace('`', ""))),
        ]);
    }
    if let Some(command) = &studies.figures.first_turn_command {
        blocks.extend([
            Block::Heading("Won before anyone else has moved".to_owned()),
            Block::Command("The shortest such game:".to_owned(), command.clone()),
        ]);
    }
    blocks
}

fn results(subject: &Subject) -> Vec<Block> {
    let test = &subject.test;
    let (counts, players) = (test.counts, test.wins.len());
    let even = test.share(test.wins.iter().sum()).fraction() / players as f64;
    let seat = |(seat, &won): (usize, &u64)| {
        let bar = match subject.seats_are_alike() {
            true => Bar::of(format!("Seat {}", seat + 1), test.share(won)),
            false => {
                Bar::of(format!("Seat {} ({})", seat + 1, subject.seats[seat]), test.share(won))
            }
        };
        bar.marked(even)
    };
    let mut bars: Vec<_> = match subject.has_one_side() {
        true => {
            vec![Bar::of(if players > 1 { "All win" } else { "Won" }, test.share(counts.decided))]
        }
        false => test.wins.iter().enumerate().map(seat).collect(),
    };
    bars.push(Bar::of("Draws", test.share(counts.draws)).toned("plain"));
    let rare = [
        (if players > 1 { "All lose" } else { "Lost" }, counts.lost, "plain"),
        ("Stuck", counts.stuck, "bad"),
        ("Capped", counts.capped, "bad"),
        ("Faults", counts.faults, "bad"),
    ];
    let rare = rare.into_iter().filter(|&(_, games, _)| games > 0);
    bars.extend(rare.map(|(name, games, tone)| Bar::of(name, test.share(games)).toned(tone)));
    let heading = format!("In {}, {}", subject.play(), counted(test.games, "game"));
    let mut blocks = vec![Block::Heading(heading), Block::Bars(bars)];
    let sides = test.sides.iter().map(|side| {
        let kind = if side.kind == "team" { "Team" } else { "Role" };
        Bar::of(format!("{kind} {}", side.name), Share { count: side.wins, total: side.games })
    });
    blocks.extend((!test.sides.is_empty()).then(|| Block::Bars(sides.collect())));
    if test.compares_bots() {
        let bars = test.bots.iter().map(|kind| {
            let label = format!("{} ({})", kind.bot, counted(kind.seats as u64, "seat"));
            Bar::of(label, test.share(kind.wins)).marked((even * kind.seats as f64).min(1.0))
        });
        blocks.extend([Block::Heading("By kind of bot".to_owned()), Block::Bars(bars.collect())]);
    } else if test.bots.len() > 1 {
        blocks.push(Block::Text("The bots share results, so they are not compared.".to_owned()));
    }
    blocks
}

pub(super) fn wins(studies: &Studies) -> Vec<Block> {
    let figures = &studies.figures;
    let dashes =
        if studies.subject.has_one_side() { "" } else { " The dashed line is an even share." };
    let mut blocks =
        vec![Block::Text(format!("Brackets and whiskers give 95% intervals.{dashes}"))];
    blocks.extend(studies.subjects().flat_map(results));
    if figures.endings.len() > 1 {
        let bars = figures.endings.iter().map(|ending| {
            let reason = ending.reason.replace('_', " ");
            let label = ending.line.map_or(reason.clone(), |line| format!("Line {line}: {reason}"));
            Bar::of(label, ending.games).toned("plain")
        });
        blocks.extend([Block::Heading("How games end".to_owned()), Block::Bars(bars.collect())]);
    }
    if !figures.scores.is_empty() {
        let rows = figures.scores.iter().map(|it| Row {
            cells: vec![
                format!("Seat {}", it.seat + 1),
                number(it.games),
                format!("{:.1}", it.mean),
                it.min.to_string(),
                it.max.to_string(),
            ],
            bar: None,
        });
        blocks.extend([
            Block::Columns(Columns::histogram("Scores", &figures.score_bins, "score", "player")),
            HtmlTable::block(&["", "Games with a score", "Mean", "Lowest", "Highest"], rows),
        ]);
    }
    blocks
}

pub(super) fn length(studies: &Studies) -> Vec<Block> {
    let (lengths, figures) = (&studies.subject.test.lengths, &studies.figures);
    let [shortest, median, longest] =
        [lengths.shortest(), lengths.median(), lengths.longest()].map(|it| number(it.into()));
    let mut text = format!(
        "A game lasts {:.1} turns a player, and {:.1} decisions in all: the shortest {shortest}, the median {median}, the longest {longest}.",
        figures.mean_turns,
        lengths.mean()
    );
    for other in &studies.others {
        text += &format!(" In {} it has {:.1}.", other.play(), other.test.lengths.mean());
    }
    if studies.subject.test.counts.capped > 0 {
        text += " A capped game counts as far as it went.";
    }
    let mut charts =
        vec![Block::Columns(Columns::histogram("Length", &figures.lengths, "decisions", "game"))];
    if figures.forced.total > 0 {
        let (mean, forced) = (figures.mean_choices, rounded_percent(figures.forced.fraction(), 0));
        text += &format!(
            " A decision has {mean:.1} legal moves on average, and {forced} have only one."
        );
        // A short game has no decision in some stages.
        let stages = figures.choices_by_stage.iter().enumerate();
        let stages: Vec<_> = stages.filter_map(|(stage, mean)| Some((stage, (*mean)?))).collect();
        let most = stages.iter().map(|&(_, mean)| mean).fold(1.0, f64::max);
        let columns = stages.iter().map(|&(stage, mean)| {
            (100.0 * mean / most, format!("{}: {mean:.1} moves", through(stage)))
        });
        charts.push(over_a_game("Legal moves per decision", format!("{most:.1} moves"), columns));
    }
    [Block::Text(text)].into_iter().chain(charts).collect()
}

fn through(stage: usize) -> String {
    format!("{}% of the way", 100 * stage / STAGES)
}

fn over_a_game(title: &str, top: String, columns: impl Iterator<Item = (f64, String)>) -> Block {
    let axis = ["start", "course of a game", "end"].map(str::to_owned);
    Block::Columns(Columns { title: title.to_owned(), top, axis, columns: columns.collect() })
}

pub(super) fn skill(studies: &Studies) -> Vec<Block> {
    let rungs = &studies.ladder.rungs;
    let [random, _, ..] = &rungs[..] else { return Vec::new() };
    let method = match random.against {
        Some(_) => "One bot takes each seat in turn.",
        None if studies.subject.facts.players > 1 => "Each bot plays all the seats, as a team.",
        None => "Each bot plays alone.",
    };
    let bots = match &*studies.effects_among {
        "skilled" => "They are one skill, played with ever fewer slips.",
        _ => "The number in its name is how many games it tries out before a move.",
    };
    let mut blocks =
        vec![Block::Text(format!("{method} {bots} Where skill matters, the bars climb."))];
    for (heading, is_against_random) in
        [("Wins against random seats", true), ("Wins against the bot below", false)]
    {
        let bars =
            rungs.iter().filter(|rung| rung.is_against_random == is_against_random).map(|rung| {
                let against = rung.against.as_ref().filter(|_| !is_against_random);
                let mut bar = Bar::of(
                    against.map_or(rung.bot.clone(), |it| format!("{} against {it}", rung.bot)),
                    rung.wins,
                );
                bar.value += &format!(" of {}", number(rung.wins.total));
                let shared = rung.against.as_ref().map(|_| (rung.shared, "won by all"));
                let others = [(rung.draws, "drawn"), (rung.unfinished, "unfinished")];
                for (share, what) in shared.into_iter().chain(others) {
                    if share.fraction() >= 0.05 {
                        bar.value += &format!(", {} {what}", rounded_percent(share.fraction(), 0));
                    }
                }
                bar.marked(random.wins.fraction())
            });
        let bars: Vec<_> = bars.collect();
        if !bars.is_empty() {
            blocks.extend(random.against.as_ref().map(|_| Block::Heading(heading.to_owned())));
            blocks.push(Block::Bars(bars));
        }
    }
    blocks
}

pub(super) fn leads(studies: &Studies) -> Vec<Block> {
    let Some(leads) = &studies.leads else { return Vec::new() };
    let judge = match &*studies.effects_among {
        "skilled" => "the bot clearly favours",
        _ => "clearly wins most random playouts",
    };
    let method = format!(
        "Of {} with one winner. The leader is whoever {judge}. The winner was behind at half time in {}.",
        counted(leads.games, "game"),
        leads.comebacks.in_words()
    );
    let settled = leads.settled.iter().enumerate();
    let settled = settled.map(|(stage, share)| {
        (100.0 * share.fraction(), format!("{}: {}", through(stage), share.in_words()))
    });
    let changes: Vec<_> =
        (0..).zip(&leads.changes).map(|(from, &count)| Bin { from, to: from, count }).collect();
    vec![
        Block::Text(method),
        over_a_game("Games whose winner has the lead for good", "100%".to_owned(), settled),
        Block::Columns(Columns::histogram(
            "Changes of lead",
            &changes,
            "changes in a game",
            "game",
        )),
    ]
}
