//! Lists the members of the ranges that need no expression to find them.

use super::Memory;
use crate::Module;
use crate::program::Domain;
use crate::value::{Class, Value};

impl Memory {
    /// Replaces `ids` with a domain's members in order: all of them, or those in a deck, on a
    /// field or, for fields, around one.
    pub fn list(&self, module: &Module, domain: Domain, within: Option<Value>, ids: &mut Vec<u32>) {
        let world = &module.world;
        ids.clear();
        let Some((first, size)) = domain.ids(world) else { return };
        let add = |index: usize| ids.push(first.0 as u32 + index as u32);
        let holder = if matches!(domain, Domain::Cards(_)) { Class::Deck } else { Class::Field };
        match (domain, within.map(|within| world.index(holder, within))) {
            (_, Some(None)) => {}
            _ if size == 0 => {}
            (Domain::Players, _) => self.in_game().iter().for_each(add),
            (Domain::Fields(_), None) => world.real_fields.iter().for_each(add),
            (Domain::Fields(_), Some(Some(field))) => {
                world.fields[field].neighbours.iter().map(|&near| near as usize).for_each(add);
            }
            (Domain::Tokens(_), None) => self.each_token(module, add),
            (Domain::Tokens(_), Some(Some(field))) => self.tokens_on(module, field).for_each(add),
            (Domain::Cards(_), None) => self.all_cards(module).for_each(add),
            (Domain::Cards(_), Some(Some(deck))) => self.cards_in(module, deck).for_each(add),
            _ => (0..size).for_each(add),
        }
        self.keep_named_kind(module, domain, ids);
    }

    /// Keeps the members of the board, token or card that a domain names.
    pub fn keep_named_kind(&self, module: &Module, domain: Domain, ids: &mut Vec<u32>) {
        let world = &module.world;
        let index = |class, id: u32| Value(id.into()).since(world.first(class));
        match domain {
            Domain::Fields(Some(board)) => {
                ids.retain(|&id| world.boards[board].fields().contains(&index(Class::Field, id)));
            }
            Domain::Tokens(Some(kind)) if world.token_kinds.len() > 1 => {
                ids.retain(|&id| self.kind_of_token(module, index(Class::Token, id)) == kind);
            }
            Domain::Cards(Some(kind)) => {
                ids.retain(|&id| world.cards[index(Class::Card, id)].kind == kind);
            }
            _ => {}
        }
    }
}
