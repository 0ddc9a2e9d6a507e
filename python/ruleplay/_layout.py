"""What each number of an observation means."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._arguments import needing

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray


@dataclass(frozen=True)
class Section:
    """A block of an observation: each feature at each place, the last axis changing fastest."""

    name: str
    start: int
    features: tuple[str, ...]
    places: tuple[tuple[str, ...], ...] = field(repr=False)
    """The names along each further axis, such as rows and columns."""
    _bounds: tuple[tuple[float, float], ...] = field(repr=False)

    @property
    def shape(self) -> tuple[int, ...]:
        return (len(self.features), *map(len, self.places))

    @property
    def stop(self) -> int:
        return self.start + math.prod(self.shape)


class Layout(Mapping[str, Section]):
    """The sections of a game's observations by name, in their order."""

    def __init__(self, native: str) -> None:
        self._sections: dict[str, Section] = {}
        self.size = 0
        """How many numbers an observation has."""
        for name, features, places in json.loads(native):
            names = tuple(feature[0] for feature in features)
            bounds = tuple((low, high) for _, low, high in features)
            self._sections[name] = Section(name, self.size, names, (*map(tuple, places),), bounds)
            self.size = self._sections[name].stop

    def __getitem__(self, name: str) -> Section:
        return self._sections[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._sections)

    def __len__(self) -> int:
        return len(self._sections)

    def __repr__(self) -> str:
        return f"Layout({', '.join(f'{it.name}={it.shape}' for it in self.values())})"

    def split(self, observation: NDArray[Any]) -> dict[str, NDArray[Any]]:
        """Each section in its own shape, with no copy. The leading axes of a batch are kept."""
        *batch, size = observation.shape
        if size != self.size:
            raise ValueError(f"an observation of this game has {self.size} numbers, not {size}")
        return {
            name: observation[..., it.start : it.stop].reshape(*batch, *it.shape)
            for name, it in self.items()
        }

    def bounds(self) -> tuple[NDArray[numpy.float32], NDArray[numpy.float32]]:
        """The least and the greatest that each number can be."""
        with needing("numpy"):
            import numpy
        low, high = numpy.zeros((2, self.size), numpy.float32)
        for it in self.values():
            repeated = numpy.repeat(it._bounds, math.prod(it.shape[1:]), axis=0)
            low[it.start : it.stop], high[it.start : it.stop] = repeated.T
        return low, high
