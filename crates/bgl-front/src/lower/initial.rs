//! Declared variables and attributes, and their values before setup.

use std::collections::HashMap;

use ruleplay_bgl_ir::explain::{circle_error, grouped};
use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::value::Class;
use ruleplay_bgl_ir::{
    Expr, InitialValue, Instruction, Lifetime, Op, PlaceId, Program, Target, limits,
};
use ruleplay_bgl_syntax::ast::{self, Declaration, Initial};
use ruleplay_core::{Diagnostic, Span};

use super::{Lowerer, Scope};
use crate::stock;
use crate::symbols::{Symbol, SymbolTable};

impl<'a> Lowerer<'a> {
    pub(super) fn declare_variables(&mut self, game: &'a ast::Game) {
        for _built_in in [Program::ME, Program::SELECTED_FIELD] {
            self.new_variable(None, Lifetime::AcrossDecisions);
        }
        self.start_with(Program::ME, self.seat(0), Span::default());
        if self.uses.acts_out_of_turn {
            self.turn = self.new_variable(None, Lifetime::AcrossDecisions);
            self.start_with(self.turn, self.seat(0), Span::default());
        }
        for declaration in &game.declarations {
            let Declaration::Variable(ast::Variable { name, secret, .. }) = declaration else {
                continue;
            };
            if name.text == "currentPlayer" {
                let error = Diagnostic::error(name.span, "`currentPlayer` is built in");
                self.report
                    .add(error.hint("to let someone else begin, use `NEXT TURN` in `RULES`"));
                continue;
            }
            let variable = self.new_variable(Some(&name.text), Lifetime::AcrossDecisions);
            self.program.places[variable].is_untyped = true;
            self.program.places[variable].declare(0, *secret);
            self.symbols.values.declare(name, Symbol::Variable(variable), self.report);
        }
        for family in self.families.of_game.values() {
            self.symbols.values.declare(&family.name, Symbol::Family(family), self.report);
        }
        for &name in self.uses.assigned.iter().filter(|name| name.text != "currentPlayer") {
            // In the original language a field's or a deck's name is a variable that holds it.
            let held = match self.symbols.values.get(&name.text) {
                None => {
                    self.warn_of_hidden_builtin(name);
                    None
                }
                Some(Symbol::Field(field)) => Some(self.element(Class::Field, field)),
                Some(Symbol::Deck(deck)) => Some(self.element(Class::Deck, deck)),
                Some(_) => continue,
            };
            let variable = self.new_variable(Some(&name.text), Lifetime::AcrossDecisions);
            self.symbols.values.replace(name, Symbol::Variable(variable));
            held.into_iter().for_each(|held| self.start_with(variable, held, name.span));
        }
    }

    /// The original language had no `me`, so an old game may well store the player in it.
    fn warn_of_hidden_builtin(&mut self, name: &ast::Name) {
        let hint = match name.text.as_str() {
            "me" => "to hand the turn over, write `NEXT TURN p` or `currentPlayer = p`",
            "this" | "null" => "give the variable another name",
            _ => return,
        };
        let message = format!("this makes `{}` an ordinary variable in the whole game", name.text);
        self.report.add(Diagnostic::warning(name.span, message).hint(hint));
    }

    pub(super) fn start_with(&mut self, variable: PlaceId, value: Expr, span: Span) {
        self.program.places[variable].given_to = 1;
        self.initial_values.push(InitialValue {
            place: variable,
            indices: vec![0],
            this: None,
            value,
            span,
        });
    }

    pub(super) fn initial_values(&mut self, game: &'a ast::Game) {
        for declaration in &game.declarations {
            if let Declaration::Variable(declared) = declaration
                && let Some(Symbol::Variable(variable)) =
                    self.symbols.values.get(&declared.name.text)
            {
                let value = self.initial_value(declared);
                self.start_with(variable, value, declared.name.span);
            }
        }
        self.player_attributes(&game.players);
        for (field, index) in self.symbols.fields.clone() {
            let names = self.attributes_of(Class::Field, &[index], &field.variables);
            self.check_decks_of_fields(names, &field.decks);
        }
        for (index, board) in self.symbols.boards.clone().into_iter().enumerate() {
            let fields = self.world.boards[index].fields();
            let fields: Vec<_> = fields.filter(|&at| self.world.real_fields.contains(at)).collect();
            let names = self.attributes_of(Class::Field, &fields, &board.variables);
            self.check_decks_of_fields(names, &board.decks);
        }
        self.give_decks_to_fields(game);
        let mut by_kind = vec![Vec::new(); self.world.card_kinds.len()];
        self.world.cards.iter().enumerate().for_each(|(at, card)| by_kind[card.kind].push(at));
        for (card, copies) in self.symbols.cards.clone().into_iter().zip(by_kind) {
            self.attributes_of(Class::Card, &copies, &card.variables);
        }
        for (kind, token) in self.symbols.tokens.clone().into_iter().enumerate() {
            self.token_attributes(kind, token);
        }
    }

    fn check_decks_of_fields(&mut self, mut names: SymbolTable<'a, ()>, decks: &'a [ast::Deck]) {
        decks.iter().for_each(|deck| _ = names.declare(&deck.name, (), self.report));
    }

    fn give_decks_to_fields(&mut self, game: &'a ast::Game) {
        let names: HashMap<_, _> = game.decks().map(|it| (&it.name.text, &it.name)).collect();
        for index in 0..self.world.decks.len() {
            let (deck, value) = (&self.world.decks[index], self.element(Class::Deck, index));
            if let Some(field) = deck.field {
                let name = names[&deck.name];
                self.give(Class::Field, vec![field], name, |_| value);
            }
        }
    }

    fn player_attributes(&mut self, players: &'a ast::Players) {
        let seats: Vec<_> = (0..self.world.players).collect();
        let mut names = self.attributes_of(Class::Player, &seats, &players.variables);
        let shared = self.world.decks.iter().take_while(|it| it.owner.is_none()).count();
        for (position, deck) in players.decks.iter().enumerate() {
            if names.declare(&deck.name, (), self.report) {
                for &seat in &seats {
                    let index = shared + seat * players.decks.len() + position;
                    let value = self.element(Class::Deck, index);
                    self.give(Class::Player, vec![seat], &deck.name, |_| value);
                }
            }
        }
    }

    /// Returns their names.
    fn attributes_of(
        &mut self,
        class: Class,
        elements: &[usize],
        variables: &'a [ast::Variable],
    ) -> SymbolTable<'a, ()> {
        let (mut names, mut each) = (SymbolTable::default(), 0);
        for variable in variables {
            self.starting_values += elements.len();
            if self.starting_values > limits::STARTING_VALUES {
                let message = format!(
                    "with this, more than {} attributes have a starting value",
                    grouped(limits::STARTING_VALUES)
                );
                let error = Diagnostic::error(variable.name.span, message);
                self.report.give_up(
                    error.hint("each field or card counts once for each of its attributes"),
                );
                break;
            }
            let is_each =
                matches!(variable.initial, Initial::EachName(_) | Initial::EachNumber(..));
            if !names.declare(&variable.name, (), self.report) {
                continue;
            }
            self.expose(class, elements, variable);
            if is_each && class == Class::Card {
                for &card in elements {
                    let declared = &self.world.cards[card];
                    let mut value = Expr::number(declared.each[each]);
                    value.ty.names = self.world.card_kinds[declared.kind].each[each].names;
                    self.give(class, vec![card], &variable.name, |_| value);
                }
                each += 1;
            } else if class == Class::Player
                && let Some(values) =
                    stock::each_values(&variable.initial, &self.world, &self.symbols, self.report)
            {
                for &seat in elements {
                    let mut value =
                        Expr::number(values.low + (seat as u64 % values.number_count()) as i32);
                    value.ty.names = values.names;
                    self.give(class, vec![seat], &variable.name, |_| value);
                }
            } else {
                self.give(class, elements.to_vec(), &variable.name, |me| {
                    me.initial_value(variable)
                });
            }
        }
        names
    }

    /// `holders` are elements, or kinds of token.
    fn expose(&mut self, class: Class, holders: &[usize], variable: &'a ast::Variable) {
        let attribute = self.attribute(&variable.name.text);
        let place = self.program.place_for(attribute, class);
        holders
            .iter()
            .for_each(|&holder| self.program.places[place].declare(holder, variable.secret));
    }

    fn give(
        &mut self,
        class: Class,
        elements: Vec<usize>,
        name: &'a ast::Name,
        value: impl FnOnce(&mut Self) -> Expr,
    ) {
        let attribute = self.attribute(&name.text);
        let (place, this) = (self.program.place_for(attribute, class), self.new_local());
        self.program.places[place].given_to += elements.len();
        let value = self.with_this(Op::Local(this).into(), value);
        let (this, span) = (Some(this), name.span);
        self.initial_values.push(InitialValue { place, indices: elements, this, value, span });
    }

    fn initial_value(&mut self, variable: &'a ast::Variable) -> Expr {
        match &variable.initial {
            Initial::Int(number) => return Expr::number(number.value),
            Initial::Path(names) => {
                let span = names[0].span.to(names[names.len() - 1].span);
                let value = self.nested(names.len(), span, |me| {
                    let root = me.in_expression(|me| me.name(&names[0], None))?;
                    let root = me.unfolded(Lowerer::as_value(root));
                    Some(
                        names[1..]
                            .iter()
                            .fold(root, |of, name| of.attribute(me.read_attribute(name))),
                    )
                });
                if let Some(value) = value {
                    return value.require(Cause::Stored, span);
                }
            }
            Initial::EachName(_) | Initial::EachNumber(..) => {
                let message = "`EACH` makes a family of cards, or goes round the players, so only those can have it";
                self.report.error(variable.name.span, message);
            }
            Initial::Error => {}
        }
        Lowerer::unknown_value()
    }

    /// Declares the places. Their values are worked out at each `SPAWN`.
    fn token_attributes(&mut self, kind: usize, token: &'a ast::Token) {
        let mut names = SymbolTable::default();
        for variable @ ast::Variable { name, .. } in &token.variables {
            if name.text == "field" {
                let warning = Diagnostic::warning(name.span, "this has no effect");
                self.report.add(warning.hint("a token's `field` is where `SPAWN` puts it"));
            }
            if names.declare(name, (), self.report) && !matches!(&*name.text, "field" | "owner") {
                let attribute = self.attribute(&name.text);
                let place = self.program.place_for(attribute, Class::Token);
                self.program.places[place].given_to += 1;
                self.expose(Class::Token, &[kind], variable);
            }
        }
        // A kind that is never spawned is checked all the same.
        for variable in self.in_order_of_need(&token.variables) {
            self.with_this(Lowerer::unknown_value(), |me| me.initial_value(variable));
        }
    }

    pub(super) fn initialise_token(&mut self, kind: usize, spawned: PlaceId) {
        let token: Expr = Op::Variable(spawned).into();
        let scope = Scope { this: Some(token.clone()), ..Scope::default() };
        let outer = std::mem::replace(&mut self.scope, scope);
        for variable in self.in_order_of_need(&self.symbols.tokens[kind].variables) {
            let (value, span) = (self.initial_value(variable), variable.name.span);
            let attribute = self.attribute(&variable.name.text);
            let target = Target::Attribute { of: token.clone(), attribute, span };
            self.emit(Instruction::Assign { target, value });
            self.parts += 1;
        }
        self.scope = outer;
    }

    /// A token's attributes, each after the one that it reads as `this.name`.
    fn in_order_of_need(&mut self, variables: &'a [ast::Variable]) -> Vec<&'a ast::Variable> {
        let mut waiting: HashMap<_, _> = variables
            .iter()
            .filter(|it| it.name.text != "field")
            .map(|it| (it.name.text.as_str(), it))
            .collect();
        let mut ordered = Vec::new();
        for variable in variables {
            let (mut chain, mut next) = (Vec::new(), Some(variable.name.text.as_str()));
            while let Some(variable) = next.and_then(|name| waiting.remove(name)) {
                chain.push(variable);
                next = match &variable.initial {
                    Initial::Path(names) if names.len() > 1 && names[0].text == "this" => {
                        Some(&names[1].text)
                    }
                    _ => None,
                };
            }
            if let Some(first) = chain.iter().find(|it| Some(it.name.text.as_str()) == next) {
                self.report.add(circle_error(first.name.span));
            }
            ordered.extend(chain.into_iter().rev());
        }
        ordered
    }
}
