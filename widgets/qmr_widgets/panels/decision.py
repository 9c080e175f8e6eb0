"""Treat, test or wait, by a table of utilities that the user edits."""

from functools import partial

import ipywidgets as widgets
import pandas as pd

import qmr_lab as qmr
from qmr_lab.consult.decisions import OUTCOMES, Utilities, utilities_of
from qmr_lab.formats.tables import table_bytes
from qmr_lab.formats.text import File

from ..charts.decision import decision_chart
from ..kit.chart import Chart
from ..kit.files import Download, Upload
from ..kit.layout import row
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, html, percent
from ..session import State
from .consulting import REPORTED, ConsultingPanel, ask, in_focus

HEADS = ("Action", "Utility with the disease", "Utility without it")
HINT = "These utilities are made up, to show the method: they are not clinical advice. Higher is better."
VALUE = "The gain in expected utility from choosing the action after the answer."
LINES = 4
POINTS = "{:,.2f}".format


class DecisionPanel(ConsultingPanel):
    """For the disease in focus. A click on a test draws its line."""

    follows = (*ConsultingPanel.follows, "focus")

    def build(self) -> list[widgets.Widget]:
        self._test, self.utilities = "", utilities_of()
        self.grid = widgets.GridBox(_dom_classes=["qmr-utilities"])
        self._cells: list[list[widgets.Widget]] = []
        self.price = widgets.FloatText(0.5, step=0.1, description="Utility of one unit of cost")
        self.on(self.price, lambda _: self.redraw())
        self.upload = Upload("Upload…", ".csv,.tsv,.txt,.xlsx", self.action(self.set_utilities))
        save = Download(
            "Save", self.action(lambda: File("utilities.csv", table_bytes(self.utilities, "csv")))
        )
        self.verdict, self.chart, self.worth = Prose(), Chart(decision_chart), Prose()
        self.tests = Table(
            {
                "name": "Test",
                "sensitivity": Column("With it", percent, help="How often it is present with the disease."),
                "false_positive": Column("Without", percent, help="How often it is present without it."),
                "value": Column("Value", POINTS, help=VALUE),
                "cost": Column("Cost", POINTS),
                "worth_it": Column("Worth it", lambda so: "yes" if so else "no"),
            },
            on_pick=self.action(self.choose),
            page_size=LINES,
        )
        self.answers = (self.verdict, self.chart, self.worth, self.tests)
        controls = row(self.button("Add an action", self._add), self.upload, save, self.price)
        self.search = Picker(
            "Find any test", lambda: self.session.kb.tables.findings, self.action(self.choose)
        )
        self.hint = Prose(kind="hint")
        return [self.grid, controls, Prose(HINT, "hint"), *self.answers, self.hint, self.search]

    def refresh(self, state: State) -> None:
        self.hint.say(REPORTED if state.kb.settings.reporting else "")
        if self._typed() != self.utilities.reset_index().to_numpy().tolist():
            self._lay_out()

    def draw(self, state: State) -> None:
        disease, name = in_focus(state)
        decision = ask(qmr.decide, state, disease, self.utilities, self.price.value)
        changes = " ".join(
            f"Above a threshold of {percent(it.probability)}, “{it.above}” beats “{it.below}”."
            for it in decision.thresholds.itertuples()
        )
        verdict = "<b>{}</b> is at {}, so in this model the best action is <b>{}</b>. {}"
        always = "No probability would change that."
        self.verdict.say(html(verdict, name, percent(decision.probability), decision.best, changes or always))

        kept = self._test in decision.tests.index
        chosen = [self._test] if kept else list(decision.tests.index[:1])
        self.tests.show(
            decision.tests, chosen, decision.tests.index.get_loc(self._test) // LINES if kept else 0
        )
        self.chart.show(decision.curves(*chosen))
        self.worth.say(_worth(decision.tests.loc[chosen[0]]) if chosen else "")

    def set_utilities(self, source: Utilities) -> None:
        """Use a table of action, if_present and if_absent. One that does not fit changes nothing."""
        self.utilities = utilities_of(source)
        self.redraw()

    def _lay_out(self) -> None:
        self._cells = [
            [widgets.Text(action, continuous_update=False), *map(widgets.FloatText, utilities)]
            for action, *utilities in self.utilities.itertuples()
        ]
        children: list[widgets.Widget] = [Prose(head, "hint") for head in HEADS] + [widgets.Box()]
        for place, cells in enumerate(self._cells):
            remove = self.button("×", partial(self._remove, place), "Remove this action")
            remove.disabled = len(self._cells) == 2
            children += [*(self.on(cell, self._edit) for cell in cells), remove]
        self.grid.children = children

    def _typed(self) -> list[list[object]]:
        return [[cell.value for cell in cells] for cells in self._cells]

    def _edit(self, _: object) -> None:
        self.set_utilities(pd.DataFrame(self._typed(), range(1, len(self._cells) + 1), ["action", *OUTCOMES]))

    def _add(self) -> None:
        names = (f"Action {number}" for number in range(len(self.utilities) + 1, 99))
        more = self.utilities.copy()
        more.loc[next(name for name in names if name not in more.index)] = more.mean()
        self.set_utilities(more)

    def _remove(self, place: int) -> None:
        self.set_utilities(self.utilities.drop(self.utilities.index[place]))

    def choose(self, test: str) -> None:
        """Weigh this test, by id."""
        if test not in self.tests.frame.index:
            raise qmr.QmrError("The case already gives that test's answer.")
        self._test = test
        self.redraw()


def _worth(test: pd.Series) -> str:
    if not test["value"]:
        return html(
            "Testing first for “{}” is <b>not worth it</b>: no answer changes the action.", test["name"]
        )
    verdict = "worth its cost" if test["worth_it"] else "not worth its cost"
    said = "Testing first for “{}” is <b>{}</b>: it gains {} and costs {}."
    return html(said, test["name"], verdict, POINTS(test["value"]), POINTS(test["cost"]))
