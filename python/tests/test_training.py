import pytest

import ruleplay


def test_a_trained_bot_takes_a_seat_as_it_does_in_the_command(tmp_path, command):
    game, path = ruleplay.load("pig", goal=20), tmp_path / "pig.bot"
    seat = ruleplay.train(game, path, effort=0.01, seed=1)
    test = ruleplay.playtest(game, 500, seats=[seat, "random"], seed=1)
    line = ["playtest", "pig", "--set=goal=20", f"--seats={seat},random", "--games=500", "--seed=1"]
    assert list(test.wins) == command(*line)["wins"]
    assert test.win_shares[0] > 0.7
    assert ruleplay.Bot(f"{seat}:20")(game.start(1).view(0)) == "roll"

    with pytest.raises(FileExistsError):
        ruleplay.train(game, path, effort=0.01)
    with pytest.raises(ruleplay.Error, match="goal=20"):
        ruleplay.playtest("pig", 1, seats=seat)


def test_skilled_is_refused_where_there_is_nothing_to_learn(tmp_path):
    with pytest.raises(ruleplay.Error, match="better than chance"):
        ruleplay.playtest("snakes-and-ladders", 1, seats="skilled")
    with pytest.raises(ValueError, match=r"must end in \.bot"):
        ruleplay.train("pig", tmp_path / "pig.txt")
