"""Writes EXAMPLEs for a bundled game from what another implementation says of random games.

    pip install chess open_spiel pokerkit
    python cases/references/make.py chess 1000 | cat games/chess.bgl - > long.bgl
    ruleplay test long.bgl

The samples beside this file are the first few of each, and `cargo test` runs them.
"""

import random
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import chess
import pokerkit
import pyspiel

Steps = Iterator[str]
RESULTS = {1: "win loss", 0: "draw draw", -1: "loss win"}
SUITS = {"c": "Clubs", "d": "Diamonds", "s": "Spades", "h": "Hearts"}
RANK_NAMES = "Ace Two Three Four Five Six Seven Eight Nine Ten Jack Queen King"
RANKS = dict(zip("A23456789TJQK", RANK_NAMES.split(), strict=True))
GATHER = "FOR EACH CARD AS any { MOVE CARD any TO stock }"


def step(offers: Iterable[object], move: object) -> str:
    return f'OFFERS "{" ".join(sorted(set(map(str, offers))))}" MOVES "{move}"'


def scores(returns: Iterable[float]) -> str:
    return f'RESULT "{" ".join(str(round(it)) for it in returns)}"'


def place(card: str, deck: str) -> str:
    found = f"FIRST(CARD WHERE this.rank == {RANKS[card[0]]} AND this.suit == {SUITS[card[1]]})"
    return f"MOVE CARD {found} TO {deck}"


def of_chess(rng: random.Random) -> Steps:
    board, name = chess.Board(), chess.square_name
    # The bundled game draws at once where a player could claim a draw.
    while not (board.is_game_over() or board.is_repetition(3) or board.is_fifty_moves()):
        legal = list(board.legal_moves)
        move = rng.choice(legal)
        targets = [name(it.to_square) for it in legal if it.from_square == move.from_square]
        line = [
            step((f"@{name(it.from_square)}" for it in legal), f"@{name(move.from_square)}"),
            step(targets, name(move.to_square)),
        ]
        if move.promotion:
            line.append(step(chess.PIECE_NAMES[2:6], chess.piece_name(move.promotion)))
        yield " ".join(line)
        board.push(move)
    yield f'RESULT "{RESULTS[board.is_checkmate() * (-1 if board.turn else 1)]}"'


def of_go(rng: random.Random) -> Steps:
    size = rng.choice([4, 5, 9])
    state = pyspiel.load_game("go", {"board_size": size, "komi": 7.5}).new_initial_state()
    passing, seen = size * size, set[str]()
    yield f"OPTION size = {size}"

    def stones(state: Any) -> str:
        return str(state).split("\n", 1)[1]

    def name(action: int) -> str:
        return "pass" if action == passing else f"{chr(97 + action % size)}{action // size + 1}"

    # OpenSpiel lets a position be repeated, and ends the game there. It has fewer moves too.
    while not state.is_terminal():
        legal = [
            it
            for it in state.legal_actions()
            if it == passing or stones(state.child(it)) not in seen
        ]
        action = rng.choice(legal)
        yield step(map(name, legal), name(action))
        state.apply_action(action)
        seen.add(stones(state))
    if state.history()[-2:] == [passing, passing]:
        yield f'RESULT "{RESULTS[round(state.returns()[0])]}"'


def checker_moves(state: Any, action: int) -> list[tuple[str, int]]:
    """Each by the name of its field here, and its die."""
    player = state.current_player()
    moves = [it for it in state.spiel_move_to_checker_moves(player, action) if it.pos != -1]
    bar = ["WhiteBar", "BlackBar"][player]
    return [(bar if it.pos == 100 else str(24 - it.pos), it.num) for it in moves]


def of_backgammon(rng: random.Random) -> Steps:
    state = pyspiel.load_game("backgammon", {"scoring_type": "full_scoring"}).new_initial_state()
    rolls, lines, is_double = list[str](), list[str](), False
    while not state.is_terminal():
        action = rng.choice(state.legal_actions())
        if state.is_chance_node():
            text = state.action_to_string(action)
            dice = sorted(text.split("roll: ")[1][:2], reverse="X starts" in text)
            rolls, is_double = rolls + dice, dice[0] == dice[1]
        else:
            turns = [checker_moves(state, it) for it in state.legal_actions()]
            chosen = checker_moves(state, action)
            for done, (field, die) in enumerate(chosen):
                rest = [it[done] for it in turns if it[:done] == chosen[:done] and it[done:]]
                lines.append(step((it[0] for it in rest), field))
                if done == 0 and not is_double:
                    lines[-1] += " " + step((it[1] for it in rest if it[0] == field), die)
        state.apply_action(action)
    yield f"ROLLS {', '.join(rolls)}"
    yield from lines
    yield scores(state.returns())


def of_leduc(rng: random.Random) -> Steps:
    state, names = pyspiel.load_game("leduc_poker").new_initial_state(), ["fold", "call", "raise"]
    cards = rng.sample(range(6), 3)
    decks = ["me.hand", "me.next.hand", "stock"]
    found = [f"FIRST(CARD IN stock WHERE this.rank == {it // 2 + 1})" for it in cards]
    dealt = " ".join(f"MOVE CARD {it} TO {deck}" for it, deck in zip(found, decks, strict=True))
    yield f"SETUP {{ {GATHER} {dealt} }}"
    while not state.is_terminal():
        if state.is_chance_node():
            state.apply_action(cards.pop(0))
            continue
        action = rng.choice(state.legal_actions())
        yield step((names[it] for it in state.legal_actions()), names[action])
        state.apply_action(action)
    yield scores(state.returns())


def of_gin(rng: random.Random) -> Steps:
    rules = pyspiel.gin_rummy.GinRummyUtils(13, 4, 10)
    # Few ranks make melds that cross.
    ranks = rng.randint(3, 13)
    lowest = rng.randint(0, 13 - ranks)
    hand = rng.sample([it for it in range(52) if 0 <= it % 13 - lowest < ranks], 10)
    held = " ".join(place(rules.card_string(it), "me.hand") for it in hand)
    yield f"SETUP {{ {GATHER} {held} DEAL 1 FROM stock TO pile }}"
    yield f"EXPECT deadwood(me) == {rules.min_deadwood(hand)}"


def of_holdem(rng: random.Random) -> Steps:
    """Everyone is all in, with stacks that leave no odd chip."""
    stacks = [60 * rng.randint(1, 4) for _ in range(rng.randint(2, 6))]
    ranks = rng.choice(["A23456789TJQK", "A2345", "9TJQKA", "A234567K"])
    cards = rng.sample([rank + suit for rank in ranks for suit in SUITS], 5 + 2 * len(stacks))
    by_hand = [pokerkit.Automation[it] for it in ["HOLE_DEALING", "BOARD_DEALING", "CARD_BURNING"]]
    automated = tuple(it for it in pokerkit.Automation if it not in by_hand)
    game = pokerkit.NoLimitTexasHoldem(automated, True, 0, (1, 2), 2)
    state, actions = game(stacks, len(stacks)), [GATHER]
    seats = [f"NTH({seat + 1}, PLAYER)" for seat in range(len(stacks))]
    for seat, stack in zip(seats, stacks, strict=True):
        hand = [cards.pop(), cards.pop()]
        state.deal_hole("".join(hand))
        actions += [place(it, f"{seat}.hand") for it in hand]
        actions.append(f"FOR {seat} {{ me.chips = 0 me.staked = {stack} }}")
    while state.actor_index is not None:
        most = state.max_completion_betting_or_raising_to_amount
        state.check_or_call() if most is None else state.complete_bet_or_raise_to(most)
    for street in cards[:3], cards[3:4], cards[4:]:
        state.burn_card("??")
        state.deal_board("".join(street))
    actions += [place(it, "board") for it in cards]
    won = " AND ".join(f"{it}.chips == {n}" for it, n in zip(seats, state.stacks, strict=True))
    yield f"PLAYERS {len(stacks)}"
    yield f"EXPECT AFTER {{ {' '.join(actions)} DO showdown }} ({won})"


GAMES: dict[str, Callable[[random.Random], Steps]] = {
    "chess": of_chess,
    "go": of_go,
    "backgammon": of_backgammon,
    "leduc-poker": of_leduc,
    "gin-rummy": of_gin,
    "holdem": of_holdem,
}

if __name__ == "__main__":
    for seed in range(int(sys.argv[2])):
        steps = "\n  ".join(GAMES[sys.argv[1]](random.Random(seed)))
        print(f'EXAMPLE "Game {seed}" {{\n  {steps}\n}}')
