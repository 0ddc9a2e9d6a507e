"""The sections of the benchmark. Each yields the rows of a table, its headings first."""

import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import fair
import growth
import limit
import peer
import plants
import program
import search
import skill
import stepping
from games import Game, every_game, games_of, only_games_of
from timing import Method

Rows = Iterator[list[str]]

SIDES = (11, 15, 19, 27, 35)
MATCH_GAMES_A_ROUND = 8
SAMPLE_GAMES = 200
FAIR_GAMES = 20
MATCH_SECONDS_A_ROUND = 3


def compared(rates: list[float]) -> list[str]:
    first, second = rates
    return [f"{first:,.0f}", f"{second:,.0f}", f"{first / second:.2f}"]


def openspiel(chosen: list[str], method: Method) -> Rows:
    """Random play a second on one thread, beside OpenSpiel's C++"""
    yield ["Game", "Unit", "Ruleplay", "OpenSpiel", "Ratio", "Its version"]
    for game in games_of("openspiel", chosen):
        if not game.openspiel:
            print(f"skipped {game.name}: games.toml names no game of OpenSpiel", file=sys.stderr)
            continue
        theirs = peer.fastest(game)
        rates = method.race([program.playouts(game), peer.playouts(game, theirs)], game.unit)
        yield [game.name, game.unit, *compared(rates), theirs.get_type().short_name]


def beside_jax(chosen: list[str], method: Method) -> Rows:
    """Random decisions a second on one thread, beside Pgx and Ludax on all cores"""
    # JAX starts threads, and takes seconds to load.
    import batched_peers

    yield ["Game", "Peer", "Ruleplay", "The peer", "Ratio", "Its best batch"]
    for game in only_games_of("jax", chosen):
        for name, environment in batched_peers.environments(game).items():
            theirs, batch = batched_peers.at_best_batch(environment)
            rates = method.race([program.playouts(game), theirs], "decisions")
            yield [game.name, name, *compared(rates), f"{batch:,}"]


def bundled(chosen: list[str], method: Method) -> Rows:
    """Decisions a second on one thread, each game beside connect-four"""
    yield ["Game", "Decisions", "Connect-four's", "Times slower"]
    for name in chosen or program.bundled_games():
        jobs = [program.playouts(Game(it)) for it in (name, "connect-four")]
        its, yardstick = method.race(jobs, "decisions")
        yield [name, f"{its:,.0f}", f"{yardstick:,.0f}", f"{yardstick / its:.1f}"]


def beside_build(older: str, chosen: list[str], method: Method) -> Rows:
    """Playouts a second on one thread, beside another build that plays the same seeded games"""
    yield ["Game", "This build", "The other", "Ratio", "Decisions"]
    for game in games_of("", chosen) if chosen else every_game(program.bundled_games()):
        jobs = [program.playouts(game), program.playouts_of_build(older, game)]
        ours, theirs = (job(SAMPLE_GAMES).decisions for job in jobs)
        agreement = "the same" if ours == theirs else "DIFFERENT"
        yield [game.name, *compared(method.race_alike(jobs)), agreement]


def share_of_limit(chosen: list[str], method: Method) -> Rows:
    """Playouts a second on one thread, beside hand-written engines"""
    yield ["Game", "Ruleplay", "By hand", "Share"]
    for game in only_games_of("limit", chosen):
        ours, *theirs = method.race([program.playouts(game), *limit.playouts(game)], "playouts")
        yield [game.name, *compared([ours, max(theirs)])]


def scaling(chosen: list[str], method: Method) -> Rows:
    """Time for a decision as a square board grows, each as a multiple of the smallest board's"""
    yield ["Game", "Fields", "Nanoseconds", "Times fields", "Times time"]
    for game in only_games_of("scaling", chosen):
        sized = [replace(game, set={**game.set, "size": side}) for side in SIDES]
        rates = method.race([program.playouts(it) for it in sized], "decisions")
        for side, rate in zip(SIDES, rates, strict=True):
            growth = [f"{(side / SIDES[0]) ** 2:.2f}", f"{rates[0] / rate:.2f}"]
            yield [f"{game.name} {side} by {side}", f"{side**2:,}", f"{1e9 / rate:.0f}", *growth]


def threads(chosen: list[str], method: Method) -> Rows:
    """Playouts a second, on two threads and on one"""
    yield ["Game", "Seats", "Two threads", "One thread", "Ratio"]
    for game in games_of("threads", chosen):
        for seats in ("random", "skilled"):
            jobs = [program.playouts(game, threads=count, seats=seats) for count in (2, 1)]
            yield [game.name, seats, *compared(method.race(jobs, "playouts"))]


def engines(chosen: list[str], method: Method) -> Rows:
    """Decisions a second on one thread, native code beside the interpreter"""
    yield ["Game", "Native", "Interpreter", "Ratio"]
    for game in games_of("engines", chosen):
        jobs = [program.playouts(game, engine=engine) for engine in ("native", "interpreter")]
        yield [game.name, *compared(method.race(jobs, "decisions"))]


def simulations(chosen: list[str], method: Method) -> Rows:
    """Simulations a second of a tree search of the opening, beside OpenSpiel's MCTSBot"""
    yield ["Game", "Ruleplay", "OpenSpiel", "Ratio"]
    for game in only_games_of("search", chosen):
        with search.our_thinker(game) as think:
            jobs = [search.our_searches(think), search.their_searches(game)]
            yield [game.name, *compared(method.race(jobs, "playouts"))]


def match(chosen: list[str], method: Method) -> Rows:
    """Our tree search against OpenSpiel's MCTSBot at equal time, from both seats"""
    yield ["Game", "Won", "Drawn", "Lost", "Score", "Our seconds", "Theirs"]
    games = MATCH_GAMES_A_ROUND * method.rounds
    for game in only_games_of("search", chosen):
        their_rate = search.their_searches(game)(1).rate("playouts")
        with search.our_thinker(game) as think:
            result = search.match(game, think, games, their_rate)
        counts = map(str, (result.wins, result.draws, result.losses))
        times = (f"{seconds:.1f}" for seconds in (result.our_seconds, result.their_seconds))
        yield [game.name, *counts, f"{(result.wins + result.draws / 2) / games:.0%}", *times]


def python(chosen: list[str], method: Method) -> Rows:
    """Random steps a second from Python, on one thread, beside OpenSpiel's package"""
    yield ["Game", "Steps", "Ruleplay", "OpenSpiel", "Ratio"]
    for game in only_games_of("python", chosen):
        ours, theirs = stepping.our_moves(game), stepping.their_moves(game)
        jobs = [ours, theirs, stepping.our_batches(game), stepping.their_batches(game)]
        rates = method.race(jobs, "decisions")
        yield [game.name, "one by one", *compared(rates[:2])]
        yield [game.name, "batched", *compared(rates[2:])]
        yield [game.name, "batch / one", *compared([rates[2], rates[1]])]


def batches(chosen: list[str], method: Method) -> Rows:
    """Steps a second of a batch in Python, on two threads and on one"""
    yield ["Game", "Observation", "Two threads", "One thread", "Ratio"]
    games = games_of("batches", chosen)
    jobs = [stepping.our_batches(game, threads) for game in games for threads in (2, 1)]
    rates = method.race(jobs, "decisions")
    for game, two, one in zip(games, rates[::2], rates[1::2], strict=True):
        yield [game.name, f"{stepping.load(game).layout.size:,}", *compared([two, one])]


def tournament(chosen: list[str], method: Method) -> Rows:
    """Games a second of a Format War tournament on one thread, the fast engine beside the plain"""
    yield ["Decks", "Fast", "Plain", "Ratio"]
    if chosen and "format-war" not in chosen:
        return
    for edition in ("standard", "beginner"):
        jobs = [program.tournament(edition, engine) for engine in ("native", "interpreter")]
        yield [edition, *compared(method.race_alike(jobs))]


def compile_time(chosen: list[str], method: Method) -> Rows:
    """Milliseconds from text to native code, in a fresh process"""
    yield ["Game", "Median", "Slowest"]
    for game in games_of("compile", chosen or program.bundled_games()):
        check = ["check", *game.arguments(), "--engine=native"]
        files = [program.ruleplay(*check)["files"][0] for _ in range(method.rounds)]
        times = [1e3 * file["compile_seconds"] for file in files]
        yield [game.name, f"{statistics.median(times):.1f}", f"{max(times):.1f}"]


def memory(chosen: list[str], method: Method) -> Rows:
    """Peak resident memory of a playtest on two threads, and of one with 100 times the games"""
    yield ["Game", "Games", "KiB", "Games", "KiB", "Ratio"]
    for game in games_of("memory", chosen):
        few = max(1, method.size(program.playouts(game, threads=2)) // 20)
        runs = [program.playtest_arguments(game, games, 2) for games in (few, 100 * few)]
        small, large = (program.peak_kib(*arguments) for arguments in runs)
        sizes = [f"{number:,}" for number in (few, small, 100 * few, large)]
        yield [game.name, *sizes, f"{large / small:.2f}"]


def ten_times(chosen: list[str], method: Method) -> Rows:
    """Time and peak memory of whole commands, at a usual size and at ten times that"""
    yield ["Job", "Milliseconds", "At ten times", "Ratio", "KiB", "At ten times", "Ratio"]
    if chosen:
        return
    with tempfile.TemporaryDirectory() as small, tempfile.TemporaryDirectory() as large:
        usual, larger = growth.commands(Path(small), 1), growth.commands(Path(large), 10)
        for name in usual:
            pair = usual[name], larger[name]
            quick, slow = method.race([growth.whole_runs(it) for it in pair], "playouts")
            less, more = (program.peak_kib(*it) for it in pair)
            times = [f"{1e3 / quick:.1f}", f"{1e3 / slow:.1f}", f"{quick / slow:.1f}"]
            yield [name, *times, f"{less:,}", f"{more:,}", f"{more / less:.1f}"]


def skilled(chosen: list[str], method: Method) -> Rows:
    """`skilled` without search, in each seat in turn, with `mcts:1000` in the others"""
    yield [
        "Game",
        "Players",
        "Results",
        "Even",
        "Mean score",
        "Games",
        "µs a move",
        "Times as fast",
    ]
    for game in chosen or program.bundled_games():
        yield skill.against_search(game, MATCH_SECONDS_A_ROUND * method.rounds)


def skilled_search(chosen: list[str], method: Method) -> Rows:
    """`skilled` with search against `mcts`, at the same time a move, in the games for two"""
    yield ["Game", "Results", "Mean score", "Games"]
    shares = []
    for game in chosen or program.bundled_games():
        if standing := skill.at_equal_time(game, MATCH_SECONDS_A_ROUND * method.rounds):
            shares.append(standing.results / standing.games)
            yield [game, standing.share(), standing.score(), f"{standing.games:,}"]
    if shares:
        yield ["mean", f"{statistics.mean(shares):.0%}", "", ""]


def equilibria(chosen: list[str], method: Method) -> Rows:
    """Milliseconds to an equilibrium, beside OpenSpiel's C++ CFR+"""
    yield ["Game", "Value", "Exploitability", "Ruleplay", "OpenSpiel", "Ratio"]
    for game, tolerance in [("kuhn-poker", 0.001), ("leduc-poker", 0.005)]:
        if game in chosen or not chosen:
            yield skill.beside_cfr(game, tolerance, method.rounds)


def planted(chosen: list[str], method: Method) -> Rows:
    """Flaws that the report finds. One that it names in the game as it is counts as missed"""
    yield ["Game", "Flaw", "Card", "Found", "Others newly accused"]
    usual: dict[str, set[str]] = {}
    found = []
    for plant in (it for it in plants.plants() if it.game in chosen or not chosen):
        if plant.game not in usual:
            usual[plant.game] = plants.accusations(plants.report(plants.rules_of(plant.game))[0])
        made, _ = plants.report(plant.text(), *plant.options())
        new = plants.accusations(made) - usual[plant.game]
        found.append(plant.accusation() in new)
        others = ", ".join(sorted(new - {plant.accusation()}))
        yield [plant.game, plant.flaw, plant.card or "", "yes" if found[-1] else "no", others]
    yield ["all", "", "", f"{sum(found)} of {len(found)}", ""]


def fair_games(chosen: list[str], method: Method) -> Rows:
    """What the report accuses in games that are fair by construction"""
    yield ["Game", "Accused"]
    for number in range(0 if chosen else FAIR_GAMES):
        accused = plants.accusations(plants.report(fair.game(number))[0])
        name = fair.KINDS[number % len(fair.KINDS)].__name__
        yield [f"{name} {number}", ", ".join(sorted(accused)) or "nothing"]


def reports(chosen: list[str], method: Method) -> Rows:
    """Seconds for a report, with training unless the bot is in the cache"""
    yield ["Game", "Seconds", "Accused"]
    for game in chosen or program.bundled_games():
        made, seconds = plants.report(plants.rules_of(game))
        yield [game, f"{seconds:.0f}", ", ".join(sorted(plants.accusations(made)))]


SECTIONS: dict[str, Callable[[list[str], Method], Rows]] = {
    "openspiel": openspiel,
    "jax": beside_jax,
    "bundled": bundled,
    "limit": share_of_limit,
    "scaling": scaling,
    "threads": threads,
    "engines": engines,
    "simulations": simulations,
    "match": match,
    "skilled": skilled,
    "skilled-search": skilled_search,
    "equilibria": equilibria,
    "plants": planted,
    "fair": fair_games,
    "reports": reports,
    "python": python,
    "batches": batches,
    "tournament": tournament,
    "compile": compile_time,
    "memory": memory,
    "growth": ten_times,
}
