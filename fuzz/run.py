#!/usr/bin/env python3
"""Builds the fuzz targets, seeds them, and runs each for a length of CPU time."""

import argparse
import os
import subprocess
import sys
from pathlib import Path

from seeds import SEEDS, dictionary

FUZZ = Path(__file__).resolve().parent
TARGET = FUZZ / "target"
MOST_FINDINGS = 5

# The timeout is by the clock, so it leaves room for a busy machine.
OPTIONS = ["-dict=dictionary", "-artifact_prefix=findings/", "-max_len=12000", "-timeout=200"]


def build() -> None:
    wrapper = {"RUSTC_WRAPPER": str(FUZZ / "instrument"), "CARGO_TARGET_DIR": str(TARGET)}
    subprocess.run(["cargo", "build"], cwd=FUZZ, env=os.environ | wrapper, check=True)


def prepare(name: str) -> Path:
    """The folder of a target's corpus, log and findings. Its corpus grows from run to run."""
    folder = TARGET / "runs" / name
    for part in ["corpus", "findings"]:
        (folder / part).mkdir(parents=True, exist_ok=True)
    seeds = list(SEEDS[name]())
    for number, seed in enumerate(seeds):
        (folder / "corpus" / f"seed-{number}").write_bytes(seed.encode())
    (folder / "dictionary").write_text(dictionary(seeds), encoding="ascii")
    return folder


def fuzz_once(name: str, folder: Path, seconds: int) -> tuple[float, bool]:
    """Fuzzes until the time is up or something is found. Returns the time, and which it was."""
    with (folder / "log").open("ab") as log:
        command = [str(TARGET / "debug" / name), *OPTIONS, f"-max_total_time={seconds}", "corpus"]
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
    return usage.ru_utime + usage.ru_stime, status != 0


def fuzz(name: str, seconds: int) -> int:
    """Returns the number of findings."""
    folder, spent, findings = prepare(name), 0.0, 0
    while findings < MOST_FINDINGS:
        time, found = fuzz_once(name, folder, max(1, round(seconds - spent)))
        spent += time
        findings += found
        # libFuzzer goes by the clock, which runs ahead of the CPU time on a busy machine.
        if spent >= seconds:
            break
    print(f"{name}: {findings} findings in {spent:.0f} s of CPU time; see {folder}", flush=True)
    return findings


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", help=f"by default all: {', '.join(SEEDS)}")
    parser.add_argument("--seconds", type=int, default=600, help="for each target (600)")
    parser.add_argument("--no-build", action="store_true", help="run the targets as last built")
    arguments = parser.parse_args()
    if unknown := set(arguments.targets) - set(SEEDS):
        parser.error(f"there is no target {', '.join(unknown)}")
    if not arguments.no_build:
        build()
    return int(sum(fuzz(name, arguments.seconds) for name in arguments.targets or SEEDS) > 0)


if __name__ == "__main__":
    sys.exit(main())
