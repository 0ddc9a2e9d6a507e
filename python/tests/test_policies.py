"""A function of batches in a seat."""

import numpy as np
import pytest

import ruleplay

RACE = """GAME Race PLAYERS 2 { score = 0 } OPTION lead = 0
SETUP { me.next.score = lead }
RULES {
  CHOOSE { "Walk" { me.score += 1 }  "Leap" { ROLL 0 TO 6 AS die  me.score += die } }
  IF me.score >= 9 { WIN }
  END TURN
}
"""


def first(observations, masks):
    return masks.argmax(1)


@pytest.mark.parametrize("name", ["connect-four", "love-letter"])
def test_it_plays_as_a_function_of_views_does_but_many_games_at_once(name):
    sizes = []

    def by_sum(observations, masks):
        sizes.append(len(masks))
        return [
            np.flatnonzero(it)[int(row.sum()) % it.sum()]
            for row, it in zip(observations, masks, strict=True)
        ]

    def slowly(view):
        actions = view.legal_actions()
        return actions[int(view.observation.sum()) % len(actions)]

    options = {"seed": 1, "rotate": True}
    fast = ruleplay.playtest(name, 300, seats=[ruleplay.Policy(by_sum), "random"], **options)
    slow = ruleplay.playtest(name, 300, seats=[slowly, "random"], **options)
    assert (fast.wins, fast.lengths) == (slow.wins, slow.lengths)
    assert fast.wins_by_bot["by_sum"] == slow.wins_by_bot["slowly"] and max(sizes) > 1


def test_weights_are_drawn_from_the_seed_whatever_the_batch():
    def even(observations, masks):
        return np.ones(masks.shape)

    one, many = (
        ruleplay.playtest("tic-tac-toe", 2000, seats=ruleplay.Policy(even, batch=size), seed=1)
        for size in (1, 64)
    )
    assert one == many and 0.55 < one.win_shares[0] < 0.62
    games = (ruleplay.play("tic-tac-toe", ruleplay.Policy(even), seed=seed) for seed in range(20))
    assert len({tuple(it.moves) for it in games}) == 20


def test_a_report_and_a_balance_are_of_its_play():
    # Where both always walk, the first player always wins, unless the second has a lead.
    game, work = ruleplay.from_text(RACE), {"seed": 1, "effort": 0.02}
    walker = ruleplay.Policy(first)
    report = ruleplay.report(game, policy=walker, **work)
    assert report.figures["effects_among"] == "first" and report.figures["seats"] == ["first"] * 2
    assert any("wins 100.0%" in it.text and "play by first" in it.text for it in report.findings)
    balance = ruleplay.balance(game, {"lead": [0, 1]}, ignore="cards", policy=walker, **work)
    assert balance.goals[0].before == 1 and not balance.met


@pytest.mark.parametrize(
    ("function", "error", "words"),
    [
        (lambda _, masks: masks.argmin(1), ruleplay.IllegalMove, "masked out"),
        (lambda _, masks: -np.ones(masks.shape), ValueError, "weights from 0 up"),
        (lambda _, masks: 3, ValueError, "must return"),
        (lambda _, masks: 1 / 0, ZeroDivisionError, "zero"),
    ],
)
def test_its_mistakes_are_raised(function, error, words):
    with pytest.raises(error, match=words):
        ruleplay.playtest("connect-four", 10**9, seats=ruleplay.Policy(function))
    with pytest.raises(error, match=words):
        ruleplay.report("connect-four", policy=ruleplay.Policy(function), effort=0.01)
