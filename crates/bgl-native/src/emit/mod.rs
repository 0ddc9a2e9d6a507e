//! Translates an optimised program into Cranelift functions.

mod action;
mod aggregate;
mod arithmetic;
mod attribute;
mod block;
mod builder;
mod bulk;
mod cards;
mod cells;
mod chance;
mod chosen;
mod components;
mod condition;
mod count;
mod decision;
mod flood;
mod function;
mod keys;
mod look_ahead;
mod loops;
mod memo;
mod memory;
mod offered_cards;
mod offset;
mod query;
mod range;
mod set;
mod static_values;
mod table;
mod timing;
mod tokens;
mod value;
mod watch;

use std::any::Any;
use std::collections::{BTreeMap, HashMap};

use cranelift_codegen::ir;
use cranelift_codegen::ir::types::I64;
use cranelift_frontend::{FunctionBuilder, Variable};
use ruleplay_bgl_ir::layout::header;
use ruleplay_bgl_ir::state::Phase;
use ruleplay_bgl_ir::{BlockId, LocalId, Rules, SetId};
use ruleplay_bgl_optimise::{Known, Sets};
use ruleplay_core::Span;

use self::function::Setting;
use self::value::Val;
use crate::Instructions;
use crate::helper::Shape;

pub use self::function::Tuning;
pub(crate) use self::function::{Entrance, Machine, STOPPED, machine};

const MOST_BLOCKS_OF_SMALL_GAME: usize = 40;

/// The tables and arguments whose addresses are in the code.
pub(crate) type Pinned = Vec<Box<dyn Any + Send + Sync>>;

/// A set, a word at a time.
type Words = Vec<ir::Value>;

/// Writes one function.
struct Emitter<'a> {
    builder: FunctionBuilder<'a>,
    setting: Setting<'a>,
    rules: &'a Rules,
    known: &'a Known<'a>,
    sets: &'a Sets,
    instructions: Instructions,

    /// The address of the state's memory, and of the [`Call`].
    memory: ir::Value,
    call: ir::Value,
    /// The address of the coverage's words, in counted code.
    counts: ir::Value,
    /// The state of the random seats' generator.
    choices: Variable,
    moves_left: Variable,
    /// What was done since the last decision.
    work: Variable,

    blocks: BTreeMap<BlockId, ir::Block>,
    /// Where the function returns when the game stops, and when it goes on in another.
    leave: ir::Block,
    onward: Option<ir::Block>,
    current: BlockId,
    /// How many of its instructions come before the one under way.
    done: usize,
    /// The variables that never have to be in memory.
    registers: HashMap<usize, Variable>,
    chosen: chosen::Chosen,
    locals: BTreeMap<LocalId, Val>,
    computed: memo::Computed,
    kept: memo::Kept,
    look_ahead: look_ahead::Open,
    /// The text that timed code last said it was in.
    spot: Span,
    /// Whether any token is buried, where the code has already branched on that.
    is_stacked: Option<bool>,
    /// Whether the code being written seldom runs.
    is_rare: bool,
    /// How many loops within an expression are open.
    depth: usize,

    tables: memory::Tables,
    /// By the offset that an array or a run of planes starts at.
    regions: HashMap<usize, u32>,
    signatures: HashMap<Shape, ir::SigRef>,
    /// Room for a few sets, by depth.
    slots: Vec<ir::StackSlot>,
    /// The largest frame of a function that this one calls.
    called_frame: u32,
}

impl<'a> Emitter<'a> {
    fn new(
        setting: Setting<'a>,
        mut builder: FunctionBuilder<'a>,
        tables: memory::Tables,
        memory: ir::Value,
        call: ir::Value,
    ) -> Emitter<'a> {
        let [choices, moves_left, work] = [(); 3].map(|()| builder.declare_var(I64));
        Emitter {
            leave: builder.create_block(),
            builder,
            setting,
            rules: setting.optimised.known.rules,
            known: &setting.optimised.known,
            sets: &setting.optimised.sets,
            instructions: setting.instructions,
            memory,
            call,
            counts: call,
            choices,
            moves_left,
            work,
            blocks: BTreeMap::new(),
            onward: None,
            current: 0,
            done: 0,
            registers: HashMap::new(),
            chosen: chosen::Chosen::default(),
            locals: BTreeMap::new(),
            computed: memo::Computed::default(),
            kept: memo::Kept::default(),
            look_ahead: look_ahead::Open::default(),
            spot: Span::default(),
            is_stacked: None,
            is_rare: false,
            depth: 0,
            tables,
            regions: HashMap::new(),
            signatures: HashMap::new(),
            slots: Vec::new(),
            called_frame: 0,
        }
    }

    /// Notes why and where the game stops, and returns to the caller.
    fn stop(&mut self, phase: Phase) {
        self.store_constant(header::PHASE, phase as u64);
        self.store_constant(header::BLOCK, self.current as u64);
        self.jump(self.unwinding().unwrap_or(self.leave));
    }

    /// Whether its moves are so short that each waits for the one before, and registers are to spare.
    fn is_small_game(&self) -> bool {
        !self.setting.is_split && self.setting.optimised.order.len() <= MOST_BLOCKS_OF_SMALL_GAME
    }

    fn is_supposing(&self) -> bool {
        self.rules.program.blocks[self.current].is_supposed
    }

    fn set_size(&self, set: SetId) -> usize {
        self.sets.size(set)
    }
}
