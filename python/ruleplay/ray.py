"""Many games as Ray tasks, with the very figures that one process gives.

Each task is a run of consecutive games and carries the text of its rules, so a worker needs this
package and no file. A task whose worker dies is played again.
"""

import functools
import json
import math
import os
import time
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any, Unpack

from . import _native
from ._arguments import MAX_THREADS, OptionValue, needing, whole
from ._design import Balance, Cluster, Comparison, Job, Report, Tunes, Work
from ._errors import Error
from ._game import Game, Source, StrPath, _unpickle_game, as_game
from ._playtest import Options, Plan, Setting, shares, sweep_plans
from ._results import Playtest, joined
from ._tournament import GAMES_A_PAIR, SEATS, Rounds, Tournament

with needing("ray"):
    import ray

__all__ = ["balance", "compare", "playtest", "report", "start", "sweep", "tournament"]

# Several each, so that workers finish together and a lost task is a small part of the whole.
TASKS_A_CORE = 8
# A cluster that grows with demand may have no cores yet.
FEWEST_TASKS = 16
RETRIES = 10
# Ray's own word for a Ray of this process.
LOCAL = "local"

_joined_address: str | None = None


def start(address: str | None = None, *, workers: int | None = None) -> None:
    """Joins the cluster at `address`, or else starts a local Ray with `workers` cores or all.

    The address is by default that in `RAY_ADDRESS`, as in a submitted job; `"local"` stands for
    none.

    The other functions call this. A Ray that this process has already is used as it is, and any
    lasts until `ray.shutdown()` or the end of the program.
    """
    global _joined_address
    if address not in (None, LOCAL) and workers is not None:
        raise ValueError("`workers` is for a local Ray, and a cluster has its own")
    if ray.is_initialized():
        if address not in (None, "auto", _joined_address, ray.get_runtime_context().gcs_address):
            raise Error(f"cannot join `{address}` before `ray.shutdown()`: a Ray is running here")
        return
    address = address or os.environ.get("RAY_ADDRESS") or LOCAL
    if address != LOCAL:
        if workers is not None:
            message = f"`workers` has no effect on the cluster in RAY_ADDRESS, `{address}`"
            warnings.warn(message, RuntimeWarning, stacklevel=2)
        with _switched_off("RAY_USAGE_STATS_ENABLED"), _without_uploads():
            ray.init(address=address)
    else:
        _start_locally(None if workers is None else whole("workers", workers, 1, MAX_THREADS))
    _joined_address = address


def playtest(
    game: Game | Source,
    games: int | None = None,
    *,
    address: str | None = None,
    **options: Unpack[Options],
) -> Playtest:
    """`ruleplay.playtest`, on Ray. A seat that is a function is sent along."""
    return _play([Plan.of(as_game(game), games, options)], address)[0]


def sweep(
    game: Game | Source,
    axes: Mapping[str, Iterable[OptionValue]],
    games: int | None = None,
    *,
    address: str | None = None,
    **options: Unpack[Options],
) -> list[tuple[Setting, Playtest]]:
    """`ruleplay.sweep`, on Ray. Each playtest's `seconds` count from the start of the sweep."""
    plans = sweep_plans(game, axes, games, options)
    tests = _play([plan for _, plan in plans], address)
    return [(setting, test) for (setting, _), test in zip(plans, tests, strict=True)]


def tournament(
    decks: StrPath | Iterable[StrPath],
    games: int = GAMES_A_PAIR,
    *,
    seats: str | Sequence[str] = SEATS,
    seed: int | None = None,
    address: str | None = None,
    **settings: OptionValue,
) -> Tournament:
    """`ruleplay.tournament`, on Ray."""
    decks_read, rounds = Rounds.of(decks, games, seats, seed, settings)
    with _submitted(rounds.split(_task_count(address))) as tasks:
        return rounds.ranked(decks_read, ray.get(tasks))


def report(game: Game | Source, *, address: str | None = None, **work: Unpack[Work]) -> Report:
    """`ruleplay.report`, with its experiments on Ray. The bot is trained here."""
    return Job.of(work, _cluster(address)).report(as_game(game))


def balance(
    game: Game | Source,
    tune: Tunes | None = None,
    *,
    goals: Iterable[str] = (),
    ignore: Iterable[str] = (),
    address: str | None = None,
    **work: Unpack[Work],
) -> Balance:
    """`ruleplay.balance`, with its games on Ray. The bots are trained here."""
    return Job.of(work, _cluster(address)).balance(as_game(game), tune or {}, goals, ignore)


def compare(
    old: Game | Source, new: Game | Source, *, address: str | None = None, **work: Unpack[Work]
) -> Comparison:
    """`ruleplay.compare`, with its games on Ray. The bots are trained here."""
    return Job.of(work, _cluster(address)).compare(as_game(old), as_game(new))


@dataclass(frozen=True)
class _Experiments:
    """Some consecutive games of a batch."""

    cargo: Any
    """Refers to the game and its bot, which a node then fetches only once."""
    batch: str
    threads: int = 1

    def run(self) -> str:
        record, is_continued, skill = ray.get(self.cargo)
        game = _unpickle_game(record, is_continued, False)
        return _native.play_batch(game._rules, skill, self.batch)


def _cluster(address: str | None) -> Cluster:
    # A batch takes only a second or so, and smaller tasks would mostly be sending.
    count = max(2, _task_count(address) // TASKS_A_CORE)

    def play(record: str, is_continued: bool, skill: bytes | None, text: str) -> list[str]:
        batch, cargo = json.loads(text), ray.put((record, is_continued, skill))
        first, end = batch["games"]["start"], batch["games"]["end"]
        runs = [
            {"start": first + at, "end": first + at + n} for at, n in shares(end - first, count)
        ]
        parts = [_Experiments(cargo, json.dumps(batch | {"games": run})) for run in runs]
        with _submitted(parts) as tasks:
            return list(ray.get(tasks))

    return play


def _start_locally(workers: int | None) -> None:
    """On loopback alone, and with no process that speaks to any other host."""
    with ExitStack() as stack:
        # Its processes inherit these. The second is Ray's switch for a node on loopback.
        stack.enter_context(_switched_off("RAY_USAGE_STATS_ENABLED"))
        stack.enter_context(_switched_off("RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"))
        stack.enter_context(_replaced("ray_constants.ENABLE_RAY_CLUSTER", False))
        # With the dashboard and usage reports both off, Ray still starts the dashboard's process,
        # which asks the cloud providers' metadata addresses where it is. No option leaves that out.
        stack.enter_context(_replaced("node.Node.start_api_server", lambda *_, **__: None))
        stack.enter_context(_without_uploads())
        ray.init(address=LOCAL, num_cpus=workers, include_dashboard=False)


def _without_uploads() -> AbstractContextManager[None]:
    """Under `uv run`, Ray would send the working folder to its workers."""
    return _replaced("ray_constants.RAY_ENABLE_UV_RUN_RUNTIME_ENV", False)


@contextmanager
def _replaced(path: str, value: object) -> Iterator[None]:
    """One of Ray's internals, which is why `pyproject.toml` takes only tested releases.

    Ray reads the variables for its switches once, as it is imported. To set them before that would
    fail after a program's own `import ray`, and would change any Ray that it starts itself.
    """
    *owners, name = path.split(".")
    try:
        owner = functools.reduce(getattr, owners, ray._private)
        before = getattr(owner, name)
    except AttributeError:
        message = (
            f"Ruleplay cannot keep Ray {ray.__version__} quiet; call `ray.init` yourself first"
        )
        raise Error(message) from None
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


@contextmanager
def _switched_off(variable: str) -> Iterator[None]:
    """Only this variable is put back, since Ray sets others for itself as it starts."""
    before, os.environ[variable] = os.environ.get(variable), "0"
    try:
        yield
    finally:
        del os.environ[variable]
        os.environ.update({} if before is None else {variable: before})


def _task_count(address: str | None) -> int:
    start(address)
    return max(FEWEST_TASKS, TASKS_A_CORE * int(ray.cluster_resources().get("CPU", 0)))


def _play(plans: list[Plan], address: str | None) -> list[Playtest]:
    parts = math.ceil(_task_count(address) / max(len(plans), 1))
    started, tests = time.perf_counter(), []
    with ExitStack() as stack:
        groups = [stack.enter_context(_submitted(plan.split(parts))) for plan in plans]
        for plan, tasks in zip(plans, groups, strict=True):
            test = plan.with_idle_seats(joined(map(ray.get, tasks)))
            tests.append(replace(test, seconds=time.perf_counter() - started))
            if test.stopped:
                _cancel(tasks)
    return tests


@contextmanager
def _submitted(parts: Sequence[Plan | Rounds | _Experiments]) -> Iterator[list[Any]]:
    """After an error or Ctrl-C, the tasks that are left must not go on using the cluster."""
    tasks = [_run.remote(_native.VERSION, replace(part, threads=1)) for part in parts]
    try:
        yield tasks
    except BaseException:
        _cancel(tasks)
        raise


def _cancel(tasks: list[Any]) -> None:
    for task in tasks:
        ray.cancel(task)


@ray.remote(num_cpus=1, max_retries=RETRIES)
def _run(version: str, part: Plan | Rounds | _Experiments) -> Playtest | bytes | str:
    if version != _native.VERSION:
        raise Error(f"a worker has ruleplay {_native.VERSION}, but the job comes from {version}")
    return part.run()
