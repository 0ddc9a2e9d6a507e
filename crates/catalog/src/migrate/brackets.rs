//! Arithmetic used to run from left to right: `a + b * c` becomes `(a + b) * c`.

use ruleplay_bgl_syntax::ast::{Expr, ExprKind};
use ruleplay_bgl_syntax::parse;

use super::text::Edits;
use super::tree::{Node, nodes};

pub(super) fn left_to_right(text: &str) -> String {
    let (parsed, mut edits) = (parse(text), Edits::default());
    if parsed.has_errors() {
        return text.to_owned();
    }
    for node in nodes(&parsed.game) {
        let Node::Expr(Expr { kind: ExprKind::Arithmetic { first, rest }, .. }) = node else {
            continue;
        };
        for (_, operand) in rest {
            // An operand's span takes in its brackets, so this one has none: it is a product.
            if let ExprKind::Arithmetic { first: factor, .. } = &operand.kind
                && factor.span.start == operand.span.start
            {
                edits.open(first.span.start, "(");
                edits.close(factor.span.end, ")");
            }
        }
    }
    edits.apply(text)
}
