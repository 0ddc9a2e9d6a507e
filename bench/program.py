"""Runs the Ruleplay program."""

import json
import os
import subprocess
import sys
from typing import Any

from games import Game
from timing import Job, Work


def command(*arguments: str) -> list[str]:
    return [os.environ["RULEPLAY"], *arguments, "--json"]


def run(line: list[str]) -> subprocess.CompletedProcess[str]:
    """A failure ends the benchmark: a game that faults must not pass for a fast one."""
    done = subprocess.run(line, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(line)} failed:\n{done.stderr}")
    return done


def ruleplay(*arguments: str) -> dict[str, Any]:
    result: dict[str, Any] = json.loads(run(command(*arguments)).stdout)
    return result


def bundled_games() -> list[str]:
    return [it["name"] for it in ruleplay("list")["games"] if it["format"] == "bgl"]


def playtest_arguments(game: Game, games: int, threads: int, engine: str = "native") -> list[str]:
    options = [f"--games={games}", "--seed=1", f"--threads={threads}", f"--engine={engine}"]
    return ["playtest", *game.arguments(), *options]


def playouts(game: Game, threads: int = 1, engine: str = "native", seats: str = "random") -> Job:
    """Games by `ruleplay playtest`, whose `seconds` leave out compiling and training."""

    def job(games: int) -> Work:
        result = ruleplay(*playtest_arguments(game, games, threads, engine), f"--seats={seats}")
        if result["engine"] != engine:
            sys.exit(f"{game.name} ran on the engine {result['engine']}, not {engine}")
        return Work(result["seconds"], games, games * result["mean_decisions"])

    return job


def playouts_of_build(build: str, game: Game) -> Job:
    """As `playouts`, by the program at this path."""

    def job(games: int) -> Work:
        result = json.loads(run([build, *playtest_arguments(game, games, 1), "--json"]).stdout)
        return Work(result["seconds"], games, games * result["mean_decisions"])

    return job


def tournament(decks: str, engine: str) -> Job:
    """A tournament of so many games a pair, between the default seats."""

    def job(games: int) -> Work:
        options = [f"--games={games}", "--seed=1", "--threads=1", f"--engine={engine}"]
        result = ruleplay("tournament", decks, *options)
        return Work(result["seconds"], result["games"], decisions=0)

    return job


def peak_kib(*arguments: str) -> int:
    """The most resident memory that a command had.

    `time` starts it, since the system counts a child of this large process as large from birth.
    """
    is_bsd = sys.platform == "darwin"
    line = ["/usr/bin/time", *(["-l"] if is_bsd else ["-f", "%M maximum resident"])]
    if not os.path.exists(line[0]):
        sys.exit(f"measuring memory needs {line[0]} (the package `time` on Debian)")
    report = run([*line, *command(*arguments)]).stderr.splitlines()
    peak = int(next(line for line in report if "maximum resident" in line).split()[0])
    return peak // 1024 if is_bsd else peak
