//! Lists the parts of a game.

use ruleplay_bgl_syntax::ast::{Action, Expr, Game};

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Action(&'a Action),
    Expr(&'a Expr),
}

/// Every action and expression, each before those within it.
pub(super) fn nodes(game: &Game) -> Vec<Node<'_>> {
    let (mut nodes, mut roots) = (Vec::new(), Vec::new());
    for block in game.blocks() {
        block.walk(&mut |action| {
            nodes.push(Node::Action(action));
            roots.extend(action.expressions());
        });
    }
    roots.extend(game.declarations.iter().filter_map(|it| it.code().1));
    roots.into_iter().for_each(|root| root.walk(&mut |expr| nodes.push(Node::Expr(expr))));
    nodes
}
