import copy
import dataclasses
import multiprocessing
import os
import pickle

import numpy as np
import pytest

import ruleplay


@pytest.mark.parametrize(
    "name", ["connect-four", "love-letter", "liars-dice", "keke", "format-war"]
)
def test_each_row_is_the_game_that_a_state_plays(name):
    batch = ruleplay.Batch(name, 6, seed=1, cap=40)
    step, ended = batch.reset(), 0
    for _ in range(100):
        states, actions = [batch.state(row) for row in range(batch.size)], batch.sample()
        for row, state in enumerate(states):
            view = state.view(state.to_move)
            assert step.to_move[row] == state.to_move
            assert np.array_equal(step.observations[row], view.observation)
            assert np.array_equal(step.action_masks[row], view.action_mask)
            state.apply(actions[row])
        step = batch.step(actions)
        assert step.rewards.tolist() == [state.rewards for state in states]
        assert step.terminated.tolist() == [state.is_over for state in states]
        assert step.truncated.tolist() == [not it.is_over and len(it.moves) == 40 for it in states]
        for row in np.flatnonzero(step.terminated | step.truncated):
            assert batch.state(row).moves == [] and batch.state(row).seed != states[row].seed
            ended += 1
    assert ended >= batch.size


def test_a_reset_with_no_seed_deals_new_games_that_follow_from_the_last_seed():
    def deals(batch, *seeds):
        return [batch.reset(seed).observations.tobytes() for seed in seeds]

    batch = ruleplay.Batch("hearts", 3, seed=1)
    first = deals(batch, None, None, None)
    assert len(set(first)) == 3 and deals(batch, 1, None, None) == first
    assert deals(ruleplay.Batch("hearts", 3, seed=batch.seed), None) == first[2:]
    stepped = ruleplay.Batch("hearts", 3, seed=1)
    stepped.step(stepped.sample())
    assert deals(stepped, None) == first[1:2]


def test_a_seed_repeats_and_arrays_are_not_reused():
    batch = ruleplay.Batch("pig", 50, seed=4, players=3)
    runs = [[batch.reset(4)] + [batch.step(batch.sample()) for _ in range(9)] for _ in range(2)]
    first, second = ([step.observations for step in run] for run in runs)
    assert np.array_equal(first, second) and not np.array_equal(first[1], first[2])
    assert batch.game.layout.split(first[0])["players"].shape == (50, 1, 3)


@pytest.mark.parametrize("name", ["connect-four", "love-letter", "keke", "format-war"])
@pytest.mark.parametrize("games", [1, 5, 101])
def test_threads_change_no_number(name, games):
    def steps(threads):
        batch = ruleplay.Batch(name, games, seed=2, cap=20, threads=threads)
        made = [batch.reset()] + [batch.step(batch.sample()) for _ in range(45)]
        return [dataclasses.asdict(step) for step in made]

    alone = steps(1)
    assert any((step["terminated"] | step["truncated"]).any() for step in alone)
    for threads in (3, None):
        np.testing.assert_equal(steps(threads), alone)


def test_one_illegal_action_moves_no_game():
    batch = ruleplay.Batch("connect-four", 3)
    with pytest.raises(ruleplay.IllegalMove, match="action 41 is not legal in game 2"):
        batch.step([0, 1, 41])
    for actions in ([0, 1], [0.0, 1.0, 2.0], [[0, 1, 2]]):
        with pytest.raises(ValueError, match="must be 3 whole numbers"):
            batch.step(actions)
    batch.step(np.arange(6, dtype=np.uint8)[::2])
    assert [batch.state(row).moves for row in range(3)] == [["a1"], ["c1"], ["e1"]]


def test_a_fault_raises_with_the_way_to_repeat_it(troubled):
    batch = ruleplay.Batch(troubled, 500, seed=1)
    with pytest.raises(ruleplay.Fault) as raised:
        batch.step(batch.sample())
    state = troubled.start(raised.value.seed)
    state.apply_moves(raised.value.moves)
    assert state.status == "fault"


def test_the_fault_that_is_raised_does_not_depend_on_threads(troubled):
    def first_fault(threads):
        batch = ruleplay.Batch(troubled, 500, seed=1, threads=threads)
        with pytest.raises(ruleplay.Fault) as raised:
            batch.step(batch.sample())
        return raised.value.seed

    assert first_fault(4) == first_fault(1)


def test_a_game_without_decisions_ends_at_each_step():
    game = ruleplay.from_text(
        "GAME Luck PLAYERS 1 RULES { ROLL 0 TO 1 AS x IF x == 1 { WIN } LOSE }"
    )
    batch = ruleplay.Batch(game, 40, seed=1)
    step = batch.step(batch.sample())
    assert step.terminated.all() and set(step.rewards.flat) == {-1, 1}


def test_a_batch_that_cannot_fit_is_refused():
    with pytest.raises(MemoryError, match="1000000 games need"):
        ruleplay.Batch("hex", 1_000_000, size=100)


@pytest.mark.skipif(not hasattr(os, "fork"), reason="there is no fork here")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_batch_steps_on_in_the_child_of_a_fork():
    batch = ruleplay.Batch("tic-tac-toe", 64, seed=1, threads=2)
    batch.step(batch.sample())
    child = multiprocessing.get_context("fork").Process(
        target=lambda: batch.step(batch.sample()), daemon=True
    )
    child.start()
    child.join(timeout=60)
    assert child.exitcode == 0


def steps(batch, count):
    return [batch.step(batch.sample()) for _ in range(count)]


def test_scores_and_last_observations_outlast_their_games():
    batch = ruleplay.Batch("kuhn-poker", 64, seed=1)
    for step in steps(batch, 6):
        assert np.array_equal(step.scores[step.terminated], step.rewards[step.terminated])
        assert np.isnan(step.scores[~step.terminated]).all() and len(step.last_observations) == 0
    assert set(np.abs(step.rewards[step.terminated]).ravel()) == {1, 2}

    batch = ruleplay.Batch("hearts", 5, seed=1, cap=3, threads=2)
    steps(batch, 2)
    state, actions = batch.state(4), batch.sample()
    state.apply(actions[4])
    last = batch.step(actions).last_observations
    assert np.array_equal(last[4], [state.view(seat).observation for seat in range(4)])


def test_a_copy_and_a_pickle_go_on_as_the_batch_does():
    batch = ruleplay.Batch("love-letter", 8, seed=1, cap=12, autoreset="next_step")
    steps(batch, 12)
    twins = [copy.copy(batch), pickle.loads(pickle.dumps(batch))]
    wanted = steps(batch, 30)
    for twin in twins:
        for one, other in zip(steps(twin, 30), wanted, strict=True):
            assert np.array_equal(one.observations, other.observations)
            assert np.array_equal(one.truncated, other.truncated)


def test_a_batched_search_finds_the_winning_move():
    root = ruleplay.load("tic-tac-toe").start()
    root.apply_moves("a1 b1 a2 b2")
    actions = np.repeat(root.legal_actions(), 50)
    batch = ruleplay.Batch(root.game, len(actions), seed=1, autoreset="never")
    batch.set(0, root)
    batch.copy_slots(0, range(batch.size))
    assert (batch.look().observations == root.view(0).observation).all()
    batch.step(actions)
    last = steps(batch, 9)[-1]
    means = last.rewards[:, 0].reshape(-1, 50).mean(1)
    assert last.terminated.all() and root.legal_moves()[means.argmax()] == "a3" and means.max() == 1
    with pytest.raises(ValueError, match="other rules"):
        batch.set(0, ruleplay.load("pig").start())


def test_copied_slots_share_their_chance_unless_they_get_a_seed():
    store, batch = ruleplay.Batch("pig", 1, seed=1), ruleplay.Batch("pig", 40, seed=2)
    for seed, is_alike in [(None, True), (3, False)]:
        batch.copy_slots(0, range(40), of=store, seed=seed)
        rolled = batch.step([batch.game.actions.index("roll")] * 40).observations
        assert (rolled == rolled[0]).all() == is_alike
