//! Arrays as bytes that NumPy wraps without a copy, so that it need not be installed to build this.

use bytemuck::Pod;
use pyo3::prelude::*;
use pyo3::types::PyByteArray;
use ruleplay_core::Encode;
use ruleplay_env::{MAX_OBSERVATION, Spec};

use crate::errors::Error;

pub type Buffer<'py> = Bound<'py, PyByteArray>;

/// `length` zeros that `fill` has written over, and what it returned.
pub fn filled<'py, T: Pod, R>(
    py: Python<'py>,
    length: usize,
    fill: impl FnOnce(&mut [T]) -> PyResult<R>,
) -> PyResult<(Buffer<'py>, R)> {
    let mut result = None;
    let buffer = PyByteArray::new_with(py, length * size_of::<T>(), |bytes| {
        // Python aligns what it allocates, but allocates nothing for an empty one.
        let numbers = if length == 0 { &mut [] } else { bytemuck::cast_slice_mut(bytes) };
        result = Some(fill(numbers)?);
        Ok(())
    })?;
    Ok((buffer, result.expect("the buffer was filled")))
}

pub fn observation_size<G: Encode>(spec: &Spec<G>) -> PyResult<usize> {
    match spec.observation_size() {
        size @ ..=MAX_OBSERVATION => Ok(size),
        size => Err(Error::new_err(format!(
            "an observation of this game would have {size} numbers, and the limit is \
             {MAX_OBSERVATION}"
        ))),
    }
}
