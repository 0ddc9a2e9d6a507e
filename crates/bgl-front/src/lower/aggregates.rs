//! The queries that need all members at once.

use ruleplay_bgl_ir::fault::Cause;
use ruleplay_bgl_ir::{Aggregate, Domain, Expr, Op, Range};
use ruleplay_bgl_syntax::{Word, ast};
use ruleplay_core::Diagnostic;

use super::Lowerer;

impl<'a> Lowerer<'a> {
    pub(super) fn aggregate(
        &mut self,
        word: Word,
        (range, alias): (Range, Option<&'a ast::Name>),
        values: &'a [ast::Expr],
        arguments: &'a [ast::Expr],
    ) -> Expr {
        let (aggregate, causes): (_, &[Cause]) = match word {
            Word::NTH => (Aggregate::Nth, &[]),
            Word::DISTINCT => (Aggregate::Distinct, &[Cause::Compared]),
            Word::ALIKE => (Aggregate::Alike, &[Cause::Compared]),
            Word::RUN => (Aggregate::Run, &[Cause::Measured]),
            Word::DEADWOOD => {
                (Aggregate::Deadwood, &[Cause::Measured, Cause::Measured, Cause::Compared])
            }
            Word::SHORTEST => (Aggregate::Shortest, &[Cause::Measured]),
            _ => (Aggregate::Longest, &[Cause::Measured]),
        };
        let is_route = matches!(aggregate, Aggregate::Shortest | Aggregate::Longest);
        if is_route && !matches!(range.domain, Domain::Fields(_)) {
            let error = Diagnostic::error(
                range.span,
                format!("`{}` finds a way over fields or links", word.text()),
            );
            self.report.add(error.hint(
                "write `LINK`, `FIELD` or the name of a board; for the greatest value, write `MAX`",
            ));
        }
        let values = self.with_name(alias, Op::Local(range.candidate).into(), |me| {
            values.iter().zip(causes).map(|(value, &cause)| me.required(value, cause)).collect()
        });
        let arguments = arguments
            .iter()
            .map(|it| self.required(it, if is_route { Cause::InField } else { Cause::Computed }))
            .collect();
        Op::Aggregate { aggregate, range: Box::new(range), values, arguments }.into()
    }
}
