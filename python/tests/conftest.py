import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

import ruleplay

ROOT = Path(__file__).parents[2]

# Of its games, some fault, some get stuck, some go on and on, and the rest end in every way.
TROUBLED = """GAME Troubled
PLAYERS 2
RULES {
  CHOOSE { "Left" { ROLL 1 TO 30 AS die }  "Right" { ROLL 4 TO 9 AS die } }
  IF die == 1 { die = 1 / (die - 1) }
  IF die == 2 { SELECT NUMBER AS n IN 1 TO 3 WHERE this > 5 }
  IF die == 3 { END GAME }
  IF die == 10 { WIN }
  END TURN
}
"""


@pytest.fixture(scope="session", autouse=True)
def own_cache(tmp_path_factory):
    os.environ["RULEPLAY_CACHE"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def program():
    """The command that was installed with the package, or the one that RULEPLAY names."""
    return os.environ.get("RULEPLAY") or str(Path(sys.executable).with_name("ruleplay"))


@pytest.fixture(scope="session")
def command(program):
    def run(*arguments):
        done = subprocess.run([program, *map(str, arguments), "--json"], capture_output=True)
        return json.loads(done.stdout)

    return run


@pytest.fixture(scope="session")
def troubled():
    return ruleplay.from_text(TROUBLED)


@pytest.fixture
def troubled_file(tmp_path):
    path = tmp_path / "troubled.bgl"
    path.write_text(TROUBLED)
    return path


@pytest.fixture(scope="session")
def root():
    return ROOT
