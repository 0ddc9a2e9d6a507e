//! The helpers that work on whole sets, for each width and each set of instructions.

use crate::Instructions;
use crate::width::WIDTHS;

/// The addresses of the helpers for one width.
pub(crate) struct Helpers {
    pub flood: *const (),
    pub regrow: *const (),
    pub group: *const (),
}

/// `width` is a result of [`crate::width::of`]. This processor can run the helpers that it gives.
pub(crate) fn helpers(width: usize, instructions: Instructions) -> Helpers {
    let at = WIDTHS.iter().position(|&it| it == width).expect("every set is padded");
    #[cfg(target_arch = "x86_64")]
    if instructions == Instructions::Host
        && is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
    {
        return extended::BY_WIDTH[at]();
    }
    let _ = instructions;
    baseline::BY_WIDTH[at]()
}

macro_rules! define_helpers {
    ($(#[$features:meta])?) => {
        use super::{Helpers, WIDTHS};
        use crate::graph::Graph;
        use crate::pieces::Board;
        use crate::runtime::Call;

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
                flood: flood::<W> as *const (),
                regrow: regrow::<W> as *const (),
                group: group::<W> as *const (),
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

        /// `sets` is the seeds and the set to stay within. Returns the address of the result.
        $(#[$features])?
        extern "C" fn regrow<const W: usize>(
            call: &mut Call,
            graph: &Graph,
            offset: usize,
            sets: &[[u64; W]; 2],
        ) -> u64 {
            let remembered = call.remembered(offset, 3 * W).as_chunks_mut().0;
            let remembered = remembered.first_chunk_mut().expect("there are three sets");
            graph.regrow(sets, remembered);
            remembered.as_ptr() as u64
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
            let remembered = call.remembered(offset, board.remembered_words);
            board.group(field, within, remembered).as_ptr() as u64
        }
    };
}

mod baseline {
    define_helpers!();
}

#[cfg(target_arch = "x86_64")]
mod extended {
    define_helpers!(#[target_feature(enable = "avx2,bmi1,bmi2")]);
}
