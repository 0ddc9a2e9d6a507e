"""On a real local Ray, with two workers."""

import ipaddress
import os
import signal
import subprocess
import sys
import threading
import time
import warnings

import psutil
import pytest
import ray

import ruleplay


@pytest.fixture(scope="module", autouse=True)
def cluster():
    ruleplay.ray.start("local", workers=2)
    yield
    ray.shutdown()


def ray_processes():
    """They all descend from this one."""
    return psutil.Process().children(recursive=True)


def busy_workers():
    found = []
    for process in ray_processes():
        try:
            if "ray::_run" in " ".join(process.cmdline()):
                found.append(process.pid)
        except psutil.NoSuchProcess:
            continue
    return found


def test_a_playtest_equals_that_of_one_process_though_its_file_is_gone(troubled_file):
    game = ruleplay.load(troubled_file)
    troubled_file.unlink()
    options = {"seed": 1, "cap": 25, "first_game": 5}
    test = ruleplay.ray.playtest(game, 20_001, **options)
    assert test == ruleplay.playtest(game, 20_001, threads=1, **options)
    assert (test.games, len(test.problems)) == (20_001, 3)


def test_bots_and_functions_take_the_same_seats():
    options = {"seed": 2, "rotate": True}
    for seats in (["mcts:10", "random", "random"], [lambda view: view.legal_moves()[0]] * 3):
        game = ruleplay.load("love-letter", players=3)
        test = ruleplay.ray.playtest(game, 37, seats=seats, **options)
        assert test == ruleplay.playtest(game, 37, seats=seats, **options)


def test_the_usual_number_of_games_and_an_early_stop_are_the_same():
    loop = ruleplay.from_text('GAME L PLAYERS 1 RULES { CHOOSE { "Go" { WHILE 1 == 1 {} } } WIN }')
    for game, games in [("tic-tac-toe", 1_000_000), (loop, 200)]:
        test = ruleplay.ray.playtest(game, seed=3)
        assert test == ruleplay.playtest(game, seed=3) and test.games == games


def test_a_sweep_equals_that_of_one_process():
    axes = {"players": [2, 4], "goal": [10, 20, 30]}
    assert ruleplay.ray.sweep("pig", axes, 999, seed=4) == ruleplay.sweep("pig", axes, 999, seed=4)


def test_a_report_a_balance_and_a_comparison_equal_those_of_one_process(root):
    old, work = (
        ruleplay.load(root / "crates/cli/tests/claims/stalls.bgl"),
        {"seed": 1, "effort": 0.01},
    )
    new, tune = old.variant(**{"Silk.cost": 4}), {"Silk.cost": [3, 4]}
    assert ruleplay.ray.report(old, **work) == ruleplay.report(old, **work)
    assert ruleplay.ray.balance(old, tune, **work) == ruleplay.balance(old, tune, **work)
    assert ruleplay.ray.compare(old, new, **work) == ruleplay.compare(old, new, **work)


def test_a_tournament_equals_that_of_one_process():
    options = {"seats": "greedy", "seed": 5, "opening": "wild"}
    ours = ruleplay.ray.tournament("beginner", 50, **options)
    assert ours == ruleplay.tournament("beginner", 50, **options)


def test_a_worker_that_is_killed_in_mid_run_changes_nothing():
    killed, done = [], threading.Event()

    def kill_one():
        # A worker that is seen twice over is in a task, and not between two.
        while not done.is_set():
            before = busy_workers()
            time.sleep(0.02)
            if still_busy := set(before) & set(busy_workers()):
                killed.append(still_busy.pop())
                return os.kill(killed[0], signal.SIGKILL)

    killer = threading.Thread(target=kill_one)
    killer.start()
    try:
        test = ruleplay.ray.playtest("othello", 400_000, seed=6)
    finally:
        done.set()
        killer.join()
    assert len(killed) == 1
    assert test == ruleplay.playtest("othello", 400_000, seed=6)


def test_a_worker_that_dies_at_a_known_game_has_its_task_played_again(tmp_path):
    driver, grave = os.getpid(), tmp_path / "grave"

    def fatal(view):
        if os.getpid() != driver and len(view.legal_moves()) == 3 and not grave.exists():
            grave.touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return view.legal_moves()[0]

    options = {"seats": [fatal, "random"], "seed": 7}
    test = ruleplay.ray.playtest("tic-tac-toe", 400, **options)
    assert grave.exists() and test == ruleplay.playtest("tic-tac-toe", 400, **options)


def test_an_error_in_a_task_is_raised_as_it_is():
    with pytest.raises(ruleplay.IllegalMove, match="`z9` is not a legal move"):
        ruleplay.ray.playtest("tic-tac-toe", 100, seats=lambda view: "z9")


def test_a_seat_is_idle_or_not_as_in_one_process(root):
    rare = """GAME A PLAYERS 2
        RULES { CHOOSE { "a" { } }  ROLL 1 TO 900 AS d  IF d > 1 { WIN }  END TURN }"""
    with warnings.catch_warnings(action="ignore", category=ruleplay.RulesWarning):
        slip = ruleplay.load(root / "crates/cli/tests/claims/no-end-turn.bgl")
        for game, games, idle in [(slip, 120, [1]), (ruleplay.from_text(rare), 4_000, [])]:
            test = ruleplay.ray.playtest(game, games, seed=1)
            assert test == ruleplay.playtest(game, games, seed=1)
            assert [problem.seat for problem in test.problems] == idle


def test_a_submitted_job_joins_the_ray_that_its_environment_names():
    address = ray.get_runtime_context().gcs_address
    script = (
        "import ray, ruleplay; ruleplay.ray.playtest('pig', 9);"
        "print(ray.get_runtime_context().gcs_address)"
    )
    environment = os.environ | {"RAY_ADDRESS": address, "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    line = [sys.executable, "-c", script]
    done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=120)
    assert done.stdout.splitlines()[-1:] == [address], done


def test_another_program_joins_by_address():
    address = ray.get_runtime_context().gcs_address
    call = f"ruleplay.ray.playtest('pig', 99, seed=8, address={address!r})"
    script = f"import ruleplay; print({call}.wins)"
    # On loopback, Ray must be told that it has no other address.
    environment = os.environ | {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0"}
    line = [sys.executable, "-c", script]
    done = subprocess.run(line, env=environment, capture_output=True, text=True, timeout=120)
    assert done.stdout.splitlines()[-1:] == [str(ruleplay.playtest("pig", 99, seed=8).wins)], done
    with pytest.raises(ruleplay.Error, match="a Ray is running here"):
        ruleplay.ray.start("127.0.0.1:1")


def test_it_stays_on_loopback_with_no_dashboard_and_no_usage_reports():
    ruleplay.ray.playtest("pig", 100)
    hosts = set()
    for process in [psutil.Process(), *ray_processes()]:
        try:
            assert "dashboard.py" not in " ".join(process.cmdline())
            ends = [end for it in process.net_connections() for end in (it.laddr, it.raddr) if end]
        except psutil.NoSuchProcess:
            continue
        hosts |= {ipaddress.ip_address(end.ip.removeprefix("::ffff:")) for end in ends}
    assert hosts and all(host.is_loopback for host in hosts), hosts
    setting = ray.remote(lambda: os.environ["RAY_USAGE_STATS_ENABLED"])
    assert ray.get(setting.remote()) == "0"


def test_under_uv_run_it_uploads_nothing(tmp_path):
    # Ray knows `uv run` by the command line of a parent process, which this script stands in for.
    (tmp_path / "run").write_text(
        f"import subprocess\nsubprocess.run([{sys.executable!r}, 'job.py'], check=True)"
    )
    (tmp_path / "job.py").write_text(
        "import ray, ruleplay\n"
        "from ray._private.runtime_env.uv_runtime_env_hook import _get_uv_run_cmdline\n"
        "assert _get_uv_run_cmdline()\n"
        "ruleplay.ray.start('local', workers=1)\n"
        "assert not ray.get_runtime_context().runtime_env.get('working_dir')\n"
    )
    subprocess.run(
        ["uv", "run", "job.py"], executable=sys.executable, cwd=tmp_path, check=True, timeout=300
    )
