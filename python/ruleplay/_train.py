"""Training a bot, and keeping it in a file."""

import os

from ._arguments import checked_effort, threads_or_all, whole
from ._game import Game, Source, as_game


def train(
    game: Game | Source,
    path: str | os.PathLike[str],
    *,
    effort: float = 1.0,
    seed: int | None = None,
    threads: int | None = None,
    force: bool = False,
) -> str:
    """Lets a bot learn the game, writes it to `path`, and returns its name as a seat.

    `effort` scales the work. With a `seed`, training starts from nothing and always gives the same
    bot. An existing file is replaced only with `force`. It raises `Error` if nothing was learned.
    """
    name = os.fspath(path)
    if not name.lower().endswith(".bot"):
        raise ValueError(f"the name of a bot must end in .bot, and {name!r} does not")
    order = {
        "path": name,
        "force": force,
        "effort": checked_effort(effort),
        "seed": None if seed is None else whole("seed", seed, 0, 2**64 - 1),
        "threads": threads_or_all(threads),
    }
    as_game(game)._rules.train(order)
    return name
