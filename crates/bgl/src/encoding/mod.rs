//! A BGL game as numbers. `docs/researchers/environments.md` gives the layout, which programs rely
//! on.

mod actions;
mod attributes;
mod cards;
mod coding;
mod decisions;
mod fields;
mod observer;

use ruleplay_bgl_ir::state::State;
use ruleplay_bgl_ir::value::Class;
use ruleplay_core::{Encode, Feature, Move, Seat, Section, Spaces, Viewer};

use self::actions::Actions;
use self::attributes::Attributes;
use self::cards::Cards;
use self::decisions::Decisions;
use self::fields::Fields;
use self::observer::Block;
use crate::BglGame;
use crate::sight::Knowledge;

pub(crate) use self::coding::Codes;
pub(crate) use self::decisions::awaited_outcomes;
pub(crate) use self::observer::{Observer, decision_blocks};

pub struct Codebook {
    actions: Actions,
    codes: Codes,
    boards: Vec<Fields>,
    players: Attributes,
    in_game: Option<Block>,
    cards: Cards,
    decisions: Decisions,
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
        let decisions = Decisions::new(rules, self.liveness(), &codes, &mut sections);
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
        let knowledge = knowledge.map(|it| &it.sight);
        let observer = Observer {
            rules,
            codes: &book.codes,
            memory,
            knowledge,
            seat,
            viewer: Viewer::Seat(seat),
        };
        if let Some(block) = book.in_game {
            memory.in_game().iter().for_each(|seat| numbers[block.at(seat, 0)] = 1.0);
        }
        book.boards.iter().for_each(|board| board.write(observer, numbers));
        book.players.write_each(observer, 0..rules.world.players, numbers);
        if !rules.world.decks.is_empty() {
            book.cards.write(observer, numbers);
        }
        if !book.decisions.is_empty() {
            book.decisions.write(observer, self.liveness(), numbers);
        }
    }
}
