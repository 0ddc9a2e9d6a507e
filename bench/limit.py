"""Random playouts by the hand-written bit boards of `limit.rs`."""

import json
import os

import program
from games import Game
from timing import Job, Work


def playouts(game: Game) -> Job:
    def job(games: int) -> Work:
        result = json.loads(program.run([os.environ["LIMIT"], game.name, str(games)]).stdout)
        return Work(result["seconds"], games, decisions=0)

    return job
