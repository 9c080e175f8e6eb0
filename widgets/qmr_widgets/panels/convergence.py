"""Watch the simulation settle, switch its parts off, and check it against a second run."""

import ipywidgets as widgets

import qmr_lab as qmr

from ..charts.convergence import convergence_chart
from ..kit.chart import Chart
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.table import Column, Table
from ..kit.text import Prose, html, percent
from ..session import State

SWITCHES = {
    "itb_start": ("Start from ITB", True, "Try the diseases that ITB concluded more often"),
    "self_importance": ("Self-importance", True, "Try the diseases that lead so far more often"),
    "markov_blanket": ("Markov-blanket scoring", False, "Give every disease partial credit in every trial"),
}
HOW = (
    "The first two switches steer the trials towards likely diseases; with both off, this is plain "
    "likelihood weighting. The third gives every disease partial credit in every trial. "
    "They apply to this chart only."
)


class ConvergencePanel(Panel):
    def build(self) -> list[widgets.Widget]:
        self.switches = {
            name: widgets.Checkbox(on, description=label, tooltip=tip, indent=False)
            for name, (label, on, tip) in SWITCHES.items()
        }
        self.trials = widgets.Dropdown(
            options=[(f"{n:,} trials", n) for n in (12_000, 40_000, 400_000, 4_000_000)], value=40_000
        )
        self.second = widgets.Checkbox(description="Check with a second run", indent=False)
        controls = [
            self.on(it, lambda _: self.redraw()) for it in (self.trials, *self.switches.values(), self.second)
        ]
        reseed = self.button(
            "New seed", lambda: self.session.update(seed=self.session.state.seed + 1), "Draw other trials"
        )
        self.chart, self.verdict = Chart(convergence_chart), Prose()
        self.runs = Table(
            {
                "name": "Where two runs differ most",
                "first": Column("This seed", percent),
                "second": Column("The next seed", percent),
                "difference": Column("Difference", percent),
            },
            page_size=5,
        )
        return [row(*controls), row(reseed, self.verdict), self.chart, self.runs, Prose(HOW, "hint")]

    def draw(self, state: State) -> None:
        options = {name: switch.value for name, switch in self.switches.items()} | {
            "trials": self.trials.value
        }
        result = qmr.diagnose(state.kb, state.case, "simulation", state.seed, **options)
        self.chart.show(result.trace)
        trust = "enough to go by" if result.reliable else "too few to trust"
        worth = f"{result.effective_samples:,.0f}"
        self.verdict.say(
            html("Seed {}. The trials are worth <b>{}</b> independent samples: {}.", state.seed, worth, trust)
        )
        self.runs.show(
            qmr.second_run(state.kb, state.case, state.seed, **options) if self.second.value else None
        )

    def clear(self) -> None:
        self.chart.show()
        self.runs.show()
        self.verdict.say()
