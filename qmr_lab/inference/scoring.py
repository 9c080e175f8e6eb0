"""The weights of INTERNIST-1's scoring.

Those for evoking strengths are Table 2 of Heckerman and Miller. The others are second-hand accounts of
Miller, Pople and Myers (1982), so each one is an option.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any

import pandas as pd

from ..errors import QmrError

Weights = Iterable[float] | Mapping[int, float]

EVOKING = (1.0, 4.0, 10.0, 20.0, 40.0, 80.0)
FREQUENCY = (-1.0, -4.0, -7.0, -15.0, -30.0)
IMPORTS = (-2.0, -6.0, -10.0, -20.0, -40.0)
MOST_POINTS = 1_000_000


@dataclass(frozen=True)
class Scoring:
    """A list of weights gives every level; a dict changes some levels of the standard weights.

    >>> Scoring(evoking={5: 100}).evoking
    (1.0, 4.0, 10.0, 20.0, 40.0, 100.0)
    """

    evoking: Weights = EVOKING  # present and in the profile, by evoking strength 0-5
    frequency: Weights = FREQUENCY  # absent and in the profile, by frequency 1-5
    imports: Weights = IMPORTS  # present and not in the profile, by import 1-5
    link_bonus: float = 20  # times the frequency of a link from a concluded disease
    lead: float = 90  # over the nearest competitor, to conclude
    prior_once: bool = False  # the variant of Heckerman and Miller's section 6
    e: float = 0.5  # for the variant: how much of the prior each evoking strength holds (eq. 9)
    points_per_log: float = 4  # for the variant: the points that one unit of log odds is worth

    def __post_init__(self) -> None:
        if self.prior_once not in (True, False):
            raise QmrError(f"'prior_once' must be True or False, not {self.prior_once!r}.")
        checked = {
            "evoking": _weights("evoking strength", self.evoking, EVOKING, 0, MOST_POINTS),
            "frequency": _weights("frequency", self.frequency, FREQUENCY, -MOST_POINTS, 0),
            "imports": _weights("import", self.imports, IMPORTS, -MOST_POINTS, 0),
            "link_bonus": _number("The bonus for a linked disease", self.link_bonus, 0, MOST_POINTS),
            "lead": _number("The lead needed to conclude", self.lead, 0, MOST_POINTS),
            "e": _number("The prior's share e", self.e, 0, 1),
            "points_per_log": _number(
                "The points for a unit of log odds", self.points_per_log, 0, MOST_POINTS
            ),
        }
        for name, value in checked.items():
            object.__setattr__(self, name, value)

    def table(self) -> pd.DataFrame:
        """The three rows of weights, with a column for each level."""
        rows = {name: _by_level(getattr(self, name)) for name in ("evoking", "frequency", "imports")}
        return pd.DataFrame(rows).T.rename_axis(index="weights", columns="level")


def _by_level(weights: tuple[float, ...]) -> dict[int, float]:
    return dict(enumerate(weights, 6 - len(weights)))


def _weights(code: str, given: Any, standard: tuple[float, ...], low: int, high: int) -> tuple[float, ...]:
    weights = _by_level(standard)
    levels = f"levels {min(weights)} to 5"
    if isinstance(given, Mapping | pd.Series):
        if unknown := set(given.keys()) - set(weights):
            raise QmrError(f"There is no {code} {unknown.pop()!r}: it has {levels}.")
        weights.update(given)
    elif isinstance(given, Iterable) and len(listed := tuple(given)) == len(standard):
        weights = _by_level(listed)
    else:
        raise QmrError(f"Give {len(standard)} weights for {code}, for {levels}, not {given!r}.")
    return tuple(_number(f"The weight for {code} {level}", it, low, high) for level, it in weights.items())


def _number(what: str, value: object, low: int, high: int) -> float:
    if isinstance(value, bool) or not isinstance(value, Real) or not low <= float(value) <= high:
        raise QmrError(f"{what} must be a number from {low:,} to {high:,}, not {value!r}.")
    return float(value)
