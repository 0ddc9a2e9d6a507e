"""Thousands of games that step in one call."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Self, get_args

from . import _native
from ._arguments import (
    OptionValue,
    checked_cap,
    needing,
    one_of,
    seed_or_fresh,
    threads_or_all,
    whole,
)
from ._arrays import wrap
from ._game import Game, Source, as_game
from ._seats import Opponents
from ._state import Rewards, State

if TYPE_CHECKING:
    import numpy
    from numpy.typing import ArrayLike, NDArray

MAX_SIZE = 2**20
# The index of a game that no run reaches. Its seed is that of the run after this one.
NEXT_RUN = 2**63

Autoreset = Literal["same_step", "next_step", "never"]


@dataclass(frozen=True, slots=True, eq=False)
class Step:
    """Fresh arrays, with a row for each game. Where one has just been replaced, the first three are
    of the game that took its place."""

    observations: NDArray[numpy.float32]
    """What the seat that is to move sees, in the order of `Game.layout`."""
    action_masks: NDArray[numpy.bool_]
    to_move: NDArray[numpy.int64]
    rewards: NDArray[numpy.float32]
    """By game and seat, of a game that has ended; else 0."""
    terminated: NDArray[numpy.bool_]
    truncated: NDArray[numpy.bool_]
    """Whether the game was cut short at the cap."""
    scores: NDArray[numpy.float64]
    """By game and seat, of a game that has ended with scores; else NaN."""
    last_observations: NDArray[numpy.float32]
    """By truncated game, in order, and by seat: what it saw last."""


@dataclass(frozen=True)
class Terms:
    """The native half reads it by its attributes."""

    size: int
    cap: int
    threads: int | None
    rewards: Rewards
    autoreset: Autoreset
    is_lenient: bool = False
    """Whether an action that is masked out only wastes a step."""
    opponents: Opponents | None = None


class Batch:
    """Many games at once. One ends by its rules, or is cut short after `cap` decisions.

    `autoreset` says when the next game takes its place: in the `"same_step"`, in the `"next_step"`,
    whose action is not used, or `"never"`, so that it goes on showing its end. `threads` share each
    step, with the same results; `None` is one for each core. The other keywords are `load`'s.
    It needs the extra `numpy`, and can be copied and pickled.
    """

    def __init__(
        self,
        game: Game | Source,
        games: int,
        *,
        seed: int | None = None,
        cap: int = _native.DEFAULT_CAP,
        threads: int | None = 1,
        rewards: Rewards | None = None,
        autoreset: Autoreset = "same_step",
        **options: OptionValue,
    ) -> None:
        self.game = as_game(game, **options)
        self.size = whole("games", games, 1, MAX_SIZE)
        """How many games there are."""
        self.seed = seed_or_fresh(seed)
        """That of the games since the last `reset`."""
        self._terms = Terms(
            self.size,
            checked_cap(cap),
            threads_or_all(threads),
            self.game._chosen_rewards(rewards),
            one_of("autoreset", autoreset, get_args(Autoreset)),
        )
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
        return self.look()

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

    def look(self) -> Step:
        """The games as they stand, such as after `set`."""
        return self._step(None)

    def sample(self) -> NDArray[numpy.int64]:
        """A random legal action for each game, drawn from the batch's seed."""
        return wrap(self._native.sample(), "int64", self.size)

    def state(self, index: int) -> State:
        """A copy of one of the games, to look at or to hand to a bot."""
        return State(self.game, self._native.state(self._slot(index)))

    def set(self, index: int, state: State) -> None:
        """Puts a copy of a state in place of one of the games."""
        self._admit(state.game)
        self._native.set(self._slot(index), state._native)

    def copy_slots(
        self,
        sources: ArrayLike,
        targets: ArrayLike,
        *,
        of: Batch | None = None,
        seed: int | None = None,
    ) -> None:
        """Copies games within this batch, or `of` another. All are read before any is written.

        A copy rolls and shuffles as its original will, unless a `seed` gives each its own chance.
        """
        with needing("numpy"):
            import numpy
        source = self if of is None else of
        self._admit(source.game)
        pairs = zip(
            *(it.ravel().tolist() for it in numpy.broadcast_arrays(sources, targets)), strict=True
        )
        self._native.copy(
            None if source is self else source._native,
            [(source._slot(one), self._slot(other)) for one, other in pairs],
            None if seed is None else seed_or_fresh(seed),
        )

    def copy(self) -> Self:
        """It goes on just as this one does."""
        twin = object.__new__(type(self))
        vars(twin).update(vars(self), _native=self._start())
        twin._native.copy(self._native, [(slot, slot) for slot in range(self.size)], None)
        twin._native.progress = self._native.progress
        return twin

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def __getstate__(self) -> tuple[dict[str, Any], list[State], object]:
        plain = {name: value for name, value in vars(self).items() if name != "_native"}
        return plain, [self.state(slot) for slot in range(self.size)], self._native.progress

    def __setstate__(self, pickled: tuple[dict[str, Any], list[State], Any]) -> None:
        plain, states, progress = pickled
        vars(self).update(plain)
        self._native = self._start()
        for slot, state in enumerate(states):
            self.set(slot, state)
        self._native.progress = progress

    def _slot(self, index: int) -> int:
        return whole("index", index, 0, self.size - 1)

    def _admit(self, game: Game) -> None:
        if game != self.game:
            raise ValueError(
                f"this batch is of {self.game!r}, and that is of other rules or options"
            )

    def _start(self) -> _native.Batch:
        opponents = self._terms.opponents
        seated = opponents.seated(self.game) if opponents else None
        return _native.Batch(self.game._rules, self._terms, self.seed, seated)

    def _step(self, actions: NDArray[numpy.int64] | None) -> Step:
        self._is_dealt = True
        shown, (rewards, terminated, truncated), scores, last = self._native.step(actions)
        observations, masks, movers = shown
        size, players = self.size, self.game.players
        numbers = len(observations) // (4 * size)
        return Step(
            wrap(observations, "float32", size, numbers),
            wrap(masks, "bool", size, len(masks) // size),
            wrap(movers, "int64", size),
            wrap(rewards, "float32", size, players),
            wrap(terminated, "bool", size),
            wrap(truncated, "bool", size),
            wrap(scores, "float64", size, players),
            wrap(last, "float32", len(last) // (4 * players * numbers), players, numbers),
        )
