//! Rewrites the BGL in a record of version 1, so that it means today what it meant then.
//!
//! Every line keeps its number, since an ending names its line.

mod brackets;
mod overflow;
mod text;
mod tree;
mod wrapping;

use ruleplay_bgl::Settings;
use ruleplay_bgl_front::share_choices;
use ruleplay_core::Source;

use crate::{Messages, Syntax, normalise};
pub use overflow::Leg;
use wrapping::Wrapper;

/// Each rewritten operation costs a compilation and a replay. After so many, all are rewritten.
const ONE_BY_ONE: usize = 32;
/// Rewriting all can copy an operation, which then needs its own turn.
const ALL_AT_ONCE: usize = 4;

/// What has been done to a text so far.
#[derive(Clone, Debug, Default)]
pub(crate) struct Migration {
    wrapper: Wrapper,
}

/// The changes that do not depend on play. A text with errors is left for the compiler to refuse.
pub(crate) fn keep_meaning(source: &Source) -> Source {
    rewritten(source, |text| share_choices(&brackets::left_to_right(&text)))
}

impl Migration {
    /// Numbers used to wrap round. This keeps that for each operation that overflows in `legs` or,
    /// if the game goes on, in a sample of random ways to go on.
    pub fn keep_wrapping(&mut self, source: &Source, settings: &Settings, legs: &[Leg]) -> Source {
        rewritten(source, |text| self.wrapped(&text, settings, legs).unwrap_or(text))
    }

    fn wrapped(&mut self, text: &str, settings: &Settings, legs: &[Leg]) -> Option<String> {
        let (mut text, mut wrapper) = (text.to_owned(), self.wrapper.clone());
        for round in 0..ONE_BY_ONE + ALL_AT_ONCE {
            let Some(place) = overflow::find(&text, settings, legs).ok()? else {
                self.wrapper = wrapper;
                return Some(text);
            };
            text = wrapper.wrap(&text, (round < ONE_BY_ONE).then_some(place))?;
        }
        None
    }
}

/// `change` gets the text as the compiler would. One that it leaves alone stays as it was stored.
fn rewritten(source: &Source, change: impl FnOnce(String) -> String) -> Source {
    let Some(meant) = normalise(source, Syntax::Bgl, &mut Messages::default()) else {
        return source.clone();
    };
    match change(meant.text().to_owned()) {
        text if text == meant.text() => source.clone(),
        text => Source::new(source.name(), text),
    }
}
