"""The figures of a playtest. All that is kept is whole numbers, so parts add up exactly."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from . import _native
from ._pictures import as_printed

Kind = Literal["fault", "stuck", "capped"]


@dataclass(frozen=True, kw_only=True)
class Problem:
    """All the games that went wrong in one way at one place."""

    kind: Kind
    games: int
    line: int | None
    reason: str
    message: str | None
    seed: int
    """With `moves`, it repeats the shortest of them."""
    moves: list[str] = field(repr=False)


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
    def win_shares(self) -> list[float]:
        """By seat, from 0 to 1."""
        games = max(self.games, 1)
        return [won / games for won in self.wins]

    @property
    def win_intervals(self) -> list[tuple[float, float]]:
        """By seat: Wilson's 95% interval for its share."""
        return [_native.interval(won, self.games) for won in self.wins]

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
        by_bot = self.wins_by_bot if len(self.wins_by_bot) > 1 else {}
        rows = [
            *((f"{name} wins", won) for name, won in by_bot.items()),
            *((f"Seat {seat} wins", won) for seat, won in enumerate(self.wins)),
            ("Draws", self.draws),
            *([("All lose", self.lost)] if self.lost else []),
            *((f"{it.kind.capitalize()}{_at(it.line)}", it.games) for it in self.problems),
        ]
        games, width = self.games, max(len(name) for name, _ in rows)
        return "\n".join(
            [
                f"{games:,} games, mean {self.mean_decisions:.1f} decisions, seed {self.seed}",
                *(f"{name:{width}}  {n:>11,}  {n / max(games, 1):7.2%}" for name, n in rows),
            ]
        )


def joined(parts: Iterable[Playtest]) -> Playtest:
    """The one playtest that these make up. They come in the order of their games."""
    wins: Counter[int] = Counter()
    by_bot: Counter[str] = Counter()
    lengths: Counter[int] = Counter()
    problems: dict[tuple[int, int, str], Problem] = {}
    decided = draws = lost = 0
    for part in parts:
        wins.update(dict(enumerate(part.wins)))
        by_bot.update(part.wins_by_bot)
        lengths.update(part.lengths)
        decided, draws, lost = decided + part.decided, draws + part.draws, lost + part.lost
        for new in part.problems:
            place = (get_args(Kind).index(new.kind), new.line or 0, new.reason)
            old = problems.get(place, replace(new, games=0))
            shortest = min(old, new, key=lambda problem: len(problem.moves))
            problems[place] = replace(shortest, games=old.games + new.games)
        if part.stopped:
            break
    order = sorted(problems, key=lambda place: (place[0], -problems[place].games, place))
    return replace(
        part,
        wins=list(wins.values()),
        wins_by_bot=dict(by_bot),
        decided=decided,
        draws=draws,
        lost=lost,
        lengths=dict(sorted(lengths.items())),
        problems=[problems[place] for place in order],
    )


def _at(line: int | None) -> str:
    return "" if line is None else f" at line {line}"
