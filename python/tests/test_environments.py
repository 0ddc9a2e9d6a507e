import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env
from pettingzoo.test import api_test, parallel_api_test, render_test, seed_test

import ruleplay

MAZE = """GAME Maze PLAYERS 1
TRACK Path 5
at = 1
RULES { SELECT FIELD AS f WHERE this.number == at + 1  at = f.number  IF at == 5 { WIN } }
"""

PENNIES = """GAME Pennies PLAYERS 2 { SECRET side = 0 }
RULES {
  TOGETHER { CHOOSE { "Heads" { me.side = 1 }  "Tails" { me.side = 2 } } }
  IF me.side == me.next.side { WIN } ELSE { LOSE }
}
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


@pytest.mark.parametrize("name", ruleplay.bundled())
def test_pettingzoo_accepts_every_bundled_game_in_parallel(name):
    parallel_api_test(ruleplay.pettingzoo.parallel_env(name, cap=150), num_cycles=200)


def test_both_choose_in_one_step():
    game = ruleplay.from_text(PENNIES)
    env = ruleplay.pettingzoo.parallel_env(game)
    seen, _ = env.reset(seed=1)
    assert [it["action_mask"].tolist() for it in seen.values()] == [[1, 1, 0]] * 2
    _, rewards, terminated, _, _ = env.step({"player_0": 0, "player_1": 1})
    assert (rewards, all(terminated.values()), env.agents) == (
        {"player_0": -1, "player_1": 1},
        True,
        [],
    )


def test_only_the_mover_acts_in_turns_and_the_state_has_all_views():
    env = ruleplay.pettingzoo.parallel_env("kuhn-poker")
    seen, _ = env.reset(seed=1)
    assert [it["action_mask"][-1] for it in seen.values()] == [0, 1]
    assert np.array_equal(env.state(), np.concatenate([it["observation"] for it in seen.values()]))
    assert env.state_space.contains(env.state())
    with pytest.raises(ruleplay.IllegalMove, match="player_0"):
        env.step({"player_1": 0})


def test_bids_at_the_same_time_take_one_step_and_show_nothing_of_each_other():
    env = ruleplay.pettingzoo.parallel_env("goofspiel")
    seen, _ = env.reset(seed=1)
    other = env.game_state
    other.apply(other.legal_actions()[-1])
    assert np.array_equal(seen["player_1"]["observation"], other.view(1).observation)
    env.step({agent: it["action_mask"].argmax() for agent, it in seen.items()})
    assert len(env.game_state.moves) == 2


@pytest.mark.parametrize("observations", ["flat", "turned", "planes"])
@pytest.mark.parametrize("name", ["connect-four", "hearts", "kuhn-poker"])
def test_gymnasium_accepts_a_seat_against_bots(name, observations):
    check_env(ruleplay.gymnasium.env(name, opponents="mcts:5", observations=observations))


@pytest.mark.parametrize("game", ["pig", ruleplay.load("pig", goal=7)], ids=str)
def test_a_spec_makes_its_environment_again_from_json(game):
    env = ruleplay.gymnasium.env(game, opponents="random", players=3, cap=40)
    again = gymnasium.make(gymnasium.envs.registration.EnvSpec.from_json(env.spec.to_json()))
    assert again.unwrapped.game == env.game and env.game.players == 3


def test_each_of_a_vector_plays_as_one_environment_does():
    keywords = {"opponents": "mcts:5", "observations": "planes", "cap": 14}
    envs = gymnasium.make_vec(
        "ruleplay.gymnasium:ruleplay/Game-v0", 6, game="connect-four", threads=2, **keywords
    )
    one = ruleplay.gymnasium.env("connect-four", **keywords)
    (seen, info), ends = envs.reset(seed=1), 0
    own, own_info = one.reset(seed=envs._batch.state(5).seed)
    assert set(info["seat"]) == {0, 1}
    for step in range(60):
        assert envs.observation_space.contains(seen)
        assert (
            np.array_equal(seen["board"][5], own["board"]) and info["seat"][5] == own_info["seat"]
        )
        actions = info["action_mask"].argmin(1) if step % 7 == 3 else info["action_mask"].argmax(1)
        seen, *ending, info = envs.step(actions)
        own, *own_ending, own_info = one.step(actions[5])
        assert [it[5] for it in ending] == own_ending and info["illegal"][5] == own_info["illegal"]
        if any(own_ending[1:]):
            seen, rewards, _, _, info = envs.step(info["action_mask"].argmax(1))
            (own, own_info), ends = one.reset(seed=envs._batch.state(5).seed), ends + 1
            assert rewards[5] == 0
    assert ends > 3


@pytest.mark.parametrize("name", ruleplay.bundled())
def test_turning_moves_the_observer_to_the_first_seat_and_loses_nothing(name):
    game = ruleplay.load(name)
    state = ruleplay.play(game.variant(game.player_range[-1]), seed=1, cap=9)
    layout = state.game.layout
    for seat in range(state.game.players):
        assert sorted(layout.turned(np.arange(layout.size), seat)) == list(range(layout.size))
        assert state.game.players == 1 or state.view(seat).planes["seat"][0] == 1


def test_planes_have_the_observers_own_things_first():
    state = ruleplay.load("tic-tac-toe").start()
    state.apply_moves("a1 b1 a2")
    assert [state.view(seat).planes["board"].sum((1, 2)).tolist() for seat in (0, 1)] == [
        [2, 1],
        [1, 2],
    ]
    state = ruleplay.load("hearts").start(1)
    hands = [it for it in state.game.layout["cards"].features if it.endswith(".hand")]
    rows = [state.game.layout["cards"].features.index(it) for it in hands]
    for seat in range(4):
        assert state.view(seat).planes["cards"][rows].sum(1).tolist() == [13, 0, 0, 0]


def test_a_variable_named_like_a_seat_is_not_turned():
    text = """GAME G PLAYERS 2 p1 = 0  p2 = 0
    RULES { CHOOSE { "A" { p1 += 1 } "B" { p2 += 1 } }  IF p1 > p2 + 3 { WIN }  END TURN }"""
    state = ruleplay.from_text(text).start()
    state.apply("a")
    assert [state.view(seat).planes["variables"].tolist() for seat in (0, 1)] == [[1, 0]] * 2
    with pytest.raises(ValueError, match="from 0 to 1"):
        state.game.layout.turned(np.zeros((2, state.game.layout.size)), [0, 2])
