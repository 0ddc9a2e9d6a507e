"""A seat that decides for many games in one call."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from ._arguments import MAX_THREADS, needing, whole
from ._arrays import wrap
from ._errors import IllegalMove
from ._game import Game
from ._observing import Form, checked_form, in_form
from ._state import View

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray


class Policy:
    """A seat from `function(observations, action_masks)`, whose arrays have a row for each game.

    It returns an action for each row, or a weight for each row and action, by which one is drawn
    from the game's seed. A row's answer must rest on that row alone. Up to `batch` games are played
    at once, and the function is never called by two threads at a time.
    """

    def __init__(
        self,
        function: Callable[[Any, NDArray[numpy.bool_]], ArrayLike],
        *,
        name: str | None = None,
        observations: Form = "flat",
        batch: int = 128,
    ) -> None:
        self.function = function
        self.__name__: str = name or getattr(function, "__name__", "policy")
        self.observations = checked_form(observations)
        self.batch = whole("batch", batch, 1, MAX_THREADS)

    def __call__(self, view: View) -> int:
        """One move, as any function in a seat gives it."""
        luck = random.Random(f"{view._native.seed} {view.information_key}").random()
        masks = view.action_mask.astype(bool)[None]
        return int(
            self._choose(view.game, view.observation[None], masks, [view._own_seat()], [luck])[0]
        )

    def __repr__(self) -> str:
        return f"Policy({self.__name__!r})"

    def _choose(
        self,
        game: Game,
        observations: NDArray[numpy.float32],
        masks: NDArray[numpy.bool_],
        seats: Sequence[int],
        luck: Sequence[float],
    ) -> NDArray[numpy.int64]:
        with needing("numpy"):
            import numpy
        shown = in_form(self.observations, game.layout, observations, seats)
        answer = numpy.asarray(self.function(shown, masks.copy()))
        if answer.shape == masks.shape:
            weights = numpy.where(masks, answer, 0).astype(numpy.float64)
            sums = weights.cumsum(1)
            if not (
                (weights >= 0).all() and (sums[:, -1] > 0).all() and numpy.isfinite(sums).all()
            ):
                raise ValueError(
                    f"{self!r} must give each row weights from 0 up, and some to a legal action"
                )
            answer = (sums <= numpy.array(luck)[:, None] * sums[:, -1:]).sum(1)
        if answer.shape != (len(masks),) or answer.dtype.kind not in "iu":
            wanted = f"{len(masks)} whole numbers or weights of the shape {masks.shape}"
            raise ValueError(f"{self!r} must return {wanted}, not {answer.dtype} {answer.shape}")
        is_legal = (masks & (numpy.arange(masks.shape[1]) == answer[:, None])).any(1)
        if not is_legal.all():
            raise IllegalMove(f"{self!r} chose action {answer[~is_legal][0]}, which was masked out")
        return numpy.ascontiguousarray(answer, numpy.int64)


@dataclass(frozen=True)
class Seated:
    """A policy at one game. The native half reads it by its attributes."""

    policy: Policy
    game: Game
    name: str

    def answer(
        self, observations: bytearray, masks: bytearray, seats: list[int], luck: list[float]
    ) -> NDArray[numpy.int64]:
        rows = wrap(observations, "float32", len(seats), self.game.layout.size)
        allowed = wrap(masks, "bool", len(seats), len(self.game.actions))
        return self.policy._choose(self.game, rows, allowed, seats, luck)
