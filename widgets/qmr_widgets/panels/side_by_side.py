"""TB, ITB, simulation and the reference on one case."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab import progress

from ..charts.side_by_side import side_by_side_chart
from ..kit.chart import Chart
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose, folded, html
from ..session import State

ASSUMPTIONS = html(
    "<b>Tabular Bayes (TB)</b> assumes exactly one disease. <b>Iterative TB (ITB)</b> concludes the "
    "leaders, drops what they explain and repeats; it only ranks (ties share a rank). <b>Simulation</b> "
    "samples 40,000 sets of diseases. The <b>reference</b> is the model's own answer; an error is the "
    "largest gap from it. ★ marks a true diagnosis."
)
INTERNIST = html(" <b>INTERNIST-1</b> adds up points for evoking strengths, and uses no probabilities.")
SEVERAL = " The simulation allows several diseases even here."
QUICK = 0.05  # seconds. A reference that took longer last time follows the other columns.


class SideBySidePanel(Panel):
    """A method that cannot run on the case says why, and the others still show."""

    follows = (*Panel.follows, "scoring")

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
        self.doubts = Prose(kind="hint")
        title = row(Prose("Side by side", "heading"), self.doubts).add_class("qmr-title")
        return [row(title, self.internist, self.lines), self.chart, self.assumptions, self.notes]

    def draw(self, state: State) -> None:
        methods = ["tb", "itb", *(["internist"] if self.internist.value else []), "simulation", "auto"]
        several = SEVERAL * state.kb.settings.single_disease
        self.assumptions.say(ASSUMPTIONS + INTERNIST * self.internist.value + several)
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
        self._annotate(state, [result for result in results.values() if result], refusals)

    def _annotate(self, state: State, results: list[qmr.Result], refusals: list[qmr.QmrError]) -> None:
        """Doubts come and go during a drag, so they sit in the title's line, where they move no slider."""
        doubts = [note for result in results if not result.reliable for note in result.estimate.notes]
        self.doubts.say(folded("⚠ Why an answer is unreliable", doubts))
        notes = [*map(str, refusals), *qmr.unlisted_diagnoses(state.kb, state.case)]
        notes += [note for result in results for note in result.notes if note not in doubts]
        first, *more = dict.fromkeys(notes) or [""]
        self.notes.say(html("{}{}", first, folded(f"{len(more)} more", more)))

    def clear(self) -> None:
        self.chart.show()
        self.notes.say()
        self.doubts.say()
