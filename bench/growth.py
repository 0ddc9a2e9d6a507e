"""How CPU time and peak memory grow with the size of a job: `python3 bench/growth.py PROGRAM`."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

REPEATS = 3
PLAYTEST = "--games 1000 --threads 1 --seed 1"


def rules(actions: int) -> str:
    declared = "".join(
        f"v{n} = 0 ACTION a{n} {{ IF COUNT(B WHERE this.owner == me AND this.row > {n % 8}) > v{n}"
        f" {{ v{n} += 1 me.score += {n} }} }}\n"
        for n in range(actions)
    )
    done = " ".join(f"DO a{n}" for n in range(actions))
    return f"""GAME Rules PLAYERS 2 {{ score = 0 }} GRID B 8 BY 8 TOKEN T {declared}
        RULES {{ SELECT FIELD AS f WHERE this.token == null SPAWN T TO f {done}
        IF NOT ANY(B WHERE this.token == null) {{ HIGHEST this.score WINS }} }}"""


def deck(cards: int) -> str:
    return f"""GAME Deck PLAYERS 2 {{ score = 0 PROTECTED DECK hand }}
        CARD C {{ v = EACH 1 TO {cards} }} PRIVATE DECK pile {{ C }} PUBLIC DECK out
        SETUP {{ SHUFFLE pile }}
        RULES {{ IF pile.cardCount == 0 {{ HIGHEST this.score WINS }}
        WHILE me.hand.cardCount < 3 AND pile.cardCount > 0 {{ MOVE CARD pile.top TO me.hand }}
        SELECT CARD AS c IN me.hand me.score += c.v MOVE CARD c TO out }}"""


def jobs(times: int) -> dict[str, str]:
    """Writes the files of this size, and returns the command of each job."""
    Path("rules.bgl").write_text(rules(20 * times))
    Path("deck.bgl").write_text(deck(52 * times))
    Path("moves.bgl").write_text("GAME Moves PLAYERS 2 RULES { SELECT NUMBER AS n IN 1 TO 3 }")
    board, moves = f"hex --set size={round(11 * times**0.5)}", "1,2," * 100 * times
    return {
        "rules: check": "check rules.bgl",
        "rules: playtest": f"playtest rules.bgl {PLAYTEST}",
        "board: check": f"check {board}",
        "board: playtest": f"playtest {board} {PLAYTEST}",
        "deck: check": "check deck.bgl",
        "deck: playtest": f"playtest deck.bgl {PLAYTEST}",
        "deck: watched game": "run deck.bgl --seats random --seed 1",
        "moves: run": f"run moves.bgl --moves {moves} --save record.json",
        "record: run": "run record.json",
        "record: render": "render record.json -o last.svg",
    }


def cost(command: list[str]) -> tuple[float, int]:
    """Seconds of CPU time, and kilobytes."""
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"failed: {' '.join(command)[:200]}")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss


def main() -> None:
    program = str(Path(sys.argv[1]).resolve())
    rows: dict[str, list[str]] = {}
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for times in [1, 10]:
            for name, command in jobs(times).items():
                seconds, memory = min(cost([program, *command.split()]) for _ in range(REPEATS))
                rows.setdefault(name, []).append(f"{seconds * 1000:.0f} ms, {memory >> 10} MB")
    for name, cells in rows.items():
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
