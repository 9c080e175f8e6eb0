"""Fit the mappings to the labelled cases, see the gain on held-out diagnoses, and accept it or not."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.formats.tables import table_bytes
from qmr_lab.formats.text import File
from qmr_lab.tuning.fitting import targets_for

from ..charts.fitting import fit_chart
from ..kit.chart import Chart
from ..kit.files import Download
from ..kit.layout import row, stack
from ..kit.panel import Panel
from ..kit.table import Column, Table
from ..kit.text import Prose, bullets, html
from ..session import State
from .scores import METHOD_NAMES, MetricsTable

TARGETS = {
    "findings": "Estimate the true probabilities",
    "diagnoses": "Diagnose cases like these best",
}
ABOUT = {
    "findings": "Explains which findings each case lists, given its diagnoses. It allows for writers who "
    "notice only some findings, and who list present ones more readily than absent ones.",
    "diagnoses": "Makes each case's diagnosis as probable as possible, given the findings listed. The values "
    "take on the habits of whoever wrote the cases.",
}
KEY = "Blue: fitted, with a 95% interval; pale where the cases say little. Grey: before."
REPORTING = (
    " Decay is the credit a link keeps for a vaguer term, near is that for a related term, and growth is "
    "how much longer a report is when the profile is."
)
FLATTERED = "If the values in use were themselves tuned on these cases, 'Before' is flattered."


class FitPanel(Panel):
    """``fit`` is the one on show. It goes when the knowledge base or the cases change."""

    follows = ("kb", "cohort", "seed")

    def build(self) -> list[widgets.Widget]:
        self.fit: qmr.Fit | None = None
        self._fitted_on = self.session.state
        self.target = self.on(widgets.Dropdown(description="Aim"), lambda _: self._explain())
        self.hold = widgets.Dropdown(
            description="Hold fixed",
            options=[("nothing", ()), ("frequencies", ("frequency",)), ("imports", ("imports",))],
        )
        self.start = self.button("Fit", self._start)
        self.start.button_style = "primary"
        self.accept = self.button("Accept", self._accept, "Use the fitted values")
        self.discard = self.button("Discard", self._discard, "Drop this fit, or stop one that is running")
        self.about, self.verdict, self.notes = Prose(kind="hint"), Prose(), Prose(kind="note")
        self.chart, self.key = Chart(fit_chart), Prose(kind="hint")
        self.metrics, self.test = MetricsTable("Before", "Held out"), Prose(kind="hint")
        numbers = {"before": "Before", "fitted": "Fitted", "low": "95% from", "high": "to"}
        self.table = Table(
            {"parameter": "Parameter"}
            | {key: Column(label, "{:.3f}".format) for key, label in numbers.items()},
            page_size=13,
        )
        self.download = Download("Download", self.action(self._file))
        return [
            row(self.target, self.hold, self.start, self.accept, self.discard, self.download),
            self.about,
            self.verdict,
            row(stack(self.metrics, self.test), self.chart).add_class("qmr-scores"),
            self.key,
            self.notes,
            self.table,
        ]

    def refresh(self, state: State) -> None:
        if (options := tuple((TARGETS[it], it) for it in targets_for(state.kb))) != self.target.options:
            self.target.options = options
            self.target.value = options[0][1]
        self._explain()
        self.accept.disabled = True

    def draw(self, state: State) -> None:
        fit, on = self.fit, self._fitted_on
        if not fit or state.kb not in (on.kb, fit.kb) or state.cohort != on.cohort:
            self.clear()
            return
        self.verdict.say(html("<b>{}{}</b>", "Accepted. " if state.kb is fit.kb else "", fit.verdict))
        self.accept.disabled = state.kb is fit.kb
        self.chart.show(fit.table)
        self.table.show(fit.table.reset_index())
        self.key.say(KEY + (REPORTING if fit.kb.settings.reporting else ""))
        self.metrics.compare(fit.held_out)
        self.test.say(
            f"Each case is scored, by {METHOD_NAMES[fit.held_out.after.method]}, under a fit that left out "
            f"its diagnosis. {fit.held_out.summary} {FLATTERED}"
        )
        self.notes.say(bullets(fit.notes))

    def clear(self) -> None:
        self.fit, self.accept.disabled = None, True
        for shown in (self.chart, self.table, self.metrics):
            shown.show()
        for prose in (self.verdict, self.key, self.test, self.notes):
            prose.say()

    def _explain(self) -> None:
        self.about.say(ABOUT[self.target.value])

    def _start(self) -> None:
        state, target, hold = self.session.state, self.target.value, self.hold.value
        cohort = state.cohort_in_use

        def fit() -> None:
            self.clear()
            self.verdict.say(f"Fitting to {len(cohort.cases):,} cases…")
            try:
                found = qmr.fit(
                    state.kb,
                    cohort.cases,
                    target,
                    hold=hold,
                    seed=state.seed,
                    diagnosis_map=cohort.diagnosis_map,
                )
            finally:
                self.verdict.say()
            self.fit, self._fitted_on = found, state
            self.draw(self.session.state)

        self.in_background(fit)

    def _accept(self) -> None:
        if self.fit and self.session.kb is self._fitted_on.kb:
            self.session.update(kb=self.fit.kb)

    def _discard(self) -> None:
        self.in_background(self.clear)

    def _file(self) -> File:
        if not self.fit:
            raise qmr.QmrError("There is no fit to download yet. Press Fit.")
        return File("fit.csv", table_bytes(self.fit.table, ".csv"))
