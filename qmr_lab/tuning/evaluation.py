"""How a method did on labelled cases: by case, by diagnosis and in sum."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from ..arguments import checks_arguments
from ..arrays import Ints
from ..case import Case
from ..errors import QmrError
from ..network import Network
from .cohort import Labelled
from .intervals import Interval, mean_interval, median_interval, share_interval
from .scoring import Verdict

TOPS = (1, 3, 10)
CURVE = (1, 2, 3, 5, 7, 10, 15, 20, 30, 50, 70, 100)
BIN_EDGES = (0.05, 0.2, 0.4, 0.6, 0.8, 0.95)
LOSSES = ("log_loss", "brier")
LABELS = {f"top_{k}": f"Top {k}" for k in TOPS} | {
    "median_rank": "Median rank",
    "log_loss": "Log loss",
    "brier": "Brier score",
}


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """A labelled case that cannot be scored has rank ``inf``, and so counts as a miss at every k."""

    method: str
    network: Network
    labelled: Sequence[Labelled]
    outcomes: Sequence[Verdict | str]

    @cached_property
    def cases(self) -> pd.DataFrame:
        """By case that has a diagnosis: its rank, the leading disease, its losses, and any note."""
        names = self.network.disease_names
        rows = [
            {
                "case": it.case.id,
                "diagnosis": "; ".join(
                    [names[d] for d in it.truth] or [it.case.labels.get(d, d) for d in it.case.diagnoses]
                ),
                **(
                    {"rank": np.inf, "leader": "", "note": outcome}
                    if isinstance(outcome, str)
                    else {"rank": outcome.rank, "leader": names[outcome.leader], "note": it.remark}
                    | {loss: value for loss in LOSSES if (value := getattr(outcome, loss)) is not None}
                ),
            }
            for it, outcome in zip(self.labelled, self.outcomes, strict=True)
            if it.case.diagnoses
        ]
        return pd.DataFrame(rows).set_index("case")

    @property
    def ranks(self) -> pd.Series:
        """By case id, the rank of the diagnosis. Ties take their mean rank.

        With several diagnoses it is that of the worst placed, the others not counted: 1 when they all lead.
        """
        return self.cases["rank"]

    @cached_property
    def diagnoses(self) -> pd.DataFrame:
        """A row for each diagnosis of each scored case: its own rank and any posterior."""
        ids, names = self.network.diseases, self.network.disease_names
        rows = [
            {"case": it.case.id, "disease": ids[disease], "name": names[disease], "rank": verdict.ranks[at]}
            | ({} if verdict.posteriors is None else {"posterior": verdict.posteriors[at]})
            for it, verdict in self._scored
            for at, disease in enumerate(it.truth)
        ]
        return pd.DataFrame(rows)

    @cached_property
    def unscored(self) -> pd.Series:
        """By case id, why a case could not be scored."""
        pairs = zip(self.labelled, self.outcomes, strict=True)
        reasons = {it.case.id: outcome for it, outcome in pairs if isinstance(outcome, str)}
        return pd.Series(reasons, dtype="str", name="reason").rename_axis("case")

    @cached_property
    def groups(self) -> Ints:
        """For each row of ``cases``, a number for its first diagnosis."""
        firsts = [
            it.truth[0] if it.truth else it.case.diagnoses[0] for it in self.labelled if it.case.diagnoses
        ]
        return pd.factorize(np.array(firsts, object))[0]

    @cached_property
    def metrics(self) -> pd.DataFrame:
        """Each metric's value and 95% interval. The losses are means over the scored cases."""
        ranks, groups = self.ranks.to_numpy(), self.groups
        rows = {f"top_{k}": share_interval(ranks <= k, groups) for k in TOPS}
        rows["median_rank"] = median_interval(ranks, groups)
        scored = np.isfinite(ranks)
        for loss in self.cases.columns.intersection(LOSSES):
            rows[loss] = mean_interval(self.cases[loss].to_numpy()[scored], groups[scored], least=0)
        return metric_table(rows)

    @checks_arguments
    def top(self, k: float) -> float:
        """The share of cases whose rank is k or better."""
        return float((self.ranks <= k).mean())

    @property
    def curve(self) -> pd.DataFrame:
        """``top`` for each of a range of k."""
        steps = [k for k in CURVE if k <= len(self.network.prior)]
        return pd.DataFrame({"k": steps, "share": (self.ranks.to_numpy()[:, None] <= steps).mean(axis=0)})

    def case(self, id: str) -> Case:
        """One of the cases, with its diagnoses as the knowledge base has them."""
        for it in self.labelled:
            if it.case.id == id:
                diseases = list(self.network.diseases[list(it.truth)])
                return replace(it.case, diagnoses=diseases or it.case.diagnoses)
        raise QmrError(f"There is no case {id!r} among these.")

    @cached_property
    def calibration(self) -> pd.DataFrame | None:
        """Posteriors of 1% and up, if any, in bins: their mean, and how often the disease was true."""
        made = [(it.truth[0], verdict.claims) for it, verdict in self._scored if verdict.claims is not None]
        if not made:
            return None
        posterior, true = np.concatenate([claims for _, claims in made]).T
        groups = np.repeat([group for group, _ in made], [len(claims) for _, claims in made])
        bins = np.digitize(posterior, BIN_EDGES)
        rows = [
            (posterior[inside].mean(), *share_interval(true[inside], groups[inside]), inside.sum())
            for inside in (bins == number for number in np.unique(bins))
        ]
        return pd.DataFrame(rows, columns=["posterior", "observed", "low", "high", "count"])

    @cached_property
    def notes(self) -> list[str]:
        """How many cases were not scored as they stand, and why."""
        counts = {
            "could not be scored, and counted as a miss": int(np.isinf(self.ranks).sum()),
            "had no diagnosis, and so no rank": len(self.labelled) - len(self.ranks),
            "had a diagnosis left out or made broader": sum(bool(it.remark) for it, _ in self._scored),
            "got an answer that had not converged": sum(not verdict.reliable for _, verdict in self._scored),
        }
        return [
            f"{count:,} of {len(self.labelled):,} cases {what}." for what, count in counts.items() if count
        ]

    def __repr__(self) -> str:
        table = self.metrics.set_index("label").rename_axis(None).to_string(float_format="{:.3f}".format)
        return "\n".join(
            [f"{self.method} on {len(self.ranks):,} cases, with 95% intervals", table, *self.notes]
        )

    @cached_property
    def _scored(self) -> list[tuple[Labelled, Verdict]]:
        pairs = zip(self.labelled, self.outcomes, strict=True)
        return [(it, outcome) for it, outcome in pairs if not isinstance(outcome, str)]


def metric_table(rows: dict[str, Interval]) -> pd.DataFrame:
    table = pd.DataFrame(list(rows.values()), pd.Index(list(rows), name="metric"))
    table.insert(0, "label", [LABELS[metric] for metric in rows])
    return table
