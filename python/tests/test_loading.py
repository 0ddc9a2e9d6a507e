import json
import pickle
import subprocess
import sys

import pytest

import ruleplay

RACE = """GAME Race
PLAYERS 2-4 { score = 0 }
OPTION level = 20
RULES {
  CHOOSE { "Walk" { me.score += 3 }  "Leap" { ROLL 0 TO 6 AS die  me.score += die } }
  IF me.score >= level { HIGHEST this.score WINS }
  END TURN
}
"""


def test_a_game_tells_its_facts():
    game = ruleplay.load("pig", players=3, goal=30)
    assert (game.name, game.players, game.player_range) == ("Pig", 3, range(2, 7))
    assert (game.has_chance, game.has_secrets, game.options) == (True, False, {"goal": 30})
    assert repr(game) == "<Game 'Pig', players=3, goal=30>"


def test_a_variant_keeps_what_it_does_not_change():
    game = ruleplay.load("connect-four", width=5).variant(height=4)
    assert game.options == {"width": 5, "height": 4, "goal": 4}
    assert game == ruleplay.load("connect-four", width=5, height=4) != ruleplay.load("connect-four")


def test_an_option_may_be_called_level():
    assert ruleplay.from_text(RACE, level=7, engine="interpreter").options == {"level": 7}


def test_level_chooses_from_a_set(root, tmp_path):
    files = sorted((root / "levels/keke").glob("*.json"))[:2]
    levels = [json.loads(path.read_text())["levels"][0] | {"id": n} for n, path in enumerate(files)]
    path = tmp_path / "my set.json"
    path.write_text(json.dumps({"levels": levels}))
    second = ruleplay.load(path, level=1)
    assert second.start().position == ruleplay.load(files[1]).start().position
    assert pickle.loads(pickle.dumps(second)).start().position == second.start().position


def test_a_pair_of_decks_is_a_duel_with_settings():
    duel = ruleplay.load(("ladder", "vandal"), swap=False)
    assert "Ladder against Vandal" in duel.name
    assert duel.options["swap"] is False


def test_an_error_has_the_compilers_message_and_place(tmp_path):
    path = tmp_path / "race.bgl"
    path.write_text(RACE.replace(">= level", ">= levl"))
    with pytest.raises(ruleplay.LoadError) as raised:
        ruleplay.load(path)
    for error in (raised.value, pickle.loads(pickle.dumps(raised.value))):
        assert (error.file, error.line, error.column) == (str(path), 6, 18)
        assert "IF me.score >= levl {" in str(error) and "did you mean `level`?" in str(error)


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        (["conect-four"], {}, "did you mean the bundled game `connect-four`"),
        (["pig"], {"players": 9}, "9"),
        (["pig"], {"gaol": 3}, "did you mean `goal`"),
        (["pig"], {"goal": 2.5}, "an option is a whole number"),
        ([RACE], {}, "use `from_text`"),
        ([["ladder"] * 3], {}, "two decks, not 3"),
        (["ladder"], {}, "a duel takes two"),
    ],
)
def test_bad_choices_are_named(arguments, options, message):
    with pytest.raises(ruleplay.LoadError, match=message):
        ruleplay.load(*arguments, **options)


def test_a_warning_points_at_the_caller():
    with pytest.warns(ruleplay.RulesWarning, match="did you mean `score`") as caught:
        ruleplay.from_text(RACE.replace("this.score", "this.scor"))
    assert caught[0].filename == __file__


def test_a_pickle_needs_no_file(tmp_path):
    path = tmp_path / "race.bgl"
    path.write_text(RACE)
    state = ruleplay.load(path, players=3).start(5)
    state.apply_moves("leap leap walk")
    path.unlink()
    script = "import pickle, sys; print(pickle.load(sys.stdin.buffer).position)"
    line = [sys.executable, "-c", script]
    done = subprocess.run(line, input=pickle.dumps(state), capture_output=True, check=True)
    assert done.stdout.decode().strip() == str(state.position)


def test_a_pickle_of_the_first_release_opens(root):
    state = pickle.loads((root / "python/tests/pig.pickle").read_bytes())
    assert (state.game.options, state.moves) == ({"goal": 30}, ["roll", "hold", "roll", "roll"])
    assert state.position["variables"]["pot"] == 0


def test_the_core_needs_no_extra_and_each_extra_is_named():
    script = """
import sys
sys.modules.update(dict.fromkeys(["numpy", "gymnasium", "pettingzoo", "ray"]))
import ruleplay
print(ruleplay.playtest("pig", 10).games)
view = ruleplay.load("pig").start().view(0)
for use in [lambda: view.observation, lambda: ruleplay.pettingzoo, lambda: ruleplay.ray]:
    try:
        use()
    except ModuleNotFoundError as error:
        print(str(error).split()[-1])
"""
    done = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, text=True, check=True
    )
    assert done.stdout.split() == ["10", "`[numpy]`", "`[pettingzoo]`", "`[ray]`"]
