"""Who plays: the built-in bots, and Python functions."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from . import _native
from ._arguments import checked_cap, seed_or_fresh, whole
from ._errors import Error, IllegalMove
from ._game import Game, Source, as_game
from ._state import Move, State, View

Seat = str | Callable[[View], Move]
"""A built-in bot's name, or a function from a view to a move."""


class Bot:
    """A built-in bot as a function from a view to a move's name. It sees only what the seat does.

    The names are `random`, `skilled`, `skilled:250ms`, the path of a `.bot` file, `mcts:1000`, and
    for Format War `greedy` and `search:2`. Threads can share one.
    """

    def __init__(self, name: str, seed: int | None = None) -> None:
        self.name = _native.bot_name(name)
        self._seed = seed_or_fresh(seed)
        self._generators = _native.Bots(self._seed)

    def __call__(self, view: View) -> str:
        action = _movers(view)._native.copy().think(self._generators, self.name)
        return view.legal_moves()[view.legal_actions().index(action)]

    def probabilities(self, view: View) -> dict[str, float]:
        """How often a strategy that `ruleplay solve` wrote plays each legal move."""
        chances = _movers(view)._native.chances(self.name)
        return dict(zip(view.legal_moves(), chances, strict=True))

    def __reduce__(self) -> tuple[type["Bot"], tuple[str, int]]:
        return Bot, (self.name, self._seed)

    def __repr__(self) -> str:
        return f"Bot({self.name!r})"


def _movers(view: View) -> View:
    if not isinstance(view, View):
        raise TypeError("a bot takes a view, such as `state.view(state.to_move)`")
    if view.to_move is not None and view.seat != view.to_move:
        raise Error(f"seat {view.to_move} is to move, and this is not its view")
    return view


@dataclass(frozen=True)
class Opponents:
    """Built-in bots in every seat but a learner's."""

    names: tuple[str, ...]
    seat: int | None

    @staticmethod
    def of(game: Game, names: str | Sequence[str] | None, seat: int | None) -> "Opponents":
        others = game.players - 1
        if names is None and others:
            raise Error(
                f"`{game.name}` has {game.players} players, and Gymnasium is for one; name bots "
                'for the rest, as in `opponents="mcts:30"`, or use `ruleplay.pettingzoo.env`'
            )
        if callable(names):
            raise TypeError(f"opponents are built-in bots, by name, and not {names!r}")
        bots = names.split(",") if isinstance(names, str) else list(names or ())
        if len(bots) not in (1, others):
            raise ValueError(
                f"there are {len(bots)} opponents, but the game has {others} other seats"
            )
        bots = [_native.bot_name(it) for it in (bots if len(bots) == others else bots * others)]
        return Opponents(tuple(bots), None if seat is None else whole("seat", seat, 0, others))

    def seated(self, game: Game) -> _native.Opponents:
        return _native.Opponents(game._rules, self.names, self.seat)


def play(
    game: Game | Source,
    seats: Seat | Sequence[Seat] = "random",
    *,
    seed: int | None = None,
    cap: int = _native.DEFAULT_CAP,
) -> State:
    """Plays one game to its end, or for `cap` decisions. One seat stands for all."""
    game, seed = as_game(game), seed_or_fresh(seed)
    state = game.start(seed)
    play_out(state, filled(seats, game.players), checked_cap(cap))
    return state


def play_out(state: State, seats: Sequence[Seat], cap: int) -> set[int]:
    """Returns the seats that made any decision."""
    generators, movers = _native.Bots(state.seed), set()
    for _ in range(cap):
        if (mover := state.to_move) is None:
            break
        movers.add(mover)
        seat = seats[mover]
        if isinstance(seat, str):
            state.apply(state._native.think(generators, seat))
            continue
        move = seat(state.view(mover))
        try:
            state.apply(move)
        except (IllegalMove, TypeError) as error:
            error.add_note(
                f"`{name_of(seat)}` chose it, in seat {mover} with the seed {state.seed}"
            )
            raise
    return movers


def filled(seats: Seat | Sequence[Seat], players: int) -> tuple[Seat, ...]:
    """One for each player. A `Bot` goes by its name, so that the game's seed decides its moves."""
    if isinstance(seats, str):
        seats = seats.split(",")
    named = [seats] if callable(seats) else list(seats)
    if len(named) not in (1, players):
        raise ValueError(f"there are {len(named)} seats, but the game has {players} players")
    return tuple(map(_checked, named)) * (players // len(named))


def name_of(seat: Seat) -> str:
    return seat if isinstance(seat, str) else getattr(seat, "__name__", type(seat).__name__)


def _checked(seat: Seat) -> Seat:
    if isinstance(seat, str | Bot):
        return _native.bot_name(seat) if isinstance(seat, str) else seat.name
    if not callable(seat):
        raise TypeError(f"a seat is a bot's name or a function, not {seat!r}")
    return seat
