"""The solvers."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from ._arguments import threads_or_all, whole
from ._game import Game, Source, as_game
from ._state import Result, State


@dataclass(frozen=True, kw_only=True)
class Solution:
    status: Literal["solved", "unsolvable", "unknown"]
    moves: list[str] | None
    """A puzzle's or a team's solution, or one best move in a duel."""
    value: Result | None
    """In a duel or a co-operative game, the mover's result under best play."""
    optimal: bool
    """Whether it is solved, and nothing shorter or better exists."""
    states: int
    stopped: Literal["time", "memory", "depth"] | None
    """Why the answer is unknown."""
    together: bool = False
    """Whether the answer is about a win that all of several players share."""


def solve(
    game: State | Game | Source,
    *,
    time: float | None = None,
    memory: int | None = None,
    threads: int | None = None,
    goal: Literal["win", "loss"] = "win",
    require: str | Iterable[str] = (),
    forbid: str | Iterable[str] = (),
) -> Solution:
    """The shortest win of a puzzle or a team, or the exact value of a duel, from any position.

    `time` is in seconds and `memory` in bytes. `require` and `forbid` are Baba rules, such as
    "rock is win", that must and must not stand at the end. If the search meets a fault in the
    rules, it raises `Fault`.
    """
    if goal not in ("win", "loss"):
        raise ValueError(f'`goal` must be "win" or "loss", not {goal!r}')
    if time is not None and not time > 0:
        raise ValueError(f"`time` must be a number of seconds above 0, not {time!r}")
    state = game.copy() if isinstance(game, State) else as_game(game).start(0)
    question = {
        "seeks_loss": goal == "loss",
        "require": [require] if isinstance(require, str) else list(require),
        "forbid": [forbid] if isinstance(forbid, str) else list(forbid),
        "seconds": time,
        "memory": None if memory is None else whole("memory", memory, 10**6, 2**62),
        "threads": threads_or_all(threads),
    }
    return Solution(**json.loads(state._native.solve(question)))
