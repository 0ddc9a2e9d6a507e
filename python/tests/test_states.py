import copy
import pickle

import numpy as np
import pytest

import ruleplay


def test_names_and_actions_are_the_same_moves():
    game = ruleplay.load("connect-four")
    state = game.start()
    assert state.legal_moves() == ["a1", "b1", "c1", "d1", "e1", "f1", "g1"]
    assert [game.actions[action] for action in state.legal_actions()] == state.legal_moves()
    state.apply(np.int64(3))
    state.apply("D2")
    assert (state.moves, state.to_move, state.results) == (["d1", "d2"], 0, None)


def test_an_ending_is_that_of_the_command(command):
    state = ruleplay.play("hearts", seed=3)
    theirs = command("run", "hearts", "--seed=3", "--moves", " ".join(state.moves))
    for key in ("status", "results", "places", "scores", "reason", "to_move", "position"):
        assert getattr(state, key) == theirs[key], key
    assert state.rewards == [{"win": 1, "draw": 0, "loss": -1}[it] for it in state.results]


@pytest.mark.parametrize(
    ("move", "error", "message"),
    [
        ("a2", ruleplay.IllegalMove, "`a2` is not a legal move here"),
        (7, ruleplay.IllegalMove, r"action 7 \(`a2`\) is not legal here"),
        (-1, ruleplay.IllegalMove, "action -1 is not legal"),
        (2**80, ruleplay.IllegalMove, "is not legal"),
        (1.0, TypeError, "a move is a str or an int, not float"),
        (None, TypeError, "not NoneType"),
    ],
)
def test_a_bad_move_changes_nothing(move, error, message):
    state = ruleplay.load("connect-four").start()
    with pytest.raises(error, match=message):
        state.apply(move)
    with pytest.raises(error):
        state.apply_moves(["b1", move])
    assert state.moves == []


def test_nothing_is_played_after_the_end():
    state = ruleplay.play("tic-tac-toe", seed=1)
    assert state.is_over and state.legal_moves() == []
    for move in ("a1", 0):
        with pytest.raises(ruleplay.IllegalMove, match="the game has ended"):
            state.apply(move)


@pytest.mark.parametrize("name", ruleplay.bundled())
def test_copies_and_pickles_go_on_alike_and_apart(name):
    state = ruleplay.play(name, seed=2, cap=3)
    before = state.position
    twins = [state.copy(), copy.copy(state), copy.deepcopy(state)]
    twins.append(pickle.loads(pickle.dumps(state)))
    for twin in twins:
        for _ in range(20):
            twin.apply_moves(twin.legal_moves()[-1:])
    assert state.position == before
    assert all((it.position, it.moves) == (twins[0].position, twins[0].moves) for it in twins)


def test_a_copy_with_a_seed_rolls_other_dice(tmp_path):
    state = ruleplay.load("pig").start(1)
    copies = [state.copy(seed) for seed in range(40)]
    for each in copies:
        each.apply("roll")
    assert {each.position["variables"]["die"] for each in copies} == {1, 2, 3, 4, 5, 6}
    for each in copies:
        assert pickle.loads(pickle.dumps(each)).position == each.position
        assert (
            each.view(0).observation[each.game.layout["variables"].start]
            == (each.position["variables"]["pot"])
        )
    with pytest.raises(ruleplay.Error, match="new seed"):
        copies[0].save(tmp_path / "game.json")


def test_a_time_out_is_kept_by_its_name():
    state = ruleplay.load("tic-tac-toe").start()
    state.apply_moves("a1 timeout")
    assert pickle.loads(pickle.dumps(state)).moves == ["a1", "timeout"]


def test_records_pass_between_python_and_the_command(tmp_path, command):
    state, path = ruleplay.play("love-letter", seed=4, cap=3), tmp_path / "game.json"
    state.save(path)
    assert command("run", path)["position"] == state.position
    command("run", path, "--moves", state.legal_moves()[0], "--save", path)
    state.apply(state.legal_moves()[0])
    loaded = ruleplay.load_record(path)
    assert (loaded.moves, loaded.position) == (state.moves, state.position)
    continued = pickle.loads(pickle.dumps(ruleplay.load(path)))
    assert continued.start(9).position == state.position
    with pytest.raises(OSError, match="cannot write"):
        state.save(tmp_path / "no folder" / "game.json")


def test_a_fault_is_a_status_with_its_place(troubled):
    problem = ruleplay.playtest(troubled, 200, seed=1).problems[0]
    state = troubled.start(problem.seed)
    state.apply_moves(problem.moves)
    assert (state.status, state.results, state.rewards) == ("fault", None, [0, 0])
    assert state.problem.startswith("line 5: ")


def test_a_view_shows_one_seat_its_own_and_stays_as_it_was():
    state = ruleplay.load("kuhn-poker").start(1)
    cards = [state.position["decks"][f"p{n}.hand"]["cards"][0]["name"] for n in (1, 2)]
    ranks = [card.removeprefix("Court.") for card in cards]
    views = [state.view(seat) for seat in (0, 1, None)]
    state.apply("bet")
    shown = [[rank in str(view.scene) for rank in ranks] for view in views]
    assert shown == [[True, False], [False, True], [False, False]]
    assert [view.legal_moves() for view in views] == [["bet", "check"], [], []]
    assert [view.action_mask.sum() for view in views] == [2, 0, 0]
    with pytest.raises(ValueError, match="`seat` must be from 0 to 1"):
        state.view(2)
    with pytest.raises(TypeError, match="secrets"):
        pickle.dumps(views[0])


def test_pictures_are_those_of_the_command(tmp_path, command):
    state = ruleplay.load("othello").start()
    state.apply_moves("d3 c3")
    for ending, ours in [("svg", state.view(None).picture()), ("png", state.view(None).picture())]:
        ours.save(tmp_path / f"ours.{ending}")
    state.view(None).animation().save(tmp_path / "ours.gif")
    for ending in ("svg", "png", "gif"):
        theirs = tmp_path / f"theirs.{ending}"
        command("render", "othello", "--moves", "d3 c3", "-o", theirs)
        assert (tmp_path / f"ours.{ending}").read_bytes() == theirs.read_bytes(), ending
    assert all(it._repr_png_()[1:4] == b"PNG" for it in (state, state.game, state.view(0)))
    assert state.animation()._repr_html_().startswith('<img src="data:image/gif;base64,R0lG')
    with pytest.raises(ValueError, match="must end in .svg or .png"):
        state.picture().save(tmp_path / "rules.bgl")
