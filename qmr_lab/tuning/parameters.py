"""The numbers that a fit may move, as a vector of log odds."""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from ..arguments import terms_of
from ..arrays import Floats
from ..errors import QmrError
from ..knowledge.mappings import LEVELS
from ..knowledge.settings import Settings

MAPPINGS = ("frequency", "imports")
REPORTING = ("decay", "near", "growth")  # its rate cancels from a ranking by present findings, so it stays
EDGE = 1e-3  # a value of 0 or 1 starts this far inside
DIGITS = 4


@dataclass(frozen=True)
class Parameters:
    """``keys`` are those that move: ("frequency", 3), say, or ("decay", 0)."""

    settings: Settings
    keys: tuple[tuple[str, int], ...]

    @classmethod
    def of(cls, settings: Settings, hold: Collection[str] = ()) -> "Parameters":
        names = MAPPINGS + (REPORTING if settings.reporting else ())
        held = set(terms_of("hold", hold))
        if unknown := held - set(names):
            raise QmrError(f"There is no {min(unknown)!r} to hold. Choose from {', '.join(names)}.")
        keys = [
            (it, level) for it in names if it not in held for level in (LEVELS if it in MAPPINGS else [0])
        ]
        if settings.reporting and "frequency" not in held:
            keys.remove(("frequency", 5))  # only the ratios of the frequencies matter there
        if not keys:
            raise QmrError("Everything is held, so there is nothing to fit.")
        return cls(settings, tuple(keys))

    @property
    def labels(self) -> pd.Index:
        return pd.Index(
            [f"{name.removesuffix('s')} {level}" if level else name for name, level in self.keys],
            name="parameter",
        )

    def values(self, settings: Settings) -> Floats:
        return np.array([_value(settings, *key) for key in self.keys])

    @property
    def start(self) -> Floats:
        return _log_odds(self.values(self.settings))

    @property
    def order(self) -> tuple[Floats, Floats]:
        """The mappings are monotone when ``rises @ vector >= least``."""
        unit = dict(zip(self.keys, np.eye(len(self.keys)), strict=True))
        rises, least = [], []
        for name, level in self.keys:
            if name in MAPPINGS and level < LEVELS[-1]:
                above = name, level + 1
                rises.append(unit.get(above, 0) - unit[name, level])
                least.append(0 if above in unit else -_log_odds(_value(self.settings, *above)))
        return np.reshape(rises, (len(rises), len(self.keys))), np.array(least, float)

    def at(self, vector: Floats) -> Settings:
        """The settings that a vector stands for. None of its values is 0, so every link stays a link."""
        return self._with(expit(vector))

    def tidy(self, vector: Floats) -> Settings:
        """The same to keep: rounded, and with whatever did not move just as it was."""
        rounded = np.clip(expit(vector).round(DIGITS), 10.0**-DIGITS, 1)
        values = np.where(np.abs(vector - self.start) < 1e-6, self.values(self.settings), rounded)
        for mapping in MAPPINGS:  # rounding must not undo the order
            own = [name == mapping for name, _ in self.keys]
            values[own] = np.maximum.accumulate(values[own])
        return self._with(values)

    def _with(self, values: Floats) -> Settings:
        moved = dict(zip(self.keys, values.tolist(), strict=True))
        levels = (
            {level: it for (name, level), it in moved.items() if name == mapping} for mapping in MAPPINGS
        )
        reporting = self.settings.reporting
        if reporting:
            reporting = replace(reporting, **{name: it for (name, level), it in moved.items() if not level})
        return replace(self.settings, mappings=self.settings.mappings.changed(*levels), reporting=reporting)


def _value(settings: Settings, name: str, level: int) -> float:
    return getattr(settings.mappings, name)[level] if level else getattr(settings.reporting, name)


def _log_odds(values: Floats | float) -> Floats:
    return logit(np.clip(values, EDGE, 1 - EDGE))
