"""What can go wrong. The native half raises these too, with their arguments in this order."""


class Error(Exception):
    """Something that Ruleplay refuses to do. The other errors are kinds of this one."""


class LoadError(Error):
    """A game cannot be read or compiled. The place is that of the first error, if it has one."""

    def __init__(
        self,
        message: str,
        file: str | None = None,
        line: int | None = None,
        column: int | None = None,
    ) -> None:
        super().__init__(message)
        self.file, self.line, self.column = file, line, column


class IllegalMove(Error, ValueError):
    """A move is not legal in its position, which is left as it was."""


class Fault(Error):
    """The rules did something impossible, after `moves` in the game with this `seed`."""

    def __init__(self, message: str, seed: int | str, moves: list[str]) -> None:
        super().__init__(message, seed, moves)
        self.seed, self.moves = seed, moves

    def __str__(self) -> str:
        count = len(self.moves)
        moves = " ".join(self.moves) if count <= 40 else f"{count} in all, in `.moves`"
        return f"{self.args[0]}\nThe seed was {self.seed}, and the moves: {moves or 'none'}"


class RulesWarning(UserWarning):
    """A likely mistake in rules that can be played all the same."""
