"""Our Monte Carlo tree search beside OpenSpiel's C++ `MCTSBot`, and against it."""

import os
import subprocess
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import pyspiel

import peer
from games import Game
from timing import Job, Work

SIMULATIONS = 1_000
SECONDS_A_MOVE = 0.02


@dataclass(frozen=True)
class Thought:
    move: str
    simulations: int
    seconds: float


# Thinks about the position after some moves, within a budget.
Thinker = Callable[[str, list[str]], Thought]


@contextmanager
def our_thinker(game: Game) -> Iterator[Thinker]:
    line = [os.environ["THINKER"], *game.arguments()]
    with subprocess.Popen(line, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as child:

        def think(budget: str, moves: list[str]) -> Thought:
            assert child.stdin and child.stdout
            print(budget, *moves, file=child.stdin, flush=True)
            move, simulations, seconds = child.stdout.readline().split()
            return Thought(move, int(simulations), float(seconds))

        yield think


def their_bot(game: pyspiel.Game, simulations: int, seed: int) -> pyspiel.MCTSBot:
    """With the settings of OpenSpiel's own example: one rollout, c = 2, and proven results."""
    evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
    return pyspiel.MCTSBot(game, evaluator, 2.0, simulations, 1000, True, seed, False)


def our_searches(think: Thinker) -> Job:
    """So many searches of the opening position."""

    def job(searches: int) -> Work:
        thoughts = [think(str(SIMULATIONS), []) for _ in range(searches)]
        seconds = sum(thought.seconds for thought in thoughts)
        return Work(seconds, sum(thought.simulations for thought in thoughts), decisions=0)

    return job


def their_searches(game: Game) -> Job:
    theirs = peer.fastest(game)
    bot, state = their_bot(theirs, SIMULATIONS, 1), theirs.new_initial_state()

    def job(searches: int) -> Work:
        started = time.process_time()
        simulations = sum(bot.mcts_search(state).explore_count for _ in range(searches))
        return Work(time.process_time() - started, simulations, decisions=0)

    return job


def our_name(game: Game, state: pyspiel.State, action: int) -> str:
    if game.name == "connect-four":
        return f"{'abcdefg'[action]}{state.history().count(action) + 1}"
    return str(state.action_to_string(action))


@dataclass
class Match:
    """Results and time, from our side."""

    wins: int = 0
    draws: int = 0
    losses: int = 0
    our_seconds: float = 0
    their_seconds: float = 0


def match(game: Game, think: Thinker, games: int, their_rate: float) -> Match:
    """Their bot has no clock. So it gets a number of simulations, and we the time that it took.

    Theirs is processor time and ours is by the wall clock, so a busy machine cannot favour us.
    """
    theirs, result = peer.fastest(game), Match()
    for number in range(games):
        bot = their_bot(theirs, round(their_rate * SECONDS_A_MOVE), number)
        state, our_seat, allowed = theirs.new_initial_state(), number % 2, SECONDS_A_MOVE
        moves: list[str] = []
        while not state.is_terminal():
            actions = {our_name(game, state, action): action for action in state.legal_actions()}
            if "pass" in actions:
                # In our rules a forced pass is no move.
                state.apply_action(actions["pass"])
                continue
            if state.current_player() == our_seat:
                thought = think(f"{round(allowed * 1e6)}us", moves)
                move = thought.move
                result.our_seconds += thought.seconds
            else:
                started = time.process_time()
                move = our_name(game, state, bot.step(state))
                allowed = time.process_time() - started
                result.their_seconds += allowed
            state.apply_action(actions[move])
            moves.append(move)
        reward = state.returns()[our_seat]
        result.wins += reward > 0
        result.draws += reward == 0
        result.losses += reward < 0
    return result
