//! Looks names up and writes the rules out as a program, with every use of a `DEFINE`, an
//! `ACTION` or a card's text expanded in place.

mod action;
mod aggregates;
mod attributes;
mod boards;
mod cards;
mod control;
mod decision;
mod dice;
mod endings;
mod entries;
mod example;
mod expr;
mod functions;
mod habits;
mod holes;
mod initial;
mod inline;
mod look_ahead;
mod marks;
mod names;
mod onlookers;
mod passages;
mod picking;
mod range;
mod sets;
mod shadows;
mod together;
mod tokens;
mod triggers;
mod turn;
mod unfold;

use std::collections::{BTreeSet, HashMap, HashSet};

use ruleplay_bgl_ir::explain::grouped;
use ruleplay_bgl_ir::script::Script;
use ruleplay_bgl_ir::value::DIRECTIONS;
use ruleplay_bgl_ir::world::World;
use ruleplay_bgl_ir::{
    Action, AttributeId, Block, BlockId, Checked, Ending, Exit, Expr, InitialValue, Instruction,
    Lifetime, LocalId, LoopId, Op, PlaceId, Program, Storage, limits,
};
use ruleplay_bgl_syntax::ast::{self, Declaration, Visibility};
use ruleplay_core::{Diagnostic, Span};

pub(super) use self::unfold::drop_unsafe_preconditions;
use super::scan::Uses;
use super::shadow::{Scopes, live};
use super::stock;
use super::symbols::Symbols;
use crate::diagnostics::Diagnostics;
use crate::entries::Families;

pub(super) use shadows::Shadows;

#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub game: &'a ast::Game,
    /// The one that these rules are for.
    pub example: Option<&'a ast::Example>,
    pub families: &'a Families,
    pub uses: &'a Uses<'a>,
    pub scopes: &'a Scopes<'a>,
    /// The ranges that are to be loops, so that their passes count.
    pub metered: &'a BTreeSet<Span>,
}

pub(super) fn lower<'a>(
    Input { game, example, families, uses, scopes, metered }: Input<'a>,
    world: World,
    symbols: Symbols<'a>,
    report: &'a mut Diagnostics,
) -> (Checked, Shadows) {
    let mut lowerer = Lowerer {
        world,
        symbols,
        families,
        uses,
        scopes,
        shadows: Shadows::default(),
        report,
        program: Program::default(),
        script: Script::default(),
        passages: HashMap::new(),
        messages: HashMap::new(),
        initial_values: Vec::new(),
        attributes: HashMap::new(),
        scope: Scope::default(),
        cursor: Cursor::default(),
        inlining: Vec::new(),
        cards_under_way: Vec::new(),
        inlined: HashSet::new(),
        turn: Program::ME,
        rules: 0,
        events: Events::default(),
        parts: 0,
        starting_values: 0,
        depth: 0,
        example,
        metered,
        regions: HashMap::new(),
        expression_depth: 0,
        sets: sets::Counts::default(),
        watched: Vec::new(),
    };
    if !lowerer.report.has_given_up() {
        lowerer.game(game);
    }
    if let Some(call) = scopes.too_large {
        let message = "here the actions share too many names with those that run them";
        lowerer.report.give_up(Diagnostic::error(call, message));
    }
    lowerer.shadows.turn_start = lowerer.rules;
    let Lowerer { world, mut program, script, initial_values, symbols, mut shadows, .. } = lowerer;
    live::coalesce(&mut program, &mut shadows.all);
    let has_secrets = uses.has_secret_variables
        || world.decks.iter().any(|deck| deck.visibility != Visibility::Public);
    let player_range = game.players.fewest.value as usize..=game.players.most.value as usize;
    let options = symbols.options;
    (
        Checked { world, program, initial_values, script, player_range, options, has_secrets },
        shadows,
    )
}

struct Lowerer<'a> {
    world: World,
    symbols: Symbols<'a>,
    families: &'a Families,
    uses: &'a Uses<'a>,
    scopes: &'a Scopes<'a>,
    shadows: Shadows,
    report: &'a mut Diagnostics,
    program: Program,
    script: Script,
    /// By their span, and whether they are actions. Text that is written out twice is one passage.
    passages: HashMap<(Span, bool), usize>,
    messages: HashMap<Vec<Option<String>>, usize>,
    initial_values: Vec<InitialValue>,
    attributes: HashMap<attributes::Key<'a>, AttributeId>,
    scope: Scope<'a>,
    cursor: Cursor,
    /// The declarations being written out, outermost first.
    inlining: Vec<inline::Use<'a>>,
    /// The places in `inlining` of the cards' `ACTION`s.
    cards_under_way: Vec<usize>,
    /// The bodies that were written out, and so checked, at least once.
    inlined: HashSet<Span>,
    /// Whose turn it is. It is the current player itself where the two cannot differ.
    turn: PlaceId,
    rules: BlockId,
    events: Events,
    parts: usize,
    /// How many attributes of elements have a declared value.
    starting_values: usize,
    depth: usize,
    example: Option<&'a ast::Example>,
    metered: &'a BTreeSet<Span>,
    /// By the variable that stands for each until it is put in its place.
    regions: HashMap<PlaceId, look_ahead::Region>,
    /// How many expressions and ranges are open. No action can be written within one.
    expression_depth: usize,
    sets: sets::Counts,
    /// What has a `SEEN BY` that changes in play.
    watched: Vec<onlookers::Watched<'a>>,
}

/// What the text can see from where it stands.
#[derive(Default)]
struct Scope<'a> {
    locals: Vec<(&'a str, Bound)>,
    this: Option<Expr>,
    /// The name of a `FOR EACH`'s member, inside its `WHERE`, where it is not yet known.
    loop_name: Option<&'a str>,
    /// Inside the `WHERE` of a `SELECT` with no kind.
    original_only: bool,
    /// The passage of the innermost block of text.
    within: Option<usize>,
    innermost_loop: Option<LoopExit>,
}

/// What a local name stands for.
#[derive(Clone)]
enum Bound {
    Value(Expr),
    /// That of a `LET`.
    Variable(PlaceId),
    Set(std::rc::Rc<sets::Set>),
}

/// Where a `BREAK` goes.
#[derive(Clone, Copy)]
struct LoopExit {
    /// The block that ends in the loop's test.
    head: BlockId,
    done: BlockId,
    /// Holds the player to come back to, inside a `FOR p` inside the loop.
    player: Option<PlaceId>,
}

/// Where instructions go.
#[derive(Clone, Copy, Default)]
struct Cursor {
    block: BlockId,
    inside: Option<LoopId>,
    /// Inside `FOR p` or `FOR EVERYONE`.
    out_of_turn: bool,
    /// Where the setup block that this is in ends.
    setup_end: Option<BlockId>,
    /// The block that ends in the test of the innermost `IF`.
    guard: Option<BlockId>,
    /// How many `AFTER`s it is within.
    supposing: usize,
}

/// Counts of what was written so far. They tell what a variable has to outlast.
#[derive(Clone, Copy, Default)]
struct Events {
    decisions: usize,
    token_moves: usize,
}

impl<'a> Lowerer<'a> {
    fn game(&mut self, game: &'a ast::Game) {
        self.declare_variables(game);
        for name in DIRECTIONS {
            self.attribute(name);
        }
        self.cut_holes();
        self.world.connect_boards();
        stock::declare_decks_of_fields(&mut self.world, &self.symbols, self.report);
        let links_are_stored = DIRECTIONS.iter().any(|name| self.uses.attributes.contains(name));
        self.world.longest_ray = match links_are_stored {
            true => self.world.fields.len(),
            false => self.world.longest_side(),
        };
        stock::limit_tokens(&mut self.world, &self.symbols, self.report);
        self.initial_values(game);
        self.declare_onlookers(game);

        self.cursor.block = self.new_block();
        self.rules = self.new_block();
        self.script.turn_start = self.rules;
        self.setup_and_rules(game);
        self.expectations();
        self.check_unused(game);
        self.finish_attribute_types();
        self.finish_distances();
    }

    fn setup_and_rules(&mut self, game: &'a ast::Game) {
        for setup in &game.players.setups {
            self.player_setup(setup, game.players.most.value);
        }
        for declaration in &game.declarations {
            if let Declaration::Setup(block) = declaration {
                self.setup(block, 0, None);
            }
        }
        match self.example.and_then(|it| it.setup.as_ref()) {
            Some(block) => self.setup(block, 0, None),
            None => self.hand_turn_to(self.seat(0)),
        }
        self.jump(self.rules);
        self.enter(self.rules);
        self.program.blocks[self.rules].is_checkpoint = true;
        let opening = game.rules.span.start;
        self.count_pass(Span { start: opening, end: (opening + 1).min(game.rules.span.end) });
        self.block(&game.rules);
        self.jump(self.rules);
    }

    /// A block that nothing leads to yet. Until it gets an exit it ends the game, so that the
    /// blocks after a `WIN` or an error are whole too.
    fn new_block(&mut self) -> BlockId {
        self.program.blocks.push(Block {
            work: 0,
            instructions: Vec::new(),
            exit: Exit::End { ending: Ending::Draw, span: Span::default() },
            inside: self.cursor.inside,
            is_checkpoint: false,
            is_supposed: self.cursor.supposing > 0,
        });
        self.script.guards.push(self.cursor.guard);
        self.program.blocks.len() - 1
    }

    fn enter(&mut self, block: BlockId) {
        self.cursor.block = block;
    }

    fn enter_new_block(&mut self) -> BlockId {
        self.cursor.block = self.new_block();
        self.cursor.block
    }

    /// Goes on in a new block, for something else to lead to as well.
    fn continue_in_new_block(&mut self) -> BlockId {
        let block = self.new_block();
        self.jump(block);
        self.enter(block);
        block
    }

    fn emit(&mut self, instruction: Instruction) {
        self.program.blocks[self.cursor.block].instructions.push(instruction);
    }

    fn set(&mut self, variable: PlaceId, value: Expr) {
        self.emit(Instruction::set(variable, value));
    }

    fn perform(&mut self, action: Action, operands: Vec<Expr>, into: Option<PlaceId>, span: Span) {
        self.events.token_moves += usize::from(action.effects().writes.contains(&Storage::Tokens));
        self.emit(Instruction::Perform { action, operands, into, span });
    }

    /// Closes the block. The caller must enter another.
    fn exit(&mut self, exit: Exit) {
        self.program.blocks[self.cursor.block].exit = exit;
    }

    fn jump(&mut self, to: BlockId) {
        self.exit(Exit::Jump(to));
    }

    /// Goes on in a new block where the condition holds.
    fn unless_go(&mut self, condition: Expr, otherwise: BlockId) {
        let then = self.new_block();
        self.exit(Exit::Branch { condition, then, otherwise });
        self.enter(then);
    }

    fn count_work(&mut self) {
        self.program.blocks[self.cursor.block].work += 1;
    }

    fn count_pass(&mut self, span: Span) {
        self.count_work();
        self.emit(Instruction::CheckWork { more: 0, span });
    }

    fn new_local(&mut self) -> LocalId {
        self.program.locals += 1;
        self.program.locals - 1
    }

    fn new_variable(&mut self, name: Option<&str>, lifetime: Lifetime) -> PlaceId {
        self.program.places.add(name, None, lifetime)
    }

    /// A constant, or else a variable that holds the value from now on.
    fn kept(&mut self, value: Expr) -> Expr {
        if value.unchecked().as_constant().and_then(|it| it.as_number()).is_some() {
            return value.unchecked().clone();
        }
        let variable = self.new_variable(None, Lifetime::AcrossDecisions);
        self.set(variable, value);
        Op::Variable(variable).into()
    }

    /// Runs `inner` where a condition holds.
    fn when(&mut self, condition: Expr, inner: impl FnOnce(&mut Self)) {
        let done = self.new_block();
        self.script.joins.insert(self.cursor.block, done);
        self.unless_go(condition, done);
        inner(self);
        self.jump(done);
        self.enter(done);
    }

    /// Runs `scope` with a variable of the compiler's own, which is needed only inside it.
    fn with_variable<T>(&mut self, scope: impl FnOnce(&mut Self, PlaceId) -> T) -> T {
        let (variable, before) = (self.new_variable(None, Lifetime::Brief), self.events);
        let result = scope(self, variable);
        self.note_lifetime(variable, before);
        result
    }

    fn note_lifetime(&mut self, variable: PlaceId, since: Events) {
        let lifetime = &mut self.program.places[variable].lifetime;
        if self.events.decisions > since.decisions {
            *lifetime = Lifetime::AcrossDecisions;
        } else if self.events.token_moves > since.token_moves {
            *lifetime = Lifetime::AcrossTokenMoves.max(*lifetime);
        }
    }

    /// Runs `inner` as `levels` more parts, one inside the other, unless that passes a limit.
    fn nested<T>(
        &mut self,
        levels: usize,
        span: Span,
        inner: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        self.parts += levels;
        if self.parts > limits::PARTS || self.depth + levels > limits::DEPTH {
            self.refuse_size(span);
        }
        if self.report.has_given_up() {
            return None;
        }
        self.depth += levels;
        let result = inner(self);
        self.depth -= levels;
        result
    }

    fn refuse_size(&mut self, span: Span) {
        let problem = match self.parts > limits::PARTS {
            true => format!("the rules have more than {} parts", grouped(limits::PARTS)),
            false => format!("the rules are more than {} levels deep", grouped(limits::DEPTH)),
        };
        self.report.give_up(match self.inlining.first() {
            None => Diagnostic::error(span, format!("here {problem}")),
            Some(outermost) => Diagnostic::error(
                outermost.span,
                format!("with `{}` written out in full, {problem}", outermost.name.text),
            )
            .hint(
                "each use of a `DEFINE` or an `ACTION` counts as a copy of it: where one uses \
                 another twice, store the result in a variable instead",
            ),
        });
    }
}
