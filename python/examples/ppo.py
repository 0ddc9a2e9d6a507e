"""Trains sb3-contrib's masked PPO against a built-in bot, and then seats it in a playtest.

pip install sb3-contrib
python python/examples/ppo.py [GAME] [--steps N]
"""

import argparse
from typing import Any

from sb3_contrib import MaskablePPO
from stable_baselines3.common.env_util import make_vec_env

import ruleplay

OPPONENT = "mcts:30"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", nargs="?", default="tic-tac-toe")
    parser.add_argument("--steps", type=int, default=60_000)
    arguments = parser.parse_args()

    game = ruleplay.load(arguments.game)
    # The learner gets either seat, and turned observations make them look alike.
    envs = make_vec_env(
        lambda: ruleplay.gymnasium.env(game, opponents=OPPONENT, observations="turned"), 8, seed=1
    )
    model = MaskablePPO("MlpPolicy", envs, n_steps=256, batch_size=256, learning_rate=1e-3, seed=1)

    def ppo(observations: Any, masks: Any) -> Any:
        return model.predict(observations, action_masks=masks, deterministic=True)[0]

    seats: list[ruleplay.Seat] = [OPPONENT] * game.players
    seats[0] = ruleplay.Policy(ppo, observations="turned")
    print("Before:", ruleplay.playtest(game, 2_000, seats=seats, rotate=True, seed=1))
    model.learn(arguments.steps)
    print("After:", ruleplay.playtest(game, 2_000, seats=seats, rotate=True, seed=1))


if __name__ == "__main__":
    main()
