"""The first inputs and the dictionary of each target, made from the project's own files."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent

# What editors and web pages put into text.
PASTED = ["\ufeff", "\u00a0", "\u200b", "\r\n", "\t", "“", "”", "```\n", "é", "♟", "\0"]


def texts(*patterns: str) -> Iterator[str]:
    for pattern in patterns:
        for path in sorted(ROOT.glob(pattern)):
            yield path.read_text(encoding="utf-8")


def cases(name: str) -> list[Any]:
    return [json.loads(line) for line in next(texts(f"cases/{name}.jsonl")).splitlines()]


def bgl() -> Iterator[str]:
    yield from texts("games/*.bgl", "bench/games/*.bgl")
    yield from (case["source"] for case in cases("bgl-semantics"))


def baba() -> Iterator[str]:
    for level in texts("levels/*.baba", "levels/keke/*.json"):
        yield f"{level}\0up, left >>V↓ rrd wait\0rock is win"
    for case in cases("baba-simple")[:60]:
        yield "\n".join(case["level"]) + f"\0{case['moves']}\0b i y"
    for case in cases("keke-quirks"):
        entry = {"id": case["id"], "ascii": case["ascii"], "solution": case["moves"]}
        yield json.dumps({"levels": [entry]}) + f"\0{case['moves']}\0baba is you"


def format_war() -> Iterator[str]:
    variations = "index=true draw=1 shared=true elastic=true swap=false"
    for deck in texts("games/format-war/*.fw"):
        for settings in ["", variations, "scale=2", "opening=wild start_cap=99 turn_limit=3"]:
            yield f"{settings}\0{deck}"
    yield f"{variations}\0+\n{{+}}>\n<@\n!\n?&\n-\n\0" + "40 0 0 0 0 0 0 0\n"
    yield from ("\0" + json.dumps(case["position"]) for case in cases("format-war")[::5])


def cards() -> Iterator[str]:
    rows = [
        ["Name", "Count", "Cost", "Suit", "Flying", "Text", "Notes"],
        ["Fire Imp", "3", "2", "red", "yes", '"Say ""hi"", then\n{draw}"', "too good?"],
        ["", "", "", "", "", "", ""],
        ["Ace of Cups", "x2", "-1", "Blue", "no", "é", ""],
        ["7", "1", "1.000", "red", "", "", ""],
        ["Total", "6", "", "", "", "", ""],
    ]
    for separator in ",;\t":
        for width in range(1, len(rows[0]) + 1):
            sheet = "".join(separator.join(row[:width]) + "\n" for row in rows)
            yield from [sheet, f"My cards\n\n{sheet}", f"sep={separator}\n{sheet}"]
    # Words that BGL keeps for itself, and that a designer may use all the same.
    for word in sorted(set(re.findall(r"[A-Za-z]{2,}", next(texts("games/love-letter.bgl"))))):
        yield f"Name,Copies,{word},Kind\n{word},1,2,a\nb,2,3,{word}\n"


def files() -> Iterator[str]:
    yield from texts("crates/cli/tests/records/1-*.json", "crates/lab/tests/fixtures/hill-*.json")
    yield "random,greedy,search:3,mcts:1000,mcts:250ms,mcts:2s"


SEEDS: dict[str, Callable[[], Iterator[str]]] = {
    "baba": baba,
    "bgl_native": bgl,
    "bgl_text": bgl,
    "cards": cards,
    "files": files,
    "format_war": format_war,
}


def dictionary(seeds: list[str]) -> str:
    """The commonest words of the seeds, in libFuzzer's format."""
    counts = Counter(word for seed in seeds for word in set(re.findall(r"[A-Za-z_]{2,30}", seed)))
    words = PASTED + [word for word, _ in counts.most_common(400)]
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    return "".join(f'"{word}"\n' for word in escaped)
