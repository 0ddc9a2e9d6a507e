//! The long jobs: the report, `balance` and `print`.

use std::cell::RefCell;
use std::collections::HashMap;

use base64::prelude::{BASE64_STANDARD, Engine as _};
use ruleplay_catalog::bots::Coaching;
use ruleplay_catalog::{Beside, Engine, Messages, Record, read_kit, with_game};
use ruleplay_core::Notation;
use ruleplay_design::balance::{Brief, Tune};
use ruleplay_design::{Version, Workshop};
use ruleplay_draw::print::{CardSize, Paper, Printer, Style};
use ruleplay_lab::report::{EFFORTS, ReportInput};
use ruleplay_lab::{Example, Plan, Watcher, playtest};
use serde::Deserialize;
use serde_json::json;

use crate::playtest::Played;
use crate::refusal::{Answer, Refusal};
use crate::setup::Setup;

/// The same rules give the same answer, so a difference comes from an edit.
const SEED: u64 = 1;

#[derive(Deserialize)]
pub struct Study {
    setup: Setup,
    /// As a multiple of the home's own.
    effort: f64,
}

impl Study {
    fn prepare(&self, coaching: &Coaching) -> Result<(Version, Coaching), Refusal> {
        let open = self.setup.open(None)?;
        let effort = (coaching.effort * self.effort).clamp(*EFFORTS.start(), *EFFORTS.end());
        let version =
            Version { record: Record::new(&open.input, &open.opened), opened: open.opened };
        Ok((version, Coaching { effort, ..coaching.clone() }))
    }
}

pub fn report(study: &Study, coaching: &Coaching, watcher: &mut dyn Watcher) -> Answer {
    let ((version, coaching), shown) = (study.prepare(coaching)?, RefCell::new(HashMap::new()));
    let command = |name: &str, example: &Example| {
        let moves = with_game!(&version.opened.game, game => game.join_moves(&example.moves));
        let command = command_line(name, &study.setup, [example.seed.to_string(), moves]);
        shown.borrow_mut().insert(command.clone(), Played::from(example));
        command
    };
    watcher.stage("playing random games");
    let (Version { record, opened }, effort) = (&version, coaching.effort);
    let plan = Plan { threads: coaching.threads, ..Plan::new(None, SEED) };
    let (plan, test) = with_game!(&opened.game, game => {
        let plan = plan.for_report(game);
        let test = playtest(game, &plan, watcher);
        (plan, test)
    });
    let mut workshop = Workshop::new(coaching, watcher);
    let (skill, settings) = (workshop.learn(record)?, &opened.settings);
    let input = ReportInput {
        plan: &plan,
        test: &test,
        settings,
        skill: skill.as_ref(),
        effort,
        command: &command,
    };
    let report = workshop.report((record, &opened.game), &input);
    let findings = report.findings.iter().map(|it| {
        let game = it.command.as_ref().and_then(|command| shown.borrow().get(command).cloned());
        let line = it.line.filter(|_| it.cell.is_none());
        json!({ "level": it.level, "text": it.text, "advice": it.advice, "line": line, "place": it.place(), "game": game })
    });
    Ok(json!({ "findings": Vec::from_iter(findings), "page": report.page(&[]) }))
}

fn command_line(name: &str, setup: &Setup, [seed, moves]: [String; 2]) -> String {
    let options = setup.options(None);
    let mut words = vec!["ruleplay".to_owned(), name.to_owned(), setup.name.clone()];
    words.extend(setup.is_deck().then(|| "rival.fw".to_owned()));
    words.extend(options.players.map(|it| format!("--players={it}")));
    words.extend(options.settings.iter().map(|(name, value)| format!("--set={name}={value}")));
    words.extend(["--seed".to_owned(), seed, "--moves".to_owned(), moves]);
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

pub fn balance(
    (study, rules, numbers): (&Study, &str, Vec<String>),
    coaching: &Coaching,
    watcher: &mut dyn Watcher,
) -> Answer {
    let (version, coaching) = study.prepare(coaching)?;
    let tunes = numbers.into_iter().map(|name| Tune { name, values: Vec::new() }).collect();
    let balance = Workshop::new(coaching, watcher)
        .balance(&version, &Brief { tunes, seed: SEED, ..Brief::default() })?;
    let changes = balance.changes.iter().map(|it| {
        json!({ "name": it.name, "from": it.from, "to": it.to, "line": it.line, "cell": it.cell.as_ref().map(ToString::to_string) })
    });
    let goals = balance.goals.iter().map(|it| {
        let [before, after] = [it.before, it.after].map(|figure| it.unit.show(figure));
        json!({ "title": it.title, "wanted": it.unit.show_range(it.wanted), "before": before, "after": after, "met": it.met })
    });
    Ok(json!({
        "changes": Vec::from_iter(changes),
        "goals": Vec::from_iter(goals),
        "met": balance.met,
        "has_searched": balance.trials > 0,
        "text": balance.applied_to(rules),
    }))
}

#[derive(Deserialize)]
pub struct Order {
    pub setup: Setup,
    letter: bool,
    /// An index into [`CardSize::ALL`].
    size: usize,
    full_ink: bool,
    backs: bool,
}

pub fn print(order: &Order, beside: &Beside) -> Answer {
    let engine = Some(Engine::Interpreter);
    let most = *order.setup.open(engine)?.opened.player_range.end();
    let opened = Setup { players: Some(most), ..order.setup.clone() }.open(engine)?.opened;
    let (kit, images) = read_kit(&opened, beside, &mut Messages::default())?;
    let style = Style {
        paper: if order.letter { Paper::Letter } else { Paper::A4 },
        cards: *CardSize::ALL
            .get(order.size)
            .ok_or_else(|| Refusal::because("no card has that size"))?,
        saves_ink: !order.full_ink,
        has_backs: order.backs,
    };
    let mut printer = Printer::new(&kit, style, images);
    // A browser makes a PDF of pages itself, which saves the site two fifths of its size.
    let kit = if cfg!(target_family = "wasm") {
        json!({ "sheets": Vec::from_iter(printer.pages(None)) })
    } else {
        let (pdf, pages) = printer.pdf(None).map_err(Refusal::because)?;
        json!({ "pdf": BASE64_STANDARD.encode(pdf), "pages": pages })
    };
    Ok(json!({
        "kit": kit,
        "misfits": Vec::from_iter(printer.misfits().into_iter().map(|it| &it.title)),
        "missing": String::from_iter(printer.missing_characters()),
    }))
}
