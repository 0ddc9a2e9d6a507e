"""A game in progress: all of it for the referee, and a seat's view of it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, cast

from . import _native
from ._arguments import seed_or_fresh, whole
from ._arrays import wrap
from ._errors import IllegalMove
from ._pictures import Animation, Picture

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from ._game import Game

Move = str | SupportsIndex
Result = Literal["win", "draw", "loss"]

REFEREE = (None, True)


class State:
    """One game in progress, secrets included. It comes from `Game.start`, and pickles."""

    __slots__ = ("_native", "game")

    def __init__(self, game: Game, native: _native.State) -> None:
        self.game = game
        self._native = native

    @property
    def to_move(self) -> int | None:
        """The seat that must decide, or `None` once the game has ended."""
        return self._native.to_move

    @property
    def is_over(self) -> bool:
        """Whether the game has ended, in whatever way."""
        return self._native.to_move is None

    @property
    def status(self) -> Literal["playing", "over", "stuck", "fault"]:
        """A game that is stuck has results all the same. A faulty one has none."""
        return self._native.status

    def legal_moves(self) -> list[str]:
        """The names of the legal moves, in the order of `legal_actions`."""
        return self._native.legal_moves()

    def legal_actions(self) -> list[int]:
        """The legal moves as rising indices into `Game.actions`."""
        return self._native.legal_actions()

    def apply(self, move: Move) -> None:
        """Plays a move, by name or as an action, and all that follows up to the next decision."""
        self._native.apply(move)

    def apply_moves(self, moves: str | Iterable[Move]) -> None:
        """Plays several, from a list or a line as `--moves` takes it. If one is illegal, none."""
        after = self._native.copy()
        for number, move in enumerate(after.split(moves) if isinstance(moves, str) else moves, 1):
            try:
                after.apply(move)
            except IllegalMove as error:
                raise IllegalMove(f"move {number}: {error}") from None
        self._native = after

    def copy(self, seed: int | None = None) -> State:
        """A copy rolls and shuffles as the original will, unless it is given a `seed` for that."""
        copy = self._native.copy()
        if seed is not None:
            copy.reseed(seed_or_fresh(seed))
        return State(self.game, copy)

    def view(self, seat: int | None) -> View:
        """What a seat sees now, or for `None` what a spectator does."""
        if seat is not None:
            seat = whole("seat", seat, 0, self.game.players - 1)
        return View(self.game, self._native.watched_copy(), seat)

    @property
    def seed(self) -> int | str:
        """What the game started from: a number, or the key of a game that people played."""
        return self._native.seed

    @property
    def moves(self) -> list[str]:
        """The names of the moves so far."""
        return [step for step in self._native.history() if isinstance(step, str)]

    @property
    def results(self) -> list[Result] | None:
        """By seat, once the game is over or stuck."""
        return cast("list[Result] | None", self._ending()["results"])

    @property
    def rewards(self) -> list[float]:
        """By seat: 1 for a win and -1 for a loss. It is 0 for a draw, and with no result."""
        return self._native.rewards()

    @property
    def places(self) -> list[int] | None:
        """By seat, from 1, with the results."""
        return cast("list[int] | None", self._ending()["places"])

    @property
    def scores(self) -> list[int | None] | None:
        """By seat, if the ending gave scores. A player who was out by then has none."""
        return cast("list[int | None] | None", self._ending()["scores"])

    @property
    def reason(self) -> str | None:
        """Why the game ended, as a documented code."""
        return self._ending()["reason"] if self.is_over else None

    @property
    def problem(self) -> str | None:
        """Where and why a stuck or faulty game stopped, for people to read."""
        is_wrong = self.status in ("stuck", "fault")
        return "line {line}: {message}".format(**self._ending()) if is_wrong else None

    @property
    def position(self) -> Any:
        """The whole position as plain data, as in the JSON of `ruleplay run`."""
        return json.loads(self._native.position())

    def picture(self) -> Picture:
        """The position with every card face up."""
        return Picture(self._native.watched_copy(), REFEREE)

    def animation(self) -> Animation:
        """The game so far, with every card face up."""
        return Animation(self._native.gif(REFEREE))

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes a record, for `load_record` and for every command.

        Any file there but a record that this one continues raises `FileExistsError`, unless `force`
        is set.
        """
        self._native.save(path, force)

    def _ending(self) -> dict[str, Any]:
        return dict(json.loads(self._native.ending()))

    def __copy__(self) -> State:
        return self.copy()

    def __deepcopy__(self, memo: object) -> State:
        return self.copy()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_state, (self.game, self.seed, self._native.history())

    def __str__(self) -> str:
        return self._native.describe().rstrip()

    def __repr__(self) -> str:
        standing = self.status if self.is_over else f"seat {self.to_move} to move"
        return f"<State of {self.game.name!r}, {standing}>"

    def _repr_png_(self) -> bytes:
        return self.picture().png


class View:
    """All that one seat saw at one moment, and nothing else. It does not change as play goes on."""

    __slots__ = ("_native", "game", "seat")

    def __init__(self, game: Game, native: _native.State, seat: int | None) -> None:
        self.game = game
        self.seat = seat
        """`None` for a spectator."""
        self._native = native

    @property
    def to_move(self) -> int | None:
        """The seat that must decide, or `None` once the game has ended."""
        return self._native.to_move

    def legal_moves(self) -> list[str]:
        """None, unless it is this seat that must decide."""
        return self._native.legal_moves() if self.seat == self.to_move else []

    def legal_actions(self) -> list[int]:
        """The same moves, as rising indices into `Game.actions`."""
        return self._native.legal_actions() if self.seat == self.to_move else []

    @property
    def observation(self) -> NDArray[numpy.float32]:
        """A seat's view as numbers, in the order of `Game.layout`."""
        if self.seat is None:
            raise ValueError("only a seat has observations, and this view is a spectator's")
        return observation_of(self._native, self.seat)

    @property
    def action_mask(self) -> NDArray[numpy.int8]:
        """By action: 1 if it is legal for this seat."""
        return mask_of(self._native, self.seat)

    @property
    def scene(self) -> dict[str, Any]:
        """Boards, panels and the log of the last move as plain data, as the protocol has them."""
        return dict(json.loads(self._native.scene((self.seat, False))))

    def picture(self) -> Picture:
        return Picture(self._native, (self.seat, False))

    def animation(self) -> Animation:
        """The game so far, as this seat saw it."""
        return Animation(self._native.gif((self.seat, False)))

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a pickle of a view would hold the game's secrets; pickle its `scene`")

    def __str__(self) -> str:
        return self._native.text((self.seat, False))

    def __repr__(self) -> str:
        viewer = "a spectator" if self.seat is None else f"seat {self.seat}"
        return f"<View of {self.game.name!r} for {viewer}>"

    def _repr_png_(self) -> bytes:
        return self.picture().png


def observation_of(state: _native.State, seat: int) -> NDArray[numpy.float32]:
    numbers = state.observe(seat)
    return wrap(numbers, "float32", len(numbers) // 4)


def mask_of(state: _native.State, seat: int | None) -> NDArray[numpy.int8]:
    mask = state.mask()
    return wrap(mask if seat == state.to_move else bytearray(len(mask)), "int8", len(mask))


# Pickles name this function, so it must stay here.
def _unpickle_state(game: Game, seed: int | str, history: list[str | int]) -> State:
    state = game.start(seed)
    rest = _replay(state, history)
    # Where a number wrapped round when the pickle was made, its rules must say so now.
    if state.status == "fault" and (rules := game._rules.migrated_for(seed, history)):
        state = type(game)(rules).start(seed)
        rest = _replay(state, history)
    state.apply_moves(rest)
    return state


def _replay(state: State, history: list[str | int]) -> list[str]:
    """Returns the moves that a fault left unplayed."""
    rest = []
    for step in history:
        if isinstance(step, int):
            state._native.reseed(step)
        elif state.status == "fault":
            rest.append(step)
        else:
            state.apply(step)
    return rest
