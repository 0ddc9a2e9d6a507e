"""What the PettingZoo and Gymnasium environments share: spaces, seeds, the cap and rendering."""

from __future__ import annotations

from typing import Any

import numpy
from gymnasium import spaces
from numpy.typing import NDArray

from ._arguments import checked_cap, seed_or_fresh
from ._arrays import wrap
from ._errors import Error
from ._game import Game
from ._state import REFEREE, State

RENDER_MODES = ["ansi", "human", "rgb_array"]
FRAMES_A_SECOND = 2
FRAME_SIDE = 640


class Episodes:
    """One game after another."""

    def __init__(self, game: Game, render_mode: str | None, cap: int) -> None:
        if render_mode not in (None, *RENDER_MODES):
            raise ValueError(f"`render_mode` must be one of {RENDER_MODES}, not {render_mode!r}")
        self.game, self._render_mode, self._cap = game, render_mode, checked_cap(cap)
        self._state: State | None = None
        self._steps = 0

    def observation_space(self) -> spaces.Space[Any]:
        return spaces.Box(*self.game.layout.bounds(), dtype=numpy.float32)

    def action_space(self) -> spaces.Discrete[Any]:
        return spaces.Discrete(len(self.game.actions))

    @property
    def state(self) -> State:
        if self._state is None:
            raise Error("the environment has no game until `reset` is called")
        return self._state

    def reset(self, seed: int | None, generator: numpy.random.Generator) -> None:
        """A seed gives the very game that `Game.start` and `--seed` do."""
        seed = int(generator.integers(2**53)) if seed is None else seed_or_fresh(seed)
        self._state, self._steps = self.game.start(seed), 0
        self._state._native.check()
        self._show()

    def step(self, action: int | numpy.integer[Any] | None) -> tuple[bool, bool]:
        """Whether the game has ended, and whether it is cut short. `None` only counts a step."""
        state = self.state._native
        if action is not None:
            state.apply(action)
            state.check()
        self._steps += 1
        self._show()
        is_over = state.to_move is None
        return is_over, not is_over and self._steps >= self._cap

    def render(self) -> str | NDArray[numpy.uint8] | None:
        """Rendering is for the experimenter, so it shows every secret."""
        match self._render_mode:
            case "ansi":
                return self.state._native.text(REFEREE)
            case "rgb_array":
                pixels = self.state._native.pixels(REFEREE, FRAME_SIDE)
                return wrap(pixels, "uint8", FRAME_SIDE, FRAME_SIDE, 3)
        self._show()
        return None

    def _show(self) -> None:
        if self._render_mode == "human":
            print(self.state._native.text(REFEREE), end="\n\n")
