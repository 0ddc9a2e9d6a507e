"""Random playouts inside OpenSpiel's C++."""

import math
import random
import time

import pyspiel

from games import Game
from timing import Job, Method, Work

LENGTH_SAMPLE = 2_000
HEAT = Method(rounds=3, seconds=0.1)


def fastest(game: Game) -> pyspiel.Game:
    """Of OpenSpiel's versions of a game, the one with the most random playouts a second."""
    versions = [pyspiel.load_game(name) for name in game.openspiel]
    if len(versions) == 1:
        return versions[0]
    rates = HEAT.race([playouts(game, version) for version in versions], game.unit)
    return versions[rates.index(max(rates))]


def playouts(game: Game, theirs: pyspiel.Game) -> Job:
    length = mean_decisions(theirs) if game.unit == "decisions" else math.nan

    def job(games: int) -> Work:
        # A search of one simulation evaluates the root once, and Python is not called meanwhile.
        evaluator = pyspiel.RandomRolloutEvaluator(games, 1)
        bot = pyspiel.MCTSBot(theirs, evaluator, 2.0, 1, 1000, False, 1, False)
        state = theirs.new_initial_state()
        # Its search crashes at a chance node.
        while state.is_chance_node():
            state.apply_action(state.chance_outcomes()[0][0])
        started = time.perf_counter()
        bot.mcts_search(state)
        return Work(time.perf_counter() - started, games, games * length)

    return job


def mean_decisions(game: pyspiel.Game) -> float:
    """The C++ loop does not count its moves, so their number is sampled here, off the clock."""
    generator, decisions = random.Random(1), 0
    for _ in range(LENGTH_SAMPLE):
        state = game.new_initial_state()
        while not state.is_terminal():
            if state.is_chance_node():
                actions, weights = zip(*state.chance_outcomes(), strict=True)
                state.apply_action(generator.choices(actions, weights)[0])
            else:
                state.apply_action(generator.choice(state.legal_actions()))
                decisions += 1
    return decisions / LENGTH_SAMPLE
