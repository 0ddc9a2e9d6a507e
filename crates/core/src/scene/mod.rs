//! A [`Scene`]: what one viewer is shown of a position, with no pixels and no rules in it.
//!
//! An engine says what there is, and each medium lays that out in its own way. Any string here may
//! hold text from the rules, which whoever shows it must keep as text.

mod board;
mod changes;
mod colour;
mod kit;
mod names;
mod panel;
mod picture;

use serde::Serialize;

pub use board::{Art, Board, Figure, Ground, Layer, Link, Piece, Side, Spot};
pub use colour::Colour;
pub use kit::{Kit, KitCard, KitToken};
pub use panel::{Byte, Card, Die, Face, Gauge, Lay, Panel, Pile, Role, Routine};
pub use picture::{Picture, Pictures};

use crate::{Event, Seat};

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Scene {
    pub title: String,
    /// By seat.
    pub players: Vec<Player>,
    /// The seat whose view this is, if it is a seat's.
    pub viewer: Option<Seat>,
    pub to_move: Option<Seat>,
    /// What the viewer is asked.
    pub prompt: Option<String>,
    /// How the game ended: a verdict and then, after a full stop, the `explanation`.
    pub result: Option<String>,
    /// Why it ended so, with the scores.
    pub explanation: Option<String>,
    /// What the viewer saw of the last move.
    pub log: Vec<Event>,
    pub boards: Vec<Board>,
    pub panels: Vec<Panel>,
    /// The moves that nothing on the table offers.
    pub buttons: Vec<Button>,
    /// What [`Figure::Art`] refers to.
    pub art: Vec<Art>,
    /// Whether the game has cards with words on them, so that all its cards need more room.
    pub large_cards: bool,
    /// How many scenes [`Show::scene_during`](crate::Show::scene_during) has of the last move.
    pub steps: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Player {
    pub name: String,
    pub colour: Colour,
    /// Tells the seat's things apart where colour does not.
    pub mark: String,
}

/// What every thing has that can be pointed at.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Handle {
    /// No other thing in the scene has it, and a thing keeps it for as long as it stays in sight.
    /// That of a hidden card stands for its place alone.
    pub id: String,
    /// What it is, in words.
    pub label: String,
    /// The names of the moves that choosing it plays.
    pub moves: Vec<String>,
}

/// A number or a name that is written on something.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Fact {
    /// Empty if the text speaks for itself.
    pub name: String,
    pub text: String,
    pub colour: Option<Colour>,
    /// Of a family, such as a cost in several goods: those that are not 0. `text` lists them too.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<Fact>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Button {
    #[serde(flatten)]
    pub handle: Handle,
    pub text: String,
    pub colour: Option<Colour>,
    /// The arrow key, or the swipe, that presses it.
    pub arrow: Option<Arrow>,
    /// The question that it answers, where a decision asks several.
    pub group: Option<String>,
    /// What it chooses, if that is a plain number.
    pub number: Option<i32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Arrow {
    Up,
    Down,
    Left,
    Right,
}

impl Scene {
    /// An empty table, with the usual names and colours of the seats.
    pub fn new(title: &str, players: usize) -> Scene {
        let players = (0..players).map(Player::usual).collect();
        Scene { title: title.to_owned(), players, ..Scene::default() }
    }

    pub fn handles(&self) -> impl Iterator<Item = &Handle> {
        let boards = self.boards.iter().flat_map(Board::handles);
        let panels = self.panels.iter().flat_map(Panel::handles);
        boards.chain(panels).chain(self.buttons.iter().map(|button| &button.handle))
    }

    pub fn end(&mut self, verdict: &str) {
        let parts: Vec<_> = [verdict].into_iter().chain(self.explanation.as_deref()).collect();
        (self.result, self.to_move, self.prompt) = (Some(parts.join(". ")), None, None);
    }

    /// For a position in which the rules would go on, but nobody will.
    pub fn withdraw_moves(&mut self) {
        self.buttons.clear();
        for board in &mut self.boards {
            board.spots.iter_mut().for_each(|spot| spot.handle.moves.clear());
            board.pieces.iter_mut().for_each(|piece| piece.handle.moves.clear());
        }
        for panel in &mut self.panels {
            panel.handle.moves.clear();
            panel.tape.iter_mut().for_each(|byte| byte.handle.moves.clear());
            for pile in &mut panel.piles {
                pile.handle.moves.clear();
                pile.cards.iter_mut().for_each(|card| card.handle.moves.clear());
            }
        }
    }

    /// Turns each board so that the viewer's own side is nearest.
    pub fn face_viewer(&mut self) {
        let viewer = self.viewer;
        let far = |board: &&mut Board| viewer.is_some_and(|it| board.far_seats.contains(it));
        self.boards.iter_mut().filter(far).for_each(Board::turn_round);
    }

    /// The buttons, by the question that they answer. A long run of numbers stands by itself.
    pub fn button_groups(&self) -> impl Iterator<Item = &[Button]> {
        self.buttons.chunk_by(|a, b| a.group == b.group && a.number.is_some() == b.number.is_some())
    }

    /// The result, or whose move it is and what they are asked.
    pub fn headline(&self) -> String {
        let Some(seat) = self.to_move else { return self.result.clone().unwrap_or_default() };
        let turn = match self.players.len() {
            1 => "Your move".to_owned(),
            _ => format!("{} to move", self.players[seat].name),
        };
        self.prompt.as_ref().map_or(turn.clone(), |prompt| format!("{turn}: {prompt}"))
    }
}

impl Player {
    pub fn usual(seat: Seat) -> Player {
        const MARKS: [&str; 6] = ["X", "O", "△", "□", "◇", "☆"];
        let number = (seat + 1).to_string();
        let mark = MARKS.get(seat).map_or(number.clone(), |&mark| mark.to_owned());
        Player { name: format!("Player {number}"), colour: Colour::of_seat(seat), mark }
    }
}

impl Handle {
    pub fn new(id: impl Into<String>, label: impl Into<String>) -> Handle {
        Handle { id: id.into(), label: label.into(), moves: Vec::new() }
    }

    #[must_use]
    pub fn offering(self, moves: impl IntoIterator<Item = String>) -> Handle {
        Handle { moves: moves.into_iter().collect(), ..self }
    }

    pub fn is_offered(&self) -> bool {
        !self.moves.is_empty()
    }
}

impl Fact {
    pub fn new(name: impl Into<String>, text: impl ToString) -> Fact {
        Fact { name: name.into(), text: text.to_string(), colour: None, parts: Vec::new() }
    }
}

impl Button {
    pub fn new(text: &str, name: &str) -> Button {
        let handle = Handle::new(format!("button-{name}"), text).offering([name.to_owned()]);
        let text = text.to_owned();
        Button { handle, text, colour: None, arrow: None, group: None, number: None }
    }

    /// Whether a group has so many numbers that one is better stepped to than picked out.
    pub fn are_a_range(group: &[Button]) -> bool {
        group.len() > 12 && group[0].number.is_some()
    }
}
