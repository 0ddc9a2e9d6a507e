"""What the report makes of flaws that are planted in bundled games, and of games that have none."""

import tempfile
import time
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import program

HERE = Path(__file__).parent
ACCUSATIONS = {"too_strong", "too_weak", "seat_advantage", "strong_pair", "dominant_strategy"}


@dataclass(frozen=True)
class Plant:
    game: str
    flaw: str
    card: str | None = None
    set: str = ""
    edit: tuple[str, str] | None = None
    seat: str | None = None

    def text(self) -> str:
        text = rules_of(self.game)
        if self.edit:
            old, new = self.edit
            if text.count(old) != 1:
                raise ValueError(f"{self.game} has {old!r} {text.count(old)} times")
            text = text.replace(old, new)
        if self.seat:
            block = text.index("{", text.index("\nPLAYERS")) + 1
            text = f"{text[:block]} PLAYER 2 SETUP {{ {self.seat} }} {text[block:]}"
        return text

    def options(self) -> list[str]:
        return [f"--set={self.card}.{it}" for it in self.set.split()]

    def accusation(self) -> str:
        kind = "too_weak" if self.flaw == "dead card" else "too_strong"
        return f"{kind} {self.card}" if self.card else "seat_advantage 2"


def plants() -> list[Plant]:
    return [Plant(**it) for it in tomllib.loads((HERE / "plants.toml").read_text())["plants"]]


def rules_of(game: str) -> str:
    return (HERE.parent / "games" / f"{game}.bgl").read_text()


def report(text: str, *options: str) -> tuple[dict[str, Any], float]:
    """With the seconds that the whole command took."""
    with tempfile.TemporaryDirectory() as folder:
        rules, started = Path(folder, "rules.bgl"), time.perf_counter()
        rules.write_text(text)
        page = f"--report={rules.with_suffix('.html')}"
        test = program.ruleplay("playtest", str(rules), page, "--seed=1", *options)
        return test["report"], time.perf_counter() - started


def accusations(made: dict[str, Any]) -> set[str]:
    """Each alarm or warning about a card, a seat, a pair or a plan, with whom it is about."""
    flaws = [it for it in made["findings"] if it["level"] != "note" and it["kind"] in ACCUSATIONS]
    return {
        f"{it['kind']} {it['text'].split()[1] if it['kind'] == 'seat_advantage' else it['name']}"
        for it in flaws
    }
