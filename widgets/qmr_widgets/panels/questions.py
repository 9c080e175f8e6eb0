"""The best next questions, the differential under either answer, and the story so far."""

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab import progress
from qmr_lab.consult.questions import LEADING

from ..charts.grids import answers_chart, timeline_chart
from ..kit.chart import Chart
from ..kit.layout import row
from ..kit.table import Column, Table
from ..kit.text import Prose, html, percent
from ..session import State
from .consulting import REPORTED, ConsultingPanel, ask, bits

ANY = "Any kind of finding"
MOST_STEPS = 15
KEY = "Bits measure how much an answer is expected to tell, from 0 to 1."
BITS = (
    "How much the answer is expected to tell about the leading diseases. A yes or no can give at most 1 bit."
)


class NextQuestionPanel(ConsultingPanel):
    """A click on a question previews it, and its buttons record the answer."""

    def build(self) -> list[widgets.Widget]:
        self._previewed = ""
        self.per_cost = widgets.Checkbox(description="Per unit of cost", indent=False)
        self.kind = widgets.Dropdown(options=[ANY], tooltip="Kind of finding")
        self.leading = widgets.Dropdown(
            options=[(f"About the top {count}", count) for count in (2, 3, 5, 10, LEADING)],
            value=LEADING,
            tooltip="How many of the diseases that the findings point to",
        )
        for control in (self.leading, self.per_cost, self.kind):
            self.on(control, lambda _: self.redraw())
        self.undo = self.button("Undo last answer", lambda: self.answer(self.session.state.steps[-1], None))
        self.table = Table(
            {
                "name": "Ask about",
                "information": Column("Bits", bits, bar=True, help=BITS),
                "p_present": Column("Chance", percent, help="The probability that it is present."),
                "cost": Column("Cost", "{:g}".format),
            },
            on_pick=self.action(self._preview),
            actions={
                to.capitalize(): self.action(lambda id_, to=to: self.answer(id_, to))
                for to in ("present", "absent")
            },
            page_size=6,
            empty="There is nothing left to ask.",
        )
        self.question, self.either = Prose(), Chart(answers_chart)
        self.story, self.timeline = Prose(), Chart(timeline_chart)
        self.answers = (self.table, self.question, self.either, self.story, self.timeline)
        self.hint = Prose(kind="hint")
        return [row(self.leading, self.kind, self.per_cost, self.undo), self.hint, *self.answers]

    def refresh(self, state: State) -> None:
        kinds = (ANY, *sorted(set(state.kb.findings["type"]) - {""}))
        if self.kind.options != kinds:
            self.kind.options, self.kind.value = kinds, ANY
        self.kind.disabled = len(kinds) == 1
        self.per_cost.disabled = bool(state.kb.findings["cost"].isna().all())
        self.hint.say(f"{KEY} {REPORTED}" if state.kb.settings.reporting else KEY)
        self.undo.disabled = not state.steps

    def draw(self, state: State) -> None:
        questions = ask(qmr.suggest, state, self.per_cost.value, self.leading.value)
        if self.kind.value != ANY:
            questions = questions[questions["type"] == self.kind.value]
        if self.per_cost.disabled:
            questions = questions.drop(columns="cost")
        kept = self._previewed in questions.index
        chosen = [self._previewed] if kept else list(questions.index[:1])
        self.table.show(questions, chosen, self.table.content["page"] if kept else 0)
        progress.report(0.5)
        self.either.show(ask(qmr.answers, state, chosen[0], top=5) if chosen else None)
        name = questions["name"][chosen]
        self.question.say(html("<b>Either answer</b> to “{}”", name.iloc[0]) if chosen else "")

        steps = state.steps[-MOST_STEPS:]
        self.timeline.show(ask(qmr.timeline, state, steps, top=4) if steps else None)
        left_out = f" (the last {MOST_STEPS})" * (len(state.steps) > MOST_STEPS)
        self.story.say(html("<b>Timeline:</b> the differential after each step{}", left_out) if steps else "")

    def answer(self, finding: str, to: str | None) -> None:
        """Record a finding as "present" or "absent", or with None take it back."""
        self._previewed = ""
        self.session.update(case=self.session.case.marked(finding, to))

    def _preview(self, finding: str) -> None:
        self._previewed = finding
        self.redraw()
