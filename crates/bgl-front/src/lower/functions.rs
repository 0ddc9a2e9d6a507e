//! The built-in functions.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{Builtin, Expr, Function, Op};
use ruleplay_bgl_syntax::ast;
use ruleplay_core::{Diagnostic, Span};

use super::Lowerer;
use crate::symbols::Symbol;

/// Each with its name, what it takes in words, and an example of each argument with its check.
type Signature = (&'static str, Function, &'static str, &'static [(&'static str, Cause)]);

const FUNCTIONS: [Signature; 6] = [
    ("MIN", Function::Min, "two numbers", &[("me.gold", Cause::Computed), ("10", Cause::Computed)]),
    (
        "MAX",
        Function::Max,
        "two numbers",
        &[("me.gold - 3", Cause::Computed), ("0", Cause::Computed)],
    ),
    ("ABS", Function::Abs, "one number", &[("a.row - b.row", Cause::Computed)]),
    (
        "TURNED",
        Function::Turned,
        "a direction and a number",
        &[("d", Cause::Direction), ("2", Cause::Computed)],
    ),
    (
        "AHEAD",
        Function::Ahead,
        "a field and a number",
        &[("p.field", Cause::InField), ("die", Cause::Computed)],
    ),
    (
        "EDGE",
        Function::Edge,
        "a card and a direction",
        &[("tile", Cause::Tile), ("north", Cause::Direction)],
    ),
];

impl<'a> Lowerer<'a> {
    /// The game's own `DEFINE`s come before the built-in functions.
    pub(super) fn call(
        &mut self,
        name: &'a ast::Name,
        written: &'a [ast::Expr],
        span: Span,
    ) -> Option<Expr> {
        let is_own = matches!(self.symbols.values.get(&name.text), Some(Symbol::Define(_)));
        if name.text == "REPEATS" && !is_own {
            return self.recall(written, span);
        }
        let Some(&(word, function, takes, example)) =
            FUNCTIONS.iter().find(|it| it.0 == name.text && !is_own)
        else {
            return self.name(name, Some(written));
        };
        let causes = example.iter().map(|it| it.1).chain(std::iter::repeat(Cause::Computed));
        let arguments: Vec<_> =
            written.iter().zip(causes).map(|(it, cause)| self.required(it, cause)).collect();
        let has_turn = function == Function::Edge && written.len() == 3;
        if written.len() != example.len() && !has_turn {
            let message = format!("`{word}` takes {takes}, but is given {}", written.len());
            let hint = format!(
                "write it as in `{word}({})`",
                Vec::from_iter(example.iter().map(|it| it.0)).join(", ")
            );
            self.report.add(Diagnostic::error(span, message).hint(hint));
            return None;
        }
        Some(match function {
            Function::Edge => self.edge(arguments, span),
            _ => Op::Call { function, arguments, span }.into(),
        })
    }

    /// The arguments are a card, a direction and, in place of the card's own, a turn.
    fn edge(&mut self, mut arguments: Vec<Expr>, span: Span) -> Expr {
        if self.world.card_kinds.iter().all(|it| it.edges.is_empty()) && !self.report.has_errors() {
            let error = Diagnostic::error(span, "no card has `EDGES`");
            self.report.add(
                error.hint("give one some, as in `CARD Bend { EDGES Road, Road, Grass, Grass }`"),
            );
        }
        let (value, local) = (Box::new(arguments.remove(0)), self.new_local());
        let (card, direction) = (Expr::from(Op::Local(local)), arguments.remove(0));
        let own_turn =
            || card.clone().attribute(self.attribute("turn")).require(Cause::Computed, span);
        let turn = arguments.pop().unwrap_or_else(own_turn);
        let kind = card.attribute(self.builtin(Builtin::CardKind));
        Op::Let {
            local,
            value,
            body: Box::new(Expr::call(Function::Edge, [kind, turn, direction])),
        }
        .into()
    }
}
