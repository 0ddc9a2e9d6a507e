//! Warns of slips: what the language allows, but the author can hardly have meant.

mod shadowed;

use ruleplay_core::Source;

use super::flow::Flow;
use super::lower::Shadows;
use super::shadow::Scopes;
use super::{Checked, Report};

/// For rules that have no errors.
pub(super) fn check(
    source: &Source,
    flow: &Flow,
    scopes: &Scopes,
    checked: &Checked,
    shadows: &Shadows,
    report: &mut Report,
) {
    shadowed::check(source.text(), flow, scopes, &checked.program, shadows, report);
}
