//! What a spectator may be unable to know at a decision: all that a secret, an unseen card or a
//! hidden draw can reach, through values or through which branch runs.

use foldhash::{HashMap, HashSet};
use ruleplay_bgl_ir::audience::Audience;
use ruleplay_bgl_ir::{BlockId, Exit, Expr, Offer, Op, Program, Rules, Storage};

use super::feeds::{Feeds, Site};
use super::nesting::{self, Nesting};
use super::storage::{is_public, is_secret, may_hold_card};

#[derive(Default)]
pub(in crate::sight) struct Taint {
    /// The `SECRET`s are among them, and the attributes of cards are not unless play sets them.
    pub storages: HashSet<Storage>,
    pub tests: HashSet<BlockId>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Node {
    Hidden,
    Value(Storage),
    Test(BlockId),
    /// All that any `AFTER` or `REPEATS` reads, declared variables that it sets notwithstanding.
    Supposed,
}

impl Taint {
    pub(super) fn new(rules: &Rules, feeds: &Feeds, lexical: &Nesting, nesting: &Nesting) -> Taint {
        let (mut taint, mut graph) =
            (Taint::default(), Graph { rules, feeds, edges: HashMap::default() });
        graph.sources();
        for block in rules.program.reachable(0) {
            let mut guards = nesting.guards_round(block);
            let guard = guards.find(|&guard| !nesting::is_public_side(rules, guard));
            graph.block(block, guard.map(|guard| Node::Test(guard.test)));
            // What follows the outer test is skipped too.
            if let Some(outer) =
                lexical.guard(block).filter(|_| !lexical.exits_under(block).is_empty())
            {
                graph.link(Node::Test(block), Node::Test(outer.test));
            }
        }
        let (mut edges, mut waiting) = (graph.edges, vec![Node::Hidden]);
        while let Some(node) = waiting.pop() {
            match node {
                Node::Hidden | Node::Supposed => {}
                Node::Value(storage) if is_published(rules, storage) => continue,
                Node::Value(storage) => _ = taint.storages.insert(storage),
                Node::Test(block) => _ = taint.tests.insert(block),
            }
            waiting.extend(edges.remove(&node).into_iter().flatten());
        }
        taint
    }

    pub fn reaches(&self, rules: &Rules, expr: &Expr) -> bool {
        expr.reads(&rules.program, |storage| self.storages.contains(&storage))
    }
}

/// A declared variable shows no more of a card than the viewer sees anyway.
fn is_published(rules: &Rules, storage: Storage) -> bool {
    storage != Storage::Place(Program::ME)
        && !may_hold_card(rules, storage)
        && is_public(rules, storage)
}

struct Graph<'a> {
    rules: &'a Rules,
    feeds: &'a Feeds,
    edges: HashMap<Node, HashSet<Node>>,
}

impl Graph<'_> {
    fn link(&mut self, from: impl Into<Option<Node>>, to: Node) {
        from.into().into_iter().for_each(|from| _ = self.edges.entry(from).or_default().insert(to));
    }

    fn sources(&mut self) {
        let (rules, mut decks) = (self.rules, 0..self.rules.world.decks.len());
        let has_unseen_cards = decks.any(|it| rules.steady_audience(it) != Audience::EVERYONE);
        for storage in rules.program.storages() {
            let shows_cards = storage == Storage::Faces || may_hold_card(rules, storage);
            let is_hidden = (has_unseen_cards && shows_cards) || is_secret(rules, storage);
            self.link(is_hidden.then_some(Node::Hidden), Node::Value(storage));
        }
        for &result in &rules.script.foreseen {
            self.link(Node::Supposed, Node::Value(Storage::Place(result)));
        }
        let remembers_secrets = rules.layout.remembers()
            && (has_unseen_cards || rules.program.places.iter().any(|(_, it)| it.is_secret()));
        self.link(remembers_secrets.then_some(Node::Hidden), Node::Supposed);
    }

    fn block(&mut self, id: BlockId, guard: Option<Node>) {
        let (program, block) = (&self.rules.program, &self.rules.program.blocks[id]);
        if block.is_supposed {
            block.each_expr(&mut |expr| {
                expr.each_read(program, &mut |read| self.link(Node::Value(read), Node::Supposed))
            });
        }
        for (at, instruction) in block.instructions.iter().enumerate() {
            // Everyone sees whose turn it is, but not always whom `FOR p` acts for.
            let mover = instruction.as_set().filter(|it| it.0 == Program::ME);
            if mover.is_some_and(|(_, player)| !matches!(player.op, Op::Require { .. })) {
                continue;
            }
            let is_drawn = self.feeds.sites.contains_key(&Site::Roll(id, at));
            for written in instruction.writes(program).into_iter().map(Node::Value) {
                self.link(is_drawn.then_some(Node::Hidden), written);
                instruction.each_read(program, &mut |read| self.link(Node::Value(read), written));
                self.link(guard.filter(|_| mover.is_none()), written);
            }
        }
        let test = Node::Test(id);
        self.link(guard, test);
        match &block.exit {
            Exit::Branch { condition, .. } => {
                condition.each_read(program, &mut |read| self.link(Node::Value(read), test))
            }
            Exit::Next { of, .. } => {
                self.link(Node::Value(Storage::Loop(*of)), test);
                self.link(test, Node::Value(Storage::Place(program.loops[*of].member)));
            }
            Exit::Decide(decision) => {
                let is_drawn = self.feeds.sites.contains_key(&Site::Choice(id));
                let drawn = is_drawn.then_some(Node::Hidden);
                self.link(drawn.filter(|_| decision.arms.len() > 1), test);
                for arm in &decision.arms {
                    if let Offer::Members { into, .. } = arm.offer {
                        self.link(drawn, Node::Value(Storage::Place(into)));
                        self.link(test, Node::Value(Storage::Place(into)));
                    }
                }
            }
            Exit::Jump(_) | Exit::End { .. } | Exit::Fault { .. } => {}
        }
    }
}
