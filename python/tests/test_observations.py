"""The documented layout. The laws that every game keeps are tested in Rust."""

import numpy as np

import ruleplay


def named(view):
    """Each number that is not 0, by its section, feature and place."""
    layout, found = view.game.layout, {}
    for name, part in layout.split(view.observation).items():
        axes = (layout[name].features, *layout[name].places)
        for index in zip(*np.nonzero(part), strict=True):
            found[name, *(axis[at] for axis, at in zip(axes, index, strict=True))] = part[index]
    return found


def after(game, moves, seed=0):
    state = (ruleplay.load(game) if isinstance(game, str) else game).start(seed)
    state.apply_moves(moves)
    return state


def test_a_grid_is_planes_by_owner():
    state = after("connect-four", "d1 d2 e1")
    assert repr(state.game.layout) == "Layout(seat=(2,), to_move=(2,), board=(2, 6, 7))"
    assert named(state.view(0)) == {
        ("seat", "p1"): 1,
        ("to_move", "p2"): 1,
        ("board", "p1 Disc", "1", "d"): 1,
        ("board", "p1 Disc", "1", "e"): 1,
        ("board", "p2 Disc", "2", "d"): 1,
    }


def test_a_track_has_its_attributes():
    state = after("kalah", "3")
    layout = state.game.layout
    # Each pit's `owner` is the same in every game.
    assert layout["board"].features == ("seeds",)
    seeds = layout.split(state.view(0).observation)["board"][
        layout["board"].features.index("seeds")
    ]
    assert seeds.tolist() == [4, 4, 0, 5, 5, 5, 1, 4, 4, 4, 4, 4, 4, 0]


def test_the_first_half_of_a_move_shows_until_the_second():
    def pending(moves):
        return [key[1] for key in named(after("breakthrough", moves).view(0)) if key[0] == "latest"]

    assert (pending(""), pending("@b2"), pending("@b2 b3")) == ([], ["pawn=b2"], [])


def test_a_seat_sees_its_own_card_and_one_that_was_revealed():
    def cards(state, seat):
        return {key[1:] for key in named(state.view(seat)) if key[0] == "cards"}

    state = after("kuhn-poker", "bet", seed=1)
    decks = state.position["decks"]
    hands = [(deck, decks[deck]["cards"][0]["name"]) for deck in ("p1.hand", "p2.hand")]
    assert [cards(state, seat) for seat in (0, 1)] == [{hands[0]}, {hands[1]}]
    state.apply("call")
    assert cards(state, 0) >= set(hands)


def test_deals_that_look_alike_give_one_observation():
    game, seen = ruleplay.load("kuhn-poker"), {}
    for seed in range(40):
        state = after(game, "check bet", seed)
        own, other = (state.position["decks"][f"p{n}.hand"]["cards"][0]["name"] for n in (1, 2))
        seen.setdefault(own, {})[other] = state.view(0).observation.tobytes()
    assert [(len(it), len(set(it.values()))) for it in seen.values()] == [(2, 1)] * 3
    assert len({next(iter(it.values())) for it in seen.values()}) == 3


def test_secret_dice_are_counted_for_their_owner_alone():
    state = ruleplay.load("liars-dice").start(1)
    dice = state.position["fields"]["Table"]["tokens"]
    own = [die["attributes"]["pips"] for die in dice if die["owner"] == "p1"]
    expected = {f"p1 pips={pips}": own.count(pips) for pips in own}
    shown = {key[1]: n for key, n in named(state.view(0)).items() if "pips" in key[1]}
    assert shown == expected | {"p2 pips=?": 5}


def test_the_place_in_the_rules_gives_no_secret_away():
    game = ruleplay.from_text("""GAME Guess PLAYERS 2
        SECRET coin = 0
        RULES {
          ROLL 0 TO 1 AS coin
          SELECT NUMBER AS stake IN 1 TO 3
          IF coin == 0 { CHOOSE { "Heads" { IF stake > 1 { WIN } }  "Tails" { LOSE } } }
          ELSE { CHOOSE { "Heads" { LOSE }  "Tails" { WIN } } }
          END TURN
        }""")
    states = [after(game, "2", seed) for seed in range(10)]
    assert {state.position["variables"]["coin"] for state in states} == {0, 1}
    views = [state.view(0) for state in states]
    assert len({(it.observation.tobytes(), it.action_mask.tobytes()) for it in views}) == 1
    assert named(views[0])["latest", "stake"] == 2


def test_a_blind_pick_goes_by_place_and_stacked_tokens_take_spare_actions():
    game = ruleplay.from_text("""GAME Grab PLAYERS 1
        CARD Gem { worth = EACH 1 TO 3 }
        PRIVATE DECK bag { Gem }
        FIELD Pit
        TOKEN Chip LIMIT 3
        SETUP { SHUFFLE bag  REPEAT 3 { SPAWN Chip TO Pit } }
        RULES { SELECT CARD AS c IN bag  SELECT Chip AS t  DESTROY t  IF c.worth == 3 { WIN } }""")
    state = game.start(1)
    assert [game.actions[it] for it in state.legal_actions()] == ["bag:1", "bag:2", "bag:3"]
    state.apply("bag:2")
    assert [game.actions[it] for it in state.legal_actions()] == ["@Pit", "~1", "~2"]
    assert state.legal_moves() == ["@Pit", "@Pit~2", "@Pit~3"]
    state.apply(game.actions.index("~2"))
    assert state.moves == ["bag:2", "@Pit~3"]


def test_baba_has_a_plane_for_each_thing_and_its_rules():
    for name in ("baba", "keke"):
        state = ruleplay.load(name).start()
        shown = named(state.view(0))
        assert sum(n for key, n in shown.items() if key[:2] == ("board", "baba")) == 1
        assert shown.keys() & {("rules", "baba is you"), ("rules", "baba", "you")}
    state = ruleplay.load("baba").start()
    row = next(n for n, line in enumerate(state.position, 1) if "B" in line)
    column = state.position[row - 1].index("B") + 1
    assert ("board", "baba", str(row), str(column)) in named(state.view(0))


def test_a_duel_has_its_bytes():
    state = ruleplay.load("format-war").start(1)
    values = state.game.layout.split(state.view(1).observation)["bytes"][1]
    buffers = [player["buffer"] for player in state.position["players"]]
    assert [row[: len(it)].tolist() for row, it in zip(values, buffers, strict=True)] == buffers
