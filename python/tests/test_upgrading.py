"""What earlier releases stored. Never change the fixtures to make these pass."""

import json
import pickle

import pytest

import ruleplay


@pytest.fixture(scope="module")
def stored(root):
    return pickle.loads((root / "python/tests/pickles/version-1.pickle").read_bytes())


def end_of(state):
    return {"status": state.status, "results": state.results, "scores": state.scores}


def test_states_of_version_1_reach_the_same_end_and_are_migrated_once(stored):
    assert len(stored["states"]) == 16
    for name, state, end in stored["states"]:
        assert end_of(state) == end, name
        again = pickle.loads(pickle.dumps(state))
        assert (end_of(again), again.game) == (end, state.game), name


def test_a_game_of_version_1_plays_as_it_did(stored):
    game, seed, moves, scores = stored["game"]
    state = game.start(seed)
    state.apply_moves(moves)
    assert state.scores == scores


def test_environments_of_version_1_go_on(stored):
    env, moves, scores = stored["pettingzoo"]
    for move in moves:
        agent = env.agent_selection
        assert env.observation_space(agent).contains(env.observe(agent))
        env.step(env.game.actions.index(move))
    assert env.game_state.scores == scores
    env, moves, results = stored["gymnasium"]
    for move in moves:
        assert env.observation_space.contains(env.step(env.game.actions.index(move))[0])
    assert env.game_state.results == results


@pytest.mark.filterwarnings("ignore::ruleplay.RulesWarning")
def test_the_records_of_earlier_releases_load(root):
    folder = root / "crates/cli/tests/records"
    for name, end in json.loads((folder / "ends.json").read_text()).items():
        assert end_of(ruleplay.load_record(folder / name)).items() <= end.items(), name


def test_a_game_with_a_key_is_loaded_pickled_drawn_and_saved(root, tmp_path, command):
    path = root / "crates/cli/tests/records/2-bgl-key.json"
    state = ruleplay.load_record(path)
    assert state.seed == json.loads(path.read_text())["seed"]
    again = state.game.start(state.seed)
    again.apply_moves(state.moves)
    assert again.position == state.position == command("run", path)["position"]
    assert pickle.loads(pickle.dumps(state)).position == state.position
    assert again.view(0).scene == state.view(0).scene
    state.save(tmp_path / "again.json")
    assert command("run", tmp_path / "again.json") == command("run", path)
    state.view(None).animation().save(tmp_path / "ours.gif")
    command("render", path, "-o", tmp_path / "theirs.gif")
    assert (tmp_path / "ours.gif").read_bytes() == (tmp_path / "theirs.gif").read_bytes()
    with pytest.raises(ValueError, match="64 hexadecimal digits"):
        state.game.start("12")


def test_chosen_outcomes_batches_and_opponents_of_version_2_go_on(root):
    stored = pickle.loads((root / "python/tests/pickles/version-2.pickle").read_bytes())
    assert [state.position for state, _ in stored["states"]] == [it for _, it in stored["states"]]
    batch, later = stored["batch"]
    for _ in range(20):
        batch.step(batch.sample())
    assert [(batch.state(slot).seed, batch.state(slot).moves) for slot in range(2)] == later
    env, moves = stored["gymnasium"]
    assert env.observation_space.contains(env.step(env.action_masks().argmax())[0])
    assert env.game_state.moves[:-2] == moves
