//! Cuts a program into functions. Compiling one takes more than linear time, and its frame grows
//! with it, so only a game of the usual size is a single function.
//!
//! A larger one is cut into runs of blocks, which return the block to go on in. What is too large
//! within a block (its instructions, a decision's arms, the parts of a condition) goes into
//! functions that the run calls.

use std::cell::RefCell;
use std::mem::offset_of;
use std::ops::Range;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, Function, InstBuilder, UserFuncName};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use ruleplay_bgl_ir::{BlockId, Exit, Mode};
use ruleplay_bgl_optimise::Optimised;

use super::memory::Tables;
use super::{Emitter, Pinned, Val};
use crate::Instructions;
use crate::helper::{Helper, Shape};
use crate::linker::{Linked, Linker};
use crate::runtime::Call;
use crate::spot::Spot;

/// How code is made. The sizes of functions are in instructions.
#[derive(Clone, Copy)]
pub struct Tuning {
    /// The most of a game that is one function.
    pub whole: usize,
    /// With this many, one of several functions takes on no more. It may grow to twice that.
    pub part: usize,
    /// Without them, every action, function and built-in calls the interpreter's routine.
    pub has_fast_forms: bool,
}

impl Tuning {
    /// A function with a few long blocks, as of conditions on sets, compiles in nearly linear time.
    pub(crate) fn fitting(optimised: &Optimised) -> Tuning {
        let whole = if optimised.order.len() <= 500 { 150_000 } else { 30_000 };
        Tuning { whole, part: 2_000, has_fast_forms: true }
    }
}

/// What a function returns when the game waits or is over. Anything else is the next block.
pub(crate) const STOPPED: u64 = u64::MAX;

pub(crate) struct Machine {
    /// By block.
    pub entrances: Vec<Entrance>,
    /// The most bytes of stack that the functions take at once.
    pub stack: u32,
    /// The words in which it keeps groups.
    pub remembered: usize,
    _pinned: Pinned,
}

/// A function, and what to tell it to start in a block.
#[derive(Clone, Copy)]
pub(crate) struct Entrance {
    pub address: usize,
    pub index: u64,
}

/// What all functions of a game are made with.
#[derive(Clone, Copy)]
pub(super) struct Setting<'a> {
    pub optimised: &'a Optimised<'a>,
    pub instructions: Instructions,
    pub linker: &'a RefCell<Linker>,
    pub tuning: Tuning,
    pub is_split: bool,
    pub mode: Mode,
    pub tells_of_tests: bool,
    pub spot: Option<&'a Spot>,
}

pub(crate) fn machine<'a>(
    optimised: &'a Optimised<'a>,
    mode: Mode,
    instructions: Instructions,
    tuning: Tuning,
    spot: Option<&'a Spot>,
    linker: &'a RefCell<Linker>,
) -> Machine {
    let has_secrets = optimised.known.rules.program.places.iter().any(|(_, it)| it.is_secret());
    let tells_of_tests = mode == Mode::Watched && has_secrets;
    let setting = |is_split| Setting {
        optimised,
        instructions,
        linker,
        tuning,
        is_split,
        mode,
        tells_of_tests,
        spot,
    };
    let graph = Graph::new(optimised);
    let machine = runs(setting(false), &graph).or_else(|| runs(setting(true), &graph));
    machine.expect("only a single function can be too large")
}

/// Each of these is by block. A place is an index into the order of the blocks.
struct Graph {
    places: Vec<usize>,
    /// Whether a state can stand there.
    is_entry: Vec<bool>,
    /// The first and the last place that leads to it.
    sources: Vec<Option<(usize, usize)>>,
}

impl Graph {
    fn new(Optimised { known, blocks, order, .. }: &Optimised) -> Graph {
        let mut graph = Graph {
            places: vec![usize::MAX; blocks.len()],
            is_entry: vec![false; blocks.len()],
            sources: vec![None; blocks.len()],
        };
        for (place, &block) in order.iter().enumerate() {
            graph.places[block] = place;
            graph.is_entry[block] |= place == 0;
            if let Exit::Decide(decision) = &blocks[block].exit {
                let entries = decision.arms.iter().map(|arm| arm.then);
                entries.chain([block, decision.timeout]).for_each(|to| graph.is_entry[to] = true);
            }
            for (to, _) in blocks[block].exit.edges(&known.program) {
                graph.sources[to].get_or_insert((place, place)).1 = place;
            }
        }
        graph
    }

    fn is_entered_from_outside(&self, block: BlockId, run: &Range<usize>) -> bool {
        let is_outside = |(first, last)| !run.contains(&first) || !run.contains(&last);
        self.is_entry[block] || self.sources[block].is_some_and(is_outside)
    }
}

fn runs(setting: Setting, graph: &Graph) -> Option<Machine> {
    let Optimised { blocks, order, .. } = setting.optimised;
    let (mut tables, mut entrances, mut stack) = (Tables::default(), Vec::new(), 0);
    let mut start = 0;
    while start < order.len() || entrances.is_empty() {
        let write = |me: &mut Emitter, from: &[ir::Value]| me.run(graph, start, from[0]);
        let (Linked { address, frame }, end) = function(setting, &mut tables, 1, write)?;
        // An index that a function does not know makes it return at once.
        entrances.resize(blocks.len(), Entrance { address, index: u64::MAX });
        for (index, &block) in (0..).zip(&order[start..end]) {
            entrances[block] = Entrance { address, index };
        }
        (start, stack) = (end, stack.max(frame));
    }
    Some(Machine { entrances, stack, remembered: tables.remembered, _pinned: tables.pinned })
}

/// Compiles a function of the memory, the call, and so many more words, unless `write` gives up.
/// The frame includes those of the functions that it calls.
fn function<T>(
    setting: Setting,
    tables: &mut Tables,
    parameters: usize,
    write: impl FnOnce(&mut Emitter, &[ir::Value]) -> Option<T>,
) -> Option<(Linked, T)> {
    let target = setting.linker.borrow().target();
    let signature = Shape::Words(2 + parameters).signature(target.default_call_conv);
    let mut function = Function::with_name_signature(UserFuncName::default(), signature);
    let mut context = FunctionBuilderContext::new();
    let mut builder = FunctionBuilder::new(&mut function, &mut context);
    let entry = builder.create_block();
    builder.append_block_params_for_function_params(entry);
    builder.switch_to_block(entry);
    let given = builder.block_params(entry).to_vec();

    let mut emitter = Emitter::new(setting, builder, std::mem::take(tables), given[0], given[1]);
    emitter.counts = emitter.address_from_call(offset_of!(Call, counts));
    emitter.load_work();
    let result = write(&mut emitter, &given[2..])?;
    let Emitter { mut builder, tables: grown, called_frame, .. } = emitter;
    *tables = grown;
    builder.seal_all_blocks();
    builder.finalize(target);
    let linked = setting.linker.borrow_mut().link(function);
    Some((Linked { frame: linked.frame.saturating_add(called_frame), ..linked }, result))
}

/// Writes one of several things. It may jump to the block, which leaves out the rest.
pub(super) type Write<'w> = &'w dyn Fn(&mut Emitter, usize, ir::Block);

impl Emitter<'_> {
    fn size(&self) -> usize {
        self.builder.func.dfg.num_insts()
    }

    /// The block of this function that leads to one of the program.
    pub fn target(&mut self, block: BlockId) -> ir::Block {
        *self.blocks.entry(block).or_insert_with(|| self.builder.create_block())
    }

    /// Writes the blocks from a place on, and returns the place after the last.
    fn run(&mut self, graph: &Graph, start: usize, from: ir::Value) -> Option<usize> {
        let Optimised { blocks, order, .. } = self.setting.optimised;
        let choices = self.address_from_call(offset_of!(Call, choices));
        let choices = self.load_foreign(choices);
        let moves_left = self.load_from_call(offset_of!(Call, moves_left));
        self.builder.def_var(self.choices, choices);
        self.builder.def_var(self.moves_left, moves_left);
        self.note_chosen_fields();
        let dispatch = self.new_block();
        self.jump(dispatch);

        let Setting { tuning, is_split, .. } = self.setting;
        let most = if is_split { tuning.part } else { tuning.whole };
        let mut run = start..start;
        while run.end < order.len() && self.size() <= most {
            self.block(order[run.end], &blocks[order[run.end]]);
            run.end += 1;
        }
        if !is_split && self.size() > most {
            return None;
        }

        self.builder.switch_to_block(dispatch);
        let entries = order[run.clone()].iter().map(|&block| {
            if graph.is_entered_from_outside(block, &run) {
                self.blocks[&block]
            } else {
                self.leave
            }
        });
        self.switch(from, &entries.collect::<Vec<_>>(), self.leave);
        for (block, stub) in std::mem::take(&mut self.blocks) {
            if !run.contains(&graph.places[block]) {
                self.builder.switch_to_block(stub);
                let block = self.word(block as u64);
                self.go_on_in(block);
            }
        }
        if let Some(onward) = self.onward {
            self.builder.switch_to_block(onward);
            self.store_work();
            self.end_run(self.builder.block_params(onward)[0]);
        }
        self.builder.switch_to_block(self.leave);
        let stopped = self.word(STOPPED);
        self.end_run(stopped);
        Some(run.end)
    }

    /// Has the caller go on in a block, whichever function it is in.
    pub fn go_on_in(&mut self, block: ir::Value) {
        let onward = *self.onward.get_or_insert_with(|| self.builder.create_block());
        self.jump_with(onward, &[block]);
    }

    fn end_run(&mut self, next: ir::Value) {
        let (choices, moves_left) =
            (self.builder.use_var(self.choices), self.builder.use_var(self.moves_left));
        let address = self.address_from_call(offset_of!(Call, choices));
        self.store_foreign(address, 0, choices);
        self.store_foreign(self.call, offset_of!(Call, moves_left), moves_left);
        self.builder.ins().return_(&[next]);
    }

    fn load_work(&mut self) {
        let work = self.load_from_call(offset_of!(Call, work));
        self.builder.def_var(self.work, work);
    }

    fn store_work(&mut self) {
        let work = self.builder.use_var(self.work);
        self.store_foreign(self.call, offset_of!(Call, work), work);
    }

    /// Writes things that run one after the other and never leave out the rest.
    pub fn all_in_turn(&mut self, count: usize, write: &dyn Fn(&mut Emitter, usize)) {
        self.in_turn(0..count, self.leave, &|me, at, _| write(me, at));
    }

    /// Writes things that run one after the other: here while there is room, and then in functions
    /// of their own.
    pub fn in_turn(&mut self, mut things: Range<usize>, exit: ir::Block, write: Write) {
        let Setting { tuning, is_split, .. } = self.setting;
        let most = if is_split { 2 * tuning.part } else { tuning.whole };
        while !things.is_empty() {
            if self.size() <= most {
                write(self, things.start, exit);
                things.start += 1;
            } else if is_split {
                things.start = self.outline(things.clone(), exit, write);
            } else {
                // This function is going to be given up.
                return;
            }
        }
    }

    /// Calls a new function that has the first few things, and returns the first that it has not.
    /// The function returns whether to go to `exit`, or [`STOPPED`].
    fn outline(&mut self, things: Range<usize>, exit: ir::Block, write: Write) -> usize {
        let locals: Vec<_> = self.locals.iter().map(|(&local, &value)| (local, value)).collect();
        let (current, done, is_stacked, depth) =
            (self.current, self.done, self.is_stacked, self.depth);
        let body = |me: &mut Emitter, given: &[ir::Value]| {
            (me.current, me.done, me.is_stacked, me.depth) = (current, done, is_stacked, depth);
            me.locals =
                locals.iter().zip(given).map(|(it, &bits)| (it.0, Val::Boxed(bits))).collect();
            let (exit, mut next) = (me.new_block(), things.start);
            while next < things.end && me.size() <= me.setting.tuning.part {
                write(me, next, exit);
                next += 1;
            }
            me.store_work();
            for (block, answer) in [(None, 0), (Some(exit), 1), (Some(me.leave), STOPPED)] {
                block.into_iter().for_each(|block| me.builder.switch_to_block(block));
                let answer = me.word(answer);
                me.builder.ins().return_(&[answer]);
            }
            Some(next)
        };
        let (called, next) =
            function(self.setting, &mut self.tables, locals.len(), body).expect("it goes through");
        self.called_frame = self.called_frame.max(called.frame);

        let mut arguments = vec![self.memory, self.call];
        arguments.extend(locals.into_iter().map(|(_, value)| self.boxed(value)));
        self.store_work();
        let answer = self.call_function(
            Helper { address: called.address, shape: Shape::Words(arguments.len()) },
            &arguments,
        );
        self.load_work();
        let goes_on = self.test(answer, IntCC::NotEqual, STOPPED as i64);
        self.unless_go(goes_on, self.leave);
        let goes_on = self.is_zero(answer);
        self.unless_go(goes_on, exit);
        next
    }
}
