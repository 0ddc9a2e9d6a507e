"""Jobs of a usual size and of ten times that, to show how their cost grows."""

import time
from pathlib import Path

import program
from timing import Job, Work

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
        IF NOT ANY(B WHERE this.token == null) {{ HIGHEST this.score WINS }} END TURN }}"""


def deck(cards: int) -> str:
    return f"""GAME Deck PLAYERS 2 {{ score = 0 PROTECTED DECK hand }}
        CARD C {{ v = EACH 1 TO {cards} }} PRIVATE DECK pile {{ C }} PUBLIC DECK out
        SETUP {{ SHUFFLE pile }}
        RULES {{ IF pile.cardCount == 0 {{ HIGHEST this.score WINS }}
        WHILE me.hand.cardCount < 3 AND pile.cardCount > 0 {{ MOVE CARD pile.top TO me.hand }}
        SELECT CARD AS c IN me.hand me.score += c.v MOVE CARD c TO out END TURN }}"""


def picked(cards: int) -> str:
    """Each card is chosen from anywhere in the deck."""
    return f"""GAME Pick PLAYERS 2 CARD C {{ v = EACH 1 TO {cards} }}
        PRIVATE DECK pile {{ C }} PUBLIC DECK out SETUP {{ SHUFFLE pile }}
        RULES {{ SELECT CARD AS c IN pile WHEN NONE {{ END GAME }} MOVE CARD c TO out END TURN }}"""


def card_texts(cards: int) -> str:
    """Each card has a condition and a choice of its own."""
    declared = "".join(
        f"CARD C{n} {{ v = {n % 13} ACTION {{ CHOOSE {{"
        f' "Gain" {{ me.score += {n % 7} }} SELECT CARD AS d{n} IN me.hand {{ me.score += d{n}.v }}'
        f" }} }} CONDITION (me.score % 5 != {n % 5}) }}\n"
        for n in range(cards)
    )
    listed = " ".join(f"C{n}" for n in range(cards))
    return f"""GAME Texts PLAYERS 2 {{ score = 0 PROTECTED DECK hand }} {declared}
        PRIVATE DECK pile {{ {listed} }} PUBLIC DECK out SETUP {{ SHUFFLE pile }}
        RULES {{ IF pile.cardCount == 0 {{ HIGHEST this.score WINS }}
        DEAL 3 - me.hand.cardCount FROM pile TO me.hand
        SELECT CARD AS c IN me.hand WHERE PLAYABLE(this)
          WHEN NONE {{ MOVE CARD me.hand.top TO out END TURN }}
        MOVE CARD c TO out RESOLVE c END TURN }}"""


def arms(count: int) -> str:
    written = "".join(
        f'"Arm {n}" WHERE me.score % 7 != {n % 7} {{ me.score += {n} }}\n' for n in range(count)
    )
    return f"""GAME Arms PLAYERS 2 {{ score = 0 }} turns = 0
        RULES {{ CHOOSE {{ {written} }} turns += 1
        IF turns == 10 {{ HIGHEST this.score WINS }} END TURN }}"""


def commands(folder: Path, times: int) -> dict[str, list[str]]:
    """Writes the files of this size, and returns the arguments of each job, in the order to run."""
    (folder / "rules.bgl").write_text(rules(20 * times))
    (folder / "deck.bgl").write_text(deck(52 * times))
    (folder / "large-deck.bgl").write_text(deck(3_200 * times))
    (folder / "picked.bgl").write_text(picked(3_200 * times))
    (folder / "texts.bgl").write_text(card_texts(300 * times))
    (folder / "arms.bgl").write_text(arms(700 * times))
    (folder / "moves.bgl").write_text("GAME M PLAYERS 2 RULES { SELECT NUMBER AS n IN 1 TO 3 }")
    board, moves = f"hex --set size={round(11 * times**0.5)}", "1,2," * 100 * times
    lines = {
        "rules: check": "check ./rules.bgl",
        "rules: playtest": f"playtest ./rules.bgl {PLAYTEST}",
        "board: check": f"check {board}",
        "board: playtest": f"playtest {board} {PLAYTEST}",
        "deck: check": "check ./deck.bgl",
        "deck: playtest": f"playtest ./deck.bgl {PLAYTEST}",
        "deck: watched game": "run ./deck.bgl --seats random --seed 1",
        "large deck: playtest": f"playtest ./large-deck.bgl {PLAYTEST} --cap 100000",
        "picked: playtest": f"playtest ./picked.bgl {PLAYTEST} --cap 100000",
        "texts: check": "check ./texts.bgl",
        "texts: playtest": f"playtest ./texts.bgl {PLAYTEST}",
        "arms: check": "check ./arms.bgl",
        "arms: playtest": f"playtest ./arms.bgl {PLAYTEST}",
        "moves: run": f"run ./moves.bgl --moves {moves} --save ./record.json",
        "record: run": "run ./record.json",
        "record: render": "render ./record.json -o ./last.svg",
    }
    return {
        name: [str(folder / word) if word.startswith("./") else word for word in line.split()]
        for name, line in lines.items()
    }


def whole_runs(arguments: list[str]) -> Job:
    """From the program's start to its end."""

    def job(runs: int) -> Work:
        started = time.perf_counter()
        for _ in range(runs):
            program.run(program.command(*arguments))
        return Work(time.perf_counter() - started, runs, decisions=0)

    return job
