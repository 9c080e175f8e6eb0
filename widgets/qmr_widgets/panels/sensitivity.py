"""Which numbers decide one disease's place in the case, and the least change that would put it first."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab import progress
from qmr_lab.tuning.sensitivities import Sensitivity

from ..charts.tornado import tornado_chart
from ..kit.chart import Chart
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, html, percent
from ..session import State
from .scores import METHOD_NAMES

BARS = 8
OFFERED = 10
KINDS = {"Everything": "", "Mappings": "mapping", "Priors": "prior", "Links": "link", "Leaks": "leak"}
ABOUT = (
    "Each bar halves or doubles the odds of one number: a mapping, a prior, a link (disease → finding) "
    "or a leak. The priors and links tried are those of this disease and of its closest rivals."
)


class SensitivityPanel(Panel):
    """Starts on the case's diagnosis, or else its leader."""

    def build(self) -> list[widgets.Widget]:
        self.sensitivity: Sensitivity | None = None
        self._chosen: tuple[str, str | None] = ("", None)  # a case's id, and the disease chosen for it
        self._asked: tuple[object, ...] = ()
        self.disease = self.on(
            widgets.Dropdown(description="Disease", layout={"max_width": "330px"}), self.choose
        )
        self.search = Picker(
            "Another disease", lambda: self.session.kb.tables.diseases, self.action(self.choose)
        )
        self.method = widgets.Dropdown(
            description="Method", options=[(METHOD_NAMES[it], it) for it in ("auto", "tb")]
        )
        self.kind = widgets.ToggleButtons(options=list(KINDS.items()))
        self.on(self.method, lambda _: self.redraw())
        self.on(self.kind, lambda _: self.redraw())
        self.standing, self.chart, self.verdict = Prose(), Chart(tornado_chart), Prose()
        number = "{:.3g}".format
        self.changes = Table(
            {
                "label": "Number",
                "value": Column("Now", number),
                "needed": Column("Needed", number),
                "factor": Column("Odds change by", lambda factor: f"{factor:,.{2 * (factor < 10)}f}×"),
                "posterior": Column("Posterior then", percent),
            },
            actions={"Make this change": self.action(self._make)},
        )
        return [
            row(self.disease, self.method, self.search),
            row(self.kind, self.standing),
            self.chart,
            Prose(ABOUT, "hint"),
            self.verdict,
            self.changes,
        ]

    def choose(self, disease: str) -> None:
        self._chosen = self.session.case.id, disease
        self.redraw()

    def draw(self, state: State) -> None:
        case_id, disease = self._chosen
        disease = disease if case_id == state.case.id and disease in state.kb.diseases.index else None
        asked, found = (state.kb, state.case, disease, self.method.value, state.seed), self.sensitivity
        if not found or asked != self._asked:
            self.changes.show()
            self.verdict.say()
            found = qmr.sensitivity(*asked)
            self.sensitivity, self._asked = found, asked
        table, name = found.result.table(None), state.kb.diseases.at[found.disease, "name"]
        offered = dict.fromkeys([*table.index[:OFFERED], found.disease])
        with self.filling():
            self.disease.options = [(table.at[it, "name"], it) for it in offered]
            self.disease.value = found.disease
        rank = table.at[found.disease, "rank"]
        self.standing.say(
            f"Rank {rank:,g}, with a posterior of {percent(table.at[found.disease, 'posterior'])}."
        )
        with progress.part(0, 2):
            tornado = found.tornado
        self.chart.show(tornado[tornado["kind"].str.startswith(self.kind.value)].head(BARS))
        with progress.part(1, 2):
            changes = found.changes
        self.changes.show(changes if len(changes) else None)
        self.verdict.say(
            html("<b>The smallest single changes that put {} first</b>", name)
            if len(changes)
            else f"{name} is first already. Choose another disease to see what would put it there."
            if rank == 1
            else f"No single change of these numbers puts {name} first."
        )

    def clear(self) -> None:
        self.sensitivity = None
        for shown in (self.chart, self.changes):
            shown.show()
        for prose in (self.standing, self.verdict):
            prose.say()

    def _make(self, row: int) -> None:
        if (found := self.sensitivity) and found.kb is self.session.kb:
            self._chosen = found.case.id, found.disease
            self.session.update(kb=found.changed(row))
