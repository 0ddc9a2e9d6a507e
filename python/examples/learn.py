"""Learns a game with NumPy alone, and then plays it against `random`.

    python python/examples/learn.py [GAME] [--rounds N]

A small network plays thousands of games at once against random moves. After each round, the moves
of the games that it won become likelier, and those of the games that it lost less so (REINFORCE).
"""

import argparse

import numpy as np
from numpy.typing import NDArray

import ruleplay

Floats = NDArray[np.float32]

GAMES_AT_ONCE = 512
STEPS_A_ROUND = 48
HIDDEN = 128
LEARNING_RATE = 0.01
DISCOUNT = 0.95


class Policy:
    """One hidden layer, trained with Adam."""

    def __init__(self, game: ruleplay.Game, generator: np.random.Generator) -> None:
        inputs, actions = game.layout.size, len(game.actions)
        first = generator.normal(0, inputs**-0.5, (inputs, HIDDEN)).astype(np.float32)
        self.weights = [first, np.zeros((HIDDEN, actions), np.float32)]
        self.means = [np.zeros_like(it) for it in self.weights]
        self.squares = [np.zeros_like(it) for it in self.weights]
        self.updates = 0

    def think(self, observations: Floats, masks: NDArray[np.bool_]) -> tuple[Floats, Floats]:
        """The hidden layer, and the chance of each action."""
        hidden = np.maximum(observations @ self.weights[0], 0)
        logits = np.where(masks, hidden @ self.weights[1], -np.inf)
        chances = np.exp(logits - logits.max(axis=-1, keepdims=True))
        return hidden, chances / chances.sum(axis=-1, keepdims=True)

    def learn(
        self,
        observations: Floats,
        masks: NDArray[np.bool_],
        actions: NDArray[np.int64],
        returns: Floats,
    ) -> None:
        hidden, chances = self.think(observations, masks)
        slope = -chances
        slope[np.arange(len(actions)), actions] += 1
        slope *= (returns - returns.mean())[:, None]
        gradients = [observations.T @ (slope @ self.weights[1].T * (hidden > 0)), hidden.T @ slope]
        self.updates += 1
        rate = LEARNING_RATE * (1 - 0.99**self.updates) ** 0.5 / (1 - 0.9**self.updates)
        layers = zip(self.weights, self.means, self.squares, gradients, strict=True)
        for weights, mean, square, gradient in layers:
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights += rate * mean / (np.sqrt(square) + 1e-8)

    def __call__(self, view: ruleplay.View) -> int:
        """As a seat, it plays its likeliest move."""
        return int(self.think(view.observation, view.action_mask == 1)[1].argmax())


def train(game: ruleplay.Game, rounds: int, seed: int) -> Policy:
    generator = np.random.default_rng(seed)
    policy, batch = Policy(game, generator), ruleplay.Batch(game, GAMES_AT_ONCE, seed=seed)
    rows = np.arange(batch.size)
    own_seats, step = rows % game.players, batch.reset()
    for _ in range(rounds):
        played = []
        for _ in range(STEPS_A_ROUND):
            actions, is_own = batch.sample(), step.to_move == own_seats
            sums = policy.think(step.observations[is_own], step.action_masks[is_own])[1].cumsum(1)
            drawn = sums[:, -1:] * (1 - generator.random((len(sums), 1), np.float32))
            actions[is_own] = (sums >= drawn).argmax(axis=1)
            before, step = step, batch.step(actions)
            played.append((before, is_own, actions, step))

        # Each move gets the result of its game. Games that are still going teach nothing.
        returns, lessons = np.full(batch.size, np.nan, np.float32), []
        for before, is_own, actions, after in reversed(played):
            has_ended = after.terminated | after.truncated
            returns = np.where(has_ended, after.rewards[rows, own_seats], DISCOUNT * returns)
            lesson = (before.observations, before.action_masks, actions, returns)
            lessons.append([part[is_own & ~np.isnan(returns)] for part in lesson])
        observations, masks, actions, returns = map(np.concatenate, zip(*lessons, strict=True))
        if len(actions):
            policy.learn(observations, masks, actions, returns)
    return policy


def main() -> None:
    parser = argparse.ArgumentParser(description="Learn a game, and play it against `random`.")
    parser.add_argument("game", nargs="?", default="connect-four", help="a bundled name or a file")
    parser.add_argument("--rounds", type=int, default=100, help="of learning (default: 100)")
    arguments = parser.parse_args()

    game = ruleplay.load(arguments.game)
    seats: list[ruleplay.Seat] = [train(game, arguments.rounds, seed=1)]
    seats += ["random"] * (game.players - 1)
    print(ruleplay.playtest(game, 1000, seats=seats, rotate=True, seed=2))


if __name__ == "__main__":
    main()
