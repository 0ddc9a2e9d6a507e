import pytest

import ruleplay

QUICK = {"seed": 1, "effort": 0.04}


@pytest.fixture
def stalls(root):
    return ruleplay.load(root / "crates/cli/tests/claims/stalls.bgl")


def test_a_report_names_the_flawed_cards_and_has_its_page(stalls):
    report = ruleplay.report(stalls, **QUICK)
    verdicts = {it.name: it.verdict for it in report.strengths if it.verdict}
    assert verdicts == {"Silk": "too_strong", "Straw": "too_weak"}
    assert report.findings[0].name == "Silk"
    assert report.figures["mean_turns"] == 5
    assert "What to change" in report.html


def test_balance_gives_settings_that_open_and_compare_sees_their_effect(stalls):
    balance = ruleplay.balance(stalls, {"Silk.cost": range(1, 10)}, **QUICK)
    assert balance.settings == {"Silk.cost": 4}
    assert "CARD Silk { cost = 4" in balance.text
    assert [goal.card for goal in balance.goals if not goal.met] == ["Straw"]
    changes = ruleplay.compare(stalls, stalls.variant(**balance.settings), **QUICK).changes
    assert ("effect", "Silk") in [(it.kind, it.name) for it in changes]


def test_mistakes_are_named(stalls):
    with pytest.raises(ruleplay.LoadError, match=r"Silk\.cost"):
        ruleplay.balance(stalls, {"Silk.cots": None})
    with pytest.raises(ValueError, match="ends in `%`"):
        ruleplay.balance(stalls, goals="draws=0..5")
    with pytest.raises(ValueError, match="1,000 values"):
        ruleplay.balance(stalls, {"Silk.cost": range(10**9)})
    with pytest.raises(TypeError, match="no keyword `games`"):
        ruleplay.report(stalls, games=5)
