//! Format War decks that are to meet.

use ruleplay_format_war::{Duel, Edition, Engine, Settings};

use crate::{Entrant, Messages, common_edition};

pub struct Field {
    pub entrants: Vec<Entrant>,
    pub edition: Edition,
    pub settings: Settings,
    pub engine: Engine,
}

impl Field {
    /// The most decks of a tournament.
    pub const MAX_DECKS: usize = 1000;

    /// The decks, of which there is at least one, must have been read with `settings`.
    pub fn new(
        entrants: Vec<Entrant>,
        settings: Settings,
        engine: Engine,
        messages: &mut Messages,
    ) -> Option<Field> {
        let edition = common_edition(&entrants, &settings, messages)?;
        Some(Field { entrants, edition, settings, engine })
    }

    pub fn duel(&self, seats: [usize; 2]) -> Duel {
        let duel = Duel::between(seats.map(|each| &self.entrants[each].deck), &self.settings);
        duel.expect("the decks are of one edition, which the settings fit").with_engine(self.engine)
    }

    /// Every deck against every other, and how many pairs that makes.
    pub fn pairs(&self) -> u64 {
        let count = self.entrants.len() as u64;
        count * (count - 1) / 2
    }

    /// A name for each deck that no other has.
    pub fn names(&self) -> Vec<String> {
        let mut names: Vec<String> = Vec::new();
        for entrant in &self.entrants {
            let has_same_name =
                |other: &Entrant| other.name() == entrant.name() && other.origin != entrant.origin;
            let name = if self.entrants.iter().any(has_same_name) {
                &entrant.origin
            } else {
                entrant.name()
            };
            let mut numbered =
                std::iter::once(name.to_owned()).chain((2..).map(|n| format!("{name} ({n})")));
            names.extend(numbered.find(|name| !names.contains(name)));
        }
        names
    }
}
