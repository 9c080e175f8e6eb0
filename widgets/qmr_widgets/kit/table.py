"""A paged table whose rows can have bars and buttons. Cells are always shown as text."""

from collections.abc import Callable, Collection, Hashable, Mapping
from dataclasses import dataclass
from typing import Any

import anywidget
import pandas as pd
import traitlets

from .style import asset

Handler = Callable[[Any], object]


@dataclass(frozen=True)
class Column:
    """``write`` turns a value into text. A column that has one is numeric, and a ``bar`` runs from 0 to 1."""

    label: str
    write: Callable[[Any], str] | None = None
    bar: bool = False
    help: str = ""


class Table(anywidget.AnyWidget):
    """``columns`` are by the frame's column names; those that a frame lacks are left out.

    ``on_pick`` makes each row's first cell a link, and ``actions`` adds buttons by label.
    Each handler gets the row's label in the frame's index.
    """

    _esm = asset("table_parts.js") + asset("table.js")
    _css = asset("table.css")
    content = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        columns: Mapping[str, Column | str],
        *,
        on_pick: Handler | None = None,
        actions: Mapping[str, Handler] | None = None,
        page_size: int = 10,
        empty: str = "",
    ) -> None:
        super().__init__()
        self.columns = {key: Column(it) if isinstance(it, str) else it for key, it in columns.items()}
        self._on_pick, self._actions, self._page_size, self._empty = on_pick, actions or {}, page_size, empty
        self.on_msg(self._receive)
        self.show(None)

    def show(
        self, frame: pd.DataFrame | None = None, marked: Collection[Hashable] = (), page: int = 0
    ) -> None:
        """Show a frame, with the ``marked`` rows highlighted. None clears the table."""
        self.frame, self._marked = pd.DataFrame() if frame is None else frame, marked
        start = max(0, min(page, (len(self.frame) - 1) // self._page_size)) * self._page_size
        rows = self.frame.iloc[start : start + self._page_size]
        shown = {key: column for key, column in self.columns.items() if key in rows}
        self._labels = {str(label): label for label in rows.index}
        cells = [[_cell(column, value) for value in rows[key].tolist()] for key, column in shown.items()]
        self.content = {
            "head": [
                {"label": it.label, "numeric": bool(it.write), "help": it.help} for it in shown.values()
            ],
            "rows": [
                {"key": str(label), "marked": label in marked, "cells": row}
                for label, *row in zip(rows.index, *cells, strict=True)
            ],
            "actions": list(self._actions),
            "pickable": bool(self._on_pick),
            "page": start // self._page_size,
            "size": self._page_size,
            "total": len(self.frame),
            "empty": "" if frame is None else self._empty,
        }

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if "page" in message:
            self.show(self.frame, self._marked, message["page"])
        elif message["key"] in self._labels and (
            handler := self._actions.get(message["action"], self._on_pick)
        ):
            handler(self._labels[message["key"]])


def _cell(column: Column, value: Any) -> dict[str, Any]:
    if pd.isna(value) is True:
        return {"text": ""}
    return {"text": (column.write or str)(value), "bar": float(value) if column.bar else None}
