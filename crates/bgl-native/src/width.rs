//! The few sizes of set that helpers are compiled for, since a loop over a known number of words is
//! several times as fast. Other sets are padded to the next size.

use ruleplay_bgl_ir::bits::words_for;
use ruleplay_bgl_optimise::LARGEST_SET;

pub(crate) const WIDTHS: [usize; 9] = [2, 3, 4, 6, 8, 12, 16, 24, LARGEST_SET / 64];

/// The words of a padded set that has room for so many members.
pub(crate) fn of(size: usize) -> usize {
    WIDTHS.into_iter().find(|&width| width >= words_for(size)).expect("no set is larger")
}
