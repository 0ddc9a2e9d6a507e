//! Has the browser compile each function, as a module that shares this program's memory, stack and
//! table of functions. A function's address is its place in that table.

use std::cell::RefCell;

use cranelift_codegen::ir::Function;
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use js_sys::WebAssembly::{Instance, Module, Table};
use js_sys::wasm_bindgen::{self, JsCast, JsValue};
use js_sys::{Object, Reflect, Uint8Array};

use super::Linked;
use crate::wasm::{self, Translated};
use crate::{Instructions, NativeError};

thread_local! {
    /// A table cannot shrink.
    static FREE_PLACES: RefCell<Vec<u32>> = const { RefCell::new(Vec::new()) };
}

pub(crate) struct Linker {
    pub executable: Executable,
    pub listing: Option<String>,
    /// After this, addresses are null.
    pub error: Option<NativeError>,
}

/// Its places in the table.
pub(crate) struct Executable(Vec<u32>);

impl Drop for Executable {
    fn drop(&mut self) {
        FREE_PLACES.with_borrow_mut(|free| free.append(&mut self.0));
    }
}

impl Linker {
    pub fn new(_: Instructions, listing: Option<String>) -> Result<Linker, NativeError> {
        Ok(Linker { executable: Executable(Vec::new()), listing, error: None })
    }

    pub fn target(&self) -> TargetFrontendConfig {
        TargetFrontendConfig {
            default_call_conv: CallConv::Fast,
            pointer_width: target_lexicon::PointerWidth::U64,
            page_size_align_log2: 16,
        }
    }

    pub fn has_shuffles(&self) -> bool {
        true
    }

    pub fn link(&mut self, function: Function) -> Linked {
        if self.error.is_some() {
            return Linked::default();
        }
        let linked = wasm::translate(function).and_then(|Translated { module, frame }| {
            let place = load(&module).map_err(|it| NativeError::Unavailable(format!("{it:?}")))?;
            self.executable.0.push(place);
            Ok(Linked { address: place as usize, frame })
        });
        linked.map_err(|error| self.error = Some(error)).unwrap_or_default()
    }
}

fn load(module: &[u8]) -> Result<u32, JsValue> {
    let (table, own, imports) =
        (wasm_bindgen::function_table().unchecked_into::<Table>(), Object::new(), Object::new());
    let stack = Reflect::get(&wasm_bindgen::exports(), &"__stack_pointer".into())?;
    for (name, value) in [(wasm::MEMORY, &wasm_bindgen::memory()), (wasm::TABLE, &table), (wasm::STACK, &stack)] {
        Reflect::set(&own, &name.into(), value)?;
    }
    Reflect::set(&imports, &wasm::HOST.into(), &own)?;
    let instance = Instance::new(&Module::new(&Uint8Array::from(module))?, &imports)?;
    let function = Reflect::get(&instance.exports(), &wasm::FUNCTION.into())?;
    let place = FREE_PLACES.with_borrow_mut(Vec::pop).map_or_else(|| table.grow(1), Ok)?;
    table.set(place, function.unchecked_ref())?;
    Ok(place)
}
