//! Whether the players win together, as far as the text tells.

use ruleplay_bgl_ir::{Block, Ending, Exit, Instruction, Program, Rules, Storage};
use ruleplay_core::Sharing;

pub(super) fn of(rules: &Rules) -> Sharing {
    let blocks = reached_in_time(&rules.program);
    let winners = blocks.iter().find_map(|block| match block.exit {
        Exit::End {
            ending: Ending::Winners { wins, .. } | Ending::Rank { team: Some(wins), .. },
            ..
        } => Some(wins),
        _ => None,
    });
    let Some(winners) = winners.filter(|_| rules.world.players > 1) else { return Sharing::Never };
    let singles_out = |instruction: &Instruction| match instruction.as_store() {
        Some((player, attribute, value)) => {
            attribute == winners && value.contains(&|part| part.op == player.op)
        }
        None => instruction.writes(&rules.program).contains(&Storage::Players),
    };
    let parts_players = |block: &&Block| {
        matches!(block.exit, Exit::End { ending: Ending::Rank { .. }, .. })
            || block.instructions.iter().any(singles_out)
    };
    if blocks.iter().any(parts_players) { Sharing::Maybe } else { Sharing::Always }
}

/// The blocks that play can get to with no time-out, which by default is a `LOSE`.
fn reached_in_time(program: &Program) -> Vec<&Block> {
    let mut seen = vec![false; program.blocks.len()];
    let (mut waiting, mut reached) = (vec![0], Vec::new());
    while let Some(at) = waiting.pop() {
        if std::mem::replace(&mut seen[at], true) {
            continue;
        }
        let block = &program.blocks[at];
        match &block.exit {
            Exit::Decide(decision) => {
                waiting
                    .extend(decision.arms.iter().map(|arm| arm.then).chain([decision.when_none]));
            }
            _ => waiting.extend(program.successors(at)),
        }
        reached.push(block);
    }
    reached
}
