"""Questions for the student. The question itself is in the lesson's text, where formulas render."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Literal

import ipywidgets as widgets

from qmr_lab import QmrError
from qmr_lab.teaching import answers

from ..kit.layout import row
from ..kit.text import Prose, digits, html
from .panel import LessonPanel

RIGHT = '<span class="qmr-right">✓ {}</span> {}'
WRONG = '<span class="qmr-wrong">✗ {}</span> {}'


class Prediction(LessonPanel):
    """Pick one choice and commit to it. Only then does the page show the answer, and ``why``."""

    def __init__(self, choices: Sequence[str], answer: str, why: str) -> None:
        if answer not in choices:
            raise QmrError(f"The answer {answer!r} is not one of the choices.")
        self._choices, self.answer, self._why = choices, answer, why
        super().__init__()

    def build(self) -> list[widgets.Widget]:
        self.choice = widgets.RadioButtons(options=self._choices, value=None)
        self.commit = self.button("Commit to my answer", self._reveal)
        self.verdict = Prose()
        return [self.choice, row(self.commit), self.verdict]

    def _reveal(self) -> None:
        if self.choice.value is None:
            raise QmrError("Pick an answer first. A guess will do.")
        self.choice.disabled = self.commit.disabled = True
        if self.choice.value == self.answer:
            self.verdict.say(html(RIGHT, "Yes.", self._why))
        else:
            self.verdict.say(html(WRONG, f"The answer is: {self.answer}.", self._why))


class Exercise(LessonPanel):
    """Checks a typed number. ``slips`` maps the results of likely mistakes to a word about each.

    With ``kind="number"``, a whole ``answer`` must be met exactly.
    """

    def __init__(
        self,
        answer: float,
        hints: Sequence[str],
        solution: str,
        slips: Mapping[float, str] | None = None,
        kind: Literal["probability", "number"] = "probability",
    ) -> None:
        self.answer = int(answer) if isinstance(answer, Integral) else float(answer)
        self._hints, self._solution, self._slips = hints, solution, slips or {}
        self._is_probability, self._hints_shown = kind == "probability", 0
        self._same = answers.same_probability if self._is_probability else answers.same_number
        if any(self._same(slip, self.answer) for slip in self._slips):
            raise QmrError(f"A slip is too near the answer, {self.answer}, to be told from it.")
        super().__init__()

    def build(self) -> list[widgets.Widget]:
        example = "such as 0.25 or 25%" if self._is_probability else "a number"
        self.typed = widgets.Text(description="Your answer", placeholder=example, continuous_update=False)
        self.on(self.typed, lambda _: self._judge())
        self.check, self.hint = self.button("Check", self._judge), self.button("Hint", self._next_hint)
        self.verdict, self.hints = Prose(), Prose(kind="note")
        folded = "<details><summary>Solution</summary><div>The answer is <b>{}.</b></div>{}</details>"
        self.solution = Prose(html(folded, self._written(self.answer), self._solution))
        return [row(self.typed, self.check, self.hint), self.verdict, self.hints, self.solution]

    def _written(self, value: float) -> str:
        return f"{digits(100 * value)}%" if self._is_probability else digits(value)

    def _judge(self) -> None:
        self.verdict.say()
        given = (answers.read_probability if self._is_probability else answers.read_number)(self.typed.value)
        if self._same(given, self.answer):
            self.verdict.say(html(RIGHT, "Right:", f"{self._written(self.answer)}."))
        else:
            otherwise = f"That is too {'high' if given > self.answer else 'low'}."
            if self._is_probability and given == round(self.answer, 2):
                otherwise = "That is close. Give one more digit."
            advice = next((say for slip, say in self._slips.items() if self._same(given, slip)), otherwise)
            self.verdict.say(html(WRONG, f"Not {self._written(given)}.", advice))

    def _next_hint(self) -> None:
        self._hints_shown += 1
        shown = enumerate(self._hints[: self._hints_shown], 1)
        self.hints.say(html("").join(html("<div><b>Hint {}.</b> {}</div>", *hint) for hint in shown))
        self.hint.disabled = self._hints_shown >= len(self._hints)
