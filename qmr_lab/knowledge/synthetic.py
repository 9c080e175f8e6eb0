"""A random network shaped like QMR-DT's, for timing. Its content means nothing medically."""

import numpy as np
import pandas as pd

from ..arguments import checks_arguments
from ..case import Case
from ..errors import QmrError
from .base import KnowledgeBase
from .mappings import LEVELS
from .schema import MOST_LINKS
from .settings import Settings
from .simulated import simulate_case

# The shares of each code in a sample of real INTERNIST-1 profiles.
FREQUENCIES = np.array([25, 45, 19, 11, 1]) / 101
IMPORTS = np.array([4, 20, 43, 25, 8]) / 100
EXAMPLES = ((1, 8), (2, 15), (2, 20), (3, 30), (4, 45))  # diseases and present findings of each example case


@checks_arguments
def synthetic_kb(
    diseases: int = 534, findings: int = 4_040, links: int = 40_740, seed: int = 0
) -> KnowledgeBase:
    """Exactly these sizes. A few findings have many causes, most have few, and each has at least one."""
    if min(diseases, findings) < 1 or not max(diseases, findings) <= links <= min(
        diseases * findings, MOST_LINKS
    ):
        raise QmrError(
            f"{diseases:,} diseases and {findings:,} findings cannot have {links:,} links: each needs one, "
            f"a pair has at most one, and the limit is {MOST_LINKS:,}."
        )
    rng = np.random.default_rng(seed)
    finding, disease = np.divmod(_cells(diseases, findings, links, rng), diseases)
    disease_ids, finding_ids = _numbered("D", diseases), _numbered("F", findings)
    prior = np.clip(rng.lognormal(np.log(5e-4), 1.5, diseases), 2e-5, 0.02) * min(1, 534 / diseases)
    kb = KnowledgeBase.from_tables(
        pd.DataFrame({"id": disease_ids, "name": "Disease " + disease_ids.str[1:], "prior": prior}),
        pd.DataFrame(
            {
                "id": finding_ids,
                "name": "Finding " + finding_ids.str[1:],
                "import": rng.choice(LEVELS, findings, p=IMPORTS),
            }
        ),
        pd.DataFrame(
            {
                "disease": disease_ids[disease],
                "finding": finding_ids[finding],
                "frequency": rng.choice(LEVELS, links, p=FREQUENCIES),
            }
        ),
    )
    settings = Settings(
        title="QMR-size (synthetic)",
        description="A random network as large as QMR-DT's, for timing the methods.",
        provenance="Drawn from a seeded generator. Its content means nothing medically.",
    )
    return KnowledgeBase(kb.tables, settings, _examples(kb, rng))


def _numbered(prefix: str, count: int) -> pd.Index:
    return pd.Index([f"{prefix}{number:0{len(str(count - 1))}}" for number in range(count)])


def _cells(diseases: int, findings: int, links: int, rng: np.random.Generator) -> np.ndarray:
    """Distinct values of finding * diseases + disease that leave no row or column empty."""
    turn = np.arange(max(diseases, findings))
    cells = turn % findings * diseases + rng.permutation(diseases)[turn % diseases]
    popularity = np.minimum(rng.lognormal(0, 1.5, findings), 90)
    while len(cells) < links:
        drawn = rng.choice(findings, links, p=popularity / popularity.sum()) * diseases + rng.integers(
            diseases, size=links
        )
        cells = pd.unique(np.concatenate([cells, drawn]))[:links]
        popularity = np.sqrt(popularity)  # a nearly full network needs its unpopular findings too
    return np.sort(cells)


def _examples(kb: KnowledgeBase, rng: np.random.Generator) -> tuple[Case, ...]:
    return tuple(
        simulate_case(kb, rng, diseases=min(count, len(kb.diseases)), present=present, id=f"example-{number}")
        for number, (count, present) in enumerate(EXAMPLES, 1)
    )
