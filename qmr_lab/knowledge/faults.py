"""What is wrong with a user's file, and where."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple, Self

import pandas as pd

from ..errors import MOST_SHOWN, QmrError, refuse


class Fault(NamedTuple):
    """``row`` counts as a spreadsheet does, from 1 at the top of the file.

    >>> print(Fault("the cell is empty.", "links.csv", 7, "finding"))
    links.csv, row 7, column 'finding': the cell is empty.
    """

    text: str
    file: str = ""
    row: Hashable = None
    column: str | int | None = None
    unit: str = "row"

    def __str__(self) -> str:
        place = [self.file, f"{self.unit} {self.row}", f"column {self.column!r}"]
        known = [bool(self.file), self.row is not None, self.column is not None]
        where = ", ".join(part for part, is_known in zip(place, known, strict=True) if is_known)
        return f"{where}: {self.text}" if where else self.text


class FileError(QmrError):
    """A ``QmrError`` that keeps each fault apart, with its place."""

    faults: Sequence[Fault] = ()

    @classmethod
    def at(cls, fault: Fault) -> Self:
        error = cls(str(fault))
        error.faults = (fault,)
        return error


def refuse_faults(faults: Sequence[Fault]) -> None:
    """Raise one error that lists every fault, if there is any."""
    try:
        refuse([str(fault) for fault in faults])
    except QmrError as listing:
        error = FileError(str(listing))
        error.faults = tuple(faults)
        raise error from None


def faults_of(error: QmrError, file: str = "", row: Hashable = None, unit: str = "row") -> list[Fault]:
    """The faults behind an error. An error that has no place gets this one."""
    return list(error.faults) if isinstance(error, FileError) else [Fault(str(error), file, row, unit=unit)]


@contextmanager
def collecting(
    faults: list[Fault], file: str = "", row: Hashable = None, unit: str = "row"
) -> Iterator[None]:
    """Add the block's error to ``faults`` and go on."""
    try:
        yield
    except QmrError as error:
        faults += faults_of(error, file, row, unit)


def faults_in(
    table: pd.DataFrame, bad: Any, column: str | None, say: str | Callable[[Any], str]
) -> list[Fault]:
    """A fault for each row where ``bad`` is true, in the words of ``say``, or of ``say(row)``.

    A table's index holds its row numbers, and ``attrs["source"]`` the file that it came from.
    """
    source, rows = table.attrs.get("source", "table"), table.index[bad]
    faults = [
        Fault(say if isinstance(say, str) else say(row), source, row, column) for row in rows[:MOST_SHOWN]
    ]
    if len(rows) > MOST_SHOWN:
        more = f"{len(rows):,} rows in all are like row {rows[0]}; the first {MOST_SHOWN} are listed."
        faults.insert(1, Fault(more, source, None, column))
    return faults
