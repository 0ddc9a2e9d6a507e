"""What the PettingZoo and Gymnasium environments share: spaces, seeds, the cap and rendering."""

from __future__ import annotations

from typing import Any

import numpy
from gymnasium import spaces
from numpy.typing import NDArray

from . import _native
from ._arguments import checked_cap, one_of, seed_or_fresh
from ._arrays import wrap
from ._errors import Error
from ._game import Game
from ._observing import Form, checked_form, in_form
from ._state import REFEREE, Rewards, State, observation_of

RENDER_MODES = ["ansi", "human", "rgb_array"]
FRAMES_A_SECOND = 2
FRAME_SIDE = 640


class Episodes:
    """One game after another."""

    # Environments that were pickled without these had them so.
    _rewards: Rewards = "results"
    _form: Form = "flat"
    _wasted = 0

    def __init__(
        self, game: Game, render_mode: str | None, cap: int, rewards: Rewards | None, form: Form
    ) -> None:
        self.game, self._cap = game, checked_cap(cap)
        self._render_mode = one_of("render_mode", render_mode, (None, *RENDER_MODES))
        self._rewards, self._form = game._chosen_rewards(rewards), checked_form(form)
        self._state: State | None = None
        self._wasted = 0

    def observation_space(self) -> spaces.Space[Any]:
        low, high = self.game.layout.bounds(turned=self._form != "flat")
        if self._form != "planes":
            return spaces.Box(low, high, dtype=numpy.float32)
        lows, highs = self.game.layout.split(low), self.game.layout.split(high)
        return spaces.Dict(
            {it: spaces.Box(lows[it], highs[it], dtype=numpy.float32) for it in lows}
        )

    def observe(self, seat: int, state: _native.State | None = None) -> Any:
        observation = observation_of(state or self.state._native, seat)
        return in_form(self._form, self.game.layout, observation, seat)

    def rewards(self) -> list[float]:
        return self.state.rewards_by(self._rewards)

    def steps_left(self) -> int:
        return max(0, self._cap - self.state._native.played - self._wasted)

    def standing(self) -> tuple[bool, bool]:
        """Whether the game has ended, and whether it is cut short."""
        self.state._native.check()
        self._show()
        return self.state.is_over, not self.state.is_over and self.steps_left() == 0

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
        self._state, self._wasted = self.game.start(seed), 0

    def step(self, action: int | numpy.integer[Any] | None) -> None:
        """`None` only counts a step."""
        if action is None:
            self._wasted += 1
        else:
            self.state.apply(action)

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
