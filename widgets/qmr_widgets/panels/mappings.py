"""Edit the frequency and import mappings, and see the leaks and ranks that follow."""

from dataclasses import replace

import ipywidgets as widgets

import qmr_lab as qmr
from qmr_lab.formats.settings import mappings_text, read_mappings
from qmr_lab.formats.text import File
from qmr_lab.knowledge.mappings import LEVELS

from ..charts.mappings import frequency_chart, import_chart
from ..kit.chart import Chart
from ..kit.files import Download, Upload
from ..kit.layout import columns, row, stack
from ..kit.panel import Panel
from ..kit.table import Column, Table
from ..kit.text import Prose, chance, html, percent
from ..session import State

WORDS = {
    "frequency": ("rarely", "a minority", "about half", "most", "nearly all"),
    "imports": ("trivial", "minor", "moderate", "major", "must explain"),
}
MEANINGS = {
    "frequency": html("<b>Frequency</b> → chance that the disease causes the finding"),
    "imports": html("<b>Import</b> → chance that a listed disease is the cause"),
}


class MappingsPanel(Panel):
    """``sliders`` and ``boxes`` are by ("frequency" or "imports", level)."""

    def build(self) -> list[widgets.Widget]:
        self.sliders: dict[tuple[str, int], widgets.FloatSlider] = {}
        self.boxes: dict[tuple[str, int], widgets.FloatText] = {}
        self.charts = {"frequency": Chart(frequency_chart), "imports": Chart(import_chart)}
        editors = [
            stack(
                Prose(MEANINGS[name]),
                row(stack(*(self._level(name, level) for level in LEVELS)), chart).add_class("qmr-split"),
            )
            for name, chart in self.charts.items()
        ]
        self.ranks = Table(
            {
                "name": "Disease, by the reference",
                "posterior_before": Column("Before", percent),
                "posterior": Column("Now", percent),
                "rank": Column("Rank", "{:g}".format),
                "gain": Column(
                    "Change", lambda gain: f"{'▲' if gain > 0 else '▼'} {abs(gain):g}" if gain else "–"
                ),
            },
            page_size=8,
        )
        self.leaks = Table(
            {
                "name": "Finding in this case",
                "import": Column("Import", "{:g}".format),
                "leak_before": Column("Leak before", chance),
                "leak": Column(
                    "Leak now", chance, help="The chance of the finding when no listed disease causes it"
                ),
            },
            page_size=8,
        )
        self.reset = self.button(
            "Reset",
            lambda: self._use(self.session.state.original.mappings),
            "Back to the knowledge base's own mappings",
        )
        self.upload = Upload("Upload…", ".toml", self.action(lambda file: self._use(read_mappings(file))))
        self.download = Download(
            "Download",
            self.action(lambda: File("mappings.toml", mappings_text(self.session.kb.mappings).encode())),
        )
        paper = self.button(
            "Paper's values", lambda: self._use(qmr.Mappings()), "Tables 1 and 2 of Shwe et al."
        )
        key = Prose("Blue: in use. Grey: the paper's, ± one standard error.", "hint")
        leak = Prose(
            "A leak is the chance of a finding when no listed disease causes it. Both mappings move it.",
            "hint",
        )
        return [
            columns(*editors),
            row(self.reset, paper, self.download, self.upload, key),
            columns(self.ranks, stack(self.leaks, leak)),
        ]

    def refresh(self, state: State) -> None:
        for (name, level), slider in self.sliders.items():
            self.boxes[name, level].value = value = getattr(state.kb.mappings, name)[level]
            # Given a value between two steps, the page would round it and send that back as an edit.
            slider.value = round(round(value / slider.step) * slider.step, 3)

    def draw(self, state: State) -> None:
        table = state.kb.mappings.table()
        for chart in self.charts.values():
            chart.show(table)
        self.leaks.show(
            qmr.leak_changes(state.original, state.kb, state.case), page=self.leaks.content["page"]
        )
        now = self.session.result(state)
        before = now if state.kb.mappings == state.original.mappings else self._before(state)
        self.ranks.show(qmr.rank_changes(before, now), state.case.diagnoses, self.ranks.content["page"])

    def clear(self) -> None:
        self.ranks.show()

    def _before(self, state: State) -> qmr.Result:
        """The answer under the mappings that the knowledge base came with, all other edits kept."""
        unedited = state.kb.tables is state.original.tables
        kb = state.original if unedited else state.kb.with_settings(mappings=state.original.mappings)
        return self.session.result(replace(state, kb=kb))

    def _level(self, name: str, level: int) -> widgets.Widget:
        def edit(value: float) -> None:
            self.session.update(kb=self.session.kb.with_mappings(**{name: {level: value}}))

        label = f"{level}  {WORDS[name][level - 1]}"
        slider = widgets.FloatSlider(min=0, max=1, step=0.005, readout=False, description=label)
        box = widgets.FloatText(step=0.005, tooltip=f"Probability for {name} {level}")
        # Eq. 10 divides by an import. On a slider that starts above 0, the page would send edits of its own.
        least = slider.step if name == "imports" else 0
        self.sliders[name, level] = self.on(slider, lambda value: edit(max(value, least)))
        self.boxes[name, level] = self.on(box, edit)
        return row(slider, box).add_class("qmr-level")

    def _use(self, mappings: qmr.Mappings) -> None:
        self.session.update(kb=self.session.kb.with_settings(mappings=mappings))
