"""Check, play, solve and playtest games whose rules are text.

>>> game = load("tic-tac-toe")
>>> state = game.start()
>>> state.apply_moves("a1 b1 a2 b2 a3")
>>> state.results
['win', 'loss']

Seats are numbered from 0. `ruleplay.pettingzoo`, `ruleplay.gymnasium`, `ruleplay.openspiel` and
`ruleplay.ray` each need the extra of that name, and arrays need the extra `numpy`.
"""

import importlib
from types import ModuleType

from ._batch import Batch, Step
from ._design import (
    Balance,
    Comparison,
    Difference,
    Finding,
    Goal,
    Report,
    Strength,
    balance,
    compare,
    report,
)
from ._errors import Error, Fault, IllegalMove, LoadError, RulesWarning
from ._game import Game, bundled, from_text, load, load_record
from ._layout import Layout, Section
from ._native import VERSION as __version__
from ._pictures import Animation, Picture
from ._playtest import playtest, sweep
from ._policy import Policy
from ._results import Playtest, Problem
from ._seats import Bot, Seat, play
from ._solve import Solution, solve
from ._state import Chance, State, View
from ._tournament import Standing, Tournament, tournament
from ._train import train

__all__ = [
    "Animation",
    "Balance",
    "Batch",
    "Bot",
    "Chance",
    "Comparison",
    "Difference",
    "Error",
    "Fault",
    "Finding",
    "Game",
    "Goal",
    "IllegalMove",
    "Layout",
    "LoadError",
    "Picture",
    "Playtest",
    "Policy",
    "Problem",
    "Report",
    "RulesWarning",
    "Seat",
    "Section",
    "Solution",
    "Standing",
    "State",
    "Step",
    "Strength",
    "Tournament",
    "View",
    "__version__",
    "balance",
    "bundled",
    "compare",
    "from_text",
    "load",
    "load_record",
    "play",
    "playtest",
    "report",
    "solve",
    "sweep",
    "tournament",
    "train",
]


def __getattr__(name: str) -> ModuleType:
    # These are slow to import, and may not be installed.
    if name in ("gymnasium", "openspiel", "pettingzoo", "ray"):
        return importlib.import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
