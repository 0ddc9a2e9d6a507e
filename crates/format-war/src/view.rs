//! What anyone may see of a duel, and of its last move.

use ruleplay_core::{Event, EventKind, Move};

use crate::display::shown_code;
use crate::duel::END;
use crate::{Duel, State};

/// What the last move did, which everyone saw.
#[derive(Clone, Debug, Default)]
pub struct Knowledge {
    pub(crate) events: Vec<Event>,
    pub(crate) last: Option<Pick>,
}

#[derive(Clone, Debug)]
pub struct View {
    pub(crate) state: State,
    pub(crate) last: Option<Pick>,
    /// Whether the viewer is offered the moves.
    pub(crate) is_mover: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Pick {
    pub before: State,
    pub index: usize,
}

/// The position, with the pool's unseen cards blank.
pub(crate) fn in_the_open(state: &State) -> State {
    let mut state = state.clone();
    state.pool.hide_unseen();
    state
}

impl Duel {
    /// What is seen of a move that is about to be played.
    pub(crate) fn witness(&self, state: &State, mv: Move) -> Knowledge {
        let (mover, index) = (state.play.mover(), mv.0 as usize);
        let action = match mv {
            END if state.play.picked => "ended the turn".to_owned(),
            END => "passed".to_owned(),
            _ => {
                let code = self.written(state, self.picked_rule(state, index)).to_string();
                let value = state.play.board.buffer(mover)[index];
                format!("picked byte {index}, of value {value}, and ran {}", shown_code(&code))
            }
        };
        let choice =
            Event { kind: EventKind::Choice, text: format!("Player {} {action}", mover + 1) };
        let drawn = self.card_drawn(state, mv).map(|text| Event { kind: EventKind::Reveal, text });
        Knowledge {
            events: std::iter::once(choice).chain(drawn).collect(),
            last: (mv != END).then(|| Pick { before: in_the_open(state), index }),
        }
    }
}
