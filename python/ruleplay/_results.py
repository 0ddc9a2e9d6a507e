"""The figures of a playtest. All that is kept is whole numbers, so parts add up exactly."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from . import _native
from ._pictures import as_printed

Kind = Literal["fault", "stuck", "capped", "idle"]


@dataclass(frozen=True, kw_only=True)
class Problem:
    """All the games that went wrong in one way at one place, or a seat that never got a decision.

    Every game shows such an `idle` seat, so its example is the first, with no moves.
    """

    kind: Kind
    games: int
    line: int | None
    reason: str
    message: str | None
    seed: int
    """With `moves`, it repeats the shortest of them."""
    moves: list[str] = field(repr=False)
    seat: int | None = None
    """The one that was idle."""


@dataclass(frozen=True, kw_only=True)
class Playtest:
    """Each game is in one of `decided`, `draws`, `lost`, `stuck`, `capped` and `faults`.

    Two are equal if their figures are, however long each took.
    """

    seed: int
    seats: list[str]
    wins: list[int]
    """By seat. Several seats may win one game."""
    wins_by_bot: dict[str, int]
    """The games in which a seat of this name won, wherever it sat."""
    decided: int
    draws: int
    lost: int
    """By everybody."""
    lengths: dict[int, int] = field(repr=False)
    """How many games had each number of decisions."""
    problems: list[Problem]
    """The worst kind first, and within a kind the commonest."""
    shared_by_bots: int = 0
    """The games that seats of several names won together."""
    score_sums: tuple[tuple[int, int], ...] = field(default=(), repr=False)
    """By seat: the games whose ending gave it a score, and the sum of those."""
    guessed_moves: int = field(default=0, repr=False)
    """The moves that bots chose among secrets, unless a seat is a function."""
    misfits: int = field(default=0, repr=False)
    """Those for which no guess was found that fits all that the seat had seen."""
    movers: frozenset[int] = field(default=frozenset(), repr=False)
    """The seats that made any decision."""
    sharing: Literal["never", "maybe", "always"] = field(default="never", repr=False)
    """Whether the rules let several seats win one game, or give all the same result."""
    stopped: Literal["endless_loops"] | None = None
    """Why fewer than the usual number were played."""
    seconds: float = field(default=0.0, compare=False)

    @property
    def games(self) -> int:
        return sum(self.lengths.values())

    @property
    def stuck(self) -> int:
        return self._troubled("stuck")

    @property
    def capped(self) -> int:
        return self._troubled("capped")

    @property
    def faults(self) -> int:
        return self._troubled("fault")

    @property
    def is_co_operative(self) -> bool:
        """Whether the seats are one team: by the rules, or in every game that was won or lost."""
        won_alike = self.decided + self.lost > 0 and set(self.wins) == {self.decided}
        return self.sharing == "always" or (self.sharing == "maybe" and won_alike)

    @property
    def compares_bots(self) -> bool:
        """Whether `wins_by_bot` tells of each name: most of its wins were not shared."""
        wins, shared = self.wins_by_bot.values(), self.shared_by_bots
        are_apart = shared == 0 or min(wins) > 2 * shared
        return len(wins) > 1 and are_apart and not self.is_co_operative

    @property
    def win_shares(self) -> list[float]:
        """By seat, from 0 to 1."""
        games = max(self.games, 1)
        return [won / games for won in self.wins]

    @property
    def win_intervals(self) -> list[tuple[float, float]]:
        """By seat: Wilson's 95% interval for its share."""
        return [_native.interval(won, self.games) for won in self.wins]

    @property
    def mean_scores(self) -> list[float | None]:
        """By seat, over the games whose ending gave it a score."""
        return [total / games if games else None for games, total in self.score_sums]

    @property
    def mean_decisions(self) -> float:
        return _native.length_figures(list(self.lengths.items()))[0]

    @property
    def sd_decisions(self) -> float:
        return _native.length_figures(list(self.lengths.items()))[1]

    @property
    def median_decisions(self) -> int:
        return _native.length_figures(list(self.lengths.items()))[2]

    def _troubled(self, kind: Kind) -> int:
        return sum(problem.games for problem in self.problems if problem.kind == kind)

    _repr_pretty_ = as_printed

    def __str__(self) -> str:
        by_bot = self.wins_by_bot if self.compares_bots else {}
        by_seat = [(f"Seat {seat} wins", won) for seat, won in enumerate(self.wins)]
        idle = [it for it in self.problems if it.kind == "idle"]
        troubles = [it for it in self.problems if it.kind != "idle"]
        rows = [
            *((f"{name} wins", won) for name, won in by_bot.items()),
            *([("All win", self.decided)] if self.is_co_operative else by_seat),
            ("Draws", self.draws),
            *([("All lose", self.lost)] if self.lost else []),
            *((f"{it.kind.capitalize()}{_at(it.line)}", it.games) for it in troubles),
        ]
        games, width = self.games, max(len(name) for name, _ in rows)
        means = [(seat, mean) for seat, mean in enumerate(self.mean_scores) if mean is not None]
        if means and self.decided + self.lost == 0:
            rows = rows[len(rows) - len(troubles) :]
        return "\n".join(
            [
                f"{games:,} games, mean {self.mean_decisions:.1f} decisions, seed {self.seed}",
                *(f"{name:{width}}  {n:>11,}  {n / max(games, 1):7.2%}" for name, n in rows),
                *(f"Seat {seat} scores {mean:.2f} on average" for seat, mean in means),
                *(f"Seat {it.seat} never got a decision" for it in idle),
            ]
        )


def joined(parts: Iterable[Playtest]) -> Playtest:
    """The one playtest that these make up. They come in the order of their games.

    A seat that is idle in a part need not be so in the whole, so such problems are left out.
    """
    wins: Counter[int] = Counter()
    by_bot: Counter[str] = Counter()
    lengths: Counter[int] = Counter()
    problems: dict[tuple[int, int, str], Problem] = {}
    movers: set[int] = set()
    scored: Counter[int] = Counter()
    points: Counter[int] = Counter()
    decided = draws = lost = shared_by_bots = guessed_moves = misfits = 0
    for part in parts:
        wins.update(dict(enumerate(part.wins)))
        by_bot.update(part.wins_by_bot)
        lengths.update(part.lengths)
        decided, draws, lost = decided + part.decided, draws + part.draws, lost + part.lost
        shared_by_bots += part.shared_by_bots
        guessed_moves, misfits = guessed_moves + part.guessed_moves, misfits + part.misfits
        for seat, (games, total) in enumerate(part.score_sums):
            scored[seat], points[seat] = scored[seat] + games, points[seat] + total
        movers |= part.movers
        for new in (problem for problem in part.problems if problem.kind != "idle"):
            place = (get_args(Kind).index(new.kind), new.line or 0, new.reason)
            old = problems.get(place, replace(new, games=0))
            shortest = min(old, new, key=lambda problem: len(problem.moves))
            problems[place] = replace(shortest, games=old.games + new.games)
        if part.stopped:
            break
    order = sorted(problems, key=lambda place: (place[0], -problems[place].games, place))
    return replace(
        part,
        score_sums=tuple((scored[seat], points[seat]) for seat in scored),
        guessed_moves=guessed_moves,
        misfits=misfits,
        wins=list(wins.values()),
        wins_by_bot=dict(by_bot),
        decided=decided,
        draws=draws,
        lost=lost,
        shared_by_bots=shared_by_bots,
        movers=frozenset(movers),
        lengths=dict(sorted(lengths.items())),
        problems=[problems[place] for place in order],
    )


def _at(line: int | None) -> str:
    return "" if line is None else f" at line {line}"
