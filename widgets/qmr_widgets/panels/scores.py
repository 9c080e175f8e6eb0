"""What the panels that score cases share: the methods' names, and tables of metrics and of cases."""

from collections.abc import Callable
from math import isinf

import pandas as pd

from qmr_lab.tuning.contrast import Contrast

from ..kit.table import Column, Handler, Table

METHOD_NAMES = {
    "tb": "Tabular Bayes",
    "itb": "Iterative TB",
    "simulation": "Simulation",
    "auto": "Reference",
    "mcmc": "MCMC",
    "internist": "INTERNIST-1",
}
MEANINGS = (
    "Top k: the share of cases with the diagnosis among the first k. Log loss and Brier score measure the "
    "posteriors: lower is better. Brackets hold 95% intervals."
)


def rank_text(rank: float) -> str:
    return "none" if isinf(rank) else f"{rank:,g}"


class MetricsTable(Table):
    """Each metric before and after, with intervals."""

    def __init__(self, before: str, after: str) -> None:
        help_ = "Paired by case; in percentage points for the top k"
        super().__init__(
            {
                "label": Column("Metric", help=MEANINGS),
                "before": Column(before, str),
                "after": Column(after, str),
                "change": Column("Change", str, help=help_),
            }
        )

    def compare(self, contrast: Contrast) -> None:
        before, changes, rows = contrast.before.metrics["value"], contrast.metrics, {}
        for metric, label, value, low, high in contrast.after.metrics.itertuples():
            is_share = metric.startswith("top")
            write: Callable[[float], str] = (
                "{:.1%}".format if is_share else rank_text if metric == "median_rank" else "{:.2f}".format
            )
            bound = "{:.0%}".format if is_share else write
            rows[metric] = {"label": label, "after": f"{write(value)} ({bound(low)}–{bound(high)})"}
            if metric in before and contrast.before is not contrast.after:
                rows[metric]["before"] = write(before[metric])
                if metric in changes.index:
                    change = changes.loc[metric, ["change", "low", "high"]] * (100 if is_share else 1)
                    form = "{:+z.1f} ({:+z.1f}, {:+z.1f})" if is_share else "{:+z.2f} ({:+z.2f}, {:+z.2f})"
                    rows[metric]["change"] = form.format(*change)
        self.show(pd.DataFrame.from_dict(rows, orient="index"))


def cases_table(on_pick: Handler) -> Table:
    """For the ``cases`` of a comparison, with their ids in the column "case"."""
    return Table(
        {
            "case": "Case",
            "diagnosis": "Diagnosis",
            "rank_before": Column("Rank before", rank_text),
            "rank": Column("Rank", rank_text),
            "leader": "Ranked first",
            "note": "Note",
        },
        on_pick=on_pick,
        page_size=6,
        empty="No case is of this kind.",
    ).add_class("qmr-cases")
