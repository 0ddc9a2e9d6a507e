//! What a whole text assigns and declares. A name's meaning depends on this, wherever it stands.

use std::collections::BTreeSet;

use ruleplay_bgl_syntax::ast::{self, ActionKind, Declaration, Offer};

#[derive(Default)]
pub(super) struct Uses<'a> {
    /// Each variable that is assigned, in the order of the text, with repeats.
    pub assigned: Vec<&'a ast::Name>,
    /// The left side of each `=`, `+=` and the like, in the order of the text.
    pub updated: Vec<&'a ast::Target>,
    /// The attributes of the players, and of each kind of token, card and field.
    pub declarations: Vec<&'a [ast::Variable]>,
    pub declared_attributes: BTreeSet<&'a str>,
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
        uses.declared_attributes.extend(decks.map(|deck| deck.name.text.as_str()));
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
        uses.attributes.extend(&uses.declared_attributes);
        uses.updated.sort_by_key(|target| target.name.span);
        uses.assigned.sort_by_key(|name| name.span);
        uses
    }

    fn declared(&mut self, variables: &'a [ast::Variable]) {
        self.declarations.push(variables);
        self.declared_attributes.extend(variables.iter().map(|it| it.name.text.as_str()));
        self.has_secret_variables |= variables.iter().any(|variable| variable.secret);
    }

    fn target(&mut self, target: &'a ast::Target) {
        match target.element {
            Some(_) => drop(self.attributes.insert(&target.name.text)),
            None => self.assigned.push(&target.name),
        }
    }

    fn block(&mut self, block: &'a ast::Block) {
        block.actions.iter().for_each(|action| self.action(&action.kind));
    }

    fn action(&mut self, action: &'a ActionKind) {
        match action {
            ActionKind::Assign { target, .. } => {
                self.updated.push(target);
                self.target(target);
            }
            ActionKind::Roll { target, .. } | ActionKind::Spawn { target: Some(target), .. } => {
                self.target(target)
            }
            ActionKind::Decide { arms, when_none, otherwise } => {
                for arm in arms {
                    if let Offer::Select(select) = &arm.offer {
                        self.target(&select.target);
                    }
                    self.block(&arm.body);
                }
                when_none.iter().chain(otherwise).for_each(|block| self.block(block));
            }
            ActionKind::If { branches, otherwise } => {
                let blocks = branches.iter().map(|(_, block)| block).chain(otherwise);
                blocks.for_each(|block| self.block(block));
            }
            ActionKind::While { body, .. }
            | ActionKind::Repeat { body, .. }
            | ActionKind::ForEach { body, .. } => self.block(body),
            ActionKind::ForEveryone(body) | ActionKind::ForPlayer { body, .. } => {
                self.acts_out_of_turn = true;
                self.block(body);
            }
            _ => {}
        }
    }
}
