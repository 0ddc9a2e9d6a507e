//! A BGL game as features to learn from. They come from the declarations alone, so any rules have
//! them, and they are all from the mover's side: "my hand", "the next player's score".
//!
//! A trained bot is weights by the names given here, so a change to any is a new version of its file.

mod boards;
mod card_set;
mod cards;
mod decks;
mod entries;
mod offers;
mod prices;
mod questions;
mod reader;
mod values;

use ruleplay_bgl_ir::Rules;
use ruleplay_bgl_ir::state::Memory;
use ruleplay_core::{Features, Key, Move, Viewer};

use self::reader::Reader;
use crate::encoding::Observer;
use crate::sight::{Sight, Witness};

pub(crate) use self::reader::Book;

impl Book {
    fn reader<'a>(
        &'a self,
        rules: &'a Rules,
        (memory, knowledge): (&'a Memory, Option<&'a Sight>),
        sees_all: bool,
    ) -> Reader<'a> {
        let seat = memory.mover(rules);
        let viewer = if sees_all { Viewer::Referee } else { Viewer::Seat(seat) };
        Reader::new(self, Observer { rules, codes: &self.codes, memory, knowledge, seat, viewer })
    }

    pub fn write_position(&self, rules: &Rules, memory: &Memory, features: &mut Features) {
        self.reader(rules, (memory, None), true).write_state(features);
        features.end_input();
    }

    pub fn write_choice(
        &self,
        (rules, witness): (&Rules, &Witness),
        (memory, knowledge): (&Memory, Option<&Sight>),
        moves: &[Move],
        features: &mut Features,
    ) -> Key {
        let has_secrets = rules.facts.hidden_information;
        let knowledge = knowledge.filter(|_| has_secrets);
        let mut reader = self.reader(rules, (memory, knowledge), !has_secrets);
        reader.write_state(features);
        reader.write_last_choice(witness, features);
        features.end_input();
        for &mv in moves {
            reader.write_offer(mv, features);
            features.end_input();
        }
        reader.question().key
    }
}
