"""The two mappings that turn INTERNIST-1's codes into probabilities (Shwe et al., Tables 1 and 2)."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from ..arrays import Floats
from ..errors import QmrError

LEVELS = (1, 2, 3, 4, 5)
TABLE_1 = {1: 0.025, 2: 0.20, 3: 0.50, 4: 0.80, 5: 0.985}
TABLE_2 = {1: 0.39, 2: 0.52, 3: 0.65, 4: 0.79, 5: 0.92}
TABLE_2_STDERR = {1: 0.071, 2: 0.081, 3: 0.101, 4: 0.083, 5: 0.106}


@dataclass(frozen=True)
class Mappings:
    """``frequency`` maps 1-5 to P(f | only d). ``imports`` maps 1-5 to P(a listed disease caused f | f).

    >>> Mappings().changed(frequency={3: 0.6}).frequency
    {1: 0.025, 2: 0.2, 3: 0.6, 4: 0.8, 5: 0.985}
    """

    frequency: Mapping[int, float] = field(default_factory=dict)
    imports: Mapping[int, float] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "frequency", TABLE_1 | _checked("frequency", self.frequency))
        object.__setattr__(self, "imports", TABLE_2 | _checked("import", self.imports))

    def changed(
        self, frequency: Mapping[int, float] | None = None, imports: Mapping[int, float] | None = None
    ) -> "Mappings":
        """These mappings with some levels given new values."""
        return Mappings(
            {**self.frequency, **_checked("frequency", {} if frequency is None else frequency)},
            {**self.imports, **_checked("import", {} if imports is None else imports)},
        )

    def table(self) -> pd.DataFrame:
        """Both mappings by level, beside the paper's values."""
        columns = {
            "frequency": self.frequency,
            "paper_frequency": TABLE_1,
            "import": self.imports,
            "paper_import": TABLE_2,
            "paper_import_stderr": TABLE_2_STDERR,
        }
        return pd.DataFrame(columns).rename_axis("level")


def lookup(mapping: Mapping[int, float], codes: Floats) -> Floats:
    """The mapping's value for each code, and NaN where a code is missing."""
    return np.array([np.nan, *(mapping[level] for level in LEVELS)])[np.nan_to_num(codes).astype(int)]


def _checked(name: str, mapping: Any) -> dict[int, float]:
    if not isinstance(mapping, Mapping | pd.Series):
        raise QmrError(f"The {name} mapping must give a probability by level, such as {{3: 0.6}}.")
    checked = {}
    for level, value in mapping.items():
        if str(level) not in map(str, LEVELS):
            raise QmrError(f"There is no {name} {level!r}: the levels are 1 to 5.")
        if isinstance(value, bool) or not isinstance(value, Real) or not 0 <= float(value) <= 1:
            raise QmrError(f"The probability for {name} {level} must be from 0 to 1, not {value!r}.")
        if name == "import" and value == 0:
            raise QmrError(f"The probability for import {level} must be above 0: eq. 10 divides by it.")
        checked[int(str(level))] = float(value)
    return checked
