"""Each call here would take hours."""

import subprocess
import sys

import pytest

# The signal comes from another Python thread, which runs only if the call has released the GIL.
SCRIPT = """
import os, signal, threading
import ruleplay

def go():
    {call}

signal.signal(signal.SIGINT, signal.default_int_handler)
threading.Timer(0.4, os.kill, (os.getpid(), signal.SIGINT)).start()
try:
    go()
except KeyboardInterrupt:
    print("interrupted, and then", ruleplay.playtest("pig", 5).games)
"""


@pytest.mark.parametrize(
    "call",
    [
        'ruleplay.gymnasium.vector_env("hex", 2, opponents="mcts:1000s", seat=1)',
        'ruleplay.playtest("othello", 10**12)',
        'ruleplay.playtest("hex", seats="mcts:3600s", cap=50)',
        'ruleplay.sweep("pig", {"goal": [50, 100]}, 10**12)',
        'ruleplay.Bot("mcts:3600s")(ruleplay.load("hex").start().view(0))',
        'ruleplay.tournament("beginner", 10**5, seats="search:12")',
        'ruleplay.solve("hex")',
        'ruleplay.solve(ruleplay.from_text("GAME Far PLAYERS 1 n = 0 RULES { CHOOSE { \\"Go\\" '
        '{ n += 1 } } IF n % 2 == 2 { WIN } }"))',
        'ruleplay.play("keke", lambda view: "s", cap=10**4).animation()',
    ],
)
def test_a_long_call_lets_threads_run_and_stops_on_ctrl_c(call):
    line = [sys.executable, "-c", SCRIPT.format(call=call)]
    done = subprocess.run(line, capture_output=True, text=True, timeout=60)
    assert (done.stdout, done.stderr) == ("interrupted, and then 5\n", "")
