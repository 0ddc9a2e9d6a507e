"""What shows in a notebook: tables, and pictures that also save to files."""

import base64
import functools
import os
from pathlib import Path
from typing import Protocol

from . import _native


class _Printer(Protocol):
    def text(self, text: str, /) -> None: ...


def as_printed(self: object, printer: _Printer, _is_cycle: bool) -> None:
    """For `_repr_pretty_`. In a base class, a dataclass's own `repr` would come first."""
    printer.text(str(self))


class Picture:
    """A position, with what the last move changed marked."""

    def __init__(self, state: _native.State, who: tuple[int | None, bool]) -> None:
        self._state, self._who = state, who

    @functools.cached_property
    def svg(self) -> str:
        return self._state.svg(self._who)

    @functools.cached_property
    def png(self) -> bytes:
        return self._state.png(self._who)

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes a `.svg` or a `.png`.

        Any file there but Ruleplay's own picture raises `FileExistsError`, unless `force` is set.
        """
        is_svg = _ending(path, ".svg", ".png") == ".svg"
        _native.write_file(path, self.svg.encode() if is_svg else self.png, force)

    def _repr_svg_(self) -> str:
        return self.svg

    def _repr_png_(self) -> bytes:
        return self.png


class Animation:
    """A game from its start, move by move."""

    def __init__(self, gif: bytes) -> None:
        self.gif = gif

    def save(self, path: str | os.PathLike[str], *, force: bool = False) -> None:
        """Writes a `.gif`. It replaces what `Picture.save` does."""
        _ending(path, ".gif")
        _native.write_file(path, self.gif, force)

    def _repr_html_(self) -> str:
        # Notebooks have no hook for a GIF.
        source = f"data:image/gif;base64,{base64.b64encode(self.gif).decode()}"
        return f'<img src="{source}" alt="The game, move by move">'


def _ending(path: str | os.PathLike[str], *allowed: str) -> str:
    ending = Path(path).suffix.lower()
    if ending not in allowed:
        raise ValueError(f"`{os.fspath(path)}` must end in {' or '.join(allowed)}")
    return ending
