"""The forms in which a learner can get its observations."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, get_args

from ._arguments import one_of
from ._layout import Layout

if TYPE_CHECKING:
    from numpy.typing import ArrayLike, NDArray

Form = Literal["flat", "turned", "planes"]
"""As `Game.layout` has them; with the observer as `p1`; or that, cut into named sections."""


def checked_form(form: Form) -> Form:
    return one_of("observations", form, get_args(Form))


def in_form(form: Form, layout: Layout, observation: NDArray[Any], seat: ArrayLike) -> Any:
    if form == "flat":
        return observation
    turned = layout.turned(observation, seat)
    return turned if form == "turned" else layout.split(turned)
