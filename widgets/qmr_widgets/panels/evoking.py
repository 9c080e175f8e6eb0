"""Heckerman and Miller's study, on the knowledge base or on the user's own assessments."""

from dataclasses import replace
from functools import lru_cache

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.formats.tables import read_table, table_bytes
from qmr_lab.formats.text import File
from qmr_lab.tuning.evoking import EvokingStudy
from qmr_lab.tuning.evoking_points import ASSESSMENTS

from ..charts.evoking import belief_chart, update_chart
from ..kit.chart import Chart
from ..kit.files import Download, Upload
from ..kit.layout import columns, row, stack
from ..kit.panel import Panel
from ..kit.picker import Picker
from ..kit.table import Column, Table
from ..kit.text import Prose, bullets, html
from ..session import State

OWN, STATED = "own", "stated"
SOURCES = [
    ("This knowledge base", STATED),
    ("My own assessments", OWN),
    *((f"A trial: plant e = {e:g}", e) for e in (0.0, 0.5, 1.0)),
]
QUESTION = (
    "Is an evoking strength a belief, the odds O(D|M) of disease D given finding M? Or a belief update, the "
    "likelihood ratio λ(D,M)? Under the right reading, the curves of common and rare diseases coincide. "
    "e is the share of the prior that a strength holds: 1 for a belief, 0 for an update."
)
FORMAT = (
    "Type or paste one row for each link. "
    "p_with and p_without are the chances of the finding with and without the disease."
)
HEADER = ",".join(column.name for column in ASSESSMENTS.columns) + "\n"
MOST_CURVES = 7


class EvokingPanel(Panel):
    """The plots show a few diseases. The tests and the estimate use every link."""

    follows = ("kb",)

    def build(self) -> list[widgets.Widget]:
        self.study: EvokingStudy | None = None
        self._study, self._picked = lru_cache(maxsize=2)(_study), list[str]()
        self.source = self.on(widgets.Dropdown(options=SOURCES, description="Study"), lambda _: self.redraw())
        self.search = Picker(
            "Plot another disease", lambda: self.session.kb.tables.diseases, self.action(self.pick)
        )
        self.text = widgets.Textarea(HEADER, rows=7, continuous_update=False, _dom_classes=["qmr-typed"])
        self.on(self.text, self._run)
        self.upload = Upload("Upload assessments…", ".csv,.tsv,.txt,.xlsx", self.action(self._receive))
        self.sheet = self.button("Add links to assess", self._add_sheet, "Two common and two rare diseases")
        save = Download("Download", self._save)
        run = self.button("Run", self.redraw)
        self._own = stack(Prose(FORMAT, "hint"), self.text, row(run, self.sheet, self.upload, save))
        self.answer, self.notes = Prose(), Prose(kind="note")
        self.charts, self.tests = [Chart(belief_chart), Chart(update_chart)], [Prose(), Prose()]
        self.use = self.button(
            "Use this e in INTERNIST-1", self._use, "Its scoring then counts the prior once"
        )
        self.download = Download("Download the points", self.action(self._points))
        self.flagged = Table(
            {
                "disease_name": "Links that disagree with their probabilities",
                "finding_name": "Finding",
                "evoking_strength": Column("Strength", str),
                "expected": Column("Expected", str, help="From the link's probabilities and the fitted e"),
            },
            on_pick=self.action(self._focus),
            page_size=8,
            empty="No strength is two steps or more from what its probabilities imply.",
        )
        self._answers = stack(
            self.answer,
            self.notes,
            columns(*map(stack, self.tests, self.charts)),
            row(self.use, self.download),
            self.flagged,
        )
        return [
            row(self.source, self.search).add_class("qmr-find"),
            Prose(QUESTION, "hint"),
            self._own,
            self._answers,
        ]

    def pick(self, disease: str) -> None:
        """Add a disease of the knowledge base to the plots."""
        self._picked = list(dict.fromkeys([disease, *self._picked]))[: MOST_CURVES - 4]
        self.redraw()

    def refresh(self, state: State) -> None:
        own = self.source.value == OWN
        self._own.layout.display, self.search.layout.display = (None, "none") if own else ("none", None)

    def draw(self, state: State) -> None:
        own = self.source.value == OWN
        if own and self.text.value.strip() in ("", HEADER.strip()):
            self.clear()
            return
        self.study = study = self._study(self._typed() if own else state.kb, self.source.value)
        curves = [*study.sample(MOST_CURVES if own else 4)["disease"], *self._picked]
        rows = study.points[study.points["disease"].isin(curves)]
        for chart, test, (reading, it) in zip(
            self.charts, self.tests, study.separation.iterrows(), strict=True
        ):
            chart.show(rows)
            p = "p < 0.001" if it["p"] < 0.001 else f"p = {it['p']:.2g}"
            outcome = "The curves part" if it["p"] < 0.05 else "No clear gap"
            test.say(html("<b>{}?</b><br>{}: χ² = {:.1f}, {}.", reading, outcome, it["chi_square"], p))
        estimate = "<b>e = {:.2f}</b> (95% interval {:.2f} to {:.2f}), from {:,} links. {}"
        self.answer.say(
            html(estimate, study.e, *study.interval, len(study.points), study.verdict).replace("inf", "∞")
        )
        self.notes.say(bullets(study.notes))
        self.flagged.show(study.flagged)
        self._answers.layout.display = None

    def clear(self) -> None:
        self.study, self._answers.layout.display = None, "none"

    def _typed(self) -> File:
        text = self.text.value
        if "\t" in text:  # cells pasted from a spreadsheet, perhaps below our header
            text = text.replace(HEADER, HEADER.replace(",", "\t"))
        return File("Your assessments", text.encode())

    def _run(self, text: str) -> None:
        self.text.add_class("qmr-unsaved")
        self.redraw()

    def _save(self) -> File:
        self.text.remove_class("qmr-unsaved")
        return File("assessments.csv", self._typed().content.decode().encode("utf-8-sig"))

    def _receive(self, file: File) -> None:
        table = read_table(file, ASSESSMENTS.columns)
        qmr.evoking_points(table)  # a fault is told with the file's own row, and the typed text stays
        self.text.value = table_bytes(table, ".csv").decode("utf-8-sig")
        self.text.remove_class("qmr-unsaved")

    def _add_sheet(self) -> None:
        if self.text.value.strip() not in ("", HEADER.strip()):
            raise qmr.QmrError("The box holds assessments. Empty it first, so that none is lost.")
        with self.filling():
            self.text.value = table_bytes(qmr.assessment_sheet(self.session.kb).round(6), ".csv").decode(
                "utf-8-sig"
            )

    def _focus(self, link: int) -> None:
        if self.source.value == STATED:
            self.session.update(focus=self.flagged.frame.at[link, "disease"])
            self.pick(self.session.state.focus)

    def _use(self) -> None:
        if self.study:
            e = round(min(1.0, max(0.0, self.study.e)), 2)
            self.session.update(scoring=replace(self.session.state.scoring, prior_once=True, e=e))
            self.notes.say(f"INTERNIST-1 now counts the prior once, with e = {e:g}.")

    def _points(self) -> File | None:
        return File("evoking-points.csv", table_bytes(self.study.points, ".csv")) if self.study else None


def _study(source: qmr.KnowledgeBase | File, choice: str | float) -> EvokingStudy:
    if isinstance(source, qmr.KnowledgeBase) and isinstance(choice, float):
        source = qmr.with_planted_strengths(source, choice)
    return qmr.evoking_study(source)
