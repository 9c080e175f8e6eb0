"""The leading diseases, the assumptions made about them, and the report."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.formats.text import File

from ..kit.files import Download
from ..kit.layout import row
from ..kit.table import Column, Table
from ..kit.text import Prose, folded, html, percent
from ..reporting import report
from ..session import State
from .consulting import ConsultingPanel, ask, in_focus, named

LINES = 8
METHODS = {"exact": "Exact probabilities.", "tb": "Exact, for a patient who has just one disease."}


class DifferentialPanel(ConsultingPanel):
    """A click puts a disease in focus, for this panel's buttons and for the other panels."""

    heading = "Differential"
    follows = (*ConsultingPanel.follows, "focus")

    def build(self) -> list[widgets.Widget]:
        self.table = Table(
            {"name": "", "posterior": Column("", percent, bar=True)},
            on_pick=self.action(self.focus_on),
            page_size=LINES + 1,
        )
        self.method, self.chosen, self.notes = Prose(kind="hint"), Prose(), Prose(kind="note")
        self.answers = (self.table, self.method, self.chosen, self.notes)
        self.assumptions = Table(
            {"name": "Assumed", "state": ""}, actions={"×": self.action(lambda id_: self.assume(id_, None))}
        )
        self.search = self.disease_search("Find any disease")
        self.report = Download("Download report", self.action(self._report))
        buttons = [
            self.button(label, lambda so=so: self.assume(in_focus(self.session.state)[0], so))  # type: ignore[misc]
            for label, so in (("present", True), ("absent", False))
        ]
        choice = [self.search, self.chosen, row(Prose("Assume it"), *buttons), self.assumptions]
        return [self.table, self.method, *choice, row(self.report), self.notes]

    def refresh(self, state: State) -> None:
        assumed = named(state.kb.diseases, state.assumed)
        self.assumptions.show(
            assumed.assign(state=["present" if state.assumed[id_] else "absent" for id_ in assumed.index])
        )

    def draw(self, state: State) -> None:
        result, (disease, name) = ask(qmr.differential, state), in_focus(state)
        table = result.table(None)
        leaders = table.index[table["posterior"] > 0][:LINES]
        self.table.show(table.loc[list(dict.fromkeys([*leaders, disease]))], marked=[disease])
        self.chosen.say(html("In focus: <b>{}</b>", name))
        how = METHODS.get(result.method, "Estimated by sampling: the case is a large one.")
        tied = int((result.ranks == result.ranks.min()).sum())
        self.method.say(how + f" The first {tied:,} are tied." * (tied > 1))
        doubts = [] if result.method == "tb" else result.estimate.notes
        self.notes.say(html("{}{}", " ".join(doubts), folded("Notes on this case", result.evidence.notes)))

    def assume(self, disease: str, present: bool | None) -> None:
        """Assume a disease present (True), absent (False) or neither (None)."""
        state = self.session.state
        assumed = {id_: so for id_, so in {**state.assumed, disease: present}.items() if so is not None}
        if present is not None:
            qmr.differential(state.kb, state.case, assumed, state.seed)  # it refuses the impossible
        self.session.update(assumed=assumed)

    def _report(self) -> File:
        state = self.session.state
        return File("report.html", ask(report, state, steps=state.steps).encode())
