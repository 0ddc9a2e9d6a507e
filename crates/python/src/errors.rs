//! Diagnostics as the exceptions of `ruleplay._errors`.

use std::path::Path;

use pyo3::exceptions::{PyFileExistsError, PyOSError};
use pyo3::{PyErr, import_exception};
use ruleplay_catalog::{Destination, Message, Messages, Replace, Unwritten};
use ruleplay_core::{Diagnostic, Encode, Inspect, Severity};
use ruleplay_env::Environment;

use crate::seed::PySeed;

import_exception!(ruleplay._errors, Error);
import_exception!(ruleplay._errors, Fault);
import_exception!(ruleplay._errors, IllegalMove);
import_exception!(ruleplay._errors, LoadError);

/// More would bury the first.
const MOST_DRAWN: usize = 20;

/// Each with the lines that it points at.
pub fn drawn(messages: &Messages, severity: Severity) -> Vec<String> {
    let draw = |it: &Message| ruleplay_cli::draw_plainly(&it.diagnostic, it.source.as_deref());
    messages.of(severity).take(MOST_DRAWN).map(draw).collect()
}

pub fn load_error(messages: &Messages) -> PyErr {
    let first = messages.of(Severity::Error).next();
    let place = first.and_then(|first| first.source.as_deref().zip(first.diagnostic.span));
    LoadError::new_err((
        drawn(messages, Severity::Error).join("\n\n"),
        place.map(|(source, _)| source.name().to_owned()),
        place.map(|(source, span)| source.line(span.start)),
        place.map(|(source, span)| source.column(span.start)),
    ))
}

/// The message and its hints, on one line.
fn line(diagnostic: Diagnostic) -> String {
    Message { diagnostic, source: None }.to_string()
}

pub fn refusal(diagnostic: Diagnostic) -> PyErr {
    Error::new_err(line(diagnostic))
}

pub fn unwritten(diagnostic: Diagnostic) -> PyErr {
    PyOSError::new_err(line(diagnostic))
}

pub fn claim(path: &Path, replace: Replace, force: bool) -> Result<Destination, PyErr> {
    let claimed = Destination::claim(path, if force { Replace::Anything } else { replace });
    claimed.map_err(|refusal| match refusal {
        Unwritten::Occupied(_) => PyFileExistsError::new_err(line(refusal.explained("force=True"))),
        Unwritten::Failed(error) => unwritten(error),
    })
}

pub fn illegal(illegal: ruleplay_core::IllegalMove) -> PyErr {
    IllegalMove::new_err(line(illegal.into()))
}

/// Says where a game faulted, and how to repeat it.
pub fn fault<G: Encode + Inspect>(env: &Environment<G>) -> PyErr {
    let cause = env.game().explain(env.state());
    let cause = cause.map(|cause| ruleplay_cli::draw_plainly(&cause, env.game().source()));
    Fault::new_err((cause.unwrap_or_default(), PySeed::from(env.seed()), env.move_names()))
}
