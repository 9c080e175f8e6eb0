"""TB, ITB, simulation and the reference on one case."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab import progress

from ..charts.side_by_side import side_by_side_chart
from ..kit.chart import Chart
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose, bullets, html
from ..session import State

ASSUMPTIONS = html(
    "<b>Tabular Bayes (TB)</b> assumes exactly one disease. <b>Iterative TB (ITB)</b> concludes the leaders, drops "
    "the findings they explain, and repeats: it only ranks. <b>Simulation</b> allows any set of diseases and samples "
    "40,000. The <b>reference</b> is the model's own answer; an error is the largest gap from it, in percentage "
    "points. ★ marks a true diagnosis."
)
INTERNIST = html(" <b>INTERNIST-1</b> adds up points for evoking strengths, and uses no probabilities.")
QUICK = 0.05  # seconds. A reference that took longer last time follows the other columns.


class SideBySidePanel(Panel):
    """A method that cannot run on the case says why, and the others still show."""

    def build(self) -> list[widgets.Widget]:
        self._reference_seconds = 0.0
        self.chart, self.notes, self.assumptions = (
            Chart(side_by_side_chart),
            Prose(kind="note"),
            Prose(kind="hint"),
        )
        self.lines = widgets.Dropdown(
            options=[(f"{n} diseases", n) for n in (7, 12, 25)], tooltip="Diseases shown"
        )
        self.internist = widgets.Checkbox(description="Add INTERNIST-1", indent=False)
        for control in (self.lines, self.internist):
            self.on(control, lambda _: self.redraw())
        title = Prose("Side by side", "heading")
        title.layout.flex = "1"
        return [row(title, self.internist, self.lines), self.chart, self.assumptions, self.notes]

    def draw(self, state: State) -> None:
        methods = ["tb", "itb", *(["internist"] if self.internist.value else []), "simulation", "auto"]
        self.assumptions.say(ASSUMPTIONS + (INTERNIST if self.internist.value else ""))
        results: dict[str, qmr.Result | None] = dict.fromkeys(methods)
        refusals = []
        for method in methods:
            if method == "auto" and self._reference_seconds > QUICK and any(results.values()):
                self.chart.show(qmr.side_by_side(results, state.case, self.lines.value))
                progress.report(0)
            try:
                results[method] = self.session.result(state, method)
            except qmr.QmrError as error:
                refusals.append(error)
        if not any(results.values()):
            raise refusals[0]
        self._reference_seconds = results["auto"].seconds if results["auto"] else 0
        self.chart.show(qmr.side_by_side(results, state.case, self.lines.value))
        notes = [note for result in results.values() if result for note in result.notes]
        lines = list(
            dict.fromkeys(
                [*map(str, refusals), *reversed(notes), *qmr.unlisted_diagnoses(state.kb, state.case)]
            )
        )
        more = html("<details><summary>{} more</summary>{}</details>", len(lines) - 2, bullets(lines[2:]))
        self.notes.say(bullets(lines[:2]) + (more if len(lines) > 2 else ""))

    def clear(self) -> None:
        self.chart.show()
        self.notes.say()
