//! Turns Cranelift's functions into code that can be called: machine code or, in a browser, WebAssembly.

cfg_select! {
    target_family = "wasm" => {
        mod browser;
        pub(crate) use browser::{Executable, Linker};
    }
    _ => {
        mod machine;
        pub(crate) use machine::{Executable, Linker};
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Linked {
    pub address: usize,
    /// The bytes of stack that it takes.
    pub frame: u32,
}
