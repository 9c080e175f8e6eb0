"""Diagnose a case with one method, or with several side by side."""

from collections.abc import Sequence
from time import perf_counter
from typing import Any

import pandas as pd

from .arguments import terms_of
from .case import Case
from .errors import QmrError
from .evidence import Evidence
from .inference import infer
from .knowledge.base import KnowledgeBase
from .result import Result


def evidence_of(kb: KnowledgeBase, case: Case) -> Evidence:
    """The case as inference sees it."""
    if not isinstance(kb, KnowledgeBase):
        raise QmrError(f"Expected a knowledge base, such as load_kb('chest-pain'), not {type(kb).__name__}.")
    if not isinstance(case, Case):
        raise QmrError(f"Expected one Case, such as Case(present=['Fever']), not {type(case).__name__}.")
    return Evidence.of(kb.network, case)


def solve(evidence: Evidence, method: str = "auto", seed: int = 0, **options: Any) -> Result:
    """``diagnose``, for evidence that is already at hand."""
    start = perf_counter()
    estimate = infer(evidence, method, seed, **options)
    return Result(evidence, estimate, perf_counter() - start)


def diagnose(kb: KnowledgeBase, case: Case, method: str = "auto", seed: int = 0, **options: Any) -> Result:
    """Rank every disease for this case. ``options`` go to the method. The same seed gives the same answer."""
    return solve(evidence_of(kb, case), method, seed, **options)


def compare(
    kb: KnowledgeBase, case: Case, methods: Sequence[str] = ("tb", "itb", "simulation", "auto"), seed: int = 0
) -> pd.DataFrame:
    """A column a method, by disease id, in the last method's order: posteriors, or ranks from a heuristic."""
    evidence = evidence_of(kb, case)
    if not (names := terms_of("methods", methods)):
        raise QmrError("Name at least one method to compare.")
    results = {method: solve(evidence, method, seed) for method in names}
    columns = {
        name: result.ranking if result.posterior is None else result.posterior
        for name, result in results.items()
    }
    return pd.DataFrame(columns, index=list(columns.values())[-1].index)


def second_run(kb: KnowledgeBase, case: Case, seed: int = 0, **options: Any) -> pd.DataFrame:
    """Section 4's check on the simulation: two runs on different seeds, the largest disagreement first."""
    evidence = evidence_of(kb, case)
    first = solve(evidence, "simulation", seed, **options).posterior
    second = solve(evidence, "simulation", seed + 1, **options).posterior
    runs = pd.DataFrame({"name": kb.diseases["name"], "first": first, "second": second})
    return runs.assign(difference=(runs["first"] - runs["second"]).abs()).sort_values(
        "difference", ascending=False
    )
