"""Opens games."""

import functools
import json
import os
from typing import Any

from . import _native
from ._arguments import OptionValue, as_typed, one_of, seed_or_fresh, warn_caller, whole
from ._errors import LoadError
from ._layout import Layout
from ._state import Chance, Rewards, State

StrPath = str | os.PathLike[str]
Source = StrPath | tuple[StrPath, StrPath]


class Game:
    """Compiled rules, with the players and options fixed. It never changes.

    It comes from `load` or `from_text`. A pickle of it holds the rules' text, so it needs no file.
    """

    def __init__(self, rules: _native.Rules) -> None:
        self._rules = rules
        name, players, has_chance, has_secrets = rules.facts
        self.name: str = name
        self.players: int = players
        self.has_chance: bool = has_chance
        self.has_secrets: bool = has_secrets

    @property
    def player_range(self) -> range:
        """The player counts that the rules allow."""
        fewest, most = self._rules.player_range
        return range(fewest, most + 1)

    @property
    def options(self) -> dict[str, OptionValue]:
        """All that can be set, with the values in force."""
        return dict(json.loads(self._rules.options))

    @functools.cached_property
    def actions(self) -> tuple[str, ...]:
        """By action, the name of its move. The spare ones are `~1`, `~2` and so on."""
        names, count = self._rules.actions
        return (*names, *(f"~{spare + 1}" for spare in range(count - len(names))))

    @functools.cached_property
    def layout(self) -> Layout:
        """What each number of an observation means."""
        return Layout(self._rules.sections, self.players)

    @property
    def rewards(self) -> Rewards:
        """What endings pay by default: scores where they add up to nothing, or where every game has
        the same results. That is judged from a fixed sample of random games."""
        return self._rules.usual_rewards

    def _chosen_rewards(self, rewards: Rewards | None) -> Rewards:
        return (
            self.rewards if rewards is None else one_of("rewards", rewards, ("results", "scores"))
        )

    def branch(self, seed: int | None = None) -> State | Chance:
        """The setup, with its rolls and shuffles left to you. `seed` is for later moves."""
        return Chance.reached(self.start(seed), None, ())

    def start(self, seed: int | str | None = None) -> State:
        """Sets up a game. Its rolls and shuffles come from `seed`, or from a fresh one.

        A text is a key of 64 hexadecimal digits, as `State.seed` gives it for a table's record.
        """
        if isinstance(seed, str):
            return State(self, _native.State(self._rules, seed))
        if seed is None and not self.has_chance:
            return State(self, _native.State(self._rules, 0))
        return State(self, _native.State(self._rules, seed_or_fresh(seed)))

    def variant(self, players: int | None = None, **options: OptionValue) -> "Game":
        """The same rules, with another player count or some options changed."""
        return Game(self._rules.variant(_asked(players, options)))

    def __eq__(self, other: object) -> bool:
        return self is other or (isinstance(other, Game) and self._packed == other._packed)

    def __hash__(self) -> int:
        return hash(self._packed)

    @functools.cached_property
    def _packed(self) -> tuple[str, bool, bool]:
        return self._rules.pack()

    def __reduce__(self) -> tuple[Any, ...]:
        return _unpickle_game, self._packed

    def __deepcopy__(self, memo: object) -> "Game":
        return self

    def __repr__(self) -> str:
        options = "".join(f", {name}={value!r}" for name, value in self.options.items())
        return f"<Game {self.name!r}, players={self.players}{options}>"

    def _repr_png_(self) -> bytes:
        return self.start(0).view(None).picture().png


def load(name_or_path: Source, players: int | None = None, **options: OptionValue) -> Game:
    """Opens a bundled game or a file, or a Format War duel from a pair of decks.

    The players are by default the fewest that the rules allow. The keywords set the game's options,
    as `--set` does; `level=` also chooses from a set of levels, and `engine="interpreter"` turns
    native code off. It raises `LoadError`, and warns with `RulesWarning`.
    """
    if isinstance(name_or_path, str) and "\n" in name_or_path:
        raise LoadError("`load` takes a name or a path; for the text of rules, use `from_text`")
    if isinstance(name_or_path, tuple | list) and len(name_or_path) != 2:
        raise LoadError(f"a duel takes two decks, not {len(name_or_path)}")
    first, second = name_or_path if isinstance(name_or_path, tuple | list) else (name_or_path, None)
    return _announced(_native.Rules.load(first, second, _asked(players, options)))


def from_text(
    text: str, file_name: str = "rules.bgl", /, players: int | None = None, **options: OptionValue
) -> Game:
    """As `load`, for what a file of this name would hold. Its ending tells what the text is."""
    return _announced(_native.Rules.from_text(file_name, text, _asked(players, options)))


def load_record(path: StrPath) -> State:
    """A saved game after its last move. Its rolls and shuffles go on as they would have."""
    rules, seed, moves = _native.Rules.load_record(path)
    state = _announced(rules).start(seed)
    state.apply_moves(moves)
    return state


def bundled() -> dict[str, str]:
    """The name of each game that `load` has built in, with a line about it."""
    return dict(_native.bundled())


def as_game(game: Game | Source, **options: Any) -> Game:
    if not isinstance(game, Game):
        return load(game, **options)
    return game.variant(**options) if options else game


def _asked(
    players: int | None, options: dict[str, OptionValue]
) -> tuple[int | None, list[tuple[str, str]]]:
    return None if players is None else whole("players", players, 1, 2**16), as_typed(options)


def _announced(rules: _native.Rules) -> Game:
    warn_caller(rules.warnings)
    return Game(rules)


# Pickles name this function, so it must stay here. With the cache, a worker that is sent many
# states or tasks compiles their rules once.
@functools.lru_cache(maxsize=32)
def _unpickle_game(record: str, is_continued: bool, interprets: bool) -> Game:
    return Game(_native.Rules.unpack(record, is_continued, interprets))
