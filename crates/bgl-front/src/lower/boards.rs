//! The fields of boards, the players' own boards, and directions as a player sees them.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::value::Value;
use ruleplay_bgl_ir::world::Shape;
use ruleplay_bgl_ir::{Builtin, Expr, Function, Op};
use ruleplay_bgl_syntax::ast::{self, ExprKind, Step};
use ruleplay_core::{Diagnostic, Span};

use super::Lowerer;
use crate::symbols::Symbol;

/// Clockwise.
const RELATIVE_DIRECTIONS: [&str; 8] = [
    "forward",
    "forwardRight",
    "right",
    "backwardRight",
    "backward",
    "backwardLeft",
    "left",
    "forwardLeft",
];

impl<'a> Lowerer<'a> {
    pub(super) fn is_relative_direction(&self, name: &str) -> bool {
        RELATIVE_DIRECTIONS.contains(&name)
    }

    /// They all follow `forward`, which a game may set for itself.
    pub(super) fn facing(&mut self, player: Expr, direction: &str) -> Expr {
        let forward = player.attribute(self.attribute("forward"));
        match RELATIVE_DIRECTIONS.iter().position(|&it| it == direction) {
            Some(turn @ 1..) => Expr::call(Function::Turned, [forward, Expr::number(turn as i32)]),
            _ => forward,
        }
    }

    pub(super) fn refuse_whole_board(&mut self, name: &ast::Name) {
        let error = Diagnostic::error(
            name.span,
            format!("`{}` is a whole board, not one field", name.text),
        );
        let hint = self
            .symbols
            .own_boards
            .get(&name.text)
            .map(|board| self.board_hint(board))
            .unwrap_or_default();
        self.report.add(error.hint(format!("{hint}, or `FIELD IN me.{}`", name.text)));
    }

    /// `first` is the first player's board. It is missing for what is no player.
    pub(super) fn own_field(
        &mut self,
        player: Expr,
        first: usize,
        (column, row): (&'a ast::Expr, Option<&'a ast::Expr>),
        span: Span,
    ) -> Option<Expr> {
        let [column, row] = self.coordinates(first, column, row, span)?;
        let bound = [player, column, row].map(|value| (self.new_local(), Box::new(value)));
        let [player, column, row] = bound.each_ref().map(|it| Expr::from(Op::Local(it.0)));
        self.parts += self.world.players;
        let field = (0..self.world.players).rfold(
            Expr::constant(&self.world, Value::MISSING),
            |later, seat| {
                let field = Expr::call(
                    Function::FieldAt { board: first + seat },
                    [column.clone(), row.clone()],
                );
                player.clone().equals(self.seat(seat)).choose(field, later)
            },
        );
        Some(bound.into_iter().rfold(field, |body, (local, value)| {
            Op::Let { local, value, body: Box::new(body) }.into()
        }))
    }

    /// If this is `p.board`: whether a field is on that.
    pub(super) fn is_on_own_board(&mut self, written: &'a ast::Expr, field: Expr) -> Option<Expr> {
        let ExprKind::Path { root, steps } = &written.kind else { return None };
        let (Step::Attribute(name), steps) = steps.split_last()? else { return None };
        let board = Expr::number(self.symbols.own_boards.get(&name.text)? as i32);
        let player = self.path(root, steps).unwrap_or_else(Lowerer::unknown_value);
        let [on, of] = [Builtin::OwnBoard, Builtin::FieldPlayer]
            .map(|it| field.clone().attribute(self.builtin(it)));
        Expr::all([on.equals(board), of.equals(player)])
    }

    pub(super) fn board_named(&self, expr: &ast::Expr) -> Option<usize> {
        let ExprKind::Name(name) = &expr.kind else { return None };
        match self.symbols.values.get(&name.text) {
            Some(Symbol::Board(board)) if self.local(&name.text).is_none() => Some(board),
            _ => None,
        }
    }

    pub(super) fn board_field(
        &mut self,
        board: usize,
        first: &'a ast::Expr,
        second: Option<&'a ast::Expr>,
        span: Span,
    ) -> Option<Expr> {
        Some(Expr::call(Function::FieldAt { board }, self.coordinates(board, first, second, span)?))
    }

    fn coordinates(
        &mut self,
        board: usize,
        first: &'a ast::Expr,
        second: Option<&'a ast::Expr>,
        span: Span,
    ) -> Option<[Expr; 2]> {
        let column = self.required(first, Cause::Coordinate);
        let row = match (self.world.boards[board].shape, second) {
            (Shape::Grid { .. }, Some(row)) => self.required(row, Cause::Coordinate),
            (Shape::Track { .. }, None) => Expr::number(1),
            (_, second) => {
                let message = match second {
                    None => "a field of a grid needs a column and a row",
                    Some(_) => "a field of a track has just one number",
                };
                self.report.add(Diagnostic::error(span, message).hint(self.board_hint(board)));
                return None;
            }
        };
        Some([column, row])
    }

    pub(super) fn board_hint(&self, board: usize) -> String {
        let board = &self.world.boards[board];
        let place =
            if matches!(board.shape, Shape::Grid { .. }) { "column, row" } else { "number" };
        format!("write `{}{}[{place}]`", if board.owner.is_some() { "me." } else { "" }, board.name)
    }
}
