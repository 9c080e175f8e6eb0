"""Chosen diseases against chosen findings."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.consult.spreadsheets import Spreadsheet

from ..charts.grids import spreadsheet_chart
from ..kit.chart import Chart
from ..kit.layout import row
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, chance, percent
from ..session import State
from .consulting import REPORTED, ConsultingPanel, ask, bits

BITS = "How well it tells which one of these diseases a patient has, starting from even odds."


class SpreadsheetPanel(ConsultingPanel):
    """Until the user chooses, it shows the case's leaders and the findings that best tell them apart."""

    def build(self) -> list[widgets.Widget]:
        self._chosen: dict[str, list[str]] = {"diseases": [], "findings": []}
        self.disease_picker = self.disease_search("Add a disease", lambda id_: self.add("diseases", id_))
        self.finding_picker = Picker(
            "Add a finding",
            lambda: self.session.kb.tables.findings,
            self.action(lambda id_: self.add("findings", id_)),
        )
        self.diseases = Table(
            {
                "name": "Disease",
                "all_findings": Column(
                    "Shows all these", chance, help="The chance of all the findings at once."
                ),
                "share": Column("Share of those who do", percent, bar=True, help="It allows for the priors."),
            },
            actions={"×": self.action(lambda id_: self.remove("diseases", id_))},
        )
        self.findings = Table(
            {
                "name": "Finding",
                "favours": "Most often with",
                "together": Column(
                    "With them all", percent, help="Its chance given all the diseases at once."
                ),
                "information": Column("Bits", bits, bar=True, help=BITS),
            },
            actions={"×": self.action(lambda id_: self.remove("findings", id_))},
        )
        self.caption, self.chart = Prose(kind="hint"), Chart(spreadsheet_chart)
        self.answers = (self.caption, self.chart, self.diseases, self.findings)
        pickers = row(self.disease_picker, self.finding_picker).add_class("qmr-searches")
        shortcuts = row(
            self.button("The case's leaders", lambda: self.choose("diseases", [])),
            self.button(
                "The case's findings", lambda: self.choose("findings", list(self.session.case.present))
            ),
            self.button("What tells them apart", lambda: self.choose("findings", [])),
        )
        return [pickers, shortcuts, *self.answers]

    def draw(self, state: State) -> None:
        sheet = self._sheet(state, self._chosen)
        which = (
            "chosen findings" if self._chosen["findings"] else "findings that best tell the diseases apart"
        )
        caveat = REPORTED if state.kb.settings.reporting else ""
        self.caption.say(f"The {which}, and the chance of each with just that disease. {caveat}")
        self.chart.show(sheet.table())
        self.diseases.show(sheet.diseases if self._chosen["findings"] else sheet.diseases[["name"]])
        self.findings.show(sheet.findings)

    def choose(self, part: str, ids: list[str]) -> None:
        """Set the "diseases" or the "findings". Too many are refused, and nothing changes."""
        chosen = {**self._chosen, part: ids}
        self._sheet(self.session.state, chosen)
        self._chosen = chosen
        self.redraw()

    def add(self, part: str, id_: str) -> None:
        """A disease joins those on show. The first finding chosen replaces those picked for the user."""
        self.choose(part, [*(self.diseases.frame.index if part == "diseases" else self._chosen[part]), id_])

    def remove(self, part: str, id_: str) -> None:
        self.choose(part, [it for it in getattr(self, part).frame.index if it != id_])

    def _sheet(self, state: State, chosen: dict[str, list[str]]) -> Spreadsheet:
        diseases, findings = (
            [it for it in chosen[part] if it in getattr(state.kb, part).index] for part in chosen
        )
        return qmr.spreadsheet(
            state.kb, diseases or ask(qmr.differential, state).ranking.index[:3], findings, 8
        )
