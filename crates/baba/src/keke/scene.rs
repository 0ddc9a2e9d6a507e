//! The scene of a level: the board within its border, with its words lit while they form a rule.

use ruleplay_core::scene::{self, Board, Colour, Fact, Figure, Ground, Handle, Scene, Spot};
use ruleplay_core::{Event, Show, Viewer};

use super::level::Level;
use super::state::{BORDER, Piece, State};
use super::symbol::Word;
use crate::art::{ENTITIES, IS_COLOUR, PUSH_COLOUR, WIN_COLOUR, YOU_COLOUR, word_figure};

/// The kinds that cover a whole cell, and so lie under the rest: wall, floor, grass, lava and goop.
const GROUND_KINDS: [u8; 5] = [3, 5, 6, 7, 9];

const BORDER_COLOUR: Colour = Colour::hex(0x6f7891);

/// A level hides nothing.
#[derive(Clone, Debug)]
pub struct View {
    state: State,
    /// Whether the viewer may move.
    is_player: bool,
}

impl Show for Level {
    type View = View;

    fn view(&self, state: &State, _events: &Vec<Event>, viewer: Viewer) -> View {
        View { state: state.clone(), is_player: viewer != Viewer::Spectator }
    }

    fn scene(&self, View { state, is_player }: &View) -> Scene {
        let rules = state.rules().map(|rule| (rule.to_string(), colour(rule.subject())));
        let scene = self.scene_around(board(state), rules, *is_player && !state.head.is_won);
        Scene { art: ENTITIES.map(|(art, _)| art).into(), ..scene }
    }
}

fn board(state: &State) -> Board {
    let (cells, width) = (usize::from(state.head.cells), usize::from(state.head.width));
    let place = |cell: usize| {
        let [row, column] = state.written_place(cell);
        format!("row {}, column {}", row + 1, column + 1)
    };
    let (mut board, mut spots) =
        (Board { ground: Ground::Floor, ..Board::default() }, vec![0; cells]);
    for cell in (width..cells - width).filter(|cell| (1..width - 1).contains(&(cell % width))) {
        spots[cell] = board.spots.len();
        let (x, y) = ((cell % width - 1) as f32, (cell / width - 1) as f32);
        let colour = (state.slot(cell) == BORDER).then_some(BORDER_COLOUR);
        let label = colour.map_or_else(|| place(cell), |_| format!("A border, {}", place(cell)));
        let handle = Handle::new(format!("cell-{cell}"), label);
        board.spots.push(Spot { handle, x, y, colour, ..Spot::default() });
    }
    let mut lit = vec![false; cells];
    state.each_sentence(|rule, cells| {
        cells.into_iter().for_each(|cell| lit[cell] |= state.rule_codes().contains(&rule.0));
    });
    let mut pieces: Vec<_> = state.on_board().collect();
    pieces.sort_by_key(|&(_, piece)| {
        let is_word = piece.has(Piece::IS_WORD);
        (state.is(piece, Word::YOU), is_word, !GROUND_KINDS.contains(&piece.word().0))
    });
    for (id, piece) in pieces {
        let (word, lit) = (piece.word(), lit[piece.cell()]);
        let (figure, name) = match piece.has(Piece::IS_WORD) {
            true => word_figure(word.name(), lit),
            false => (Figure::Art { index: word.index() }, format!("A {}", word.name())),
        };
        let heading = piece.facing().filter(|_| state.is(piece, Word::MOVE));
        let name = heading.map_or(name.clone(), |to| format!("{name} that goes {}", to.word()));
        board.pieces.push(scene::Piece {
            handle: Handle::new(format!("thing-{id}"), format!("{name}, {}", place(piece.cell()))),
            spot: spots[piece.cell()],
            figure,
            colour: colour(word),
            seat: None,
            values: heading.map(|to| Fact::new("", to.arrow())).into_iter().collect(),
            marked: state.is(piece, Word::YOU),
        });
    }
    board
}

/// A noun has the colour of its thing.
fn colour(word: Word) -> Colour {
    match word {
        Word::IS => IS_COLOUR,
        Word::YOU => YOU_COLOUR,
        Word::WIN => WIN_COLOUR,
        Word::PUSH => PUSH_COLOUR,
        Word::KILL => Colour::hex(0xff6b81),
        Word::STOP => Colour::hex(0xc5cedd),
        Word::MOVE => Colour::hex(0xc9b2ff),
        Word::HOT => Colour::hex(0xffa552),
        Word::MELT => Colour::hex(0xa5e8ff),
        Word::SINK => Colour::hex(0x82b4ff),
        noun => ENTITIES[noun.index()].1,
    }
}
