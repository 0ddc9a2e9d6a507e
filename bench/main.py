"""Measures Ruleplay, and prints a Markdown table for each section. Start it with `bench/run`."""

import argparse
import os
import platform
from pathlib import Path

import program
from games import all_games
from sections import SECTIONS, Rows, beside_build
from timing import Method


def parse_arguments() -> argparse.Namespace:
    sections = "\n".join(f"  {name:12} {section.__doc__}" for name, section in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="bench/run",
        description=f"sections:\n{sections}",
        epilog="example: bench/run openspiel hex othello",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument(
        "names",
        nargs="*",
        metavar="NAME",
        help="a section, or a game that is bundled or in bench/games.toml (default: all)",
    )
    parser.add_argument("--rounds", type=int, default=5, help="rounds of each job (default: 5)")
    parser.add_argument("--seconds", type=float, default=0.3, help="in a round (default: 0.3)")
    parser.add_argument(
        "--against",
        metavar="PROGRAM",
        help="instead of the sections, race every BGL game against this other build of Ruleplay",
    )
    arguments = parser.parse_intermixed_args()
    if arguments.rounds < 1 or arguments.seconds <= 0:
        parser.error("--rounds and --seconds must be above 0")
    bundled = [game["name"] for game in program.ruleplay("list")["games"]]
    known = {*SECTIONS, *bundled, *(game.name for game in all_games())}
    for name in arguments.names:
        if name not in known:
            parser.error(f"{name} is neither a section nor a game")
    return arguments


def processor() -> str:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    return models[0] if models else platform.machine()


def print_table(rows: Rows) -> None:
    """Rows are printed as they are measured, so the columns have fixed widths."""

    def print_row(cells: list[str]) -> None:
        padded = [cells[0].ljust(20), *(cell.rjust(12) for cell in cells[1:])]
        print(f"| {' | '.join(padded)} |", flush=True)

    headings = next(rows)
    print_row(headings)
    print_row(["-" * 20, *["-" * 11 + ":"] * (len(headings) - 1)])
    for row in rows:
        print_row(row)


def main() -> None:
    arguments = parse_arguments()
    method = Method(arguments.rounds, arguments.seconds)
    sections = [name for name in arguments.names if name in SECTIONS] or list(SECTIONS)
    games = [name for name in arguments.names if name not in SECTIONS]
    print(f"{processor()}, {os.cpu_count()} cores, {platform.system()}.")
    print(f"A rate is the best of {method.rounds} interleaved rounds of {method.seconds} s.")
    if arguments.against:
        print(f"\n## {beside_build.__doc__}\n")
        print_table(beside_build(arguments.against, games, method))
        return
    for name in sections:
        print(f"\n## {SECTIONS[name].__doc__}\n")
        print_table(SECTIONS[name](games, method))


if __name__ == "__main__":
    main()
