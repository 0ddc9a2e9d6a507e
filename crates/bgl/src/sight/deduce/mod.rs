//! Whether a move's public effects give a hidden draw away.
//!
//! It reasons as a spectator could. From the position before the move it plays every other way in
//! which the draw might have come out, knowing nothing that is hidden and taking both sides of each
//! test that it cannot make. If each such path does something other than what everyone saw, the
//! draw is no secret. A path that cannot be followed counts as fitting.

mod evidence;
mod matcher;
mod offers;
mod path;
mod search;

use ruleplay_bgl_ir::limits;
use ruleplay_bgl_ir::state::Phase;

use path::Path;
use search::Search;

pub(super) use evidence::{Draw, Drawn, Evidence, Opening, Pick};

/// `steps` is the work that may still be done.
pub(super) fn gives_away(evidence: &Evidence, draw: &Draw, steps: &mut u64) -> bool {
    if evidence.after.phase() == Phase::Faulted || evidence.events.len() >= limits::EVENTS {
        return false;
    }
    let mut search = Search::new(evidence, draw, steps);
    let (chosen, is_told, decoy_test) = match evidence.opening {
        Opening::Setup => return search.rules_out(Path::new(evidence, 0, 0)),
        Opening::Timeout(block) => return search.rules_out(Path::new(evidence, block, 1)),
        Opening::Choice { chosen, is_told, decoy_test } => (chosen, is_told, decoy_test),
    };
    let start = Path::new(evidence, chosen.decision, 1);
    let others = decoy_test.filter(|_| !is_told);
    let decisions = others
        .map_or(vec![chosen.decision], |test| evidence.flow.decisions_under(evidence.rules, test));
    let is_in_question = |pick: &Pick| match draw.what {
        Drawn::Choice => evidence.matters(chosen, *pick),
        Drawn::Roll { .. } => !is_told || evidence.looks_alike(chosen, *pick),
    };
    decisions.into_iter().all(|decision| {
        search.picks(&start, decision).is_some_and(|picks| {
            let mut picks = picks.into_iter().filter(is_in_question);
            picks.all(|pick| search.rules_out(start.after(evidence.rules, pick)))
        })
    })
}
