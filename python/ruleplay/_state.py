"""A game in progress: all of it for the referee, and a seat's view of it."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, SupportsIndex, cast

from . import _native
from ._arguments import seed_or_fresh, whole
from ._arrays import wrap
from ._errors import Error, IllegalMove
from ._pictures import Animation, Picture

if TYPE_CHECKING:
    import numpy
    from numpy.typing import NDArray

    from ._game import Game

Move = str | SupportsIndex
Result = Literal["win", "draw", "loss"]
Rewards = Literal["results", "scores"]
History = list[str | int | list[int]]
"""Moves, seeds of later chance, and the chosen outcomes of the move or the setup just before."""

REFEREE = (None, True)
MOST_OUTCOMES = 1_000_000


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

    def branch(self, move: Move) -> State | Chance:
        """What follows a move, with its rolls and shuffles left to you. This stays as it is."""
        return Chance.reached(self.copy(), move, ())

    def information_key(self, seat: int) -> str:
        """Equal in two games just when they have shown this seat the same, from the start.

        It is a hash, and may differ in another release or on another kind of machine.
        """
        return self._native.information_key(self._seat(seat))

    def redealt(self, seat: int, seed: int | None = None) -> State:
        """A game that looks the same to this seat, with all that it cannot see drawn afresh.

        Each is about as likely as it would be if the other seats chose at random. Later chance is
        fresh too.
        """
        twin = self._native.redealt(self._seat(seat), seed_or_fresh(seed))
        if twin is None:
            raise Error(f"no other deal was found that fits all that seat {seat} has seen")
        return State(self.game, twin)

    def view(self, seat: int | None) -> View:
        """What a seat sees now, or for `None` what a spectator does."""
        seat = None if seat is None else self._seat(seat)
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
        """By seat, as `Game.rewards` says. They are 0 until there is a result."""
        return self.rewards_by(None)

    def rewards_by(self, rewards: Rewards | None) -> list[float]:
        """`"results"` pay 1, 0 or -1. `"scores"` pay the score, negated where the lowest wins."""
        return self._native.rewards(self.game._chosen_rewards(rewards))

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

    def _seat(self, seat: int) -> int:
        return whole("seat", seat, 0, self.game.players - 1)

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


@dataclass(frozen=True, eq=False, repr=False)
class Chance:
    """A move, or the setup, that waits for a roll or one card of a shuffle. It never changes."""

    _before: State
    _move: Move | None
    _taken: tuple[int, ...]
    _event: tuple[int, int, int]

    @staticmethod
    def reached(before: State, move: Move | None, taken: tuple[int, ...]) -> State | Chance:
        """With no move, it is the setup of a game with the seed of `before`."""
        if event := before._native.next_event(move, taken):
            return Chance(before, move, taken, event)
        if move is None:
            return State(before.game, _native.State(before.game._rules, before.seed, taken))
        after = before.copy()
        after._native.apply(move, taken)
        return after

    @property
    def possible(self) -> range:
        """The totals of a roll, or the places from which a shuffle can take its next card."""
        dice, low, high = self._event
        return range(dice * low, dice * high + 1)

    def outcomes(self) -> list[tuple[int, float]]:
        """Each of those with its probability."""
        if len(self.possible) > MOST_OUTCOMES:
            raise Error(f"this event has over {MOST_OUTCOMES:,} outcomes; draw from `possible`")
        return _native.State.odds(self._event)

    def after(self, outcome: int) -> State | Chance:
        """The next event, or the state once there is none."""
        outcome = whole("outcome", outcome, self.possible[0], self.possible[-1])
        return Chance.reached(self._before, self._move, (*self._taken, outcome))

    def __repr__(self) -> str:
        return f"<Chance in {self._before.game.name!r}, {self.possible[0]} to {self.possible[-1]}>"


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
    def information_key(self) -> str:
        """See `State.information_key`."""
        return self._native.information_key(self._own_seat())

    def redealt(self, seed: int | None = None) -> State:
        """A whole game that this could be a view of, to search in. See `State.redealt`."""
        return State(self.game, self._native).redealt(self._own_seat(), seed)

    def _own_seat(self) -> int:
        if self.seat is None:
            raise ValueError(
                "only a seat has observations, keys and redeals, and this view is a spectator's"
            )
        return self.seat

    @property
    def planes(self) -> dict[str, NDArray[numpy.float32]]:
        """The observation by section, with this seat as `p1`. See `Layout.turned`."""
        return self.game.layout.split(self.game.layout.turned(self.observation, self._own_seat()))

    @property
    def observation(self) -> NDArray[numpy.float32]:
        """A seat's view as numbers, in the order of `Game.layout`."""
        return observation_of(self._native, self._own_seat())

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
def _unpickle_state(game: Game, seed: int | str, history: History) -> State:
    state, rest = _replay(game, seed, history)
    # Where a number wrapped round when the pickle was made, its rules must say so now.
    if state.status == "fault" and (rules := game._rules.migrated_for(seed, history)):
        state, rest = _replay(type(game)(rules), seed, history)
    state.apply_moves(rest)
    return state


def _replay(game: Game, seed: int | str, history: History) -> tuple[State, list[str]]:
    """Also returns the moves that a fault left unplayed."""
    outcomes = [it if isinstance(it, list) else [] for it in (*history, "")]
    state, rest = State(game, _native.State(game._rules, seed, outcomes[0])), []
    for step, its_outcomes in zip(history, outcomes[1:], strict=True):
        if isinstance(step, int):
            state._native.reseed(step)
        elif isinstance(step, str) and state.status == "fault":
            rest.append(step)
        elif isinstance(step, str):
            state._native.apply(step, its_outcomes)
    return state, rest
