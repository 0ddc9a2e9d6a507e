"""Checks what callers pass, so that each mistake is named in their own terms."""

import operator
import secrets
import sys
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import SupportsIndex, TypeVar

from . import _native
from ._errors import RulesWarning

OptionValue = int | bool | str
Choice = TypeVar("Choice")

MAX_THREADS = 1024
LEAST_EFFORT, MOST_EFFORT = 0.01, 1000


def whole(name: str, value: SupportsIndex, least: int, most: int) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"`{name}` must be a whole number, not {value!r}") from None
    if not least <= number <= most:
        raise ValueError(f"`{name}` must be from {least:,} to {most:,}, not {number:,}")
    return number


def seed_or_fresh(seed: int | None) -> int:
    return secrets.randbits(32) if seed is None else whole("seed", seed, 0, 2**64 - 1)


def threads_or_all(threads: int | None) -> int | None:
    return None if threads is None else whole("threads", threads, 1, MAX_THREADS)


def checked_cap(cap: int) -> int:
    return whole("cap", cap, 1, _native.MAX_CAP)


def checked_effort(effort: float) -> float:
    if not LEAST_EFFORT <= effort <= MOST_EFFORT:
        raise ValueError(f"`effort` must be from {LEAST_EFFORT} to {MOST_EFFORT}, not {effort!r}")
    return effort


def as_typed(options: Mapping[str, OptionValue | None]) -> list[tuple[str, str]]:
    """Each option as `--set` takes it. `None` leaves one as it is."""
    return [
        (name, str(value).lower() if isinstance(value, bool) else str(value))
        for name, value in options.items()
        if value is not None
    ]


def warn_caller(messages: Iterable[str]) -> None:
    """Warns at the first line outside this package, however deep the call went."""
    level, frame = 1, sys._getframe()
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    for message in messages:
        warnings.warn(message.removeprefix("warning: "), RulesWarning, stacklevel=level)


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Goes round the imports of an extra, to say how it is installed."""
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"this needs `{error.name}`; install ruleplay with its extra `[{extra}]`"
        raise ModuleNotFoundError(message, name=error.name) from error


def one_of(name: str, value: Choice, choices: tuple[Choice, ...]) -> Choice:
    if value not in choices:
        raise ValueError(f"`{name}` must be one of {choices}, not {value!r}")
    return value
