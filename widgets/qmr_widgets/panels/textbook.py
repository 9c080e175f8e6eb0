"""The knowledge base as a textbook, in which every name leads to its own page."""

import ipywidgets as widgets

import qmr_lab as qmr

from ..kit.layout import row
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, chance, html, percent
from ..session import State
from .consulting import ConsultingPanel, in_focus

CODE = "{:.0f}".format
FREQUENCY = Column("Frequency", CODE, help="1 (rare) to 5 (nearly always): how often the disease causes it.")
LINK = Column(
    "as a chance",
    lambda p: f"{100 * p:.3g}%",
    bar=True,
    help="The probability that the disease alone causes it.",
)
EVOKING = Column(
    "Evokes", CODE, help="Evoking strength, 0 to 5: how strongly the finding suggests the disease."
)
IMPORT = Column("Import", CODE, help="1 to 5: how much the finding needs a disease to explain it.")
LEAK = Column("Leak", chance, help="The probability of the finding with no listed disease.")


class TextbookPanel(ConsultingPanel):
    """It opens at the disease in focus. Reading changes nothing in the case."""

    follows = (*ConsultingPanel.follows, "focus")

    def build(self) -> list[widgets.Widget]:
        self._pages: list[tuple[str, str]] = []  # those visited: "disease" or "finding", and the id
        self._opened_at: tuple[object, str] | None = None
        disease, finding = (
            self.action(lambda id_, it=it: self.turn_to(it, id_)) for it in ("disease", "finding")
        )
        self.diseases = self.disease_search("Look up a disease", disease)
        self.findings = Picker("Look up a finding", lambda: self.session.kb.tables.findings, finding)
        self.back = self.button("Back", self._go_back)
        self.title = Prose()
        codes = {"frequency": FREQUENCY, "probability": LINK, "evoking_strength": EVOKING}
        self.profile = Table(
            {"name": "Finding", **codes, "import": IMPORT, "leak": LEAK},
            on_pick=finding,
            empty="No findings.",
        )
        alone = Column(
            "Given it alone", percent, bar=True, help="The disease's probability on this finding alone."
        )
        self.causes = Table(
            {"name": "Cause", "listed_as": "Listed as", **codes, "posterior": alone},
            on_pick=disease,
            page_size=15,
            empty="No disease lists this finding.",
        )
        overlap = Column(
            "Likeness", "{:.2f}".format, bar=True, help="How alike the profiles are, from 0 to 1."
        )
        follows = Column(
            "as a chance", percent, help="The probability of the second disease, given the first."
        )
        self.related = Table(
            {
                "name": "Related disease",
                "relation": "",
                "frequency": FREQUENCY,
                "probability": follows,
                "similarity": overlap,
            },
            on_pick=disease,
            page_size=5,
        )
        self.answers = (self.title, self.profile, self.causes, self.related)
        controls = row(self.back, self.diseases, self.findings).add_class("qmr-searches")
        return [controls, *self.answers]

    def refresh(self, state: State) -> None:
        if self._opened_at != (state.kb.tables, state.focus):
            self._opened_at, self._pages = (state.kb.tables, state.focus), []
        self.back.disabled = not self._pages

    def draw(self, state: State) -> None:
        kb = state.kb
        kind, id_ = self._pages[-1] if self._pages else ("disease", in_focus(state)[0])
        shown = {}
        if kind == "disease":
            entry = kb.diseases.loc[id_]
            facts = [entry["system"], f"prior {chance(entry['prior'])}"]
            shown = {self.profile: qmr.profile(kb, id_), self.related: qmr.related(kb, id_)}
        else:
            entry, causes = kb.findings.loc[id_], qmr.causes(kb, id_)
            leak = chance(kb.network.leak[kb.findings.index.get_loc(id_)])
            facts = [
                entry["type"],
                f"import {entry['import']:.0f}" * int(entry["import"] > 0),
                f"leak {leak}",
            ]
            narrower = (causes["listed_as"] != entry["name"]).any()
            shown = {self.causes: causes if narrower else causes.drop(columns="listed_as")}
        also = entry["synonyms"] and "also called " + ", ".join(entry["synonyms"].split("|")[:4])
        self.title.say(html("<b>{}</b> · {}", entry["name"], " · ".join(filter(None, [*facts, also]))))
        for table in (self.profile, self.causes, self.related):
            table.show(shown[table].dropna(axis=1, how="all") if table in shown else None)

    def turn_to(self, kind: str, id_: str) -> None:
        """Open the page of a "disease" or a "finding"."""
        self._pages.append((kind, id_))
        self.redraw()

    def _go_back(self) -> None:
        del self._pages[-1:]
        self.redraw()
