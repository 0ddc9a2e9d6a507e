//! What rules can do to tokens, cards and players, and the effects of each.

use super::Storage;
use crate::kinds::{Kinds, Type};

/// The comments list the operands. `Executor::perform` has the routines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    /// A field. It gives the new token, which is the current player's.
    Spawn { kind: usize },
    /// A token.
    Destroy,
    /// A token and a field.
    MoveToken,
    /// A card or null, and a deck.
    MoveCard,
    /// A number, the deck to deal from, and the deck to deal to.
    Deal,
    /// A deck.
    Shuffle,
    /// The lowest and the highest face. It gives the total.
    Roll { dice: u32 },
    /// None. It takes the current player, who is in the game, out of it.
    Retire { won: bool },
    /// A token, which becomes one of this kind.
    Change { kind: usize },
    /// None. It keeps a copy of the position, within so many others.
    Suppose { level: usize },
    /// A value, which it gives. The position is that copy again, so nothing has been changed.
    TakeBack { level: usize },
    /// Values that count as part of the position, which it notes.
    Remember,
    /// The same. It gives how often that position was noted.
    Recall,
    /// None. No position is noted any longer.
    Forget,
}

/// All that an action does, besides working out its operands and giving its result.
#[derive(Clone, Copy, Debug)]
pub struct Effects {
    /// It reads these too.
    pub writes: &'static [Storage],
    pub reads_current_player: bool,
    pub draws: bool,
    /// Whether players are told that it was done, and to what.
    pub tells: bool,
    pub can_fault: bool,
    /// Whether a reference to a token can turn into a destroyed one.
    pub destroys: bool,
    /// Whether its time grows with the number of cards.
    pub is_bulk: bool,
}

impl Effects {
    pub const NONE: Effects = Effects {
        writes: &[],
        reads_current_player: false,
        draws: false,
        tells: false,
        can_fault: false,
        destroys: false,
        is_bulk: false,
    };
}

impl Action {
    /// No action has more.
    pub const MOST_OPERANDS: usize = 6;

    pub fn effects(self) -> Effects {
        let changes = |writes| Effects { writes, tells: true, ..Effects::NONE };
        let (tokens, cards) = (changes(&[Storage::Tokens]), changes(&[Storage::Cards]));
        match self {
            Action::Spawn { .. } => {
                Effects { reads_current_player: true, can_fault: true, ..tokens }
            }
            Action::Destroy => Effects { destroys: true, ..tokens },
            Action::MoveToken => tokens,
            Action::Change { .. } => Effects { can_fault: true, ..tokens },
            Action::Suppose { .. } | Action::TakeBack { .. } | Action::Recall | Action::Forget => {
                Effects::NONE
            }
            Action::Remember => Effects { can_fault: true, ..Effects::NONE },
            Action::MoveCard => cards,
            Action::Deal => Effects { is_bulk: true, ..cards },
            Action::Shuffle => Effects { draws: true, is_bulk: true, ..cards },
            Action::Roll { .. } => Effects { draws: true, can_fault: true, ..Effects::NONE },
            Action::Retire { .. } => {
                Effects { reads_current_player: true, ..changes(&[Storage::Players]) }
            }
        }
    }

    /// The type of what it gives.
    pub fn ty(self, operands: &[Type]) -> Type {
        match self {
            Action::Spawn { .. } => Kinds::TOKEN.into(),
            Action::Roll { dice } => {
                let times = |bound: i32| i64::from(bound) * i64::from(dice);
                let names = operands[0].join(operands[1]).names.filter(|_| dice == 1);
                Type { names, ..Type::clamped(times(operands[0].low), times(operands[1].high)) }
            }
            Action::TakeBack { .. } => operands[0],
            Action::Recall => Type::numbers(0, crate::limits::POSITIONS as i32),
            Action::Destroy
            | Action::MoveToken
            | Action::MoveCard
            | Action::Deal
            | Action::Shuffle
            | Action::Change { .. }
            | Action::Suppose { .. }
            | Action::Remember
            | Action::Forget
            | Action::Retire { .. } => Kinds::MISSING.into(),
        }
    }
}
