"""Tables that set answers beside each other: across methods, or before and after an edit."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from .arguments import checks_arguments
from .arrays import Ints
from .case import Case
from .knowledge.base import KnowledgeBase
from .knowledge.vocabulary import Vocabulary
from .observation import names_of
from .result import Result

TITLES = {
    "tb": "Tabular Bayes",
    "itb": "Iterative TB",
    "internist": "INTERNIST-1",
    "auto": "Reference",
    "mcmc": "MCMC",
}
REFERENCES = {"exact": "exact", "mcmc": "sampled (MCMC)", "tb": "exact, given one disease"}
LEADING = 0.1  # the posterior from which a disease is one of the reference's leaders


def largest_error(result: Result, reference: Result) -> float:
    """The largest gap between two results' posteriors."""
    assert result.estimate.posterior is not None and reference.estimate.posterior is not None
    return float(np.abs(result.estimate.posterior - reference.estimate.posterior).max())


def leaders_found(result: Result, reference: Result) -> tuple[int, int]:
    """How many of the reference's k leaders a ranking has in its own first k, and k."""
    assert reference.estimate.posterior is not None
    leaders = np.argsort(reference.ranks, kind="stable")[
        : max(1, (reference.estimate.posterior >= LEADING).sum())
    ]
    return int((result.ranks[leaders] <= len(leaders)).sum()), len(leaders)


def side_by_side(results: Mapping[str, Result | None], case: Case, top: int = 10) -> pd.DataFrame:
    """A row for each method and each leading or true disease. None holds a column open for a method.

    The result under "auto", if there is one, is the reference against which the others are measured.
    """
    done = [result for result in results.values() if result]
    vocabulary = done[0].evidence.network.tables.diseases
    ids = vocabulary.table.index
    true = np.array(
        [ids.get_loc(found) for term in case.diagnoses if (found := _listed(vocabulary, case, term))], int
    )
    shown = _shown(done, true, top)
    blank = np.full(len(ids), np.nan)

    def column(number: int, method: str, result: Result | None) -> dict[str, Any]:
        estimate = result.estimate if result else None
        return {
            "method": method,
            "column": number,
            "title": TITLES.get(method, method.capitalize()),
            "subtitle": _summary(method, result, results.get("auto")) if result else "",
            "line": np.arange(len(shown)),
            "disease": ids[shown],
            "name": done[0].evidence.network.disease_names[shown],
            "true": np.isin(shown, true),
            "rank": (result.ranks if result else blank)[shown],
            "concluded": estimate.score[shown] > -np.inf
            if estimate and estimate.score is not None
            else False,
            "posterior": (blank if not estimate or estimate.posterior is None else estimate.posterior)[shown],
            "stderr": (blank if not estimate or estimate.stderr is None else estimate.stderr)[shown],
        }

    columns = [column(number, *item) for number, item in enumerate(results.items())]
    return pd.DataFrame(
        {key: np.concatenate([np.broadcast_to(it[key], len(shown)) for it in columns]) for key in columns[0]}
    )


def _shown(results: list[Result], true: Ints, top: int) -> Ints:
    """The true diseases and those that some method ranks best, in the order of the last method."""
    best = np.min([result.ranks for result in results], axis=0)
    best[true] = 0
    chosen = np.lexsort([results[-1].ranks, best])[: max(top, len(true))]
    return chosen[np.lexsort([best[chosen], results[-1].ranks[chosen]])]


def _summary(method: str, result: Result, reference: Result | None) -> str:
    if method == "auto":
        verdict = REFERENCES[result.method]
    elif not reference:
        verdict = ""
    elif result.estimate.posterior is None:
        found, leaders = leaders_found(result, reference)
        verdict = (
            f"finds {found} of the top {leaders}"
            if leaders > 1
            else f"finds {'the' if found else 'another'} leader"
        )
    else:
        verdict = f"error {100 * largest_error(result, reference):.1f} points"
    milliseconds = 1000 * result.seconds
    return f"{verdict}\n{milliseconds:,.{int(milliseconds < 10)}f} ms" + (
        "" if result.reliable else ", ⚠ unreliable"
    )


def _listed(vocabulary: Vocabulary, case: Case, diagnosis: str) -> str | None:
    """The disease with this id or, for a phenopacket's id from another catalogue, with its very name."""
    if (found := vocabulary.find(diagnosis)) or diagnosis not in case.labels:
        return found
    namesakes = vocabulary.table.index[vocabulary.table["name"] == case.labels[diagnosis]]
    return namesakes[0] if len(namesakes) == 1 else None


@checks_arguments
def unlisted_diagnoses(kb: KnowledgeBase, case: Case) -> list[str]:
    """A note for each of the case's diagnoses whose id the knowledge base does not have."""
    vocabulary = kb.tables.diseases
    unlisted = [term for term in case.diagnoses if not vocabulary.find(term)]
    return [
        f"The diagnosis {name} has no id in this knowledge base, "
        + (
            "so the disease of that name is marked."
            if _listed(vocabulary, case, term)
            else "so none is marked."
        )
        for term, name in zip(unlisted, names_of(vocabulary, case, unlisted), strict=True)
    ]


@checks_arguments
def rank_changes(before: Result, after: Result) -> pd.DataFrame:
    """By disease, best first: rank and posterior before and after an edit. ``gain`` is places risen."""
    table = after.table(None).assign(rank_before=before.ranking, posterior_before=before.posterior)
    return table.assign(gain=table["rank_before"] - table["rank"])


@checks_arguments
def leak_changes(before: KnowledgeBase, after: KnowledgeBase, case: Case) -> pd.DataFrame:
    """By finding of the case: its import, and its leak before and after an edit."""
    ids = [found for term in (*case.present, *case.absent) if (found := after.tables.findings.find(term))]
    old, new = (pd.Series(kb.network.leak, kb.network.findings).reindex(ids) for kb in (before, after))
    return after.findings.loc[ids, ["name", "import"]].assign(leak_before=old, leak=new)
