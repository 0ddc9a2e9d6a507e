"""Thousands of games that step in one call."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from . import _native
from ._arguments import OptionValue, checked_cap, needing, seed_or_fresh, threads_or_all, whole
from ._arrays import wrap
from ._game import Game, Source, as_game
from ._state import State

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

MAX_SIZE = 2**20
# The index of a game that no run reaches. Its seed is that of the run after this one.
NEXT_RUN = 2**63


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """Fresh arrays, with a row for each game. Where one has just ended, the first three are of the
    game that took its place."""

    observations: NDArray[numpy.float32]
    """What the seat that is to move sees, in the order of `Game.layout`."""
    action_masks: NDArray[numpy.bool_]
    to_move: NDArray[numpy.int64]
    rewards: NDArray[numpy.float32]
    """By game and seat: 1 for a win and -1 for a loss that this step brought, else 0."""
    terminated: NDArray[numpy.bool_]
    truncated: NDArray[numpy.bool_]
    """Whether the game was cut short at the cap."""


class Batch:
    """Many games at once. One that ends, or lasts for `cap` decisions, starts afresh at once.

    `threads` share each step, with the same results; `None` is one for each core.
    The other keywords are those of `load`. It needs the extra `numpy`.
    """

    def __init__(
        self,
        game: Game | Source,
        games: int,
        *,
        seed: int | None = None,
        cap: int = _native.DEFAULT_CAP,
        threads: int | None = 1,
        **options: OptionValue,
    ) -> None:
        self.game = as_game(game, **options)
        self.size = whole("games", games, 1, MAX_SIZE)
        """How many games there are."""
        self.seed = seed_or_fresh(seed)
        """That of the games since the last `reset`."""
        self._cap, self._threads = checked_cap(cap), threads_or_all(threads)
        self._native = self._start()
        self._is_dealt = False

    def reset(self, seed: int | None = None) -> Step:
        """Starts all games afresh.

        With no `seed` they are new ones, which follow from the last seed that was given. Only a
        batch that has not been reset or stepped yet starts with the games of its own seed.
        """
        if seed is not None:
            self.seed = seed_or_fresh(seed)
        elif self._is_dealt:
            self.seed = _native.game_seed(self.seed, NEXT_RUN)
        self._native = self._start()
        return self._step(None)

    def step(self, actions: ArrayLike) -> Step:
        """Takes an action for each game. If one is illegal, no game moves."""
        with needing("numpy"):
            import numpy
        array = numpy.asarray(actions)
        if array.shape != (self.size,) or array.dtype.kind not in "iu":
            raise ValueError(
                f"the actions must be {self.size} whole numbers, not {array.dtype} {array.shape}"
            )
        return self._step(numpy.require(array, numpy.int64, ["C", "A"]))

    def sample(self) -> NDArray[numpy.int64]:
        """A random legal action for each game, drawn from the batch's seed."""
        return wrap(self._native.sample(), "int64", self.size)

    def state(self, index: int) -> State:
        """A copy of one of the games, to look at or to hand to a bot."""
        return State(self.game, self._native.state(whole("index", index, 0, self.size - 1)))

    def _start(self) -> _native.Batch:
        return _native.Batch(self.game._rules, self.size, self.seed, self._cap, self._threads)

    def _step(self, actions: NDArray[numpy.int64] | None) -> Step:
        self._is_dealt = True
        shown, (rewards, terminated, truncated) = self._native.step(actions)
        observations, masks, movers = shown
        size, game = self.size, self.game
        return Step(
            wrap(observations, "float32", size, len(observations) // (4 * size)),
            wrap(masks, "bool", size, len(masks) // size),
            wrap(movers, "int64", size),
            wrap(rewards, "float32", size, game.players),
            wrap(terminated, "bool", size),
            wrap(truncated, "bool", size),
        )
