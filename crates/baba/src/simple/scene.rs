//! The scene of a level: the grid, with its words lit while they form a rule.

use ruleplay_core::scene::{
    Board, Colour, Fact, Figure, Ground, Handle, Panel, Piece, Scene, Spot,
};

use super::cell::{Cell, NOUNS};
use super::rules::Rules;
use super::sight::View;
use crate::Direction;
use crate::art::{ENTITIES, IS_COLOUR, PUSH_COLOUR, WIN_COLOUR, YOU_COLOUR};

pub(super) fn scene(title: &str, view: &View) -> Scene {
    let rules = view
        .state
        .rules()
        .map(|rule| Fact { colour: Some(colour(rule.noun)), ..Fact::new("", rule) });
    let (handle, facts) = (Handle::new("rules", "The rules in force"), rules.collect());
    let can_move = view.is_player && view.state.ending().is_none();
    Scene {
        boards: vec![board(view)],
        panels: vec![Panel { handle, title: "Rules".to_owned(), facts, ..Panel::default() }],
        buttons: if can_move {
            Direction::ALL.map(|it| it.button(it.symbol())).into()
        } else {
            Vec::new()
        },
        art: ENTITIES[..NOUNS].iter().map(|&(art, _)| art).collect(),
        ..Scene::new(title, 1)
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
        let (figure, name) = match (cell.word(), cell.noun().and_then(Cell::word)) {
            (Some(word), _) => {
                let figure = Figure::Word { text: word.to_owned(), lit: lit[at] };
                (
                    Some(figure),
                    format!("The word {word}{}", if lit[at] { ", in a rule" } else { "" }),
                )
            }
            (_, Some(noun)) => (Some(Figure::Art { index: cell.index() }), format!("A {noun}")),
            _ => (None, String::new()),
        };
        board.pieces.extend(figure.map(|figure| Piece {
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
