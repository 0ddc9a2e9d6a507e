//! The helpers that gain from vectors, for each width of set and each set of instructions.

use crate::Instructions;
use crate::helper::Helper;
use crate::width::WIDTHS;

/// The addresses of the helpers for one width.
pub(crate) struct Helpers {
    pub flood: Helper,
    pub update: Helper,
    pub group: Helper,
    pub place: Helper,
    pub spawn: Helper,
    pub destroy: Helper,
    pub move_token: Helper,
}

/// `width` is a result of [`crate::width::of`]. This processor can run the helpers that it gives.
pub(crate) fn helpers(width: usize, instructions: Instructions) -> Helpers {
    let at = WIDTHS.iter().position(|&it| it == width).expect("every set is padded");
    #[cfg(target_arch = "x86_64")]
    if instructions == Instructions::Host
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("popcnt")
    {
        return extended::BY_WIDTH[at]();
    }
    let _ = instructions;
    baseline::BY_WIDTH[at]()
}

macro_rules! define_helpers {
    ($(#[$features:meta])?) => {
        use super::{Helpers, WIDTHS};
        use crate::components::Components;
        use crate::graph::Graph;
        use crate::helper::helper;
        use crate::pieces::Board;
        use crate::runtime::Call;
        use crate::shapes::Shapes;
        use crate::stacks::{Bytes, Stacks};

        pub(super) const BY_WIDTH: [fn() -> Helpers; WIDTHS.len()] = [
            addresses::<{ WIDTHS[0] }>,
            addresses::<{ WIDTHS[1] }>,
            addresses::<{ WIDTHS[2] }>,
            addresses::<{ WIDTHS[3] }>,
            addresses::<{ WIDTHS[4] }>,
            addresses::<{ WIDTHS[5] }>,
            addresses::<{ WIDTHS[6] }>,
            addresses::<{ WIDTHS[7] }>,
            addresses::<{ WIDTHS[8] }>,
        ];

        fn addresses<const W: usize>() -> Helpers {
            Helpers {
                flood: helper!(flood::<W>; _, _, _),
                update: helper!(update::<W>; _, _, _, _),
                group: helper!(group::<W>; _, _, _, _, _),
                place: helper!(place::<W>; _, _, _, _, _, _),
                spawn: helper!(spawn; _, _, _, _, _),
                destroy: helper!(destroy; _, _, _),
                move_token: helper!(move_token; _, _, _, _),
            }
        }

        /// `sets` is the seeds, the set to stay within and the goal. The seeds grow in place.
        $(#[$features])?
        extern "C" fn flood<const W: usize>(
            _: &mut Call,
            graph: &Graph,
            sets: &mut [[u64; W]; 3],
        ) -> u64 {
            graph.flood(sets);
            0
        }

        $(#[$features])?
        extern "C" fn update<const W: usize>(call: &mut Call, board: &Components, offset: usize, set: &[u64; W]) {
            board.update(set, &mut call.remembered()[offset..][..board.words]);
        }

        $(#[$features])?
        extern "C" fn spawn(stacks: &Stacks, memory: Bytes, kind: usize, owner: u64, field: usize) {
            stacks.spawn(memory, kind, owner, field);
        }

        $(#[$features])?
        extern "C" fn destroy(stacks: &Stacks, memory: Bytes, slot: usize) {
            stacks.destroy(memory, slot);
        }

        $(#[$features])?
        extern "C" fn move_token(stacks: &Stacks, memory: Bytes, slot: usize, field: usize) {
            stacks.move_token(memory, slot, field);
        }

        /// The result takes the place of the first of the `count` sets.
        $(#[$features])?
        extern "C" fn place<const W: usize>(
            _: &mut Call,
            shapes: &Shapes,
            count: usize,
            any_will_do: usize,
            kind: usize,
            sets: &mut [[u64; W]; 2 + ruleplay_bgl_optimise::MOST_TOUCHED],
        ) -> u64 {
            sets[0] = shapes.place(kind, &sets[..count], any_will_do != 0);
            0
        }

        /// Returns the address of a group's members, which its fringe follows.
        $(#[$features])?
        extern "C" fn group<const W: usize>(
            call: &mut Call,
            board: &Board,
            offset: usize,
            field: usize,
            within: &[u64; W],
        ) -> u64 {
            let remembered = &mut call.remembered()[offset..][..board.remembered_words];
            board.group(field, within, remembered).as_ptr() as u64
        }
    };
}

mod baseline {
    define_helpers!();
}

#[cfg(target_arch = "x86_64")]
mod extended {
    define_helpers!(#[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]);
}
