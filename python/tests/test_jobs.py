"""Playtests, sweeps, tournaments, bots and the solvers."""

import dataclasses

import pytest
from IPython.lib.pretty import pretty

import ruleplay

FIGURES = ["games", "wins", "decided", "draws", "lost", "stuck", "capped", "faults"]
LENGTHS = ["mean_decisions", "sd_decisions", "median_decisions"]


def first_move(view):
    return view.legal_moves()[0]


def test_a_playtest_has_the_figures_of_the_command(troubled_file, command):
    test = ruleplay.playtest(troubled_file, 5_000, seed=7, cap=30, first_game=11)
    theirs = command("playtest", troubled_file, "--games=5000", "--seed=7", "--cap=30",
                     "--first-game=11")  # fmt: skip
    assert {key: getattr(test, key) for key in FIGURES + LENGTHS} == {
        key: theirs[key] for key in FIGURES + LENGTHS
    }
    assert list(map(list, test.win_intervals)) == theirs["win_intervals"]
    assert [it.kind for it in test.problems] == ["fault", "stuck", "capped"]
    for ours, problem in zip(test.problems, theirs["problems"], strict=True):
        ours = dataclasses.asdict(ours) | {"moves": " ".join(ours.moves)}
        assert ours == {key: problem[key] for key in ours}


def test_bots_play_as_in_the_command(command):
    test = ruleplay.playtest("love-letter", 30, seats=["mcts:20", "random"], rotate=True, seed=1)
    theirs = command("playtest", "love-letter", "--games=30", "--seats=mcts:20,random", "--rotate",
                     "--seed=1")  # fmt: skip
    assert (test.wins, test.mean_decisions) == (theirs["wins"], theirs["mean_decisions"])
    assert test.wins_by_bot == {kind["bot"]: kind["wins"] for kind in theirs["bots"]}


def test_games_with_a_function_are_counted_as_the_others():
    # With one move to choose from, a function plays the very games that `random` does.
    game = ruleplay.from_text("""GAME Forced PLAYERS 3
        RULES {
          CHOOSE { "Go" { ROLL 1 TO 20 AS die } }
          IF die == 1 { die = 1 / (die - 1) }
          IF die == 2 { SELECT NUMBER AS n IN 1 TO 3 WHERE this > 5 }
          IF die == 3 { END GAME }
          IF die == 4 { WIN }
          END TURN
        }""")
    options = {"seed": 3, "cap": 12, "rotate": True}
    ours = ruleplay.playtest(game, 300, seats=[first_move, "mcts:2", "random"], **options)
    native = ruleplay.playtest(game, 300, seats=["mcts:1", "mcts:2", "random"], **options)
    assert ours.seats == ["first_move", "mcts:2", "random"]
    assert list(ours.wins_by_bot.values()) == list(native.wins_by_bot.values())
    assert dataclasses.replace(ours, seats=native.seats, wins_by_bot=native.wins_by_bot) == native
    assert len(native.problems) == 3 and native.draws and all(native.wins)


def test_a_function_is_shown_its_own_view_and_blamed_for_its_move():
    seats = []

    def wayward(view):
        seats.append(view.seat)
        return "z9" if len(seats) == 2 else view.legal_actions()[0]

    with pytest.raises(ruleplay.IllegalMove) as raised:
        ruleplay.play("tic-tac-toe", ["random", wayward], seed=1)
    assert seats == [1, 1]
    assert raised.value.__notes__ == ["`wayward` chose it, in seat 1 with the seed 1"]


def test_two_functions_of_one_name_keep_their_own_wins():
    seats = [lambda view: view.legal_moves()[0], lambda view: view.legal_moves()[0]]
    test = ruleplay.playtest("tic-tac-toe", 3, seats=seats)
    assert test.wins_by_bot == {"<lambda>": 3, "<lambda> (1)": 0}


def test_a_bot_takes_a_win_and_only_its_own_turn():
    state = ruleplay.load("tic-tac-toe").start()
    state.apply_moves("a1 b1 a2 b2")
    assert ruleplay.Bot("mcts:200", seed=1)(state.view(0)) == "a3"
    with pytest.raises(ruleplay.Error, match="seat 0 is to move"):
        ruleplay.Bot("random")(state.view(1))


def test_endless_loops_end_a_playtest_early():
    game = ruleplay.from_text('GAME L PLAYERS 1 RULES { CHOOSE { "Go" { WHILE 1 == 1 {} } } WIN }')
    test = ruleplay.playtest(game, seed=1)
    assert (test.stopped, test.games, test.faults) == ("endless_loops", 200, 200)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"games": 0}, ValueError, "`games` must be from 1 to"),
        ({"games": 1e3}, TypeError, "`games` must be a whole number"),
        ({"seed": -1}, ValueError, "`seed` must be from 0 to"),
        ({"seats": "mtcs:9"}, ValueError, "did you mean `mcts`"),
        ({"seats": ["random"] * 3}, ValueError, "3 seats, but the game has 2"),
        ({"seats": [1, 2]}, TypeError, "a seat is a bot's name or a function"),
        ({"seats": "greedy"}, ruleplay.Error, "needs an evaluation"),
    ],
)
def test_bad_arguments_are_named(options, error, message):
    with pytest.raises(error, match=message):
        ruleplay.playtest("pig", **options)


def test_a_sweep_has_the_figures_of_the_command(command):
    rows = ruleplay.sweep("pig", {"players": [2, 3], "goal": range(10, 12)}, 500, seed=2)
    theirs = command("playtest", "pig", "--sweep=players=2,3", "--sweep=goal=10..11",
                     "--games=500", "--seed=2")  # fmt: skip
    expected = [(row["settings"], row["wins"]) for row in theirs["sweep"]]
    assert [(setting, test.wins) for setting, test in rows] == expected
    with pytest.raises(TypeError, match="no keyword `goal`"):
        ruleplay.sweep("pig", {"players": [2]}, goal=3)


def test_a_tournament_has_the_figures_of_the_command(command):
    ours = ruleplay.tournament("standard", 21, seats="greedy", seed=5, index=True)
    theirs = command("tournament", "standard", "--games=21", "--seats=greedy", "--seed=5",
                     "--set=index=true")  # fmt: skip
    assert ours.games_per_pair == theirs["games_per_pair"] == 22
    for standing, row, scores in zip(
        ours.ranking, theirs["ranking"], theirs["matrix"], strict=True
    ):
        figures = dataclasses.asdict(standing) | {"interval": list(standing.interval)}
        assert list(figures.pop("against").values()) == [it for it in scores if it is not None]
        assert figures == {key: row[key] for key in figures}
    with pytest.raises(ruleplay.LoadError, match="2 to 1000 decks, not 1"):
        ruleplay.tournament("ladder")


def test_a_puzzle_is_solved_from_any_position():
    state = ruleplay.load("baba").start()
    solution = ruleplay.solve("baba")
    assert (solution.status, len(solution.moves), solution.optimal) == ("solved", 6, True)
    state.apply_moves(solution.moves[:2])
    state.apply_moves(ruleplay.solve(state).moves)
    assert (state.results, len(state.moves)) == (["win"], 6)
    assert len(ruleplay.solve("baba", forbid="flag is win").moves) == 13


def test_a_game_for_two_has_its_value():
    state = ruleplay.load("tic-tac-toe").start()
    assert ruleplay.solve(state).value == "draw"
    state.apply_moves("a1 b1 a2 b2")
    solution = ruleplay.solve(state)
    assert (solution.value, solution.moves) == ("win", ["a3"])
    assert ruleplay.solve("othello", time=0.05).stopped == "time"
    with pytest.raises(ruleplay.Error, match="rolls dice"):
        ruleplay.solve("pig")


def test_no_answer_rests_on_a_fault():
    game = ruleplay.from_text("""GAME Trap PLAYERS 1
        RULES { SELECT NUMBER AS n IN 0 TO 1  n = 1 / n  LOSE }""")
    with pytest.raises(ruleplay.Fault) as raised:
        ruleplay.solve(game)
    assert raised.value.moves == ["0"]


def test_a_notebook_shows_results_as_tables():
    def shown(result):
        return [line.split() for line in pretty(result).splitlines()]

    game = ruleplay.from_text('GAME First PLAYERS 2 RULES { CHOOSE { "Go" { WIN } } }')
    assert shown(ruleplay.playtest(game, 2000, seed=1))[1:] == [
        ["Seat", "0", "wins", "2,000", "100.00%"],
        ["Seat", "1", "wins", "0", "0.00%"],
        ["Draws", "0", "0.00%"],
        ["Seat", "1", "never", "got", "a", "decision"],
    ]
    contest = ruleplay.tournament("standard", 2, seats="random", seed=1)
    assert [row[2] for row in shown(contest)] == [it.name for it in contest.ranking]
