"""Any game as an OpenSpiel game, with chance nodes, information states and redeals.

Importing this registers it, so `pyspiel.load_game("ruleplay(game=hearts)")` works too.
"""

from __future__ import annotations

import base64
import functools
import hashlib
import json
import zlib
from collections.abc import Callable, Iterator
from typing import Any

from . import _native
from ._arguments import OptionValue, checked_cap, needing
from ._errors import Error
from ._game import Game as OurGame
from ._game import Source, _unpickle_game, as_game
from ._seats import Bot, play
from ._state import Chance, Rewards, observation_of
from ._state import State as OurState

with needing("openspiel"):
    import numpy
    import pyspiel
    from open_spiel.python.policy import Policy as BasePolicy

__all__ = ["Game", "Policy", "State", "load"]

NAME = "ruleplay"
PARAMETERS = {
    "game": "kuhn-poker",
    "packed": "",
    "rewards": "",
    "cap": _native.DEFAULT_CAP,
    "general_sum": False,
}
MOST_OUTCOMES = 32_768
"""Of one chance event. A shuffle of the most cards that a game can have needs so many."""
LARGEST_SCORE = 2.0**31
KEY_BITS = 32
SAMPLED_GAMES = 200

Type = pyspiel.GameType
Node = OurState | Chance


def load(
    game: OurGame | Source,
    *,
    rewards: Rewards | None = None,
    cap: int = _native.DEFAULT_CAP,
    general_sum: bool = False,
    **options: OptionValue,
) -> Game:
    """A game ends with no rewards after `cap` decisions. The other keywords are `load`'s.

    Whether it is zero-sum, or pays all alike, is judged from random games. A game that then ends
    otherwise raises `Error`; `general_sum` claims neither.
    """
    ours = as_game(game, **options)
    # Its text goes into the game's string, so that `pyspiel` can make it again anywhere.
    packed = base64.b32encode(zlib.compress(json.dumps(ours._packed).encode())).decode().rstrip("=")
    chosen = {"packed": packed, "rewards": ours._chosen_rewards(rewards), "cap": checked_cap(cap)}
    return Game({"game": "packed", "general_sum": general_sum, **chosen})


@functools.lru_cache(maxsize=32)
def _opened(name: str, packed: str) -> OurGame:
    if not packed:
        return as_game(name)
    text = zlib.decompress(base64.b32decode(packed + "=" * (-len(packed) % 8)))
    return _unpickle_game(*json.loads(text))


@functools.lru_cache(maxsize=32)
def _utility(game: OurGame, rewards: Rewards, cap: int) -> Any:
    games = (play(game, seed=seed, cap=cap) for seed in range(SAMPLED_GAMES))
    endings = [it.rewards_by(rewards) for it in games if it.status == "over"]
    kinds = (Type.Utility.ZERO_SUM, Type.Utility.IDENTICAL) if game.players > 1 and endings else ()
    return next(
        (it for it in kinds if all(_fits(it, end) for end in endings)), Type.Utility.GENERAL_SUM
    )


def _fits(utility: Any, returns: list[float]) -> bool:
    if utility == Type.Utility.ZERO_SUM:
        return sum(returns) == 0
    return utility == Type.Utility.GENERAL_SUM or len(set(returns)) == 1


def _type(game: OurGame | None, utility: Any) -> Any:
    """With no game, what is registered for all."""
    has_chance, has_secrets = (game.has_chance, game.has_secrets) if game else (True, True)
    return Type(
        short_name=NAME,
        long_name=game.name if game else "Ruleplay",
        dynamics=Type.Dynamics.SEQUENTIAL,
        chance_mode=Type.ChanceMode.EXPLICIT_STOCHASTIC
        if has_chance
        else Type.ChanceMode.DETERMINISTIC,
        information=Type.Information.IMPERFECT_INFORMATION
        if has_secrets
        else Type.Information.PERFECT_INFORMATION,
        utility=utility,
        reward_model=Type.RewardModel.TERMINAL,
        max_num_players=game.players if game else 64,
        min_num_players=game.players if game else 1,
        provides_information_state_string=True,
        provides_information_state_tensor=has_secrets,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=PARAMETERS,
    )


class Game(pyspiel.Game):
    """`ours` is the `ruleplay.Game`, whose actions these are."""

    def __init__(self, params: dict[str, Any] | None = None) -> None:
        chosen: dict[str, Any] = PARAMETERS | (params or {})
        self.ours = ours = _opened(chosen["game"], chosen["packed"])
        self.rewards, self.cap = ours._chosen_rewards(chosen["rewards"] or None), chosen["cap"]
        is_general = chosen["general_sum"]
        self.utility = (
            Type.Utility.GENERAL_SUM if is_general else _utility(ours, self.rewards, self.cap)
        )
        largest = LARGEST_SCORE if self.rewards == "scores" else 1.0
        info = pyspiel.GameInfo(
            num_distinct_actions=len(ours.actions),
            max_chance_outcomes=MOST_OUTCOMES if ours.has_chance else 0,
            num_players=ours.players,
            min_utility=-largest,
            max_utility=largest,
            utility_sum=0.0 if self.utility == Type.Utility.ZERO_SUM else None,
            max_game_length=self.cap,
        )
        super().__init__(_type(ours, self.utility), info, params or {})
        self._root = _Shared(ours.branch(0))

    def __reduce__(self) -> tuple[Any, ...]:
        return Game, (self.get_parameters(),)

    def new_initial_state(self) -> State:
        return State(self)

    def max_chance_nodes_in_history(self) -> int:
        return 2**30

    def make_py_observer(self, iig_obs_type: Any = None, params: object = None) -> _Observer | None:
        if params:
            raise ValueError(f"an observer takes no parameters, and was given {params}")
        # Only a seat's own view is known, not its public and private parts.
        if iig_obs_type and not (
            iig_obs_type.public_info
            and iig_obs_type.private_info == pyspiel.PrivateInfoType.SINGLE_PLAYER
        ):
            return None
        return _Observer(self.ours, recalls=bool(iig_obs_type and iig_obs_type.perfect_recall))


class _Shared:
    """A node, which never changes, so OpenSpiel's copies of a state can share it."""

    def __init__(self, node: Node) -> None:
        self.node = node

    def __deepcopy__(self, memo: object) -> _Shared:
        return self


class State(pyspiel.State):
    """A chance action is the place of an outcome among those that are possible."""

    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self._shared = game._root
        self._cap, self._rewards, self._utility = game.cap, game.rewards, int(game.utility)

    @property
    def ours(self) -> Node:
        """A copy of the `ruleplay.State`, or the `ruleplay.Chance`."""
        node = self._shared.node
        return node if isinstance(node, Chance) else node.copy()

    def current_player(self) -> int:
        node = self._shared.node
        if isinstance(node, Chance):
            return int(pyspiel.PlayerId.CHANCE)
        mover = node.to_move
        return (
            int(pyspiel.PlayerId.TERMINAL)
            if mover is None or node._native.played >= self._cap
            else mover
        )

    def is_terminal(self) -> bool:
        return bool(self.current_player() == pyspiel.PlayerId.TERMINAL)

    def _legal_actions(self, player: int) -> list[int]:
        return self._settled().legal_actions()

    def chance_outcomes(self) -> list[tuple[int, float]]:
        node = self._shared.node
        if not isinstance(node, Chance):
            return []
        if len(node.possible) > MOST_OUTCOMES:
            raise Error(f"a chance node may have {MOST_OUTCOMES:,} outcomes, and this has more")
        return [(outcome - node.possible[0], odds) for outcome, odds in node.outcomes()]

    def _apply_action(self, action: int) -> None:
        node = self._shared.node
        node = (
            node.after(node.possible[0] + action)
            if isinstance(node, Chance)
            else node.branch(action)
        )
        if isinstance(node, OurState):
            node._native.check()
        self._shared = _Shared(node)

    def _action_to_string(self, player: int, action: int) -> str:
        node = self._shared.node
        if player != pyspiel.PlayerId.CHANCE:
            return self._settled().game.actions[action]
        return (
            f"outcome {node.possible[0] + action}"
            if isinstance(node, Chance)
            else f"outcome #{action}"
        )

    def returns(self) -> list[float]:
        state = self._settled()
        if not self.is_terminal():
            return [0.0] * state.game.players
        returns = state.rewards_by(self._rewards)
        if not _fits(Type.Utility(self._utility), returns):
            kind = Type.Utility(self._utility).name
            raise Error(
                f"this game seemed {kind}, but has paid {returns}; load it with `general_sum=True`"
            )
        return returns

    def resample_from_infostate(self, player: int, sampler: Callable[[], float]) -> State:
        """A game that looks the same to the player. See `ruleplay.State.redealt`."""
        node = self._shared.node
        if isinstance(node, Chance):
            raise Error("a chance node cannot be redealt")
        twin: State = self.get_game().new_initial_state()
        for action in _actions(node.redealt(player, int(sampler() * 2**53)), twin):
            twin.apply_action(action)
        return twin

    def _settled(self) -> OurState:
        """At a chance node, the position before the move."""
        node = self._shared.node
        return node._before if isinstance(node, Chance) else node

    def __str__(self) -> str:
        """Some algorithms take two states of one string for the same, so it leaves nothing out."""
        node, state = self._shared.node, self._settled()
        if isinstance(node, Chance) and node._move is None:
            return f"setup, with the outcomes {list(node._taken)}"
        if state.is_over:
            standing = f"over, paying {state.rewards_by(self._rewards)}"
        else:
            key = hashlib.blake2b(state._native.position_key(), digest_size=16).hexdigest()
            standing = f"seat {state.to_move} to move in {key}"
        lines = [str(state), standing]
        if state.game.has_secrets:
            lines += map(state.information_key, range(state.game.players))
        if isinstance(node, Chance):
            lines.append(f"then action {node._move}, with the outcomes {list(node._taken)}")
        return "\n".join(lines)


def _actions(game: OurState, follower: State) -> Iterator[int]:
    """Of a game whose chance was all chosen. `follower` must take each as it comes."""
    for step in game._native.history():
        if isinstance(step, str):
            state = follower._settled()
            yield state.legal_actions()[state.legal_moves().index(step)]
        for outcome in step if isinstance(step, list) else ():
            node = follower._shared.node
            assert isinstance(node, Chance), "the same moves meet the same events"
            yield outcome - node.possible[0]


class _Observer:
    """With recall, the tensor ends in bits of the information key, which tell histories apart."""

    def __init__(self, game: OurGame, *, recalls: bool) -> None:
        self._size, self._recalls = game.layout.size, recalls
        self.tensor = numpy.zeros(self._size + KEY_BITS * recalls, numpy.float32)
        self.dict = {"observation": self.tensor}

    def set_from(self, state: State, player: int) -> None:
        self.tensor.fill(0)
        if (seen := self._seen(state)) is not None:
            self.tensor[: self._size] = observation_of(seen, player)
            if self._recalls:
                key = bytes.fromhex(seen.information_key(player))[: KEY_BITS // 8]
                self.tensor[self._size :] = numpy.unpackbits(numpy.frombuffer(key, numpy.uint8))

    def string_from(self, state: State, player: int) -> str:
        if (seen := self._seen(state)) is None:
            return f"p{player + 1} before the deal"
        if not self._recalls:
            return seen.text((player, False))
        is_waiting = isinstance(state._shared.node, Chance)
        return f"p{player + 1} {seen.information_key(player)}{' and chance' * is_waiting}"

    @staticmethod
    def _seen(state: State) -> _native.State | None:
        """Seats are told of a move once all its chance has been drawn."""
        node = state._shared.node
        return None if isinstance(node, Chance) and node._move is None else state._settled()._native


class Policy(BasePolicy):
    """The strategy in a file that `ruleplay solve -o` wrote, for OpenSpiel to judge or to play."""

    def __init__(self, game: Game, path: str) -> None:
        super().__init__(game, list(range(game.num_players())))
        self._bot = Bot(str(path))

    def action_probabilities(self, state: State, player_id: int | None = None) -> dict[int, float]:
        view = state._settled().view(state.current_player())
        return dict(zip(view.legal_actions(), self._bot.probabilities(view).values(), strict=True))


pyspiel.register_game(_type(None, Type.Utility.GENERAL_SUM), Game)
