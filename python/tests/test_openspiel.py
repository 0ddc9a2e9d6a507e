"""Random games in step with OpenSpiel's, which share no code with ours."""

import random

import pyspiel
import pytest

import ruleplay

GAMES = 300


def on_grid(width):
    return lambda state, action: (f"{chr(ord('a') + action % width)}{action // width + 1}",)


def dropped(state, column):
    rows = str(state).split()
    return (f"{chr(ord('a') + column)}{sum(row[column] != '.' for row in rows) + 1}",)


def pawn_then_field(state, action):
    # Their first player starts at the top.
    a, b, c, d = state.action_to_string(action)[:4]
    return f"@{a}{9 - int(b)}", f"{c}{9 - int(d)}"


# Ours, its options, theirs, and our decisions for one of their actions.
PAIRS = [
    ("tic-tac-toe", {}, "tic_tac_toe", on_grid(3)),
    ("connect-four", {}, "connect_four", dropped),
    ("breakthrough", {}, "breakthrough", pawn_then_field),
    ("othello", {}, "othello", on_grid(8)),
    ("hex", {"swap": 0}, "hex", on_grid(11)),
    ("kalah", {}, "mancala", lambda state, action: (str(action),)),
]


def whole_moves(state, decisions):
    if decisions == 1:
        return {(move,) for move in state.legal_moves()}
    lines = set()
    for move in state.legal_moves():
        after = state.copy()
        after.apply(move)
        assert after.to_move == state.to_move and after.legal_moves()
        lines |= {(move, second) for second in after.legal_moves()}
    return lines


@pytest.mark.parametrize(("name", "options", "their_name", "translate"), PAIRS)
def test_the_same_moves_throughout_and_the_same_result(name, options, their_name, translate):
    game, their_game = ruleplay.load(name, **options), pyspiel.load_game(their_name)
    generator, results, passes = random.Random(1), set(), 0
    for _ in range(GAMES):
        ours, theirs = game.start(), their_game.new_initial_state()
        while not theirs.is_terminal():
            actions = theirs.legal_actions()
            action = generator.choice(actions)
            if theirs.action_to_string(action) == "pass":
                passes += 1
            else:
                line = translate(theirs, action)
                assert ours.to_move == theirs.current_player()
                assert whole_moves(ours, len(line)) == {translate(theirs, it) for it in actions}
                ours.apply_moves(line)
            theirs.apply_action(action)
        assert (ours.status, ours.rewards) == ("over", theirs.returns())
        results.add(tuple(ours.rewards))
    assert results >= {(1, -1), (-1, 1)}
    assert (passes > 0) == (name == "othello")
