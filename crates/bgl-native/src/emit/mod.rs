//! Translates an optimised program into one Cranelift function.

mod arithmetic;
mod attribute;
mod block;
mod builder;
mod cards;
mod chance;
mod condition;
mod decision;
mod flood;
mod loops;
mod memory;
mod query;
mod range;
mod set;
mod table;
mod tokens;
mod value;

use std::any::Any;
use std::collections::HashMap;
use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, Function, InstBuilder, Signature, UserFuncName};
use cranelift_codegen::isa::TargetIsa;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};
use ruleplay_bgl::Rules;
use ruleplay_bgl::ir::{BlockId, Exit, LocalId, SetId};
use ruleplay_bgl::layout::header;
use ruleplay_bgl::optimise::{Known, Optimised, Prechecks, Sets};
use ruleplay_bgl::state::Phase;

use self::value::Val;
use crate::Instructions;
use crate::runtime::Call;

/// The tables and arguments whose addresses are in the code.
pub(crate) type Pinned = Vec<Box<dyn Any + Send + Sync>>;

/// A set, a word at a time.
type Words = Vec<ir::Value>;

pub(crate) fn function(
    optimised: &Optimised,
    isa: &dyn TargetIsa,
    instructions: Instructions,
) -> (Function, Pinned) {
    let mut signature = Signature::new(isa.default_call_conv());
    signature.params = vec![AbiParam::new(I64); 3];
    let mut function = Function::with_name_signature(UserFuncName::default(), signature);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);

    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let [memory, call, from] = builder.block_params(entry).try_into().expect("it has three");
    let [choices, moves_left, work] = [(); 3].map(|()| builder.declare_var(I64));
    let mut emitter = Emitter {
        blocks: optimised.order.iter().map(|&block| (block, builder.create_block())).collect(),
        leave: builder.create_block(),
        builder,
        rules: optimised.known.rules,
        known: &optimised.known,
        sets: &optimised.sets,
        prechecks: &optimised.prechecks,
        instructions,
        memory,
        call,
        choices,
        moves_left,
        work,
        current: 0,
        registers: HashMap::new(),
        locals: HashMap::new(),
        computed: set::Computed::default(),
        is_stacked: None,
        depth: 0,
        tables: memory::Tables::default(),
        signatures: HashMap::new(),
        slots: Vec::new(),
        remembered: 0,
        pieces: HashMap::new(),
    };
    emitter.enter(optimised, from);
    for &block in &optimised.order {
        emitter.block(block, &optimised.blocks[block]);
    }
    emitter.leave();
    let Emitter { mut builder, tables, .. } = emitter;
    builder.seal_all_blocks();
    builder.finalize(isa.frontend_config());
    (function, tables.pinned)
}

struct Emitter<'a> {
    builder: FunctionBuilder<'a>,
    rules: &'a Rules,
    known: &'a Known<'a>,
    sets: &'a Sets,
    prechecks: &'a Prechecks,
    instructions: Instructions,

    /// The address of the state's memory, and of the [`Call`].
    memory: ir::Value,
    call: ir::Value,
    /// The state of the random seats' generator.
    choices: Variable,
    moves_left: Variable,
    /// What was done since the last decision.
    work: Variable,

    blocks: HashMap<BlockId, ir::Block>,
    leave: ir::Block,
    current: BlockId,
    /// The variables that never have to be in memory.
    registers: HashMap<usize, Variable>,
    locals: HashMap<LocalId, Val>,
    computed: set::Computed,
    /// Whether any token is buried, where the code has already branched on that.
    is_stacked: Option<bool>,
    /// How many loops within an expression are open.
    depth: usize,

    tables: memory::Tables,
    signatures: HashMap<usize, ir::SigRef>,
    /// Room for three sets, by depth.
    slots: Vec<ir::StackSlot>,
    /// The words given out so far to floods that are remembered.
    remembered: usize,
    /// Where among those words the pieces of the groups within each set lie.
    pieces: HashMap<SetId, usize>,
}

impl Emitter<'_> {
    /// Goes to the block that the caller asks for. Only those where a state can stand are entries.
    fn enter(&mut self, optimised: &Optimised, from: ir::Value) {
        let choices = self.load_from_call(offset_of!(Call, choices));
        let choices = self.load_foreign(choices);
        let moves_left = self.load_from_call(offset_of!(Call, moves_left));
        let work = self.load_count(header::WORK, None);
        self.builder.def_var(self.choices, choices);
        self.builder.def_var(self.moves_left, moves_left);
        self.builder.def_var(self.work, work);

        let mut entries: Vec<BlockId> = optimised.order.iter().take(1).copied().collect();
        for &block in &optimised.order {
            if let Exit::Decide(decision) = &optimised.blocks[block].exit {
                entries.extend(
                    decision.arms.iter().map(|arm| arm.then).chain([block, decision.timeout]),
                );
            }
        }
        let mut targets = vec![self.leave; optimised.blocks.len()];
        entries.into_iter().for_each(|entry| targets[entry] = self.blocks[&entry]);
        self.switch(from, &targets, self.leave);
    }

    fn leave(&mut self) {
        self.builder.switch_to_block(self.leave);
        let (choices, moves_left) =
            (self.builder.use_var(self.choices), self.builder.use_var(self.moves_left));
        let address = self.load_from_call(offset_of!(Call, choices));
        self.store_foreign(address, 0, choices);
        self.store_foreign(self.call, offset_of!(Call, moves_left), moves_left);
        self.builder.ins().return_(&[]);
    }

    /// Notes why and where the game stops, and returns to the caller.
    fn stop(&mut self, phase: Phase) {
        self.store_constant(header::PHASE, phase as u64);
        self.store_constant(header::BLOCK, self.current as u64);
        self.jump(self.leave);
    }

    fn set_size(&self, set: SetId) -> usize {
        self.sets.size(set)
    }
}
