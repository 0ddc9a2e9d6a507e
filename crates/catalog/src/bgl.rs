//! Opens a game that is written in BGL.

use std::sync::Arc;

use ruleplay_bgl::{BglGame, Rules, Settings};
use ruleplay_core::{Diagnostic, Source};
use web_time::Instant;

use crate::numbers::{Numbers, rewritten};
use crate::{AnyGame, Engine, Messages, Opened, Options};

pub(crate) fn open(source: &Source, options: &Options, messages: &mut Messages) -> Option<Opened> {
    let started = Instant::now();
    let mut settings = messages.accept(settings(options))?;
    let (source, numbers) = &messages.accept(set_numbers(source, &mut settings))?;
    let compiled = ruleplay_bgl::compile(source.clone(), &settings);
    let mut diagnostics = ruleplay_bgl::lint(&compiled);
    diagnostics.extend(compiled.diagnostics);
    diagnostics.sort_by_key(|diagnostic| diagnostic.span);
    messages.add_about(source, diagnostics);
    let rules = compiled.rules?;
    let (game, engine) = choose_engine(&rules, options.engine, messages)?;
    let settings =
        rules.options().iter().chain(numbers).map(|(name, value)| (name.clone(), (*value).into()));
    Some(Opened {
        game: AnyGame::Bgl(game),
        player_range: rules.player_range(),
        settings: settings.collect(),
        engine: Some(engine),
        compile_time: started.elapsed(),
    })
}

/// Takes all but the options out of `settings`, and returns the text that has them, and their names.
fn set_numbers(
    source: &Source,
    settings: &mut Settings,
) -> Result<(Source, Vec<(String, i32)>), Diagnostic> {
    let asked = std::mem::take(&mut settings.options);
    let numbers = (!asked.is_empty()).then(|| Numbers::of_text(source)).flatten();
    let Some(numbers) = numbers else { return Ok((source.clone(), Vec::new())) };
    let mut changes = Vec::new();
    for (name, value) in asked {
        let number = numbers.find(&name)?;
        changes.retain(|&(earlier, _)| earlier != number);
        match number.is_option {
            true => settings.options.push((number.name().to_owned(), value)),
            false => changes.push((number, value)),
        }
    }
    // The same rules have the same record, and so the same bot, however they were asked for.
    changes.sort_by_key(|(number, _)| number.name());
    let changed = changes.iter().filter(|(number, value)| number.value != *value);
    let names = changed.map(|(number, value)| (number.name().to_owned(), *value)).collect();
    Ok((Source::new(source.name(), rewritten(source.text(), &changes)), names))
}

pub(crate) fn settings(options: &Options) -> Result<Settings, Diagnostic> {
    let mut settings = Settings { players: options.players, options: Vec::new() };
    for (name, value) in &options.settings {
        let as_switch = ["false", "true"].iter().position(|it| it.eq_ignore_ascii_case(value));
        let number = as_switch.map_or_else(|| value.parse(), |it| Ok(it as i32)).map_err(|_| {
            let (least, most) = (i32::MIN, i32::MAX);
            Diagnostic::error(None, format!("the option `{name}` cannot be `{value}`")).hint(
                format!(
                    "an option is a whole number, from {least} to {most}, or `true` or `false`"
                ),
            )
        })?;
        settings.options.retain(|(earlier, _)| earlier != name);
        settings.options.push((name.clone(), number));
    }
    Ok(settings)
}

fn choose_engine(
    rules: &Arc<Rules>,
    wanted: Option<Engine>,
    messages: &mut Messages,
) -> Option<(BglGame, Engine)> {
    if wanted != Some(Engine::Interpreter) {
        match ruleplay_bgl_native::compile(Arc::clone(rules)) {
            Ok(game) => return Some((game, Engine::Native)),
            Err(error) if error.is_unavailable() && wanted.is_none() => {
                let effect = "the interpreter plays the same games instead, but more slowly";
                messages.add(Diagnostic::warning(None, error.to_string()).hint(effect));
            }
            Err(error) => {
                let remedy = "`--engine interpreter` plays the same games, but more slowly";
                messages.add(Diagnostic::error(None, error.to_string()).hint(remedy));
                return None;
            }
        }
    }
    Some((BglGame::interpreted(Arc::clone(rules)), Engine::Interpreter))
}
