"""Playtests and sweeps: what to play, and playing it in this process."""

import itertools
import json
import time
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypedDict, Unpack

from . import _native
from ._arguments import OptionValue, checked_cap, seed_or_fresh, threads_or_all, whole
from ._game import Game, Source, as_game
from ._policy import Policy, Seated
from ._results import Playtest, Problem, joined
from ._seats import Seat, filled, name_of, play_out

MAX_GAMES = 10**15
GAMES_PER_SETTING = 100_000
GAMES_WITH_FUNCTIONS = 1_000

Setting = dict[str, OptionValue]


class Options(TypedDict, total=False):
    """The keywords of `playtest`."""

    seats: Seat | Sequence[Seat]
    seed: int | None
    rotate: bool
    cap: int
    first_game: int
    threads: int | None


def playtest(
    game: Game | Source,
    games: int | None = None,
    *,
    seats: Seat | Sequence[Seat] = "random",
    seed: int | None = None,
    rotate: bool = False,
    cap: int = _native.DEFAULT_CAP,
    first_game: int = 0,
    threads: int | None = None,
) -> Playtest:
    """Plays many games, and gives the figures that `ruleplay playtest` does with the same options.

    `games` is by default that command's number, or 1,000 if a seat is a function; such games are
    played one after the other, unless each function is a `Policy`. `rotate` moves the seats on by
    one with each game, and `cap` stops a game after so many decisions. The figures do not depend on
    `threads`.
    """
    options = Options(
        seats=seats, seed=seed, rotate=rotate, cap=cap, first_game=first_game, threads=threads
    )
    return Plan.of(as_game(game), games, options).run()


def sweep(
    game: Game | Source,
    axes: Mapping[str, Iterable[OptionValue]],
    games: int | None = None,
    **options: Unpack[Options],
) -> list[tuple[Setting, Playtest]]:
    """A playtest for every mix of the values of `axes`, whose names are options or `players`.

    The last name changes fastest, and all share one seed. The keywords are those of `playtest`.
    """
    return [(setting, plan.run()) for setting, plan in sweep_plans(game, axes, games, options)]


def sweep_plans(
    game: Game | Source,
    axes: Mapping[str, Iterable[OptionValue]],
    games: int | None,
    options: Options,
) -> list[tuple[Setting, "Plan"]]:
    """All are opened before any is played, so that a bad one wastes no time."""
    for name, values in axes.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise TypeError(f"the values of `{name}` must be a list or a range, not {values!r}")
    game, options = as_game(game), options | {"seed": seed_or_fresh(options.get("seed"))}
    plans = []
    for mix in itertools.product(*axes.values()):
        setting = dict(zip(axes, mix, strict=True))
        plan = Plan.of(as_game(game, **setting), games, options)
        most = GAMES_PER_SETTING if games is None else games
        plans.append((setting, replace(plan, games=min(plan.games, most))))
    return plans


@dataclass(frozen=True, kw_only=True)
class Plan:
    """Some consecutive games of a seed's run. The native half reads it by its attributes."""

    game: Game
    games: int
    first_game: int
    seed: int
    seats: tuple[Seat, ...]
    names: list[str]
    rotate: bool
    cap: int
    threads: int | None
    probes: bool
    """Whether to stop early if the first games show that endless loops are common."""

    @staticmethod
    def of(game: Game, games: int | None, options: Options) -> "Plan":
        if unknown := options.keys() - Options.__optional_keys__:
            raise TypeError(f"a playtest takes no keyword `{min(unknown)}`")
        seats = filled(options.get("seats", "random"), game.players)
        bots = [seat for seat in seats if isinstance(seat, str)]
        game._rules.admit(bots)
        usual = _native.usual_games(bots)
        if len(bots) < len(seats):
            usual = min(usual, GAMES_WITH_FUNCTIONS)
        return Plan(
            game=game,
            games=usual if games is None else whole("games", games, 1, MAX_GAMES),
            first_game=whole("first_game", options.get("first_game", 0), 0, MAX_GAMES),
            seed=seed_or_fresh(options.get("seed")),
            seats=seats,
            names=_distinct_names(seats),
            rotate=bool(options.get("rotate")),
            cap=checked_cap(options.get("cap", _native.DEFAULT_CAP)),
            threads=threads_or_all(options.get("threads")),
            probes=games is None and len(bots) == len(seats),
        )

    def split(self, parts: int) -> list["Plan"]:
        """Plans whose figures join to this one's. The first has all of a probe and more."""
        ends = shares(self.games, parts, least_first=_native.PROBE_GAMES + 1 if self.probes else 1)
        return [
            replace(
                self, first_game=self.first_game + at, games=size, probes=self.probes and at == 0
            )
            for at, size in ends
        ]

    def run(self) -> Playtest:
        started = time.perf_counter()
        if all(isinstance(seat, str | Policy) for seat in self.seats):
            named = zip(self.seats, self.names, strict=True)
            policies = [Seated(it, self.game, name) for it, name in named if isinstance(it, Policy)]
            # Each game of a policy's batch waits on a thread of its own.
            threads = max((it.policy.batch for it in policies), default=self.threads)
            figures = self.game._rules.playtest(replace(self, threads=threads), policies)
            test = self._figures(json.loads(figures))
        else:
            test = joined(map(self._play, range(self.first_game, self.first_game + self.games)))
        return replace(self.with_idle_seats(test), seconds=time.perf_counter() - started)

    def with_idle_seats(self, test: Playtest) -> Playtest:
        """`test` has all the games of this plan."""
        idle = [Problem(**it) for it in json.loads(self.game._rules.idle(self, test))]
        return replace(test, problems=test.problems + idle)

    def _play(self, index: int) -> Playtest:
        players = self.game.players
        places = [(seat - index * self.rotate) % players for seat in range(players)]
        state = self.game.start(_native.game_seed(self.seed, index))
        movers = play_out(state, [self.seats[place] for place in places], self.cap)
        ending, moves = state._ending(), state.moves
        results = ending["results"] if state.status == "over" else []
        scores = state.scores if state.status == "over" else None
        winners = [seat for seat, result in enumerate(results) if result == "win"]
        winning_names = {self.names[places[seat]] for seat in winners}
        kind = "capped" if state.status == "playing" else state.status
        place = {key: ending[key] for key in ("line", "reason", "message")}
        problem = {"kind": kind, "games": 1, "seed": state.seed, "moves": moves, **place}
        return self._figures(
            {
                "wins": [int(seat in winners) for seat in range(players)],
                "score_sums": [(int(it is not None), it or 0) for it in scores or [None] * players],
                "wins_by_bot": {name: int(name in winning_names) for name in self.names},
                "shared_by_bots": int(len(winning_names) > 1),
                "movers": movers,
                "decided": int(bool(winners)),
                "draws": int(not winners and "draw" in results),
                "lost": int(set(results) == {"loss"}),
                "lengths": [(len(moves), 1)],
                "problems": [] if results else [problem],
            }
        )

    def _figures(self, sums: dict[str, Any]) -> Playtest:
        sums["lengths"] = dict(sums["lengths"])
        sums["problems"] = [Problem(**problem) for problem in sums["problems"]]
        sums["score_sums"] = tuple((games, int(total)) for games, total in sums["score_sums"])
        sums["movers"] = frozenset(sums["movers"])
        return Playtest(seed=self.seed, seats=self.names, sharing=self.game._rules.sharing, **sums)


def shares(total: int, parts: int, least_first: int = 1) -> list[tuple[int, int]]:
    """The start and the size of up to `parts` runs, none empty, that make up `range(total)`."""
    inner = (total * part // parts for part in range(1, parts))
    ends = sorted({0, total, *(end for end in inner if end >= least_first)})
    return [(start, end - start) for start, end in itertools.pairwise(ends)]


def _distinct_names(seats: Sequence[Seat]) -> list[str]:
    """Two functions of one name, such as two lambdas, must not share their wins."""
    names: list[str] = []
    for place, seat in enumerate(seats):
        first, name = seats.index(seat), name_of(seat)
        if first < place:
            names.append(names[first])
        else:
            is_taken = name in names or (not isinstance(seat, str) and name in seats)
            names.append(f"{name} ({place})" if is_taken else name)
    return names
