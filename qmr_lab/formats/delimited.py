"""CSV, with any of the usual separators, and with text that no spreadsheet takes for a formula."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..knowledge.cells import number_text, tidy
from ..knowledge.faults import Fault, refuse_faults

DELIMITERS = ",;\t|"
# A spreadsheet shows a cell that starts with an apostrophe as text. Reading takes that apostrophe off again.
_FORMULA = re.compile(r"(?![+-][\d.]*$)'*\s*[=+\-@]")

csv.field_size_limit(max(csv.field_size_limit(), 10_000_000))


def csv_rows(text: str, delimiter: str, source: str) -> Iterator[list[str]]:
    """The cells of each row, tidied. Equal cells share one string, which keeps a long table small."""
    cell = lru_cache(maxsize=2**18)(_cell)
    rows_read = 0
    try:
        for row in csv.reader(
            io.StringIO(text, newline=""), delimiter=delimiter, skipinitialspace=True, strict=True
        ):
            rows_read += 1
            yield list(map(cell, row))
    except csv.Error:
        fault = 'a cell that opens with a quotation mark (") does not end with one.'
        refuse_faults([Fault(fault, source, rows_read + 1)])


def _cell(text: str) -> str:
    text = tidy(text)
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_text(rows: Iterable[Iterable[object]], delimiter: str = ",") -> str:
    """Rows of text, numbers and None as CSV."""
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, lineterminator="\n").writerows(map(_safe, row) for row in rows)
    return stream.getvalue()


def _safe(cell: object) -> object:
    if isinstance(cell, str):
        return f"'{cell}" if _FORMULA.match(cell) else cell
    return number_text(cell) if isinstance(cell, float) else cell
