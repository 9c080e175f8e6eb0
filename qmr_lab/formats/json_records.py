"""The records of a JSON or JSON lines file, each with its place."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from typing import Any

from ..errors import QmrError
from ..knowledge.faults import Fault, collecting, refuse_faults
from .phenopackets import packets_in
from .text import File

Found = tuple[Fault, Any]  # where a record stands, and the record
_VALUE = re.compile(r"\S")


def json_records(file: File, faults: list[Fault]) -> Iterator[Found]:
    """JSON lines are read one by one, so that a broken line hides no other; anything else as a whole."""
    text = file.text().replace("\r\n", "\n").replace("\r", "\n")
    line_by_line = file.suffix != ".json" and text.lstrip().split("\n", 1)[0].rstrip().endswith("}")
    for first, chunk in enumerate(text.split("\n"), 1) if line_by_line else [(1, text)]:
        with collecting(faults, file.name, first, "line"):
            for line, parsed in _values(chunk, first, file.name):
                records = [packet for item in _listed(parsed) for packet in packets_in(item)]
                for number, record in enumerate(records, 1):
                    row, unit = (line, "line") if len(records) == 1 else (number, "case")
                    yield Fault("", file.name, row, unit=unit), record


def _values(text: str, first: int, source: str) -> Iterator[tuple[int, Any]]:
    """Each JSON value in the text, with the line on which it starts."""
    decoder, line, start, end = json.JSONDecoder(object_pairs_hook=_object), first, 0, 0
    while value := _VALUE.search(text, end):
        line += text.count("\n", start, value.start())
        start = value.start()
        try:
            parsed, end = decoder.raw_decode(text, start)
            json.dumps(parsed, ensure_ascii=False).encode()  # JSON can spell half a character, UTF-8 cannot
        except json.JSONDecodeError as error:
            said = f"this is not valid JSON. {error.msg}."
            refuse_faults([Fault(said, source, first + error.lineno - 1, error.colno, "line")])
        except QmrError:
            raise
        except (ValueError, RecursionError):
            raise QmrError("It has a broken character, an endless number or too many levels.") from None
        yield line, parsed


def _listed(parsed: Any) -> list[Any]:
    if isinstance(parsed, dict) and isinstance(parsed.get("cases"), list):
        return parsed["cases"]
    return parsed if isinstance(parsed, list) else [parsed]


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(record := dict(pairs)) < len(pairs):
        raise QmrError(f"The key '{Counter(name for name, _ in pairs).most_common(1)[0][0]}' is given twice.")
    return record
