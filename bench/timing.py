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


# Plays so many random games.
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
        sized = [(job, self.size(job)) for job in jobs]
        rounds = [[job(games).rate(unit) for job, games in sized] for _ in range(self.rounds)]
        return [max(rates) for rates in zip(*rounds, strict=True)]
