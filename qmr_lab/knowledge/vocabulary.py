"""Find a disease or a finding from what a person types."""

from collections import defaultdict
from functools import cached_property

import pandas as pd
from rapidfuzz import fuzz, process

from ..errors import QmrError


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


class Vocabulary:
    """The ids, former ids, names and synonyms of one table. ``kind`` is "disease" or "finding"."""

    def __init__(self, kind: str, table: pd.DataFrame) -> None:
        self.kind = kind
        self.table = table

    @cached_property
    def _meanings(self) -> dict[str, list[str]]:
        """The ids that each wording stands for. An id outranks a name, and a name a synonym."""
        meanings: dict[str, list[str]] = {}
        columns = self.table.reset_index()
        ids = columns["id"].tolist()
        for column in ("synonyms", "name", "former_ids", "id"):
            layer = defaultdict(list)
            for id_, cell in zip(ids, columns[column].tolist() if column in columns else [], strict=False):
                for wording in {
                    _plain(part) for part in ([cell] if column in ("name", "id") else cell.split("|"))
                }:
                    layer[wording].append(id_)
            meanings |= layer
        meanings.pop("", None)
        return meanings

    def find(self, term: str) -> str | None:
        """The id that ``term`` stands for, or None if it is unknown."""
        if not isinstance(term, str):
            raise QmrError(f"Give the {self.kind}'s id or name as text, not as {type(term).__name__}.")
        if term in self.table.index:
            return term
        ids = self._meanings.get(_plain(term), [])
        if len(ids) > 1:
            raise QmrError(f"The {self.kind} {term!r} is ambiguous. Use an id: {self._listed(ids)}.")
        return ids[0] if ids else None

    def resolve(self, term: str) -> str:
        """The id that ``term`` stands for. An unknown term is refused with the nearest names."""
        if (found := self.find(term)) is not None:
            return found
        nearest = self.search(term, limit=3)
        hint = f" Nearest: {self._listed(nearest)}." if nearest else ""
        raise QmrError(f"Unknown {self.kind} {term!r}.{hint}")

    def search(self, query: str, limit: int = 50) -> list[str]:
        """Ids, best first: wordings that hold every word of the query, then those a typo or two away."""
        query = _plain(query)
        if not query:
            return list(self.table.index[:limit])
        wordings = list(self._meanings)
        hits = wordings
        for word in query.split():
            hits = [wording for wording in hits if word in wording]
        hits.sort(
            key=lambda it: (
                f" {query} " not in f" {it} ",
                not it.startswith(query),
                f" {query}" not in it,
                len(it),
            )
        )
        if len(hits) < 3:
            near = process.extract(query, wordings, scorer=fuzz.WRatio, limit=4 * limit, score_cutoff=60)
            near.sort(key=lambda match: -match[1] - fuzz.token_sort_ratio(query, match[0]))
            hits += [wording for wording, _, _ in near]
        return list(dict.fromkeys(id_ for wording in hits for id_ in self._meanings[wording]))[:limit]

    def _listed(self, ids: list[str]) -> str:
        return ", ".join(f"{self.table.at[id_, 'name']} ({id_})" for id_ in ids)
