"""The `ruleplay` command."""

import glob
import signal
import sys

from . import _native


def main() -> None:
    # Python's own handler would wait for the command to end.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    arguments = sys.argv[1:]
    if sys.platform == "win32":
        # Its shells leave `*.bgl` for the program to expand.
        arguments = [path for it in arguments for path in _matches(it) or [it]]
    sys.exit(_native.run_command(["ruleplay", *arguments]))


def _matches(word: str) -> list[str]:
    return sorted(glob.glob(word.replace("[", "[[]"))) if "*" in word or "?" in word else []


if __name__ == "__main__":
    main()
