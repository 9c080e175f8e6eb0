"""INTERNIST-1's weights, and its score sheet for the case."""

from dataclasses import replace
from typing import Any

import ipywidgets as widgets
import numpy as np
import pandas as pd
from markupsafe import Markup

import qmr_lab as qmr

from ..charts.internist import score_chart
from ..kit.chart import Chart
from ..kit.layout import columns, row, stack
from ..kit.panel import Panel
from ..kit.text import Prose, bullets, html
from ..session import State

WEIGHTS = {
    "evoking": "Present, by evoking strength",
    "frequency": "Absent, by frequency",
    "imports": "Unexplained, by import",
}
NUMBERS = {
    "lead": "Lead to conclude",
    "link_bonus": "Bonus per link frequency",
    "e": "Prior's share e",
    "points_per_log": "Points per log odds",
}
SOURCES = (
    "The first row is Heckerman and Miller's Table 2; the other weights are second-hand. If each evoking "
    "strength holds a share e of the prior, many findings count it many times, unless you tick the box."
)
COMPETING = "Two diseases compete if one explains no finding that the other does not."
SHOWN = 6


class InternistPanel(Panel):
    """``weights`` are by ("evoking", "frequency" or "imports", level)."""

    follows = ("kb", "case", "scoring")

    def build(self) -> list[widgets.Widget]:
        self.weights: dict[tuple[str, int], widgets.FloatText] = {}
        cells = [Prose("Points for a finding", "hint"), *(Prose(level, "hint") for level in range(6))]
        for name, label in WEIGHTS.items():
            levels = range(name != "evoking", 6)
            cells += [
                Prose(label),
                *[widgets.Label()] * levels[0],
                *(self._weight(name, it) for it in levels),
            ]
        self.numbers = {
            name: widgets.FloatText(description=label, step=0.05 if name == "e" else 1)
            for name, label in NUMBERS.items()
        }
        self.numbers["prior_once"] = widgets.Checkbox(
            description="Count the prior exactly once", indent=False
        )
        for name, box in self.numbers.items():
            self.on(box, lambda value, name=name: self._change(**{name: value}))
        self.reset = self.button("Reset", lambda: self.session.update(scoring=qmr.Scoring()))
        self.stage = self.on(widgets.Dropdown(tooltip="Stage of the scoring"), lambda _: self.redraw())
        self.verdict, self.notes, self.chart = Prose(), Prose(kind="hint"), Chart(score_chart)
        lead, bonus, e, points, once = self.numbers.values()
        controls = stack(
            widgets.Box(cells, _dom_classes=["qmr-weights"]),
            row(lead, bonus),
            row(once, self.reset),
            row(e, points),
            Prose(SOURCES, "hint"),
        )
        return [columns(controls, stack(self.stage, self.verdict, self.chart, self.notes))]

    def refresh(self, state: State) -> None:
        table = state.scoring.table()
        for cell, box in self.weights.items():
            box.value = table.at[cell]
        for name, box in self.numbers.items():
            box.value = getattr(state.scoring, name)
            box.disabled = name in ("e", "points_per_log") and not state.scoring.prior_once

        result = self.session.result(state, "internist")
        trace = result.trace
        assert trace is not None
        self.notes.say(bullets(result.estimate.notes))
        leaders = trace.drop_duplicates("stage")
        options = tuple((f"Stage {it.stage}: {it.name}", it.stage) for it in leaders.itertuples())
        if self.stage.options != options:
            self.stage.options, self.stage.index = options, 0 if options else None
        self.stage.layout.display = None if options else "none"
        if options:
            rows = trace[trace["stage"] == self.stage.value]
            self.chart.show(rows.assign(true=rows["disease"].isin(state.case.diagnoses)).head(SHOWN))
            self.verdict.say(_verdict(rows))
        else:
            self.clear()

    def clear(self) -> None:
        self.chart.show()
        self.verdict.say()

    def _weight(self, name: str, level: int) -> widgets.FloatText:
        def edit(value: float) -> None:
            self._change(**{name: {**self.session.state.scoring.table().loc[name].dropna(), level: value}})

        self.weights[name, level] = self.on(
            widgets.FloatText(step=1, tooltip=f"{WEIGHTS[name]} {level}"), edit
        )
        return self.weights[name, level]

    def _change(self, **changes: Any) -> None:
        self.session.update(scoring=replace(self.session.state.scoring, **changes))


def _verdict(rows: pd.DataFrame) -> Markup:
    """What came of one stage. A leader that is tied competes with the other leaders."""
    verdict, lead = rows.iloc[0][["verdict", "lead"]]
    rivals = rows["name"][rows["verdict"] != "other"].iloc[1:]
    nearest = f"its nearest competitor, {rivals.iloc[0]}," if len(rivals) else "its nearest competitor"
    margin = "it has no competitor" if np.isinf(lead) else f"it leads {nearest} by {lead:.0f}"
    return html("<b>{}</b>: {}. {}", verdict.capitalize(), margin, COMPETING)
