"""Two evaluations of the same cases, compared in pairs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.stats import PermutationMethod, wilcoxon

from ..arrays import Floats
from ..errors import QmrError
from .evaluation import LOSSES, TOPS, Evaluation, metric_table
from .intervals import mean_interval


@dataclass(frozen=True, eq=False, repr=False)
class Contrast:
    """What changed from ``before`` to ``after``."""

    before: Evaluation
    after: Evaluation

    @cached_property
    def cases(self) -> pd.DataFrame:
        """By case: both ranks, and the places gained. The largest change in proportion comes first."""
        before, after = self._ranks
        table = self.after.cases[["diagnosis", "rank", "leader", "note"]]
        table = table.assign(rank_before=self._earlier["rank"], gain=before - after)
        order = np.argsort(-np.abs(np.log(before / after)), kind="stable")
        return table.iloc[order][["diagnosis", "rank_before", "rank", "gain", "leader", "note"]]

    @property
    def better(self) -> pd.DataFrame:
        return self.cases[self.cases["gain"] > 0]

    @property
    def worse(self) -> pd.DataFrame:
        return self.cases[self.cases["gain"] < 0]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """Each metric before and after, and its mean change with a 95% interval, over the cases both have."""
        before, after, groups = self._earlier, self.after.cases, self.after.groups
        changes = {
            f"top_{k}": mean_interval(
                (1.0 * (after["rank"] <= k) - (before["rank"] <= k)).to_numpy(), groups, -1, 1
            )
            for k in TOPS
        }
        for loss in after.columns.intersection(before.columns).intersection(LOSSES):
            change = (after[loss] - before[loss]).to_numpy()
            if (both := ~np.isnan(change)).any():
                changes[loss] = mean_interval(change[both], groups[both])
        table = metric_table(changes).rename(columns={"value": "change"})
        table.insert(1, "before", self.before.metrics["value"])
        table.insert(2, "after", self.after.metrics["value"])
        return table

    @property
    def curve(self) -> pd.DataFrame:
        """The share of cases in the top k: ``share`` after, and ``before``."""
        return self.after.curve.assign(before=lambda curve: curve["k"].map(self.before.top))

    @cached_property
    def p_value(self) -> float:
        """Wilcoxon's signed-rank test on the cases' ranks, two-sided."""
        before, after = self._ranks
        return _wilcoxon(before - after)

    @cached_property
    def p_value_by_diagnosis(self) -> float:
        """The same on each diagnosis's mean rank. It is the one to trust when a diagnosis has many cases."""
        (before, after), groups = self._ranks, self.after.groups
        return _wilcoxon(np.bincount(groups, before - after) / np.bincount(groups))

    @property
    def summary(self) -> str:
        same = len(self.cases) - len(self.better) - len(self.worse)
        return (
            f"{len(self.better):,} better, {len(self.worse):,} worse, {same:,} the same. Wilcoxon on ranks: "
            f"p = {self.p_value:.2g} by case, {self.p_value_by_diagnosis:.2g} by diagnosis."
        )

    def __repr__(self) -> str:
        table = self.metrics.set_index("label").rename_axis(None).to_string(float_format="{:.3f}".format)
        return f"{table}\n{self.summary}"

    @cached_property
    def _earlier(self) -> pd.DataFrame:
        return self.before.cases.loc[self.after.cases.index]

    @cached_property
    def _ranks(self) -> tuple[Floats, Floats]:
        """A case that was not scored comes after every disease."""
        last = 1 + max(len(it.network.prior) for it in (self.before, self.after))
        return np.minimum(self._earlier["rank"].to_numpy(), last), np.minimum(
            self.after.ranks.to_numpy(), last
        )


def compare_evaluations(before: Evaluation, after: Evaluation) -> Contrast:
    """Pair two evaluations by case id: of two knowledge bases, say, or of two methods."""
    if not isinstance(before, Evaluation) or not isinstance(after, Evaluation):
        raise QmrError("Expected two results of evaluate().")
    if len(odd := before.ranks.index.symmetric_difference(after.ranks.index)):
        raise QmrError(f"The two evaluations must be of the same cases, but only one has {odd[0]!r}.")
    return Contrast(before, after)


def _wilcoxon(differences: Floats) -> float:
    if not len(changed := differences[differences != 0]) > 1:
        return 1.0
    return float(wilcoxon(changed, method=PermutationMethod() if len(changed) <= 6 else "asymptotic").pvalue)
