"""One live panel for every lesson: controls, a function of their values, and the table that it returns."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import ipywidgets as widgets
import pandas as pd

from ..kit.layout import columns, row, stack
from ..session import State
from .panel import LessonPanel
from .tables import BARS, Bars, WorkedTable

if TYPE_CHECKING:
    from ..kit.chart import ChartOf


class Playground(LessonPanel):
    """Calls ``compute`` with each control's value, by keyword, and shows its table, and a ``chart`` of it."""

    def __init__(
        self,
        compute: Callable[..., pd.DataFrame],
        *,
        chart: "ChartOf | None" = None,
        bars: Bars = BARS,
        **controls: widgets.Widget,
    ) -> None:
        self._compute, self.controls = compute, controls
        self._start = self._values()
        self.table, self.chart = WorkedTable(bars), None
        if chart:
            from ..kit.chart import Chart  # Altair takes a second to import

            self.chart = Chart(chart)
        super().__init__()

    def build(self) -> list[widgets.Widget]:
        for control in self.controls.values():
            self.on(control, lambda _: self.redraw())
        self.reset = self.button("Reset", self._reset, "Back to the lesson's own values")
        controls = stack(*self.controls.values(), row(self.reset)).add_class("qmr-controls")
        return [*([self.chart] if self.chart else []), columns(controls, self.table)]

    def draw(self, state: State) -> None:
        frame = self._compute(**self._values())
        self.table.fill(frame)
        if self.chart:
            self.chart.show(frame)

    def clear(self) -> None:
        self.table.show()
        if self.chart:
            self.chart.show()

    def _values(self) -> dict[str, object]:
        return {name: control.value for name, control in self.controls.items()}

    def _reset(self) -> None:
        with self.filling():
            for name, value in self._start.items():
                self.controls[name].value = value
        self.redraw()
