//! A level as numbers: a plane for each kind of thing and word, and the rules in force.

use ruleplay_core::{Encode, Event, Feature, Seat, Section, Spaces};

use super::level::{Keke, Level};
use super::state::{BORDER, Piece, State};
use super::symbol::{KINDS, Word};
use crate::Direction;
use crate::level::RuleSet;

/// The planes of the things come first.
const FIRST_WORD: usize = KINDS;
const FIRST_FACING: usize = FIRST_WORD + Word::COUNT;
const BORDERS: usize = FIRST_FACING + Direction::ALL.len();

impl Encode for Level {
    type Codebook = ();

    fn codebook(&self) -> (Spaces, ()) {
        let words = || (0..Word::COUNT as u8).map(|word| Word(word).name().to_owned());
        let counted = (words().take(KINDS))
            .chain(words().map(|word| format!("word {word}")))
            .chain(Direction::ALL.map(|to| format!("facing {}", to.word())));
        let planes = counted.map(|name| Feature::up_to(name, self.start.pieces.len().max(1)));
        let planes = planes.chain([Feature::flag("border")]).collect();
        let subjects = words().take(KINDS).map(Feature::flag).collect();
        let sections = vec![
            Section::new("board", planes, self.start.written_size().map(Section::numbered).into()),
            Section::new("rules", subjects, vec![words().collect()]),
        ];
        let actions = Keke::MOVES.iter().map(ToString::to_string).collect();
        (Spaces { actions, spare_actions: 0, sections }, ())
    }

    fn observe(
        &self,
        (): &(),
        (state, _): (&State, Option<&Vec<Event>>),
        _seat: Seat,
        numbers: &mut [f32],
    ) {
        let [rows, columns] = state.written_size();
        let cells = rows * columns;
        let (board, rules) = numbers.split_at_mut((BORDERS + 1) * cells);
        for (_, piece) in state.on_board() {
            let first = if piece.has(Piece::IS_WORD) { FIRST_WORD } else { 0 };
            let [row, column] = state.written_place(piece.cell());
            let place = row * columns + column;
            board[(first + piece.word().index()) * cells + place] += 1.0;
            if let Some(to) = piece.facing() {
                board[(FIRST_FACING + to as usize) * cells + place] += 1.0;
            }
        }
        for (cell, number) in state.written_cells().zip(&mut board[BORDERS * cells..]) {
            *number = (state.slot(cell) == BORDER).into();
        }
        for rule in state.rules() {
            rules[rule.subject().index() * Word::COUNT + rule.complement().index()] = 1.0;
        }
    }
}
