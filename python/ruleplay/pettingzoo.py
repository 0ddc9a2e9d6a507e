"""Any game as a PettingZoo environment, in which the agents take turns or act at once."""

from __future__ import annotations

import functools
from collections.abc import Mapping
from typing import Any

from . import _native
from ._arguments import OptionValue, needing
from ._errors import Error, IllegalMove
from ._game import Game, Source, as_game
from ._observing import Form
from ._state import Rewards, State, mask_of, observation_of

with needing("pettingzoo"):
    import numpy
    from gymnasium import spaces
    from numpy.typing import NDArray
    from pettingzoo import AECEnv
    from pettingzoo import ParallelEnv as BaseParallelEnv

    from ._episodes import FRAMES_A_SECOND, RENDER_MODES, Episodes

__all__ = ["Env", "ParallelEnv", "env", "parallel_env"]


def env(
    game: Game | Source,
    *,
    rewards: Rewards | None = None,
    observations: Form = "flat",
    render_mode: str | None = None,
    cap: int = _native.DEFAULT_CAP,
    **options: OptionValue,
) -> Env:
    """A game is truncated after `cap` decisions. The other keywords are `load`'s."""
    return Env(as_game(game, **options), render_mode, cap, rewards, observations)


def parallel_env(
    game: Game | Source,
    *,
    rewards: Rewards | None = None,
    observations: Form = "flat",
    render_mode: str | None = None,
    cap: int = _native.DEFAULT_CAP,
    **options: OptionValue,
) -> ParallelEnv:
    """As `env`, for PettingZoo's parallel API."""
    return ParallelEnv(as_game(game, **options), render_mode, cap, rewards, observations)


class _Table:
    """What both APIs have. The agents are `player_0`, `player_1` and so on."""

    _more_actions = 0

    def __init__(
        self,
        game: Game,
        render_mode: str | None,
        cap: int,
        rewards: Rewards | None = None,
        observations: Form = "flat",
    ) -> None:
        self._episodes = Episodes(game, render_mode, cap, rewards, observations)
        self._generator = numpy.random.default_rng()
        self.game, self.render_mode = game, render_mode
        self.metadata: dict[str, Any] = {
            "name": game.name,
            "render_modes": RENDER_MODES,
            "render_fps": FRAMES_A_SECOND,
            "is_parallelizable": False,
        }
        self.possible_agents = [f"player_{seat}" for seat in range(game.players)]
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        actions = len(game.actions) + self._more_actions
        # Each agent has its own, since a space has a generator to sample with.
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Discrete(actions) for agent in self._seats
        }
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: spaces.Dict(
                observation=self._episodes.observation_space(),
                action_mask=spaces.Box(0, 1, (actions,), numpy.int8),
            )
            for agent in self._seats
        }

    @property
    def game_state(self) -> State:
        """A copy of the game in progress, secrets included."""
        return self._episodes.state.copy()

    @functools.cached_property
    def state_space(self) -> spaces.Box:
        low, high = (numpy.tile(it, self.game.players) for it in self.game.layout.bounds())
        return spaces.Box(low, high, dtype=numpy.float32)

    def state(self) -> NDArray[numpy.float32]:
        """The flat observations of all seats, one after the other, for a central critic."""
        state = self._episodes.state._native
        return numpy.concatenate([observation_of(state, seat) for seat in self._seats.values()])

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def render(self) -> str | NDArray[numpy.uint8] | None:
        return self._episodes.render()

    def close(self) -> None:
        """There is nothing to release."""

    def _start(self, seed: int | None) -> None:
        self._episodes.reset(seed, self._generator)
        if seed is not None:
            self._generator = numpy.random.default_rng(seed)
        self.agents = self.possible_agents.copy()

    def _require_agents(self) -> State:
        state = self._episodes.state
        if not self.agents:
            raise Error("every agent is done; `reset` starts another game")
        return state


class Env(_Table, AECEnv[str, Any, int | None]):
    """The agents take turns, and one may decide several times in a row.

    An observation has an `observation` and an `action_mask`. Rewards come when the game ends. An
    illegal action raises `IllegalMove`, and a fault in the rules raises `Fault`.
    """

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._start(seed)
        self.agent_selection = self.agents[0]
        self.infos = {agent: {} for agent in self.agents}
        self._settle()

    def step(self, action: int | None) -> None:
        if self._require_agents().is_over or self.truncations[self.agent_selection]:
            self._was_dead_step(action)
        elif action is None:
            raise ValueError(f"{self.agent_selection} is to move, so its action cannot be None")
        else:
            self._episodes.step(action)
            self._settle()

    def observe(self, agent: str) -> dict[str, Any]:
        state, seat = self._episodes.state._native, self._seats[agent]
        return {"observation": self._episodes.observe(seat), "action_mask": mask_of(state, seat)}

    def _settle(self) -> None:
        state, (terminated, truncated) = self._episodes.state, self._episodes.standing()
        self.rewards = dict(zip(self.agents, self._episodes.rewards(), strict=True))
        # There is no reward before the last step, so nothing has built up.
        self._cumulative_rewards = self.rewards.copy()
        self.terminations = dict.fromkeys(self.agents, terminated)
        self.truncations = dict.fromkeys(self.agents, truncated)
        if state.to_move is not None:
            self.agent_selection = self.agents[state.to_move]


class ParallelEnv(_Table, BaseParallelEnv[str, Any, int]):
    """All seats of a `TOGETHER` act in one step. Elsewhere one acts, and the rest wait.

    There is one more action than the game has: the last, `wait`, which is the only one of an agent
    that is not asked. Such an agent's action is not used, and may be left out.
    """

    _more_actions = 1

    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[dict[str, Any], dict[str, dict[str, Any]]]:
        self._start(seed)
        self._episodes.standing()
        return self._observations(), {agent: {} for agent in self.agents}

    def step(self, actions: Mapping[str, int]) -> tuple[Any, Any, Any, Any, Any]:
        state, chosen = self._require_agents(), {}
        for seat, position in self._asked().items():
            agent = self.agents[seat]
            if (action := actions.get(agent)) not in position.legal_actions():
                raise IllegalMove(f"{agent} is to move, and action {action} is not legal for it")
            chosen[seat] = action
        # If a seat turns out to have more to decide, those after it are asked again.
        while state.to_move in chosen and self._episodes.steps_left():
            self._episodes.step(chosen.pop(state.to_move))
            if not state._native.have_chosen():
                break
        agents, (terminated, truncated) = self.agents, self._episodes.standing()
        self.agents = [] if terminated or truncated else agents
        return (
            self._observations(),
            dict(zip(agents, self._episodes.rewards(), strict=True)),
            dict.fromkeys(agents, terminated),
            dict.fromkeys(agents, truncated),
            {agent: {} for agent in agents},
        )

    def _asked(self) -> dict[int, _native.State]:
        """Each seat that must decide now, with a position in which it is asked.

        No choice of a `TOGETHER` changes what another seat sees, so any will do for the earlier.
        """
        position, asked = self._episodes.state._native, dict[int, _native.State]()
        while (seat := position.to_move) is not None and seat not in asked:
            if not asked.keys() <= set(position.have_chosen() or ()):
                break
            asked[seat] = position
            if position.have_chosen() is None:
                break
            position = position.watched_copy()
            position.apply(position.legal_actions()[0])
        return asked

    def _observations(self) -> dict[str, Any]:
        asked, observations = self._asked(), {}
        for agent, seat in self._seats.items():
            position = asked.get(seat, self._episodes.state._native)
            mask = numpy.append(mask_of(position, seat), numpy.int8(seat not in asked))
            observations[agent] = {
                "observation": self._episodes.observe(seat, position),
                "action_mask": mask,
            }
        return observations
