"""Reads the table of games, `games.toml`."""

import os
import sys
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


@dataclass(frozen=True)
class Game:
    """One table of `games.toml`, whose opening comment explains the fields."""

    name: str
    game: str = ""
    corpus: str = ""
    set: dict[str, int] = field(default_factory=dict)
    openspiel: list[str] = field(default_factory=list)
    pgx: str = ""
    ludax: str = ""
    unit: str = "playouts"
    sections: list[str] = field(default_factory=lambda: ["openspiel"])

    def __post_init__(self) -> None:
        if self.unit not in ("playouts", "decisions"):
            raise ValueError(f"{self.name}: the unit must be playouts or decisions")

    def arguments(self) -> list[str]:
        """What names this game and its options on Ruleplay's command line."""
        if self.corpus:
            game = str(Path(os.environ["RULEPLAY_CORPUS"]) / self.corpus)
        elif Path(self.game).suffix:
            game = str(ROOT / self.game)
        else:
            game = self.game or self.name
        return [game, *(f"--set={name}={value}" for name, value in self.set.items())]


def all_games() -> list[Game]:
    tables = tomllib.loads((ROOT / "bench" / "games.toml").read_text(encoding="utf-8"))
    return [Game(name, **table) for name, table in tables.items()]


def games_of(section: str, chosen: list[str]) -> list[Game]:
    """The section's own games, or the ones that were chosen by name."""
    table = {game.name: game for game in all_games()}
    games = [table.get(name, Game(name)) for name in chosen]
    available = []
    for game in games or [game for game in table.values() if section in game.sections]:
        if game.corpus and not os.environ.get("RULEPLAY_CORPUS"):
            print(f"skipped {game.name}: RULEPLAY_CORPUS is not set", file=sys.stderr)
        else:
            available.append(game)
    return available


def every_game(bundled: list[str]) -> list[Game]:
    """The table's games, and those of `bundled` that it lacks."""
    return games_of("", list(dict.fromkeys([*(game.name for game in all_games()), *bundled])))


def only_games_of(section: str, chosen: list[str]) -> list[Game]:
    """As `games_of`, for a section that cannot measure other games than its own."""
    return [game for game in games_of(section, chosen) if section in game.sections]
