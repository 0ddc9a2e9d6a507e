//! What anyone may see of a duel.

use crate::State;

/// A position in which the pool's unseen cards are blank.
#[derive(Clone, Debug)]
pub struct View {
    pub(crate) state: State,
}

impl View {
    pub(crate) fn of(state: &State) -> View {
        let mut state = state.clone();
        state.pool.hide_unseen();
        View { state }
    }
}
