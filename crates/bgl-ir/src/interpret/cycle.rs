//! Cycle detection: spots rules that go round and round, and spares them the laps.
//!
//! An endless loop is a fault only after a million actions, which may each be slow. But once the
//! game is exactly where it was before, every further lap is the same. Counting those laps as done
//! leads to the very fault and state that running them would.

use ruleplay_core::Rng;

use crate::layout::header;
use crate::limits;
use crate::program::BlockId;
use crate::state::Memory;

/// Ordinary turns end before this much work, and so pay nothing.
const FIRST_LOOK: usize = 512;
/// The words that may be compared with one copy, so that a long honest run is not slowed much.
const WORDS_PER_COPY: usize = 4 << 20;

/// Brent's method: it keeps one copy of the game, and takes a new one each time the work doubles.
#[derive(Default)]
pub(super) struct CycleDetector(Option<Box<Checkpoint>>);

struct Checkpoint {
    block: BlockId,
    memory: Memory,
    chance: Rng,
    work: usize,
    words_left: usize,
}

impl CycleDetector {
    /// Call this before each block.
    #[inline]
    pub fn skip_laps(&mut self, block: BlockId, memory: &mut Memory, chance: &Rng) {
        let work = memory.count(header::WORK, 0);
        if work < FIRST_LOOK {
            return;
        }
        match &mut self.0 {
            Some(earlier) if work < 2 * earlier.work => {
                if earlier.is_again(block, memory, chance) {
                    let (lap, left) =
                        (work - earlier.work, (limits::WORK as usize - 1).saturating_sub(work));
                    memory.set_count(
                        header::WORK,
                        0,
                        work + left.checked_div(lap).unwrap_or(0) * lap,
                    );
                }
            }
            _ => {
                let (memory, chance) = (memory.clone(), chance.clone());
                self.0 = Some(Box::new(Checkpoint {
                    block,
                    memory,
                    chance,
                    work,
                    words_left: WORDS_PER_COPY,
                }));
            }
        }
    }
}

impl Checkpoint {
    fn is_again(&mut self, block: BlockId, memory: &Memory, chance: &Rng) -> bool {
        if block != self.block || *chance != self.chance || self.words_left == 0 {
            return false;
        }
        self.words_left = self.words_left.saturating_sub(memory.words.len());
        self.memory.set_count(header::WORK, 0, memory.count(header::WORK, 0));
        self.memory.words == memory.words
    }
}
