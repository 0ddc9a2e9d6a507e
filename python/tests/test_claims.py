"""Teams, idle seats, namesakes, and files that are in the way."""

import dataclasses

import pytest

import ruleplay

pytestmark = pytest.mark.filterwarnings("ignore::ruleplay.RulesWarning")


@pytest.fixture
def claims(root):
    return root / "crates/cli/tests/claims"


def first_move(view):
    return view.legal_moves()[0]


def test_a_co_operative_game_is_solved_for_the_team(claims):
    game = ruleplay.load(claims / "co-operative.bgl")
    found = ruleplay.solve(game)
    assert (found.moves, found.value, found.together) == (["help"] * 4, "win", True)
    state = game.start(0)
    state.apply("idle")
    assert ruleplay.solve(state).status == "unsolvable"
    assert not ruleplay.solve("tic-tac-toe").together


@pytest.mark.parametrize("seat", ["mcts:20", first_move])
def test_bots_that_share_results_are_not_compared(claims, seat):
    game = claims / "co-operative.bgl"
    test = ruleplay.playtest(game, 100, seats=[seat, "random"], rotate=True, seed=1)
    assert test.is_co_operative and not test.compares_bots
    assert test.shared_by_bots == test.decided > 0
    assert "All win" in str(test) and "wins" not in str(test)


@pytest.mark.parametrize("seats", ["random", first_move])
def test_a_seat_that_never_decides_is_the_commands_problem(claims, command, seats):
    game = claims / "no-end-turn.bgl"
    test = ruleplay.playtest(game, 100, seats=seats, seed=1, first_game=3)
    [theirs] = command("playtest", game, "--games=100", "--seed=1", "--first-game=3")["problems"]
    [ours] = (dataclasses.asdict(problem) | {"moves": ""} for problem in test.problems)
    assert ours == {key: theirs[key] for key in ours} and ours["kind"] == "idle"
    assert "Seat 1 never got a decision" in str(test)


def test_a_bundled_name_is_refused_beside_a_file_of_that_name(claims, tmp_path, monkeypatch):
    (tmp_path / "hearts.bgl").write_bytes((claims / "co-operative.bgl").read_bytes())
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ruleplay.LoadError, match="bundled:hearts"):
        ruleplay.load("hearts")
    assert ruleplay.load("bundled:hearts").name == "Hearts"


@pytest.mark.parametrize("ending", ["svg", "png", "gif", "json"])
def test_a_file_in_the_way_stays_unless_it_is_forced(tmp_path, ending):
    state, path = ruleplay.load("tic-tac-toe").start(1), tmp_path / f"a.{ending}"

    def save(**options):
        made = {"gif": state.animation, "json": state.copy}.get(ending, state.picture)
        made().save(path, **options)

    path.write_text("mine")
    with pytest.raises(FileExistsError, match="force=True"):
        save()
    assert path.read_text() == "mine"
    save(force=True)
    before = path.read_bytes()
    state.apply("a1")
    save()
    assert path.read_bytes() != before


def test_a_record_is_not_replaced_by_another_game(tmp_path):
    game, path = ruleplay.load("pig"), tmp_path / "a.json"
    game.start(1).save(path)
    with pytest.raises(FileExistsError, match="already holds a game"):
        game.start(2).save(path)
