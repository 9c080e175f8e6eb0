"""Small networks, reference data and an oracle for tests and benchmarks."""

import gzip
import itertools
import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd

import qmr_lab as qmr

SHARED = Path(__file__).parents[2] / "shared"


def kb_of(prior, links, leak, **tables):
    """Diseases d0, d1, ... and findings f0, f1, ... from a (finding, disease) array of links."""
    links = np.asarray(links, float).reshape(len(leak), len(prior))
    finding, disease = np.nonzero(links)
    return qmr.KnowledgeBase.from_tables(
        pd.DataFrame({"id": [f"d{d}" for d in range(len(prior))], "prior": prior}),
        pd.DataFrame({"id": [f"f{f}" for f in range(len(leak))], "leak": leak}),
        pd.DataFrame(
            {
                "disease": [f"d{d}" for d in disease],
                "finding": [f"f{f}" for f in finding],
                "probability": links[finding, disease],
            }
        ),
        **tables,
    )


def random_problem(seed, diseases=6, findings=8):
    """A small knowledge base and a case with half its findings present and a quarter absent."""
    rng = np.random.default_rng(seed)
    links = rng.uniform(0.05, 0.95, (findings, diseases)) * (rng.random((findings, diseases)) < 0.5)
    kb = kb_of(rng.uniform(0.01, 0.3, diseases), links, rng.uniform(0.005, 0.1, findings))
    ids = rng.permutation(kb.findings.index)
    return kb, qmr.Case(present=ids[: findings // 2], absent=ids[findings // 2 : 3 * findings // 4])


def joint(kb, case):
    """P(findings, H) for each set H of disease ids, from eqs. 1, 2 and 9 with no inference code."""
    network = kb.network
    links = pd.DataFrame(network.links.toarray(), network.findings, network.diseases)
    present, absent = (links.index.get_indexer(ids) for ids in (case.present, case.absent))
    table = {}
    for on in map(np.array, itertools.product([False, True], repeat=len(network.prior))):
        off = (1 - network.leak) * (1 - links.to_numpy()[:, on]).prod(axis=1)
        likelihood = (1 - off[present]).prod() * off[absent].prod()
        table[frozenset(network.diseases[on])] = (
            np.where(on, network.prior, 1 - network.prior).prod() * likelihood
        )
    return table


def marginals(kb, case):
    """Each disease's posterior, from ``joint``."""
    table = joint(kb, case)
    return pd.Series({d: sum(p for h, p in table.items() if d in h) for d in kb.diseases.index}) / sum(
        table.values()
    )


@cache
def reference():
    """The shared network of QMR-DT's size, and its (case, expected answers) pairs."""
    folder = SHARED / "reference" / "qmr-size"
    with gzip.open(folder / "expected.jsonl.gz", "rt") as lines:
        expected = {answer["id"]: answer for answer in map(json.loads, lines)}
    return qmr.load_kb(folder / "kb"), [
        (case, expected[case.id]) for case in qmr.load_cases(folder / "cases.jsonl")
    ]


@cache
def published_cases():
    return qmr.load_cases(SHARED / "data" / "published-cases" / "cases.jsonl")


def largest_error(result, expected):
    return (result.posterior - pd.Series(expected)).abs().max(skipna=False)
