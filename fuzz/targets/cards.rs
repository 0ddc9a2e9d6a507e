//! A spreadsheet of cards, as CSV or a workbook: it is read, or else a message says why not.

#![no_main]

use libfuzzer_sys::fuzz_target;
use ruleplay_catalog::sheet::{Book, propose};
use ruleplay_fuzz::laws;

fuzz_target!(|bytes: &[u8]| {
    let read = |messages: &mut _| {
        propose(Book::of("cards.csv", bytes.to_vec(), messages)?, "cards.csv", None, messages)
    };
    let Some(cards) = laws::explained(read) else { return };
    assert!(cards.kinds > 0 && !cards.columns.is_empty(), "{cards:?}");
});
