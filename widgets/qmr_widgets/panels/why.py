"""Three views of the reasons: for one disease, for each finding, and as a network."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.consult.wording import strongest

from ..charts.reasons import network_chart, weights_chart
from ..kit.chart import Chart
from ..kit.table import Column, Table
from ..kit.text import Prose, percent
from ..session import State
from .consulting import ConsultingPanel, ask, in_focus

NO_FINDINGS = "Add a finding to the case to see its reasons."
WEIGHTS = (
    "Each bar is a likelihood ratio: what that finding does to the odds, given all the other findings. A "
    "finding that the disease does not cause can still count, by what it does to the rivals."
)
SETTLED = " Here one finding settles the matter, so each of the others is weighed alone."
ESTIMATED = " The case is a large one, so some of these are estimates from sampling."
ACCOUNTS = (
    "The probability that each cause produced the finding. Two causes can both act, so a line may add up to "
    "more than 100%. The leak stands for every cause that the knowledge base does not list."
)
NETWORK = (
    "The leading diseases and the findings that bear on them most. A wider arc is a stronger link. It is "
    "blue as far as it produced the finding, and dashed where the finding is absent."
)


class WhyPanel(ConsultingPanel):
    """The weights of evidence for the disease in focus."""

    follows = (*ConsultingPanel.follows, "focus")

    def build(self) -> list[widgets.Widget]:
        self.search = self.disease_search("Explain another disease")
        self.words, self.chart, self.hint = Prose(), Chart(weights_chart), Prose(kind="hint")
        self.answers = (self.words, self.chart, self.hint)
        return [self.search, *self.answers]

    def draw(self, state: State) -> None:
        disease, name = in_focus(state)
        if state.kb.settings.single_disease and any(so for it, so in state.assumed.items() if it != disease):
            self.clear()
            self.words.say(
                f"{name} is ruled out: you have assumed another disease, and a patient here has one."
            )
            return
        weights = ask(qmr.weights_of_evidence, state, disease)
        shown = strongest(weights)
        self.words.say(qmr.in_words(weights, name) if len(weights) else NO_FINDINGS)
        self.chart.show(shown)
        left_out = f" Weaker findings left out: {len(weights) - len(shown)}." * (len(weights) > len(shown))
        estimated = ESTIMATED * bool(weights["estimated"].any())
        settled = SETTLED * bool(weights["ratio"].isin([0, float("inf")]).any())
        self.hint.say(WEIGHTS + settled + left_out + estimated if len(weights) else "")


class AccountsPanel(ConsultingPanel):
    """Which disease, or the leak, accounts for each present finding."""

    def build(self) -> list[widgets.Widget]:
        share = Column("", lambda p: percent(p) if p else "", bar=True)
        self.table = Table(
            {
                "name": "Present finding",
                "cause": "Likeliest cause",
                "probability": share,
                "runner_up": "Next",
                "runner_up_probability": share,
            },
            page_size=10,
            empty=NO_FINDINGS,
        )
        self.answers = (self.table,)
        return [Prose(ACCOUNTS, "hint"), self.table]

    def draw(self, state: State) -> None:
        self.table.show(ask(qmr.likeliest_causes, state))


class NetworkPanel(ConsultingPanel):
    """The case's part of the network."""

    def build(self) -> list[widgets.Widget]:
        self.chart, self.hint = self.answers = Chart(network_chart), Prose(kind="hint")
        return [self.chart, self.hint]

    def draw(self, state: State) -> None:
        rows = ask(qmr.case_network, state)
        drawn, listed = (rows["kind"] == "finding").sum(), len(state.case.present) + len(state.case.absent)
        self.chart.show(rows)
        partly = f" It shows {drawn} of the case's {listed} findings." if drawn < listed else ""
        self.hint.say(NETWORK + partly if listed else NO_FINDINGS)
