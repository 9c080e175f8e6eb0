"""What a fit found, how sure it is, and what it gained on held-out diagnoses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, stdtrit

from ..arrays import Ints
from ..knowledge.base import KnowledgeBase
from ..knowledge.settings import Settings
from .ascent import PULL, Point
from .contrast import Contrast
from .intervals import Interval

MOST_LEFT = (
    0.25  # the share of the prior's variance that may be left in a parameter that counts as identified
)


@dataclass(frozen=True, eq=False, repr=False)
class Fit:
    """``kb`` has the fitted values. ``held_out`` scores each case under a fit without its diagnosis."""

    kb: KnowledgeBase
    target: str
    table: pd.DataFrame
    held_out: Contrast
    gain: Interval  # in the target's log likelihood, for each held-out case
    settled: bool

    @property
    def verdict(self) -> str:
        """Whether the held-out folds speak for the fit, in a sentence or two."""
        (gain, low, high), losses = self.gain, self.held_out.metrics
        how = "better than" if low > 0 else "worse than" if high < 0 else "about as well as"
        verdict = (
            f"On held-out cases the fit explains the {self.target} {how} the values in use: "
            f"{gain:+.2f} ({low:+.2f} to {high:+.2f}) in log likelihood a case."
        )
        if "log_loss" in losses.index and losses.at["log_loss", "low"] > 0 and high >= 0:
            verdict += " But it diagnoses them worse, by log loss."
        return verdict

    @property
    def notes(self) -> list[str]:
        """What the cases could not tell, and which cases had no say."""
        notes = [] if self.settled else ["The search stopped before it had settled."]
        if len(open_ := self.table.index[~self.table["identified"]]):
            notes.append(
                f"These cases say little about {', '.join(open_)}: the fit leans on the values in use."
            )
        if self.kb.settings.reporting:
            notes.append(
                "Under a reporting model only the ratios of the frequencies matter, so frequency 5 stays."
            )
        elif not any(len(it.seen.absent) for it in self.held_out.before.labelled):
            notes.append(
                "With no absent findings, cases show the ratios of the frequencies better than their level."
            )
        return notes + self.held_out.after.notes

    def __repr__(self) -> str:
        table = self.table.to_string(float_format="{:.3f}".format)
        heading = f"Held out, by {self.held_out.after.method}:"
        return "\n".join([table, "", heading, repr(self.held_out), self.verdict, *self.notes])


def estimates(best: Point, groups: Ints, fitted: Settings, by_fold: Sequence[Settings]) -> pd.DataFrame:
    """By parameter: its value before and as fitted, a 95% interval, and its range over the folds.

    The interval takes the larger of two variances, as the sandwich alone runs low when diagnoses are few.
    """
    parameters, (by_model, by_sandwich) = best.parameters, best.variances(groups)
    half = np.maximum(1.96 * np.sqrt(by_model), stdtrit(groups.max(), 0.975) * np.sqrt(by_sandwich))
    values, folds = parameters.values(fitted), np.array([parameters.values(it) for it in by_fold])
    columns = {
        "before": parameters.values(parameters.settings),
        "fitted": values,
        "low": np.minimum(expit(best.vector - half), values),
        "high": np.maximum(expit(best.vector + half), values),
        "fold_low": folds.min(axis=0),
        "fold_high": folds.max(axis=0),
        "identified": by_model * PULL < MOST_LEFT,
    }
    return pd.DataFrame(columns, parameters.labels)
