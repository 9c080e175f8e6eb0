"""Whole hypotheses, and the critique of one that the user proposes."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab import progress
from qmr_lab.consult.critiques import MOST_PROPOSED
from qmr_lab.consult.wording import effect

from ..kit.layout import row
from ..kit.table import Column, Table
from ..kit.text import Prose, html, percent
from ..session import State
from .consulting import PROBABILITY, ConsultingPanel, ask, in_focus, named


class HypothesesPanel(ConsultingPanel):
    """The most probable sets of diseases, and which of the leaders compete."""

    def build(self) -> list[widgets.Widget]:
        self.summary, self.note = Prose(), Prose(kind="hint")
        self.sets = Table({"name": "These diseases and no other", "probability": PROBABILITY}, page_size=7)
        self.pairs = Table(
            {
                "first_name": "This disease",
                "second_name": "and this one",
                "relation": "",
                "first_posterior": Column("First, now", percent, help="The first disease's probability."),
                "first_if_second": Column(
                    "Given second", percent, help="The same, if the second is present."
                ),
            },
            page_size=5,
        )
        self.answers = (self.summary, self.sets, self.note, self.pairs)
        return list(self.answers)

    def draw(self, state: State) -> None:
        found = ask(qmr.hypotheses, state, top=7)
        chances = "The chance of more than one disease is <b>{}</b>, and of none that is listed, <b>{}</b>."
        self.summary.say(
            "This knowledge base gives each patient exactly one disease."
            if state.kb.settings.single_disease
            else html(chances, percent(found.several), percent(found.none))
        )
        self.sets.show(found.table)
        self.note.say(found.note)
        progress.report(0.5)
        self.pairs.show(None if state.kb.settings.single_disease else ask(qmr.disease_pairs, state))


class CritiquePanel(ConsultingPanel):
    """The proposal lasts as long as the patient does."""

    follows = (*ConsultingPanel.follows, "proposed")

    def build(self) -> list[widgets.Widget]:
        self.search = self.disease_search("Propose a diagnosis", self.propose)
        self.proposed = Table(
            {
                "name": "Your diagnosis",
                "rank": Column("Rank", "{:,.0f}".format, help="Tied diseases share their mean rank."),
                "posterior": PROBABILITY,
            },
            actions={"×": self.action(self.withdraw)},
            empty="Propose one or more diagnoses to have them criticised.",
        )
        self.verdict = Prose()
        self.unexplained = Table(
            {"name": "Left unexplained", "cause": "Likeliest cause", "probability": PROBABILITY},
            page_size=4,
            empty="No present finding is left unexplained.",
        )
        self.against = Table(
            {"name": "Speaks against", "state": "", "disease_name": "", "ratio": Column("Effect", effect)},
            page_size=4,
            empty="No finding speaks much against it.",
        )
        explains = Column("Would explain", str, help="How many of the unexplained findings it can cause.")
        self.rivals = Table(
            {"name": "More probable rival", "explains": explains, "posterior": PROBABILITY},
            actions={"Propose too": self.action(self.propose)},
            page_size=4,
            empty="No other disease is more probable.",
        )
        self.answers = (self.verdict, self.unexplained, self.against, self.rivals)
        focus = self.button(
            "Propose the disease in focus", lambda: self.propose(in_focus(self.session.state)[0])
        )
        controls = row(self.search, focus).add_class("qmr-searches")
        return [controls, self.proposed, *self.answers]

    def refresh(self, state: State) -> None:
        self.proposed.show(named(state.kb.diseases, state.proposed))

    def draw(self, state: State) -> None:
        if not state.proposed:
            self.clear()
            self.refresh(state)
            return
        found = ask(qmr.critique, state, state.proposed)
        verdict = "The probability of {} is <b>{}</b>, and with no other disease, <b>{}</b>."
        what = "this diagnosis" if len(state.proposed) == 1 else "all of these together"
        self.verdict.say(html(verdict, what, percent(found.probability), percent(found.alone)))
        for part in ("proposed", "unexplained", "against", "rivals"):
            getattr(self, part).show(getattr(found, part))

    def propose(self, disease: str) -> None:
        proposed = tuple(dict.fromkeys([*self.session.state.proposed, disease]))
        if len(proposed) > MOST_PROPOSED:
            raise qmr.QmrError(f"Propose at most {MOST_PROPOSED} diagnoses at once.")
        self.session.update(proposed=proposed)

    def withdraw(self, disease: str) -> None:
        self.session.update(proposed=tuple(it for it in self.session.state.proposed if it != disease))
