"""Buttons that move files between the browser and the kernel. Neither touches the server's disk."""

from collections.abc import Callable
from typing import Any

import anywidget
import traitlets

from qmr_lab.formats.text import File

from .style import asset

MOST_BYTES = 100_000_000


class _FileButton(anywidget.AnyWidget):
    _esm = asset("files.js")
    label = traitlets.Unicode().tag(sync=True)
    accept = traitlets.Unicode().tag(sync=True)
    most_bytes = traitlets.Int(MOST_BYTES).tag(sync=True)


class Upload(_FileButton):
    """Calls ``receive`` with the chosen file. It comes in pieces, as a server drops large messages."""

    def __init__(self, label: str, accept: str, receive: Callable[[File], object]) -> None:
        super().__init__(label=label, accept=accept)
        self.receive = receive
        self._pieces = bytearray()
        self.on_msg(self._take)

    def _take(self, _: object, message: dict[str, Any], buffers: list[memoryview]) -> None:
        self._pieces[message["offset"] :] = buffers[0]
        if message["last"] or len(self._pieces) > MOST_BYTES:
            content, self._pieces = bytes(self._pieces), bytearray()
            if len(content) <= MOST_BYTES:
                self.receive(File(message["name"], content))


class Download(_FileButton):
    """Calls ``make`` on a click, and saves the file that it returns, if any."""

    def __init__(self, label: str, make: Callable[[], File | None]) -> None:
        super().__init__(label=label)
        self.make = make
        self.on_msg(self._give)

    def _give(self, *_: object) -> None:
        file = None
        try:
            file = self.make()
        finally:  # the button waits for an answer
            self.send({"name": file and file.name}, file and [file.content])
