"""Random play in Pgx and Ludax, which JAX compiles for batches of games."""

import time
from typing import Any

import jax
import jax.numpy as jnp
import ludax
import ludax.games
import pgx

from games import Game
from timing import Job, Method, Work

BATCHES = (16, 128, 1_024, 8_192)
STEPS_A_CALL = 64
HEAT = Method(rounds=2, seconds=0.2)


def environments(game: Game) -> dict[str, Any]:
    """By the library's name, in those that have the game."""
    found = {"Pgx": pgx.make(game.pgx)} if game.pgx else {}
    if game.ludax:
        found["Ludax"] = ludax.LudaxEnvironment(game_str=getattr(ludax.games, game.ludax))
    return found


def at_best_batch(environment: Any) -> tuple[Job, int]:
    jobs = [steps(environment, batch) for batch in BATCHES]
    rates = HEAT.race(jobs, "decisions")
    best = rates.index(max(rates))
    return jobs[best], BATCHES[best]


def steps(environment: Any, batch: int) -> Job:
    """A game that ends starts again at once, so that no step is wasted."""
    opening = environment.init(jax.random.key(0))

    def step(state: Any, key: jax.Array) -> Any:
        # A rank among the legal moves is quicker to draw than a weight for each.
        ranks = jnp.cumsum(state.legal_action_mask)
        action = jnp.argmax(ranks > jax.random.randint(key, (), 0, ranks[-1]))
        after = environment.step(state, action, jax.random.fold_in(key, 1))
        is_over = after.terminated | after.truncated
        return jax.tree.map(lambda new, old: jnp.where(is_over, new, old), opening, after)

    def step_all(states: Any, call: int) -> Any:
        keys = jax.random.split(jax.random.key(call), (STEPS_A_CALL, batch))
        return jax.lax.scan(lambda old, its: (jax.vmap(step)(old, its), None), states, keys)[0]

    play = jax.jit(step_all)
    # The first call compiles.
    states = jax.block_until_ready(play(jax.vmap(lambda _: opening)(jnp.arange(batch)), 0))

    def job(calls: int) -> Work:
        nonlocal states
        started = time.perf_counter()
        for call in range(calls):
            states = play(states, call)
        jax.block_until_ready(states)
        return Work(time.perf_counter() - started, 0, calls * STEPS_A_CALL * batch)

    return job
