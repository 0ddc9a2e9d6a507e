//! How near to a win a position looks, for a search that wants any win soon.

use std::collections::VecDeque;

use ruleplay_core::{Bearing, Guide};

use super::level::Level;
use super::state::{BORDER, Piece, State};
use super::symbol::{KINDS, Word};

/// What it costs, in pushes, to get past one cell that stops or kills.
const OBSTACLE: u32 = 4;
/// The distance where no way to a win is in sight.
const FAR: u32 = 250;

impl Guide for Level {
    #[inline]
    fn is_a_walk(&self, after: &State) -> bool {
        after.head.was_quiet
    }

    fn bearing(&self, state: &State, features: &mut Vec<u32>) -> Option<Bearing> {
        features.clear();
        self.rules.keyer.each_changed(state, |id, piece| {
            let (what, cell) = match piece.has(Piece::ON_BOARD) {
                true => (
                    piece.word().index() * 2 + usize::from(piece.has(Piece::IS_WORD)),
                    piece.cell(),
                ),
                false => (2 * Word::COUNT, id),
            };
            features.push((what << 16 | cell) as u32);
        });
        let present = |kind: Word| !state.kind_range(kind).is_empty();
        let rules =
            state.rules().filter(|rule| present(rule.subject())).map(|rule| u64::from(rule.0));
        let counts = (0..KINDS as u8).map(|kind| {
            u64::from(kind) << 20 | (state.kind_range(Word(kind)).len().min(3) as u64) << 16
        });
        let situation =
            rules.chain(counts).fold(0, |sum: u64, part| sum.wrapping_add(scramble(part)));

        let [you, movers] =
            [Word::YOU, Word::MOVE].map(|it| state.things_among(state.kinds_that_are(it)).next());
        let distance = match (you, movers) {
            (None, None) => return None,
            (None, Some(_)) => FAR,
            _ => Survey::new(state).distance(),
        };
        Some(Bearing { distance, situation })
    }
}

fn scramble(number: u64) -> u64 {
    let mixed = (number + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9)
}

struct Survey<'a> {
    state: &'a State,
    /// By cell: the cost of the obstacles between you and it.
    tolls: Vec<u32>,
}

/// A word with its column and row, and whether it can ever leave each.
#[derive(Clone, Copy)]
struct Placed {
    word: Word,
    at: [i32; 2],
    is_free: [bool; 2],
    toll: u32,
}

impl<'a> Survey<'a> {
    fn new(state: &'a State) -> Survey<'a> {
        let (cells, width) = (usize::from(state.head.cells), usize::from(state.head.width));
        let you = state.kinds_that_are(Word::YOU);
        let mut barriers = state.kinds_that_are(Word::STOP)
            | state.kinds_that_are(Word::KILL)
            | state.kinds_that_are(Word::SINK);
        for (own, other) in [(Word::MELT, Word::HOT), (Word::HOT, Word::MELT)] {
            if you & !state.kinds_that_are(own) == 0 {
                barriers |= state.kinds_that_are(other);
            }
        }
        let mut is_barred = vec![false; cells];
        state.things_among(barriers).for_each(|thing| is_barred[thing.cell()] = true);
        let mut tolls = vec![FAR; cells];
        let mut waiting: VecDeque<_> = state.things_among(you).map(Piece::cell).collect();
        waiting.iter().for_each(|&cell| tolls[cell] = 0);
        while let Some(cell) = waiting.pop_front() {
            for next in [cell - width, cell + width, cell - 1, cell + 1] {
                let toll = tolls[cell] + if is_barred[next] { OBSTACLE } else { 0 };
                if toll < tolls[next] && state.slot(next) != BORDER {
                    tolls[next] = toll;
                    if is_barred[next] { waiting.push_back(next) } else { waiting.push_front(next) }
                }
            }
        }
        Survey { state, tolls }
    }

    /// The cheapest of: going to what is win; making something win and going there; becoming what
    /// is win; and turning something into what is win.
    fn distance(&self) -> u32 {
        let (state, winners) = (self.state, self.state.kinds_that_are(Word::WIN));
        let reach: [u32; KINDS] = std::array::from_fn(|kind| {
            state
                .things_of(Word(kind as u8))
                .map(|thing| self.tolls[thing.cell()])
                .min()
                .unwrap_or(FAR)
        });
        let is_winner = |word: Word| word.is_noun() && winners & word.bit() != 0;
        let nouns = (0..KINDS as u8).map(Word);
        let mut best = nouns
            .filter(|&noun| is_winner(noun))
            .map(|noun| reach[noun.index()])
            .min()
            .unwrap_or(FAR);
        let words: Vec<_> =
            state.pieces[..state.head.words.into()].iter().map(|&it| self.place(it)).collect();
        for last in &words {
            // What is left to do once the rule stands, by its subject.
            let then = |subject: Word| match last.word {
                Word::YOU if is_winner(subject) && reach[subject.index()] < FAR => 0,
                Word::YOU => FAR,
                // A thing of that kind has yet to be made.
                Word::WIN => {
                    reach[subject.index()].min(4 * OBSTACLE)
                        + u32::from(is_winner(subject)) * 2 * OBSTACLE
                }
                _ if subject == last.word => FAR,
                _ => reach[subject.index()],
            };
            if !(last.word == Word::WIN
                || is_winner(last.word)
                || (last.word == Word::YOU && winners != 0))
            {
                continue;
            }
            for is in words.iter().filter(|it| it.word == Word::IS) {
                for axis in 0..2 {
                    if line_up([(is, 0), (last, 1)], axis) >= best {
                        continue;
                    }
                    for subject in words.iter().filter(|it| it.word.is_noun()) {
                        let then = then(subject.word);
                        if then < best {
                            best =
                                best.min(then + line_up([(subject, -1), (is, 0), (last, 1)], axis));
                        }
                    }
                }
            }
        }
        best
    }

    fn place(&self, word: Piece) -> Placed {
        let (cell, width) = (word.cell(), usize::from(self.state.head.width));
        let is_free = [1, width]
            .map(|step| [cell - step, cell + step].iter().all(|&it| self.state.slot(it) != BORDER));
        Placed {
            word: word.word(),
            at: [(cell % width) as i32, (cell / width) as i32],
            is_free,
            toll: self.tolls[cell],
        }
    }
}

/// The fewest pushes that put each word at its offset along an axis, on an empty board, and the
/// toll of reaching the words that must move.
#[inline]
fn line_up<const N: usize>(words: [(&Placed, i32); N], axis: usize) -> u32 {
    let (mut all_pushes, mut worst_toll) = (0, 0);
    for along in 0..2 {
        let anchors =
            words.map(|(word, offset)| word.at[along] - if along == axis { offset } else { 0 });
        // The best place for the line is one where some word already is.
        let mut cheapest = (FAR, 0);
        for target in anchors {
            let (mut pushes, mut toll) = (0, 0);
            for ((word, _), anchor) in
                words.iter().zip(anchors).filter(|&(_, anchor)| anchor != target)
            {
                pushes += if word.is_free[along] { anchor.abs_diff(target) } else { FAR };
                toll = word.toll.max(toll);
            }
            if pushes + toll < cheapest.0 + cheapest.1 {
                cheapest = (pushes, toll);
            }
        }
        (all_pushes, worst_toll) = (all_pushes + cheapest.0, cheapest.1.max(worst_toll));
    }
    all_pushes + worst_toll
}
