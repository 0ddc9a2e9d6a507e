"""Ranks Format War decks."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from . import _native
from ._arguments import OptionValue, as_typed, seed_or_fresh, threads_or_all, warn_caller, whole
from ._game import StrPath
from ._pictures import as_printed
from ._playtest import shares
from ._seats import filled

GAMES_A_PAIR = 200
SEATS = "search:2"


@dataclass(frozen=True, kw_only=True)
class Standing:
    """How one deck did."""

    name: str
    score: float
    """From 0 to 1, with a draw as half a win."""
    interval: tuple[float, float]
    """95%, for the score."""
    wins: int
    draws: int
    losses: int
    against: dict[str, float] = field(repr=False)
    """Its score against each other deck."""


@dataclass(frozen=True, kw_only=True)
class Tournament:
    seed: int
    games_per_pair: int
    ranking: list[Standing]
    """The best first."""

    _repr_pretty_ = as_printed

    def __str__(self) -> str:
        rows = enumerate(self.ranking, 1)
        return "\n".join(f"{rank:3}  {it.score:6.1%}  {it.name}" for rank, it in rows)


def tournament(
    decks: StrPath | Iterable[StrPath],
    games: int = GAMES_A_PAIR,
    *,
    seats: str | Sequence[str] = SEATS,
    seed: int | None = None,
    threads: int | None = None,
    **settings: OptionValue,
) -> Tournament:
    """Every deck against every other, as `ruleplay tournament` plays them.

    A deck is a bundled name, a file or a folder; `standard` and `beginner` stand for the bundled
    ones. Each pair plays `games`, half from each seat. The other keywords are the game's settings.
    """
    decks_read, rounds = Rounds.of(decks, games, seats, seed, settings)
    return rounds.ranked(decks_read, [replace(rounds, threads=threads_or_all(threads)).run()])


@dataclass(frozen=True, kw_only=True)
class Rounds:
    """Some consecutive rounds of a tournament, with the text of its decks. A round is two games."""

    texts: list[str]
    settings: list[tuple[str, str]]
    seats: list[str]
    seed: int
    first: int
    count: int
    threads: int | None = None

    @staticmethod
    def of(
        decks: StrPath | Iterable[StrPath],
        games: int,
        seats: str | Sequence[str],
        seed: int | None,
        settings: dict[str, OptionValue],
    ) -> tuple[_native.Field, "Rounds"]:
        paths = [decks] if isinstance(decks, str | os.PathLike) else list(decks)
        read = _native.Field.load(paths, as_typed(settings))
        warn_caller(read.warnings)
        bots = [seat for seat in filled(seats, 2) if isinstance(seat, str)]
        if len(bots) < 2:
            raise TypeError("only the built-in bots play in a tournament")
        return read, Rounds(
            texts=read.texts,
            settings=as_typed(settings),
            seats=bots,
            seed=seed_or_fresh(seed),
            first=0,
            count=(whole("games", games, 1, 2 * read.most_rounds) + 1) // 2,
        )

    def split(self, parts: int) -> list["Rounds"]:
        return [replace(self, first=at, count=size) for at, size in shares(self.count, parts)]

    def run(self) -> bytes:
        decks = _native.Field.from_texts(self.texts, self.settings)
        return decks.play(self.seats, self.seed, (self.first, self.count), self.threads)

    def ranked(self, decks: _native.Field, parts: Iterable[bytes]) -> Tournament:
        ranking = [
            Standing(**row | {"interval": tuple(row["interval"]), "against": dict(row["against"])})
            for row in json.loads(decks.rank(b"".join(parts)))
        ]
        return Tournament(seed=self.seed, games_per_pair=2 * self.count, ranking=ranking)
