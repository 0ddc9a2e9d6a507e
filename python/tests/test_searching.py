"""What a search in Python needs: chance, keys and redeals."""

import pickle
import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

import ruleplay

DICE = """GAME Dice PLAYERS 1 { total = 0 }
RULES {
  CHOOSE { "Roll" { ROLL 2 1-6 AS die  me.total += die }  "Stop" { HIGHEST this.total WINS } }
}
"""


def leaves(node, odds=1.0):
    if isinstance(node, ruleplay.State):
        return [(node, odds)]
    return [
        leaf for outcome, p in node.outcomes() for leaf in leaves(node.after(outcome), odds * p)
    ]


def played(name, moves, seed=1, **options):
    state, generator = ruleplay.load(name, **options).start(seed), random.Random(seed)
    while len(state.moves) < moves and not state.is_over:
        state.apply(generator.choice(state.legal_moves()))
    return state


def test_a_move_branches_on_its_roll():
    start = ruleplay.from_text(DICE).start(1)
    chance = start.branch("roll")
    assert [round(36 * p) for _, p in chance.outcomes()] == [1, 2, 3, 4, 5, 6, 5, 4, 3, 2, 1]
    end = chance.after(11).branch("stop")
    assert (end.scores, end.rewards, end.rewards_by("results")) == ([11], [11], [0])
    assert start.moves == [] and pickle.loads(pickle.dumps(end)).scores == [11]
    with pytest.raises(ValueError, match="from 2 to 12"):
        chance.after(13)


def test_the_deals_of_kuhn_poker_give_each_seat_three_keys(tmp_path):
    deals = leaves(ruleplay.load("kuhn-poker").branch())
    assert [odds for _, odds in deals] == pytest.approx([1 / 6] * 6)
    for seat in (0, 1):
        keys = Counter(state.information_key(seat) for state, _ in deals)
        assert sorted(keys.values()) == [2, 2, 2]
    with pytest.raises(ruleplay.Error, match="chosen outcomes"):
        deals[0][0].save(tmp_path / "deal.json")


def test_a_call_and_a_fold_pay_differently():
    state = played("kuhn-poker", 0)
    state.apply("bet")
    assert [abs(state.branch(move).rewards[0]) for move in ("fold", "call")] == [1, 2]
    usual = {name: ruleplay.load(name).rewards for name in ("kuhn-poker", "hearts", "pig", "baba")}
    assert usual == {
        "kuhn-poker": "scores",
        "hearts": "results",
        "pig": "results",
        "baba": "results",
    }
    end = ruleplay.play("hearts", seed=1)
    assert end.rewards_by("scores") == [-score for score in end.scores]


@pytest.mark.parametrize("name", [it for it in ruleplay.bundled() if ruleplay.load(it).has_secrets])
def test_a_redeal_looks_the_same_and_goes_on_as_any_state(name):
    state = played(name, 1 if name == "kuhn-poker" else 3)
    seat = state.to_move or 0
    twin = state.redealt(seat, 1)
    assert twin.information_key(seat) == state.information_key(seat)
    assert (twin.view(seat).observation == state.view(seat).observation).all()
    assert twin.view(seat).legal_moves() == state.view(seat).legal_moves()
    again = pickle.loads(pickle.dumps(twin))
    for _ in range(30):
        if not twin.is_over:
            move = twin.legal_moves()[0]
            twin.apply(move)
            again.apply(move)
    assert again.position == twin.position


def test_a_redeal_rests_on_the_view_alone_and_is_fair():
    deals = [state for state, _ in leaves(ruleplay.load("kuhn-poker").branch(0))]
    one, other = (it for it in deals if it.information_key(0) == deals[0].information_key(0))
    hands = [
        [it.view(0).redealt(seed).information_key(1) for seed in range(200)] for it in (one, other)
    ]
    assert hands[0] == hands[1]
    assert all(75 < count < 125 for count in Counter(hands[0]).values())


def test_threads_share_a_bot():
    bot, view = ruleplay.Bot("mcts:2000", seed=1), played("connect-four", 4).view(0)
    with ThreadPoolExecutor(4) as pool:
        assert set(pool.map(bot, [view] * 16)) <= set(view.legal_moves())
