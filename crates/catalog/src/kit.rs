//! What a game has in its box, with its images and how to play.

use ruleplay_core::Diagnostic;
use ruleplay_core::scene::{Kit, Pictures};

use crate::about::{opening_comment, with_values};
use crate::{AnyGame, Beside, Messages, Opened, read_pictures};

/// Cards, tokens and fields together. Nobody cuts out more.
const MOST_PARTS: usize = 40_000;

pub fn read_kit(
    opened: &Opened,
    rules: &Beside,
    messages: &mut Messages,
) -> Result<(Kit, Pictures), Diagnostic> {
    let AnyGame::Bgl(game) = &opened.game else {
        return Err(Diagnostic::error(None, "only a game in BGL has parts to print")
            .hint("`ruleplay render` draws a level or a duel"));
    };
    let (summary, more) = opening_comment(game.rules().source.text(), "//");
    let about =
        [summary.as_str()].into_iter().chain(more.split("\n\n")).filter(|it| !it.is_empty());
    let kit =
        Kit { about: about.map(|it| with_values(it, &opened.settings)).collect(), ..game.kit() };
    let copies = kit.cards.iter().map(|it| it.copies).chain(kit.tokens.iter().map(|it| it.copies));
    let parts: usize = copies.chain(kit.scene.boards.iter().map(|it| it.spots.len() * 16)).sum();
    if parts > MOST_PARTS {
        return Err(Diagnostic::error(
            None,
            format!("a kit may have {MOST_PARTS} cards and tokens, or {} fields", MOST_PARTS / 16),
        ));
    }
    Ok((kit, read_pictures(rules, &opened.game, messages).pictures))
}
