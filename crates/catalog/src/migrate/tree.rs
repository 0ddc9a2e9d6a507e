//! Visits every action and expression of a game, each before those within it.

use ruleplay_bgl_syntax::ast::{
    Action, ActionKind, Block, Declaration, Expr, ExprKind, Game, Offer, Query, Range, Shape,
    Source, SourceKind, Step,
};

#[derive(Clone, Copy)]
pub(super) enum Node<'a> {
    Action(&'a Action),
    Expr(&'a Expr),
}

pub(super) fn nodes(game: &Game) -> Vec<Node<'_>> {
    let mut walk = Walk(Vec::new());
    walk.blocks(game.players.setups.iter().map(|setup| &setup.block));
    for declaration in &game.declarations {
        match declaration {
            Declaration::Setup(block) => walk.blocks([block]),
            Declaration::Action(action) => walk.blocks([&action.body]),
            Declaration::Define(define) => walk.exprs([&define.body]),
            Declaration::Card(card) => {
                walk.blocks(&card.action);
                walk.exprs(&card.condition);
            }
            Declaration::Board(board) => {
                if let Shape::Grid { filter, .. } = &board.shape {
                    walk.exprs(filter);
                }
            }
            _ => {}
        }
    }
    walk.blocks([&game.rules]);
    walk.0
}

struct Walk<'a>(Vec<Node<'a>>);

impl<'a> Walk<'a> {
    fn blocks(&mut self, blocks: impl IntoIterator<Item = &'a Block>) {
        blocks.into_iter().flat_map(|block| &block.actions).for_each(|it| self.action(it));
    }

    fn exprs(&mut self, exprs: impl IntoIterator<Item = &'a Expr>) {
        exprs.into_iter().for_each(|expr| self.expr(expr));
    }

    fn action(&mut self, action: &'a Action) {
        use ActionKind::*;
        self.0.push(Node::Action(action));
        match &action.kind {
            Assign { target, value, .. } => self.exprs(target.element.iter().chain([value])),
            Spawn { target, field, .. } => {
                self.exprs(target.iter().flat_map(|it| &it.element).chain([field]));
            }
            Destroy(it) | Shuffle(it) | Resolve(it) | NextTurn(it) | Winners(it) => self.expr(it),
            MoveToken { token: a, field: b } | MoveCard { card: a, deck: b } => self.exprs([a, b]),
            Deal { count, from, to } => self.exprs(count.iter().chain([from, to])),
            Roll { low, high, target, .. } => {
                self.exprs([low, high].into_iter().chain(&target.element));
            }
            Reveal { subject, to } => self.exprs([subject].into_iter().chain(to)),
            Decide { arms, when_none, otherwise } => {
                for arm in arms {
                    match &arm.offer {
                        Offer::Label { condition, .. } => self.exprs(condition),
                        Offer::Select(select) => {
                            self.exprs(&select.target.element);
                            self.narrowing(&select.source, &select.filter);
                        }
                    }
                    self.blocks([&arm.body]);
                }
                self.blocks(when_none.iter().chain(otherwise));
            }
            If { branches, otherwise } => {
                for (condition, block) in branches {
                    self.expr(condition);
                    self.blocks([block]);
                }
                self.blocks(otherwise);
            }
            While { condition: it, body }
            | Repeat { count: it, body }
            | ForPlayer { player: it, body } => {
                self.expr(it);
                self.blocks([body]);
            }
            ForEach { range: Range { source, filter, .. }, body } => {
                self.narrowing(source, filter);
                self.blocks([body]);
            }
            ForEveryone(body) => self.blocks([body]),
            Do { arguments: all, .. } | Rank { keys: all, .. } => self.exprs(all),
            // A message of version 1 holds only dotted names.
            Say { .. } | EndTurn | Win | Lose | EndGame => {}
        }
    }

    fn narrowing(&mut self, source: &'a Option<Source>, filter: &'a Option<Expr>) {
        match source.as_ref().map(|source| &source.kind) {
            None => {}
            Some(SourceKind::Element(it) | SourceKind::Around(it)) => self.expr(it),
            Some(SourceKind::Numbers(a, b) | SourceKind::Group { from: a, condition: b }) => {
                self.exprs([a, b]);
            }
            Some(SourceKind::Ray { from, direction, condition }) => {
                self.exprs([from, direction].into_iter().chain(condition));
            }
        }
        self.exprs(filter);
    }

    fn expr(&mut self, expr: &'a Expr) {
        use ExprKind::*;
        self.0.push(Node::Expr(expr));
        match &expr.kind {
            Int(_) | Name(_) | Error => {}
            Call { arguments: all, .. } | And(all) | Or(all) => self.exprs(all),
            Path { root, steps } => {
                self.expr(root);
                for step in steps {
                    if let Step::Index { first, second, .. } = step {
                        self.exprs([first].into_iter().chain(second));
                    }
                }
            }
            Negate(it) | Not(it) | Playable(it) => self.expr(it),
            Arithmetic { first, rest } => {
                self.exprs([&**first].into_iter().chain(rest.iter().map(|it| &it.1)));
            }
            Compare { left: a, right: b, .. } | Line { through: a, condition: b } => {
                self.exprs([&**a, b]);
            }
            Conditional { condition, then, otherwise } => {
                self.exprs([&**condition, then, otherwise]);
            }
            ExprKind::Query { query, range } => {
                if let self::Query::Sum(it) | self::Query::Min(it) | self::Query::Max(it) = query {
                    self.expr(it);
                }
                self.narrowing(&range.source, &range.filter);
            }
        }
    }
}
