"""Our games in OpenSpiel's own tests and algorithms."""

import pickle
import random

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import (
    cfr,
    expected_game_score,
    exploitability,
    get_all_states,
    ismcts,
    mcts,
)

import ruleplay
from ruleplay import openspiel


@pytest.mark.parametrize("name", ruleplay.bundled())
def test_its_random_games_pass(name):
    game = openspiel.load(name, cap=150)
    pyspiel.random_sim_test(game, num_sims=1, serialize=False, verbose=False)


@pytest.mark.parametrize("name", ["kuhn-poker", "pig", "tic-tac-toe"])
def test_games_and_states_serialise(name):
    game = openspiel.load(name, cap=30)
    pyspiel.random_sim_test(game, num_sims=3, serialize=True, verbose=False)
    assert pickle.loads(pickle.dumps(game)).ours == pyspiel.load_game(str(game)).ours == game.ours
    assert pyspiel.load_game(f"ruleplay(game={name})").ours == game.ours


def test_cfr_plus_finds_the_value_of_kuhn_poker():
    game = openspiel.load("kuhn-poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    values = expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)
    assert len(policy.state_lookup) == 12
    assert values == pytest.approx([-1 / 18, 1 / 18], abs=2e-4)


def test_its_best_response_confirms_our_strategy_for_leduc(command, tmp_path):
    ours = command("solve", "leduc-poker", "-o", tmp_path / "leduc.bot")
    game = openspiel.load("leduc-poker")
    theirs = exploitability.exploitability(game, openspiel.Policy(game, tmp_path / "leduc.bot"))
    print(theirs, ours["exploitability"])
    assert 0 <= theirs < 1e-3 and theirs == pytest.approx(ours["exploitability"], abs=2e-5)


def test_its_search_takes_a_win():
    game, generator = openspiel.load("tic-tac-toe"), np.random.RandomState(1)
    state, evaluator = game.new_initial_state(), mcts.RandomRolloutEvaluator(1, generator)
    for move in ("a1", "b1", "a2", "b2"):
        state.apply_action(game.ours.actions.index(move))
    bot = mcts.MCTSBot(game, 2, 200, evaluator, random_state=generator)
    assert state.action_to_string(bot.step(state)) == "a3"


def test_its_search_among_secrets_plays_on_redeals():
    game, generator = openspiel.load("leduc-poker"), np.random.RandomState(1)
    evaluator = mcts.RandomRolloutEvaluator(1, generator)
    bot = ismcts.ISMCTSBot(game, evaluator, 2, 30, random_state=generator)
    state = game.new_initial_state()
    while not state.is_terminal():
        state.apply_action(state.legal_actions()[0] if state.is_chance_node() else bot.step(state))
    assert sum(state.returns()) == 0


def test_a_redeal_has_a_history_that_leads_to_it():
    game, generator = openspiel.load("love-letter", players=3), random.Random(1)
    state = game.new_initial_state()
    while state.is_chance_node() or len(state.ours.moves) < 3:
        state.apply_action(generator.choice(state.legal_actions()))
    twin, again = state.resample_from_infostate(0, generator.random), game.new_initial_state()
    for action in twin.history():
        again.apply_action(action)
    assert twin.information_state_string(0) == state.information_state_string(0)
    assert str(again) == str(twin) != str(state)


@pytest.mark.parametrize("name", ["leduc-poker", "pig"])
def test_its_learners_environment_runs(name):
    env = rl_environment.Environment(openspiel.load(name, cap=500))
    step, generator = env.reset(), random.Random(1)
    while not step.last():
        mover = step.observations["current_player"]
        assert (
            len(step.observations["info_state"][mover]) == env.observation_spec()["info_state"][0]
        )
        step = env.step([generator.choice(step.observations["legal_actions"][mover])])
    assert sum(step.rewards) == 0


def test_a_rare_ending_that_breaks_the_zero_sum_is_no_silent_one():
    text = """GAME Rare PLAYERS 2
    RULES { ROLL 1 TO 30000 AS die  IF die == 1 { WINNERS WHERE true }  WIN }"""
    for general_sum in (False, True):
        state = openspiel.load(
            ruleplay.from_text(text), general_sum=general_sum
        ).new_initial_state()
        state.apply_action(0)
        if general_sum:
            assert state.returns() == [1, 1]
        else:
            with pytest.raises(ruleplay.Error, match="general_sum=True"):
                state.returns()


def test_a_states_string_tells_it_from_all_others():
    nim = ruleplay.from_text("""GAME Nim PLAYERS 2 pile = 3
    RULES { CHOOSE { "One" { pile -= 1 } "Two" WHERE pile > 1 { pile -= 2 } }
    IF pile == 0 { WIN } END TURN }""")
    states = get_all_states.get_all_states(openspiel.load(nim), to_string=str)
    # Piles of 3 and 2, a pile of 1 for either seat, and a win for either.
    assert len(states) == 6
    assert len(get_all_states.get_all_states(openspiel.load("kuhn-poker"), to_string=str)) == 54


def test_games_that_did_not_finish_are_no_sign_of_a_zero_sum():
    game = openspiel.load("pig", players=3, goal=1000, cap=50)
    assert game.get_type().utility == pyspiel.GameType.Utility.GENERAL_SUM
