"""ITB, a stage at a time."""

import ipywidgets as widgets

from ..kit.panel import Panel
from ..kit.table import Column, Table
from ..kit.text import Prose, percent
from ..session import State

HOW = (
    "Each stage runs tabular Bayes on the findings that are left, concludes every disease above 5%, and "
    "removes the findings that those can cause. Each round starts again with all the findings, without "
    "the diseases concluded so far. A concluded disease raises the priors of those linked to it."
)


class StagesPanel(Panel):
    def build(self) -> list[widgets.Widget]:
        self.table = Table(
            {
                "round": "Round",
                "stage": "Stage",
                "name": "Disease concluded",
                "tb": Column("TB at that stage", percent, bar=True),
                "removed": "Findings that the stage removes",
            }
        )
        return [Prose(HOW, "hint"), self.table]

    def draw(self, state: State) -> None:
        trace = self.session.result(state, "itb").trace
        assert trace is not None
        names = state.kb.findings["name"]
        removed = trace["explained"].map(lambda ids: "; ".join(names[list(ids)]) or "none")
        rows = trace.assign(removed=removed.mask(trace.duplicated(["round", "stage"])))
        self.table.show(rows, rows.index[rows["disease"].isin(state.case.diagnoses)])

    def clear(self) -> None:
        self.table.show()
