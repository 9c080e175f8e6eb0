"""Cases as JSON: one in a .json, many in a .jsonl, each QMR Lab's own object or a phenopacket."""

import json
from collections.abc import Iterable
from dataclasses import asdict, fields
from os import PathLike
from typing import Any

from ..case import Case
from ..errors import QmrError, refuse
from .phenopackets import is_phenopacket, phenopacket_case
from .text import File


def load_cases(path: str | PathLike[str]) -> list[Case]:
    """Every case in a file."""
    return read_cases(File.read(path))


def read_cases(file: File) -> list[Case]:
    text = file.text()
    chunks = enumerate(text.split("\n"), 1) if file.suffix == ".jsonl" else [(1, text)]
    cases, faults = [], []
    for line, chunk in chunks:
        try:
            parsed = json.loads(chunk) if chunk.strip() else []
            for record in parsed if isinstance(parsed, list) else [parsed]:
                cases.append(_case(record, f"case-{len(cases) + 1}"))
        except json.JSONDecodeError as error:
            faults.append(f"{file.name}, line {line + error.lineno - 1}, column {error.colno}: {error.msg}.")
        except QmrError as error:
            faults.append(f"{file.name}, line {line}: {error}")
    refuse(faults)
    return cases


def cases_text(cases: Iterable[Case]) -> str:
    """The cases as JSON lines."""
    records = (
        {"id": case.id}
        | {key: value for key, value in asdict(case).items() if value or value == 0 or key == "present"}
        for case in cases
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def _case(record: Any, default_id: str) -> Case:
    if isinstance(record, dict) and is_phenopacket(record):
        return phenopacket_case(record, default_id)
    if not isinstance(record, dict) or "present" not in record:
        raise QmrError("A case is an object with a list 'present', or a phenopacket.")
    known = {field.name for field in fields(Case)}
    return Case(**{"id": default_id} | {key: value for key, value in record.items() if key in known})
