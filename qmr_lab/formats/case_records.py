"""One case from the keys and values that a person wrote, in JSON or in a table's row, and back."""

import math
import re
from collections.abc import Mapping
from typing import Any

from ..case import Case
from ..errors import QmrError
from ..knowledge.cells import NOT_GIVEN, key, misspelling_of, number, number_text, tidy
from ..knowledge.schema import SEX, Column
from .phenopackets import years

TEXTS = ("id", "title", "vignette", "teaching_point")
LISTS = ("present", "absent", "diagnoses")
FIELDS = (
    Column("id", aliases=("case", "case_id", "patient", "patient_id")),
    *map(Column, TEXTS[1:]),
    Column("age", aliases=("age_years", "age_in_years")),
    SEX,
    Column("present", aliases=("present_findings", "findings_present", "positive", "positive_findings")),
    Column(
        "absent", aliases=("absent_findings", "findings_absent", "negative", "negative_findings", "excluded")
    ),
    Column(
        "diagnoses", aliases=("diagnosis", "true_diagnosis", "final_diagnosis", "disease", "diseases", "dx")
    ),
    Column("labels"),
)
# By each spelling's key: its rank in its field ("id" wins over "patient"), and the field.
_RANK = {
    key(spelling): (rank, field.name)
    for field in FIELDS
    for rank, spelling in enumerate((field.name, *field.aliases))
}
SEPARATORS = re.compile(r"[|;\n]")
_PER_YEAR = {"": 1, "y": 1, "m": 12, "w": 365.25 / 7, "d": 365.25}
_AGE = re.compile(r"([\d.,]+)[\s-]*(|y|yo|y/o|yrs?|years?|mos?|months?|wks?|weeks?|d|days?)(?:[\s-]old)?")


def case_of(record: Any, default_id: str) -> Case:
    """Keys may be spelt as headers may. A key that is not used is kept, unless it looks like a slip."""
    if not isinstance(record, dict):
        raise QmrError("A case is an object with a list 'present', or a phenopacket.")
    extra, known = dict(record), {}
    spelt = sorted((_RANK[found], name) for name in record if (found := key(name)) in _RANK)
    for (_, field), name in spelt:
        if field not in known:
            known[field] = extra.pop(name)
        elif field in ("present", "absent"):
            raise QmrError(f"'{name}' says again which findings are {field}. Keep one list.")
    _refuse_slips(extra, known)
    if "present" not in known:
        raise QmrError("A case is an object with a list 'present', or a phenopacket.")
    labels = known.get("labels") or {}
    if not isinstance(labels, dict) or not all(isinstance(label, str) for label in labels.values()):
        raise QmrError("'labels' must be an object that gives a name for each id.")
    values: dict[str, Any] = {name: _text(name, known.get(name)) for name in TEXTS}
    values |= {name: _terms(known.get(name)) for name in LISTS}
    values |= {
        "id": values["id"] or default_id,
        "age": age_of(known.get("age")),
        "sex": _sex(known.get("sex")),
    }
    return Case(**values, labels=labels, extra=extra)


def _refuse_slips(unused: Mapping[str, Any], known: Mapping[str, Any]) -> None:
    """A misspelt "absent" would otherwise drop findings without a word."""
    lacking = [
        field.name for field in FIELDS if field.name not in known and field.name not in ("id", "labels")
    ]
    for name in unused:
        meant = misspelling_of(name, lacking) or misspelling_of(name, ["gender"] * ("sex" in lacking))
        meant = meant or ("absent" if "absent" in key(name) and "absent" in lacking else None)
        if meant:
            raise QmrError(f"'{name}' is not a part of a case. Did you mean '{meant}'?")


def age_of(age: Any) -> Any:
    """Years, from a number or from text.

    >>> age_of("58"), age_of("6 months"), age_of("P32Y6M"), age_of("")
    (58.0, 0.5, 32.5, None)
    """
    if not isinstance(age, str):
        return None if isinstance(age, float) and math.isnan(age) else age
    text = tidy(age).casefold()
    if text in NOT_GIVEN:
        return None
    if text.startswith("p"):
        return years(text.upper())
    match = _AGE.fullmatch(text)
    amount = number(match[1] if match else text)
    return age if math.isnan(amount) or "%" in text else amount / _PER_YEAR[match[2][:1] if match else ""]


def _sex(sex: Any) -> Any:
    return None if isinstance(sex, str) and tidy(sex).casefold() in NOT_GIVEN else sex


def _text(name: str, value: Any) -> str:
    if isinstance(value, list | dict):
        raise QmrError(f"'{name}' must be text, not {value!r}.")
    return "" if value is None else number_text(value) if isinstance(value, float) else str(value)


def _terms(terms: Any) -> Any:
    terms = SEPARATORS.split(terms) if isinstance(terms, str) else terms
    return (
        [tidy(term) if isinstance(term, str) else term for term in terms]
        if isinstance(terms, list)
        else terms
    )


def record_of(case: Case) -> dict[str, Any]:
    """The case as JSON has it, without what is empty."""
    values = {field.name: getattr(case, field.name) for field in FIELDS}
    if case.age is not None and case.age % 1 == 0:
        values["age"] = int(case.age)
    kept = {name: value for name, value in values.items() if value or value == 0 or name == "present"}
    return kept | {name: value for name, value in case.extra.items() if name not in kept}
