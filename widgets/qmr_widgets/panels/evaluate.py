"""What each edit does to a whole set of labelled cases."""

from dataclasses import asdict, dataclass, replace
from functools import lru_cache

import ipywidgets as widgets
import pandas as pd

import qmr_lab as qmr
from qmr_lab.formats.tables import table_bytes
from qmr_lab.formats.text import File
from qmr_lab.tuning.ablations import SIMULATION_OPTIONS
from qmr_lab.tuning.cohort import Cohort
from qmr_lab.tuning.contrast import Contrast
from qmr_lab.tuning.evaluating import is_tabular

from ..charts.evaluation import calibration_chart, top_k_chart
from ..kit.chart import Chart
from ..kit.files import Download
from ..kit.layout import row
from ..kit.panel import Panel
from ..kit.text import Prose, bullets
from ..session import State
from .scores import MEANINGS, METHOD_NAMES, MetricsTable, cases_table

ABLATIONS = {
    "": "none",
    "uniform-priors": "uniform priors",
    "uniform-leaks": "uniform leaks",
    "no-itb-start": "no ITB start",
    "no-self-importance": "no self-importance",
}
SEVERAL = "With several diagnoses, a case has the rank of its worst-placed one, not counting the others."


@dataclass(frozen=True)
class Configuration:
    """One side of a comparison."""

    kb: qmr.KnowledgeBase
    method: str
    ablation: str
    scoring: qmr.Scoring

    def __str__(self) -> str:
        return METHOD_NAMES[self.method] + (f", {ABLATIONS[self.ablation]}" if self.ablation else "")

    def evaluate(self, cohort: Cohort | None, seed: int) -> qmr.Evaluation:
        return qmr.evaluate(
            self.kb,
            cohort.cases if cohort else self.kb.cases,
            self.method,
            seed,
            diagnosis_map=cohort.diagnosis_map if cohort else None,
            ablations=[self.ablation] if self.ablation else [],
            **(asdict(self.scoring) if self.method == "internist" else {}),
        )


class EvaluatePanel(Panel):
    """``contrast`` compares things as they are with the knowledge base as opened, or with what was pinned."""

    follows = ("kb", "original", "cohort", "seed", "scoring")

    def build(self) -> list[widgets.Widget]:
        self._evaluate = lru_cache(maxsize=8)(Configuration.evaluate)
        self._pinned: dict[qmr.KnowledgeBase, Configuration] = {}  # by the knowledge base as opened
        self.contrast: Contrast | None = None
        self.method = widgets.Dropdown(
            description="Method",
            value="auto",
            options=[(name, method) for method, name in METHOD_NAMES.items()],
        )
        self.ablation = widgets.Dropdown(description="Ablation", tooltip="Take one ingredient out")
        for control in (self.method, self.ablation):
            self.on(control, lambda _: self.redraw())
        self.pin = self.button(
            "Pin as before", self._pin, "Compare later changes with things as they are now"
        )
        self.sides, self.quick, self.test = Prose(kind="hint"), Prose(), Prose()
        self.metrics, self.notes = MetricsTable("Before", "Now"), Prose(kind="note")
        self.curve, self.calibration = Chart(top_k_chart), Chart(calibration_chart)
        self.kind = widgets.ToggleButtons(options=["All", "Better", "Worse", "Not scored"])
        self.on(self.kind, lambda _: self._list())
        self.cases = cases_table(self.action(self._open))
        self.download = Download("Download ranks", self.action(self._ranks))
        return [
            row(self.method, self.ablation, self.pin),
            self.sides,
            self.quick,
            row(self.metrics, self.calibration).add_class("qmr-scores"),
            Prose(f"{MEANINGS} Points below the diagonal are overconfident.", "hint"),
            self.notes,
            row(self.kind, self.download),
            self.test,
            self.cases,
            Prose(SEVERAL, "hint"),
            self.curve,
        ]

    def refresh(self, state: State) -> None:
        offered = [
            it for it in ABLATIONS if self.method.value == "simulation" or it not in SIMULATION_OPTIONS
        ]
        if len(offered) != len(self.ablation.options):
            chosen, self.ablation.options = self.ablation.value, [(ABLATIONS[it], it) for it in offered]
            self.ablation.value = chosen if chosen in offered else ""
        pinned = self._pinned.get(state.original)
        self.pin.description = "Unpin" if pinned else "Pin as before"
        cohort = state.cohort_in_use
        before = f"as pinned, by {pinned}" if pinned else "the knowledge base as opened, with no ablation"
        self.sides.say(f"Cohort of {len(cohort.cases):,}: {cohort.name}. 'Before' is {before}.")

    def draw(self, state: State) -> None:
        now = self._now(state)
        before = self._pinned.get(state.original) or replace(now, kb=state.original, ablation="")
        if is_tabular(state.kb.network, now.method):
            self.quick.say()
        else:
            self._say_quick(state)
        after = self._evaluate(now, state.cohort_for(now.kb), state.seed)
        contrast = qmr.compare_evaluations(
            self._evaluate(before, state.cohort_for(before.kb), state.seed), after
        )
        self.metrics.compare(contrast)
        self.curve.show(contrast.curve)
        self.calibration.show(after.calibration)
        self.notes.say(bullets(after.notes))
        self.contrast = contrast
        self._list()
        self.test.say("" if before == now else contrast.summary)

    def clear(self) -> None:
        self.contrast = None
        for shown in (self.metrics, self.curve, self.calibration, self.cases):
            shown.show()
        for prose in (self.quick, self.notes, self.test):
            prose.say()

    def _now(self, state: State) -> Configuration:
        return Configuration(state.kb, self.method.value, self.ablation.value, state.scoring)

    def _say_quick(self, state: State) -> None:
        """TB keeps up with a slider while the chosen method follows."""
        try:
            quick = self._evaluate(
                replace(self._now(state), method="tb", ablation=""), state.cohort_for(state.kb), state.seed
            )
        except qmr.QmrError:  # the chosen method may still manage, or else it will say why not
            self.quick.say()
        else:
            self.quick.say(f"Tabular Bayes, at once: top 1 {quick.top(1):.1%}, top 10 {quick.top(10):.1%}.")

    def _pin(self) -> None:
        state = self.session.state
        if not self._pinned.pop(state.original, None):
            self._pinned[state.original] = self._now(state)
        self.redraw()

    def _list(self) -> None:
        """The largest changes first, and then the worst ranks."""
        if not (contrast := self.contrast):
            return
        cases = contrast.cases
        if contrast.before is contrast.after:
            cases = cases.drop(columns="rank_before").sort_values("rank", ascending=False, kind="stable")
        rows: pd.DataFrame = {
            "All": cases,
            "Better": contrast.better,
            "Worse": contrast.worse,
            "Not scored": contrast.after.unscored.to_frame("note"),
        }[self.kind.value]
        if not rows["note"].any():
            rows = rows.drop(columns="note")
        titles = {it.case.id: it.case.title or it.case.id for it in self.contrast.after.labelled}
        self.cases.show(rows.assign(case=rows.index.map(titles)), [self.session.case.id])

    def _open(self, id_: str) -> None:
        if self.contrast:
            self.session.update(case=self.contrast.after.case(id_))
            self.cases.show(self.cases.frame, [id_], self.cases.content["page"])

    def _ranks(self) -> File | None:
        return File("ranks.csv", table_bytes(self.contrast.cases, ".csv")) if self.contrast else None
