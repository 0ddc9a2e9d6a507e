//! What the usual headings mean.

use crate::naming::words;
use crate::sheet::rows::{Row, key};

// Headings, as `key` gives them. Of two columns of names, the earlier here is taken.
pub(super) const NAMES: &str = "cardname name cardtitle title card kartenname titel karte nom titre carte nombre nome carta naam namn navn";
const COPIES: &str = "count copies copy qty quantity howmany amount amt duplication duplicates frequency freq anzahl menge \
                      stück quantité qté exemplaires cantidad copias quantità quantidade aantal antal";
/// These may count copies, but as often number the cards or are a value on them.
pub(super) const MAYBE_COPIES: &str = "number num no nr n # cards";
const WORDS_OF_COUNTING: &str = "number num no total of in per the card cards deck";
pub(super) const IDS: &str = "id index no nr code key serial";
pub(super) const TEXTS: &str = "text rules rule description effect ability";
pub(super) const REMARKS: &str = "note notes comment comments remarks flavor flavour artist";

pub(super) fn is_among(list: &str, word: &str) -> bool {
    list.split_whitespace().any(|it| it == word)
}

pub(super) fn has_word_of(list: &str, heading: &str) -> bool {
    words(heading).iter().any(|it| is_among(list, &it.to_lowercase()))
}

/// `Qty`, `Number of copies`, `# in deck`, `cardCount`
pub(super) fn counts_copies(heading: &str) -> bool {
    let words = words(heading).into_iter().map(|word| word.to_lowercase());
    let (fillers, others): (Vec<_>, Vec<_>) = words.partition(|it| is_among(WORDS_OF_COUNTING, it));
    match &others[..] {
        [word] => is_among(COPIES, word),
        [] => fillers.len() > 1 && fillers.iter().any(|it| is_among("of in per", it)),
        _ => false,
    }
}

pub(super) fn has_known_heading(row: &Row) -> bool {
    row.texts()
        .any(|it| is_among(NAMES, &key(it)) || is_among(TEXTS, &key(it)) || counts_copies(it))
}
