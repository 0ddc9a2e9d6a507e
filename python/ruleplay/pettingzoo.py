"""Any game as a PettingZoo environment, in which the agents take turns."""

from __future__ import annotations

from typing import Any

from . import _native
from ._arguments import OptionValue, needing
from ._errors import Error
from ._game import Game, Source, as_game
from ._state import State, mask_of, observation_of

with needing("pettingzoo"):
    import numpy
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv

    from ._episodes import FRAMES_A_SECOND, RENDER_MODES, Episodes

__all__ = ["Env", "env"]


def env(
    game: Game | Source,
    *,
    render_mode: str | None = None,
    cap: int = _native.DEFAULT_CAP,
    **options: OptionValue,
) -> Env:
    """A game is truncated after `cap` decisions. The other keywords are `load`'s."""
    return Env(as_game(game, **options), render_mode, cap)


class Env(AECEnv[str, Any, int | None]):
    """The agents are `player_0`, `player_1` and so on. One may decide several times in a row.

    An observation has an `observation` and an `action_mask`. Rewards come when the game ends: 1 for
    a win, -1 for a loss and 0 for a draw. An illegal action raises `IllegalMove`, and a fault in
    the rules raises `Fault`.
    """

    def __init__(self, game: Game, render_mode: str | None, cap: int) -> None:
        self._episodes = Episodes(game, render_mode, cap)
        self._generator = numpy.random.default_rng()
        self.game, self.render_mode = game, render_mode
        self.metadata = {
            "name": game.name,
            "render_modes": RENDER_MODES,
            "render_fps": FRAMES_A_SECOND,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        # Each agent has its own, since a space has a generator to sample with.
        self.action_spaces = {agent: self._episodes.action_space() for agent in self._seats}
        self.observation_spaces = {
            agent: spaces.Dict(
                observation=self._episodes.observation_space(),
                action_mask=spaces.Box(0, 1, (len(game.actions),), numpy.int8),
            )
            for agent in self._seats
        }

    @property
    def game_state(self) -> State:
        """A copy of the game in progress, secrets included."""
        return self._episodes.state.copy()

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._episodes.reset(seed, self._generator)
        if seed is not None:
            self._generator = numpy.random.default_rng(seed)
        self.agents = self.possible_agents.copy()
        self.agent_selection = self.agents[0]
        self.infos = {agent: {} for agent in self.agents}
        self._settle(self._episodes.state.is_over, False)

    def step(self, action: int | None) -> None:
        is_over = self._episodes.state.is_over
        if not self.agents:
            raise Error("every agent is done; `reset` starts another game")
        if is_over or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None:
            raise ValueError(f"{self.agent_selection} is to move, so its action cannot be None")
        else:
            self._settle(*self._episodes.step(action))

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        state, seat = self._episodes.state._native, self._seats[agent]
        return {"observation": observation_of(state, seat), "action_mask": mask_of(state, seat)}

    def render(self) -> str | NDArray[numpy.uint8] | None:
        return self._episodes.render()

    def close(self) -> None:
        """There is nothing to release."""

    def _settle(self, terminated: bool, truncated: bool) -> None:
        state = self._episodes.state
        self.rewards = dict(zip(self.agents, state.rewards, strict=True))
        # There is no reward before the last step, so nothing has built up.
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        if state.to_move is not None:
            self.agent_selection = self.agents[state.to_move]
