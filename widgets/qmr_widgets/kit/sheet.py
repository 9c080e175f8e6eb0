"""A table whose cells can be typed in."""

from collections.abc import Callable, Mapping
from typing import Any

from .style import asset
from .table import Column, Table


class Sheet(Table):
    """The first column names the row. ``on_edit`` gets the row's label, the column and the text."""

    _esm = asset("table_parts.js") + asset("sheet.js")

    def __init__(
        self, columns: Mapping[str, Column | str], on_edit: Callable[[Any, str, str], object], **options: Any
    ) -> None:
        super().__init__(columns, **options)
        self.on_edit = on_edit

    def _receive(self, _: object, message: dict[str, Any], buffers: object) -> None:
        if "text" not in message:
            super()._receive(_, message, buffers)
        elif message["key"] in self._labels:
            column = [key for key in self.columns if key in self.frame][message["column"]]
            self.on_edit(self._labels[message["key"]], column, message["text"])
            self.send("repaint")  # a refused edit changes no content, yet its cell must go back
