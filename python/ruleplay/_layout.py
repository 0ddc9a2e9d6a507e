"""What each number of an observation means."""

from __future__ import annotations

import functools
import itertools
import json
import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from ._arguments import needing

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

SEAT = re.compile(r"\bp([1-9]\d*)\b")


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

    def __init__(self, native: str, players: int) -> None:
        self._players = players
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

    def turned(self, observation: NDArray[Any], seat: ArrayLike) -> NDArray[Any]:
        """With the seats renamed from the observer on: it is `p1`, and the next to play is `p2`.

        Boards stay as they lie. For a batch, give a seat for each row.
        """
        import numpy

        seats, turns = numpy.asarray(seat), self._turns
        if not ((seats >= 0) & (seats < self._players)).all():
            raise ValueError(f"a seat must be from 0 to {self._players - 1}")
        if seats.ndim == 0:
            return observation[..., turns[seats]]
        turned = numpy.empty_like(observation)
        for observer, turn in enumerate(turns):
            turned[seats == observer] = observation[seats == observer][..., turn]
        return turned

    @functools.cached_property
    def _turns(self) -> NDArray[numpy.intp]:
        """By observer: where each number of a turned observation comes from."""
        with needing("numpy"):
            import numpy
        step, names = numpy.arange(self.size), list(self)
        for it, next_name in zip(self.values(), self._next_seats(names), strict=True):
            other = self[names[next_name]]
            # The rules may call a variable `p1`, and that is no seat.
            is_named = it.name in ("variables", "latest", "players", "decks", "card_attributes")
            features = [
                re.sub(r"^p\d+(?![\d.])", r"_\g<0>", name) if is_named else name
                for name in it.features
            ]
            axes = [self._next_seats(axis) for axis in (features, *it.places)]
            if all(self[name].shape == it.shape for name in names if _alike(name, it.name)):
                sources = numpy.arange(other.start, other.stop).reshape(it.shape)
                step[it.start : it.stop] = sources[numpy.ix_(*axes)].ravel()
        steps = itertools.repeat(step, self._players - 1)
        turns = itertools.accumulate(steps, lambda a, b: b[a], initial=numpy.arange(self.size))
        return numpy.stack(list(turns))

    def _next_seats(self, names: Sequence[str]) -> list[int]:
        """For each name, where the next seat's is, or its own place if some seat has none."""
        places, count = {name: at for at, name in enumerate(names)}, self._players

        def moved(name: str, by: int) -> str:
            return SEAT.sub(lambda it: f"p{(int(it[1]) - 1 + by) % count + 1}", name)

        def is_of_seats(name: str) -> bool:
            # A board's sixteenth column has fields of such names too.
            is_field = SEAT.sub(r"o\1", name) in places
            is_whole = all(moved(name, by) in places for by in range(count))
            return not is_field and is_whole and moved(name, 0) == name

        return [places[moved(it, 1)] if is_of_seats(it) else at for at, it in enumerate(names)]

    def bounds(
        self, *, turned: bool = False
    ) -> tuple[NDArray[numpy.float32], NDArray[numpy.float32]]:
        """The least and the greatest that each number can be."""
        with needing("numpy"):
            import numpy
        low, high = numpy.zeros((2, self.size), numpy.float32)
        for it in self.values():
            repeated = numpy.repeat(it._bounds, math.prod(it.shape[1:]), axis=0)
            low[it.start : it.stop], high[it.start : it.stop] = repeated.T
        return (low[self._turns].min(0), high[self._turns].max(0)) if turned else (low, high)


def _alike(one: str, other: str) -> bool:
    """Whether two names differ only in their seats."""
    return SEAT.sub("p", one) == SEAT.sub("p", other)
