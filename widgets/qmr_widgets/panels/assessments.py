"""The paper's route to Table 2: assess some findings, and draw a line through the imports."""

import ipywidgets as widgets
import pandas as pd

import qmr_lab as qmr
from qmr_lab.formats.tables import read_table, table_bytes
from qmr_lab.formats.text import File
from qmr_lab.tuning.assessments import ASSESSMENTS, OVERALL, Regression

from ..charts.fitting import regression_chart
from ..kit.chart import Chart
from ..kit.files import Download, Upload
from ..kit.layout import columns, row, stack
from ..kit.panel import Panel
from ..kit.table import Column, Table
from ..kit.text import Prose, bullets
from ..session import State
from .cohort import TABLES

ABOUT = (
    "For each finding, judge the chance that a disease in the knowledge base is its cause, given that it is "
    "present. Write one a line under the header, or paste from a spreadsheet. Rows with no probability wait."
)
HEADER = "finding,import,type,probability\n"


class AssessmentsPanel(Panel):
    """The text box holds the assessments, however they came."""

    follows = ("kb",)

    def build(self) -> list[widgets.Widget]:
        self.regression: Regression | None = None
        self.text = widgets.Textarea(HEADER, rows=8, continuous_update=False, tooltip="Assessments")
        self.type = widgets.Dropdown(description="Type of finding", options=[OVERALL])
        for control in (self.text, self.type):
            self.on(control, lambda _: self.redraw())
        self.regress = self.button("Draw the line", self._regress)
        self.sample = self.button("Add findings to assess", self._sample, "Ten of each import, at random")
        self.upload = Upload(
            "Upload…", TABLES, self.action(lambda file: self._write(read_table(file, ASSESSMENTS.columns)))
        )
        self.download = Download("Download", self.action(self._file))
        self.use = self.button(
            "Use as Table 2", lambda: self._use(False), "The line through all the findings"
        )
        self.use_by_type = self.button(
            "Use each type's line", lambda: self._use(True), "Writes a leak for each finding of those types"
        )
        self.chart, self.summary, self.notes = Chart(regression_chart), Prose(), Prose(kind="note")
        number = "{:.2f}".format
        self.table = Table(
            {
                "import": "Import",
                "fitted": Column("From the line", number),
                "stderr": Column("Standard error", "{:.3f}".format),
                "in_use": Column("In use", number),
                "paper": Column("Paper's", number),
            }
        )
        answer = stack(row(self.type), self.summary, self.table, row(self.use, self.use_by_type))
        return [
            Prose(ABOUT, "hint"),
            self.text,
            row(self.regress, self.sample, self.upload, self.download),
            columns(answer, self.chart),
            self.notes,
        ]

    def draw(self, state: State) -> None:
        if _is_blank(typed := self._typed()):
            self.clear()
            return
        self.regression = regression = qmr.regress_imports(typed, state.kb)
        shown = self.type.value if self.type.value in regression.lines.index else OVERALL
        with self.filling():
            self.type.options = list(regression.lines.index)
            self.type.value = shown
        line, rows = regression.lines.loc[shown], regression.plot_rows(shown)
        differ = regression.p_value_of_types
        self.summary.say(
            f"{line['count']:.0f} assessments: r² = {line['r_squared']:.2f}, p = {line['p_value']:.2g}. "
            "The paper had 44, with r² = 0.41; its line is in grey."
            + ("" if differ is None else f" Test that the types share one line: p = {differ:.2g}.")
        )
        self.chart.show(rows)
        fitted = rows.dropna(subset="fitted").astype({"import": int})
        self.table.show(fitted.assign(in_use=fitted["import"].map(dict(state.kb.mappings.imports))))
        self.notes.say(bullets(regression.notes))
        self.use.disabled, self.use_by_type.disabled = False, len(regression.lines) == 1

    def clear(self) -> None:
        self.regression, self.use.disabled, self.use_by_type.disabled = None, True, True
        for shown in (self.chart, self.table):
            shown.show()
        for prose in (self.summary, self.notes):
            prose.say()

    def _regress(self) -> None:
        if _is_blank(self._typed()):
            raise qmr.QmrError(
                "No finding has a probability yet. Add findings to assess, and end each line with one."
            )
        self.redraw()

    def _file(self) -> File:
        return File("assessments.csv", table_bytes(self._typed(), ".csv"))

    def _typed(self) -> pd.DataFrame:
        return read_table(
            File("Assessments", (self.text.value.strip() or HEADER).encode()), ASSESSMENTS.columns
        )

    def _write(self, table: pd.DataFrame) -> None:
        self.text.value = table_bytes(table, ".csv").decode("utf-8-sig").replace("\r\n", "\n")

    def _sample(self) -> None:
        typed = self._typed()
        drawn = qmr.findings_to_assess(self.session.kb, seed=len(typed))
        self._write(
            pd.concat([typed, drawn[~drawn["finding"].isin(typed.get("finding", []))].astype(object)])
        )

    def _use(self, by_type: bool) -> None:
        if self.regression:
            self.session.update(kb=self.regression.applied(self.session.kb, by_type))


def _is_blank(typed: pd.DataFrame) -> bool:
    return typed.empty or ("probability" in typed and not typed["probability"].any())
