"""Any small DataFrame as a table for reading, with its columns and digits chosen for it."""

from collections.abc import Collection

import ipywidgets as widgets
import numpy as np
import pandas as pd

from ..kit.style import stylesheet
from ..kit.table import Column, Table
from ..kit.text import digits, percent

Bars = Collection[str] | bool
BARS = ("posterior",)


class WorkedTable(Table):
    """``bars`` names the columns to show as percentages with bars. True means every numeric one."""

    def __init__(self, bars: Bars = BARS, significant: int = 3) -> None:
        super().__init__({}, page_size=16)
        self._bars, self._significant = bars, significant
        self.add_class("qmr-worked")

    def fill(self, frame: pd.DataFrame | pd.Series) -> None:
        """Show a frame, with its index as the first column."""
        frame = pd.DataFrame(frame)
        first = frame.index.name or ""
        self.columns = {first: Column(_heading(first))} | {key: self._column(frame[key]) for key in frame}
        self.show(frame.reset_index(names=first), np.flatnonzero(frame.index == "Total").tolist())

    def _column(self, values: pd.Series) -> Column:
        label = _heading(str(values.name))
        if not pd.api.types.is_numeric_dtype(values):
            return Column(label)
        if self._bars if isinstance(self._bars, bool) else values.name in self._bars:
            return Column(label, lambda value: percent(round(value, 15) or value), bar=True)
        return Column(label, lambda value: digits(value, self._significant))


def show_table(frame: pd.DataFrame | pd.Series, bars: Bars = BARS, significant: int = 3) -> widgets.Box:
    """A frame as a lesson shows it. ``bars`` names the columns that are percentages; True means all."""
    table = WorkedTable(bars, significant)
    table.fill(frame)
    return widgets.Box([stylesheet(), table], _dom_classes=["qmr"])


def _heading(key: str) -> str:
    return key[:1].upper() + key[1:]
