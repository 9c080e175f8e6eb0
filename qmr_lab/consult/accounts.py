"""What accounts for each present finding, and the part of the network that a case lights up."""

import numpy as np
import pandas as pd

from ..arrays import Floats, entry_rows
from ..case import Case
from ..knowledge.base import KnowledgeBase
from .belief import Assumed, Belief, belief_of, how_many, named
from .gates import chances

LEAK = "Something unlisted (the leak)"


def acted(belief: Belief) -> tuple[Floats, Floats]:
    """P(this cause produced this finding | case): for each entry of ``evidence.links``, and each leak.

    Given a set of diseases H, that is the cause's own probability over P(f | H). Two causes can both act.
    """
    links, leak = belief.evidence.links, belief.evidence.leak
    if (slopes := belief.slopes) is not None:  # P(findings) is linear in each, and at 1 the cause surely acts
        by_disease = links.data * (belief.posterior[links.indices] + (1 - links.data) * slopes.links)
        return by_disease.clip(0, 1), np.minimum(leak * (1 + (1 - leak) * slopes.leak), 1)
    sets = belief.sets
    weight = sets.weight[:, None] / chances(belief.evidence, sets.holds).clip(1e-300)
    by_disease = links.data * (sets.holds.T @ weight)[links.indices, entry_rows(links)]
    return np.minimum(by_disease, 1), np.minimum(leak * weight.sum(axis=0), 1)


def accounts(kb: KnowledgeBase, case: Case, assume: Assumed = None, seed: int = 0) -> pd.DataFrame:
    """A row for each present finding and each of its possible causes, likeliest first.

    ``probability`` is that the cause produced the finding. The leak's ``disease`` is "".
    """
    belief = belief_of(kb, case, assume, seed)
    evidence, network = belief.evidence, belief.network
    place = np.concatenate([entry_rows(evidence.links), np.arange(len(evidence.leak))])
    cause = np.concatenate([evidence.links.indices, np.full(len(evidence.leak), -1)])
    probability = np.concatenate(acted(belief))
    table = named(
        kb.tables.findings,
        evidence.present[place],
        disease=np.append(network.diseases, "")[cause],
        cause=np.append(network.disease_names, LEAK)[cause],
        link=np.concatenate([evidence.links.data, evidence.leak]),
        probability=probability,
    )
    return table.iloc[np.lexsort([-probability, place])].reset_index()


def likeliest_causes(kb: KnowledgeBase, case: Case, assume: Assumed = None, seed: int = 0) -> pd.DataFrame:
    """By present finding, the first row of ``accounts``, with the ``runner_up`` and its probability."""
    table = accounts(kb, case, assume, seed)
    rank = table.groupby("finding").cumcount()
    first, second = (table[rank == place].set_index("finding") for place in (0, 1))
    second = second[second["probability"] > 0]
    return first.assign(
        runner_up=second["cause"].reindex(first.index, fill_value=""),
        runner_up_probability=second["probability"].reindex(first.index, fill_value=0.0),
    )


def case_network(
    kb: KnowledgeBase,
    case: Case,
    diseases: int = 6,
    findings: int = 18,
    assume: Assumed = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Nodes and arcs to draw, of a size that does not grow with the knowledge base.

    It has the leading diseases, the present findings, and then the absent ones that those diseases most
    expect. ``kind`` is disease, leak, finding or arc. ``place`` runs from 0 to 1 down a node's side, in an
    order that keeps arcs short; an arc runs from ``place`` to ``to``. ``probability`` is a disease's
    posterior, or the probability that an arc produced its finding.
    """
    belief = belief_of(kb, case, assume, seed)
    evidence, network, leaders = belief.evidence, belief.network, belief.leaders(diseases)
    observed = np.concatenate([evidence.present, evidence.absent])
    is_present = np.arange(len(observed)) < len(evidence.present)
    link = np.column_stack(
        [network.rows(observed)[:, leaders].toarray(), network.leak[observed] * is_present]
    )
    by_link = evidence.links.copy()
    by_link.data, by_leak = acted(belief)
    produced = np.zeros_like(link)  # (finding, leaders and then the leak)
    produced[is_present] = np.column_stack([by_link[:, leaders].toarray(), by_leak])

    expected = link[:, :-1] @ belief.posterior[leaders]
    kept = np.argsort(-expected - 2 * is_present, kind="stable")[: how_many(findings)]
    kept = kept[is_present[kept] | (expected[kept] > 0)]
    left = (np.arange(len(leaders) + 1) + 0.5) / (len(leaders) + 1)
    pull = (produced + link / 10)[kept]
    kept = kept[np.argsort(pull @ left / pull.sum(axis=1).clip(1e-300) - 2 * is_present[kept], kind="stable")]
    right = (np.arange(len(kept)) + 0.5) / len(kept)

    causes = np.append(network.disease_names[leaders], LEAK)
    effects, state = network.finding_names[observed[kept]], np.where(is_present[kept], "present", "absent")
    finding, cause = np.nonzero(link[kept])
    arcs = {
        "kind": "arc",
        "name": [f"{causes[d]} → {effects[f]}" for d, f in zip(cause, finding, strict=True)],
        "place": left[cause],
        "probability": produced[kept][finding, cause],
        "to": right[finding],
        "link": link[kept][finding, cause],
        "state": state[finding],
    }
    posterior = np.append(belief.posterior[leaders], 1)
    kinds = [*["disease"] * len(leaders), "leak"]
    parts = [
        {"kind": kinds, "name": causes, "place": left, "probability": posterior},
        {"kind": "finding", "name": effects, "place": right, "state": state},
        arcs,
    ]
    return pd.concat(map(pd.DataFrame, parts), ignore_index=True)
