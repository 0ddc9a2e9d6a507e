//! What a whole text assigns and declares. A name's meaning depends on this, wherever it stands.

use std::collections::BTreeSet;

use ruleplay_bgl_syntax::ast::{self, ActionKind, Declaration};

#[derive(Default)]
pub(super) struct Uses<'a> {
    /// Each variable that is assigned, in the order of the text, with repeats.
    pub assigned: Vec<&'a ast::Name>,
    /// The attributes that are declared or assigned, on any kind of element.
    pub attributes: BTreeSet<&'a str>,
    /// Whether `FOR p` or `FOR EVERYONE` can make someone current out of turn.
    pub acts_out_of_turn: bool,
    pub has_secret_variables: bool,
}

impl<'a> Uses<'a> {
    pub fn of(game: &'a ast::Game) -> Uses<'a> {
        let mut uses = Uses::default();
        uses.declared(&game.players.variables);
        let decks = game.players.decks.iter();
        uses.attributes.extend(decks.map(|deck| deck.name.text.as_str()));
        game.players.setups.iter().for_each(|setup| uses.block(&setup.block));
        for declaration in &game.declarations {
            match declaration {
                Declaration::Variable(variable) => uses.has_secret_variables |= variable.secret,
                Declaration::Setup(block) => uses.block(block),
                Declaration::Action(action) => uses.block(&action.body),
                Declaration::Token(token) => uses.declared(&token.variables),
                Declaration::Field(field) => uses.declared(&field.variables),
                Declaration::Board(board) => uses.declared(&board.variables),
                Declaration::Card(card) => {
                    uses.declared(&card.variables);
                    card.action.iter().for_each(|block| uses.block(block));
                }
                _ => {}
            }
        }
        uses.block(&game.rules);
        uses.assigned.sort_by_key(|name| name.span);
        uses
    }

    fn declared(&mut self, variables: &'a [ast::Variable]) {
        self.attributes.extend(variables.iter().map(|it| it.name.text.as_str()));
        self.has_secret_variables |= variables.iter().any(|variable| variable.secret);
    }

    fn target(&mut self, target: &'a ast::Target) {
        match target.element {
            Some(_) => drop(self.attributes.insert(&target.name.text)),
            None => self.assigned.push(&target.name),
        }
    }

    fn block(&mut self, block: &'a ast::Block) {
        block.walk(&mut |action| {
            action.targets().into_iter().for_each(|target| self.target(target));
            self.acts_out_of_turn |=
                matches!(action.kind, ActionKind::ForEveryone(_) | ActionKind::ForPlayer { .. });
        });
    }
}
