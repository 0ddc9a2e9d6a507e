//! A BGL game as numbers. `docs/researchers/environments.md` gives the layout, which programs rely
//! on.

mod actions;
mod attributes;
mod cards;
mod coding;
mod decisions;
mod fields;

use ruleplay_core::{Encode, Feature, Move, Seat, Section, Spaces, Viewer};

use self::actions::Actions;
use self::attributes::Attributes;
use self::cards::Cards;
use self::coding::Codes;
use self::decisions::Decisions;
use self::fields::Fields;
use super::Knowledge;
use crate::ir::{BlockId, Exit};
use crate::state::{Memory, State};
use crate::value::Class;
use crate::{BglGame, Rules};

pub struct Codebook {
    actions: Actions,
    codes: Codes,
    boards: Vec<Fields>,
    players: Attributes,
    in_game: Option<Block>,
    cards: Cards,
    decisions: Decisions,
}

/// What an observation is made from.
#[derive(Clone, Copy)]
struct Observer<'a> {
    rules: &'a Rules,
    codes: &'a Codes,
    memory: &'a Memory,
    knowledge: Option<&'a Knowledge>,
    seat: Seat,
}

impl Observer<'_> {
    fn sees_deck(&self, deck: usize) -> bool {
        self.rules.audience_of_deck(deck).includes(Viewer::Seat(self.seat))
    }
}

/// Where a section lies.
#[derive(Clone, Copy)]
struct Block {
    start: usize,
    stride: usize,
}

impl Block {
    /// Adds a section, unless it would be empty.
    fn of(
        sections: &mut Vec<Section>,
        name: &str,
        features: Vec<Feature>,
        places: Vec<Vec<String>>,
    ) -> Block {
        let section = Section::new(name, features, places);
        let start = sections.iter().map(Section::size).sum();
        let block = Block { start, stride: section.stride() };
        sections.extend(Some(section).filter(|section| section.size() > 0));
        block
    }

    #[inline]
    fn at(self, feature: usize, place: usize) -> usize {
        self.start + feature * self.stride + place
    }
}

impl Encode for BglGame {
    type Codebook = Codebook;

    fn codebook(&self) -> (Spaces, Codebook) {
        let (rules, mut sections) = (&**self.rules(), Vec::new());
        let (codes, seats) = (Codes::new(rules), Section::seats(rules.world.players));
        let in_game = (!rules.world.everyone_stays).then(|| {
            let features = seats.iter().map(Feature::flag).collect();
            Block::of(&mut sections, "in_game", features, Vec::new())
        });
        let boards = Fields::all(rules, &codes, &mut sections);
        let players =
            Attributes::section(rules, &codes, Class::Player, "players", seats, &mut sections);
        let cards = Cards::new(rules, &codes, &mut sections);
        let decisions = Decisions::new(rules, &codes, &mut sections);
        let (names, spare_actions, actions) = Actions::new(rules);
        (
            Spaces { actions: names, spare_actions, sections },
            Codebook { actions, codes, boards, players, in_game, cards, decisions },
        )
    }

    #[inline]
    fn add_actions(&self, book: &Codebook, state: &State, legal: &mut Vec<(u32, Move)>) -> bool {
        book.actions.add_all(self.rules(), &state.memory, legal)
    }

    fn observe(
        &self,
        book: &Codebook,
        (state, knowledge): (&State, Option<&Knowledge>),
        seat: Seat,
        numbers: &mut [f32],
    ) {
        let (rules, memory) = (&**self.rules(), &state.memory);
        let observer = Observer { rules, codes: &book.codes, memory, knowledge, seat };
        if let Some(block) = book.in_game {
            memory.in_game().iter().for_each(|seat| numbers[block.at(seat, 0)] = 1.0);
        }
        book.boards.iter().for_each(|board| board.write(observer, numbers));
        book.players.write_each(observer, 0..rules.world.players, numbers);
        if !rules.world.decks.is_empty() {
            book.cards.write(observer, numbers);
        }
        if !book.decisions.is_empty() {
            book.decisions.write(observer, numbers);
        }
    }
}

/// The blocks that wait for a move, in the order of the text.
fn decision_blocks(rules: &Rules) -> Vec<BlockId> {
    let mut blocks = rules.program.reachable(0);
    blocks.retain(|&at| matches!(rules.program.blocks[at].exit, Exit::Decide(_)));
    blocks.sort_by_key(|&at| (rules.decision(at).span.start, at));
    blocks
}
