//! What a spectator may be unable to know at a decision: all that a secret, an unseen card or a
//! hidden draw can reach, through values or through which branch runs.

use std::collections::{HashMap, HashSet};

use super::feeds::Feeds;
use super::nesting::{self, Nesting};
use super::{Site, Store, each_read, writes};
use crate::Rules;
use crate::ir::{
    Access, BlockId, Builtin, Domain, Exit, Expr, Instruction, Offer, Op, Program, Range,
};
use crate::kinds::Kinds;
use crate::sight::Audience;
use crate::value::Class;

#[derive(Default)]
pub(in crate::sight) struct Taint {
    /// The `SECRET`s are among them, and the attributes of cards are not unless play sets them.
    pub stores: HashSet<Store>,
    pub tests: HashSet<BlockId>,
    has_unseen_cards: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Hidden,
    Value(Store),
    Test(BlockId),
}

impl Taint {
    pub(super) fn new(rules: &Rules, feeds: &Feeds, lexical: &Nesting, nesting: &Nesting) -> Taint {
        let mut decks = 0..rules.world.decks.len();
        let has_unseen_cards = decks.any(|it| rules.audience_of_deck(it) != Audience::Everyone);
        let mut taint = Taint { has_unseen_cards, ..Taint::default() };
        let mut graph = Graph { rules, feeds, taint: &taint, edges: HashMap::new() };
        graph.sources();
        for block in rules.program.reachable(0) {
            let mut guards = nesting.guards_round(block);
            let guard = guards.find(|&guard| !nesting::is_public_side(rules, guard));
            graph.block(block, guard.map(|guard| Node::Test(guard.test)));
            // What follows the outer test is skipped too.
            if let Some(outer) = lexical.guard(block).filter(|_| lexical.may_end_turn(block)) {
                graph.link(Node::Test(block), Node::Test(outer.test));
            }
        }
        let (mut edges, mut waiting) = (graph.edges, vec![Node::Hidden]);
        while let Some(node) = waiting.pop() {
            match node {
                Node::Hidden => {}
                Node::Value(store) if is_published(rules, store) => continue,
                Node::Value(store) => _ = taint.stores.insert(store),
                Node::Test(block) => _ = taint.tests.insert(block),
            }
            waiting.extend(edges.remove(&node).into_iter().flatten());
        }
        taint
    }

    pub fn reaches(&self, rules: &Rules, expr: &Expr) -> bool {
        let mut is_reached = self.reads_face(rules, expr);
        each_read(&rules.program, expr, &mut |store| is_reached |= self.stores.contains(&store));
        is_reached
    }

    fn reads_face(&self, rules: &Rules, expr: &Expr) -> bool {
        let is_on_face = |expr: &Expr| match &expr.op {
            Op::Attribute { of, attribute } => {
                let access = rules.program.access(*attribute, Class::Card);
                of.ty.may_be(Kinds::CARD)
                    && access.is_some_and(|it| it != Access::Builtin(Builtin::CardDeck))
            }
            Op::Query { range, .. } => self.picks_by_face(range),
            _ => false,
        };
        self.has_unseen_cards && expr.contains(&is_on_face)
    }

    fn picks_by_face(&self, range: &Range) -> bool {
        self.has_unseen_cards && matches!(range.domain, Domain::Cards(Some(_)))
    }
}

/// A declared variable shows no more of a card than the viewer sees anyway.
fn is_published(rules: &Rules, store: Store) -> bool {
    store != Store::Variable(Program::ME) && !store.may_hold_card(rules) && store.is_public(rules)
}

struct Graph<'a> {
    rules: &'a Rules,
    feeds: &'a Feeds,
    taint: &'a Taint,
    edges: HashMap<Node, HashSet<Node>>,
}

impl Graph<'_> {
    fn link(&mut self, from: impl Into<Option<Node>>, to: Node) {
        from.into().into_iter().for_each(|from| _ = self.edges.entry(from).or_default().insert(to));
    }

    fn link_reads(&mut self, expr: &Expr, to: Node) {
        self.link(self.taint.reads_face(self.rules, expr).then_some(Node::Hidden), to);
        each_read(&self.rules.program, expr, &mut |store| self.link(Node::Value(store), to));
    }

    fn sources(&mut self) {
        for store in Store::all(self.rules) {
            let holds_unseen = self.taint.has_unseen_cards && store.may_hold_card(self.rules);
            let is_hidden = holds_unseen || store.is_secret(self.rules);
            self.link(is_hidden.then_some(Node::Hidden), Node::Value(store));
        }
    }

    fn block(&mut self, id: BlockId, guard: Option<Node>) {
        let program = &self.rules.program;
        for (at, instruction) in program.blocks[id].instructions.iter().enumerate() {
            if let Instruction::Gather { into, range } = instruction {
                let by_face = self.taint.picks_by_face(range).then_some(Node::Hidden);
                self.link(by_face, Node::Value(Store::Loop(*into)));
            }
            if let Instruction::Set { variable: Program::ME, value } = instruction {
                // Everyone sees whose turn it is, but not always whom `FOR p` acts for.
                if matches!(value.op, Op::Require { .. }) {
                    self.link_reads(value, Node::Value(Store::Variable(Program::ME)));
                }
                continue;
            }
            let is_drawn = self.feeds.sites.contains_key(&Site::Roll(id, at));
            for store in writes(program, instruction) {
                self.link(is_drawn.then_some(Node::Hidden), Node::Value(store));
                instruction.each_expr(&mut |expr| self.link_reads(expr, Node::Value(store)));
                self.link(guard, Node::Value(store));
            }
        }
        let test = Node::Test(id);
        self.link(guard, test);
        match &program.blocks[id].exit {
            Exit::Branch { condition, .. } => self.link_reads(condition, test),
            Exit::Next { of, .. } => {
                self.link(Node::Value(Store::Loop(*of)), test);
                self.link(test, Node::Value(Store::Variable(program.loops[*of].member)));
            }
            Exit::Decide(decision) => {
                let is_drawn = self.feeds.sites.contains_key(&Site::Choice(id));
                let drawn = is_drawn.then_some(Node::Hidden);
                self.link(drawn.filter(|_| decision.arms.len() > 1), test);
                for arm in &decision.arms {
                    if let Offer::Members { into, .. } = arm.offer {
                        self.link(drawn, Node::Value(Store::Variable(into)));
                        self.link(test, Node::Value(Store::Variable(into)));
                    }
                }
            }
            Exit::Jump(_) | Exit::End { .. } | Exit::Fault { .. } => {}
        }
    }
}
