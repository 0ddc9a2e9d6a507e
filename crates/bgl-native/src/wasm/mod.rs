//! Translates a function of Cranelift's IR into a WebAssembly module, so that a browser runs the very
//! lowering that machine code is made from. It knows the instructions that `emit` uses, and no others.

mod control;
mod locals;
mod order;
mod scalar;
mod vector;

use cranelift_codegen::Context;
use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{self, Function, Signature, Type, Value};
use cranelift_codegen::settings::{self, Configurable, Flags};
use wasm_encoder::{
    CodeSection, EntityType, ExportKind, ExportSection, FunctionSection, GlobalType, ImportSection,
    InstructionSink, MemoryType, Module, RefType, TableType, TypeSection, ValType,
};

use self::locals::{Locals, constant, held_as};
use self::order::Order;
use crate::NativeError;

/// What a module imports, and from where.
pub(crate) const HOST: &str = "host";
pub(crate) const MEMORY: &str = "memory";
pub(crate) const TABLE: &str = "table";
pub(crate) const STACK: &str = "stack";
pub(crate) const FUNCTION: &str = "run";

pub(crate) struct Translated {
    pub module: Vec<u8>,
    /// The bytes that it takes of the stack in memory.
    pub frame: u32,
}

pub(crate) fn translate(function: Function) -> Result<Translated, NativeError> {
    let context = &simplified(function)?;
    let (function, order) = (&context.func, Order::of(context));
    let (mut slots, mut frame) = (SecondaryMap::new(), 0);
    for (slot, data) in function.sized_stack_slots.iter() {
        (slots[slot], frame) = (frame, frame + data.size.next_multiple_of(16));
    }
    let locals = Locals::of(function, &order);
    let mut writer = Writer {
        function,
        order: &order,
        locals: &locals,
        slots,
        frame,
        code: Vec::new(),
        open: Vec::new(),
    };
    writer
        .body()
        .map_err(|it| NativeError::Failed(format!("`{it}` has no form in WebAssembly")))?;
    let mut body = wasm_encoder::Function::new_with_locals_types(locals.declared());
    body.raw(writer.code);
    Ok(Translated { module: module(function, &body), frame })
}

/// The browser does the rest of the optimising, but cannot know which loads a store leaves alone.
fn simplified(function: Function) -> Result<Context, NativeError> {
    let mut flags = settings::builder();
    flags.set("enable_verifier", "false").map_err(|it| NativeError::Failed(it.to_string()))?;
    let (flags, mut context) = (Flags::new(flags), Context::for_function(function));
    context.flowgraph();
    context
        .eliminate_unreachable_code(&flags)
        .and_then(|()| context.remove_constant_phis(&flags))
        .inspect(|()| context.func.dfg.resolve_all_aliases())
        .and_then(|()| context.replace_redundant_loads())
        .map_err(|error| NativeError::Failed(error.to_string()))?;
    context.func.dfg.resolve_all_aliases();
    Ok(context)
}

fn module(function: &Function, body: &wasm_encoder::Function) -> Vec<u8> {
    let mut types = TypeSection::new();
    for Signature { params, returns, .. } in
        function.dfg.signatures.values().chain([&function.signature])
    {
        let [parameters, results] =
            [params, returns].map(|all| all.iter().map(|it| held_as(it.value_type)));
        types.ty().function(parameters, results);
    }
    let memory = MemoryType {
        minimum: 0,
        maximum: None,
        memory64: false,
        shared: false,
        page_size_log2: None,
    };
    let table = TableType {
        element_type: RefType::FUNCREF,
        table64: false,
        minimum: 0,
        maximum: None,
        shared: false,
    };
    let stack = GlobalType { val_type: ValType::I32, mutable: true, shared: false };
    let mut imports = ImportSection::new();
    imports.import(HOST, MEMORY, memory).import(HOST, TABLE, table).import(
        HOST,
        STACK,
        EntityType::Global(stack),
    );
    let mut module = Module::new();
    module
        .section(&types)
        .section(&imports)
        .section(FunctionSection::new().function(types.len() - 1))
        .section(ExportSection::new().export(FUNCTION, ExportKind::Func, 0))
        .section(CodeSection::new().function(body));
    module.finish()
}

/// The error is an instruction that is not known.
type Written = Result<(), ir::Opcode>;

struct Writer<'a> {
    function: &'a Function,
    order: &'a Order,
    locals: &'a Locals,
    /// Where each lies in the frame.
    slots: SecondaryMap<ir::StackSlot, u32>,
    frame: u32,
    code: Vec<u8>,
    /// The labels that a branch can go to, from the outermost.
    open: Vec<control::Label>,
}

impl Writer<'_> {
    fn sink(&mut self) -> InstructionSink<'_> {
        InstructionSink::new(&mut self.code)
    }

    fn ty(&self, value: Value) -> Type {
        self.function.dfg.value_type(value)
    }

    /// Puts a value on the stack of operands.
    fn get(&mut self, value: Value) -> InstructionSink<'_> {
        match (constant(self.function, value), held_as(self.ty(value))) {
            (Some(bits), ValType::I32) => _ = self.sink().i32_const(bits as i32),
            (Some(bits), _) => _ = self.sink().i64_const(bits),
            (None, _) => {
                let local = self.locals.of[value];
                self.sink().local_get(local);
            }
        }
        self.sink()
    }

    fn set(&mut self, value: Value) {
        let local = self.locals.of[value];
        self.sink().local_set(local);
    }
}
