"""The next best question, and what each answer would do to the differential."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from .. import progress
from ..arguments import terms_of
from ..arrays import Ints
from ..case import Case
from ..errors import QmrError
from ..knowledge.base import KnowledgeBase
from ..observation import with_ids
from ..practice import costs
from .belief import Assumed, Belief, belief_of, how_many, named
from .prediction import forecast, p_present

LEADING = 20
MOST_LEADING = 1_000


def suggest(
    kb: KnowledgeBase,
    case: Case,
    per_cost: bool = False,
    leading: int = LEADING,
    assume: Assumed = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Every unobserved finding, best question first.

    ``p_present`` is its probability given the case. ``information`` is the mutual information, in bits,
    between its answer and which of the ``leading`` suspects the patient has. ``per_cost`` ranks by that over
    ``cost``.
    """
    belief = belief_of(kb, case, assume, seed)
    if how_many(leading) > MOST_LEADING:
        raise QmrError(f"'leading' is {leading:,} diseases; the limit is {MOST_LEADING:,}.")
    expected = forecast(belief, suspects(belief, leading))
    findings = unobserved(kb, case)
    information, cost = expected.information[findings], costs(kb).to_numpy()[findings]
    table = named(
        kb.tables.findings,
        findings,
        p_present=p_present(belief, expected)[findings],
        information=information,
        type=kb.findings["type"].array[findings],
        cost=cost,
        # A free finding counts as a tenth of the cheapest, so that a useless one does not come first.
        information_per_cost=information / np.maximum(cost, cost[cost > 0].min(initial=1) / 10),
    )
    return table.sort_values(
        "information_per_cost" if per_cost else "information", ascending=False, kind="stable"
    )


def suspects(belief: Belief, count: int) -> Ints:
    """The diseases whose probability the present findings have raised most.

    Ranking by posterior alone would spend questions on common diseases that nothing in the case points to.
    A hundredth of the prior is left in, so that those still lead when there is no finding.
    """
    anyway = 0 if belief.network.single_disease else 0.99 * belief.evidence.folded_prior
    return np.argsort(anyway - belief.posterior, kind="stable")[:count]


def unobserved(kb: KnowledgeBase, case: Case) -> Ints:
    """The findings that a case neither lists, implies (a more general term) nor denies (a narrower one)."""
    case, lineage = with_ids(kb.network, case), kb.tables.hierarchy.lineage
    present, absent = (kb.findings.index.get_indexer(list(ids)) for ids in (case.present, case.absent))
    is_open = np.diff(lineage[:, absent[absent >= 0]].indptr) == 0
    is_open[lineage[present[present >= 0]].indices] = False
    return np.flatnonzero(is_open)


def answers(
    kb: KnowledgeBase, case: Case, finding: str, top: int = 6, assume: Assumed = None, seed: int = 0
) -> pd.DataFrame:
    """The posteriors ``now``, ``if_present`` and ``if_absent``, of the diseases that lead in any of them.

    An answer that cannot be given has no column.
    """
    now = belief_of(kb, case, assume, seed)
    case, finding = with_ids(kb.network, case), kb.tables.findings.resolve(str(finding))
    posteriors = {"now": now.posterior}
    for answer in ("present", "absent"):
        try:
            posteriors[f"if_{answer}"] = belief_of(kb, case.marked(finding, answer), assume, seed).posterior
        except QmrError:
            continue
    best = np.argsort(-np.max(list(posteriors.values()), axis=0), kind="stable")[: how_many(top)]
    table = named(kb.tables.diseases, best, **{key: it[best] for key, it in posteriors.items()})
    return table.sort_values("now", ascending=False, kind="stable")


def timeline(
    kb: KnowledgeBase,
    case: Case,
    steps: Sequence[str] | None = None,
    top: int = 5,
    assume: Assumed = None,
    seed: int = 0,
) -> pd.DataFrame:
    """The differential after each step: a row for each step and each disease that leads or has moved.

    ``steps`` are findings of the case, in the order that they were learnt. Step 0 has all the others.
    By default the steps are all its findings, the present ones first.
    """
    belief_of(kb, case, assume, seed)
    whole, findings = with_ids(kb.network, case), kb.tables.findings
    answer = dict.fromkeys(whole.present, "present") | dict.fromkeys(whole.absent, "absent")
    if steps is None:
        steps = [id_ for id_ in answer if id_ in findings.table.index]
    asked = list(dict.fromkeys(map(findings.resolve, terms_of("steps", steps))))
    if strangers := [id_ for id_ in asked if id_ not in answer]:
        raise QmrError(f"{findings.table.at[strangers[0], 'name']} is not a finding of the case.")

    history = [belief_of(kb, whole, assume, seed).posterior]
    for done, finding in enumerate(reversed(asked)):
        progress.report(done / len(asked))
        whole = whole.marked(finding, None)
        history.insert(0, belief_of(kb, whole, assume, seed).posterior)
    posterior = np.array(history)  # (step, disease)
    interest = posterior[-1] + 2 * np.ptp(posterior, axis=0)
    interest[posterior[-1].argmax()] = np.inf
    shown = np.argsort(-interest, kind="stable")[: how_many(top)]
    shown = shown[np.argsort(-posterior[-1, shown], kind="stable")]
    lines = [("", "At the start", ""), *((id_, findings.table.at[id_, "name"], answer[id_]) for id_ in asked)]
    table = pd.DataFrame(lines, columns=["finding", "question", "answer"]).reset_index(names="step")
    diseases = named(kb.tables.diseases, shown).reset_index()
    return table.merge(diseases, how="cross").assign(posterior=posterior[:, shown].ravel())
