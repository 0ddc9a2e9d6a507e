//! A seat whose moves come from outside the program, such as a researcher's network.

use std::any::Any;
use std::fmt;
use std::sync::Arc;

use ruleplay_core::{Move, Rng, Watch};

/// About the nanoseconds of a decision, for budgets.
pub const GUEST_COST: u64 = 20_000;

/// A state, and what its seats know if it has secrets, with their types erased.
type Position<'a> = (&'a dyn Any, Option<&'a dyn Any>);

type Choose = dyn Fn(Position, &[Move], &mut Rng) -> usize + Send + Sync;

/// It is made for one game. Two are equal if they have one name.
#[derive(Clone)]
pub struct Guest {
    name: Arc<str>,
    choose: Arc<Choose>,
}

impl Guest {
    /// `choose` gives the place of one of the moves. It is trusted to use only what the mover may see.
    pub fn new<G: Watch>(
        name: &str,
        choose: impl Fn((&G::State, Option<&G::Knowledge>), &[Move], &mut Rng) -> usize
        + Send
        + Sync
        + 'static,
    ) -> Guest {
        fn known<T: Any>(it: &dyn Any) -> &T {
            it.downcast_ref().expect("a guest plays the game that it was made for")
        }
        let choose = move |(state, knowledge): Position, moves: &[Move], rng: &mut Rng| {
            choose((known(state), knowledge.map(known)), moves, rng)
        };
        Guest { name: name.into(), choose: Arc::new(choose) }
    }

    /// The place of one of these legal moves.
    pub fn choose<G: Watch>(
        &self,
        (state, knowledge): (&G::State, Option<&G::Knowledge>),
        moves: &[Move],
        rng: &mut Rng,
    ) -> usize {
        (self.choose)((state, knowledge.map(|it| it as &dyn Any)), moves, rng)
    }
}

impl PartialEq for Guest {
    fn eq(&self, other: &Guest) -> bool {
        self.name == other.name
    }
}

impl Eq for Guest {}

impl fmt::Display for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Debug for Guest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{self}")
    }
}
