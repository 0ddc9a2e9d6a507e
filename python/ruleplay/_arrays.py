"""NumPy, which is imported only once an array is wanted."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ._arguments import needing

if TYPE_CHECKING:
    from numpy.typing import NDArray


@functools.cache
def _ndarray() -> Callable[..., NDArray[Any]]:
    with needing("numpy"):
        import numpy
    return numpy.ndarray


def wrap(buffer: bytearray, dtype: str, *shape: int) -> NDArray[Any]:
    """An array that owns these bytes."""
    return _ndarray()(shape, dtype, buffer)
