//! A program with all that it needs to run.

use std::sync::atomic::{AtomicU64, Ordering};

use ruleplay_core::{Diagnostic, Source};

use crate::layout::Layout;
use crate::limits;
use crate::program::Program;
use crate::world::World;

pub struct Module {
    pub source: Source,
    pub world: World,
    pub program: Program,
    pub layout: Layout,
    /// The attributes that nothing assigns.
    pub(crate) tables: Vec<u64>,
    /// No other module in this process has it.
    pub(crate) identity: u64,
}

impl Module {
    /// For working out expressions that read no state.
    pub fn without_state(world: World, locals: usize) -> Module {
        let program = Program { locals, ..Program::default() };
        let (source, layout) = (Source::new("", ""), Layout::new(&world, &program));
        Module { source, world, program, layout, tables: Vec::new(), identity: u64::MAX }
    }

    /// Its tables are blank until `start::load` has worked out the declared values.
    pub(crate) fn new(
        source: Source,
        world: World,
        program: Program,
    ) -> Result<Module, Diagnostic> {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let layout = Layout::new(&world, &program);
        let bytes = layout.size + layout.tables_size;
        if bytes > limits::STATE_BYTES {
            let (needed, most) = (bytes.div_ceil(1 << 20), limits::STATE_BYTES >> 20);
            let message =
                format!("one position would take {needed} MB, and the limit is {most} MB");
            return Err(
                Diagnostic::error(None, message).hint("use fewer fields, tokens or attributes")
            );
        }
        let (tables, identity) =
            (vec![0; layout.tables_size / 8], MADE.fetch_add(1, Ordering::Relaxed));
        Ok(Module { source, world, program, layout, tables, identity })
    }
}
