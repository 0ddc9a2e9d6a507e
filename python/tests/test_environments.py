import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, render_test, seed_test

import ruleplay

MAZE = """GAME Maze PLAYERS 1
TRACK Path 5
at = 1
RULES { SELECT FIELD AS f WHERE this.number == at + 1  at = f.number  IF at == 5 { WIN } }
"""


# Snakes and Ladders has one action.
@pytest.mark.filterwarnings("ignore:Action mask is a single number")
@pytest.mark.parametrize("name", ruleplay.bundled())
def test_pettingzoo_accepts_every_bundled_game(name):
    game = ruleplay.load(name)
    for players in {game.players, game.player_range[-1]}:
        api_test(ruleplay.pettingzoo.env(game, players=players), num_cycles=500)
    seed_test(lambda: ruleplay.pettingzoo.env(game))


@pytest.mark.parametrize("name", ["connect-four", "kuhn-poker", "baba", "format-war"])
def test_pettingzoo_accepts_the_rendering(name):
    render_test(lambda render_mode: ruleplay.pettingzoo.env(name, render_mode=render_mode))


@pytest.mark.parametrize("game", ["baba", "keke", ruleplay.from_text(MAZE)], ids=str)
def test_gymnasium_accepts_games_for_one(game):
    check_env(ruleplay.gymnasium.env(game))


def test_a_seed_is_the_games_own_and_decides_the_games_after_it():
    def deals(seed):
        env = ruleplay.pettingzoo.env("hearts")
        env.reset(seed=seed)
        first = env.game_state.position
        env.reset()
        return first, env.game_state.position

    assert deals(3) == deals(3)
    assert deals(3)[0] == ruleplay.load("hearts").start(3).position != deals(3)[1]


def test_each_agent_gets_its_result():
    env, rewards = ruleplay.pettingzoo.env("tic-tac-toe"), {}
    env.reset()
    moves = iter(["a1", "b1", "a2", "b2", "c3", "b3"])
    for agent in env.agent_iter():
        _, rewards[agent], terminated, _, _ = env.last()
        env.step(None if terminated else env.game.actions.index(next(moves)))
    assert rewards == {"player_0": -1, "player_1": 1}


def test_the_cap_truncates_and_mistakes_raise(troubled):
    env = ruleplay.pettingzoo.env("connect-four", cap=2)
    with pytest.raises(ruleplay.Error, match="reset"):
        env.step(0)
    env.reset()
    with pytest.raises(ruleplay.IllegalMove):
        env.step(41)
    env.step(0)
    env.step(1)
    assert env.last()[1:4] == (0, False, True)
    env.step(None)
    env.step(None)
    with pytest.raises(ruleplay.Error, match="every agent is done"):
        env.step(2)

    problem = ruleplay.playtest(troubled, 200, seed=1).problems[0]
    env = ruleplay.pettingzoo.env(troubled)
    env.reset(seed=problem.seed)
    with pytest.raises(ruleplay.Fault, match="rules.bgl:5"):
        for move in problem.moves:
            env.step(troubled.actions.index(move))


def test_a_solution_earns_its_reward_through_make():
    env = gymnasium.make("ruleplay.gymnasium:ruleplay/Game-v0", game="baba")
    env.reset(seed=0)
    actions = [env.unwrapped.game.actions.index(move) for move in ruleplay.solve("baba").moves]
    assert [env.step(action)[1:4] for action in actions] == [(0, False, False)] * 5 + [
        (1, True, False)
    ]


def test_a_masked_action_only_takes_a_step():
    env = ruleplay.gymnasium.env(ruleplay.from_text(MAZE), cap=2)
    start, info = env.reset()
    assert info["action_mask"].tolist() == env.action_masks().tolist() == [0, 1, 0, 0, 0]
    observation, reward, _, truncated, info = env.step(4)
    assert np.array_equal(observation, start) and (reward, truncated) == (0, False)
    assert info["illegal"]
    with pytest.raises(ruleplay.IllegalMove):
        env.step(5)
    assert env.step(4)[3]
    with pytest.raises(ruleplay.Error, match="has 2 players"):
        ruleplay.gymnasium.env("pig")


def test_environments_copy_and_pickle_in_mid_game():
    for env in (ruleplay.gymnasium.env("keke"), ruleplay.pettingzoo.env("pig")):
        env.reset(seed=1)
        env.step(0)
        for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
            twin.step(0)
            assert (len(twin.game_state.moves), len(env.game_state.moves)) == (2, 1)


def test_frames_have_one_size_and_follow_the_game():
    env = ruleplay.pettingzoo.env("crazy-eights", render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    env.step(env.game_state.legal_actions()[0])
    assert first.shape == env.render().shape == (640, 640, 3)
    assert not np.array_equal(first, env.render())
