//! The scene of a level: the grid, with its words lit while they form a rule.

use ruleplay_core::scene::{Board, Colour, Figure, Ground, Handle, Piece, Scene, Spot};
use ruleplay_core::{Show, Viewer};

use super::cell::{Cell, NOUNS};
use super::level::Level;
use super::rules::Rules;
use super::sight::{Knowledge, explanation};
use super::state::State;
use crate::art::{ENTITIES, IS_COLOUR, PUSH_COLOUR, WIN_COLOUR, YOU_COLOUR, word_figure};

/// A level hides nothing.
#[derive(Clone, Debug)]
pub struct View {
    state: State,
    origins: Vec<u16>,
    /// Whether the viewer may move.
    is_player: bool,
}

impl Show for Level {
    type View = View;

    fn view(&self, state: &State, knowledge: &Knowledge, viewer: Viewer) -> View {
        let is_player = viewer != Viewer::Spectator;
        View { state: state.clone(), origins: knowledge.origins.clone(), is_player }
    }

    fn scene(&self, view: &View) -> Scene {
        let rules = view.state.rules().map(|rule| (rule.to_string(), colour(rule.noun)));
        let can_move = view.is_player && view.state.ending().is_none();
        let art = ENTITIES[..NOUNS].iter().map(|&(art, _)| art).collect();
        let explanation = view.state.ending().map(|ending| explanation(&view.state, ending));
        Scene { art, explanation, ..self.scene_around(board(view), rules, can_move) }
    }
}

fn board(view: &View) -> Board {
    let width = view.state.rows().next().map_or(1, Iterator::count);
    let cells: Vec<Cell> = view.state.rows().flatten().collect();
    let (lit, you) = (in_rules(&cells, width), view.state.entities_that_are(Cell::YOU));
    let mut board = Board { ground: Ground::Floor, ..Board::default() };
    for (at, &cell) in cells.iter().enumerate() {
        let (column, row) = (at % width, at / width);
        let place = format!("row {}, column {}", row + 1, column + 1);
        let thing = match (cell.word(), cell.noun().and_then(Cell::word)) {
            (Some(word), _) => Some(word_figure(word, lit[at])),
            (_, Some(noun)) => Some((Figure::Art { index: cell.index() }, format!("A {noun}"))),
            _ => None,
        };
        board.pieces.extend(thing.map(|(figure, name)| Piece {
            handle: Handle::new(format!("thing-{}", view.origins[at]), format!("{name}, {place}")),
            spot: at,
            figure,
            colour: colour(cell),
            seat: None,
            values: Vec::new(),
            marked: you.contains(cell),
        }));
        let handle = Handle::new(format!("cell-{at}"), place);
        board.spots.push(Spot { handle, x: column as f32, y: row as f32, ..Spot::default() });
    }
    board
}

/// By cell: whether it is one of the three of a rule.
fn in_rules(cells: &[Cell], width: usize) -> Vec<bool> {
    let mut lit = vec![false; cells.len()];
    for at in (0..cells.len()).filter(|&at| cells[at] == Cell::IS) {
        let across = (1..width - 1).contains(&(at % width)).then_some(1);
        let down = (at >= width && at + width < cells.len()).then_some(width);
        for step in across.into_iter().chain(down) {
            let mut spelt = Rules::default();
            spelt.read(cells[at - step], cells[at + step]);
            if spelt != Rules::default() {
                [at - step, at, at + step].into_iter().for_each(|at| lit[at] = true);
            }
        }
    }
    lit
}

/// A noun has the colour of its entity.
fn colour(cell: Cell) -> Colour {
    match cell {
        Cell::YOU => YOU_COLOUR,
        Cell::PUSH => PUSH_COLOUR,
        Cell::WIN => WIN_COLOUR,
        Cell::IS => IS_COLOUR,
        _ => ENTITIES[cell.index() % NOUNS].1,
    }
}
