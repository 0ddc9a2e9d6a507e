"""The seat `skilled` against `mcts`, and `solve` beside OpenSpiel's CFR+."""

import math
import statistics
import time
from dataclasses import dataclass
from typing import Any

import pyspiel

import program

ITERATIONS = 1_000
CAP = 2_000
SECONDS_A_MOVE = 0.002
# The games of each seat in the first run, which tells how long one takes.
FIRST_GAMES = 2
MOST_GAMES = 10_000


@dataclass
class Standing:
    """Of one bot that takes each seat in turn. A draw or an endless game is shared out."""

    games: int = 0
    results: float = 0
    scores: float = 0
    scored: int = 0
    seconds: float = 0
    decisions: float = 0

    def add(self, test: dict[str, Any], seat: int) -> None:
        players, score = len(test["wins"]), test["scores"][seat]
        self.games += test["games"]
        self.results += test["wins"][seat] + (test["draws"] + test["capped"]) / max(players, 2)
        if score and score["games"]:
            self.scores += score["mean"] * score["games"]
            self.scored += score["games"]
        self.seconds += test["seconds"]
        self.decisions += test["mean_decisions"] * test["games"]

    def share(self) -> str:
        share = self.results / self.games
        # Agresti and Coull's, which stays honest near 0 and 1.
        centre = (self.results + 2) / (self.games + 4)
        margin = 1.96 * math.sqrt(centre * (1 - centre) / (self.games + 4))
        return f"{share:.0%} ± {100 * margin:.0f}"

    def score(self) -> str:
        return f"{self.scores / self.scored:.2f}" if self.scored else ""


def playtest(game: str, seats: list[str], games: int, *options: str) -> dict[str, Any]:
    line = [game, f"--seats={','.join(seats)}", f"--games={games}", f"--cap={CAP}", "--seed=1"]
    return program.ruleplay("playtest", *line, *options)


def meet(game: str, bots: tuple[str, str], players: int, seconds: float) -> Standing:
    """The first bot against the second in all other seats, for about so long, on the same deals."""
    standing, played, games = Standing(), 0, FIRST_GAMES
    while games > 0:
        for seat in range(players):
            seats = [bots[0] if other == seat else bots[1] for other in range(players)]
            standing.add(playtest(game, seats, games, f"--first-game={played}"), seat)
        played += games
        affordable = int(played * (seconds / standing.seconds - 1))
        games = min(affordable, 8 * played, MOST_GAMES // players - played) // 2 * 2
    return standing


def seconds_a_move(game: str, bot: str, games: int) -> float:
    """With the bot in every seat, on one thread. The game's own time is part of it."""
    test = playtest(game, [bot], games, "--threads=1")
    return float(test["seconds"] / (test["games"] * test["mean_decisions"]))


def against_search(game: str, seconds: float) -> list[str]:
    """Without search against `mcts:1000`. In a team, each plays with its own kind."""
    sample = playtest(game, ["skilled"], 20)
    players, rival = len(sample["wins"]), f"mcts:{ITERATIONS}"
    if sample["seats"][0] != "skilled":
        return [game, str(players), "learns nothing", "", "", "", "", ""]
    own = seconds_a_move(game, "skilled", min(MOST_GAMES, math.ceil(4 / sample["seconds"])))
    if sample["co_operative"]:
        ours, standing = (
            meet(game, (bot, bot), players, seconds / 2) for bot in ("skilled", rival)
        )
        share, score = (
            f"{ours.share()} to {standing.share()}",
            f"{ours.score()} to {standing.score()}",
        )
        rivals_part = 1.0
    else:
        standing = meet(game, ("skilled", rival), players, seconds)
        share, score, rivals_part = standing.share(), standing.score(), 1 - 1 / players
    # Two threads are not quite twice one, so this makes the search look a little slower than it is.
    theirs = standing.seconds * sample["threads"] / (standing.decisions * rivals_part)
    times = [f"{1e6 * own:.1f}", f"{theirs / own:,.0f}"]
    return [game, str(players), share, f"{1 / players:.0%}", score, f"{standing.games:,}", *times]


def at_equal_time(game: str, seconds: float) -> Standing | None:
    sample = playtest(game, ["skilled"], 2)
    if len(sample["wins"]) != 2 or sample["co_operative"] or sample["seats"][0] != "skilled":
        return None
    budget = f"{round(1e3 * SECONDS_A_MOVE)}ms"
    return meet(game, (f"skilled:{budget}", f"mcts:{budget}"), 2, seconds)


def their_cfr(name: str, tolerance: float) -> float:
    """The seconds of OpenSpiel's C++ CFR+. Its tests of the tolerance are not timed."""
    game, started = pyspiel.load_game(name), time.perf_counter()
    solver = pyspiel.CFRPlusSolver(game)
    seconds, iterations = time.perf_counter() - started, 0
    while iterations == 0 or pyspiel.exploitability(game, solver.average_policy()) > tolerance:
        started = time.perf_counter()
        solver.evaluate_and_update_policy()
        seconds, iterations = seconds + time.perf_counter() - started, iterations + 1
    return seconds


def beside_cfr(game: str, tolerance: float, rounds: int) -> list[str]:
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(program.ruleplay("solve", game, f"--exploitability={tolerance}"))
        theirs.append(their_cfr(game.replace("-", "_"), tolerance))
    own, other = statistics.median(it["seconds"] for it in ours), statistics.median(theirs)
    figures = [f"{ours[0]['expected'][0]:.5f}", f"{ours[0]['exploitability']:.5f}"]
    return [game, *figures, f"{1e3 * own:.1f}", f"{1e3 * other:.1f}", f"{other / own:.1f}"]
