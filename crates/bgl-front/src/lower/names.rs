//! What a name means where it is read or assigned.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::kinds::Type;
use ruleplay_bgl_ir::value::{Class, DIRECTIONS, Value};
use ruleplay_bgl_ir::world::Shape;
use ruleplay_bgl_ir::{Builtin, Exit, Expr, Instruction, Lifetime, Op, PlaceId, Program, Target};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span, closest};

use super::{Bound, Lowerer, habits};
use crate::symbols::Symbol;

const BUILTIN_NAMES: [&str; 8] =
    ["currentPlayer", "me", "playerCount", "null", "this", "true", "false", "forward"];

/// The word of the language that a name would be in capitals, if it could stand where a value does.
fn meant_word(name: &str) -> Option<&'static str> {
    ["ALL", "EVERYONE", "COUNT", "ANY", "FIRST", "PLAYABLE"]
        .into_iter()
        .find(|&word| word != name && word.eq_ignore_ascii_case(name))
}

impl<'a> Lowerer<'a> {
    /// A name, with its arguments if it has brackets.
    pub(super) fn name(
        &mut self,
        name: &'a ast::Name,
        arguments: Option<&'a [ast::Expr]>,
    ) -> Option<Expr> {
        let symbol = self.symbols.values.get(&name.text);
        let value = match (self.local(&name.text), symbol) {
            (Some(Bound::Value(value)), _) => value,
            (Some(Bound::Variable(variable)), _) => Op::Variable(variable).into(),
            (Some(Bound::Set(_)), _) => {
                let error = Diagnostic::error(
                    name.span,
                    format!("`{}` is a set, not one value", name.text),
                );
                self.report.add(error.hint(format!(
                    "go through it, as in `COUNT(CARD IN {0})` or `FOR EACH CARD AS c IN {0}`",
                    name.text
                )));
                return None;
            }
            (None, Some(Symbol::Define(define))) => {
                return self.inline_define(define, name, arguments.unwrap_or_default());
            }
            (None, Some(symbol)) => self.symbol(symbol, name)?,
            (None, None) => self.builtin_name(name, arguments)?,
        };
        if arguments.is_some() {
            let message =
                format!("`{}` is not a `DEFINE`, so it takes nothing in brackets", name.text);
            self.report.error(name.span, message);
            return None;
        }
        Some(value)
    }

    pub(super) fn local(&self, name: &str) -> Option<Bound> {
        self.scope.locals.iter().rfind(|(local, _)| *local == name).map(|(_, value)| value.clone())
    }

    fn symbol(&mut self, symbol: Symbol, name: &ast::Name) -> Option<Expr> {
        Some(match symbol {
            Symbol::Variable(variable) => Op::Variable(variable).into(),
            Symbol::Option(number) if self.symbols.switches.contains(&name.text) => {
                Expr::yes_or_no(number == 1)
            }
            Symbol::Option(number) => Expr::number(number),
            Symbol::Name { list, number } => {
                let value = Expr::number(number);
                Expr { ty: Type { names: Some(list), ..value.ty }, ..value }
            }
            Symbol::Field(field) => self.element(Class::Field, field),
            Symbol::Deck(deck) => self.element(Class::Deck, deck),
            Symbol::Board(board) => {
                let message = format!("`{}` is a whole board, not one field", name.text);
                self.report.add(Diagnostic::error(name.span, message).hint(self.board_hint(board)));
                return None;
            }
            Symbol::Family(family) => {
                self.refuse_whole(name, family);
                return None;
            }
            Symbol::Define(_) => unreachable!("the caller writes these out"),
        })
    }

    fn builtin_name(
        &mut self,
        name: &ast::Name,
        arguments: Option<&'a [ast::Expr]>,
    ) -> Option<Expr> {
        let constant = |value| Some(Expr::constant(&self.world, value));
        let text = name.text.as_str();
        match (text, DIRECTIONS.iter().position(|&direction| direction == text)) {
            ("currentPlayer" | "me", _) => Some(Lowerer::me()),
            ("playerCount", _) => Some(Expr::number(self.world.players as i32)),
            ("null", _) => constant(Value::NULL),
            ("true" | "false", _) => Some(Expr::yes_or_no(text == "true")),
            ("REPEATS", _) => self.recall(&[], name.span),
            _ if self.is_relative_direction(text) => Some(self.facing(Lowerer::me(), text)),
            (_, Some(direction)) => constant(Value::direction(direction)),
            ("this", _) if self.scope.this.is_some() => self.scope.this.clone(),
            _ => {
                self.refuse_unknown(name, arguments.is_some());
                // What stands in the brackets of `count(Pawn)` is no argument.
                if meant_word(text).is_none() {
                    arguments.into_iter().flatten().for_each(|argument| drop(self.value(argument)));
                }
                None
            }
        }
    }

    /// Whether an error about this name would only repeat one that was given.
    pub(super) fn is_excused(&self, name: &ast::Name) -> bool {
        self.report.excuses(&name.text) || self.report.mentions(name.span)
    }

    fn refuse_unknown(&mut self, name: &ast::Name, has_arguments: bool) {
        let text = name.text.as_str();
        let error = |message: String| Diagnostic::error(name.span, message);
        let error = if text == "this"
            && let Some((local, _)) = self.scope.locals.last()
        {
            error("`this` stands for nothing here".to_owned()).suggest(Some(local)).hint(
                "a query with `AS` calls its candidate by that name, and so does the block of a \
                 `FOR EACH`; a `DEFINE` or an `ACTION` must be given `this` as an argument",
            )
        } else if text == "this" {
            error("`this` stands for nothing here".to_owned()).hint(
                "it is the candidate in a `WHERE`, a card in its own text, and the player in \
                 `PLAYER n SETUP`; a `DEFINE` or an `ACTION` must be given it as an argument",
            )
        } else if self.is_excused(name) {
            return;
        } else if self.scope.loop_name == Some(text) {
            error(format!("`{text}` names the member only inside the block"))
                .hint("in the `WHERE` of a `FOR EACH`, write `this`")
        } else if self.symbols.name_lists.get(text).is_some() {
            error(format!("`{text}` is a whole `NAMES` list, not one name"))
                .hint(format!("write one of its names, or let a player `SELECT {text} AS x`"))
        } else if self.symbols.actions.get(text).is_some() {
            error(format!("`{text}` is an `ACTION`, which has no value"))
                .hint(format!("run it with `DO {text}`"))
        } else if self.symbols.token_kinds.get(text).or(self.symbols.card_kinds.get(text)).is_some()
        {
            let thing = if self.symbols.token_kinds.get(text).is_some() { "piece" } else { "card" };
            error(format!("`{text}` is a kind of {thing}, not one {thing}")).hint(format!(
                "find one with `FIRST({text} WHERE ...)`, or test one with `x IS {text}`"
            ))
        } else {
            self.advise(error(format!("nothing is called `{text}`")), text, has_arguments)
        };
        self.report.add(error);
    }

    /// Adds what an unknown name was likely meant to be.
    fn advise(&self, error: Diagnostic, name: &str, has_arguments: bool) -> Diagnostic {
        let is_capitalised = name.starts_with(char::is_uppercase);
        let locals = self.scope.locals.iter().map(|&(local, _)| local);
        let known = locals.chain(self.symbols.values.names()).chain(BUILTIN_NAMES);
        // `East` is a slip for `east`, but `Beast` is not.
        let directions =
            DIRECTIONS.into_iter().filter(|it| !is_capitalised || it.eq_ignore_ascii_case(name));
        let grid = self.world.boards.iter().find(|it| matches!(it.shape, Shape::Grid { .. }));
        let hint = if self.uses.attributes.contains(name) {
            format!("it is an attribute: say whose, as in `me.{name}` or `this.{name}`")
        } else if let Some(near) = closest(name, known.chain(directions)).or(meant_word(name)) {
            return error.suggest(Some(near));
        } else if Builtin::all_named().any(|(builtin, ..)| builtin == name) {
            format!("it is an attribute: say whose, as in `this.{name}`")
        } else if let Some(hint) = habits::name_hint(name) {
            hint
        } else if let Some((grid, (column, row))) = grid.zip(habits::square(name)) {
            format!("in the rules, that field is `{}[{column}, {row}]`", grid.name)
        } else if has_arguments {
            format!("declare it before `RULES`, as in `DEFINE {name}(x) = ...`")
        } else if is_capitalised {
            format!("to use it as a word, list it before `RULES`, as in `NAMES Kind {{ {name} }}`")
        } else {
            format!("declare it before `RULES`, as in `{name} = 0`")
        };
        error.hint(hint)
    }

    pub(super) fn me() -> Expr {
        Op::Variable(Program::ME).into()
    }

    pub(super) fn element(&self, class: Class, index: usize) -> Expr {
        Expr::constant(&self.world, self.world.element(class, index))
    }

    pub(super) fn seat(&self, seat: usize) -> Expr {
        self.element(Class::Player, seat)
    }

    pub(super) fn with_this<T>(&mut self, this: Expr, inner: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.this.replace(this);
        let result = inner(self);
        self.scope.this = outer;
        result
    }

    /// Gives `inner` a read-only name, or `this` if there is no name.
    pub(super) fn with_name<T>(
        &mut self,
        name: Option<&'a ast::Name>,
        value: Expr,
        inner: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let Some(name) = name else { return self.with_this(value, inner) };
        self.scope.locals.push((&name.text, Bound::Value(value)));
        let result = inner(self);
        self.scope.locals.pop();
        result
    }

    /// The variable that a target names, if it is a plain one that may be assigned.
    pub(super) fn plain_variable(&self, target: &ast::Target) -> Option<PlaceId> {
        let name = &target.variable()?.text;
        match (self.local(name), self.symbols.values.get(name)) {
            (Some(Bound::Variable(variable)), _) | (None, Some(Symbol::Variable(variable))) => {
                Some(variable)
            }
            _ => None,
        }
    }

    /// Stores what `write` puts into a variable.
    pub(super) fn store_result(
        &mut self,
        target: &'a ast::Target,
        write: impl FnOnce(&mut Self, PlaceId),
    ) {
        match self.plain_variable(target) {
            Some(variable) => write(self, variable),
            None => {
                let result = self.new_variable(None, Lifetime::Brief);
                write(self, result);
                self.store(target, Op::Variable(result).into(), target.name.span);
            }
        }
    }

    /// `span` is that of the value, which is not missing.
    pub(super) fn store(&mut self, target: &'a ast::Target, value: Expr, span: Span) {
        let name = &target.name;
        let Ok(entry) = self.family_of_target(target) else { return };
        if let Some(entry) = entry {
            let holder = target.element.as_ref().map(|it| self.required(it, Cause::Holder));
            self.store_entry(entry, holder, value, span);
        } else if let Some(element) = &target.element {
            if self.symbols.own_boards.get(&name.text).is_some() {
                return self.refuse_whole_board(name);
            }
            let of = self.required(element, Cause::Holder);
            let attribute = self.attribute(&name.text);
            self.events.token_moves += usize::from(name.text == "field");
            self.emit(Instruction::Assign {
                target: Target::Attribute { of, attribute, span },
                value,
            });
        } else if let Some(variable) = self.plain_variable(target) {
            self.set(variable, value);
        } else if self.local(&name.text).is_some() {
            let message = format!(
                "`{}` is an argument or a loop's member, so it cannot be changed",
                name.text
            );
            self.report.add(Diagnostic::error(name.span, message).hint("copy it into a variable"));
        } else if let Some(symbol) = self.symbols.values.get(&name.text) {
            let message =
                format!("`{}` is {}, so it cannot be changed", name.text, symbol.describe());
            let mut error = Diagnostic::error(name.span, message);
            if let Some(declared) = self.symbols.values.place(&name.text) {
                error = error.related(declared, "it is declared here");
            }
            self.report.add(error.hint("give the variable another name"));
        } else if self.cursor.out_of_turn {
            self.emit(Instruction::Evaluate(value));
            self.exit(Exit::Fault { cause: Cause::TurnInsideFor, span: name.span });
            self.enter_new_block();
        } else {
            self.hand_turn_to(value.require(Cause::Player, span));
        }
    }
}
