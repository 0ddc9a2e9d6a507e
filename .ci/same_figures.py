"""Holds a build for another system to this one's figures.

same_figures.py PROGRAM RUNNER... OTHER_PROGRAM
"""

import json
import subprocess
import sys
from typing import Any

PLAYTESTS = [
    "connect-four --games 1000000",
    "chess --games 200",
    "go --games 200",
    "backgammon --games 1000",
    "hearts --games 5000",
    "holdem --games 500",
    "gemcutters --games 1000",
    "love-letter --games 5 --seats mcts:20",
    "format-war --games 200",
]
# These tell of the machine, not of the games.
IGNORED = {"seconds", "games_per_second", "threads"}


def figures(program: list[str], arguments: str) -> dict[str, Any]:
    line = [*program, "playtest", *arguments.split(), "--seed=1", "--json"]
    printed = json.loads(subprocess.run(line, stdout=subprocess.PIPE, check=True).stdout)
    return {key: value for key, value in printed.items() if key not in IGNORED}


def main() -> None:
    own, other = sys.argv[1:2], sys.argv[2:]
    for arguments in PLAYTESTS:
        wanted, found = figures(own, arguments), figures(other, arguments)
        if found != wanted or found["engine"] != "native":
            sys.exit(f"`{arguments}` gives\n{found}\nand not, as native code,\n{wanted}")
        print(f"{arguments}: the same figures, as native code", flush=True)


if __name__ == "__main__":
    main()
