"""A game of one player as a Gymnasium environment.

Importing this registers `ruleplay/Game-v0`, whose keywords are those of `env`.
"""

from __future__ import annotations

import operator
from dataclasses import replace
from typing import Any

from . import _native
from ._arguments import OptionValue, needing
from ._errors import Error
from ._game import Game, Source, as_game
from ._state import State, mask_of, observation_of

with needing("gymnasium"):
    import gymnasium
    import numpy
    from numpy.typing import NDArray

    from ._episodes import FRAMES_A_SECOND, RENDER_MODES, Episodes

__all__ = ["Env", "env"]

ID = "ruleplay/Game-v0"

Observation = NDArray[numpy.float32]


def env(
    game: Game | Source,
    *,
    render_mode: str | None = None,
    cap: int = _native.DEFAULT_CAP,
    **options: OptionValue,
) -> Env:
    """A game is truncated after `cap` steps. The other keywords are `load`'s."""
    made = Env(game, render_mode=render_mode, cap=cap, **options)
    keywords = {"game": made.game, "render_mode": render_mode, "cap": cap}
    made.spec = replace(gymnasium.spec(ID), kwargs=keywords)
    return made


class Env(gymnasium.Env[Observation, int]):
    """The reward comes when the game ends: 1 for a win, -1 for a loss and 0 for a draw.

    The `info` has the `action_mask`. Many learners ignore masks, so an action that is masked out
    takes a step and changes nothing, and `info["illegal"]` says so. A fault in the rules raises
    `Fault`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_A_SECOND}

    def __init__(
        self,
        game: Game | Source,
        *,
        render_mode: str | None = None,
        cap: int = _native.DEFAULT_CAP,
        **options: OptionValue,
    ) -> None:
        self.game, self.render_mode = as_game(game, **options), render_mode
        if self.game.players != 1:
            raise Error(
                f"`{self.game.name}` has {self.game.players} players, and Gymnasium is for one; "
                "`ruleplay.pettingzoo.env` takes any game"
            )
        self._episodes = Episodes(self.game, render_mode, cap)
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()

    @property
    def game_state(self) -> State:
        """A copy of the game in progress, secrets included."""
        return self._episodes.state.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.reset(seed, self.np_random)
        return self._shown(illegal=False)

    def step(self, action: int) -> tuple[Observation, float, bool, bool, dict[str, Any]]:
        state, action = self._episodes.state, operator.index(action)
        is_masked = 0 <= action < len(self.game.actions) and action not in state.legal_actions()
        terminated, truncated = self._episodes.step(None if is_masked else action)
        observation, info = self._shown(illegal=is_masked)
        return observation, state.rewards[0], terminated, truncated, info

    def action_masks(self) -> NDArray[numpy.bool_]:
        """The mask, under the name by which maskable learners ask for it."""
        return mask_of(self._episodes.state._native, 0).view(numpy.bool_)

    def render(self) -> Any:
        return self._episodes.render()

    def _shown(self, *, illegal: bool) -> tuple[Observation, dict[str, Any]]:
        state = self._episodes.state._native
        return observation_of(state, 0), {"action_mask": mask_of(state, 0), "illegal": illegal}


gymnasium.register(ID, entry_point=f"{__name__}:Env")
