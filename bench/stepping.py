"""Random games stepped from Python, in Ruleplay's package and in OpenSpiel's."""

import random
import time
from collections.abc import Callable

import numpy as np

import peer
import ruleplay
from games import Game
from timing import Job, Work

BATCH = 4096


def timed(play: Callable[[int], int]) -> Job:
    """`play` takes a number of games, and returns the steps that it made."""

    def job(games: int) -> Work:
        started = time.perf_counter()
        steps = play(games)
        return Work(time.perf_counter() - started, games, steps)

    return job


def load(game: Game) -> ruleplay.Game:
    return ruleplay.load(game.arguments()[0], **game.set)


def our_moves(game: Game) -> Job:
    ours, draw = load(game), random.Random(1).random

    def play(games: int) -> int:
        steps = 0
        for _ in range(games):
            state = ours.start()
            while not state.is_over:
                legal = state.legal_actions()
                state.apply(legal[int(draw() * len(legal))])
                steps += 1
        return steps

    return timed(play)


def their_moves(game: Game) -> Job:
    theirs, draw = peer.fastest(game), random.Random(1).random

    def play(games: int) -> int:
        steps = 0
        for _ in range(games):
            state = theirs.new_initial_state()
            while not state.is_terminal():
                legal = state.legal_actions()
                state.apply_action(legal[int(draw() * len(legal))])
                steps += 1
        return steps

    return timed(play)


def our_batches(game: Game, threads: int = 1) -> Job:
    """The games go on from round to round, so they are soon at all stages."""
    batch = ruleplay.Batch(load(game), BATCH, seed=1, threads=threads)

    def play(calls: int) -> int:
        for _ in range(calls):
            batch.step(batch.sample())
        return calls * BATCH

    return timed(play)


def their_batches(game: Game) -> Job:
    """The same arrays, by a plain loop over its states."""
    theirs, draw = peer.fastest(game), random.Random(1).random
    states = [theirs.new_initial_state() for _ in range(BATCH)]

    def play(calls: int) -> int:
        for _ in range(calls):
            observations = np.empty((BATCH, theirs.observation_tensor_size()), np.float32)
            masks = np.empty((BATCH, theirs.num_distinct_actions()), np.bool_)
            for row, state in enumerate(states):
                legal = state.legal_actions()
                state.apply_action(legal[int(draw() * len(legal))])
                if state.is_terminal():
                    states[row] = state = theirs.new_initial_state()
                observations[row], masks[row] = (
                    state.observation_tensor(),
                    state.legal_actions_mask(),
                )
        return calls * BATCH

    return timed(play)
