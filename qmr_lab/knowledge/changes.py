"""What differs between two knowledge bases."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

import pandas as pd

from ..arguments import checks_arguments
from .base import KnowledgeBase
from .cascade import references, renamed_ids
from .cells import number_text
from .schema import SCHEMAS

COLUMNS = ["table", "change", "what", "column", "before", "after"]


@checks_arguments
def diff(before: KnowledgeBase, after: KnowledgeBase) -> pd.DataFrame:
    """A row for each table row that was "added" or "removed", and for each cell or setting that "changed".

    The order of rows does not count. Every cell is text.
    """
    parts = [pd.DataFrame(_settings(before, after), columns=COLUMNS)]
    if before.tables is not after.tables:
        parts += _tables(before, after)
    parts.append(pd.DataFrame(_cases(before, after), columns=COLUMNS))
    return pd.concat(parts, ignore_index=True)[COLUMNS].astype("str").fillna("")


def _text(value: Any) -> str:
    if isinstance(value, tuple | list):
        return "; ".join(map(str, value))
    return "" if pd.isna(value) else number_text(value) if isinstance(value, float) else str(value)


def _flat(values: Mapping[Any, Any], prefix: str = "") -> dict[str, str]:
    flat: dict[str, str] = {}
    for key, value in values.items():
        label = f"{prefix} {key}".strip()
        flat |= _flat(value, label) if isinstance(value, Mapping) else {label: _text(value)}
    return flat


def _unequal(old: dict[str, str], new: dict[str, str]) -> list[tuple[str, str, str]]:
    return [
        (key, old.get(key, ""), new.get(key, "")) for key in old | new if old.get(key, "") != new.get(key, "")
    ]


def _settings(before: KnowledgeBase, after: KnowledgeBase) -> Iterator[tuple[str, ...]]:
    for key, old, new in _unequal(_flat(asdict(before.settings)), _flat(asdict(after.settings))):
        what, _, column = key.partition(" ")
        yield "settings", "changed", what.replace("_", " ").capitalize(), column, old, new


def _cases(before: KnowledgeBase, after: KnowledgeBase) -> Iterator[tuple[str, ...]]:
    old, new = ({case.id: case for case in kb.cases} for kb in (before, after))
    for id_, case in (old | new).items():
        if id_ not in old or id_ not in new:
            yield "cases", "added" if id_ in new else "removed", case.title or id_, "", "", ""
        elif old[id_] != case:
            for cell in _unequal(_flat(asdict(old[id_])), _flat(asdict(case))):
                yield "cases", "changed", case.title or id_, *cell


def _tables(before: KnowledgeBase, after: KnowledgeBase) -> Iterator[pd.DataFrame]:
    """A new id shows once, as a change of the column "id", and not in every row that holds it."""
    old_tables, names = dict(before.tables.frames), {}
    for name in ("diseases", "findings"):
        old, new = getattr(before.tables, name), getattr(after.tables, name)
        known = pd.concat([new.table["name"], old.table["name"]])
        for table, column in [(name, "id"), *references(name)]:
            names[table, column] = known[~known.index.duplicated()]
        if renamed := renamed_ids(old, new):
            rows = [(name, "changed", new.table.at[to, "name"], "id", id_, to) for id_, to in renamed.items()]
            yield pd.DataFrame(rows, columns=COLUMNS)
            for table, column in [(name, "id"), *references(name)]:
                old_tables[table] = old_tables[table].replace({column: renamed})

    for name, schema in SCHEMAS.items():
        if not old_tables[name].equals(after.tables[name]):
            rows = _rows(
                *(table.set_index(list(schema.key)) for table in (old_tables[name], after.tables[name]))
            )
            first, *rest = (rows[key].map(names.get((name, key), str)).astype("str") for key in schema.key)
            yield rows.assign(table=name, what=first.str.cat(rest, " → ") if rest else first)


def _rows(old: pd.DataFrame, new: pd.DataFrame) -> pd.DataFrame:
    """The differences between two tables that are indexed by their key, with the key as columns."""
    old, new = old.align(new, axis=1)
    found = old.index.get_indexer(new.index)
    added, removed = new[found < 0], old[~old.index.isin(new.index)]
    parts = [
        pd.DataFrame({"change": "added", "after": _summaries(added)}, added.index),
        pd.DataFrame({"change": "removed", "before": _summaries(removed)}, removed.index),
    ]
    old, new = old.iloc[found[found >= 0]], new[found >= 0]
    for column in new:
        was, now = (table[column].mask(table[column] == "").reset_index(drop=True) for table in (old, new))
        differs = ((was != now) & (was.notna() | now.notna())).to_numpy()
        cells = {"before": list(map(_text, was[differs])), "after": list(map(_text, now[differs]))}
        parts.append(pd.DataFrame({"change": "changed", "column": column, **cells}, new.index[differs]))
    return pd.concat(parts).reset_index()


def _summaries(rows: pd.DataFrame) -> list[str]:
    numbers = rows.select_dtypes("number")
    return [
        ", ".join(
            f"{column} {value:g}" for column, value in zip(numbers, row, strict=True) if pd.notna(value)
        )
        for row in numbers.to_numpy()
    ]
