"""Times rivals side by side."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Work:
    """What was done in one timed run."""

    seconds: float
    playouts: int
    decisions: float

    def rate(self, unit: str) -> float:
        return (self.decisions if unit == "decisions" else self.playouts) / self.seconds


# Plays so many games.
Job = Callable[[int], Work]


@dataclass(frozen=True)
class Method:
    rounds: int
    seconds: float

    def size(self, job: Job) -> int:
        """How many games fill a round."""
        games = 4
        while (seconds := job(games).seconds) < self.seconds / 8:
            games *= 4
        return max(1, round(games * self.seconds / seconds))

    def race(self, jobs: list[Job], unit: str) -> list[float]:
        """Each job's best rate. They take turns, so a slow spell of the machine hits them all."""
        return self.best_rates([(job, self.size(job)) for job in jobs], unit)

    def race_alike(self, jobs: list[Job]) -> list[float]:
        """As `race`, but all play the very games that fill a round for the first."""
        games = self.size(jobs[0])
        return self.best_rates([(job, games) for job in jobs], "playouts")

    def best_rates(self, sized: list[tuple[Job, int]], unit: str) -> list[float]:
        rounds = [[job(games).rate(unit) for job, games in sized] for _ in range(self.rounds)]
        return [max(rates) for rates in zip(*rounds, strict=True)]
