//! A function that compiled code calls. WebAssembly checks the signature at each call, and its
//! addresses are half a word, so the widths are taken from the function's own type.

use cranelift_codegen::ir::{AbiParam, Signature, Type};
use cranelift_codegen::isa::CallConv;

#[derive(Clone, Copy)]
pub(crate) struct Helper {
    pub address: usize,
    pub shape: Shape,
}

/// In bytes. A function that returns nothing has a result of 0.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Typed {
        parameters: &'static [usize],
        result: usize,
    },
    /// So many words to one word.
    Words(usize),
}

impl Shape {
    pub fn signature(self, convention: CallConv) -> Signature {
        let integer = |bytes: usize| Type::int_with_byte_size(bytes as u16).map(AbiParam::new);
        let (parameters, result) = match self {
            Shape::Typed { parameters, result } => (parameters.to_vec(), result),
            Shape::Words(count) => (vec![8; count], 8),
        };
        let mut signature = Signature::new(convention);
        signature.params.extend(parameters.into_iter().flat_map(integer));
        signature.returns.extend(integer(result));
        signature
    }
}

macro_rules! from_functions {
    ($(($($parameter:ident),*))*) => {$(
        impl<$($parameter,)* R> From<unsafe extern "C" fn($($parameter),*) -> R> for Helper {
            fn from(function: unsafe extern "C" fn($($parameter),*) -> R) -> Helper {
                let parameters = const { &[$(size_of::<$parameter>()),*] };
                let shape = Shape::Typed { parameters, result: size_of::<R>() };
                Helper { address: function as usize, shape }
            }
        }
    )*};
}

from_functions!((A)(A, B)(A, B, C)(A, B, C, D)(A, B, C, D, E)(A, B, C, D, E, F));

/// `helper!(runtime::list_all; _, _, _)`, with a gap for each parameter.
macro_rules! helper {
    ($function:expr; $($parameter:ty),*) => {
        $crate::helper::Helper::from($function as unsafe extern "C" fn($($parameter),*) -> _)
    };
}

pub(crate) use helper;
