"""Reports, balancing and comparing: what is wrong, which numbers mend it, and what an edit did."""

import json
import shlex
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Literal, TypedDict, TypeVar, Unpack

from . import _native
from ._arguments import checked_effort, seed_or_fresh, threads_or_all, whole
from ._game import Game, Source, as_game
from ._policy import Policy, Seated

MOST_VALUES = 1_000
IGNORABLE = ("seats", "cards")

Interval = tuple[float, float]
Tunes = Mapping[str, Iterable[int] | None]
Cluster = Callable[[str, bool, bytes | None, str], list[str]]
Row = TypeVar("Row", "Finding", "Strength", "Goal", "Difference")


class Work(TypedDict, total=False):
    """The keywords of `report`, `balance` and `compare`."""

    seed: int | None
    effort: float
    threads: int | None
    policy: Policy | None
    """Plays every seat, in place of a bot that is trained for the job."""


@dataclass(frozen=True)
class Finding:
    level: Literal["alarm", "warning", "note"]
    kind: str
    text: str
    line: int | None
    name: str | None
    """Of the card that it is about."""
    advice: str | None
    command: str | None


@dataclass(frozen=True)
class Strength:
    """What a card or a choice causes, beside what could have been had instead."""

    name: str
    title: str
    how: Literal["bought", "drafted", "dealt", "chosen"]
    effect: float
    interval: Interval
    taken: float | None
    early: float | None
    late: float | None
    verdict: Literal["too_strong", "too_weak"] | None


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    strengths: list[Strength]
    seed: int
    figures: dict[str, Any] = field(repr=False)
    """All that `ruleplay playtest --json` has under `report`."""
    html: str = field(repr=False)


@dataclass(frozen=True)
class Goal:
    title: str
    card: str | None
    wanted: tuple[float, float | None]
    before: float
    after: float
    interval: Interval
    met: bool


@dataclass(frozen=True)
class Balance:
    settings: dict[str, int]
    """Each number that could change, with the value that it should have."""
    met: bool
    goals: list[Goal]
    trials: int
    seed: int
    diff: str = field(repr=False)
    text: str | None = field(repr=False)
    """The rules with the new numbers."""


@dataclass(frozen=True)
class Difference:
    kind: str
    name: str | None
    title: str
    old: float
    new: float
    interval: Interval
    """Of the new less the old."""
    changed: bool


@dataclass(frozen=True)
class Comparison:
    figures: list[Difference]
    added: list[str]
    removed: list[str]
    seed: int

    @property
    def changes(self) -> list[Difference]:
        """The figures that differ by more than noise."""
        return [it for it in self.figures if it.changed]


def report(game: Game | Source, **work: Unpack[Work]) -> Report:
    """The designer's report, as `ruleplay playtest --report` makes it."""
    return Job.of(work).report(as_game(game))


def balance(
    game: Game | Source,
    tune: Tunes | None = None,
    *,
    goals: Iterable[str] = (),
    ignore: Iterable[str] = (),
    **work: Unpack[Work],
) -> Balance:
    """Searches for numbers that meet the goals, as `ruleplay balance` does. It writes no file.

    `tune` has the numbers that may change, each with its values or `None`, as in
    `{"Diamond.cost": range(1, 13)}`. `goals` are texts such as `"turns=8..12"`, and `ignore` may
    have `"seats"` and `"cards"`.
    """
    return Job.of(work).balance(as_game(game), tune or {}, goals, ignore)


def compare(old: Game | Source, new: Game | Source, **work: Unpack[Work]) -> Comparison:
    """What an edit changed and what is only noise, as `ruleplay compare` tells it."""
    return Job.of(work).compare(as_game(old), as_game(new))


@dataclass(frozen=True)
class Job:
    """The native half reads it by its attributes."""

    seed: int
    effort: float
    threads: int | None
    cluster: Cluster | None
    guest: Policy | None
    policy: Seated | None = None

    @staticmethod
    def of(work: Work, cluster: Cluster | None = None) -> "Job":
        if unknown := work.keys() - Work.__optional_keys__:
            raise TypeError(f"it takes no keyword `{min(unknown)}`")
        seed, effort = seed_or_fresh(work.get("seed")), checked_effort(work.get("effort", 1.0))
        threads, policy = threads_or_all(work.get("threads")), work.get("policy")
        if policy is not None and not isinstance(policy, Policy):
            raise TypeError(f"`policy` must be a `ruleplay.Policy`, not {policy!r}")
        return Job(seed, effort, policy.batch if policy else threads, cluster, policy)

    def at(self, game: Game) -> "Job":
        if self.guest is None:
            return self
        # These two names would pass for our own bots in a report.
        name = self.guest.__name__
        name = f"{name} policy" if name in ("random", "skilled") else name
        return replace(self, policy=Seated(self.guest, game, name))

    def report(self, game: Game) -> Report:
        settings = [f"--set={name}={value}" for name, value in game.options.items()]
        words = [game._rules.file_name or "GAME", f"--players={game.players}", *settings]
        text, html = _native.report(game._rules, shlex.join(words), self.at(game))
        made = json.loads(text)
        findings, strengths = _rows(Finding, made["findings"]), _rows(Strength, made["strengths"])
        return Report(findings, strengths, self.seed, made, html)

    def balance(
        self, game: Game, tune: Tunes, goals: Iterable[str], ignore: Iterable[str]
    ) -> Balance:
        tunes = [(name, _values(name, values)) for name, values in tune.items()]
        goals, ignore = ([it] if isinstance(it, str) else list(it) for it in (goals, ignore))
        if unknown := set(ignore) - set(IGNORABLE):
            raise ValueError(f"`ignore` may have {IGNORABLE}, not {min(unknown)!r}")
        text, rules = _native.balance(game._rules, (tunes, goals, ignore), self.at(game))
        made = json.loads(text)
        kept = {key: made[key] for key in ("settings", "met", "trials", "seed", "diff")}
        return Balance(goals=_rows(Goal, made["goals"]), text=rules, **kept)

    def compare(self, old: Game, new: Game) -> Comparison:
        made = json.loads(_native.compare(old._rules, new._rules, self.at(old)))
        figures = _rows(Difference, made["figures"])
        return Comparison(figures, made["added"], made["removed"], self.seed)


def _values(name: str, values: Iterable[int] | None) -> list[int]:
    if values is None:
        return []
    if not isinstance(values, Iterable):
        raise TypeError(f"the values of `{name}` must be a list or a range, not {values!r}")
    some = zip(range(MOST_VALUES + 1), values, strict=False)
    listed = [whole(name, value, -(2**31), 2**31 - 1) for _, value in some]
    if not 0 < len(listed) <= MOST_VALUES:
        raise ValueError(f"`{name}` must have from 1 to {MOST_VALUES:,} values")
    return listed


def _rows(kind: type[Row], rows: list[dict[str, Any]]) -> list[Row]:
    def frozen(value: Any) -> Any:
        return tuple(value) if isinstance(value, list) else value

    return [kind(**{it.name: frozen(row[it.name]) for it in fields(kind)}) for row in rows]
