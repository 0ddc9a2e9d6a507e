"""Random playouts by hand-written engines: those of `limit.rs`, and shakmaty for chess."""

import json
import os

import program
from games import Game
from timing import Job, Work


def playouts(game: Game) -> list[Job]:
    """One for each build. Whether vectors pay depends on the processor."""
    if game.name == "chess":
        return [playouts_by([os.environ["CHESS_LIMIT"]])]
    return [playouts_by([os.environ["LIMIT"] + build, game.name]) for build in ("", "-scalar")]


def playouts_by(line: list[str]) -> Job:
    def job(games: int) -> Work:
        result = json.loads(program.run([*line, str(games)]).stdout)
        return Work(result["seconds"], games, decisions=0)

    return job
