"""One seat of a game as a Gymnasium environment, with bots in any others.

Importing this registers `ruleplay/Game-v0`, whose keywords are those of `env`.
"""

from __future__ import annotations

import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from . import _native
from ._arguments import OptionValue, needing, one_of, seed_or_fresh
from ._batch import Batch, Step
from ._game import Game, Source, _unpickle_game, as_game
from ._observing import Form, in_form
from ._seats import Opponents
from ._state import Rewards, State, mask_of

with needing("gymnasium"):
    import gymnasium
    import numpy
    from gymnasium.vector.utils import batch_space
    from numpy.typing import NDArray

    from ._episodes import FRAMES_A_SECOND, RENDER_MODES, Episodes

__all__ = ["Env", "VectorEnv", "env", "vector_env"]

ID = "ruleplay/Game-v0"

Packed = dict[str, Any]
"""A game as JSON, for a spec."""


def env(game: Game | Source, **keywords: Any) -> Env:
    """An `Env` with a `spec`, from which it can be made again, also by way of JSON."""
    made = Env(game, **keywords)
    made.spec = _spec(game, keywords)
    return made


def vector_env(game: Game | Source, num_envs: int, **keywords: Any) -> VectorEnv:
    """A `VectorEnv` with a `spec`."""
    made = VectorEnv(game, num_envs, **keywords)
    made.spec = _spec(game, keywords | {"num_envs": num_envs})
    return made


def _spec(game: Game | Source, keywords: dict[str, Any]) -> Any:
    named = game if isinstance(game, str) else {"packed": list(as_game(game)._packed)}
    return replace(gymnasium.spec(ID), kwargs={"game": named, **keywords})


def _opened(game: Game | Source | Packed, options: dict[str, OptionValue]) -> Game:
    return as_game(_unpickle_game(*game["packed"]) if isinstance(game, dict) else game, **options)


class Env(gymnasium.Env[Any, int]):
    """The reward comes when the game ends, and a game is truncated after `cap` decisions.

    In a game for several, `opponents` names the bots: one for all, or each in turn order from the
    learner on. The learner has `seat`, or else one that each game's seed draws. The other keywords
    are `load`'s.

    The `info` has the `action_mask` and the `seat`. Many learners ignore masks, so an action that
    is masked out takes a step and changes nothing, and `info["illegal"]` says so. A fault in the
    rules raises `Fault`.
    """

    metadata = {"render_modes": RENDER_MODES, "render_fps": FRAMES_A_SECOND}
    # An environment that was pickled without these was for one player.
    _opponents, _seat = Opponents((), 0), 0

    def __init__(
        self,
        game: Game | Source | Packed,
        *,
        opponents: str | Sequence[str] | None = None,
        seat: int | None = None,
        rewards: Rewards | None = None,
        observations: Form = "flat",
        render_mode: str | None = None,
        cap: int = _native.DEFAULT_CAP,
        **options: OptionValue,
    ) -> None:
        self.game, self.render_mode = _opened(game, options), render_mode
        self._opponents = Opponents.of(self.game, opponents, seat)
        self.game._rules.admit(list(self._opponents.names))
        self._episodes = Episodes(self.game, render_mode, cap, rewards, observations)
        self.observation_space = self._episodes.observation_space()
        self.action_space = self._episodes.action_space()

    @property
    def game_state(self) -> State:
        """A copy of the game in progress, secrets included."""
        return self._episodes.state.copy()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        self._episodes.reset(seed, self.np_random)
        self._let_bots_play()
        return self._shown(illegal=False)

    def step(self, action: int) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        action, mask = operator.index(action), self.action_masks()
        is_masked = 0 <= action < len(mask) and not mask[action]
        self._episodes.step(None if is_masked else action)
        terminated, truncated = self._let_bots_play()
        observation, info = self._shown(illegal=is_masked)
        return observation, self._episodes.rewards()[self._seat], terminated, truncated, info

    def action_masks(self) -> NDArray[numpy.bool_]:
        """The mask, under the name by which maskable learners ask for it."""
        return mask_of(self._episodes.state._native, self._seat).view(numpy.bool_)

    def render(self) -> Any:
        return self._episodes.render()

    def _let_bots_play(self) -> tuple[bool, bool]:
        if self._opponents.names:
            opponents, most = self._opponents.seated(self.game), self._episodes.steps_left()
            self._seat = self._episodes.state._native.let_reply(opponents, most)
        return self._episodes.standing()

    def _shown(self, *, illegal: bool) -> tuple[Any, dict[str, Any]]:
        mask = self.action_masks().view(numpy.int8)
        info = {"action_mask": mask, "illegal": illegal, "seat": self._seat}
        return self._episodes.observe(self._seat), info


class VectorEnv(gymnasium.vector.VectorEnv[Any, Any, Any]):
    """Many of `Env` in one `Batch`, whose `threads` also share the bots' thinking.

    A game that has ended starts afresh in the next step, as is usual in Gymnasium.
    """

    metadata = {"autoreset_mode": gymnasium.vector.AutoresetMode.NEXT_STEP, "render_modes": []}

    def __init__(
        self,
        game: Game | Source | Packed,
        num_envs: int = 1,
        *,
        opponents: str | Sequence[str] | None = None,
        seat: int | None = None,
        rewards: Rewards | None = None,
        observations: Form = "flat",
        render_mode: None = None,
        cap: int = _native.DEFAULT_CAP,
        threads: int | None = 1,
        **options: OptionValue,
    ) -> None:
        self.render_mode = one_of("render_mode", render_mode, (None,))
        self.game, self._form = _opened(game, options), observations
        one = Episodes(self.game, None, cap, rewards, observations)
        self._batch = Batch(
            self.game, num_envs, cap=cap, threads=threads, rewards=rewards, autoreset="next_step"
        )
        bots = Opponents.of(self.game, opponents, seat)
        self._batch._terms = replace(self._batch._terms, is_lenient=True, opponents=bots)
        self._last = self._batch.reset()
        self.num_envs = self._batch.size
        self.single_observation_space = one.observation_space()
        self.single_action_space = one.action_space()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        if "reset_mask" in (options or {}):
            raise ValueError("games start afresh by themselves here, so there is no `reset_mask`")
        super().reset(seed=None if seed is None else seed_or_fresh(seed))
        return self._shown(self._batch.reset(seed), numpy.zeros(self.num_envs, bool))

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, dict[str, Any]]:
        before, step, rows = self._last, self._batch.step(actions), numpy.arange(self.num_envs)
        is_used = ~(before.terminated | before.truncated)
        is_masked = ~before.action_masks[rows, numpy.where(is_used, actions, 0)]
        observations, info = self._shown(step, is_used & is_masked)
        return observations, step.rewards[rows, step.to_move], step.terminated, step.truncated, info

    def action_masks(self) -> NDArray[numpy.bool_]:
        return self._last.action_masks

    def _shown(self, step: Step, illegal: NDArray[numpy.bool_]) -> tuple[Any, dict[str, Any]]:
        self._last = step
        info = {
            "action_mask": step.action_masks.view(numpy.int8),
            "illegal": illegal,
            "seat": step.to_move,
        }
        # Gymnasium's wrappers look for which environments have each key.
        info |= {f"_{key}": numpy.ones(self.num_envs, bool) for key in info}
        return in_form(self._form, self.game.layout, step.observations, step.to_move), info


gymnasium.register(ID, entry_point=f"{__name__}:Env", vector_entry_point=f"{__name__}:VectorEnv")
